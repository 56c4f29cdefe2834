package hostcode

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

// An absentHeader is an #include that found nothing.
type absentHeader struct {
	place
	name     string
	isQuoted bool
	// offset and next are where it is in the unit, as in a [directive].
	offset, next int
	library      *library
}

// absentHeaders returns the #include directives for some names.
func (u *unit) absentHeaders(names set) (list []absentHeader) {
	for _, d := range u.directives {
		if !strings.HasPrefix(d.name, "include") && d.name != "import" {
			continue
		}
		_, spelt, _ := strings.Cut(strings.TrimSuffix(u.text[d.start:d.end], " /* clang -E -dI */"), " ")
		if name := strings.Trim(spelt, `"<>`); names[path.Clean(strings.ReplaceAll(name, `\`, "/"))] {
			list = append(list, absentHeader{u.segmentAt(d.start).place, name, spelt[0] == '"', d.start, d.next, libraryOfHeader(name)})
		}
	}
	return list
}

// spellFunctions returns a unit's text with a function's head for each macro of an absent library that
// stands before a body, as in TEST(Suite, Name) { ... }. What the body launches is then kept.
func (u *unit) spellFunctions(headers []absentHeader) string {
	var heads []respelling
	for n, d := range u.declarations {
		brace := u.after(d.from + 1)
		if d.kind != malformed || d.parent != nil || !u.is(d.from+1, "(") || !u.is(brace, "{") || u.after(brace) != d.to {
			continue
		}
		if l := libraryOfName(u.at(d.from)); l != nil && slices.ContainsFunc(headers, func(h absentHeader) bool { return h.library == l }) {
			for i := range (span{d.from, brace}).all() {
				heads = append(heads, respelling{int(u.tokens[i].start), int(u.tokens[i].end), ""})
			}
			heads = append(heads, u.before(brace, fmt.Sprintf("void __tricc_body_%d() ", n)))
		}
	}
	return u.respelt(heads)
}

// An objection says why a build cannot do without a header.
type objection struct {
	header absentHeader
	reason string
}

// objectionTo returns the zero value if device code is the same without some headers, as far as can be told.
func objectionTo(p *pruner, headers []absentHeader, read func(file string) (string, bool)) objection {
	survey := sync.OnceValue(func() *survey { return newSurvey(p, read) })
	for _, h := range headers {
		if reason := p.objection(h); reason != "" {
			return objection{h, reason}
		}
	}
	for _, h := range headers {
		if reason := survey().objection(h); reason != "" {
			return objection{h, reason}
		}
	}
	return objection{}
}

// objection says why a header might have changed device code, or returns "".
func (p *pruner) objection(h absentHeader) string {
	d := p.declarationAt(h.next)
	isNested := d != nil && (d.from < h.next || d.parent != nil)
	name := strings.ToLower(h.name)
	switch {
	case isNested:
		return "it is included within a declaration"
	case h.library != nil && h.library.hasKernels:
		return "its library has device code"
	case !slices.Contains([]string{"", ".h", ".hh", ".hpp", ".hxx"}, path.Ext(name)),
		h.library == nil && slices.ContainsFunc([]string{"kernel", "device", "gpu"}, func(word string) bool { return strings.Contains(name, word) }):
		return "to judge by its name, it may have device code"
	case h.library != nil:
	case h.isQuoted:
		return "a header of the project's own may have device code, or macros for it"
	case !slices.ContainsFunc(p.declarations, func(d *declaration) bool { return p.isDevice(d) && !p.isSystem(d.from) }):
		return "the source has no device code without it"
	}
	return ""
}

// A group is the lines of a file from an #if to its #endif.
type group struct {
	*code
	file string
	// first and last are directives. Tests are those that have conditions.
	first, last directive
	tests       []directive
}

// groupsOf leaves out an include guard.
func groupsOf(file string, c *code) (groups []group) {
	var open []group
	for n, d := range c.directives {
		switch {
		case strings.HasPrefix(d.name, "if"):
			open = append(open, group{c, file, d, d, []directive{d}})
			next := c.directives[min(n+1, len(c.directives)-1)]
			if words := wordsOf(d.rest); d.next == 0 && len(open) == 1 && len(words) > 0 && next.name == "define" && strings.TrimSuffix(next.rest, " 1") == words[len(words)-1] &&
				c.directives[len(c.directives)-1].next == len(c.tokens) && c.directives[min(n+2, len(c.directives)-1)].next < len(c.tokens) {
				open[0].tests = nil
			}
		case len(open) == 0:
		case strings.HasPrefix(d.name, "elif"):
			open[len(open)-1].tests = append(open[len(open)-1].tests, d)
		case d.name == "endif":
			g := open[len(open)-1]
			g.last, open = d, open[:len(open)-1]
			groups = append(groups, g)
		}
	}
	return groups
}

// A survey finds the conditionals that an absent header might have decided otherwise, and that device code depends on.
type survey struct {
	*pruner
	files  map[string]*code
	groups []group
	// lines has those of each file that device code depends on, and words all that they name before macros are expanded.
	lines map[place]bool
	words set
	// entries has the segments of each file.
	entries map[string][]int
}

func newSurvey(p *pruner, read func(file string) (string, bool)) *survey {
	s := &survey{pruner: p, files: map[string]*code{}, lines: map[place]bool{}, words: set{}, entries: map[string][]int{}}
	for n, segment := range p.segments {
		s.entries[segment.file] = append(s.entries[segment.file], n)
	}
	var files []string
	for _, d := range p.declarations {
		file := p.placeOf(d.from).file
		if _, isSeen := s.files[file]; !isSeen && p.isDevice(d) {
			s.files[file], files = nil, append(files, file)
		}
	}
	for _, segment := range p.segments {
		if _, isSeen := s.files[segment.file]; !isSeen && !segment.isSystem {
			s.files[segment.file], files = nil, append(files, segment.file)
		}
	}
	for _, file := range files {
		if text, ok := read(file); ok {
			s.files[file] = lex(text)
			s.groups = append(s.groups, groupsOf(file, s.files[file])...)
		}
	}
	for _, d := range p.declarations {
		if !d.inStandard && (p.isRoot(d) || !p.isHostFunction(d) && (p.needed.hasAny(p.namesOf(d)) || d.parent != nil && p.needed.hasAny(p.namesOf(d.parent)))) {
			s.noteLines(d)
		}
	}
	for file, c := range s.files {
		for i := 0; c != nil && i < len(c.tokens); i++ {
			if c.isName(i) && s.lines[place{file, c.lineAt(int(c.tokens[i].start)) + 1}] {
				s.addWord(s.words, c.at(i))
			}
		}
		for n := 0; c != nil && n < len(c.directives); n++ {
			if d := c.directives[n]; d.name == "pragma" && s.lines[place{file, c.lineAt(d.start) + 1}] {
				for _, word := range wordsOf(d.rest) {
					s.addWord(s.words, word)
				}
			}
		}
	}
	return s
}

// noteLines takes each token that stays, as far as the next: a macro's arguments are on the line of its name.
func (s *survey) noteLines(d *declaration) {
	for _, part := range d.own() {
		for i := range part.all() {
			if s.dropped[i] || s.isHostFunction(d) && i == d.body.from {
				continue
			}
			at, next := s.placeOf(i), s.placeOf(min(i+1, len(s.tokens)-1))
			for s.lines[at] = true; next.file == at.file && at.line+1 < next.line && (i+1 < d.to || d.parent != nil); s.lines[at] = true {
				at.line++
			}
		}
	}
}

// addWord adds what it may expand to as well.
func (s *survey) addWord(to set, word string) {
	if to.add(word) {
		for _, macro := range s.macros[word] {
			for _, inner := range wordsOf(macro.rest) {
				s.addWord(to, inner)
			}
		}
	}
}

// offsetOf returns where the unit last passes a directive of a group.
func (s *survey) offsetOf(g group, d directive) (offset int) {
	line := g.lineAt(d.start) + 1
	for _, n := range s.entries[g.file] {
		if segment := s.segments[n]; segment.line <= line {
			last := len(s.unit.lines) - 1
			if n+1 < len(s.segments) {
				last = s.segments[n+1].first - 1
			}
			offset = s.unit.lines[min(segment.first+line-segment.line, last)]
		}
	}
	return offset
}

// objection names a conditional that depends on a header, or returns "".
func (s *survey) objection(h absentHeader) string {
	// origins has the macros that depend on one that the header may define.
	origins := map[string]string{}
	for grew := true; grew; {
		grew = false
		for _, g := range s.groups {
			macro, test := s.doubtIn(g, h, origins)
			if macro == "" {
				continue
			}
			if s.matters(g) {
				return fmt.Sprintf("it may define %s, which %s:%d tests, and device code depends on that", macro, g.file, g.lineAt(test.start)+1)
			}
			for _, name := range g.macros() {
				if origins[name] == "" {
					origins[name], grew = macro, true
				}
			}
		}
	}
	return ""
}

// doubtIn returns a macro that a group tests and the header may define, or "".
func (s *survey) doubtIn(g group, h absentHeader, origins map[string]string) (string, directive) {
	for _, test := range g.tests {
		offset := s.offsetOf(g, test)
		if offset <= h.offset {
			continue
		}
		condition, _, _ := strings.Cut(test.rest, "__has_")
		for words, seen := wordsOf(condition), (set{}); len(words) > 0; words = words[1:] {
			macro, isDefined := s.definition(words[0], offset)
			switch word := words[0]; {
			case !seen.add(word):
			case origins[word] != "":
				return origins[word], test
			case isDefined:
				words = append(words, wordsOf(macro.rest)...)
			case h.library != nil && startsWithAny(word, h.library.names):
				return word, test
			case h.library == nil && word[0] != '_' && classOf(word) == identifier && word != "defined" && !s.segmentAt(offset).isSystem:
				return word, test
			}
		}
	}
	return "", directive{}
}

func (g group) inner() []directive {
	return slices.DeleteFunc(slices.Clone(g.directives), func(d directive) bool { return d.start <= g.first.start || d.start >= g.last.start })
}

func (g group) macros() (names []string) {
	for _, d := range g.inner() {
		if d.name == "define" || d.name == "undef" {
			names = append(names, d.rest[:sizeOfName(d.rest)])
		}
	}
	return names
}

// matters looks at every branch of a group, whichever was taken.
func (s *survey) matters(g group) bool {
	for line := g.lineAt(g.first.start) + 1; line <= g.lineAt(g.last.start); line++ {
		if s.lines[place{g.file, line}] {
			return true
		}
	}
	text := lex(g.text[g.first.end:g.last.start])
	words := set{}
	for i := range text.tokens {
		s.addWord(words, text.at(i))
	}
	for word := range words {
		if s.templates[word] != nil || s.carriers[word] || slices.Contains([]string{"__global__", "__device__", "__constant__", "__managed__"}, word) {
			return true
		}
	}
	isUsed := func(d *declaration) bool {
		names := text.namesOf(d)
		return (d.kind != function || text.hasSpecifier(d, "constexpr")) && (s.words.hasAny(names) || s.needed.hasAny(names))
	}
	includesMore := func(d directive) bool {
		l := libraryOfHeader(strings.Trim(d.rest, `"<>`))
		return d.name == "include" && (l == nil || l.hasKernels) || d.name == "pragma" && strings.HasPrefix(d.rest, "pack")
	}
	return s.words.hasAny(g.macros()) || slices.ContainsFunc(g.inner(), includesMore) ||
		slices.ContainsFunc(text.outline(span{0, len(text.tokens)}, nil, false), isUsed)
}
