package pass

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A specifier is a conversion in a format, such as %-8.3v4hlf.
type specifier struct {
	flags            string
	width, precision int
	lanes            int // 0 for a scalar
	length           string
	verb             byte
}

// The values of a width or a precision that is no number.
const (
	absent       = -1
	fromArgument = -2
)

var conversionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%([-+ #0]*)(\*|\d{0,9})(\.\*|\.\d{0,9})?(?:v(2|3|4|8|16))?(hh|hl|h|ll|l|z|t|j)?([diouxXfFeEgGaAcsp])`)
})

// splitFormat returns an item for each conversion, and a last one for the text after them.
func splitFormat(format string) ([]item, error) {
	var items []item
	var text strings.Builder
	for rest := format; rest != ""; {
		if rest[0] != '%' || strings.HasPrefix(rest, "%%") {
			text.WriteByte(rest[0])
			rest = strings.TrimPrefix(rest, "%")[1:]
			continue
		}
		parts := conversionPattern().FindStringSubmatch(rest)
		if parts == nil {
			return nil, fmt.Errorf("the format %q has a conversion that OpenCL lacks, at %q; a plain percent sign is written %%%%", format, rest)
		}
		c := specifier{flags: parts[1], width: amount(parts[2]), precision: amount(parts[3]), length: parts[5], verb: parts[6][0]}
		c.lanes, _ = strconv.Atoi(parts[4])
		items, rest = append(items, item{text: text.String(), specifier: c}), rest[len(parts[0]):]
		text.Reset()
	}
	return append(items, item{text: text.String()}), nil
}

// amount reads a width, or a precision with its point.
func amount(text string) int {
	digits := strings.TrimPrefix(text, ".")
	switch {
	case text == "":
		return absent
	case digits == "*":
		return fromArgument
	}
	n, _ := strconv.Atoi(digits)
	return n
}

// options formats the flags, width and precision.
func (c specifier) options() string {
	text := c.flags
	if c.width != absent {
		text += strconv.Itoa(c.width)
	}
	if c.precision != absent {
		text += "." + strconv.Itoa(c.precision)
	}
	return text
}

func (c specifier) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

// signedWidth is the width as C takes it from an argument: negative to pad on the right.
func (c specifier) signedWidth() int {
	if c.has('-') {
		return -max(c.width, 0)
	}
	return max(c.width, 0)
}

// fitted returns what %s prints for a string.
func (c specifier) fitted(s string) string {
	if c.precision != absent {
		s = s[:min(len(s), c.precision)]
	}
	padding := strings.Repeat(" ", max(c.width-len(s), 0))
	if c.has('-') {
		return s + padding
	}
	return padding + s
}

func (c specifier) integerBits() int {
	switch {
	case c.length == "hh":
		return 8
	case c.length == "h":
		return 16
	case c.length == "" || c.length == "hl" || c.verb == 'c':
		return 32
	}
	return 64
}
