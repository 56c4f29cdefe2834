package builtins

import "github.com/tricc/tricc/target/spirv/spec"

// codes has one entry for each class: signed, unsigned, float.
type codes = [classes]Code

type row struct {
	name   string
	form   Form
	params string
	codes  codes
}

func (r row) builtin() Builtin {
	return Builtin{Name: r.name, Form: r.form, Params: r.params, codes: r.codes}
}

// The names, and parts of names, that are both read and written.
const (
	conversionPrefix = "convert_"
	atomicPrefix     = "atomic_"
	wideAtomicPrefix = "atom_" // for 32 bits too, but 64 have no other
	explicitSuffix   = "_explicit"

	toGlobal  = "__to_global"
	toLocal   = "__to_local"
	toPrivate = "__to_private"
)

// Where several rows have one instruction, the reader takes the first.
var functions = [...]row{
	// Mathematics whose arguments are not all floats. The rest is found by its name in OpenCL.std.
	{"fract", Extended, "xX", codes{none, none, Code(spec.OpenCLFract)}},
	{"frexp", Extended, "xS", codes{none, none, Code(spec.OpenCLFrexp)}},
	{"ldexp", Extended, "xs", codes{none, none, Code(spec.OpenCLLdexp)}},
	{"lgamma_r", Extended, "xS", codes{none, none, Code(spec.OpenCLLgammaR)}},
	{"modf", Extended, "xX", codes{none, none, Code(spec.OpenCLModf)}},
	{"pown", Extended, "xs", codes{none, none, Code(spec.OpenCLPown)}},
	{"remquo", Extended, "xxS", codes{none, none, Code(spec.OpenCLRemquo)}},
	{"rootn", Extended, "xs", codes{none, none, Code(spec.OpenCLRootn)}},
	{"sincos", Extended, "xX", codes{none, none, Code(spec.OpenCLSincos)}},
	{"nan", Extended, "x", codes{none, Code(spec.OpenCLNan), none}},

	// Integers, and what they share with floats.
	{"abs", Extended, "x", codes{Code(spec.OpenCLSAbs), Code(spec.OpenCLUAbs), none}},
	{"abs_diff", Extended, "xx", codes{Code(spec.OpenCLSAbsDiff), Code(spec.OpenCLUAbsDiff), none}},
	{"add_sat", Extended, "xx", codes{Code(spec.OpenCLSAddSat), Code(spec.OpenCLUAddSat), none}},
	{"hadd", Extended, "xx", codes{Code(spec.OpenCLSHadd), Code(spec.OpenCLUHadd), none}},
	{"mad24", Extended, "xxx", codes{Code(spec.OpenCLSMad24), Code(spec.OpenCLUMad24), none}},
	{"mad_hi", Extended, "xxx", codes{Code(spec.OpenCLSMadHi), Code(spec.OpenCLUMadHi), none}},
	{"mad_sat", Extended, "xxx", codes{Code(spec.OpenCLSMadSat), Code(spec.OpenCLUMadSat), none}},
	{"mul24", Extended, "xx", codes{Code(spec.OpenCLSMul24), Code(spec.OpenCLUMul24), none}},
	{"mul_hi", Extended, "xx", codes{Code(spec.OpenCLSMulHi), Code(spec.OpenCLUMulHi), none}},
	{"rhadd", Extended, "xx", codes{Code(spec.OpenCLSRhadd), Code(spec.OpenCLURhadd), none}},
	{"sub_sat", Extended, "xx", codes{Code(spec.OpenCLSSubSat), Code(spec.OpenCLUSubSat), none}},
	{"upsample", Extended, "xu", codes{Code(spec.OpenCLSUpsample), Code(spec.OpenCLUUpsample), none}},
	{"clz", Extended, "x", codes{Code(spec.OpenCLClz), Code(spec.OpenCLClz), none}},
	{"ctz", Extended, "x", codes{Code(spec.OpenCLCtz), Code(spec.OpenCLCtz), none}},
	{"popcount", Extended, "x", codes{Code(spec.OpenCLPopcount), Code(spec.OpenCLPopcount), none}},
	{"rotate", Extended, "xx", codes{Code(spec.OpenCLRotate), Code(spec.OpenCLRotate), none}},
	{"clamp", Extended, "xxx", codes{Code(spec.OpenCLSClamp), Code(spec.OpenCLUClamp), Code(spec.OpenCLFclamp)}},
	{"max", Extended, "xx", codes{Code(spec.OpenCLSMax), Code(spec.OpenCLUMax), Code(spec.OpenCLFmaxCommon)}},
	{"min", Extended, "xx", codes{Code(spec.OpenCLSMin), Code(spec.OpenCLUMin), Code(spec.OpenCLFminCommon)}},
	{"bitselect", Extended, "xxx", codes{Code(spec.OpenCLBitselect), Code(spec.OpenCLBitselect), Code(spec.OpenCLBitselect)}},
	{"select", Extended, "xxs", codes{Code(spec.OpenCLSelect), Code(spec.OpenCLSelect), Code(spec.OpenCLSelect)}},
	{"shuffle", Extended, "xu", codes{Code(spec.OpenCLShuffle), Code(spec.OpenCLShuffle), Code(spec.OpenCLShuffle)}},
	{"shuffle2", Extended, "xxu", codes{Code(spec.OpenCLShuffle2), Code(spec.OpenCLShuffle2), Code(spec.OpenCLShuffle2)}},
	{"prefetch", Extended, "Cu", codes{Code(spec.OpenCLPrefetch), Code(spec.OpenCLPrefetch), Code(spec.OpenCLPrefetch)}},
	{"dot", Dot, "xx", codes{none, none, Code(spec.OpDot)}},
	{"printf", Printf, "p*", codes{Code(spec.OpenCLPrintf), Code(spec.OpenCLPrintf), Code(spec.OpenCLPrintf)}},

	// Relations.
	{"isequal", Relation, "xx", codes{none, none, Code(spec.OpFOrdEqual)}},
	{"isnotequal", Relation, "xx", codes{none, none, Code(spec.OpFUnordNotEqual)}},
	{"isgreater", Relation, "xx", codes{none, none, Code(spec.OpFOrdGreaterThan)}},
	{"isgreaterequal", Relation, "xx", codes{none, none, Code(spec.OpFOrdGreaterThanEqual)}},
	{"isless", Relation, "xx", codes{none, none, Code(spec.OpFOrdLessThan)}},
	{"islessequal", Relation, "xx", codes{none, none, Code(spec.OpFOrdLessThanEqual)}},
	{"islessgreater", Relation, "xx", codes{none, none, Code(spec.OpFOrdNotEqual)}},
	{"isordered", Relation, "xx", codes{none, none, Code(spec.OpOrdered)}},
	{"isunordered", Relation, "xx", codes{none, none, Code(spec.OpUnordered)}},
	{"isfinite", Relation, "x", codes{none, none, Code(spec.OpIsFinite)}},
	{"isinf", Relation, "x", codes{none, none, Code(spec.OpIsInf)}},
	{"isnan", Relation, "x", codes{none, none, Code(spec.OpIsNan)}},
	{"isnormal", Relation, "x", codes{none, none, Code(spec.OpIsNormal)}},
	{"signbit", Relation, "x", codes{none, none, Code(spec.OpSignBitSet)}},
	{"any", SignTest, "x", codes{Code(spec.OpAny), none, none}},
	{"all", SignTest, "x", codes{Code(spec.OpAll), none, none}},

	// Work-items.
	{"get_global_id", Variable, "u", codes{Code(spec.BuiltInGlobalInvocationId), Code(spec.BuiltInGlobalInvocationId), Code(spec.BuiltInGlobalInvocationId)}},
	{"get_local_id", Variable, "u", codes{Code(spec.BuiltInLocalInvocationId), Code(spec.BuiltInLocalInvocationId), Code(spec.BuiltInLocalInvocationId)}},
	{"get_group_id", Variable, "u", codes{Code(spec.BuiltInWorkgroupId), Code(spec.BuiltInWorkgroupId), Code(spec.BuiltInWorkgroupId)}},
	{"get_global_offset", Variable, "u", codes{Code(spec.BuiltInGlobalOffset), Code(spec.BuiltInGlobalOffset), Code(spec.BuiltInGlobalOffset)}},
	{"get_global_size", Variable, "u", codes{Code(spec.BuiltInGlobalSize), Code(spec.BuiltInGlobalSize), Code(spec.BuiltInGlobalSize)}},
	{"get_local_size", Variable, "u", codes{Code(spec.BuiltInWorkgroupSize), Code(spec.BuiltInWorkgroupSize), Code(spec.BuiltInWorkgroupSize)}},
	{"get_enqueued_local_size", Variable, "u", codes{Code(spec.BuiltInEnqueuedWorkgroupSize), Code(spec.BuiltInEnqueuedWorkgroupSize), Code(spec.BuiltInEnqueuedWorkgroupSize)}},
	{"get_num_groups", Variable, "u", codes{Code(spec.BuiltInNumWorkgroups), Code(spec.BuiltInNumWorkgroups), Code(spec.BuiltInNumWorkgroups)}},
	{"get_work_dim", Variable, "", codes{Code(spec.BuiltInWorkDim), Code(spec.BuiltInWorkDim), Code(spec.BuiltInWorkDim)}},
	{"get_global_linear_id", Variable, "", codes{Code(spec.BuiltInGlobalLinearId), Code(spec.BuiltInGlobalLinearId), Code(spec.BuiltInGlobalLinearId)}},
	{"get_local_linear_id", Variable, "", codes{Code(spec.BuiltInLocalInvocationIndex), Code(spec.BuiltInLocalInvocationIndex), Code(spec.BuiltInLocalInvocationIndex)}},
	{"get_sub_group_size", Variable, "", codes{Code(spec.BuiltInSubgroupSize), Code(spec.BuiltInSubgroupSize), Code(spec.BuiltInSubgroupSize)}},
	{"get_max_sub_group_size", Variable, "", codes{Code(spec.BuiltInSubgroupMaxSize), Code(spec.BuiltInSubgroupMaxSize), Code(spec.BuiltInSubgroupMaxSize)}},
	{"get_num_sub_groups", Variable, "", codes{Code(spec.BuiltInNumSubgroups), Code(spec.BuiltInNumSubgroups), Code(spec.BuiltInNumSubgroups)}},
	{"get_enqueued_num_sub_groups", Variable, "", codes{Code(spec.BuiltInNumEnqueuedSubgroups), Code(spec.BuiltInNumEnqueuedSubgroups), Code(spec.BuiltInNumEnqueuedSubgroups)}},
	{"get_sub_group_id", Variable, "", codes{Code(spec.BuiltInSubgroupId), Code(spec.BuiltInSubgroupId), Code(spec.BuiltInSubgroupId)}},
	{"get_sub_group_local_id", Variable, "", codes{Code(spec.BuiltInSubgroupLocalInvocationId), Code(spec.BuiltInSubgroupLocalInvocationId), Code(spec.BuiltInSubgroupLocalInvocationId)}},

	// Synchronisation.
	{"barrier", Barrier, "u", codes{Code(spec.ScopeWorkgroup), Code(spec.ScopeWorkgroup), Code(spec.ScopeWorkgroup)}},
	{"work_group_barrier", Barrier, "u|u", codes{Code(spec.ScopeWorkgroup), Code(spec.ScopeWorkgroup), Code(spec.ScopeWorkgroup)}},
	{"sub_group_barrier", Barrier, "u|u", codes{Code(spec.ScopeSubgroup), Code(spec.ScopeSubgroup), Code(spec.ScopeSubgroup)}},
	{name: "mem_fence", form: Fence, params: "u"},
	{name: "read_mem_fence", form: Fence, params: "u"},
	{name: "write_mem_fence", form: Fence, params: "u"},
	{name: "atomic_work_item_fence", form: Fence, params: "uuu"},
	{"async_work_group_strided_copy", AsyncCopy, "XCuuh", codes{Code(spec.OpGroupAsyncCopy), Code(spec.OpGroupAsyncCopy), Code(spec.OpGroupAsyncCopy)}},
	{"async_work_group_copy", AsyncCopy, "XCuh", codes{Code(spec.OpGroupAsyncCopy), Code(spec.OpGroupAsyncCopy), Code(spec.OpGroupAsyncCopy)}},
	{"wait_group_events", AsyncCopy, "sp", codes{Code(spec.OpGroupWaitEvents), Code(spec.OpGroupWaitEvents), Code(spec.OpGroupWaitEvents)}},

	// Images. The letter at the end of a name gives the class of the pixel.
	{"read_imagef", Image, "h*", codes{Code(spec.OpImageRead), Code(spec.OpImageRead), Code(spec.OpImageRead)}},
	{"read_imageh", Image, "h*", codes{Code(spec.OpImageRead), Code(spec.OpImageRead), Code(spec.OpImageRead)}},
	{"read_imagei", Image, "h*", codes{Code(spec.OpImageRead), Code(spec.OpImageRead), Code(spec.OpImageRead)}},
	{"read_imageui", Image, "h*", codes{Code(spec.OpImageRead), Code(spec.OpImageRead), Code(spec.OpImageRead)}},
	{"write_imagef", Image, "hs*", codes{Code(spec.OpImageWrite), Code(spec.OpImageWrite), Code(spec.OpImageWrite)}},
	{"write_imageh", Image, "hs*", codes{Code(spec.OpImageWrite), Code(spec.OpImageWrite), Code(spec.OpImageWrite)}},
	{"write_imagei", Image, "hs*", codes{Code(spec.OpImageWrite), Code(spec.OpImageWrite), Code(spec.OpImageWrite)}},
	{"write_imageui", Image, "hs*", codes{Code(spec.OpImageWrite), Code(spec.OpImageWrite), Code(spec.OpImageWrite)}},
	{"get_image_channel_data_type", Image, "h", codes{Code(spec.OpImageQueryFormat), Code(spec.OpImageQueryFormat), Code(spec.OpImageQueryFormat)}},
	{"get_image_channel_order", Image, "h", codes{Code(spec.OpImageQueryOrder), Code(spec.OpImageQueryOrder), Code(spec.OpImageQueryOrder)}},
	{"get_image_num_mip_levels", Image, "h", codes{Code(spec.OpImageQueryLevels), Code(spec.OpImageQueryLevels), Code(spec.OpImageQueryLevels)}},
	{"get_image_num_samples", Image, "h", codes{Code(spec.OpImageQuerySamples), Code(spec.OpImageQuerySamples), Code(spec.OpImageQuerySamples)}},
	{"get_image_width", ImageSize, "h", codes{0, 0, 0}},
	{"get_image_height", ImageSize, "h", codes{1, 1, 1}},
	{"get_image_depth", ImageSize, "h", codes{2, 2, 2}},
	{"get_image_dim", ImageSize, "h", codes{AllSizes, AllSizes, AllSizes}},
	{"get_image_array_size", ImageSize, "h", codes{Layers, Layers, Layers}},
	{name: "__translate_sampler_initializer", form: Sampler, params: "s"},

	// The generic address space.
	{toGlobal, AddressSpace, "p", codes{Code(spec.OpGenericCastToPtrExplicit), Code(spec.OpGenericCastToPtrExplicit), Code(spec.OpGenericCastToPtrExplicit)}},
	{toLocal, AddressSpace, "p", codes{Code(spec.OpGenericCastToPtrExplicit), Code(spec.OpGenericCastToPtrExplicit), Code(spec.OpGenericCastToPtrExplicit)}},
	{toPrivate, AddressSpace, "p", codes{Code(spec.OpGenericCastToPtrExplicit), Code(spec.OpGenericCastToPtrExplicit), Code(spec.OpGenericCastToPtrExplicit)}},
	{"get_fence", AddressSpace, "p", codes{Code(spec.OpGenericPtrMemSemantics), Code(spec.OpGenericPtrMemSemantics), Code(spec.OpGenericPtrMemSemantics)}},

	{name: SpecConstantName, form: SpecConstant, params: "sx"},
}

