package structure

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

const (
	// flatDepth is where arms and guarded code start to follow each other instead of nesting. It leaves
	// room for loops and for callers: llvmpipe runs what is more than 80 deep without its conditions.
	flatDepth = 24
	// maxDepth is SPIR-V's limit.
	maxDepth = 1023
)

// A node is a block of the result. Its instructions are those of the fields, in order.
type node struct {
	label  spirv.ID
	phis   []spirv.Inst
	resets []spirv.Inst // of flags
	block  *block       // or nil
	added  []spirv.Inst
	end    []spirv.Inst // any merge instruction, and the terminator

	preds   []*node
	vertex  *vertex[*node] // among the dominators
	isMerge bool
	isTest  bool // of a flag
}

// A sequence is the code of one arm, of a loop's body or of the function, as far as it is written.
type sequence struct {
	first *node
	at    *node // nil where no work-item comes
	// furthest is the highest rank that a work-item at the end may be on its way to, or 0.
	furthest int
	depth    int
	loop     *openLoop
}

type openLoop struct {
	*loop
	merge, repeat *node
	furthest      int // that a break leads to
}

type emitter struct {
	*graph
	nodes   []*node
	deepest int
}

// emit returns the nodes, each after those that lead to it but for latches.
func (g *graph) emit(entry spirv.ID) ([]*node, error) {
	w := &emitter{graph: g}
	s := &sequence{first: &node{label: entry}}
	s.at = w.start(s.first)
	w.subtree(s, g.entry, true)
	if w.deepest > maxDepth {
		return nil, fmt.Errorf("nests its loops and branches %d deep, and SPIR-V's limit is %d; move the inner loops to a function that is noinline", w.deepest, maxDepth)
	}
	return w.nodes, nil
}

func (w *emitter) newNode() *node { return &node{label: w.NewID()} }

func (w *emitter) newMerge() *node { return &node{label: w.NewID(), isMerge: true} }

// start puts a node next, when all its forward edges are known. It returns nil if there are none.
func (w *emitter) start(n *node) *node {
	var above *vertex[*node]
	for _, pred := range n.preds {
		above = above.meet(pred.vertex)
	}
	n.vertex, w.nodes = newVertex(n, above), append(w.nodes, n)
	if above == nil && n.isMerge {
		n.end = []spirv.Inst{do(spec.OpUnreachable)}
		return nil
	}
	return n
}

// link records an edge, and returns the label for it.
func (n *node) link(to *node) spirv.ID {
	to.preds = append(to.preds, n)
	return to.label
}

func (n *node) goTo(to *node) { n.end = append(n.end, do(spec.OpBranch, n.link(to))) }

// open starts a sequence within the construct that s ends with.
func (w *emitter) open(s *sequence) *sequence {
	inner := &sequence{first: w.newNode(), depth: s.depth + 1, loop: s.loop}
	s.at.link(inner.first)
	inner.at, w.deepest = w.start(inner.first), max(w.deepest, inner.depth)
	return inner
}

// close ends an arm of s, and returns its label.
func (s *sequence) close(arm *sequence, merge *node) spirv.ID {
	if arm.at != nil {
		arm.at.goTo(merge)
	}
	s.furthest = max(s.furthest, arm.furthest)
	return arm.first.label
}

// endSelection ends the header that s is at, and goes on at the merge.
func (w *emitter) endSelection(s *sequence, merge *node, branch spirv.Inst) {
	s.at.end = []spirv.Inst{{Op: spec.OpSelectionMerge, Operands: []uint32{uint32(merge.label), uint32(spec.SelectionControlNone)}}, branch}
	s.at = w.start(merge)
}

// In these methods, last says that nothing more comes before the end of the innermost loop's body.

// subtree writes a block that all work-items at the end of s are on their way to, and those that it dominates.
func (w *emitter) subtree(s *sequence, b *block, last bool) {
	w.head(s, b, last)
	w.followers(s, b, last)
}

