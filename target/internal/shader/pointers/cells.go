package pointers

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A usage sums up the accesses to an object.
type usage struct {
	// agreed is the widest type that all are made of, or nil if there are none.
	agreed *ir.Type
	// finestStore is the greatest power of two that divides the size and the offset of each that writes, or 0 if none does.
	finestStore int64
	// longAtomics is set if one is atomic and has 64 bits.
	longAtomics bool
	// narrowest is the smallest scalar that a buffer is accessed in.
	narrowest *ir.Type
}

// mostLeaves bounds the accesses that one of an aggregate becomes.
const mostLeaves = 1 << 14

// accessed returns the pointer and the type of an instruction that touches memory, or nil.
func accessed(in *ir.Inst) (p ir.Value, t *ir.Type) {
	switch in.Op {
	case ir.OpLoad:
		p, t = in.Operands[0], in.Typ
	case ir.OpStore:
		p, t = in.Operands[1], in.Operands[0].Type()
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		p, t = in.Operands[0], in.Operands[1].Type()
	}
	if p == nil || !isTraced(p.Type()) {
		return nil, nil
	}
	return p, t
}

// targetsOf leaves out what an access that writes cannot be to.
func (l *lowering) targetsOf(in *ir.Inst) []*object {
	p, _ := accessed(in)
	return slices.DeleteFunc(slices.Clone(l.targets(l.originOf(p))), func(x *object) bool {
		return in.Op != ir.OpLoad && x != nil && (x.kind == table || x.kind == buffer && x.resource.ReadOnly)
	})
}

// alignment returns that of an access to an object, or with nil to physical memory.
func (l *lowering) alignment(in *ir.Inst, x *object) int64 {
	p, t := accessed(in)
	align := cmp.Or(in.Align, l.Layout.Align(t))
	if in.Ordering != ir.NotAtomic {
		align = max(align, floorPower(l.Layout.StoreSize(t)))
	}
	if x != nil {
		align = max(align, 1<<l.originOf(p).zeros)
	}
	return align
}

// isWhole reports the scalars that memory can be made of.
func isWhole(t *ir.Type) bool { return t.Bits == 8 || t.Bits == 16 || t.Bits == 32 || t.Bits == 64 }

// inMemory returns a type of whole bytes for a scalar or a vector.
func (l *lowering) inMemory(t *ir.Type) *ir.Type {
	if t.Scalar().Bits%8 != 0 {
		return l.Types.Int(int(8 * l.Layout.StoreSize(t)))
	}
	return t
}

func (l *lowering) noteAccesses(fn *ir.Function) {
	for in := range fn.Instructions() {
		p, t := accessed(in)
		if p == nil {
			continue
		}
		for _, x := range l.targetsOf(in) {
			if x != nil && x.home != fn {
				x.home = nil
			}
			leaves := 0
			l.eachLeaf(l.plain(t), 0, func(leaf *ir.Type, at int64) {
				if leaves++; leaves > mostLeaves {
					l.refuse("loads or stores a value of over %d members at once; copy it with a loop", mostLeaves)
				}
				if x != nil {
					l.note(x, in, l.inMemory(leaf), alignAt(l.alignment(in, x), at))
				}
			})
		}
	}
}

// eachLeaf visits the scalars and vectors that a type is made of.
func (l *lowering) eachLeaf(t *ir.Type, at int64, visit func(leaf *ir.Type, at int64)) {
	if !t.IsAggregate() {
		visit(t, at)
		return
	}
	for i := range t.Members() {
		l.eachLeaf(t.Member(i), at+l.Layout.MemberOffset(t, i), visit)
	}
}

