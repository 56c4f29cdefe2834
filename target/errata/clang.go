package errata

import "github.com/tricc/tricc/target"

// The errata of clang's driver and front end that code asks for by name.
const (
	UnionPadding     ID = "union-padding"
	ConvertedChoice  ID = "converted-choice"
	ChosenMinusZero  ID = "chosen-minus-zero"
	TemporarySpace   ID = "clang-temporary-space"
	NullArray        ID = "clang-null-array"
	RepeatedLimit    ID = "repeated-limit"
	InexactRemainder ID = "inexact-remainder"
	LinksOnlySources ID = "clang-links-only-sources"
	NoConfigOption   ID = "clang-no-config-option"
	DeviceKernel     ID = "clang-device-kernel"
	TypedPointers    ID = "clang-typed-pointers"
	FeatureMacros    ID = "clang-feature-macros"
	ValidatorClock   ID = "spirv-val-clock"
	ValidatorMask    ID = "spirv-val-sampler-mask"
	ValidatorPrintf  ID = "spirv-val-printf"
	UnsetForLibrary  ID = "unset-argument-of-library"
	OverlappedLoad   ID = "overlapped-load"
	MinimumOfZero    ID = "clang-minimum-of-zero"
)

func inClang() []Erratum {
	return []Erratum{{
		ID: UnionPadding, In: LLVM, Targets: bothGPUs(),
		Fault:      "a union is passed and returned as one of its members, and loses the bytes that are padding in that member",
		Upstream:   "clang/lib/CodeGen/Targets/AMDGPU.cpp, NVPTX.cpp",
		Workaround: Workaround{Pass: "the padding becomes fields"},
	}, {
		ID: ConvertedChoice, In: LLVM, Targets: kernelTargets(),
		Fault:      "`x < 0 ? 0 : (double)x` becomes `x > 0 ? x : 0`, which is +0 for -0",
		Upstream:   "visitSelectInst in InstCombineSelect.cpp",
		Workaround: Workaround{Pass: "a fence hides the zero of the comparison"},
	}, {
		ID: ChosenMinusZero, In: LLVM, Releases: Releases{Fixed: 19}, Targets: kernelTargets(),
		Fault:      "`x < 0 ? -0 : x` becomes `x <= 0 ? -0 : x`, which is -0 for +0",
		Upstream:   "matchSelectPattern in ValueTracking.cpp",
		Workaround: Workaround{Pass: "a fence hides the zero of the comparison"},
	}, {
		ID: RepeatedLimit, In: LLVM, Targets: kernelTargets(),
		Fault:      "`x < K ? x : K` is dropped after `x = x > K ? K : x`, so a NaN gets through",
		Upstream:   "foldSPFofSPF in InstCombineSelect.cpp",
		Workaround: Workaround{Pass: "a fence hides the limit of a comparison"},
	}, {
		ID: OverlappedLoad, In: LLVM, Releases: Releases{From: 22}, Targets: bothGPUs(),
		Fault:      "a load that is not aligned, and lies within a wider one, gives the nearest lane of that",
		Upstream:   "splitChainByContiguity in LoadStoreVectorizer.cpp",
		Workaround: Workaround{Pass: "it becomes a load of smaller lanes"},
	}, {
		ID: "amdgpu-overlapped-bytes", In: LLVM, Releases: Releases{From: 22}, Targets: amd(),
		Fault:      "the same for a load that the optimiser makes of neighbouring bytes or shorts",
		Upstream:   "foldConsecutiveLoads in AggressiveInstCombine.cpp; SLPVectorizer.cpp",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-aggressive-instcombine-max-scan-instrs=0", "-mllvm", "-slp-vectorize-hor=false"}},
	}, {
		ID: "relative-table", In: LLVM, Releases: Releases{Fixed: 22}, Targets: bothGPUs(),
		Fault:      "a table of addresses becomes one of distances, on which the code generator crashes",
		Upstream:   "RelLookupTableConverter.cpp",
		Workaround: Workaround{BackEnd: []string{"-Xclang", "-mcmodel=large"}},
	}, {
		ID: InexactRemainder, In: LLVM, Targets: bothGPUs(),
		Fault:      "`frem`, as from `__builtin_fmod`, is computed by way of a rounded quotient",
		Upstream:   "llvm-project 213168",
		Workaround: Workaround{Pass: "the library's fmod stands in for it"},
	}, {
		ID: "unset-argument", In: LLVM, Targets: kernelTargets(),
		Fault:      "a path that passes a variable without a value is deleted, though shuffles and broadcasts need that of one lane only",
		Upstream:   "clang/lib/CodeGen/CGCall.cpp",
		Workaround: Workaround{FrontEnd: []string{"-Xclang", "-no-enable-noundef-analysis"}},
	}, {
		ID: UnsetForLibrary, In: LLVM, Targets: bothGPUs(),
		Fault:      "the same for a function of a device library, which has been compiled to demand a value",
		Upstream:   "llvm/lib/Transforms/Utils/SimplifyCFG.cpp",
		Workaround: Workaround{Pass: "the libraries lose the attribute noundef"},
	}, {
		ID: MinimumOfZero, In: LLVM, Releases: Releases{From: 23}, Targets: kernelTargets(),
		Fault:      "C's `fmin` and `fmax` let the optimiser change the sign of any zero in their arguments",
		Upstream:   "CGBuiltin.cpp",
		Workaround: Workaround{Pass: "the flag nsz is dropped, except under unsafe mathematics"},
	}, {
		ID: TemporarySpace, In: LLVM, Releases: Releases{From: 23}, Targets: kernelTargets(),
		Fault:      "a swizzle of `__builtin_shufflevector` goes through a temporary that is addressed as global or local memory",
		Upstream:   "CreateMemTemp in CGExpr.cpp",
		Workaround: Workaround{Pass: "the temporary stays private"},
	}, {
		ID: NullArray, In: LLVM, Targets: amd(),
		Fault:      "an array of local or private pointers is initialised to address 0, which is not null",
		Upstream:   "isZeroInitializable in CodeGenTypes.cpp",
		Workaround: Workaround{Pass: "it is filled with nulls"},
	}, {
		ID: LinksOnlySources, In: LLVM, Releases: Releases{Fixed: 17}, Targets: kernelTargets(),
		Fault:      "clang links libraries only into what it has compiled from source",
		Upstream:   "CodeGenAction.cpp",
		Workaround: Workaround{Pass: "llvm-link links them first"},
	}, {
		ID: NoConfigOption, In: LLVM, Releases: Releases{Fixed: 16}, Targets: kernelTargets(),
		Fault:      "clang lacks `--no-default-config`",
		Upstream:   "Options.td",
		Workaround: Workaround{Pass: "the option is left out"},
	}, {
		ID: DeviceKernel, In: LLVM, Releases: Releases{Fixed: 22}, Targets: kernelTargets(),
		Fault:      "clang lacks the attribute `device_kernel`, or heeds it for only some targets",
		Upstream:   "Attr.td",
		Workaround: Workaround{Pass: "a macro makes an annotation of it"},
	}, {
		ID: TypedPointers, In: LLVM, Releases: Releases{Fixed: 16}, Targets: spirv(),
		Fault:      "clang writes typed pointers, which llvm-link does not expect",
		Upstream:   "Driver/ToolChains/Clang.cpp",
		Workaround: Workaround{Pass: "llvm-link is told so"},
	}, {
		ID: FeatureMacros, In: LLVM, Releases: Releases{Fixed: 22}, Targets: kernelTargets(),
		Fault:      "some features of OpenCL are only macros in the header, which `-cl-ext` does not reach",
		Upstream:   "opencl-c-base.h",
		Workaround: Workaround{Pass: "tricc defines those that the target has"},
	}, {
		ID: "clang-host-atomics", In: LLVM, Releases: Releases{Fixed: 19}, Targets: families("NVIDIA, SPIR-V", target.NVPTX, target.SPIRV),
		Fault:      "C's atomics, other than `__sync`'s, become calls to a host's library",
		Upstream:   "CGAtomic.cpp",
		Workaround: Workaround{FrontEnd: []string{"-D__TRICC_ONLY_SYNC_ATOMICS"}},
	}, {
		ID: "clang-half-fma", In: LLVM, Releases: Releases{Fixed: 16}, Targets: nvidia(),
		Fault:      "CUDA has no `_Float16`",
		Upstream:   "Basic/Targets/NVPTX.cpp",
		Workaround: Workaround{FrontEnd: []string{"-D__TRICC_NO_FMA_F16"}},
	}, {
		ID: "clang-cuda-texture", In: LLVM, Releases: Releases{Fixed: 16}, Targets: nvidia(),
		Fault:      "clang's headers name a template that CUDA 12 has dropped",
		Upstream:   "__clang_cuda_texture_intrinsics.h",
		Workaround: Workaround{FrontEnd: []string{"-D__TRICC_TEXTURE_TEMPLATE"}},
	}, {
		ID: "scalarised-bit-lane", In: LLVM, Releases: Releases{Fixed: 19}, Targets: kernelTargets(),
		Fault:      "a few bits of a loaded vector, as for a switch, are read from the address that a lane of bytes would have",
		Upstream:   "scalarizeLoadExtract in VectorCombine.cpp",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-disable-vector-combine"}},
	}, {
		ID: "spirv-loop-vectoriser", In: LLVM, Releases: Releases{From: 23}, Targets: spirv(),
		Fault:      "loops are vectorised, with intrinsics for which SPIR-V has no instruction",
		Upstream:   "SPIRVTargetTransformInfo.h",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-vectorize-loops=false"}},
	}, {
		ID: ValidatorClock, In: SPIRVVal, Releases: Releases{Fixed: 2024}, Targets: spirv(),
		Fault:      "a kernel that reads a clock is held to the rules for shaders",
		Upstream:   "spirv.core.grammar.json",
		Workaround: Workaround{Pass: "the validator sees the module without the clock"},
	}, {
		ID: ValidatorMask, In: SPIRVVal, Releases: Releases{Fixed: 2024}, Targets: spirv(),
		Fault:      "for Vulkan, the reflection of a kernel that takes a sampler is of an unknown version",
		Upstream:   "extinst.nonsemantic.clspvreflection.grammar.json",
		Workaround: Workaround{Pass: "the validator sees the module without its reflection"},
	}, {
		ID: ValidatorPrintf, In: SPIRVVal, Releases: Releases{Fixed: 2025}, Targets: spirv(),
		Fault:      "a `printf` whose format is a pointer to an array is called invalid",
		Upstream:   "validate_extensions.cpp",
		Workaround: Workaround{Pass: "the validator sees the module without those calls"},
	}}
}
