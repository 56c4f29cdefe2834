package ptx

import (
	"iter"
	"slices"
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

// instructions yields those of all functions.
func (m *module) instructions() iter.Seq[instruction] {
	return func(yield func(instruction) bool) {
		s, inline := ptxscan.Scanner{Text: []byte(m.text)}, inlineSpans(m.text)
		var in instruction
		for depth := 0; s.Token() != nil; {
			switch token := m.text[s.Start:s.Pos]; {
			case token == "{":
				depth++
			case token == "}":
				depth--
			case token == ".loc", token == ".file":
				s.SkipLine()
			case token == ".section":
				s.Token()
				s.Token()
				s.SkipNested('{', '}')
			case token == "(":
				s.SkipNested('(', ')')
			case token == "=", depth > 0 && token[0] == '.':
				s.SkipStatement()
			case token == "@":
				if string(s.Token()) == "!" {
					s.Token()
				}
			case !ptxscan.IsName(s.Text[s.Start:s.Pos]):
			case depth == 0:
				in.function = token
			case strings.HasPrefix(strings.TrimLeft(m.text[s.Pos:], " \t"), ":"): // a label
			default:
				m.read(&s, &in)
				for len(inline) > 0 && inline[0].end < in.start {
					inline = inline[1:]
				}
				in.isInline = len(inline) > 0 && inline[0].start < in.start
				if !yield(in) {
					return
				}
			}
		}
	}
}

// read takes the rest of an instruction whose first word the scanner has just returned.
func (m *module) read(s *ptxscan.Scanner, in *instruction) {
	for s.Pos < len(s.Text) && (ptxscan.IsNameByte(s.Text[s.Pos]) || s.Text[s.Pos] == '.' || s.Text[s.Pos] == ':') {
		s.Pos++
	}
	in.start, in.opcode, in.operands = s.Start, m.text[s.Start:s.Pos], in.operands[:0]
	for s.Token() != nil && s.Text[s.Start] != ';' {
		in.operands = append(in.operands, m.text[s.Start:s.Pos])
	}
	in.end = s.Pos
}

type span struct{ start, end int }

// inlineSpans finds inline assembly by the comments that LLVM puts around it.
func inlineSpans(text string) (spans []span) {
	for _, marks := range [...][2]string{
		{"// Start of file scope inline assembly\n", "// End of file scope inline assembly\n"},
		{"// begin inline asm\n", "// end inline asm\n"},
	} {
		for rest := text; ; {
			_, inside, found := strings.Cut(rest, marks[0])
			if !found {
				break
			}
			_, rest, _ = strings.Cut(inside, marks[1])
			spans = append(spans, span{len(text) - len(inside) - 1, len(text) - len(rest) - 1})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

// inlineInstructions yields those of inline assembly, at no cost if there is none.
func (m *module) inlineInstructions(yield func(instruction) bool) {
	if inlineSpans(m.text) == nil {
		return
	}
	for in := range m.instructions() {
		if in.isInline && !yield(in) {
			return
		}
	}
}
