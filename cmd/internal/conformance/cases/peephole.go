package cases

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

const peepholePrograms = 1200

// peepholeCases are short expressions of the shapes that a code generator matches to single
// instructions: fields of words, narrow products and quotients, packs, clamps, and changes of sign.
func peepholeCases(seed uint64) []*suite.Case {
	var cases []*suite.Case
	for n := seed * peepholePrograms; n < (seed+1)*peepholePrograms; n++ {
		p := peephole{Rand: rand.New(rand.NewPCG(n, 1))}
		c := &suite.Case{Name: fmt.Sprint("peephole ", n)}
		// The first work-item's input is the same for all, which a GPU keeps in other registers.
		if n%3 > 0 {
			c.Family, c.Inputs, c.Outputs = "integer peepholes", in(suite.Uint.By(4)), array(suite.Ulong, 2)
			c.Body = "uint4 u = *(A - i); " + p.program(p.integer)
		} else {
			p.float = p.pick("float", "float", "double", "half")
			c.Family, c.Inputs, c.Outputs = "float peepholes", in(suite.Float.By(4)), array(suite.Double, 2)
			c.Body = "{\n#pragma OPENCL FP_CONTRACT OFF\nfloat4 u = (A - i)[100]; " + p.program(p.real) + "\n}"
			if p.float == "half" {
				c.Name += " in half"
				c.StandIn = strings.NewReplacer("(half)", "to_half", "half", "float").Replace(c.Body)
				c.Declarations = []string{"static float to_half(float x) { ushort h; vstore_half(x, 0, (half *)&h); return vload_half(0, (half *)&h); }"}
			}
		}
		cases = append(cases, c)
	}
	return cases
}

type peephole struct {
	*rand.Rand
	float string
	// shared are the variables that several expressions may use.
	shared []string
}

func (p *peephole) pick(options ...string) string { return options[p.IntN(len(options))] }

// fill replaces each $ in one of the templates with an expression of its own.
func (p *peephole) fill(operand func() string, templates ...string) string {
	parts := strings.Split(p.pick(templates...), "$")
	for i := range parts[1:] {
		parts[i] += operand()
	}
	return "(" + strings.Join(parts, "") + ")"
}

func (p *peephole) program(expression func(depth int) string) string {
	var text strings.Builder
	for n := range p.IntN(3) {
		fmt.Fprintf(&text, "__auto_type t%d = %s; ", n, expression(1+p.IntN(2)))
		p.shared = append(p.shared, fmt.Sprint("t", n))
	}
	fmt.Fprintf(&text, "R[0] = %s; R[1] = %s;", expression(2+p.IntN(2)), expression(p.IntN(2)))
	return text.String()
}

func (p *peephole) leaf(templates ...string) string {
	if len(p.shared) > 0 && p.IntN(2) == 0 {
		return p.pick(p.shared...)
	}
	return p.fill(func() string { return p.pick("a.x", "a.y", "a.z", "a.w", "a.x", "a.y", "u.x", "u.y") }, templates...)
}

func (p *peephole) integerType() string {
	return p.pick("char", "uchar", "short", "ushort", "int", "int", "uint", "uint", "long", "ulong")
}

