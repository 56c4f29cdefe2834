// Package args splits a command line by clang's option grammar.
//
// It knows the shape of every option the clang driver accepts, so that it can
// tell values from inputs, but the meaning of none.
package args

import (
	"fmt"
	"slices"
	"strings"
)

// An Arg is one option with its values, or one input.
type Arg struct {
	// Name is the option's canonical spelling, whichever alias was typed:
	// "--target=" for "-target". It is empty for an input.
	Name string
	// Values holds the option's values, or the input's path.
	Values []string
	// Raw holds the words as typed, for forwarding.
	Raw   []string
	Group Group
}

// Value returns the first of the values, or "".
func (a Arg) Value() string {
	if len(a.Values) == 0 {
		return ""
	}
	return a.Values[0]
}

// Parse splits words into options and inputs, keeping their order. The options
// in own are matched along with clang's, and win where the spelling is the same.
//
// The word "-" is an input, and so is every word after "--". Empty words are
// dropped unless they are an option's value.
func Parse(words []string, own Extension) ([]Arg, error) {
	list := make([]Arg, 0, len(words))
	for len(words) > 0 {
		next, rest, err := Next(words, own)
		if err != nil {
			return nil, err
		}
		list, words = append(list, next...), rest
	}
	return list, nil
}

// Next is one step of [Parse]. It takes at least one word.
func Next(words []string, own Extension) (list []Arg, rest []string, err error) {
	switch word := words[0]; {
	case word == "":
		return nil, words[1:], nil
	case word == "--":
		for _, path := range words[1:] {
			list = append(list, input(path))
		}
		return list, nil, nil
	case word == "-" || word[0] != '-':
		return []Arg{input(word)}, words[1:], nil
	}
	arg, err := parseOption(words, own)
	if err != nil {
		return nil, nil, err
	}
	return []Arg{arg}, words[len(arg.Raw):], nil
}

func input(path string) Arg {
	return Arg{Values: []string{path}, Raw: []string{path}}
}

// parseOption reads the option that starts at words[0].
func parseOption(words []string, own Extension) (Arg, error) {
	word := words[0]
	opt, ok := match(word, own)
	if !ok {
		return Arg{}, unknownOption(words, own)
	}
	joined := word[len(opt.name):]
	if opt.name == "-o" && joined != "" {
		// "-offload-arch=gfx90a" is well formed, but never meant as a file name.
		if _, ok := match("-"+word, own); ok {
			return Arg{}, fmt.Errorf("%q would write to the file %q; did you mean %q?", word, joined, "-"+word)
		}
	}

	separate := opt.shape.separateValues(joined)
	if separate >= len(words) {
		if separate > 1 {
			return Arg{}, fmt.Errorf("option %q needs %d values", word, separate)
		}
		return Arg{}, fmt.Errorf("option %q needs a value", word)
	}
	arg := Arg{Name: opt.name, Raw: slices.Clone(words[:1+separate]), Group: opt.group}
	arg.Values = append(opt.shape.joinedValues(joined), arg.Raw[1:]...)
	if opt.alias != 0 {
		to := aliases[opt.alias]
		arg.Name = to.name
		if to.hasValue {
			arg.Values = []string{to.value}
		}
	}
	return arg, nil
}

// match finds the option with the longest spelling that fits the start of word.
func match(word string, own Extension) (best option, found bool) {
	for name, shape := range own {
		if len(name) > len(best.name) && shape.fits(name, word) {
			best, found = option{name: name, shape: shape}, true
		}
	}
	for n := min(len(word), longestName); n > len(best.name); n-- {
		name := word[:n]
		i, _ := slices.BinarySearchFunc(clangOptions[:], name, func(o option, name string) int {
			return strings.Compare(o.name, name)
		})
		// One spelling can have two shapes, as "-O" and "-O2" do.
		for ; i < len(clangOptions) && clangOptions[i].name == name; i++ {
			if clangOptions[i].shape.fits(name, word) {
				return clangOptions[i], true
			}
		}
	}
	return best, found
}
