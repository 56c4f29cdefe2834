package writer

import (
	"math/bits"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// An access says how memory is touched. An alignment of 0 is that of the type.
type access struct {
	align    int64
	volatile bool
}

// at returns the access for a place that lies some bytes further on.
func (a access) at(offset int64) access {
	a.align = 1 << bits.TrailingZeros64(uint64(a.align|offset))
	return a
}

func (a access) operands() []uint32 {
	mask := spec.MemoryAccessNone
	if a.volatile {
		mask = spec.MemoryAccessVolatile
	}
	switch {
	case a.align > 0:
		return []uint32{uint32(mask | spec.MemoryAccessAligned), uint32(min(a.align, 1<<31))}
	case a.volatile:
		return []uint32{uint32(mask)}
	}
	return nil
}

// access translates a load or a store.
func (f *function) access(in *ir.Inst) value {
	if in.Ordering != ir.NotAtomic {
		return f.atomicInstruction(in)
	}
	if f.Vulkan != nil {
		return f.logicalAccess(in)
	}
	v, a := f.operands(in.Operands), access{in.Align, in.Flags.Has(ir.Volatile)}
	if in.Op == ir.OpLoad {
		return f.load(v[0], in.Typ, a)
	}
	f.store(v[1], v[0], a)
	return value{}
}

func (f *function) load(p value, t *ir.Type, a access) value {
	if f.storable(t) {
		return f.emit(spec.OpLoad, value{typ: t}, []value{f.pointing(p, t)}, a.operands()...)
	}
	part := func(offset int64, t *ir.Type) value {
		return f.load(f.advance(spec.OpInBoundsPtrAccessChain, p, offset), t, a.at(offset))
	}
	a.align = max(a.align, 1)
	if t.Kind != ir.IntKind && !f.packsBits(t) {
		return f.build(t, func(i int) value { return part(f.layout.MemberOffset(t, i), t.Member(i)) })
	}
	s := &bitStream{function: f}
	f.eachWord(t, func(offset int64, word *ir.Type) { s.write(part(offset, word)) })
	return s.read(t)
}

func (f *function) store(p, v value, a access) {
	t := v.typ
	if f.storable(t) {
		f.emit(spec.OpStore, value{}, []value{f.pointing(p, t), f.plain(v)}, a.operands()...)
		return
	}
	part := func(offset int64, v value) {
		f.store(f.advance(spec.OpInBoundsPtrAccessChain, p, offset), v, a.at(offset))
	}
	a.align = max(a.align, 1)
	if t.Kind != ir.IntKind && !f.packsBits(t) {
		for i := range f.members(t) {
			f.spend(1)
			part(f.layout.MemberOffset(t, i), f.member(v, i))
		}
		return
	}
	s := f.streamOf(v)
	f.eachWord(t, func(offset int64, word *ir.Type) { part(offset, s.read(word)) })
}

// eachWord covers the bytes of a type, and no more, with the widest integers that fit.
func (f *function) eachWord(t *ir.Type, visit func(offset int64, word *ir.Type)) {
	for offset, size := int64(0), f.layout.StoreSize(t); offset < size; {
		bytes := int64(1) << (bits.Len64(uint64(min(size-offset, limbBits/8))) - 1)
		visit(offset, f.types.Int(int(8*bytes)))
		offset += bytes
	}
}

// A transfer is a call of memcpy, memmove or memset.
type transfer struct {
	to, from, bytes value
	access
}

func (f *function) transfer(in *ir.Inst) transfer {
	v := f.operands(in.Args())
	align := max(1, in.ArgAttrs(0).Int("align"))
	if v[1].typ.Kind == ir.PointerKind {
		align = min(align, max(1, in.ArgAttrs(1).Int("align")))
	}
	volatile, _ := v[3].integer()
	return transfer{v[0], v[1], f.resize(v[2], f.size.Bits, false), access{align, volatile != 0}}
}

func (f *function) copyMemory(t transfer) {
	if n, known := t.bytes.integer(); !known || n != 0 {
		f.emit(spec.OpCopyMemorySized, value{}, []value{t.to, t.from, t.bytes}, t.operands()...)
	}
}

// words returns the widest integer that a transfer can move at once, and how many it then takes.
func (f *function) words(t transfer) (word *ir.Type, count value) {
	n, known := t.bytes.integer()
	if !known {
		return ir.I8, t.bytes
	}
	// Four bytes ask for no capability that the module would not have anyway.
	size := min(t.at(n).align, 4)
	return f.types.Int(int(8 * size)), f.number(f.size, n/size)
}

func (f *function) wordAt(p value, word *ir.Type, index value) value {
	p = f.pointing(p, word)
	return f.emit(spec.OpInBoundsPtrAccessChain, p, []value{p, index})
}

// moveMemory copies backwards if the destination comes later, in case the two overlap.
func (f *function) moveMemory(t transfer) {
	word, count := f.words(t)
	each := t.at(int64(word.Bits / 8))
	from, to := t.from, t.to
	if from.typ.Space != to.typ.Space {
		if from.typ.Space == constantSpace || from.typ.Space != genericSpace && to.typ.Space != genericSpace {
			f.copyMemory(t)
			return
		}
		generic := f.types.Pointer(genericSpace)
		from, to = f.cast(ir.OpAddrSpaceCast, from, generic), f.cast(ir.OpAddrSpaceCast, to, generic)
	}
	backwards, last := f.compare(ir.UGT, to, from), f.with(ir.OpAdd, count, -1)
	f.repeat(count, func(turn value) {
		index := f.choose(backwards, f.binary(ir.OpSub, last, turn), turn)
		f.store(f.wordAt(to, word, index), f.load(f.wordAt(from, word, index), word, each), each)
	})
}

func (f *function) setMemory(t transfer) {
	// Runtimes turn a store of an aggregate into one for each member.
	const mostStores = 64
	word, count := f.words(t)
	n, known := count.integer()
	if b, constant := t.from.integer(); constant && b == 0 && known && 0 < n && n <= mostStores {
		f.store(t.to, f.value(ir.NewZero(f.types.Array(int(n), word))), t.access)
		return
	}
	const everyByte = 0x01010101
	pattern := f.with(ir.OpMul, f.resize(t.from, word.Bits, false), everyByte)
	f.repeat(count, func(index value) { f.store(f.wordAt(t.to, word, index), pattern, t.at(int64(word.Bits/8))) })
}
