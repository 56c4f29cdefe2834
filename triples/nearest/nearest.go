// Package nearest finds the name that a mistyped word was meant to be.
package nearest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Swapping two neighbours is the likeliest slip, so it costs less than any
// other edit: gfx1003 means gfx1030 rather than gfx1013.
const (
	swapCost = 1
	editCost = 2
)

// Name returns the member of names that is closest to word, ignoring case. It
// reports false if more than about a third of word would have to change. The
// answer does not depend on the order of names.
func Name(word string, names []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	if len(typed) == 0 {
		return "", false
	}
	maxEdits := (len(typed) + 1) / 3

	var matches []match
	for _, name := range names {
		lower := []rune(strings.ToLower(name))
		if abs(len(lower)-len(typed)) > maxEdits {
			continue
		}
		if m := measure(typed, lower, name); m.cost <= maxEdits*editCost {
			matches = append(matches, m)
		}
	}
	if len(matches) == 0 {
		return "", false
	}
	return slices.MinFunc(matches, match.compare).name, true
}

// Hint returns `; did you mean "x"?` for the end of an error message, or ""
// if no name is close to word.
func Hint(word string, names []string) string {
	name, ok := Name(word, names)
	if !ok {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", name)
}

type match struct {
	name   string
	cost   int
	prefix int // characters in common at the start
	gap    int // distance between the first characters that differ
}

// compare breaks ties so that a wrong number finds its neighbour: v1.7 is one
// edit from each of v1.0 to v1.6.
func (m match) compare(o match) int {
	return cmp.Or(m.cost-o.cost, o.prefix-m.prefix, m.gap-o.gap, strings.Compare(m.name, o.name))
}

func measure(typed, lower []rune, name string) match {
	m := match{name: name, cost: cost(typed, string(lower))}
	for m.prefix < min(len(typed), len(lower)) {
		m.gap = abs(int(typed[m.prefix] - lower[m.prefix]))
		if m.gap != 0 {
			break
		}
		m.prefix++
	}
	return m
}

// cost is the edit distance with at most one swap allowed.
func cost(typed []rune, name string) int {
	best := editCost * levenshtein.ComputeDistance(string(typed), name)
	for i := 1; i < len(typed); i++ {
		swapped := slices.Clone(typed)
		swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
		best = min(best, swapCost+editCost*levenshtein.ComputeDistance(string(swapped), name))
	}
	return best
}

func abs(n int) int { return max(n, -n) }
