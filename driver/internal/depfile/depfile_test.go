package depfile

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestRuleText(t *testing.T) {
	long, object := strings.Repeat("n", 66), []Target{{Name: "k.o"}}
	for want, rule := range map[string]Rule{
		"k.o:\n":                                 {Targets: object},
		"a $(b): k.cl k.h\n":                     {Targets: []Target{{Name: "a"}, {"$(b)", true}}, Inputs: []Word{".//k.cl"}, Others: []Word{"k.cl", "./k.h", "k.h"}},
		"k.o: k.cl a\\ b.h\na\\ b.h:\n":          {Targets: object, Inputs: []Word{"k.cl"}, Others: []Word{"k.cl", "a b.h"}, Phony: true},
		"k.o: " + long + " a \\\n  b\n":          {Targets: object, Inputs: Words([]string{long, "a", "b"})},
		"k.o: \\\n  " + long + "nnn \\\n  a b\n": {Targets: object, Inputs: Words([]string{long + "nnn", "a", "b"})},
		"k.cl\x00a\nb.h\x00":                     {Targets: object, Inputs: []Word{"k.cl"}, Others: []Word{"k.cl", "a\nb.h"}, List: true},
	} {
		if got, err := rule.Text(); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestPrerequisitesOverSeveralLines(t *testing.T) {
	got := Prerequisites("headers: k.cl \\\n  C:/a.h \\\r\n  b.h\r\n")
	if want := []string{"k.cl", "C:/a.h", "b.h"}; !cmp.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyNameSurvivesJSON(t *testing.T) {
	rule := Rule{Targets: []Target{{Name: "caf\xe9.o"}, {}}, Others: []Word{`"] [\`, " "}}
	text, err := json.Marshal(rule)
	var got Rule
	if err == nil {
		err = json.Unmarshal(text, &got)
	}
	if diff := cmp.Diff(rule, got, cmpopts.EquateEmpty()); diff != "" || err != nil {
		t.Errorf("error %v, and (-want +got):\n%s", err, diff)
	}
}
