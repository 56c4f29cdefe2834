package cases

import (
	"math"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func integerCases() []*suite.Case {
	ordered := func(v []suite.Value) bool {
		if v[1].Scalar.IsSigned() {
			return v[1].Int() <= v[2].Int()
		}
		return v[1].Bits <= v[2].Bits
	}
	// The factors have 24 bits, and a signed result does not overflow.
	narrow := func(v []suite.Value) bool {
		a, b, c := v[0].Float(), v[1].Float(), v[len(v)-1].Float()
		return max(math.Abs(a), math.Abs(b)) < 1<<23 && fits(v[0].Scalar, a*b) && fits(v[0].Scalar, a*b+c)
	}
	highSum := func(v []suite.Value) bool {
		return fits(v[0].Scalar, math.Floor(math.Ldexp(v[0].Float()*v[1].Float(), -v[0].Scalar.Bits()))+v[2].Float())
	}
	words := []suite.Scalar{suite.Int, suite.Uint}
	return expand([]builtin{
		{names: "abs", signature: "U T", over: integers},
		{names: "abs_diff", signature: "U T T", over: integers},
		{names: "clz popcount", signature: "T T", over: integers},
		{names: "ctz", signature: "T T", over: integers, standard: suite.CL30},
		{names: "add_sat sub_sat hadd rhadd max min mul_hi rotate", signature: "T T T", over: integers},
		{names: "max min", signature: "T T S", over: integers, widths: vectors},
		{names: "clamp", signature: "T T T T", over: integers, domain: ordered},
		{names: "clamp", signature: "T T S S", over: integers, widths: vectors, domain: ordered},
		{names: "mad_hi", signature: "T T T T", over: integers, domain: highSum},
		{names: "mad_sat", signature: "T T T T", over: integers},
		{names: "upsample", signature: "W T U", over: without(suite.Long, without(suite.Ulong, integers))},
		{names: "mul24", signature: "T T T", over: words, domain: narrow},
		{names: "mad24", signature: "T T T T", over: words, domain: narrow},
	})
}

// fits reports whether arithmetic on a type may have a result, known only roughly, without overflow.
func fits(s suite.Scalar, result float64) bool {
	switch {
	case s == suite.Uint || s == suite.Ulong:
		return true
	case !s.IsSigned(): // A narrow scalar is promoted.
		s = suite.Int
	}
	_, beyond := s.Limits()
	return math.Abs(result) < beyond*(1-0x1p-40)
}

func operatorCases() []*suite.Case {
	const binary, unary = "a $f b", "$f a"
	bounded := func(operation func(a, b float64) float64) func([]suite.Value) bool {
		return func(v []suite.Value) bool { return fits(v[0].Scalar, operation(v[0].Float(), v[len(v)-1].Float())) }
	}
	divisible := func(v []suite.Value) bool { return v[1].Bits != 0 && fits(v[0].Scalar, v[0].Float()/v[1].Float()) }
	return expand([]builtin{
		{names: "+", signature: "T T T", over: integers, expression: binary, domain: bounded(func(a, b float64) float64 { return a + b })},
		{names: "-", signature: "T T T", over: integers, expression: binary, domain: bounded(func(a, b float64) float64 { return a - b })},
		{names: "*", signature: "T T T", over: integers, expression: binary, domain: bounded(func(a, b float64) float64 { return a * b })},
		{names: "-", signature: "T T", over: integers, expression: unary, domain: bounded(func(a, _ float64) float64 { return -a })},
		{names: "/ %", signature: "T T T", over: integers, expression: binary, domain: divisible},
		{names: "& | ^ << >>", signature: "T T T", over: integers, expression: binary},
		{names: "<< >>", signature: "T T S", over: integers, widths: vectors, expression: binary},
		{names: "<< >>", signature: "T T I", over: without(suite.Int, integers), expression: binary},
		{names: "~", signature: "T T", over: integers, expression: unary},

		{names: "+ - *", signature: "T T T", over: floats, expression: binary},
		{names: "*", signature: "T T S", over: floats, widths: vectors, expression: binary},
		{names: "/", signature: "T T T", over: []suite.Scalar{suite.Half, suite.Float}, expression: binary, ulps: 2.5},
		{names: "/", signature: "T T T", over: []suite.Scalar{suite.Double}, expression: binary},
		{names: "-", signature: "T T", over: floats, expression: unary},
		// Exact only if FP_CONTRACT OFF is honoured.
		{names: "uncontracted", signature: "T T T T", over: without(suite.Half, floats), expression: "a * b + c"},

		{names: "== != < <= > >= && ||", signature: "B T T", over: everyScalar, expression: binary},
		{names: "!", signature: "B T", over: everyScalar, expression: unary},
		{names: "?:", signature: "T T T G", over: everyScalar, expression: "c ? a : b", movesBits: true},
	})
}
