package execution

import "testing"

// A way leads from source to results.
type way struct {
	name string
	// steps are command lines that start from k.cl, each after any variables that it needs.
	// $std is the option for the source's standard, and $tools is TRICC_TEST_TOOLS.
	steps    []string
	artifact string
	device   func(*testing.T) device
	sample   int      // one case in this many is run, and at least one of each family
	share    int      // if set, only one family in this many is run
	uses     []string // processors, tools and libraries that have gaps
}

var ways = []way{{
	name:     "spirv-O2",
	steps:    []string{"tricc --target=spirv64 $std -O2 k.cl -o k.spv"},
	artifact: "k.spv", device: openCL, sample: 20,
}, {
	name:     "spirv-O0",
	steps:    []string{"tricc --target=spirv64 $std -O0 k.cl -o k.spv"},
	artifact: "k.spv", device: openCL, sample: 50, share: 3,
}, {
	name:     "amd-rocm",
	steps:    []string{"tricc -mcpu=gfx942 --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode $std -O2 k.cl -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 50, share: 3, uses: []string{"cdna 3"},
}, {
	name:     "amd-libclc",
	steps:    []string{"tricc -mcpu=gfx1100 --device-libs=libclc $std -O2 k.cl -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 50, share: 3, uses: []string{"amd libclc"},
}, {
	name:     "amd-rocm-7",
	steps:    []string{"tricc -mcpu=gfx90a --rocm-path=$tools/rocm-7/usr $std -O2 k.cl -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 100, share: 5,
}, {
	name:     "amd-debian-12",
	steps:    []string{"TRICC_CLANG=clang-19 tricc -mcpu=gfx940 --rocm-path=/usr $std -O2 k.cl -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 100, share: 5, uses: []string{"cdna 3"},
}, {
	name:     "ptx",
	steps:    []string{"tricc -march=sm_80 $std -O2 k.cl -o k.ptx", "$tools/cuda/bin/ptxas -O0 -arch=sm_80 k.ptx -o k.cubin"},
	artifact: "k.ptx", device: nvidia, sample: 50, share: 3,
}, {
	name:     "ptx-O0-libdevice",
	steps:    []string{"tricc -march=sm_90 --cuda-path=$tools/cuda $std -O0 k.cl -o k.ptx", "$tools/cuda/bin/ptxas -O0 -arch=sm_90 k.ptx -o k.cubin"},
	artifact: "k.ptx", device: nvidia, sample: 100, share: 5,
}, {
	name:     "ptx-clang19",
	steps:    []string{"TRICC_CLANG=clang-19 TRICC_ROOTS=$tools/libclc-19/usr tricc -march=sm_50 $std -O2 k.cl -o k.ptx", "$tools/cuda/bin/ptxas -O0 -arch=sm_50 k.ptx -o k.cubin"},
	artifact: "k.ptx", device: nvidia, sample: 100, share: 5,
}, {
	name:     "ptx-clang15",
	steps:    []string{"TRICC_CLANG=clang-15 TRICC_ROOTS=$tools/libclc-15/usr tricc -march=sm_70 $std -O2 k.cl -o k.ptx", "$tools/cuda/bin/ptxas -O0 -arch=sm_70 k.ptx -o k.cubin"},
	artifact: "k.ptx", device: nvidia, sample: 100, share: 5,
}, {
	name:     "ptx-clang23",
	steps:    []string{withClang23 + "-march=sm_80 $std -O2 k.cl -o k.ptx", "$tools/cuda/bin/ptxas -O0 -arch=sm_80 k.ptx -o k.cubin"},
	artifact: "k.ptx", device: nvidia, sample: 100, share: 5,
}, {
	name:     "nvcl",
	steps:    []string{"tricc --target=nvptx64-nvidia-nvcl -march=sm_80 $std -O2 k.cl -o k.ptx"},
	artifact: "k.ptx", device: nvidiaOpenCL, sample: 100, share: 20,
}, {
	name:     "amd-clang23",
	steps:    []string{withClang23 + "-mcpu=gfx1100 -mwavefrontsize64 --device-libs=libclc $std -O2 k.cl -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 100, share: 5, uses: []string{"amd libclc"},
}, {
	name:     "spirv-clang23",
	steps:    []string{withClang23 + "--target=spirv64 $std -O2 k.cl -o k.spv"},
	artifact: "k.spv", device: openCL, sample: 100, share: 5,
}, {
	name:     "spirv-read",
	steps:    []string{"tricc --target=spirv64 $std -O2 k.cl -o in.spv", readSPIRV, writeAgain},
	artifact: "k.spv", device: openCL, sample: 100, share: 5,
}, {
	name: "spirv-read-translator",
	steps: []string{
		"TRICC_CLANG=clang-19 TRICC_ROOTS=$tools/pocl tricc --spirv-route=translator --no-verify --target=spirv64 $std k.cl -o in.spv",
		readSPIRV, writeAgain,
	},
	artifact: "k.spv", device: openCL, sample: 100, share: 5,
}, {
	name:     "amd-rocm-from-spirv",
	steps:    []string{"tricc --target=spirv64 $std -O2 k.cl -o in.spv", "tricc -mcpu=gfx1100 --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode in.spv -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 100, share: 5,
}, {
	name:     "amd-libclc-from-spirv",
	steps:    []string{"tricc --target=spirv64 $std -O0 k.cl -o in.spv", "tricc -mcpu=gfx90a --device-libs=libclc -mcode-object-version=4 in.spv -o k.hsaco"},
	artifact: "k.hsaco", device: emulated, sample: 100, share: 5, uses: []string{"amd libclc"},
}, {
	name: "ptx-from-spirv",
	steps: []string{
		"tricc --target=spirv64 $std -O2 k.cl -o in.spv", "tricc -march=sm_80 in.spv -o k.ptx",
		"$tools/cuda/bin/ptxas -O0 -arch=sm_80 k.ptx -o k.cubin",
	},
	artifact: "k.ptx", device: nvidia, sample: 100, share: 5,
}, {
	name:     "vulkan64-O2",
	steps:    []string{forVulkan64 + "$std -O2 k.cl -o k.spv"},
	artifact: "k.spv", device: vulkanDevice, sample: 50, share: 10, uses: []string{"vulkan"},
}, {
	name:     "vulkan32-O2",
	steps:    []string{forVulkan32 + "$std -O2 k.cl -o k.spv"},
	artifact: "k.spv", device: vulkan11Device, sample: 100, share: 10, uses: []string{"vulkan"},
}, {
	name:     "vulkan64-O0",
	steps:    []string{forVulkan64 + "$std -O0 k.cl -o k.spv"},
	artifact: "k.spv", device: vulkanDevice, sample: 100, share: 20, uses: []string{"vulkan"},
}, {
	name:     "vulkan32-O0",
	steps:    []string{forVulkan32 + "$std -O0 k.cl -o k.spv"},
	artifact: "k.spv", device: vulkan11Device, sample: 100, share: 20, uses: []string{"vulkan"},
}, {
	name:     "vulkan64-from-spirv",
	steps:    []string{"tricc --target=spirv64 $std -O2 k.cl -o in.spv", forVulkan64 + "in.spv -o k.spv"},
	artifact: "k.spv", device: vulkanDevice, sample: 100, share: 20, uses: []string{"vulkan", "vulkan from SPIR-V"},
}, {
	name:     "vulkan32-from-spirv",
	steps:    []string{"tricc --target=spirv32v1.4 $std -O0 k.cl -o in.spv", forVulkan32 + "in.spv -o k.spv"},
	artifact: "k.spv", device: vulkan11Device, sample: 100, share: 20, uses: []string{"vulkan", "vulkan from SPIR-V"},
}}

const (
	forVulkan64 = "tricc --target=spirv64-unknown-vulkan1.3 "
	forVulkan32 = "tricc --target=spirv32-unknown-vulkan1.1 "
)

// These steps take in.spv through LLVM IR to k.spv.
const (
	readSPIRV  = "tricc --target=spir64 -O0 -S -emit-llvm in.spv -o k.ll"
	writeAgain = "tricc --target=spirv64 k.ll -o k.spv"
)
