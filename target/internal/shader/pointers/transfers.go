package pointers

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// mostUnrolled is the size of the longest transfer that needs no loop. A driver keeps an array in registers only if its indexes are constant.
const mostUnrolled = 256

// precedes is the text of the instruction that tells whether its first pointer comes before its second, supposing that they are in one object.
const precedes = "precedes "

// A transfer is a call of memcpy, memmove or memset. It is made of words whatever its alignment, since each access is cut
// to suit its memory in the end.
type transfer struct {
	*builder
	to, from           ir.Value
	toAlign, fromAlign int64
	flags              ir.Flags
	// pattern is the word that memset stores.
	pattern ir.Value
}

func (b *builder) transfer(in *ir.Inst) {
	args := in.Args()
	t := transfer{builder: b, to: args[0], from: args[1], toAlign: max(1, in.ArgAttrs(0).Int("align")), fromAlign: max(1, in.ArgAttrs(1).Int("align"))}
	if volatile, _ := bitsOf(args[3]); volatile != 0 {
		t.flags = ir.Volatile
	}
	if calls(in, "memset") {
		t.pattern = b.with(ir.OpMul, b.resize(args[1], ir.I32, false), 0x01010101)
	}
	if n, known := bitsOf(args[2]); known && n <= mostUnrolled {
		t.unroll(int64(n))
		return
	}
	length := b.resize(args[2], b.size, false)
	words, rest := b.with(ir.OpLShr, length, 2), b.with(ir.OpAnd, length, 3)
	if knownZeros(args[2], 0) >= 2 {
		rest = number(b.size, 0)
	}
	last := b.binary(ir.OpSub, length, rest)
	if !calls(in, "memmove") {
		t.each(ir.I32, words, func(turn ir.Value) ir.Value { return turn })
		t.each(ir.I8, rest, func(turn ir.Value) ir.Value { return b.binary(ir.OpAdd, last, turn) })
		return
	}
	// Backwards, the odd bytes go first, and forwards last.
	backwards := b.emit(ir.OpOpaque, ir.I1, t.from, t.to)
	backwards.Text = []string{precedes, ", ", ""}
	none, reversed := number(b.size, 0), func(count, turn ir.Value) ir.Value { return b.binary(ir.OpSub, b.with(ir.OpAdd, count, -1), turn) }
	t.each(ir.I8, b.choose(backwards, rest, none), func(turn ir.Value) ir.Value { return reversed(length, turn) })
	t.each(ir.I32, words, func(turn ir.Value) ir.Value { return b.choose(backwards, reversed(words, turn), turn) })
	t.each(ir.I8, b.choose(backwards, none, rest), func(turn ir.Value) ir.Value { return b.binary(ir.OpAdd, last, turn) })
}

// unroll reads everything before it writes, in case the two overlap.
func (t transfer) unroll(length int64) {
	var values []ir.Value
	for at := int64(0); at < length; at += int64(width(values[len(values)-1].Type()) / 8) {
		unit := ir.I8
		if length-at >= 4 {
			unit = t.Types.Shaped(ir.I32, int(min(4, floorPower((length-at)/4))))
		}
		values = append(values, t.read(unit, ir.I8, number(t.size, at), at))
	}
	at := int64(0)
	for _, v := range values {
		t.write(v, ir.I8, number(t.size, at), at)
		at += int64(width(v.Type()) / 8)
	}
}

func (t transfer) each(unit *ir.Type, count ir.Value, index func(turn ir.Value) ir.Value) {
	t.repeat(count, func(turn ir.Value) {
		i, stride := index(turn), t.Layout.Size(unit)
		t.write(t.read(unit, unit, i, stride), unit, i, stride)
	})
}

// read and write take an index of some steps, which makes a multiple of stride bytes.
func (t transfer) read(unit, step *ir.Type, index ir.Value, stride int64) ir.Value {
	switch {
	case t.pattern != nil && unit.Kind == ir.VectorKind:
		return t.build(unit, func(int) ir.Value { return t.pattern })
	case t.pattern != nil:
		return t.resize(t.pattern, unit, false)
	}
	load := t.emit(ir.OpLoad, unit, t.element(t.from, step, index))
	load.Align, load.Flags = alignAt(t.fromAlign, stride), t.flags
	return load
}

func (t transfer) write(v ir.Value, step *ir.Type, index ir.Value, stride int64) {
	store := t.emit(ir.OpStore, ir.Void, v, t.element(t.to, step, index))
	store.Align, store.Flags = alignAt(t.toAlign, stride), t.flags
}

func (t transfer) element(p ir.Value, step *ir.Type, index ir.Value) ir.Value {
	gep := t.emit(ir.OpGetElementPtr, p.Type(), p, index)
	gep.Elem, gep.Flags = step, ir.InBounds
	return gep
}

// knownZeros returns how many of an integer's lowest bits are surely zero.
func knownZeros(v ir.Value, depth int) int {
	const deepest = 4
	if n, known := bitsOf(v); known {
		return trailingZeros(int64(n))
	}
	in := ir.Definition(v)
	if in == nil || depth == deepest {
		return 0
	}
	of := func(i int) int { return knownZeros(in.Operands[i], depth+1) }
	switch in.Op {
	case ir.OpZExt, ir.OpSExt, ir.OpTrunc:
		return of(0)
	case ir.OpShl:
		n, known := bitsOf(in.Operands[1])
		return of(0) + xslices.Pick(known, int(n%64), 0)
	case ir.OpMul:
		return of(0) + of(1)
	case ir.OpAnd:
		return max(of(0), of(1))
	case ir.OpAdd, ir.OpSub, ir.OpOr:
		return min(of(0), of(1))
	case ir.OpSelect:
		return min(of(1), of(2))
	}
	return 0
}
