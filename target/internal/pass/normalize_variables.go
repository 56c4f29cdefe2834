package pass

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// checkVariables refuses those that need a runtime's help. Clang's warning of a global constructor
// can be turned off, and it has none for a static variable in a function, which every work-item
// would race to initialise.
func (m module) checkVariables() error {
	const hint = "give it a constant value, or assign it in a kernel"
	for _, g := range m.Globals {
		switch guarded, _ := mangle.Guarded(g.Name); {
		case g.ThreadLocal != "":
			return fmt.Errorf("variable %s is thread-local, which no GPU has; make it a variable of the kernel", builtins.SourceName(g.Name))
		case guarded != "":
			return fmt.Errorf("variable %s needs code to initialise it, which nothing would run just once; %s", builtins.SourceName(guarded), hint)
		case g.Name == "llvm.global_ctors":
			return errors.New("a variable needs a global constructor, which nothing would run; " + hint)
		}
	}
	return nil
}

// placeVariables moves plain variables to global memory, and takes C's zeros from those in local
// memory, which nothing initialises.
func (m module) placeVariables() error {
	spaces, moved := m.Target.Spaces, map[ir.Value]ir.Value{}
	for i, g := range m.Globals {
		switch {
		case g.IsIntrinsic() || g.Section == "llvm.metadata" || g.Alias:
		case g.Typ.Space == spaces.Local && g.Init != nil:
			if c, ok := g.Init.(*ir.Const); !ok || !isBlank(c) {
				return fmt.Errorf("variable %s is in local memory, which cannot have an initial value; assign it in the kernel", builtins.SourceName(g.Name))
			}
			g.Init = ir.NewUndef(g.Elem)
		case g.Typ.Space == spaces.Generic:
			placed := *g
			placed.Typ = m.Types.PointerTo(g.Elem, spaces.Global)
			m.Globals[i], moved[g] = &placed, ir.NewExpr(ir.NewCast(ir.OpAddrSpaceCast, &placed, g.Typ))
		}
	}
	m.ReplaceUses(moved)
	return nil
}

func isBlank(c *ir.Const) bool {
	switch c.Kind {
	case ir.ConstZero, ir.ConstNull, ir.ConstUndef, ir.ConstPoison:
		return true
	case ir.ConstInt, ir.ConstFloat:
		return c.Bits == 0
	}
	return false
}

// placeFormats copies the strings of printf to constant memory, as SPIR-V requires.
func (m module) placeFormats() error {
	constant := m.Types.PointerTo(ir.I8, m.Target.Spaces.Constant)
	sig := m.Types.Func(ir.I32, []*ir.Type{constant}, true)
	var printf *ir.Function
	for caller, call := range m.Instructions() {
		if callee := call.Callee(); callee == nil || callee.Name != "printf" || len(callee.Blocks) > 0 || len(call.Args()) == 0 {
			continue
		}
		for i, argument := range call.Args() {
			if g, text := stringAt(argument); g != nil {
				init := g.Init
				if i == 0 && text != "" {
					init = ir.NewString(m.Types, m.withOpenCLLengths(text))
				}
				call.Args()[i] = m.constantCopy(argument, g, init)
			}
		}
		if call.Args()[0].Type() != constant {
			return fmt.Errorf("printf in %s: the format is not known at compile time, as SPIR-V requires; pass a string literal", builtins.SourceName(caller.Name))
		}
		printf, call.Elem = call.Callee(), sig
	}
	if printf != nil {
		printf.Sig, printf.Typ, printf.Params[0].Typ = sig, m.Types.PointerTo(sig, printf.Typ.Space), constant
	}
	return nil
}

// withOpenCLLengths respells the lengths that only C has, as in %lld and %zu. A format keeps its size.
func (m module) withOpenCLLengths(format string) string {
	respelt := regexp.MustCompile(`%%|%[-+ #\d.*]*(ll|[jzt])`).ReplaceAllStringFunc(format, func(start string) string {
		switch rest := strings.TrimRight(start, "ljzt"); {
		case rest == start, m.Target.PointerBits == 32 && strings.ContainsAny(start, "zt"):
			return rest
		default:
			return rest + "l"
		}
	})
	return respelt + strings.Repeat("\x00", len(format)-len(respelt))
}

// constantCopy returns the address that matches one in a variable, in a copy of it in constant memory.
func (m module) constantCopy(address ir.Value, of *ir.Global, init ir.Value) ir.Value {
	space := m.Target.Spaces.Constant
	c, isExpression := address.(*ir.Const)
	if !isExpression {
		twin := m.AddGlobal(fmt.Sprintf(".format.%d", len(m.Globals)), of.Elem, space)
		twin.Linkage, twin.UnnamedAddr, twin.Constant, twin.Init, twin.Align = ir.Private, "unnamed_addr", true, init, of.Align
		return twin
	}
	in := *c.Expr
	in.Typ, in.Operands = m.Types.PointerTo(in.Typ.Elem, space), slices.Clone(in.Operands)
	in.Operands[0] = m.constantCopy(in.Operands[0], of, init)
	if in.Op == ir.OpAddrSpaceCast {
		in.Op = ir.OpBitCast
		if in.Typ == in.Operands[0].Type() {
			return in.Operands[0]
		}
	}
	return ir.NewExpr(&in)
}

// hideCUID keeps the variable by which HIP tells one source from another from clashing in a link.
func (m module) hideCUID() {
	for _, g := range m.Globals {
		if strings.HasPrefix(g.Name, "__hip_cuid_") {
			g.Linkage = ir.Internal
		}
	}
}
