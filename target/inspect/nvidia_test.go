package inspect

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
)

const ptxHeader = ".version 7.8\n.target sm_80\n"

func TestCubinMatchesPtxas(t *testing.T) {
	ptx := compile(t, "resources.cl", nvFlags+" -S")
	for _, options := range []string{"-arch=sm_80", "-arch=sm_90", "-arch=sm_120", "-arch=sm_80 -g"} {
		cubin, stderr := run(t, ptx, installed("cuda/bin/ptxas"), append(strings.Fields(options), "-v")...)
		p := read(t, cubin)
		reports := regexp.MustCompile(`(?s)entry function '(\w+)'.*?Used (\d+) registers([^\n]*)`).FindAllStringSubmatch(stderr, -1)
		same(t, "kernels", len(reports), len(p.Kernels))
		for _, report := range reports {
			bytesBefore := func(words string) *int64 {
				count, _, _ := strings.Cut(regexp.MustCompile(`\d+ bytes `+words).FindString(report[3]), " ")
				n, _ := strconv.ParseInt(cmp.Or(count, "0"), 10, 64)
				return &n
			}
			want := declared{bytesBefore("smem"), bytesBefore("cumulative stack"), strings.Contains(stderr, "'"+report[1]+"' cannot be statically")}
			if want.Dynamic {
				want.Private = nil
			}
			k := kernel(t, p, report[1])
			same(t, options+" "+k.Name, declaredBy(k), want)
			same(t, options+" "+k.Name, strconv.Itoa(*k.Registers.Vector), report[2])
		}
	}
}

// nvlink makes ptxas's own weak symbols global.
func TestCubinFromNvlink(t *testing.T) {
	object := ptxas(t, compile(t, "resources.cl", nvFlags+" -S"), "-arch=sm_90", "-c")
	same(t, "local memory before the link", kernel(t, read(t, object), "shares").LocalMemory, nil)
	path := filepath.Join(t.TempDir(), "object.cubin")
	if err := os.WriteFile(path, object, 0o666); err != nil {
		t.Fatal(err)
	}
	linked := filepath.Join(t.TempDir(), "linked.cubin")
	if stderr, err := exec.Command(installed("cuda/bin/nvlink"), "-arch=sm_90", path, "-o", linked).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, stderr)
	}
	data, _ := os.ReadFile(linked)
	p := read(t, data)
	same(t, "undefined", p.Undefined, []string{})
	same(t, "local memory", kernel(t, p, "shares").LocalMemory, bytesOf(128))
}

func TestPTXParameters(t *testing.T) {
	at := func(offset, size, align int64, a Argument) Argument {
		a.Offset, a.Size, a.Align = &offset, &size, align
		return a
	}
	none := bytesOf(0)
	want := []Kernel{
		{
			Function: Function{Name: "forms", Arguments: []Argument{
				at(0, 1, 1, Argument{Name: "byte", Kind: Value}),
				at(4, 4, 4, Argument{Name: "underaligned", Kind: Value}),
				at(16, 1, 16, Argument{Name: "overaligned", Kind: Value}),
				at(18, 6, 2, Argument{Name: "array", Kind: Value}),
				at(24, 4, 4, Argument{Name: "real", Kind: Value, Type: "float"}),
				at(32, 8, 8, Argument{Name: "tile", Kind: Pointer, AddressSpace: Local}),
				at(40, 8, 8, Argument{Name: "stack", Kind: Pointer, AddressSpace: Private, PointeeAlign: 2}),
				at(48, 8, 8, Argument{Name: "anywhere", Kind: Pointer, AddressSpace: Generic, PointeeAlign: 8}),
				at(56, 8, 8, Argument{Name: "texture", Kind: Image}),
				at(64, 8, 8, Argument{Name: "sampler", Kind: Sampler}),
				at(72, 8, 8, Argument{Name: "unmarked"}),
			}},
			ArgumentBlockSize: bytesOf(80), RequiredWorkGroupSize: [3]int{8, 4, 1}, LocalMemory: bytesOf(24 + 48), PrivateMemory: none,
		},
		{
			Function: Function{Name: "large", Arguments: []Argument{
				at(0, 20000, 1, Argument{Name: "block", Kind: Value}),
				at(20000, 8, 8, Argument{Name: "out", Kind: Pointer, AddressSpace: Global, PointeeAlign: 16}),
			}},
			ArgumentBlockSize: bytesOf(20008), MaxWorkGroupSize: 128, LocalMemory: none, PrivateMemory: none,
		},
		{
			Function:    Function{Name: "handles", Arguments: []Argument{at(0, 1, 1, Argument{Name: "before", Kind: Value}), {Name: "surface", Kind: Image}}},
			LocalMemory: none, PrivateMemory: none,
		},
		{Function: Function{Name: "bare", Arguments: []Argument{}}, ArgumentBlockSize: none, LocalMemory: none, PrivateMemory: none},
	}
	ptx := load(t, "parameters.ptx")
	same(t, "PTX", read(t, ptx).Kernels, want)

	cubin := read(t, ptxas(t, ptx, "-arch=sm_80"))
	for _, k := range want {
		got := kernel(t, cubin, k.Name)
		if k.ArgumentBlockSize == nil {
			got.ArgumentBlockSize = nil
		}
		same(t, "cubin", got, k, cmpopts.IgnoreFields(Kernel{}, "CodeSize", "Registers"), cmpopts.IgnoreFields(Argument{}, "Name", "Type", "Align"))
	}
}

