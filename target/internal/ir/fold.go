package ir

import (
	"math"

	"github.com/tricc/tricc/target/internal/numeric"
)

// Format returns that of a number, or of a vector's lanes. It cannot tell bfloat from half.
func (t *Type) Format(signed bool) numeric.Format {
	format := numeric.Format{Kind: numeric.Unsigned, Bits: t.Scalar().Bits}
	if t.Scalar().Kind == FloatKind {
		format.Kind = numeric.Float
	} else if signed {
		format.Kind = numeric.Signed
	}
	return format
}

// Fold applies a binary operator to two numbers. The result may have stray high bits. It is not defined
// for a division by zero or one that overflows, for a shift by the width or more, nor as to which NaN it is.
func (op Op) Fold(f numeric.Format, x, y uint64) (result uint64, defined bool) {
	if op >= OpFAdd {
		exact := op.foldFloats(f.Float64(x), f.Float64(y))
		return f.FromFloat64(exact), !math.IsNaN(exact) && (op != OpFDiv || f.Float64(y) != 0)
	}
	sx, sy := f.Int64(x), f.Int64(y)
	if op.IsDivision() && sy == 0 {
		return 0, false
	}
	overflows, fits := x == f.SignBit() && sy == -1, y < uint64(f.Bits)
	switch op {
	case OpAdd:
		return x + y, true
	case OpSub:
		return x - y, true
	case OpMul:
		return x * y, true
	case OpUDiv:
		return x / y, true
	case OpURem:
		return x % y, true
	case OpSDiv:
		return uint64(sx / sy), !overflows
	case OpSRem:
		return uint64(sx % sy), !overflows
	case OpShl:
		return x << y, fits
	case OpLShr:
		return x >> y, fits
	case OpAShr:
		return uint64(sx >> y), fits
	case OpAnd:
		return x & y, true
	case OpOr:
		return x | y, true
	}
	return x ^ y, true
}

// foldFloats serves narrower floats too: a double has over twice their precision, so rounding twice does no harm.
func (op Op) foldFloats(x, y float64) float64 {
	switch op {
	case OpFAdd:
		return x + y
	case OpFSub:
		return x - y
	case OpFMul:
		return x * y
	case OpFDiv:
		return x / y
	}
	return math.Mod(x, y)
}

// The outcomes of a comparison.
const (
	equal = 1 << iota
	greater
	less
	unordered
)

// integerOutcomes gives those for which each predicate holds. For floats, LLVM numbers the predicates by these bits.
var integerOutcomes = [...]int{
	EQ: equal, NE: less | greater,
	UGT: greater, UGE: greater | equal, ULT: less, ULE: less | equal,
	SGT: greater, SGE: greater | equal, SLT: less, SLE: less | equal,
}

func outcome[T int64 | uint64 | float64](x, y T) int {
	switch {
	case x == y:
		return equal
	case x > y:
		return greater
	case x < y:
		return less
	}
	return unordered
}

// Holds compares two numbers.
func (p Predicate) Holds(f numeric.Format, x, y uint64) bool {
	switch {
	case p >= FFalse:
		return int(p-FFalse)&outcome(f.Float64(x), f.Float64(y)) != 0
	case p >= SGT:
		return integerOutcomes[p]&outcome(f.Int64(x), f.Int64(y)) != 0
	}
	return integerOutcomes[p]&outcome(x, y) != 0
}
