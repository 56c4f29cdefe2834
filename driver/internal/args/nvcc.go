package args

import (
	"fmt"
	"slices"
	"strings"
)

// nvccOptions are the common options of nvcc and hipcc that clang lacks, less their dashes.
var nvccOptions = [...]struct {
	names []string
	hint  string
}{
	{[]string{"arch", "gpu-architecture", "gencode", "generate-code"}, "name the processor as in -march=sm_80, or several with --offload-arch="},
	{[]string{"ptx", "cubin", "genco"}, "the output's name chooses the format, as in -o k.ptx, k.cubin or k.hsaco"},
	{[]string{"use_fast_math"}, "use -ffast-math"},
	{[]string{"ftz"}, "use -fgpu-flush-denormals-to-zero"},
	{[]string{"fmad"}, "use -ffp-contract="},
	{[]string{"lineinfo", "generate-line-info"}, "use -gline-tables-only"},
	{[]string{"G", "device-debug"}, "use -g -O0"},
	{[]string{"Xptxas", "ptxas-options", "maxrregcount"}, "give ptxas an option with -Xcuda-ptxas"},
	{[]string{"expt-relaxed-constexpr", "expt-extended-lambda", "extended-lambda", "rdc", "relocatable-device-code"}, "leave it out, as it is always so"},
}

// RefuseNvccOption returns an error that says what to use instead, if a word is one of nvcc's options.
func RefuseNvccOption(word string) error {
	name, _, _ := strings.Cut(word, "=")
	for _, option := range nvccOptions {
		if strings.HasPrefix(name, "-") && slices.Contains(option.names, strings.TrimLeft(name, "-")) {
			return fmt.Errorf("%s is an option of nvcc or hipcc, and tricc takes clang's; %s", name, option.hint)
		}
	}
	return nil
}
