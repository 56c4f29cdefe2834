package execution

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A mediaInput has 64 bits. The low word is the integer argument, and the high one the float.
type mediaInput uint64

func (x mediaInput) u() uint64  { return uint64(uint32(x)) }
func (x mediaInput) i() int32   { return int32(x) }
func (x mediaInput) f() float32 { return math.Float32frombits(uint32(x >> 32)) }

func absoluteDifferences(a, b uint64, bits int, skipsZeros bool) (sum uint64) {
	for shift := 0; shift < 32; shift += bits {
		if p, q := a>>shift&(1<<bits-1), b>>shift&(1<<bits-1); q != 0 || !skipsZeros {
			sum += max(p, q) - min(p, q)
		}
	}
	return sum
}

func quadDifferences(skipsZeros bool) func(a, b, c mediaInput) uint64 {
	return func(a, b, c mediaInput) (sums uint64) {
		for i := range 4 {
			sums |= uint64(uint16(c>>(16*i))+uint16(absoluteDifferences(uint64(a>>(8*i)), b.u(), 8, skipsZeros))) << (16 * i)
		}
		return sums
	}
}

func bitField[T int32 | uint32](x T, offset, width uint64) uint64 {
	switch offset, width = offset&31, width&31; {
	case width == 0:
		return 0
	case offset+width < 32:
		return uint64(x << (32 - offset - width) >> (32 - width))
	}
	return uint64(x >> offset)
}

type mediaCase struct {
	call string
	want func(a, b, c mediaInput) uint64
}

// mediaCases follow the extensions' texts. Only the low word counts of a result that is not in L().
func mediaCases() []mediaCase {
	type x = mediaInput
	cases := []mediaCase{
		{"amd_bitalign(U(a), U(b), U(c))", func(a, b, c x) uint64 { return (a.u()<<32 | b.u()) >> (c & 31) }},
		{"amd_bytealign(U(a), U(b), U(c))", func(a, b, c x) uint64 { return (a.u()<<32 | b.u()) >> (c & 3 * 8) }},
		{"amd_bfm(U(a), U(b))", func(a, b, _ x) uint64 { return (1<<(a&31) - 1) << (b & 31) }},
		{"amd_bfe(U(a), U(b), U(c))", func(a, b, c x) uint64 { return bitField(uint32(a), b.u(), c.u()) }},
		{"amd_bfe(I(a), U(b), U(c))", func(a, b, c x) uint64 { return bitField(a.i(), b.u(), c.u()) }},
		{"amd_bfe(I(a), 60u, 39u)", func(a, _, _ x) uint64 { return bitField(a.i(), 60, 39) }},
		{"amd_bfe(U(a), U(b), 32u)", func(_, _, _ x) uint64 { return 0 }},
		{"amd_lerp(U(a), U(b), U(c))", func(a, b, c x) (word uint64) {
			for shift := 0; shift < 32; shift += 8 {
				word |= uint64(a>>shift&255+b>>shift&255+c>>shift&1) / 2 << shift
			}
			return word
		}},
		{"amd_sad(U(a), U(b), U(c))", func(a, b, c x) uint64 { return absoluteDifferences(a.u(), b.u(), 8, false) + c.u() }},
		{"amd_sadhi(U(a), U(b), U(c))", func(a, b, c x) uint64 { return absoluteDifferences(a.u(), b.u(), 8, false)<<16 + c.u() }},
		{"amd_msad(U(a), U(b), U(c))", func(a, b, c x) uint64 { return absoluteDifferences(a.u(), b.u(), 8, true) + c.u() }},
		{"amd_sadw(U(a), U(b), U(c))", func(a, b, c x) uint64 { return absoluteDifferences(a.u(), b.u(), 16, false) + c.u() }},
		{"amd_sadd(U(a), U(b), U(c))", func(a, b, c x) uint64 { return absoluteDifferences(a.u(), b.u(), 32, false) + c.u() }},
		{"L(amd_qsad(a, U(b), c))", quadDifferences(false)},
		{"L(amd_mqsad(a, U(b), c))", quadDifferences(true)},
		{"amd_sad4((uint4)(U(a), U(b), U(c), 0), (uint4)(U(b), U(c), 0, U(a)), U(c))", func(a, b, c x) uint64 {
			words := []uint64{a.u(), b.u(), c.u(), 0, a.u()}
			for i := range 4 {
				c += x(absoluteDifferences(words[i], words[i+1], 8, false))
			}
			return uint64(c)
		}},
		{"amd_pack((float4)(F(a), F(b), 255.5f, F(c)))", func(a, b, c x) (word uint64) {
			for i, f := range []float32{a.f(), b.f(), 255.5, c.f()} {
				if f > 0 {
					word |= uint64(math.RoundToEven(float64(min(f, 255)))) << (8 * i)
				}
			}
			return word
		}},
	}
	for n := range 4 {
		cases = append(cases, mediaCase{fmt.Sprintf("amd_unpack%d(U(a))", n), func(a, _, _ x) uint64 { return uint64(math.Float32bits(float32(uint8(a >> (8 * n))))) }})
	}
	for rank, name := range []string{"amd_min3", "amd_median3", "amd_max3"} {
		cases = append(cases,
			mediaCase{name + "(U(a), U(b), U(c))", func(a, b, c x) uint64 { return slices.Sorted(slices.Values([]uint64{a.u(), b.u(), c.u()}))[rank] }},
			mediaCase{name + "(I(a), I(b), I(c))", func(a, b, c x) uint64 {
				return uint64(slices.Sorted(slices.Values([]int32{a.i(), b.i(), c.i()}))[rank])
			}},
			mediaCase{name + "(F(a), F(b), F(c))", func(a, b, c x) uint64 {
				// A NaN comes first, and only one argument is ever that.
				sorted := slices.Sorted(slices.Values([]float32{a.f(), b.f(), c.f()}))
				if math.IsNaN(float64(sorted[0])) {
					sorted[0] = sorted[1]
				}
				return uint64(math.Float32bits(sorted[rank]))
			}})
	}
	return cases
}

