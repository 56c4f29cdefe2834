package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/triples"
)

// checkGuards refuses a static variable that every work-item would race to construct.
func (m module) checkGuards() error {
	for _, g := range m.Globals {
		if variable, inFunction := mangle.Guarded(g.Name); inFunction {
			return fmt.Errorf("variable %s needs code to initialise it, which nothing would run just once; move it out of its function", builtins.SourceName(variable))
		}
	}
	return nil
}

func (m module) checkTraps() error {
	for _, fn := range m.Functions {
		if m.RefuseTraps && fn.Name == "llvm.trap" {
			return fmt.Errorf("%s has an assert or a trap, after which this route to SPIR-V would carry on; leave out --spirv-route, or add -DNDEBUG", m.user(fn))
		}
	}
	return nil
}

// checkVendor is for IR that names no triple, since the code generator crashes on the other vendor's intrinsics.
func (m module) checkVendor() error {
	prefix, vendor, example := "llvm.nvvm.", "NVIDIA", "-march=sm_80"
	if m.Target.Family == target.NVPTX {
		prefix, vendor, example = "llvm.amdgcn.", "AMD", "-mcpu=gfx90a"
	}
	for _, fn := range m.declarations() {
		if strings.HasPrefix(fn.Name, prefix) {
			return fmt.Errorf("%s calls %s, which only %s's processors have; build for one, as with %s", m.user(fn), fn.Name, vendor, example)
		}
	}
	return nil
}

// A feature is a part of OpenCL that clang accepts whether or not the target has it.
type feature struct {
	name, extension string
	// prefixes start the names of its built-in functions.
	prefixes []string
}

var features = [...]feature{
	{"images", "__opencl_c_images", []string{"read_image", "write_image", "get_image_", "__translate_sampler_initializer"}},
	{"pipes", "__opencl_c_pipes", []string{"__read_pipe", "__write_pipe", "__get_pipe_"}},
	{"device-side enqueue", "__opencl_c_device_enqueue", []string{"__enqueue_kernel", "__get_kernel_", "enqueue_marker"}},
}

func (m module) checkFeatures() error {
	for _, fn := range m.declarations() {
		// Built-in functions are overloaded, or have reserved names; any other is the user's.
		if !strings.HasPrefix(fn.Name, "_") {
			continue
		}
		name := mangle.BaseName(fn.Name)
		// A level or a gradient follows the image, the sampler and the coordinate.
		if m.Target.Processor.LacksMipmaps && strings.HasPrefix(name, "read_image") && len(fn.Params) > 3 {
			return fmt.Errorf("%s samples an image's mipmaps, for which %s has no instructions; give each level as an image of its own", m.user(fn), m.Target.Processor.Name)
		}
		for _, f := range features {
			uses := slices.ContainsFunc(f.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			if uses && !slices.Contains(m.Extensions, f.extension) {
				return fmt.Errorf("%s uses %s, which %s lacks%s", m.user(fn), f.name, m.Target, m.featureHint(f))
			}
		}
	}
	return nil
}

func (m module) featureHint(f feature) string {
	if m.Target.Processor.LacksImages && f.name == "images" {
		return "; the processor has no instructions for them, so use buffers where __IMAGE_SUPPORT__ is not defined"
	}
	if m.Target.Family == target.AMDGPU {
		return " with these device libraries; `tricc libs` shows why they were chosen"
	}
	if m.Target.Triple.OS == triples.NVCL && f.name == "images" {
		return "; they need the CUDA driver, and --target=nvptx64-nvidia-cuda"
	}
	return ""
}

// user names what needs a function, for a message: a kernel if there is one.
func (m module) user(fn *ir.Function) string {
	graph, user := m.SymbolGraph(), &fn.Symbol
	if kernel := m.FirstKernels()[user]; kernel != nil {
		return "kernel " + builtins.SourceName(kernel.Name)
	}
	symbols := m.Symbols()
	if i := slices.IndexFunc(symbols, func(s *ir.Symbol) bool { return slices.Contains(graph[s], user) }); i >= 0 {
		user = symbols[i]
	}
	return "function " + builtins.SourceName(user.Name)
}
