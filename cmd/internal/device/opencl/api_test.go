package opencl

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/native/headertest"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func TestAgreesWithTheHeaders(t *testing.T) {
	facts := []string{
		"sizeof(cl_name_version) == 68 && offsetof(cl_name_version, name) == 4",
		"CL_DEVICE_IL_VERSION_KHR == CL_DEVICE_IL_VERSION && __is_same(decltype(clCreateProgramWithILKHR), decltype(clCreateProgramWithIL))",
	}
	for code, name := range statusNames {
		facts = append(facts, fmt.Sprintf("%s == %d", name, code))
	}
	for name, value := range map[string]any{
		"MEM_OBJECT_IMAGE1D": runner.Image1D, "MEM_OBJECT_IMAGE2D": runner.Image2D, "MEM_OBJECT_IMAGE3D": runner.Image3D,
		"MEM_OBJECT_IMAGE1D_ARRAY": runner.Image1DArray, "MEM_OBJECT_IMAGE2D_ARRAY": runner.Image2DArray, "MEM_OBJECT_IMAGE1D_BUFFER": runner.Image1DBuffer,
		"R": runner.R, "RG": runner.RG, "RGBA": runner.RGBA, "BGRA": runner.BGRA, "HALF_FLOAT": runner.Float16, "FLOAT": runner.Float32,
		"SNORM_INT8": runner.Snorm8, "SNORM_INT16": runner.Snorm16, "UNORM_INT8": runner.Unorm8, "UNORM_INT16": runner.Unorm16,
		"SIGNED_INT8": runner.Int8, "SIGNED_INT16": runner.Int16, "SIGNED_INT32": runner.Int32,
		"UNSIGNED_INT8": runner.Uint8, "UNSIGNED_INT16": runner.Uint16, "UNSIGNED_INT32": runner.Uint32,
		"ADDRESS_CLAMP_TO_EDGE": addressNone + runner.ClampToEdge, "ADDRESS_CLAMP": addressNone + runner.ClampToBorder,
		"ADDRESS_REPEAT": addressNone + runner.Repeat, "ADDRESS_MIRRORED_REPEAT": addressNone + runner.MirroredRepeat,
	} {
		facts = append(facts, fmt.Sprintf("CL_%s == %d", name, value))
	}
	capital := regexp.MustCompile(`[A-Z]`)
	headertest.Binding{
		Library: library, Functions: reflect.TypeFor[api](), Constants: "api.go", Facts: facts, Renamed: map[string]string{"yes": "CL_TRUE"},
		Member: func(_ reflect.Type, field string) string {
			return strings.ToLower(capital.ReplaceAllString(field, "_$0"))
		},
	}.Check(t, "pocl/include/CL", "#define CL_TARGET_OPENCL_VERSION 300\n#include <cl_ext.h>\n")
}
