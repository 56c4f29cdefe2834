package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
)

func TestOnlyBulkyFunctionsEscapeInlining(t *testing.T) {
	for _, c := range []struct {
		length, inner, outer int
		attribute            string
		isInlined            bool
	}{
		{length: 4000, inner: 2, outer: 3},
		{length: 4000, inner: 2, outer: 2, isInlined: true},
		{length: 100, inner: 30, outer: 30, isInlined: true},
		{length: 4000, inner: 1, outer: 6, isInlined: true}, // and its caller is not
		{length: 4000, inner: 2, outer: 3, attribute: `"tricc-handle"="ocl_sampler"`, isInlined: true},
	} {
		m, err := ir.Parse(fmt.Sprintf("define void @rounds(ptr %%p) {\n%sret void\n}\ndefine void @update(ptr %%p) {\n%sret void\n}\ndefine spir_kernel void @k(ptr %s %%p) {\n%sret void\n}",
			strings.Repeat("store i32 1, ptr %p\n", c.length), strings.Repeat("call void @rounds(ptr %p)\n", c.inner), c.attribute, strings.Repeat("call void @update(ptr %p)\n", c.outer)))
		if err != nil {
			t.Fatal(err)
		}
		module{Module: m}.inlinePointers()
		if got := m.Functions[0].Attrs.Has("alwaysinline"); got != c.isInlined {
			t.Errorf("%+v: inlined is %v", c, got)
		}
	}
}
