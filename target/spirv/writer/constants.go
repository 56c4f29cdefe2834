package writer

import (
	"math/big"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// number returns an integer, or the encoding of a float, in every lane of a type.
func (w *writer) number(t *ir.Type, n int64) value {
	c := ir.NewInt(t.Scalar(), n)
	if isFloat(t) {
		c = ir.NewFloat(t.Scalar(), uint64(n))
	}
	return w.splatConstant(t, c)
}

// bit returns an integer with one bit set, in every lane of a type.
func (w *writer) bit(t *ir.Type, position int) value {
	return w.splatConstant(t, ir.NewBigInt(t.Scalar(), new(big.Int).Lsh(big.NewInt(1), uint(position))))
}

func (w *writer) splatConstant(t *ir.Type, c *ir.Const) value {
	if t.Kind == ir.VectorKind {
		c = ir.NewSplat(t, c)
	}
	return value{id: w.constant(c), typ: t, known: c}
}

// constant returns a constant outside any function, of the type that [writer.typeOf] gives.
func (w *writer) constant(v ir.Value) spirv.ID {
	c, isConst := v.(*ir.Const)
	if !isConst || c.Kind == ir.ConstExpr {
		return w.constantAddress(v)
	}
	typ := w.typeOf(c.Typ)
	switch c.Kind {
	case ir.ConstNull, ir.ConstZero:
		return w.Null(typ)
	case ir.ConstUndef, ir.ConstPoison:
		if w.hasPadding(c.Typ) {
			return w.Null(typ)
		}
		return w.Undef(typ)
	case ir.ConstInt, ir.ConstFloat:
		if !isWide(c.Typ) {
			return w.Constant(typ, c.Bits)
		}
		return w.Composite(typ, xslices.Map(limbsOf(c), func(limb uint64) spirv.ID { return w.Constant(w.Int(limbBits), limb) })...)
	}
	if c.Typ.Members() == 0 {
		return w.Null(typ)
	}
	w.limit(c.Typ.Members(), longestList, "members for one constant", "keep it in a variable")
	w.spend(c.Typ.Members() / 64)
	if c.Kind == ir.ConstString {
		return w.stringConstant(c)
	}
	parts := xslices.Make(c.Typ.Members(), func(i int) spirv.ID { return w.constant(c.Member(i)) })
	if c.Typ.Kind == ir.VectorKind && len(parts) == 1 {
		return parts[0]
	}
	return w.Composite(typ, parts...)
}

// stringConstant also takes the runs of [writer.longString], in which each member is two bytes.
func (w *writer) stringConstant(c *ir.Const) spirv.ID {
	t := c.Typ.Elem
	if w.smallNumbers[t] == nil {
		w.smallNumbers[t] = make([]spirv.ID, 1<<t.Bits)
	}
	ids, members := w.smallNumbers[t], make([]uint32, c.Typ.Len)
	for i := range members {
		n := uint64(c.Bytes[i])
		if t == ir.I16 {
			n = uint64(c.Bytes[2*i]) | uint64(c.Bytes[2*i+1])<<8
		}
		if ids[n] == 0 {
			ids[n] = w.Constant(w.typeOf(t), n)
		}
		members[i] = uint32(ids[n])
	}
	return w.Intern(spirv.Inst{Op: spec.OpConstantComposite, Type: w.typeOf(c.Typ), Operands: members})
}

// hasPadding reports integers whose container has bits that must stay zero.
func (w *writer) hasPadding(t *ir.Type) bool { return w.isNarrow(t) || isWide(t.Scalar()) }

func limbsOf(c *ir.Const) []uint64 {
	if c.Wide == nil {
		return []uint64{c.Bits}
	}
	rest := c.Unsigned()
	limbs := make([]uint64, (c.Typ.Bits+limbBits-1)/limbBits)
	for i := range limbs {
		limbs[i] = new(big.Int).And(rest, new(big.Int).SetUint64(1<<limbBits-1)).Uint64()
		rest.Rsh(rest, limbBits)
	}
	return limbs
}

// isPlain reports a constant that involves no address.
func isPlain(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Kind != ir.ConstExpr && !slices.ContainsFunc(c.Elems, func(elem ir.Value) bool { return !isPlain(elem) })
}

// constantAddress returns an initial value that depends on where a variable lies.
func (w *writer) constantAddress(v ir.Value) spirv.ID {
	typ := w.typeOf(v.Type())
	operation := func(op spec.Op, operands ...spirv.ID) spirv.ID {
		return w.Intern(spirv.Inst{Op: spec.OpSpecConstantOp, Type: typ, Operands: append([]uint32{uint32(op)}, spirv.Words(operands...)...)})
	}
	if g, ok := v.(*ir.Global); ok {
		address := w.global(g)
		if w.valueType(address) == typ {
			return address.id
		}
		return operation(spec.OpBitcast, address.id)
	}
	c, ok := v.(*ir.Const)
	if !ok {
		w.refuse(takesFunctionAddress)
	}
	if ir.IsNull(c) {
		return w.Null(typ)
	}
	from := c.Expr.Operands[0]
	switch op := c.Expr.Op; {
	case c.Typ.Kind == ir.VectorKind:
	case op == ir.OpBitCast && c.Typ.Kind == ir.PointerKind:
		return w.constant(from)
	case op == ir.OpGetElementPtr:
		if offset, variable := w.layout.Distance(c.Expr); variable == nil {
			return operation(spec.OpPtrAccessChain, w.constant(from), w.number(w.size, offset).id)
		}
	case op == ir.OpAddrSpaceCast:
		return operation(w.spaceCast(from.Type().Space, c.Typ.Space), w.constant(from))
	case op == ir.OpPtrToInt && w.storable(c.Typ):
		return operation(spec.OpConvertPtrToU, w.constant(from))
	case op == ir.OpIntToPtr && w.storable(from.Type()):
		return operation(spec.OpConvertUToPtr, w.constant(from))
	}
	w.refuse("has an initial value that needs the operation %s on an address; set it in a kernel", c.Expr.Op)
	return 0
}

const takesFunctionAddress = "takes the address of a function, which OpenCL does not allow"
