package libs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/libs/survey"
)

// A Query holds the rules to apply and all that they depend on.
type Query struct {
	// Sets are the alternatives, the preferred one first.
	Sets      []Set
	Libraries map[string]Library
	Facts     Facts
	// Prefixes are the install prefixes to search, in order.
	Prefixes []string
	// LLVM is the compiler's major version. It cannot read bitcode from a later release.
	LLVM int
	// Revise, if set, returns the facts that are different for the rest of a library whose first
	// file was written by a given release of LLVM.
	Revise func(llvm int) Facts
	// Systems, if set, names the operating system as in "ubuntu", and then those that it is like.
	// It is asked only if a library is missing.
	Systems func() []string
	// Survey, if set, is told of all that the search looks at.
	Survey *survey.Survey
}

// A Selection is the outcome of a search.
type Selection struct {
	Set Set
	// Files are in link order.
	Files []File
	// Facts are those of the query, narrowed to the values that the files were chosen for.
	Facts Facts
	Tried []Attempt
}

// A File is one chosen file, or one unit of the supplement.
type File struct {
	Library    string `json:"library"`
	Path       string `json:"path,omitempty"`
	Supplement string `json:"supplement,omitempty"`
	Linked     bool   `json:"linked"`
	Why        string `json:"why"`
	// LLVM is the release that wrote a linked file.
	LLVM int `json:"llvm,omitempty"`
}

// An Attempt records one place where a library was looked for.
type Attempt struct {
	Library string  `json:"library"`
	Place   string  `json:"place"`
	Outcome Outcome `json:"outcome"`
	// Reason says why what was found there was rejected.
	Reason string `json:"reason,omitempty"`
}

// Outcome is what an [Attempt] found.
type Outcome string

// The outcomes.
const (
	Absent   Outcome = "absent"
	Rejected Outcome = "rejected"
	Found    Outcome = "found"
)

// Resolve returns the first set whose libraries are all present and readable. If there is none,
// the error lists the places tried and how to install each, and the Selection still holds the trace.
func Resolve(q Query) (Selection, error) {
	s := search{Query: q, results: map[string]found{}}
	var missing []string
	for _, set := range q.candidates() {
		selection, lacking := s.set(set)
		if lacking == "" {
			selection.Tried = s.tried
			return selection, nil
		}
		if !slices.Contains(missing, lacking) {
			missing = append(missing, lacking)
		}
	}
	selection := Selection{Facts: q.Facts, Tried: s.tried}
	if len(missing) == 0 {
		return selection, nil
	}
	return selection, s.notFound(missing)
}

// candidates drops the sets that would ignore a folder which the user named.
func (q Query) candidates() []Set {
	pinned := slices.DeleteFunc(slices.Clone(q.Sets), func(set Set) bool {
		return !slices.ContainsFunc(set.Libraries, func(name string) bool {
			library := q.Libraries[name]
			return len(q.Facts.expand(library.Pinned...)) > 0 || q.Facts.first(library.Prefix) != ""
		})
	})
	if len(pinned) > 0 {
		return pinned
	}
	return q.Sets
}

// set looks for each library of a set, and stops at the first that it lacks.
func (s *search) set(set Set) (selection Selection, lacking string) {
	selection = Selection{Set: set, Facts: s.Facts}
	for _, name := range set.Libraries {
		result := s.library(name)
		if result.files == nil && !s.Libraries[name].Unlinked {
			return Selection{}, name
		}
		selection.Files = append(selection.Files, result.files...)
		selection.Facts = selection.Facts.with(result.bound)
	}
	return selection, ""
}

func (s *search) notFound(missing []string) error {
	var text strings.Builder
	fmt.Fprintf(&text, "found no usable %s", strings.Join(missing, " or "))
	for _, name := range missing {
		var absent []string
		for _, attempt := range s.tried {
			switch {
			case attempt.Library != name:
			case attempt.Outcome == Rejected:
				fmt.Fprintf(&text, "\n  %s: %s %s", name, attempt.Place, attempt.Reason)
			default:
				absent = append(absent, attempt.Place)
			}
		}
		if len(absent) > 0 {
			fmt.Fprintf(&text, "\n  %s: not in %s", name, strings.Join(absent, ", "))
		}
		if install := s.Facts.first(s.install(s.Libraries[name])); install != "" {
			fmt.Fprintf(&text, "\n  to get %s: %s", name, install)
		}
	}
	return errors.New(text.String())
}

func (q Query) install(library Library) string {
	if q.Systems != nil {
		for _, system := range q.Systems() {
			if advice := library.InstallOn[system]; advice != "" {
				return advice
			}
		}
	}
	return library.Install
}
