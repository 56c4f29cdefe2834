package ptxscan

import "iter"

// A Span is a range of the text.
type Span struct{ Start, End int }

// A Statement is an instruction or a directive in a function's body.
type Statement struct {
	// Opcode has its modifiers, as in "ld.global.u32". Of a directive it is the first word, with its dot.
	Opcode Span
	// The rest is only for instructions. Operands holds their tokens, punctuation too.
	Operands []Span
	// End is the offset after the semicolon.
	End int
	// IsInline marks what LLVM copied from inline assembly.
	IsInline bool
}

// Bytes returns the text of a span.
func (s *Scanner) Bytes(of Span) []byte { return s.Text[of.Start:of.End] }

// Body yields the statements after the brace just read, up to the one that closes it. Each lasts until
// the next. The loop may read the whole rest of a directive itself, which is skipped otherwise.
func (s *Scanner) Body() iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		start := s.Start
		var statement Statement
		for depth := 1; depth > 0; {
			switch token := s.Token(); {
			case token == nil:
				s.Fail(start, "this { is never closed")
				return
			case token[0] == '{':
				depth++
			case token[0] == '}':
				depth--
			case token[0] == '@': // a predicate
				if string(s.Token()) == "!" {
					s.Token()
				}
			case string(token) == ".loc", string(token) == ".file":
				s.SkipLine()
			case token[0] == '.':
				statement = Statement{Opcode: Span{s.Start, s.Pos}, Operands: statement.Operands[:0]}
				if !yield(&statement) {
					return
				}
				if s.Pos == statement.Opcode.End {
					s.SkipStatement()
				}
			case !IsName(token), s.At(':'): // a label, and its colon
			default:
				if s.readInstruction(&statement) && !yield(&statement) {
					return
				}
			}
		}
	}
}

// readInstruction takes the rest of one whose first word has just been read, and reports whether it is whole.
func (s *Scanner) readInstruction(in *Statement) bool {
	text, at := s.Text, s.Pos
	for at < len(text) && (IsNameByte(text[at]) || text[at] == '.' || text[at] == ':') {
		at++
	}
	s.Pos = at
	in.Opcode, in.Operands, in.IsInline = Span{s.Start, s.Pos}, in.Operands[:0], s.inAssembly
	for token := s.Token(); token != nil; token = s.Token() {
		if token[0] == ';' {
			in.End = s.Pos
			return true
		}
		in.Operands = append(in.Operands, Span{s.Start, s.Pos})
	}
	return false
}
