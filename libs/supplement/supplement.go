// Package supplement holds the OpenCL C source of tricc's own device library,
// which fills the holes in libclc so that no vendor SDK is needed.
//
// The library comes in units, each compiled to bitcode on its own:
//
//   - nvptx-builtins is linked before libclc, which it overrides and calls.
//   - nvptx-libdevice is linked after libclc, and has what that calls of NVIDIA's libdevice.
//   - nvptx-cuda-math is linked before all these, which it calls, and has the rest of libdevice.
//   - amdgcn-builtins is linked before libclc, in place of ROCm's libraries.
//   - amdgcn-rocm is linked before ROCm's libraries, which lack part of OpenCL C 2.0 and 3.0.
//   - vulkan-builtins needs no other library.
//
// A unit needs the flags and macros that Toolchain.Supplement in package toolchains gives it.
// docs/supplement.md says what each one supplies.
package supplement

import (
	"embed"
	"io"
	"io/fs"
	"slices"

	"github.com/tricc/tricc/target/errata"
)

//go:embed cl
var sources embed.FS

// SpecialForSPIRV names the unit with the functions of CUDA and HIP that no runtime of OpenCL has. Only their sources link it.
const SpecialForSPIRV = "spirv-special"

// A unit is a list of files under cl. Each file may use what the ones before it define.
type unit struct {
	name      string
	overrides errata.Tool
	files     []string
}

func units() []unit {
	prelude := []string{"common/prelude.cl"}
	// These are written against the primitives in a target's launch, lanes and memory files.
	portable := []string{
		"common/work_item.cl", "common/barrier.cl", "common/async_copy.cl",
		"common/lane_primitives.cl", "common/sub_group.cl", "common/work_group.cl", "common/address_space.cl",
		"common/atomic_relaxed.cl", "common/atomic_c11.cl", "common/old_libclc.cl", "common/directed.cl", "common/mad_sat.cl",
		"math/ldexp.cl", "math/half_turns.cl", "math/pi_functions.cl", "math/exp.cl", "math/pow.cl",
		"math/remainder.cl", "math/tgamma.cl", "math/lgamma.cl", "math/radians.cl", "math/signed_zero.cl", "math/pairs.cl",
		"half/convert.cl", "half/math.cl", "half/exact.cl", "half/relational.cl", "half/vector.cl",
		"math/fract.cl", "math/fma.cl", "common/saturate.cl", "common/int128.cl",
	}
	logarithm := []string{"math/horner.cl", "nvptx/approximations.cl", "nvptx/logarithm.cl"}
	orders := []string{"special/names.cl", "special/orders.cl", "special/hankel.cl"}
	special := slices.Concat(orders, []string{"special/errors.cl", "special/bessel.cl"})
	anyFloat := []string{
		"vulkan/math/parts.cl", "vulkan/math/exact.cl", "vulkan/math/arithmetic.cl", "vulkan/math/exp.cl", "vulkan/math/log.cl",
		"vulkan/math/pow.cl", "vulkan/math/angles.cl", "vulkan/math/special.cl",
	}
	return []unit{
		{"amdgcn-builtins", errata.Libclc, slices.Concat(
			prelude,
			[]string{"amdgcn/ocml.cl", "amdgcn/launch.cl", "amdgcn/lanes.cl", "amdgcn/memory.cl", "amdgcn/math.cl", "amdgcn/dimensions.cl"},
			portable,
			[]string{"amdgcn/generic_pointer.cl", "amdgcn/printf.cl", "amdgcn/printf_strings.cl", "amdgcn/hostcall.cl", "amdgcn/grid.cl", "amdgcn/extensions.cl"},
			special,
		)},
		{"amdgcn-rocm", errata.ROCm, slices.Concat(
			prelude,
			[]string{"amdgcn/memory.cl", "common/address_space.cl", "common/atomic_relaxed.cl", "common/atomic_c11.cl"},
			[]string{"amdgcn/generic_pointer.cl", "amdgcn/printf_strings.cl", "amdgcn/rocm.cl", "amdgcn/rocm_faults.cl", "math/fract.cl"},
			[]string{"common/saturate.cl", "common/int128.cl", "amdgcn/dimensions.cl"},
			[]string{"amdgcn/lanes.cl", "common/lane_primitives.cl", "amdgcn/extensions.cl"},
			orders,
		)},
		{"nvptx-builtins", errata.Libclc, slices.Concat(
			prelude,
			[]string{"nvptx/launch.cl", "nvptx/lanes.cl", "nvptx/memory.cl", "nvptx/math.cl"},
			logarithm,
			[]string{"nvptx/log.cl", "nvptx/exp.cl", "nvptx/pow.cl", "nvptx/angles.cl", "nvptx/roots.cl"},
			portable,
			[]string{"nvptx/infinity.cl", "nvptx/atomic64.cl", "nvptx/extensions.cl", "image/types.cl", "image/descriptor.cl", "nvptx/texture.cl"},
			[]string{"image/format.cl", "image/pixel.cl", "image/sample.cl", "image/builtins.cl"},
		)},
		{"nvptx-cuda-math", "", slices.Concat(
			prelude,
			[]string{"libdevice/functions.cl", "libdevice/integers.cl", "libdevice/instructions.cl"},
			special,
		)},
		{"nvptx-libdevice", "", slices.Concat(
			prelude,
			logarithm,
			[]string{"math/half_turns.cl", "libdevice/basic.cl"},
		)},
		{SpecialForSPIRV, "", slices.Concat(prelude, special)},
		{"vulkan-builtins", "", slices.Concat(
			prelude,
			[]string{"vulkan/primitives.cl"},
			[]string{"math/horner.cl", "vulkan/math/formats.cl", "vulkan/math/float.cl"}, anyFloat,
			[]string{"vulkan/math/double.cl"}, anyFloat,
			[]string{"vulkan/math/half.cl", "vulkan/math/native.cl"},

			[]string{"common/int128.cl"},

			[]string{"image/types.cl", "image/format.cl", "vulkan/image_texels.cl", "image/sample.cl", "vulkan/image.cl"},
			[]string{"vulkan/math/vendors.cl"}, special,
		)},
	}
}

