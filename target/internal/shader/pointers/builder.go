package pointers

import (
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// A builder appends instructions to a block, but for those whose results it can tell.
type builder struct {
	*lowering
	block *ir.Block
	// blocks are those that it has started.
	blocks []*ir.Block
	// line is the place in the source of what it writes.
	line ir.Attachments
}

// rebuild replaces each instruction by what write emits, which may be several blocks. It comes to a value before its
// uses, but for those in phis, and drops the blocks that nothing reaches. It returns the phis that it has passed.
func (b *builder) rebuild(fn *ir.Function, write func(*ir.Inst)) (phis []*ir.Inst) {
	parts := make(map[*ir.Block][]*ir.Block, len(fn.Blocks))
	for _, block := range fn.ReversePostOrder() {
		insts := block.Insts
		block.Insts, b.blocks = make([]*ir.Inst, 0, len(insts)), nil
		b.enter(block)
		for _, in := range insts {
			if in.Op == ir.OpPhi {
				phis = append(phis, in)
			}
			in.Records, b.line = nil, nil
			if line := in.Meta.Get("dbg"); line != nil {
				b.line = ir.Attachments{{Kind: "dbg", Node: line}}
			}
			write(in)
		}
		parts[block] = b.blocks
	}
	for _, phi := range phis {
		var incoming []ir.Value
		for v, from := range phi.Incoming() {
			if list := parts[from]; list != nil {
				incoming = append(incoming, v, list[len(list)-1])
			}
		}
		phi.Operands = incoming
	}
	var blocks []*ir.Block
	for _, block := range fn.Blocks {
		blocks = append(blocks, parts[block]...)
	}
	fn.Blocks, b.line = blocks, nil
	return phis
}

func (b *builder) enter(block *ir.Block) { b.block, b.blocks = block, append(b.blocks, block) }

// keep appends an instruction as it is.
func (b *builder) keep(in *ir.Inst) *ir.Inst {
	b.block.Insts = append(b.block.Insts, in)
	return in
}

func (b *builder) emit(op ir.Op, t *ir.Type, operands ...ir.Value) *ir.Inst {
	return b.keep(&ir.Inst{Op: op, Typ: t, Operands: operands, Meta: b.line})
}

// loop repeats a body, at least once, and returns its last state.
func (b *builder) loop(first ir.Value, body func(state ir.Value) (next, done ir.Value)) ir.Value {
	before, head, after := b.block, &ir.Block{}, &ir.Block{}
	b.emit(ir.OpBr, ir.Void, head)
	b.enter(head)
	state := b.emit(ir.OpPhi, first.Type(), first, before)
	next, done := body(state)
	state.Operands = append(state.Operands, next, b.block)
	b.emit(ir.OpBr, ir.Void, done, after, head)
	b.enter(after)
	return next
}

// repeat runs a body for each number below a count.
func (b *builder) repeat(count ir.Value, body func(turn ir.Value)) {
	zero := number(count.Type(), 0)
	turns := func() {
		b.loop(zero, func(turn ir.Value) (next, done ir.Value) {
			body(turn)
			next = b.with(ir.OpAdd, turn, 1)
			return next, b.compare(ir.EQ, next, count)
		})
	}
	if n, known := ir.IntValue(count); known {
		if n != 0 {
			turns()
		}
		return
	}
	some, after := &ir.Block{}, &ir.Block{}
	b.emit(ir.OpBr, ir.Void, b.compare(ir.EQ, count, zero), after, some)
	b.enter(some)
	turns()
	b.emit(ir.OpBr, ir.Void, after)
	b.enter(after)
}

func number(t *ir.Type, n int64) ir.Value { return ir.NewInt(t, n) }

// bitsOf returns the encoding of a constant scalar of at most 64 bits.
func bitsOf(v ir.Value) (encoding uint64, known bool) {
	if c, ok := v.(*ir.Const); ok && (c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat) && c.Wide == nil {
		return c.Bits, true
	}
	return 0, false
}

func fromBits(t *ir.Type, encoding uint64) ir.Value {
	if t.Kind == ir.FloatKind {
		return ir.NewFloat(t, encoding)
	}
	return number(t, int64(encoding))
}

func (b *builder) binary(op ir.Op, x, y ir.Value) ir.Value {
	t := x.Type()
	m, xKnown := bitsOf(x)
	n, yKnown := bitsOf(y)
	switch {
	case t.Kind != ir.IntKind:
	case xKnown && yKnown:
		result, _ := op.Fold(t.Format(false), m, n)
		return fromBits(t, result)
	case xKnown && slices.Contains([]ir.Op{ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr}, op):
		return b.binary(op, y, x)
	case yKnown && n == 0 && (op == ir.OpMul || op == ir.OpAnd):
		return y
	case yKnown && n == 0, yKnown && n == 1 && (op == ir.OpMul || op == ir.OpAnd && t == ir.I1):
		return x
	case yKnown && op == ir.OpMul && n&(n-1) == 0:
		return b.with(ir.OpShl, x, int64(bits.TrailingZeros64(n)))
	}
	return b.emit(op, t, x, y)
}

func (b *builder) with(op ir.Op, x ir.Value, n int64) ir.Value {
	return b.binary(op, x, number(x.Type(), n))
}

func (b *builder) compare(p ir.Predicate, x, y ir.Value) ir.Value {
	m, xKnown := bitsOf(x)
	if n, yKnown := bitsOf(y); xKnown && yKnown {
		if p.Holds(x.Type().Format(false), m, n) {
			return number(ir.I1, 1)
		}
		return number(ir.I1, 0)
	}
	op := ir.OpICmp
	if p >= ir.FFalse {
		op = ir.OpFCmp
	}
	in := b.emit(op, b.Types.WithScalar(x.Type(), ir.I1), x, y)
	in.Pred = p
	return in
}

func (b *builder) is(x ir.Value, n int64) ir.Value { return b.compare(ir.EQ, x, number(x.Type(), n)) }

func (b *builder) choose(condition, yes, no ir.Value) ir.Value {
	m, yesKnown := bitsOf(yes)
	n, noKnown := bitsOf(no)
	switch holds, known := bitsOf(condition); {
	case known && holds != 0, yes == no, yesKnown && noKnown && m == n:
		return yes
	case known:
		return no
	}
	return b.emit(ir.OpSelect, yes.Type(), condition, yes, no)
}

// resize truncates or extends integers.
func (b *builder) resize(v ir.Value, to *ir.Type, signed bool) ir.Value {
	from := v.Type()
	n, known := bitsOf(v)
	switch in := ir.Definition(v); {
	case from == to:
		return v
	case known && signed:
		return number(to, from.Format(true).Int64(n))
	case known && to.Bits <= 64:
		return fromBits(to, n)
	case to.Scalar().Bits > from.Scalar().Bits && signed:
		return b.emit(ir.OpSExt, to, v)
	case to.Scalar().Bits > from.Scalar().Bits:
		return b.emit(ir.OpZExt, to, v)
	case in != nil && (in.Op == ir.OpSExt || in.Op == ir.OpZExt):
		return b.resize(in.Operands[0], to, in.Op == ir.OpSExt)
	}
	return b.emit(ir.OpTrunc, to, v)
}

func (b *builder) bitcast(v ir.Value, to *ir.Type) ir.Value {
	n, known := bitsOf(v)
	switch c, _ := v.(*ir.Const); {
	case v.Type() == to:
		return v
	case c != nil && (c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison):
		return ir.NewUndef(to)
	case c != nil && c.Kind == ir.ConstZero:
		return ir.NewZero(to)
	case known && to.Kind != ir.VectorKind:
		return fromBits(to, n)
	case known:
		return b.build(to, func(i int) ir.Value {
			return fromBits(to.Elem, n>>(i*to.Elem.Bits)&(1<<to.Elem.Bits-1))
		})
	}
	return b.emit(ir.OpBitCast, to, v)
}

// member returns one of a vector, an array or a struct.
func (b *builder) member(v ir.Value, i int) ir.Value {
	t := v.Type()
	if c, ok := v.(*ir.Const); ok && c.Kind != ir.ConstExpr {
		return c.Member(i)
	}
	if t.Kind == ir.VectorKind {
		return b.emit(ir.OpExtractElement, t.Elem, v, number(ir.I32, int64(i)))
	}
	in := b.emit(ir.OpExtractValue, t.Member(i), v)
	in.Indices = []int{i}
	return in
}

// build is the inverse of member.
func (b *builder) build(t *ir.Type, member func(i int) ir.Value) ir.Value {
	members, known := make([]ir.Value, t.Members()), true
	for i := range members {
		members[i] = member(i)
		_, isConstant := members[i].(*ir.Const)
		known = known && isConstant && b.plain(t) == t
	}
	if known {
		return ir.NewAggregate(t, members...)
	}
	var whole ir.Value = ir.NewUndef(t)
	for i, v := range members {
		if t.Kind == ir.VectorKind {
			whole = b.emit(ir.OpInsertElement, t, whole, v, number(ir.I32, int64(i)))
			continue
		}
		in := b.emit(ir.OpInsertValue, t, whole, v)
		in.Indices, whole = []int{i}, in
	}
	return whole
}

// trailingZeros is 64 for 0.
func trailingZeros(n int64) int { return bits.TrailingZeros64(uint64(n)) }

// alignAt returns the alignment of a place that lies some bytes after an aligned one.
func alignAt(align, offset int64) int64 { return 1 << trailingZeros(align|offset) }

// floorPower returns the greatest power of two that a positive number is not below.
func floorPower(n int64) int64 { return 1 << (bits.Len64(uint64(n)) - 1) }