// legacyAtomics follow "atomic_" or "atom_".
var legacyAtomics = [...]row{
	{"add", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicIAdd), Code(spec.OpAtomicIAdd), none}},
	{"sub", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicISub), Code(spec.OpAtomicISub), none}},
	{"inc", LegacyAtomic, "X", codes{Code(spec.OpAtomicIIncrement), Code(spec.OpAtomicIIncrement), none}},
	{"dec", LegacyAtomic, "X", codes{Code(spec.OpAtomicIDecrement), Code(spec.OpAtomicIDecrement), none}},
	{"cmpxchg", LegacyAtomic, "Xxx", codes{Code(spec.OpAtomicCompareExchange), Code(spec.OpAtomicCompareExchange), none}},
	{"and", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicAnd), Code(spec.OpAtomicAnd), none}},
	{"or", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicOr), Code(spec.OpAtomicOr), none}},
	{"xor", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicXor), Code(spec.OpAtomicXor), none}},
	{"xchg", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicExchange), Code(spec.OpAtomicExchange), Code(spec.OpAtomicExchange)}},
	{"min", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicSMin), Code(spec.OpAtomicUMin), none}},
	{"max", LegacyAtomic, "Xx", codes{Code(spec.OpAtomicSMax), Code(spec.OpAtomicUMax), none}},
}

