package execution

import (
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

func oneWhere(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func orNumber(choose func(a, b float64) float64) func(a, b, _ float64) float64 {
	return func(a, b, _ float64) float64 {
		switch {
		case math.IsNaN(a):
			return b
		case math.IsNaN(b):
			return a
		}
		return choose(a, b)
	}
}

func saturated(x, least, most float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return min(max(x, least), most) + 0
}

func inOrder[T any](table map[string]T, visit func(string, T)) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		visit(name, table[name])
	}
}

type laneFunction = func(a, b, c float64) float64

func narrowExpressions(f floatFormat) (all []expression) {
	fused := func(a, b, c float64) float64 { return f.fused(a, b, c, big.ToNearestEven) }
	// In a name, # is where the function of pairs has its 2.
	lanes := func(code string, want laneFunction, share, slack float64) {
		rounded := func(a, b, c float64) float64 { return f.nearest(want(a, b, c)) }
		pairs := strings.NewReplacer("#", "2", "(a", "(A", " b", " B", " c", " C").Replace(code)
		all = append(all, ofScalars(strings.ReplaceAll(code, "#", ""), rounded).within(share, slack), ofPairs(pairs, rounded).within(share, slack))
	}
	const anyZero = math.SmallestNonzeroFloat64
	inOrder(map[string]laneFunction{
		"__hadd#(a, b)": func(a, b, _ float64) float64 { return a + b }, "__hsub#_rn(a, b)": func(a, b, _ float64) float64 { return a - b },
		"__hmul#(a, b)": func(a, b, _ float64) float64 { return a * b }, "__h#div(a, b)": func(a, b, _ float64) float64 { return a / b },
		"(a - b)": func(a, b, _ float64) float64 { return a - b }, "added(a, c)": func(a, _, c float64) float64 { return a + c },
		"__hadd#_rn(__hmul#_rn(a, b), c)": func(a, b, c float64) float64 { return f.nearest(a*b) + c },
		"stepped(a)":                      func(a, _, _ float64) float64 { return f.nearest(a+1) - 1 },
		"__hfma#(a, b, c)":                fused,
		"-(a)":                            func(a, _, _ float64) float64 { return -a }, "__habs#(a)": func(a, _, _ float64) float64 { return math.Abs(a) },
		"h#rcp(a)": func(a, _, _ float64) float64 { return 1 / a }, "h#sqrt(a)": func(a, _, _ float64) float64 { return math.Sqrt(a) },
		"h#ceil(a)": func(a, _, _ float64) float64 { return math.Ceil(a) }, "h#rint(a)": func(a, _, _ float64) float64 { return math.RoundToEven(a) },
		"__hisnan#(a)": func(a, _, _ float64) float64 { return oneWhere(math.IsNaN(a)) },
	}, func(code string, want laneFunction) { lanes(code, want, 0, 0) })
	inOrder(map[string]laneFunction{
		"__hadd#_sat(a, b)":     func(a, b, _ float64) float64 { return saturated(a+b, 0, 1) },
		"__hfma#_sat(a, b, c)":  func(a, b, c float64) float64 { return saturated(fused(a, b, c), 0, 1) },
		"__hfma#_relu(a, b, c)": func(a, b, c float64) float64 { return max(fused(a, b, c), 0) },
		"__hmin#(a, b)":         orNumber(math.Min), "__hmax#(a, b)": orNumber(math.Max),
		"__hmin#_nan(a, b)": func(a, b, _ float64) float64 { return min(a, b) }, "__hmax#_nan(a, b)": func(a, b, _ float64) float64 { return max(a, b) },
	}, func(code string, want laneFunction) { lanes(code, want, 0, anyZero) })
	inOrder(map[string]func(float64) float64{"exp": math.Exp, "log2": math.Log2, "tanh": math.Tanh}, func(name string, want func(float64) float64) {
		lanes("h#"+name+"(a)", func(a, _, _ float64) float64 { return want(a) }, math.Ldexp(1, 1-f.digits), math.Ldexp(1, f.leastExponent-f.digits))
	})
	all = append(all, expression{code: "__hcmadd(A, B, C)", want: func(r numberRow) []float64 {
		return []float64{fused(-r.Y[0], r.Y[1], fused(r.X[0], r.X[1], r.X[2])), fused(r.Y[0], r.X[1], fused(r.X[0], r.Y[1], r.Y[2]))}
	}})

	inOrder(map[string]func(a, b float64) bool{
		"eq": func(a, b float64) bool { return a == b }, "ne": func(a, b float64) bool { return a < b || a > b },
		"lt": func(a, b float64) bool { return a < b }, "le": func(a, b float64) bool { return a <= b },
		"gt": func(a, b float64) bool { return a > b }, "ge": func(a, b float64) bool { return a >= b },
	}, func(name string, ordered func(a, b float64) bool) {
		inOrder(map[string]bool{name: false, name + "u": true}, func(name string, ofNaN bool) {
			holds := func(a, b, _ float64) float64 {
				return oneWhere(ordered(a, b) || ofNaN && (math.IsNaN(a) || math.IsNaN(b)))
			}
			all = append(all, ofPairs("__h"+name+"2(A, B)", holds), exact("__h"+name+"2_mask(A, B) ^ __hb"+name+"2(A, B)", func(r numberRow) float64 {
				low, high := holds(r.X[0], r.X[1], 0), holds(r.Y[0], r.Y[1], 0)
				return low*0xffff + high*0xffff0000 - low*high
			}))
		})
	})
	all = append(all, ofScalars("(a < b) + 2 * (a != b) + 4 * (a >= b) + 8 * (__hisinf(a) != 0)", func(a, b, _ float64) float64 {
		return oneWhere(a < b) + 2*oneWhere(a != b) + 4*oneWhere(a >= b) + 8*oneWhere(math.IsInf(a, 0))
	}))

	inOrder(map[string]func(r numberRow) [2]float64{
		"__lows2$2(A, B)": func(r numberRow) [2]float64 { return [2]float64{r.X[0], r.X[1]} }, "__highs2$2(A, B)": func(r numberRow) [2]float64 { return [2]float64{r.Y[0], r.Y[1]} },
		"__low2$2(A)": func(r numberRow) [2]float64 { return [2]float64{r.X[0], r.X[0]} }, "__high2$2(A)": func(r numberRow) [2]float64 { return [2]float64{r.Y[0], r.Y[0]} },
		"__lowhigh2highlow(A)": func(r numberRow) [2]float64 { return [2]float64{r.Y[0], r.X[0]} }, "__$22float2(B)": func(r numberRow) [2]float64 { return [2]float64{r.X[1], r.Y[1]} },
		"make_$2(__high2$(C), __ushort_as_$(__$_as_ushort(b)))": func(r numberRow) [2]float64 { return [2]float64{r.Y[2], r.X[1]} },
	}, func(code string, want func(numberRow) [2]float64) {
		all = append(all, expression{code: code, want: func(r numberRow) []float64 { pair := want(r); return pair[:] }})
	})
	return append(all, conversionExpressions(f)...)
}

