package execution

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// settings is the variables that choose cases; docs/testing.md describes them.
type settings struct {
	full bool
	seed uint64
	only *regexp.Regexp
}

func readSettings(t *testing.T) settings {
	t.Helper()
	var s settings
	var err error
	switch mode := os.Getenv("TRICC_TEST_SWEEP"); mode {
	case "", "full":
		s.full = mode == "full"
	default:
		t.Fatalf(`TRICC_TEST_SWEEP is %q; it can only be "full"`, mode)
	}
	if text := os.Getenv("TRICC_TEST_SEED"); text != "" {
		if s.seed, err = strconv.ParseUint(text, 10, 32); err != nil {
			t.Fatal("TRICC_TEST_SEED:", err)
		}
	}
	if text := os.Getenv("TRICC_TEST_CASES"); text != "" {
		if s.only, err = regexp.Compile(text); err != nil {
			t.Fatal("TRICC_TEST_CASES:", err)
		}
	}
	return s
}

// choose heeds no gap for cases that were asked for by name, which is how to see whether one has closed.
func (s settings) choose(all []*suite.Case, sample int, known suite.Gaps) suite.Selection {
	switch {
	case s.only != nil:
		return suite.Selection{Cases: slices.DeleteFunc(slices.Clone(all), func(c *suite.Case) bool { return !s.only.MatchString(c.Name) })}
	case s.full:
		return known.Apply(all)
	}
	return known.Apply(suite.Sample(all, sample, s.seed))
}

// shareOf keeps one family in so many of a large group. Ways take turns, and the seed moves them on.
func (s settings) shareOf(all []*suite.Case, share, turn int) []*suite.Case {
	numbers := map[string]int{}
	for _, c := range all {
		if _, seen := numbers[c.Family]; !seen {
			numbers[c.Family] = len(numbers)
		}
	}
	const smallGroup = 100
	if s.only != nil || s.full || share < 2 || len(all) < smallGroup || len(numbers) < share {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(c *suite.Case) bool { return (numbers[c.Family]+turn+int(s.seed))%share != 0 })
}

// takesTurn leaves a way with the smallest sample only every third group, since each costs a compilation.
func (s settings) takesTurn(w way, turn int) bool {
	const smallest = 100
	return s.only != nil || s.full || w.sample < smallest || (turn+int(s.seed))%3 == 0
}
