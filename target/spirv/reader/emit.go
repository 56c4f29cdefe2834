package reader

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// emit checks the types of an instruction and appends it. Outside a function it makes a constant of it.
func (f *function) emit(in *ir.Inst) ir.Value {
	t, err := f.types.ResultType(in)
	if err != nil {
		f.invalid("%v", err)
	}
	in.Typ = t
	if f.fn == nil {
		return f.asConstant(in)
	}
	if f.here != nil {
		in.Meta = append(in.Meta, ir.Attachment{Kind: "dbg", Node: f.here})
	}
	f.block.Insts = append(f.block.Insts, in)
	return in
}

func (f *function) asConstant(in *ir.Inst) ir.Value {
	switch in.Op {
	case ir.OpGetElementPtr, ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpTrunc, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast:
	default:
		f.unsupported("%s in a constant that is undefined or depends on an address", f.current.Op)
	}
	return ir.NewExpr(in)
}

// op writes an instruction whose type follows from its operands.
func (f *function) op(op ir.Op, operands ...ir.Value) ir.Value {
	return f.emit(&ir.Inst{Op: op, Operands: operands})
}

// cast writes a conversion, unless the value has the type already.
func (f *function) cast(op ir.Op, v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	return f.emit(ir.NewCast(op, v, to))
}

// resize truncates or extends integers.
func (f *function) resize(v ir.Value, scalar *ir.Type, signed bool) ir.Value {
	from, op := v.Type(), ir.OpZExt
	switch c, isConstant := v.(*ir.Const); {
	case scalar.Kind != ir.IntKind:
		f.invalid("it has %s, where an integer is needed", scalar)
	case isConstant && c.Kind == ir.ConstInt && signed:
		return ir.NewInt(scalar, c.Int64())
	case isConstant && c.Kind == ir.ConstInt:
		return ir.NewInt(scalar, int64(c.Bits))
	case from.Scalar().Bits > scalar.Bits:
		op = ir.OpTrunc
	case signed:
		op = ir.OpSExt
	}
	return f.cast(op, v, f.types.WithScalar(from, scalar))
}

// number returns an integer, or the encoding of a float, in every lane of a type.
func number(t *ir.Type, n int64) *ir.Const {
	switch t.Kind {
	case ir.VectorKind:
		return ir.NewSplat(t, number(t.Elem, n))
	case ir.FloatKind:
		return ir.NewFloat(t, uint64(n))
	case ir.IntKind:
		return ir.NewInt(t, n)
	}
	return ir.NewZero(t) // for the instruction that it goes into to refuse
}

func word(n uint32) *ir.Const { return ir.NewInt(ir.I32, int64(n)) }

// with applies an operation to a value and a number.
func (f *function) with(op ir.Op, v ir.Value, n int64) ir.Value {
	return f.op(op, v, number(v.Type(), n))
}

func (f *function) compare(p ir.Predicate, a, b ir.Value) ir.Value {
	return f.emit(&ir.Inst{Op: xslices.Pick(p >= ir.FFalse, ir.OpFCmp, ir.OpICmp), Pred: p, Operands: []ir.Value{a, b}})
}

// is compares a value with a number.
func (f *function) is(v ir.Value, p ir.Predicate, n int64) ir.Value {
	return f.compare(p, v, number(v.Type(), n))
}

// member returns a lane of a vector or a member of an aggregate. A scalar is its own only lane.
func (f *function) member(v ir.Value, i int) ir.Value {
	t := v.Type()
	switch {
	case i < t.Members() && t.IsAggregate():
		return f.emit(&ir.Inst{Op: ir.OpExtractValue, Operands: []ir.Value{v}, Indices: []int{i}})
	case i < t.Members():
		return f.op(ir.OpExtractElement, v, word(uint32(i)))
	case i > 0 || t.IsAggregate():
		f.invalid("%s has no member %d", t, i)
	}
	return v
}

// withMember returns a vector or an aggregate with one member replaced.
func (f *function) withMember(v ir.Value, i int, member ir.Value) ir.Value {
	t := v.Type()
	if i >= t.Members() {
		f.invalid("%s has no member %d", t, i)
	}
	if t.IsAggregate() {
		return f.emit(&ir.Inst{Op: ir.OpInsertValue, Operands: []ir.Value{v, member}, Indices: []int{i}})
	}
	return f.op(ir.OpInsertElement, v, member, word(uint32(i)))
}

// build returns a vector or an aggregate of the given members, or for a scalar type its only one.
func (f *function) build(t *ir.Type, member func(i int) ir.Value) ir.Value {
	if t.Kind != ir.VectorKind && !t.IsAggregate() {
		return member(0)
	}
	var whole ir.Value = ir.NewPoison(t)
	for i := range t.Members() {
		whole = f.withMember(whole, i, member(i))
	}
	return whole
}

// splat repeats a scalar in the shape of a type.
func (f *function) splat(v ir.Value, shape *ir.Type) ir.Value {
	if shape.Kind != ir.VectorKind {
		return v
	}
	return f.build(shape, func(int) ir.Value { return v })
}

// call passes arguments in the way that the callee takes them.
func (f *function) call(callee *ir.Function, args ...ir.Value) ir.Value {
	in := ir.NewCall(callee, args...)
	in.Call.ResultAttrs = callee.ResultAttrs
	for _, param := range callee.Params[:min(len(args), len(callee.Params))] {
		in.Call.ArgAttrs = append(in.Call.ArgAttrs, param.Attrs)
	}
	return f.emit(in)
}

// declare returns a function that a library or LLVM itself defines, and whether it is new.
func (r *reader) declare(name string, sig *ir.Type) (fn *ir.Function, isNew bool) {
	if r.linked[name] == nil {
		fn = r.out.AddFunction(name, sig)
		r.linked[name] = fn
		return fn, true
	}
	fn, _ = r.linked[name].(*ir.Function)
	if fn == nil || fn.Sig != sig || fn.IsKernel() {
		r.invalid("it needs %s as %s, and the module has that with another type", name, sig)
	}
	return fn, false
}

// intrinsic calls one of LLVM's own functions, whose result and arguments all have one type.
func (f *function) intrinsic(name string, kind ir.TypeKind, args ...ir.Value) ir.Value {
	t := args[0].Type()
	if t.Scalar().Kind != kind {
		f.invalid("it cannot work on %s", t)
	}
	fn, _ := f.declare(ir.IntrinsicName(name, t), f.types.Func(t, slices.Repeat([]*ir.Type{t}, len(args)), false))
	return f.call(fn, args...)
}
