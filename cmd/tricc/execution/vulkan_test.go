package execution

import (
	"maps"
	"slices"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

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

// layoutsRun wants each member where "tricc inspect" says that it lies.
func layoutsRun(scale float32) shaderRun {
	indexes := runner.Bytes(eachThread(func(i int32) float32 { return float32(i) }))
	args := []runner.Arg{runner.Value(indexes[:48]), runner.Buffer(indexes), runner.Buffer(indexes), runner.Buffer(runner.Bytes(uint32(1))), make(runner.Buffer, 4*6)}
	return shaderRun{runner.Launch{Kernel: "main", Range: runner.Range{Global: []int{1}, Local: []int{1}}, Args: args}, []float32{0, 5, 8, 11, 11, 9 * scale}}
}

func TestShaders(t *testing.T) {
	t.Parallel()
	d := vulkanDevice(t)
	const reduce, saxpy = " reduce.comp", " saxpy.hlsl"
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
		{"HLSL-layouts", []string{"layouts.hlsl"}, []shaderRun{layoutsRun(1)}},
		{"HLSL-layouts-specialised", []string{"--target=vulkan1.3 -O0 -g --spec-const=4=2.5 layouts.hlsl"}, []shaderRun{layoutsRun(2.5)}},
		{
			"linked", []string{"-c -fentry-point=sum --spec-const=0=32" + reduce, "-c" + saxpy, "--target=vulkan1.1 reduce.o saxpy.o"},
			[]shaderRun{reduceRun("sum", 32), saxpyRun("main")},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			module := shaderBuild(t, c.steps).load(t, d)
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

// shaderBuild runs tricc with each of some lists of options. The last makes the module.
func shaderBuild(t *testing.T, options []string) build {
	t.Helper()
	if replayFrom == "" {
		findProgram(t, "glslc")
	}
	b := build{files: filesIn(t, "../../../examples/vulkan"), artifact: "k.spv"}
	maps.Copy(b.files, filesIn(t, "testdata/shaders"))
	for _, step := range options {
		b.steps = append(b.steps, "tricc "+step)
	}
	b.steps[len(options)-1] += " -o " + b.artifact
	return b
}
