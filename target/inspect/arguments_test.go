package inspect

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
)

const argumentTypes = `
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { char c; double d; short s; } mixed;
typedef struct { int i; } single;
typedef struct { char c; float3 v[2]; mixed m; } nested;
typedef struct __attribute__((packed)) { char c; int i; } tight;
typedef struct __attribute__((aligned(32))) { int i; } wide;
typedef union { char c[5]; short s; } either;
`

// signatures are the parameters of some kernels, in an order that needs much padding.
func signatures() [][]string {
	return [][]string{
		{"char", "mixed", "single", "char", "tight", "either", "nested", "short"},
		{"uchar", "float3", "char3", "half", "half3", "char", "short2", "long", "float", "double"},
		{"char", "local float4*", "local int*", "constant int*", "global const volatile uint* restrict", "char", "global mixed*"},
		{"char", "read_only image2d_t", "sampler_t", "write_only image1d_array_t", "int", "read_only image3d_t"},
		{"char", "float4", "wide", "char", "double16", "int"},
		{},
	}
}

func argumentSource() []byte {
	source := argumentTypes
	for k, signature := range signatures() {
		var params []string
		for i, declared := range signature {
			params = append(params, fmt.Sprintf("%s a%d", declared, i))
		}
		source += fmt.Sprintf("kernel void k%d(%s) {}\n", k, strings.Join(params, ", "))
	}
	return []byte(source)
}

// trueArguments describes each parameter from its declaration. The numbers are clang's own, for a
// struct with the same members.
func trueArguments(t *testing.T, targetFlags string) [][]Argument {
	source := argumentTypes
	var all [][]Argument
	for k, signature := range signatures() {
		arguments := []Argument{}
		var members, facts string
		for i, declared := range signature {
			a := declaredArgument(declared)
			a.Name = fmt.Sprint("a", i)
			pointee := "char"
			switch a.Kind {
			case Image, Sampler:
				declared = "global void*"
			case Pointer:
				pointee = strings.TrimSuffix(a.Type, "*")
			}
			members += fmt.Sprintf("%s a%d;", declared, i)
			facts += fmt.Sprintf("constant int4 k%d_%d = {sizeof(%s), __alignof(%[3]s), __builtin_offsetof(struct s%[1]d, a%[2]d), __alignof(%[4]s)};\n", k, i, declared, pointee)
			arguments = append(arguments, a)
		}
		source, all = source+fmt.Sprintf("struct s%d {%s};\n%s", k, members, facts), append(all, arguments)
	}
	text := string(clang(t, "22", []byte(source), targetFlags+toIR))
	for _, match := range regexp.MustCompile(`@k(\d+)_(\d+) .*<i32 (\d+), i32 (\d+), i32 (\d+), i32 (\d+)>`).FindAllStringSubmatch(text, -1) {
		number := func(i int) int64 { n, _ := strconv.ParseInt(match[i], 10, 64); return n }
		a := &all[number(1)][number(2)]
		a.Size, a.Align, a.Offset = new(number(3)), number(4), new(number(5))
		if a.Kind == Pointer {
			a.PointeeAlign = number(6)
		}
	}
	return all
}

func declaredArgument(declared string) Argument {
	a := Argument{Kind: Value}
	for word := range strings.FieldsSeq(declared) {
		switch word {
		case "global", "local", "constant":
			a.Kind, a.AddressSpace, a.Const = Pointer, AddressSpace(word), word == "constant"
		case "read_only", "write_only":
			a.Kind, a.Access = Image, word
		case "sampler_t":
			a.Kind, a.Type = Sampler, word
		case "const":
			a.Const = true
		case "volatile":
			a.Volatile = true
		case "restrict":
			a.Restrict = true
		default:
			a.Type = word
		}
	}
	return a
}

// A loss takes from the true arguments of a kernel what a format does not tell.
type loss func([]Argument)

func each(lose func(*Argument)) loss {
	return func(arguments []Argument) {
		for i := range arguments {
			lose(&arguments[i])
		}
	}
}

func isHandle(a *Argument) bool { return a.Kind == Image || a.Kind == Sampler }

func portable(a *Argument) {
	a.Offset = nil
	if isHandle(a) {
		a.Size, a.Align = nil, 0
	}
}

func unnamed(a *Argument) { a.Name = "" }

// untyped leaves the types that SPIR-V's own tell.
func untyped(a *Argument) {
	a.Const, a.Restrict, a.Volatile = false, false, false
	if !isHandle(a) && !regexp.MustCompile(`^(half|float|double)\d*$`).MatchString(a.Type) {
		a.Type = ""
	}
}

func inCodeObject(a *Argument) {
	if a.AddressSpace != Local {
		a.PointeeAlign = 0
	}
	if strings.Contains(argumentTypes, "} "+a.Type+";") {
		a.Align = 0
	}
}

func afterLargeAlignment(arguments []Argument) {
	lost := false
	for i := range arguments {
		if lost = lost || arguments[i].Align > 16; lost {
			arguments[i].Offset = nil
		}
	}
}

// inPTX leaves the layout. Clang passes a handle as a plain pointer.
func inPTX(a *Argument) {
	kept := Argument{Kind: a.Kind, AddressSpace: a.AddressSpace, PointeeAlign: a.PointeeAlign, Size: a.Size, Align: a.Align, Offset: a.Offset}
	switch {
	case a.Type == "float", a.Type == "double":
		kept.Type = a.Type
	case a.Type == "long":
		kept.Kind = ""
	case a.Kind == Image:
		kept.Kind, kept.AddressSpace, kept.PointeeAlign = Pointer, Global, 1
	case a.Kind == Sampler:
		kept.Kind, kept.AddressSpace, kept.PointeeAlign = Pointer, Constant, 1
	}
	*a = kept
}

