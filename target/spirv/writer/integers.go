package writer

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// integerInstructions are the intrinsics that OpenCL.std has, for the widths that it has.
var integerInstructions = [...]struct {
	name     string
	op       spec.OpenCLOp
	operands int
}{
	{"abs", spec.OpenCLSAbs, 1}, {"ctpop", spec.OpenCLPopcount, 1}, {"ctlz", spec.OpenCLClz, 1},
	{"smin", spec.OpenCLSMin, 2}, {"smax", spec.OpenCLSMax, 2}, {"umin", spec.OpenCLUMin, 2}, {"umax", spec.OpenCLUMax, 2},
	{"sadd.sat", spec.OpenCLSAddSat, 2}, {"uadd.sat", spec.OpenCLUAddSat, 2},
	{"ssub.sat", spec.OpenCLSSubSat, 2}, {"usub.sat", spec.OpenCLUSubSat, 2},
}

// integerInstruction translates an intrinsic for which the environment has one, and else returns no value.
func (f *function) integerInstruction(name string, t *ir.Type, args []value) value {
	if f.Vulkan != nil {
		return f.integerInstructionOfVulkan(name, t, args)
	}
	for _, row := range integerInstructions {
		if row.name == name && f.storable(t) {
			return f.extended(row.op, t, args[:row.operands])
		}
	}
	return value{}
}

func (f *function) integerIntrinsic(name string, t *ir.Type, args []value) value {
	if result := f.integerInstruction(name, t, args); result.id != 0 {
		return result
	}
	x, signed := args[0], strings.HasPrefix(name, "s")
	less, greater := ir.ULT, ir.UGT
	if signed {
		less, greater = ir.SLT, ir.SGT
	}
	switch width := t.Scalar().Bits; name {
	case "abs":
		return f.absolute(x)
	case "smin", "umin":
		return f.choose(f.compare(less, x, args[1]), x, args[1])
	case "smax", "umax":
		return f.choose(f.compare(greater, x, args[1]), x, args[1])
	case "scmp", "ucmp":
		return f.binary(ir.OpSub, f.resize(f.compare(greater, x, args[1]), width, false), f.resize(f.compare(less, x, args[1]), width, false))
	case "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat":
		return f.saturating(strings.TrimSuffix(name, ".sat"), x, args[1])
	case "ctpop":
		return f.countOnes(x)
	case "cttz": // OpenCL 1.2 has no ctz
		return f.countOnes(f.binary(ir.OpAnd, f.not(x), f.with(ir.OpAdd, x, -1)))
	case "ctlz":
		for step := 1; step < width; step *= 2 {
			x = f.binary(ir.OpOr, x, f.with(ir.OpLShr, x, step))
		}
		return f.countOnes(f.not(x))
	case "fshl", "fshr":
		return f.funnelShift(name == "fshl", x, args[1], args[2])
	case "bswap":
		return f.reverse(x, 8)
	case "bitreverse":
		return f.reverse(x, 1)
	}
	return value{}
}

func (f *function) countOnes(x value) value {
	width := x.typ.Scalar().Bits
	if !isWide(x.typ) {
		whole := f.resize(x, f.containerBits(width), false)
		return f.resize(f.integerInstruction("ctpop", whole.typ, []value{whole}), width, false)
	}
	count := f.number(ir.I64, 0)
	for _, limb := range f.limbs(x) {
		count = f.binary(ir.OpAdd, count, f.countOnes(limb))
	}
	return f.resize(count, width, false)
}

// funnelShift shifts the two halves of a double word, and returns the half that the bits move into.
func (f *function) funnelShift(left bool, high, low, amount value) value {
	t, width := high.typ, high.typ.Scalar().Bits
	if left && high.id == low.id && f.storable(t) && f.Vulkan == nil {
		return f.extended(spec.OpenCLRotate, t, []value{high, amount})
	}
	if width == 1 && left {
		return high
	} else if width == 1 {
		return low
	}
	if width&(width-1) == 0 {
		amount = f.with(ir.OpAnd, amount, width-1)
	} else {
		amount = f.with(ir.OpURem, amount, width)
	}
	// The other half moves in two steps, since a shift by the whole width is undefined.
	rest := f.binary(ir.OpSub, f.number(t, int64(width-1)), amount)
	if left {
		return f.binary(ir.OpOr, f.binary(ir.OpShl, high, amount), f.binary(ir.OpLShr, f.with(ir.OpLShr, low, 1), rest))
	}
	return f.binary(ir.OpOr, f.binary(ir.OpShl, f.with(ir.OpShl, high, 1), rest), f.binary(ir.OpLShr, low, amount))
}

// reverse turns the groups of so many bits in an integer round, by swapping ever smaller halves.
func (f *function) reverse(x value, group int) value {
	width := x.typ.Scalar().Bits
	if width <= group {
		return x
	}
	whole := f.containerBits(width)
	if whole > limbBits {
		x = f.resize(x, whole, false)
		half := func(v value) value { return f.resize(f.reverse(f.resize(v, whole/2, false), group), whole, false) }
		x = f.binary(ir.OpOr, f.with(ir.OpShl, half(x), whole/2), half(f.with(ir.OpLShr, x, whole/2)))
		return f.resize(f.with(ir.OpLShr, x, whole-width), width, false)
	}
	x = f.resize(x, whole, false)
	for step := whole / 2; step >= group; step /= 2 {
		lowHalves := f.number(x.typ, int64(^uint64(0)/(1<<step+1)))
		down := f.binary(ir.OpAnd, f.with(ir.OpLShr, x, step), lowHalves)
		x = f.binary(ir.OpOr, down, f.with(ir.OpShl, f.binary(ir.OpAnd, x, lowHalves), step))
	}
	return f.resize(f.with(ir.OpLShr, x, whole-width), width, false)
}

// overflowing computes an operation such as "sadd" or "umul", and whether its true result was lost.
func (f *function) overflowing(operation string, a, b value) (result, overflowed value) {
	result = f.combine(operation[1:], a, b)
	switch operation {
	case "uadd":
		return result, f.compare(ir.ULT, result, a)
	case "usub":
		return result, f.compare(ir.ULT, a, b)
	case "sadd":
		return result, f.binary(ir.OpXor, f.is(b, ir.SLT, 0), f.compare(ir.SLT, result, a))
	case "ssub":
		return result, f.binary(ir.OpXor, f.is(b, ir.SLT, 0), f.compare(ir.SGT, result, a))
	}
	if f.Vulkan != nil && f.storable(a.typ) { // where a wider product would need a feature
		if operation == "umul" {
			return result, f.is(f.highProduct(a, b), ir.NE, 0)
		}
		high := f.member(f.op(spec.OpSMulExtended, f.pairOf(a.typ), a, b), 1)
		return result, f.compare(ir.NE, high, f.with(ir.OpAShr, result, a.typ.Scalar().Bits-1))
	}
	widen := func(v value) value { return f.resize(v, 2*a.typ.Scalar().Bits, operation == "smul") }
	return result, f.compare(ir.NE, f.binary(ir.OpMul, widen(a), widen(b)), widen(result))
}

func (f *function) saturating(operation string, a, b value) value {
	t := a.typ
	result, overflowed := f.overflowing(operation, a, b)
	switch operation {
	case "uadd":
		return f.choose(overflowed, f.number(t, -1), result)
	case "usub":
		return f.choose(overflowed, f.number(t, 0), result)
	}
	least := f.bit(t, t.Scalar().Bits-1)
	return f.choose(overflowed, f.choose(f.is(a, ir.SLT, 0), least, f.not(least)), result)
}