// atomics follow "atomic_". They are those of C11.
var atomics = [...]row{
	{"init", Atomic, "Xx", codes{Code(spec.OpStore), Code(spec.OpStore), Code(spec.OpStore)}},
	{"load", Atomic, "X|uu", codes{Code(spec.OpAtomicLoad), Code(spec.OpAtomicLoad), Code(spec.OpAtomicLoad)}},
	{"store", Atomic, "Xx|uu", codes{Code(spec.OpAtomicStore), Code(spec.OpAtomicStore), Code(spec.OpAtomicStore)}},
	{"exchange", Atomic, "Xx|uu", codes{Code(spec.OpAtomicExchange), Code(spec.OpAtomicExchange), Code(spec.OpAtomicExchange)}},
	{"compare_exchange_strong", Atomic, "XXx|uuu", codes{Code(spec.OpAtomicCompareExchange), Code(spec.OpAtomicCompareExchange), Code(spec.OpAtomicCompareExchange)}},
	{"compare_exchange_weak", Atomic, "XXx|uuu", codes{Code(spec.OpAtomicCompareExchange), Code(spec.OpAtomicCompareExchange), Code(spec.OpAtomicCompareExchange)}},
	{"fetch_add", Atomic, "Xx|uu", codes{Code(spec.OpAtomicIAdd), Code(spec.OpAtomicIAdd), none}},
	{"fetch_sub", Atomic, "Xx|uu", codes{Code(spec.OpAtomicISub), Code(spec.OpAtomicISub), none}},
	{"fetch_and", Atomic, "Xx|uu", codes{Code(spec.OpAtomicAnd), Code(spec.OpAtomicAnd), none}},
	{"fetch_or", Atomic, "Xx|uu", codes{Code(spec.OpAtomicOr), Code(spec.OpAtomicOr), none}},
	{"fetch_xor", Atomic, "Xx|uu", codes{Code(spec.OpAtomicXor), Code(spec.OpAtomicXor), none}},
	{"fetch_min", Atomic, "Xx|uu", codes{Code(spec.OpAtomicSMin), Code(spec.OpAtomicUMin), none}},
	{"fetch_max", Atomic, "Xx|uu", codes{Code(spec.OpAtomicSMax), Code(spec.OpAtomicUMax), none}},
	{"flag_test_and_set", Atomic, "X|uu", codes{Code(spec.OpAtomicFlagTestAndSet), Code(spec.OpAtomicFlagTestAndSet), none}},
	{"flag_clear", Atomic, "X|uu", codes{Code(spec.OpAtomicFlagClear), Code(spec.OpAtomicFlagClear), none}},
}

