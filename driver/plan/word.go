package plan

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
)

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

// Words are a command's arguments. Their methods return copies.
type Words []Word

// Literals returns words that hold no path.
func Literals(values ...string) Words { return Words(nil).Add(values...) }

// Add appends words that hold no path.
func (ws Words) Add(values ...string) Words {
	ws = append(make(Words, 0, len(ws)+len(values)), ws...)
	for _, value := range values {
		ws = append(ws, Word{Value: value})
	}
	return ws
}

// AddPath appends words of which the last is a path.
func (ws Words) AddPath(role Role, values ...string) Words {
	ws = ws.Add(values...)
	ws[len(ws)-1].Role = role
	return ws
}

// MapPaths is [Word.MapPath] for each.
func (ws Words) MapPaths(change func(path string, role Role) string) Words {
	ws = slices.Clone(ws)
	for i, word := range ws {
		ws[i] = word.MapPath(change)
	}
	return ws
}

// Strings returns the words as a process takes them.
func (ws Words) Strings() []string {
	return xslices.Map(ws, Word.String)
}
