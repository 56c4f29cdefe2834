package numeric

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Parse reads a value of f: true, false, 1 or 0 for a Boolean; an integer in
// decimal, or in hexadecimal after 0x; or a float as C writes it, inf or nan.
// A float is rounded to the nearest, but not as far as zero or infinity.
func (f Format) Parse(text string) (uint64, error) {
	switch {
	case f.Kind == Float:
		return f.parseFloat(text)
	case !f.IsBool():
		return f.parseInteger(text)
	case text == "true", text == "1":
		return 1, nil
	case text == "false", text == "0":
		return 0, nil
	}
	return 0, fmt.Errorf("%q is neither true nor false", text)
}

// ParseSignless is [Format.Parse], but gives a signed integer the range of an unsigned one too.
// The integers of LLVM, and those of OpenCL's SPIR-V, have no signedness.
func (f Format) ParseSignless(text string) (uint64, error) {
	value, err := f.Parse(text)
	outside, isOutside := errors.AsType[*RangeError](err)
	if !isOutside || f.Kind != Signed {
		return value, err
	}
	f.Kind = Unsigned
	if value, err := f.Parse(text); err == nil {
		return value, nil
	}
	outside.Greatest = f.Text(f.Mask())
	return 0, outside
}

// Text returns a value of f in a form that Parse reads.
func (f Format) Text(value uint64) string {
	switch {
	case f.Kind == Float:
		return strconv.FormatFloat(f.Float64(value), 'g', -1, max(f.Bits, 32))
	case f.IsBool():
		return strconv.FormatBool(value&1 != 0)
	case f.Kind == Signed:
		return strconv.FormatInt(f.Int64(value), 10)
	}
	return strconv.FormatUint(value&f.Mask(), 10)
}

func (f Format) parseInteger(text string) (uint64, error) {
	digits, negative := strings.CutPrefix(strings.ToLower(text), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	base := 10
	if rest, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = rest, 16
	}
	magnitude, err := strconv.ParseUint(digits, base, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("%q is not an integer", text)
	}
	if err != nil || magnitude > f.limit(negative) {
		return 0, &RangeError{text, f.Text(-f.limit(true)), f.Text(f.limit(false))}
	}
	if negative {
		magnitude = -magnitude
	}
	return magnitude & f.Mask(), nil
}

// RangeError reports a number that a format does not reach.
type RangeError struct{ Text, Least, Greatest string }

func (e *RangeError) Error() string {
	return fmt.Sprintf("%s is not between %s and %s", e.Text, e.Least, e.Greatest)
}

func (f Format) parseFloat(text string) (uint64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	if err == nil && (math.IsInf(x, 0) || math.IsNaN(x)) {
		return f.FromFloat64(x), nil
	}
	if f.Bits < 64 && err == nil && x != 0 {
		x = roundToOdd(x, text)
	}
	value := f.FromFloat64(x)
	switch class := f.Classify(value); {
	case class == Infinite:
		greatest := f.Text(f.infinity() - 1)
		return 0, &RangeError{text, "-" + greatest, greatest}
	case class == Zero && !isZeroLiteral(text):
		return 0, fmt.Errorf("%s would become 0: the least magnitude is %s", text, f.Text(1))
	}
	return value, nil
}

// roundToOdd moves x, the float64 nearest to text, to the neighbour of text whose
// last bit is set, unless x is exact. Rounding that again to a narrower format
// gives the same as rounding text itself.
func roundToOdd(x float64, text string) float64 {
	exact, ok := new(big.Rat).SetString(text)
	if !ok || math.Float64bits(x)&1 != 0 {
		return x
	}
	if direction := exact.Cmp(new(big.Rat).SetFloat64(x)); direction != 0 {
		return math.Nextafter(x, math.Inf(direction))
	}
	return x
}

func isZeroLiteral(text string) bool {
	text = strings.ToLower(text)
	marker := "e"
	if strings.Contains(text, "x") {
		marker = "p"
	}
	significand, _, _ := strings.Cut(text, marker)
	return strings.Trim(significand, "+-.0x_") == ""
}
