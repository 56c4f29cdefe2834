package reader

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/convert"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (f *function) conversion(in *spirv.Inst) ir.Value {
	if len(in.Operands) == 0 || in.Type == 0 {
		return nil
	}
	t, v := f.dataType(in.Type), f.value(in.ID(0))
	switch in.Op {
	case spec.OpConvertPtrToU:
		return f.cast(ir.OpPtrToInt, v, t)
	case spec.OpConvertUToPtr:
		return f.cast(ir.OpIntToPtr, v, t)
	case spec.OpPtrCastToGeneric, spec.OpGenericCastToPtr:
		f.derive(in)
		return f.cast(ir.OpAddrSpaceCast, v, t)
	case spec.OpGenericCastToPtrExplicit:
		class := spec.StorageClass(in.Operands[1])
		name := builtins.CastName(class)
		if name == "" || v.Type() != f.pointerType(spec.StorageClassGeneric) {
			f.invalid("it cannot take %s to %s", v.Type(), class)
		}
		f.derive(in)
		return f.callSymbol(name, noEffect, f.pointerType(class), argument{Value: v})
	case spec.OpBitcast:
		f.derive(in)
		return f.bitcast(v, t)
	case spec.OpUConvert, spec.OpSConvert, spec.OpFConvert, spec.OpSatConvertSToU, spec.OpSatConvertUToS,
		spec.OpConvertFToU, spec.OpConvertFToS, spec.OpConvertUToF, spec.OpConvertSToF:
		c, ok := convert.Recognize(f.Index, *in)
		if !ok || t.Lanes() != v.Type().Lanes() {
			f.invalid("it cannot take %s to %s", v.Type(), t)
		}
		return f.convert(c, v, t)
	}
	return nil
}

func (f *function) bitcast(v ir.Value, to *ir.Type) ir.Value {
	switch fromPointer, toPointer := v.Type().Kind == ir.PointerKind, to.Kind == ir.PointerKind; {
	case fromPointer && !toPointer:
		v = f.cast(ir.OpPtrToInt, v, f.size)
	case toPointer && !fromPointer:
		return f.cast(ir.OpIntToPtr, f.cast(ir.OpBitCast, v, f.size), to)
	}
	return f.cast(ir.OpBitCast, v, to)
}

// convert uses one of LLVM's casts if that rounds in the same way, and else a built-in function.
func (f *function) convert(c numeric.Conversion, v ir.Value, to *ir.Type) ir.Value {
	needed := convert.Select(c) // without the decorations that change nothing
	fromFloat, toFloat := c.From.Kind == numeric.Float, c.To.Kind == numeric.Float
	saturates := needed.Saturate || needed.Op == spec.OpSatConvertSToU || needed.Op == spec.OpSatConvertUToS
	var mode []spec.FPRoundingMode
	if needed.Rounding != numeric.DefaultRounding && (!toFloat || needed.Rounding != numeric.ToNearestEven) {
		mode = append(mode, convert.Mode(needed.Rounding))
	}
	signed := c.From.Kind == numeric.Signed || fromFloat && c.To.Kind == numeric.Signed
	switch {
	case saturates || mode != nil:
		from := argument{v, f.mangledType(v.Type(), builtins.ClassOf(builtins.BaseOf(c.From)))}
		v = f.callNamed(builtins.ConversionName(c.To, to.Lanes(), saturates, mode...), noEffect, to, from)
	case fromFloat && toFloat:
		return f.cast(xslices.Pick(c.To.Bits < c.From.Bits, ir.OpFPTrunc, ir.OpFPExt), v, to)
	case toFloat:
		return f.cast(xslices.Pick(signed, ir.OpSIToFP, ir.OpUIToFP), v, to)
	case fromFloat:
		v = f.cast(xslices.Pick(signed, ir.OpFPToSI, ir.OpFPToUI), v, to)
	default:
		return f.resize(v, to.Scalar(), signed)
	}
	if fromFloat && !toFloat && !saturates {
		return f.op(ir.OpFreeze, v) // out of range, LLVM would give poison
	}
	return v
}
