package reflection

import (
	"encoding/binary"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tricc/tricc/target/cformat"
	"github.com/tricc/tricc/target/internal/numeric"
)

// conversionPattern finds the options, the lanes, the length and the verb.
var conversionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%%|%([-+ #0-9.]*)(?:v(2|3|4|8|16))?(hh|hl|h|ll|l)?([a-zA-Z])`)
})

// Text returns what a launch has printed to the buffer. Lost reports that some of it did not fit, or cannot be read.
func (p *Printf) Text(buffer []byte) (text string, lost bool) {
	if len(buffer) < 4 {
		return "", true
	}
	formats := map[uint32]Format{}
	for _, f := range p.Formats {
		formats[f.ID] = f
	}
	asked, rest := 4*uint64(binary.LittleEndian.Uint32(buffer)), buffer[4:]
	lost, rest = asked > uint64(len(rest)), rest[:min(asked, uint64(len(rest)))]
	var out strings.Builder
	for len(rest) >= 4 {
		f, ok := formats[binary.LittleEndian.Uint32(rest)]
		r := record{formats: formats, sizes: f.Sizes, rest: rest[4:]}
		line := conversionPattern().ReplaceAllStringFunc(f.Text, r.convert)
		if !ok || r.failed || !r.skip() {
			return out.String(), true
		}
		out.WriteString(line)
		rest = r.rest
	}
	return out.String(), lost
}

// A record has the arguments of one call that are still to be printed.
type record struct {
	formats map[uint32]Format
	sizes   []uint32
	rest    []byte
	failed  bool
}

func (r *record) next() (argument []byte) {
	if len(r.sizes) == 0 || r.sizes[0] == 0 || uint64(r.sizes[0]) > uint64(len(r.rest)) {
		r.failed = true
		return nil
	}
	argument, r.rest, r.sizes = r.rest[:r.sizes[0]], r.rest[r.sizes[0]:], r.sizes[1:]
	return argument
}

// skip passes over the arguments that the format has no use for.
func (r *record) skip() bool {
	for len(r.sizes) > 0 && !r.failed {
		r.next()
	}
	return !r.failed
}

func (r *record) convert(conversion string) string {
	if conversion == "%%" {
		return "%"
	}
	parts, argument := conversionPattern().FindStringSubmatch(conversion), r.next()
	lanes, size := 1, min(len(argument), 8)
	if parts[2] != "" {
		lanes, _ = strconv.Atoi(parts[2])
		size = map[string]int{"hh": 1, "h": 2, "hl": 4, "l": 8}[parts[3]]
	}
	if size == 0 || lanes*size > len(argument) {
		r.failed = true
		return ""
	}
	texts := make([]string, lanes)
	for i := range texts {
		var bytes [8]byte
		copy(bytes[:size], argument[i*size:])
		var err error
		texts[i], err = cformat.Sprintf("%"+parts[1]+strings.Replace(parts[3], "hl", "", 1)+parts[4], r.promote(binary.LittleEndian.Uint64(bytes[:]), size, parts[4]))
		r.failed = r.failed || err != nil
	}
	return strings.Join(texts, ",")
}

// promote returns a value as C passes it.
func (r *record) promote(bits uint64, size int, verb string) cformat.Argument {
	switch {
	case verb == "s":
		return cformat.Text(r.formats[uint32(bits)].Text)
	case strings.ContainsAny(verb, "fFeEgGaA") && (size == 2 || size == 4):
		return cformat.Bits(math.Float64bits(numeric.Format{Kind: numeric.Float, Bits: 8 * size}.Float64(bits)))
	}
	return cformat.Bits(bits)
}
