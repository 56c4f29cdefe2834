package pass

import (
	"fmt"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// Every GPU of both vendors has the first limit. The second is NVIDIA's, for the third dimension.
const (
	maxWorkGroupSize = 1024
	maxBlockDepth    = 64
)

// checkWorkGroups refuses a kernel that asks for a size which no launch can have.
func (m module) checkWorkGroups() error {
	annotations := m.Annotations()
	for _, fn := range m.Kernels() {
		required, bound := fn.ThreadLimit("reqntid", annotations[fn]), fn.ThreadLimit("maxntid", annotations[fn])
		if sizes := fn.Meta.Get("reqd_work_group_size").Ints(); sizes != nil {
			required = sizes
		}
		if flat := fn.Attrs.Ints("amdgpu-flat-work-group-size"); flat != nil {
			bound = flat[len(flat)-1:]
		}
		switch name := builtins.SourceName(fn.Name); {
		case volume(required) > maxWorkGroupSize:
			return fmt.Errorf("kernel %s requires work-groups of %.0f work-items, and the limit of %s is %d; make reqd_work_group_size smaller",
				name, volume(required), m.Target, maxWorkGroupSize)
		case m.Target.Family == target.NVPTX && len(required) == 3 && required[2] > maxBlockDepth:
			return fmt.Errorf("kernel %s requires work-groups of %d work-items in the third dimension, and the limit of %s is %d; use the first two for the long sides",
				name, required[2], m.Target, maxBlockDepth)
		case volume(bound) > maxWorkGroupSize:
			return fmt.Errorf("kernel %s has launch bounds of %.0f threads, and the limit of %s is %d; make them smaller",
				name, volume(bound), m.Target, maxWorkGroupSize)
		}
	}
	return nil
}

// requireWorkGroupSizes turns reqd_work_group_size, which NVIDIA's back end ignores, into .reqntid.
// The driver then refuses a launch of another size, and ptxas knows how many registers it may spend.
func (m module) requireWorkGroupSizes() {
	annotations := m.Annotations()
	var nodes []*ir.Node
	for _, fn := range m.Kernels() {
		// PTX allows only one of these.
		if fn.ThreadLimit("reqntid", annotations[fn]) != nil || fn.ThreadLimit("maxntid", annotations[fn]) != nil {
			continue
		}
		sizes := fn.Meta.Get("reqd_work_group_size").Ints()
		for i, size := range sizes[:min(len(sizes), 3)] {
			nodes = append(nodes, ir.NewTuple(fn, ir.MetaString("reqntid"+"xyz"[i:i+1]), ir.NewInt(ir.I32, size)))
		}
	}
	m.AddMetadata(ir.NVVMAnnotations, nodes...)
}

// volume cannot overflow.
func volume(sizes []int64) float64 {
	product := 1.0
	for _, size := range sizes {
		product *= float64(uint32(size))
	}
	return product
}
