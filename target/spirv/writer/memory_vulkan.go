package writer

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

var logicalClasses = map[int]spec.StorageClass{
	shader.Function: spec.StorageClassFunction, shader.Private: spec.StorageClassPrivate, shader.Workgroup: spec.StorageClassWorkgroup,
	shader.Physical: spec.StorageClassPhysicalStorageBuffer, shader.StorageBuffer: spec.StorageClassStorageBuffer,
	shader.Uniform: spec.StorageClassUniform, shader.PushConstant: spec.StorageClassPushConstant,
}

// A reference is a pointer that is made for one access, so that none passes from block to block.
type reference struct {
	value
	class spec.StorageClass
}

func isOwn(class spec.StorageClass) bool {
	return class == spec.StorageClassFunction || class == spec.StorageClassPrivate
}

// isLaidOut reports the memory whose types must say where their members lie. No other may.
func isLaidOut(class spec.StorageClass) bool {
	return !isOwn(class) && class != spec.StorageClassWorkgroup
}

// isAddressing reports an instruction that is written where its result is used.
func isAddressing(in *ir.Inst) bool { return in.Op == ir.OpGetElementPtr || in.Op == ir.OpIntToPtr }

// exactType returns a number or a vector at its own width, and not in a container.
func (w *writer) exactType(t *ir.Type) spirv.ID {
	if w.Vulkan != nil && (t.Scalar() == ir.I8 || t.Scalar() == ir.I16) {
		return w.Vector(w.Int(t.Scalar().Bits), t.Lanes())
	}
	return w.typeOf(t)
}

func (f *function) fromExact(v value) value {
	if f.exactType(v.typ) == f.typeOf(v.typ) {
		return v
	}
	return f.op(spec.OpUConvert, v.typ, v)
}

func (f *function) toExact(v value) value {
	if f.exactType(v.typ) == f.typeOf(v.typ) {
		return v
	}
	return value{id: f.code.Value(spec.OpUConvert, f.exactType(v.typ), v.id), typ: v.typ}
}

// typeIn returns the type that stands for t in a storage class. A work-item's own memory holds values as they are.
func (w *writer) typeIn(class spec.StorageClass, t *ir.Type) spirv.ID {
	switch {
	case isOwn(class):
		return w.typeOf(t)
	case !t.IsAggregate() && !w.isSplit(t):
		return w.exactType(t)
	case isLaidOut(class):
		if w.laidOut[t] == 0 {
			w.laidOut[t] = w.layOut(class, t)
		}
		return w.laidOut[t]
	case t.Kind == ir.StructKind:
		return w.Type(spec.OpTypeStruct, spirv.Words(w.fieldsIn(class, t)...)...)
	}
	return w.Array(w.typeIn(class, t.Elem), uint64(max(t.Len, 1)))
}

func (w *writer) fieldsIn(class spec.StorageClass, t *ir.Type) []spirv.ID {
	return xslices.Map(t.Fields, func(field *ir.Type) spirv.ID { return w.typeIn(class, field) })
}

func (w *writer) layOut(class spec.StorageClass, t *ir.Type, decorations ...spirv.Decoration) spirv.ID {
	if t.Kind == ir.StructKind {
		for i := range t.Fields {
			decorations = append(decorations, spirv.Decoration{Kind: spec.DecorationOffset, Operands: []uint32{uint32(w.layout.Offset(t, i))}, OfMember: true, Member: uint32(i)})
		}
		return w.Intern(spirv.Inst{Op: spec.OpTypeStruct, Operands: spirv.Words(w.fieldsIn(class, t)...)}, decorations...)
	}
	in := spirv.Inst{Op: spec.OpTypeRuntimeArray, Operands: spirv.Words(w.typeIn(class, t.Elem))}
	if t.Len > 0 {
		in.Op, in.Operands = spec.OpTypeArray, append(in.Operands, uint32(w.Uint32(uint32(t.Len))))
	}
	return w.Intern(in, spirv.Decoration{Kind: spec.DecorationArrayStride, Operands: []uint32{uint32(w.layout.Size(t.Elem))}})
}

// block returns the struct that the host's memory must be: t itself, or one that has only t.
func (w *writer) block(class spec.StorageClass, t *ir.Type, decorations ...spirv.Decoration) spirv.ID {
	if t.Kind != ir.StructKind {
		t = w.types.Struct([]*ir.Type{t}, false)
	}
	return w.layOut(class, t, append(decorations, spirv.Decoration{Kind: spec.DecorationBlock})...)
}

