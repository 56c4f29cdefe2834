package execution

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestLibdevice calls the functions of NVIDIA's library from IR, and wants the supplement to give the same.
func TestLibdevice(t *testing.T) {
	t.Parallel()
	tried := libdeviceFunctions(t)
	if len(tried) < 300 {
		t.Fatalf("found only %d functions", len(tried))
	}
	if !readSettings(t).full { // the rest take long to compile
		tried = slices.DeleteFunc(tried, func(f deviceFunction) bool {
			return f.ulp() > 0 && !strings.Contains(f.name, "sincos") && !strings.HasPrefix(f.name, "fast_")
		})
	}
	in := libdeviceInputs()
	run := func(libraries string) []byte {
		b := build{files: callsOf(tried), artifact: "k.ptx", quiet: true, steps: []string{withClang22 + "-march=sm_80 k.ll -o k.ptx " + libraries}}
		return kernels{t, b.load(t, nvidia(t))}.launch("k", runner.Buffer(runner.Bytes(in)), make(runner.Buffer, threads*len(tried)*resultBytes)).Memory[1]
	}
	want, got := run("--cuda-path=$tools/cuda"), run("--device-libs=libclc")
	for n, f := range tried {
		for item := range threads {
			at := (item*len(tried) + n) * resultBytes
			if g, w := got[at:at+resultBytes], want[at:at+resultBytes]; !f.agrees(g, w) {
				t.Errorf("%s of %+v: got %x, want %x", f.name, in[item], g, w)
				break
			}
		}
	}
}

type deviceFunction struct {
	name, result string
	params       []string
}

func libdeviceFunctions(t *testing.T) (all []deviceFunction) {
	t.Helper()
	text, err := exec.CommandContext(t.Context(), findProgram(t, "llvm-dis-22"), need(t, toolsFolder(t)+"/cuda/nvvm/libdevice/libdevice.10.bc"), "-o", "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`(?m)^define (?:zeroext )?(\w+) @__nv_(\w+)\((.*)\)`).FindAllStringSubmatch(string(text), -1) {
		f := deviceFunction{name: match[2], result: match[1]}
		for param := range strings.SplitSeq(match[3], ", ") {
			f.params = append(f.params, strings.Fields(param)[0])
		}
		all = append(all, f)
	}
	return all
}

// loose is for the functions of which only an absolute error is promised, or none.
const loose = 1 << 12

var (
	looseNames   = regexp.MustCompile(`^(fast_|rcp64h|lgamma|[jy][01n]|powi)`)
	roundedNames = regexp.MustCompile(`^(a?(sin|cos|tan)|exp|log[^b]|log$|pow|erf|tgamma|r?(cbrt|hypot|norm)|rsqrt|sqrtf|cyl_)`)
)

// ulp is how far two right results may be apart.
func (f deviceFunction) ulp() float64 {
	switch {
	case looseNames.MatchString(f.name):
		return loose
	case roundedNames.MatchString(f.name):
		return 24
	}
	return 0
}

// resultBytes holds a result, and the two that pointers may take.
const resultBytes = 24

func (f deviceFunction) agrees(got, want []byte) bool {
	for at := 0; at < resultBytes; at += 8 {
		g, w := binary.LittleEndian.Uint64(got[at:]), binary.LittleEndian.Uint64(want[at:])
		x, y, epsilon := math.Float64frombits(g), math.Float64frombits(w), 0x1p-52
		typ := f.result
		if typ == "void" {
			typ = f.params[0]
		}
		if typ == "float" {
			x, y, epsilon = float64(math.Float32frombits(uint32(g))), float64(math.Float32frombits(uint32(w))), 0x1p-23
		}
		scale := math.Abs(y)
		if f.ulp() == loose {
			scale = max(scale, 0x1p-8)
		}
		switch {
		case g == w:
		case at > 0 && strings.HasPrefix(f.name, "remquo") && (math.IsNaN(x) || (g-w)%8 == 0): // three bits of the quotient are promised
		case typ[0] == 'i':
			return false
		case math.IsNaN(x) && math.IsNaN(y):
		case strings.HasPrefix(f.name, "jn") && x == 0 && math.IsNaN(y): // at 0, where libdevice gives NaN for 0
		case math.IsNaN(x-y) || math.Abs(x-y) >= f.ulp()*epsilon*scale:
			return false
		}
	}
	return true
}

