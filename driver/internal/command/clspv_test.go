package command

import (
	"strings"
	"testing"

	"github.com/tricc/tricc/target/spirv/reflection"
)

func TestClspvsOptionsChooseATarget(t *testing.T) {
	check(t, func(c *Command) string { return c.Triple }, map[string]string{
		"-pod-ubo":                                     "spirv32-unknown-vulkan",
		"--cluster-pod-kernel-args":                    "spirv32-unknown-vulkan",
		"-arch=spir -spv-version 1.0":                  "spirv32v1.0-unknown-vulkan",
		"-physical-storage-buffers -arch=spir64":       "spirv64-unknown-vulkan",
		"--target=clspv64-- -spv-version=1.5":          "spirv64v1.5-unknown-vulkan",
		"--target=vulkan1.3 -spv-version=1.5":          "spirv1.5-unknown-vulkan1.3-compute",
		"--target=amdgcn -pod-ubo":                     "amdgcn",
		"-physical-storage-buffers=0 -enable-printf":   "",
		"--offload-arch=vulkan1.1,gfx90a -pod-ubo":     "",
		"--target=vulkan1.2 -physical-storage-buffers": "spirv64-unknown-vulkan1.2-compute",
	})
	check(t, func(c *Command) reflection.Layout { return c.Layout }, map[string]reflection.Layout{
		"--pod-ubo=true -pod-pushconstant=0 -cluster-pod-kernel-args=false": {Values: reflection.UniformBuffer, Apart: true},
		"-max-pushconstant-size 256 --printf-buffer-size=4096":              {MaxPushConstants: 256, PrintfBuffer: 4096},
	})
	check(t, func(c *Command) string { return strings.Join(c.DeviceLacks, " ") }, map[string]string{
		"-int8=0 -no-16bit-storage=ssbo,pushconstant": "shaderInt8 storageBuffer16BitAccess storagePushConstant16",
	})
}

func TestClspvsRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"-pod-ubo -pod-pushconstant":                   "leave one out",
		"-pod-pushconstant -cluster-pod-kernel-args=0": "push constants are one block",
		"-arch=spir -physical-storage-buffers":         "use -arch=spir64",
		"-physical-storage-buffers -arch=spir":         "use -arch=spir64",
		"--target=clspv-- -physical-storage-buffers":   "another target than clspv--",
		"--target=spirv64 -spv-version=1.3":            "another target than spirv64",
		"-spv-version=new":                             "takes a version",
		"-max-pushconstant-size=lots":                  "takes a number of bytes",
		"--constant-args-ubo":                          "--constant-args-ubo is not supported",
	} {
		l, err := Read(strings.Fields(line), "")
		if err == nil {
			_, err = l.Interpret()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