func conversionExpressions(f floatFormat) []expression {
	all := []expression{
		exact("__double2$(d)", func(r numberRow) float64 { return f.nearest(r.Wide) }),
		exact("$(n)", func(r numberRow) float64 { return f.round(new(big.Float).SetInt64(r.Whole), big.ToNearestEven) }),
		ofScalars("(unsigned char)a", func(a, _, _ float64) float64 { return saturated(math.Trunc(a), 0, 255) }),
	}
	whole := map[string]func(float64) float64{"_rn": math.RoundToEven, "_rz": math.Trunc, "_ru": math.Ceil, "_rd": math.Floor}
	inOrder(directions, func(suffix string, mode big.RoundingMode) {
		all = append(all, exact("__float2$"+suffix+"(f)", func(r numberRow) float64 { return f.directed(float64(float32(r.Wide)), mode) }))
		inOrder(map[string]func(int64) *big.Float{
			"short": func(n int64) *big.Float { return big.NewFloat(float64(int16(n))) }, "uint": func(n int64) *big.Float { return big.NewFloat(float64(uint32(n))) },
			"ll": func(n int64) *big.Float { return new(big.Float).SetInt64(n) }, "ull": func(n int64) *big.Float { return new(big.Float).SetUint64(uint64(n)) },
		}, func(name string, value func(int64) *big.Float) {
			all = append(all, exact("__"+name+"2$"+suffix+"(n)", func(r numberRow) float64 { return f.round(value(r.Whole), mode) }))
		})
		inOrder(map[string][2]float64{"short": {-1 << 15, 1<<15 - 1}, "ushort": {0, 1<<16 - 1}, "int": {-1 << 31, 1<<31 - 1}, "ull": {0, 1 << 64}}, func(name string, limits [2]float64) {
			all = append(all, ofScalars("__$2"+name+suffix+"(a)", func(a, _, _ float64) float64 { return saturated(whole[suffix](a), limits[0], limits[1]) }))
		})
	})
	return all
}

