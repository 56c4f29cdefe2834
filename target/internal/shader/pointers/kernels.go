package pointers

import (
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

// separateKernels gives each kernel its own copy of the functions that follow addresses. Such a function names all that
// it may find, and a kernel must not name the buffers or the local memory of another.
func (l *lowering) separateKernels() {
	follows := map[*ir.Function]bool{}
	var followsAddresses func(*ir.Function) bool
	followsAddresses = func(fn *ir.Function) bool {
		if _, known := follows[fn]; !known {
			follows[fn] = false // in case it is recursive
			follows[fn] = takesAddresses(fn) || slices.ContainsFunc(callees(fn), followsAddresses)
		}
		return follows[fn]
	}
	for number, kernel := range l.Kernels() {
		l.kernelOf[kernel] = kernel
		copies := map[*ir.Function]*ir.Function{}
		for pending := []*ir.Function{kernel}; len(pending) > 0; pending = pending[1:] {
			for in := range pending[0].Instructions() {
				callee := definedCallee(in)
				if callee == nil {
					continue
				}
				if owner := l.kernelOf[callee]; owner != nil && owner != kernel && followsAddresses(callee) {
					if copies[callee] == nil {
						copies[callee] = l.Clone(callee, fmt.Sprintf("%s.for.%d", callee.Name, number))
					}
					callee, in.Operands[0] = copies[callee], copies[callee]
				}
				if l.kernelOf[callee] == nil {
					l.kernelOf[callee], pending = kernel, append(pending, callee)
				}
			}
		}
	}
}

// takesAddresses reports a function with a pointer that the analysis cannot trace to its objects.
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
