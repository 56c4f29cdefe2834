package inspect

import (
	"bytes"

	"github.com/tricc/tricc/target/internal/ptxscan"
)

// readBody finds the variables that a function declares, and the symbols that it names.
func (r *ptxReader) readBody(n *node) {
	for statement := range r.Body() {
		opcode := r.Bytes(statement.Opcode)
		switch string(opcode) {
		case ".shared":
			r.readVariables(opcode, func(v ptxVariable) {
				n.local, n.shared = n.local.plus(v.size()), append(n.shared, ptxPlacement{r.Pos, v.shape()})
			})
		case ".local":
			r.readVariables(opcode, func(v ptxVariable) { n.frame = n.frame.plus(v.size()) })
		case ".callprototype", ".calltargets":
			n.callsIndirectly = true
			n.use(&r.addressed)
		default:
			name, _, _ := bytes.Cut(opcode, []byte("."))
			n.grows = n.grows || string(name) == "alloca"
			r.readOperands(n, statement.Operands, string(name) == "call")
		}
	}
}

func (r *ptxReader) readOperands(n *node, operands []ptxscan.Span, isCall bool) {
	for _, operand := range operands {
		// Most are registers or punctuation, and so need no look-up.
		if first := r.Text[operand.Start]; !ptxscan.IsNameByte(first) || ptxscan.IsDigit(first) {
			continue
		}
		if s := r.symbols[string(r.Bytes(operand))]; s != nil {
			n.use(&s.node)
			if !isCall && r.takeAddress(s) {
				n.use(&r.addressed)
			}
		}
	}
}
