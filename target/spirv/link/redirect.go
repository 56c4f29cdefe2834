package link

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// redirect points the uses of each alias at its definition. Calls go there whatever
// their types, for reconcile to fix. For other uses, an alias of another type
// stays, as a thunk or a constant cast; dead-code removal takes it if there are none.
func (l *linker) redirect() {
	if len(l.aliases) == 0 {
		return
	}
	l.m.Annotations = slices.DeleteFunc(l.m.Annotations, func(in spirv.Inst) bool {
		_, isAlias := l.aliases[in.ID(0)]
		return isAlias && (isLinkage(in) || l.b.Def(in.ID(0)).Op == spec.OpVariable)
	})
	isAlias := make([]bool, l.m.Bound) // quicker than the map, for every operand
	for id := range l.aliases {
		isAlias[id] = true
	}
	x := l.m.Index()
	redirectUses := func(in *spirv.Inst) {
		for id := range x.Uses(in) {
			if isAlias[*id] && (l.aliases[*id].sameType || in.Op == spec.OpFunctionCall && x.Def(*id).Op == spec.OpFunction) {
				*id = l.aliases[*id].id
			}
		}
	}
	for i := range l.m.Globals {
		in := &l.m.Globals[i]
		if to, ok := l.aliases[in.Result]; ok && !to.sameType {
			in.Op, in.Operands = spec.OpSpecConstantOp, []uint32{uint32(spec.OpBitcast), uint32(to.id)}
		} else if in.Op != spec.OpExtInst { // debug information goes on describing the spare copy
			redirectUses(in)
		}
	}
	for i := range l.m.Funcs {
		f := &l.m.Funcs[i]
		for in := range f.All() {
			redirectUses(in)
		}
		if to, ok := l.aliases[f.ID()]; ok && !to.sameType {
			f.Def.Operands[0] = uint32(spec.FunctionControlInline)
			l.forward(f, to.id)
		}
	}
	l.wrapCalledKernels(x)
}

// forward gives f a body that only calls another function.
func (l *linker) forward(f *spirv.Func, callee spirv.ID) {
	call := spirv.Inst{Op: spec.OpFunctionCall, Type: f.Def.Type, Result: l.m.NewID(), Operands: spirv.Words(callee)}
	f.Params = f.Parameters()
	for _, param := range f.Params {
		call.Operands = append(call.Operands, uint32(param.Result))
	}
	end := spirv.Inst{Op: spec.OpReturnValue, Operands: spirv.Words(call.Result)}
	if l.b.Def(f.Def.Type).Op == spec.OpTypeVoid {
		end = spirv.Inst{Op: spec.OpReturn}
	}
	f.Blocks = []spirv.Block{{Label: spirv.Inst{Op: spec.OpLabel, Result: l.m.NewID()}, Insts: []spirv.Inst{call, end}}}
}

// wrapCalledKernels gives each entry point that is imported a new function to
// start from, since a function cannot be both an entry point and a callee.
func (l *linker) wrapCalledKernels(x *spirv.Index) {
	isImported, isCalledKernel := make(map[spirv.ID]bool), make(map[spirv.ID]bool)
	for _, to := range l.aliases {
		isImported[to.id] = true
	}
	for _, kernel := range l.kernels {
		isCalledKernel[kernel.id] = isImported[kernel.id]
	}
	copies := make(map[spirv.ID]spirv.ID) // of each such function and its parameters
	for _, f := range l.m.Funcs {
		if !isCalledKernel[f.ID()] {
			continue
		}
		wrapper := spirv.Func{Def: f.Def, Params: slices.Clone(f.Params)}
		for in := range wrapper.All() {
			in.Operands = slices.Clone(in.Operands)
			if in.Result != 0 {
				copies[in.Result] = l.m.NewID()
				in.Result = copies[in.Result]
			}
		}
		l.forward(&wrapper, f.ID())
		l.b.SetBuildOptions(wrapper.Blocks[0].ID(), x.BuildOptions(f.Blocks[0].ID()))
		l.m.Funcs = append(l.m.Funcs, wrapper)
	}
	move := func(list []spirv.Inst, operand int) {
		for _, in := range list {
			if id := copies[in.ID(operand)]; id != 0 {
				in.Operands[operand] = uint32(id)
			}
		}
	}
	move(l.m.EntryPoints, 1)
	move(l.m.ExecutionModes, 0)
	move(l.m.Names, 0)
	for _, in := range l.m.Annotations {
		if id := copies[in.ID(0)]; id != 0 && !isLinkage(in) {
			in.Operands = append(spirv.Words(id), in.Operands[1:]...)
			l.m.Annotations = append(l.m.Annotations, in)
		}
	}
}

// orderGlobals moves each global after the variables that it refers to, which
// may now come from a later input.
func (l *linker) orderGlobals() error {
	if len(l.aliases) == 0 {
		return nil
	}
	x := l.m.Index()
	isDue := make([]bool, l.m.Bound) // a value that is not in place yet
	for _, in := range l.m.Globals {
		isDue[in.Result] = in.Type != 0
	}
	waiting, missing := make(map[spirv.ID][]int), make([]int, len(l.m.Globals))
	ordered := make([]spirv.Inst, 0, len(l.m.Globals))
	var notes []spirv.Inst // they may refer to each other in circles, and nothing else refers to them
	for i, in := range l.m.Globals {
		if in.Op == spec.OpExtInst || in.Op == spec.OpExtInstWithForwardRefsKHR {
			notes = append(notes, in)
			continue
		}
		for id := range x.Uses(&in) {
			if isDue[*id] {
				waiting[*id], missing[i] = append(waiting[*id], i), missing[i]+1
			}
		}
		if missing[i] > 0 {
			continue
		}
		next := len(ordered)
		for ordered = append(ordered, in); next < len(ordered); next++ {
			id := ordered[next].Result
			isDue[id] = false
			for _, j := range waiting[id] {
				if missing[j]--; missing[j] == 0 {
					ordered = append(ordered, l.m.Globals[j])
				}
			}
		}
	}
	for _, in := range l.m.Globals {
		if in.Op == spec.OpVariable && isDue[in.Result] {
			return fmt.Errorf("%s: the initial value of %s depends on a circle of addresses, which SPIR-V cannot express: set one of them in a kernel",
				l.fileOf(in.Result), x.Describe(in.Result))
		}
	}
	l.m.Globals = slices.Concat(ordered, notes)
	return nil
}
