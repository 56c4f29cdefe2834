package link

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// mainKernel returns the one that runs a C program's main function, or 0.
func (l *linker) mainKernel() spirv.ID {
	for _, in := range l.m.EntryPoints {
		if in.Text(2) == target.MainKernel {
			return in.ID(1)
		}
	}
	return 0
}

// dropMain leaves the main function out of a link that has kernels of its own, for which it is the host's.
func (l *linker) dropMain() {
	if main := l.mainKernel(); main != 0 && len(l.m.EntryPoints) > 1 {
		l.m.EntryPoints = slices.DeleteFunc(l.m.EntryPoints, func(in spirv.Inst) bool { return in.ID(1) == main })
		l.m.ExecutionModes = slices.DeleteFunc(l.m.ExecutionModes, func(in spirv.Inst) bool { return in.ID(0) == main })
	}
}

// isProbe reports the call by which a build system asks whether a function exists. It has the made-up type
// `char f(void)`, and is the only one that leaves the source of a C program.
func (c *caster) isProbe(call spirv.Inst) bool {
	main, input := c.mainKernel(), c.inputOf(call.Result)
	if main == 0 || c.inputOf(main) != input || len(call.Operands) > 1 || c.describe(call.Type) != "i8" {
		return false
	}
	m := c.inputs[input].Module
	x := m.Index()
	for _, f := range m.Funcs {
		calls := 0
		for in := range f.All() {
			if in.Op != spec.OpFunctionCall {
				continue
			}
			if _, linkage, ok := x.Linkage(in.ID(0)); ok && linkage == spec.LinkageTypeImport {
				calls++
			}
		}
		if calls > 1 {
			return false
		}
	}
	return true
}
