package execution

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/tricc/execution/internal/runner"
	"github.com/tricc/tricc/cmd/tricc/execution/internal/suite"
	"github.com/tricc/tricc/cmd/tricc/execution/internal/vulkan"
	"github.com/tricc/tricc/cmd/tricc/execution/internal/worker"
)

func serveVulkan(loader string) error {
	r, err := vulkan.Open(loader)
	if err != nil {
		return err
	}
	return worker.Serve(r)
}

// lavapipe hides every other driver, and the layers, of which Mesa's would look for a display.
func lavapipe(t *testing.T) runner.Runner {
	t.Helper()
	files, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	if len(files) == 0 {
		t.Skip("lavapipe is missing")
	}
	drivers := strings.Join(files, ":") // one for each architecture
	workers := newWorkers(vulkanWorker, "libvulkan.so.1", "VK_DRIVER_FILES="+drivers, "VK_ICD_FILENAMES="+drivers,
		"VK_LOADER_LAYERS_DISABLE=~all~", "NODEVICE_SELECT=1", "MESA_SHADER_CACHE_DISABLE=true")
	t.Cleanup(func() {
		if err := workers.Close(); err != nil {
			t.Error(err)
		}
	})
	return workers
}

// A shaderRun is a launch, and what its last argument must hold afterwards.
type shaderRun struct {
	runner.Launch
	want []float32
}

// The values are whole numbers and halves, so every result is exact.
const items, used = 256, 201

func ramp(scale float32) []float32 {
	values := make([]float32, items)
	for i := range values {
		values[i] = scale * float32(i*i%37-11)
	}
	return values
}

func saxpyRun(entry string) shaderRun {
	const a = 2.5
	x, y := ramp(1), ramp(-3)
	pushed := slices.Concat(runner.Bytes(float32(a)), runner.Bytes(uint32(used)))
	args := []runner.Arg{runner.Value(pushed), runner.Buffer(runner.Bytes(x)), runner.Buffer(runner.Bytes(y))}
	for i := range used {
		y[i] += a * x[i]
	}
	return shaderRun{runner.Launch{Kernel: entry, Range: runner.Range{Global: []int{items}, Local: []int{64}}, Args: args}, y}
}

func reduceRun(entry string, group int) shaderRun {
	values, sums := ramp(1), make([]float32, items/group)
	args := []runner.Arg{runner.Value(runner.Bytes(uint32(used))), runner.Buffer(runner.Bytes(values)), runner.Buffer(runner.Bytes(sums))}
	for i := range used {
		sums[i/group] += values[i]
	}
	return shaderRun{runner.Launch{Kernel: entry, Range: runner.Range{Global: []int{items}, Local: []int{group}}, Args: args}, sums}
}

func TestShadersOnLavapipe(t *testing.T) {
	t.Parallel()
	findProgram(t, "glslc")
	device := lavapipe(t)
	const reduce, saxpy = " $examples/reduce.comp", " $examples/saxpy.hlsl"
	for _, c := range []struct {
		name  string
		steps []string
		runs  []shaderRun
	}{
		{"GLSL", []string{reduce}, []shaderRun{reduceRun("main", 64)}},
		{"GLSL-1.0-O0", []string{"--target=vulkan1.0 -O0 -g" + reduce}, []shaderRun{reduceRun("main", 64)}},
		{"GLSL-specialised", []string{"--target=clspv64-- --spec-const=0=16" + reduce}, []shaderRun{reduceRun("main", 16)}},
		{"GLSL-1.3-specialised", []string{"--target=vulkan1.3 --spec-const=0=128" + reduce}, []shaderRun{reduceRun("main", 128)}},
		{"HLSL", []string{saxpy}, []shaderRun{saxpyRun("main")}},
		{"HLSL-1.2-O0", []string{"--target=vulkan1.2 -O0" + saxpy}, []shaderRun{saxpyRun("main")}},
		{
			"linked", []string{"-c -fentry-point=sum --spec-const=0=32" + reduce, "-c" + saxpy, "--target=vulkan1.1 reduce.o saxpy.o"},
			[]shaderRun{reduceRun("sum", 32), saxpyRun("main")},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			module, err := device.Load(t.Context(), buildShader(t, c.steps))
			if err != nil {
				t.Fatal(err)
			}
			defer module.Close()
			for _, run := range c.runs {
				result, err := module.Launch(t.Context(), run.Launch)
				if err != nil {
					t.Fatal(err)
				}
				if got := runner.Elements[float32](result.Memory[len(run.Args)-1]); !slices.Equal(got, run.want) {
					t.Errorf("%s gave\n%v, not\n%v", run.Kernel, got, run.want)
				}
			}
		})
	}
}

// buildShader runs tricc with each of some lists of options. The last makes the module.
func buildShader(t *testing.T, steps []string) runner.Program {
	t.Helper()
	folder := t.TempDir() // a step's words have no spaces, which the checkout's path may
	if err := os.CopyFS(folder, os.DirFS("../../../examples/vulkan")); err != nil {
		t.Fatal(err)
	}
	w := way{artifact: "k.spv"}
	for _, step := range steps {
		w.steps = append(w.steps, "tricc "+strings.ReplaceAll(step, "$examples", folder))
	}
	w.steps[len(steps)-1] += " -o " + w.artifact
	program, err := w.builder(t)(t.Context(), suite.Program{})
	if err != nil {
		t.Fatal(err)
	}
	return program
}
