package command

import (
	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv"
)

// table describes every option. Parsing, forwarding, the cache, workers, reproducers, configuration, help and
// completion all read it. It lists what is known to be safe, so that an option which clang gains is not taken for that.
//
// It is static data: a row holds no call, and so costs nothing at start-up.
var table = [...]section{
	{"Inputs", []spec{
		{names: names{""}, role: plan.InputFile, flags: global | remote, set: (*parser).input},
		{names: names{"-x"}, flags: global | remote, set: (*parser).setLanguage,
			meta: "LANGUAGE", help: "that of the files after it: cl, clcpp, c, c++, cuda, hip, glsl, hlsl, assembler, assembler-with-cpp, ir or none"},
	}},

	{"Target", []spec{
		{names: names{"--target="}, flags: global | required | remote | untrusted, set: func(p *parser, o Option) { p.Triple = o.Value() },
			complete: tripleNames, meta: "TRIPLE", help: "spirv64 (the default), amdgcn, nvptx64, vulkan1.1, ..."},
		{names: names{"-mcpu=", "-march="}, flags: global | required | remote | untrusted, set: func(p *parser, o Option) { p.Processor = o.Value() },
			complete: processorNames, meta: "P", help: "the processor, as in gfx90a:xnack+, sm_80 or native; -march= is the same"},
		{names: names{"--profile="}, shape: args.Joined, flags: global | required | untrusted, set: func(p *parser, o Option) { p.Profile = o.Value() },
			complete: profileNames, meta: "NAME", help: "a toolchain profile, instead of the one that the triple selects"},
		{names: names{"--spirv-route="}, shape: args.Joined, flags: required | untrusted,
			set:      func(p *parser, o Option) { p.err = p.Toolchain.Route.UnmarshalText([]byte(o.Value())) },
			complete: routeNames, meta: "ROUTE", help: "native (the default), backend (LLVM's) or translator (llvm-spirv)"},
		{names: names{"--target-env="}, shape: args.Joined, flags: required,
			set:  func(p *parser, o Option) { p.Environment, p.err = spirv.ParseEnvironment(o.Value()) },
			meta: "ENV", help: "refuse SPIR-V that opencl1.2, 2.0, 2.1, 2.2 or 3.0 does not take"},
		{names: names{"--runtime="}, shape: args.Joined, flags: untrusted, set: func(p *parser, o Option) { p.Runtime = target.Runtime(o.Value()) },
			values: names{string(target.OpenCLRuntime), string(target.HIPRuntime)},
			meta:   "HOST", help: "opencl or hip: which will load code for AMD, and read what it prints"},
		{names: names{"--warps="}, shape: args.Joined, flags: untrusted, set: func(p *parser, o Option) { p.Warps = target.Warps(o.Value()) },
			values: names{string(target.OnSubGroups), string(target.Emulated)},
			meta:   "WAY", help: "sub-groups or emulated: how SPIR-V gets the warps of CUDA and HIP"},
		{names: names{"--spec-const="}, shape: args.Joined, set: (*parser).specConstant,
			meta: "ID=VALUE", help: "set a specialisation constant, in a source or in SPIR-V"},
		{names: names{"-mcode-object-version="}, flags: remote | untrusted, set: (*parser).codeObjectVersion},
		{names: names{"-mwavefrontsize64"}, flags: remote | untrusted, set: func(p *parser, _ Option) { p.Toolchain.WaveSize = 64 }},
		{names: names{"-mno-wavefrontsize64"}, flags: remote | untrusted, set: func(p *parser, _ Option) { p.Toolchain.WaveSize = 0 }},
		{names: names{"--cuda-feature="}, flags: remote, set: (*parser).ptxVersion},
		{names: names{"-m32", "-m64"}, refusal: "is not supported; the triple gives the pointer width, as in --target=spirv32"},
	}},

	{"Several targets", []spec{
		{names: names{"--offload-arch="}, flags: global | required | remote | untrusted,
			set:  func(p *parser, o Option) { p.Offload.Archs = append(p.Offload.Archs, o.Values...) },
			meta: "LIST", help: "processors or triples, as in spirv64,gfx90a,sm_80,sm_90.cubin"},
		{names: names{"--no-offload-arch="}, flags: global | required, set: (*parser).dropArchs},
		{names: names{"-Xarch_", "-Xarch_device", "-Xarch_host"}, flags: global | required,
			set:  func(p *parser, o Option) { p.Offload.Xarchs = append(p.Offload.Xarchs, o.xarch()) },
			meta: "NAME OPTION", help: "an option for one of them"},
		{names: names{"--output-dir=", "--output-dir"}, shape: args.Separate, role: plan.OutputFile, flags: global | required,
			set:  func(p *parser, o Option) { p.Offload.OutputDir = o.Value() },
			meta: "FOLDER", help: "a file for each, as in FOLDER/k.gfx90a.hsaco"},
		{names: names{"--container="}, shape: args.Joined, flags: global, set: func(p *parser, o Option) { p.Offload.Container = o.Value() },
			values: names{bundle, offloadBinary, Fatbin}, meta: "KIND", help: "one file: bundle (as for -o k.bundle), offload or fatbin"},
		{names: names{"--embed="}, shape: args.Joined, flags: global, set: func(p *parser, o Option) { p.Offload.Embed = o.Value() },
			values: names{"c", "go"}, meta: "LANGUAGE", help: "source for a host program: c or go"},
		{names: names{"--embed-name="}, shape: args.Joined, flags: global | required, set: func(p *parser, o Option) { p.Offload.EmbedName = o.Value() },
			meta: "NAME", help: "what that source calls the kernels"},
		{names: names{"--embed-package="}, shape: args.Joined, flags: global | required, set: func(p *parser, o Option) { p.Offload.EmbedPackage = o.Value() },
			meta: "NAME", help: "its package, in Go"},
	}},

	{"Mode (with none, a linked and checked artifact)", []spec{
		{names: names{"-c"}, flags: global | remote, set: func(p *parser, _ Option) { p.stopAt(Object) }, help: "an object for a later link"},
		{names: names{"-flto", "-flto=", "-fno-lto"}, flags: global | untrusted, set: func(p *parser, o Option) { p.LTO = o.Name == "-flto=" },
			help: "with -c, always bitcode"},
		{names: names{"-S"}, flags: global | remote, set: func(p *parser, _ Option) { p.stopAt(Assembly) }, help: "assembly"},
		{names: names{"-emit-llvm"}, flags: global | remote, set: func(p *parser, _ Option) { p.EmitLLVM = true }, help: "LLVM bitcode with -c, or LLVM IR with -S"},
		{names: names{"-E"}, flags: global, set: func(p *parser, _ Option) { p.stopAt(Preprocess) }, help: "preprocessed source"},
		{names: names{"-fsyntax-only"}, flags: global, set: func(p *parser, _ Option) { p.stopAt(CheckSyntax) }, help: "diagnostics only"},
		{names: names{"--artifact="}, shape: args.Joined, flags: global, set: (*parser).artifact, values: names{"ptx", "cubin", Fatbin},
			meta: "KIND", help: "a file for each input: ptx, cubin or fatbin, as from nvcc's -ptx, -cubin and -fatbin"},
		{names: names{"-o"}, role: plan.OutputFile, flags: global | remote, set: func(p *parser, o Option) { p.Output = p.outputName(o) },
			meta: "FILE", help: "the output; - is the standard output"},
		{names: names{"-emit-ast", "--analyze"}, flags: global, refusal: notAMode},
		{names: names{"-r", "-create-library"}, shape: args.Flag, flags: global | forLink, set: func(p *parser, _ Option) { p.Library = true },
			help: "one library of all inputs; with --output-dir=, a tree of them for -L"},
		{names: names{"-shared"}, flags: global, set: func(p *parser, _ Option) { p.Shared = true }, help: "a library, unless there is a kernel"},
		{names: names{"--offload-host-only", "--offload-host-device"}, refusal: "asks for host code, but " + OnlyDeviceCode},
		{names: names{"--offload-device-only"}, flags: remote, set: func(p *parser, _ Option) { p.DeviceOnly = true }},
		{names: names{"--gpu-bundle-output", "--no-gpu-bundle-output"}, flags: remote,
			set: func(p *parser, o Option) { p.BundleOutput = new(o.Name == "--gpu-bundle-output") }},
		{names: names{"-fgpu-rdc", "-fno-gpu-rdc"}, set: func(p *parser, o Option) { p.RelocatableDevice = o.enables() }},
		// Device code links with any other, and has no id.
		{names: names{"-fuse-cuid="}, flags: remote},
		{names: names{"-cuid="}},
	}},

	{"Running", []spec{
		{names: names{"-j"}, shape: args.JoinedOrSeparate, flags: global, set: (*parser).parallel,
			meta: "N", help: "jobs at once (default: one for each core, or what make allows)"},
		{names: names{"-v"}, flags: global, set: func(p *parser, _ Option) { p.Verbose = true }, help: "print each job as it starts"},
		{names: names{"-###"}, flags: global, set: func(p *parser, _ Option) { p.DryRun = true }, help: "print the jobs, and run none"},
		{names: names{"-save-temps", "-save-temps="}, flags: global, set: func(p *parser, o Option) { p.SaveTemps = SaveTemps(o.Value()) },
			values: names{string(InWorkingFolder), string(BesideOutput)}, help: "keep the intermediate files; with =obj, beside the output"},
		{names: names{"--no-verify"}, shape: args.Flag, set: func(p *parser, _ Option) { p.NoVerify = true }, help: "keep an artifact that fails its checks"},
		{names: names{"--no-cure="}, shape: args.Joined, flags: required, set: (*parser).skipErratum,
			meta: "ERRATUM", help: "leave a fault of the tools as it is, to see whether a release still has it"},
		{names: names{"--reproduce="}, shape: args.Joined, role: plan.OutputFile, flags: global, set: (*parser).reproducer,
			meta: "FILE.tar", help: "also pack the sources, options and versions, for a bug report"},
		{names: names{"-ftime-report"}, flags: global, set: func(p *parser, _ Option) { p.TimeReport = true }, help: "where the time went"},
		{names: names{"-ftime-trace", "-ftime-trace="}, role: plan.OutputFile, flags: global,
			set: func(p *parser, o Option) { p.TimeTrace, p.TimeTraceFile = true, o.Value() }, help: "the same as a trace; =FILE names it"},
	}},

	{"Libraries", []spec{
		{names: names{"-l"}, flags: forLink | untrusted | freeText, set: (*parser).library, meta: "NAME", help: "your own library: libNAME.bc, .a, .so or .spv"},
		{names: names{"-L"}, role: plan.SearchDir, flags: forLink | untrusted | freeText,
			set: func(p *parser, o Option) { p.LibraryFolders = append(p.LibraryFolders, o.Value()) }, meta: "FOLDER", help: "where to look for those, before LIBRARY_PATH"},
		{names: names{"--device-libs="}, shape: args.Joined, flags: required | untrusted, set: func(p *parser, o Option) { p.Toolchain.LibrarySet = o.Value() },
			complete: librarySetNames, meta: "SET", help: "rocm or libclc for AMD; libdevice or libclc for NVIDIA"},
		{names: names{"-nogpulib", "--no-offloadlib"}, flags: remote | untrusted, set: func(p *parser, _ Option) { p.Toolchain.NoLibraries = true },
			help: "link no device library"},
		{names: names{"--offloadlib"}, set: func(p *parser, _ Option) { p.Toolchain.NoLibraries = false }},
		{names: names{"--device-headers="}, shape: args.Joined, set: func(p *parser, o Option) { p.DeviceHeaders = DeviceHeaders(o.Value()) },
			values: names{string(SDKHeaders), string(PreludeHeaders), string(NoHeaders)},
			meta:   "KIND", help: "for CUDA and HIP: sdk (the default, if one is installed), prelude or none"},
		{names: names{"--no-offload-inc"}, flags: remote, set: func(p *parser, _ Option) { p.DeviceHeaders = NoHeaders }},
		{names: names{"--offload-inc"}, set: func(p *parser, _ Option) { p.DeviceHeaders = "" }},
		{names: names{"--rocm-path="}, role: plan.InstallDir, flags: required, set: func(p *parser, o Option) { p.Toolchain.ROCmPath = o.Value() },
			meta: "FOLDER", help: "the ROCm to use"},
		{names: names{"--rocm-device-lib-path="}, role: plan.InstallDir, flags: required,
			set: func(p *parser, o Option) { p.Toolchain.ROCmLibraryPath = o.Value() }, meta: "FOLDER", help: "its device libraries"},
		{names: names{"--cuda-path="}, role: plan.InstallDir, flags: required | remote, set: func(p *parser, o Option) { p.Toolchain.CUDAPath = o.Value() },
			meta: "FOLDER", help: "the CUDA toolkit to use"},
		{names: names{"--sysroot="}, role: plan.InstallDir, flags: required, set: func(p *parser, o Option) { p.Sysroot = o.Value() }},
		{names: names{"--hip-path="}, refusal: "is not supported; name the SDK with --rocm-path=, or add its prefix to TRICC_ROOTS"},
		{names: names{"--libclc-lib="}, refusal: "is not needed, as tricc finds libclc itself; add the prefix of another one to TRICC_ROOTS"},
		{names: names{"--ptxas-path="}, refusal: "is not supported; name the toolkit with --cuda-path=, or set tools.ptxas in a profile"},
	}},

	{"CUDA and HIP (the options of nvcc and hipcc are taken too)", []spec{
		{names: names{"--instantiate=", "--instantiate"}, shape: args.Separate, flags: required | untrusted | freeText, set: (*parser).instantiate,
			meta: "KERNEL", help: "an instance of a template kernel, as in 'fill<float, 4>'"},
		{names: names{"--use_fast_math"}, shape: args.Flag, flags: untrusted, set: func(p *parser, _ Option) { p.Floats.FastFunctions = true },
			help: "approximate functions, division and roots of floats, and no denormals; keeps NaN and infinity"},
		{names: names{"-ftz="}, shape: args.Joined, flags: untrusted, values: booleans, set: func(p *parser, o Option) { p.floats.flush = o.truth() }},
		{names: names{"-prec-div="}, shape: args.Joined, flags: untrusted, values: booleans, set: func(p *parser, o Option) { p.floats.exactDivision = o.truth() }},
		{names: names{"-prec-sqrt="}, shape: args.Joined, flags: untrusted, values: booleans, set: func(p *parser, o Option) { p.floats.exactRoot = o.truth() }},
		{names: names{"-fmad="}, shape: args.Joined, flags: untrusted, values: booleans, set: func(p *parser, o Option) { p.floats.fuse = o.truth() }},
		{names: names{"-maxrregcount="}, shape: args.Joined, flags: untrusted, set: (*parser).maxRegisters,
			meta: "N", help: "the most registers of a kernel for NVIDIA that has no launch bounds"},
		{names: names{"-restrict"}, shape: args.Flag, flags: untrusted, set: func(p *parser, _ Option) { p.RestrictArguments = true }},
	}},

	{"Kernels for Vulkan (the other options of clspv are taken too)", []spec{
		{names: names{"-pod-ubo", "-pod-pushconstant"}, shape: args.Flag, flags: untrusted, set: (*parser).placeValues,
			help: "pass values in a uniform buffer; -pod-pushconstant, as push constants"},
		{names: names{"-cluster-pod-kernel-args="}, shape: args.Joined, flags: untrusted, set: (*parser).clusterValues, meta: "0", help: "a buffer for each value"},
		{names: names{"-max-pushconstant-size="}, shape: args.Joined, flags: untrusted, set: func(p *parser, o Option) { p.Layout.MaxPushConstants = p.byteCount(o) },
			meta: "BYTES", help: "the room for push constants; the default is 128"},
		{names: names{"-distinct-kernel-descriptor-sets"}, shape: args.Flag, flags: untrusted, set: func(p *parser, _ Option) { p.Layout.DistinctSets = true }},
		{names: names{"-printf-buffer-size="}, shape: args.Joined, flags: untrusted, set: func(p *parser, o Option) { p.Layout.PrintfBuffer = p.byteCount(o) },
			meta: "BYTES", help: "the room for what a launch prints; the default is 1 MiB"},
		{names: names{"-spv-version="}, shape: args.Joined, flags: global | untrusted, set: (*parser).spvVersion},
		{names: names{"-spv-arch="}, shape: args.Joined, flags: global | untrusted, values: names{"spir", "spir64"}, set: (*parser).clspvArch},
		{names: names{"-physical-storage-buffers"}, shape: args.Flag, flags: global | untrusted, set: (*parser).clspvArch},
		{names: names{"--device-lacks="}, shape: args.Joined, flags: required | untrusted, set: (*parser).deviceLacks,
			meta: "LIST", help: "refuse a module that needs any of these, as in shaderInt64,shaderFloat64"},
	}},

	{"Shaders", []spec{
		{names: names{"-fentry-point=", "-hlsl-entry"}, shape: args.Separate, flags: untrusted, set: (*parser).entryPoint,
			meta: "NAME", help: "the function to compile in HLSL, or the name that GLSL's main gets"},
		{names: names{"--words="}, shape: args.Joined, flags: global, set: func(p *parser, o Option) { p.Words = o.Value() }, values: names{"c", "num"},
			meta: "KIND", help: "the module as numbers: num, or c for a list in braces; as from glslc's -mfmt="},
	}},

	{"Options for one tool", []spec{
		{names: names{"-Xclang"}, to: clang, wraps: cc1, meta: "WORD", help: "for clang's front end"},
		{names: names{"-mllvm"}, to: clang, wraps: llvm, meta: "WORD", help: "for LLVM"},
		{names: names{"-Wa,", "-Xassembler"}, to: FrontEnd, meta: "WORDS", help: "for the assembler"},
		{names: names{"-Wl,", "-Xlinker"}, flags: forLink, rewrite: valuesAlone, set: (*parser).linkerWords, meta: "WORDS", help: "for ld.lld"},
		{names: names{"-fuse-ld="}, set: (*parser).useLinker},
		// Build systems pass these unasked. A GPU has no threads of that kind, start-up files or dynamic linker.
		{names: names{"-pthread", "-rdynamic", "-pie", "-no-pie", "-nostartfiles", "-nostdlib", "-nodefaultlibs"}},
		{names: names{"-Xcuda-ptxas"}, flags: forArtifact, to: Ptxas, rewrite: valuesAlone, meta: "WORD", help: "for ptxas"},
		{names: names{"-Xglslc"}, shape: args.Separate, to: Glslc, rewrite: valuesAlone, meta: "WORD", help: "for glslc"},
	}},

	{"Build systems", []spec{
		{names: names{"-M", "-MM"}, flags: global, set: (*parser).wantRule, help: "only a rule for make; -MM leaves out the system's headers"},
		{names: names{"-MD", "-MMD"}, flags: global | remote, set: (*parser).wantRule, help: "such a rule beside the build; likewise -MMD"},
		{names: names{"-MF"}, role: plan.OutputFile, flags: global | forRule | remote, set: func(p *parser, o Option) { p.Dependencies.File = o.Value() },
			meta: "FILE", help: "where the rule goes"},
		{names: names{"-MT", "-MQ"}, flags: global | forRule | remote, set: (*parser).ruleTarget, meta: "TARGET", help: "its target; -MQ quotes that for make"},
		{names: names{"-MP"}, flags: global | forRule, set: func(p *parser, _ Option) { p.Dependencies.Phony = true }, help: "an empty rule for each header"},
		{names: names{"-MG"}, flags: global | forRule, set: func(p *parser, _ Option) { p.Dependencies.AllowMissing = true }},
		{names: names{"-MV"}, flags: global, refusal: "is not supported; tricc writes dependencies for make and Ninja only"},
		{names: names{"--depfile-format="}, shape: args.Joined, flags: global | forRule,
			set: func(p *parser, o Option) { p.Dependencies.List = o.Value() == "list" }, values: names{"make", "list"},
			meta: "KIND", help: "make, or list: the files that were read, each with a NUL after it"},
		{names: names{"-MJ"}, role: plan.OutputFile, flags: global, set: func(p *parser, o Option) { p.Database = o.Value() },
			meta: "FILE", help: "an entry of a compilation database"},
		{names: names{"--fingerprint="}, shape: args.Joined, role: plan.OutputFile, flags: global, set: func(p *parser, o Option) { p.Fingerprint = p.outputName(o) },
			meta: "FILE", help: "build nothing; renew FILE if the settings or tools of this command have changed"},
	}},

	{"Queries", []spec{
		{names: names{"--version", "-dumpversion", "-help"}, flags: global, set: (*parser).query, help: "the release, the target and the compiler"},
		{names: names{"-dumpmachine", "-print-target-triple"}, flags: global, set: (*parser).query, help: "the triple; -print-target-triple is the same"},
		{names: names{"-print-supported-cpus"}, flags: global, set: (*parser).query, help: "the target's processors"},
		{names: names{"-print-file-name="}, flags: global, set: (*parser).query,
			meta: "NAME", help: "a library; or tricc.mk, cmake (for Tricc_DIR), toolchain.cmake or meson.ini"},
		{names: names{"-print-prog-name="}, flags: global, set: (*parser).query, meta: "NAME", help: "a tool"},
		{names: names{"-print-search-dirs"}, flags: global, set: (*parser).query, help: "where tools and libraries are looked for"},
		{names: names{"-print-resource-dir", "-print-*"}, flags: global, set: (*parser).query, help: "the compiler's own folder"},
	}},

	{"As in clang, which also gets any other option", []spec{
		{names: names{"-D", "-U"}, flags: harmless | freeText, to: FrontEnd, shader: (*shaderParser).macro, meta: "NAME[=VALUE]", help: "define a macro; -U removes one"},
		{names: names{"-I", "-iquote", "-isystem", "-idirafter"}, role: plan.SearchDir, flags: harmless | freeText, to: FrontEnd, shader: (*shaderParser).folder,
			meta: "FOLDER", help: "where to look for headers; likewise -iquote, -isystem and -idirafter"},
		{names: names{"-include", "-imacros"}, role: plan.SearchedFile, flags: harmless | freeText, to: FrontEnd, shader: (*shaderParser).refuseHeader,
			meta: "FILE", help: "a header to read first"},
		{names: names{"-cl-std=", "-std="}, flags: harmless, to: FrontEnd, rewrite: joined, set: (*parser).standard, shader: (*shaderParser).version,
			meta: "VERSION", help: "the version of OpenCL C; -std= for other languages"},
		{names: names{"-O", "-O0", "-O4", "-Ofast"}, flags: harmless, set: func(p *parser, o Option) { p.level = o }, shader: (*shaderParser).level,
			help: "optimise, as in -O0, -O3 or -Os; the default is -O2"},
		{names: names{"-g", "-g0", "-g2", "-g3", "-ggdb", "-gdwarf", "-gdwarf-2", "-gdwarf-3", "-gdwarf-4", "-gdwarf-5", "-gcolumn-info",
			"-gline-directives-only", "-gline-tables-only"}, flags: harmless, to: clang, shader: (*shaderParser).debug, help: "debug information"},
		{names: names{"-w"}, flags: harmless, to: clang, set: (*parser).quiet, shader: (*shaderParser).same, help: "no warnings; -Wall, -Werror and the other -W options choose them"},

		{names: names{"-W"}, flags: harmless, to: clang, set: (*parser).warning, shader: (*shaderParser).warning},
		{names: names{"-Qunused-arguments"}, flags: hermetic, to: clang, set: (*parser).quiet, shader: ignore},
		{names: names{"-pedantic", "-pedantic-errors"}, flags: harmless, to: clang, shader: ignore},
		{names: names{"-no-pedantic"}, flags: hermetic, to: clang, shader: ignore},
		{names: names{"-fcolor-diagnostics", "-fdiagnostics-color="}, flags: harmless, to: clang, shader: ignore},
		// On a worker, the paths would be the worker's.
		{names: names{"-fdiagnostics-absolute-paths"}, flags: pure, to: clang, set: func(p *parser, _ Option) { p.Effects.UsesDir = true }},

		{names: names{"-cl-opt-disable"}, flags: harmless, set: func(p *parser, _ Option) { p.neverOptimise = true }},
		{names: names{"-cl-ext="}, flags: harmless, to: FrontEnd, rewrite: afterProfile},
		{names: names{"-cl-denorms-are-zero"}, flags: harmless, to: clang, rewrite: flushing, set: func(p *parser, _ Option) { p.Toolchain.DenormalsAreZero = true }},
		{names: names{"-cl-unsafe-math-optimizations"}, flags: harmless, to: clang, set: func(p *parser, _ Option) { p.Toolchain.UnsafeMath = true }},
		{names: names{"-cl-finite-math-only"}, flags: harmless, to: clang, set: func(p *parser, _ Option) { p.Toolchain.FiniteOnly = true }},
		{names: names{"-cl-fast-relaxed-math"}, flags: harmless, to: clang,
			set: func(p *parser, _ Option) { p.Toolchain.UnsafeMath, p.Toolchain.FiniteOnly = true, true }},
		{names: names{"-cl-fp32-correctly-rounded-divide-sqrt"}, flags: harmless, to: clang, set: func(p *parser, _ Option) { p.Toolchain.ExactSqrt = true }},
		{names: names{"-ffast-math", "-fno-fast-math"}, flags: harmless, to: clang,
			set: func(p *parser, o Option) { p.math.unsafe, p.math.finiteOnly = o.enables(), o.enables() }},
		{names: names{"-funsafe-math-optimizations", "-fno-unsafe-math-optimizations"}, flags: harmless, to: clang,
			set: func(p *parser, o Option) { p.math.unsafe = o.enables() }},
		{names: names{"-ffinite-math-only", "-fno-finite-math-only"}, flags: harmless, to: clang, set: func(p *parser, o Option) { p.math.finiteOnly = o.enables() }},
		{names: names{"-fgpu-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero"}, flags: hermetic, to: clang,
			set: func(p *parser, o Option) { p.math.flushes = o.enables() }},
		{names: names{"-fgpu-approx-transcendentals", "-fno-gpu-approx-transcendentals"}, flags: hermetic, to: clang,
			set: func(p *parser, o Option) { p.Floats.ApproximateFunctions = o.enables() }},

		{names: names{"-ggdb0", "-ggdb1", "-ggdb2", "-ggdb3", "-gembed-source", "-gstrict-dwarf"}, flags: hermetic, to: clang, shader: (*shaderParser).debug},
		{names: names{"-ffile-prefix-map=", "-fdebug-prefix-map="}, role: plan.PrefixMap, flags: hermetic, to: clang, shader: (*shaderParser).prefixMap},
		{names: names{"-fmacro-prefix-map="}, role: plan.PrefixMap, flags: hermetic, to: clang},
		{names: names{"-ffile-compilation-dir=", "-fdebug-compilation-dir="}, flags: hermetic, to: clang,
			set: func(p *parser, o Option) { p.namesDebugDir = o.Value() != "" }},
		// The artifact would name a temporary file.
		{names: names{"-gsplit-dwarf", "-gsplit-dwarf="}, set: func(p *parser, o Option) { p.warnUnused(o, "debug information stays in the artifact") }},
		{names: names{"-fsave-optimization-record", "-fsave-optimization-record=", "-fstack-usage"}, flags: forTemps, to: clang},

		{flags: harmless, to: clang, names: names{
			"-fapprox-func", "-fasm", "-fassociative-math", "-fatomic-ignore-denormal-mode", "-fbuiltin", "-fcaret-diagnostics", "-fdenormal-fp-math=",
			"-ferror-limit=", "-ffp-contract=", "-ffp-model=", "-fgnu89-inline", "-fhonor-infinities", "-fhonor-nans", "-finline", "-finline-functions",
			"-fmath-errno", "-foffload-uniform-block", "-freciprocal-math", "-fsigned-char", "-fsigned-zeros", "-fslp-vectorize", "-fstrict-aliasing",
			"-fstrict-overflow", "-ftrapping-math", "-funroll-loops", "-funsigned-char", "-fvectorize", "-fvisibility=", "-fwrapv",
			"-mamdgpu-ieee", "-mcumode", "-mtgsplit"}},
		{flags: hermetic, to: clang, names: names{
			"-Qn", "-pipe", "--no-default-config", "-fdebug-info-for-profiling", "-fdebug-macro", "-fstandalone-debug",
			"-fansi-escape-codes", "-fdiagnostics-fixit-info", "-fdiagnostics-format=", "-fdiagnostics-show-option", "-fmacro-backtrace-limit=",
			"-fmessage-length=", "-fshow-column", "-frounding-math", "-fatomic-fine-grained-memory",
			"-fatomic-remote-memory", "-fblocks", "-fbracket-depth=", "-fno-builtin-", "-fcommon", "-fconstexpr-depth=", "-ftemplate-backtrace-limit=", "-fconstexpr-steps=",
			"-fconvergent-functions", "-fexceptions", "-ffreestanding", "-flax-vector-conversions=", "-frtti", "-fshort-enums", "-ftemplate-depth=",
			"-ftrivial-auto-var-init=", "-fPIC", "-fpic", "-fPIE", "-fpie", "-fdata-sections", "-fdiscard-value-names", "-ffunction-sections", "-finline-hint-functions",
			"-fjump-tables", "-fomit-frame-pointer", "-foptimize-sibling-calls", "-fstack-protector", "-fverbose-asm", "-fvisibility-inlines-hidden",
			"-fhip-kernel-arg-name", "-fhip-fp32-correctly-rounded-divide-sqrt", "--gpu-max-threads-per-block=", "-mamdgpu-precise-memory-op", "-mprintf-kind="}},
		{flags: hermetic, to: FrontEnd, names: names{"-C", "-CC", "-H", "-P", "-dD", "-dI", "-dM", "-undef", "-nostdinc", "-nostdlibinc", "-nobuiltininc"}},
		// Tricc's own jobs have these.
		{flags: remote, to: clang, names: names{"-fdebug-default-version=", "-fno-dwarf-directory-asm", "-fno-threadsafe-statics", "--hip-version=", "-gen-reproducer="}},

		// These name a path, and may lead to others of which tricc knows nothing.
		{role: plan.SearchDir, to: FrontEnd, names: names{"--embed-dir=", "-isystem-after", "-cxx-isystem", "-stdlib++-isystem", "-iframework"}},
		{role: plan.InputFile, to: FrontEnd, names: names{"-include-pch", "-ivfsoverlay"}},
		{role: plan.InputFile, to: clang, shader: ignore, names: names{"--warning-suppression-mappings="}},
		{role: plan.InputFile, to: clang, names: names{"-fprofile-instr-use=", "-fprofile-sample-use=", "-fprofile-list=", "-fsanitize-ignorelist="}},
		{role: plan.SearchedFile, to: clang, names: names{"-fplugin=", "-fpass-plugin=", "--config="}},
		{role: plan.InstallDir, to: FrontEnd, names: names{"-isysroot"}},
		{role: plan.InstallDir, to: clang, names: names{"-resource-dir"}},

		{names: names{"-cl-*"}, flags: harmless, to: clang},
		{names: names{"-W*"}, group: args.Warning, flags: harmless, to: clang, shader: ignore},
		{names: names{"-R*"}, group: args.Warning, flags: hermetic, to: clang, shader: ignore},
		{names: names{"-g*"}, group: args.Debug, to: clang, shader: (*shaderParser).debug},
		{names: names{"*"}, group: args.Warning, to: clang, shader: ignore},
		{names: names{"*"}, group: args.Action, flags: global, refusal: notAMode},
		{names: names{"*"}, group: args.Link, set: func(p *parser, o Option) { p.Warnings = append(p.Warnings, o.String()+" has no effect on GPU code") }},
		{names: names{"*"}, group: args.Preprocessor, to: FrontEnd},
		{names: names{"*"}, to: clang},
	}},
}

