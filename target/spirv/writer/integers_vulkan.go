package writer

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

var glslExtrema = map[string]spec.GLSLOp{"smin": spec.GLSLSMin, "smax": spec.GLSLSMax, "umin": spec.GLSLUMin, "umax": spec.GLSLUMax}

// integerInstructionOfVulkan is [function.integerInstruction] there.
func (f *function) integerInstructionOfVulkan(name string, t *ir.Type, args []value) value {
	x := args[0]
	if isWide(t) || isBool(t) {
		return value{}
	}
	switch width := t.Scalar().Bits; name {
	case "abs":
		return f.glsl(spec.GLSLSAbs, t, f.withSign(x))
	case "umin", "umax":
		return f.glsl(glslExtrema[name], t, x, args[1])
	case "smin", "smax":
		return f.truncated(f.glsl(glslExtrema[name], t, f.withSign(x), f.withSign(args[1])))
	case "ctpop", "ctlz", "cttz":
		return f.resize(f.countBits(name, x), width, false)
	case "fshl", "fshr": // by a constant, as hashes rotate, in the form that drivers know
		if n, known := args[2].integer(); known && 0 < n && n < int64(width) {
			if name == "fshr" {
				n = int64(width) - n
			}
			return f.binary(ir.OpOr, f.with(ir.OpShl, x, int(n)), f.with(ir.OpLShr, args[1], width-int(n)))
		}
	case "bitreverse":
		if width <= 32 {
			word := f.container(t)
			return f.with(ir.OpLShr, f.op(spec.OpBitReverse, word, x), 32-width).as(t)
		}
	}
	return value{}
}

// countBits returns a count of 32 bits, as Vulkan counts in no other width.
func (f *function) countBits(name string, x value) value {
	width, word := x.typ.Scalar().Bits, f.withBits(x.typ, 32)
	if width > 32 {
		low, high := f.resize(x, 32, false), f.resize(f.with(ir.OpLShr, x, 32), width-32, false)
		if name == "ctlz" {
			low, high = high, low
		}
		first := f.countBits(name, low)
		both := f.binary(ir.OpAdd, first, f.countBits(name, high))
		if name == "ctpop" {
			return both
		}
		return f.choose(f.is(low, ir.EQ, 0), both, first)
	}
	// Both searches give -1 for zero.
	switch name {
	case "ctlz":
		return f.binary(ir.OpSub, f.number(word, int64(width-1)), f.glsl(spec.GLSLFindUMsb, word, x))
	case "cttz":
		return f.glsl(spec.GLSLUMin, word, f.glsl(spec.GLSLFindILsb, word, x), f.number(word, int64(width)))
	}
	return f.op(spec.OpBitCount, word, x)
}
