package pass

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// lowerSubGroups spells out the sub-group functions that the device libraries lack, on the few primitives of the
// supplement's lane_primitives.cl. A sub-group is a wave, or if its kernel requires so an aligned part of one.
func (m module) lowerSubGroups() error {
	if !m.hasSupplement() {
		return nil
	}
	found := m.findBuiltins(involvesSubGroup)
	sizes, err := m.spreadSizes(found)
	if err != nil {
		return err
	}
	m.replaceCalls(found, func(b builder, o builtins.Overload, in *ir.Inst) ir.Value {
		g := subGroup{builder: b, required: sizes[b.fn], size: cmp.Or(sizes[b.fn], m.waveSize()), mask: m.Types.Int(m.waveSize())}
		if g.isInLibrary(o, in) {
			return nil
		}
		if g.size > m.waveSize() {
			return b.numberInGroup(o, g.size)
		}
		g.lane = b.callConvergent("__tricc_lane_id", ir.I32)
		g.id, g.first = b.with(ir.OpAnd, g.lane, g.size-1), b.with(ir.OpAnd, g.lane, -g.size)
		switch o.Form {
		case builtins.Variable:
			return g.variable(spec.BuiltIn(o.Code), in.Typ)
		case builtins.Barrier:
			args := slices.Concat(in.Args(), []ir.Value{i32(subGroupScope)})
			return b.callConvergent("__tricc_barrier_among", ir.Void, g.everyone(), args[0], args[1])
		case builtins.Group:
			return g.uniform(o, in.Args())
		}
		v := g.nonUniform(o, in.Args(), in.Typ)
		return b.convert(ir.OpZExt, v, in.Typ)
	})
	return nil
}

// numberInGroup returns the id of a sub-group, or that in one, where each is so many work-items in a row.
func (b builder) numberInGroup(o builtins.Overload, size int) ir.Value {
	item := b.resize(b.callOpenCL("get_local_linear_id", b.Types.Int(b.Target.PointerBits), nil), 32, false)
	return b.with(xslices.Pick(spec.BuiltIn(o.Code) == spec.BuiltInSubgroupId, ir.OpUDiv, ir.OpURem), item, size)
}

func involvesSubGroup(o builtins.Overload) bool {
	return o.Scope == spec.ScopeSubgroup || strings.Contains(o.Name, "sub_group") && o.Form != builtins.Clock
}

// subGroupScope is OpenCL C's memory_scope_sub_group.
const subGroupScope = 4

// A subGroup writes the code of one call.
type subGroup struct {
	builder
	// required is 0 if the kernel leaves the size open.
	required, size int
	// mask is the type with a bit for each lane of the wave.
	mask *ir.Type
	// lane is the work-item's place in the wave, id that in its sub-group, and first the sub-group's first lane.
	lane, id, first ir.Value
}

func (g subGroup) isWave() bool { return g.size == g.mask.Bits }

func (g subGroup) isInLibrary(o builtins.Overload, in *ir.Inst) bool {
	switch o.Form {
	case builtins.Variable:
		return g.isWave() && in.Typ == ir.I32 && (g.required == 0 || spec.BuiltIn(o.Code) != spec.BuiltInSubgroupMaxSize)
	case builtins.Barrier:
		return g.isWave() || g.Target.Family == target.AMDGPU // whose lanes run in step
	case builtins.IntelShuffle, builtins.IntelBlock, builtins.Untranslated: // only their addresses are left, or they are the user's own
		return true
	case builtins.Group:
		isKhronos := strings.HasPrefix(mangle.BaseName(in.Callee().Name), "sub_group")
		return g.isWave() && isKhronos && !isBeyondLibraries(spec.Op(o.Code)) && (in.Typ.Kind == ir.FloatKind || in.Typ.Kind == ir.IntKind && in.Typ.Bits >= 32)
	}
	return false
}

