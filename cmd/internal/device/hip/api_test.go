package hip

import (
	"reflect"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/native/headertest"
)

func TestAgreesWithTheHeaders(t *testing.T) {
	// In C++, some of the functions are overloaded.
	const includes = "#define __HIP_PLATFORM_AMD__\n#define __HIP_DISABLE_CPP_FUNCTIONS__\n#include <hip_runtime_api.h>\n"
	check := func(name, folder, includes string, renamed map[string]string) {
		renamed["defaultStream"] = "-"
		t.Run(name, func(t *testing.T) {
			headertest.Binding{
				Library: library, Functions: reflect.TypeFor[api](), Constants: "api.go", Roomy: true, Renamed: renamed,
				Member: func(_ reflect.Type, field string) string { return field },
			}.Check(t, folder, includes)
		})
	}
	check("ROCm 5", "/usr/include/hip", includes, map[string]string{"hipGetDevicePropertiesR0600": "-"})
	check("current", "hip/usr/include/hip", includes+"#include <hip_deprecated.h>\n", map[string]string{"hipGetDeviceProperties": "hipGetDevicePropertiesR0000"})
}
