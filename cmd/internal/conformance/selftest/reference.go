package selftest

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/cases"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// Sample has a case of each family, and more of those that are made to trouble a code generator.
// It prefers cases whose results are small, as those of the reference are carried in the program.
func Sample() []*suite.Case {
	const smallItem = 8
	var sample []*suite.Case
	for _, group := range cases.Groups(0) {
		all, oneIn := group.Cases(), 1<<20
		switch group.Name {
		case "random": // of which one has the results of thirty others
			continue
		case "branch", "peephole":
			oneIn = 25
		}
		smallest := make(map[string]int)
		for _, c := range all {
			c.Group = group.Name
			if size, seen := smallest[c.Family]; !seen || c.ItemSize() < size {
				smallest[c.Family] = c.ItemSize()
			}
		}
		all = slices.DeleteFunc(all, func(c *suite.Case) bool { return c.ItemSize() > max(smallest[c.Family], smallItem) })
		sample = append(sample, suite.Sample(all, oneIn, 0)...)
	}
	return sample
}

// These are the sample's outcomes on PoCL, which built it from source. So the reference owes nothing
// to tricc, its simulators, or the compilers of the machine under test. See docs/devices.md for how to renew it.
//
//go:embed reference.gob.gz
var recorded []byte

const referencePlace = "reference pocl"

type record struct {
	Digest  [16]byte
	Outcome suite.Outcome
}

// Reference returns the recorded outcomes of some cases. A case that has changed since has none.
func Reference(wanted []*suite.Case) (map[*suite.Case]suite.Outcome, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(recorded))
	if err != nil {
		return nil, err
	}
	var records []record
	if err := gob.NewDecoder(unpacked).Decode(&records); err != nil {
		return nil, err
	}
	outcomes := make(map[*suite.Case]suite.Outcome)
	for _, c := range wanted {
		digest := c.Digest()
		if i := slices.IndexFunc(records, func(r record) bool { return r.Digest == digest }); i >= 0 {
			outcomes[c] = records[i].Outcome
		}
	}
	return outcomes, nil
}

// Record returns the file that [Reference] reads.
func Record(sample []*suite.Case, outcomes map[*suite.Case]suite.Outcome) ([]byte, error) {
	var records []record
	for _, c := range sample {
		records = append(records, record{c.Digest(), outcomes[c]})
	}
	var file bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&file, gzip.BestCompression) // The level is valid.
	err := errors.Join(gob.NewEncoder(packer).Encode(records), packer.Close())
	return file.Bytes(), err
}
