package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// dropLTOFlags removes what clang's -flto tells a linker that is not used. It must agree among modules, and libclc 23 has its own.
func (m module) dropLTOFlags() {
	isForLTO := func(flag *ir.Node) bool {
		return slices.Contains([]string{"EnableSplitLTOUnit", "ThinLTO", "UnifiedLTO"}, flag.Text(1))
	}
	if flags := m.Metadata(ir.ModuleFlags); slices.ContainsFunc(flags, isForLTO) {
		m.SetMetadata(ir.ModuleFlags, slices.DeleteFunc(flags, isForLTO)...)
	}
}
