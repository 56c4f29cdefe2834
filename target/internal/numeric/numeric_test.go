package numeric

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	f16, f32, f64 = Format{Float, 16}, Format{Float, 32}, Format{Float, 64}
	i8, u8, i64   = Format{Signed, 8}, Format{Unsigned, 8}, Format{Signed, 64}
)

func formats() []Format {
	list := []Format{f16, f32, f64}
	for _, bits := range []int{1, 8, 16, 32, 64} {
		list = append(list, Format{Unsigned, bits}, Format{Signed, bits})
	}
	return list
}

// samples returns every value up to 16 bits. Beyond, it returns the neighbours of
// each power of two, and of each point where a narrower format would have a tie.
func samples(f Format) []uint64 {
	var list []uint64
	if f.Bits <= 16 {
		for v := range f.Mask() + 1 {
			list = append(list, v)
		}
		return list
	}
	around := func(v uint64) {
		for _, near := range []uint64{v - 1, v, v + 1} {
			list = append(list, near&f.Mask(), -near&f.Mask(), near&f.Mask()^f.SignBit())
		}
	}
	if f.Kind != Float {
		for top := range f.Bits {
			for _, below := range []int{0, 10, 11, 12, 23, 24, 25, 52, 53, 54} {
				tie := uint64(1) << top >> below
				around(1<<top + tie)
				around(1<<top + 3*tie)
				around(1<<top - tie)
			}
		}
	} else {
		for field := range 2*f.MaxExponent() + 2 {
			if e := field - f.MaxExponent(); (e < -152 || e > 129) && field > 1 && e < f.MaxExponent() {
				continue
			}
			power := uint64(field) << f.FractionBits()
			for _, below := range []int{0, 1, 2, 8, 11, 16, 24} {
				tie := uint64(1) << f.FractionBits() >> below
				around(power + tie)
				around(power - tie)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		list = append(list, random.Uint64()&f.Mask())
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// exact decodes a value without the package's help. It returns nil for NaN.
func exact(f Format, v uint64) *big.Float {
	x := 0.0
	switch {
	case f.Kind == Unsigned:
		return new(big.Float).SetUint64(v)
	case f.Kind == Signed:
		return new(big.Float).SetInt64(int64(v<<(64-f.Bits)) >> (64 - f.Bits))
	case f == f64:
		x = math.Float64frombits(v)
	case f == f32:
		x = float64(math.Float32frombits(uint32(v)))
	default:
		x = half(v)
	}
	if math.IsNaN(x) {
		return nil
	}
	return big.NewFloat(x)
}

func half(v uint64) float64 {
	sign, field, fraction := 1-2*float64(v>>15), int(v>>10&31), float64(v&1023)
	switch {
	case field == 0:
		return sign * math.Ldexp(fraction, -24)
	case field < 31:
		return sign * math.Ldexp(1024+fraction, field-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

func bigMode(r Rounding) big.RoundingMode {
	return [...]big.RoundingMode{
		ToNearestEven: big.ToNearestEven, TowardZero: big.ToZero, TowardPositive: big.ToPositiveInf, TowardNegative: big.ToNegativeInf,
	}[r]
}

// roundToUnit rounds x to a multiple of 2^unit, by adding a number whose last bit is worth that.
func roundToUnit(x *big.Float, unit int, r Rounding) *big.Float {
	bits := max(x.MantExp(nil)-unit, 0) + 2
	offset := new(big.Float).SetMantExp(big.NewFloat(float64(x.Sign())), unit+bits-1)
	sum := new(big.Float).SetPrec(uint(bits)).SetMode(bigMode(r)).Add(x, offset)
	sum.SetMode(big.ToNearestEven).Sub(sum, offset)
	if sum.Signbit() != x.Signbit() {
		sum.Neg(sum)
	}
	return sum
}

func wantFloat(x *big.Float, to Format, r Rounding) *big.Float {
	if x == nil || x.IsInf() || x.Sign() == 0 {
		return x
	}
	precision, greatest, leastUnit := 11, 65504.0, -24
	switch to {
	case f32:
		precision, greatest, leastUnit = 24, math.MaxFloat32, -149
	case f64:
		precision, greatest, leastUnit = 53, math.MaxFloat64, -1074
	}
	y := roundToUnit(x, max(x.MantExp(nil)-precision, leastUnit), r)
	if new(big.Float).Abs(y).Cmp(big.NewFloat(greatest)) <= 0 {
		return y
	}
	if r == TowardZero || r == TowardPositive && x.Sign() < 0 || r == TowardNegative && x.Sign() > 0 {
		return big.NewFloat(greatest * float64(x.Sign()))
	}
	return new(big.Float).SetInf(x.Signbit())
}

// wantInteger takes the source already rounded, or nil for NaN.
func wantInteger(n *big.Int, c Conversion, least, greatest *big.Int) (uint64, bool) {
	switch {
	case n == nil:
		return 0, c.Saturate
	case c.Saturate && n.Cmp(least) < 0:
		n = least
	case c.Saturate && n.Cmp(greatest) > 0:
		n = greatest
	case c.From.Kind == Float && (n.Cmp(least) < 0 || n.Cmp(greatest) > 0):
		return 0, false
	}
	if n.Sign() < 0 {
		return uint64(n.Int64()) << (64 - c.To.Bits) >> (64 - c.To.Bits), true
	}
	return n.Uint64() << (64 - c.To.Bits) >> (64 - c.To.Bits), true
}

func rounded(x *big.Float, r Rounding) *big.Int {
	switch {
	case x == nil:
		return nil
	case x.IsInf():
		return new(big.Int).Lsh(big.NewInt(int64(x.Sign())), 100)
	case !x.IsInt():
		x = roundToUnit(x, 0, r)
	}
	n, _ := x.Int(nil)
	return n
}

func bounds(f Format) (least, greatest *big.Int) {
	least, greatest = new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(f.Bits))
	if f.Kind == Signed {
		least.Neg(greatest.Rsh(greatest, 1))
	}
	return least, greatest.Sub(greatest, big.NewInt(1))
}

func same(a, b *big.Float) bool {
	return a == nil && b == nil || a != nil && b != nil && a.Cmp(b) == 0 && a.Signbit() == b.Signbit()
}

func TestConversionsAgainstBig(t *testing.T) {
	for _, from := range formats() {
		t.Run(from.String(), func(t *testing.T) {
			t.Parallel()
			values := samples(from)
			sources, integers := make([]*big.Float, len(values)), make([]*big.Int, len(values))
			for r := ToNearestEven; r <= TowardNegative; r++ {
				for i, v := range values {
					sources[i] = exact(from, v)
					integers[i] = rounded(sources[i], r)
				}
				for _, to := range formats() {
					compare(t, Conversion{from, to, r, false}, values, sources, integers)
					if to.Kind != Float {
						compare(t, Conversion{from, to, r, true}, values, sources, integers)
					}
				}
			}
		})
	}
}

func compare(t *testing.T, c Conversion, values []uint64, sources []*big.Float, integers []*big.Int) {
	least, greatest := bounds(c.To)
	holds := true
	for i, v := range values {
		got, defined := c.Apply(v)
		x := sources[i]
		switch {
		case c.To.Kind == Float:
			want := wantFloat(x, c.To, c.Rounding)
			if !defined || !same(exact(c.To, got), want) {
				t.Fatalf("%+v of %#x: got %#x, want %v", c, v, got, want)
			}
			holds = holds && same(x, want)
		case c.To.IsBool():
			if !defined || got > 1 || (got == 1) != (x == nil || x.Sign() != 0) {
				t.Fatalf("%+v of %#x: got %#x", c, v, got)
			}
		default:
			if want, wantDefined := wantInteger(integers[i], c, least, greatest); got != want || defined != wantDefined {
				t.Fatalf("%+v of %#x: got %#x, %t, want %#x, %t", c, v, got, defined, want, wantDefined)
			}
			holds = holds && c.From.Kind != Float && integers[i].Cmp(least) >= 0 && integers[i].Cmp(greatest) <= 0
		}
	}
	if !c.To.IsBool() && c.To.Holds(c.From) != holds {
		t.Errorf("%v.Holds(%v) should be %t", c.To, c.From, holds)
	}
}

func TestDefaultRoundingAndKnownValues(t *testing.T) {
	for _, tt := range []struct {
		from, to    Format
		value, want uint64
	}{
		{i64, f32, 1<<60 + 1<<36 + 1, 0x5d800001}, // through float64 it would be 0x5d800000
		{f32, i8, uint64(math.Float32bits(-2.75)), 0xfe},
		{i8, Format{Unsigned, 64}, 0xd1, 1<<64 - 47},
		{u8, i64, 0xd1, 0xd1},
		{f32, f16, 0xff802000, 0xfe01}, // a signalling NaN
	} {
		if got, ok := (Conversion{From: tt.from, To: tt.to}).Apply(tt.value); got != tt.want || !ok {
			t.Errorf("%v to %v of %#x: got %#x, %t, want %#x", tt.from, tt.to, tt.value, got, ok, tt.want)
		}
	}
}

func TestQuantizeToF16(t *testing.T) {
	values := samples(f32)
	for h := range uint64(1 << 16) {
		v := uint64(math.Float32bits(float32(half(h))))
		values = append(values, v, v+0xfff, v+0x1000, v+0x1001)
	}
	for _, v := range values {
		x := exact(f32, v)
		want := wantFloat(x, f16, ToNearestEven)
		if x != nil && new(big.Float).Abs(x).Cmp(big.NewFloat(0x1p-14)) < 0 {
			want = big.NewFloat(math.Copysign(0, 1-2*float64(v>>31)))
		}
		if got := QuantizeToF16(uint32(v)); !same(exact(f32, uint64(got)), want) {
			t.Fatalf("%#x: got %#x, want %v", v, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, tt := range []struct {
		f     Format
		text  string
		want  uint64
		fault string
	}{
		{Bool(), "true", 1, ""},
		{Bool(), "0", 0, ""},
		{Bool(), "2", 0, "neither true nor false"},
		{i8, "-47", 0xd1, ""},
		{i8, "-128", 0x80, ""},
		{i8, "010", 10, ""},
		{u8, "+0xFF", 255, ""},
		{i8, "128", 0, "not between -128 and 127"},
		{u8, "-1", 0, "not between 0 and 255"},
		{i64, "99999999999999999999", 0, "not between -9223372036854775808 and"},
		{i8, "2.5", 0, "not an integer"},
		{i8, "--1", 0, "not an integer"},
		{f32, "2.5", 0x40200000, ""},
		{f32, "-0.0e5", 0x80000000, ""},
		{f32, "-inf", 0xff800000, ""},
		{f16, "nan", 0x7e00, ""},
		{f16, "0x1p-24", 1, ""},
		{f16, "1.00048828125", 0x3c00, ""},                    // a tie
		{f16, "1.000488281250000000000000000001", 0x3c01, ""}, // which float64 takes for one
		{f16, "65519.99999999999999999999", 0x7bff, ""},
		{f16, "65520", 0, "not between -65504 and 65504"},
		{f64, "1e999", 0, "not between"},
		{f32, "1e-50", 0, "would become 0"},
		{f64, "1e-999999999", 0, "would become 0"},
		{f32, "true", 0, "not a number"},
	} {
		got, err := tt.f.Parse(tt.text)
		if got != tt.want || (err == nil) != (tt.fault == "") || err != nil && !strings.Contains(err.Error(), tt.fault) {
			t.Errorf("%v %q: got %#x, %v; want %#x, %q", tt.f, tt.text, got, err, tt.want, tt.fault)
		}
	}
}

func TestTextIsReadBack(t *testing.T) {
	for _, f := range formats() {
		for _, v := range samples(f) {
			if f.Kind == Float && f.Classify(v) == NaN {
				continue
			}
			if got, err := f.Parse(f.Text(v)); got != v || err != nil {
				t.Fatalf("%v %#x is %q, which gives %#x, %v", f, v, f.Text(v), got, err)
			}
		}
	}
}
