package retarget

import (
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// keepOnlyLines drops the rest of the debug information: what it says of variables has SPIR's
// address spaces in it.
func (r *retargeter) keepOnlyLines() error {
	if r.Metadata("llvm.dbg.cu") == nil {
		return nil
	}
	for _, g := range r.Globals {
		g.Meta = nil
	}
	for _, fn := range r.Functions {
		fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
			in.Records = nil
			if in.Op == ir.OpCall && strings.HasPrefix(in.Callee().Name, "llvm.dbg.") {
				return list
			}
			return append(list, in)
		})
	}
	for _, unit := range r.Metadata("llvm.dbg.cu") {
		r.reduce(unit)
	}
	r.Rewrite(func(v ir.Value) ir.Value {
		if node, ok := v.(*ir.Node); ok && node.Kind == "DISubprogram" {
			r.reduce(node)
		}
		return v
	})
	return nil
}

// reduce takes a unit or a subprogram.
func (r *retargeter) reduce(node *ir.Node) {
	for i, label := range node.Labels {
		switch label {
		case "globals", "enums", "retainedTypes", "imports", "retainedNodes":
			node.Elems[i] = nil
		case "flags": // one of a subprogram's asks for a label at each call, which breaks PTX
			if node.Kind == "DISubprogram" {
				node.Elems[i] = ir.Literal("0")
			}
		case "emissionKind":
			node.Elems[i] = ir.Literal("LineTablesOnly")
			if r.to.Family == target.NVPTX {
				node.Elems[i] = ir.Literal("DebugDirectivesOnly") // with more, ptxas would not optimise
			}
		}
	}
}
