package pass

import (
	"errors"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// startMain gives a source that has a main function and no kernel one that runs it:
//
//	void __main(int *status, int argc, char **argv) { *status = main(argc, argv); }
//
// Build systems learn all that they know of a compiler from such programs.
func (m module) startMain() error {
	at := slices.IndexFunc(m.Functions, builtins.IsMain)
	switch hasKernel := len(m.Kernels()) > 0; {
	case at < 0, hasKernel && m.HostProgram == "":
		return nil
	case hasKernel:
		return errors.New(m.HostProgram)
	}
	main := m.Functions[at]
	m.recordText()
	m.answerProbes()
	needed := m.numberFunction(main)

	b := m.define(target.MainKernel, ir.Void, append([]*ir.Type{m.Types.PointerTo(ir.I32, m.Target.Spaces.Generic)}, main.Sig.Fields...))
	kernel, status := b.fn, b.fn.Params[0]
	kernel.Linkage, kernel.Visibility, kernel.Attrs = ir.External, "protected", main.Attrs
	kernel.Conv = ir.ConventionFor(m.Target, target.Kernel)
	if needed != nil {
		// No host takes this branch, but the link must find what it calls.
		never, rest := b.newBlock(), b.newBlock()
		b.emit(ir.OpBr, ir.Void, b.compare(ir.OpICmp, ir.EQ, status, ir.NewZero(status.Typ)), never.block, rest.block)
		never.add(ir.NewCall(needed))
		never.emit(ir.OpRet, ir.Void)
		b = rest
	}
	b.store(b.add(ir.NewCall(main, kernel.Args()[1:]...)), status, 0)
	b.emit(ir.OpRet, ir.Void)
	return nil
}

// dropMain leaves the main function out of a link that has kernels of its own, for which it is the host's.
func (m module) dropMain() {
	kernels := m.Kernels()
	at := slices.IndexFunc(kernels, func(k *ir.Function) bool { return k.Name == target.MainKernel })
	if m.Whole && at >= 0 && len(kernels) > 1 {
		m.Demote(kernels[at])
	}
}

// recordText repeats the arrays that hold text. Tools search an output's bytes for those, and bitcode,
// SPIR-V and PTX all spell an array as numbers.
func (m module) recordText() {
	for _, g := range m.Globals {
		text, _, _ := strings.Cut(bytesOf(g.Init), "\x00")
		if len(text) >= 4 && !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
			// Bitcode has nothing else between two strings.
			m.AddMetadata(builtins.ProgramText, ir.NewTuple(ir.MetaString(text+"\n")))
		}
	}
}

// bytesOf returns those of an array of numbers, or "".
func bytesOf(v ir.Value) string {
	array, ok := v.(*ir.Const)
	if !ok || array.Typ.Kind != ir.ArrayKind {
		return ""
	}
	bytes := []byte(array.Bytes)
	for _, elem := range array.Elems {
		number, ok := elem.(*ir.Const)
		if !ok || number.Kind != ir.ConstInt {
			return ""
		}
		for shift := 0; shift < number.Typ.Bits; shift += 8 {
			bytes = append(bytes, byte(number.Bits>>shift))
		}
	}
	return string(bytes)
}

// answerProbes drops those for functions that exist with another type, or in a header, where no link would find them.
func (m module) answerProbes() {
	for _, caller := range m.Functions {
		probe := builtins.Probe(caller)
		if probe == nil || !hasOtherType(probe) {
			continue
		}
		for _, block := range caller.Blocks {
			block.Insts = slices.DeleteFunc(block.Insts, func(in *ir.Inst) bool { return in == probe })
		}
		caller.ReplaceUses(map[ir.Value]ir.Value{probe: ir.NewZero(ir.I8)})
	}
}

func hasOtherType(call *ir.Inst) bool {
	fn, isDirect := stripped(call.Operands[0]).(*ir.Function)
	if isDirect && fn.Blocks == nil {
		return builtins.IsLibC(fn.Name)
	}
	return isDirect && (fn.Sig.Elem != ir.I8 || len(fn.Sig.Fields) > 0)
}

// numberFunction puts a number in the place of a function's address, if main can neither call it, nor pass it on, nor
// compare it with another. SPIR-V has no such address, nor has any target for a built-in function. It returns the
// function if some other file must still define it, declared as `char f(void)`, which fits any.
func (m module) numberFunction(main *ir.Function) (needed *ir.Function) {
	for in := range main.Instructions() {
		if mayLeakAddress(in) {
			return nil
		}
	}
	var symbols []ir.Value
	main.Rewrite(func(v ir.Value) ir.Value {
		fn, isFunction := v.(*ir.Function)
		_, isVariable := v.(*ir.Global)
		if (isVariable || isFunction && !fn.IsIntrinsic()) && !slices.Contains(symbols, v) {
			symbols = append(symbols, v)
		}
		return v
	})
	if len(symbols) != 1 {
		return nil
	}
	fn, isFunction := symbols[0].(*ir.Function)
	if !isFunction || fn.Linkage == ir.ExternWeak {
		return nil
	}
	main.Rewrite(func(v ir.Value) ir.Value {
		if stripped(v) != fn || v.Type().Kind != ir.PointerKind {
			return v
		}
		const address = 256
		return ir.NewExpr(ir.NewCast(ir.OpIntToPtr, ir.NewInt(m.Types.Int(m.Target.PointerBits), address), v.Type()))
	})
	if fn.Blocks != nil || m.mentions()[fn] > 0 || builtins.Is(fn.Name) || builtins.IsLibC(fn.Name) {
		return nil
	}
	fn.Attrs, fn.ResultAttrs = nil, nil
	m.redeclare(fn, m.Types.Func(ir.I8, nil, false))
	return fn
}

func mayLeakAddress(in *ir.Inst) bool {
	switch in.Op {
	case ir.OpCall, ir.OpCallBr:
		return in.Callee() == nil || !strings.HasPrefix(in.Callee().Name, "llvm.lifetime.") && !strings.HasPrefix(in.Callee().Name, "llvm.dbg.")
	case ir.OpStore:
		place := ir.Definition(in.Operands[1])
		if place != nil && place.Op == ir.OpAddrSpaceCast {
			place = ir.Definition(place.Operands[0])
		}
		return place == nil || place.Op != ir.OpAlloca
	}
	return in.Op == ir.OpAtomicRMW || in.Op == ir.OpCmpXchg
}
