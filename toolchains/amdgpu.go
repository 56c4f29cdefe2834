package toolchains

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// codeObjectVersions lists the versions that suit the compiler and the processor, the compiler's
// own default first.
func (t *Toolchain) codeObjectVersions() ([]int, error) {
	var versions []int
	switch major := t.Compiler.Major; {
	case major >= 21:
		versions = []int{6, 5, 4}
	case major >= 19:
		versions = []int{5, 6, 4}
	case major == 18:
		versions = []int{5, 4}
	default:
		versions = []int{4, 5}
	}
	if t.Target.Processor.Generic {
		versions = []int{6}
	}
	asked := t.settings.CodeObjectVersion
	if asked == 0 {
		return versions, nil
	}
	if !slices.Contains(versions, asked) {
		slices.Sort(versions)
		return nil, fmt.Errorf("%s cannot write code object version %d for %s, only %v; change -mcode-object-version", t.Compiler, asked, t.Target.Processor.Name, versions)
	}
	return []int{asked}, nil
}

// CodeObjectVersion returns the version of AMD's format that the build writes, or 0 for another family.
// ROCm's libraries decide it, as they tell which runtime is installed. Without them it is the one
// that most runtimes load.
func (t *Toolchain) CodeObjectVersion() int {
	const widelyLoaded = 5
	versions := t.Libraries.Facts[libs.CodeObjectVersion]
	if len(versions) == 0 {
		return 0
	}
	version, _ := strconv.Atoi(versions[0])
	if len(versions) > 1 {
		return min(version, widelyLoaded)
	}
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

func (t *Toolchain) amdgpuArgs() []string {
	args := []string{"-mcode-object-version=" + strconv.Itoa(t.CodeObjectVersion()), "-nogpulib"}
	if t.WaveSize() != t.Target.Processor.WaveSize {
		args = append(args, "-mwavefrontsize64")
	}
	return args
}

func (t *Toolchain) lowerAMDGPU(ctx context.Context, l Lowering) ([]Stage, error) {
	if l.To == target.Assembly {
		return t.generateAMDGPU(l, l.To, "-S"), nil
	}
	// Mesa's loader is its own linker, and ld.lld does not know the relocations that it wants.
	if t.Target.Triple.OS == triples.Mesa3D {
		return t.generateAMDGPU(l, l.To, "-c"), nil
	}
	link, err := t.stage(ctx, "link code object", LLD, target.CodeObject, append([]string{"-shared"}, l.LinkerFlags...)...)
	// ld.lld has no name for its standard input, but Linux has one.
	if _, err := os.Stat("/proc/self/fd"); err == nil {
		link.Piped = "/proc/self/fd/0"
	}
	return append(t.generateAMDGPU(l, target.Object, "-c"), link), err
}

// generateAMDGPU pauses the code generator after its last optimisation of IR, where tricc cures the
// faults of the steps that follow.
func (t *Toolchain) generateAMDGPU(l Lowering, out target.Format, action string) []Stage {
	const pause = "amdgpu-unify-divergent-exit-nodes"
	linked := Lowering{Flags: withoutLinking(l.Flags)}
	return []Stage{
		// A library's function would otherwise be printed with two values of one name.
		t.backEnd("optimise", l, target.MachineIR, "-fno-discard-value-names", "-mllvm", "-stop-after="+pause, "-S"),
		t.backEnd("generate code", linked, out, "-Xclang", "-disable-llvm-passes", "-mllvm", "-start-after="+pause, action),
	}
}

// withoutLinking drops the user's options that link bitcode, each with its file.
func withoutLinking(flags []string) []string {
	links := func(flag string) bool { return flag == "-mlink-builtin-bitcode" || flag == "-mlink-bitcode-file" }
	flags = slices.Clone(flags)
	for i := slices.IndexFunc(flags, links); i > 0; i = slices.IndexFunc(flags, links) {
		flags = slices.Delete(flags, i-1, min(i+3, len(flags))) // an -Xclang stands before each of the two
	}
	return flags
}
