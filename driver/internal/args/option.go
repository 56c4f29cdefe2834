package args

import (
	"iter"
	"strings"
)

//go:generate go run ./gen -o table.go /usr/lib/llvm-22/include/clang/Options/Options.inc

// An Extension yields the options that a program adds to clang's, each name with its dashes and any "=".
// Their Args are in the group Other.
type Extension = iter.Seq2[string, Shape]

// None adds no option to clang's.
func None(func(string, Shape) bool) {}

// A Shape says where an option's values are.
type Shape uint8

// The shapes, with an example of each.
const (
	Flag              Shape = iota + 1 // -c
	Joined                             // -mcpu=gfx90a
	Separate                           // -Xclang word
	JoinedOrSeparate                   // -Idir, -I dir
	CommaJoined                        // -Wl,a,b
	JoinedAndSeparate                  // -Xarch_gfx90a word
	separate2                          // -segaddr name address
	separate3                          // -sectalign segment section value
)

// fits reports whether word is a use of an option of this shape called name.
func (s Shape) fits(name, word string) bool {
	switch s {
	case Joined, JoinedOrSeparate, CommaJoined, JoinedAndSeparate:
		return strings.HasPrefix(word, name)
	default:
		return word == name
	}
}

// joinedValues returns the values in the text that follows the option's name.
func (s Shape) joinedValues(joined string) []string {
	switch {
	case s == CommaJoined:
		return strings.FieldsFunc(joined, func(r rune) bool { return r == ',' })
	case s == Joined, s == JoinedAndSeparate, joined != "":
		return []string{joined}
	default:
		return nil
	}
}

// separateValues returns how many of the following words the option takes.
func (s Shape) separateValues(joined string) int {
	switch {
	case s == Separate, s == JoinedAndSeparate, s == JoinedOrSeparate && joined == "":
		return 1
	case s == separate2:
		return 2
	case s == separate3:
		return 3
	default:
		return 0
	}
}

// A Group says which part of a build an option concerns.
type Group uint8

// The groups, with examples of each.
const (
	Other        Group = iota // -o, -O2, -std=, -mcpu=, -ffast-math, -Xclang, and inputs
	Action                    // -c, -S, -E, -emit-llvm, -fsyntax-only
	Preprocessor              // -D, -U, -I, -include, -Wp,
	Dependency                // -M, -MD, -MF
	Warning                   // -Wall, -w, -Rpass=, -pedantic
	Debug                     // -g, -gdwarf-4
	Link                      // -l, -L, -Wl, -shared, -fuse-ld=
)

// An option is a row of the generated table.
type option struct {
	name  string
	shape Shape
	group Group
	alias uint16 // index in aliases; 0 if name is canonical
}

// An alias is what a spelling stands for.
type alias struct {
	name     string
	value    string
	hasValue bool // the spelling implies value, as "-O" implies "1"
}
