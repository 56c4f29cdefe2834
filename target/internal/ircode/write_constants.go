package ircode

import (
	"math/big"
	"math/bits"

	"github.com/tricc/tricc/target/internal/ir"
)

// longestString is where a table starts, which LLVM's abbreviations make a third smaller.
const longestString = 1 << 16

// A scalar is a constant that has no parts. Equal ones share a number.
type scalar struct {
	typ  *ir.Type
	kind ir.ConstKind
	bits uint64
}

func scalarOf(v ir.Value) (key scalar, is bool) {
	c, isConst := v.(*ir.Const)
	if !isConst || c.Wide != nil || c.Kind >= ir.ConstAggregate {
		return key, false
	}
	return scalar{c.Typ, c.Kind, c.Bits}, true
}

type pendingConstant struct {
	value ir.Value
	// called is the type of the function that assembly stands for.
	called *ir.Type
}

func (w *writer) numberOf(v ir.Value) (number uint64, isKnown bool) {
	if key, isScalar := scalarOf(v); isScalar {
		number, isKnown = w.scalars[key]
	} else {
		number, isKnown = w.values[v]
	}
	return number, isKnown
}

// constant returns the number of a constant or symbol. One that is new gets it after its parts.
func (w *writer) constant(v ir.Value) uint64 {
	if number, isKnown := w.numberOf(v); isKnown {
		return number
	}
	c, isConst := v.(*ir.Const)
	if !isConst {
		decline("metadata with a function's value")
	}
	for _, part := range c.Parts() {
		w.constant(part)
	}
	w.constants = append(w.constants, pendingConstant{value: c})
	if key, isScalar := scalarOf(c); isScalar {
		w.scalars[key] = w.next
		w.next++
	} else {
		w.define(c)
	}
	return w.next - 1
}

func (w *writer) writeConstants() {
	if len(w.constants) == 0 {
		return
	}
	w.out.Block(constantBlock, func() {
		var last *ir.Type
		for _, pending := range w.constants {
			if t := pending.value.Type(); t != last {
				last = t
				w.end(constType, w.typ(t))
			}
			if asm, isAsm := pending.value.(*ir.Asm); isAsm {
				w.assembly(asm, pending.called)
			} else {
				w.writeConstant(pending.value.(*ir.Const))
			}
		}
	})
	w.constants = w.constants[:0]
}

func (w *writer) assembly(asm *ir.Asm, called *ir.Type) {
	var keywords uint64
	for _, keyword := range asm.Keywords {
		keywords |= 1 << codeOf(asmKeywords[:], keyword)
	}
	w.put(w.typ(called), keywords, uint64(len(asm.Text)))
	w.putText(asm.Text)
	w.put(uint64(len(asm.Constraints)))
	w.text(constAsm, asm.Constraints)
}

func (w *writer) writeConstant(c *ir.Const) {
	switch {
	case c.Kind == ir.ConstNull, c.Kind == ir.ConstZero, c.Typ.IsAggregate() && c.Typ.Members() == 0 && c.Kind >= ir.ConstAggregate:
		w.end(constZero)
	case c.Kind == ir.ConstUndef:
		w.end(constUndef)
	case c.Kind == ir.ConstPoison:
		w.end(constPoison)
	case c.Kind == ir.ConstInt && c.Wide == nil:
		w.end(constInt, signed(c.Int64()))
	case c.Kind == ir.ConstInt:
		for n, mask := c.Unsigned(), new(big.Int).SetUint64(1<<64-1); 64*len(w.rec) < c.Typ.Bits; n.Rsh(n, 64) {
			w.put(signed(int64(new(big.Int).And(n, mask).Uint64())))
		}
		w.end(constWideInt)
	case c.Kind == ir.ConstFloat && c.Wide == nil:
		w.end(constFloat, c.Bits)
	case c.Kind == ir.ConstString && len(c.Bytes) < longestString:
		w.text(constString, c.Bytes)
	case c.Kind == ir.ConstAggregate, c.Kind == ir.ConstSplat:
		for i := range c.Typ.Members() {
			w.put(w.constant(c.Member(i)))
		}
		w.end(constAggregate)
	case c.Kind == ir.ConstExpr:
		w.expression(c.Expr)
	default:
		decline("a large table, or a wide float")
	}
}

func (w *writer) expression(in *ir.Inst) {
	code := uint64(constGEP)
	switch {
	case in.Op.IsBinary():
		w.put(binaryCode(in.Op), w.constant(in.Operands[0]), w.constant(in.Operands[1]))
		w.endWithFlags(constBinary, in)
		return
	case in.Op.IsCast() && in.Flags == 0:
		code = constCast
		w.put(codeOf(castOps[:], in.Op))
	case in.Op != ir.OpGetElementPtr:
		decline("the constant %s", in.Op)
	case w.release == 15 && len(in.Indices) == 0:
		code = [...]uint64{constOldGEP, constOldInBoundsGEP}[w.flagsCode(in)]
		w.put(w.typ(in.Elem))
	case w.release == 15:
		code = constOldRangedGEP
		w.put(w.typ(in.Elem), uint64(in.Indices[0]-1)<<1|w.flagsCode(in))
	default:
		if w.put(w.typ(in.Elem), w.flagsCode(in)); len(in.Indices) > 0 {
			code = constRangedGEP
			w.put(uint64(w.Layout.PointerBits(in.Typ.Scalar().Space)), signed(int64(in.Indices[0])), signed(int64(in.Indices[1])))
		}
	}
	for _, operand := range in.Operands {
		w.put(w.typ(operand.Type()), w.constant(operand))
	}
	w.end(code)
}

func binaryCode(op ir.Op) uint64 {
	if op >= ir.OpFAdd {
		return codeOf(floatOps[:], op)
	}
	return codeOf(intOps[:], op)
}

// flagsCode is the reverse of [flagsOf].
func (w *writer) flagsCode(in *ir.Inst) (code uint64) {
	flags := in.Flags &^ (ir.Tail | ir.MustTail | ir.NoTail)
	if flags.Has(ir.InBounds) && w.release > 15 {
		flags |= ir.NUSW
	}
	for ; flags != 0; flags &= flags - 1 {
		code |= 1 << codeOf(flagBits[in.Op], flags&-flags)
	}
	return code
}

func (w *writer) endWithFlags(code uint64, in *ir.Inst) {
	if in.Flags != 0 {
		w.put(w.flagsCode(in))
	}
	w.end(code)
}

// exponent is the reverse of [alignment].
func exponent(align int64) uint64 { return uint64(bits.Len64(uint64(align))) }
