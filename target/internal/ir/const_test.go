package ir

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestEveryShortFloatWidensExactly(t *testing.T) {
	for bits := range uint64(1 << 16) {
		sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
		want := sign * math.Ldexp(1024+fraction, exponent-25)
		if exponent == 0 {
			want = sign * math.Ldexp(fraction, -24)
		}
		if got := widen(Half, bits); exponent < 31 && got != math.Float64bits(want) || narrow(Half, got) != bits {
			t.Fatalf("half %04X widens to %016X", bits, got)
		}
		if got := widen(BFloat, bits); got != widen(Float, bits<<16) || narrow(BFloat, got) != bits {
			t.Fatalf("bfloat %04X widens to %016X", bits, got)
		}
	}
}

func TestFloatsKeepTheirBits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for i := range 5000 {
		// The shift brings zeros and subnormal numbers.
		single, double := NewFloat(Float, uint64(random.Uint32()>>(i%33))), NewFloat(Double, random.Uint64()>>(i%65))
		if value := float64(math.Float32frombits(uint32(single.Bits))); !math.IsNaN(value) && widen(Float, single.Bits) != math.Float64bits(value) {
			t.Fatalf("float %08X widens wrongly", single.Bits)
		}
		for _, c := range []*Const{single, double} {
			text := string(appendFloat(nil, c))
			if back := parseFloat(c.Typ, text); back == nil || back.Bits != c.Bits {
				t.Fatalf("%s %X is printed as %s and read as %v", c.Typ, c.Bits, text, back)
			}
		}
	}
}

func TestInexactFloatsAreRefused(t *testing.T) {
	for _, literal := range []string{"65520.0", "65536.0", "0x3E60000000000000", "0x1", "0x7FF0000000000001", "0xH10000", "0xR0", "f0x10000", "+nan(0x200)", "1"} {
		if c := parseFloat(Half, literal); c != nil {
			t.Errorf("%s is read as the half %04X", literal, c.Bits)
		}
	}
}

func TestFloatsOfLLVM23(t *testing.T) {
	for literal, want := range map[string]uint64{
		"float f0x40490FDB": 0x40490FDB, "float 1.000000e-01": 0x3DCCCCCD, "float 1.401300e-45": 1, "float -0.000000e+00": 0x80000000,
		"float +inf": 0x7F800000, "half -inf": 0xFC00, "double +qnan": 0x7FF8 << 48, "float -nan(0x5)": 0xFFC00005, "half +snan(0x1)": 0x7C01,
		"half 9.997550e-02": 0x2E66, "half 5.960460e-08": 1, "half 6.550400e+04": 0x7BFF, "half 2049.0": 0x6800, "half 2051.0": 0x6802,
		"half 6.103e-05": 0x400, "half -0x1.8p0": 0xBE00, "bfloat 3.140630e+00": 0x4049, "double 1.000000e-01": 0x3FB999999999999A,
	} {
		if got := mustParse(t, "@g = global "+literal).Globals[0].Init.(*Const).Bits; got != want {
			t.Errorf("%s is read as %X", literal, got)
		}
	}
}

func TestIntegers(t *testing.T) {
	for _, c := range []struct {
		text   string
		bits   uint64
		signed int64
		wide   string
	}{
		{"i1 true", 1, -1, "<nil>"},
		{"i8 -47", 209, -47, "<nil>"},
		{"i8 257", 1, 1, "<nil>"},
		{"i16 s0x0F", 0xFFFF, -1, "<nil>"},
		{"i32 zeroinitializer", 0, 0, "<nil>"},
		{"i64 18446744073709551615", math.MaxUint64, -1, "<nil>"},
		{"i65 -2", math.MaxUint64 - 1, -2, "-2"},
		{"i65 18446744073709551617", 1, 1, "-18446744073709551615"},
		{"i128 u0x10000000000000002", 2, 2, "18446744073709551618"},
	} {
		got := mustParse(t, "@g = global "+c.text).Globals[0].Init.(*Const)
		if got.Kind != ConstInt || got.Bits != c.bits || got.Int64() != c.signed || got.Wide.String() != c.wide {
			t.Errorf("%s: got %+v", c.text, got)
		}
		if n, ok := IntValue(got); ok != (len(c.wide) < 10) || ok && n != c.signed {
			t.Errorf("%s: IntValue gives %d, %v", c.text, n, ok)
		}
	}
}

func TestMember(t *testing.T) {
	for text, want := range map[string]string{
		`[2 x i8] c"a\FF"`:          "i8 -1",
		"{i8, ptr} zeroinitializer": "ptr null",
		"{i8, half} poison":         "half poison",
		"<2 x i8> splat (i8 3)":     "i8 3",
		"<2 x i8> <i8 3, i8 undef>": "i8 undef",
	} {
		var p printer
		p.typed(mustParse(t, "@g = global "+text).Globals[0].Init.(*Const).Member(1))
		if string(p.out) != want {
			t.Errorf("%s: got %s, want %s", text, p.out, want)
		}
	}
}
