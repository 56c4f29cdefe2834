package selftest

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A shader is built by other tools than the cases. This one has buffers, push constants, shared memory, a barrier and an atomic.
//
//go:embed shader.comp
var shader string

const shaderName = "a compute shader"

func (t trial) runShader(ctx context.Context) Verdict {
	t.Target, t.LeftOut = t.code.String(), make(map[string]int)
	fmt.Fprintf(t.Progress, "%s: %s\n", t.Verdict.Device, shaderName)
	switch err := t.checkShader(ctx); {
	case err == nil:
		t.Passed++
	case errors.Is(err, errNoTools) && t.Test.Device == "": // Most drivers bring Vulkan, whether it is wanted or not.
		t.LeftOut[err.Error()]++
	default:
		t.add(shaderName, 1, err)
	}
	return t.Verdict
}

func (t trial) checkShader(ctx context.Context) error {
	const items, group, factor, scale = 256, 64, 0x9E3779B1, 0.375
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	artifact, err := t.build(ctx, "shader.comp", shader)
	if err != nil {
		return err
	}
	r, err := t.Machine.Open(ctx, t.Verdict.Device)
	if err != nil {
		return err
	}
	module, err := r.Load(ctx, runner.Program{Artifact: artifact})
	if err != nil {
		return err
	}
	defer module.Close()
	words, want := make([]uint32, items), make([]uint32, 1+items)
	for i := range uint32(items) {
		words[i] = (i + 1) * (i + 7) * 0x01234567
		mirrored := words[i] * factor
		want[0] += mirrored
		want[1+(i^(group-1))] = mirrored ^ math.Float32bits(float32(mirrored>>12)*scale)
	}
	result, err := module.Launch(ctx, runner.Launch{
		Kernel: "main", Range: runner.Range{Global: []int{items}, Local: []int{group}},
		Args: []runner.Arg{runner.Buffer(runner.Bytes(words)), make(runner.Buffer, 4*len(want)), runner.Value(runner.Bytes([]uint32{factor, math.Float32bits(scale)}))},
	})
	if err != nil {
		return err
	}
	for i, got := range runner.Elements[uint32](result.Memory[1]) {
		if got != want[i] {
			return fmt.Errorf("word %d: got %#x, want %#x", i, got, want[i])
		}
	}
	return nil
}
