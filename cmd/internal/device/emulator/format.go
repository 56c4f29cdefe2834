package emulator

import (
	"math"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/half"
)

// A format is a type such as u32 or f16.
type format struct {
	kind byte // b, u, i or f; or m for a lane's bit of a mask
	bits int
}

var (
	b32 = format{'b', 32}
	f16 = format{'f', 16}
	f32 = format{'f', 32}
	f64 = format{'f', 64}
)

func parseFormat(word string) (format, bool) {
	bits, err := strconv.Atoi(word[1:])
	return format{word[0], bits}, err == nil && strings.ContainsAny(word[:1], "buifm")
}

func (f format) truncate(bits uint64) uint64 { return bits & (1<<uint(f.bits) - 1) }
func (f format) sign() uint64                { return 1 << uint(f.bits-1) }

func (f format) integer(bits uint64) int64 {
	if f.kind == 'i' {
		return int64(bits<<uint(64-f.bits)) >> uint(64-f.bits)
	}
	return int64(f.truncate(bits))
}

// limits is for integers of up to 32 bits.
func (f format) limits() (low, high int64) {
	if f.kind == 'i' {
		return -1 << (f.bits - 1), 1<<(f.bits-1) - 1
	}
	return 0, 1<<f.bits - 1
}

func (f format) saturate(n int64) int64 {
	low, high := f.limits()
	return min(max(n, low), high)
}

// fractionBits is for floats, as are the methods down to [format.class].
func (f format) fractionBits() uint {
	switch f.bits {
	case 16:
		return 10
	case 32:
		return 23
	}
	return 52
}

func (f format) smallestNormal() uint64 { return 1 << f.fractionBits() }
func (f format) infinity() uint64       { return f.sign() - f.smallestNormal() }
func (f format) quietBit() uint64       { return f.smallestNormal() / 2 }

// flush makes a denormal zero.
func (f format) flush(bits uint64) uint64 {
	if bits&f.infinity() == 0 {
		return bits & f.sign()
	}
	return bits
}

// class counts as v_cmp_class does: signalling and quiet NaN, then from minus infinity to minus zero, then back.
func (f format) class(bits uint64) uint64 {
	magnitude := bits & (f.sign() - 1)
	if magnitude > f.infinity() {
		return bit(magnitude&f.quietBit() != 0)
	}
	size := bit(magnitude > 0) + bit(magnitude >= f.smallestNormal()) + bit(magnitude == f.infinity())
	if bits&f.sign() != 0 {
		return 5 - size
	}
	return 6 + size
}

// value is exact, and keeps a NaN's sign and payload, so also whether it signals.
func (f format) value(bits uint64) float64 {
	switch {
	case f.kind != 'f':
		return float64(f.integer(bits))
	case f.bits == 64:
		return math.Float64frombits(bits)
	case bits&(f.sign()-1) > f.infinity():
		payload := bits & (f.smallestNormal() - 1) << (f64.fractionBits() - f.fractionBits())
		return math.Float64frombits(bit(bits&f.sign() != 0)<<63 | f64.infinity() | payload)
	case f.bits == 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return half.Value(uint16(bits))
}

// encode rounds to the nearest float, or towards zero to an integer, which it saturates. It makes a NaN quiet.
func (f format) encode(x float64) uint64 {
	switch {
	case f.kind != 'f' && math.IsNaN(x):
		return 0
	case f.kind != 'f':
		low, high := f.limits()
		return f.truncate(uint64(int64(min(max(x, float64(low)), float64(high)))))
	case math.IsNaN(x):
		payload := math.Float64bits(x) & (f64.smallestNormal() - 1) >> (f64.fractionBits() - f.fractionBits())
		return f.sign()*bit(math.Signbit(x)) | f.infinity() | f.quietBit() | payload
	case f.bits == 32:
		return uint64(math.Float32bits(float32(x)))
	case f.bits == 16:
		return uint64(half.Bits(x))
	}
	return math.Float64bits(x)
}

// A part is some bits of a register. The zero value is all of them.
type part struct{ shift, bits int }

var lowHalf, highHalf = part{0, 16}, part{16, 16}

func (p part) extract(value uint64, signed bool) uint64 {
	switch {
	case p.bits == 0:
		return value
	case signed:
		return uint64(format{'i', p.bits}.integer(value >> p.shift))
	}
	return format{'u', p.bits}.truncate(value >> p.shift)
}

func (p part) insert(whole, value uint64) uint64 {
	if p.bits == 0 {
		return value
	}
	mask := uint64(1<<p.bits-1) << p.shift
	return whole&^mask | value<<p.shift&mask
}

func bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
