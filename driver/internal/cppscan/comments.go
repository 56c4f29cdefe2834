package cppscan

import (
	"bytes"
	"slices"
)

// withoutComments returns some [logicalLines] less the comments that are such in every language and mode.
//
// Where a line could be read in two ways, the rest of it stays. The inside of a comment may then be
// taken for code, but code is never taken for a comment.
func withoutComments(text []byte) []byte {
	// A raw string may span lines.
	for before := range occurrences(text, `R"`) {
		if !endsName(bytes.TrimRight(before, "LUu8")) {
			return text
		}
	}
	code := make([]byte, 0, len(text))
	for {
		at := slices.IndexFunc(text, func(c byte) bool { return c == '/' || c == '"' || c == '\'' || c == '<' || c == '#' })
		if at < 0 {
			return append(code, text...)
		}
		size, isComment := measureToken(text[at:])
		code = append(code, text[:at]...)
		if isComment {
			code = append(code, ' ')
		} else {
			code = append(code, text[at:at+size]...)
		}
		text = text[at+size:]
	}
}

// measureToken returns the size of what starts a text, which is the rest of the line if that is in doubt.
func measureToken(text []byte) (size int, isComment bool) {
	starts := func(mark string) bool { return bytes.HasPrefix(text, []byte(mark)) }
	// upTo returns what follows the first byte, as far as one of some others or the end of the line, and which ends it.
	upTo := func(ends string) (inside []byte, end byte) {
		if at := bytes.IndexAny(text[1:], ends+"\n"); at >= 0 {
			return text[1:][:at], text[1+at]
		}
		return text[1:], '\n'
	}
	switch {
	case starts("/*/"), starts("'"): // the end of a comment that was missed, and a digit separator
	case starts("/*"):
		_, rest, _ := bytes.Cut(text[2:], []byte("*/"))
		return len(text) - len(rest), true
	case starts("//"):
		line, _ := upTo("")
		isComment = !ContainsAny(line, "*/")
	case starts(`"`):
		// A header's name has no escapes.
		if inside, end := upTo(`"\`); end == '"' && !ContainsAny(inside, "*/") {
			return len(inside) + 2, false
		}
	case starts("<"):
		if inside, end := upTo("<>"); end != '>' || !ContainsAny(inside, "/*", "//", `"`, "'") {
			return 1, false
		}
	case starts("#"):
		// These take the rest of their line as it stands.
		if name, _ := cutName(skipBlanks(text[1:])); name != "warning" && name != "pragma" {
			return 1, false
		}
	default:
		return 1, false
	}
	line, _ := upTo("")
	return 1 + len(line), isComment
}
