package triples

import (
	"slices"
	"strings"
)

// An abi is a set of parts that may follow an architecture, and what they mean.
type abi struct {
	archs []Arch
	// What may be typed. Any of the three may be left out.
	vendor Vendor
	os     OS
	envs   []string

	// What it resolves to. An empty Arch keeps the one that was typed.
	to Triple
	// Why the result is not what was typed, where that could surprise.
	note string
	// Why there is no result.
	refusal string
}

var (
	physicalSPIRV = []Arch{SPIRV32, SPIRV64}
	logicalSPIRV  = []Arch{SPIRV}
	spir          = []Arch{SPIR, SPIR64}
	amdgcn        = []Arch{AMDGCN}
	nvptx         = []Arch{NVPTX, NVPTX64}

	openCLEnv = []string{string(OpenCL)}
)

const oneSPIRV = "one OpenCL SPIR-V target serves every runtime"

// abis is searched in order, so an architecture's first row is its default.
var abis = [...]abi{
	{archs: physicalSPIRV, to: Triple{Vendor: UnknownVendor, OS: UnknownOS}},
	{archs: physicalSPIRV, vendor: Mesa, os: Mesa3D, envs: openCLEnv, to: Triple{Vendor: UnknownVendor, OS: UnknownOS}, note: oneSPIRV},
	// Intel's variant moves functions to another address space, which only
	// function pointers can observe, and OpenCL has none.
	{archs: physicalSPIRV, vendor: Intel, envs: openCLEnv, to: Triple{Vendor: UnknownVendor, OS: UnknownOS}, note: oneSPIRV},
	{archs: physicalSPIRV, os: "chipstar", to: Triple{Vendor: UnknownVendor, OS: UnknownOS}, note: oneSPIRV},
	{archs: physicalSPIRV, os: Vulkan, envs: shaderStages, to: Triple{Vendor: UnknownVendor, OS: Vulkan}},
	{archs: []Arch{SPIRV64}, vendor: AMD, os: AMDHSA, refusal: "AMD's own variant of SPIR-V has a different ABI and is not supported; " +
		"use amdgcn-amd-amdhsa for AMD's runtime, or spirv64-unknown-unknown for OpenCL SPIR-V"},

	{archs: logicalSPIRV, to: Triple{Vendor: UnknownVendor, OS: Vulkan}, note: "plain spirv is for Vulkan, and spirv64 for OpenCL"},
	{archs: logicalSPIRV, os: Vulkan, envs: shaderStages, to: Triple{Vendor: UnknownVendor, OS: Vulkan}},
	// libclc called its 32-bit OpenCL library spirv-mesa3d-.
	{archs: logicalSPIRV, vendor: Mesa, os: Mesa3D, to: Triple{Arch: SPIRV32, Vendor: UnknownVendor, OS: UnknownOS}, note: oneSPIRV},

	{archs: spir, envs: openCLEnv, to: Triple{Vendor: UnknownVendor, OS: UnknownOS}},

	{archs: amdgcn, vendor: AMD, os: AMDHSA, envs: openCLEnv, to: Triple{Vendor: AMD, OS: AMDHSA}},
	{archs: amdgcn, vendor: AMD, os: AMDHSA, envs: []string{string(LLVM)}, to: Triple{Vendor: AMD, OS: AMDHSA}, note: "the triple does not choose the device libraries"},
	{archs: amdgcn, vendor: Mesa, os: Mesa3D, to: Triple{Vendor: Mesa, OS: Mesa3D}},
	{archs: amdgcn, vendor: AMD, os: Mesa3D, to: Triple{Vendor: Mesa, OS: Mesa3D}},
	{archs: amdgcn, vendor: AMD, os: AMDPAL, to: Triple{Vendor: AMD, OS: AMDPAL}},

	{archs: []Arch{R600}, to: Triple{Vendor: UnknownVendor, OS: UnknownOS}},

	{archs: nvptx, vendor: NVIDIA, os: CUDA, to: Triple{Vendor: NVIDIA, OS: CUDA}},
	{archs: nvptx, vendor: NVIDIA, os: NVCL, to: Triple{Vendor: NVIDIA, OS: NVCL}},
	{archs: nvptx, vendor: NVIDIA, os: "nvidiacl", to: Triple{Vendor: NVIDIA, OS: NVCL}},
}

// renamed holds whole names that stand for another architecture's triple.
var renamed = [...]struct {
	names []string
	to    Triple
	note  string
}{
	{[]string{"nvptx"}, Triple{Arch: NVPTX64, Vendor: NVIDIA, OS: CUDA}, "current CUDA loads no 32-bit code (nvptx-nvidia-cuda stays 32-bit)"},
	{[]string{"clspv", "clspv-unknown", "clspv-unknown-unknown"}, Triple{Arch: SPIRV32, Vendor: UnknownVendor, OS: Vulkan}, "clspv is libclc's old name for it"},
	{[]string{"clspv64", "clspv64-unknown", "clspv64-unknown-unknown"}, Triple{Arch: SPIRV64, Vendor: UnknownVendor, OS: Vulkan}, "clspv64 is libclc's old name for it"},
}

// amdgpuFamilies gives the processor for each amdgpu sub-architecture that
// stands for several. The oldest three have no generic processor.
var amdgpuFamilies = [...]struct{ subArch, processor string }{
	{"6", "gfx600"},
	{"7", "gfx700"},
	{"8", "gfx801"},
	{"9", "gfx9-generic"},
	{"9.4", "gfx9-4-generic"},
	{"9.5", "gfx9-4-generic"},
	{"10", "gfx10-1-generic"},
	{"10.1", "gfx10-1-generic"},
	{"10.3", "gfx10-3-generic"},
	{"11", "gfx11-generic"},
	{"11.7", "gfx11-7-generic"},
	{"12", "gfx12-generic"},
	{"12.5", "gfx12-5-generic"},
	{"13", "gfx13-generic"},
}

// vulkanReleases gives the newest SPIR-V that each Vulkan version must accept.
var vulkanReleases = [...]struct{ vulkan, spirv Version }{
	{Version{1, 0}, Version{1, 0}},
	{Version{1, 1}, Version{1, 3}},
	{Version{1, 2}, Version{1, 5}},
	{Version{1, 3}, Version{1, 6}},
	{Version{1, 4}, Version{1, 6}},
}

// slotOf returns the slot in which a takes word.
func (a abi) slotOf(word string) (slot int, ok bool) {
	switch {
	case word == string(a.vendor):
		return vendorSlot, true
	case word == string(a.os), a.os == Vulkan && slices.Contains(vulkanSpellings(), word):
		return osSlot, true
	default:
		return envSlot, slices.Contains(a.envs, word)
	}
}

// place gives each word its slot. It fails if one has none, or two share one.
func (a abi) place(words []string) (slots [slotCount]string, ok bool) {
	for _, word := range words {
		slot, ok := a.slotOf(word)
		if !ok || slots[slot] != "" {
			return slots, false
		}
		slots[slot] = word
	}
	return slots, true
}

// words returns every part that a takes.
func (a abi) words() []string {
	words := strings.Fields(string(a.vendor) + " " + string(a.os))
	if a.os == Vulkan {
		words = append(words, vulkanSpellings()...)
	}
	return append(words, a.envs...)
}

func vulkanSpellings() []string {
	names := make([]string, len(vulkanReleases))
	for i, r := range vulkanReleases {
		names[i] = string(Vulkan) + r.vulkan.String()
	}
	return names
}
