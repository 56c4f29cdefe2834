package reader

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// pointeeOf returns the type that a value points to.
func (f *function) pointeeOf(pointer spirv.ID) *ir.Type {
	if def := f.Def(pointer); isVariable(def.Op) {
		t, _ := f.contentsOf(def)
		return t
	}
	return f.pointee(f.Def(pointer).Type)
}

// derive notes that a result points into the same object as the first operand.
func (f *function) derive(in *spirv.Inst) {
	if f.isVolatile(in.ID(0)) {
		f.volatile[in.Result] = true
	}
}

func (f *function) isVolatile(pointer spirv.ID) bool {
	return f.volatile[pointer] || f.Has(pointer, spec.DecorationVolatile)
}

func (f *function) alloca(t *ir.Type, align int64) ir.Value {
	return f.inPrologue(func() ir.Value {
		return f.emit(&ir.Inst{Op: ir.OpAlloca, Typ: f.pointerType(spec.StorageClassFunction), Elem: t, Align: align})
	})
}

// privateCopy stores a value in a new variable, and returns its address.
func (f *function) privateCopy(v ir.Value) ir.Value {
	p := f.alloca(v.Type(), f.out.Layout.Align(v.Type()))
	f.store(p, v, access{})
	return p
}

// An access says how memory is touched. An alignment of 0 is not stated.
type access struct {
	align int64
	flags ir.Flags
}

// accessAt reads the memory operands that start at a word, and returns where they end.
func (f *function) accessAt(in *spirv.Inst, at int, pointer spirv.ID) (a access, end int) {
	var mask spec.MemoryAccess
	if at < len(in.Operands) {
		mask = spec.MemoryAccess(in.Operands[at])
	}
	const hints = spec.MemoryAccessNontemporal | spec.MemoryAccessAliasScopeINTELMask | spec.MemoryAccessNoAliasINTELMask
	if rest := mask &^ (spec.MemoryAccessVolatile | spec.MemoryAccessAligned | hints); rest != 0 {
		f.unsupported("the memory operand %s", rest)
	}
	if mask&spec.MemoryAccessVolatile != 0 || f.isVolatile(pointer) {
		a.flags = ir.Volatile
	}
	if mask&spec.MemoryAccessAligned != 0 {
		a.align = f.checkAlignment(uint64(in.Operands[at+1]))
	}
	return a, at + 1 + bits.OnesCount32(uint32(mask&^(spec.MemoryAccessVolatile|spec.MemoryAccessNontemporal)))
}

func (f *function) load(p ir.Value, t *ir.Type, a access) ir.Value {
	return f.emit(&ir.Inst{Op: ir.OpLoad, Typ: t, Operands: []ir.Value{p}, Flags: a.flags, Align: cmp.Or(a.align, f.out.Layout.Align(t))})
}

func (f *function) store(p, v ir.Value, a access) {
	f.emit(&ir.Inst{Op: ir.OpStore, Operands: []ir.Value{v, p}, Flags: a.flags, Align: cmp.Or(a.align, f.out.Layout.Align(v.Type()))})
}

func (f *function) access(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpVariable, spec.OpUntypedVariableKHR:
		t, initial := f.contentsOf(*in)
		p := f.alloca(t, f.alignmentOf(in.Result, t))
		if initial != 0 {
			f.store(p, f.value(initial), access{})
		}
		return p
	case spec.OpLoad:
		if f.isBuiltIn(in.ID(0)) && f.pointeeOf(in.ID(0)) == f.dataType(in.Type) {
			return f.builtInValue(in.ID(0))
		}
		if sampler := f.samplerIn(in.ID(0)); sampler != 0 {
			return f.value(sampler)
		}
		a, _ := f.accessAt(in, 1, in.ID(0))
		return f.load(f.value(in.ID(0)), f.dataType(in.Type), a)
	case spec.OpStore:
		a, _ := f.accessAt(in, 2, in.ID(0))
		f.store(f.value(in.ID(0)), f.value(in.ID(1)), a)
	case spec.OpCopyMemory:
		t := f.pointeeOf(in.ID(0))
		f.copyMemory(in, 2, number(f.size, f.out.Layout.StoreSize(t)), f.out.Layout.Align(t))
	default:
		f.copyMemory(in, 3, f.resize(f.value(in.ID(2)), f.size, false), 1)
	}
	return nil
}

