package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/mangle"
)

// imagesNamespace holds the prelude's functions for AMD's textures and surfaces. HIP's SDK calls ROCm's library instead.
const imagesNamespace = "__tricc_images"

var mipmapPrefixes = []string{"llvm.amdgcn.image.sample.l.", "llvm.amdgcn.image.sample.d.", "__ockl_image_sample_lod_", "__ockl_image_sample_grad_"}

// checkTextures refuses those of CUDA and HIP where the processor has no instructions for them.
func (m module) checkTextures() error {
	for _, fn := range m.Functions {
		startsName := func(prefix string) bool { return strings.HasPrefix(fn.Name, prefix) }
		switch processor := m.Target.Processor; {
		case processor.LacksImages && (startsName("__ockl_image_") || mangle.InNamespace(fn.Name, imagesNamespace)):
			return fmt.Errorf("%s uses a texture or a surface, for which %s has no instructions; read plain memory where __HIP_NO_IMAGE_SUPPORT is defined, or build for a processor such as gfx90a or gfx1100", m.user(fn), processor.Name)
		case processor.Name == "gfx90a" && slices.ContainsFunc(mipmapPrefixes, startsName):
			return fmt.Errorf("%s samples a texture's mipmaps, for which gfx90a has no instructions; give each level as a texture of its own", m.user(fn))
		}
	}
	return nil
}
