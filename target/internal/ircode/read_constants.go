package ircode

import (
	"math/big"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// largestConstants is the most bytes for a block of them. A table would take many times its size to decode, and next to none to parse.
const largestConstants = 1 << 19

func (r *reader) readConstants(b *bitcode.Block) {
	if b.Left() > largestConstants {
		decline("a large table")
	}
	t := ir.I32
	for e, rec := range entries(b) {
		switch e.Code {
		case constType:
			t = r.typ(rec)
		case constAsm:
			r.values.list = append(r.values.list, r.assembly(t, rec))
		default:
			define(&r.values, r.constant(e.Code, t, rec))
		}
	}
}

func (r *reader) assembly(t *ir.Type, rec *record) *ir.Asm {
	asm := &ir.Asm{Typ: t}
	rec.next() // the type of the function, which its calls repeat
	for i, bits := 0, rec.next(); bits != 0; i, bits = i+1, bits>>1 {
		if bits&1 != 0 {
			asm.Keywords = append(asm.Keywords, asmKeywords[i])
		}
	}
	text, constraints := rec.take(rec.next()), rec.take(rec.next())
	asm.Text, asm.Constraints = text.text(), constraints.text()
	return asm
}

func (r *reader) constantAt(id uint64) ir.Value { return at[ir.Const](&r.values, id) }

func (r *reader) constant(code uint64, t *ir.Type, rec *record) *ir.Const {
	switch code {
	case constZero:
		return ir.NewZero(t)
	case constUndef:
		return ir.NewUndef(t)
	case constPoison:
		return ir.NewPoison(t)
	case constInt, constWideInt, constFloat:
		if t.Kind == ir.VectorKind {
			return ir.NewSplat(t, number(code, t.Elem, rec))
		}
		return number(code, t, rec)
	case constAggregate:
		return ir.NewAggregate(t, xslices.Map(rec.rest(), r.constantAt)...)
	case constString:
		return &ir.Const{Kind: ir.ConstString, Typ: t, Bytes: rec.text()}
	case constCString:
		return &ir.Const{Kind: ir.ConstString, Typ: t, Bytes: rec.text() + "\x00"}
	case constData:
		return ir.NewAggregate(t, xslices.Map(rec.rest(), func(bits uint64) ir.Value {
			if t.Elem.Kind == ir.FloatKind {
				return ir.NewFloat(t.Elem, bits)
			}
			return ir.NewInt(t.Elem, int64(bits))
		})...)
	}
	in := &ir.Inst{Typ: t}
	r.expression(code, in, rec)
	return ir.NewExpr(in)
}

func number(code uint64, t *ir.Type, rec *record) *ir.Const {
	switch code {
	case constInt:
		return ir.NewInt(t, rec.signed())
	case constFloat:
		return ir.NewFloat(t, rec.next())
	}
	value := new(big.Int)
	for shift := uint(0); len(*rec) > 0; shift += 64 {
		part := new(big.Int).SetUint64(uint64(rec.signed()))
		value.Or(value, part.Lsh(part, shift))
	}
	return ir.NewBigInt(t, value)
}

func (r *reader) expression(code uint64, in *ir.Inst, rec *record) {
	switch code {
	case constBinary:
		in.Op, in.Operands = binaryOp(in.Typ, rec.next()), xslices.Map(rec.take(2), r.constantAt)
		in.Flags = flagsOf(in.Op, rec.optional())
		return
	case constCast:
		in.Op = castOps[rec.next()]
	case constOldGEP, constOldInBoundsGEP:
		if in.Op, in.Elem = ir.OpGetElementPtr, r.typ(rec); code == constOldInBoundsGEP {
			in.Flags = ir.InBounds
		}
	case constOldRangedGEP:
		in.Op, in.Elem = ir.OpGetElementPtr, r.typ(rec)
		bits := rec.next()
		in.Flags, in.Indices = flagsOf(in.Op, bits&1), []int{int(bits>>1) + 1}
	case constGEP, constRangedGEP:
		in.Op, in.Elem, in.Flags = ir.OpGetElementPtr, r.typ(rec), flagsOf(ir.OpGetElementPtr, rec.next())
		if code == constRangedGEP && rec.next() <= 64 {
			in.Indices = []int{int(rec.signed()), int(rec.signed())}
		} else if code == constRangedGEP {
			decline("a range of wide integers")
		}
	default:
		decline("constant %d", code)
	}
	for len(*rec) > 0 {
		rec.next() // its type
		in.Operands = append(in.Operands, r.constantAt(rec.next()))
	}
}

func binaryOp(t *ir.Type, n uint64) ir.Op {
	if t.Scalar().Kind == ir.FloatKind {
		return known(floatOps[:], n, "operator")
	}
	return intOps[n]
}

func flagsOf(op ir.Op, bits uint64) (flags ir.Flags) {
	for i := uint64(0); bits != 0; i, bits = i+1, bits>>1 {
		if bits&1 != 0 {
			flags |= known(flagBits[op], i, "flag")
		}
	}
	if flags.Has(ir.InBounds) { // which implies it
		flags &^= ir.NUSW
	}
	return flags
}
