package opt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
)

// specializeKernels is [Specialize] for a Vulkan module of kernels. The constants that describe a launch are the
// host's, so they are frozen only if they are named, and the reflection then says so.
func specializeKernels(m *spirv.Module, r *reflection.Module, settings Settings) (*spirv.Module, error) {
	values := map[uint32]string{}
	maps.Copy(values, settings.Values)
	isSet := func(id uint32) bool { return values[id] != "" }
	launch := []*[]uint32{&r.WorkGroupSize, &r.GlobalOffset, &r.WorkDim, &r.MaxSubGroupSize}
	hosts := map[uint32]*[]uint32{}
	for _, ids := range launch {
		for _, id := range *ids {
			hosts[id] = ids
		}
	}
	for _, k := range r.Kernels {
		for _, a := range k.Arguments {
			if a.Kind == reflection.Local {
				hosts[a.SpecID] = &[]uint32{a.SpecID}
			}
		}
	}
	for _, c := range SpecConstants(m) {
		if group := hosts[c.SpecID]; group == nil && settings.FreezeRest || group != nil && slices.ContainsFunc(*group, isSet) {
			values[c.SpecID] = cmp.Or(values[c.SpecID], c.Default)
		}
	}
	settings.Values, settings.FreezeRest = values, false
	m, err := setAndFold(m, settings)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.WorkGroupSize, isSet) {
		if err := requireSize(r, values, slices.ContainsFunc(m.Annotations, isGroupSize)); err != nil {
			return nil, err
		}
	}
	isStale := false
	for _, ids := range launch {
		if slices.ContainsFunc(*ids, isSet) {
			*ids, isStale = nil, true
		}
	}
	if !isStale {
		return m, nil
	}
	reflection.Remove(m)
	if m, err = finish(m); err != nil {
		return nil, err
	}
	return m, r.Write(m)
}

// isGroupSize reports the built-in that overrides the sizes of all entry points.
func isGroupSize(in spirv.Inst) bool {
	return in.Decorates(spec.DecorationBuiltIn) && spec.BuiltIn(in.Operands[2]) == spec.BuiltInWorkgroupSize
}

// requireSize makes the values of the three constants, which have been checked, the size of each kernel that had none.
func requireSize(r *reflection.Module, values map[uint32]string, isShared bool) error {
	var size [3]uint32
	for i, id := range r.WorkGroupSize {
		n, err := strconv.ParseUint(cmp.Or(values[id], "1"), 0, 32)
		if err != nil {
			return fmt.Errorf("the work-group size must be a number, not %q", values[id])
		}
		size[i] = uint32(n)
	}
	for i := range r.Kernels {
		k := &r.Kernels[i]
		if k.WorkGroupSize = cmp.Or(k.WorkGroupSize, size); k.WorkGroupSize != size && isShared {
			return fmt.Errorf("kernel %s requires the work-group size %v, and the constants would make it %v; build the other kernels with --spec-const= instead", k.Name, k.WorkGroupSize, size)
		}
	}
	return nil
}
