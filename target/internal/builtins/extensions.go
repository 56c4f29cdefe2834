package builtins

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// The names, and parts of names, that are both read and written.
const (
	subGroupPrefix   = "sub_group_"
	nonUniformPrefix = "sub_group_non_uniform_"
	clusteredPrefix  = "sub_group_clustered_reduce_"
	intelPrefix      = "intel_"
	blockPrefix      = "intel_sub_group_block_"
	packedInfix      = "_4x8packed_"
)

// The extensions whose instructions only some runtimes take, and whose functions can be said without them.
const (
	BitOperations  = "cl_khr_extended_bit_ops"
	DotProducts    = "cl_khr_integer_dot_product"
	FloatAtomics   = "cl_ext_float_atomics"
	Rotations      = "cl_khr_subgroup_rotate"
	IntelSubGroups = "cl_intel_subgroups"
)

// extensionFunctions are those that have their whole names here. One with no argument of a class has one code.
var extensionFunctions = [...]row{
	{"sub_group_elect", NonUniform, "", codes{Code(spec.OpGroupNonUniformElect)}},
	{"sub_group_non_uniform_all", NonUniform, "s", codes{Code(spec.OpGroupNonUniformAll)}},
	{"sub_group_non_uniform_any", NonUniform, "s", codes{Code(spec.OpGroupNonUniformAny)}},
	{"sub_group_non_uniform_all_equal", NonUniform, "x", codes{Code(spec.OpGroupNonUniformAllEqual), Code(spec.OpGroupNonUniformAllEqual), Code(spec.OpGroupNonUniformAllEqual)}},

	{"sub_group_non_uniform_broadcast", NonUniform, "xu", codes{Code(spec.OpGroupNonUniformBroadcast), Code(spec.OpGroupNonUniformBroadcast), Code(spec.OpGroupNonUniformBroadcast)}},
	{"sub_group_broadcast_first", NonUniform, "x", codes{Code(spec.OpGroupNonUniformBroadcastFirst), Code(spec.OpGroupNonUniformBroadcastFirst), Code(spec.OpGroupNonUniformBroadcastFirst)}},
	{"sub_group_ballot", NonUniform, "s", codes{Code(spec.OpGroupNonUniformBallot)}},
	{"sub_group_inverse_ballot", NonUniform, "u", codes{Code(spec.OpGroupNonUniformInverseBallot)}},
	{"sub_group_ballot_bit_extract", NonUniform, "uu", codes{Code(spec.OpGroupNonUniformBallotBitExtract)}},
	{"sub_group_ballot_find_lsb", NonUniform, "u", codes{Code(spec.OpGroupNonUniformBallotFindLSB)}},
	{"sub_group_ballot_find_msb", NonUniform, "u", codes{Code(spec.OpGroupNonUniformBallotFindMSB)}},
	{"get_sub_group_eq_mask", Variable, "", codes{Code(spec.BuiltInSubgroupEqMask)}},
	{"get_sub_group_ge_mask", Variable, "", codes{Code(spec.BuiltInSubgroupGeMask)}},
	{"get_sub_group_gt_mask", Variable, "", codes{Code(spec.BuiltInSubgroupGtMask)}},
	{"get_sub_group_le_mask", Variable, "", codes{Code(spec.BuiltInSubgroupLeMask)}},
	{"get_sub_group_lt_mask", Variable, "", codes{Code(spec.BuiltInSubgroupLtMask)}},

	{"sub_group_shuffle", NonUniform, "xu", codes{Code(spec.OpGroupNonUniformShuffle), Code(spec.OpGroupNonUniformShuffle), Code(spec.OpGroupNonUniformShuffle)}},
	{"sub_group_shuffle_xor", NonUniform, "xu", codes{Code(spec.OpGroupNonUniformShuffleXor), Code(spec.OpGroupNonUniformShuffleXor), Code(spec.OpGroupNonUniformShuffleXor)}},
	{"sub_group_shuffle_up", NonUniform, "xu", codes{Code(spec.OpGroupNonUniformShuffleUp), Code(spec.OpGroupNonUniformShuffleUp), Code(spec.OpGroupNonUniformShuffleUp)}},
	{"sub_group_shuffle_down", NonUniform, "xu", codes{Code(spec.OpGroupNonUniformShuffleDown), Code(spec.OpGroupNonUniformShuffleDown), Code(spec.OpGroupNonUniformShuffleDown)}},
	{"sub_group_rotate", NonUniform, "xs", codes{Code(spec.OpGroupNonUniformRotateKHR), Code(spec.OpGroupNonUniformRotateKHR), Code(spec.OpGroupNonUniformRotateKHR)}},
	{"sub_group_clustered_rotate", NonUniform, "xsu", codes{Code(spec.OpGroupNonUniformRotateKHR), Code(spec.OpGroupNonUniformRotateKHR), Code(spec.OpGroupNonUniformRotateKHR)}},

	{"intel_sub_group_shuffle", IntelShuffle, "xu", codes{Code(spec.OpSubgroupShuffleINTEL), Code(spec.OpSubgroupShuffleINTEL), Code(spec.OpSubgroupShuffleINTEL)}},
	{"intel_sub_group_shuffle_xor", IntelShuffle, "xu", codes{Code(spec.OpSubgroupShuffleXorINTEL), Code(spec.OpSubgroupShuffleXorINTEL), Code(spec.OpSubgroupShuffleXorINTEL)}},
	{"intel_sub_group_shuffle_up", IntelShuffle, "xxu", codes{Code(spec.OpSubgroupShuffleUpINTEL), Code(spec.OpSubgroupShuffleUpINTEL), Code(spec.OpSubgroupShuffleUpINTEL)}},
	{"intel_sub_group_shuffle_down", IntelShuffle, "xxu", codes{Code(spec.OpSubgroupShuffleDownINTEL), Code(spec.OpSubgroupShuffleDownINTEL), Code(spec.OpSubgroupShuffleDownINTEL)}},

	{"bit_reverse", BitField, "x", codes{Code(spec.OpBitReverse), Code(spec.OpBitReverse), none}},
	{"bitfield_insert", BitField, "xxuu", codes{Code(spec.OpBitFieldInsert), Code(spec.OpBitFieldInsert), none}},
	{"bitfield_extract_signed", BitField, "xuu", codes{Code(spec.OpBitFieldSExtract), Code(spec.OpBitFieldSExtract), none}},
	{"bitfield_extract_unsigned", BitField, "xuu", codes{Code(spec.OpBitFieldUExtract), Code(spec.OpBitFieldUExtract), none}},

	{"clock_read_device", Clock, "", codes{Code(spec.ScopeDevice)}},
	{"clock_read_work_group", Clock, "", codes{Code(spec.ScopeWorkgroup)}},
	{"clock_read_sub_group", Clock, "", codes{Code(spec.ScopeSubgroup)}},
	{"clock_read_hilo_device", Clock, "", codes{Code(spec.ScopeDevice)}},
	{"clock_read_hilo_work_group", Clock, "", codes{Code(spec.ScopeWorkgroup)}},
	{"clock_read_hilo_sub_group", Clock, "", codes{Code(spec.ScopeSubgroup)}},
}

