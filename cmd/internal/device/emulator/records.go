package emulator

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/cformat"
)

// The buffer of printf starts with two words: the bytes of records so far, and the most that it holds.
const recordsHeader, recordsSize = 8, 1 << 20

func (d *dispatch) addRecordBuffer() (address uint64) {
	d.records = make([]byte, recordsSize)
	binary.LittleEndian.PutUint32(d.records[4:], recordsSize-recordsHeader)
	return d.memory.add("the buffer of printf", d.records)
}

// A recordFormat is an entry of the metadata: "NUMBER:COUNT:SIZE:...:FORMAT".
type recordFormat struct {
	sizes []int
	text  string
}

// Nothing else is an escape, not even two backslashes.
var unescaper = strings.NewReplacer(`\a`, "\a", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r", `\v`, "\v", `\72`, ":")

func readRecordFormat(entry string) (id int, f recordFormat) {
	next := func() int {
		var digits string
		digits, entry, _ = strings.Cut(entry, ":")
		n, _ := strconv.Atoi(digits)
		return n
	}
	id = next()
	for range next() {
		f.sizes = append(f.sizes, next())
	}
	if !strings.HasSuffix(entry, `\n`) {
		entry += "\n"
	}
	f.text = unescaper.Replace(entry)
	return id, f
}

// printRecords prints what ROCclr 6.4 does after a kernel, faults included.
func (d *dispatch) printRecords() error {
	if d.records == nil {
		return nil
	}
	data := d.records[recordsHeader:][:binary.LittleEndian.Uint32(d.records)]
	if d.HIP && len(data) > 0 {
		return errors.New("HIP would take the number of a record's format for its size")
	}
	formats := map[int]recordFormat{}
	for _, entry := range d.formats {
		id, f := readRecordFormat(entry)
		formats[id] = f
	}
	for len(data) > 0 {
		f, ok := formats[int(binary.LittleEndian.Uint32(data))]
		if !ok {
			return errors.New("a record of printf has no format")
		}
		text, err := f.print(data[4:])
		if err != nil {
			return fmt.Errorf("the format %q: %w", f.text, err)
		}
		d.Print(text)
		data = data[4:]
		for _, size := range f.sizes {
			data = data[size:]
		}
	}
	return nil
}

var (
	// A percent sign is text if another one, or an n, comes before any verb.
	plainPercent = regexp.MustCompile(`^([^%]*)% *(?:([%n])|([^cdieEfgGaosuxXp%n])([^cdieEfgGaosuxXp%n]*[%n]))`)
	// F and A are no verbs.
	upToVerb    = regexp.MustCompile(`^([^%]*%) *([^cdieEfgGaosuxXp]*[cdieEfgGaosuxXp])`)
	vectorWidth = regexp.MustCompile(`v(2|3|4|8|16)`)
)

func (f recordFormat) print(data []byte) (text string, err error) {
	rest := f.text
	for _, size := range f.sizes {
		for m := plainPercent.FindStringSubmatch(rest); m != nil; m = plainPercent.FindStringSubmatch(rest) {
			text, rest = text+m[1]+m[2]+m[3], m[4]+rest[len(m[0]):]
		}
		m := upToVerb.FindStringSubmatch(rest)
		switch {
		case !strings.Contains(rest, "%"):
			return "", errors.New("it has too few conversions")
		case m == nil:
			return text, nil
		case vectorWidth.MatchString(m[2]):
			return "", errors.ErrUnsupported // tricc writes a conversion for each lane
		}
		part, used, err := printArgument(m[1]+m[2], data, size)
		if err != nil {
			return "", err
		}
		text, rest, data = text+part, rest[len(m[0]):], data[min(len(data), (used+3)&^3):]
	}
	return text + rest, nil
}

// printArgument has C print some text that ends in a conversion, and returns how many bytes it took.
func printArgument(format string, data []byte, size int) (text string, used int, err error) {
	verb, bits := format[len(format)-1], number(data[:size])
	isFloat := strings.IndexByte("eEfgGa", verb) >= 0
	var value cformat.Argument = cformat.Bits(bits)
	switch {
	case verb == 's' && data[0] == 0:
		value, size = cformat.Bits(0), len("(null)")
	case verb == 's':
		s, _, _ := strings.Cut(string(data), "\x00")
		value, size = cformat.Text(s), len(s)+1
	case size != 4 && size != 8:
		return "", 0, errors.ErrUnsupported
	case size == 8 && !isFloat:
		format = format[:len(format)-1] + "l" + string(verb)
	case strings.Contains(format, "hl") || strings.Contains(format, "hh") && !isFloat:
		return "", 0, errors.New("two letters would be dropped, from wherever the first h or l is")
	case size == 4 && isFloat:
		value = cformat.Bits(math.Float64bits(float64(math.Float32frombits(uint32(bits)))))
	}
	text, err = cformat.Sprintf(format, value)
	return text, size, err
}
