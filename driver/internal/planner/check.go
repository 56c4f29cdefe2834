package planner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// checkCode refuses the inputs whose code cannot reach the back end, so that all other planning can take them to suit it.
func (p *planner) checkCode(family *backend.Family) bool {
	switch isForGlslc := p.EntryPoint != "" || p.Args(command.Glslc) != nil; {
	case p.Tools.Target.Family != target.Vulkan && (isForGlslc || p.Words != ""):
		p.Warn("options for shaders are unused, as the target is not Vulkan")
	case !family.Takes(language.ShaderSPIRV) && isForGlslc:
		p.Warn("options for shaders are unused, as no input is one")
	}
	if isForKernels := p.Tools.Target.Family == target.Vulkan && family.Takes(language.LLVM); !isForKernels && p.Label == "" && p.Layout != (reflection.Layout{}) {
		p.Warn("clspv's options are unused, as the command builds no kernels for Vulkan")
	}
	if p.Tools.Target.Family != target.Vulkan && p.Label == "" && p.DeviceLacks != nil {
		p.Warn("--device-lacks= is unused, as the target is not Vulkan")
	}
	for _, in := range p.request.Files {
		if !family.Takes(language.LLVM) && (in.Library != "" || in.Format == target.Archive) {
			p.Check(fmt.Errorf("%s: a shader takes no library or archive; #include the code that it shares", cmp.Or(in.Name, "-l"+in.Library)))
		}
		for _, file := range append([]Input{in}, in.Members...) {
			// The reader makes IR of a kernel's SPIR-V.
			if code := file.code(); file.Format != "" && !family.Takes(code) && (code != language.KernelSPIRV || !family.Takes(language.LLVM)) {
				return p.Check(p.wrongCode(file))
			}
		}
	}
	return p.Err == nil
}

func (p *planner) wrongCode(in Input) error {
	const named = "--target=vulkan1.1, or a later release"
	files, triple := p.request.Files, p.Tools.Target.Triple
	isKernel := func(in Input) bool { return in.Format != "" && in.Format != target.Archive && !in.isShader() }
	shader, kernel := slices.IndexFunc(files, Input.isShader), slices.IndexFunc(files, isKernel)
	switch {
	case in.isMachineCode():
		cure := map[language.Code]string{language.ELF: "amdgcn", language.PTX: "nvptx64"}[in.code()]
		return fmt.Errorf("%s is %s, which tricc takes only for %s, and the target is %s; use --target=%[3]s, or give it the source", in.Name, in.describe(), cure, triple)
	case p.Mode == command.Link && shader >= 0 && kernel >= 0:
		return fmt.Errorf("cannot link %s, which is %s, with %s, which is %s; build them apart",
			files[kernel].Name, files[kernel].describe(), files[shader].Name, files[shader].describe())
	case in.isShader() && in.isSource():
		return fmt.Errorf("%s: %s is compiled only for Vulkan, and the target is %s; use %s", in.Name, in.Format, triple, named)
	case in.isShader():
		return fmt.Errorf("%s is %s, but the target is %s; use %s", in.Name, in.describe(), triple, named)
	}
	return fmt.Errorf("%s is %s and %s is %s, which one command cannot take together; build them apart", in.Name, in.describe(), files[shader].Name, files[shader].describe())
}

func (in Input) describe() string {
	if in.Format == target.Object {
		return "machine code"
	}
	return string(in.Format) + map[language.Code]string{language.ShaderSPIRV: " for Vulkan", language.KernelSPIRV: " for OpenCL"}[in.code()]
}

// checkTarget refuses compiled code that is for another target, or that the compiler cannot read.
func (p *planner) checkTarget(in Input) {
	if compiler := p.Tools.Compiler; in.LLVM > compiler.Major {
		p.Check(fmt.Errorf("%s was written by LLVM %d, which %s cannot read; compile it again, or set TRICC_CLANG to clang-%d", in.Name, in.LLVM, compiler, in.LLVM))
	}
	if in.Triple != "" && !p.Tools.Target.AcceptsTriple(in.triple()) {
		p.Check(fmt.Errorf("%s is %s for %s, but the target is %s; build both for the same target", in.Name, in.Format, in.Triple, p.Tools.Target.Triple))
	}
	if in.isMachineCode() && p.checkTaken(in) {
		p.checkNeeds(in)
	}
}

// checkTaken is for a library, whose code is known only once it is found.
func (p *planner) checkTaken(in Input) bool {
	return p.backend.Takes(in.code()) || p.Check(p.wrongCode(in))
}