// Names returns the names of all units, sorted.
func Names() []string {
	var names []string
	for _, u := range units() {
		names = append(names, u.name)
	}
	return names
}

// Overrides returns the library that the named unit is linked before, or "".
func Overrides(name string) errata.Tool { return unitNamed(name).overrides }

// Source returns the named unit as one translation unit that includes no other file,
// and whether there is such a unit.
func Source(name string) ([]byte, bool) {
	files := unitNamed(name).files
	if files == nil {
		return nil, false
	}
	source, err := concatenate(files)
	return source, err == nil
}

// unitNamed returns the zero unit if there is none of that name.
func unitNamed(name string) unit {
	for _, u := range units() {
		if u.name == name {
			return u
		}
	}
	return unit{}
}

// concatenate copies each file just once, as every build asks for its units, even one that is cached.
func concatenate(names []string) ([]byte, error) {
	const before, after = `#line 1 "supplement/`, "\"\n"
	files, sizes, total := make([]fs.File, len(names)), make([]int, len(names)), 0
	for i, name := range names {
		var info fs.FileInfo
		file, err := sources.Open("cl/" + name)
		if err == nil {
			info, err = file.Stat()
		}
		if err != nil {
			return nil, err
		}
		files[i], sizes[i] = file, int(info.Size())
		total += len(before) + len(name) + len(after) + sizes[i]
	}
	source := make([]byte, 0, total)
	for i, file := range files {
		source = append(append(append(source, before...), names[i]...), after...)
		source = source[:len(source)+sizes[i]]
		if _, err := io.ReadFull(file, source[len(source)-sizes[i]:]); err != nil {
			return nil, err
		}
	}
	return source, nil
}