// nonUniformArithmetic follows the prefix of an operation.
var nonUniformArithmetic = [...]row{
	{"add", NonUniform, "x", codes{Code(spec.OpGroupNonUniformIAdd), Code(spec.OpGroupNonUniformIAdd), Code(spec.OpGroupNonUniformFAdd)}},
	{"mul", NonUniform, "x", codes{Code(spec.OpGroupNonUniformIMul), Code(spec.OpGroupNonUniformIMul), Code(spec.OpGroupNonUniformFMul)}},
	{"min", NonUniform, "x", codes{Code(spec.OpGroupNonUniformSMin), Code(spec.OpGroupNonUniformUMin), Code(spec.OpGroupNonUniformFMin)}},
	{"max", NonUniform, "x", codes{Code(spec.OpGroupNonUniformSMax), Code(spec.OpGroupNonUniformUMax), Code(spec.OpGroupNonUniformFMax)}},
	{"and", NonUniform, "x", codes{Code(spec.OpGroupNonUniformBitwiseAnd), Code(spec.OpGroupNonUniformBitwiseAnd), none}},
	{"or", NonUniform, "x", codes{Code(spec.OpGroupNonUniformBitwiseOr), Code(spec.OpGroupNonUniformBitwiseOr), none}},
	{"xor", NonUniform, "x", codes{Code(spec.OpGroupNonUniformBitwiseXor), Code(spec.OpGroupNonUniformBitwiseXor), none}},
	{"logical_and", NonUniform, "s", codes{Code(spec.OpGroupNonUniformLogicalAnd)}},
	{"logical_or", NonUniform, "s", codes{Code(spec.OpGroupNonUniformLogicalOr)}},
	{"logical_xor", NonUniform, "s", codes{Code(spec.OpGroupNonUniformLogicalXor)}},
}

