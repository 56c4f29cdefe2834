package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// spellOutSubGroups turns the functions in which a sub-group meets into Vulkan's instructions, which involve the work-items that
// are there. It comes after the optimiser, which finds the constants that some need. Only arithmetic on 64-bit integers
// needs shaderSubgroupExtendedTypes, as all else works on words.
func (m module) spellOutSubGroups() (err error) {
	if err := m.checkSubGroupsExist(); err != nil {
		return err
	}
	found := m.findBuiltins(func(o builtins.Overload) bool {
		return hasItsShape(o) && (o.Form == builtins.NonUniform || o.Form == builtins.Group || o.Form == builtins.Clock)
	})
	m.replaceCalls(found, func(b builder, o builtins.Overload, in *ir.Inst) ir.Value {
		s, args := spelling{b, o, in}, slices.Clone(in.Args())
		if o.Form == builtins.Clock {
			// A work-group has no counter of its own.
			scope := xslices.Pick(spec.Scope(o.Code) == spec.ScopeSubgroup, spec.ScopeSubgroup, spec.ScopeDevice)
			return s.convert(ir.OpBitCast, s.instruction(spec.OpReadClockKHR, s.Types.Vector(2, ir.I32), nil, i32(int(scope))), in.Typ)
		}
		if o.Operation == spec.GroupOperationClusteredReduce {
			if size, _ := ir.IntValue(args[1]); size <= 0 || size&(size-1) != 0 {
				err = fmt.Errorf("%s calls %s with a size of cluster that is not a constant power of two", m.user(in.Callee()), o.Name)
			}
		}
		if o.TakesPredicate() {
			args[0] = s.is(args[0], ir.NE, 0)
		}
		return s.convert(ir.OpZExt, s.inSubGroup(nonUniformLike(spec.Op(o.Code)), args), in.Typ)
	})
	return err
}

// numberSubGroups frees a kernel of its need for sub-groups wider than most devices have, if it only asks for their ids.
func (m module) numberSubGroups() {
	kernels := slices.DeleteFunc(m.Kernels(), func(fn *ir.Function) bool { return requiredSize(fn) <= target.WarpSize })
	if len(kernels) == 0 || m.Warps == target.OnSubGroups {
		return
	}
	numberers, found := m.findNumberers(), m.findBuiltins(involvesSubGroup)
	kernels = slices.DeleteFunc(kernels, func(fn *ir.Function) bool { return numberers[&fn.Symbol] == nil })
	dependents := m.usersOf(func(fn *ir.Function) bool { _, ok := found[fn]; return ok })
	sizes := m.copyForSizes(dependents, func(fn *ir.Function) int { return xslices.Pick(slices.Contains(kernels, fn), requiredSize(fn), 0) })
	m.replaceCalls(found, func(b builder, o builtins.Overload, _ *ir.Inst) ir.Value {
		if sizes[b.fn] == 0 {
			return nil
		}
		return b.numberInGroup(o, sizes[b.fn])
	})
	for _, kernel := range kernels {
		kernel.Meta = slices.DeleteFunc(kernel.Meta, func(a ir.Attachment) bool { return a.Kind == sizeMetadata })
	}
}

func (m module) checkSubGroupsExist() error {
	if _, version := m.Target.Triple.VulkanVersions(); version.Compare(triples.Version{Major: 1, Minor: 3}) >= 0 {
		return nil
	}
	found := m.findBuiltins(involvesSubGroup)
	for _, in := range m.Calls() {
		if _, ok := found[in.Callee()]; ok {
			return fmt.Errorf("%s calls %s, and %s has no sub-groups; build for vulkan1.1 or later", m.user(in.Callee()), builtins.SourceName(in.Callee().Name), m.Target)
		}
	}
	return nil
}

