package mangle

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	float4       = Type{Base: Float, Lanes: 4}
	integer      = Type{Base: Int}
	order, scope = Type{Base: MemoryOrder}, Type{Base: MemoryScope}
)

var examples = []struct {
	mangled string
	want    Func
}{
	{"_Z12get_work_dimv", Func{Name: "get_work_dim"}},
	{"_Z3madDv4_fS_S_", Func{Name: "mad", Params: []Type{float4, float4, float4}}},
	{"_Z5fractDv4_fPS_", Func{Name: "fract", Params: []Type{float4, {Base: Float, Lanes: 4, Pointer: true}}}},
	{"_Z5fractDv4_fPU3AS0S_", Func{Name: "fract", Params: []Type{float4, float4.In(0)}}},
	{"_Z1fPU5AS270rVKDhz", Func{Name: "f", Variadic: true, Params: []Type{Type{Base: Half, Const: true, Volatile: true, Restrict: true}.In(270)}}},
	{"_Z1fz", Func{Name: "f", Variadic: true}},
	{"_Z1fPvS0_", Func{Name: "f", Params: []Type{{Base: Void, Pointer: true}, {Base: Void, Pointer: true}}}},
	{"_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", Func{Name: "read_imagef", Params: []Type{
		{Base: Image{Dimensions: 2, Access: ReadOnly}.Base()}, {Base: Sampler}, {Base: Int, Lanes: 2},
	}}},
	{"_Z3casPVU7_AtomiciPii12memory_orderS4_12memory_scope", Func{Name: "cas", Params: []Type{
		{Base: Int, Atomic: true, Pointer: true, Volatile: true}, {Base: Int, Pointer: true}, integer, order, order, scope,
	}}},
}

func TestExamples(t *testing.T) {
	for _, c := range examples {
		got, ok := Parse(c.mangled)
		if diff := cmp.Diff(c.want, got); !ok || diff != "" {
			t.Errorf("Parse(%s): %v\n%s", c.mangled, ok, diff)
		}
		if got := c.want.String(); got != c.mangled {
			t.Errorf("got %s, want %s", got, c.mangled)
		}
	}
}

func TestOtherNamesAreRefused(t *testing.T) {
	for _, name := range append(strings.Fields(`printf _Z _Z0v _Z3sin _Z4sin _Z03sinf _Z99999999999999999999f _Z3sinf.1 _ZL3sinf _ZN2cl3sinEf
		_Z1fIiEvT_ _Z1f3Foo _Z1fRi _Z1fPPi _Z1fPiPS0_ _Z1fPiS_ _Z1fKi _Z1fP _Z1fPKVi _Z1fvi _Z1fiv _Z1fzi _Z1fS_ _Z1fDv2_iS0_ _Z1fDv2_iS
		_Z1fDv2_iDv3_iS00_ _Z1fDv2_iSt_ _Z1fDv0_i _Z1fDv2i _Z1fDv2_ _Z1fDv2_v _Z1fDv2_Dv2_i _Z1fPU8CLglobali _Z1fPU2ASi _Z1fPU4AS01i _Z1fPU4AS1xi
		_Z1fU7_Atomicv _Z1fU7_AtomicU7_Atomici _Z1fU7_AtomiciU7_AtomicS_ _Z1f20ocl_event`),
		"", "_Z1f"+strings.Repeat("P", 1<<20), "_Z1f"+strings.Repeat("i", maxParams+1)) {
		if f, ok := Parse(name); ok {
			t.Errorf("%.40s parsed as %+v", name, f)
		}
	}
}

func TestImages(t *testing.T) {
	for base, want := range map[Base]Image{
		"ocl_image1d_buffer_wo":           {Dimensions: 1, Buffer: true, Access: WriteOnly},
		"ocl_image2d_array_msaa_depth_ro": {Dimensions: 2, Array: true, MSAA: true, Depth: true, Access: ReadOnly},
		"ocl_image3d_rw":                  {Dimensions: 3, Access: ReadWrite},
		"ocl_image4d_ro":                  {},
		"ocl_image2d_xx":                  {},
		"ocl_image2d_depth_array_ro":      {},
		"ocl_image":                       {},
		Sampler:                           {},
	} {
		if got, ok := base.Image(); got != want || ok != (want != Image{}) {
			t.Errorf("%s: got %+v, %v", base, got, ok)
		}
	}
}

// requireStable checks that whatever parses has a name that means the same.
func requireStable(t *testing.T, name string) {
	if f, ok := Parse(name); ok {
		if again, ok := Parse(f.String()); !ok || !cmp.Equal(f, again) {
			t.Fatalf("%q is written as %q, which means something else", name, f)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range examples {
		f.Add(c.mangled)
	}
	f.Fuzz(requireStable)
}

func TestRandomNames(t *testing.T) {
	pieces := strings.Fields("P P U3AS1 U3AS0 K V r U7_Atomic Dv4_ Dv f i v z Dh S_ S0_ S1_ S2_ S 9ocl_event 12memory_order 1 _")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200000 {
		name := "_Z1f"
		for range random.IntN(8) {
			name += pieces[random.IntN(len(pieces))]
		}
		requireStable(t, name)
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Parse("_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i")
	}
}
