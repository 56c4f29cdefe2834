package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

func TestLooseArithmeticGoesByItsFlags(t *testing.T) {
	triple, _ := triples.Parse("spirv64-unknown-vulkan1.3")
	resolved, err := target.Resolve(target.Query{Triple: triple})
	if err != nil {
		t.Fatal(err)
	}
	const exactly, strict = "@_Z22__tricc_divide_exactly", "_ZN14__tricc_strict1fEv"
	nvcc := Options{FastFunctions: true, InexactDivision: true, InexactRoot: true}
	for _, c := range []struct {
		typ, code, want, function string
		options                   Options
	}{
		{typ: "float", code: "fdiv float %x, %x", want: exactly + "ff("},
		{typ: "float", code: "fdiv float %x, %x, !fpmath !{float 1.0}", want: exactly + "ff("},
		{typ: "float", code: "fdiv float %x, %x, !fpmath !{float 2.5}", want: "@_Z14__tricc_divideff("},
		{typ: "float", code: "fdiv float %x, 3.0, !fpmath !{float 2.5}", want: "fdiv float"},
		{typ: "float", code: "fdiv float %x, 0x47E0000000000000, !fpmath !{float 2.5}", want: "@_Z14__tricc_divideff("}, // 2^127
		{typ: "float", code: "fdiv float %x, 3.0", want: exactly + "ff("},
		{typ: "float", code: "fdiv afn float %x, %x", want: "fdiv afn float"},
		{typ: "float", code: "fdiv float %x, %x", options: Options{InexactDivision: true}, want: "@_Z14__tricc_divideff("},
		{typ: "float", code: "fdiv float %x, %x", options: nvcc, want: "fdiv float"},
		{typ: "float", code: "fdiv float %x, %x", options: nvcc, function: strict, want: exactly + "ff("},
		{typ: "double", code: "fdiv double %x, -4.0", want: "fmul double %x, -2.500000e-01"},
		{typ: "double", code: "fdiv arcp double %x, 5.0", want: "fmul arcp double %x, 2.000000e-01"},
		{typ: "double", code: "fdiv fast double %x, %x", options: nvcc, want: exactly + "dd("},
		{typ: "<2 x half>", code: "fdiv <2 x half> %x, %x", want: exactly + "DhDh("},
		{typ: "float", code: "frem fast float %x, %x", want: "@_Z4fmodff("},
		{typ: "float", code: "call float @llvm.sqrt.f32(float %x)", want: "@_Z4sqrtf("},
		{typ: "float", code: "call float @_Z4sqrtf(float %x), !fpmath !{float 3.0}", want: "@_Z12__tricc_sqrtf("},
		{typ: "float", code: "call float @llvm.sqrt.f32(float %x)", options: nvcc, want: "@_Z11native_sqrtf("},
		{typ: "float", code: "call float @_Z4sqrtf(float %x)", options: nvcc, function: strict, want: "@_Z4sqrtf("},
		{typ: "double", code: "call fast double @llvm.sqrt.f64(double %x)", want: "@_Z4sqrtd("},
		{typ: "float", code: "call contract float @llvm.fma.f32(float %x, float %x, float %x)", want: "@_Z3fmafff("},
		{typ: "float", code: "call afn float @_Z3fmafff(float %x, float %x, float %x)", want: "@llvm.fmuladd.f32("},
		{typ: "float", code: "call fast float @_Z5floorf(float %x)", want: "@llvm.floor.f32("},
		{typ: "double", code: "call fast double @llvm.nearbyint.f64(double %x)", want: "@_Z4rintd("},
		{typ: "double", code: "call double @llvm.maxnum.f64(double %x, double %x)", want: "@_Z4fmaxdd("},
		{typ: "float", code: "call float @llvm.exp.f32(float %x)", want: "@_Z3expf("},
		{typ: "float", code: "call afn float @llvm.exp.f32(float %x)", want: "@_Z10native_expf("},
	} {
		if c.function == "" {
			c.function = "f"
		}
		text := fmt.Sprintf("define %[1]s @%[2]s(%[1]s %%x) {\n%%y = %[3]s\nret %[1]s %%y\n}\n", c.typ, c.function, c.code)
		if _, callee, isCall := strings.Cut(c.code, "@"); isCall {
			callee, _, _ = strings.Cut(callee, ")")
			text += fmt.Sprintf("declare %s @%s)\n", c.typ, strings.ReplaceAll(callee, " %x", ""))
		}
		c.options.Target, c.options.Lower = resolved, true
		got, err := prepare(text, c.options)
		_, body, _ := strings.Cut(got, "define ")
		if body, _, _ = strings.Cut(body, "\n}"); err != nil || !strings.Contains(body, c.want) {
			t.Errorf("%s in %s: want %s; got %v in\n%s", c.code, c.function, c.want, err, got)
		}
	}
}
