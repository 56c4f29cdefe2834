package reader

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A block of SPIR-V becomes one or more of LLVM's.
type block struct {
	*spirv.Block
	position    int
	first, last *ir.Block
	// edges counts the branches from each block to this one, since LLVM's phi lists each.
	edges map[spirv.ID]int
	// hint is what the source asked for the loop that this block heads.
	hint *ir.Node
}

// blocks translates the blocks that the first one can reach.
func (f *function) blocks(source *spirv.Func) {
	all := make(map[spirv.ID]*block, len(source.Blocks))
	for i := range source.Blocks {
		b := &source.Blocks[i]
		all[b.ID()] = &block{Block: b, position: i, first: &ir.Block{Name: f.label(b.ID())}, edges: map[spirv.ID]int{}, hint: loopHint(b)}
	}
	reached := f.reach(all, source.Blocks[0].ID())
	var phis []pendingPhi
	for _, b := range reached {
		f.startBlock(b.first)
		f.moveTo(nil)
		for i := range b.Before {
			f.moveTo(&b.Before[i])
		}
		for i := range b.Insts {
			f.current = &b.Insts[i]
			switch {
			case i == len(b.Insts)-1:
				f.terminator(b, all)
			case f.current.Op == spec.OpPhi:
				phi := f.emit(&ir.Inst{Op: ir.OpPhi, Typ: f.dataType(f.current.Type), Name: f.label(f.current.Result)}).(*ir.Inst)
				f.values[f.current.Result], phis = phi, append(phis, pendingPhi{f.current, phi, b})
			default:
				f.define(f.current)
			}
		}
		b.last = f.block
	}
	for _, p := range phis {
		f.fill(p, all)
	}
}

// reach returns blocks in the module's order, in which each follows those that dominate it.
func (f *function) reach(all map[spirv.ID]*block, entry spirv.ID) []*block {
	reached := []*block{all[entry]}
	for next := 0; next < len(reached); next++ {
		from := reached[next]
		for id := range f.Targets(from.Terminator()) {
			to := all[id]
			if len(to.edges) == 0 && id != entry {
				reached = append(reached, to)
			}
			to.edges[from.ID()]++
		}
	}
	slices.SortFunc(reached, func(a, b *block) int { return a.position - b.position })
	return reached
}

func (f *function) startBlock(b *ir.Block) { f.block, f.fn.Blocks = b, append(f.fn.Blocks, b) }

// A pendingPhi waits for the values that come from later blocks.
type pendingPhi struct {
	source *spirv.Inst
	phi    *ir.Inst
	block  *block
}

func (f *function) fill(p pendingPhi, all map[spirv.ID]*block) {
	f.current = p.source
	seen := map[spirv.ID]bool{} // Khronos' translator lists a block once for each edge, as LLVM does
	for i := 0; i < len(p.source.Operands); i += 2 {
		from := p.source.ID(i + 1)
		if seen[from] {
			continue
		}
		seen[from] = true
		f.spend(max(0, p.block.edges[from]-1))
		for range p.block.edges[from] {
			p.phi.Operands = append(p.phi.Operands, f.value(p.source.ID(i)), all[from].last)
		}
	}
}

func (f *function) terminator(b *block, all map[spirv.ID]*block) {
	in, out := f.current, &ir.Inst{Op: ir.OpBr}
	label := func(i int) ir.Value {
		to := all[in.ID(i)]
		if to.hint != nil && to.position <= b.position {
			out.Meta = ir.Attachments{{Kind: "llvm.loop", Node: to.hint}}
		}
		return to.first
	}
	switch in.Op {
	case spec.OpAbortKHR:
		f.trap()
		fallthrough
	case spec.OpUnreachable:
		out.Op = ir.OpUnreachable
	case spec.OpReturn, spec.OpReturnValue:
		out.Op, out.Operands = ir.OpRet, f.operands(in, 0)
	case spec.OpBranch:
		out.Operands = []ir.Value{label(0)}
	case spec.OpBranchConditional:
		out.Operands = []ir.Value{f.value(in.ID(0)), label(1), label(2)}
	case spec.OpSwitch:
		selector := f.value(in.ID(0))
		t := selector.Type()
		if t.Kind != ir.IntKind || t == ir.I1 {
			f.invalid("it selects on %s", t)
		}
		out.Op, out.Operands = ir.OpSwitch, []ir.Value{selector, label(1)}
		words := (t.Bits + 31) / 32
		for i := 2; i < len(in.Operands); i += words + 1 {
			out.Operands = append(out.Operands, number(t, int64(spirv.Number(in.Operands[i:], t.Bits))), label(i+words))
		}
	default:
		f.unknown()
	}
	f.emit(out)
}

// loopHint returns the metadata for #pragma unroll, or nil.
func loopHint(b *spirv.Block) *ir.Node {
	i := slices.IndexFunc(b.Insts, func(in spirv.Inst) bool { return in.Op == spec.OpLoopMerge })
	if i < 0 {
		return nil
	}
	var hint *ir.Node
	switch control := spec.LoopControl(b.Insts[i].Operands[2]); {
	case control&spec.LoopControlDontUnroll != 0:
		hint = ir.NewTuple(ir.MetaString("llvm.loop.unroll.disable"))
	case control&^spec.LoopControlUnroll == spec.LoopControlPartialCount:
		hint = ir.NewTuple(ir.MetaString("llvm.loop.unroll.count"), word(b.Insts[i].Operands[3]))
	case control&spec.LoopControlUnroll != 0:
		hint = ir.NewTuple(ir.MetaString("llvm.loop.unroll.enable"))
	default:
		return nil
	}
	loop := &ir.Node{Distinct: true}
	loop.Elems = []ir.Value{loop, hint}
	return loop
}

// either writes a choice between two effects, within the current block of the source.
func (f *function) either(condition ir.Value, then, otherwise func()) {
	yes, no, after := &ir.Block{}, &ir.Block{}, &ir.Block{}
	f.op(ir.OpBr, condition, yes, no)
	f.startBlock(yes)
	then()
	f.op(ir.OpBr, after)
	f.startBlock(no)
	otherwise()
	f.op(ir.OpBr, after)
	f.startBlock(after)
}
