package pass

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// spellOutBuiltIns says OpenCL's built-in functions in plain IR, since Vulkan has few of them. That costs a first
// build nothing, where a library would have some ten thousand overloads. Only the maths is left to the library, as scalar calls.
func (m module) spellOutBuiltIns() {
	m.replaceCalls(m.findBuiltins(hasItsShape), func(b builder, o builtins.Overload, in *ir.Inst) ir.Value {
		s, args := spelling{b, o, in}, in.Args()
		switch o.Form {
		case builtins.Extended:
			return s.extended(spec.OpenCLOp(o.Code), args)
		case builtins.Dot:
			return s.geometric(func(v [][]ir.Value) []ir.Value { return []ir.Value{s.dot(v[0], v[1])} })
		case builtins.Relation:
			// True is 1 for a scalar, and all ones in a lane of a vector.
			return s.byLane(func(x []ir.Value) ir.Value {
				return s.resize(s.relation(spec.Op(o.Code), x), in.Typ.Scalar().Bits, in.Typ.Kind == ir.VectorKind)
			})
		case builtins.SignTest:
			all := s.fold(xslices.Pick(spec.Op(o.Code) == spec.OpAll, ir.OpAnd, ir.OpOr), s.lanesOf(args[0]))
			return s.resize(s.is(all, ir.SLT, 0), in.Typ.Bits, false)
		case builtins.Conversion:
			c := o.ConversionFrom(builtins.FormatOf(o.Types[0].Base))
			return s.byLane(func(x []ir.Value) ir.Value { return s.converted(x[0], c, in.Typ.Scalar()) })
		case builtins.VectorMemory:
			return s.vectorMemory(args)
		case builtins.LegacyAtomic, builtins.Atomic:
			return s.atomic(spec.Op(o.Code), args)
		case builtins.AsyncCopy:
			return s.asyncCopy(args)
		case builtins.AddressSpace:
			return s.bySpace(args[0])
		case builtins.Group:
			if o.Scope == spec.ScopeWorkgroup {
				return s.inWorkGroup(spec.Op(o.Code), args)
			}
		}
		return nil
	})
}

// hasItsShape is false for a program's own overload that nothing defines, which the writer then refuses by name.
func hasItsShape(o builtins.Overload) bool {
	var numbers []mangle.Type
	for i, letter := range o.Letters() {
		if letter == 'x' {
			numbers = append(numbers, o.Types[i])
		}
	}
	fewestLanes := map[string]int{"cross": 3, "shuffle": 2, "shuffle2": 2}[o.Name]
	return !slices.ContainsFunc(numbers, func(t mangle.Type) bool {
		return t.Base != numbers[0].Base || t.Base == mangle.Bool || t.Lanes < fewestLanes || t.Lanes != numbers[0].Lanes && t.Lanes*numbers[0].Lanes != 0
	})
}

// A spelling writes the code of one call.
type spelling struct {
	builder
	o    builtins.Overload
	site *ir.Inst
}

func (s spelling) isSigned() bool { return s.o.Class == builtins.Signed }

// byLane gives the call's result from that for each lane of its arguments.
func (s spelling) byLane(compute func(scalars []ir.Value) ir.Value) ir.Value {
	return s.lanewise(s.site.Typ, s.site.Args(), compute)
}

func (s spelling) lanesOf(v ir.Value) []ir.Value {
	if v.Type().Kind != ir.VectorKind {
		return []ir.Value{v}
	}
	return xslices.Make(v.Type().Len, func(lane int) ir.Value { return s.emit(ir.OpExtractElement, v.Type().Elem, v, i32(lane)) })
}

// assemble is the inverse of lanesOf.
func (s spelling) assemble(lanes []ir.Value) ir.Value {
	next := -1
	return s.lanewise(s.Types.Shaped(lanes[0].Type(), len(lanes)), nil, func([]ir.Value) ir.Value {
		next++
		return lanes[next]
	})
}

func (s spelling) fold(op ir.Op, values []ir.Value) ir.Value {
	result := values[0]
	for _, v := range values[1:] {
		result = s.apply(op, result, v)
	}
	return result
}

func (s spelling) bitsOf(x ir.Value) ir.Value {
	return s.convert(ir.OpBitCast, x, s.Types.Int(x.Type().Bits))
}

// pointing matters only where pointers are typed.
func (s spelling) pointing(p ir.Value, t *ir.Type) ir.Value {
	return s.convert(ir.OpBitCast, p, s.Types.PointerTo(t, p.Type().Space))
}

func (s spelling) elementAt(t *ir.Type, p, index ir.Value) ir.Value {
	p = s.pointing(p, t)
	return s.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: p.Type(), Elem: t, Operands: []ir.Value{p, index}})
}

// nothing takes the place of a call that has no result.
func (spelling) nothing() ir.Value { return ir.NewPoison(ir.I1) }

// instruction calls the primitive that the writer makes an instruction of.
func (s spelling) instruction(op spec.Op, result *ir.Type, attrs ir.Attrs, args ...ir.Value) ir.Value {
	f := mangle.Func{Name: "__spirv_" + strings.TrimPrefix(op.String(), "Op"), Params: xslices.Map(args, func(arg ir.Value) mangle.Type {
		t := arg.Type()
		base := xslices.Pick(t == ir.I1, mangle.Bool, builtins.BaseOf(t.Format(false)))
		return mangle.Type{Base: base, Lanes: xslices.Pick(t.Kind == ir.VectorKind, t.Len, 0)}
	})}
	call := s.call(f.String(), result, args...)
	call.Callee().Attrs = attrs
	return call
}

