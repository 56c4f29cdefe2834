//go:build linux

package device

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/judge"
)

// lavapipe is under Khronos' validation.
func lavapipe(t *testing.T, env ...string) *Machine {
	t.Helper()
	tools := judge.Tools(os.Getenv("TRICC_TEST_TOOLS"))
	driver, err := tools.Lavapipe()
	if err != nil {
		t.Skip(err)
	}
	return machineWith(t, nil, slices.Concat(driver, tools.Validation(), env)...)
}

func shader(t *testing.T, source string) runner.Program {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), need(t, "/usr/bin/glslc"), "--target-env=vulkan1.3", "-fshader-stage=comp", "-", "-o", "-")
	var said bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader("#version 450\n"+source), &said
	module, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &said)
	}
	return runner.Program{Artifact: module}
}

func TestVulkanFillsEveryKindOfBinding(t *testing.T) {
	t.Parallel()
	m, program := lavapipe(t), shader(t, `
		#extension GL_EXT_nonuniform_qualifier : require
		layout(local_size_x_id = 3) in;
		layout(push_constant) uniform P { float pushed; };
		layout(set = 0, binding = 1) uniform U { float scale; };
		layout(set = 0, binding = 4) buffer Table { float entry; } table[2];
		layout(set = 0, binding = 5) uniform sampler2DArray combined;
		layout(set = 0, binding = 6) uniform texture3D volume;
		layout(set = 0, binding = 7) uniform sampler nearest;
		layout(set = 0, binding = 8) uniform usamplerBuffer texels;
		layout(set = 2, binding = 0, r32i) uniform iimage1D written;
		layout(set = 2, binding = 1) buffer Floats { float floats[]; };
		layout(set = 2, binding = 1) buffer Words { uint words[]; };
		void main() {
			int i = int(gl_GlobalInvocationID.x);
			floats[i] += pushed * scale + table[nonuniformEXT(i & 1)].entry;
			floats[2 + i] = textureLod(combined, vec3(0.5, 0.5, i), 0).x;
			floats[4 + i] = textureLod(sampler3D(volume, nearest), vec3(0, 0, 1.25 + 0.5 * i), 0).y * 255;
			words[6 + i] = floatBitsToUint(float(texelFetch(texels, i).x + 1000 * gl_WorkGroupSize.x));
			imageStore(written, i, imageLoad(written, i) * -3);
		}`)
	floats := func(values ...float32) []byte { return runner.Bytes(values) }
	launch := runner.Launch{Kernel: "main", Range: line(2, 2), Repeats: 2, Args: []runner.Arg{
		runner.Buffer(floats(3)), runner.Buffer(floats(10)), runner.Value(floats(0.5)), runner.Buffer(floats(20)),
		runner.Image{Shape: runner.Image2DArray, Size: []int{2, 1, 2}, Order: runner.R, Channel: runner.Float32, Pixels: floats(1, 2, 4, 8)},
		runner.Sampler{Normalized: true, Linear: true, Addressing: runner.ClampToEdge},
		runner.Image{Shape: runner.Image3D, Size: []int{1, 1, 2}, Order: runner.RG, Channel: runner.Unorm8, Pixels: []byte{9, 0, 9, 255}},
		runner.Sampler{Normalized: true, Addressing: runner.Repeat},
		runner.Image{Shape: runner.Image1DBuffer, Size: []int{2}, Order: runner.R, Channel: runner.Uint16, Pixels: runner.Bytes([]uint16{300, 400})},
		runner.Image{Shape: runner.Image1D, Size: []int{2}, Order: runner.R, Channel: runner.Int32, Pixels: runner.Bytes([]int32{5, -7})},
		runner.Buffer(floats(100, 200, 0, 0, 0, 0, 0, 0)),
	}}
	got, err := mustLoad(t, m, "vulkan", program).Launch(t.Context(), launch)
	if err != nil || len(got.Times) != 2 || slices.Min(got.Times) <= 0 {
		t.Fatalf("got %v, and the times %v", err, got.Times)
	}
	if got := runner.Elements[float32](got.Memory[10]); !slices.Equal(got, []float32{111.5, 221.5, 1.5, 6, 0, 255, 2300, 2400}) {
		t.Errorf("the buffer has %v", got)
	}
	if got := runner.Elements[int32](got.Memory[9]); !slices.Equal(got, []int32{-15, 21}) {
		t.Errorf("the image has %v", got)
	}
}

func TestVulkanRefusesWhatADriverNeedNot(t *testing.T) {
	t.Parallel()
	m := lavapipe(t)
	program := shader(t, "layout(local_size_x = 2) in; layout(push_constant) uniform P { uint n; }; layout(binding = 0) uniform U { uint k; };"+
		"layout(binding = 1) buffer B { uint b[]; }; void main() { b[0] = n + k; }")
	word, value := make(runner.Buffer, 4), make(runner.Value, 4)
	for _, row := range []struct {
		runner.Range
		args []runner.Arg
		want string
	}{
		{line(4, 4), []runner.Arg{value, word, word}, "its work-groups have the size 2 in dimension 0, not 4"},
		{line(2<<16, 2), []runner.Arg{value, word, word}, "the number of work-groups in dimension 0 is 65536, and the device's limit is 65535"},
		{line(2, 2), []runner.Arg{word, word}, "its push constants take 4 bytes, and the launch has 0"},
		{line(2, 2), []runner.Arg{value, word}, "binding 1 of set 0, a storage buffer: it needs a buffer, and no argument is left"},
		{line(2, 2), []runner.Arg{value, word, runner.Sampler{}}, "it needs a buffer, which argument 2 is not"},
		{line(2, 2), []runner.Arg{value, word, word, word}, "argument 3 has no binding to fill"},
		{line(2, 2), []runner.Arg{value, make(runner.Buffer, 1<<20), word}, "a uniform buffer: its size is 1048576, and the device's limit is"},
	} {
		_, err := mustLoad(t, m, "vulkan", program).Launch(t.Context(), runner.Launch{Kernel: "main", Range: row.Range, Args: row.args})
		wantError(t, err, row.want)
	}
	// Lavapipe lacks this.
	_, err := load(t, m, "vulkan", shader(t, "#extension GL_EXT_shader_atomic_float : require\nlayout(binding = 0) buffer B { double d; }; void main() { atomicAdd(d, 1.0); }"))
	if wantError(t, err, "lacks the feature shaderBufferFloat64AtomicAdd"); !errors.Is(err, errors.ErrUnsupported) {
		t.Error("it is not told as unsupported")
	}
}

func TestVulkanFailsOnWhatValidationObjectsTo(t *testing.T) {
	t.Parallel()
	// Lavapipe runs this without a word, though the shader and the image differ in their type of number.
	program := shader(t, "layout(binding = 0) uniform usamplerBuffer texels; layout(binding = 1) buffer B { uint b; }; void main() { b = texelFetch(texels, 0).x; }")
	launch := runner.Launch{Kernel: "main", Range: line(1, 1), Args: []runner.Arg{
		runner.Image{Shape: runner.Image1DBuffer, Size: []int{1}, Order: runner.R, Channel: runner.Float32, Pixels: make([]byte, 4)}, make(runner.Buffer, 4),
	}}
	_, err := mustLoad(t, lavapipe(t), "vulkan", program).Launch(t.Context(), launch)
	wantError(t, err, "the validation layer objects: ")
	if _, err := mustLoad(t, lavapipe(t, "VK_INSTANCE_LAYERS="), "vulkan", program).Launch(t.Context(), launch); err != nil {
		t.Errorf("without the layer: %v", err)
	}
}
