package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// adoptCodeObjectVersion gives the link's version to IR that was compiled for another. The versions
// differ in where the hidden arguments are, so only code that reads those itself is bound to one.
func (m module) adoptCodeObjectVersion() error {
	names := []string{"amdhsa_code_object_version", "amdgpu_code_object_version"} // the second before LLVM 19
	// Other compilers' IR may state none.
	if m.CodeObjectVersion != 0 && m.ModuleFlag(names[0]) == nil && m.ModuleFlag(names[1]) == nil {
		m.AddMetadata(ir.ModuleFlags, ir.NewTuple(i32(0), ir.MetaString(names[0]), i32(100*m.CodeObjectVersion)))
	}
	for _, name := range names {
		flag := m.ModuleFlag(name)
		if flag == nil {
			continue
		}
		const override = 4 // libclc 19 names a version of its own, and the functions that read hidden arguments are the supplement's
		flag.Elems[0] = i32(override)
		hundreds, _ := ir.IntValue(flag.Elems[2])
		version := int(hundreds / 100)
		if version == m.CodeObjectVersion {
			continue
		}
		if slices.ContainsFunc(m.Functions, func(fn *ir.Function) bool { return fn.Name == "llvm.amdgcn.implicitarg.ptr" }) {
			return fmt.Errorf("an input was compiled for code object version %d, but this link is for version %d; compile it again, or link with -mcode-object-version=%[1]d",
				version, m.CodeObjectVersion)
		}
		flag.Elems[2] = i32(100 * m.CodeObjectVersion)
		// Each version finds the apertures and the queue through one of these, and may have ruled out the other.
		for _, fn := range m.Functions {
			fn.Attrs = fn.Attrs.Without("amdgpu-no-queue-ptr", "amdgpu-no-implicitarg-ptr")
		}
	}
	return nil
}
