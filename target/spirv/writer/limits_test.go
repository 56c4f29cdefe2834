package writer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/writer"
)

// list joins copies of a format, in which %[1]d counts them.
func list(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format+"%.0[2]s", i, "")
	}
	return strings.Join(items, separator)
}

func nested(levels int) string {
	text := "%s0 = type {i32}\n"
	for i := 1; i < levels; i++ {
		text += fmt.Sprintf("%%s%d = type {%%s%d, i32}\n", i, i-1)
	}
	return text
}

func TestWhatIsBeyondALimitIsTakenApart(t *testing.T) {
	const kernel = "define spir_kernel void @k(ptr addrspace(1) %p, i32 %v) {\n"
	for name, text := range map[string]string{
		"deep struct": nested(300) + kernel + "%x = getelementptr %s299, ptr addrspace(1) %p, i32 %v, i32 1\nstore i32 1, ptr addrspace(1) %x\nret void }",
		"wide struct": "@g = addrspace(1) global {" + list(17000, "i8", ",") + "} {" + list(17000, "i8 1", ",") + "}",
		"long array":  "@g = addrspace(1) global [66000 x ptr addrspace(1)] [" + list(66000, "ptr addrspace(1) null", ",") + "]",
		"long string": `@g = addrspace(1) global {ptr, [70001 x i8], i32} {ptr null, [70001 x i8] c"` + strings.Repeat("a", 70001) + `", i32 1}`,
		"long name":   "@" + strings.Repeat("a", 300000) + " = internal addrspace(1) global i8 1\n@p = addrspace(1) global ptr addrspace(1) @" + strings.Repeat("a", 300000),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			spirvtest.Validate(t, write(t, header+text, writer.Options{}))
		})
	}
}

func TestOtherLimitsAreNamed(t *testing.T) {
	const limit = ", which is SPIR-V's limit; "
	for text, want := range map[string]string{
		"define spir_kernel void @k(" + list(256, "i32", ",") + ") { ret void }":     "kernel k needs more than 255 parameters" + limit + "pass some in a struct",
		"define spir_kernel void @" + strings.Repeat("k", 70000) + "() { ret void }": "needs more than 65535 bytes for its name" + limit + "shorten it",
		list(65536, "@g%[1]d = addrspace(1) global i8 0", "\n"):                      "variable g65535 needs more than 65535 variables outside functions in the module" + limit,
		nested(300) + "define void @f(%s299 %s) { ret void }":                        "function f needs more than 255 levels for a struct that is a value" + limit,
		nested(1100): "the type s1023 is nested more than 1024 deep, which is tricc's limit; use fewer levels",
		"declare i32 @printf(ptr addrspace(2), ...)\ndefine void @f(ptr addrspace(2) %p) { call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %p, " +
			list(255, "i32 1", ",") + ")\nret void }": "function f needs more than 255 arguments for one call of printf" + limit,
	} {
		_, err := writer.Write(header+text, writer.Options{})
		spirvtest.WantError(t, err, want)
		if len(fmt.Sprint(err)) > 500 {
			t.Errorf("the message for %q has %d bytes", want, len(err.Error()))
		}
	}
}
