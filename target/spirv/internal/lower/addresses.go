package lower

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// InitialAddresses has the first work-item of a whole program store the addresses of writable variables
// that initial values hold. PoCL moves such variables when it loads a module, and follows an address
// only where that is all of another writable variable.
func InitialAddresses(m *spirv.Module) error {
	if !m.IsKernel() || !hasInitialAddress(m) {
		return nil
	}
	r := relocator{Builder: spirv.NewBuilder(m), moves: map[spirv.ID]bool{}}
	globals, madeWritable := m.Globals, map[spirv.ID]bool{}
	var ordered []spirv.Inst // with each new constant before its use
	for _, in := range globals {
		before := len(m.Globals)
		switch {
		case in.Op != spec.OpVariable:
			r.moves[in.Result] = isComputed(in.Op) && slices.ContainsFunc(r.parts(in), func(id spirv.ID) bool { return r.moves[id] })
		case len(in.Operands) == 1 || !r.moves[in.ID(1)] || r.isWritable(in) && r.Def(in.ID(1)).Op != spec.OpSpecConstantComposite:
			r.moves[in.Result] = r.isWritable(in)
		case spec.StorageClass(in.Operands[0]) != spec.StorageClassCrossWorkgroup:
			return fmt.Errorf("variable %.300s is in constant memory and starts with the address of a writable variable, which PoCL would get wrong; "+
				"move it to global memory, or assign its members one by one in a kernel", r.Describe(in.Result))
		default:
			in.Operands = []uint32{in.Operands[0], uint32(r.withoutAddresses(in.ID(1), in.Result, nil))}
			r.moves[in.Result], madeWritable[in.Result] = true, true
		}
		ordered = append(append(ordered, m.Globals[before:]...), in)
	}
	m.Globals = ordered
	if len(r.slots) == 0 {
		return nil
	}
	m.Annotations = slices.DeleteFunc(m.Annotations, func(in spirv.Inst) bool {
		return in.Decorates(spec.DecorationConstant) && madeWritable[in.ID(0)]
	})
	initialize, isEntry := r.initializer(), entries(m)
	for i := range m.Funcs {
		if isEntry[m.Funcs[i].ID()] {
			prepend(&m.Funcs[i], call(r.Builder, r.Void(), initialize))
		}
	}
	return nil
}

func hasInitialAddress(m *spirv.Module) bool {
	isVariable := map[spirv.ID]bool{}
	for _, in := range m.Globals {
		if isComputed(in.Op) || in.Op == spec.OpVariable && len(in.Operands) > 1 && isVariable[in.ID(1)] {
			return true
		}
		if in.Op == spec.OpVariable {
			isVariable[in.Result] = true
		}
	}
	return false
}

func isComputed(op spec.Op) bool {
	return op == spec.OpSpecConstantComposite || op == spec.OpSpecConstantOp
}

type relocator struct {
	*spirv.Builder
	// moves holds the writable variables, and the constants that depend on where one is.
	moves map[spirv.ID]bool
	slots []slot
}

// A slot is a member of a variable that starts as an address.
type slot struct {
	variable, address spirv.ID
	path              []uint32
}

func (r *relocator) parts(in spirv.Inst) (ids []spirv.ID) {
	for id := range r.Uses(&in) {
		ids = append(ids, *id)
	}
	return ids
}

func (r *relocator) isWritable(variable spirv.Inst) bool {
	return spec.StorageClass(variable.Operands[0]) == spec.StorageClassCrossWorkgroup && !r.Has(variable.Result, spec.DecorationConstant)
}

// withoutAddresses returns a constant with nulls in their places, and notes those places.
func (r *relocator) withoutAddresses(value, variable spirv.ID, path []uint32) spirv.ID {
	in := r.Def(value)
	switch {
	case !r.moves[value]:
		return value
	case in.Op != spec.OpSpecConstantComposite:
		r.slots = append(r.slots, slot{variable, value, slices.Clone(path)})
		return r.Add(spirv.Inst{Op: spec.OpConstantNull, Type: in.Type}) // an equal one may come too late
	}
	parts := xslices.Make(len(in.Operands), func(i int) spirv.ID { return r.withoutAddresses(in.ID(i), variable, append(path, uint32(i))) })
	return r.Add(spirv.Inst{Op: in.Op, Type: in.Type, Operands: spirv.Words(parts...)})
}

// initializer adds the function that fills the slots, once. The work is inside the loop in which others
// wait for it, as those may be lanes of the same sub-group.
func (r *relocator) initializer() spirv.ID {
	const untouched, busy, filled = 0, 1, 2
	word, device := r.Int(32), r.Uint32(uint32(spec.ScopeDevice))
	order := func(s spec.MemorySemantics) spirv.ID {
		return r.Uint32(uint32(s | spec.MemorySemanticsCrossWorkgroupMemory))
	}
	state := r.Variable(spec.StorageClassCrossWorkgroup, word, r.Uint32(untouched))
	r.SetName(state, "__tricc_addresses")
	r.Decorate(state, spec.DecorationAlignment, 4)

	f := r.Func(r.NewID(), r.FuncType(r.Void()), spec.FunctionControlNone)
	r.SetName(f.ID, "__tricc_store_addresses")
	wait, claim, fill, again, done := r.NewID(), r.NewID(), r.NewID(), r.NewID(), r.NewID()
	is := func(v spirv.ID, n uint32) spirv.ID { return f.Value(spec.OpIEqual, r.Bool(), v, r.Uint32(n)) }
	f.Block(0)
	f.Do(spec.OpBranch, wait)
	f.Block(wait)
	f.Do(spec.OpBranchConditional, is(f.Value(spec.OpAtomicLoad, word, state, device, order(spec.MemorySemanticsAcquire)), filled), done, claim)
	f.Block(claim)
	was := f.Value(spec.OpAtomicCompareExchange, word, state, device, order(0), order(0), r.Uint32(busy), r.Uint32(untouched))
	f.Do(spec.OpBranchConditional, is(was, untouched), fill, again)
	f.Block(fill)
	for _, s := range r.slots {
		chain := append([]spirv.ID{s.variable}, xslices.Map(s.path, r.Uint32)...)
		place := f.Value(spec.OpInBoundsAccessChain, r.Pointer(spec.StorageClassCrossWorkgroup, r.Def(s.address).Type), chain...)
		// The member may be in a packed struct.
		f.Emit(spirv.Inst{Op: spec.OpStore, Operands: []uint32{uint32(place), uint32(s.address), uint32(spec.MemoryAccessAligned), 1}})
	}
	f.Do(spec.OpAtomicStore, state, device, order(spec.MemorySemanticsRelease), r.Uint32(filled))
	f.Do(spec.OpBranch, again)
	f.Block(again)
	f.Do(spec.OpBranch, wait)
	f.Block(done)
	f.Do(spec.OpReturn)
	return f.ID
}
