package lower

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Traps makes a traps-item that traps return from its kernel, as no instruction can stop one.
//
// A trap is a call of the empty function [builtins.TrapName], and then a return. Each function that
// may lead to one gets a last parameter, through which it tells its caller to return in turn. Entry
// points and exports keep their types, and trap at the end instead, so a link can carry on from there.
func Traps(m *spirv.Module) {
	x := m.Index()
	isTrap := map[spirv.ID]bool{}
	var traps []spirv.ID
	for i := range m.Funcs {
		if id := m.Funcs[i].ID(); builtins.IsTrap(x.Name(id)) {
			isTrap[id], traps = true, append(traps, id)
		}
	}
	if traps == nil {
		return
	}
	u := unwinder{
		Builder: spirv.NewBuilder(m), m: m, trap: traps[0], isTrap: isTrap,
		stops: map[spirv.ID]bool{}, wrappers: map[spirv.ID]spirv.ID{},
	}
	u.findCalls()
	for _, id := range xslices.Reach(func(id spirv.ID) []spirv.ID { return u.callers[id] }, traps...) {
		u.stops[id] = !isTrap[id]
	}
	for i := range len(m.Funcs) {
		if u.takesFlag(m.Funcs[i].ID()) {
			u.wrap(m.Funcs[i])
		}
	}
	for i := range m.Funcs {
		if f := &m.Funcs[i]; u.takesFlag(f.ID()) {
			u.unwindCallee(f)
		} else if u.stops[f.ID()] {
			u.unwindRoot(f)
		}
	}
	u.moveExports()
}

type unwinder struct {
	*spirv.Builder
	m             *spirv.Module
	trap          spirv.ID
	isTrap, stops map[spirv.ID]bool
	// callers leaves out lastCalls, which are those that end a kernel, and so need no check.
	callers   map[spirv.ID][]spirv.ID
	lastCalls map[spirv.ID][]*spirv.Inst
	// wrappers keep the types of functions that get another parameter.
	wrappers map[spirv.ID]spirv.ID
}

func (u *unwinder) findCalls() {
	u.callers, u.lastCalls = map[spirv.ID][]spirv.ID{}, map[spirv.ID][]*spirv.Inst{}
	isEntry := entries(u.m)
	for _, f := range u.m.Funcs {
		for _, b := range f.Blocks {
			for i, in := range b.Insts {
				switch {
				case in.Op != spec.OpFunctionCall:
				case isEntry[f.ID()] && b.Insts[i+1].Op == spec.OpReturn:
					u.lastCalls[in.ID(0)] = append(u.lastCalls[in.ID(0)], &b.Insts[i])
				default:
					u.callers[in.ID(0)] = append(u.callers[in.ID(0)], f.ID())
				}
			}
		}
	}
}

func (u *unwinder) takesFlag(function spirv.ID) bool {
	return u.stops[function] && u.callers[function] != nil
}

func (u *unwinder) flagType() spirv.ID { return u.Pointer(spec.StorageClassFunction, u.Int(32)) }

// wrap adds a function in f's place, if other modules or the end of a kernel call it.
func (u *unwinder) wrap(f spirv.Func) {
	if _, _, isExported := u.Linkage(f.ID()); !isExported && u.lastCalls[f.ID()] == nil {
		return
	}
	wrapper := u.Func(u.NewID(), f.Def.ID(1), spec.FunctionControlNone)
	for i, param := range f.Parameters() {
		for _, d := range u.Decorations(param.Result) {
			u.Add(d.Inst(wrapper.Params[i]))
		}
	}
	u.SetBuildOptions(wrapper.Block(0), u.BuildOptions(f.Blocks[0].ID()))
	if result := wrapper.Emit(call(u.Builder, f.Def.Type, f.ID(), wrapper.Params...)); u.Def(f.Def.Type).Op == spec.OpTypeVoid {
		wrapper.Do(spec.OpReturn)
	} else {
		wrapper.Do(spec.OpReturnValue, result)
	}
	for _, in := range u.lastCalls[f.ID()] {
		in.Operands[0] = uint32(wrapper.ID)
	}
	u.wrappers[f.ID()], u.stops[wrapper.ID] = wrapper.ID, true
}

// moveExports gives each wrapper the decorations and the name of its function, which Khronos' translator goes by.
func (u *unwinder) moveExports() {
	for _, list := range [][]spirv.Inst{u.m.Names, u.m.Annotations} {
		for _, in := range list {
			if wrapper := u.wrappers[in.ID(0)]; wrapper != 0 {
				in.Operands[0] = uint32(wrapper)
			}
		}
	}
}

func (u *unwinder) unwindCallee(f *spirv.Func) {
	flag := spirv.Inst{Op: spec.OpFunctionParameter, Type: u.flagType(), Result: u.NewID()}
	addParameters(u.Builder, f, flag)
	for in := range f.All() {
		if in.Op == spec.OpFunctionCall && u.isTrap[in.ID(0)] {
			*in = do(spec.OpStore, flag.Result, u.Uint32(1))
		}
	}
	u.checkCalls(f, flag.Result)
}

func (u *unwinder) unwindRoot(f *spirv.Func) {
	flag := spirv.Inst{Op: spec.OpVariable, Type: u.flagType(), Result: u.NewID(), Operands: []uint32{uint32(spec.StorageClassFunction), uint32(u.Uint32(0))}}
	if u.checkCalls(f, flag.Result, call(u.Builder, u.Void(), u.trap)) {
		prepend(f, flag)
	}
}

// checkCalls passes a flag to each callee that may trap, and leaves f if it is set, by way of some
// instructions. It reports whether there was such a call.
func (u *unwinder) checkCalls(f *spirv.Func, flag spirv.ID, leave ...spirv.Inst) bool {
	var blocks []spirv.Block
	exit, lastPart := u.NewID(), map[spirv.ID]spirv.ID{}
	for _, whole := range f.Blocks {
		part := spirv.Block{Before: whole.Before, Label: whole.Label}
		for _, in := range whole.Insts {
			if in.Op != spec.OpFunctionCall || !u.takesFlag(in.ID(0)) {
				part.Insts = append(part.Insts, in)
				continue
			}
			in.Operands = append(slices.Clip(in.Operands), uint32(flag))
			load := spirv.Inst{Op: spec.OpLoad, Type: u.Int(32), Result: u.NewID(), Operands: spirv.Words(flag)}
			test := spirv.Inst{Op: spec.OpINotEqual, Type: u.Bool(), Result: u.NewID(), Operands: spirv.Words(load.Result, u.Uint32(0))}
			next := u.NewID()
			part.Insts = append(part.Insts, in, load, test, do(spec.OpBranchConditional, test.Result, exit, next))
			blocks, part, lastPart[whole.ID()] = append(blocks, part), block(next), next
		}
		blocks = append(blocks, part)
	}
	if len(lastPart) == 0 {
		return false
	}
	end := do(spec.OpReturn)
	if u.Def(f.Def.Type).Op != spec.OpTypeVoid {
		end = do(spec.OpReturnValue, u.Undef(f.Def.Type))
	}
	f.Blocks = slices.Concat(blocks, []spirv.Block{block(exit, append(leave, end)...)})
	for in := range f.All() {
		for i := 1; in.Op == spec.OpPhi && i < len(in.Operands); i += 2 {
			if last := lastPart[in.ID(i)]; last != 0 {
				in.Operands[i] = uint32(last)
			}
		}
	}
	return true
}
