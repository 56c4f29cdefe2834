package command

import "strings"

// runtimeOptions are those of clBuildProgram and clLinkProgram that clang lacks. None marks a command line.
var runtimeOptions = [...]vendorOption{
	// Khronos'. The first two rows ask for nothing that tricc has to do.
	{names: "-cl-no-subgroup-ifp -enable-link-options"},
	{names: "-spir-std", takes: attachedValue},
	{names: "-cl-no-signed-zeroes", as: "-cl-no-signed-zeros"}, // as some releases of the specification spell it
	{names: "-x", takes: oneValue, isValue: func(language string) bool { return language == "spir" }, as: "-x ir"},

	// NVIDIA's.
	{names: "-cl-nv-maxrregcount", takes: oneValue, as: "-maxrregcount=%"},
	{names: "-cl-nv-opt-level", takes: oneValue, translate: (*translation).ptxasLevel},
	{names: "-cl-nv-verbose", as: "-Xcuda-ptxas -v"},
	{names: "-cl-nv-cstd", takes: oneValue, as: "-cl-std=%"},
	{names: "-cl-nv-arch", takes: oneValue, translate: func(t *translation, processor string) { t.addDefaults("-march=" + processor) }},
	{names: "-nv-line-info", as: "-gline-directives-only"},

	// Intel's.
	{names: "-cl-intel-debug-info", as: "-g"},
	{names: "-cl-intel-reqd-eu-thread-count -cl-intel-gtpin-scratch-area-size -igc_opts", takes: oneValue, unused: forIntel},
	{names: "-cl-intel-* -ze-* -cl-take-global-address -cl-match-sincospi -cl-poison-unsupported-fp64-kernels", unused: forIntel},

	// AMD's.
	{names: "-Wf,*", translate: func(t *translation, list string) { t.add(strings.Split(list, ",")...) }},
	{names: "-Wb,*", takes: commaList, as: "-mllvm %"},
	{names: "-unroll-threshold", takes: attachedValue, as: "-mllvm -unroll-threshold=%"},
	{names: "-unroll-count", takes: attachedValue, as: "-mllvm -unroll-count=%"},
	{names: "-fbin-* -fno-bin-*", unused: "it chooses the parts of a binary of AMD's runtime; -S and -emit-llvm choose tricc's output"},
	{names: "-legacy -frontend=* -Wh,* -fsc-* -fno-sc-* -fper-pointer-uav -fno-per-pointer-uav", unused: "it is for AMD's compiler from before ROCm"},

	// Those of devices that take only SPIR-V from tricc.
	{names: "-cl-arm-* -cl-qcom-* -qcom-*", unused: "it is for that vendor's own compiler; give it to clBuildProgram with the SPIR-V"},
}

const forIntel = "it is for Intel's own compiler; give it to clBuildProgram with the SPIR-V"

func (t *translation) ptxasLevel(level string) {
	if !isNumber(level) {
		t.fail("%s takes a level from 0 to 3, not %q", t.name(), level)
	}
	t.add("-Xcuda-ptxas", "-O"+level)
}
