package structure

import (
	"math/rand/v2"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A shape has the targets of each block. None is a return, and nil an OpUnreachable.
type shape [][]int

// randomShape mostly leads back only to a dominator, as irreducible loops would otherwise be all that there is.
func randomShape(r *rand.Rand) shape {
	n := 4 + r.IntN(xslices.Pick(r.IntN(12) == 0, 100, 14))
	reach, s := 2+r.IntN(n), make(shape, n)
	for i := range n - 1 {
		s[i] = []int{}
		for j := range []int{0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 5}[max(r.IntN(16), min(n-4*i, 1))] {
			s[i] = append(s[i], min(n-1, i+1+min(j, 1)*r.IntN(reach)+r.IntN(8)/7))
		}
		if len(s[i]) == 0 && r.IntN(3) == 0 {
			s[i] = nil
		}
	}
	s[n-1] = []int{}
	dominates, isIrreducible := s.dominance(), r.IntN(3) == 0
	for range r.IntN(2 * n) {
		if from, to := r.IntN(n), 1+r.IntN(n-1); to <= from && (dominates[to][from] || isIrreducible) {
			s[from] = slices.Insert(s[from][min(r.IntN(4)/3, len(s[from])):], 0, to)
			r.Shuffle(len(s[from]), func(i, j int) { s[from][i], s[from][j] = s[from][j], s[from][i] })
		}
	}
	return s
}

// reached returns the blocks that the first leads to without passing one.
func (s shape) reached(from, avoided int) []int {
	if from == avoided {
		return nil
	}
	return xslices.Reach(func(i int) []int {
		return slices.DeleteFunc(slices.Clone(s[i]), func(next int) bool { return next == avoided })
	}, from)
}

// dominance returns whether each block dominates each other.
func (s shape) dominance() [][]bool {
	return xslices.Make(len(s), func(a int) []bool {
		row := slices.Repeat([]bool{true}, len(s))
		for _, b := range s.reached(0, a) {
			row[b] = false
		}
		return row
	})
}

// naturalLoops returns the blocks of each header's loop, or false for a graph that is irreducible.
func (s shape) naturalLoops() (map[int][]int, bool) {
	dominates, loops := s.dominance(), map[int][]int{}
	forward, backward := make(shape, len(s)), make(shape, len(s))
	for _, i := range s.reached(0, -1) {
		for _, next := range s[i] {
			if backward[next] = append(backward[next], i); !dominates[next][i] {
				forward[i] = append(forward[i], next)
			}
		}
	}
	for _, i := range s.reached(0, -1) {
		for _, next := range s[i] {
			if dominates[next][i] {
				loops[next] = append(append(loops[next], next), backward.reached(i, next)...)
			} else if slices.Contains(forward.reached(next, -1), i) {
				return nil, false
			}
		}
	}
	return loops, true
}

// A program is a shader whose functions have given shapes. Each block ends with a mark: an instruction whose
// last operand depends on all that went before, and is what the interpreter traces.
type program struct {
	*spirv.Builder
	m               *spirv.Module
	word, table, to spirv.ID
	// marks has the block of each.
	marks map[spirv.ID]int
}

func newProgram() *program {
	m := &spirv.Module{Version: spec.Version13, Bound: 1}
	p := &program{Builder: spirv.NewBuilder(m), m: m, marks: map[spirv.ID]int{}}
	for _, c := range []spec.Capability{spec.CapabilityShader, spec.CapabilityGroupNonUniformArithmetic} {
		p.Add(do(spec.OpCapability, spirv.ID(c)))
	}
	p.Add(do(spec.OpMemoryModel, spirv.ID(spec.AddressingModelLogical), spirv.ID(spec.MemoryModelGLSL450)))
	p.word = p.Int(32)
	p.table = p.Variable(spec.StorageClassPrivate, p.Array(p.word, 4), 0)
	p.to = p.Pointer(spec.StorageClassPrivate, p.word)
	main := p.Func(p.NewID(), p.FuncType(p.Void()), spec.FunctionControlNone)
	main.Block(0)
	main.Do(spec.OpReturn)
	p.EntryPoint(spec.ExecutionModelGLCompute, main.ID, "main")
	p.ExecutionMode(main.ID, spec.ExecutionModeLocalSize, 1, 1, 1)
	return p
}

// add writes a function of a lane's number. A block takes values and pointers from those that dominate it.
func (p *program) add(s shape, r *rand.Rand, dominates func(a, b int) bool, syncOf func(int) sync) {
	f := p.Func(p.NewID(), p.FuncType(p.word, p.word), spec.FunctionControlNone)
	order := s.reached(0, -1) // breadth first, so dominators come first
	ids := func(int) spirv.ID { return p.NewID() }
	labels, phis, sums, pointers := xslices.Make(len(s), ids), xslices.Make(len(s), ids), xslices.Make(len(s), ids), xslices.Make(len(s), ids)
	preds := make(shape, len(s))
	for _, i := range order {
		for _, next := range slices.Compact(slices.Sorted(slices.Values(s[i]))) {
			preds[next] = append(preds[next], i)
		}
	}
	earlier := func(i int, values []spirv.ID, otherwise spirv.ID) spirv.ID {
		for range 8 {
			if a := order[r.IntN(len(order))]; a != i && dominates(a, i) {
				return values[a]
			}
		}
		return otherwise
	}
	op := func(op spec.Op, a spirv.ID, b uint32) spirv.ID { return f.Value(op, p.word, a, p.Uint32(b)) }
	for _, i := range order {
		f.Block(labels[i])
		var pairs []spirv.ID
		for _, pred := range preds[i] {
			pairs = append(pairs, xslices.Pick(r.IntN(2) == 0, sums[pred], earlier(pred, phis, phis[pred])), labels[pred])
		}
		if i > 0 && r.IntN(3) > 0 {
			f.Emit(spirv.Inst{Op: spec.OpPhi, Type: p.word, Result: phis[i], Operands: spirv.Words(pairs...)})
		} else {
			f.Emit(spirv.Inst{Op: spec.OpIAdd, Type: p.word, Result: phis[i], Operands: spirv.Words(f.Params[0], p.Uint32(uint32(i%64)))})
		}
		f.Emit(spirv.Inst{Op: spec.OpAccessChain, Type: p.to, Result: pointers[i], Operands: spirv.Words(p.table, op(spec.OpUMod, phis[i], 4))})
		pointer := earlier(i, pointers, pointers[i])
		sum := f.Value(spec.OpIAdd, p.word, f.Value(spec.OpLoad, p.word, pointer), earlier(i, sums, f.Params[0]))
		sum = op(spec.OpIMul, op(spec.OpIAdd, f.Value(spec.OpIAdd, p.word, sum, phis[i]), 1), 2654435761)
		f.Emit(spirv.Inst{Op: spec.OpUMod, Type: p.word, Result: sums[i], Operands: spirv.Words(sum, p.Uint32(1000003))})
		f.Do(spec.OpStore, pointer, sums[i])
		if syncOf(i) == barrier {
			f.Do(spec.OpControlBarrier, p.Uint32(uint32(spec.ScopeWorkgroup)), p.Uint32(uint32(spec.ScopeWorkgroup)), p.Uint32(0))
		}
		if syncOf(i) == convergent {
			p.marks[f.Value(spec.OpGroupNonUniformIAdd, p.word, p.Uint32(uint32(spec.ScopeSubgroup)), spirv.ID(spec.GroupOperationReduce), sums[i])] = i
		} else {
			p.marks[f.Value(spec.OpCopyObject, p.word, sums[i])] = i
		}
		switch targets := xslices.Map(s[i], func(next int) spirv.ID { return labels[next] }); {
		case s[i] == nil:
			f.Do(spec.OpUnreachable)
		case len(targets) == 0:
			f.Do(spec.OpReturnValue, earlier(i, sums, sums[i]))
		case len(targets) == 1:
			f.Do(spec.OpBranch, targets[0])
		case len(targets) == 2:
			f.Do(spec.OpBranchConditional, f.Value(spec.OpIEqual, p.Bool(), op(spec.OpUMod, sums[i], 2), p.Uint32(0)), targets[0], targets[1])
		default:
			operands := []spirv.ID{op(spec.OpUMod, sums[i], uint32(len(targets))), targets[0]}
			for n, target := range targets[1:] {
				operands = append(operands, spirv.ID(n), target)
			}
			f.Do(spec.OpSwitch, operands...)
		}
	}
	if len(order) < len(s) { // a block that nothing reaches, with a name to leave behind
		f.Block(0)
		p.SetName(f.Value(spec.OpCopyObject, p.word, f.Params[0]), "dead")
		f.Do(spec.OpUnreachable)
	}
}
