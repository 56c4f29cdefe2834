package idiom

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// Simpler returns the programs that one cut makes of this one, the shortest first.
func (p Program) Simpler() []Program {
	var candidates []Program
	for _, r := range p.Results {
		candidates = append(candidates, Program{[]Result{r}})
	}
	for _, n := range p.nodes() {
		if !n.isOpen() {
			candidates = append(candidates, Program{[]Result{{n, plainStore(n.t)}}})
		}
		for _, other := range p.standIns(n) {
			candidates = append(candidates, p.replace(n, other))
		}
	}
	type sized struct {
		Program
		size int
	}
	var shorter []sized
	seen, limit := map[string]bool{}, len(p.Source("k"))
	for _, c := range candidates {
		if source := c.Source("k"); len(source) < limit && !seen[source] {
			seen[source] = true
			shorter = append(shorter, sized{c, len(source)})
		}
	}
	slices.SortStableFunc(shorter, func(a, b sized) int { return cmp.Compare(a.size, b.size) })
	candidates = nil
	for _, c := range shorter {
		candidates = append(candidates, c.Program)
	}
	return candidates
}

// standIns are what may take a node's place: its parts, a load, or a constant.
func (p Program) standIns(n *node) (others []*node) {
	for _, part := range n.parts(2) {
		switch {
		case (part.form == statement) != (n.form == statement):
		case part.t == n.t:
			others = append(others, part)
		case part.t.Width == 1 && n.t.Width == 1:
			others = append(others, &node{t: n.t, text: []string{fmt.Sprintf("(%s)", n.t), ""}, operands: []*node{part}})
		}
	}
	switch {
	case n.form == statement:
		return append(others, &node{form: statement, t: n.t, text: []string{";"}})
	case n.constant != nil:
		return []*node{literalOf(n.t, *n.constant)}
	case n.field != nil && n.field.offset%n.t.Size() == 0:
		others = append(others, directLoad(n.t, "in", n.field.offset/n.t.Size()))
	}
	free := p.leastRead(n.t)
	return append(others, directLoad(n.t, "in", free), directLoad(n.t, "first", free), literalOf(n.t, n.t.Scalar.FromFloat(0)), literalOf(n.t, n.t.Scalar.FromFloat(1)))
}

// parts lists the nodes down to a depth that mean the same in this one's place.
func (n *node) parts(depth int) (parts []*node) {
	if depth == 0 {
		return nil
	}
	for _, operand := range n.operands {
		parts = append(append(parts, operand), operand.parts(depth-1)...)
	}
	return slices.DeleteFunc(parts, func(part *node) bool { return n.form == block && part.isOpen() })
}

// leastRead returns the index of a field that overlaps the fewest others.
func (p Program) leastRead(t suite.Type) int {
	reads := make([]int, RowBytes/t.Size())
	for _, n := range p.nodes() {
		for i := range reads {
			if f := n.field; f != nil && f.offset < (i+1)*t.Size() && i*t.Size() < f.offset+f.t.Size() {
				reads[i]++
			}
		}
	}
	return slices.Index(reads, slices.Min(reads))
}

// replace keeps what is shared shared.
func (p Program) replace(old, with *node) Program {
	copies := map[*node]*node{}
	var rebuild func(*node) *node
	rebuild = func(n *node) *node {
		if n == old {
			return rebuild(with)
		}
		if copies[n] == nil {
			twin := *n
			twin.operands, copies[n] = nil, &twin
			for _, operand := range n.operands {
				twin.operands = append(twin.operands, rebuild(operand))
			}
		}
		return copies[n]
	}
	var changed Program
	for _, r := range p.Results {
		changed.Results = append(changed.Results, Result{rebuild(r.value), r.store})
	}
	return changed
}
