package cases

import (
	"math"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

const intel = "intel-ocl-cpu"

// onlyMoves matches the names of cases that must keep every bit on any device.
const onlyMoves = `^(as_|v(load|store)\d|async|shuffle|select|bitselect|copysign|fabs|signbit|atomic_(xchg|exchange|load|store))|arguments?$`

// These match a case's source.
const (
	usesDouble      = `double|printf.*%[^ "]*[feG]`
	usesHalf        = `\bhalf\d*\b[^_]|_half\d*(_rt.)?\(a\)`
	usesLongAtomics = `atom(ic)?_\w+\(.*long`
)

// Gaps lists all that are known.
func Gaps() suite.Gaps {
	hasDenormalFloat := hasDenormal(suite.Float, 0x1p-126)
	return suite.Gaps{
		skip("pocl", `^\w.*\bhalf\d*[,)]|^convert_half|in half$|imageh|^nan\(ushort|^(vload\d|async|prefetch).* half`, "it has no built-ins for half"),
		skip("pocl", `program_scope_pointers|constant_pointers`, "a pointer at program scope stays null"),
		skip("pocl", `null for another space`, "every pointer is in every space"),
		skip("pocl", `overflow_checks`, "it lacks OpISubBorrow"),
		excuse("reference pocl", `^ldexp\(float`, hasDenormalFloat, "a denormal result is rounded twice"),

		skip(intel, `null for another space`, "every pointer is in every space"),
		skip(intel, `^(shuffle2?|work_group_\w+)\(half`, "it cannot build them from SPIR-V"),
		skip(intel, `^(length|distance|normalize)\(half`, "some results are infinite"),
		excuse(intel, `^fract\(half`, anyInput(func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }), "it is wrong for NaN and infinity"),
		skip(intel, `^random program 183$`, "its vectoriser gets the -O0 module wrong"),
		skip("reference "+intel, `^work_group_all|get_fence$`, "it gives 0 where PoCL and AMD agree"),
		excuse("reference "+intel, `_sat.*\(half`, anyInput(math.IsNaN), "NaN does not saturate to 0"),

		skip("cdna 3", `image`, "the processor has no images"),
		skip("nvcl", `image`, "tricc refuses images for it"),
		skip("cuda", `with an offset`, "it has no global offset"),
		skip("hip", `with an offset`, "it has no global offset"),
		skip("hip", `^ids in one dimension`, "its launches have three dimensions"),
		skip("hip", `image|^local pointer arguments`, "it cannot pass images or local pointers"),
		skip("amd libclc", `image`, "libclc has no images for AMD"),

		{Where: "vulkan", Except: onlyMoves, Lanes: hasDenormalFloat, Why: "a device may flush the denormals of floats that it computes with"},
		excuse("vulkan", `^(\*|uncontracted|peephole)`, underflowsOnTheWay, "a device may flush a float before it is rounded, or before it is used again"),
		excuse("vulkan", `^(\W|uncontracted)`, hasDenormal(suite.Double, 0x1.0000000000001p-1022), "a device may flush the denormals of doubles in operators"),
		excuse("vulkan from SPIR-V", `^is(not)?(equal|greater|less)`, hasDenormal(suite.Double, 0x1p-1022), "SPIR-V has one instruction for these and the operators"),
		lackingInVulkan("shaderFloat64", usesDouble),
		lackingInVulkan("shaderFloat16", usesHalf),
		lackingInVulkan("shaderBufferInt64Atomics", usesLongAtomics),
		lackingInVulkan("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", `sub_group_(reduce|scan)`),

		lacking("__opencl_c_images", `image`),
		lacking("__opencl_c_read_write_images", `read_write`),
		lacking("cl_khr_3d_image_writes", `write_only image3d_t|read_write image3d_t`),
		lacking("cl_khr_fp64", usesDouble),
		lacking("cl_khr_fp16", usesHalf),
		lacking("cl_khr_int64_base_atomics", usesLongAtomics),
		lacking("cl_khr_int64_extended_atomics", usesLongAtomics),
		lacking("__opencl_c_generic_address_space", `^-cl-std=CL3`),
		lacking("__opencl_c_program_scope_global_variables", `program_scope|constant_pointers|static global`),
		lacking("__opencl_c_atomic_order_seq_cst", `^-cl-std=CL3(?s:.*)atomic_`),
		lacking("__opencl_c_atomic_scope_device", `^-cl-std=CL3(?s:.*)atomic_`),
		lacking("__opencl_c_subgroups", `sub_group`),
		lacking("__opencl_c_work_group_collective_functions", `work_group_(any|all|broadcast|reduce|scan)`),
		excuse("no CL_FP_DENORM", ``, hasDenormalFloat, "it flushes denormals"),

		// For a way through llvm-spirv-19.
		skip("translator", `private_arrays|struct_copies|constant_pointers`, "it leaves variables out of an entry point's interface"),
		skip("translator", `program_scope_pointers`, "the pointer is null on both runtimes"),
		skip("translator -O0", `while_and_do|^random`, "it gives two loops one merge block"),
	}
}

func skip(where, names, why string) suite.Gap { return excuse(where, names, nil, why) }

func excuse(where, names string, lanes suite.Excuse, why string) suite.Gap {
	return suite.Gap{Where: where, Cases: names, Lanes: lanes, Why: why}
}

// lacking is the gap of a device without an optional part of OpenCL.
func lacking(feature, source string) suite.Gap {
	return suite.Gap{Where: "no " + feature, Cases: source, InSource: true, Why: "it lacks " + feature}
}

func lackingInVulkan(feature, source string) suite.Gap {
	gap := lacking(feature, source)
	gap.Where = "vulkan without " + feature
	return gap
}

func anyInput(holds func(float64) bool) suite.Excuse {
	return func(inputs []suite.Value, _ suite.Value) bool {
		return slices.ContainsFunc(inputs, func(v suite.Value) bool { return holds(v.Float()) })
	}
}

// hasDenormal picks the lanes that have one of a type, which is below its least normal number, as an input or as the result.
func hasDenormal(scalar suite.Scalar, least float64) suite.Excuse {
	isDenormal := func(v suite.Value) bool { return v.Scalar == scalar && v.Float() != 0 && math.Abs(v.Float()) < least }
	return func(inputs []suite.Value, want suite.Value) bool {
		return isDenormal(want) || slices.ContainsFunc(inputs, isDenormal)
	}
}

// underflowsOnTheWay takes a double for a result too, as a peephole widens its floats.
func underflowsOnTheWay(inputs []suite.Value, want suite.Value) bool {
	const justNormal = 0x1.000002p-126
	isWidened := len(inputs) > 0 && inputs[0].Scalar == suite.Float
	return hasDenormal(suite.Float, justNormal)(inputs, want) || isWidened && hasDenormal(suite.Double, justNormal)(nil, want)
}
