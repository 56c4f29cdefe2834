package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/ptx"
)

// These are the scopes that NVIDIA's back end knows.
const (
	threadScope  = "singlethread"
	blockScope   = "block"
	clusterScope = "cluster"
	gpuScope     = "device"
	systemScope  = ""
)

func isAtomic(in *ir.Inst) bool { return in.Ordering != ir.NotAtomic }
func isUpdate(in *ir.Inst) bool { return in.Op == ir.OpAtomicRMW || in.Op == ir.OpCmpXchg }

// scopeAtomics gives each atomic the scope that its source means, under the back end's name for it.
func (m module) scopeAtomics() {
	for fn, in := range m.Instructions() {
		if !isAtomic(in) {
			continue
		}
		if scope, isCUDAs := scopeOfCUDAFunction(fn); isCUDAs {
			in.Scope = scope
			relax(in)
			continue
		}
		switch {
		case isUpdate(in) && isMarkedForDevice(in.Operands[0]), in.Scope == "agent":
			in.Scope = gpuScope
		case slices.Contains([]string{"workgroup", "wavefront", "subgroup"}, in.Scope), in.Scope == threadScope && in.Op != ir.OpFence:
			in.Scope = blockScope
		case !slices.Contains([]string{threadScope, blockScope, clusterScope, gpuScope}, in.Scope):
			in.Scope = systemScope
		}
	}
	// A fence for one thread holds back only the compiler, and before sm_70 no access has an order.
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		switch {
		case in.Op == ir.OpFence && in.Scope == threadScope:
			return b.assembly("", "~{memory}", ir.Void)
		case isAtomic(in) && m.Target.Processor.Capability() < 70:
			return b.betweenFences(in)
		}
		return nil
	})
}

// scopeOfCUDAFunction knows those in clang's headers for the SDK, such as __iAtomicAdd and __uAtomicMax_block.
// As CUDA's, they are relaxed and for the device, though the built-ins in them say otherwise.
func scopeOfCUDAFunction(fn *ir.Function) (scope string, ok bool) {
	kind, operation, isAtomic := strings.Cut(mangle.BaseName(fn.Name), "Atomic")
	_, suffix, _ := strings.Cut(operation, "_")
	scope, ok = map[string]string{"": gpuScope, "block": blockScope, "system": systemScope}[suffix]
	return scope, ok && isAtomic && slices.Contains([]string{"__i", "__u", "__us", "__ll", "__ill", "__ull", "__f", "__d"}, kind)
}

// isMarkedForDevice reports an address that tricc's atomic.h has passed through the function of this
// name, since clang before 23 drops a built-in's scope.
func isMarkedForDevice(address ir.Value) bool {
	in, ok := address.(*ir.Inst)
	if ok && in.Op.IsCast() {
		return isMarkedForDevice(in.Operands[0])
	}
	return ok && in.Callee() != nil && strings.Contains(in.Callee().Name, "__tricc_device_scope")
}

func relax(in *ir.Inst) {
	in.Ordering = ir.Monotonic
	if in.Op == ir.OpCmpXchg {
		in.FailOrdering = ir.Monotonic
	}
}

// betweenFences makes an atomic a relaxed one, with the fences that its order asks for.
func (b builder) betweenFences(in *ir.Inst) ir.Value {
	level := map[string]string{blockScope: "cta", clusterScope: "gl", gpuScope: "gl", systemScope: "sys"}[in.Scope]
	fence := func() ir.Value { return b.call("llvm.nvvm.membar."+level, ir.Void) }
	if in.Op == ir.OpFence {
		return fence()
	}
	has := func(orders ...ir.Ordering) bool {
		return slices.Contains(orders, in.Ordering) || slices.Contains(orders, in.FailOrdering)
	}
	if has(ir.Release, ir.AcqRel, ir.SeqCst) {
		fence()
	}
	b.add(in)
	if in.Op != ir.OpStore && has(ir.Acquire, ir.AcqRel, ir.SeqCst) {
		fence()
	}
	relax(in)
	return in
}

// fenceAccesses spares the code generator all fences, and the order of loads and stores.
func (m module) fenceAccesses() {
	m.fenceEach(func(in *ir.Inst) bool { return !isUpdate(in) })
}

// fenceUpdates spares it the order of read-modify-write operations.
func (m module) fenceUpdates() { m.fenceEach(isUpdate) }

func (m module) fenceEach(wanted func(*ir.Inst) bool) {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !isAtomic(in) || !wanted(in) {
			return nil
		}
		return b.betweenFences(in)
	})
}

// unrestrictWatchers keeps the loads of a kernel that has an atomic one from the read-only cache. LLVM spares only volatile ones.
func (m module) unrestrictWatchers() {
	var watchers []*ir.Symbol
	for fn, in := range m.Instructions() {
		if in.Op == ir.OpLoad && isAtomic(in) && !in.Flags.Has(ir.Volatile) {
			watchers = append(watchers, &fn.Symbol)
		}
	}
	if watchers == nil {
		return
	}
	callers := m.usersOfSymbols().Reach(watchers)
	for _, kernel := range m.Kernels() {
		if callers[&kernel.Symbol] == nil {
			continue
		}
		for _, p := range kernel.Params {
			p.Attrs = p.Attrs.Without("noalias")
		}
	}
}

// outlineSystemAtomics moves each update for the whole system into a function where [ptx.Finish] can
// find it, as one instruction or as a loop. Nothing outside the GPU sees local memory.
func (m module) outlineSystemAtomics() {
	outlined := map[string]*ir.Function{}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !isUpdate(in) || in.Scope != systemScope || in.Operands[0].Type().Space == m.Target.Spaces.Local {
			return nil
		}
		kind := fmt.Sprint(in.Op, in.RMW, in.Flags, in.Align, in.Ordering, in.FailOrdering, ir.TypesOf(in.Operands))
		if outlined[kind] == nil {
			body, update := m.define(fmt.Sprint(ptx.SystemScope, "_", len(m.Functions)), in.Typ, ir.TypesOf(in.Operands)), *in
			update.Operands, update.Meta, update.Records = body.fn.Args(), nil, nil
			body.emit(ir.OpRet, ir.Void, body.add(&update))
			body.fn.Attrs, outlined[kind] = ir.Attrs{{Key: "noinline"}, {Key: "nounwind"}}, body.fn
		}
		return b.add(ir.NewCall(outlined[kind], in.Operands...))
	})
}

// compareUnsigned replaces the intrinsic in the unsigned forms of CUDA's atomicMin and atomicMax with a
// scope. Only the function's name tells them from the signed ones.
func (m module) compareUnsigned() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Callee() == nil {
			return nil
		}
		name, _, _ := strings.Cut(in.Callee().Name, ".gen.i.")
		operation := map[string]ir.RMWOp{"llvm.nvvm.atomic.min": ir.RMWUMin, "llvm.nvvm.atomic.max": ir.RMWUMax}[name]
		if operation == 0 || !strings.HasPrefix(mangle.BaseName(b.fn.Name), "__u") {
			return nil
		}
		return b.add(&ir.Inst{Op: ir.OpAtomicRMW, RMW: operation, Ordering: ir.Monotonic, Typ: in.Typ, Operands: in.Args(), Align: m.Layout.Size(in.Typ)})
	})
}