// bitCounts are in the order of spec.GroupOperation.
var bitCounts = [...]string{"sub_group_ballot_bit_count", "sub_group_ballot_inclusive_scan", "sub_group_ballot_exclusive_scan"}

// floatAtomics follow "atomic_". A subtraction adds the negation. The last two are Intel's, and also follow "atom_".
var floatAtomics = [...]row{
	{"fetch_add", Atomic, "Xx|uu", codes{none, none, Code(spec.OpAtomicFAddEXT)}},
	{"fetch_sub", Atomic, "Xx|uu", codes{none, none, Code(spec.OpAtomicFAddEXT)}},
	{"fetch_min", Atomic, "Xx|uu", codes{none, none, Code(spec.OpAtomicFMinEXT)}},
	{"fetch_max", Atomic, "Xx|uu", codes{none, none, Code(spec.OpAtomicFMaxEXT)}},
	{"min", LegacyAtomic, "Xx", codes{none, none, Code(spec.OpAtomicFMinEXT)}},
	{"max", LegacyAtomic, "Xx", codes{none, none, Code(spec.OpAtomicFMaxEXT)}},
}

// findInExtension is [find] for an extension's function, which may share its name with a core one.
func findInExtension(f mangle.Func) (Builtin, bool) {
	switch name := f.Name; {
	case strings.HasPrefix(name, atomicPrefix), strings.HasPrefix(name, wideAtomicPrefix):
		_, rest, _ := strings.Cut(name, "_")
		return lookUp(floatAtomics[:], strings.TrimSuffix(rest, explicitSuffix))
	case strings.HasPrefix(name, "dot"):
		return integerDot(f)
	case strings.HasPrefix(name, blockPrefix):
		return block(f)
	case strings.HasPrefix(name, intelPrefix+subGroupPrefix):
		if b, ok := group(name[len(intelPrefix):]); ok {
			return b, true
		}
	}
	if b, ok := lookUp(extensionFunctions[:], f.Name); ok {
		return b, true
	}
	for operation := range spec.GroupOperationClusteredReduce + 1 {
		for _, b := range withOperation(operation, f.Name) {
			if b.Name == f.Name {
				return b, true
			}
		}
	}
	return Builtin{}, false
}

// withOperation returns the functions of the form NonUniform that have an operation. It spares
// those whose prefix is not a name's, unless that is empty.
func withOperation(operation spec.GroupOperation, name string) (all []Builtin) {
	prefix, cluster := clusteredPrefix, "u"
	if operation > spec.GroupOperationClusteredReduce {
		return nil
	} else if operation < spec.GroupOperationClusteredReduce {
		prefix, cluster = nonUniformPrefix+groupOperations[operation], ""
		all = []Builtin{{Name: bitCounts[operation], Form: NonUniform, Params: "u", codes: codes{Code(spec.OpGroupNonUniformBallotBitCount)}, Operation: operation}}
	}
	if name == "" || strings.HasPrefix(name, prefix) {
		for _, r := range nonUniformArithmetic {
			all = append(all, Builtin{Name: prefix + r.name, Form: r.form, Params: r.params + cluster, codes: r.codes, Operation: operation})
		}
	}
	return all
}

// TakesOperation reports an instruction whose second operand is a spec.GroupOperation.
func TakesOperation(op spec.Op) bool {
	info := op.Info()
	return info != nil && len(info.Operands) > 1 && info.Operands[1].Kind == spec.KindGroupOperation
}

// ForNonUniform is [For] for that form. The operation counts only if the instruction takes one.
func ForNonUniform(op spec.Op, operation spec.GroupOperation, arguments int) (Builtin, Class, bool) {
	if !TakesOperation(op) {
		return For(NonUniform, Code(op), arguments)
	}
	for _, b := range withOperation(operation, "") {
		for class, own := range b.codes {
			if own == Code(op) && b.Takes(arguments) {
				return b, Class(class), true
			}
		}
	}
	return Builtin{}, 0, false
}

// TakesPredicate reports a function of the form NonUniform whose instruction has a Boolean for its first argument.
func (b Builtin) TakesPredicate() bool { return strings.HasPrefix(b.Params, "s") }

