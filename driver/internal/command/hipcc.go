package command

import (
	"slices"

	"github.com/tricc/tricc/target"
)

// hipccOptions are the few that hipcc adds to clang's, and those that it would hand to the host's linker.
var hipccOptions = [...]vendorOption{
	{names: "--genco", reach: mark, as: "--offload-device-only -c"},
	{names: "--amdgpu-target", takes: attachedValue, as: "--offload-arch=%"},
	{names: "-use-staticlib -use-sharedlib --hipcc-func-supp --hipcc-no-func-supp"},
	{names: "--offload-compress", unused: "tricc compresses no bundle"},
	{names: "-m64 --hip-link --no-offload-compress", reach: shared},
	{names: "-lineinfo", reach: shared, as: "-gline-tables-only"},
	{names: "-l -L", takes: oneValue, reach: shared},
	{names: "--hip-path", takes: attachedValue, reach: shared, as: "--rocm-path=%"},
}

func (t *translation) finishHipcc() {
	t.addDefaults("-O3")
	t.readAs("hip", func(path string) bool {
		return slices.Contains([]target.Format{target.CPP, target.CUDA}, target.FormatOf(path))
	})
}