func (w *emitter) followers(s *sequence, b *block, last bool) {
	rest := slices.DeleteFunc(b.children, func(child *block) bool { return child.written })
	for i, next := range rest {
		if last := last && i == len(rest)-1; s.furthest > next.rank {
			w.guarded(s, next, last)
		} else {
			w.subtree(s, next, last)
		}
	}
}

func (w *emitter) guarded(s *sequence, b *block, last bool) {
	isWanted, merge, isFlat := w.test(s, b), w.newMerge(), s.depth >= flatDepth
	arm := w.open(s)
	if w.head(arm, b, last); !isFlat {
		w.followers(arm, b, last)
	}
	w.endSelection(s, merge, do(spec.OpBranchConditional, isWanted, s.close(arm, merge), s.at.link(merge)))
	if isFlat {
		w.followers(s, b, last)
	}
}

// test gives a block a flag, and returns its value at the end of s. All edges to the block are written by then.
func (w *emitter) test(s *sequence, b *block) spirv.ID {
	flag := w.variable(w.Bool())
	s.first.resets = append(s.first.resets, do(spec.OpStore, flag, w.Constant(w.Bool(), 0)))
	for _, e := range b.in {
		taken := e.from.selector
		if len(e.from.out) == 1 || e.from.cases != nil {
			taken = w.Constant(w.Bool(), 1)
		} else if e == e.from.out[1] {
			taken = e.start.add(w.value(spec.OpLogicalNot, w.Bool(), taken))
		}
		e.start.add(do(spec.OpStore, flag, taken))
	}
	s.at.isTest = true
	return s.at.add(w.value(spec.OpLoad, w.Bool(), flag))
}

func (n *node) add(in spirv.Inst) spirv.ID {
	n.added = append(n.added, in)
	return in.Result
}

// head writes a block with the arms of its branch, or a preheader with its loop.
func (w *emitter) head(s *sequence, b *block, last bool) {
	if s.at.block != nil {
		next := w.newNode()
		s.at.goTo(next)
		s.at = w.start(next)
	}
	w.fill(s.at, b)
	s.furthest = 0
	arms := 0
	for _, e := range b.out {
		if s.isArm(e) {
			arms++
		}
	}
	switch last = last && arms == len(b.children); {
	case b.starts != nil:
		w.loop(s, b.starts)
	case len(b.out) == 0:
		s.at.end, s.at = []spirv.Inst{b.end}, nil
	case len(b.out) == 1:
		s.jump(b.out[0], last)
	case b.cases == nil:
		w.branch(s, b, last)
	default:
		w.choose(s, b, last)
	}
}

func (w *emitter) fill(n *node, b *block) {
	if b.loop == nil || b != b.loop.header {
		w.receive(n, b)
	}
	n.block, b.written = b, true
	for _, e := range b.out {
		e.start = n
	}
}

// isArm reports an edge whose block is written inside the construct that the edge starts.
func (s *sequence) isArm(e *edge) bool {
	isChild := e.to.loop == e.from.loop && (e.to.loop == nil || e.to != e.to.loop.latch)
	return isChild && len(e.to.in) == 1 && len(e.from.out) > 1 && (s.depth < flatDepth || e.to.size == 1)
}

// shortcut returns the target of the break or continue that an edge is, or nil if it falls. Nothing makes
// work-items meet at a continue target, so in a convergent loop they fall through the merges before it.
func (s *sequence) shortcut(e *edge, last bool) *node {
	switch l := s.loop; {
	case l == nil:
	case e.to.loop != l.loop:
		l.furthest = max(l.furthest, e.to.rank)
		return l.merge
	case e.to == l.latch && !last && l.sync == independent:
		return l.repeat
	}
	return nil
}

func (s *sequence) jump(e *edge, last bool) {
	if target := s.shortcut(e, last); target != nil {
		s.at.goTo(target)
		s.at = nil
	} else {
		s.furthest = max(s.furthest, e.to.rank)
	}
}

