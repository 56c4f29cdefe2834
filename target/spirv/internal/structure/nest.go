package structure

// A place is where a block is in the tree of dominators, in which a preheader stands for its whole loop.
type place struct {
	vertex *vertex[*block]
	// children are in an order in which edges lead forwards. A loop's header and latch are nobody's.
	children []*block
	// rank numbers the tree in preorder from 1, so an edge out of a subtree leads to a higher rank than any in it.
	rank, size int
	written    bool
}

func (g *graph) nest() {
	g.entry.vertex = newVertex(g.entry, nil)
	for _, b := range g.reversePostOrder()[1:] {
		var above *vertex[*block]
		for _, e := range b.in {
			if e.from.vertex != nil { // as a latch has not yet
				above = above.meet(e.from.vertex)
			}
		}
		if l := b.loop; l == nil || b != l.header && b != l.latch {
			for above.value.loop != l {
				above = above.value.loop.preheader.vertex
			}
			above.value.children = append(above.value.children, b)
		}
		b.vertex = newVertex(b, above)
	}
	g.entry.rankFrom(1)
}

func (b *block) rankFrom(rank int) (next int) {
	b.rank, next = rank, rank+1
	if l := b.starts; l != nil {
		next = l.latch.rankFrom(l.header.rankFrom(next))
	}
	for _, child := range b.children {
		next = child.rankFrom(next)
	}
	b.size = next - rank
	return next
}
