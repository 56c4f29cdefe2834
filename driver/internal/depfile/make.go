package depfile

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
)

// A makeFormatter writes paths for GNU make. Make reads a line several times, each time for other
// characters, so escapes are added in the opposite order. Where make has a choice of spellings,
// it gets the one that Ninja and CMake read too.
type makeFormatter struct {
	dir      string
	onlyMake bool
	// matches remembers the answers of [makeFormatter.matchesOther].
	matches map[string]bool
}

const (
	wildcards = "*?["
	lineEnds  = "\n\v\f\r"
	// nothing keeps make from taking "k.o: a=b/k.cl" for an assignment. It is empty outside a recipe,
	// and Ninja passes over it.
	nothing = "$^"
	// These two reach a name only once make has split the line into words.
	equals = "$(strip =)"
	tab    = "$(if ,,\t)"
)

// makeCanName is false for what would end a line or a word whatever its spelling, and for the
// form lib(member), which is always a member of an archive.
func makeCanName(path string) bool {
	return !strings.ContainsAny(path, lineEnds) && (!strings.HasSuffix(path, ")") || !strings.Contains(path, "("))
}

// unambiguous returns another path to a file whose name make would take for a home folder, a library,
// a special target such as .IGNORE, a directive or an operator.
func (s makeFormatter) unambiguous(path string) string {
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "-l") || isSpecial(path) {
		dir, _ := filepath.Abs(s.dir) // without a working folder, the path leads nowhere and is always out of date
		return dir + "/" + path
	}
	isModifier := slices.Contains([]string{"define", "export", "override", "private", "undefine", "unexport"}, path)
	if isModifier || strings.HasPrefix(strings.TrimLeft(path, "+?!"), "=") {
		return "./" + path
	}
	return path
}

func isSpecial(path string) bool {
	return strings.HasPrefix(path, ".") && strings.Trim(path[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

// ForInclude spells a path for make's include, as the value of a variable or function.
func ForInclude(path string) string { return quote(makeFormatter{}.literal(path, true), " \t") }

func (s makeFormatter) prerequisite(path string) string {
	word := escapeLine(quote(s.literal(path, s.onlyMake), " \t|"))
	if strings.Contains(word, `\=`) {
		return strings.ReplaceAll(word, "=", equals)
	}
	return word
}

// phony spells the target of an empty rule, which matters only once the file has gone.
func (s makeFormatter) phony(path string) string { return escapeTarget(s.literal(path, true)) }

// target returns the spellings for make and for the other readers.
func (s makeFormatter) target(t Target) (forMake, forOthers string, ok bool) {
	path := string(t.Name)
	if t.Verbatim {
		return path, path, true
	}
	// Make looks for a pattern's % after it has expanded wildcards, which drops the escape.
	hasPercent := strings.Contains(path, "%")
	word := s.literal(path, s.onlyMake && !hasPercent)
	// The form lib(member) stays, since a makefile can mean nothing else by it.
	if strings.ContainsAny(path, lineEnds) || isSpecial(path) || hasPercent && (word != path || strings.ContainsAny(path, "*?") || strings.HasPrefix(path, "~")) {
		return "", "", false
	}
	if strings.HasPrefix(withoutDot(word), "~") {
		word = "[~]" + escapeWildcards(withoutDot(path)[1:])
	}
	return escapeTarget(word), escapeLine(quote(path, " \t")), true
}

func escapeTarget(word string) string {
	word = escapeLine(quote(quote(word, "%"), " \t"))
	return strings.NewReplacer("=", equals, "\t", tab).Replace(word)
}

// escapeLine escapes what means something anywhere in a rule. Make looks for a semicolon both before
// and after it expands variables.
func escapeLine(word string) string {
	drive := filepath.VolumeName(word)
	return drive + strings.ReplaceAll(quote(quote(word[len(drive):], ":;"), ";#"), "$", "$$")
}

// quote puts a backslash before each of some characters, and doubles those that are there already.
func quote(word, special string) string {
	if !strings.ContainsAny(word, special) {
		return word
	}
	var text strings.Builder
	backslashes := 0
	for _, c := range []byte(word) {
		if strings.IndexByte(special, c) >= 0 {
			text.WriteString(strings.Repeat(`\`, backslashes+1))
		}
		backslashes++
		if c != '\\' {
			backslashes = 0
		}
		text.WriteByte(c)
	}
	return text.String()
}

// literal returns a pattern that make expands to just this path. No other reader takes the escapes
// of wildcards, so unless always is set they are left out where no other file matches.
func (s makeFormatter) literal(path string, always bool) string {
	endsBadly := strings.ContainsAny(path[max(len(path)-1, 0):], " \t\\")
	if endsBadly || strings.ContainsAny(path, wildcards) && (always || s.matchesOther(path)) {
		return escapeWildcards(path)
	}
	return path
}

// escapeWildcards also brackets a last character that the end of a line would swallow.
func escapeWildcards(path string) string {
	var text strings.Builder
	for i, c := range []byte(filepath.ToSlash(path)) {
		switch {
		case i == len(path)-1 && (c == ' ' || c == '\t'):
			text.Write([]byte{'[', c, ']'})
		case i == len(path)-1 && c == '\\':
			text.WriteString(`[\\]`)
		case c == '\\' || strings.IndexByte(wildcards, c) >= 0:
			text.Write([]byte{'\\', c})
		default:
			text.WriteByte(c)
		}
	}
	return text.String()
}

// MayDependOnDisk reports the text of a rule whose spelling may follow from which files there are.
func MayDependOnDisk(text []byte) bool { return bytes.ContainsAny(text, wildcards) }

// matchesOther reports whether a path, taken for a pattern, may match another file.
func (s makeFormatter) matchesOther(path string) bool {
	const mostPatterns = 64 // each reads a folder
	last := strings.LastIndexAny(path, wildcards)
	name, _, _ := strings.Cut(path[last:], "/")
	prefix := path[:last] + name
	// Go's patterns lack classes of characters.
	if strings.Contains(filepath.ToSlash(path), `\`) || strings.Contains(path, "[:") {
		return true
	}
	matches, known := s.matches[prefix]
	if !known && len(s.matches) == mostPatterns {
		return true
	}
	if !known {
		own, pattern := prefix, strings.ReplaceAll(prefix, "[!", "[^")
		if !filepath.IsAbs(own) && s.dir != "" {
			own, pattern = s.dir+"/"+own, escapeWildcards(s.dir+"/")+pattern
		}
		found, err := filepath.Glob(pattern)
		matches = err != nil || slices.ContainsFunc(found, func(other string) bool { return filepath.Clean(other) != filepath.Clean(own) })
		s.matches[prefix] = matches
	}
	return matches
}
