package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// Fill returns memory that holds some values: a list, a range, random ones, a file's, or with "" zeros.
// A nil shape leaves the length to the values, and an empty one is that of a single value.
func Fill(t layout.Type, shape []int, values string, seed int) (layout.Data, error) {
	switch path := FileOf(values); {
	case path != "":
		return readFile(t, shape, path)
	case values == "":
		return zeros(t, shape)
	case strings.HasPrefix(values, "random"):
		return random(t, shape, values, uint64(seed))
	case strings.Contains(values, "..") && !strings.Contains(values, ","):
		return sequence(t, shape, values)
	}
	words, err := wordsOf(values)
	if err != nil {
		return layout.Data{}, err
	}
	return list(t, shape, words, true)
}

func zeros(t layout.Type, shape []int) (layout.Data, error) {
	if shape == nil {
		return layout.Data{}, fmt.Errorf("these values have no end, so give the length, as in %s[64]", t.Name)
	}
	size := t.Size
	for _, length := range shape {
		if length > MaxBytes/size {
			return layout.Data{}, errLarge
		}
		size *= length
	}
	return layout.Data{Type: t, Shape: shape, Bytes: make([]byte, size)}, nil
}

// roomFor returns zeros with just that many numbers.
func roomFor(t layout.Type, shape []int, numbers int) (layout.Data, error) {
	if numbers == 0 {
		return layout.Data{}, errors.New("it has no values; for a pointer to nothing, write null")
	}
	if shape == nil {
		if numbers%len(t.Fields) != 0 {
			return layout.Data{}, fmt.Errorf("each %s has %d numbers, so %d do not fill the last one", t.Name, len(t.Fields), numbers)
		}
		shape = []int{numbers / len(t.Fields)}
	}
	d, err := zeros(t, shape)
	if err == nil && d.Numbers() != numbers {
		err = fmt.Errorf("the count of its numbers is %d, but should be %d", numbers, d.Numbers())
		if len(shape) == 0 && len(t.Fields) == 1 {
			err = fmt.Errorf("%w; a buffer is written %s[]", err, t.Name)
		}
	}
	return d, err
}

// wordsOf ignores brackets and quotes, so that what was printed can be pasted.
func wordsOf(text string) ([]string, error) {
	if strings.Contains(strings.ReplaceAll(text, " ", ""), ",,") {
		return nil, errors.New("a number is missing between two commas")
	}
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,(){}[]"`, r) }), nil
}

// list lets one number, or those of one element, stand for all if it may repeat them.
func list(t layout.Type, shape []int, words []string, mayRepeat bool) (d layout.Data, err error) {
	repeats := mayRepeat && shape != nil && (len(words) == 1 && !t.IsStruct() || len(words) == len(t.Fields))
	count := len(words)
	if repeats {
		d, err = zeros(t, shape)
		count = len(t.Fields)
	} else {
		d, err = roomFor(t, shape, count)
	}
	if err != nil {
		return d, err
	}
	for i := range count {
		value, err := d.Scalar(i).Parse(words[i%len(words)])
		if err != nil {
			return d, err
		}
		d.Set(i, value)
	}
	for done := t.Size; repeats && done < len(d.Bytes); done *= 2 {
		copy(d.Bytes[done:], d.Bytes[:done])
	}
	return d, nil
}

