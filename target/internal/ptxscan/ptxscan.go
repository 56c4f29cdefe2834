// Package ptxscan splits PTX into tokens, by https://docs.nvidia.com/cuda/parallel-thread-execution/.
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
	for s.Pos < len(s.Text) {
		c := s.Text[s.Pos]
		s.Start = s.Pos
		s.Pos++
		if c <= ' ' || (c == '/' || c == '"') && s.SkipCommentOrString(c) {
			continue
		}
		if c == '.' || c == '%' || IsNameByte(c) {
			for s.Pos < len(s.Text) && (IsNameByte(s.Text[s.Pos]) || IsDigit(c) && s.Text[s.Pos] == '.') {
				s.Pos++
			}
		}
		return s.Text[s.Start:s.Pos]
	}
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
			s.SkipCommentOrString(c)
		}
	}
	s.Fail(start, "this %c is never closed", opening)
}

// SkipCommentOrString reports whether c, the byte just read, opens a comment
// or a string, and if so moves past it.
func (s *Scanner) SkipCommentOrString(c byte) bool {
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
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || IsDigit(c) || c == '_' || c == '$'
}

// IsName reports a token that is a name, a register or an opcode.
func IsName(token []byte) bool {
	return len(token) > 0 && (token[0] == '%' || IsNameByte(token[0]) && !IsDigit(token[0]))
}