// byteExpressions are the formats that both vendors have. A format is rounded as if it went on beyond its greatest number.
func byteExpressions() (all []expression) {
	inOrder(map[string]floatFormat{"e4m3": {4, -5, 448}, "e5m2": {3, -13, 57344}}, func(name string, f floatFormat) {
		finite := func(x float64) float64 { return f.nearest(min(max(x, -f.greatest), f.greatest)) }
		beyond := func(x float64) float64 {
			if name == "e4m3" && math.IsInf(x, 0) {
				return math.NaN()
			}
			return x
		}
		one, kind := "VENDOR(fp8_"+name+")", "OPTION("+strings.ToUpper(name)+")"
		all = append(all,
			exact("(float)"+one+"(d)", func(r numberRow) float64 { return finite(r.Wide) }),
			exact("(int)"+one+"((int)n)", func(r numberRow) float64 { return finite(float64(int32(r.Whole))) }),
			ofPairs("(float2)VENDOR(fp8x2_"+name+")(A)", func(a, _, _ float64) float64 { return finite(a) }),
			ofScalars("((float4)VENDOR(fp8x4_"+name+")(make_float4(c, c, a, b))).w", func(_, b, _ float64) float64 { return finite(b) }),
			ofPairs("half2(VENDOR(cvt_fp8x2_to_halfraw2)(VENDOR(cvt_float2_to_fp8x2)(B, OPTION(NOSAT), "+kind+"), "+kind+"))",
				func(_, b, _ float64) float64 { return beyond(f.nearest(b)) }),
		)
		all = append(all, exact("(float)bits<"+one+">((unsigned char)(n % 257))", func(r numberRow) float64 {
			code, unit := uint8(r.Whole%257), 1<<(f.digits-1)
			exponent, fraction := int(code&0x7f)/unit, int(code)%unit
			x := math.Ldexp(float64(fraction+min(exponent, 1)*unit), max(exponent, 1)-1+f.leastExponent-f.digits)
			if x > f.greatest {
				x = beyond(math.Inf(1)) * []float64{1, math.NaN()}[min(fraction, 1)]
			}
			return math.Copysign(x, float64(int8(code)|1))
		}))
	})
	return all
}

