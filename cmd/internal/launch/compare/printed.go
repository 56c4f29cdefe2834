package compare

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// A fraction is a float as it was printed.
type fraction struct {
	value float64
	// unit is the worth of its last digit.
	unit float64
}

var token = regexp.MustCompile(`(?i)-?\d+\.(\d+)(?:e([-+]?\d+))?|-?\d+|-?\b(?:nan|inf)\b|\pL+|\S`)

// A line is what was printed up to a newline.
type line struct {
	// words has "." in the place of each fraction.
	words     []string
	fractions []fraction
}

// Printed reports whether two runs have printed the same lines, in any order.
// If work-items seem to have printed lines in pieces, which mingle, the same words and numbers will do.
func Printed(a, b string, t Tolerance) bool {
	if a == b {
		return true
	}
	x, y := linesOf(a), linesOf(b)
	if !slices.Equal(lengths(x), lengths(y)) || openLine.MatchString(a) {
		x, y = []line{pooled(x)}, []line{pooled(y)}
	}
	return slices.EqualFunc(x, y, func(x, y line) bool {
		return slices.Equal(x.words, y.words) && slices.EqualFunc(x.fractions, y.fractions, t.arePrintedAlike)
	})
}

// openLine ends as a list does, to which each work-item has added its piece.
var openLine = regexp.MustCompile(`[ \t,;]\n|[^\n]\z`)

func (t Tolerance) arePrintedAlike(x, y fraction) bool {
	// The least difference can change the last digit. Among few digits, a real one is the likelier cause.
	const fine = 1e-4
	single, unit := layout.Scalar{Class: layout.Float, Size: 4}, min(x.unit, y.unit)
	return x.value == y.value || t.text == "" && unit < fine && math.Abs(x.value-y.value) < 1.5*unit ||
		t.alike(single, single.Round(x.value), single.Round(y.value), 0)
}

func byValue(a, b fraction) int { return cmp.Compare(a.value, b.value) }

// linesOf sorts them.
func linesOf(text string) (lines []line) {
	for each := range strings.Lines(text) {
		var l line
		for _, match := range token.FindAllStringSubmatch(each, -1) {
			word := strings.Replace(match[0], "-nan", "nan", 1)
			if match[1] != "" {
				value, _ := strconv.ParseFloat(word, 64)
				exponent, _ := strconv.Atoi(match[2])
				word, l.fractions = ".", append(l.fractions, fraction{value, math.Pow10(exponent - len(match[1]))})
			}
			l.words = append(l.words, word)
		}
		lines = append(lines, l)
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(slices.Compare(a.words, b.words), slices.CompareFunc(a.fractions, b.fractions, byValue))
	})
	return lines
}

func lengths(lines []line) (counts []int) {
	for _, l := range lines {
		counts = append(counts, len(l.words))
	}
	slices.Sort(counts)
	return counts
}

func pooled(lines []line) (all line) {
	for _, l := range lines {
		all.words, all.fractions = append(all.words, l.words...), append(all.fractions, l.fractions...)
	}
	slices.Sort(all.words)
	slices.SortFunc(all.fractions, byValue)
	return all
}
