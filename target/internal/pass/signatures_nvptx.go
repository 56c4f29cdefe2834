package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// NVIDIA's code generator takes arguments and results apart into their scalars and vectors. Where it
// does that wrongly they travel as plain words, which to a host or another module are the same bytes.

// passPackedAsWords is for fields that would be read and written as if they were aligned. Clang marks
// a struct as packed only if that moves a field, and else just lowers its alignment.
func (m module) passPackedAsWords() {
	isPacked := func(t *ir.Type) bool { return t.Packed }
	m.copyAsWords(func(t *ir.Type, align int64) bool { return hasPart(t, isPacked) || align < m.Layout.Align(t) })
	m.passAsWords(func(t *ir.Type) bool { return hasPart(t, isPacked) })
}

// copyBytePairsAsWords and passBytePairsAsWords are for char2, which would be taken for short2.
// The optimiser makes new signatures, but no new copies.
func (m module) copyBytePairsAsWords() {
	m.copyAsWords(func(t *ir.Type, _ int64) bool { return hasPart(t, isBytePair) })
}

func (m module) passBytePairsAsWords() {
	m.passAsWords(func(t *ir.Type) bool { return hasPart(t, isBytePair) })
}

func isBytePair(t *ir.Type) bool { return t.Lanes() == 2 && t.Elem == ir.I8 }

// passBitVectorsAsWords is for lanes of less than a byte, which would take a byte each.
func (m module) passBitVectorsAsWords() {
	isBitVector := func(t *ir.Type) bool { return t.Kind == ir.VectorKind && m.laneBits(t) < 8 }
	m.copyAsWords(func(t *ir.Type, _ int64) bool { return hasPart(t, isBitVector) })
	m.passAsWords(func(t *ir.Type) bool { return hasPart(t, isBitVector) })
}

// passOddIntegersAsWords is for widths such as that of _BitInt(33), which a kernel's parameter would keep.
func (m module) passOddIntegersAsWords() {
	m.passAsWords(func(t *ir.Type) bool {
		return t.Kind == ir.IntKind && t != ir.I1 && int64(t.Bits) != 8*m.Layout.Size(t)
	})
}

// passEmptyAsByte gives C's empty structs the byte that they have in C++, as PTX has no parameter of size 0.
func (m module) passEmptyAsByte() {
	isEmpty := func(t *ir.Type) bool { return t.IsAggregate() && m.Layout.Size(t) == 0 }
	for _, in := range m.Instructions() {
		if in.Op == ir.OpAlloca && isEmpty(in.Elem) {
			in.Elem = ir.I8
		}
	}
	m.copyAsWords(func(t *ir.Type, _ int64) bool { return isEmpty(t) })
	m.passAsWords(isEmpty)
}

// wordsOf returns an array, never empty, that has a type's size and some alignment.
func (m module) wordsOf(t *ir.Type, align int64) *ir.Type {
	word := m.Types.Shaped(m.Types.Int(8*int(min(align, 8))), int(max(align/8, 1)))
	return m.Types.Array(int(max(m.Layout.Size(t)/align, 1)), word)
}

// hasPart reports whether a type, or a member at any depth, is picked.
func hasPart(t *ir.Type, picks func(*ir.Type) bool) bool {
	return picks(t) || t.Kind == ir.ArrayKind && hasPart(t.Elem, picks) ||
		slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return hasPart(field, picks) })
}

// copyAsWords changes the types of some arguments that the code generator copies from memory.
func (m module) copyAsWords(picks func(t *ir.Type, align int64) bool) {
	m.retypeCopies(func(t *ir.Type, align int64) *ir.Type {
		if picks(t, align) {
			return m.wordsOf(t, min(align, m.Layout.Align(t)))
		}
		return t
	})
}

// passAsWords changes the types of some arguments and results that are values, and keeps their bytes.
// Such a value loses its attributes, as noundef does not hold of padding.
func (m module) passAsWords(picks func(*ir.Type) bool) {
	r := retyper{m, picks, map[*ir.Function][]*ir.Inst{}}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		switch {
		case in.Op == ir.OpRet && len(in.Operands) > 0:
			in.Operands[0] = r.convert(b, in.Operands[0], r.change(in.Operands[0].Type()))
		case in.Op == ir.OpCall && followsABI(in.Operands[0]) && r.signature(in.Elem) != in.Elem:
			return r.call(b, in)
		}
		return nil
	})
	for _, fn := range m.Functions {
		if followsABI(fn) && r.signature(fn.Sig) != fn.Sig {
			r.function(fn)
		}
		fn.Prepend(r.variables[fn])
	}
}

func followsABI(callee ir.Value) bool {
	_, isAsm := callee.(*ir.Asm)
	fn, isFunction := callee.(*ir.Function)
	return !isAsm && (!isFunction || !fn.IsIntrinsic())
}

type retyper struct {
	module
	picks     func(*ir.Type) bool
	variables map[*ir.Function][]*ir.Inst
}

func (r retyper) change(t *ir.Type) *ir.Type {
	if r.picks(t) {
		return r.wordsOf(t, r.Layout.Align(t))
	}
	return t
}

func (r retyper) signature(sig *ir.Type) *ir.Type {
	return r.Types.Func(r.change(sig.Elem), xslices.Map(sig.Fields, r.change), sig.Variadic)
}

func (r retyper) call(b builder, old *ir.Inst) ir.Value {
	sig := r.signature(old.Elem)
	call := &ir.Inst{Op: ir.OpCall, Typ: sig.Elem, Elem: sig, Operands: old.Operands, Call: old.Call, Meta: old.Meta}
	for i, t := range sig.Fields {
		call.Args()[i] = r.convert(b, call.Args()[i], t)
		if t != old.Elem.Fields[i] && i < len(call.Call.ArgAttrs) {
			call.Call.ArgAttrs[i] = nil
		}
	}
	if call.Typ != old.Typ {
		call.Call.ResultAttrs, call.Meta = nil, nil
	}
	return r.convert(b, b.add(call), old.Typ)
}

func (r retyper) function(fn *ir.Function) {
	sig := r.signature(fn.Sig)
	if sig.Elem != fn.Sig.Elem {
		fn.ResultAttrs = nil
	}
	b, converted := builder{module: r.module, fn: fn, block: &ir.Block{}}, map[ir.Value]ir.Value{}
	for i, old := range fn.Params {
		if old.Typ != sig.Fields[i] {
			fn.Params[i] = &ir.Param{Name: old.Name, Typ: sig.Fields[i]}
			converted[old] = r.convert(b, fn.Params[i], old.Typ)
		}
	}
	fn.Sig = sig
	if fn.Blocks == nil {
		delete(r.variables, fn)
		return
	}
	fn.ReplaceUses(converted)
	insertAtStart(fn, b.block.Insts)
}

// convert goes through memory.
func (r retyper) convert(b builder, v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	room := r.Types.Array(int(max(r.Layout.Size(v.Type()), r.Layout.Size(to))), ir.I8)
	variable := &ir.Inst{Op: ir.OpAlloca, Typ: r.Types.Pointer(r.Layout.AllocaSpace), Elem: room, Align: r.Layout.Align(to)}
	r.variables[b.fn] = append(r.variables[b.fn], variable)
	b.store(v, variable, variable.Align)
	return b.add(&ir.Inst{Op: ir.OpLoad, Typ: to, Operands: []ir.Value{variable}, Align: variable.Align})
}
