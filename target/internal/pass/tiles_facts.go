package pass

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// libraryCall is a guess at the size of a function that is linked later.
const libraryCall = 20

// needs lists the loops that must be unrolled for a value to be constant. One without a loop stands for an input, and stands alone.
type needs struct {
	loop *region
	rest *needs
}

func (n *needs) isInput() bool { return n != nil && n.loop == nil }

func (n *needs) has(loop *region) bool {
	for n != nil && n.loop != loop {
		n = n.rest
	}
	return n != nil
}

func (n *needs) with(other *needs) *needs {
	if n == nil || other.isInput() {
		return other
	}
	for ; other != nil && other != n && !n.isInput(); other = other.rest {
		if !n.has(other.loop) {
			n = &needs{other.loop, n}
		}
	}
	return n
}

// A fact is what a rehearsal knows of an integer, or of a pointer's offset in a variable.
type fact struct {
	variable *variable
	needs    *needs
	n        uint64
	isExact  bool
}

// carriedBy returns the fact for a value that comes from an earlier trip of a loop.
func (f fact) carriedBy(loop *region) fact {
	if !f.needs.isInput() && !f.needs.has(loop) {
		f.needs = &needs{loop, f.needs}
	}
	f.isExact = f.isExact && loop.isUnrolled
	return f
}

// A variable is a private one at one site, or one of the program's constants.
type variable struct {
	owner *region
	size  int64
	// indexes is what the offsets of its accesses need, and calls are those through which it is accessed.
	indexes *needs
	calls   []*region
	// isPinned is set if it stays in memory whatever is done.
	isPinned, isWritten bool

	cells []cell // in the order of their offsets
	// contents is what all its values need. It is all that is known of a cell from before the last store to an unknown offset.
	contents  *needs
	blurredAt int
}

// A cell is the last store to an offset.
type cell struct {
	fact
	offset uint64
	typ    *ir.Type
	region *region
	guard  *guard
	time   int
}

// find returns where the cell of an offset is, or would be.
func (v *variable) find(offset uint64) (at int, isThere bool) {
	return slices.BinarySearchFunc(v.cells, offset, func(c cell, offset uint64) int { return cmp.Compare(c.offset, offset) })
}

// span returns the range of cells that start within some bytes.
func (v *variable) span(offset, length uint64) (first, end int) {
	first, _ = v.find(offset)
	end, _ = v.find(offset + length)
	return first, max(first, end)
}

func (v *variable) blur(n *needs, time int) { v.contents, v.blurredAt = v.contents.with(n), time }

func (r *rehearsal) allocate(at ir.Value, t *ir.Type) fact {
	v := r.allocated[site{r.region, at}]
	if v == nil {
		size := r.Layout.Size(t)
		v = &variable{owner: r.region, size: size, isPinned: size > largestTile}
		r.allocated[site{r.region, at}], r.variables = v, append(r.variables, v)
	}
	v.cells, v.contents, v.blurredAt = v.cells[:0], nil, 0
	return fact{variable: v, isExact: true}
}

func (r *rehearsal) fact(v ir.Value) fact {
	switch v := v.(type) {
	case *ir.Inst:
		return r.values[v]
	case *ir.Param:
		return r.arguments[v]
	case *ir.Global:
		if v.Constant && v.Init != nil && !v.ExternallyInitialized {
			return fact{variable: &variable{isPinned: true}}
		}
	case *ir.Const:
		if n, ok := ir.IntValue(v); ok && v.Typ.Kind == ir.IntKind {
			return exactly(v.Typ, uint64(n), nil)
		} else if v.Kind == ir.ConstExpr && isStep(v.Expr) {
			return r.fact(v.Expr.Operands[0]) // of a symbol, whose offsets are not followed
		}
	}
	return r.unknown
}

func exactly(t *ir.Type, value uint64, n *needs) fact {
	return fact{needs: n, n: value & (1<<t.Bits - 1), isExact: t.Bits <= 64}
}

// either returns the fact for one of two values, given what the choice needs.
func (r *rehearsal) either(a, b fact, choice *needs) fact {
	if a == b {
		return a
	}
	n := a.needs.with(b.needs).with(choice)
	if a.variable != b.variable {
		r.access(fact{variable: b.variable, needs: n})
	}
	return fact{variable: a.variable, needs: n}
}

func pin(f fact) {
	if f.variable != nil {
		f.variable.isPinned = true
	}
}

