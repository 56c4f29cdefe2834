package writer

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// global returns the address of a variable outside any function, and writes it on first use.
func (w *writer) global(g *ir.Global) value {
	address, known := w.globals[g]
	if known && address.id != 0 {
		return address
	}
	outer := w.place
	w.place = "variable " + cmp.Or(g.Name, "with a number")
	if known {
		w.refuse("has an initial value that leads back to its own address, which SPIR-V cannot say; set it in a kernel")
	}
	if space := g.Typ.Space; space == privateSpace || space == genericSpace {
		w.refuse("is outside any function, and so must be in the global, constant or local address space")
	}
	w.globals[g] = value{}
	w.limit(len(w.globals)+len(w.variables), maxGlobals, "variables outside functions in the module", "split the program, or join some in an array")

	pointee := w.inMemory(g.Elem)
	var initial spirv.ID
	if g.Init != nil && g.Typ.Space != localSpace {
		init := w.initialValue(g.Init)
		pointee, initial = init.Type(), w.constant(init)
	}
	address = value{id: w.Variable(w.class(g.Typ.Space), w.typeOf(pointee), initial), typ: g.Typ, pointee: pointee}
	w.link(address.id, &g.Symbol, g.Init != nil)
	if g.Constant {
		w.Decorate(address.id, spec.DecorationConstant)
	}
	w.Decorate(address.id, spec.DecorationAlignment, uint32(max(g.Align, w.alignOf(g.Elem))))
	w.globals[g], w.place = address, outer
	return address
}

func (w *writer) alignOf(t *ir.Type) int64 {
	if t.Opaque {
		return 1
	}
	return w.layout.Align(t)
}

// initialValue returns a constant of a storable type that has the same bytes.
func (w *writer) initialValue(v ir.Value) ir.Value {
	c, ok := v.(*ir.Const)
	switch {
	case !ok:
		return v
	case c.Kind == ir.ConstZero, c.Kind == ir.ConstUndef, c.Kind == ir.ConstPoison:
		return ir.NewZero(w.inMemory(c.Typ))
	case c.Kind == ir.ConstString && len(c.Bytes) > longestList:
		return w.longString(c.Bytes)
	case c.Kind == ir.ConstString && c.Bytes != "":
		return c
	case !w.storable(c.Typ) && !w.onlyTooLong(c.Typ):
		if w.layout.Size(c.Typ) > maxConstantBytes {
			w.refuse("has an initial value of more than %d bytes, in a type that SPIR-V lacks; pass it in a buffer", maxConstantBytes)
		}
		bytes := make([]byte, max(1, w.layout.Size(c.Typ)))
		w.encode(bytes, c)
		return w.initialValue(ir.NewString(w.types, string(bytes)))
	case !c.Typ.IsAggregate():
		return c
	}
	return w.aggregateOf(xslices.Make(c.Typ.Members(), func(i int) ir.Value { return w.initialValue(c.Member(i)) }), c.Typ)
}

// onlyTooLong reports a packed struct that would be storable if it were nested. A sparse table is one.
func (w *writer) onlyTooLong(t *ir.Type) bool {
	return t.Packed && len(t.Fields) > 0 && !slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return !w.storable(field) })
}

// longString returns bytes as runs of 16-bit numbers. Each number takes a word, and each distinct one
// an id, so bytes would make the module twice as large, and wider numbers could use up the ids.
func (w *writer) longString(bytes string) ir.Value {
	var runs, parts []ir.Value
	for len(bytes) > 1 {
		n := min(len(bytes)/2, longestList)
		run := &ir.Const{Kind: ir.ConstString, Typ: w.types.Array(n, ir.I16), Bytes: bytes[:2*n]}
		bytes = bytes[2*n:]
		if n == longestList {
			runs = append(runs, run)
		} else {
			parts = append(parts, run)
		}
	}
	if runs != nil {
		parts = slices.Insert(parts, 0, w.aggregateOf(runs, w.types.Array(len(runs), runs[0].Type())))
	}
	if bytes != "" {
		parts = append(parts, ir.NewString(w.types, bytes))
	}
	return w.aggregateOf(parts, w.types.Struct(nil, true))
}

// aggregateOf lays members out as t does, although their types may have changed. A list that is too
// long for one instruction is nested.
func (w *writer) aggregateOf(members []ir.Value, t *ir.Type) ir.Value {
	types := ir.TypesOf(members)
	uniform := t.Kind == ir.ArrayKind && !slices.ContainsFunc(types, func(member *ir.Type) bool { return member != types[0] })
	switch {
	case uniform && len(members) <= longestList:
		return ir.NewAggregate(w.types.Array(len(members), types[0]), members...)
	case len(members) > maxFields:
	case t.Kind == ir.StructKind && slices.Equal(types, t.Fields):
		return ir.NewAggregate(t, members...)
	default:
		return w.atOffsets(members, types, t)
	}
	var runs []ir.Value
	for run := range slices.Chunk(members, maxFields) {
		runs = append(runs, w.aggregateOf(run, t))
	}
	return w.aggregateOf(runs, t)
}

// atOffsets returns some members as a packed struct, with t's padding written out, since their new types
// may lack the alignment that placed them.
func (w *writer) atOffsets(members []ir.Value, types []*ir.Type, t *ir.Type) ir.Value {
	if t.Kind == ir.ArrayKind || t.Packed {
		return ir.NewAggregate(w.types.Struct(types, true), members...)
	}
	var padded []ir.Value
	end := int64(0)
	padTo := func(offset int64) {
		if offset > end {
			padded = append(padded, ir.NewZero(w.types.Array(int(offset-end), ir.I8)))
		}
	}
	for i, member := range members {
		padTo(w.layout.Offset(t, i))
		padded, end = append(padded, member), w.layout.Offset(t, i)+w.layout.Size(member.Type())
	}
	padTo(w.layout.Size(t))
	return w.aggregateOf(padded, w.types.Struct(nil, true))
}

// encode writes a constant's bytes into memory that is zero.
func (w *writer) encode(memory []byte, v ir.Value) {
	c, ok := v.(*ir.Const)
	if !ok || c.Kind == ir.ConstExpr {
		w.refuse("has an address in an initial value whose type SPIR-V lacks; set it in a kernel")
	}
	switch c.Kind {
	case ir.ConstInt, ir.ConstFloat:
		var bytes []byte
		for _, limb := range limbsOf(c) {
			bytes = binary.LittleEndian.AppendUint64(bytes, limb)
		}
		copy(memory, bytes[:w.layout.StoreSize(c.Typ)])
	case ir.ConstAggregate, ir.ConstString, ir.ConstSplat:
		if w.packsBits(c.Typ) {
			w.refuse("has an initial value of type %s, which SPIR-V lacks", c.Typ)
		}
		for i := range c.Typ.Members() {
			w.encode(memory[w.layout.MemberOffset(c.Typ, i):], c.Member(i))
		}
	}
}

// packsBits reports a vector whose lanes have no addresses of their own.
func (w *writer) packsBits(t *ir.Type) bool { return t.Kind == ir.VectorKind && !w.storable(t.Elem) }
