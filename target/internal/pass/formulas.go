package pass

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// These spare the passes that spell out a built-in function the types of its instructions.

func (b builder) apply(op ir.Op, x, y ir.Value) ir.Value { return b.emit(op, x.Type(), x, y) }

// with applies an operator to an integer and a number.
func (b builder) with(op ir.Op, x ir.Value, n int) ir.Value { return b.apply(op, x, like(x, n)) }

// is compares an integer with a number.
func (b builder) is(x ir.Value, p ir.Predicate, n int) ir.Value {
	return b.compare(ir.OpICmp, p, x, like(x, n))
}

func (b builder) either(condition, yes, no ir.Value) ir.Value {
	return b.emit(ir.OpSelect, yes.Type(), condition, yes, no)
}

// like returns a number in the type of an integer.
func like(x ir.Value, n int) ir.Value { return ir.NewInt(x.Type(), int64(n)) }

// callOpenCL calls a built-in function that may involve other work-items, by its name and the types of its parameters.
func (b builder) callOpenCL(name string, result *ir.Type, params []mangle.Base, args ...ir.Value) ir.Value {
	f := mangle.Func{Name: name}
	for _, base := range params {
		f.Params = append(f.Params, mangle.Type{Base: base})
	}
	return b.callConvergent(f.String(), result, args...)
}

// query calls one of the functions that tell a work-item of its sub-group.
func (b builder) query(name string) ir.Value { return b.callOpenCL(name, ir.I32, nil) }

// callConvergent keeps the optimiser from changing which work-items make a call together.
func (b builder) callConvergent(name string, result *ir.Type, args ...ir.Value) ir.Value {
	call := b.callLibrary(name, result, args).(*ir.Inst)
	call.Callee().Attrs = call.Callee().Attrs.With(ir.Attr{Key: "convergent"})
	return call
}