// evaluate runs any instruction but a phi or a terminator.
func (r *rehearsal) evaluate(in *ir.Inst) fact {
	switch in.Op {
	case ir.OpAlloca:
		address := r.allocate(in, in.Elem)
		if len(in.Operands) > 0 && !isConstant(in.Operands[0]) {
			pin(address)
		}
		return address
	case ir.OpAddrSpaceCast, ir.OpBitCast, ir.OpFreeze:
		if in.Typ.Kind == in.Operands[0].Type().Kind {
			return r.fact(in.Operands[0])
		}
	case ir.OpExtractValue, ir.OpInsertValue:
		return r.unknown
	case ir.OpLoad:
		return r.load(in)
	case ir.OpStore:
		r.store(in)
		return r.unknown
	case ir.OpCall:
		return r.call(in)
	}
	f := r.compute(in)
	if f.needs.isInput() {
		r.size++
	}
	return f
}

func (r *rehearsal) compute(in *ir.Inst) fact {
	if len(in.Operands) == 0 {
		return r.unknown
	}
	x, from := r.fact(in.Operands[0]), in.Operands[0].Type()
	switch {
	case in.Op == ir.OpGetElementPtr && x.variable != nil:
		distance, terms := r.Layout.Distance(in)
		x.n += uint64(distance)
		for _, term := range terms {
			index := r.fact(term.Index)
			x.n += uint64(term.Index.Type().Format(true).Int64(index.n) * term.Scale)
			x.needs, x.isExact = x.needs.with(index.needs), x.isExact && index.isExact
		}
		return x
	case in.Op == ir.OpSelect && x.isExact:
		chosen := r.fact(in.Operands[2-x.n])
		chosen.needs = chosen.needs.with(x.needs)
		return chosen
	case in.Op == ir.OpSelect:
		return r.either(r.fact(in.Operands[1]), r.fact(in.Operands[2]), x.needs)
	case in.Op == ir.OpICmp, in.Op.IsBinary() && from.Kind == ir.IntKind:
		y, format := r.fact(in.Operands[1]), from.Format(true)
		f := fact{needs: x.needs.with(y.needs)}
		if !x.isExact || !y.isExact || x.variable != y.variable {
			return f
		} else if format.Bits == 0 { // of pointers
			format.Bits = 64
		}
		if in.Op == ir.OpICmp {
			if f.isExact = true; in.Pred.Holds(format, x.n, y.n) {
				f.n = 1
			}
		} else if n, isDefined := in.Op.Fold(format, x.n, y.n); isDefined {
			f = exactly(in.Typ, n, f.needs)
		}
		return f
	case in.Op.IsCast() && from.Kind == ir.IntKind && in.Typ.Kind == ir.IntKind:
		if !x.isExact {
			return x
		} else if in.Op == ir.OpSExt {
			x.n = uint64(from.Format(true).Int64(x.n))
		}
		return exactly(in.Typ, x.n, x.needs)
	}
	for _, operand := range in.Operands {
		pin(r.fact(operand))
	}
	return r.unknown
}

// access notes what it takes to reach the variable behind an address, and returns that, or nil.
func (r *rehearsal) access(address fact) *variable {
	v := address.variable
	if v == nil {
		r.size++
		return nil
	}
	v.indexes = v.indexes.with(address.needs)
	for region := r.region; !v.isPinned && region != v.owner && region != nil; region = region.parent {
		if region.call != nil && !slices.Contains(v.calls, region) {
			v.calls = append(v.calls, region)
			v.isPinned = len(v.calls) > unrollBudget
		}
	}
	return v
}

func (r *rehearsal) load(in *ir.Inst) fact {
	address := r.fact(in.Operands[0])
	v := r.access(address)
	if v == nil || in.Flags.Has(ir.Volatile) {
		pin(address)
		return r.unknown
	}
	at, isThere := v.find(address.n)
	if !address.isExact || !isThere || v.cells[at].typ != in.Typ || v.cells[at].time < v.blurredAt {
		return fact{needs: v.contents.with(address.needs)}
	}
	f := r.recall(v, v.cells[at])
	f.needs = f.needs.with(address.needs)
	return f
}

// recall returns what a cell holds by now.
func (r *rehearsal) recall(v *variable, c cell) fact {
	if c.needs.isInput() {
		return c.fact
	}
	if common, _ := meet(c.guard, r.guard); common != c.guard { // the store may not have run
		_, choice := meet(c.guard, common)
		c.needs, c.isExact = v.contents.with(choice), false
	}
	for l := c.region; l != v.owner && l != nil; l = l.parent {
		if l.loop != nil && l.startOfTrip >= c.time {
			c.fact = c.carriedBy(l)
		}
	}
	return c.fact
}

func (r *rehearsal) store(in *ir.Inst) {
	address := r.fact(in.Operands[1])
	if in.Flags.Has(ir.Volatile) {
		pin(address)
	}
	r.access(address)
	r.write(address, r.fact(in.Operands[0]), in.Operands[0].Type())
}

