package writer

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
)

// These are SPIR-V's universal limits, beyond which no consumer need go.
const (
	longestList = 65000 // of operands, which with the rest of an instruction must fit 65,535 words
	maxFields   = 16383 // of a struct
	maxNesting  = 255   // of structs
	maxCases    = 16383 // of a switch
	maxParams   = 255   // of a function, and the arguments of an extended instruction
	maxIndexes  = 255   // into a composite
	maxString   = 65535 // characters
	maxGlobals  = 65535 // variables
	maxLocals   = 524287
)

// limit refuses a count that is too high. The hint completes the message.
func (w *writer) limit(count, most int, what, hint string) {
	if count > most {
		w.refuse("needs more than %d %s, which is SPIR-V's limit; %s", most, what, hint)
	}
}

func (w *writer) checkBound() {
	w.limit(int(w.out.Bound), spirv.MaxBound, "ids in the module", "split the program, or pass large tables in buffers")
}

// symbolName returns a name that must be kept whole.
func (w *writer) symbolName(name string) string {
	if name == "" {
		w.refuse("has no name, by which a host or another file could know it; give it one")
	}
	w.limit(len(name), maxString, "bytes for its name", "shorten it")
	return name
}

// SetName leaves out the end of a name that is too long, as it is only for debugging.
func (w *writer) SetName(id spirv.ID, name string) {
	w.Builder.SetName(id, strings.ToValidUTF8(name[:min(len(name), maxString)], ""))
}

// splitSwitches passes the cases that one switch cannot hold on to further ones.
func splitSwitches(fn *ir.Function) {
	for _, block := range fn.Blocks {
		in := block.Terminator()
		if in.Op != ir.OpSwitch || len(in.Operands) <= 2+2*maxCases {
			continue
		}
		selector, fallback, cases := in.Operands[0], in.Operands[1], in.Operands[2:]
		sources := map[*ir.Block][]*ir.Block{} // for each target
		for from := block; len(cases) > 0; {
			part := cases[:min(len(cases), 2*maxCases)]
			cases = cases[len(part):]
			in.Operands = slices.Concat([]ir.Value{selector, fallback}, part)
			next := &ir.Block{Insts: []*ir.Inst{{Op: ir.OpSwitch, Typ: ir.Void}}}
			if len(cases) > 0 {
				in.Operands[1], fn.Blocks = next, append(fn.Blocks, next)
			}
			for i := 1; i < len(in.Operands); i += 2 {
				target := in.Operands[i].(*ir.Block)
				sources[target] = append(sources[target], from)
			}
			from, in = next, next.Insts[0]
		}
		for target, from := range sources {
			for _, phi := range target.Phis() {
				// Each edge has an entry, and all of them have the same value.
				edges := from
				for i := 1; i < len(phi.Operands); i += 2 {
					if phi.Operands[i] == block {
						phi.Operands[i], edges = edges[0], edges[1:]
					}
				}
			}
		}
	}
}

// splitJoins has paths meet in several steps where one phi could not list them all.
func splitJoins(fn *ir.Function) {
	const mostPaths = longestList / 2
	for _, block := range fn.Blocks {
		phis := block.Phis()
		if len(phis) == 0 || len(phis[0].Operands) <= 2*mostPaths {
			continue
		}
		var joins []*ir.Block
		joinOf := map[*ir.Block]int{}
		for _, from := range phis[0].Incoming() {
			if _, known := joinOf[from]; known {
				continue
			}
			if len(joinOf)%mostPaths == 0 {
				joins = append(joins, &ir.Block{})
			}
			joinOf[from] = len(joins) - 1
			targets := from.Terminator().Operands
			for i := range targets {
				if targets[i] == block {
					targets[i] = joins[len(joins)-1]
				}
			}
		}
		for _, phi := range phis {
			var operands []ir.Value
			for _, join := range joins {
				part := &ir.Inst{Op: ir.OpPhi, Typ: phi.Typ}
				join.Insts, operands = append(join.Insts, part), append(operands, part, join)
			}
			for v, from := range phi.Incoming() {
				part := operands[2*joinOf[from]].(*ir.Inst)
				part.Operands = append(part.Operands, v, from)
			}
			phi.Operands = operands
		}
		for _, join := range joins {
			join.Insts = append(join.Insts, &ir.Inst{Op: ir.OpBr, Typ: ir.Void, Operands: []ir.Value{block}})
		}
		fn.Blocks = append(fn.Blocks, joins...)
	}
}
