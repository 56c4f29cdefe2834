package supplement

import (
	"regexp"
	"strings"
	"testing"
)

func vulkanMaths(triple string) gpu {
	return gpu{name: triple, flags: []string{"--target=" + triple}, defines: []string{"-DVULKAN", "-Xclang", "-no-implicit-float"}}
}

// loosen makes calls to testdata/vulkan.c of the instructions that Vulkan lets a device choose how to do.
func loosen(ir string) string {
	ir = regexp.MustCompile(`= fdiv float ([^,]+), ([^,\s]+).*`).ReplaceAllString(ir, "= call float @divide(float $1, float $2)")
	ir = regexp.MustCompile(`= (fpext|fptrunc) (half|float) (\S+) to (half|float)`).ReplaceAllString(ir, "= call $4 @$1($2 $3)")
	return strings.NewReplacer("@llvm.fmuladd.f32", "@multiply_add_f32", "@llvm.fmuladd.f64", "@multiply_add_f64").Replace(ir) +
		"declare float @divide(float, float)\ndeclare float @fpext(half)\ndeclare half @fptrunc(float)\n"
}

// TestVulkanAccuracy simplifies the library first, since the optimiser must leave it its work on the bits.
func TestVulkanAccuracy(t *testing.T) {
	setups, samples, stride := []setup{{22, vulkanMaths("spirv64")}}, "2500", "2000003"
	if *full {
		setups, samples, stride = append(setups, setup{15, vulkanMaths("spirv32")}), "40000", "100003"
	}
	each(t, setups, func(t *testing.T, w *workspace) {
		host := *w
		host.release = 22
		forHost := func(name, ir string) string { return w.write(name, retarget(strings.ReplaceAll(ir, " spir_func", ""))) }
		library := host.llvm("opt", "-S", "-passes=always-inline,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)", w.unit("vulkan-builtins"))
		checks := w.frontEnd(w.testdata("accuracy.cl"), "-cl-std=CL3.0", "-DVULKAN")
		linked := host.link(forHost("checks.ll", host.llvm("llvm-dis", checks, "-o", "-")), []string{forHost("library.ll", loosen(library))})
		args := []string{"-O0", "-w", "-DVULKAN", "-o", "program", "-x", "ir", linked, "-x", "c", w.testdata("accuracy.c"), w.testdata("vulkan.c"), "-lm"}
		if !*full {
			args = append(args, "-DHALF_STRIDE=13")
		}
		host.llvm("clang", args...)
		checkAccuracy(t, w.run("./program", samples, stride))
	})
}
