package layout

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/half"
)

// A Class is how bits are read. Its value is the letter that NumPy has for it too.
type Class byte

// The classes.
const (
	Signed   Class = 'i'
	Unsigned Class = 'u'
	Float    Class = 'f'
)

// A Scalar is a type of number. A value of it is held as its bits, in the low end of a uint64.
type Scalar struct {
	Class Class
	Size  int
}

// Byte is the type of raw memory.
var Byte = Scalar{Unsigned, 1}

func (s Scalar) String() string { return fmt.Sprintf("%c%d", s.Class, 8*s.Size) }

// Resembles reports whether two types differ in signedness at most, which not every format records.
func (s Scalar) Resembles(other Scalar) bool {
	return s.Size == other.Size && (s.Class == Float) == (other.Class == Float)
}

// Load reads the value at the start of some memory.
func (s Scalar) Load(memory []byte) uint64 {
	var word [8]byte
	copy(word[:], memory[:s.Size])
	return binary.LittleEndian.Uint64(word[:])
}

// Store writes a value to the start of some memory.
func (s Scalar) Store(memory []byte, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(memory[:s.Size], word[:])
}

// Mask has each of the type's bits set.
func (s Scalar) Mask() uint64 { return math.MaxUint64 >> (64 - 8*s.Size) }

// SignBit is the highest of the type's bits.
func (s Scalar) SignBit() uint64 { return 1 << (8*s.Size - 1) }

// Int extends a signed integer.
func (s Scalar) Int(bits uint64) int64 { return int64(bits^s.SignBit()) - int64(s.SignBit()) }

// Extremes returns the least and the greatest integer of the type.
func (s Scalar) Extremes() (least, most uint64) {
	if s.Class == Signed {
		return s.SignBit(), s.SignBit() - 1
	}
	return 0, s.Mask()
}

// Float is exact, except for an integer beyond 2^53.
func (s Scalar) Float(bits uint64) float64 {
	switch {
	case s.Class == Signed:
		return float64(s.Int(bits))
	case s.Class == Unsigned:
		return float64(bits)
	case s.Size == 2:
		return half.Value(uint16(bits))
	case s.Size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Round returns the nearest float of the type.
func (s Scalar) Round(x float64) uint64 {
	switch s.Size {
	case 2:
		return uint64(half.Bits(x))
	case 4:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// Format gives the shortest text that [Scalar.Parse] reads as the same value.
func (s Scalar) Format(bits uint64) string {
	x := s.Float(bits)
	switch {
	case s.Class == Signed:
		return strconv.FormatInt(s.Int(bits), 10)
	case s.Class == Unsigned:
		return strconv.FormatUint(bits, 10)
	case math.IsNaN(x) || math.IsInf(x, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
	}
	notation := byte('f')
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e10) {
		notation = 'e'
	}
	if s.Size > 2 {
		return strconv.FormatFloat(x, notation, -1, 8*s.Size)
	}
	for digits := 0; ; digits++ {
		text := strconv.FormatFloat(x, notation, digits, 64)
		if again, _ := strconv.ParseFloat(text, 64); s.Round(again) == bits {
			return text
		}
	}
}

// Parse reads a number, and refuses one that the type cannot hold. A whole number in hexadecimal gives the bits themselves.
func (s Scalar) Parse(text string) (uint64, error) {
	lower := strings.ToLower(text)
	if digits, isHex := strings.CutPrefix(lower, "0x"); isHex {
		if bits, err := strconv.ParseUint(digits, 16, 8*s.Size); err == nil {
			return bits, nil
		} else if errors.Is(err, strconv.ErrRange) {
			return 0, fmt.Errorf("%s has more than the %d bits of %s", text, 8*s.Size, s)
		}
	}
	if s.Class == Float {
		return s.parseFloat(text)
	}
	n, isWhole := parseWhole(lower)
	switch {
	case !isWhole:
		return 0, fmt.Errorf("%q is not a whole number, which %s needs", text, s)
	case s.Class == Signed && n.IsInt64() && s.Int(uint64(n.Int64())&s.Mask()) == n.Int64():
		return uint64(n.Int64()) & s.Mask(), nil
	case s.Class == Unsigned && n.IsUint64() && n.Uint64() <= s.Mask():
		return n.Uint64(), nil
	}
	least, most := s.Extremes()
	return 0, fmt.Errorf("%s is outside the range of %s, %s to %s", text, s, s.Format(least), s.Format(most))
}

// parseWhole also takes 1e6, and 2.000e+00 as numpy.savetxt writes it.
func parseWhole(text string) (*big.Int, bool) {
	switch text {
	case "false":
		text = "0"
	case "true":
		text = "1"
	}
	if n, ok := new(big.Int).SetString(text, 10); ok {
		return n, true
	}
	const longestExponent = 3
	_, exponent, _ := strings.Cut(text, "e")
	if strings.Trim(text, "0123456789+-.e") != "" || len(exponent) > longestExponent {
		return nil, false
	}
	exact, ok := new(big.Rat).SetString(text)
	if !ok || !exact.IsInt() {
		return nil, false
	}
	return exact.Num(), true
}

func (s Scalar) parseFloat(text string) (uint64, error) {
	x, err := strconv.ParseFloat(text, max(8*s.Size, 32))
	if errors.Is(err, strconv.ErrSyntax) { // perhaps with C's suffix
		x, err = strconv.ParseFloat(strings.TrimSuffix(text, "f"), max(8*s.Size, 32))
	}
	bits := s.Round(x)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%q is not a number", text)
	case err != nil || math.IsInf(s.Float(bits), 0) && !math.IsInf(x, 0):
		return 0, fmt.Errorf("%s is too large for %s; for an infinity, write inf", text, s)
	case math.IsNaN(x):
		return s.Round(math.Float64frombits(0x7FF8 << 48)), nil // C's, which unlike Go's has no payload
	}
	return bits, nil
}

// Convert rounds to a float, and refuses any other change of value.
func (s Scalar) Convert(from Scalar, bits uint64) (uint64, error) {
	switch x := from.Float(bits); {
	case s == from:
		return bits, nil
	case s.Class == Float && math.IsInf(s.Float(s.Round(x)), 0) == math.IsInf(x, 0):
		return s.Round(x), nil
	case s.Class != Float && x == math.Trunc(x) && math.Abs(x) < 1<<53 && (x >= 0 || s.Class == Signed):
		if narrow := uint64(int64(x)) & s.Mask(); s.Float(narrow) == x {
			return narrow, nil
		}
	case s.Class != Float && from.Class == Float && x == math.Trunc(x):
		return s.Parse(strconv.FormatFloat(x, 'f', 0, 64))
	}
	return s.Parse(from.Format(bits))
}
