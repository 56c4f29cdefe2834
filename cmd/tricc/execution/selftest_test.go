package execution

import (
	"flag"
	"os"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/cases"
	"github.com/tricc/tricc/cmd/internal/conformance/selftest"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

var update = flag.Bool("update", false, "record the reference of `tricc doctor --run` anew")

// TestRecordedReference holds the outcomes that tricc-run carries to those of PoCL today.
func TestRecordedReference(t *testing.T) {
	t.Parallel()
	openCL(t)
	sample, live := selftest.Sample(), reference{}
	if *update {
		if live.learn(t, sample); t.Failed() || referenceName() != "pocl" {
			t.Fatal("nothing was recorded: PoCL must run every case")
		}
		data, err := selftest.Record(sample, live)
		if err == nil {
			err = os.WriteFile("../../internal/conformance/selftest/reference.gob.gz", data, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		return
	}
	recorded, err := selftest.Reference(sample)
	if err != nil || len(recorded) != len(sample) {
		t.Fatalf("%d of %d cases are recorded (%v); run this test with -update", len(recorded), len(sample), err)
	}
	s, some := readSettings(t), sample
	if !s.full {
		const few = 8 // neighbours, which make one program
		some = sample[int(s.seed)*few%(len(sample)-few):][:few]
	}
	chosen := cases.Gaps().At("reference pocl", "reference "+referenceName()).Apply(some)
	live.learn(t, chosen.Cases)
	for _, err := range describe(chosen.Judge(suite.Report{Outcomes: recorded}, live)) {
		t.Error(err)
	}
}
