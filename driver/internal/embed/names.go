package embed

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tricc/tricc/driver/internal/xslices"
)

// words splits any text into words of ASCII letters and digits, the first of which starts with a
// letter. Other scripts are spelt as code points, so that names in them stay distinct.
func words(text string) []string {
	var ascii strings.Builder
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			fmt.Fprintf(&ascii, "u%04x", r)
		case unicode.IsLetter(r), unicode.IsDigit(r):
			ascii.WriteRune(r)
		default:
			ascii.WriteByte(' ')
		}
	}
	all := strings.Fields(ascii.String())
	if len(all) == 0 || unicode.IsDigit(rune(all[0][0])) {
		all = slices.Insert(all, 0, "kernels")
	}
	return all
}

// cPrefix and goPrefix are always followed by a suffix, and so may be keywords.
func cPrefix(name string) string { return strings.Join(words(name), "_") }

func goPrefix(name string) string {
	return strings.Join(xslices.Map(words(name), func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }), "")
}

// Package go/token has these, but builds a map of them at start-up.
const goKeywords = "break case chan const continue default defer else fallthrough for func go goto if import " +
	"interface map package range return select struct switch type var"

// goPackage keeps a name that is valid already, since the package's other files will have it.
func goPackage(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	isForeign := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || name == "_" || unicode.IsDigit(first) || strings.ContainsFunc(name, isForeign) {
		name = cPrefix(name)
	}
	if slices.Contains(strings.Fields(goKeywords), name) {
		name += "_"
	}
	return name
}
