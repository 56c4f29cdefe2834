package prepare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/llvm"
	"github.com/tricc/tricc/triples"
)

// checkProcessor refuses code that was compiled for another processor. AMD's back end would obey
// each function's own attributes, and put instructions into the code object that its GPU lacks.
func (m *module) checkProcessor() error {
	for _, group := range m.Outline {
		if group.Kind != llvm.AttributeEntity {
			continue
		}
		compiledFor, cure := m.mismatch(group.Text)
		if compiledFor == "" {
			continue
		}
		for _, function := range m.Outline {
			if function.Kind == llvm.FunctionEntity && !function.IsDeclaration() && hasAttributeGroup(function, group.Name) {
				return fmt.Errorf("%s was compiled for %s, but the target is %s; compile and link with the same %s", Demangle(function.Name), compiledFor, m.Target, cure)
			}
		}
	}
	return nil
}

// mismatch returns what a group of attributes asks for that the target is not, and the option at fault.
func (m *module) mismatch(attributes string) (compiledFor, option string) {
	processor, own := stringAttribute(attributes, "target-cpu"), m.Target.Processor.Name
	switch m.Target.Family {
	case target.NVPTX:
		// PTX for a plain sm_NN also runs on every later one.
		theirs, err := strconv.Atoi(strings.TrimPrefix(processor, "sm_"))
		ours, _ := strconv.Atoi(strings.Trim(own, "sm_af"))
		if processor != own && (err != nil || theirs > ours) {
			return processor, "-march"
		}
	case target.AMDGPU:
		if processor != "" && processor != own {
			return processor, "-mcpu"
		}
		for feature := range strings.SplitSeq(stringAttribute(attributes, "target-features"), ",") {
			if size, ok := strings.CutPrefix(feature, "+wavefrontsize"); ok && size != strconv.Itoa(m.WaveSize) {
				return "waves of " + size + " lanes", "-mwavefrontsize64"
			}
			// "+xnack" clashes with the target ID's "xnack-".
			if name := strings.TrimLeft(feature, "+-"); name == "xnack" || name == "sramecc" {
				if id := m.Target.TargetID(); strings.Contains(id, name) && !strings.Contains(id, name+feature[:1]) {
					return processor + ":" + name + feature[:1], "-mcpu"
				}
			}
		}
	}
	return "", ""
}

func stringAttribute(attributes, key string) string {
	_, rest, _ := strings.Cut(attributes, `"`+key+`"="`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}

func hasAttributeGroup(function *llvm.Entity, number string) bool {
	header, _, _ := strings.Cut(function.Text, "\n")
	return slices.ContainsFunc(llvm.Tokens(header), func(t llvm.Token) bool { return t.Kind == llvm.HashName && t.Text == number })
}

// checkGuards refuses a static variable that every work-item would race to construct.
func (m *module) checkGuards() error {
	for _, e := range m.Outline {
		if guarded, isGuard := strings.CutPrefix(e.Name, "_ZGVZ"); isGuard && e.Kind == llvm.VariableEntity {
			return fmt.Errorf("variable %s needs code to initialise it, which nothing would run just once; move it out of its function", Demangle("_ZZ"+guarded))
		}
	}
	return nil
}

func (m *module) checkTraps() error {
	if m.RefuseTraps && slices.Contains(m.declarations(), "llvm.trap") {
		return fmt.Errorf("%s has an assert or a trap, after which this route to SPIR-V would carry on; leave out --spirv-route, or add -DNDEBUG", m.user("llvm.trap"))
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

func (m *module) checkFeatures() error {
	for _, symbol := range m.declarations() {
		// Built-in functions are overloaded, or have reserved names; any other is the user's.
		if !strings.HasPrefix(symbol, "_") {
			continue
		}
		name := baseName(symbol)
		for _, f := range features {
			uses := slices.ContainsFunc(f.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			if uses && !slices.Contains(m.Extensions, f.extension) {
				return fmt.Errorf("%s uses %s, which %s lacks%s", m.user(symbol), f.name, m.Target, m.featureCure(f))
			}
		}
	}
	return nil
}

func (m *module) featureCure(f feature) string {
	if m.Target.Family == target.AMDGPU {
		return " with these device libraries; `tricc libs` shows why they were chosen"
	}
	if m.Target.Triple.OS == triples.NVCL && f.name == "images" {
		return "; they need the CUDA driver, and --target=nvptx64-nvidia-cuda"
	}
	return ""
}
