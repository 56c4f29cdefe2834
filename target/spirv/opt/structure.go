package opt

import (
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A shader's control flow must stay structured: every loop keeps its back edge,
// and every exit its merge block. In a kernel, merge instructions are only hints.

// mergeOf returns the merge instruction of a block, or nil.
func mergeOf(b *spirv.Block) *spirv.Inst {
	for i := len(b.Insts) - 2; i >= 0; i-- {
		if in := &b.Insts[i]; in.Op == spec.OpSelectionMerge || in.Op == spec.OpLoopMerge {
			return in
		} else if !isDebug(in.Op) {
			break
		}
	}
	return nil
}

// pinStructure finds the branches that a shader cannot lose: those on the way from
// a continue target back to its loop, and a selection that is left by a conditional exit.
func (w *flow) pinStructure(fn *spirv.Func) {
	isExit := make(map[spirv.ID]bool)
	for i := range fn.Blocks {
		b := &fn.Blocks[i]
		merge := mergeOf(b)
		if isConditional(b.Terminator().Op) {
			for target := range w.Targets(b.Terminator()) {
				isExit[target] = isExit[target] || merge == nil || merge.ID(0) != target
			}
		}
		if merge == nil || merge.Op != spec.OpLoopMerge {
			continue
		}
		for work := []spirv.ID{merge.ID(1)}; len(work) > 0; work = work[1:] {
			if id := work[0]; !w.pinned[id] {
				w.pinned[id] = true
				for target := range w.Targets(w.blocks[id].Terminator()) {
					if target != b.ID() && target != merge.ID(0) {
						work = append(work, target)
					}
				}
			}
		}
	}
	for i := range fn.Blocks {
		b := &fn.Blocks[i]
		if merge := mergeOf(b); merge != nil && merge.Op == spec.OpSelectionMerge && isExit[merge.ID(0)] && b.Terminator().Op != spec.OpSwitch {
			w.pinned[b.ID()] = true
		}
	}
}

// fixStructure gives each merge instruction the blocks that it names, as stubs
// where they have become unreachable. In a kernel it drops the instruction instead.
func (w *flow) fixStructure(b *spirv.Block) {
	merge := mergeOf(b)
	if merge == nil {
		return
	}
	isLoop := merge.Op == spec.OpLoopMerge
	exit, repeat := merge.ID(0), merge.ID(0)
	if isLoop {
		repeat = merge.ID(1)
	}
	lostBranch := !isLoop && b.Terminator().Op == spec.OpBranch
	lostShape := !w.reached(exit) || !w.reached(repeat) || isLoop && w.entries[b.ID()] < 2
	if lostBranch || lostShape && !w.isShader {
		b.Insts = slices.DeleteFunc(slices.Clone(b.Insts), func(in spirv.Inst) bool { return in.Op == merge.Op })
		return
	}
	if !w.reached(exit) {
		w.blocks[exit].Insts = []spirv.Inst{{Op: spec.OpUnreachable}}
	}
	if isLoop && !w.reached(repeat) {
		w.blocks[repeat].Insts = []spirv.Inst{{Op: spec.OpBranch, Operands: spirv.Words(b.ID())}}
		for i, in := range b.Insts {
			if in.Op == spec.OpPhi {
				b.Insts[i].Operands = slices.Concat(in.Operands, spirv.Words(w.Undef(in.Type), repeat))
			}
		}
	}
}

// order returns the blocks that are still needed, each after those that dominate it.
// Losing an edge can give a block a dominator that used to come later.
func (w *flow) order(entry *spirv.Block) []spirv.Block {
	type frame struct {
		block *spirv.Block
		next  []spirv.ID
	}
	var postorder []spirv.Block
	seen := map[spirv.ID]bool{entry.ID(): true}
	for stack := []frame{{entry, w.successors(entry)}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.next) == 0 {
			postorder, stack = append(postorder, *top.block), stack[:len(stack)-1]
			continue
		}
		id := top.next[len(top.next)-1]
		top.next = top.next[:len(top.next)-1]
		if !seen[id] {
			seen[id], stack = true, append(stack, frame{w.blocks[id], w.successors(w.blocks[id])})
		}
	}
	slices.Reverse(postorder)
	return postorder
}

// successors lists blocks in the order in which they should be laid out.
func (w *flow) successors(b *spirv.Block) []spirv.ID {
	list := slices.Collect(w.Targets(b.Terminator()))
	if merge := mergeOf(b); merge != nil && w.isShader {
		if merge.Op == spec.OpLoopMerge {
			list = append(list, merge.ID(1))
		}
		list = append(list, merge.ID(0))
	}
	return list
}
