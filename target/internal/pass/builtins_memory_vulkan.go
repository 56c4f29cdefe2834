package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// The bits of cl_mem_fence_flags.
const (
	localFence  = 1
	globalFence = 2
)

// vectorMemory is for vload, vstore and their forms for halves, which move only bits and so need no Float16.
func (s spelling) vectorMemory(args []ir.Value) ir.Value {
	index, p, isLoad := args[len(args)-2], args[len(args)-1], len(args) == 2
	element := xslices.Pick(isLoad, s.site.Typ, args[0].Type()).Scalar()
	asHalves, isAligned := strings.Contains(s.o.Name, "_half"), strings.Contains(s.o.Name, "a_half")
	if asHalves {
		element = ir.I16
	}
	// Only an aligned vector is moved whole. One of three then has the room of four.
	stride, piece := s.o.Lanes, element
	if isAligned && s.o.Lanes == 3 {
		stride = 4
	} else if isAligned {
		piece = s.Types.Shaped(element, s.o.Lanes)
	}
	p = s.elementAt(element, p, s.with(ir.OpMul, index, stride))
	from := func(lane int) ir.Value { return s.pointing(s.elementAt(element, p, i32(lane)), piece) }
	if isLoad {
		var lanes []ir.Value
		for len(lanes) < s.o.Lanes {
			lanes = append(lanes, s.lanesOf(s.emit(ir.OpLoad, piece, from(len(lanes))))...)
		}
		if asHalves {
			lanes = xslices.Map(lanes, s.halfBitsToFloat)
		}
		return s.assemble(lanes)
	}
	lanes := s.lanesOf(args[0])
	if half := ir.Half.Format(true); asHalves {
		lanes = xslices.Map(lanes, func(x ir.Value) ir.Value { return s.narrowedBits(x, half, s.o.ConversionFrom(half).Rounding) })
	}
	for i := 0; i < len(lanes); i += piece.Lanes() {
		s.store(s.assemble(lanes[i:i+piece.Lanes()]), from(i), 0)
	}
	return s.nothing()
}

// bySpace is to_global and its like, and get_fence. The pass logical-pointers answers the question.
func (s spelling) bySpace(p ir.Value) ir.Value {
	space := s.call("__tricc_space_of", ir.I32, s.convert(ir.OpAddrSpaceCast, p, s.Types.PointerTo(ir.I8, s.Target.Spaces.Generic)))
	space.Callee().Attrs = pureAttributes()
	if t := s.site.Typ; t.Kind == ir.PointerKind {
		return s.either(s.is(space, ir.EQ, t.Space), s.convert(ir.OpAddrSpaceCast, p, t), ir.NewZero(t))
	}
	return s.either(s.is(space, ir.EQ, s.Target.Spaces.Local), i32(localFence), i32(globalFence))
}

// atomic turns a function into LLVM's instruction, which works on the bits of a float.
func (s spelling) atomic(op spec.Op, args []ir.Value) ir.Value {
	if op == spec.OpStore {
		s.store(args[1], args[0], 0)
		return s.nothing()
	}
	word := s.Types.Int(s.o.Types[0].Base.Bits())
	p, in := s.pointing(args[0], word), &ir.Inst{Op: ir.OpAtomicRMW, Typ: word, Align: s.Layout.Size(word)}
	s.order(in, op, p, args[s.o.Needs():])
	var operand ir.Value = ir.NewInt(word, 1)
	if s.o.Needs() > 1 {
		operand = s.bitsOf(args[s.o.Needs()-1])
	}
	switch op {
	case spec.OpAtomicLoad:
		in.Op, in.Operands, in.Ordering = ir.OpLoad, []ir.Value{p}, orderingOfLoad(in.Ordering)
		return s.convert(ir.OpBitCast, s.add(in), s.site.Typ)
	case spec.OpAtomicStore, spec.OpAtomicFlagClear:
		in.Op, in.Typ, in.Operands = ir.OpStore, ir.Void, []ir.Value{xslices.Pick(op == spec.OpAtomicStore, operand, like(operand, 0)), p}
		in.Ordering = xslices.Pick(in.Ordering == ir.Acquire || in.Ordering == ir.AcqRel, ir.Release, in.Ordering)
		return s.add(in)
	case spec.OpAtomicCompareExchange:
		return s.compareExchange(in, p, args[1], operand)
	case spec.OpAtomicFlagTestAndSet:
		in.RMW, in.Operands = ir.RMWXchg, []ir.Value{p, operand}
		return s.resize(s.is(s.add(in), ir.NE, 0), s.site.Typ.Bits, false)
	case spec.OpAtomicIIncrement:
		op = spec.OpAtomicIAdd
	case spec.OpAtomicIDecrement:
		op = spec.OpAtomicISub
	}
	in.RMW, in.Operands = ir.RMWOp(slices.Index(builtins.Updates[:], op)), []ir.Value{p, operand}
	return s.convert(ir.OpBitCast, s.add(in), s.site.Typ)
}

