// Package idiom writes small kernels out of the shapes that code generators match to single instructions.
//
// A program has no guards against overflow or division by zero, since those would hide the shapes.
// Whoever runs it must first find out for which inputs it is defined.
package idiom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A work-item reads its own row of the input and that of the first item in its group, and writes a row for each result.
const (
	RowBytes  = 32
	GroupSize = 8
)

// A Program is a few results, which may share operands. It is never changed once made.
type Program struct {
	Results []Result
}

// A Result is a value, and the way in which it is written out.
type Result struct {
	value *node
	store store
}

// A store is a statement, with %[1]s for the value and %[2]s for the address of the row.
type store struct {
	format string
	stored suite.Type
	padded bool // it may write a fourth lane after three
}

func plainStore(t suite.Type) store {
	return store{"*(global " + t.String() + " *)%[2]s = %[1]s;", t, t.Width == 3}
}

// A node is an expression, or a statement about the variable of the block around it.
type node struct {
	form form
	t    suite.Type
	// text has the pieces around the operands. In them, $ is the variable of the nearest block, and @ makes a name unique.
	text     []string
	operands []*node
	// declaration goes before the kernel. Only a block has one.
	declaration string
	// early puts it in a variable although it is used once, and so ahead of any branch.
	early bool

	field    *field       // what a load reads
	constant *suite.Value // what a literal is
	ulps     uint64       // how far a result may be off
}

type form uint8

const (
	expression form = iota
	statement
	block // statements that declare and set $, and go before everything that uses it
)

// A field is a part of a row.
type field struct {
	offset int
	t      suite.Type
}

// isOpen reports a node that means something only inside its block.
func (n *node) isOpen() bool {
	return n.form != block && (n.form == statement || slices.Contains(n.text, "$") || slices.ContainsFunc(n.operands, (*node).isOpen))
}

// nodes lists each node once, with users before their operands.
func (p Program) nodes() (list []*node) {
	var visit func(*node)
	visit = func(n *node) {
		if !slices.Contains(list, n) {
			list = append(list, n)
			for _, operand := range n.operands {
				visit(operand)
			}
		}
	}
	for _, r := range p.Results {
		visit(r.value)
	}
	return list
}

// Prelude returns what must precede some kernels.
func Prelude(kernels string) (text string) {
	if strings.Contains(kernels, "half") {
		text += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	}
	return text + "#pragma OPENCL FP_CONTRACT OFF\n"
}

// Source returns a kernel name(in, out) in OpenCL C 3.0.
func (p Program) Source(name string) string { return p.write(name, "%s") }

// Reference returns the same with each vector of integers in a call of "opaque", which the host must define to do nothing.
// No sanitiser checks the division of vectors, so it must reach the processor, which traps.
func (p Program) Reference(name string) string { return p.write(name, "opaque(%s)") }

func (p Program) write(name, vector string) string {
	w := writer{kernel: name, vector: vector, uses: map[*node]int{}, names: map[*node]string{}}
	for _, n := range p.nodes() {
		for _, operand := range n.operands {
			w.uses[operand]++
		}
	}
	for _, r := range p.Results {
		w.uses[r.value]++
	}
	for i, r := range p.Results {
		row := "out"
		if i > 0 {
			row = fmt.Sprintf("(out + %d)", i*RowBytes/4)
		}
		w.lines = append(w.lines, fmt.Sprintf(r.store.format, w.spell(r.value, ""), row))
	}
	body := strings.Join(w.lines, "\n  ")
	head := fmt.Sprintf("in += %d * get_global_id(0), out += %d * get_global_id(0);", RowBytes/4, len(p.Results)*RowBytes/4)
	if strings.Contains(body, "first") {
		head = fmt.Sprintf("global const uint *first = in + %d * get_group_id(0);\n  %s", GroupSize*RowBytes/4, head)
	}
	return fmt.Sprintf("%skernel void %s(global const uint *restrict in, global uint *restrict out) {\n  %s\n  %s\n}\n", &w.declarations, name, head, body)
}

type writer struct {
	kernel       string
	vector       string // the format of such an operand
	uses         map[*node]int
	names        map[*node]string
	declarations strings.Builder
	lines        []string
	unique       int
}

// spell returns a node's text, or else the name of a variable that it declares for it.
func (w *writer) spell(n *node, variable string) string {
	if name, ok := w.names[n]; ok {
		return name
	}
	named := n.form == block || (n.early || w.uses[n] > 1) && n.constant == nil && !n.isOpen()
	if named {
		variable = fmt.Sprint("t", len(w.names))
		w.names[n] = variable
	}
	w.unique++
	names := strings.NewReplacer("$", variable, "@", fmt.Sprint("_", w.kernel, "_", w.unique))
	var text strings.Builder
	for i, piece := range n.text {
		text.WriteString(names.Replace(piece))
		if i < len(n.operands) {
			format, operand := "%s", n.operands[i]
			if operand.form != statement && vectors(operand.t) && integers(operand.t) {
				format = w.vector
			}
			fmt.Fprintf(&text, format, w.spell(operand, variable))
		}
	}
	switch {
	case !named:
		return text.String()
	case n.form == block:
		w.declarations.WriteString(names.Replace(n.declaration))
		w.lines = append(w.lines, text.String())
	default:
		w.lines = append(w.lines, fmt.Sprintf("%s %s = %s;", n.t, variable, &text))
	}
	return variable
}
