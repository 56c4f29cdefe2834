package triples

import "cmp"

// VulkanVersions returns the releases of Vulkan and of SPIR-V that a Vulkan triple stands for.
// A triple that names no SPIR-V gets the newest that its Vulkan must take. One that names no Vulkan
// gets the oldest that takes its SPIR-V, and with neither it gets Vulkan 1.1.
func (t Triple) VulkanVersions() (vulkan, spirv Version) {
	spirv, namesSPIRV := t.SPIRVVersion()
	vulkan = t.OSVersion
	if !namesSPIRV {
		vulkan = cmp.Or(vulkan, Version{1, 1})
	}
	for _, r := range vulkanReleases {
		if r.vulkan == vulkan || vulkan == (Version{}) && spirv.Compare(r.spirv) <= 0 {
			return r.vulkan, cmp.Or(spirv, r.spirv)
		}
	}
	return vulkan, spirv
}

// shortVulkan reads a name such as vulkan1.3.
func shortVulkan(name string) (Triple, bool) {
	os, version := splitOS(name)
	return Triple{Arch: SPIRV, Vendor: UnknownVendor, OS: Vulkan, OSVersion: version, Env: Compute}, os == Vulkan
}
