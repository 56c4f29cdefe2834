package plan

import "strings"

// A Word is one argument of a command. It knows whether it holds a path, so that nothing has to search for one.
type Word struct {
	// Prefix is the option that is joined to a path, as "-I" is in -Iinclude.
	Prefix string `json:"prefix,omitempty"`
	Value  string `json:"value"`
	Role   Role   `json:"role,omitempty"`
}

// A Role says what a command does with a word's value.
type Role uint8

// The roles.
const (
	Literal      Role = iota // no path
	InputFile                // k.cl, or "-"
	OutputFile               // -o k.hsaco, or "-"
	SearchDir                // -I include
	SearchedFile             // -include k.h, which is searched for if it is not at that path
	InstallDir               // --rocm-path=/opt/rocm
	PrefixMap                // -ffile-prefix-map=OLD=NEW, whose path is OLD
)

func (w Word) String() string { return w.Prefix + w.Value }

// MapPath returns the word with a change to its path, if it has one.
func (w Word) MapPath(change func(path string, role Role) string) Word {
	switch w.Role {
	case Literal:
	case PrefixMap:
		old, _, _ := strings.Cut(w.Value, "=")
		w.Value = change(old, w.Role) + w.Value[len(old):]
	default:
		w.Value = change(w.Value, w.Role)
	}
	return w
}

// Literals returns words that hold no path.
func Literals(values ...string) (words []Word) {
	for _, value := range values {
		words = append(words, Word{Value: value})
	}
	return words
}

// Strings returns words as a process takes them.
func Strings(words []Word) (argv []string) {
	for _, word := range words {
		argv = append(argv, word.String())
	}
	return argv
}