var booleans = names{"true", "false"}

const notAMode = "is not one of tricc's modes, which are -c, -S, -E, -M and -fsyntax-only; -### shows the clang command to adapt"

// toolOptions gives flags to the tools' own options, which follow -Xclang and the like, or which tricc's jobs have.
var toolOptions = [...]struct {
	tool  Tools
	flags flags
	names names
}{
	{cc1, hermetic, names{"-cl-ext", "-disable-O0-optnone", "-disable-llvm-passes", "-fdeclare-opencl-builtins", "-finclude-default-header",
		"-fnative-half-type", "-fnative-half-arguments-and-returns"}},
	{cc1, remote, names{"-fdenormal-fp-math-f32", "-disable-lifetime-markers", "-mcode-object-version", "-fconvergent-functions", "-fcuda-is-device",
		"-no-enable-noundef-analysis", "-fdefault-calling-conv", "-mcmodel", "-O1"}},
	{llvm, hermetic, names{"-amdgpu-early-inline-all", "-amdgpu-function-calls", "-amdgpu-internalize-symbols", "-amdgpu-kernarg-preload-count",
		"-amdgpu-unroll-threshold-local", "-amdgpu-unroll-threshold-private", "-inline-threshold", "-nvptx-fma-level", "-nvptx-prec-divf32",
		"-nvptx-prec-sqrtf32", "-pragma-unroll-threshold", "-unroll-threshold"}},
	{llvm, remote, names{
		"-amdgpu-spill-sgpr-to-vgpr", "-keep-loops", "-replexitval", "-runtime-check-per-loop-load-elim", "-start-after", "-stop-after", "-vectorize-loops",
	}},
	{Linker, pure, names{"-s", "-S", "-x", "-strip-all", "-strip-debug", "-discard-all", "-gc-sections", "-no-gc-sections", "-no-undefined",
		"-fatal-warnings", "-Bsymbolic", "-O1", "-O2", "-hash-style", "-icf"}},
	{Ptxas, hermetic, names{"-O0", "-O1", "-O2", "-O3", "-opt-level", "-v", "-verbose", "-w", "-Werror", "-warning-as-error", "-warn-on-spills",
		"-warn-on-local-memory-usage", "-maxrregcount", "-fmad", "-warn-spills", "-warn-lmem-usage", "-warn-double-usage", "-warn-on-double-precision-use",
		"-dlcm", "-def-load-cache", "-dscm", "-def-store-cache", "-flcm", "-force-load-cache", "-fscm", "-force-store-cache", "-lineinfo", "-generate-line-info",
		"-allow-expensive-optimizations", "-suppress-stack-size-warning", "-disable-warnings", "-register-usage-level"}},
	{Ptxas, remote, names{"-arch"}},
	{Glslc, pure, names{"-fauto-bind-uniforms", "-fauto-combined-image-sampler", "-fhlsl-16bit-types", "-fhlsl-functionality1", "-fhlsl-iomap",
		"-fhlsl-offsets", "-flimit", "-fnan-clamp", "-fpreserve-bindings", "-fresource-set-binding", "-fcbuffer-binding-base", "-fimage-binding-base",
		"-fsampler-binding-base", "-fssbo-binding-base", "-ftexture-binding-base", "-fuav-binding-base", "-fubo-binding-base"}},
	{llvmOpt, remote, names{"-S", "-mtriple"}},
	{llvmLink, remote, names{"-S", "-suppress-warnings", "-only-needed", "-internalize", "-opaque-pointers"}},
	{llvmSPIRV, remote, names{"-spirv-max-version"}},
}

// These options of clang, its front end and lld take the name of a file. They write it, or do not open it.
var (
	writingOptions = names{"serialize-diagnostics", "serialize-diagnostic-file", "foptimization-record-file", "opt-record-file", "fproc-stat-report",
		"dependency-file", "dependency-dot", "header-include-file", "stack-usage-file", "stats-file", "Map", "print-archive-stats", "why-extract"}
	namingOptions = names{"h", "soname", "MT", "MQ", "main-file-name", "object-file-name", "dumpdir", "dwarf-debug-flags"}
)
