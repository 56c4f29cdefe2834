package link

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
)

// checkReflection refuses to join a Vulkan module of kernels with another, as each has numbered its own bindings, constants and formats.
func checkReflection(inputs []Input) error {
	if i := slices.IndexFunc(inputs, func(in Input) bool { return reflection.Has(in.Module) }); i >= 0 && len(inputs) > 1 {
		return fmt.Errorf("%s is a finished module of kernels for Vulkan, which cannot be linked; give tricc the sources, or objects from -c, in one command", inputs[i].Name)
	}
	return nil
}

// withOwnWorkGroupSizes keeps each shader's WorkgroupSize built-in from the entry points of the
// others, since it overrides the execution modes of all in its module.
func withOwnWorkGroupSizes(inputs []Input) ([]Input, error) {
	withEntries := 0
	for _, input := range inputs {
		withEntries += min(len(input.Module.EntryPoints), 1)
	}
	if withEntries < 2 || inputs[0].Module.IsKernel() {
		return inputs, nil
	}
	inputs = slices.Clone(inputs)
	for i, input := range inputs {
		m := input.Module.Clone()
		if !moveWorkGroupSize(m) {
			return nil, fmt.Errorf("the work-group size of %s is a specialisation constant, which would apply to every entry point: set it first, or build for Vulkan 1.3", input.Name)
		}
		inputs[i].Module = m
	}
	return inputs, nil
}

// explainOldBuffers names the inputs that no one version of SPIR-V can hold, if they are the cause of err.
func explainOldBuffers(err error, inputs []Input) error {
	isOldBuffer := func(in spirv.Inst) bool { return in.Decorates(spec.DecorationBufferBlock) }
	older := slices.IndexFunc(inputs, func(in Input) bool { return slices.ContainsFunc(in.Module.Annotations, isOldBuffer) })
	newer := slices.IndexFunc(inputs, func(in Input) bool { return in.Module.Version > spec.Version13 })
	if older < 0 || newer < 0 {
		return err
	}
	return fmt.Errorf("the buffers of %s need SPIR-V 1.3 or older, as all from HLSL do, but %s is %v; build that for 1.3, as with --target=vulkan1.1",
		inputs[older].Name, inputs[newer].Name, inputs[newer].Module.Version)
}

// moveWorkGroupSize turns the built-in into execution modes. It fails if the size is not yet known.
func moveWorkGroupSize(m *spirv.Module) bool {
	m.Ungroup()
	at := slices.IndexFunc(m.Annotations, func(in spirv.Inst) bool {
		return in.Op == spec.OpDecorate && slices.Equal(in.Operands[1:], []uint32{uint32(spec.DecorationBuiltIn), uint32(spec.BuiltInWorkgroupSize)})
	})
	if at < 0 {
		return true
	}
	x := m.Index()
	mode := []uint32{uint32(spec.ExecutionModeLocalSize)}
	for _, part := range x.Def(m.Annotations[at].ID(0)).Operands {
		if value, known := x.IntValue(spirv.ID(part)); known {
			mode = append(mode, uint32(value))
		}
	}
	if len(mode) != 1+3 {
		return false
	}
	m.Annotations = slices.Delete(m.Annotations, at, at+1)
	m.ExecutionModes = slices.DeleteFunc(m.ExecutionModes, func(in spirv.Inst) bool {
		return len(in.Operands) > 1 && slices.Contains([]spec.ExecutionMode{spec.ExecutionModeLocalSize, spec.ExecutionModeLocalSizeId}, spec.ExecutionMode(in.Operands[1]))
	})
	for _, entry := range m.EntryPoints {
		if entry.Op == spec.OpEntryPoint {
			m.ExecutionModes = append(m.ExecutionModes, spirv.Inst{Op: spec.OpExecutionMode, Operands: slices.Concat(entry.Operands[1:2], mode)})
		}
	}
	return true
}
