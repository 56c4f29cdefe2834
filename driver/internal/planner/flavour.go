package planner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

func (p *planner) isVulkan() bool { return p.tc.Target.Family == target.Vulkan }

func (in Input) isShaderSource() bool { return in.Format == target.GLSL || in.Format == target.HLSL }

// isShader reports a source or a module that only Vulkan takes.
func (in Input) isShader() bool {
	triple, _ := triples.Parse(in.Triple)
	return in.isShaderSource() || in.Format == target.SPIRVFile && triple.OS == triples.Vulkan
}

// checkFlavour keeps Vulkan's inputs to Vulkan's targets, and all others from them.
func (p *planner) checkFlavour(in Input) error {
	if in.Format == "" || in.isShader() == p.isVulkan() {
		return nil
	}
	const named = "--target=vulkan1.1, or a later release"
	isForeign := func(other Input) bool {
		return other.Format != "" && other.Format != target.Archive && !other.isShader()
	}
	shader, foreign := slices.IndexFunc(p.Files, Input.isShader), slices.IndexFunc(p.Files, isForeign)
	switch {
	case p.Mode == command.Link && shader >= 0 && foreign >= 0:
		return fmt.Errorf("cannot link %s, which is %s, with %s, which is %s; no runtime takes both, so build them apart",
			p.Files[foreign].Name, p.Files[foreign].flavour(), p.Files[shader].Name, p.Files[shader].flavour())
	case in.isShaderSource():
		return fmt.Errorf("%s: %s is compiled only for Vulkan, and the target is %s; use %s", in.Name, in.Format, p.tc.Target.Triple, named)
	case in.isShader():
		return fmt.Errorf("%s is %s, but the target is %s; use %s", in.Name, in.flavour(), p.tc.Target.Triple, named)
	}
	return fmt.Errorf("%s: %s is not supported for Vulkan (%s), which takes compute shaders in GLSL (.comp) and HLSL (.hlsl), and their SPIR-V; for an OpenCL runtime, use --target=spirv64",
		in.Name, in.flavour(), p.tc.Target.Triple)
}

func (in Input) flavour() string {
	switch {
	case in.isShader():
		return string(in.Format) + " for Vulkan"
	case in.Format == target.SPIRVFile:
		return string(in.Format) + " for OpenCL"
	}
	return string(in.Format)
}

// checkFlavours goes ahead of all other planning, which can then take the inputs to suit the target.
func (p *planner) checkFlavours() bool {
	if !p.isVulkan() && (p.EntryPoint != "" || p.Glslc != nil) {
		p.plan.Warnings = append(p.plan.Warnings, "options for shaders are unused, as the target is not Vulkan")
	}
	for _, in := range p.Files {
		if p.isVulkan() && (in.Library != "" || in.Format == target.Archive) {
			p.check(fmt.Errorf("%s: a shader takes no library or archive; #include the code that it shares", cmp.Or(in.Name, "-l"+in.Library)))
		}
		for _, unit := range append([]Input{in}, in.Members...) {
			if !p.check(p.checkFlavour(unit)) {
				return false
			}
		}
	}
	return p.err == nil
}
