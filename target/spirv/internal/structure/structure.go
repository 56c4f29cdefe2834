// Package structure gives any control flow the structure that Vulkan requires.
//
// No code is copied. Each block runs once in a turn of its innermost loop, for all the work-items that
// reach it in that turn, so those that part meet again as early as they can.
//
// First every cycle becomes a loop with one way in and one way back (loops.go). Then each block is given to
// the one that dominates it, as an arm of its branch or as code that follows (nest.go). That tree is written
// out as constructs (emit.go), in which a jump is a break, a continue, or a fall to the end of each enclosing
// construct. A block that some jump must fall past is guarded by a flag, which the jumps to it set.
// Last, values that no longer dominate their uses go through variables (values.go).
package structure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Module structures each function. Merge instructions that are already there count for nothing, except that
// an OpLoopMerge before a branch back gives that loop its controls. The uniforms are the results of instructions
// that all of a sub-group must reach together, which Vulkan's do not say.
func Module(m *spirv.Module, uniforms map[spirv.ID]bool) error {
	s := &module{Builder: spirv.NewBuilder(m), uniforms: uniforms, funcs: map[spirv.ID]*spirv.Func{}, syncs: map[spirv.ID]sync{}, dropped: map[spirv.ID]bool{}}
	for i := range m.Funcs {
		s.funcs[m.Funcs[i].ID()] = &m.Funcs[i]
	}
	for i := range m.Funcs {
		if f := &m.Funcs[i]; len(f.Blocks) > 1 {
			if err := s.structure(f); err != nil {
				return fmt.Errorf("%s %w", s.Describe(f.ID()), err)
			}
		}
	}
	isDropped := func(in spirv.Inst) bool { return len(in.Operands) > 0 && s.dropped[in.ID(0)] }
	m.Names, m.Annotations = slices.DeleteFunc(m.Names, isDropped), slices.DeleteFunc(m.Annotations, isDropped)
	return nil
}

type module struct {
	*spirv.Builder
	uniforms map[spirv.ID]bool
	funcs    map[spirv.ID]*spirv.Func
	syncs    map[spirv.ID]sync // of functions
	// dropped has the old labels, and the results of code that nothing reaches.
	dropped map[spirv.ID]bool
	// definitions are by id, and shared so that no function pays for the ids of the others.
	definitions []definition
}

func (m *module) structure(f *spirv.Func) error {
	g := m.read(f)
	g.findLoops(g.reversePostOrder(), nil)
	g.nest()
	nodes, err := g.emit(f.Blocks[0].ID())
	if err != nil {
		return err
	}
	blocks, err := g.restoreDominance(nodes)
	if err != nil {
		return err
	}
	blocks[0].Before, blocks[0].Insts = f.Blocks[0].Before, append(g.variables, blocks[0].Insts...)
	f.Blocks = blocks
	return nil
}

// A sync is how much some code depends on which work-items run it together.
type sync int

const (
	independent sync = iota
	convergent       // its result does
	uniform          // all of a sub-group must
	barrier          // all must
)

func (m *module) syncOf(code []spirv.Inst) (most sync) {
	for _, in := range code {
		switch name := in.Op.String(); {
		case in.Op == spec.OpControlBarrier:
			return barrier
		case m.uniforms[in.Result]:
			most = max(most, uniform)
		case in.Op == spec.OpFunctionCall:
			most = max(most, m.syncOfCall(in.ID(0)))
		case strings.HasPrefix(name, "OpGroup"), strings.HasPrefix(name, "OpSubgroup"):
			most = max(most, convergent)
		}
	}
	return most
}

func (m *module) syncOfCall(callee spirv.ID) sync {
	if _, known := m.syncs[callee]; !known {
		m.syncs[callee] = independent // which ends a recursion
		for _, b := range m.funcs[callee].Blocks {
			m.syncs[callee] = max(m.syncOf(b.Insts), m.syncs[callee])
		}
	}
	return m.syncs[callee]
}

func do(op spec.Op, operands ...spirv.ID) spirv.Inst {
	return spirv.Inst{Op: op, Operands: spirv.Words(operands...)}
}

func (m *module) value(op spec.Op, typ spirv.ID, operands ...spirv.ID) spirv.Inst {
	return spirv.Inst{Op: op, Type: typ, Result: m.NewID(), Operands: spirv.Words(operands...)}
}
