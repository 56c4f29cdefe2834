package ptx

import (
	"regexp"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
	"github.com/tricc/tricc/target/cformat"
)

// CUDA has no "hh".
var conversionPattern = regexp.MustCompile(`%[-+ #0]*[\d.*]*(h|ll|l|z)?(.?)`)

// vprintf prints as the CUDA driver's does, and like it returns the number of arguments.
func (t *thread) vprintf(format, arguments uint64) (count uint64) {
	next := func(size int) cformat.Bits {
		address := alignUp(arguments, uint64(size))
		arguments, count = address+uint64(size), count+1
		return cformat.Bits(get(t.readAt(address, size)))
	}
	spelling := t.text(format)
	var values []cformat.Argument
	for _, parts := range conversionPattern.FindAllStringSubmatch(spelling, -1) {
		for range strings.Count(parts[0], "*") {
			values = append(values, next(4))
		}
		switch length, verb := parts[1], parts[2]; {
		case verb == "%":
		case verb == "h":
			lack("the conversion %s", parts[0])
		case strings.ContainsAny(verb, "cdiouxX") && (length == "" || length == "h"):
			values = append(values, next(4))
		default:
			bits := next(8)
			if values = append(values, bits); verb == "s" && bits != 0 {
				values[len(values)-1] = cformat.Text(t.text(uint64(bits)))
			}
		}
	}
	text, err := cformat.Sprintf(spelling, values...)
	if err != nil {
		sanitizer.Fail(runner.Forbidden, "%v", err)
	}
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