// logicalVariable returns a variable outside any function, and writes it on first use.
func (w *writer) logicalVariable(g *ir.Global) reference {
	class := logicalClasses[g.Typ.Space]
	if class == spec.StorageClassFunction {
		class = spec.StorageClassPrivate
	}
	if known, ok := w.globals[g]; ok {
		return reference{known, class}
	}
	outer, resource := w.place, w.program.Variables[g]
	w.place = "variable " + cmp.Or(g.Name, "with a number")
	w.limit(len(w.globals)+len(w.variables), maxGlobals, "variables outside functions in the module", "split the program, or join some in an array")
	var id spirv.ID
	switch {
	case class == spec.StorageClassPrivate:
		id = w.Variable(class, w.typeOf(g.Elem), w.privateValue(g))
	case class == spec.StorageClassWorkgroup && resource != nil && resource.Length != nil:
		element := g.Elem.Elem
		id = w.Variable(class, w.Type(spec.OpTypeArray, spirv.Words(w.typeIn(class, element), w.chosenLength(resource.Length, w.layout.Size(element)))...), 0)
	case class == spec.StorageClassWorkgroup:
		id = w.Variable(class, w.typeIn(class, g.Elem), 0)
	case class == spec.StorageClassPushConstant:
		id = w.Variable(class, w.block(class, g.Elem), 0)
	case resource != nil && (class == spec.StorageClassStorageBuffer || class == spec.StorageClassUniform):
		id = w.Variable(class, w.block(class, g.Elem), 0)
		w.bind(id, class, resource)
	default:
		w.refuse(notLogical, "its place in memory")
	}
	if g.Name != "" {
		w.SetName(id, g.Name)
	}
	w.globals[g], w.place = value{id: id, typ: g.Typ, pointee: g.Elem}, outer
	return reference{w.globals[g], class}
}

func (w *writer) privateValue(g *ir.Global) spirv.ID {
	c, _ := g.Init.(*ir.Const)
	switch {
	case g.Init == nil, c != nil && (c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison):
		return 0
	case !isPlain(g.Init):
		w.refuse(notLogical, "an address for its initial value")
	case c.Kind != ir.ConstZero:
		w.limit(c.Typ.Members(), longestList, "members for one constant", "pass it in a buffer")
	}
	return w.constant(c)
}

// chosenLength returns how many elements of a size cover the local memory that the host asks for.
func (w *writer) chosenLength(length *shader.Length, size int64) spirv.ID {
	n := w.hostConstant(length.SpecID, 1).id
	with := func(op spec.Op, operand int64) {
		n = w.Intern(spirv.Inst{Op: spec.OpSpecConstantOp, Type: w.Int(32), Operands: []uint32{uint32(op), uint32(n), uint32(w.Uint32(uint32(operand)))}})
	}
	if length.Unit != size {
		with(spec.OpIMul, length.Unit)
		with(spec.OpIAdd, size-1)
		with(spec.OpUDiv, size)
	}
	return n
}

func (w *writer) bind(id spirv.ID, class spec.StorageClass, r *shader.Resource) {
	w.Decorate(id, spec.DecorationDescriptorSet, r.Set)
	w.Decorate(id, spec.DecorationBinding, r.Binding)
	if class == spec.StorageClassUniform {
		return
	}
	if r.Constant { // as drivers take it of the memory, and move loads past stores through other bindings
		w.Decorate(id, spec.DecorationNonWritable)
	}
	// SPIR-V takes variables to be apart, and a host may pass one buffer twice.
	w.Decorate(id, xslices.Pick(r.Restrict && w.views[r] == 1, spec.DecorationRestrict, spec.DecorationAliased))
}