func pureAttributes() ir.Attrs {
	return ir.Attrs{{Key: "nounwind"}, {Key: "readnone"}, {Key: "willreturn"}}
}

// extended is for the functions that OpenCL.std has.
func (s spelling) extended(op spec.OpenCLOp, args []ir.Value) ir.Value {
	switch op {
	case spec.OpenCLPrefetch:
		return s.nothing()
	case spec.OpenCLShuffle, spec.OpenCLShuffle2:
		return s.shuffled(args[:len(args)-1], args[len(args)-1])
	case spec.OpenCLSelect:
		test := xslices.Pick(s.site.Typ.Kind == ir.VectorKind, ir.SLT, ir.NE)
		return s.byLane(func(x []ir.Value) ir.Value { return s.either(s.is(x[2], test, 0), x[1], x[0]) })
	case spec.OpenCLBitselect:
		return s.byLane(func(x []ir.Value) ir.Value {
			bits := xslices.Map(x, s.bitsOf)
			changes := s.apply(ir.OpAnd, s.apply(ir.OpXor, bits[0], bits[1]), bits[2])
			return s.convert(ir.OpBitCast, s.apply(ir.OpXor, bits[0], changes), x[0].Type())
		})
	}
	// OpenCL.std numbers its instructions by section.
	switch {
	case op >= spec.OpenCLSAbs:
		return s.byLane(s.integer)
	case op >= spec.OpenCLCross:
		return s.geometric(func(v [][]ir.Value) []ir.Value { return s.onVectors(op, v) })
	case op >= spec.OpenCLFclamp:
		return s.byLane(func(x []ir.Value) ir.Value { return s.common(op, x) })
	}
	return s.scalarCalls()
}

func (s spelling) shuffled(sources []ir.Value, mask ir.Value) ir.Value {
	t := sources[0].Type()
	return s.lanewise(s.site.Typ, []ir.Value{mask}, func(x []ir.Value) ir.Value {
		index := s.resize(x[0], 32, false)
		pick := func(source ir.Value) ir.Value {
			return s.emit(ir.OpExtractElement, t.Elem, source, s.with(ir.OpURem, index, t.Len))
		}
		if len(sources) == 1 {
			return pick(sources[0])
		}
		return s.either(s.is(s.with(ir.OpAnd, index, t.Len), ir.EQ, 0), pick(sources[0]), pick(sources[1]))
	})
}

// scalarCalls calls the one overload of a maths function that the library has for a type: the scalar, with a generic pointer.
func (s spelling) scalarCalls() ir.Value {
	f, t := mangle.Func{Name: s.o.Name, Params: slices.Clone(s.o.Types)}, s.site.Typ
	last := &f.Params[len(f.Params)-1]
	for i := range f.Params {
		f.Params[i].Lanes = 0
	}
	if last.Pointer {
		*last = last.In(s.Target.Spaces.Generic)
	}
	name, lane := f.String(), 0
	if name == s.site.Callee().Name {
		return nil
	}
	return s.byLane(func(x []ir.Value) ir.Value {
		if p := &x[len(x)-1]; last.Pointer {
			second := xslices.Pick(last.Base.IsFloat(), t.Scalar(), ir.I32)
			*p = s.convert(ir.OpAddrSpaceCast, s.elementAt(second, *p, i32(lane)), s.Types.PointerTo(second, last.Space))
			lane++
		}
		call := s.callLibrary(name, t.Scalar(), x).(*ir.Inst)
		call.Flags, call.Meta, call.Call.Attrs = s.site.Flags&ir.Fast, slices.Clone(s.site.Meta), slices.Clone(s.site.Call.Attrs)
		return call
	})
}

// A routine writes a function that has branches, which a visitor of [module.expand] cannot add where it is.
type routine struct{ *spelling }

// callRoutine calls an internal function, and has its body written if this is the first call.
func (s spelling) callRoutine(name string, result *ir.Type, args []ir.Value, body func(r routine, params []ir.Value) ir.Value) ir.Value {
	call := s.call("__tricc_"+name, result, args...)
	if fn := call.Callee(); fn.Blocks == nil {
		fn.Linkage, fn.Attrs = ir.Internal, ir.Attrs{{Key: "convergent"}, {Key: "norecurse"}, {Key: "nounwind"}}
		s.builder = builder{module: s.module, fn: fn}.newBlock()
		v := body(routine{&s}, fn.Args())
		s.emit(ir.OpRet, ir.Void, xslices.Pick(result == ir.Void, nil, []ir.Value{v})...)
	}
	return call
}

func (r routine) when(condition ir.Value, body func()) {
	then, after := r.newBlock(), r.newBlock()
	r.emit(ir.OpBr, ir.Void, condition, then.block, after.block)
	r.builder = then
	body()
	r.emit(ir.OpBr, ir.Void, after.block)
	r.builder = after
}

// count loops while an index is below an end, and hands a value from each turn to the next.
func (r routine) count(first, end, step, start ir.Value, body func(index, carried ir.Value) ir.Value) ir.Value {
	head, turn, after := r.newBlock(), r.newBlock(), r.newBlock()
	index, carried := head.emit(ir.OpPhi, first.Type(), first, r.block), head.emit(ir.OpPhi, start.Type(), start, r.block)
	head.emit(ir.OpBr, ir.Void, head.compare(ir.OpICmp, ir.ULT, index, end), turn.block, after.block)
	r.emit(ir.OpBr, ir.Void, head.block)
	r.builder = turn
	next := body(index, carried)
	index.Operands, carried.Operands = append(index.Operands, r.apply(ir.OpAdd, index, step), r.block), append(carried.Operands, next, r.block)
	r.emit(ir.OpBr, ir.Void, head.block)
	r.builder = after
	return carried
}
