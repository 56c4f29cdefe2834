package pass

import (
	"fmt"
	"strconv"
	"strings"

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
		required, bound := threadLimit(fn, annotations[fn], "reqntid"), threadLimit(fn, annotations[fn], "maxntid")
		if sizes := integersOf(fn.Meta.Get("reqd_work_group_size")); sizes != nil {
			required = sizes
		}
		if flat, ok := fn.Attrs.Get("amdgpu-flat-work-group-size"); ok {
			bound = integersIn(flat.Value[strings.IndexByte(flat.Value, ',')+1:])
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

// checkSubGroups refuses a kernel that counts on another size than the link's. That is not chosen here,
// since the front end's macros and the device libraries follow it.
func (m module) checkSubGroups() error {
	size := m.Target.Processor.WaveSize
	if m.Target.Family == target.AMDGPU {
		size = m.WaveSize
	}
	for _, fn := range m.Kernels() {
		required := integersOf(fn.Meta.Get("intel_reqd_sub_group_size"))
		if len(required) != 1 || required[0] == int64(size) {
			continue
		}
		hint := fmt.Sprintf("require %d, or leave the size open", size)
		switch hasBoth := m.Target.Family == target.AMDGPU && m.Target.Processor.WaveSize == 32; {
		case hasBoth && required[0] == 64:
			hint = "build with -mwavefrontsize64"
		case hasBoth && required[0] == 32:
			hint = "build with -mno-wavefrontsize64"
		}
		return fmt.Errorf("kernel %s requires sub-groups of %d work-items, and those of %s have %d; %s", builtins.SourceName(fn.Name), required[0], m.Target, size, hint)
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
		if threadLimit(fn, annotations[fn], "reqntid") != nil || threadLimit(fn, annotations[fn], "maxntid") != nil {
			continue
		}
		sizes := integersOf(fn.Meta.Get("reqd_work_group_size"))
		for i, size := range sizes[:min(len(sizes), 3)] {
			nodes = append(nodes, ir.NewTuple(fn, ir.MetaString("reqntid"+"xyz"[i:i+1]), ir.NewInt(ir.I32, size)))
		}
	}
	m.AddMetadata(ir.NVVMAnnotations, nodes...)
}

// threadLimit returns the sizes that NVIDIA's back end is given for a directive, as an attribute or as annotations.
func threadLimit(kernel *ir.Function, annotations map[string]int64, directive string) (sizes []int64) {
	if attribute, ok := kernel.Attrs.Get("nvvm." + directive); ok {
		return integersIn(attribute.Value)
	}
	for _, axis := range "xyz" {
		if size, ok := annotations[directive+string(axis)]; ok {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// volume cannot overflow.
func volume(sizes []int64) float64 {
	product := 1.0
	for _, size := range sizes {
		product *= float64(uint32(size))
	}
	return product
}

func integersOf(node *ir.Node) (values []int64) {
	for i := 0; node != nil && i < len(node.Elems); i++ {
		value, _ := ir.IntValue(node.Elems[i])
		values = append(values, value)
	}
	return values
}

func integersIn(list string) (values []int64) {
	for word := range strings.SplitSeq(list, ",") {
		value, _ := strconv.ParseInt(strings.TrimSpace(word), 10, 64)
		values = append(values, value)
	}
	return values
}
