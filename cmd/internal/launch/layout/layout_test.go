package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWhatIsPrintedReadsBack(t *testing.T) {
	source := rand.NewPCG(1, 2)
	for _, row := range scalars {
		least, most := row.Extremes()
		values := []uint64{0, 1, least, most, row.SignBit()}
		for range 3000 {
			values = append(values, source.Uint64()&row.Mask())
		}
		for _, bits := range values {
			text := row.Format(bits)
			if again, err := row.Parse(text); err != nil || again != bits && !math.IsNaN(row.Float(bits)) {
				t.Fatalf("%s: %#x is printed as %s, and read as %#x, %v", row.Scalar, bits, text, again, err)
			}
		}
	}
}

func TestSpeltNamesReadBack(t *testing.T) {
	source := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var fields []Field
		end := 0
		for range 1 + source.IntN(5) {
			s := scalars[source.IntN(len(scalars))].Scalar
			fields = append(fields, Field{s, roundUp(end+source.IntN(3)*source.IntN(8), s.Size)})
			end = fields[len(fields)-1].Offset + s.Size
		}
		want := Spelt(fields, roundUp(end, 16))
		if got, _, err := Parse(want.Name); err != nil || got.Size != want.Size || !slices.Equal(got.Fields, want.Fields) {
			t.Fatalf("%v is read as %v, %v", want, got, err)
		}
	}
}

func TestConvertKeepsWideIntegers(t *testing.T) {
	i64, u64, f64 := Scalar{Signed, 8}, Scalar{Unsigned, 8}, Scalar{Float, 8}
	if got, err := u64.Convert(i64, math.MaxInt64); got != math.MaxInt64 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	if got, err := u64.Convert(f64, math.Float64bits(1<<63)); got != 1<<63 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	for _, x := range []float64{1 << 63, math.Inf(1), math.NaN()} {
		if got, err := i64.Convert(f64, math.Float64bits(x)); err == nil {
			t.Errorf("%v has become %d", x, got)
		}
	}
}
