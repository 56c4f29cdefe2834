package args

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tricc/tricc/triples/nearest"
)

// Among thousands of options, one that differs in more characters is seldom the one that was meant.
const maxSlips = 2

// unknownOption explains why words[0] matches no option.
func unknownOption(words []string, own Extension) error {
	word := words[0]
	name, value, hasValue := strings.Cut(word, "=")
	if hasValue {
		opt, known := match(name, own)
		// For "-target=x", one more dash is a smaller change than a second word.
		_, longForm := match("-"+word, own)
		switch {
		case known && opt.shape == Flag:
			return fmt.Errorf("option %q takes no value", name)
		case known && opt.shape == Separate && !longForm:
			return fmt.Errorf("option %q takes its value as the next word, as in %q", name, name+" "+value)
		}
		name += "="
	} else if _, ok := match(word+"=", own); ok {
		value = "VALUE"
		if len(words) > 1 && !strings.HasPrefix(words[1], "-") {
			value = words[1]
		}
		return fmt.Errorf("option %q takes its value after \"=\", as in %q", word, word+"="+value)
	}
	if near, ok := nearest.Name(name, spellings(own, hasValue)); ok && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(near)) <= maxSlips {
		return fmt.Errorf("unknown option %q; did you mean %q?", word, near+value)
	}
	return fmt.Errorf("unknown option %q", word)
}

// spellings lists the names worth suggesting.
func spellings(own Extension, needEquals bool) []string {
	names := make([]string, 0, len(clangOptions))
	add := func(name string) {
		if !needEquals || strings.HasSuffix(name, "=") {
			names = append(names, name)
		}
	}
	for name := range own {
		add(name)
	}
	for i := range clangOptions {
		add(clangOptions[i].name)
	}
	return names
}
