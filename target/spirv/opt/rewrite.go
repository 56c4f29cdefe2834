package opt

import (
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// rewrite applies what propagation found. It replaces lists rather than edit
// them, since the index points into them. What nothing uses any more is left
// for dead-code removal.
func (w *flow) rewrite(fn *spirv.Func) {
	same := make(map[spirv.ID]spirv.ID)
	var live []*spirv.Block
	for i := range fn.Blocks {
		if b := &fn.Blocks[i]; w.reached(b.ID()) {
			live = append(live, b)
		}
	}
	branched := len(live) < len(fn.Blocks)
	for _, b := range live {
		target := w.decided(b)
		b.Insts = w.simplify(b, same)
		if target != 0 {
			w.branch(b, target)
			branched = true
		}
	}
	if branched {
		for _, b := range live {
			w.fixStructure(b)
		}
		fn.Blocks = w.order(live[0])
		w.join(fn, same)
	}
	for in := range fn.All() {
		for id := range w.Uses(in) {
			*id = resolve(same, *id)
		}
	}
}

// resolve follows same to its end, and shortens the way for next time.
func resolve(same map[spirv.ID]spirv.ID, id spirv.ID) spirv.ID {
	end := id
	for same[end] != 0 {
		end = same[end]
	}
	for id != end {
		id, same[id] = same[id], end
	}
	return end
}

// simplify returns the instructions of b that have no equivalent, and notes the others in same.
func (w *flow) simplify(b *spirv.Block, same map[spirv.ID]spirv.ID) []spirv.Inst {
	var kept []spirv.Inst
	for _, in := range b.Insts {
		if in.Type != 0 {
			id := w.known(in.Result)
			if id == in.Result {
				id = w.equivalent(b, in)
			}
			if id != 0 && resolve(same, id) != in.Result {
				same[in.Result] = id
				continue
			}
		}
		if in.Op == spec.OpPhi {
			var inputs []uint32
			for pair := range slices.Chunk(in.Operands, 2) {
				if w.taken[edge{spirv.ID(pair[1]), b.ID()}] {
					inputs = append(inputs, pair...)
				}
			}
			in.Operands = inputs
		}
		kept = append(kept, in)
	}
	return kept
}

// branch makes b go straight to target. A shader's switch stays a switch, with
// that one case, since code in it may break out.
func (w *flow) branch(b *spirv.Block, target spirv.ID) {
	last := b.Terminator()
	if last.Op == spec.OpSwitch && w.isShader {
		last.Operands = spirv.Words(last.ID(0), target)
	} else {
		*last = spirv.Inst{Op: spec.OpBranch, Operands: spirv.Words(target)}
	}
}

// join appends to each block the one that only it leads to, unless either has a part in a construct.
func (w *flow) join(fn *spirv.Func, same map[spirv.ID]spirv.ID) {
	mentions, places := make(map[spirv.ID]int), make(map[spirv.ID]int)
	for i := range fn.Blocks {
		b := &fn.Blocks[i]
		places[b.ID()] = i
		for target := range w.Targets(b.Terminator()) {
			mentions[target]++
		}
		if merge := mergeOf(b); merge != nil {
			mentions[b.ID()] += 2
			for id := range w.Uses(merge) {
				mentions[*id] += 2
			}
		}
	}
	isPhi := func(in spirv.Inst) bool { return in.Op == spec.OpPhi }
	var blocks []spirv.Block
	for i, b := range fn.Blocks {
		if same[b.ID()] != 0 {
			continue
		}
		for isHeader := mergeOf(&b) != nil; !isHeader && b.Terminator().Op == spec.OpBranch; {
			id := b.Terminator().ID(0)
			next := fn.Blocks[places[id]]
			if mentions[id] != 1 || places[id] <= i || slices.ContainsFunc(next.Insts, isPhi) {
				break
			}
			b.Insts, same[id] = append(append(b.Insts[:len(b.Insts)-1], next.Before...), next.Insts...), b.ID()
		}
		blocks = append(blocks, b)
	}
	fn.Blocks = blocks
}
