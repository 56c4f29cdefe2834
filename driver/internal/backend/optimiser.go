package backend

import (
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/target"
)

// unrollsTiles reports that tricc picks loops to unroll, as it does for a GPU wherever clang would unroll any unasked.
func (b *Backend) unrollsTiles() bool {
	if family := b.Tools.Target.Family; !b.Optimise || family != target.NVPTX && family != target.AMDGPU {
		return false
	}
	flags := b.Args(command.BackEnd).Strings()
	for _, flag := range slices.Backward(flags) {
		if flag == "-funroll-loops" || flag == "-fno-unroll-loops" {
			return flag == "-funroll-loops"
		}
	}
	return !slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains([]string{"-O", "-O1", "-Og", "-Os", "-Oz"}, flag) })
}

// optimiserOptions go before the user's, wherever clang is given IR.
func (b *Backend) optimiserOptions() []string {
	if !b.unrollsTiles() {
		return nil
	}
	// A loop that stays rolled may have had its hint from tricc, which is no fault of the source.
	return []string{"-Wno-pass-failed"}
}