// integer is defined for every input: whatever may overflow is unsigned.
func (p *peephole) integer(depth int) string {
	if depth == 0 {
		return p.leaf("$", "$", "(int)$", "(short)$", "(ushort)$", "(char)$", "$ & 255", "$ >> 24", "(int)$ >> 8", "$ >> 8", "$ & 0xffffff",
			"as_uchar4($).y", "as_char4($).z", "as_short2($).y", "as_ushort2($).y", "((global char *)A)[5]", "((global ushort *)A)[3]",
			"as_long(a.zw)", "upsample($, $)")
	}
	t := p.integerType()
	wide := p.pick("uint", "uint", "ulong")
	spell := strings.NewReplacer("T", t, "W", wide, "N", p.pick("8", "8", "16", "16", "24", "1", "7", "9", "15", "31"), "L", p.pick("8", "24", "32", "40", "56", "33"),
		"M", p.pick("255", "255", "0xff00", "0xffff", "0xff00ff", "0xffff0000", "0xffffff", "0x7fffff", "15", "0x80", "0x7fffffff", "0x80000000"),
		"K", p.pick("0", "1", "-1", "127", "-128", "255", "1000", "65535"), "O", p.pick("+", "+", "-", "|", "^", "&", "*"), "D", p.pick("/", "%"),
		"C", p.pick("<", "<=", "==", "!=", ">"), "V", p.pick("uchar4", "char4", "ushort2", "short2"))
	operand := func() string { return p.integer(p.IntN(depth)) }
	return p.fill(operand, spell.Replace(p.pick(
		"(T)$", "$ & M", "$ | M", "(T)$ >> N", "(T)((T)$ >> N)", "(T)((W)$ << N)", "(long)$ >> L", "(ulong)$ << L", "(T)$ >> ($ & 7)",
		"(W)$ O $", "(W)$ O $", "(T)((W)$ O $)", "(W)$ O K", "~$ O (W)$", "((W)$ & M) | ((W)$ & ~M)",
		"(W)(T)$ * (T)$ + $", "(ulong)($ & 0xffffff) * ($ & M) + $", "(long)((int)$ >> 8) * ((int)$ >> N) + (ulong)$",
		"(W)(uchar)$ * (uchar)$ + ((W)(uchar)$ * (uchar)$ O $)", "(W)((char)$ * (char)$) + (char)$ * (char)$ O $",
		"(long)(int)$ D ((int)$ ?: 1)", "((int)$ >> N) D (((int)$ >> N) | 1)", "((uint)$ >> 8) D (($ & 15) + 1u)", "(char)$ D ((char)$ ?: 1)",
		"(W)(T)$ D ((W)(T)$ | 1)", "(T)$ D 255", "(short)$ D ((short)$ ?: 3)",
		"($ & 255) | ($ & 0xff00) | ((uint)$ << 16)", "((uint)$ << 24) | ($ & 0xffffff)", "(ushort)$ | (uint)$ << 16", "(uchar)$ | (ushort)((uint)$ << 8)",
		"(uchar)$ | (uchar)$ << 8 | (uchar)$ << 16 | (uint)$ << 24", "as_uint((uchar4)((uchar)$, (uchar)$, (uchar)$, (uchar)$))",
		"as_uint((short2)((short)$, (short)$))", "as_uint(as_V((uint)$) >> (V)7)", "as_uint(as_V((uint)$).yx.x + as_V((uint)$))", "as_uint(max(as_V((uint)$), as_V((uint)$)))",
		"((int)$ >> N) | (uint)$ << 8", "((int)$ >> 16) | (uint)$ << 16", "(short)$ | (uint)$ << 16", "(((int)$ >> N) & M) | ($ & ~M)", "(ulong)$ | ~(ulong)(uint)$",
		"as_ulong(as_uint2((ulong)$) | (uint2)((uint)$, (uint)K))", "(short)clamp((int)(float)((int)$ >> 7), -32768, 32767)",
		"as_uint(as_uchar4((uint)$).wzyx)", "rotate((T)$, (T)N)", "(uint)(upsample((uint)$, (uint)$) >> N)",
		"min((T)$, (T)$)", "max((T)$, (T)K)", "clamp((int)$ >> N, 0, 255)", "clamp((int)$, -128, 127)", "abs((T)((T)$ | 1))", "clz((T)$)", "popcount((T)$)",
		"add_sat((T)$, (T)$)", "sub_sat((T)$, (T)$)", "mul_hi((T)$, (T)$)", "convert_T_sat($)",
		"(T)$ C (T)$", "(T)$ C (T)K ? (T)K : (T)$", "$ C $ ? $ : $", "(W)$ + $ + ($ C $)", "(W)$ - $ - ($ C $)",
		"(long)(float)(int)$", "(int)(float)((uint)$ >> N & 255)",
	)))
}

// real is exact but for the sign of a NaN, on which nothing depends.
func (p *peephole) real(depth int) string {
	if depth == 0 {
		return "(" + p.float + ")(" + p.leaf("$", "$", "$", "-$", "(float)(char)as_int($)", "(float)as_uchar4($).z") + ")"
	}
	k := p.pick("0.0f", "-0.0f", "1.0f", "2.5f", "3.0f", "-3.0f", "0.5f", "47.0f", "INFINITY")
	spell := strings.NewReplacer("K", "("+p.float+")("+k+")", "Z", "("+p.float+")(0.0f)", "C", p.pick("<", "<=", "==", "!=", ">", ">="), "O", p.pick("+", "-", "*"),
		"X", p.leaf("("+p.float+")($)"), "Y", p.leaf("("+p.float+")($)"), "F", p.float)
	templates := []string{
		"$ O $", "$ O $", "$ O K", "K O $", "Z - $", "Z - $", "-$", "-$", "fabs($)", "-fabs($)", "$ C $ ? $ : $", "X C K ? K : $", "X C K ? $ : K",
		"X < K || X > K ? $ : K", "X C Y ? X : Y", "X C K ? X : K", "X C Z ? -X : X", "!(X C K) ? -$ : -$", "floor($)", "trunc($)", "rint($)",
		"X - floor(X)", "X < Z ? Z : X > 1 ? 1 : X", "fmin(fmax($, (F)(0.5f)), (F)(3.0f))", "fmax(fabs($), (F)(0.5f))",
		"isnan(X) || isinf(X) ? K : $", "isfinite(X) && X != Z ? $ : K", "copysign($, isnan(X) ? 1 : X)", "(float)$ O (float)$", "ldexp($, 3)",
	}
	if p.float != "half" { // which the reference would round twice
		templates = append(templates, "fma($, $, $)", "fma($, K, $)")
	}
	return "(" + p.float + ")" + p.fill(func() string { return p.real(p.IntN(depth)) }, spell.Replace(p.pick(templates...)))
}
