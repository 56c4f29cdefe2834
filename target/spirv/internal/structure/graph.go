package structure

import (
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A graph is the control flow of one function.
type graph struct {
	*module
	entry     *block
	variables []spirv.Inst
	// err is set if a value that no variable can hold was put in one.
	err error
}

// A block has parameters in the place of phis, so that an edge takes its values along when it moves.
type block struct {
	params  []param
	code    []spirv.Inst
	in, out []*edge // one for each other block; out starts with the true or default one
	// selector chooses among several edges: by the cases, or else as a condition.
	selector spirv.ID
	cases    []choice
	end      spirv.Inst // if there is no edge
	sync     sync
	hint     []uint32 // the controls of the loop that the block repeats

	loop    *loop // the innermost
	starts  *loop // of which it is the preheader
	visited bool
	component
	place
}

type param struct{ id, typ spirv.ID }

type choice struct {
	literal []uint32
	edge    int
}

type edge struct {
	from, to *block
	args     []spirv.ID
	start    *node // where it is known to be taken, but for a condition
}

func connect(from, to *block, args ...spirv.ID) {
	e := &edge{from: from, to: to, args: args}
	from.out, to.in = append(from.out, e), append(to.in, e)
}

// read returns the graph of the blocks that can be reached.
func (m *module) read(f *spirv.Func) *graph {
	g := &graph{module: m}
	sources, blocks := map[spirv.ID]*spirv.Block{}, map[spirv.ID]*block{}
	for i := range f.Blocks {
		sources[f.Blocks[i].ID()] = &f.Blocks[i]
	}
	labels := xslices.Reach(func(label spirv.ID) []spirv.ID {
		blocks[label] = &block{}
		return slices.Collect(m.Targets(sources[label].Terminator()))
	}, f.Blocks[0].ID())
	g.entry = blocks[labels[0]]

	edges := map[[2]*block]int{} // the place of each in its out
	for _, label := range labels {
		from := blocks[label]
		g.readTerminator(from, sources[label].Terminator(), func(target spirv.ID) int {
			ends := [2]*block{from, blocks[target]}
			if _, known := edges[ends]; !known {
				edges[ends] = len(from.out)
				connect(from, ends[1])
			}
			return edges[ends]
		})
	}
	for _, label := range labels {
		to := blocks[label]
		g.readCode(to, sources[label].Insts, func(value, parent spirv.ID) {
			if from := blocks[parent]; from != nil {
				e := from.out[edges[[2]*block{from, to}]]
				e.args = append(e.args, value)
			}
		})
	}
	for _, b := range f.Blocks[1:] {
		if m.dropped[b.ID()] = true; blocks[b.ID()] == nil {
			for _, in := range b.Insts {
				m.dropped[in.Result] = true
			}
		}
	}
	g.joinReturns(xslices.Map(labels, func(label spirv.ID) *block { return blocks[label] }), f.Def.Type)
	return g
}

func (g *graph) readTerminator(b *block, in *spirv.Inst, edgeTo func(spirv.ID) int) {
	switch in.Op {
	case spec.OpBranch:
		edgeTo(in.ID(0))
	case spec.OpBranchConditional:
		b.selector = in.ID(0)
		edgeTo(in.ID(1))
		edgeTo(in.ID(2))
	case spec.OpSwitch:
		b.selector = in.ID(0)
		edgeTo(in.ID(1))
		words := (g.Width(g.Def(b.selector).Type) + 31) / 32
		for pair := range slices.Chunk(in.Operands[2:], words+1) {
			b.cases = append(b.cases, choice{pair[:words], edgeTo(spirv.ID(pair[words]))})
		}
	default:
		b.end = *in
	}
}

func (g *graph) readCode(b *block, insts []spirv.Inst, pass func(value, parent spirv.ID)) {
	b.code = make([]spirv.Inst, 0, len(insts))
	for _, in := range insts[:len(insts)-1] {
		switch in.Op {
		case spec.OpPhi:
			b.params = append(b.params, param{in.Result, in.Type})
			for i := 0; i < len(in.Operands); i += 2 {
				pass(in.ID(i), in.ID(i+1))
			}
		case spec.OpVariable:
			g.variables = append(g.variables, in)
		case spec.OpLoopMerge:
			b.hint = in.Operands[2:]
		case spec.OpSelectionMerge:
		default:
			b.code = append(b.code, in)
		}
	}
	b.sync = g.syncOf(b.code)
}

// joinReturns leaves one return. Work-items that leave by different ones need not meet in the caller,
// and Mesa nests all that follows each, beyond the depth that llvmpipe can run.
func (g *graph) joinReturns(blocks []*block, result spirv.ID) {
	blocks = slices.DeleteFunc(blocks, func(b *block) bool { return b.end.Op != spec.OpReturn && b.end.Op != spec.OpReturnValue })
	if len(blocks) < 2 {
		return
	}
	exit := &block{end: do(spec.OpReturn)}
	if blocks[0].end.Op == spec.OpReturnValue {
		exit.params = []param{{g.NewID(), result}}
		exit.end = do(spec.OpReturnValue, exit.params[0].id)
	}
	for _, b := range blocks {
		connect(b, exit, xslices.Convert[spirv.ID](b.end.Operands)...)
	}
}

// funnel leads some of the edges to a block through a new one, which is in a given loop.
func (g *graph) funnel(to *block, within *loop, chosen func(*edge) bool) *block {
	b, all := &block{loop: within}, to.in
	to.in = nil
	for _, e := range all {
		if chosen(e) {
			e.to = b
		}
		e.to.in = append(e.to.in, e)
	}
	if len(b.in) == 1 {
		connect(b, to, b.in[0].args...)
		b.in[0].args = nil
		return b
	}
	b.params = xslices.Map(to.params, func(p param) param { return param{g.NewID(), p.typ} })
	connect(b, to, xslices.Map(b.params, func(p param) spirv.ID { return p.id })...)
	return b
}

// reversePostOrder has the arms of a branch in their order.
func (g *graph) reversePostOrder() (order []*block) {
	var visit func(*block)
	visit = func(b *block) {
		b.visited = true
		for _, e := range slices.Backward(b.out) {
			if !e.to.visited {
				visit(e.to)
			}
		}
		order = append(order, b)
	}
	visit(g.entry)
	for _, b := range order {
		b.visited = false
	}
	slices.Reverse(order)
	return order
}