type libdeviceInput struct {
	Doubles [4]float64
	Longs   [4]int64
	Floats  [4]float32
	Ints    [4]int32
	// Count is an order, an exponent or a length.
	Count, _ int32
}

func libdeviceInputs() []libdeviceInput {
	random := rand.New(rand.NewPCG(5, 6))
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -1.5, 2.5, 3e9, -1e19, 1e30, math.Inf(1), math.Inf(-1), math.NaN()}
	return eachThread(func(item int32) (in libdeviceInput) {
		for i := range 4 {
			in.Doubles[i], in.Longs[i] = math.Ldexp(random.Float64()-0.3, random.IntN(7)-1), int64(random.Uint64())>>(item%4*20)
			if item%3 == 0 && (i == 0 || random.IntN(2) == 0) {
				in.Doubles[i] = edges[(int(item)+i*random.IntN(len(edges)))%len(edges)]
			}
			in.Floats[i], in.Ints[i] = float32(in.Doubles[i]), int32(in.Longs[i])
		}
		in.Count = 1 + item%4
		return in
	})
}

// callsOf writes a kernel as Numba and Triton do, with no triple.
func callsOf(functions []deviceFunction) map[string][]byte {
	const count = 96
	offsets := map[string][2]int{"double": {0, 8}, "i64": {32, 8}, "float": {64, 4}, "i32": {80, 4}, "i16": {80, 4}}
	var declarations, body strings.Builder
	for n, f := range functions {
		var args []string
		isMixed := slices.Contains(f.params, "i32") && len(f.params) == 2 && f.params[0] != f.params[1]
		for i, typ := range f.params {
			name, base, offset := fmt.Sprintf("%%a%d.%d", n, i), "%in", offsets[typ][0]+i*offsets[typ][1]
			switch {
			case typ == "i32" && isMixed:
				offset = count
			case typ == "ptr" && f.params[0] == "i32":
				offset = offsets[f.result][0]
			case typ == "ptr":
				base, offset = "%out", n*resultBytes+8*max(i, 1)
			}
			fmt.Fprintf(&body, "%s.at = getelementptr i8, ptr %s, i32 %d\n", name, base, offset)
			if typ == "ptr" {
				name += ".at"
			} else {
				fmt.Fprintf(&body, "%s = load %s, ptr %[1]s.at\n", name, typ)
			}
			args = append(args, typ+" "+name)
		}
		fmt.Fprintf(&declarations, "declare %s @__nv_%s(%s)\n", f.result, f.name, strings.Join(f.params, ", "))
		call := fmt.Sprintf("call %s @__nv_%s(%s)\n", f.result, f.name, strings.Join(args, ", "))
		if f.result != "void" {
			call = fmt.Sprintf("%%r%d = %s%%to%[1]d = getelementptr i8, ptr %%out, i32 %[3]d\nstore %[4]s %%r%[1]d, ptr %%to%[1]d\n", n, call, n*resultBytes, f.result)
		}
		body.WriteString(call)
	}
	return map[string][]byte{"k.ll": fmt.Appendf(nil, `%s
		define void @k(ptr %%ins, ptr %%outs) {
			%%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
			%%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
			%%first = mul i32 %%block, %d
			%%item = add i32 %%first, %%thread
			%%in = getelementptr [%d x i8], ptr %%ins, i32 %%item
			%%out = getelementptr [%d x i8], ptr %%outs, i32 %%item
			%s
			ret void
		}
		!nvvm.annotations = !{!0}
		!0 = !{ptr @k, !"kernel", i32 1}`, &declarations, blockSize, binary.Size(libdeviceInput{}), len(functions)*resultBytes, &body)}
}
