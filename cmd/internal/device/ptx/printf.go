package ptx

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// CUDA has no "hh".
var conversionPattern = regexp.MustCompile(`%([-+ #0]*\d*)(\.\d+)?(h|ll|l)?(.?)`)

// vprintf prints as the CUDA driver's does, and like it returns the number of arguments.
func (t *thread) vprintf(format, arguments uint64) (count uint64) {
	next := func(size int) uint64 {
		address := alignUp(arguments, uint64(size))
		data, _ := t.find(generic, address, size)
		arguments, count = address+uint64(size), count+1
		return get(data)
	}
	t.printed.WriteString(conversionPattern.ReplaceAllStringFunc(t.text(format), func(conversion string) string {
		parts := conversionPattern.FindStringSubmatch(conversion)
		flags, precision, verb := "%"+parts[1], parts[2], parts[4]
		bits := map[string]int{"h": 16, "": 32, "l": 64, "ll": 64}[parts[3]]
		switch verb {
		case "%":
			return verb
		case "d", "i":
			return fmt.Sprintf(flags+precision+"d", int64(dataType{kind: 's', bits: bits}.extend(next(max(bits/8, 4)))))
		case "u", "o", "x", "X", "c":
			return fmt.Sprintf(flags+precision+strings.Replace(verb, "u", "d", 1), lowBits(next(max(bits/8, 4)), bits))
		case "e", "E", "f", "F", "g", "G":
			return fmt.Sprintf(flags+cmp.Or(precision, ".6")+verb, math.Float64frombits(next(8)))
		case "s":
			return fmt.Sprintf(flags+precision+verb, t.text(next(8)))
		}
		panic(unsupported("the conversion %s", conversion))
	}))
	return count
}

func (t *thread) text(address uint64) string {
	for text := []byte{}; ; address++ {
		data, _ := t.find(generic, address, 1)
		if data[0] == 0 {
			return string(text)
		}
		text = append(text, data[0])
	}
}
