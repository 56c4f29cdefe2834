package ir

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// The text gives a float as the double of equal value, in decimal or hexadecimal, or as its own
// encoding after a letter. LLVM 23 reads those too, so only they are printed.
// Conversions work on bits, since the processor's would quieten a NaN.

const (
	doubleFraction = 52
	doubleBias     = 1023
	doubleSpecial  = 0x7FF // the exponent of infinities and NaNs
)

// floatFormat returns the widths of a type's exponent and fraction, and the letter of its literals.
func floatFormat(t *Type) (exponent, fraction int, letter string) {
	switch t {
	case Half:
		return 5, 10, "H"
	case BFloat:
		return 8, 7, "R"
	case Float:
		return 8, 23, ""
	case FP128:
		return 15, 112, "L"
	}
	return 11, doubleFraction, ""
}

// parseFloat returns nil if the literal is malformed. As in LLVM 23, a decimal is rounded to the type,
// while the type must hold the bits of a double exactly.
func parseFloat(t *Type, literal string) *Const {
	_, _, letter := floatFormat(t)
	if digits, ok := strings.CutPrefix(literal, "f0x"); ok {
		return parseEncoding(t, digits)
	}
	digits, isBits := strings.CutPrefix(literal, "0x")
	if own, ok := strings.CutPrefix(digits, letter); isBits && ok && letter != "" {
		if t == FP128 && len(own) == 32 {
			own = own[16:] + own[:16] // the low half comes first
		}
		return parseEncoding(t, own)
	}
	if !isBits || strings.Contains(digits, ".") {
		return parseValue(t, literal)
	}
	double, err := strconv.ParseUint(digits, 16, 64)
	if err != nil || t == FP128 || widen(t, narrow(t, double)) != double {
		return nil
	}
	return NewFloat(t, narrow(t, double))
}

func parseEncoding(t *Type, digits string) *Const {
	encoding, ok := new(big.Int).SetString(digits, 16)
	if !ok || digits[0] < '0' || encoding.BitLen() > t.Bits {
		return nil
	}
	return encoded(t, encoding)
}

func encoded(t *Type, encoding *big.Int) *Const {
	c := NewFloat(t, lowBits(encoding))
	if c.Wide != nil {
		c.Wide = encoding
	}
	return c
}

// parseValue reads 1.5e+00, 0x1.8p0, +inf, +qnan, +nan(0x1) or +snan(0x1).
func parseValue(t *Type, literal string) *Const {
	exponentBits, fractionBits, _ := floatFormat(t)
	magnitude := strings.TrimLeft(literal, "+-")
	special, payload, _ := strings.Cut(strings.TrimSuffix(magnitude, ")"), "(")
	encoding := new(big.Int)
	switch special {
	case "inf", "qnan", "nan", "snan":
		if _, ok := encoding.SetString(cmp.Or(payload, "0"), 0); !ok || encoding.Sign() < 0 || encoding.BitLen() >= fractionBits {
			return nil
		}
		if special == "qnan" || special == "nan" {
			encoding.SetBit(encoding, fractionBits-1, 1)
		}
		encoding.Or(encoding, new(big.Int).Lsh(big.NewInt(1<<exponentBits-1), uint(fractionBits)))
	default:
		encoding = rounded(t, magnitude)
		overflows := encoding == nil || new(big.Int).Rsh(encoding, uint(fractionBits)).Int64() == 1<<exponentBits-1
		if overflows || !strings.Contains(magnitude, ".") {
			return nil
		}
	}
	if literal[0] == '-' {
		encoding.SetBit(encoding, t.Bits-1, 1)
	}
	return encoded(t, encoding)
}

// rounded returns the encoding that is nearest to a number without a sign, or nil if that is far too large.
func rounded(t *Type, number string) *big.Int {
	exponentBits, fractionBits, _ := floatFormat(t)
	if t == Float || t == Double {
		value, err := strconv.ParseFloat(number, t.Bits)
		if err != nil {
			return nil
		}
		return new(big.Int).SetUint64(narrow(t, math.Float64bits(value)))
	}
	const enough = 512 // bits, so that the second rounding is as good as the only one
	value, _, err := big.ParseFloat(number, 0, enough, big.ToNearestEven)
	if err != nil || value.IsInf() {
		return nil
	}
	if value.Sign() == 0 {
		return new(big.Int)
	}
	// The leading bit of the significand carries into the exponent, which a subnormal has as 0.
	least := 2 - 1<<(exponentBits-1)
	exponent := max(value.MantExp(nil)-1, least)
	if exponent > 1-least {
		return nil
	}
	scaled := value.SetMantExp(value, fractionBits-exponent)
	significand, _ := scaled.Int(nil)
	if rest := scaled.Sub(scaled, new(big.Float).SetInt(significand)).Cmp(big.NewFloat(0.5)); rest > 0 || rest == 0 && significand.Bit(0) == 1 {
		significand.Add(significand, big.NewInt(1))
	}
	return significand.Add(significand, new(big.Int).Lsh(big.NewInt(int64(exponent-least)), uint(fractionBits)))
}

// narrow returns the encoding of a double in a type. It is right only if the type holds that value.
func narrow(t *Type, double uint64) uint64 {
	exponentBits, fractionBits, _ := floatFormat(t)
	special := 1<<exponentBits - 1
	exponent, fraction := int(double>>doubleFraction&doubleSpecial), double&(1<<doubleFraction-1)
	switch rebased := exponent - doubleBias + special/2; {
	case exponent == 0:
	case exponent == doubleSpecial || rebased >= special:
		exponent = special
	case rebased <= 0:
		exponent, fraction = 0, (1<<doubleFraction|fraction)>>(1-rebased)
	default:
		exponent = rebased
	}
	return double>>63<<(t.Bits-1) | uint64(exponent)<<fractionBits | fraction>>(doubleFraction-fractionBits)
}

// widen returns the double that equals an encoding in a type.
func widen(t *Type, encoding uint64) uint64 {
	exponentBits, fractionBits, _ := floatFormat(t)
	special := 1<<exponentBits - 1
	exponent, fraction := int(encoding>>fractionBits)&special, encoding<<(64-fractionBits)
	switch {
	case t == Double:
		return encoding
	case exponent == special:
		exponent = doubleSpecial
	case exponent > 0:
		exponent += doubleBias - special/2
	case fraction != 0:
		zeros := bits.LeadingZeros64(fraction)
		exponent, fraction = doubleBias-special/2-zeros, fraction<<(zeros+1)
	}
	return encoding>>(t.Bits-1)<<63 | uint64(exponent)<<doubleFraction | fraction>>(64-doubleFraction)
}

func appendFloat(b []byte, c *Const) []byte {
	switch _, _, letter := floatFormat(c.Typ); {
	case c.Typ == FP128:
		return fmt.Appendf(b, "0x%s%016X%016X", letter, c.Bits, new(big.Int).Rsh(c.Wide, 64))
	case letter != "":
		return fmt.Appendf(b, "0x%s%04X", letter, c.Bits)
	}
	double := widen(c.Typ, c.Bits)
	if value := math.Float64frombits(double); !math.IsInf(value, 0) {
		decimal := strconv.FormatFloat(value, 'e', 6, 64)
		if back, err := strconv.ParseFloat(decimal, 64); err == nil && back == value {
			return append(b, decimal...)
		}
	}
	return fmt.Appendf(b, "0x%016X", double)
}