func (r *rehearsal) write(address, value fact, t *ir.Type) {
	v := address.variable
	if v == nil || !address.isExact {
		pin(value)
	}
	if v == nil {
		return
	}
	value.needs, v.isWritten = value.needs.with(address.needs), true
	if !address.isExact || address.n >= largestTile {
		v.blur(value.needs, r.steps)
		return
	}
	at, isThere := v.find(address.n)
	if !isThere {
		v.cells = slices.Insert(v.cells, at, cell{})
	}
	v.contents, v.cells[at] = v.contents.with(value.needs), cell{value, address.n, t, r.region, r.guard, r.steps}
}

func (r *rehearsal) call(in *ir.Inst) fact {
	callee, args := in.Callee(), in.Args()
	switch {
	case callsIntrinsic(in, "lifetime", "dbg", "assume", "invariant"):
		return r.unknown
	case callsIntrinsic(in, "memcpy", "memmove", "memset"):
		r.transfer(r.fact(args[0]), r.fact(args[1]), r.fact(args[2]), args[1])
		return r.unknown
	case callee != nil && callee.Blocks == nil:
		return r.callLibrary(in)
	}
	hasNews := len(args) == 0 || slices.ContainsFunc(args, func(arg ir.Value) bool { return r.fact(arg) != r.unknown })
	if callee == nil || !hasNews && r.matters[callee] || !r.canInline(in) {
		if r.size += libraryCall; callee != nil {
			r.addRoot(callee)
		}
		for _, arg := range args {
			pin(r.fact(arg))
		}
		return r.unknown
	} else if !hasNews {
		r.size += len(callee.Blocks) + libraryCall
		return r.unknown
	}
	for i, p := range callee.Params {
		r.arguments[p] = r.fact(args[i])
	}
	region, start := r.enter(in, nil, in), r.size
	result := r.runFunction(r.outline(callee))
	region.size, r.region = max(region.size, r.size-start), region.parent
	return result
}

func (r *rehearsal) canInline(call *ir.Inst) bool {
	callee := call.Callee()
	o := r.outline(callee)
	return o != nil && !o.isActive && !callee.Sig.Variadic && !call.Call.Attrs.Has("noinline") && !callee.Attrs.Has("noinline") && !callee.Attrs.Has("strictfp")
}

// callLibrary takes a function that is not here yet to be inlined later, and to index any pointer with its integers, as vload4 does.
func (r *rehearsal) callLibrary(in *ir.Inst) fact {
	var integers *needs
	for _, arg := range in.Args() {
		if arg.Type().Kind == ir.IntKind {
			integers = integers.with(r.fact(arg).needs)
		}
	}
	name := in.Callee().Name
	isLimit := callsIntrinsic(in, "smin", "smax", "umin", "umax", "abs") || strings.HasPrefix(name, "_Z3min") || strings.HasPrefix(name, "_Z3max")
	if isLimit && in.Typ.Kind == ir.IntKind && !integers.isInput() {
		return fact{needs: integers}
	}
	if r.size++; !in.Callee().IsIntrinsic() {
		r.size += libraryCall
	}
	for _, arg := range in.Args() {
		if address := r.fact(arg); address.variable != nil {
			address.needs, address.isExact = address.needs.with(integers), false
			r.access(address)
			r.write(address, r.unknown, nil)
		}
	}
	return r.unknown
}

// transfer copies or fills some bytes.
func (r *rehearsal) transfer(to, from, length fact, source ir.Value) {
	to.needs, from.needs = to.needs.with(length.needs), from.needs.with(length.needs)
	v, w := r.access(to), r.access(from)
	if v == nil {
		return
	}
	base, _ := stepsTo(source)
	p, isParam := base.(*ir.Param)
	isFixed := w != nil && w.owner == nil || isParam && p.Attrs.Has("byref")
	v.isWritten = v.isWritten || !isFixed
	if w == nil || !to.isExact || !from.isExact || !length.isExact {
		if w != nil {
			from.needs = from.needs.with(w.contents)
		}
		v.blur(from.needs.with(to.needs), r.steps)
		return
	}
	v.contents = v.contents.with(w.contents)
	first, end := w.span(from.n, length.n)
	copied := slices.DeleteFunc(slices.Clone(w.cells[first:end]), func(c cell) bool { return c.time < w.blurredAt })
	first, end = v.span(to.n, length.n)
	v.cells = slices.Delete(v.cells, first, end)
	for _, c := range copied {
		r.write(fact{v, to.needs.with(from.needs), c.offset - from.n + to.n, true}, r.recall(w, c), c.typ)
	}
	r.steps += len(copied)
}