func unmarked(a *Argument) {
	if a.Kind == Pointer {
		a.Kind, a.AddressSpace, a.PointeeAlign = "", "", 0
	}
}

// WriteSPIRV is set by the external tests, since the writer's passes import this package.
var WriteSPIRV func(ir string, whole bool) ([]byte, error)

func TestArgumentsAreClangs(t *testing.T) {
	const options = " -cl-kernel-arg-info "
	by := func(release, flags string) func(*testing.T) []byte {
		return func(t *testing.T) []byte { return clang(t, release, argumentSource(), options+flags) }
	}
	written := func(flags string, whole bool) func(*testing.T) []byte {
		return func(t *testing.T) []byte {
			data, err := WriteSPIRV(string(by("22", flags+toIR)(t)), whole)
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
	}
	translated := func(t *testing.T) []byte {
		return build(t, by("19", spirFlags+" -c -emit-llvm")(t), installed("pocl/bin/llvm-spirv-19"))
	}
	const spir32, nvptx32 = "--target=spir", "--target=nvptx-nvidia-cuda"
	for _, tt := range []struct {
		name, target string
		build        func(*testing.T) []byte
		losses       []loss
	}{
		{"SPIR-V", spirFlags, written(spirFlags, true), []loss{each(portable)}},
		{"SPIR-V object", spirFlags, written(spirFlags, false), []loss{each(portable)}},
		{"32-bit SPIR-V", spir32, written(spir32, true), []loss{each(portable)}},
		{"the translator's SPIR-V", spirFlags, translated, []loss{each(portable), each(untyped)}},
		{"the back end's SPIR-V", spirFlags, by("22", spirvFlags), []loss{each(portable), each(untyped), each(unnamed)}},
		{"SPIR", spirFlags, by("22", spirFlags+toIR), []loss{each(portable)}},
		{"SPIR with typed pointers", spirFlags, by("15", spirFlags+toIR), []loss{each(portable)}},
		{"IR for AMD", amdFlags, by("22", amdFlags+toIR), nil},
		{"IR for NVIDIA", nvFlags, by("22", nvFlags+toIR), []loss{afterLargeAlignment}},
		{"annotated IR for NVIDIA", nvFlags, by("19", nvFlags+toIR), []loss{afterLargeAlignment}},
		{"code object 4", amdFlags, by("15", amdFlags+" -c -mcode-object-version=4"), []loss{each(inCodeObject)}},
		{"code object 5", amdFlags, by("19", amdFlags+" -c -mcode-object-version=5"), []loss{each(inCodeObject)}},
		{"code object 6", amdFlags, by("22", amdFlags+" -c -mcode-object-version=6"), []loss{each(inCodeObject)}},
		{"PTX", nvFlags, by("22", nvFlags+" -S"), []loss{afterLargeAlignment, each(inPTX)}},
		{"PTX with unmarked pointers", nvFlags, by("19", nvFlags+" -S"), []loss{afterLargeAlignment, each(inPTX), each(unmarked)}},
		{"32-bit IR for NVIDIA", nvptx32, by("19", nvptx32+toIR), []loss{afterLargeAlignment}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p := read(t, tt.build(t))
			for k, want := range trueArguments(t, tt.target) {
				for _, lose := range tt.losses {
					lose(want)
				}
				name := fmt.Sprint("k", k)
				same(t, name, kernel(t, p, name).Arguments, want)
			}
		})
	}
}

// Each of the two readers checks the other, since ptxas lies between them.
func TestPTXIsLaidOutAsByPtxas(t *testing.T) {
	const overaligned = "k4"
	ptx := clang(t, "22", argumentSource(), nvFlags+" -S")
	offsets := map[int64]bool{}
	for _, arch := range []string{"-arch=sm_80", "-arch=sm_90", "-arch=sm_120"} {
		cubin := read(t, ptxas(t, ptx, arch))
		for _, want := range read(t, ptx).Kernels {
			got := kernel(t, cubin, want.Name)
			if want.Name == overaligned {
				offsets[*got.Arguments[4].Offset] = true
				got.Arguments, want.Arguments, got.ArgumentBlockSize = got.Arguments[:2], want.Arguments[:2], nil
			}
			same(t, arch+" "+want.Name, got.Arguments, want.Arguments, cmpopts.IgnoreFields(Argument{}, "Type", "Kind", "AddressSpace", "PointeeAlign", "Align"))
			same(t, arch+" "+want.Name, got.ArgumentBlockSize, want.ArgumentBlockSize)
		}
	}
	if len(offsets) == 1 {
		t.Errorf("double16 is at %v on every processor, so PTX could tell its offset after all", offsets)
	}
}

func TestPipesAndQueues(t *testing.T) {
	source := []byte("kernel void k(write_only pipe int p, queue_t q) {}")
	for _, flags := range []string{spirvFlags, spirFlags + toIR, amdFlags + toIR, amdFlags + " -c"} {
		want := []Argument{{Kind: Pipe, Access: "write_only"}, {Kind: Queue}}
		got := read(t, clang(t, "22", source, "-cl-std=CL2.0 "+flags)).Kernels[0].Arguments
		same(t, flags, got, want, cmpopts.IgnoreFields(Argument{}, "Type", "Size", "Align", "Offset"))
	}
}
