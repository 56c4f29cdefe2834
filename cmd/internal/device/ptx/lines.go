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
	// kernel is the first line of a kernel, or nil in any other function.
	kernel *line
}

type lineReader struct {
	current *line
	seen    map[[3]int]*line // by file, line and column
}

// read reports whether a token is such as ".loc 2 7 3, function_name $L__info_string0, inlined_at 1 20 5".
func (r *lineReader) read(token string, inKernel bool) bool {
	if !strings.HasPrefix(token, ".loc ") && !strings.HasPrefix(token, ".loc\t") {
		return false
	}
	directive, comment, _ := strings.Cut(token[len(".loc"):], "//")
	here := numbersOf(directive)
	l := &line{file: here[0], number: here[1], comment: comment, previous: r.current}
	if _, call, isInlined := strings.Cut(directive, "inlined_at"); isInlined {
		l.inlinedAt = r.seen[numbersOf(call)]
	}
	if r.current != nil {
		l.kernel = r.current.kernel
	} else if r.seen = map[[3]int]*line{}; inKernel {
		l.kernel = l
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
func (m *module) trace(l *line) sanitizer.Trace {
	for ; l != nil; l = l.previous {
		var lines sanitizer.Trace
		for at := l; at != nil; at = at.inlinedAt {
			lines = append(lines, m.location(at))
		}
		if l.inlinedAt == nil {
			lines = append(lines, m.commentedCalls(l.comment)...)
		}
		if l.kernel != nil {
			lines = lines.WithoutWrapper(m.location(l.kernel))
		}
		if lines.IsKnown() {
			return lines
		}
	}
	return nil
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
	last := kernel.body[len(kernel.body)-1].line
	return kernel.pointsTo[global] || kernel.pointsTo[constant] || last != nil && strings.HasPrefix(path.Ext(m.files[last.kernel.file]), ".cl")
}
