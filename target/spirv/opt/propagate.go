package opt

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// maxVisits bounds the work on a function, as a multiple of its size. Ordinary
// code takes two or three visits; a function that takes more is left as it is.
const maxVisits = 64

// A flow is what is known of one function: which edges can be taken, and which
// results are constant. It is found by sparse conditional constant propagation,
// which assumes the best and retreats, and so sees through loops.
type flow struct {
	*folder
	blocks map[spirv.ID]*spirv.Block
	users  map[spirv.ID][]use
	pinned map[spirv.ID]bool // blocks whose branch must stay as it is

	entries map[spirv.ID]int // how many edges into each block are taken
	taken   map[edge]bool
	values  map[spirv.ID]spirv.ID // a constant, or the result itself once it varies
	work    []use
	later   []use // phis with a new input; they wait, so that each takes in many at once
	budget  int   // of operands to look at
	queued  map[*spirv.Inst]bool
}

type edge struct{ from, to spirv.ID }

type use struct {
	block *spirv.Block
	in    *spirv.Inst
}

func (f *folder) function(fn *spirv.Func) {
	if len(fn.Blocks) == 0 {
		return
	}
	w := flow{
		folder: f, blocks: make(map[spirv.ID]*spirv.Block), users: make(map[spirv.ID][]use), pinned: make(map[spirv.ID]bool),
		entries: make(map[spirv.ID]int), taken: make(map[edge]bool), values: make(map[spirv.ID]spirv.ID), queued: make(map[*spirv.Inst]bool),
	}
	for i := range fn.Blocks {
		b := &fn.Blocks[i]
		w.blocks[b.ID()] = b
		for j := range b.Insts {
			w.budget += maxVisits * (1 + len(b.Insts[j].Operands))
			for id := range f.Uses(&b.Insts[j]) {
				w.users[*id] = append(w.users[*id], use{b, &b.Insts[j]})
			}
		}
	}
	if f.isShader {
		w.pinStructure(fn)
	}
	for w.enter(&fn.Blocks[0]); len(w.work) > 0 && w.budget > 0; {
		u := w.work[0]
		delete(w.queued, u.in)
		w.budget -= 1 + len(u.in.Operands)
		w.visit(u.block, u.in)
		if w.work = w.work[1:]; len(w.work) == 0 {
			w.work, w.later = w.later, nil
		}
	}
	if len(w.work) == 0 {
		w.rewrite(fn)
	}
}

func (w *flow) reached(block spirv.ID) bool { return w.entries[block] > 0 }

func (w *flow) push(u use) {
	w.budget--
	if !w.reached(u.block.ID()) || w.queued[u.in] {
		return
	}
	w.queued[u.in] = true
	if u.in.Op == spec.OpPhi && w.values[u.in.Result] != 0 {
		w.later = append(w.later, u)
	} else {
		w.work = append(w.work, u)
	}
}

// enter queues a block the first time, and afterwards only its phis.
func (w *flow) enter(b *spirv.Block) {
	isNew := !w.reached(b.ID())
	w.entries[b.ID()]++
	for i := range b.Insts {
		in := &b.Insts[i]
		if !isNew && in.Op != spec.OpPhi && !isDebug(in.Op) {
			return
		}
		w.push(use{b, in})
	}
}

// isDebug reports whether op can stand among the phis.
func isDebug(op spec.Op) bool {
	return op == spec.OpLine || op == spec.OpNoLine || op == spec.OpExtInst
}

func (w *flow) visit(b *spirv.Block, in *spirv.Inst) {
	if in == b.Terminator() {
		for _, target := range w.targets(b) {
			if e := (edge{b.ID(), target}); !w.taken[e] {
				w.taken[e] = true
				w.enter(w.blocks[target])
			}
		}
		return
	}
	old := w.values[in.Result]
	if in.Type == 0 || old == in.Result {
		return
	}
	value := w.canonical(w.equivalent(b, *in))
	if value == 0 || old != 0 && value != old {
		value = in.Result
	}
	if value != old {
		w.values[in.Result] = value
		for _, u := range w.users[in.Result] {
			w.push(u)
		}
	}
}

// canonical returns the one id that stands for all copies of a constant, or 0 for anything else.
func (w *flow) canonical(id spirv.ID) spirv.ID {
	if !w.IsFixed(id) {
		return 0
	}
	if value, ok := w.scalar(id); ok {
		return w.constant(w.Def(id).Type, []uint64{value})
	}
	return id
}

// known returns the constant that id is so far taken to be, or else id.
func (w *flow) known(id spirv.ID) spirv.ID { return cmp.Or(w.values[id], id) }

// equivalent returns another id with the value and the type of in, or 0.
func (w *flow) equivalent(b *spirv.Block, in spirv.Inst) spirv.ID {
	var id spirv.ID
	switch in.Op {
	case spec.OpPhi:
		id = w.onlyInput(b, in)
	case spec.OpUndef:
		id = w.Undef(in.Type) // a global one, which can be part of a constant
	default:
		in.Operands = slices.Clone(in.Operands)
		for operand := range w.Uses(&in) {
			*operand = w.known(*operand)
		}
		id = w.fold(in)
	}
	if id == in.Result || w.Def(id).Type != in.Type {
		return 0
	}
	return id
}

// onlyInput returns the value that a phi gets along every edge that is taken, or 0.
func (w *flow) onlyInput(b *spirv.Block, phi spirv.Inst) spirv.ID {
	var only spirv.ID
	for pair := range slices.Chunk(phi.Operands, 2) {
		value := w.known(spirv.ID(pair[0]))
		if !w.taken[edge{spirv.ID(pair[1]), b.ID()}] || value == phi.Result {
			continue
		}
		if constant := w.canonical(value); constant != 0 {
			value = constant
		}
		if only != 0 && value != only {
			return 0
		}
		only = value
	}
	return only
}

// targets returns the blocks that b can go on to.
func (w *flow) targets(b *spirv.Block) []spirv.ID {
	if target := w.decided(b); target != 0 {
		return []spirv.ID{target}
	}
	return slices.Collect(w.Targets(b.Terminator()))
}

// decided returns the target of a branch or switch on a constant, or 0.
func (w *flow) decided(b *spirv.Block) spirv.ID {
	in := b.Terminator()
	if !isConditional(in.Op) || w.pinned[b.ID()] {
		return 0
	}
	value, ok := w.scalar(w.known(in.ID(0)))
	if !ok {
		return 0
	}
	if in.Op == spec.OpBranchConditional {
		return in.ID(2 - int(value&1))
	}
	width, matches := w.Width(w.Def(in.ID(0)).Type), false
	for o := range w.Operands(in) {
		if matches {
			return spirv.ID(o.Words[0])
		}
		matches = o.Kind == spec.KindLiteralContextDependentNumber && spirv.Number(o.Words, width) == value
	}
	return in.ID(1)
}

func isConditional(op spec.Op) bool { return op == spec.OpBranchConditional || op == spec.OpSwitch }
