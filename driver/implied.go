package driver

import (
	"cmp"

	"github.com/tricc/tricc/driver/internal/planner"
)

// adoptNeeds lets machine code among the inputs settle what the command leaves open of its target.
// The planner refuses what then differs.
func (d *Driver) adoptNeeds(b *build, files []planner.Input) error {
	needs := planner.NeedsOf(files)
	namesTriple := b.Triple != "" || b.Profile != ""
	if needs.Processor != "" && b.Processor == "" && (!namesTriple || sameFamily(b.target.Triple, needs.Triple)) {
		t := Target{Triple: needs.Triple.String(), Processor: needs.Processor, Format: b.format}
		if namesTriple {
			t.Triple = b.target.Triple.String()
		}
		implied, err := d.resolve(b.given, t)
		if err != nil {
			return err
		}
		implied.artifact = b.artifact
		*b = *implied
	}
	if sameFamily(b.target.Triple, needs.Triple) || needs.Processor == "" {
		b.Toolchain.CodeObjectVersion = cmp.Or(b.Toolchain.CodeObjectVersion, needs.Version)
		b.Toolchain.WaveSize = max(b.Toolchain.WaveSize, needs.WaveSize)
	}
	return nil
}
