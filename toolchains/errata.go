package toolchains

import (
	"slices"

	"github.com/tricc/tricc/libs/supplement"
	"github.com/tricc/tricc/target/errata"
)

// ErrataOf returns the faults to work around in these releases of some tools.
func (t *Toolchain) ErrataOf(releases map[errata.Tool]int) errata.List {
	return slices.DeleteFunc(errata.For(t.Target, releases), func(e errata.Erratum) bool { return slices.Contains(t.settings.NoWorkarounds, e.ID) })
}

// releases knows a library by the unit of the supplement that goes before it, since a profile may
// call it anything.
func (t *Toolchain) releases() map[errata.Tool]int {
	releases := map[errata.Tool]int{errata.LLVM: t.Compiler.Major}
	files := t.Libraries.Files
	for i := 1; i < len(files); i++ {
		if library := supplement.Overrides(files[i-1].Supplement); library != "" {
			releases[library] = files[i].LLVM
		}
	}
	return releases
}