func mediaInputs(count int) []mediaInput {
	r, inputs := rand.New(rand.NewPCG(3, 4)), make([]mediaInput, 3*count)
	for i := range inputs {
		word, f := r.Uint32(), (float32(r.IntN(1200))-100)/4
		word = []uint32{word, word, word & r.Uint32() & 0xff00ffff, word &^ 0xff, word | 0xfffffe00, 0}[r.IntN(6)]
		if i%count%7 == i/count {
			f = float32(math.NaN())
		}
		inputs[i] = mediaInput(math.Float32bits(f))<<32 | mediaInput(word)
	}
	return inputs
}

func TestMediaFunctions(t *testing.T) {
	t.Parallel()
	widths, ways := []int{1, 3}, map[string]func(*testing.T) device{
		withClang22 + "--target=spirv64 -o k.spv":                       openCL,
		withClang22 + "-mcpu=gfx90a -o k.hsaco":                         emulated,
		withClang22 + "-march=sm_80 -cl-ext=+cl_amd_media_ops -o k.ptx": nvidia,
	}
	if readSettings(t).full {
		widths = append(widths, 2, 4, 8, 16)
		ways[withClang19+"-mcpu=gfx90a -o k.hsaco"], ways[withClang22+"-mcpu=gfx1100 --device-libs=libclc -o k.hsaco"] = emulated, emulated
		ways[withClang15+"-mcpu=gfx940 -O0 -o k.hsaco"], ways[withClang23+"-mcpu=gfx942 -o k.hsaco"] = emulated, emulated
		ways[withClang15+"-march=sm_80 -o k.ptx"], ways[withClang23+"--target=spirv64 -O0 -cl-std=CLC++ -o k.spv"] = nvidia, openCL
	}
	casesFor := func(width int) []mediaCase {
		return slices.DeleteFunc(mediaCases(), func(c mediaCase) bool { return width > 1 && strings.Contains(c.call, "4)(") })
	}
	var source strings.Builder
	source.WriteString("#define JOIN(a, b) a##b\n#define WIDE(name, n) JOIN(name, n)\n#define U(x) WIDE(convert_uint, N)(x)\n#define L(x) x\n" +
		"#define I(x) WIDE(as_int, N)(U(x))\n#define F(x) WIDE(as_float, N)(U(x >> 32))\n#define vload(i, p) (p)[i]\n#define vstore(x, i, p) (p)[i] = x\n")
	for _, width := range widths {
		n := ""
		if width > 1 {
			n = fmt.Sprint(width)
		}
		fmt.Fprintf(&source, "#undef N\n#define N %s\nkernel void k%d(global ulong *in, global ulong *out) {\n  size_t i = get_global_id(0);\n", n, width)
		fmt.Fprintf(&source, "  ulong%s a = vload%[1]s(i, in), b = vload%[1]s(i + %[2]d, in), c = vload%[1]s(i + 2 * %[2]d, in);\n", n, threads)
		for row, c := range casesFor(width) {
			if !strings.HasPrefix(c.call, "L(") {
				c.call = fmt.Sprintf("convert_ulong%s(as_uint%[1]s(%s))", n, c.call)
			}
			fmt.Fprintf(&source, "  vstore%s(%s, i + %d, out);\n", n, c.call, row*threads)
		}
		source.WriteString("}\n")
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "k.cl"), []byte(source.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	for command, on := range ways {
		k := loadKernels(t, on(t), folder, command+" k.cl")
		for _, width := range widths {
			count, cases := width*threads, casesFor(width)
			in := mediaInputs(count)
			out := runner.Elements[uint64](k.launch(fmt.Sprint("k", width), runner.Buffer(runner.Bytes(in)), make(runner.Buffer, 8*count*len(cases))).Memory[1])
			for row, c := range cases {
				for i, got := range out[row*count:][:count] {
					want := c.want(in[i], in[count+i], in[2*count+i])
					if !strings.HasPrefix(c.call, "L(") {
						want &= math.MaxUint32
					}
					if got != want {
						t.Errorf("%s: %s in %d lanes, of %#x, %#x and %#x: got %#x, want %#x", command, c.call, width, in[i], in[count+i], in[2*count+i], got, want)
						break
					}
				}
			}
		}
	}
}
