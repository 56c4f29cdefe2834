package inspect

import (
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

func TestWhatALibrarySuits(t *testing.T) {
	const amd, nvidia = "amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"
	all := []string{"gfx90a", "gfx90a:xnack+", "gfx90a:xnack-", "gfx1100", "sm_60", "sm_90", "sm_90a", "sm_100"}
	for _, c := range []struct {
		triple       string
		ties         []Tie
		named, links string
	}{
		{triple: "spir64", links: strings.Join(all, " ")},
		{triple: "spirv32"},
		{triple: "amdgcn-mesa-mesa3d"},
		{triple: amd, links: "gfx90a gfx90a:xnack+ gfx90a:xnack- gfx1100"},
		{triple: amd, named: "gfx1100", links: "gfx1100"},
		{triple: amd, ties: []Tie{{Processor: "gfx90a"}, {Processor: "gfx90a:xnack+"}}, links: "gfx90a gfx90a:xnack+"},
		{triple: nvidia, named: "sm_75", links: "sm_90 sm_90a sm_100"},
		{triple: nvidia, named: "sm_90a", links: "sm_90a"},
		{triple: nvidia, ties: []Tie{{Processor: "sm_100"}, {Processor: "sm_60"}}, named: "sm_60 sm_100", links: "sm_100"},
		{triple: nvidia, ties: []Tie{{Processor: "sm_90", Cause: "__CUDA_ARCH__"}}, named: "sm_90", links: "sm_90"},
	} {
		triple, _ := triples.Parse(c.triple)
		p := &Program{Triple: triple}
		p.setScope(c.ties, strings.Fields(c.named))
		links := slices.DeleteFunc(slices.Clone(all), func(processor string) bool {
			implied, _ := target.TripleFor(processor)
			facts, _ := target.Resolve(target.Query{Triple: implied, Processor: processor})
			return !p.LinksFor(facts)
		})
		same(t, c.triple+" "+p.Targets(), strings.Join(links, " "), c.links)
	}
}
