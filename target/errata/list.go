package errata

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A List is the errata that a build works around.
type List []Erratum

// For returns the errata that these releases of the tools have for a target.
func For(t target.Target, releases map[Tool]int) List {
	list := List{}
	for _, e := range table() {
		if release, used := releases[e.In]; used && e.Releases.Has(release) && e.Targets.Has(t) {
			list = append(list, e)
		}
	}
	return list
}

// Has reports whether an erratum is in the list.
func (l List) Has(id ID) bool {
	return slices.ContainsFunc(l, func(e Erratum) bool { return e.ID == id })
}

// Passes returns the names of those that tricc works around itself.
func (l List) Passes() (ids []ID) {
	for _, e := range l {
		if e.Workaround.Pass != "" {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// FrontEnd returns the options for clang on a source.
func (l List) FrontEnd() []string {
	return slices.Concat(xslices.Map(l, func(e Erratum) []string { return e.Workaround.FrontEnd })...)
}

// BackEnd returns the options for clang on IR.
func (l List) BackEnd() []string {
	return slices.Concat(xslices.Map(l, func(e Erratum) []string { return e.Workaround.BackEnd })...)
}

// Supplement returns the options that turn on the supplement's replacements.
func (l List) Supplement() (args []string) {
	for _, e := range l {
		if e.Workaround.Supplement != "" {
			args = append(args, "-D"+e.ID.Macro())
		}
	}
	return args
}

// Macro returns the name by which the supplement knows an erratum, as in ERRATUM_LIBCLC_ISINF.
func (id ID) Macro() string {
	return "ERRATUM_" + strings.ToUpper(strings.ReplaceAll(string(id), "-", "_"))
}
