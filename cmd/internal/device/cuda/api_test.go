package cuda

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// With no GPU to refuse a wrong layout or number, the headers have to.
func TestImagesAgreeWithTheHeaders(t *testing.T) {
	headers, _ := filepath.Glob(filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda-sdk/targets/*/include"))
	if _, err := exec.LookPath("clang-22"); err != nil || headers == nil {
		t.Skip("missing tool: clang-22 or cuda.h")
	}
	source := "#include <stddef.h>\n#include \"image.h\"\n"
	equal := func(c string, value any) { source += fmt.Sprintf("_Static_assert((%s) == %d, \"\");\n", c, value) }
	// Each name is that of the next field in C, and "_" skips one.
	fields := func(c string, layout reflect.Type, start uintptr, names string) {
		for i, name := range strings.Fields(names) {
			if name != "_" {
				equal(fmt.Sprintf("offsetof(%s, %s)", c, name), start+layout.Field(i).Offset)
			}
		}
	}
	for _, row := range []struct {
		c, names string
		layout   reflect.Type
	}{
		{"ImageDescriptor", "texture surface buffer order type width height depth layers", reflect.TypeFor[Descriptor]()},
		{"CUDA_ARRAY3D_DESCRIPTOR", "Width Height Depth Format NumChannels Flags", reflect.TypeFor[arrayDescriptor]()},
		{"CUDA_RESOURCE_DESC", "resType res.array.hArray", reflect.TypeFor[resourceDescriptor]()},
		{"CUDA_TEXTURE_DESC", "addressMode filterMode flags", reflect.TypeFor[textureDescriptor]()},
		{"CUDA_MEMCPY3D", "srcXInBytes dstXInBytes WidthInBytes Height Depth", reflect.TypeFor[copy3D]()},
	} {
		equal("sizeof("+row.c+")", row.layout.Size())
		fields(row.c, row.layout, 0, row.names)
	}
	fields("CUDA_MEMCPY3D", reflect.TypeFor[copySide](), unsafe.Offsetof(copy3D{}.To), "_ dstMemoryType dstHost _ dstArray _ dstPitch dstHeight")
	for name, value := range map[string]int{
		"CU_AD_FORMAT_UNSIGNED_INT8": formatUint8, "CU_AD_FORMAT_UNSIGNED_INT16": formatUint16, "CU_AD_FORMAT_UNSIGNED_INT32": formatUint32,
		"CU_AD_FORMAT_SIGNED_INT8": formatInt8, "CU_AD_FORMAT_SIGNED_INT16": formatInt16, "CU_AD_FORMAT_SIGNED_INT32": formatInt32,
		"CU_AD_FORMAT_HALF": formatHalf, "CU_AD_FORMAT_FLOAT": formatFloat,
		"CUDA_ARRAY3D_LAYERED": arrayLayered, "CUDA_ARRAY3D_SURFACE_LDST": arraySurface,
		"CU_TRSF_READ_AS_INTEGER": readAsInteger, "CU_TR_ADDRESS_MODE_CLAMP": addressClamp,
		"CU_MEMORYTYPE_HOST": memoryHost, "CU_MEMORYTYPE_ARRAY": memoryArray,
		"CU_RESOURCE_TYPE_ARRAY": 0, "CU_TR_FILTER_MODE_POINT": 0,
	} {
		equal(name, value)
	}
	equal("SAMPLER_CLAMP | SAMPLER_NEAREST", SamplerFlags(runner.Sampler{Addressing: runner.ClampToBorder}))
	equal("SAMPLER_NORMALIZED | SAMPLER_REPEAT | SAMPLER_LINEAR", SamplerFlags(runner.Sampler{Normalized: true, Linear: true, Addressing: runner.Repeat}))

	cmd := exec.CommandContext(t.Context(), "clang-22", "-fsyntax-only", "-I"+headers[0], "-I../../../../../examples/cuda", "-x", "c", "-")
	cmd.Stdin = strings.NewReader(source)
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
