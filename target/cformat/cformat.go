// Package cformat formats as printf does in the GNU C library on a 64-bit host, where the GPUs' runtimes call it.
package cformat

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// An Argument is [Bits] or [Text].
type Argument interface{ isArgument() }

// Bits are those of an integer, a pointer or a double.
type Bits uint64

// Text is what a pointer for %s points to.
type Text string

func (Bits) isArgument() {}
func (Text) isArgument() {}

// maxWidth keeps a stray width or precision from taking all memory.
const maxWidth = 1 << 20

var conversionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)%(?:1\$)?([-+ #0']*)(\*|\d*)(\.\*|\.\d*)?(hh|h|ll|l|j|z|t)?(.?)`)
})

// Sprintf fails where C's behaviour is undefined, and for %n. Of POSIX's numbered arguments it knows %1$, for a format with only one.
func Sprintf(format string, args ...Argument) (text string, err error) {
	text = conversionPattern().ReplaceAllStringFunc(format, func(spelling string) string {
		if spelling == "%%" {
			return "%"
		}
		count := strings.Count(spelling, "*") + 1
		part, ok := "", count <= len(args)
		if ok {
			part, ok = convert(conversionPattern().FindStringSubmatch(spelling), args[:count])
			args = args[count:]
		}
		if !ok {
			err = fmt.Errorf("printf cannot convert its argument by %q", spelling)
		}
		return part
	})
	return text, err
}

type conversion struct {
	flags            string
	width, precision int // the latter is negative if there is none
	verb             string
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

func convert(parts []string, args []Argument) (string, bool) {
	number := func(digits string) int {
		if digits == "*" {
			bits, _ := args[0].(Bits)
			args = args[1:]
			return int(int32(bits))
		}
		n, _ := strconv.Atoi(digits)
		return n
	}
	c := conversion{flags: parts[1], width: number(parts[2]), precision: -1, verb: parts[5]}
	if c.width < 0 {
		c.flags, c.width = c.flags+"-", -c.width
	}
	if parts[3] != "" {
		c.precision = number(parts[3][1:])
	}
	bits, isBits := args[0].(Bits)
	text, _ := args[0].(Text)
	switch {
	case max(c.width, c.precision) > maxWidth || c.verb == "":
	case c.verb == "s" && bits == 0:
		if isBits && (c.precision < 0 || c.precision >= len("(null)")) {
			text = "(null)"
		}
		if c.precision >= 0 {
			text = text[:min(c.precision, len(text))]
		}
		return c.pad("", string(text), false), true
	case !isBits:
	case c.verb == "c":
		return c.pad("", string([]byte{byte(bits)}), false), true
	case c.verb == "p" && bits == 0:
		return c.pad("", "(nil)", false), true
	case c.verb == "p":
		c.flags += "#"
		return c.integer(uint64(bits), 0), true
	case strings.ContainsAny(c.verb, "diouxX"):
		return c.integer(uint64(bits), map[string]int{"hh": 56, "h": 48, "": 32}[parts[4]]), true
	case strings.ContainsAny(c.verb, "fFeEgGaA"):
		return c.float(math.Float64frombits(uint64(bits))), true
	}
	return "", false
}

// pad puts any zeros between the prefix and the digits.
func (c conversion) pad(prefix, digits string, takesZeros bool) string {
	if strings.ContainsAny(c.verb, "XFEGA") {
		prefix, digits = strings.ToUpper(prefix), strings.ToUpper(digits)
	}
	switch room := max(0, c.width-len(prefix)-len(digits)); {
	case c.has("-"):
		return prefix + digits + strings.Repeat(" ", room)
	case c.has("0") && takesZeros:
		return prefix + strings.Repeat("0", room) + digits
	default:
		return strings.Repeat(" ", room) + prefix + digits
	}
}

func (c conversion) sign(isNegative bool) string {
	switch {
	case isNegative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

// integer drops so many high bits.
func (c conversion) integer(bits uint64, unused int) string {
	n, base, prefix := bits<<unused>>unused, 16, ""
	switch c.verb {
	case "d", "i":
		signed := int64(bits<<unused) >> unused
		n, base, prefix = uint64(max(signed, -signed)), 10, c.sign(signed < 0)
	case "u":
		base = 10
	case "o":
		base = 8
	case "p":
		prefix = c.sign(false)
	}
	digits := strconv.FormatUint(n, base)
	if n == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
	if c.has("#") && base == 8 && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	} else if c.has("#") && base == 16 && n != 0 {
		prefix += "0x"
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (c conversion) float(x float64) string {
	prefix, verb, precision := c.sign(math.Signbit(x)), strings.ToLower(c.verb)[0], c.precision
	if precision < 0 {
		precision = 6
	}
	var digits, exponent string
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		return c.pad(prefix, "nan", false)
	case math.IsInf(x, 0):
		return c.pad(prefix, "inf", false)
	case verb == 'a':
		prefix += "0x"
		digits, exponent = hexadecimal(x, c.precision)
	case verb == 'g':
		digits, exponent = general(x, max(precision, 1))
		if !c.has("#") && strings.Contains(digits, ".") {
			digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
		}
	default:
		digits, exponent = decimal(x, verb, precision)
	}
	if c.has("#") && !strings.Contains(digits, ".") {
		digits += "."
	}
	return c.pad(prefix, digits+exponent, true)
}

func decimal(x float64, verb byte, precision int) (digits, exponent string) {
	text := strconv.FormatFloat(x, verb, precision, 64)
	digits, _, _ = strings.Cut(text, "e")
	return digits, text[len(digits):]
}

func general(x float64, significant int) (digits, exponent string) {
	digits, exponent = decimal(x, 'e', significant-1)
	if n, _ := strconv.Atoi(exponent[1:]); n >= -4 && n < significant {
		return decimal(x, 'f', significant-1-n)
	}
	return digits, exponent
}

// hexadecimal normalises neither a denormal nor what rounds up to 2.
func hexadecimal(x float64, precision int) (digits, exponent string) {
	const all = 13
	power := 0
	if x != 0 {
		power = max(math.Ilogb(x), -1022)
	}
	kept := all
	if precision >= 0 {
		kept = min(precision, all)
	}
	digits = fmt.Sprintf("%0*x", kept+1, uint64(math.RoundToEven(math.Ldexp(x, 4*kept-power))))
	fraction := digits[1:] + strings.Repeat("0", max(0, precision-all))
	if precision < 0 {
		fraction = strings.TrimRight(fraction, "0")
	}
	return strings.TrimSuffix(digits[:1]+"."+fraction, "."), fmt.Sprintf("p%+d", power)
}