// groupFunctions follow the prefix of a scope, and the arithmetic ones that of an operation too.
var groupFunctions = [...]row{
	{"all", Group, "s", codes{Code(spec.OpGroupAll), Code(spec.OpGroupAll), Code(spec.OpGroupAll)}},
	{"any", Group, "s", codes{Code(spec.OpGroupAny), Code(spec.OpGroupAny), Code(spec.OpGroupAny)}},
	{"broadcast", Group, "xu|uu", codes{Code(spec.OpGroupBroadcast), Code(spec.OpGroupBroadcast), Code(spec.OpGroupBroadcast)}},
	{"add", Group, "x", codes{Code(spec.OpGroupIAdd), Code(spec.OpGroupIAdd), Code(spec.OpGroupFAdd)}},
	{"min", Group, "x", codes{Code(spec.OpGroupSMin), Code(spec.OpGroupUMin), Code(spec.OpGroupFMin)}},
	{"max", Group, "x", codes{Code(spec.OpGroupSMax), Code(spec.OpGroupUMax), Code(spec.OpGroupFMax)}},
	// cl_khr_work_group_uniform_arithmetic. Only SPIR-V has these for a sub-group.
	{"mul", Group, "x", codes{Code(spec.OpGroupIMulKHR), Code(spec.OpGroupIMulKHR), Code(spec.OpGroupFMulKHR)}},
	{"and", Group, "x", codes{Code(spec.OpGroupBitwiseAndKHR), Code(spec.OpGroupBitwiseAndKHR), none}},
	{"or", Group, "x", codes{Code(spec.OpGroupBitwiseOrKHR), Code(spec.OpGroupBitwiseOrKHR), none}},
	{"xor", Group, "x", codes{Code(spec.OpGroupBitwiseXorKHR), Code(spec.OpGroupBitwiseXorKHR), none}},
}

