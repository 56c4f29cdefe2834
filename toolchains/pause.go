package toolchains

import (
	"slices"

	"github.com/tricc/tricc/target"
)

// pausedAfter generates code in two runs, of which the first stops after a pass of the code generator.
func (t *Toolchain) pausedAfter(pause string, l Lowering, out target.Format, action string) []Stage {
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
