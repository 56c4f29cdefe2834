package main

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// vulkanKernels has each workload in OpenCL C and in GLSL, which take the same arguments.
//
//go:embed kernels/vulkan
var vulkanKernels embed.FS

func workloads() []runner.Launch {
	// Small whole numbers make every result exact, in any order of summing.
	numbers := func(count, period int) runner.Buffer {
		values := make([]float32, count)
		for i := range values {
			values[i] = float32(i%period - period/3)
		}
		return runner.Bytes(values)
	}
	const items, groups, group, side, tile = 1 << 22, 512, 256, 384, 16
	return []runner.Launch{{
		Kernel: "stream", Range: runner.Range{Global: []int{items}, Local: []int{group}},
		Args: []runner.Arg{numbers(items, 13), numbers(items, 17), make(runner.Buffer, 4*items), runner.Value(runner.Bytes(float32(3)))},
	}, {
		Kernel: "reduction", Range: runner.Range{Global: []int{groups * group}, Local: []int{group}},
		Args: []runner.Arg{numbers(items, 13), make(runner.Buffer, 4*groups), runner.Value(runner.Bytes(uint32(items)))},
	}, {
		Kernel: "product", Range: runner.Range{Global: []int{side, side}, Local: []int{tile, tile}},
		Args: []runner.Arg{numbers(side*side, 13), numbers(side*side, 17), make(runner.Buffer, 4*side*side), runner.Value(runner.Bytes(uint32(side)))},
	}}
}

// timeAgainstGLSL shows the least time of each workload, by the device's clock. It fails if a kernel's result is not the shader's.
func (s *session) timeAgainstGLSL(ctx context.Context) error {
	driver, err := s.openVulkan(ctx)
	if err != nil {
		return err
	}
	defer driver.Close()
	table := s.newTable()
	fmt.Fprintf(table, "\n%s\tGLSL\t", driver.name)
	for _, t := range vulkanTargets() {
		fmt.Fprintf(table, "%s\tratio\t", t.name)
	}
	fmt.Fprintln(table)
	for _, launch := range workloads() {
		if err := s.timeWorkload(ctx, table, driver, launch); err != nil {
			return fmt.Errorf("%s: %w", launch.Kernel, err)
		}
	}
	return table.Flush()
}

func (s *session) timeWorkload(ctx context.Context, table io.Writer, driver vulkanDriver, launch runner.Launch) error {
	const rounds, repeats = 3, 5
	rivals := append([]target{{name: "GLSL", flags: []string{"--target=vulkan1.3"}}}, vulkanTargets()...)
	modules, least := make([]runner.Module, len(rivals)), make([][]time.Duration, len(rivals))
	for i, t := range rivals {
		module, err := s.loadWorkload(ctx, driver, t, launch.Kernel)
		if err != nil {
			return err
		}
		defer module.Close()
		modules[i] = module
	}
	launch.Repeats = repeats
	var want [][]byte
	// The rivals take turns, so that a change in the machine's speed falls on all.
	for range rounds * s.runs {
		for i, module := range modules {
			result, err := module.Launch(ctx, launch)
			if err != nil {
				return err
			}
			if want == nil {
				want = result.Memory
			}
			if !slices.EqualFunc(result.Memory, want, bytes.Equal) {
				return fmt.Errorf("%s gives another result than GLSL", rivals[i].name)
			}
			least[i] = append(least[i], slices.Min(result.Times))
		}
	}
	milliseconds := func(i int) float64 { return 1000 * slices.Min(least[i]).Seconds() }
	fmt.Fprintf(table, "%s\t%.2f ms\t", launch.Kernel, milliseconds(0))
	for i := 1; i < len(rivals); i++ {
		fmt.Fprintf(table, "%.2f ms\t%.2f\t", milliseconds(i), milliseconds(i)/milliseconds(0))
	}
	fmt.Fprintln(table)
	return nil
}

func (s *session) loadWorkload(ctx context.Context, driver vulkanDriver, t target, name string) (runner.Module, error) {
	file, flags := name+".cl", []string(nil)
	if !t.isVulkan {
		file, flags = name+".comp", []string{"-fentry-point=" + name}
	}
	src, artifact := source{path: filepath.Join(s.scratch, file), flags: flags}, filepath.Join(s.scratch, name+spirvExtension)
	text, err := vulkanKernels.ReadFile("kernels/vulkan/" + file)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(src.path, text, 0o600); err != nil {
		return nil, err
	}
	if err := quietly(s.triccFor(t).command(ctx, src, artifact)); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(artifact)
	if err != nil {
		return nil, err
	}
	return driver.Load(ctx, runner.Program{Artifact: data})
}

// timeVulkanBuilds builds the corpus on every core, with the libraries prepared and no results kept.
func (s *session) timeVulkanBuilds(ctx context.Context) error {
	rivals := slices.Concat(allTargets(s.tools)[:1], vulkanTargets())
	// This round prepares the libraries, and finds the files that every target takes.
	sources := s.sources
	for _, t := range rivals {
		own := *s
		own.sources, sources = sources, nil
		for i, r := range own.forEach(func(i int) result {
			if err := s.triccFor(t).command(ctx, own.sources[i], s.artifactOf(i, t.extension)).Run(); err != nil {
				return result{verdict: refused}
			}
			return result{verdict: built}
		}) {
			if r.verdict == built {
				sources = append(sources, own.sources[i])
			}
		}
		if sources == nil {
			return fmt.Errorf("%s: no file builds; \"make corpus\" shows the errors", t.name)
		}
	}
	totals := make([]float64, len(rivals))
	for range s.runs {
		for i, t := range rivals {
			took, err := s.timeBatch(ctx, s.triccFor(t).withOwnServer(), sources, t.extension, runtime.GOMAXPROCS(0))
			if err != nil {
				return err
			}
			totals[i] += took.Seconds() / float64(s.runs)
		}
	}
	table := s.newTable()
	fmt.Fprintf(table, "\nbuilding %d files\ttime\tratio\t\n", len(sources))
	for i, t := range rivals {
		fmt.Fprintf(table, "%s\t%.2f s\t%.2f\t\n", t.name, totals[i], totals[i]/totals[0])
	}
	return table.Flush()
}