// nonUniformLike returns Vulkan's instruction for one that all of a sub-group reach.
func nonUniformLike(op spec.Op) spec.Op {
	if other, ok := map[spec.Op]spec.Op{
		spec.OpGroupAll: spec.OpGroupNonUniformAll, spec.OpGroupAny: spec.OpGroupNonUniformAny, spec.OpGroupBroadcast: spec.OpGroupNonUniformBroadcast,
		spec.OpGroupIAdd: spec.OpGroupNonUniformIAdd, spec.OpGroupFAdd: spec.OpGroupNonUniformFAdd,
		spec.OpGroupIMulKHR: spec.OpGroupNonUniformIMul, spec.OpGroupFMulKHR: spec.OpGroupNonUniformFMul,
		spec.OpGroupSMin: spec.OpGroupNonUniformSMin, spec.OpGroupUMin: spec.OpGroupNonUniformUMin, spec.OpGroupFMin: spec.OpGroupNonUniformFMin,
		spec.OpGroupSMax: spec.OpGroupNonUniformSMax, spec.OpGroupUMax: spec.OpGroupNonUniformUMax, spec.OpGroupFMax: spec.OpGroupNonUniformFMax,
		spec.OpGroupBitwiseAndKHR: spec.OpGroupNonUniformBitwiseAnd, spec.OpGroupBitwiseOrKHR: spec.OpGroupNonUniformBitwiseOr,
		spec.OpGroupBitwiseXorKHR: spec.OpGroupNonUniformBitwiseXor,
	}[op]; ok {
		return other
	}
	return op
}

// inSubGroup returns a predicate as a bit.
func (s spelling) inSubGroup(op spec.Op, args []ir.Value) ir.Value {
	result := xslices.Pick(builtins.GivesPredicate(op), ir.I1, s.site.Typ)
	switch op {
	case spec.OpGroupNonUniformBroadcast:
		// Any other id would need SPIR-V 1.5, and subgroupBroadcastDynamicId.
		if _, isConstant := ir.IntValue(args[1]); !isConstant {
			op = spec.OpGroupNonUniformShuffle
		}
		fallthrough
	case spec.OpGroupNonUniformBroadcastFirst, spec.OpGroupNonUniformShuffle, spec.OpGroupNonUniformShuffleXor,
		spec.OpGroupNonUniformShuffleUp, spec.OpGroupNonUniformShuffleDown:
		return s.byWords(args[0], func(word ir.Value) ir.Value { return s.meet(op, ir.I32, word, args[1:]) })
	case spec.OpGroupNonUniformElect:
		return s.instruction(op, result, nil, i32(int(spec.ScopeSubgroup)))
	case spec.OpGroupNonUniformAllEqual:
		if x := args[0]; x.Type() == ir.I64 {
			return s.meet(op, result, s.emit(ir.OpBitCast, s.Types.Vector(2, ir.I32), x), nil)
		}
		return s.meet(op, result, s.widened(args[0]), nil)
	}
	if args[0].Type() != result || result == ir.I1 || result.Bits >= 32 {
		return s.meet(op, result, args[0], args[1:])
	}
	x := s.widened(args[0])
	x = s.meet(op, x.Type(), x, args[1:])
	if result == ir.Half {
		return s.emit(ir.OpFPTrunc, result, x)
	}
	// An exclusive scan starts with a bound of the wider type.
	if op == spec.OpGroupNonUniformSMin || op == spec.OpGroupNonUniformSMax {
		least, greatest := integerRange(result.Format(true))
		x = s.intrinsic("smax", s.intrinsic("smin", x, i32(int(greatest))), i32(int(least)))
	}
	return s.resize(x, result.Bits, false)
}

func (s spelling) widened(x ir.Value) ir.Value {
	switch t := x.Type(); {
	case t == ir.Half:
		return s.emit(ir.OpFPExt, ir.Float, x)
	case t.Bits < 32:
		return s.resize(x, 32, s.isSigned())
	}
	return x
}

func (s spelling) meet(op spec.Op, result *ir.Type, x ir.Value, more []ir.Value) ir.Value {
	operands := []ir.Value{i32(int(spec.ScopeSubgroup))}
	if builtins.TakesOperation(op) {
		operands = append(operands, i32(int(s.o.Operation)))
	}
	call := s.instruction(op, result, nil, append(append(operands, x), more...)...).(*ir.Inst)
	if s.o.Form == builtins.Group {
		call.Call.Attrs = call.Call.Attrs.With(ir.Attr{Key: shader.WholeSubGroup, Quoted: true})
	}
	return call
}