// arm writes one way out of the header that s is at, and returns its label.
func (w *emitter) arm(s *sequence, e *edge, merge *node, last bool) spirv.ID {
	arm := w.open(s)
	if s.isArm(e) {
		w.subtree(arm, e.to, last)
	} else {
		e.start = arm.at
		arm.jump(e, last)
	}
	return s.close(arm, merge)
}

// branch writes the smaller way first. If no work-item comes back from it, the other need not nest.
func (w *emitter) branch(s *sequence, b *block, last bool) {
	size := func(e *edge) int {
		if s.isArm(e) {
			return e.to.size
		}
		return xslices.Pick(s.shortcut(e, last) != nil, -1, 0)
	}
	small, large, labels := b.out[0], b.out[1], map[*edge]spirv.ID{}
	if size(small) > size(large) {
		small, large = large, small
	}
	terminator := func() spirv.Inst { return do(spec.OpBranchConditional, b.selector, labels[b.out[0]], labels[b.out[1]]) }
	switch {
	case size(small) < 0:
		next := w.newNode()
		labels[small], labels[large] = s.at.link(s.shortcut(small, last)), s.at.link(next)
		s.at.end = []spirv.Inst{terminator()}
		s.at = w.start(next)
		s.jump(large, last)
	case size(large) == 0: // a flag will tell them apart
		s.jump(small, last)
		s.jump(large, last)
	default:
		merge := w.newMerge()
		if s.isArm(small) {
			labels[small] = w.arm(s, small, merge, last)
		} else {
			labels[small] = s.at.link(merge)
			s.jump(small, last)
		}
		if merge.preds != nil {
			labels[large] = w.arm(s, large, merge, last)
		} else {
			labels[large] = s.at.link(merge)
			s.jump(large, last)
		}
		w.endSelection(s, merge, terminator())
	}
}

// choose writes a switch. No case falls through: work-items of two cases would not meet in the second.
func (w *emitter) choose(s *sequence, b *block, last bool) {
	merge := w.newMerge()
	labels := xslices.Map(b.out, func(e *edge) spirv.ID { return w.arm(s, e, merge, last) })
	in := do(spec.OpSwitch, b.selector, labels[0])
	for _, c := range b.cases {
		in.Operands = append(append(in.Operands, c.literal...), uint32(labels[c.edge]))
	}
	w.endSelection(s, merge, in)
}

func (w *emitter) loop(s *sequence, l *loop) {
	header, open := w.newNode(), &openLoop{loop: l, merge: w.newMerge(), repeat: w.newNode()}
	s.at.goTo(header)
	s.at = w.start(header)
	body := w.open(s)
	body.loop = open
	w.subtree(body, l.header, true)

	switch at := body.at; {
	case at == nil:
	case body.furthest > l.latch.rank: // some have come out of an inner loop, and leave this one too
		at.end = []spirv.Inst{do(spec.OpBranchConditional, w.test(body, l.latch), at.link(open.repeat), at.link(open.merge))}
		open.furthest = max(open.furthest, body.furthest)
	case at.block == nil && !at.isMerge && open.repeat.preds == nil:
		open.repeat = at
	default:
		at.goTo(open.repeat)
	}
	latch := open.repeat
	if latch != body.at {
		w.start(latch)
	}
	w.fill(latch, l.latch)
	labels := xslices.Map(l.latch.out, func(e *edge) spirv.ID {
		return latch.link(xslices.Pick(e.to == l.header, header, body.shortcut(e, true)))
	})
	latch.end = []spirv.Inst{do(spec.OpBranch, labels...)}
	if len(labels) > 1 {
		latch.end[0] = do(spec.OpBranchConditional, l.latch.selector, labels[0], labels[1])
	}

	w.receive(header, l.header)
	header.end = []spirv.Inst{
		{Op: spec.OpLoopMerge, Operands: append(spirv.Words(open.merge.label, latch.label), l.controls...)},
		do(spec.OpBranch, body.first.label),
	}
	s.at, s.furthest = w.start(open.merge), open.furthest
}
