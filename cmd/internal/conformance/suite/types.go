package suite

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/tricc/tricc/cmd/internal/device/half"
)

// A Scalar is one of OpenCL C's arithmetic types.
type Scalar uint8

// Each unsigned type follows its signed one.
const (
	Char Scalar = iota
	Uchar
	Short
	Ushort
	Int
	Uint
	Long
	Ulong
	Half
	Float
	Double
)

var scalars = [...]struct {
	name     string
	size     int
	fraction int // bits after the binary point
}{
	{"char", 1, 0}, {"uchar", 1, 0}, {"short", 2, 0}, {"ushort", 2, 0},
	{"int", 4, 0}, {"uint", 4, 0}, {"long", 8, 0}, {"ulong", 8, 0},
	{"half", 2, 10}, {"float", 4, 23}, {"double", 8, 52},
}

func (s Scalar) String() string { return scalars[s].name }

// Size is in bytes.
func (s Scalar) Size() int { return scalars[s].size }

// Bits is the size in bits.
func (s Scalar) Bits() int { return 8 * s.Size() }

// IsFloat reports half, float and double.
func (s Scalar) IsFloat() bool { return s >= Half }

// IsSigned reports the signed integers.
func (s Scalar) IsSigned() bool { return !s.IsFloat() && s%2 == 0 }

// Signed returns the signed integer of the same size.
func (s Scalar) Signed() Scalar {
	if s.IsFloat() {
		return Short + 2*(s-Half)
	}
	return s &^ 1
}

// Unsigned returns the unsigned integer of the same size.
func (s Scalar) Unsigned() Scalar { return s.Signed() + 1 }

// Limits returns an integer type's smallest value, and one more than its largest.
func (s Scalar) Limits() (low, beyond float64) {
	if s.IsSigned() {
		return -math.Ldexp(1, s.Bits()-1), math.Ldexp(1, s.Bits()-1)
	}
	return 0, math.Ldexp(1, s.Bits())
}

// Epsilon is the distance from 1 to a floating type's next value.
func (s Scalar) Epsilon() float64 { return math.Ldexp(1, -scalars[s].fraction) }

// By returns the vector of a width, or the scalar itself for 1.
func (s Scalar) By(width int) Type { return Type{s, width} }

// A Type is a scalar or a vector.
type Type struct {
	Scalar Scalar
	Width  int
}

func (t Type) String() string { return t.Scalar.String() + t.Suffix() }

// Suffix is the width as names spell it: nothing for a scalar.
func (t Type) Suffix() string {
	if t.Width == 1 {
		return ""
	}
	return strconv.Itoa(t.Width)
}

// Size is in bytes. A vector of three has the size of four.
func (t Type) Size() int {
	if t.Width == 3 {
		return 4 * t.Scalar.Size()
	}
	return t.Width * t.Scalar.Size()
}

// A Value is one number.
type Value struct {
	Scalar Scalar
	Bits   uint64
}

// FromBits drops the bits that the type has no room for.
func (s Scalar) FromBits(bits uint64) Value { return Value{s, bits & (1<<s.Bits() - 1)} }

// FromFloat rounds to the nearest value of a floating type, and wraps into an integer type.
func (s Scalar) FromFloat(x float64) Value {
	switch s {
	case Half:
		return Value{s, uint64(half.Bits(x))}
	case Float:
		return Value{s, uint64(math.Float32bits(float32(x)))}
	case Double:
		return Value{s, math.Float64bits(x)}
	}
	return s.FromBits(uint64(int64(x)))
}

// Int returns the bits, extended by their sign.
func (v Value) Int() int64 {
	unused := 64 - v.Scalar.Bits()
	return int64(v.Bits<<unused) >> unused
}

// Float returns the number, which is exact for all but large 64-bit integers.
func (v Value) Float() float64 {
	switch {
	case v.Scalar == Half:
		return half.Value(uint16(v.Bits))
	case v.Scalar == Float:
		return float64(math.Float32frombits(uint32(v.Bits)))
	case v.Scalar == Double:
		return math.Float64frombits(v.Bits)
	case v.Scalar.IsSigned():
		return float64(v.Int())
	}
	return float64(v.Bits)
}

func (v Value) String() string {
	switch {
	case v.Scalar.IsFloat():
		return fmt.Sprintf("%s (%#x)", strconv.FormatFloat(v.Float(), 'g', -1, max(32, v.Scalar.Bits())), v.Bits)
	case v.Scalar.IsSigned():
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Bits, 10)
}

func (s Scalar) load(memory []byte) Value {
	var word [8]byte
	copy(word[:], memory[:s.Size()])
	return Value{s, binary.LittleEndian.Uint64(word[:])}
}

func (v Value) store(memory []byte) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], v.Bits)
	copy(memory, word[:v.Scalar.Size()])
}
