package structure

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

const (
	lanes        = 6
	longestTrace = 150 // as a loop may be endless
)

// A step is a mark, or for block -1 the return.
type step struct {
	block int
	value uint32
}

type lane struct {
	values, memory map[spirv.ID]uint32
	from           spirv.ID
	trace          []step
	// groups has, for each step, the number of the run of a block in which it was taken.
	groups []int
}

// A machine runs lanes together until they part, and joins them only at the merges that say so.
// Lanes that come to a continue target by different ways stay apart.
type machine struct {
	*program
	blocks  map[spirv.ID]*spirv.Block
	waiting map[spirv.ID][][]*lane // at the merges and continue targets of the open constructs
	runs    int
}

func (p *program) run(f *spirv.Func) []*lane {
	m := &machine{program: p, blocks: map[spirv.ID]*spirv.Block{}, waiting: map[spirv.ID][][]*lane{}}
	for i := range f.Blocks {
		m.blocks[f.Blocks[i].ID()] = &f.Blocks[i]
	}
	all := xslices.Make(lanes, func(i int) *lane {
		return &lane{values: map[spirv.ID]uint32{f.Params[0].Result: uint32(i)}, memory: map[spirv.ID]uint32{0: 0, 1: 0, 2: 0, 3: 0}}
	})
	m.arrive(all, f.Blocks[0].ID())
	return all
}

func (m *machine) arrive(group []*lane, label spirv.ID) {
	if groups, isOpen := m.waiting[label]; isOpen {
		m.waiting[label] = append(groups, group)
	} else if len(group) > 0 {
		m.enter(group, m.blocks[label])
	}
}

func (m *machine) enter(group []*lane, b *spirv.Block) {
	merge := b.Insts[max(len(b.Insts)-2, 0)]
	if merge.Op != spec.OpLoopMerge && merge.Op != spec.OpSelectionMerge {
		m.execute(group, b)
		return
	}
	m.waiting[merge.ID(0)] = nil
	if merge.Op == spec.OpLoopMerge {
		for m.waiting[b.ID()] = [][]*lane{group}; len(m.waiting[b.ID()]) > 0; {
			group, m.waiting[b.ID()], m.waiting[merge.ID(1)] = m.waiting[b.ID()][0], m.waiting[b.ID()][1:], nil
			m.execute(group, b)
			for _, part := range m.release(merge.ID(1)) {
				m.arrive(part, merge.ID(1))
			}
		}
		m.release(b.ID())
	} else {
		m.execute(group, b)
	}
	m.arrive(slices.Concat(m.release(merge.ID(0))...), merge.ID(0))
}

func (m *machine) release(label spirv.ID) [][]*lane {
	defer delete(m.waiting, label)
	return m.waiting[label]
}

func (m *machine) execute(group []*lane, b *spirv.Block) {
	m.runs++
	parts := map[spirv.ID][]*lane{}
	for _, l := range group {
		if next := m.step(l, b); next != 0 && len(l.trace) < longestTrace {
			l.from, parts[next] = b.ID(), append(parts[next], l)
		}
	}
	for _, next := range slices.Sorted(maps.Keys(parts)) {
		m.arrive(parts[next], next)
	}
}

// step runs a block for one lane, and returns the next or 0. An address is an index of the table, or a variable's id.
func (m *machine) step(l *lane, b *spirv.Block) spirv.ID {
	get := func(in spirv.Inst, i int) uint32 {
		if value, known := l.values[in.ID(i)]; known {
			return value
		}
		def := m.Def(in.ID(i))
		if def.Op == spec.OpConstant {
			return def.Operands[0]
		} else if def.Op != spec.OpConstantTrue && def.Op != spec.OpConstantFalse {
			panic(fmt.Sprint(in.Op, " uses ", in.ID(i), ", which has no value"))
		}
		return xslices.Pick[uint32](def.Op == spec.OpConstantTrue, 1, 0)
	}
	phis := map[spirv.ID]uint32{}
	for _, in := range b.Insts {
		for i := 1; in.Op == spec.OpPhi && i < len(in.Operands); i += 2 {
			if in.ID(i) == l.from {
				phis[in.Result] = get(in, i-1)
			}
		}
	}
	maps.Copy(l.values, phis)
	for _, in := range b.Insts {
		switch in.Op {
		case spec.OpPhi, spec.OpLoopMerge, spec.OpSelectionMerge, spec.OpControlBarrier, spec.OpUnreachable:
		case spec.OpVariable:
			l.values[in.Result], l.memory[in.Result] = uint32(in.Result), 0xdead
		case spec.OpAccessChain:
			l.values[in.Result] = get(in, 1)
		case spec.OpLoad:
			l.values[in.Result] = l.memory[spirv.ID(get(in, 0))]
		case spec.OpStore:
			l.memory[spirv.ID(get(in, 0))] = get(in, 1)
		case spec.OpIAdd:
			l.values[in.Result] = get(in, 0) + get(in, 1)
		case spec.OpIMul:
			l.values[in.Result] = get(in, 0) * get(in, 1)
		case spec.OpUMod:
			l.values[in.Result] = get(in, 0) % get(in, 1)
		case spec.OpIEqual:
			l.values[in.Result] = xslices.Pick[uint32](get(in, 0) == get(in, 1), 1, 0)
		case spec.OpLogicalNot:
			l.values[in.Result] = 1 - get(in, 0)
		case spec.OpCopyObject, spec.OpGroupNonUniformIAdd:
			l.trace, l.groups = append(l.trace, step{m.marks[in.Result], get(in, len(in.Operands)-1)}), append(l.groups, m.runs)
		case spec.OpReturnValue:
			l.trace, l.groups = append(l.trace, step{-1, get(in, 0)}), append(l.groups, m.runs)
		case spec.OpBranch:
			return in.ID(0)
		case spec.OpBranchConditional:
			return in.ID(2 - int(get(in, 0)))
		case spec.OpSwitch:
			for pair := range slices.Chunk(in.Operands[2:], 2) {
				if pair[0] == get(in, 0) {
					return spirv.ID(pair[1])
				}
			}
			return in.ID(1)
		default:
			panic(in.Op)
		}
	}
	return 0
}
