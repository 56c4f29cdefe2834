package ptx

import (
	"iter"
	"strings"

	"github.com/tricc/tricc/target/internal/ptxscan"
)

// An instruction is a statement in a function's body that is no directive.
type instruction struct {
	// start is the offset of the opcode, and end that after the semicolon.
	start, end int
	opcode     string // with its modifiers, as in "ld.global.u32"
	// operands holds their tokens, punctuation too. It lasts only until the next instruction is read.
	operands []string
	function string
	// isInline marks what LLVM copied from inline assembly.
	isInline bool
}

func (in instruction) name() string {
	name, _, _ := strings.Cut(in.opcode, ".")
	return name
}

// arguments returns the operands as the commas separate them.
func (in instruction) arguments() []string { return strings.Split(strings.Join(in.operands, ""), ",") }

// instructions yields those of all functions.
func (m *module) instructions() iter.Seq[instruction] {
	return func(yield func(instruction) bool) {
		s := m.scanner()
		var in instruction
		for token := s.Token(); token != nil; token = s.Token() {
			switch {
			case string(token) == ".section":
				s.Token()
				s.Token()
				s.SkipNested('{', '}')
			case token[0] == '(':
				s.SkipNested('(', ')')
			case token[0] == '=':
				s.SkipStatement()
			case ptxscan.IsName(token):
				in.function = m.text[s.Start:s.Pos]
			case token[0] == '{':
				for statement := range s.Body() {
					if m.read(statement, &in) && !yield(in) {
						return
					}
				}
			}
		}
	}
}

// read reports false for a directive.
func (m *module) read(s *ptxscan.Statement, in *instruction) bool {
	in.start, in.end, in.opcode, in.isInline = s.Opcode.Start, s.End, m.text[s.Opcode.Start:s.Opcode.End], s.IsInline
	in.operands = in.operands[:0]
	for _, operand := range s.Operands {
		in.operands = append(in.operands, m.text[operand.Start:operand.End])
	}
	return in.opcode[0] != '.'
}

// inlineInstructions yields those of inline assembly.
func (m *module) inlineInstructions(yield func(instruction) bool) {
	if !m.mayHave(" inline as") {
		return
	}
	for in := range m.instructions() {
		if in.isInline && !yield(in) {
			return
		}
	}
}
