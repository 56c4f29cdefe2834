package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// lanewise computes a result at once where SPIR-V has the vectors for it, and else lane by lane.
func (f *function) lanewise(t *ir.Type, operands []value, compute func(t *ir.Type, operands []value) value) value {
	if f.isSplit(t) || slices.ContainsFunc(operands, func(v value) bool { return f.isSplit(v.typ) }) {
		return f.perLane(t, operands, func(lane []value) value { return compute(t.Elem, lane) })
	}
	return compute(t, operands)
}

func (f *function) binary(op ir.Op, a, b value) value {
	return f.lanewise(a.typ, []value{a, b}, func(t *ir.Type, v []value) value {
		a, b := v[0], v[1]
		row := builtins.Operations[op]
		switch {
		case isWide(t):
			return f.wideBinary(op, a, b)
		case isBool(t) && (op == ir.OpURem || op == ir.OpSRem):
			return f.number(t, 0)
		case isBool(t) && row.OnBools == spec.OpNop:
			return a // the only defined divisor is 1, and the only defined shift 0
		case isBool(t):
			return f.op(row.OnBools, t, a, b)
		case op == ir.OpSRem && f.Vulkan != nil: // where OpSRem is undefined for a negative operand
			return f.binary(ir.OpSub, a, f.binary(ir.OpMul, f.binary(ir.OpSDiv, a, b), b))
		case op == ir.OpSDiv, op == ir.OpSRem:
			a, b = f.withSign(a), f.withSign(b)
		case op == ir.OpAShr:
			a = f.withSign(a)
		case op != ir.OpAdd && op != ir.OpSub && op != ir.OpMul && op != ir.OpShl:
			return f.op(row.Op, t, a, b)
		}
		return f.truncated(f.op(row.Op, t, a, b))
	})
}

// with applies an operation to a value and a number.
func (f *function) with(op ir.Op, a value, n int) value {
	if n == 0 && (op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr || op == ir.OpAdd || op == ir.OpOr) {
		return a
	}
	return f.binary(op, a, f.number(a.typ, int64(n)))
}

func (f *function) not(a value) value { return f.with(ir.OpXor, a, -1) }

// container returns the type that holds narrow integers.
func (f *function) container(t *ir.Type) *ir.Type {
	if !f.isNarrow(t) {
		return t
	}
	return f.withBits(t, f.containerBits(t.Scalar().Bits))
}

// withSign returns the container of a narrow integer, with the sign in its spare bits.
func (f *function) withSign(v value) value {
	if !f.isNarrow(v.typ) {
		return v
	}
	whole := f.container(v.typ)
	spare := whole.Scalar().Bits - v.typ.Scalar().Bits
	return f.with(ir.OpAShr, f.with(ir.OpShl, v.as(whole), spare), spare)
}

// truncated clears the spare bits of a narrow integer's container.
func (f *function) truncated(v value) value {
	if !f.isNarrow(v.typ) {
		return v
	}
	return f.op(spec.OpBitwiseAnd, v.typ, v, f.number(v.typ, -1))
}

// relax passes on what the source has allowed an instruction to assume.
func (f *function) relax(result value, in *ir.Inst) value {
	if f.Vulkan != nil || !f.storable(in.Typ) {
		return result
	}
	var mode spec.FPFastMathMode
	for _, row := range builtins.FastMathModes {
		if in.Flags.Has(row.Flags) {
			mode |= row.Mode
		}
	}
	if mode != 0 {
		f.Decorate(result.id, spec.DecorationFPFastMathMode, uint32(mode))
	}
	// These help a runtime's optimiser, but are not worth a later version.
	if f.Version >= spec.Version14 && in.Flags.Has(ir.NSW) {
		f.Decorate(result.id, spec.DecorationNoSignedWrap)
	}
	if f.Version >= spec.Version14 && in.Flags.Has(ir.NUW) {
		f.Decorate(result.id, spec.DecorationNoUnsignedWrap)
	}
	return result
}

func isSigned(p ir.Predicate) bool { return p == ir.SGT || p == ir.SGE || p == ir.SLT || p == ir.SLE }

func (f *function) compare(p ir.Predicate, a, b value) value {
	return f.lanewise(f.withBits(a.typ, 1), []value{a, b}, func(t *ir.Type, v []value) value {
		a, b := v[0], v[1]
		switch {
		case p == ir.FTrue:
			return f.number(t, 1)
		case p == ir.FFalse:
			return f.number(t, 0)
		case f.Vulkan != nil && p == ir.FUNO:
			return f.anyIsNaN(a, b)
		case f.Vulkan != nil && p == ir.FORD:
			return f.not(f.anyIsNaN(a, b))
		case isWide(a.typ):
			return f.wideCompare(p, a, b)
		case a.typ.Kind == ir.PointerKind:
			a, b = f.address(a), f.address(b)
		case isBool(a.typ) && p == ir.EQ:
			return f.op(spec.OpLogicalEqual, t, a, b)
		case isBool(a.typ) && p == ir.NE:
			return f.op(spec.OpLogicalNotEqual, t, a, b)
		case isBool(a.typ):
			a, b = f.resize(a, 32, isSigned(p)), f.resize(b, 32, isSigned(p))
		case isSigned(p):
			a, b = f.withSign(a), f.withSign(b)
		}
		return f.op(builtins.Comparisons[p], t, a, b)
	})
}

// is compares a value with a number.
func (f *function) is(a value, p ir.Predicate, n int64) value {
	return f.compare(p, a, f.number(a.typ, n))
}
