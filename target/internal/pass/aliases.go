package pass

import (
	"fmt"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// resolveAliases removes those of kernels, which no runtime would find. For SPIR-V it also removes those of
// functions, and for NVIDIA all, as PTX has none that is weak or of a variable. One that a host or another
// module may ask for becomes a function.
func (m module) resolveAliases() error {
	resolved, bodies := map[ir.Value]ir.Value{}, map[*ir.Function]*ir.Function{}
	for _, g := range m.Globals {
		if !g.Alias {
			continue
		}
		meant := g.Aliasee()
		fn, _ := meant.(*ir.Function)
		switch isKernel := fn != nil && fn.IsKernel(); {
		case !isKernel && m.Target.Family != target.NVPTX && (m.Target.OfIR().Family != target.SPIRV || fn == nil || fn.Sig.Variadic):
		case g.Linkage.IsLocal(), m.Whole && !isKernel:
			resolved[g] = meant
		case fn == nil || fn.Sig.Variadic:
			return fmt.Errorf("PTX cannot export the alias %s; make it static, or link the whole program", builtins.SourceName(g.Name))
		default:
			twin := m.AddFunction(g.Name, fn.Sig)
			twin.Linkage, twin.Visibility, twin.Conv, twin.Attrs, resolved[g] = g.Linkage, g.Visibility, fn.Conv, fn.Attrs, twin
			if isKernel {
				if bodies[fn] == nil {
					bodies[fn] = m.Split(fn, fn.Name+".body") // as nothing may call a kernel
				}
				twin.Conv, twin.Meta, fn = ir.ConventionFor(m.Target, target.Kernel), fn.Meta, bodies[fn]
			}
			twin.Forward(fn)
		}
	}
	m.ReplaceSymbols(resolved)
	return nil
}
