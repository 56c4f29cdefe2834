package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/judge"
	"github.com/tricc/tricc/target/inspect"
)

// vulkanTargets have no peer, since clang cannot build kernels for them.
func vulkanTargets() (all []target) {
	for _, row := range []struct {
		triple string
		floor  int
	}{{"spirv64-unknown-vulkan1.3", 90}, {"spirv32-unknown-vulkan1.1", 85}} {
		all = append(all, target{name: row.triple, extension: spirvExtension, flags: []string{"--target=" + row.triple}, floor: row.floor, isVulkan: true})
	}
	return all
}

// A vulkanDriver is lavapipe, unless VK_DRIVER_FILES names another.
type vulkanDriver struct {
	*device.Machine
	runner.Runner
	name string
}

func (s *session) openVulkan(ctx context.Context, env ...string) (vulkanDriver, error) {
	lavapipe, err := judge.Tools(s.tools).Lavapipe()
	if err != nil {
		return vulkanDriver{}, err
	}
	v := vulkanDriver{Machine: &device.Machine{Env: slices.Concat(lavapipe, env, os.Environ())}}
	d, err := v.Best(ctx, string(device.Vulkan))
	if v.name = d.Name; err == nil {
		v.Runner, err = v.Open(ctx, d)
	}
	if err != nil {
		return v, errors.Join(err, v.Close())
	}
	return v, nil
}

// sampleStep is how many files of the corpus one stands for, for Vulkan and without -full.
const sampleStep = 9

// judgeForVulkan also has the driver make a pipeline of every kernel, under the validation layer.
func (s *session) judgeForVulkan(ctx context.Context, t target) error {
	driver, err := s.openVulkan(ctx, judge.Tools(s.tools).Validation()...)
	if err != nil {
		return err
	}
	defer driver.Close()
	own, levels := *s, []string{"-O2", "-O0"}
	if !s.full && !s.partial {
		// The targets take different files.
		first := slices.IndexFunc(vulkanTargets(), func(v target) bool { return v.name == t.name }) * sampleStep / 2
		own.sources = nil
		for i := first; i < len(s.sources); i += sampleStep {
			own.sources = append(own.sources, s.sources[i])
		}
		t.floor = len(own.sources) - (len(s.sources) - t.floor)
	}
	if !s.full {
		levels = levels[:1]
	}
	var faults []error
	for _, level := range levels {
		kernels := make([]int, len(own.sources))
		results := own.forEach(func(i int) result {
			src, artifact := own.sources[i], s.artifactOf(i, "-vulkan"+t.extension)
			src.flags = append(slices.Clip(src.flags), level)
			r := s.try(ctx, s.triccFor(t), src, artifact)
			if r.verdict == built {
				var err error
				if kernels[i], err = driver.makePipelines(ctx, artifact); err != nil {
					return result{broken, err.Error()}
				}
			}
			return r
		})
		if err := ctx.Err(); err != nil {
			return err
		}
		named, total := t, 0
		for _, n := range kernels {
			total += n
		}
		named.name += " " + level
		faults = append(faults, own.report(named, results))
		fmt.Fprintf(s.out, "%s: %d pipelines on %s\n", named.name, total, driver.name)
	}
	return errors.Join(faults...)
}

func (v vulkanDriver) makePipelines(ctx context.Context, artifact string) (made int, err error) {
	data, err := os.ReadFile(artifact)
	if err != nil {
		return 0, err
	}
	program, err := inspect.Read(data)
	if err != nil {
		return 0, err
	}
	module, err := v.Load(ctx, runner.Program{Artifact: data})
	if err != nil {
		return 0, err
	}
	defer module.Close()
	for _, k := range program.Kernels {
		group := cmp.Or(k.RequiredWorkGroupSize, [3]int{8, 4, 1})
		if _, err := module.Launch(ctx, runner.Launch{Kernel: k.Name, Range: runner.Range{Global: group[:], Local: group[:]}, OnlyCompile: true}); err != nil {
			return made, err
		}
		made++
	}
	return made, nil
}