func TestPTXStackWithoutBound(t *testing.T) {
	for body, want := range map[string]declared{
		"alloca.u64 %p, %n, 8;":                    {bytesOf(0), nil, true},
		"p : .callprototype _ (); call %f, (), p;": {nil, nil, true},
		".local .b8 a[2*4];":                       {bytesOf(0), nil, false},
		"mov.u64 %kernel, k;":                      {bytesOf(0), bytesOf(0), false},
	} {
		same(t, body, declaredBy(read(t, []byte(ptxHeader+".entry k() {"+body+"}")).Kernels[0]), want)
	}
}

func TestPTXSymbols(t *testing.T) {
	f := []string{"f"}
	for text, want := range map[string]names{
		".extern .shared .b8 sized[4], unsized[];":                  {Undefined: []string{"sized"}},
		".extern .global .b8 a[], b;":                               {Undefined: []string{"a", "b"}},
		".extern .global .b8 free;":                                 {Undefined: []string{"free"}},
		".weak .func (.param .b32 r) f(.param .b32 x);":             {Undefined: f},
		".extern .func f() .noreturn; .extern .func f();":           {Undefined: f},
		".extern .func f(); .func f() {}":                           {Functions: f},
		".weak .func f(.reg .b32 %x) {}":                            {Functions: f, Exports: []string{"f (weak)"}},
		".func f() {} .visible .func g(); .alias g, f;":             {Functions: f},
		".extern .func g(); .func f() {} .alias h, g;":              {Functions: f, Undefined: []string{"g"}},
		".extern .global .b8 f; .global .u64 p[1] = {f};":           {Undefined: f},
		".extern .global .b8 f; .global .u64 p = generic(f), q;":    {Undefined: f},
		".visible .global .attribute(.managed) .align 4 .u32 f;":    {Exports: f},
		".visible .global .samplerref f = {filter_mode = nearest};": {Exports: f},
	} {
		t.Run(text, func(t *testing.T) { wantNames(t, []byte(ptxHeader+text), want) })
	}
}

func TestBadPTX(t *testing.T) {
	for text, want := range map[string]string{
		".version .target sm_80":               ".version has no number",
		".version 7.8\n.entry k() {}":          "line 2: no .target",
		".version 7.8 .target debug":           "names no processor",
		ptxHeader + ".address_size 6":          "neither 32 nor 64",
		ptxHeader + ".entry k()\n{ {}":         "line 4: this { is never closed",
		ptxHeader + ".entry k(.param .u8 a":    "this ( is never closed",
		ptxHeader + ".entry k(.param .u8) {}":  "a parameter has no name",
		ptxHeader + ".entry k() {} }":          "line 3: unexpected }",
		ptxHeader + ".entry () {}":             "must have one name",
		ptxHeader + ".global .b8 a[1]={1}":     "ends inside this declaration",
		ptxHeader + ".visible":                 "ends inside this declaration",
		ptxHeader + ".section .debug_info { 1": "this { is never closed",
		ptxHeader + "/*/":                      "comment is never closed",
		ptxHeader + ".file 1 \"a\\\"\n":        "string is never closed",
		ptxHeader + "\x00.entry k() {}":        "NUL",
	} {
		t.Run(text, func(t *testing.T) { wantError(t, []byte(text), want) })
	}
}
