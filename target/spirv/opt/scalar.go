package opt

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv/spec"
)

// operands are one lane of the operands of an instruction. Each method reports
// false for an opcode that it does not know, and for a result that is undefined.
// A result may have stray high bits.
type operands struct {
	format numeric.Format // of the first
	values [3]uint64
}

// shared folds the operators and comparisons that LLVM has too.
func (a operands) shared(op spec.Op) (uint64, bool) {
	isFloat := a.format.Kind == numeric.Float
	if operator := builtins.OperatorOf(op); operator != 0 && operator >= ir.OpFAdd == isFloat {
		return operator.Fold(a.format, a.values[0], a.values[1])
	}
	if p := builtins.PredicateOf(op); p != 0 && p >= ir.FFalse == isFloat {
		return truth(p.Holds(a.format, a.values[0], a.values[1])), true
	}
	return 0, false
}

func (a operands) integer(op spec.Op) (uint64, bool) {
	x, y := a.values[0], a.values[1]
	switch op {
	case spec.OpSNegate:
		return -x, true
	case spec.OpSMod:
		rest, defined := a.shared(spec.OpSRem)
		if sy := a.format.Int64(y); rest != 0 && int64(rest) < 0 != (sy < 0) { // it takes the sign of the divisor
			rest += uint64(sy)
		}
		return rest, defined
	case spec.OpNot, spec.OpLogicalNot:
		return ^x, true
	case spec.OpBitCount:
		return uint64(bits.OnesCount64(x)), true
	case spec.OpBitReverse:
		return bits.Reverse64(x) >> (64 - a.format.Bits), true
	}
	return a.shared(op)
}

// wraps reports whether the true result of op is outside the integers of a kind.
func (a operands) wraps(op spec.Op, kind numeric.Kind) bool {
	read := func(value uint64) *big.Int {
		if kind == numeric.Signed {
			return big.NewInt(a.format.Int64(value))
		}
		return new(big.Int).SetUint64(value & a.format.Mask())
	}
	exact, y := read(a.values[0]), read(a.values[1])
	switch op {
	case spec.OpIAdd:
		exact.Add(exact, y)
	case spec.OpISub:
		exact.Sub(exact, y)
	case spec.OpIMul:
		exact.Mul(exact, y)
	case spec.OpSNegate:
		exact.Neg(exact)
	case spec.OpShiftLeftLogical:
		exact.Lsh(exact, uint(min(a.values[1], 64)))
	default:
		return false
	}
	wrapped, _ := a.integer(op)
	return exact.Cmp(read(wrapped)) != 0
}

// openCL folds the instructions that LLVM makes out of comparisons and selections.
func (a operands) openCL(op spec.OpenCLOp) (uint64, bool) {
	x, y, z := a.values[0], a.values[1], a.values[2]
	sx, sy, sz := a.format.Int64(x), a.format.Int64(y), a.format.Int64(z)
	switch op {
	case spec.OpenCLSMin:
		return uint64(min(sx, sy)), true
	case spec.OpenCLSMax:
		return uint64(max(sx, sy)), true
	case spec.OpenCLUMin:
		return min(x, y), true
	case spec.OpenCLUMax:
		return max(x, y), true
	case spec.OpenCLSClamp:
		return uint64(min(max(sx, sy), sz)), sy <= sz
	case spec.OpenCLUClamp:
		return min(max(x, y), z), y <= z
	case spec.OpenCLSAbs:
		return uint64(max(sx, -sx)), true
	case spec.OpenCLFabs:
		return x &^ a.format.SignBit(), true
	}
	return 0, false
}

func (a operands) float(op spec.Op) (uint64, bool) {
	switch class := a.format.Classify(a.values[0]); op {
	case spec.OpFNegate:
		return a.values[0] ^ a.format.SignBit(), true
	case spec.OpVectorTimesScalar:
		return a.shared(spec.OpFMul)
	case spec.OpFMod:
		y := a.format.Float64(a.values[1])
		rest := math.Mod(a.format.Float64(a.values[0]), y)
		// The sign of a zero is left open, and which NaN it is.
		defined := rest != 0 && !math.IsInf(y, 0) && !math.IsNaN(rest)
		if rest < 0 != (y < 0) {
			rest += y
		}
		return a.format.FromFloat64(rest), defined
	case spec.OpIsNan:
		return truth(class == numeric.NaN), true
	case spec.OpIsInf:
		return truth(class == numeric.Infinite), true
	case spec.OpIsFinite:
		return truth(class != numeric.NaN && class != numeric.Infinite), true
	case spec.OpIsNormal:
		return truth(class == numeric.Normal), true
	case spec.OpSignBitSet:
		return truth(a.values[0]&a.format.SignBit() != 0), true
	}
	return a.shared(op)
}
