package pass

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// integer computes one lane of an integer function. None takes a type wider than its own or 32 bits.
func (s spelling) integer(args []ir.Value) ir.Value {
	x, y, z := args[0], args[min(1, len(args)-1)], args[len(args)-1]
	t, halve := x.Type(), xslices.Pick(s.isSigned(), ir.OpAShr, ir.OpLShr)
	bySign := func(name string, x, y ir.Value) ir.Value {
		return s.intrinsic(xslices.Pick(s.isSigned(), "s", "u")+name, x, y)
	}
	everywhereDefined := func(name string) ir.Value { return s.call(ir.IntrinsicName(name, t), t, x, ir.NewInt(ir.I1, 0)) }
	switch s.o.Name {
	case "abs":
		if !s.isSigned() {
			return x
		}
		return everywhereDefined("abs")
	case "abs_diff":
		return s.apply(ir.OpSub, bySign("max", x, y), bySign("min", x, y))
	case "add_sat":
		return bySign("add.sat", x, y)
	case "sub_sat":
		return bySign("sub.sat", x, y)
	case "hadd":
		return s.apply(ir.OpAdd, s.apply(ir.OpAnd, x, y), s.with(halve, s.apply(ir.OpXor, x, y), 1))
	case "rhadd":
		return s.apply(ir.OpSub, s.apply(ir.OpOr, x, y), s.with(halve, s.apply(ir.OpXor, x, y), 1))
	case "min", "max":
		return bySign(s.o.Name, x, y)
	case "clamp":
		return bySign("min", bySign("max", x, y), z)
	case "clz":
		return everywhereDefined("ctlz")
	case "ctz":
		return everywhereDefined("cttz")
	case "popcount":
		return s.intrinsic("ctpop", x)
	case "rotate":
		return s.intrinsic("fshl", x, x, y)
	case "upsample":
		return s.apply(ir.OpOr, s.with(ir.OpShl, s.resize(x, 2*t.Bits, false), t.Bits), s.resize(y, 2*t.Bits, false))
	case "mul24":
		return s.apply(ir.OpMul, x, y)
	case "mad24":
		return s.apply(ir.OpAdd, s.apply(ir.OpMul, x, y), z)
	case "mul_hi":
		return s.highProduct(x, y)
	case "mad_hi":
		return s.apply(ir.OpAdd, s.highProduct(x, y), z)
	}
	return s.saturatedMad(x, y, z)
}

func (s spelling) highProduct(x, y ir.Value) ir.Value {
	t := x.Type()
	if t.Bits < 32 {
		product := s.apply(ir.OpMul, s.resize(x, 32, s.isSigned()), s.resize(y, 32, s.isSigned()))
		return s.resize(s.with(ir.OpLShr, product, t.Bits), t.Bits, false)
	}
	op := xslices.Pick(s.isSigned(), spec.OpSMulExtended, spec.OpUMulExtended)
	return s.emit(ir.OpExtractElement, t, s.instruction(op, s.Types.Vector(2, t), pureAttributes(), x, y), i32(1))
}

// saturatedMad adds in two words. The sum fits if the upper one only extends the lower.
func (s spelling) saturatedMad(x, y, z ir.Value) ir.Value {
	t := x.Type()
	low := s.apply(ir.OpAdd, s.apply(ir.OpMul, x, y), z)
	high := s.apply(ir.OpAdd, s.highProduct(x, y), s.resize(s.compare(ir.OpICmp, ir.ULT, low, z), t.Bits, false))
	if !s.isSigned() {
		return s.either(s.is(high, ir.EQ, 0), low, like(x, -1))
	}
	sign := func(v ir.Value) ir.Value { return s.with(ir.OpAShr, v, t.Bits-1) }
	high = s.apply(ir.OpAdd, high, sign(z))
	limit := s.apply(ir.OpXor, sign(high), ir.NewInt(t, int64(t.Format(true).Mask()>>1)))
	return s.either(s.compare(ir.OpICmp, ir.EQ, high, sign(low)), low, limit)
}
