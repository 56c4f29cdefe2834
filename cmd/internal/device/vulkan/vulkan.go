// Package vulkan runs compute shaders. It counts on the device's first queue family for that, as it can
// with lavapipe and NVIDIA's driver.
//
// A launch's Buffers are the storage buffers of set 0, in order, and its one Value is the push
// constants. The driver shares the calling process, so use it through package worker.
package vulkan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Runner is one device. It lasts as long as the process.
type Runner struct {
	vk            api
	device, queue handle
	// hostMemory has a bit for each type of memory that the host can map and need not flush.
	hostMemory uint32
}

// Open uses the first device that a loader, libvulkan.so.1, offers. The loader takes its drivers
// from the variable VK_DRIVER_FILES.
func Open(loader string) (*Runner, error) {
	r := new(Runner)
	if err := native.Bind(&r.vk, loader, "vk"); err != nil {
		return nil, err
	}
	var instance, physical handle
	application := &applicationInfo{header: header{kind: applicationKind}, apiVersion: version13}
	if err := r.vk.CreateInstance(&instanceInfo{header: header{kind: instanceKind}, application: application}, 0, &instance).of("vkCreateInstance"); err != nil {
		return nil, err
	}
	if err := r.vk.EnumeratePhysicalDevices(instance, new(uint32(1)), &physical).of("vkEnumeratePhysicalDevices"); err != nil {
		return nil, err
	}
	var memory memoryProperties
	r.vk.GetPhysicalDeviceMemoryProperties(physical, &memory)
	for i, memoryType := range memory.types {
		if memoryType.flags&hostCoherent == hostCoherent {
			r.hostMemory |= 1 << i
		}
	}
	// From SPIR-V 1.6 on, GLSL states its work-group size in a way that needs this feature.
	maintenance4 := &featureSwitch{header{kind: maintenance4Kind}, 1}
	info := &deviceInfo{
		header: header{deviceKind, unsafe.Pointer(maintenance4)}, features: new(features),
		queueCount: 1, queues: &queueInfo{header: header{kind: queueKind}, count: 1, priorities: new(float32)},
	}
	r.vk.GetPhysicalDeviceFeatures(physical, info.features)
	if err := r.vk.CreateDevice(physical, info, 0, &r.device).of("vkCreateDevice"); err != nil {
		return nil, err
	}
	r.vk.GetDeviceQueue(r.device, 0, 0, &r.queue)
	return r, nil
}

// Load hands a SPIR-V module to the driver, which compiles it for each launch.
func (r *Runner) Load(_ context.Context, program runner.Program) (runner.Module, error) {
	words := runner.Elements[uint32](program.Artifact)
	if len(words) == 0 {
		return nil, errors.New("the program is empty")
	}
	m := &module{scope: scope{Runner: r}}
	m.shader = create(&m.scope, r.vk.CreateShaderModule, r.vk.DestroyShaderModule, &moduleInfo{header: header{kind: moduleKind}, size: uintptr(4 * len(words)), code: &words[0]})
	return m, m.err
}

type module struct {
	scope
	shader handle
}

// A scope holds objects that are destroyed together. Its first error sticks, and stops all later calls.
type scope struct {
	*Runner
	err     error
	destroy []func()
}

func (s *scope) call(name string, f func() result) {
	if s.err == nil {
		s.err = f().of(name)
	}
}

func create[Info any](s *scope, build creator[Info], destroy destroyer, info *Info) (made handle) {
	if s.call(fmt.Sprintf("creating from %T", info), func() result { return build(s.device, info, 0, &made) }); s.err == nil {
		s.destroy = append(s.destroy, func() { destroy(s.device, made, 0) })
	}
	return made
}

func (s *scope) Close() error {
	for _, destroy := range slices.Backward(s.destroy) {
		destroy()
	}
	s.destroy = nil
	return nil
}
