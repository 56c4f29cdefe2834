package backend

import (
	"errors"
	"fmt"

	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

// Vulkan's modules cannot be linked, so an object is portable IR.
var vulkanKernels = Family{
	Accepts: []language.Code{language.LLVM},
	Object:  target.Bitcode, Assembly: target.Assembly,
	Configure: configureVulkanKernels,
	Lower:     lowerVulkan,
}

func lowerVulkan(b *Backend, m Module) string {
	m.Whole = true // also for -S
	m = b.prepareForWriter(m, b.prepareOptions(m))
	m.Path = b.optimiseForWriter(m)
	write := &passes.Translate{Triple: b.Tools.Target.Triple, Whole: true, Options: b.RelaxedMath(), Layout: b.Layout, Dump: b.DumpPasses}
	m.Path = b.RunPass(write, m.Subject, target.SPIRVFile, m.Path)
	b.verify(m, m.Path, target.SPIRVFile)
	return b.finishForVulkan(m, Validation{Reflected: true, Failure: "tricc wrote a module that is not valid for Vulkan %s, which is a fault in tricc; try another -O level"})
}

func configureVulkanKernels(b *Backend) pipeline.ClangFlags {
	checkVulkan(b)
	t := b.Tools.Target
	switch release, _ := t.Triple.VulkanVersions(); {
	case b.Tools.Compiler.Path == "":
		b.Check(b.Tools.LibrariesErr)
	case b.Tools.Route() != toolchains.Native:
		b.Check(errors.New("only tricc's own writer makes kernels for Vulkan; leave out --spirv-route="))
	case t.PointerBits == 64 && release == triples.Version{Major: 1}:
		b.Check(fmt.Errorf("%s has no addresses for buffers; use --target=spirv32-unknown-vulkan1.0, or a later release", t.Triple))
	}
	flags := configureSPIRV(b)
	flags.Offload = append(flags.Offload, "-fhip-kernel-arg-name") // for the reflection
	// Or the optimiser would turn work on the bits of a denormal into instructions that may flush it.
	flags.Supplement = append(flags.Supplement, "-Xclang", "-no-implicit-float")
	return flags
}
