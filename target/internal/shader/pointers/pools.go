package pointers

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// mostApart is how many constants, or private variables of a function, a pointer may choose among. If there are more they are
// made one, or the code would grow with their number times that of the accesses.
const mostApart = 6

// A partition has the sets of pointers that may meet. The set of nil has all that become addresses.
type partition map[ir.Value]ir.Value

func (p partition) find(v ir.Value) ir.Value {
	root := v
	for parent, ok := p[root]; ok; parent, ok = p[root] {
		root = parent
	}
	for v != root {
		parent := p[v]
		p[v], v = root, parent
	}
	return root
}

func (p partition) join(a, b ir.Value) {
	if a, b = p.find(a), p.find(b); a != b {
		p[a] = b
	}
}

func (l *lowering) meetings() partition {
	sets := partition{}
	for _, g := range l.Globals {
		for _, other := range ir.GlobalsIn(g.Init) {
			sets.join(other, nil)
		}
	}
	for _, in := range l.Instructions() {
		for _, p := range escaping(in) {
			sets.join(p, nil)
		}
		for _, p := range pointersIn(in) {
			if _, isConstant := p.(*ir.Const); derives(in) && !isConstant {
				sets.join(in, p)
			}
		}
	}
	return sets
}

// A pool is some objects that may become one.
type pool struct {
	set ir.Value
	// home is nil for constants.
	home  *ir.Function
	space int
}

// poolObjects joins those that are too many to choose among.
func (l *lowering) poolObjects() {
	var pools []pool
	sets, members := l.meetings(), map[pool][]ir.Value{}
	add := func(v ir.Value, home *ir.Function) {
		p := pool{sets.find(v), home, v.Type().Space}
		if members[p] = append(members[p], v); len(members[p]) == mostApart+1 {
			pools = append(pools, p)
		}
	}
	for _, g := range l.Globals {
		if g.Constant && g.Init != nil && !g.Alias && g.Typ.Space != localSpace && isTraced(g.Typ) {
			add(g, nil)
		}
	}
	for fn, in := range l.Instructions() {
		if in.Op == ir.OpAlloca && len(in.Operands) == 0 {
			add(in, fn)
		}
	}
	if len(pools) == 0 {
		return
	}
	moved, starts := map[ir.Value]ir.Value{}, map[*ir.Function][]*ir.Inst{}
	for _, p := range pools {
		if p.home == nil {
			l.poolConstants(members[p], moved)
		} else {
			starts[p.home] = append(starts[p.home], l.poolAllocas(members[p], moved)...)
		}
	}
	for fn, insts := range starts {
		fn.Prepend(insts)
	}
	l.ReplaceSymbols(moved)
	l.eachFunction(l.simplify)
}

func (l *lowering) offsetFrom(base ir.Value, bytes int64) *ir.Inst {
	return &ir.Inst{Op: ir.OpGetElementPtr, Typ: base.Type(), Elem: ir.I8, Flags: ir.InBounds, Operands: []ir.Value{base, number(l.size, bytes)}}
}

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func (l *lowering) poolConstants(members []ir.Value, moved map[ir.Value]ir.Value) {
	first := members[0].(*ir.Global)
	whole, size := l.AddGlobal(first.Name, nil, first.Typ.Space), int64(0)
	var fields []ir.Value
	for _, v := range members {
		g := v.(*ir.Global)
		align := cmp.Or(g.Align, l.Layout.Align(g.Elem))
		at := roundUp(size, align)
		fields = append(fields, ir.NewZero(l.Types.Array(int(at-size), ir.I8)), g.Init)
		moved[g], size, whole.Align = ir.NewExpr(l.offsetFrom(whole, at)), at+l.Layout.Size(g.Elem), max(whole.Align, align)
	}
	whole.Elem = l.Types.Struct(ir.TypesOf(fields), true)
	whole.Constant, whole.Init = true, ir.NewAggregate(whole.Elem, fields...)
}

// poolAllocas returns what takes their place. They stay, with no use, until the function is rewritten.
func (l *lowering) poolAllocas(members []ir.Value, moved map[ir.Value]ir.Value) []*ir.Inst {
	whole, size := &ir.Inst{Op: ir.OpAlloca, Typ: members[0].Type()}, int64(0)
	var addresses []*ir.Inst
	for _, v := range members {
		in := v.(*ir.Inst)
		align := cmp.Or(in.Align, l.Layout.Align(in.Elem))
		at := roundUp(size, align)
		addresses = append(addresses, l.offsetFrom(whole, at))
		moved[in], size, whole.Align = addresses[len(addresses)-1], min(at+l.Layout.Size(in.Elem), largestVariable+1), max(whole.Align, align)
	}
	whole.Elem = l.Types.Array(int(size), ir.I8)
	return slices.Insert(addresses, 0, whole)
}
