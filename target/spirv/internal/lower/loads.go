package lower

import (
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// repeatedDepth is beyond the length of the computations that PoCL repeats.
const repeatedDepth = 12

// HeldLoads makes a load volatile if its value may be held across a barrier. PoCL 7.1 would repeat
// it after the barrier, and so read what has been stored since (its pull request 2269).
func HeldLoads(m *spirv.Module) {
	var x *spirv.Index
	shared := map[spec.StorageClass]bool{}
	for i := range m.Funcs {
		for in := range m.Funcs[i].All() {
			if in.Op != spec.OpControlBarrier {
				continue
			}
			if x == nil {
				x = m.Index()
			}
			shared[spec.StorageClassWorkgroup], shared[spec.StorageClassGeneric] = true, true
			// A volatile load of global memory is slow, and without this fence no other work-item may store there.
			if semantics, known := x.IntValue(in.ID(2)); !known || spec.MemorySemantics(semantics)&spec.MemorySemanticsCrossWorkgroupMemory != 0 {
				shared[spec.StorageClassCrossWorkgroup] = true
			}
		}
	}
	for i := 0; x != nil && i < len(m.Funcs); i++ {
		for _, in := range heldValues(x, &m.Funcs[i]) {
			if in.Op == spec.OpLoad && shared[classOf(x, in.ID(0))] {
				if in.Operands = slices.Clone(in.Operands); len(in.Operands) == 1 {
					in.Operands = append(in.Operands, 0)
				}
				in.Operands[1] |= uint32(spec.MemoryAccessVolatile)
			}
		}
	}
}

func classOf(x *spirv.Index, pointer spirv.ID) spec.StorageClass {
	return spec.StorageClass(x.TypeOf(pointer).Operands[0])
}

// heldValues returns what outlives the straight run of code that made it, and what that is computed from.
// A call ends a run, as it may hold a barrier.
func heldValues(x *spirv.Index, f *spirv.Func) (held []*spirv.Inst) {
	type definition struct {
		*spirv.Inst
		run int
	}
	defined, depth, run := map[spirv.ID]definition{}, map[spirv.ID]int{}, 0
	hold := func(id spirv.ID, at int) {
		if d, ok := defined[id]; ok && depth[id] == 0 && d.Op != spec.OpPhi {
			depth[id], held = at, append(held, d.Inst)
		}
	}
	for _, b := range f.Blocks {
		run++
		for i := range b.Insts {
			in := &b.Insts[i]
			leaves := in.Op == spec.OpReturnValue || in.Op == spec.OpFunctionCall || in.Op == spec.OpStore && isPrivate(x, in.ID(0))
			for id := range x.Uses(in) {
				if in.Op != spec.OpPhi && (leaves || defined[*id].run != run) {
					hold(*id, 1)
				}
			}
			if in.Result != 0 {
				defined[in.Result] = definition{in, run}
			}
			if in.Op == spec.OpControlBarrier || in.Op == spec.OpFunctionCall {
				run++
			}
		}
	}
	for i := 0; i < len(held) && depth[held[i].Result] < repeatedDepth; i++ {
		for id := range x.Uses(held[i]) {
			hold(*id, depth[held[i].Result]+1)
		}
	}
	return held
}

// isPrivate reports an address that may be a variable's, through which unoptimised code holds its values.
func isPrivate(x *spirv.Index, pointer spirv.ID) bool {
	class := classOf(x, pointer)
	return class == spec.StorageClassFunction || class == spec.StorageClassGeneric
}
