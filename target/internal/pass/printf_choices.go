package pass

import (
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/internal/ir"
)

// chooseFormats gives each printf a literal format, as every target needs. If the format comes through a
// helper, a variable, a condition or a table, it is compared with each literal that it may be.
func (m module) chooseFormats() {
	if !slices.ContainsFunc(m.Functions, func(fn *ir.Function) bool { return isPrintf(fn) }) {
		return
	}
	var flow *pointerFlow
	for _, call := range m.Calls() {
		if !isPrintf(call.Operands[0]) || len(call.Args()) == 0 || isFixed(call.Args()[0]) {
			continue
		}
		if flow == nil {
			flow = newPointerFlow(m)
		}
		switch formats := flow.constantsBehind(call.Args()[0]); {
		case len(formats) == 1:
			call.Args()[0] = m.addressOf(formats[0], call.Args()[0].Type())
		case len(formats) > 1:
			choice := ir.NewCall(m.printOneOf(formats, call), call.Args()...)
			call.Operands, call.Elem, call.Call, call.Flags = choice.Operands, choice.Elem, choice.Call, 0
		}
	}
}

// isFixed reports a constant, or the address of a variable.
func isFixed(v ir.Value) bool {
	switch v.(type) {
	case *ir.Const, *ir.Global:
		return true
	}
	return false
}

// printOneOf defines a function that takes the arguments of a call of printf.
func (m module) printOneOf(formats []place, call *ir.Inst) *ir.Function {
	b := m.define("__tricc_printf_choice_"+strconv.Itoa(len(m.Functions)), call.Typ, ir.TypesOf(call.Args()))
	b.fn.Conv = call.Callee().Conv
	args := b.fn.Args()
	for i, arg := range call.Args() {
		if isFixed(arg) { // so that a literal for %s stays one
			args[i] = arg
		}
	}
	for i, format := range formats {
		literal, chosen := m.addressOf(format, args[0].Type()), b
		if i < len(formats)-1 {
			chosen = b.newBlock()
			others := b.newBlock()
			b.emit(ir.OpBr, ir.Void, b.compare(ir.OpICmp, ir.EQ, args[0], literal), chosen.block, others.block)
			b = others
		}
		site := *call.Call
		site.Attrs = site.Attrs.With(ir.Attr{Key: "nomerge"})
		operands := slices.Concat([]ir.Value{call.Operands[0], literal}, args[1:])
		chosen.emit(ir.OpRet, ir.Void, chosen.add(&ir.Inst{Op: ir.OpCall, Typ: call.Typ, Elem: call.Elem, Operands: operands, Call: &site}))
	}
	return b.fn
}

func (m module) addressOf(p place, t *ir.Type) ir.Value {
	cast := func(op ir.Op, v ir.Value, to *ir.Type) ir.Value {
		if v.Type() == to {
			return v
		}
		return ir.NewExpr(ir.NewCast(op, v, to))
	}
	address := cast(ir.OpBitCast, p.base, m.Types.PointerTo(ir.I8, p.base.Type().Space))
	if p.offset != 0 {
		address = ir.NewExpr(&ir.Inst{Op: ir.OpGetElementPtr, Typ: address.Type(), Elem: ir.I8, Operands: []ir.Value{address, i32(int(p.offset))}})
	}
	return cast(ir.OpAddrSpaceCast, address, t)
}
