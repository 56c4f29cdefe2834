package prepare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/llvm"
)

// checkVariables refuses those that need a runtime's help. Clang's warning of a global constructor
// can be turned off, and it has none for a static variable in a function, which every work-item
// would race to initialise.
func (u unit) checkVariables() error {
	const cure = "give it a constant value, or assign it in a kernel"
	for _, g := range u.Globals {
		switch guarded, isGuard := strings.CutPrefix(g.Name, "_ZGV"); {
		case g.ThreadLocal != "":
			return fmt.Errorf("variable %s is thread-local, which no GPU has; make it a variable of the kernel", Demangle(g.Name))
		case isGuard:
			return fmt.Errorf("variable %s needs code to initialise it, which nothing would run just once; %s", Demangle("_Z"+guarded), cure)
		case g.Name == "llvm.global_ctors":
			return errors.New("a variable needs a global constructor, which nothing would run; " + cure)
		}
	}
	return nil
}

// placeVariables moves plain variables to global memory, and takes C's zeros from those in local
// memory, which nothing initialises.
func (u unit) placeVariables() error {
	spaces, moved := u.Target.Spaces, map[ir.Value]ir.Value{}
	for i, g := range u.Globals {
		switch {
		case strings.HasPrefix(g.Name, "llvm.") || g.Section == "llvm.metadata" || g.Alias:
		case g.Typ.Space == spaces.Local && g.Init != nil:
			if c, ok := g.Init.(*ir.Const); !ok || !isBlank(c) {
				return fmt.Errorf("variable %s is in local memory, which cannot have an initial value; assign it in the kernel", Demangle(g.Name))
			}
			g.Init = ir.NewUndef(g.Elem)
		case g.Typ.Space == spaces.Generic:
			placed := *g
			placed.Typ = u.Types.PointerTo(g.Elem, spaces.Global)
			u.Globals[i], moved[g] = &placed, ir.NewExpr(cast(ir.OpAddrSpaceCast, &placed, g.Typ))
		}
	}
	u.ReplaceUses(moved)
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
func (u unit) placeFormats() error {
	if u.Target.Family != target.SPIRV {
		return nil
	}
	constant := u.Types.PointerTo(ir.I8, u.Target.Spaces.Constant)
	sig := u.Types.Func(ir.I32, []*ir.Type{constant}, true)
	var printf *ir.Function
	for caller, call := range u.instructions() {
		if callee := call.Callee(); callee == nil || callee.Name != "printf" || len(callee.Blocks) > 0 || len(call.Args()) == 0 {
			continue
		}
		for i, argument := range call.Args() {
			if g, _ := stringAt(argument); g != nil {
				call.Args()[i] = u.constantCopy(argument, g)
			}
		}
		if call.Args()[0].Type() != constant {
			return fmt.Errorf("printf in %s: the format is not known at compile time, as SPIR-V requires; pass a string literal", Demangle(caller.Name))
		}
		printf, call.Elem = call.Callee(), sig
	}
	if printf != nil {
		printf.Sig, printf.Typ, printf.Params[0].Typ = sig, u.Types.PointerTo(sig, printf.Typ.Space), constant
	}
	return nil
}

// constantCopy returns the address that matches one in a variable, in a copy of it in constant memory.
func (u unit) constantCopy(address ir.Value, of *ir.Global) ir.Value {
	space := u.Target.Spaces.Constant
	c, isExpression := address.(*ir.Const)
	if !isExpression {
		twin := u.AddGlobal(fmt.Sprintf(".format.%d", len(u.Globals)), of.Elem, space)
		twin.Linkage, twin.UnnamedAddr, twin.Constant, twin.Init, twin.Align = llvm.Private, "unnamed_addr", true, of.Init, of.Align
		return twin
	}
	in := *c.Expr
	in.Typ, in.Operands = u.Types.PointerTo(in.Typ.Elem, space), slices.Clone(in.Operands)
	if in.Operands[0] = u.constantCopy(in.Operands[0], of); in.Op == ir.OpAddrSpaceCast {
		if in.Op = ir.OpBitCast; in.Typ == in.Operands[0].Type() {
			return in.Operands[0]
		}
	}
	return ir.NewExpr(&in)
}

// hideUnitID keeps the variable by which HIP tells one source from another from clashing in a link.
func (u unit) hideUnitID() error {
	for _, g := range u.Globals {
		if strings.HasPrefix(g.Name, "__hip_cuid_") {
			g.Linkage = llvm.Internal
		}
	}
	return nil
}
