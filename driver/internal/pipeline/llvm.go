package pipeline

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// ClangFlags are what a back end has clang told of its target, by occasion.
type ClangFlags struct {
	// Processor names that, and Target has all else that every run needs.
	Processor, Target []string
	// Source is for reading any source. Compile and Supplement are for turning one into IR, and
	// Relocatable too if the link is a later command's.
	Source, Compile, Relocatable, Supplement []string

	// Freestanding is for C and C++. It is nil if the target takes neither.
	Freestanding []string
	// KernelAttribute is one that a kernel in those languages must have, or "".
	KernelAttribute string

	// Offload is for CUDA and HIP, which clang reads as OffloadLanguage. That is "" if the target takes neither.
	Offload         []string
	OffloadLanguage string
}

// TargetArgs select the target, and keep clang from looking around for libraries and settings.
func (b *Builder) TargetArgs() []string {
	return slices.Concat([]string{"--target=" + b.Tools.Target.OfIR().Triple.String()}, b.Tools.BaseArgs(), b.Clang.Processor, b.Clang.Target)
}

// LLVMLink returns the step that links modules of IR or bitcode into one. IR comes out in LLVM's own layout.
func (b *Builder) LLVMLink(to target.Format) Step {
	// The inputs' targets are checked beforehand, and may differ in spelling.
	link := b.Tool("link", toolchains.LLVMLink, to, "--suppress-warnings")
	link.Failure = "an input is not valid, or was compiled with options that clash with another's; compile it again"
	if to == target.IR {
		link.Add("-S")
	}
	if b.Tools.Errata.Has(errata.TypedPointers) {
		link.Add("--opaque-pointers=0")
	}
	return link
}
