package structure

import (
	"errors"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// mostPhiEdges is what fits an instruction.
const mostPhiEdges = (1<<16 - 4) / 2

// receive defines a block's parameters at a node: as phis, unless a way there passes the test of a flag.
// Phis for those could be as many as blocks times flags.
func (g *graph) receive(n *node, b *block) {
	if b.params == nil {
		return
	}
	if !n.isPlainJoin() {
		g.spillParams(b)
		return
	}
	args := map[*block][]spirv.ID{}
	for _, e := range b.in {
		args[e.from] = e.args
	}
	// gather returns the operands of a phi, and adds those that the merges before it need.
	var gather func(n *node, i int) []spirv.ID
	passed := func(n *node, i int) spirv.ID {
		if n.block != nil {
			return args[n.block][i]
		}
		pairs := gather(n, i)
		for j := 2; j < len(pairs); j += 2 {
			if pairs[j] != pairs[0] {
				n.phis = append(n.phis, g.value(spec.OpPhi, b.params[i].typ, pairs...))
				return n.phis[len(n.phis)-1].Result
			}
		}
		return pairs[0]
	}
	gather = func(n *node, i int) (pairs []spirv.ID) {
		for _, pred := range n.preds {
			pairs = append(pairs, passed(pred, i), pred.label)
		}
		return pairs
	}
	for i, p := range b.params {
		g.checkHeld(p.typ)
		n.phis = append(n.phis, spirv.Inst{Op: spec.OpPhi, Type: p.typ, Result: p.id, Operands: spirv.Words(gather(n, i)...)})
	}
}

// isPlainJoin reports that only merges lie between a node and the blocks that lead to it.
func (n *node) isPlainJoin() bool {
	return len(n.preds) <= mostPhiEdges && !slices.ContainsFunc(n.preds, func(pred *node) bool {
		return pred.isTest || pred.block == nil && !pred.isPlainJoin()
	})
}

// spillParams passes a block's parameters through variables.
func (g *graph) spillParams(b *block) {
	var loads []spirv.Inst
	for i, p := range b.params {
		variable := g.variable(p.typ)
		for _, e := range b.in {
			if g.Def(e.args[i]).Op != spec.OpUndef {
				e.from.code = append(e.from.code, do(spec.OpStore, variable, e.args[i]))
			}
		}
		loads = append(loads, spirv.Inst{Op: spec.OpLoad, Type: p.typ, Result: p.id, Operands: spirv.Words(variable)})
	}
	for _, e := range b.in {
		e.args = nil
	}
	b.params, b.code = nil, slices.Insert(b.code, 0, loads...)
}

func (g *graph) variable(typ spirv.ID) spirv.ID {
	g.checkHeld(typ)
	in := g.value(spec.OpVariable, g.Pointer(spec.StorageClassFunction, typ), spirv.ID(spec.StorageClassFunction))
	g.variables = append(g.variables, in)
	return in.Result
}

// isHandle reports a type that neither a phi nor a variable may have.
func (g *graph) isHandle(typ spirv.ID) bool {
	op := g.Def(typ).Op
	return op == spec.OpTypePointer || op == spec.OpTypeImage || op == spec.OpTypeSampler || op == spec.OpTypeSampledImage
}

func (g *graph) checkHeld(typ spirv.ID) {
	if g.isHandle(typ) {
		g.err = errors.New("chooses a pointer, an image or a sampler as it runs, which Vulkan does not allow; put the whole access in each branch")
	}
}

// A definition is that of a value in a function.
type definition struct {
	inst     *spirv.Inst
	node     *node
	variable spirv.ID // that keeps it, if any
}

// restoreDominance returns the blocks of the nodes, in which each value is defined on every path to its uses.
func (g *graph) restoreDominance(nodes []*node) ([]spirv.Block, error) {
	g.definitions = append(g.definitions, make([]definition, int(g.NewID())-len(g.definitions))...)
	bodies := xslices.Map(nodes, func(n *node) []spirv.Inst {
		body := slices.Concat(n.phis, n.resets, xslices.Pick(n.block != nil, n.block, &block{}).code, n.added, n.end)
		for i, in := range body {
			if in.Result != 0 {
				g.definitions[in.Result] = definition{inst: &body[i], node: n}
			}
		}
		return body
	})
	// A phi uses its values at the ends of its predecessors.
	handed := map[*node][]*uint32{}
	for _, n := range nodes {
		for _, phi := range n.phis {
			for i, pred := range n.preds {
				handed[pred] = append(handed[pred], &phi.Operands[2*i])
			}
		}
	}
	blocks := make([]spirv.Block, len(nodes))
	for i, n := range nodes {
		r := fetcher{graph: g, node: n, code: make([]spirv.Inst, 0, len(bodies[i]))}
		r.code = append(r.code, n.phis...)
		for _, in := range bodies[i][len(n.phis) : len(bodies[i])-len(n.end)] {
			r.append(in)
		}
		for _, operand := range handed[n] {
			*operand = uint32(r.fetch(spirv.ID(*operand)))
		}
		if last := n.end[len(n.end)-1]; len(last.Operands) > 0 { // a label, or the one value
			last.Operands[0] = uint32(r.fetch(last.ID(0)))
		}
		blocks[i] = spirv.Block{Label: spirv.Inst{Op: spec.OpLabel, Result: n.label}, Insts: append(r.code, n.end...)}
	}
	for i, n := range nodes {
		blocks[i].Insts = g.withStores(blocks[i].Insts, len(n.phis))
	}
	return blocks, g.err
}

func (g *graph) definition(id spirv.ID) *definition {
	if int(id) >= len(g.definitions) || g.definitions[id].inst == nil {
		return nil
	}
	return &g.definitions[id]
}

// withStores puts the values that are kept in variables there, as soon as they are defined.
func (g *graph) withStores(code []spirv.Inst, phis int) []spirv.Inst {
	result := make([]spirv.Inst, 0, len(code))
	var stores []spirv.Inst
	for i, in := range code {
		if result = append(result, in); g.definition(in.Result) != nil && g.definition(in.Result).variable != 0 {
			stores = append(stores, do(spec.OpStore, g.definition(in.Result).variable, in.Result))
		}
		if i+1 >= phis {
			result, stores = append(result, stores...), stores[:0]
		}
	}
	return result
}

// A fetcher writes the code of a node, with what it takes to have each operand there.
type fetcher struct {
	*graph
	node    *node
	code    []spirv.Inst
	fetched map[spirv.ID]spirv.ID
}

func (r *fetcher) isMissing(id spirv.ID) bool {
	d := r.definition(id)
	return d != nil && !d.node.vertex.isAbove(r.node.vertex)
}

func (r *fetcher) append(in spirv.Inst) {
	for id := range r.Uses(&in) {
		if r.isMissing(*id) {
			in.Operands = slices.Clone(in.Operands)
			for id := range r.Uses(&in) {
				*id = r.fetch(*id)
			}
			break
		}
	}
	r.code = append(r.code, in)
}

// fetch returns a value from its variable, or makes a handle again from its operands.
func (r *fetcher) fetch(id spirv.ID) spirv.ID {
	if !r.isMissing(id) {
		return id
	}
	if r.fetched[id] != 0 {
		return r.fetched[id]
	}
	d := r.definition(id)
	in := *d.inst
	if r.isHandle(in.Type) && in.Op != spec.OpPhi && in.Op != spec.OpFunctionCall {
		in.Result = r.NewID()
		for _, decoration := range r.Decorations(id) {
			r.Add(decoration.Inst(in.Result))
		}
	} else {
		if d.variable == 0 {
			d.variable = r.variable(in.Type)
		}
		in = r.value(spec.OpLoad, in.Type, d.variable)
	}
	r.append(in)
	if r.fetched == nil {
		r.fetched = map[spirv.ID]spirv.ID{}
	}
	r.fetched[id] = in.Result
	return in.Result
}
