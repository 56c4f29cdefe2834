// Package ptxscan splits PTX into tokens and statements, for all that inspects or edits it. It follows
// https://docs.nvidia.com/cuda/parallel-thread-execution/.
package ptxscan

import (
	"bytes"
	"fmt"
)

// A Scanner splits text into tokens. The first fault is kept in Err and
// moves the scanner to the end.
type Scanner struct {
	Text  []byte
	Start int // of the last token
	Pos   int
	Err   error
	// inAssembly is set between the comments that LLVM puts around inline assembly.
	inAssembly bool
}

// Fail records a fault at an offset.
func (s *Scanner) Fail(at int, format string, args ...any) {
	if s.Err == nil {
		line := 1 + bytes.Count(s.Text[:at], []byte("\n"))
		s.Err = fmt.Errorf("truncated or damaged PTX at line %d: %s", line, fmt.Sprintf(format, args...))
	}
	s.Pos = len(s.Text)
}

// Token returns the next directive, name, number or punctuation mark, or nil
// at the end. It passes over comments and strings.
func (s *Scanner) Token() []byte {
	text, at := s.Text, s.Pos
	for at < len(text) {
		start, c := at, text[at]
		at++
		switch {
		case c <= ' ':
			continue
		case IsDigit(c):
			for at < len(text) && (IsNameByte(text[at]) || text[at] == '.') {
				at++
			}
		case c == '%' || c == '.' || IsNameByte(c):
			for at < len(text) && IsNameByte(text[at]) {
				at++
			}
		case c == '/' || c == '"':
			s.Pos = at
			if s.skipCommentOrString(c) {
				at = s.Pos
				continue
			}
		}
		s.Start, s.Pos = start, at
		return text[start:at]
	}
	s.Start, s.Pos = at, at
	return nil
}

// SkipStatement moves past the next semicolon.
func (s *Scanner) SkipStatement() {
	start := s.Start
	for token := s.Token(); string(token) != ";"; token = s.Token() {
		if token == nil {
			s.Fail(start, "the text ends inside this statement")
			return
		}
	}
}

// SkipLine is for the directives that have no closing mark.
func (s *Scanner) SkipLine() {
	_, after, _ := bytes.Cut(s.Text[s.Pos:], []byte("\n"))
	s.Pos = len(s.Text) - len(after)
}

// SkipNested moves past the bracket that closes the one just read.
func (s *Scanner) SkipNested(opening, closing byte) {
	start, depth := s.Start, 1
	for s.Pos < len(s.Text) {
		c := s.Text[s.Pos]
		s.Pos++
		switch c {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return
			}
		case '/', '"':
			s.skipCommentOrString(c)
		}
	}
	s.Fail(start, "this %c is never closed", opening)
}

// skipCommentOrString reports whether c, the byte just read, opens a comment
// or a string, and if so moves past it.
func (s *Scanner) skipCommentOrString(c byte) bool {
	rest := s.Text[s.Pos:]
	switch {
	case c == '"':
		for i := 0; i < len(rest) && rest[i] != '\n'; i++ {
			switch rest[i] {
			case '\\':
				i++
			case '"':
				s.Pos += i + 1
				return true
			}
		}
		s.Fail(s.Pos, "this string is never closed")
	case bytes.HasPrefix(rest, []byte("/")):
		s.SkipLine()
		switch string(rest[1 : len(rest)-len(s.Text[s.Pos:])]) {
		case " begin inline asm\n", " Start of file scope inline assembly\n":
			s.inAssembly = true
		case " end inline asm\n", " End of file scope inline assembly\n":
			s.inAssembly = false
		}
	case bytes.HasPrefix(rest, []byte("*")):
		_, after, closed := bytes.Cut(rest[1:], []byte("*/"))
		if !closed {
			s.Fail(s.Pos, "this comment is never closed")
		}
		s.Pos = len(s.Text) - len(after)
	default:
		return false
	}
	return true
}

// IsDigit reports a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsNameByte reports what may follow the first byte of a name.
func IsNameByte(c byte) bool {
	// The branches of range tests would be mispredicted in every name.
	return nameBytes[c/64]>>(c%64)&1 != 0
}

// nameBytes has a bit for each byte.
var nameBytes = [4]uint64{1<<'$' | (1<<10-1)<<'0', (1<<26-1)<<('A'-64) | 1<<('_'-64) | (1<<26-1)<<('a'-64)}

// IsName reports a token that is a name, a register or an opcode.
func IsName(token []byte) bool {
	return len(token) > 0 && (token[0] == '%' || IsNameByte(token[0]) && !IsDigit(token[0]))
}

// At reports whether a byte is the next on the line, after any blanks.
func (s *Scanner) At(c byte) bool {
	for _, next := range s.Text[s.Pos:] {
		if next != ' ' && next != '\t' {
			return next == c
		}
	}
	return false
}

// SkipStrings moves past those that are next on the line, and reports whether there were any.
func (s *Scanner) SkipStrings() (skipped bool) {
	for ; s.At('"'); skipped = true {
		s.Pos += bytes.IndexByte(s.Text[s.Pos:], '"') + 1
		s.skipCommentOrString('"')
	}
	return skipped
}
