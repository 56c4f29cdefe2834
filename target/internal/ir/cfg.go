package ir

import "slices"

// Terminator returns the last instruction of the block.
func (b *Block) Terminator() *Inst { return b.Insts[len(b.Insts)-1] }

// Phis returns those at the start of the block.
func (b *Block) Phis() []*Inst {
	return b.Insts[:slices.IndexFunc(b.Insts, func(in *Inst) bool { return in.Op != OpPhi })]
}

// Successors returns the targets of a terminator in the order of its operands, with repeats.
func (in *Inst) Successors() []*Block { return in.appendSuccessors(nil) }

func (in *Inst) appendSuccessors(blocks []*Block) []*Block {
	if in.Op.IsTerminator() {
		for _, operand := range in.Operands {
			if b, ok := operand.(*Block); ok {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// ReversePostOrder returns the blocks that the entry can reach, each after those that dominate it.
// The others are best ignored, phis' edges from them too: there a value may even use itself.
func (f *Function) ReversePostOrder() []*Block {
	if len(f.Blocks) == 0 {
		return nil
	}
	var order []*Block
	depthFirst(f, func(_, _ *Block) {}, func(b *Block) { order = append(order, b) })
	slices.Reverse(order)
	return order
}

// depthFirst walks from the entry, without recursion. It takes the last successor first, so that
// reverse post-order has the arms of a branch as they are written.
func depthFirst(f *Function, enter func(b, parent *Block), leave func(*Block)) {
	type frame struct {
		block *Block
		base  int // where its successors begin in pending
	}
	var (
		seen    roster
		pending = []*Block{f.Blocks[0]}
		path    = []frame{{}}
	)
	for len(path) > 1 || len(pending) > 0 {
		top := path[len(path)-1]
		if len(pending) == top.base {
			leave(top.block)
			path = path[:len(path)-1]
			continue
		}
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !seen.has(&b.place) {
			seen.add(&b.place)
			enter(b, top.block)
			path = append(path, frame{b, len(pending)})
			pending = b.Terminator().appendSuccessors(pending)
		}
	}
}