// reference returns a pointer to the t that lies at an address.
func (f *function) reference(address ir.Value, t *ir.Type, isCoherent bool) reference {
	base, path := address, []ir.Value(nil)
	switch in := ir.Definition(address); {
	case in == nil:
	case in.Op == ir.OpIntToPtr && in.Typ.Space == shader.Physical && f.size == ir.I64:
		return f.physical(f.resize(f.value(in.Operands[0]), 64, false), t, isCoherent)
	case in.Op == ir.OpGetElementPtr && len(in.Operands) > 1:
		if base, path = in.Operands[0], in.Operands[2:]; in.Elem != contentsOf(base) || !isZero(in.Operands[1]) {
			f.refuse(notLogical, "an address that is computed in other terms than its variable's")
		}
	}
	r := reference{f.values[base], spec.StorageClassFunction}
	if g, ok := base.(*ir.Global); ok {
		r = f.logicalVariable(g)
		if isCoherent && r.class == spec.StorageClassStorageBuffer && !f.Has(r.id, spec.DecorationCoherent) && !f.program.Variables[g].Constant {
			f.Decorate(r.id, spec.DecorationCoherent)
		}
	} else if r.pointee == nil {
		f.refuse(notLogical, "an address that leads into no one variable")
	}
	chain := []spirv.ID{r.id}
	if isLaidOut(r.class) && r.pointee.Kind != ir.StructKind {
		chain = append(chain, f.Uint32(0))
	}
	for _, index := range path {
		field := 0
		if r.pointee.Kind == ir.StructKind {
			field, _ = ir.FieldIndex(index)
		}
		chain, r.pointee = append(chain, f.resize(f.value(index), 32, true).id), r.pointee.Member(field)
	}
	for ; r.pointee != t; r.pointee = r.pointee.Member(0) {
		if !r.pointee.IsAggregate() && r.pointee.Kind != ir.VectorKind {
			f.refuse(notLogical, "an access of "+t.String()+" to a variable of "+r.pointee.String())
		}
		chain = append(chain, f.Uint32(0))
	}
	if len(chain) > 1 {
		f.spend(1)
		r.id = f.code.Value(spec.OpAccessChain, f.Pointer(r.class, f.typeIn(r.class, t)), chain...)
	}
	return r
}

func isZero(v ir.Value) bool {
	n, known := ir.IntValue(v)
	return known && n == 0
}

// contentsOf returns the type of a variable, or nil for any other value.
func contentsOf(v ir.Value) *ir.Type {
	if g, ok := v.(*ir.Global); ok {
		return g.Elem
	} else if in := ir.Definition(v); in != nil && in.Op == ir.OpAlloca {
		return in.Elem
	}
	return nil
}

// physical makes a pointer of an address. Only a member of a block can be said to be coherent.
func (f *function) physical(address value, t *ir.Type, isCoherent bool) reference {
	const class = spec.StorageClassPhysicalStorageBuffer
	f.spend(2)
	r := reference{value{typ: f.types.Pointer(shader.Physical), pointee: t}, class}
	if pointer := f.Pointer(class, f.typeIn(class, t)); isCoherent {
		block := f.block(class, t, spirv.Decoration{Kind: spec.DecorationCoherent, OfMember: true})
		r.id = f.code.Value(spec.OpAccessChain, pointer, f.code.Value(spec.OpConvertUToPtr, f.Pointer(class, block), address.id), f.Uint32(0))
	} else {
		r.id = f.code.Value(spec.OpConvertUToPtr, pointer, address.id)
	}
	return r
}

// logicalAccess translates a load or a store that is not atomic.
func (f *function) logicalAccess(in *ir.Inst) value {
	address, operands, t := partsOfAccess(in)
	a := access{volatile: in.Flags.Has(ir.Volatile)}
	r := f.reference(address, t, a.volatile || f.facts.isCoherent && in.Meta.Get("invariant.load") == nil)
	if isOwn(r.class) {
		return f.accessAs(r, f.typeOf(t), a, f.operands(operands))
	}
	if r.class == spec.StorageClassPhysicalStorageBuffer {
		a.align = cmp.Or(in.Align, f.layout.Align(t))
	}
	if t.IsAggregate() || f.isSplit(t) || !slices.Contains([]int{8, 16, 32, 64}, t.Scalar().Bits) || 0 < a.align && a.align < f.layout.Size(t.Scalar()) {
		f.refuse(notLogical, "an access of "+t.String())
	}
	if in.Op == ir.OpStore {
		return f.accessAs(r, 0, a, []value{f.toExact(f.value(operands[0]))})
	}
	return f.fromExact(f.accessAs(r, f.exactType(t), a, nil))
}

// accessAs stores a value, or if there is none, loads one of a type.
func (f *function) accessAs(r reference, typ spirv.ID, a access, stored []value) value {
	if len(stored) > 0 {
		return f.emit(spec.OpStore, value{}, []value{r.value, stored[0]}, a.operands()...)
	}
	f.spend(1)
	return value{id: f.code.Emit(spirv.Inst{Op: spec.OpLoad, Type: typ, Operands: append(spirv.Words(r.id), a.operands()...)}), typ: r.pointee}
}
