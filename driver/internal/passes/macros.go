package passes

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/target"
)

// FindMacro writes the first name by which a source may tell one processor of its triple from another, or
// nothing. Its input is the source with its headers expanded. A name counts wherever it stands outside a
// comment, since another processor may not skip the same lines.
type FindMacro struct {
	Family   target.Family `json:"family"`
	Language target.Format `json:"language"`
	// Options has the directives that the command line stands for.
	Options []byte `json:"options,omitempty"`
	// Trusted are the folders of the compiler's own headers.
	Trusted []string `json:"trusted,omitempty"`
}

// A processorMacro is the start of some names that depend on the processor.
type processorMacro struct {
	family target.Family
	prefix string
	// language is the only one that has the name, if that is so.
	language target.Format
	// harmless reports a use that gives the same for every processor. Nil means that there is none.
	harmless func(cppscan.Name) bool
}

var processorMacros = [...]processorMacro{
	{family: target.AMDGPU, prefix: "__gfx"},
	{family: target.AMDGPU, prefix: "__GFX"},
	{family: target.AMDGPU, prefix: "__amdgcn_"},
	{family: target.AMDGPU, prefix: "__AMDGCN_", harmless: func(n cppscan.Name) bool { return n.Text == "__AMDGCN__" }},
	{family: target.AMDGPU, prefix: "FP_FAST_FMAF"},
	{family: target.AMDGPU, prefix: "__FP_FAST_FMAF"},
	{family: target.AMDGPU, prefix: "__HIP_ARCH_GFX"},
	{family: target.AMDGPU, prefix: "__HIP_NO_IMAGE_SUPPORT"},
	{family: target.AMDGPU, prefix: "warpSize", language: target.HIP, harmless: isMember},
	{family: target.AMDGPU, prefix: "__builtin_amdgcn_processor_is"},
	{family: target.AMDGPU, prefix: "__builtin_amdgcn_", harmless: isCalled},
	{family: target.NVPTX, prefix: "__CUDA_ARCH", harmless: func(n cppscan.Name) bool { return n.Text == "__CUDA_ARCH__" && n.IsOnlyTested() }},
	{family: target.NVPTX, prefix: "__nvvm_", harmless: isCalled},
	// The toolkit's own headers are trusted, and pass __CUDA_ARCH__ on under these names.
	{family: target.NVPTX, prefix: "NV_PROVIDES_SM_"},
	{family: target.NVPTX, prefix: "NV_IS_EXACTLY_SM_"},
	{family: target.NVPTX, prefix: "NV_HAS_FEATURE_SM_"},
	{family: target.NVPTX, prefix: "NV_TARGET_MINIMUM_SM_"},
	{family: target.NVPTX, prefix: "CUB_PTX_ARCH"},
	{family: target.NVPTX, prefix: "_CCCL_PTX_ARCH"},
}

// isCalled tells a call of a built-in function, which the IR shows, from what may end up in __has_builtin.
func isCalled(n cppscan.Name) bool { return bytes.HasPrefix(n.After, []byte("(")) }

// isMember reports a field, such as that of the properties which a host asks of its device.
func isMember(n cppscan.Name) bool {
	return bytes.HasSuffix(n.Before, []byte(".")) || bytes.HasSuffix(n.Before, []byte("->"))
}

func (f *FindMacro) run(job files) error {
	expanded, err := os.ReadFile(job.inputs[0])
	if err != nil {
		return err
	}
	for _, file := range append(cppscan.Unexpand(expanded, f.trusts), cppscan.File{Name: "an option", Text: f.Options}) {
		if name := f.first(file); name != "" {
			if base := filepath.Base(file.Name); base != filepath.Base(job.subject) {
				name += " in " + base
			}
			return job.write([]byte(name), nil)
		}
	}
	return job.write(nil, nil)
}

// trusts reports a header that means the same for every processor, or whose choices show in the IR.
func (f *FindMacro) trusts(path string) bool {
	path = filepath.ToSlash(filepath.Clean(path))
	// The first is in every source in HIP, and the second only defines one of the names by another.
	return strings.HasSuffix(path, "/hip/hip_runtime.h") || strings.HasSuffix(path, "/bits/fp-fast.h") ||
		slices.ContainsFunc(f.Trusted, func(folder string) bool { return strings.HasPrefix(path, filepath.ToSlash(filepath.Clean(folder))+"/") })
}

func (f *FindMacro) first(file cppscan.File) string {
	for _, macro := range processorMacros {
		if macro.family != f.Family || macro.language != "" && macro.language != f.Language {
			continue
		}
		for name := range file.NamesWith(macro.prefix) {
			if macro.harmless == nil || !macro.harmless(name) {
				return name.Text
			}
		}
	}
	return ""
}
