package pass

import (
	"github.com/tricc/tricc/target/internal/ir"
)

// A builder appends instructions to a block.
type builder struct {
	module
	fn    *ir.Function
	block *ir.Block
}

// define adds an internal function, and returns a builder for its entry.
func (m module) define(name string, result *ir.Type, parameters []*ir.Type) builder {
	fn := m.AddFunction(name, m.Types.Func(result, parameters, false))
	fn.Linkage, fn.Attrs = ir.Internal, ir.Attrs{{Key: "convergent"}, {Key: "norecurse"}, {Key: "nounwind"}}
	return builder{module: m, fn: fn}.newBlock()
}

func (b builder) newBlock() builder {
	b.block = &ir.Block{}
	b.fn.Blocks = append(b.fn.Blocks, b.block)
	return b
}

func (b builder) add(in *ir.Inst) *ir.Inst {
	b.block.Insts = append(b.block.Insts, in)
	return in
}

func (b builder) emit(op ir.Op, result *ir.Type, operands ...ir.Value) *ir.Inst {
	return b.add(&ir.Inst{Op: op, Typ: result, Operands: operands})
}

// call declares the function if need be.
func (b builder) call(name string, result *ir.Type, args ...ir.Value) *ir.Inst {
	return b.add(ir.NewCall(b.function(name, result, args), args...))
}

func (b builder) compare(op ir.Op, predicate ir.Predicate, x, y ir.Value) *ir.Inst {
	return b.add(&ir.Inst{Op: op, Pred: predicate, Typ: ir.I1, Operands: []ir.Value{x, y}})
}

// convert leaves a value alone that already has the type.
func (b builder) convert(op ir.Op, v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	return b.add(ir.NewCast(op, v, to))
}

func (b builder) resize(v ir.Value, bits int, signed bool) ir.Value {
	op := ir.OpZExt
	if bits < v.Type().Bits {
		op = ir.OpTrunc
	} else if signed {
		op = ir.OpSExt
	}
	return b.convert(op, v, b.Types.Int(bits))
}

// alloca returns a generic address.
func (b builder) alloca(t *ir.Type, align int64) ir.Value {
	return b.convert(ir.OpAddrSpaceCast, b.add(&ir.Inst{Op: ir.OpAlloca, Typ: b.Types.Pointer(b.Layout.AllocaSpace), Elem: t, Align: align}), b.generic())
}

// offset adds some bytes to an address.
func (b builder) offset(address, bytes ir.Value) *ir.Inst {
	return b.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: address.Type(), Elem: ir.I8, Operands: []ir.Value{address, bytes}})
}

// store takes an alignment of 0 for the type's own.
func (b builder) store(v, address ir.Value, align int64) {
	b.emit(ir.OpStore, ir.Void, v, address).Align = align
}

func (m module) generic() *ir.Type { return m.Types.Pointer(m.Target.Spaces.Generic) }

func i32(n int) *ir.Const { return ir.NewInt(ir.I32, int64(n)) }
func i64(n int) *ir.Const { return ir.NewInt(ir.I64, int64(n)) }