// GivesPredicate reports an instruction of the form NonUniform that has a Boolean for the function's int.
func GivesPredicate(op spec.Op) bool {
	switch op {
	case spec.OpGroupNonUniformElect, spec.OpGroupNonUniformAll, spec.OpGroupNonUniformAny, spec.OpGroupNonUniformAllEqual,
		spec.OpGroupNonUniformInverseBallot, spec.OpGroupNonUniformBallotBitExtract,
		spec.OpGroupNonUniformLogicalAnd, spec.OpGroupNonUniformLogicalOr, spec.OpGroupNonUniformLogicalXor:
		return true
	}
	return false
}

// block finds the likes of intel_sub_group_block_read_us4, whose types say all that its suffix does.
func block(f mangle.Func) (Builtin, bool) {
	action, _, _ := strings.Cut(strings.TrimRight(f.Name[len(blockPrefix):], "123468"), "_")
	onImage := len(f.Params) > 0 && !f.Params[0].Pointer
	for _, r := range blocks {
		if r.name == action && onImage == (r.params[0] == 'h') {
			b := r.builtin()
			b.Name = f.Name
			return b, true
		}
	}
	return Builtin{}, false
}

var blocks = [...]row{
	{"read", IntelBlock, "C", codes{Code(spec.OpSubgroupBlockReadINTEL), Code(spec.OpSubgroupBlockReadINTEL), none}},
	{"write", IntelBlock, "Xx", codes{Code(spec.OpSubgroupBlockWriteINTEL), Code(spec.OpSubgroupBlockWriteINTEL), none}},
	{"read", IntelBlock, "hs", codes{Code(spec.OpSubgroupImageBlockReadINTEL), Code(spec.OpSubgroupImageBlockReadINTEL), none}},
	{"write", IntelBlock, "hsx", codes{Code(spec.OpSubgroupImageBlockWriteINTEL), Code(spec.OpSubgroupImageBlockWriteINTEL), none}},
}

// BlockName returns the full name of a function of the form IntelBlock, for its data.
func (b Builtin) BlockName(data mangle.Type) string {
	suffix := map[int]string{8: "_uc", 16: "_us", 64: "_ul"}[data.Base.Bits()]
	return blockPrefix + b.Name + suffix + lanesSuffix(max(data.Lanes, 1))
}

// integerDot finds dot and dot_acc_sat, on four bytes in a vector or in a word.
func integerDot(f mangle.Func) (Builtin, bool) {
	family, signs, isPacked := strings.Cut(f.Name, packedInfix)
	b := Builtin{Name: f.Name, Form: IntegerDot, Params: map[string]string{"dot": "xx", "dot_acc_sat": "xxx"}[family]}
	if b.Params == "" || len(f.Params) < 2 || isPacked && len(signs) < 2 {
		return Builtin{}, false
	}
	for i, t := range f.Params[:2] {
		if isPacked && (t.Base.Bits() != 32 || t.Lanes != 0) || !isPacked && (t.Base.Bits() != 8 || t.Lanes != 4) {
			return Builtin{}, false
		}
		b.Signs[i] = isPacked && signs[i] == 's' || !isPacked && t.Base.IsSigned()
	}
	op := spec.OpSUDot
	if b.Signs[0] == b.Signs[1] {
		op = xslices.Pick(b.Signs[0], spec.OpSDot, spec.OpUDot)
	}
	if b.Takes(3) {
		op += spec.OpSDotAccSat - spec.OpSDot
	}
	b.codes = codes{Code(op), Code(op), none}
	return b, true
}

// Extension returns the one, of those named in this file, that a function belongs to, or "".
func (o Overload) Extension() string {
	switch {
	case o.Form == BitField:
		return BitOperations
	case o.Form == IntegerDot:
		return DotProducts
	case o.Form == IntelShuffle, o.Form == IntelBlock:
		return IntelSubGroups
	case o.Form == NonUniform && o.Code == Code(spec.OpGroupNonUniformRotateKHR):
		return Rotations
	case o.Form == Atomic && o.Types[0].Base == mangle.Half && o.Code != Code(spec.OpAtomicCompareExchange),
		(o.Form == Atomic || o.Form == LegacyAtomic) && slices.ContainsFunc(floatAtomics[:], func(r row) bool { return r.codes[Float] == o.Code }):
		return FloatAtomics
	}
	return ""
}
