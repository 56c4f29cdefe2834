package link

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
)

// chain returns files that each have a kernel, and a function that calls the next file's.
func chain(t testing.TB, length int) []string {
	const body = `float4 stepAAAA(float4 v, int n) {
			for (int i = 0; i < n; i++) v = v.x > i ? sin(v) * v.wzyx : fma(v, v, (float4)(get_global_id(0)));
			return NEXT;
		}
		kernel void runAAAA(global float4 *p, int n) { p[get_global_id(0)] = stepAAAA(p[get_global_id(0)], n); }`
	inner := spirvtest.Translate(t, "float4 stepBBBB(float4, int);\n"+body, "-O0", "-DNEXT=stepBBBB(v, n)")
	last := spirvtest.Translate(t, body, "-O0", "-DNEXT=v")
	var files []string
	for i := range length {
		data := bytes.ReplaceAll(xslices.Pick(i < length-1, inner, last), []byte("AAAA"), fmt.Appendf(nil, "%04d", i))
		files = append(files, spirvtest.File(t, "in.spv", bytes.ReplaceAll(data, []byte("BBBB"), fmt.Appendf(nil, "%04d", i+1))))
	}
	return files
}

func linkFiles(t testing.TB, files []string, output string) {
	var list []Input
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, Input{file, spirvtest.Decode(t, data)})
	}
	m, err := Link(list, Options{})
	if err == nil {
		err = os.WriteFile(output, spirvtest.Encode(t, m), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAgreesWithSpirvLink(t *testing.T) {
	files, output := chain(t, 5), filepath.Join(t.TempDir(), "out.spv")
	linkFiles(t, files, output)
	ours, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	theirs := spirvtest.Text(t, spirvtest.Decode(t, spirvtest.Run(t, nil, "spirv-link", append(files, "-o", "-")...)))
	want := counts{"BuiltIn GlobalInvocationId": 1}
	for _, piece := range []string{"OpEntryPoint", "OpExecutionMode", "= OpFunction ", "OpFunctionCall", "OpStore", "OpLabel", "OpTypeVector", " sin "} {
		want[piece] = bytes.Count([]byte(theirs), []byte(piece))
	}
	spirvtest.Expect(t, spirvtest.Decode(t, ours), want)
}

// Both linkers start from files, and write one.
func BenchmarkLink200(b *testing.B) {
	files, output := chain(b, 200), filepath.Join(b.TempDir(), "out.spv")
	b.Run("link", func(b *testing.B) {
		for b.Loop() {
			linkFiles(b, files, output)
		}
	})
	b.Run("spirv-link", func(b *testing.B) {
		for b.Loop() {
			spirvtest.Run(b, nil, "spirv-link", append(files, "-o", output)...)
		}
	})
}
