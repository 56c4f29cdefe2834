package toolchains

import (
	"context"
	"os"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/ptx"
	"github.com/tricc/tricc/triples"
)

// nvptxArgs asks for the oldest PTX that will do, since a driver refuses PTX newer than itself.
func (t *Toolchain) nvptxArgs() []string {
	version := slices.MaxFunc([]triples.Version{t.Target.Processor.OldestPTX(), t.settings.PTXVersion}, triples.Version.Compare)
	return []string{
		"-Xclang", "-target-feature", "-Xclang", "+" + ptx.Feature(version),
		// A toolkit that clang finds by itself would raise the version.
		"--cuda-path=" + os.DevNull,
	}
}

// newestPTX is the last version that the built-in functions of each release of clang know. Any later release knows the last row's.
var newestPTX = [...]struct{ llvm, major, minor int }{
	{15, 7, 5}, {16, 7, 8}, {17, 8, 1}, {18, 8, 3}, {19, 8, 5}, {20, 8, 7}, {22, 9, 0}, {23, 9, 2},
}

// allBuiltins lets a source use NVIDIA's built-in functions of any version of PTX. The code generator
// gets only the version that those in use need.
func (t *Toolchain) allBuiltins() (args []string) {
	for _, row := range newestPTX {
		if t.Target.Family == target.NVPTX && row.llvm <= t.Compiler.Major {
			args = []string{"-Xclang", "-target-feature", "-Xclang", "+" + ptx.Feature(triples.Version{Major: row.major, Minor: row.minor})}
		}
	}
	return args
}

func (t *Toolchain) lowerNVPTX(ctx context.Context, l Lowering) ([]Stage, error) {
	if !l.Optimise && t.Errata.Has(errata.UnoptimisedKernel) {
		l.Flags = append(slices.Clone(l.Flags), "-O1")
	}
	generate := t.backEnd("generate code", l, target.PTX, "-S")
	// Only the expansion of large copies comes between this pass and instruction selection.
	generate.Paused = t.pausedAfter("safe-stack", l, target.PTX, "-S")
	generate.Paused[1].Name = "select instructions"
	stages := []Stage{generate}
	if l.To != target.Cubin {
		return stages, nil
	}
	args := []string{"-arch=" + t.Target.Processor.Name}
	if !l.Optimise {
		args = append(args, "-O0")
	}
	assemble, err := t.stage(ctx, "assemble", Ptxas, target.Cubin, append(args, l.PtxasFlags...)...)
	assemble.Noise = declaredFirst
	return append(stages, assemble), err
}

// declaredFirst is said of a variable that is declared before its definition, as one in a cycle must be.
const declaredFirst = "ptxas warning : Unresolved extern variable"

// JudgeAssembly returns the stage in which ptxas checks PTX with inline assembly, if it is installed.
// The PTX may be a part of a program.
func (t *Toolchain) JudgeAssembly(ctx context.Context, whole bool) (_ Stage, installed bool) {
	args := []string{"-arch=" + t.Target.Processor.Name, "-O0", "--disable-warnings"}
	if !whole {
		args = append(args, "--compile-only")
	}
	stage, err := t.stage(ctx, "check assembly", Ptxas, "", args...)
	stage.Failure = "its inline assembly does not assemble for " + t.Target.Processor.Name +
		"; correct it, or name a later processor, or a later version of PTX as in --cuda-feature=+ptx87 (-save-temps keeps the PTX)"
	stage.Excuses = []string{"Unsupported .version", "is not defined for option 'gpu-name'"}
	// Current releases take no 32-bit code, and no constant argument of NVIDIA's OpenCL in a part.
	return stage, err == nil && t.Target.PointerBits == 64 && (whole || t.Target.Triple.OS != triples.NVCL)
}
