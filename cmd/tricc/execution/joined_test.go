package execution

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/target/codeobject/link"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/transform"
)

// generateParts compiles one source twice. The kernels are named one and two.
func generateParts(t *testing.T, options string) (parts [][]byte) {
	t.Helper()
	for i, name := range []string{"one", "two"} {
		step := fmt.Sprintf("clang-22 -O2 -nogpulib %s -DPART=%d -DNAME=%s part.c -o part", options, i+1, name)
		part, err := build{steps: []string{step}, files: filesIn(t, "testdata/joined"), artifact: "part"}.run(t.Context(), t)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, part)
	}
	return parts
}

var joinedKernels = []string{"extra", "one", "two"}

// checkJoined sees that each kernel keeps its own part's functions and variables, and that they share the weak one.
func checkJoined(t *testing.T, d device, artifact []byte) {
	t.Helper()
	program, err := inspect.Read(artifact)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(program.Kernels, joinedKernels, func(k inspect.Kernel, name string) bool { return k.Name == name }) {
		t.Errorf("the kernels are %v", program.Kernels)
	}
	module, err := d.runner.Load(t.Context(), runner.Program{Artifact: artifact})
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close()
	k := kernels{t, module}
	for n, name := range []string{"one", "two"} {
		part := int32(n + 1)
		expectElements(k, name, k.launch(name, make(runner.Buffer, 4*threads)).Memory[0], eachThread(func(i int32) (sum int32) {
			other := i ^ 63
			for n := range other % 7 {
				sum = sum*3 + []int32{2, 3, 5, 7}[n%4]
			}
			return sum + 2*(other+part*[]int32{1, 10, 100, 1000}[other%4]) + 100000 + part*i
		}))
	}
}

func TestJoinedObjects(t *testing.T) {
	t.Parallel()
	var objects []*codeobject.Object
	for _, part := range generateParts(t, "--target=amdgcn-amd-amdhsa -mcpu=gfx90a -c") {
		o, err := codeobject.Read("part", part)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, o)
	}
	resolved, _ := target.Resolve(target.Query{Triple: objects[0].Triple, Processor: objects[0].Processor})
	if err := codeobject.JoinParts(objects, resolved, joinedKernels); err != nil {
		t.Fatal(err)
	}
	code, err := link.Link([]link.Input{{Data: objects[0].Data}, {Data: objects[1].Data}}, link.Options{NoUndefined: true})
	if err != nil {
		t.Fatal(err)
	}
	checkJoined(t, emulated(t), code)
	// LLVM pads each part's code with 256 of s_nop, and up to 63 more align a kernel.
	if count := strings.Count(string(code), strings.Repeat("\x00\x00\x80\xbf", 200)); count != 1 {
		t.Errorf("the padding after the code is there %d times", count)
	}
}

func TestJoinedPTX(t *testing.T) {
	t.Parallel()
	parts := generateParts(t, "--target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx70 -gline-directives-only -fno-dwarf-directory-asm -fdebug-compilation-dir=. -S")
	// The second part gets a later version, and another number for its source.
	second := strings.NewReplacer(".version 7.0", ".version 7.4", ".loc\t1 ", ".loc\t2 ", ".file\t1 ", ".file\t1 \"other.h\"\n.file\t2 ").Replace(string(parts[1]))
	text, err := transform.JoinPTX([]string{string(parts[0]), second}, joinedKernels)
	if err != nil {
		t.Fatal(err)
	}
	for piece, want := range map[string]int{
		".version 7.4": 1, ".version": 1, ".file": 2, ".loc\t2 ": 0, ".align 256 .b8 total[": 1, " primes[": 1, "common$": 0, "bar$1[16]": 1, "bar$1.": 0,
	} {
		if got := strings.Count(text, piece); got != want {
			t.Errorf("%q is there %d times, not %d", piece, got, want)
		}
	}
	assemble := build{steps: []string{"$tools/cuda/bin/ptxas -arch=sm_80 -lineinfo k.ptx -o k.cubin"}, files: map[string][]byte{"k.ptx": []byte(text)}, artifact: "k.cubin", quiet: true}
	if _, err := assemble.run(t.Context(), t); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	checkJoined(t, nvidia(t), []byte(text))
}
