// Package convert maps numeric conversions to SPIR-V instructions, and back.
package convert

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Operation is how SPIR-V performs a conversion. Op is a conversion opcode, or
//   - OpCopyObject, when the bits stay as they are;
//   - OpSelect between two constants, from a Boolean;
//   - OpINotEqual or OpFUnordNotEqual with zero, to a Boolean.
type Operation struct {
	Op       spec.Op
	Rounding numeric.Rounding // an FPRoundingMode decoration, unless it is the default
	Saturate bool             // a SaturatedConversion decoration
}

// Select returns the operation for a conversion, without any decoration that
// could not change the result.
func Select(c numeric.Conversion) Operation {
	from, to := c.From, c.To
	exact := to.Holds(from)
	switch {
	case from == to, from.IsBool() && to.IsBool():
		return Operation{Op: spec.OpCopyObject}
	case from.IsBool():
		return Operation{Op: spec.OpSelect}
	case to.IsBool() && from.Kind == numeric.Float:
		return Operation{Op: spec.OpFUnordNotEqual}
	case to.IsBool():
		return Operation{Op: spec.OpINotEqual}
	case to.Kind == numeric.Float && exact:
		return Operation{Op: opcode(from.Kind, to.Kind)}
	case to.Kind == numeric.Float:
		// Even rounding to the nearest is stated: an embedded device's default may differ.
		return Operation{Op: opcode(from.Kind, to.Kind), Rounding: c.Rounding}
	case from.Kind == numeric.Float && c.Rounding == numeric.TowardZero:
		return Operation{Op: opcode(from.Kind, to.Kind), Saturate: c.Saturate}
	case from.Kind == numeric.Float:
		return Operation{opcode(from.Kind, to.Kind), c.Rounding, c.Saturate}
	case c.Saturate && !exact:
		return Operation{Op: opcode(from.Kind, to.Kind), Saturate: from.Kind == to.Kind}
	case from.Bits == to.Bits:
		return Operation{Op: spec.OpCopyObject}
	}
	// An integer is extended by its own signedness, whatever that of the result.
	return Operation{Op: opcode(from.Kind, from.Kind)}
}

// A row gives the kinds that an opcode converts between. The two that change
// signedness always saturate.
type row struct {
	op       spec.Op
	from, to numeric.Kind
}

var opcodes = [...]row{
	{spec.OpUConvert, numeric.Unsigned, numeric.Unsigned},
	{spec.OpSatConvertUToS, numeric.Unsigned, numeric.Signed},
	{spec.OpConvertUToF, numeric.Unsigned, numeric.Float},
	{spec.OpSatConvertSToU, numeric.Signed, numeric.Unsigned},
	{spec.OpSConvert, numeric.Signed, numeric.Signed},
	{spec.OpConvertSToF, numeric.Signed, numeric.Float},
	{spec.OpConvertFToU, numeric.Float, numeric.Unsigned},
	{spec.OpConvertFToS, numeric.Float, numeric.Signed},
	{spec.OpFConvert, numeric.Float, numeric.Float},
}

func opcode(from, to numeric.Kind) spec.Op {
	return opcodes[slices.IndexFunc(opcodes[:], func(r row) bool { return r.from == from && r.to == to })].op
}

var roundings = [...]numeric.Rounding{
	spec.FPRoundingModeRTE: numeric.ToNearestEven,
	spec.FPRoundingModeRTZ: numeric.TowardZero,
	spec.FPRoundingModeRTP: numeric.TowardPositive,
	spec.FPRoundingModeRTN: numeric.TowardNegative,
}

// Mode returns SPIR-V's name for a rounding. The default is taken as that of floats.
func Mode(r numeric.Rounding) spec.FPRoundingMode {
	return spec.FPRoundingMode(slices.Index(roundings[:], cmp.Or(r, numeric.ToNearestEven)))
}

// roundingOf is the inverse of Mode.
func roundingOf(mode spec.FPRoundingMode) (r numeric.Rounding, ok bool) {
	if mode >= spec.FPRoundingMode(len(roundings)) {
		return 0, false
	}
	return roundings[mode], true
}

