package cppscan

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
)

// Macros can make a name that stands in no file. Asking the compiler takes as long as its front end
// does, so these functions rule out from the text what they can.

// CodeOf returns the files [withoutComments].
func CodeOf(files []File) [][]byte {
	return xslices.Map(files, func(file File) []byte { return withoutComments(file.Text) })
}

func hasWord(code [][]byte, word string) bool {
	for _, text := range code {
		for before, after := range occurrences(text, word) {
			if !endsName(before) && !startsName(after) {
				return true
			}
		}
	}
	return false
}

// HiddenNames returns those of the names which [Check] refuses, and of some operators of #if, that macros
// could put together.
func HiddenNames(code [][]byte, fixedClock bool, operators ...string) (names []string) {
	const pragmaOperator = "_Pragma"
	clock, operators := clockMacros(fixedClock), append(operators, "__has_embed")
	everywhere, inDirectives := piecesOf(code, slices.Concat(clock, operators, []string{timesPragma, pragmaOperator}))
	// No word of another line can reach a condition.
	names = slices.Concat(everywhere.pastable(clock), inDirectives.pastable(operators))

	// The operand of _Pragma can be made of any tokens. The variables of most programs can spell the
	// pragma's name letter by letter, and it gives only a warning, so it is sought in a few pieces.
	const fewPieces = 4
	canForm := func(name string) bool { return hasWord(code, name) || everywhere.needed(name) <= fewPieces }
	if canForm(pragmaOperator) && canForm(timesPragma) {
		names = append(names, timesPragma)
	}
	return names
}

// Pastable returns those of some names that ## could make from the words of some code.
func Pastable(code [][]byte, names []string) []string {
	everywhere, _ := piecesOf(code, names)
	return everywhere.pastable(names)
}

// Pieces are tokens that ## may join. It can make a name of no others, since it takes whole tokens.
type pieces map[string]bool

// piecesOf returns the words of some code that are parts of some names.
func piecesOf(code [][]byte, names []string) (everywhere, inDirectives pieces) {
	if !slices.ContainsFunc(code, func(text []byte) bool { return ContainsAny(text, "##", "%:%:", "??=") }) {
		return nil, nil
	}
	everywhere, inDirectives = pieces{}, pieces{}
	code = append(slices.Clip(code), []byte("#define SUFFIXES L U UL LL ULL")) // as clang's own macros give them
	all := []byte(strings.Join(names, " "))
	var inAll [256]bool
	for _, c := range all {
		inAll[c] = true
	}
	// Few lines have a new piece, and the others need not be understood.
	mayAdd := func(line []byte) bool {
		for end := 0; end < len(line); end++ {
			start, fits := end, true
			for ; end < len(line) && inName(rune(line[end])); end++ {
				fits = fits && inAll[line[end]]
			}
			if word := line[start:end]; fits && start < end && bytes.Contains(all, word) &&
				(!everywhere[string(word)] || !inDirectives[string(word)] && mayBeDirective(line)) {
				return true
			}
		}
		return false
	}
	for _, text := range code {
		for line := range bytes.Lines(text) {
			if !mayAdd(line) {
				continue
			}
			isDirective := mayBeDirective(line)
			for word := range tokensIn(line) {
				if bytes.Contains(all, word) {
					everywhere[string(word)] = true
					inDirectives[string(word)] = inDirectives[string(word)] || isDirective
				}
			}
		}
	}
	return everywhere, inDirectives
}

const tooMany = math.MaxInt32

// needed returns the fewest pieces that make a name, if it takes more than one, or else tooMany.
func (p pieces) needed(name string) int {
	// Each start of the name has its own count.
	counts := append([]int{0}, slices.Repeat([]int{tooMany}, len(name))...)
	for end := 1; end <= len(name); end++ {
		for start := range end {
			if end-start < len(name) && counts[start] < tooMany && p[name[start:end]] {
				counts[end] = min(counts[end], counts[start]+1)
			}
		}
	}
	return counts[len(name)]
}

func (p pieces) pastable(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return p.needed(name) == tooMany })
}

// tokensIn yields the words of a line that may come to stand beside ##.
func tokensIn(line []byte) iter.Seq[[]byte] {
	d, parameters := readDirective(line), map[string]bool{}
	switch spelling, _ := headerName(line[d.macroAt:]); {
	case d.name == "", d.commentEndAt < len(line):
	case d.name == "error", strings.HasPrefix(d.name, "include") && spelling != "":
		line = nil
	case d.name == "define":
		line = line[d.bodyAt:]
		for _, name := range wordsIn([]byte(d.parameters)) {
			parameters[name] = true
		}
	default:
		line = line[d.macroAt:]
	}
	return func(yield func([]byte) bool) {
		for word := range bytes.FieldsFuncSeq(line, outsideName) {
			if !parameters[string(word)] && !yield(word) {
				return
			}
		}
	}
}

// IncludesIn returns the names in each #include, and reports whether macros may spell others.
func IncludesIn(code [][]byte) (spellings []string, computed bool) {
	for _, text := range code {
		for _, directive := range [...]string{"include", "import"} {
			for before, after := range occurrences(text, directive) {
				if opensDirective(before) {
					spelling, _ := headerName(bytes.TrimPrefix(after, []byte("_next")))
					spellings, computed = append(spellings, spelling), computed || spelling == ""
				}
			}
		}
	}
	return spellings, computed
}
