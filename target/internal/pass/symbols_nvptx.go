package pass

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ptx"
	"github.com/tricc/tricc/target/internal/ptxscan"
)

// legalizeNames renames what is no identifier of PTX, unless a host has to find it by that name.
func (m module) legalizeNames() error {
	symbols := m.Symbols()
	taken, forHost := map[string]bool{}, map[*ir.Symbol]string{}
	for _, g := range m.Globals {
		if g.ExternallyInitialized && !g.Linkage.IsLocal() {
			forHost[&g.Symbol] = "variable"
		}
	}
	for _, fn := range m.Kernels() {
		forHost[&fn.Symbol] = "kernel"
	}
	for _, s := range symbols {
		taken[s.Name] = true
	}
	for _, s := range symbols {
		name := strings.TrimPrefix(s.Name, "\x01") // which only tells LLVM to add no prefix
		switch legal := legalName(name); {
		case name == "" || strings.HasPrefix(name, "llvm."):
		case forHost[s] != "" && legal != name:
			return fmt.Errorf("PTX cannot spell the name of %s %s, by which a host must find it; rename it, with ASCII letters, digits and underscores, and as none of %s",
				forHost[s], builtins.SourceName(name), strings.Join(ptxKeywords(), ", "))
		case forHost[s] == "" && (legal != name || isCodeGeneratorsName(name)):
			for taken[legal] {
				legal += "$"
			}
			s.Name, taken[legal] = legal, true
		}
	}
	return nil
}

// requireWeakSymbols makes a weak variable that nothing defines an error, as it is for the other targets.
// The code generator would define it, and so give it an address.
func (m module) requireWeakSymbols() {
	for _, g := range m.Globals {
		if g.Linkage == ir.ExternWeak {
			g.Linkage = ir.External
		}
	}
}

// ptxKeywords look like names, and ptxas takes them for none.
func ptxKeywords() []string {
	return []string{"_", "$", "A7", "WARP_SZ", "function_name", "inlined_at"}
}

// legalName returns a name as it is, if PTX allows that.
func legalName(name string) string {
	var legal strings.Builder
	if slices.Contains(ptxKeywords(), name) || name != "" && ptxscan.IsDigit(name[0]) {
		legal.WriteByte('$')
	}
	for _, c := range []byte(name) {
		switch {
		case ptxscan.IsNameByte(c):
			legal.WriteByte(c)
		case c == '.':
			legal.WriteString("_$_") // as LLVM does, though release 15 not in debug information
		default:
			fmt.Fprintf(&legal, "$%02x", c)
		}
	}
	return legal.String()
}

// isCodeGeneratorsName reports one that LLVM may also declare inside a function.
func isCodeGeneratorsName(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return stem != name && (strings.HasSuffix(stem, "_param_") || slices.Contains([]string{"param", "retval", "func_retval", "prototype_", "__local_depot"}, stem))
}

// openCycles splits each variable at which initial values close a cycle into a declaration, which has
// all the uses, and a definition. [ptx.Finish] joins the two.
func (m module) openCycles() {
	const onPath, finished = 1, 2
	state, declarations := map[*ir.Global]int{}, map[ir.Value]ir.Value{}
	var visit func(g *ir.Global)
	visit = func(g *ir.Global) {
		if state[g] == 0 {
			state[g] = onPath
			for _, used := range ir.GlobalsIn(g.Init) {
				visit(used)
			}
			state[g] = finished
		} else if state[g] == onPath && declarations[g] == nil {
			g.Name = cmp.Or(g.Name, fmt.Sprint("__tricc_unnamed_", len(declarations)))
			declared := m.AddGlobal(g.Name, g.Elem, g.Typ.Space)
			declared.Constant, declared.Align, declarations[g] = g.Constant, g.Align, declared
			g.Name, g.Linkage, g.Comdat = g.Name+ptx.Definition, ir.External, nil
		}
	}
	for _, g := range m.Globals {
		visit(g)
	}
	m.ReplaceUses(declarations)
}