func (g subGroup) variable(which spec.BuiltIn, t *ir.Type) ir.Value {
	switch which {
	case spec.BuiltInSubgroupLocalInvocationId:
		return g.id
	case spec.BuiltInSubgroupSize:
		return g.population()
	case spec.BuiltInSubgroupMaxSize:
		return g.maxSize()
	case spec.BuiltInSubgroupId:
		return g.apply(ir.OpAdd, g.with(ir.OpMul, g.query("get_sub_group_id"), g.mask.Bits/g.size), g.with(ir.OpUDiv, g.lane, g.size))
	case spec.BuiltInNumSubgroups:
		return g.countIn("get_local_size")
	case spec.BuiltInNumEnqueuedSubgroups:
		return g.countIn("get_enqueued_local_size")
	case spec.BuiltInSubgroupEqMask:
		return g.asBallot(g.bit(g.id), t)
	case spec.BuiltInSubgroupLtMask:
		return g.asBallot(g.below(g.id), t)
	case spec.BuiltInSubgroupLeMask:
		return g.asBallot(g.upTo(g.id), t)
	case spec.BuiltInSubgroupGeMask:
		return g.asBallot(g.apply(ir.OpXor, g.lowest(g.maxSize()), g.below(g.id)), t)
	}
	return g.asBallot(g.apply(ir.OpXor, g.lowest(g.maxSize()), g.upTo(g.id)), t)
}

// population is less than the size in the last sub-group of some work-groups.
func (g subGroup) population() ir.Value {
	return g.intrinsic("umin", g.apply(ir.OpSub, g.query("get_sub_group_size"), g.first), i32(g.size))
}

func (g subGroup) maxSize() ir.Value {
	if g.required != 0 {
		return i32(g.required)
	}
	return g.query("get_max_sub_group_size")
}

// countIn returns the number of sub-groups in a work-group whose sides a function gives.
func (g subGroup) countIn(sides string) ir.Value {
	var items ir.Value = i32(1)
	for dimension := range 3 {
		side := g.callOpenCL(sides, g.Types.Int(g.Target.PointerBits), []mangle.Base{mangle.UInt}, i32(dimension))
		items = g.apply(ir.OpMul, items, g.resize(side, 32, false))
	}
	return g.with(ir.OpUDiv, g.with(ir.OpAdd, items, g.size-1), g.size)
}

// uniform is for the functions that all of a sub-group call.
func (g subGroup) uniform(o builtins.Overload, args []ir.Value) ir.Value {
	op, x := spec.Op(o.Code), args[0]
	if op == spec.OpGroupBroadcast && g.isWave() {
		return g.byWords(x, func(word ir.Value) ir.Value {
			return g.callOpenCL("sub_group_broadcast", ir.I32, []mangle.Base{mangle.UInt, mangle.UInt}, word, args[1])
		})
	}
	p := party{g, g.everyone()}
	switch op {
	case spec.OpGroupBroadcast:
		return p.read(x, g.laneOf(args[1]))
	case spec.OpGroupAny, spec.OpGroupAll:
		return g.resize(p.holds(op == spec.OpGroupAll, g.is(x, ir.NE, 0)), 32, false)
	}
	return p.scanAll(operatorOf(op, x.Type()), o.Operation, x)
}

// nonUniform is for those that only some may call. It returns a predicate as a bit.
func (g subGroup) nonUniform(o builtins.Overload, args []ir.Value, result *ir.Type) ir.Value {
	op := spec.Op(o.Code)
	if strings.HasPrefix(o.Params, "u") {
		return g.examineBallot(op, o.Operation, args)
	}
	p := party{g, g.apply(ir.OpAnd, g.callConvergent(activeLanes, g.mask), g.around(i32(g.size)))}
	if op == spec.OpGroupNonUniformElect {
		return g.compare(ir.OpICmp, ir.EQ, g.lane, g.firstOf(p.lanes))
	}
	x := args[0]
	if o.TakesPredicate() {
		x = g.is(x, ir.NE, 0)
	}
	switch op {
	case spec.OpGroupNonUniformAny, spec.OpGroupNonUniformAll:
		return p.holds(op == spec.OpGroupNonUniformAll, x)
	case spec.OpGroupNonUniformAllEqual:
		isFloat := x.Type().Kind == ir.FloatKind
		return p.holds(true, g.compare(xslices.Pick(isFloat, ir.OpFCmp, ir.OpICmp), xslices.Pick(isFloat, ir.FOEQ, ir.EQ), x, p.read(x, g.firstOf(p.lanes))))
	case spec.OpGroupNonUniformBallot:
		return g.asBallot(g.apply(ir.OpLShr, p.ballot(x), g.asMask(g.first)), result)
	case spec.OpGroupNonUniformBroadcastFirst:
		return p.read(x, g.firstOf(p.lanes))
	case spec.OpGroupNonUniformBroadcast, spec.OpGroupNonUniformShuffle:
		return p.read(x, g.laneOf(args[1]))
	case spec.OpGroupNonUniformShuffleXor:
		return p.read(x, g.laneOf(g.apply(ir.OpXor, g.id, args[1])))
	case spec.OpGroupNonUniformShuffleUp:
		return p.read(x, g.laneOf(g.apply(ir.OpSub, g.id, args[1])))
	case spec.OpGroupNonUniformShuffleDown:
		return p.read(x, g.laneOf(g.apply(ir.OpAdd, g.id, args[1])))
	}
	cluster := ir.Value(i32(g.size))
	if len(args) == 2 {
		cluster = args[1]
	}
	return p.scanSome(operatorOf(op, x.Type()), o.Operation, x, cluster)
}

