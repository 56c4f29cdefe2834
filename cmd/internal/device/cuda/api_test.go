package cuda

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native/headertest"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func TestAgreesWithTheHeaders(t *testing.T) {
	facts := []string{
		"CU_RESOURCE_TYPE_ARRAY == 0 && CU_TR_FILTER_MODE_POINT == 0 && CU_EVENT_DEFAULT == 0",
		fmt.Sprint("sizeof(ImageDescriptor) == ", unsafe.Sizeof(Descriptor{})),
		fmt.Sprint("(SAMPLER_CLAMP | SAMPLER_NEAREST) == ", SamplerFlags(runner.Sampler{Addressing: runner.ClampToBorder})),
		fmt.Sprint("(SAMPLER_NORMALIZED | SAMPLER_REPEAT | SAMPLER_LINEAR) == ", SamplerFlags(runner.Sampler{Normalized: true, Linear: true, Addressing: runner.Repeat})),
	}
	// Each name is that of the next field in C, and "_" skips one.
	fields := func(c string, layout reflect.Type, start uintptr, names string) {
		for i, name := range strings.Fields(names) {
			if name != "_" {
				facts = append(facts, fmt.Sprintf("offsetof(%s, %s) == %d", c, name, start+layout.Field(i).Offset))
			}
		}
	}
	fields("ImageDescriptor", reflect.TypeFor[Descriptor](), 0, "texture surface buffer order type width height depth layers")
	fields("CUDA_ARRAY3D_DESCRIPTOR", reflect.TypeFor[arrayDescriptor](), 0, "Width Height Depth Format NumChannels Flags")
	fields("CUDA_RESOURCE_DESC", reflect.TypeFor[resourceDescriptor](), 0, "resType res.array.hArray")
	fields("CUDA_TEXTURE_DESC", reflect.TypeFor[textureDescriptor](), 0, "addressMode filterMode flags")
	fields("CUDA_MEMCPY3D", reflect.TypeFor[copy3D](), 0, "srcXInBytes dstXInBytes WidthInBytes Height Depth")
	fields("CUDA_MEMCPY3D", reflect.TypeFor[copySide](), unsafe.Offsetof(copy3D{}.To), "_ dstMemoryType dstHost _ dstArray _ dstPitch dstHeight")
	images, err := filepath.Abs("../../../../examples/cuda/image.h")
	if err != nil {
		t.Fatal(err)
	}
	headertest.Binding{
		Library: library, Functions: reflect.TypeFor[api](), Constants: "api.go", Facts: facts,
		Member: func(reflect.Type, string) string { return "" }, Renamed: map[string]string{"defaultStream": "-"},
	}.Check(t, "cuda-sdk/targets/*/include", fmt.Sprintf("#include <cuda.h>\n#include %q\n", images))
}
