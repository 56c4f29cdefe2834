package writer

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv/internal/convert"
	"github.com/tricc/tricc/target/spirv/spec"
)

// formatOf returns the format in which SPIR-V holds the lanes of a type.
func (w *writer) formatOf(t *ir.Type, signed bool) numeric.Format {
	format := t.Format(signed)
	if w.isNarrow(t) {
		format.Bits = w.containerBits(format.Bits)
	}
	return format
}

func (f *function) convert(c numeric.Conversion, v value, to *ir.Type) value {
	f.spend(1)
	f.typeOf(to) // refuses a float that SPIR-V lacks
	result := convert.Emit(f.code, c, v.id)
	if f.Vulkan != nil {
		f.noteConversion(c, result)
	}
	return value{id: result, typ: to}
}

func (f *function) cast(op ir.Op, v value, to *ir.Type) value {
	if op == ir.OpBitCast && v.typ.Scalar().Kind != ir.PointerKind {
		return f.bitcast(v, to)
	}
	return f.lanewise(to, []value{v}, func(to *ir.Type, operands []value) value {
		v := operands[0]
		switch op {
		case ir.OpBitCast:
			return v.as(to)
		case ir.OpAddrSpaceCast:
			if v.typ.Space == to.Space {
				return v
			}
			return f.emit(f.spaceCast(v.typ.Space, to.Space), value{typ: to, pointee: v.pointee}, operands)
		case ir.OpPtrToInt, ir.OpPtrToAddr:
			return f.resize(f.address(v), to.Bits, false)
		case ir.OpIntToPtr:
			return f.op(spec.OpConvertUToPtr, to, f.resize(v, f.size.Bits, false))
		case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
			return f.resize(v, to.Scalar().Bits, op == ir.OpSExt)
		}
		return f.castFloat(v, to, op == ir.OpSIToFP || op == ir.OpFPToSI)
	})
}

// castFloat converts to a float, from one, or both.
func (f *function) castFloat(v value, to *ir.Type, signed bool) value {
	switch {
	case isWide(v.typ), isWide(to):
		f.refuse("converts %s to %s; SPIR-V has no integer of more than 64 bits, so cast through long", v.typ, to)
	case isBool(to):
		return f.resize(f.castFloat(v, f.withBits(to, 32), signed), 1, false)
	case signed:
		v = f.withSign(v)
	}
	return f.truncated(f.convert(numeric.Conversion{From: f.formatOf(v.typ, signed), To: f.formatOf(to, signed)}, v, to))
}

// resize truncates or extends integers.
func (f *function) resize(v value, bits int, signed bool) value {
	from := v.typ.Scalar().Bits
	if from == bits {
		return v
	}
	return f.lanewise(f.withBits(v.typ, bits), []value{v}, func(to *ir.Type, operands []value) value {
		v := operands[0]
		switch n, known := v.integer(); {
		case isWide(v.typ), isWide(to):
			return f.extending(v, signed && bits > from).read(to)
		case known && signed:
			return f.number(to, n)
		case known:
			return f.number(to, int64(v.known.Bits))
		case bits == 1:
			return f.is(f.with(ir.OpAnd, v, 1), ir.NE, 0)
		case signed && bits > from:
			v = f.withSign(v)
		}
		result := f.convert(numeric.Conversion{From: f.formatOf(v.typ, signed), To: f.formatOf(to, signed)}, v, to)
		if signed || bits < from {
			return f.truncated(result)
		}
		return result
	})
}

// bitcast reads the bits of a number or a vector as another.
func (f *function) bitcast(v value, to *ir.Type) value {
	from, lanes, otherLanes := v.typ, v.typ.Lanes(), to.Lanes()
	switch {
	case from == to:
		return v
	case f.storable(from) && f.storable(to) && max(lanes, otherLanes)%min(lanes, otherLanes) == 0:
		return f.op(spec.OpBitcast, to, v)
	case from == ir.Half && to == ir.I16: // whose container has room for two
		return f.bitcast(f.op(spec.OpCompositeConstruct, f.types.Vector(2, from), v, f.number(from, 0)), ir.I32).as(to)
	case from == ir.I16 && to == ir.Half:
		return f.member(f.bitcast(v.as(ir.I32), f.types.Vector(2, to)), 0)
	}
	return f.streamOf(v).read(to)
}

// saturateFloat converts floats to the nearest integers that a type has, towards zero.
func (f *function) saturateFloat(v value, to *ir.Type, signed bool) value {
	if isWide(to) {
		return f.castFloat(v, to, signed)
	}
	if f.Vulkan != nil {
		return f.clampedInteger(v, to, signed)
	}
	bits := to.Scalar().Bits
	whole := f.withBits(to, f.containerBits(bits))
	v = f.convert(numeric.Conversion{From: f.formatOf(v.typ, signed), To: f.formatOf(whole, signed), Saturate: true}, v, whole)
	switch {
	case whole == to:
		return v
	case signed:
		v = f.extended(spec.OpenCLSClamp, whole, []value{v, f.number(whole, -1<<(bits-1)), f.number(whole, 1<<(bits-1)-1)})
	default:
		v = f.extended(spec.OpenCLUMin, whole, []value{v, f.number(whole, 1<<bits-1)})
	}
	return f.resize(v, bits, false)
}
