package half

import (
	"math"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for bits, want := range map[uint16]float64{1: 0x1p-24, 0x400: 0x1p-14, 0x3C00: 1, 0xC100: -2.5, 0x7BFF: 65504, 0xFC00: math.Inf(-1)} {
		if got := Value(bits); got != want {
			t.Errorf("Value(%#x) = %v, want %v", bits, got, want)
		}
	}
	if !math.IsNaN(Value(Bits(math.NaN()))) {
		t.Error("NaN was lost")
	}
}

func TestRoundingAroundEveryValue(t *testing.T) {
	for bits := range uint16(infinity) {
		tie := (Value(bits) + min(Value(bits+1), 65536)) / 2
		for x, want := range map[float64]uint16{
			-Value(bits):               sign | bits,
			math.Nextafter(tie, 0):     bits,
			tie:                        bits + bits&1,
			math.Nextafter(tie, 2*tie): bits + 1,
		} {
			if got := Bits(x); got != want {
				t.Fatalf("Bits(%x) = %#x, want %#x", x, got, want)
			}
		}
	}
}
