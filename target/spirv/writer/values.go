package writer

import (
	"cmp"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A value is a SPIR-V id together with the LLVM type that it stands for.
type value struct {
	id  spirv.ID
	typ *ir.Type
	// pointee is the storable type that a pointer points to in SPIR-V; nil means bytes. It is only
	// ever a guess: each use casts the pointer to what it needs.
	pointee *ir.Type
	// known is set for a constant without addresses.
	known *ir.Const
}

func (v value) integer() (int64, bool) {
	if v.known == nil {
		return 0, false
	}
	return ir.IntValue(v.known)
}

// as reads the same id as another type with the same representation.
func (v value) as(t *ir.Type) value { return value{id: v.id, typ: t, pointee: v.pointee} }

func (w *writer) valueType(v value) spirv.ID {
	if v.pointee != nil {
		return w.pointerType(v.typ.Space, v.pointee)
	}
	return w.typeOf(v.typ)
}

// emit writes an instruction whose result is like a given value, and whose operands are ids and then literals.
func (f *function) emit(op spec.Op, like value, operands []value, literals ...uint32) value {
	f.spend(1)
	in := spirv.Inst{Op: op, Operands: append(xslices.Map(operands, func(v value) uint32 { return uint32(v.id) }), literals...)}
	if like.typ != nil {
		in.Type = f.valueType(like)
	}
	id := f.code.Emit(in)
	if f.Vulkan != nil {
		f.noteFloats(op, id, operands)
	} else if f.isExact && f.IsInexact(&in) {
		f.SetBuildOptions(id, spirv.ExactDivision)
	}
	return value{id: id, typ: like.typ, pointee: like.pointee}
}

// op writes an instruction with a result.
func (f *function) op(op spec.Op, t *ir.Type, operands ...value) value {
	return f.emit(op, value{typ: t}, operands)
}

// do writes an instruction without one.
func (f *function) do(op spec.Op, operands ...value) { f.emit(op, value{}, operands) }

// extended writes an instruction of OpenCL.std.
func (f *function) extended(op spec.OpenCLOp, t *ir.Type, operands []value, literals ...uint32) value {
	f.limit(len(operands), maxParams, "arguments for one call of printf", "split the call")
	set := []value{{id: f.Import(spec.OpenCLStd)}, {id: spirv.ID(op)}}
	return f.emit(spec.OpExtInst, value{typ: t}, append(set, operands...), literals...)
}

// value returns an operand. Whatever is not an instruction of this function is made at each use.
func (f *function) value(v ir.Value) value {
	if in, ok := v.(*ir.Inst); ok && isCastToGeneric(in) {
		// Some uses look through the cast, and OpenCL 1.2 must then not see it at all.
		return f.instruction(in)
	}
	if local, ok := f.values[v]; ok {
		return local
	}
	switch v := v.(type) {
	case *ir.Global:
		if f.Vulkan == nil {
			return f.global(v)
		}
	case *ir.Const:
		return f.constantInFunction(v)
	case *ir.Function:
		f.refuse(takesFunctionAddress)
	}
	if f.Vulkan != nil && v.Type().Kind == ir.PointerKind {
		f.refuse(notLogical, "an address that is used as a value")
	}
	f.refuse("uses a value of type %s, which SPIR-V lacks", v.Type())
	return value{}
}

func isCastToGeneric(in *ir.Inst) bool {
	return in.Op == ir.OpAddrSpaceCast && in.Typ.Kind == ir.PointerKind && in.Typ.Space == genericSpace
}

func (f *function) operands(list []ir.Value) []value { return xslices.Map(list, f.value) }

func (f *function) constantInFunction(c *ir.Const) value {
	switch {
	case ir.IsNull(c):
		// Clang writes a null pointer as a cast of the generic one.
		return value{id: f.Null(f.typeOf(c.Typ)), typ: c.Typ, known: ir.NewZero(c.Typ)}
	case isPlain(c):
		return value{id: f.constant(c), typ: c.Typ, known: c}
	case c.Kind == ir.ConstExpr:
		return f.instruction(c.Expr)
	}
	return f.build(c.Typ, func(i int) value { return f.value(c.Member(i)) })
}

// pointing returns a pointer as one to a given type.
func (f *function) pointing(p value, pointee *ir.Type) value {
	cast := value{id: p.id, typ: p.typ, pointee: pointee}
	switch {
	case p.typ.Kind != ir.PointerKind:
		return p
	case f.typeOf(cmp.Or(p.pointee, ir.I8)) == f.typeOf(cmp.Or(pointee, ir.I8)):
	case p.known != nil:
		cast.id, cast.known = f.Null(f.valueType(cast)), p.known
	default:
		return f.emit(spec.OpBitcast, cast, []value{p})
	}
	return cast
}

// plain returns a value in the form that memory and aggregates hold.
func (f *function) plain(v value) value { return f.pointing(v, nil) }

// member returns a lane of a vector, or a member of an array or a struct.
func (f *function) member(v value, i int) value {
	switch t := v.typ.Member(i); {
	case v.known != nil:
		return f.value(v.known.Member(i))
	case v.typ.Kind == ir.VectorKind && v.typ.Len == 1:
		return v.as(t)
	case f.lanes[v.id] != nil:
		return f.lanes[v.id][i].as(t)
	default:
		return f.emit(spec.OpCompositeExtract, value{typ: t}, []value{v}, uint32(i))
	}
}

func (f *function) members(t *ir.Type) int {
	if t.Members() > maxMembers {
		f.refuse("works on a value of type %s, and tricc takes apart none with more than %d members", t, maxMembers)
	}
	return t.Members()
}

// build returns a vector, array or struct of the given members.
func (f *function) build(t *ir.Type, member func(i int) value) value {
	parts := make([]value, f.members(t))
	for i := range parts {
		f.spend(1)
		parts[i] = f.plain(member(i))
	}
	switch {
	case len(parts) == 0:
		return value{id: f.Null(f.typeOf(t)), typ: t}
	case len(parts) == 1 && t.Kind == ir.VectorKind:
		return parts[0].as(t)
	}
	whole := f.op(spec.OpCompositeConstruct, t, parts...)
	if f.lanes != nil && t.Kind == ir.VectorKind {
		f.lanes[whole.id] = parts
	}
	return whole
}

// perLane builds a vector from the lanes of some operands. A scalar operand serves every lane.
func (f *function) perLane(t *ir.Type, operands []value, compute func(lane []value) value) value {
	return f.build(t, func(i int) value {
		return compute(xslices.Map(operands, func(operand value) value {
			if operand.typ.Kind == ir.VectorKind {
				return f.member(operand, i)
			}
			return operand
		}))
	})
}

// splat repeats a scalar to the length of a vector, and leaves anything else as it is.
func (f *function) splat(v value, shape *ir.Type) value {
	if shape.Kind != ir.VectorKind || v.typ.Kind == ir.VectorKind {
		return v
	}
	t := f.types.Vector(shape.Len, v.typ)
	if v.known != nil {
		return f.splatConstant(t, v.known)
	}
	return f.build(t, func(int) value { return v })
}

// choose is LLVM's select. SPIR-V 1.0 has it only for scalars, and for vectors lane by lane.
func (f *function) choose(condition, a, b value) value {
	switch t := a.typ; {
	case condition.known != nil && condition.known.Kind == ir.ConstInt:
		if condition.known.Bits != 0 {
			return a
		}
		return b
	case f.isSplit(t):
		return f.perLane(t, []value{condition, a, b}, func(v []value) value { return f.choose(v[0], v[1], v[2]) })
	case t.IsAggregate():
		return f.build(t, func(i int) value { return f.choose(condition, f.member(a, i), f.member(b, i)) })
	case isWide(t):
		return f.limbwise(a, b, func(x, y value) value { return f.choose(condition, x, y) })
	case t.Kind == ir.TargetKind:
		return f.branchFor(condition, a, b)
	case a.known != nil:
		a = f.pointing(a, b.pointee)
	}
	return f.emit(spec.OpSelect, a, []value{f.splat(condition, a.typ), a, f.pointing(b, a.pointee)})
}
