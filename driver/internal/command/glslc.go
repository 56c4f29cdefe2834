package command

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
)

// glslcOptions are those that clang lacks. Most go on to glslc as they are.
var glslcOptions = [...]vendorOption{
	{names: "-fshader-stage", takes: attachedValue, reach: mark, translate: (*translation).shaderStage},
	{names: "--target-env", takes: attachedValue, reach: mark, isValue: isShaderEnvironment, translate: (*translation).shaderEnvironment},
	{names: "--target-spv", takes: attachedValue, reach: mark, translate: (*translation).spirvVersion},
	{names: "-mfmt", takes: attachedValue, reach: mark, translate: (*translation).wordFormat},
	{names: "-D", takes: oneValue, reach: shared, isValue: func(macro string) bool { return macro != "" && !strings.Contains(macro, "=") }, as: "-D%="},
	{translate: (*translation).forGlslc, names: "-fauto-bind-uniforms -fauto-map-locations -fauto-combined-image-sampler -fhlsl-16bit-types " +
		"-fhlsl_functionality1 -fhlsl-functionality1 -fhlsl-iomap -fhlsl-offsets -finvert-y -fnan-clamp -fpreserve-bindings"},
	{names: "-flimit", takes: attachedValue, translate: (*translation).forGlslc},
	{names: "-flimit-file", takes: oneValue, as: "-Xglslc -flimit-file -Xglslc %"},
	{translate: (*translation).bindings, names: "-fresource-set-binding -fcbuffer-binding-base -fimage-binding-base -fsampler-binding-base " +
		"-fssbo-binding-base -ftexture-binding-base -fuav-binding-base -fubo-binding-base"},
	{names: "--show-limits", refusal: "builds nothing; ask glslc itself, which -print-prog-name=glslc names"},
}

// A glslcLine holds the parts of the triple.
type glslcLine struct {
	vulkan, spirv string
	statesStage   bool
}

func isComputeStage(name string) bool { return name == "compute" || name == "comp" }

func (t *translation) shaderStage(name string) {
	if t.glslc.statesStage = true; !isComputeStage(name) {
		t.fail("%s asks for a shader of the stage %q, and tricc builds only compute shaders; build that one with glslc", t.name(), name)
	}
}

func isShaderEnvironment(name string) bool {
	return strings.HasPrefix(name, "vulkan") || strings.HasPrefix(name, "opengl")
}

func (t *translation) shaderEnvironment(name string) {
	release, isVulkan := strings.CutPrefix(name, "vulkan")
	if t.glslc.vulkan = cmp.Or(release, "1.0"); !isVulkan {
		t.fail("%s asks for OpenGL's SPIR-V, and tricc builds shaders only for Vulkan; use --target-env=vulkan1.0 or a later release", t.typed[0])
	}
}

func (t *translation) spirvVersion(name string) {
	version, ok := strings.CutPrefix(name, "spv")
	if t.glslc.spirv = version; !ok {
		t.fail("%s takes a version of SPIR-V such as spv1.3, not %q", t.name(), name)
	}
}

func (t *translation) wordFormat(kind string) {
	switch kind {
	case "bin":
	case "c", "num":
		t.add("--words=" + kind)
	default:
		t.fail("%s takes bin, c or num, not %q", t.name(), kind)
	}
}

func (t *translation) forGlslc(string) { t.add("-Xglslc", t.typed[0]) }

// bindings takes the words after the option too: a stage if there is one, and then numbers and registers.
func (t *translation) bindings(string) {
	stages := []string{"vertex", "vert", "fragment", "frag", "tesscontrol", "tesc", "tesseval", "tese", "geometry", "geom", "compute", "comp"}
	t.forGlslc("")
	for len(t.rest) > 0 && (slices.Contains(stages, t.rest[0]) || isNumber(strings.TrimLeft(t.rest[0], "btsu"))) {
		t.add("-Xglslc", t.rest[0])
		t.rest = t.rest[1:]
	}
}

func (t *translation) finishGlslc() {
	g := t.glslc
	if g.vulkan == "" && g.spirv == "" {
		g.vulkan = "1.0"
	}
	t.addDefaults("-O0", "--target=spirv"+g.spirv+"-unknown-vulkan"+g.vulkan+"-compute")
	if g.statesStage {
		t.readAs("glsl", func(path string) bool { return target.FormatOf(path) == "" })
	}
	t.nameShaderOutput()
}

// nameShaderOutput adds to the source's extension, which tells the stage, where clang would replace it.
func (t *translation) nameShaderOutput() {
	inputs := slices.DeleteFunc(slices.Clone(t.options), func(o Option) bool { return o.Name != "" })
	if len(inputs) != 1 || !t.has("-c", "-S") || t.has("-o", "--output-dir=", "--offload-arch=", "-E", "-M", "-MM") || inputs[0].Value() == "-" {
		return
	}
	name := filepath.Base(inputs[0].Value())
	if extension := filepath.Ext(name); extension != ".comp" {
		name = strings.TrimSuffix(name, extension)
	}
	if name += ".spv"; t.has("-S") {
		name += "asm"
	}
	t.add("-o", name)
}
