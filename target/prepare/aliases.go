package prepare

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// resolveAliases removes those of kernels, which no runtime would find. For SPIR-V it also removes those of
// functions, and for NVIDIA all, as PTX has none that is weak or of a variable. One that a host or another
// module may ask for becomes a function.
func (u unit) resolveAliases() error {
	resolved, kernels, bodies := map[ir.Value]ir.Value{}, map[*ir.Function]bool{}, map[*ir.Function]*ir.Function{}
	for _, fn := range u.kernels() {
		kernels[fn] = true
	}
	for _, g := range u.Globals {
		if !g.Alias {
			continue
		}
		meant := g.Aliasee()
		fn, _ := meant.(*ir.Function)
		switch isKernel := kernels[fn]; {
		case !isKernel && u.Target.Family != target.NVPTX && (u.Target.Family != target.SPIRV || fn == nil || fn.Sig.Variadic):
		case g.Linkage.IsLocal(), u.Whole && !isKernel:
			resolved[g] = meant
		case fn == nil || fn.Sig.Variadic:
			return fmt.Errorf("PTX cannot export the alias %s; make it static, or link the whole program", Demangle(g.Name))
		default:
			twin := u.AddFunction(g.Name, fn.Sig)
			twin.Linkage, twin.Visibility, twin.Conv, twin.Attrs, resolved[g] = g.Linkage, g.Visibility, fn.Conv, fn.Attrs, twin
			if isKernel {
				if bodies[fn] == nil {
					bodies[fn] = u.Split(fn, fn.Name+".body") // as nothing may call a kernel
				}
				twin.Conv, twin.Meta, fn = ir.CallConv(u.Target.CallingConvention(target.Kernel).Name), fn.Meta, bodies[fn]
			}
			twin.Forward(fn)
		}
	}
	if len(resolved) > 0 {
		u.Globals = slices.DeleteFunc(u.Globals, func(g *ir.Global) bool { return resolved[g] != nil })
		u.ReplaceUses(resolved)
	}
	return nil
}
