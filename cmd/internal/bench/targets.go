package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// peerCompiler is the clang that tricc is timed against, and is told to use meanwhile.
const peerCompiler = "clang-22"

const spirvExtension = ".spv"

// A target is one kind of artifact: how to make it, and how many files must build.
type target struct {
	name, extension string
	// flags select the target for tricc.
	flags []string
	// floor is how many files of the corpus must build.
	floor    int
	isVulkan bool

	// peerFlags are the best known for plain clang. They name the files in libraries,
	// and sameLibraries makes tricc use those too.
	peerFlags, libraries, sameLibraries []string
}

func allTargets(tools string) []target {
	const libclc = "/usr/lib/clc/nvptx64--nvidiacl.bc"
	var (
		rocm      = filepath.Join(tools, "rocm/lib/amdgcn/bitcode")
		cuda      = filepath.Join(tools, "cuda")
		libdevice = filepath.Join(cuda, "nvvm/libdevice/libdevice.10.bc")
	)
	return []target{{
		name: "spirv64", extension: spirvExtension, flags: []string{"--target=spirv64"}, floor: 90,
		peerFlags: []string{"--target=spirv64"},
	}, {
		name: "gfx90a", extension: ".hsaco", flags: []string{"--target=amdgcn", "-mcpu=gfx90a"}, floor: 90,
		peerFlags: []string{"--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "--rocm-device-lib-path=" + rocm},
		libraries: []string{rocm}, sameLibraries: []string{"--rocm-device-lib-path=" + rocm},
	}, {
		name: "sm_80", extension: ".ptx", flags: []string{"--target=nvptx64", "-march=sm_80"}, floor: 90,
		peerFlags: []string{
			"--target=nvptx64-nvidia-cuda", "-march=sm_80", "--cuda-feature=+ptx70", "-S",
			"-Xclang", "-mlink-builtin-bitcode", "-Xclang", libclc,
			"-Xclang", "-mlink-builtin-bitcode", "-Xclang", libdevice,
		},
		libraries: []string{libclc, libdevice}, sameLibraries: []string{"--cuda-path=" + cuda},
	}}
}

// pickTargets returns the targets in a list with commas.
func pickTargets(list, tools string) ([]target, error) {
	all := append(allTargets(tools), vulkanTargets()...)
	var known []string
	for _, t := range all {
		known = append(known, t.name)
	}
	var picked []target
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("-targets: %q is not one of %s", name, strings.Join(known, ", "))
		}
		picked = append(picked, all[i])
	}
	return picked, nil
}