var groupScopes = [...]struct {
	prefix string
	scope  spec.Scope
}{{"work_group_", spec.ScopeWorkgroup}, {subGroupPrefix, spec.ScopeSubgroup}}

// groupOperations are in the order of spec.GroupOperation.
var groupOperations = [...]string{"reduce_", "scan_inclusive_", "scan_exclusive_"}

var vectorFunctions = [...]struct {
	family         string
	vector, rounds bool
	params         string
	op             spec.OpenCLOp
}{
	{"vload", true, false, "uC", spec.OpenCLVloadn},
	{"vload_half", false, false, "uC", spec.OpenCLVloadHalf},
	{"vload_half", true, false, "uC", spec.OpenCLVloadHalfn},
	{"vloada_half", true, false, "uC", spec.OpenCLVloadaHalfn},
	{"vstore", true, false, "xuX", spec.OpenCLVstoren},
	{"vstore_half", false, false, "xuX", spec.OpenCLVstoreHalf},
	{"vstore_half", false, true, "xuX", spec.OpenCLVstoreHalfR},
	{"vstore_half", true, false, "xuX", spec.OpenCLVstoreHalfn},
	{"vstore_half", true, true, "xuX", spec.OpenCLVstoreHalfnR},
	{"vstorea_half", true, false, "xuX", spec.OpenCLVstoreaHalfn},
	{"vstorea_half", true, true, "xuX", spec.OpenCLVstoreaHalfnR},
}

const (
	pipes         = "pipes"
	deviceEnqueue = "device-side enqueue"
)

// untranslatedConstructs are known only so that a message can name them.
var untranslatedConstructs = [...]struct {
	name     string
	prefixes []string
}{
	{pipes, []string{
		"__read_pipe", "__write_pipe", "__reserve_read_pipe", "__reserve_write_pipe", "__commit_read_pipe", "__commit_write_pipe",
		"__get_pipe_", "__work_group_reserve_", "__work_group_commit_", "__sub_group_reserve_", "__sub_group_commit_", "is_valid_reserve_id",
	}},
	{deviceEnqueue, []string{
		"__enqueue_kernel", "__get_kernel_", "enqueue_marker", "get_default_queue", "ndrange_1D", "ndrange_2D", "ndrange_3D",
		"retain_event", "release_event", "create_user_event", "is_valid_event", "set_user_event_status", "capture_event_profiling_info",
	}},
	{"a vendor's built-in function", []string{"intel_sub_group_", "intel_convert_", "amd_", "arm_dot", "__builtin_IB_", "__nv_", "__ocml_", "__ockl_"}},
}
