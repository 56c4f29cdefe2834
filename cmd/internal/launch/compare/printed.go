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

// Printed reports whether two runs have printed the same words and numbers. Work-items print in any
// order, and not always whole lines, so the order does not count.
func Printed(a, b string, t Tolerance) bool {
	if a == b {
		return true
	}
	wordsA, fractionsA := tokens(a)
	wordsB, fractionsB := tokens(b)
	single := layout.Scalar{Class: layout.Float, Size: 4}
	return slices.Equal(wordsA, wordsB) && slices.EqualFunc(fractionsA, fractionsB, func(x, y fraction) bool {
		// The least difference can change the last digit. Among few digits, a real one is the likelier cause.
		const fine = 1e-4
		unit := min(x.unit, y.unit)
		return x.value == y.value || t.text == "" && unit < fine && math.Abs(x.value-y.value) < 1.5*unit ||
			t.alike(single, single.Round(x.value), single.Round(y.value), 0)
	})
}

func tokens(text string) (words []string, fractions []fraction) {
	for _, match := range token.FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			words = append(words, strings.Replace(match[0], "-nan", "nan", 1))
			continue
		}
		value, _ := strconv.ParseFloat(match[0], 64)
		exponent, _ := strconv.Atoi(match[2])
		fractions = append(fractions, fraction{value, math.Pow10(exponent - len(match[1]))})
	}
	slices.Sort(words)
	slices.SortFunc(fractions, func(a, b fraction) int { return cmp.Compare(a.value, b.value) })
	return words, fractions
}