func directedExpressions(f floatFormat, letter, fused string) (all []expression) {
	inOrder(directions, func(suffix string, mode big.RoundingMode) {
		quotient := func(a, b float64) float64 {
			if !isFinite(a, b) || b == 0 {
				return a / b
			}
			return f.round(exactly(0).SetPrec(200).Quo(exactly(a), exactly(b)), mode)
		}
		inOrder(map[string]laneFunction{
			"add#(a, b)": func(a, b, _ float64) float64 { return f.fused(a, 1, b, mode) },
			"sub#(a, b)": func(a, b, _ float64) float64 { return f.fused(a, 1, -b, mode) },
			"mul#(a, b)": func(a, b, _ float64) float64 { return f.fused(a, b, math.Copysign(0, a*b), mode) },
			"div#(a, b)": func(a, b, _ float64) float64 { return quotient(a, b) },
			"rcp#(c)":    func(_, _, c float64) float64 { return quotient(1, c) },
			"sqrt#(a)": func(a, _, _ float64) float64 {
				if !isFinite(a) || a <= 0 {
					return math.Sqrt(a)
				}
				// Go's root may miss an exact one by its last bit.
				return f.round(new(big.Float).SetPrec(200).Sqrt(big.NewFloat(a)).SetPrec(150), mode)
			},
		}, func(code string, want laneFunction) {
			all = append(all, ofScalars("__"+letter+strings.Replace(code, "#", suffix, 1), want))
		})
		all = append(all, ofScalars(fused+suffix+"(a, b, c)", func(a, b, c float64) float64 { return f.fused(a, b, c, mode) }))
	})
	// The usual rounding is back afterwards.
	return append(all, ofScalars("b + c", func(_, b, c float64) float64 { return f.nearest(b + c) }))
}

// specialRow has a between -1 and 1, b between -40 and 40, and c between 0 and 1 and often tiny.
func (f floatFormat) specialRow(r *rand.Rand) (row numberRow) {
	for i := range row.Y {
		row.Y[i] = f.nearest(r.NormFloat64())
	}
	row.X = [3]float64{2*r.Float64() - 1, (80*r.Float64() - 40) / float64(1+r.IntN(8)), math.Ldexp(r.Float64(), r.IntN(2)*-r.IntN(-f.leastExponent-20))}
	for i, x := range row.X {
		row.X[i] = f.nearest(x)
	}
	row.Whole = int64(r.IntN(30))
	return row
}

