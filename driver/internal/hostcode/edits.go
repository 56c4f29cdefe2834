package hostcode

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed unknown.h
var unknownHeader string

// What unknown.h declares.
const (
	unknownName  = "__tricc_unknown"
	unknownType  = unknownName + "<>"
	unknownValue = unknownType + "()"
	unknownSize  = "__TRICC_UNKNOWN_SIZE"
	hostOnly     = "__tricc_host_only();"
	keepCall     = "__tricc_keep"
	unavailable  = " __attribute__((unavailable))"
)

// edits change a unit token by token, so that whatever stays keeps its line and column as far as it can.
type edits struct {
	*unit
	dropped            []bool
	prefixes, suffixes map[int]string
	// causes has the error behind the text that was added at a token.
	causes map[int]*diagnostic
}

func newEdits(u *unit) edits {
	return edits{u, make([]bool, len(u.tokens)), map[int]string{}, map[int]string{}, map[int]*diagnostic{}}
}

func (e *edits) drop(s span) {
	for i := range s.all() {
		e.dropped[i] = true
	}
}

// wrap puts text around a span, and around what has been put there before.
func (e *edits) wrap(prefix string, s span, suffix string) {
	e.prefixes[s.from] = prefix + " " + e.prefixes[s.from]
	e.suffixes[s.to-1] += " " + suffix
}

func (e *edits) replace(s span, text string, cause *diagnostic) {
	e.drop(s)
	e.wrap(text, s, "")
	e.causes[s.from] = cause
}

// A rendering is the text of an edited unit.
type rendering struct {
	text string
	// lines has the offset of each line, and tokens that of each token and of what has been put around it.
	lines  []int
	tokens []extent
}

type extent struct{ prefix, start, end int32 }

// render returns a source that needs no header, and no macro but those of its pragmas.
func (e *edits) render() rendering {
	var out strings.Builder
	out.Grow(len(e.text) + len(unknownHeader))
	out.WriteString("# 1 \"<tricc>\" 3\n" + unknownHeader)
	for _, name := range slices.Sorted(maps.Keys(e.macros)) {
		if name != unknownSize && e.macros[name][0].next == 0 { // the compiler and the options may have defined it again
			out.WriteString("#undef " + name + "\n")
		}
	}
	r := rendering{tokens: make([]extent, len(e.tokens))}
	done, directives := 0, e.directives
	copyUpTo := func(end int) {
		for ; len(directives) > 0 && directives[0].start < end; directives = directives[1:] {
			out.WriteString(e.text[done:directives[0].start])
			out.WriteString(e.renderDirective(directives[0]))
			done = directives[0].end
		}
		out.WriteString(e.text[done:end])
	}
	for i, t := range e.tokens {
		copyUpTo(int(t.start))
		r.tokens[i].prefix = int32(out.Len())
		out.WriteString(e.prefixes[i])
		r.tokens[i].start = int32(out.Len())
		if text := e.text[t.start:t.end]; e.dropped[i] {
			out.WriteString(" " + strings.Repeat("\n", strings.Count(text, "\n")))
			r.tokens[i].end = r.tokens[i].start
		} else {
			out.WriteString(text)
			r.tokens[i].end = int32(out.Len())
		}
		out.WriteString(e.suffixes[i])
		done = int(t.end)
	}
	copyUpTo(len(e.text))
	r.text, r.lines = out.String(), []int{0}
	for line := range strings.Lines(r.text) {
		r.lines = append(r.lines, r.lines[len(r.lines)-1]+len(line))
	}
	return r
}

func (e *edits) renderDirective(d directive) string {
	text := e.text[d.start:d.end]
	switch d.name {
	case "define", "undef", "include", "include_next", "import", "__include_macros":
		return ""
	case "pragma":
	default:
		return text
	}
	// The preprocessor leaves the macros of a pragma to the parser.
	words := wordsOf(d.rest)
	if slices.ContainsFunc(words[:min(2, len(words))], isAboutStatement) && d.next < len(e.tokens) && e.dropped[d.next] {
		return ""
	}
	var defines, undefs string
	for i, seen := 0, (set{}); i < len(words); i++ {
		if macro, isDefined := e.definition(words[i], d.start); isDefined && seen.add(words[i]) {
			defines, undefs = defines+"#define "+macro.rest+"\n", undefs+"#undef "+words[i]+"\n"
			words = append(words, wordsOf(macro.rest)...)
		}
	}
	if defines == "" {
		return text
	}
	line := e.segmentAt(d.start).line
	return fmt.Sprintf("%s# %d\n%s\n%s# %d", defines, line, text, undefs, line+1)
}

func isAboutStatement(word string) bool {
	return slices.Contains([]string{"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam", "loop", "omp", "fp"}, word)
}

// tokenAt returns the token at a line and column, or -1, and whether that place is in what was put around it.
func (r rendering) tokenAt(line, column int) (i int, isAdded bool) {
	if line < 1 || line > len(r.lines) {
		return -1, false
	}
	offset := int32(r.lines[line-1] + column - 1)
	i, _ = slices.BinarySearchFunc(r.tokens, offset+1, func(e extent, offset int32) int { return cmp.Compare(e.prefix, offset) })
	if i--; i < 0 {
		return -1, false
	}
	t := r.tokens[i]
	return i, offset < t.start || offset > t.end || t.start == t.end
}