// typeOf returns the type that OpenCL uses for a format, or for a vector of it.
func typeOf(b *spirv.Builder, f numeric.Format, lanes int) spirv.ID {
	switch {
	case f.Kind == numeric.Float:
		return b.Vector(b.Float(f.Bits), lanes)
	case f.IsBool():
		return b.Vector(b.Bool(), lanes)
	}
	return b.Vector(b.Int(f.Bits), lanes)
}

// Format is the inverse of typeOf. It reports false for a type that is not a
// Boolean, an integer of up to 64 bits, an IEEE 754 float, or a vector of those.
func Format(x *spirv.Index, typ spirv.ID) (f numeric.Format, lanes int, ok bool) {
	scalar, lanes := x.Scalar(typ)
	f = numeric.Format{Kind: numeric.Unsigned, Bits: x.Width(scalar.Result)}
	switch {
	case scalar.Op == spec.OpTypeBool:
		return numeric.Bool(), lanes, true
	case scalar.Op == spec.OpTypeFloat:
		f.Kind = numeric.Float
		return f, lanes, f.Valid() && len(scalar.Operands) == 1
	case scalar.Op == spec.OpTypeInt && scalar.Operands[1] != 0:
		f.Kind = numeric.Signed
	}
	return f, lanes, f.Valid() && !f.IsBool()
}

// Emit converts a scalar or a vector, which must have been built already, and
// returns the result. That is value itself if there is nothing to do.
func Emit(f *spirv.FuncBuilder, c numeric.Conversion, value spirv.ID) spirv.ID {
	operation := Select(c)
	source := f.Def(value).Type
	_, lanes := f.Scalar(source)
	typ := typeOf(f.Builder, c.To, lanes)
	switch operation.Op {
	case spec.OpCopyObject:
		return value
	case spec.OpSelect:
		yes, _ := c.Apply(1)
		return f.Value(operation.Op, typ, value, f.Constant(typ, yes), f.Constant(typ, 0))
	case spec.OpINotEqual, spec.OpFUnordNotEqual:
		return f.Value(operation.Op, typ, value, f.Constant(source, 0))
	}
	result := f.Value(operation.Op, typ, value)
	if operation.Rounding != numeric.DefaultRounding {
		f.Decorate(result, spec.DecorationFPRoundingMode, uint32(Mode(operation.Rounding)))
	}
	if operation.Saturate {
		f.Decorate(result, spec.DecorationSaturatedConversion)
	}
	return result
}

// Recognize returns the conversion that an instruction performs on each lane,
// decorations included. It reports false for anything but a conversion opcode,
// alone or in an OpSpecConstantOp, between types that suit it.
func Recognize(x *spirv.Index, in spirv.Inst) (c numeric.Conversion, ok bool) {
	if in.Op == spec.OpSpecConstantOp {
		in.Op, in.Operands = spec.Op(in.Operands[0]), in.Operands[1:]
	}
	i := slices.IndexFunc(opcodes[:], func(r row) bool { return r.op == in.Op })
	if i < 0 || len(in.Operands) != 1 {
		return c, false
	}
	from, fromOK := formatAs(x, x.Def(in.ID(0)).Type, opcodes[i].from)
	to, toOK := formatAs(x, in.Type, opcodes[i].to)
	c, ok = numeric.Conversion{From: from, To: to}, fromOK && toOK
	c.Saturate = x.Has(in.Result, spec.DecorationSaturatedConversion) || in.Op == spec.OpSatConvertSToU || in.Op == spec.OpSatConvertUToS
	if mode, rounds := x.Decoration(in.Result, spec.DecorationFPRoundingMode); rounds && ok {
		c.Rounding, ok = roundingOf(spec.FPRoundingMode(mode[0]))
	}
	return c, ok
}

// formatAs takes signedness from the opcode, as SPIR-V does, and not from the type.
func formatAs(x *spirv.Index, typ spirv.ID, kind numeric.Kind) (numeric.Format, bool) {
	f, _, ok := Format(x, typ)
	return numeric.Format{Kind: kind, Bits: f.Bits}, ok && !f.IsBool() && (f.Kind == numeric.Float) == (kind == numeric.Float)
}
