package inspect

import "github.com/tricc/tricc/target/internal/xslices"

// A node is a function or a variable, in the graph that shows what memory a kernel reaches.
type node struct {
	isFunction bool
	// local and frame are the sizes of the local and private variables that it declares.
	local, frame size
	// shared lists the local ones, in PTX.
	shared []ptxPlacement
	// grows marks a function whose frame is sized at run time, and callsIndirectly one that may
	// reach more than it names.
	grows, callsIndirectly bool
	uses                   []*node

	depth stackDepth
	state walkState
}

type walkState uint8

const (
	unvisited walkState = iota
	onPath
	finished
)

type stackDepth struct {
	size    size
	dynamic bool
}

// use adds an edge, unless there is no such node or it has only just been added.
func (n *node) use(other *node) {
	if other != nil && (len(n.uses) == 0 || n.uses[len(n.uses)-1] != other) {
		n.uses = append(n.uses, other)
	}
}

// setMemory gives a kernel the memory that its node reaches. The graph must be complete.
func (k *Kernel) setMemory(n *node) {
	k.LocalMemory = n.localMemory().optional()
	if depth := n.stack(); depth.dynamic {
		k.DynamicStack = true
	} else {
		k.PrivateMemory = depth.size.optional()
	}
}

func (n *node) localMemory() size {
	var total size
	for _, reached := range n.reach() {
		total = total.plus(reached.local)
		if reached.callsIndirectly {
			total = unknown
		}
	}
	return total
}

// reach returns the node and all that it uses.
func (n *node) reach() []*node { return xslices.Reach(func(n *node) []*node { return n.uses }, n) }

// stack adds up the frames along the deepest chain of calls.
func (n *node) stack() stackDepth {
	switch n.state {
	case onPath:
		return stackDepth{dynamic: true}
	case unvisited:
		n.state = onPath
		deepest := stackDepth{dynamic: n.grows || n.callsIndirectly}
		for _, used := range n.uses {
			if used.isFunction {
				callee := used.stack()
				deepest = stackDepth{deepest.size.max(callee.size), deepest.dynamic || callee.dynamic}
			}
		}
		n.state, n.depth = finished, stackDepth{n.frame.plus(deepest.size), deepest.dynamic}
	}
	return n.depth
}
