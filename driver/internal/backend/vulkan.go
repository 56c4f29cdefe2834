package backend

import (
	"errors"
	"fmt"

	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

var vulkanShaders = Family{
	Accepts: []language.Code{language.ShaderSPIRV},
	Object:  target.SPIRVFile, Assembly: target.Assembly,
	Configure: configureShaders,
	Finish:    finishShader,
}

// finishShader treats an object as a whole module, as an artifact is.
func finishShader(b *Backend, m Module) string {
	if len(b.SpecConstants) > 0 {
		m.Path = b.RunPass(&passes.Specialize{Values: b.SpecConstants}, m.Subject, target.SPIRVFile, m.Path)
	}
	// With no source, the module may be a finished one of kernels.
	if !b.NoVerify {
		b.RunPass(&passes.VerifyShader{Triple: b.Tools.Target.Triple}, m.Subject, "", m.Path)
	}
	return b.finishForVulkan(m, Validation{Reflected: len(b.Languages) == 0, Failure: "the module is not valid for Vulkan %s; a later release may allow it, or keep it with --no-verify"})
}

// finishForVulkan takes a validation whose message has a verb for the release.
func (b *Backend) finishForVulkan(m Module, v Validation) string {
	if v.Vulkan, _ = b.Tools.Target.Triple.VulkanVersions(); b.DeviceLacks != nil {
		b.RunPass(&passes.CheckNeeds{Release: v.Vulkan, Lacks: b.DeviceLacks}, m.Subject, "", m.Path)
	}
	if !b.NoVerify {
		v.Failure = fmt.Sprintf(v.Failure, v.Vulkan)
		Validate(b.Builder, m.Subject, m.Path, v)
	}
	if b.Words != "" && m.To == target.SPIRVFile {
		return b.RunPass(&passes.ListWords{Braces: b.Words == "c"}, m.Subject, target.C, m.Path)
	}
	return b.disassembled(m)
}

func configureShaders(b *Backend) pipeline.ClangFlags {
	checkVulkan(b)
	if b.EmitLLVM || b.LTO {
		b.Check(errors.New("a shader is never LLVM IR; leave out -emit-llvm and -flto, or use -S for SPIR-V as text"))
	}
	return pipeline.ClangFlags{}
}

func checkVulkan(b *Backend) {
	switch triple := b.Tools.Target.Triple; {
	case triple.Env != "" && triple.Env != triples.Compute:
		b.Check(fmt.Errorf("%s is for %s shaders, and tricc builds only compute shaders; end the triple in -compute", triple, triple.Env))
	case b.Environment != 0:
		b.Check(fmt.Errorf("--target-env=%s is for OpenCL, and the target is %s; leave it out", b.Environment, triple))
	}
}
