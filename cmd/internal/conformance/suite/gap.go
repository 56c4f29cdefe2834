package suite

import (
	"cmp"
	"regexp"
	"slices"
)

// A Gap is something that goes unchecked, for a reason outside the suite.
type Gap struct {
	Where string // a place: a device, "reference" and its device, a tool, or "no" and a feature
	Cases string // a regular expression for their names, or with InSource for their source
	Lanes Excuse // nil if the cases are not run at all
	Why   string

	InSource bool
	// Except is a regular expression for names that the gap does not cover after all.
	Except string
}

// Gaps are a table of them.
type Gaps []Gap

// At keeps the gaps of some places.
func (all Gaps) At(places ...string) Gaps {
	return slices.DeleteFunc(slices.Clone(all), func(g Gap) bool { return !slices.Contains(places, g.Where) })
}

// A Selection is the cases to run, and the lanes of each that are not compared.
type Selection struct {
	Cases   []*Case
	Excuses map[*Case][]Excuse
	// LeftOut counts the other cases, by the reason.
	LeftOut map[string]int
}

// Apply leaves the gaps out of some cases.
func (all Gaps) Apply(cases []*Case) Selection {
	s := Selection{slices.Clone(cases), make(map[*Case][]Excuse), make(map[string]int)}
	for _, g := range all {
		pattern, except := regexp.MustCompile(g.Cases), regexp.MustCompile(cmp.Or(g.Except, "^$"))
		s.Cases = slices.DeleteFunc(s.Cases, func(c *Case) bool {
			text := c.Name
			if g.InSource {
				text = c.Standard.Option() + c.alone().Source(Subject)
			}
			switch {
			case !pattern.MatchString(text) || except.MatchString(c.Name):
			case g.Lanes != nil:
				s.Excuses[c] = append(s.Excuses[c], g.Lanes)
			default:
				s.LeftOut[g.Why]++
				return true
			}
			return false
		})
	}
	return s
}

// Judge adds to a report's failures the cases whose outcome is wrong. It passes over those that the reference lacks.
func (s Selection) Judge(report Report, reference map[*Case]Outcome) []Failure {
	failures := slices.Clone(report.Failures)
	for _, c := range s.Cases {
		got, ran := report.Outcomes[c]
		if want, known := reference[c]; ran && known {
			if err := c.Compare(got, want, s.Excuses[c]...); err != nil {
				failures = append(failures, Failure{[]*Case{c}, err})
			}
		}
	}
	return failures
}