// order gives an instruction the orderings and the scope that follow a function's operands.
func (s spelling) order(in *ir.Inst, op spec.Op, p ir.Value, explicit []ir.Value) {
	failure := explicit
	if op == spec.OpAtomicCompareExchange && len(explicit) > 1 {
		explicit, failure = slices.Concat(explicit[:1], explicit[2:]), explicit[1:]
	}
	in.Ordering, in.Scope = s.orderAndScope(explicit)
	onFailure, _ := s.orderAndScope(failure)
	if s.o.Form == builtins.LegacyAtomic {
		in.Ordering, onFailure = ir.Monotonic, ir.Monotonic
	}
	if op == spec.OpAtomicCompareExchange {
		in.FailOrdering = orderingOfLoad(onFailure)
	}
	if p.Type().Space == s.Target.Spaces.Local {
		in.Scope = builtins.SyncScopes[spec.ScopeWorkgroup]
	}
}

func orderingOfLoad(o ir.Ordering) ir.Ordering {
	return xslices.Pick(o == ir.Release || o == ir.AcqRel, ir.Acquire, o)
}

// compareExchange takes the expected value, or for C11's function a pointer to it.
func (s spelling) compareExchange(in *ir.Inst, p, expected, replacement ir.Value) ir.Value {
	wanted := expected
	if s.o.Form == builtins.Atomic {
		wanted = s.emit(ir.OpLoad, s.site.Args()[2].Type(), expected)
	}
	in.Op, in.Operands = ir.OpCmpXchg, []ir.Value{p, s.bitsOf(wanted), replacement}
	in.Typ = s.Types.Struct([]*ir.Type{in.Typ, ir.I1}, false)
	s.add(in)
	part := func(i int) ir.Value {
		return s.add(&ir.Inst{Op: ir.OpExtractValue, Typ: in.Typ.Member(i), Operands: []ir.Value{in}, Indices: []int{i}})
	}
	old := s.convert(ir.OpBitCast, part(0), wanted.Type())
	if s.o.Form == builtins.LegacyAtomic {
		return old
	}
	// After a success, the place of the expected value may belong to another work-item.
	name, exchanged := fmt.Sprint("store_unless.", old.Type(), ".", expected.Type().Space), part(1)
	s.callRoutine(name, ir.Void, []ir.Value{exchanged, old, expected}, func(r routine, params []ir.Value) ir.Value {
		r.when(r.is(params[0], ir.EQ, 0), func() { r.store(params[1], params[2], 0) })
		return nil
	})
	return s.resize(exchanged, s.site.Typ.Bits, false)
}

// asyncCopy has the work-group share the copying out at once. Waiting is then a barrier, and no event means anything.
func (s spelling) asyncCopy(args []ir.Value) ir.Value {
	if spec.Op(s.o.Code) == spec.OpGroupWaitEvents {
		return s.barrier(localFence | globalFence)
	}
	pointee := s.o.Types[0]
	t := s.Types.Int(pointee.Base.Bits())
	if pointee.Base.IsFloat() {
		t = map[int]*ir.Type{16: ir.Half, 32: ir.Float, 64: ir.Double}[t.Bits]
	}
	// A vector of three is copied as one of four.
	t = s.Types.Shaped(t, xslices.Pick(pointee.Lanes == 3, 4, max(pointee.Lanes, 1)))
	stride, toLocal := xslices.Pick(len(args) == 5, args[3], like(args[2], 1)), args[0].Type().Space == s.Target.Spaces.Local
	name := fmt.Sprint("copy.", pointee.Base, t.Lanes(), ".", args[0].Type().Space, args[1].Type().Space)
	s.callRoutine(name, ir.Void, []ir.Value{s.pointing(args[0], t), s.pointing(args[1], t), args[2], stride}, func(r routine, params []ir.Value) ir.Value {
		bits := stride.Type().Bits
		return r.count(r.resize(r.localID(), bits, false), params[2], r.resize(r.workGroupSize(), bits, false), r.nothing(), func(i, none ir.Value) ir.Value {
			far := r.apply(ir.OpMul, i, params[3])
			x := r.emit(ir.OpLoad, t, r.elementAt(t, params[1], xslices.Pick(toLocal, far, i)))
			r.store(x, r.elementAt(t, params[0], xslices.Pick(toLocal, i, far)), 0)
			return none
		})
	})
	return args[len(args)-1]
}
