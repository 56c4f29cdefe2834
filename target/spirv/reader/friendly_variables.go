package reader

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// askBuiltIn translates a function for a built-in variable, which gives one lane if the variable is a vector.
func (l *friendly) askBuiltIn(name friendlyName, args []ir.Value, result *ir.Type) ir.Value {
	if name.axis >= 0 {
		args = []ir.Value{word(uint32(name.axis))}
	}
	if len(args) == 0 {
		return l.valueOfBuiltIn(name.builtIn, result)
	}
	if result.Kind != ir.IntKind {
		l.invalid("it gives %s, where an integer is needed", result)
	}
	if b, _, ok := builtins.For(builtins.Variable, builtins.Code(name.builtIn), 1); ok {
		return l.resize(l.callNamed(b.Name, noEffect, l.size, l.unsigned(args[0], ir.I32)), result, false)
	}
	const lanesOfMask = 4
	return l.op(ir.OpExtractElement, l.valueOfBuiltIn(name.builtIn, l.types.Vector(lanesOfMask, result)), args[0])
}

func (l *friendly) valueOfBuiltIn(which spec.BuiltIn, t *ir.Type) ir.Value {
	variable := l.made.Variable(spec.StorageClassInput, l.typeID(t, mangle.Type{}), 0)
	l.made.Decorate(variable, spec.DecorationBuiltIn, uint32(which))
	return l.builtInValue(variable)
}

// localizeVariables gives the function a private copy of each built-in variable that it names.
// Producers put those in any address space, so the pointers that lead into one change theirs.
func (l *friendly) localizeVariables() {
	if len(l.variables) == 0 {
		return
	}
	l.current, l.callee = &spirv.Inst{Op: spec.OpVariable}, nil
	copies, moved := map[ir.Value]ir.Value{}, map[ir.Value]bool{}
	var localize func(v ir.Value) ir.Value
	localize = func(v ir.Value) ir.Value {
		g, _ := v.(*ir.Global)
		c, _ := v.(*ir.Const)
		switch {
		case copies[v] != nil:
		case l.variables[g] != 0:
			copies[v] = l.inPrologue(func() ir.Value { return l.privateCopy(l.valueOfBuiltIn(l.variables[g], g.Elem)) })
			moved[copies[v]] = copies[v].Type() != g.Typ
		case c != nil && c.Kind == ir.ConstExpr && slices.ContainsFunc(ir.GlobalsIn(c), func(g *ir.Global) bool { return l.variables[g] != 0 }):
			in := *c.Expr
			in.Operands = xslices.Map(in.Operands, localize)
			l.follow(&in, moved)
			copies[v], l.prologue.Insts = &in, append(l.prologue.Insts, &in)
		default:
			return v
		}
		return copies[v]
	}
	for in := range l.fn.Instructions() {
		for i, operand := range in.Operands {
			in.Operands[i] = localize(operand)
		}
	}
	if len(copies) == 0 {
		return
	}
	for _, block := range l.fn.ReversePostOrder() {
		for _, in := range block.Insts {
			l.follow(in, moved)
		}
	}
}

// follow adapts an instruction whose operand has moved to private memory.
func (l *friendly) follow(in *ir.Inst, moved map[ir.Value]bool) {
	if !slices.ContainsFunc(in.Operands, func(v ir.Value) bool { return moved[v] }) {
		return
	}
	private := l.pointerType(spec.StorageClassFunction)
	switch in.Op {
	case ir.OpLoad, ir.OpPtrToInt:
	case ir.OpAddrSpaceCast:
		if in.Typ.Space != l.target.Spaces.Generic || in.Typ.Space == private.Space {
			in.Op, in.Typ, moved[in] = ir.OpBitCast, private, in.Typ.Space != private.Space
		}
	case ir.OpGetElementPtr, ir.OpBitCast:
		in.Typ, moved[in] = private, true
	default:
		l.unsupported("the address of a built-in variable in the instruction %s", in.Opcode())
	}
}
