package toolchains

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// Every ROCm from 5.2 to 7.0 loads code objects of version 4, and 5.2 loads no later one. Version 5
// is quicker to read a launch's sizes in. Version 6 adds only the generic processors, and 6.1 refuses it.
//
// A release of ROCm is known by the LLVM that compiled its libraries, and by the processors that it can run.
const (
	oldROCmLLVM  = 15 // Debian's ROCm 5.2
	version5LLVM = 17 // ROCm 5.7
)

// codeObjectVersions lists the versions that the build could write, the best first. rocmLLVM is
// the release that compiled ROCm's libraries, or 0 if they are not used.
func (t *Toolchain) codeObjectVersions(rocmLLVM int) []string {
	switch processor := t.Target.Processor; {
	case t.settings.CodeObjectVersion != 0:
		return []string{strconv.Itoa(t.settings.CodeObjectVersion)}
	case processor.Generic:
		return []string{"6"}
	case rocmLLVM >= version5LLVM || processor.MinLLVM > oldROCmLLVM:
		return []string{"5", "4", "6"}
	}
	return []string{"4", "5", "6"}
}

func (t *Toolchain) checkCodeObjectVersion() error {
	const version6LLVM = 19
	versions := []int{4, 5, 6}
	if t.Target.Processor.Generic {
		versions = []int{6}
	} else if t.Compiler.Major < version6LLVM {
		versions = []int{4, 5}
	}
	if asked := t.settings.CodeObjectVersion; asked != 0 && !slices.Contains(versions, asked) {
		return fmt.Errorf("%s cannot write code object version %d for %s, only %v; change -mcode-object-version", t.Compiler, asked, t.Target.Processor.Name, versions)
	}
	return nil
}

// CodeObjectVersion returns the version of AMD's format that the build writes, or 0 for another family.
func (t *Toolchain) CodeObjectVersion() int {
	version, _ := strconv.Atoi(cmp.Or(t.Libraries.Facts[libs.CodeObjectVersion]...))
	return version
}

// WaveSize returns the number of work-items in a wavefront or warp, or 0 if the target does not say.
func (t *Toolchain) WaveSize() int {
	if t.Target.Family != target.AMDGPU {
		return t.Target.Processor.WaveSize
	}
	// Mesa's libclc is built once, for a processor that has no other size.
	if t.Target.Triple.OS == triples.Mesa3D {
		return 64
	}
	return max(t.Target.Processor.WaveSize, t.settings.WaveSize)
}
