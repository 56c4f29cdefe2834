package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/target"
)

// TripleOfLanguage returns the target of the first input whose language has one of its own, or "".
func (c *Command) TripleOfLanguage() string {
	if c.Artifact != "" {
		return language.Of(target.CUDA).Triple
	}
	for _, in := range c.Inputs {
		if triple := language.Of(in.format()).Triple; triple != "" {
			return triple
		}
	}
	return ""
}

func languagesOf(inputs []Input) (list []target.Format) {
	for _, in := range inputs {
		if in.format().IsSource() && !slices.Contains(list, in.format()) {
			list = append(list, in.format())
		}
	}
	return list
}

func (in Input) format() target.Format { return cmp.Or(in.Language, target.FormatOf(in.Path)) }

func isCFamily(format target.Format) bool { return language.Of(format).IsCFamily() }

func isStandardOf(standard string, format target.Format) bool {
	if strings.HasPrefix(strings.ToLower(standard), "cl") {
		return !isCFamily(format)
	}
	return isCFamily(format) && language.Of(format).IsCXX == strings.Contains(standard, "++")
}
