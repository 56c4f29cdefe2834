package writer

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (f *function) alloca(in *ir.Inst) value {
	t := in.Elem
	if len(in.Operands) > 0 {
		count, fixed := ir.IntValue(in.Operands[0])
		if !fixed || count < 0 {
			f.refuse("has an array whose length is not known at compile time, which OpenCL does not allow")
		}
		if count != 1 {
			t = f.types.Array(int(count), t)
		}
	}
	if in.Typ.Space != privateSpace {
		f.refuse("allocates in address space %d, where only private memory can be", in.Typ.Space)
	}
	return f.local(t, in.Align)
}

func (f *function) local(t *ir.Type, align int64) value {
	f.locals++
	f.limit(f.locals, maxLocals, "private variables", "optimise it, or split it")
	if f.Vulkan != nil {
		return value{id: f.code.Local(f.typeOf(t)), typ: f.types.Pointer(privateSpace), pointee: t}
	}
	pointee := f.inMemory(t)
	id := f.code.Local(f.typeOf(pointee))
	if t.Kind != ir.TargetKind {
		f.Decorate(id, spec.DecorationAlignment, uint32(max(align, f.layout.Align(t))))
	}
	return value{id: id, typ: f.types.Pointer(privateSpace), pointee: pointee}
}

// copyPrivateConstants gives a function its own copy of each constant in private memory that it
// names, since SPIR-V has no such memory outside functions. The optimiser makes them for switches.
func (f *function) copyPrivateConstants(blocks []*ir.Block) {
	var visit func(operands []ir.Value)
	visit = func(operands []ir.Value) {
		for _, operand := range operands {
			if c, ok := operand.(*ir.Const); ok && c.Kind == ir.ConstExpr {
				visit(c.Expr.Operands)
			}
			g, ok := operand.(*ir.Global)
			if !ok || g.Typ.Space != privateSpace || !g.Constant || g.Init == nil || f.values[g].id != 0 {
				continue
			}
			initial := f.initialValue(g.Init)
			f.values[g] = f.local(initial.Type(), max(g.Align, f.layout.Align(g.Elem)))
			f.store(f.values[g], f.value(initial), access{})
		}
	}
	for _, block := range blocks {
		for _, in := range block.Insts {
			visit(in.Operands)
		}
	}
}

func (f *function) elementPointer(in *ir.Inst) value {
	chain := spec.OpPtrAccessChain
	if in.Flags.Has(ir.InBounds) {
		chain = spec.OpInBoundsPtrAccessChain
	}
	if in.Typ.Kind == ir.VectorKind || in.Elem == ir.I8 || !f.storable(in.Elem) || len(in.Operands) == 1 || len(in.Operands) > maxIndexes {
		return f.bytePointer(chain, in)
	}
	operands := []value{f.pointing(f.value(in.Operands[0]), in.Elem)}
	t := f.types.Array(0, in.Elem)
	for _, index := range in.Operands[1:] {
		field := 0
		if t.Kind == ir.StructKind {
			field, _ = ir.FieldIndex(index)
		}
		v := f.value(index)
		if !f.storable(v.typ) || v.typ.Bits < 32 {
			v = f.resize(v, f.size.Bits, true)
		}
		operands, t = append(operands, v), t.Member(field)
	}
	return f.emit(chain, value{typ: in.Typ, pointee: t}, operands)
}

// bytePointer computes a getelementptr whose types SPIR-V cannot follow.
func (f *function) bytePointer(chain spec.Op, in *ir.Inst) value {
	constant, terms := f.layout.Distance(in)
	operands := []value{f.value(in.Operands[0])}
	for _, term := range terms {
		operands = append(operands, f.value(term.Index))
	}
	return f.lanewise(in.Typ, operands, func(_ *ir.Type, v []value) value {
		p := v[0]
		for i, term := range terms {
			offset := f.resize(v[1+i], f.size.Bits, true)
			if term.Scale != 1 {
				offset = f.binary(ir.OpMul, offset, f.number(f.size, term.Scale))
			}
			p = f.plain(p)
			// Only the sum of the terms is known to be in bounds.
			if len(terms) > 1 || constant != 0 {
				chain = spec.OpPtrAccessChain
			}
			p = f.emit(chain, p, []value{p, offset})
		}
		return f.advance(chain, p, constant)
	})
}

// advance adds some bytes to a pointer, in steps of what it points to if they fit.
func (f *function) advance(chain spec.Op, p value, bytes int64) value {
	if bytes == 0 {
		return p
	}
	if p.pointee != nil && !p.pointee.IsAggregate() && bytes%f.layout.Size(p.pointee) == 0 {
		return f.emit(chain, p, []value{p, f.number(f.size, bytes/f.layout.Size(p.pointee))})
	}
	p = f.plain(p)
	return f.emit(chain, p, []value{p, f.number(f.size, bytes)})
}

// address returns a pointer as a size_t.
func (f *function) address(p value) value { return f.op(spec.OpConvertPtrToU, f.size, p) }

func (w *writer) spaceCast(from, to int) spec.Op {
	switch {
	case from == constantSpace || to == constantSpace:
	case to == genericSpace:
		return spec.OpPtrCastToGeneric
	case from == genericSpace:
		return spec.OpGenericCastToPtr
	}
	w.refuse("casts a pointer from %s to %s memory, which OpenCL does not allow", w.class(from), w.class(to))
	return spec.OpNop
}

// uncast returns a generic pointer as it was before it became generic, if that can be seen.
func uncast(v ir.Value) ir.Value {
	if in := ir.Definition(v); in != nil && isCastToGeneric(in) {
		return in.Operands[0]
	}
	return v
}

// spaceOf returns the address space that a pointer leads into, which is generic if it cannot be told.
func spaceOf(v ir.Value) int {
	for v.Type().Space == genericSpace {
		in := ir.Definition(v)
		if in == nil || in.Op != ir.OpAddrSpaceCast && in.Op != ir.OpGetElementPtr && in.Op != ir.OpBitCast {
			break
		}
		v = in.Operands[0]
	}
	return v.Type().Space
}
