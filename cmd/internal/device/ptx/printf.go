package ptx

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// CUDA has no "hh".
var conversionPattern = regexp.MustCompile(`%([-+ #0]*)(\d*|\*)(?:(\.)(\d*|\*))?(h|ll|l|z)?([%diuoxXcpeEfFgGaAs])|%.?.?`)

// vprintf prints as the CUDA driver's does, and like it returns the number of arguments.
func (t *thread) vprintf(format, arguments uint64) (count uint64) {
	next := func(size int) uint64 {
		address := alignUp(arguments, uint64(size))
		arguments, count = address+uint64(size), count+1
		return get(t.readAt(address, size))
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		if text == "*" {
			n = int(int32(next(4)))
		}
		if max(n, -n) > sanitizer.MaxPrinted {
			sanitizer.Fail(runner.Exhausted, "it prints a field of %d characters", n)
		}
		return n
	}
	text := conversionPattern.ReplaceAllStringFunc(t.text(format), func(spelling string) string {
		parts := conversionPattern.FindStringSubmatch(spelling)
		c := printed{flags: parts[1], width: number(parts[2]), precision: -1, verb: parts[6]}
		if parts[3] != "" {
			c.precision = number(parts[4])
		}
		switch bits := 32 << bit(parts[5] != "") >> (2 * bit(parts[5] == "h")); c.verb {
		case "":
			lack("the conversion %s", spelling)
		case "%":
			return "%"
		case "d", "i":
			n := dataType{kind: 's', bits: bits}.extend(next(max(bits/8, 4)))
			return c.integer(c.sign(int64(n) < 0), choose(int64(n) < 0, -n, n))
		case "u", "o", "x", "X":
			return c.integer("", lowBits(next(max(bits/8, 4)), bits))
		case "c":
			return c.pad("", string([]byte{byte(next(4))}), false)
		case "p":
			return c.pad("0x", strconv.FormatUint(next(8), 16), false)
		case "s":
			s := "(null)"
			if address := next(8); address != 0 {
				s = t.text(address)
			}
			return c.pad("", s[:min(uint(len(s)), uint(c.precision))], false)
		}
		return c.float(math.Float64frombits(next(8)))
	})
	t.Print(text)
	return count
}

func (t *thread) text(address uint64) string {
	for text := []byte{}; ; address++ {
		c := t.readAt(address, 1)[0]
		if c == 0 {
			return string(text)
		}
		text = append(text, c)
	}
}

// printed is one conversion of C's. A precision below 0 is none.
type printed struct {
	flags, verb      string
	width, precision int
}

func (c printed) has(flag string) bool { return strings.Contains(c.flags, flag) }

func (c printed) sign(isNegative bool) string {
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

func (c printed) pad(prefix, digits string, takesZeros bool) string {
	switch missing := max(0, max(c.width, -c.width)-len(prefix)-len(digits)); {
	case c.has("-") || c.width < 0:
		return prefix + digits + strings.Repeat(" ", missing)
	case c.has("0") && takesZeros:
		return prefix + strings.Repeat("0", missing) + digits
	default:
		return strings.Repeat(" ", missing) + prefix + digits
	}
}

func (c printed) integer(prefix string, n uint64) string {
	digits := fmt.Sprintf("%"+strings.NewReplacer("i", "d", "u", "d").Replace(c.verb), n)
	if n == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
	if c.has("#") && c.verb == "o" && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	} else if c.has("#") && strings.EqualFold(c.verb, "x") && n != 0 {
		prefix = "0" + c.verb
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (c printed) float(x float64) string {
	verb, prefix, digits := strings.ToLower(c.verb), c.sign(math.Signbit(x)), ""
	switch {
	case math.IsNaN(x):
		digits = "nan"
	case math.IsInf(x, 0):
		digits = "inf"
	case verb == "a":
		// Go's exponent has two digits at least.
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'x', c.precision, 64), "p")
		n, _ := strconv.Atoi(exponent)
		prefix, digits = prefix+"0x", fmt.Sprintf("%sp%+d", mantissa[len("0x"):], n)
	default:
		if c.precision < 0 {
			c.precision = 6
		} else if verb == "g" {
			c.precision = cmp.Or(c.precision, 1)
		}
		digits = fmt.Sprintf("%"+"#"[:bit(c.has("#"))]+".*"+verb, c.precision, math.Abs(x))
	}
	if verb != c.verb {
		prefix, digits = strings.ToUpper(prefix), strings.ToUpper(digits)
	}
	return c.pad(prefix, digits, isFinite(x))
}
