package ptx

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A line is a .loc directive.
type line struct {
	file, number int
	// Calls that were inlined are in the directive from PTX 7.2 on, or else in clang 22's comment.
	inlinedAt *line
	comment   string
	previous  *line // in the function
}

type lineReader struct {
	current *line
	seen    map[[3]int]*line // by file, line and column
}

// read reports whether a token is such as ".loc 2 7 3, function_name $L__info_string0, inlined_at 1 20 5".
func (r *lineReader) read(token string) bool {
	if !strings.HasPrefix(token, ".loc ") && !strings.HasPrefix(token, ".loc\t") {
		return false
	}
	directive, comment, _ := strings.Cut(token[len(".loc"):], "//")
	here := numbersOf(directive)
	l := &line{file: here[0], number: here[1], comment: comment, previous: r.current}
	if _, call, isInlined := strings.Cut(directive, "inlined_at"); isInlined {
		l.inlinedAt = r.seen[numbersOf(call)]
	}
	if r.seen == nil {
		r.seen = map[[3]int]*line{}
	}
	r.current, r.seen[here] = l, l
	return true
}

func numbersOf(text string) (numbers [3]int) {
	text, _, _ = strings.Cut(text, ",")
	for i, word := range strings.Fields(text) {
		if i < len(numbers) {
			numbers[i], _ = strconv.Atoi(word)
		}
	}
	return numbers
}

// readFile reports whether a token is such as `.file 1 "k.cl"`, which may have a folder before the name.
func (m *module) readFile(token string) bool {
	rest, isFile := strings.CutPrefix(token, ".file")
	number, _, _ := strings.Cut(rest, `"`)
	if !isFile {
		return false
	}
	name := ""
	for rest = rest[len(number):]; ; {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			break
		}
		part, _ := strconv.Unquote(quoted)
		name, rest = path.Join(name, part), strings.TrimSpace(rest[len(quoted):])
	}
	m.files[numbersOf(number)[0]] = name
	return true
}

// trace falls back on the lines before, where the user's own is lost.
func (m *module) trace(in *instruction) sanitizer.Trace {
	var own runner.Location
	if in.function.isEntry {
		own = m.firstLine(in.function)
	}
	for l := in.line; l != nil; l = l.previous {
		if lines := withoutWrapper(m.withCalls(l), own); lines.IsKnown() {
			return lines
		}
	}
	return nil
}

// withoutWrapper drops the call that clang makes up, at a kernel's first line, from its entry to its body.
func withoutWrapper(t sanitizer.Trace, first runner.Location) sanitizer.Trace {
	if last := len(t) - 1; last > 0 && t[last] == first {
		if inner := t[last-1]; inner.Line == 0 || inner.File == first.File && inner.Line >= first.Line {
			return t[:last]
		}
	}
	return t
}

func (m *module) withCalls(l *line) (lines sanitizer.Trace) {
	if l.inlinedAt == nil {
		return append(sanitizer.Trace{m.location(l)}, m.commentedCalls(l.comment)...)
	}
	for ; l != nil; l = l.inlinedAt {
		lines = append(lines, m.location(l))
	}
	return lines
}

// firstLine is the least of a function's own, in the file where it ends.
func (m *module) firstLine(f *function) (first runner.Location) {
	for l := f.body[len(f.body)-1].line; l != nil; l = l.previous {
		lines := m.withCalls(l)
		if own := lines[len(lines)-1]; own.Line > 0 && (first.Line == 0 || own.File == first.File && own.Line < first.Line) {
			first = own
		}
	}
	return first
}

func (m *module) location(l *line) runner.Location {
	return runner.Location{File: m.files[l.file], Line: l.number}
}

// commentedCalls reads "h.h:2:10 @[ k.cl:10:13 @[ k.cl:3 ] ]", whose paths are as the command line has them.
func (m *module) commentedCalls(comment string) (calls sanitizer.Trace) {
	for _, call := range strings.Split(strings.TrimRight(comment, " ]\r\n"), " @[ ")[1:] {
		var l runner.Location
		for l.File = call; strings.Contains(l.File, ":"); {
			colon := strings.LastIndexByte(l.File, ':')
			n, err := strconv.Atoi(l.File[colon+1:])
			if err != nil {
				break
			}
			l = runner.Location{File: l.File[:colon], Line: n}
		}
		var matches []string
		for _, file := range m.files {
			if strings.HasSuffix("/"+file, path.Join("/", l.File)) {
				matches = append(matches, file)
			}
		}
		if slices.Sort(matches); len(matches) > 0 {
			l.File = slices.MinFunc(matches, func(a, b string) int { return len(a) - len(b) })
		}
		calls = append(calls, l)
	}
	return calls
}

// isOpenCL reports a kernel that must heed OpenCL's rules. PTX does not name its language, but
// CUDA's pointers are generic, and only OpenCL's arguments get tricc's labels.
func (m *module) isOpenCL(kernel *function) bool {
	for name := range m.variables {
		if strings.HasPrefix(name, "__tricc_argument$") && strings.HasSuffix(name, "$"+kernel.name) {
			return true
		}
	}
	return kernel.pointsTo[global] || kernel.pointsTo[constant] || strings.HasPrefix(path.Ext(m.firstLine(kernel).File), ".cl")
}
