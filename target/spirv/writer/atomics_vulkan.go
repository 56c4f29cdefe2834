package writer

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Modules use the memory model GLSL450, which needs no feature. In it a barrier or an atomic operation
// orders only local memory and what is declared coherent.

const (
	acquire        = spec.MemorySemanticsAcquire
	release        = spec.MemorySemanticsRelease
	acquireRelease = spec.MemorySemanticsAcquireRelease
	globalMemory   = spec.MemorySemanticsUniformMemory
	sharedMemory   = globalMemory | spec.MemorySemanticsWorkgroupMemory
)

// An ordering is what a barrier, a fence or an atomic operation does, in Vulkan's terms.
type ordering struct {
	scope         spec.Scope
	order, memory spec.MemorySemantics
}

// semantics has either both an order and some memory, or neither.
func (o ordering) semantics() uint32 {
	if o.order == spec.MemorySemanticsRelaxed || o.memory == 0 {
		return 0
	}
	return uint32(o.order | o.memory)
}

// inVulkan returns the nearest that is no weaker, but that Vulkan has no total order and no scope beyond the device.
// A sub-group's scope would need a feature.
func (o ordering) inVulkan() ordering {
	if o.order == spec.MemorySemanticsSequentiallyConsistent {
		o.order = acquireRelease
	}
	if o.scope == spec.ScopeInvocation {
		o.memory &= spec.MemorySemanticsImageMemory // in which a work-item does not even see its own writes
	}
	o.scope = xslices.Pick(o.scope <= spec.ScopeDevice, spec.ScopeDevice, spec.ScopeWorkgroup)
	return o
}

// orderingOf returns that of any instruction, which for most is none.
func (w *writer) orderingOf(in *ir.Inst) ordering {
	if in.Ordering != ir.NotAtomic {
		order := builtins.Orderings[in.Ordering]
		if builtins.Orderings[in.FailOrdering] != 0 && order != acquire { // failing may not order more
			order = xslices.Pick(order == 0, acquire, acquireRelease)
		}
		return ordering{scopeOf(in), order, sharedMemory}.inVulkan()
	}
	if in.Callee() == nil {
		return ordering{}
	}
	b, args := w.builtin(in.Callee()), in.Args()
	if b == nil || b.Form != builtins.Barrier && b.Form != builtins.Fence || !b.Takes(len(args)) {
		return ordering{}
	}
	// Many kernels name only global memory and mean both, and GLSL's barrier always orders local memory.
	o := ordering{spec.ScopeWorkgroup, acquireRelease, spec.MemorySemanticsWorkgroupMemory}
	for _, row := range builtins.FenceFlags {
		if flags, known := ir.IntValue(args[0]); !known || uint32(flags)&row.OpenCL != 0 {
			memory := spec.MemorySemantics(row.SPIRV)
			o.memory |= xslices.Pick(memory == spec.MemorySemanticsCrossWorkgroupMemory, globalMemory, memory)
		}
	}
	switch {
	case len(args) == 3:
		o.order, o.scope = spec.MemorySemantics(strongest(builtins.Orders, args[1])), spec.Scope(strongest(builtins.Scopes, args[2]))
	case len(args) == 2:
		o.scope = spec.Scope(strongest(builtins.Scopes, args[1]))
	case b.Form == builtins.Fence && o.memory&globalMemory != 0: // with which kernels of OpenCL 1.2 signal to other groups
		o.scope = spec.ScopeDevice
	}
	return o.inVulkan()
}

// strongest returns the most that a value of one of OpenCL C's enumerations may ask for, since Vulkan takes only constants.
func strongest(enum builtins.Enum, v ir.Value) uint32 {
	n, known := ir.IntValue(v)
	for _, row := range enum {
		if known && int64(row.OpenCL) == n {
			return row.SPIRV
		}
	}
	return enum[len(enum)-1].SPIRV
}

func (f *function) barrierOfVulkan(b *builtin, in *ir.Inst) {
	if o := f.orderingOf(in); b.Form == builtins.Fence {
		f.fence(o)
	} else {
		f.do(spec.OpControlBarrier, f.word(uint32(b.Code)), f.word(uint32(o.scope)), f.word(o.semantics()))
	}
}

func (f *function) fence(o ordering) {
	if o.semantics() != 0 {
		f.do(spec.OpMemoryBarrier, f.word(uint32(o.scope)), f.word(o.semantics()))
	}
}

func (f *function) atomicInstructionOfVulkan(in *ir.Inst) value {
	o := f.orderingOf(in)
	if in.Op == ir.OpFence {
		f.fence(o)
		return value{}
	}
	// A fence keeps it behind an earlier store, as acquiring and releasing alone would not.
	if in.Ordering == ir.SeqCst && in.Op == ir.OpLoad {
		f.fence(o)
	}
	onFailure := ordering{o.scope, xslices.Pick(builtins.Orderings[in.FailOrdering] != 0, acquire, 0), o.memory}
	if o.order == acquireRelease && in.Op == ir.OpLoad {
		o.order = acquire
	} else if o.order == acquireRelease && in.Op == ir.OpStore {
		o.order = release
	}
	address, operands, t := partsOfAccess(in)
	r := f.reference(address, f.atomicWord(t), false)
	if isOwn(r.class) {
		f.refuse(notLogical, "an atomic operation on private memory")
	} else if r.class == spec.StorageClassWorkgroup && o.semantics() == 0 {
		o.scope = spec.ScopeWorkgroup
	}
	return f.atomicAccess(in, t, f.operands(operands), atomic{r.value, f.word(uint32(o.scope)), f.word(o.semantics()), f.word(onFailure.semantics())})
}