// sequence reads FIRST..[LAST][:STEP].
func sequence(t layout.Type, shape []int, text string) (d layout.Data, err error) {
	if t.IsStruct() {
		return d, errors.New("a range cannot fill a struct; list its numbers")
	}
	s := t.Fields[0].Scalar
	bounds, stepText, _ := strings.Cut(text, ":")
	firstText, lastText, _ := strings.Cut(bounds, "..")
	stepType := layout.Scalar{Class: layout.Signed, Size: 8}
	if s.Class == layout.Float {
		// In double precision, so that a step such as 0.1 meets the end.
		s, stepType.Class = layout.Scalar{Class: layout.Float, Size: 8}, layout.Float
	}
	first, errFirst := s.Parse(firstText)
	last, errLast := s.Parse(cmp.Or(lastText, firstText))
	if err := cmp.Or(errFirst, errLast); err != nil {
		return d, err
	}
	descends := less(s, last, first)
	step, err := stepType.Parse(cmp.Or(stepText, map[bool]string{false: "1", true: "-1"}[descends]))
	if err != nil {
		return d, err
	}
	by := stepType.Float(step)
	if first != last && (by < 0) != descends || by == 0 || math.IsNaN(0*by+0*s.Float(first)+0*s.Float(last)) {
		return d, errors.New("a range needs finite bounds, and a step that leads from the first to the last, as in 0..9 or 1..0:-0.25")
	}
	if lastText == "" {
		d, err = zeros(t, shape)
	} else {
		d, err = roomFor(t, shape, int(min(steps(s, first, last, stepType, step), MaxBytes))+1)
	}
	if err != nil {
		return d, err
	}
	if least, most := s.Extremes(); s.Class != layout.Float &&
		uint64(d.Numbers()-1) > steps(s, first, map[bool]uint64{false: most, true: least}[by < 0], stepType, step) {
		return d, fmt.Errorf("%d such numbers leave the range of %s; take a wider type, or random", d.Numbers(), s)
	}
	for i := range d.Numbers() {
		value := first + uint64(i)*step
		if s.Class == layout.Float {
			// The conversion keeps the product from being fused, which would differ between hosts.
			if value, err = t.Fields[0].Convert(s, s.Round(s.Float(first)+float64(float64(i)*by))); err != nil {
				return d, err
			}
		}
		d.Set(i, value)
	}
	return d, nil
}

func less(s layout.Scalar, a, b uint64) bool {
	switch s.Class {
	case layout.Signed:
		return s.Int(a) < s.Int(b)
	case layout.Unsigned:
		return a < b
	}
	return s.Float(a) < s.Float(b)
}

// steps is how many fit between two numbers.
func steps(s layout.Scalar, from, to uint64, stepType layout.Scalar, step uint64) uint64 {
	switch by := stepType.Float(step); {
	case s.Class == layout.Float:
		const slack = 1e-9
		return uint64(min((s.Float(to)-s.Float(from))/by+slack, MaxBytes))
	case by < 0:
		return (from - to) & s.Mask() / -step
	}
	return (to - from) & s.Mask() / step
}

var randomForm = regexp.MustCompile(`^random(?:\(\s*(\S+?)\s*\.\.\s*(\S+?)\s*\))?(?::(\d{1,19}))?$`)

// random reads random[(LEAST..MOST)][:SEED]. It maps PCG's bits itself, so that a seed gives the same numbers in every release.
func random(t layout.Type, shape []int, text string, seed uint64) (layout.Data, error) {
	form := randomForm.FindStringSubmatch(text)
	if form == nil {
		return layout.Data{}, errors.New("write random, random(LEAST..MOST), or either with :SEED after it")
	}
	if form[3] != "" {
		seed, _ = strconv.ParseUint(form[3], 10, 64)
	}
	bounds := make([][2]uint64, len(t.Fields))
	for i, f := range t.Fields {
		least, most := f.Extremes()
		if f.Class == layout.Float {
			least, most = f.Round(0), f.Round(1)
		}
		if form[1] != "" {
			var errs [2]error
			least, errs[0] = f.Parse(form[1])
			most, errs[1] = f.Parse(form[2])
			if err := cmp.Or(errs[:]...); err != nil {
				return layout.Data{}, err
			}
		}
		if less(f.Scalar, most, least) || math.IsNaN(0*f.Float(least)+0*f.Float(most)) {
			return layout.Data{}, errors.New("its bounds must be finite, and the lesser comes first")
		}
		bounds[i] = [2]uint64{least, most}
	}
	d, err := zeros(t, shape)
	if err != nil {
		return d, err
	}
	source := rand.NewPCG(seed, 0)
	for i := range d.Numbers() {
		s, b, r := d.Scalar(i), bounds[i%len(bounds)], source.Uint64()
		if span := (b[1]-b[0])&s.Mask() + 1; s.Class == layout.Float {
			share := float64(r>>11) / (1 << 53)
			r = s.Round(float64(s.Float(b[0])*(1-share)) + float64(s.Float(b[1])*share))
		} else if span != 0 {
			r, _ = bits.Mul64(r, span)
			r += b[0]
		}
		d.Set(i, r)
	}
	return d, nil
}