func (l *lowering) note(x *object, in *ir.Inst, t *ir.Type, align int64) {
	size := l.Layout.StoreSize(t)
	grain, atomic := alignAt(align, size), in.Ordering != ir.NotAtomic && (x.kind == local || x.kind == buffer)
	if in.Op != ir.OpLoad {
		x.finestStore = min(cmp.Or(x.finestStore, grain), grain)
	}
	wanted, scalar := ir.I32, t.Scalar()
	switch {
	case atomic:
		t = l.Types.Int(max(32, width(t)))
		wanted, align, x.longAtomics = t, max(align, 4), x.longAtomics || t == ir.I64
	case isWhole(scalar) && scalar != ir.BFloat && 8*grain >= int64(scalar.Bits):
		lanes := int(min(4, 8*grain/int64(scalar.Bits)))
		wanted = l.Types.Shaped(scalar, xslices.Pick(scalar.Bits < 32, 1, lanes))
	}
	switch {
	case x.agreed == nil:
		x.agreed = wanted
	case x.agreed.Scalar() == wanted.Scalar():
		x.agreed = l.Types.Shaped(wanted.Scalar(), min(x.agreed.Lanes(), wanted.Lanes()))
	default:
		x.agreed = ir.I32
	}
	if x.kind == buffer {
		for _, part := range l.pieces(x, t, align) {
			if x.narrowest == nil || part.Scalar().Bits < x.narrowest.Bits {
				x.narrowest = part.Scalar()
			}
		}
	}
}

// Bytes and shorts lie in words, as a device may have nothing narrower. They have one each if there is room, which saves
// reading the word to write them.
const (
	mostSpreadPrivately = 256
	// leastLocalMemory is what every device has.
	leastLocalMemory = 16 << 10
)

func isSubword(t *ir.Type) bool { return t == ir.I8 || t == ir.I16 }

// held returns the type that stands for a cell.
func held(cell *ir.Type) *ir.Type { return xslices.Pick(isSubword(cell), ir.I32, cell) }

func (l *lowering) chooseCells() {
	for _, x := range l.objects {
		x.cell = xslices.Pick(x.longAtomics, ir.I64, cmp.Or(x.agreed, ir.I32))
		if isSubword(x.cell) && x.kind != local && (x.finestStore == 0 || l.cells(x) > mostSpreadPrivately) {
			x.cell = ir.I32
		}
	}
	isSpread := func(x *object) bool { return x.kind == local && isSubword(x.cell) }
	if slices.ContainsFunc(l.objects, isSpread) {
		for _, kernel := range l.Kernels() {
			crowded := l.localMemory(kernel) > leastLocalMemory
			for _, x := range l.reachedBy(kernel) {
				if crowded && isSpread(x) {
					x.cell = ir.I32
				}
			}
		}
	}
}

func (l *lowering) localMemory(kernel *ir.Function) (bytes int64) {
	for _, x := range l.reachedBy(kernel) {
		if x.kind == local {
			bytes += x.room()/l.Layout.Size(x.cell)*l.Layout.Size(held(x.cell)) + l.Layout.Size(held(x.cell))
		}
	}
	return bytes
}

// cells returns the length of a variable, or 0 if the host chooses it.
func (l *lowering) cells(x *object) int64 {
	size := l.Layout.Size(x.cell)
	return (x.size + size - 1) / size
}

// pieces cuts an access of whole bytes into those that an object allows, or with nil physical memory.
// Those of a variable are its cells, or else integers within one.
func (l *lowering) pieces(x *object, t *ir.Type, align int64) (list []*ir.Type) {
	for at, size := int64(0), l.Layout.StoreSize(t); at < size; at += l.Layout.StoreSize(list[len(list)-1]) {
		aligned, scalar := alignAt(align, at), t.Scalar()
		grain := min(aligned, floorPower(size-at))
		if x != nil && x.kind != buffer {
			list = append(list, xslices.Pick(grain >= l.Layout.Size(x.cell), x.cell, l.Types.Int(int(8*min(grain, 4)))))
			continue
		}
		if !isWhole(scalar) || scalar == ir.BFloat || 8*grain < int64(scalar.Bits) || scalar.Bits < 32 && grain >= 4 {
			scalar = l.Types.Int(int(8 * min(grain, 4)))
		}
		// A view's vectors lie at multiples of their size, while an address need only suit their lanes.
		lanes := min(4, 8*xslices.Pick(x == nil, size-at, grain)/int64(scalar.Bits))
		list = append(list, l.Types.Shaped(scalar, xslices.Pick(scalar.Bits < 32, 1, int(lanes))))
	}
	return list
}