// copyMemory takes one set of memory operands for both pointers, or from SPIR-V 1.4 one for each.
func (f *function) copyMemory(in *spirv.Inst, at int, bytes ir.Value, align int64) {
	written, end := f.accessAt(in, at, in.ID(0))
	if end < len(in.Operands) {
		at = end
	}
	read, _ := f.accessAt(in, at, in.ID(1))
	to, from := f.value(in.ID(0)), f.value(in.ID(1))
	if to.Type().Kind != ir.PointerKind || from.Type().Kind != ir.PointerKind {
		f.invalid("it needs two pointers")
	}
	types := []*ir.Type{to.Type(), from.Type(), f.size, ir.I1}
	memcpy, _ := f.declare(ir.IntrinsicName("memcpy", types[:3]...), f.types.Func(ir.Void, types, false))
	isVolatile := number(ir.I1, xslices.Pick[int64](written.flags|read.flags != 0, 1, 0))
	call := f.call(memcpy, to, from, bytes, isVolatile).(*ir.Inst)
	call.Call.ArgAttrs = []ir.Attrs{{ir.Alignment(cmp.Or(written.align, align))}, {ir.Alignment(cmp.Or(read.align, align))}}
}

func (f *function) pointerOperation(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpAccessChain, spec.OpInBoundsAccessChain:
		return f.chain(in, f.pointeeOf(in.ID(0)), 0, word(0))
	case spec.OpPtrAccessChain, spec.OpInBoundsPtrAccessChain:
		return f.chain(in, f.pointeeOf(in.ID(0)), 0)
	case spec.OpUntypedAccessChainKHR, spec.OpUntypedInBoundsAccessChainKHR:
		return f.chain(in, f.dataType(in.ID(0)), 1, word(0))
	case spec.OpUntypedPtrAccessChainKHR, spec.OpUntypedInBoundsPtrAccessChainKHR:
		return f.chain(in, f.dataType(in.ID(0)), 1)
	case spec.OpPtrEqual:
		return f.compare(ir.EQ, f.value(in.ID(0)), f.value(in.ID(1)))
	case spec.OpPtrNotEqual:
		return f.compare(ir.NE, f.value(in.ID(0)), f.value(in.ID(1)))
	case spec.OpPtrDiff:
		bytes := f.op(ir.OpSub, f.cast(ir.OpPtrToInt, f.value(in.ID(0)), f.size), f.cast(ir.OpPtrToInt, f.value(in.ID(1)), f.size))
		if f.TypeOf(in.ID(0)).Op != spec.OpTypeUntypedPointerKHR {
			bytes = f.with(ir.OpSDiv, bytes, max(1, f.out.Layout.Size(f.pointeeOf(in.ID(0)))))
		}
		return f.resize(bytes, f.typeOf(in.Type), true)
	case spec.OpSizeOf:
		return number(ir.I32, f.out.Layout.Size(f.pointeeOf(in.ID(0))))
	case spec.OpGenericPtrMemSemantics:
		b, _, _ := builtins.For(builtins.AddressSpace, builtins.Code(in.Op), 1)
		flags := f.callNamed(b.Name, noEffect, ir.I32, f.pointerTo(f.value(in.ID(0)), mangle.Type{Base: mangle.Void}))
		var semantics ir.Value = word(0)
		for _, row := range builtins.FenceFlags {
			semantics = f.withBitsIf(semantics, row.SPIRV, flags, row.OpenCL)
		}
		return semantics
	}
	return nil
}

