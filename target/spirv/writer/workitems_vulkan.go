package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

const dimensions = 3

// A groupSize is one that a kernel fixes, or zeros if the host chooses.
type groupSize [dimensions]uint32

func (s groupSize) isFixed() bool { return s != groupSize{} }

func groupSizeOf(kernel *ir.Function) (size groupSize) {
	copy(size[:], xslices.Convert[uint32](kernel.Meta.Get("reqd_work_group_size").Ints()))
	return size
}

// groupSizes is what the kernels of a module share.
type groupSizes struct {
	// chosenSize has the specialisation constants, once they are there.
	chosenSize []value
	// sharedSize is the variable through which kernels of different sizes tell a function theirs.
	sharedSize spirv.ID
}

// fixedSizes returns the different sizes that kernels fix.
func (w *writer) fixedSizes() (sizes []groupSize) {
	for _, e := range w.entries {
		if size := groupSizeOf(e.kernel); size.isFixed() && !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// needsLocalSizeID reports that the host's choice cannot go through the built-in WorkgroupSize, which needs no feature but overrides
// every kernel's LocalSize. Before SPIR-V 1.6 the feature is rarer, so the built-in serves if it can start as the one fixed size,
// and under spirv32, whose hosts follow the reflection and set even a fixed size.
func (w *writer) needsLocalSizeID(fixed []groupSize) bool {
	return len(fixed) > 0 && w.Version >= spec.Version16 || len(fixed) > 1 && w.size == ir.I64
}

// sizeValues returns constants for a size. Where the host's choice must go for all kernels, it starts as what they fix.
func (w *writer) sizeValues(size groupSize) []value {
	if size.isFixed() {
		return xslices.Map(size[:], func(n uint32) value { return w.number(ir.I32, int64(n)) })
	}
	if w.chosenSize == nil {
		initial := groupSize{1, 1, 1}
		if fixed := w.fixedSizes(); len(fixed) > 0 && !w.needsLocalSizeID(fixed) {
			initial = fixed[0]
		}
		for i, id := range w.program.WorkGroupSizeIDs() {
			w.chosenSize = append(w.chosenSize, w.hostConstant(id, initial[i]))
		}
	}
	return w.chosenSize
}

func (w *writer) sizeVector(size groupSize) spirv.ID {
	return w.Composite(w.Vector(w.Int(32), dimensions), idsOf(w.sizeValues(size))...)
}

func idsOf(values []value) []spirv.ID {
	return xslices.Map(values, func(v value) spirv.ID { return v.id })
}

func (w *writer) declareGroupSizes() {
	fixed := w.fixedSizes()
	for _, e := range w.entries {
		switch size := groupSizeOf(e.kernel); {
		case size.isFixed():
			w.ExecutionMode(e.id, spec.ExecutionModeLocalSize, size[:]...)
		case w.needsLocalSizeID(fixed):
			w.ExecutionMode(e.id, spec.ExecutionModeLocalSizeId, spirv.Words(idsOf(w.sizeValues(size))...)...)
		case !w.Has(w.sizeVector(size), spec.DecorationBuiltIn):
			w.Decorate(w.sizeVector(size), spec.DecorationBuiltIn, uint32(spec.BuiltInWorkgroupSize))
		}
	}
}

// shareGroupSize starts a function. A kernel leaves its size for the functions that it shares with others.
func (f *function) shareGroupSize(fn *ir.Function) {
	i := slices.IndexFunc(f.entries, func(e entry) bool { return e.kernel == fn })
	if i >= 0 && slices.ContainsFunc(f.entries[i].reached, func(fn *ir.Function) bool { return f.factsOf[fn].sizesDiffer }) {
		f.do(spec.OpStore, f.sharedGroupSize(), value{id: f.sizeVector(f.facts.groupSize)})
	}
}

func (w *writer) sharedGroupSize() value {
	if w.sharedSize == 0 {
		w.sharedSize = w.Variable(spec.StorageClassPrivate, w.Vector(w.Int(32), dimensions), 0)
	}
	return value{id: w.sharedSize}
}

// input reads one of Vulkan's built-in variables, all of which are made of 32-bit integers.
func (f *function) input(which spec.BuiltIn, lanes int) value {
	t := f.types.Shaped(ir.I32, lanes)
	if which == spec.BuiltInWorkgroupSize && f.facts.sizesDiffer {
		return f.op(spec.OpLoad, t, f.sharedGroupSize())
	} else if which == spec.BuiltInWorkgroupSize {
		return f.build(t, func(i int) value { return f.sizeValues(f.facts.groupSize)[i] })
	}
	if f.variables[which] == 0 {
		f.variables[which] = f.Variable(spec.StorageClassInput, f.typeOf(t), 0)
		f.Decorate(f.variables[which], spec.DecorationBuiltIn, uint32(which))
	}
	return f.op(spec.OpLoad, t, value{id: f.variables[which]})
}

// along returns a size or an id in one dimension. It is widened only by zeros, which lets a driver compute in 32 bits.
func (f *function) along(which spec.BuiltIn, dimension int, t *ir.Type) value {
	part := func(which spec.BuiltIn) value { return f.along(which, dimension, t) }
	switch which {
	case spec.BuiltInEnqueuedWorkgroupSize: // as all work-groups are whole
		return part(spec.BuiltInWorkgroupSize)
	case spec.BuiltInGlobalSize:
		return f.binary(ir.OpMul, part(spec.BuiltInNumWorkgroups), part(spec.BuiltInWorkgroupSize))
	case spec.BuiltInGlobalOffset:
		offsets := f.program.GlobalOffsetIDs()
		return f.resize(xslices.Map(offsets, func(id uint32) value { return f.hostConstant(id, 0) })[dimension], t.Bits, false)
	}
	return f.resize(f.member(f.input(which, dimensions), dimension), t.Bits, false)
}

// workItemOfVulkan translates OpenCL's work-item functions.
func (f *function) workItemOfVulkan(which spec.BuiltIn, t *ir.Type, args []value) value {
	if len(args) == 0 {
		return f.wholeWorkItem(which, t)
	}
	in := func(dimension int) value {
		if which == spec.BuiltInGlobalInvocationId {
			return f.binary(ir.OpAdd, f.along(which, dimension, t), f.along(spec.BuiltInGlobalOffset, dimension, t))
		}
		return f.along(which, dimension, t)
	}
	result := f.number(t, builtins.BeyondLastDimension(which))
	n, known := args[0].integer()
	for i := range dimensions {
		if !known {
			result = f.choose(f.is(args[0], ir.EQ, int64(i)), in(i), result)
		} else if n == int64(i) {
			result = in(i)
		}
	}
	return result
}

// wholeWorkItem translates those that take no dimension.
func (f *function) wholeWorkItem(which spec.BuiltIn, t *ir.Type) value {
	switch which {
	case spec.BuiltInWorkDim:
		// Unless the host says, it is the last dimension that has several work-items.
		seen, said := f.word(1), f.hostConstant(f.program.WorkDimID(), 0)
		for i := 1; i < dimensions; i++ {
			seen = f.choose(f.is(f.along(spec.BuiltInGlobalSize, i, t), ir.NE, 1), f.word(uint32(i+1)), seen)
		}
		return f.choose(f.is(said, ir.EQ, 0), seen, said)
	case spec.BuiltInGlobalLinearId:
		id := f.along(spec.BuiltInGlobalInvocationId, dimensions-1, t)
		for i := dimensions - 2; i >= 0; i-- {
			id = f.binary(ir.OpAdd, f.binary(ir.OpMul, id, f.along(spec.BuiltInGlobalSize, i, t)), f.along(spec.BuiltInGlobalInvocationId, i, t))
		}
		return id
	case spec.BuiltInSubgroupMaxSize:
		which = spec.BuiltInSubgroupSize
	case spec.BuiltInNumEnqueuedSubgroups:
		which = spec.BuiltInNumSubgroups
	case spec.BuiltInSubgroupSize: // which in OpenCL is less for the last one
		most := f.input(which, 1)
		rest := f.binary(ir.OpSub, f.reduce("mul", []value{f.input(spec.BuiltInWorkgroupSize, dimensions)}), f.binary(ir.OpMul, f.input(spec.BuiltInSubgroupId, 1), most))
		return f.combine("umin", most, rest)
	}
	return f.resize(f.input(which, t.Lanes()), t.Scalar().Bits, false)
}
