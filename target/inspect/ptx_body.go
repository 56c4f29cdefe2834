package inspect

import (
	"bytes"

	"github.com/tricc/tricc/target/internal/ptxscan"
)

// readBody finds the variables that a function declares, and the symbols that it names.
func (r *ptxReader) readBody(n *node) {
	start := r.Start
	for depth := 1; depth > 0; {
		switch token := r.Token(); string(token) {
		case "":
			r.Fail(start, "this { is never closed")
			return
		case "{":
			depth++
		case "}":
			depth--
		case ";":
		case "@":
			if string(r.Token()) == "!" {
				r.Token()
			}
		case ".loc", ".file":
			r.SkipLine()
		case ".shared":
			r.readVariables(token, func(v ptxVariable) {
				n.local, n.shared = n.local.plus(v.size()), append(n.shared, ptxPlacement{r.Pos, v.shape()})
			})
		case ".local":
			r.readVariables(token, func(v ptxVariable) { n.frame = n.frame.plus(v.size()) })
		case ".callprototype", ".calltargets":
			n.callsIndirectly = true
			n.use(&r.addressed)
			r.SkipStatement()
		default:
			n.grows = n.grows || string(token) == "alloca"
			r.readOperands(n, string(token) == "call")
		}
	}
}

// readOperands moves past the rest of an instruction, or the colon of a label. Nearly all of a
// program is read here, so it forms tokens only of names.
func (r *ptxReader) readOperands(n *node, isCall bool) {
	if next := bytes.TrimLeft(r.Text[r.Pos:], " \t"); len(next) > 0 && next[0] == ':' {
		r.Pos = len(r.Text) - len(next) + 1
		return
	}
	for previous := byte(0); r.Pos < len(r.Text); r.Pos++ {
		c := r.Text[r.Pos]
		switch {
		case c == ';':
			r.Pos++
			return
		case c == '/' || c == '"':
			r.Pos++
			r.SkipCommentOrString(c)
			r.Pos, c = r.Pos-1, ' '
		case (previous <= ' ' || previous == ',' || previous == '[' || previous == '(') && ptxscan.IsNameByte(c) && !ptxscan.IsDigit(c):
			if s := r.symbols[string(r.Token())]; s != nil {
				n.use(&s.node)
				if !isCall && r.takeAddress(s) {
					n.use(&r.addressed)
				}
			}
			r.Pos--
		}
		previous = c
	}
}