// chain takes the position of the base among the operands, and any indices that go before those after it.
func (f *function) chain(in *spirv.Inst, pointee *ir.Type, base int, indices ...ir.Value) ir.Value {
	f.volatile[in.Result] = f.isVolatile(in.ID(base))
	indices = append(indices, f.operands(in, base+1)...)
	out := &ir.Inst{Op: ir.OpGetElementPtr, Elem: pointee, Operands: []ir.Value{f.value(in.ID(base))}}
	switch in.Op {
	case spec.OpInBoundsAccessChain, spec.OpInBoundsPtrAccessChain, spec.OpUntypedInBoundsAccessChainKHR, spec.OpUntypedInBoundsPtrAccessChainKHR:
		out.Flags = ir.InBounds
	}
	moves, t := false, f.types.Array(0, out.Elem)
	for _, index := range indices {
		n, known := ir.IntValue(index)
		switch {
		case t.Kind == ir.StructKind && known && 0 <= n && n < int64(len(t.Fields)):
			index, t = word(uint32(n)), t.Fields[n]
		case t.Kind == ir.ArrayKind, t.Kind == ir.VectorKind:
			t = t.Elem
		default:
			f.invalid("an index leads out of %s", t)
		}
		moves, out.Operands = moves || !known || n != 0, append(out.Operands, index)
	}
	if !moves { // so that printf's format is plain to see
		return out.Operands[0]
	}
	return f.emit(out)
}

// format returns printf's in constant memory. An extension lets it lie in any other.
func (f *function) format(p ir.Value) ir.Value {
	constant := f.pointerType(spec.StorageClassUniformConstant)
	if p.Type() == constant {
		return p
	}
	moves := func(index ir.Value) bool { n, known := ir.IntValue(index); return !known || n != 0 }
	for range 8 { // casts at most
		if in := ir.Definition(p); in != nil && slices.Contains([]ir.Op{ir.OpAddrSpaceCast, ir.OpBitCast, ir.OpGetElementPtr}, in.Op) && !slices.ContainsFunc(in.Operands[1:], moves) {
			p = in.Operands[0]
		}
	}
	text, _ := p.(*ir.Global)
	if text == nil || !text.Constant || text.Init == nil {
		f.unsupported("a format for printf that is not a constant")
	}
	name := text.Name + ".format"
	if f.linked[name] == nil {
		g := f.out.AddGlobal(name, text.Elem, constant.Space)
		g.Linkage, g.Constant, g.Init, f.linked[name] = ir.Private, true, text.Init, g
	}
	return f.linked[name]
}

// zeroLocalMemory starts each kernel by clearing the variables that it can reach.
func (r *reader) zeroLocalMemory() {
	if len(r.zeroed) == 0 {
		return
	}
	graph := r.out.SymbolGraph()
	for _, kernel := range r.out.Kernels() {
		reached := graph.Reach([]*ir.Symbol{&kernel.Symbol})
		r.spend(len(reached))
		variables := slices.DeleteFunc(slices.Clone(r.zeroed), func(g *ir.Global) bool { return reached[&g.Symbol] == nil })
		if len(variables) > 0 {
			r.newFunction(kernel).clear(variables)
		}
	}
}

func (f *function) clear(variables []*ir.Global) {
	body := f.fn.Blocks
	f.fn.Blocks = nil
	f.startBlock(&ir.Block{})
	for len(body[0].Insts) > 0 && body[0].Insts[0].Op == ir.OpAlloca { // which must stay in the first block
		f.block.Insts, body[0].Insts = append(f.block.Insts, body[0].Insts[0]), body[0].Insts[1:]
	}
	id, _, _ := builtins.For(builtins.Variable, builtins.Code(spec.BuiltInLocalInvocationIndex), 0)
	f.either(f.is(f.callNamed(id.Name, noEffect, f.size), ir.EQ, 0), func() {
		for _, g := range variables {
			types := []*ir.Type{g.Typ, ir.I8, f.size, ir.I1}
			memset, _ := f.declare(ir.IntrinsicName("memset", g.Typ, f.size), f.types.Func(ir.Void, types, false))
			call := f.call(memset, g, number(ir.I8, 0), number(f.size, f.out.Layout.Size(g.Elem)), number(ir.I1, 0)).(*ir.Inst)
			call.Call.ArgAttrs = []ir.Attrs{{ir.Alignment(g.Align)}}
		}
	}, func() {})
	const localFence = 1
	barrier, _, _ := builtins.For(builtins.Barrier, builtins.Code(spec.ScopeWorkgroup), 1)
	f.callNamed(barrier.Name, anyEffect, ir.Void, f.unsigned(word(localFence), ir.I32))
	f.op(ir.OpBr, body[0])
	f.fn.Blocks = append(f.fn.Blocks, body...)
}
