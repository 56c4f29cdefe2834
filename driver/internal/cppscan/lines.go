package cppscan

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// logicalLines returns a source as the preprocessor first reads it: without a byte-order mark, with each
// line that ends in a backslash joined to the next, and with "\n" for every end of a line.
func logicalLines(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if !ContainsAny(text, `\`, "\r") {
		return text
	}
	joined := make([]byte, 0, len(text))
	for {
		before, after, found := bytes.Cut(text, []byte{'\\'})
		joined = append(joined, before...)
		if !found {
			return bytes.ReplaceAll(joined, []byte{'\r'}, []byte{'\n'})
		}
		var spliced bool
		text, spliced = cutLineEnd(bytes.TrimLeft(after, " \t\v\f"))
		if !spliced {
			joined, text = append(joined, '\\'), after
		}
	}
}

func cutLineEnd(text []byte) (rest []byte, found bool) {
	for _, end := range [...]string{"\r\n", "\n\r", "\n", "\r"} {
		if rest, found := bytes.CutPrefix(text, []byte(end)); found {
			return rest, true
		}
	}
	return text, false
}

// LinesWith yields each line that has a word, once.
func LinesWith(text []byte, word string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := text; ; {
			at := bytes.Index(rest, []byte(word))
			if at < 0 {
				return
			}
			var line []byte
			line, rest, _ = bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte{'\n'})
			if !yield(line) {
				return
			}
		}
	}
}

// occurrences yields the parts of a line before and after each place where a word is in it. A line
// may have any number of them, so a caller looks only at the near ends of the parts.
func occurrences(text []byte, word string) iter.Seq2[[]byte, []byte] {
	return func(yield func(before, after []byte) bool) {
		for line := range LinesWith(text, word) {
			for after := line; ; {
				var found bool
				_, after, found = bytes.Cut(after, []byte(word))
				if !found {
					break
				}
				if !yield(line[:len(line)-len(after)-len(word)], after) {
					return
				}
			}
		}
	}
}

// ContainsAny reports a text that has one of some words.
func ContainsAny(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// isBlank reports what clang passes over between tokens, some of it with a warning.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\u180E' }

func skipBlanks(text []byte) []byte { return bytes.TrimLeftFunc(text, isBlank) }

func endsWith(text []byte, endings ...string) bool {
	text = bytes.TrimRightFunc(text, isBlank)
	return slices.ContainsFunc(endings, func(ending string) bool { return bytes.HasSuffix(text, []byte(ending)) })
}

// opensDirective reports the start of a line that the name of a directive may follow.
func opensDirective(before []byte) bool { return endsWith(before, "#", "%:", "??=", "*/") }

// mayBeDirective reports a line that may be part of one, which a comment can continue.
func mayBeDirective(line []byte) bool { return ContainsAny(line, "#", "%:", "??=", "*/") }

func inName(r rune) bool { return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }

func outsideName(r rune) bool { return !inName(r) }

func startsName(text []byte) bool { return len(text) > 0 && inName(rune(text[0])) }
func endsName(text []byte) bool   { return len(text) > 0 && inName(rune(text[len(text)-1])) }

// cutName returns the name at the start of a text, if any, and the rest.
func cutName(text []byte) (name string, rest []byte) {
	rest = bytes.TrimLeftFunc(text, inName)
	return string(text[:len(text)-len(rest)]), rest
}

func wordsIn(text []byte) []string { return strings.FieldsFunc(string(text), outsideName) }

// Mentions reports a text that has the root, or any absolute path that starts like it: debug
// information parts a path in two, IR escapes some characters, and macros can join pieces.
func Mentions(text []byte, root string) bool {
	end := 1
	for startsName([]byte(root[end:])) {
		end++
	}
	for before, after := range occurrences(text, root[:end]) {
		inWord := endsName(before) || bytes.ContainsAny(before[max(len(before)-1, 0):], "./") || startsName(after)
		if !inWord && root[:end]+string(after[:min(len(after), len("/null"))]) != "/dev/null" {
			return true
		}
	}
	return bytes.Contains(text, []byte(root))
}

// DirectivesOf returns the lines that may be part of a directive.
func DirectivesOf(text []byte) (directives []byte) {
	for line := range bytes.Lines(text) {
		if mayBeDirective(line) {
			directives = append(directives, line...)
		}
	}
	return directives
}
