package judge

import (
	"fmt"
	"path/filepath"
)

// Lavapipe returns the variables that make the current lavapipe Vulkan's only driver, and keep it from the user's caches and display.
func (t Tools) Lavapipe() ([]string, error) {
	pattern := filepath.Join(string(t), "vulkan/share/vulkan/icd.d/lvp_icd*.json")
	files, _ := filepath.Glob(pattern)
	if len(files) != 1 {
		return nil, fmt.Errorf("cannot find %s; \"make test-tools\" provides it, given micromamba", pattern)
	}
	return []string{"VK_DRIVER_FILES=" + files[0], "VK_ICD_FILENAMES=" + files[0], "NODEVICE_SELECT=1", "MESA_SHADER_CACHE_DISABLE=true"}, nil
}

// Validation returns those that put Khronos' validation layer before the driver. Whatever it objects to then fails a launch.
func (t Tools) Validation() []string {
	return []string{
		"VK_LAYER_PATH=" + filepath.Join(string(t), "vulkan/layers"), "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
		"VK_LAYER_VALIDATE_SYNC=1", "VK_LAYER_CHECK_SHADERS_CACHING=0",
	}
}
