package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// The functions of a work-group go through some slots of local memory, so they need no feature of sub-groups.
// Each ends with a barrier, so that the next cannot overwrite a slot that is still being read.
const (
	slotsPerRun = 16
	slotCount   = slotsPerRun * slotsPerRun
)

func (s spelling) inWorkGroup(op spec.Op, args []ir.Value) ir.Value {
	x, operation := args[0], s.o.Operation
	switch op {
	case spec.OpGroupBroadcast:
		var source ir.Value = i32(0)
		for dimension, id := range slices.Backward(args[1:]) {
			source = s.apply(ir.OpAdd, s.apply(ir.OpMul, source, s.workItem("get_local_size", i32(dimension))), s.resize(id, 32, false))
		}
		return s.callRoutine(fmt.Sprint("broadcast.", x.Type()), x.Type(), []ir.Value{x, source}, routine.broadcast)
	case spec.OpGroupAll, spec.OpGroupAny:
		x, op = s.resize(s.is(x, ir.NE, 0), 32, false), xslices.Pick(op == spec.OpGroupAll, spec.OpGroupUMin, spec.OpGroupUMax)
	}
	// The result combines the values of so many work-items.
	var count ir.Value
	if operation == spec.GroupOperationReduce {
		count = s.workGroupSize()
	} else {
		count = s.with(ir.OpAdd, s.localID(), xslices.Pick(operation == spec.GroupOperationInclusiveScan, 1, 0))
	}
	return s.callRoutine(fmt.Sprint(op, ".", x.Type()), x.Type(), []ir.Value{x, count}, func(r routine, params []ir.Value) ir.Value {
		return r.scan(operatorOf(op, x.Type()), params[0], params[1])
	})
}

func (r routine) broadcast(params []ir.Value) ir.Value {
	x := params[0]
	slot := r.pointing(r.slots(x.Type()), x.Type())
	r.when(r.compare(ir.OpICmp, ir.EQ, r.localID(), params[1]), func() { r.store(x, slot, 0) })
	r.barrier(localFence)
	result := r.emit(ir.OpLoad, x.Type(), slot)
	r.barrier(localFence)
	return result
}

// scan takes as many work-items at a time as there are slots. The first few each scan a run of those in place,
// and then everyone combines the ends of the runs that it needs.
func (r routine) scan(o operator, x, count ir.Value) ir.Value {
	t, slots, id, size := x.Type(), r.slots(x.Type()), r.localID(), r.workGroupSize()
	read := func(i ir.Value) ir.Value { return r.emit(ir.OpLoad, t, r.elementAt(t, slots, i)) }
	endOfRun := func(start, limit ir.Value) ir.Value {
		return r.intrinsic("umin", r.with(ir.OpAdd, start, slotsPerRun), limit)
	}
	return r.count(i32(0), size, i32(slotCount), o.identity, func(first, result ir.Value) ir.Value {
		slotsOf := func(items ir.Value) ir.Value {
			return r.intrinsic("umin", r.intrinsic("usub.sat", items, first), i32(slotCount))
		}
		own, run := r.apply(ir.OpSub, id, first), r.with(ir.OpMul, id, slotsPerRun)
		r.when(r.is(own, ir.ULT, slotCount), func() { r.store(x, r.elementAt(t, slots, own), 0) })
		r.barrier(localFence)
		r.count(run, endOfRun(run, slotsOf(size)), i32(1), o.identity, func(i, sofar ir.Value) ir.Value {
			sofar = r.combine(o, sofar, read(i))
			r.store(sofar, r.elementAt(t, slots, i), 0)
			return sofar
		})
		r.barrier(localFence)
		needed := slotsOf(count)
		result = r.count(i32(0), needed, i32(slotsPerRun), result, func(start, sofar ir.Value) ir.Value {
			return r.combine(o, sofar, read(r.with(ir.OpSub, endOfRun(start, needed), 1)))
		})
		r.barrier(localFence)
		return result
	})
}

// slots returns the array that all functions on a type share.
func (s spelling) slots(t *ir.Type) ir.Value {
	name := fmt.Sprint("__tricc_slots.", t)
	if i := slices.IndexFunc(s.Globals, func(g *ir.Global) bool { return g.Name == name }); i >= 0 {
		return s.Globals[i]
	}
	g := s.AddGlobal(name, s.Types.Array(slotCount, t), s.Target.Spaces.Local)
	g.Linkage, g.Init, g.Align = ir.Internal, ir.NewUndef(g.Elem), s.Layout.Align(t)
	return g
}

func (s spelling) barrier(flags int) ir.Value {
	return s.callOpenCL("barrier", ir.Void, []mangle.Base{mangle.UInt}, i32(flags))
}

// workItem gives the low word of what a work-item function returns.
func (s spelling) workItem(name string, dimension ...ir.Value) ir.Value {
	params := slices.Repeat([]mangle.Base{mangle.UInt}, len(dimension))
	return s.resize(s.callOpenCL(name, s.Types.Int(s.Target.PointerBits), params, dimension...), 32, false)
}

func (s spelling) localID() ir.Value { return s.workItem("get_local_linear_id") }

func (s spelling) workGroupSize() ir.Value {
	return s.fold(ir.OpMul, xslices.Make(3, func(dimension int) ir.Value { return s.workItem("get_local_size", i32(dimension)) }))
}
