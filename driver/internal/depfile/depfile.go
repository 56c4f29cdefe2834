// Package depfile reads the dependency rules that compilers write, and writes those that make, Ninja
// and CMake include.
package depfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/xslices"
)

// A Rule says which files some targets were made from.
type Rule struct {
	// Dir is the folder that relative paths start from; "" is the process's own.
	Dir     Word     `json:"dir,omitempty"`
	Targets []Target `json:"targets"`
	// Inputs are the files on the command line. Others are the headers and libraries that were found.
	Inputs []Word `json:"inputs,omitempty"`
	Others []Word `json:"others,omitempty"`
	// Phony adds an empty rule for each of Others, so that make survives its removal.
	Phony bool `json:"phony,omitempty"`
	// List asks for the files alone, in the form that [ReadList] takes.
	List bool `json:"list,omitempty"`
}

// A Target is a path, unless it is Verbatim: -MT lets the user write make's own syntax.
type Target struct {
	Name     Word `json:"name"`
	Verbatim bool `json:"verbatim,omitempty"`
}

// A Word passes through JSON unharmed, which a string would not unless it is UTF-8.
type Word string

// MarshalText spells the word as the inside of Go's literal.
func (w Word) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuote(nil, string(w))
	return quoted[1 : len(quoted)-1], nil
}

// UnmarshalText reads what [Word.MarshalText] wrote.
func (w *Word) UnmarshalText(text []byte) error {
	word, err := strconv.Unquote(`"` + string(text) + `"`)
	*w = Word(word)
	return err
}

// Words converts some paths.
func Words(paths []string) []Word {
	return xslices.Map(paths, func(path string) Word { return Word(path) })
}

// files returns each path once, and how many of the first are inputs. It leaves out tricc's own
// headers, which are on no disk.
func (r Rule) files() (paths []string, inputs int) {
	seen := map[string]bool{}
	for i, word := range slices.Concat(r.Inputs, r.Others) {
		path := withoutDot(string(word))
		if _, isShipped := headers.Spelling(path); seen[path] || isShipped {
			continue
		}
		seen[path], paths = true, append(paths, path)
		if i < len(r.Inputs) {
			inputs++
		}
	}
	return paths, inputs
}

// withoutDot spells a path as clang's rules do.
func withoutDot(path string) string {
	for strings.HasPrefix(path, "./") {
		path = strings.TrimLeft(path[1:], "/")
	}
	return path
}

// never stands for a file that make cannot name. It is never there, so the targets are always made again.
const never = "tricc-has-a-prerequisite-that-make-cannot-name"

// Text returns the rule as clang lays it out. It fails if make cannot name a target.
func (r Rule) Text() (string, error) {
	paths, inputs := r.files()
	if r.List {
		return strings.Join(append(paths, ""), "\x00"), nil
	}
	// Only make has a use for empty rules, so with those no other reader need be considered.
	s := makeFormatter{dir: string(r.Dir), onlyMake: r.Phony, matches: map[string]bool{}}
	var words, phony []string
	lacksOne := false
	for i, path := range paths {
		path = s.unambiguous(path)
		if !makeCanName(path) {
			lacksOne = true
			continue
		}
		words = append(words, s.prerequisite(path))
		if r.Phony && i >= inputs {
			phony = append(phony, s.phony(path))
		}
	}
	if lacksOne {
		words, phony = append(words, never), append(phony, never)
	}
	if len(words) > 0 && strings.Contains(words[0], "=") {
		words = slices.Insert(words, 0, nothing)
	}

	var targets, plain []string
	for _, t := range r.Targets {
		forMake, forOthers, ok := s.target(t)
		if !ok {
			return "", fmt.Errorf("make cannot name %q as the target of a rule; rename it, or spell the target with -MT", t.Name)
		}
		targets, plain = append(targets, forMake), append(plain, forOthers)
	}
	var text strings.Builder
	text.WriteString(layOut(targets, words))
	if !slices.Equal(targets, plain) {
		// Ninja and CMake know neither these escapes nor comments.
		text.WriteString("# " + layOut(plain, words))
	}
	for _, target := range phony {
		text.WriteString(layOut([]string{target}, nil))
	}
	return text.String(), nil
}

func layOut(targets, prerequisites []string) string {
	const lastColumn = 75
	var text strings.Builder
	text.WriteString(strings.Join(targets, " "))
	if strings.HasSuffix(text.String(), "&") { // "&:" would group the targets
		text.WriteString(" ")
	}
	text.WriteString(":")
	column := text.Len()
	for _, word := range prerequisites {
		if column+len(" "+word+` \`) > lastColumn {
			text.WriteString(" \\\n ")
			column = 2
		}
		column += 1 + len(word)
		text.WriteString(" " + word)
	}
	return text.String() + "\n"
}

// ReadList returns the paths in a [Rule.List], each of which ends in a NUL byte.
func ReadList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}
