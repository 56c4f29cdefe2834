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

var vulkan = Family{
	Accepts: []language.Code{language.ShaderSPIRV},
	Object:  target.SPIRVFile, Assembly: target.Assembly,
	Configure: configureVulkan,
	Finish:    finishVulkan,
}

// finishVulkan treats an object as a whole module, as an artifact is.
func finishVulkan(b *Backend, m Module) string {
	triple := b.Tools.Target.Triple
	if len(b.SpecConstants) > 0 {
		m.Path = b.RunPass(&passes.Specialize{Values: b.SpecConstants}, m.Subject, target.SPIRVFile, m.Path)
	}
	if !b.NoVerify {
		b.RunPass(&passes.VerifyShader{Triple: triple}, m.Subject, "", m.Path)
		release, _ := triple.VulkanVersions()
		Validate(b.Builder, m.Subject, m.Path, Validation{
			Vulkan:  release,
			Failure: fmt.Sprintf("the module is not valid for Vulkan %s; a later release may allow it, or keep it with --no-verify", release),
		})
	}
	if b.Words != "" && m.To == target.SPIRVFile {
		return b.RunPass(&passes.ListWords{Braces: b.Words == "c"}, m.Subject, target.C, m.Path)
	}
	return b.disassembled(m)
}

func configureVulkan(b *Backend) pipeline.ClangFlags {
	switch triple := b.Tools.Target.Triple; {
	case triple.Env != "" && triple.Env != triples.Compute:
		b.Check(fmt.Errorf("%s is for %s shaders, and tricc builds only compute shaders; end the triple in -compute", triple, triple.Env))
	case b.EmitLLVM, b.LTO:
		b.Check(errors.New("a shader is never LLVM IR; leave out -emit-llvm and -flto, or use -S for SPIR-V as text"))
	case b.Environment != 0:
		b.Check(fmt.Errorf("--target-env=%s is for OpenCL, and the target is %s; leave it out", b.Environment, triple))
	}
	return pipeline.ClangFlags{}
}