// inverseErfc bisects, as Go's own is poor in the tail.
func inverseErfc(y float64) float64 {
	if y > 1 {
		return -inverseErfc(2 - y)
	}
	low, high := 0.0, 30.0
	for range 70 {
		if middle := (low + high) / 2; math.Erfc(middle) > y {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func scaledErfc(x float64) float64 {
	if x < 3 {
		return math.Exp(x*x) * math.Erfc(x) * (1 + math.FMA(x, x, -(x*x)))
	}
	fraction := x
	for k := 200.0; k > 0; k-- {
		fraction = x + k/2/fraction
	}
	return 1 / math.SqrtPi / fraction
}

// modifiedBessel integrates over a period, for which the trapezium rule is all but exact.
func modifiedBessel(order, x float64) (mean float64) {
	for k := range 128 {
		angle := math.Pi * float64(k) / 64
		mean += math.Exp(x*math.Cos(angle)) * math.Cos(order*angle) / 128
	}
	return mean
}

func specialExpressions(f floatFormat, suffix string) (all []expression) {
	ulp := math.Ldexp(1, 1-f.digits)
	add := func(share, slack float64, table map[string]laneFunction) {
		inOrder(table, func(code string, want laneFunction) {
			rounded := func(a, b, c float64) float64 { return f.nearest(want(a, b, c)) }
			all = append(all, ofScalars(strings.ReplaceAll(code, "#", suffix), rounded).within(share, slack))
		})
	}
	add(12*ulp, 0, map[string]laneFunction{
		"erfinv#(a)":            func(a, _, _ float64) float64 { return math.Erfinv(a) },
		"erfcx#(b / 4 + 1)":     func(_, b, _ float64) float64 { return scaledErfc(f.nearest(b/4 + 1)) },
		"erfcx#(fabs(b))":       func(_, b, _ float64) float64 { return scaledErfc(math.Abs(b)) },
		"rcbrt#(b)":             func(_, b, _ float64) float64 { return 1 / math.Cbrt(b) },
		"rhypot#(c, c / 2)":     func(_, _, c float64) float64 { return 1 / math.Hypot(c, c/2) },
		"norm3d#(a, b, 1 / c)":  func(a, b, c float64) float64 { return math.Hypot(math.Hypot(a, b), 1/c) },
		"rnorm3d#(a, b, c)":     func(a, b, c float64) float64 { return 1 / math.Hypot(math.Hypot(a, b), c) },
		"norm4d#(a, b, c, 3)":   func(a, b, c float64) float64 { return math.Sqrt(a*a + b*b + c*c + 9) },
		"rnorm4d#(3, a, b, c)":  func(a, b, c float64) float64 { return 1 / math.Sqrt(a*a+b*b+c*c+9) },
		"norm#(1, &b)":          func(_, b, _ float64) float64 { return math.Abs(b) },
		"std::scalbln(a, 5L)":   func(a, _, _ float64) float64 { return 32 * a },
		"CONSTANT(PI) * a":      func(a, _, _ float64) float64 { return math.Pi * a },
		"low_quotient(b, ($)1)": func(_, b, _ float64) float64 { return float64(int(math.RoundToEven(b)) % 8) },
		"std::isnormal(c) + std::isless(a, b) + (std::fpclassify(a / 0) == FP_INFINITE)": func(a, b, _ float64) float64 { return 2 + oneWhere(a < b) },
	})
	add(12*ulp, 4*ulp, map[string]laneFunction{
		"erfcinv#(c)":             func(_, _, c float64) float64 { return inverseErfc(c) },
		"erfcinv#(1 + fabs(a))":   func(a, _, _ float64) float64 { return -math.Erfinv(f.nearest(1+math.Abs(a)) - 1) },
		"normcdfinv#(c)":          func(_, _, c float64) float64 { return -math.Sqrt2 * inverseErfc(2*c) },
		"cosine_of_half_turns(a)": func(a, _, _ float64) float64 { return math.Cos(math.Pi * a) },
	})
	// Go's references lose some bits to the rounding of their arguments.
	add(max(12*ulp, 5e-14), max(16*ulp, 5e-12), map[string]laneFunction{
		"j0#(b)": func(_, b, _ float64) float64 { return math.J0(b) }, "j1#(b)": func(_, b, _ float64) float64 { return math.J1(b) },
		"y0#(b)": func(_, b, _ float64) float64 { return math.Y0(b) }, "y1#(fabs(b))": func(_, b, _ float64) float64 { return math.Y1(math.Abs(b)) },
		"y0#(c)": func(_, _, c float64) float64 { return math.Y0(c) }, "y1#(c)": func(_, _, c float64) float64 { return math.Y1(c) },
		"jn#(7, b)": func(_, b, _ float64) float64 { return math.Jn(7, b) }, "yn#(4, fabs(b))": func(_, b, _ float64) float64 { return math.Yn(4, math.Abs(b)) },
		"cyl_bessel_i0#(b)": func(_, b, _ float64) float64 { return modifiedBessel(0, b) }, "cyl_bessel_i1#(b)": func(_, b, _ float64) float64 { return modifiedBessel(1, b) },
	})
	add(max(12*ulp, 5e-14), 0, map[string]laneFunction{"normcdf#(b / 4)": func(_, b, _ float64) float64 { return math.Erfc(-b/4/math.Sqrt2) / 2 }})

	inOrder(map[string]func(a, b, c complex128) complex128{
		"Cmul#)(A, C)": func(a, _, c complex128) complex128 { return a * c }, "Cdiv#)(A, B)": func(a, b, _ complex128) complex128 { return a / b },
		"Cfma#)(A, C, A)": func(a, _, c complex128) complex128 { return a*c + a }, "Conj#)(B)": func(_, b, _ complex128) complex128 { return complex(real(b), -imag(b)) },
	}, func(code string, want func(a, b, c complex128) complex128) {
		all = append(all, expression{"COMPLEX(" + strings.Replace(code, "#", suffix, 1), func(r numberRow) []float64 {
			z := want(complex(r.X[0], r.Y[0]), complex(r.X[1], r.Y[1]), complex(r.X[2], r.Y[2]))
			return []float64{real(z), imag(z)}
		}, 4 * ulp, 16 * ulp})
	})
	return all
}