// examineBallot is for the functions that only look at the bits of one.
func (g subGroup) examineBallot(op spec.Op, operation spec.GroupOperation, args []ir.Value) ir.Value {
	masks := g.convert(ir.OpBitCast, args[0], g.Types.Vector(ballotBits/g.mask.Bits, g.mask))
	bits := ir.Value(g.emit(ir.OpExtractElement, g.mask, masks, i32(0)))
	only := func(these ir.Value) ir.Value { return g.apply(ir.OpAnd, bits, these) }
	switch {
	case op == spec.OpGroupNonUniformInverseBallot:
		return g.is(only(g.bit(g.id)), ir.NE, 0)
	case op == spec.OpGroupNonUniformBallotBitExtract:
		return g.is(only(g.bit(g.with(ir.OpAnd, args[1], g.mask.Bits-1))), ir.NE, 0)
	case op == spec.OpGroupNonUniformBallotFindLSB:
		return g.firstOf(bits)
	case op == spec.OpGroupNonUniformBallotFindMSB:
		return g.lastOf(only(g.lowest(g.maxSize())))
	case operation == spec.GroupOperationInclusiveScan:
		bits = only(g.upTo(g.id))
	case operation == spec.GroupOperationExclusiveScan:
		bits = only(g.below(g.id))
	default:
		bits = only(g.lowest(g.maxSize()))
	}
	return g.resize(g.intrinsic("ctpop", bits), 32, false)
}

const ballotBits = 128

func (g subGroup) asBallot(mask ir.Value, t *ir.Type) ir.Value {
	masks := g.Types.Vector(ballotBits/g.mask.Bits, g.mask)
	return g.convert(ir.OpBitCast, g.emit(ir.OpInsertElement, masks, ir.NewZero(masks), mask, i32(0)), t)
}

// laneOf keeps an id that is out of range within the sub-group.
func (g subGroup) laneOf(id ir.Value) ir.Value {
	return g.apply(ir.OpOr, g.first, g.with(ir.OpAnd, id, g.size-1))
}

func (g subGroup) asMask(n ir.Value) ir.Value { return g.resize(n, g.mask.Bits, false) }
func (g subGroup) bit(n ir.Value) ir.Value {
	return g.apply(ir.OpShl, ir.NewInt(g.mask, 1), g.asMask(n))
}
func (g subGroup) below(n ir.Value) ir.Value { return g.with(ir.OpAdd, g.bit(n), -1) }
func (g subGroup) upTo(n ir.Value) ir.Value  { return g.lowest(g.with(ir.OpAdd, n, 1)) }

// lowest returns a mask of at least one bit, and perhaps all.
func (g subGroup) lowest(count ir.Value) ir.Value {
	return g.apply(ir.OpLShr, ir.NewInt(g.mask, -1), g.asMask(g.apply(ir.OpSub, i32(g.mask.Bits), count)))
}

// around returns the aligned run of so many lanes that holds the work-item's.
func (g subGroup) around(count ir.Value) ir.Value {
	return g.apply(ir.OpShl, g.lowest(count), g.asMask(g.apply(ir.OpAnd, g.lane, g.apply(ir.OpSub, i32(0), count))))
}

// everyone returns the lanes of the sub-group.
func (g subGroup) everyone() ir.Value {
	return g.apply(ir.OpShl, g.lowest(g.population()), g.asMask(g.first))
}

func (g subGroup) zeros(intrinsic string, mask ir.Value) ir.Value {
	return g.resize(g.call(ir.IntrinsicName(intrinsic, g.mask), g.mask, mask, ir.NewInt(ir.I1, 0)), 32, false)
}

func (g subGroup) firstOf(mask ir.Value) ir.Value { return g.zeros("cttz", mask) }

func (g subGroup) lastOf(mask ir.Value) ir.Value {
	return g.apply(ir.OpSub, i32(g.mask.Bits-1), g.zeros("ctlz", mask))
}
