package pointers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// definedCallee returns the function that an instruction calls, if it has a body.
func definedCallee(in *ir.Inst) *ir.Function {
	if in.Op == ir.OpCall {
		if callee, ok := in.Operands[0].(*ir.Function); ok && callee.Blocks != nil {
			return callee
		}
	}
	return nil
}

func callees(fn *ir.Function) (list []*ir.Function) {
	for in := range fn.Instructions() {
		if callee := definedCallee(in); callee != nil {
			list = append(list, callee)
		}
	}
	return list
}

// dropUnreached removes the functions that no kernel calls, which -O0 may leave.
func (l *lowering) dropUnreached() {
	live := map[*ir.Function]bool{}
	for _, fn := range xslices.Reach(callees, l.Kernels()...) {
		live[fn] = true
	}
	l.Functions = slices.DeleteFunc(l.Functions, func(fn *ir.Function) bool { return fn.Blocks != nil && !live[fn] })
}

// A variant is a function as one kernel calls it, with pointers of some origins.
type variant struct {
	original, kernel *ir.Function
	arguments        string
}

// A tracer goes down the calls, and copies a function for each of its variants. So a parameter is known as well as it
// would be if the function were inlined, and a function that follows addresses names nothing of another kernel.
type tracer struct {
	*lowering
	variants        map[variant]*ir.Function
	originals       map[*ir.Function]*ir.Function
	follows, active map[*ir.Function]bool
}

func (l *lowering) traceKernels() {
	t := tracer{l, map[variant]*ir.Function{}, map[*ir.Function]*ir.Function{}, map[*ir.Function]bool{}, map[*ir.Function]bool{}}
	for _, kernel := range l.Kernels() {
		t.visit(kernel, kernel)
	}
}

func (t tracer) visit(fn, kernel *ir.Function) {
	t.current, t.kernelOf[fn] = fn, kernel
	t.trace(fn)
	for in := range fn.Instructions() {
		if callee := definedCallee(in); callee != nil {
			in.Operands[0] = t.variantFor(in, cmp.Or(t.originals[callee], callee), kernel)
		}
	}
	t.callees[fn] = callees(fn)
}

func (t tracer) variantFor(call *ir.Inst, original, kernel *ir.Function) *ir.Function {
	if t.current = original; t.active[original] {
		t.refuse("is recursive, which Vulkan does not allow; turn the recursion into a loop")
	}
	v := variant{original: original}
	if t.followsAddresses(original) {
		v.kernel = kernel
	}
	if passesOrigins(call) {
		v.arguments = fmt.Sprint(xslices.Map(pointersIn(call), t.originOf))
	}
	if t.variants[v] != nil {
		return t.variants[v]
	}
	fn := original
	if t.kernelOf[original] != nil {
		fn = t.Clone(original, fmt.Sprintf("%s.variant.%d", original.Name, len(t.variants)))
	}
	t.variants[v], t.originals[fn] = fn, original
	for i, param := range fn.Params {
		if isTraced(param.Typ) && passesOrigins(call) {
			t.origins[param] = t.originOf(call.Args()[i])
		}
	}
	t.active[original] = true
	t.visit(fn, kernel)
	t.active[original] = false
	return fn
}

// passesOrigins reports a call whose pointers stay traced. Those of any other become addresses.
func passesOrigins(in *ir.Inst) bool {
	callee := definedCallee(in)
	return callee != nil && in.Elem == callee.Sig && !callee.Sig.Variadic
}

func (t tracer) followsAddresses(fn *ir.Function) bool {
	if _, known := t.follows[fn]; !known {
		t.follows[fn] = false // in case it is recursive
		t.follows[fn] = takesAddresses(fn) || slices.ContainsFunc(callees(fn), t.followsAddresses)
	}
	return t.follows[fn]
}

// takesAddresses reports a function with a pointer that does not start from an object in it.
func takesAddresses(fn *ir.Function) bool {
	for in := range fn.Instructions() {
		if isTraced(in.Typ) && in.Op != ir.OpAlloca && !derives(in) && !isDeviceAddress(in) {
			return true
		}
	}
	return slices.ContainsFunc(fn.Sig.Fields, isTraced)
}

// reachedBy returns the objects that a kernel names, with all that it calls.
func (l *lowering) reachedBy(kernel *ir.Function) []*object {
	list, known := l.reached[kernel]
	if !known {
		for _, fn := range xslices.Reach(func(fn *ir.Function) []*ir.Function { return l.callees[fn] }, kernel) {
			list = append(list, l.named[fn]...)
		}
		slices.SortFunc(list, byNumber)
		list = slices.Compact(list)
		l.reached[kernel] = list
	}
	return list
}
