package reader

import (
	"math"
	"strconv"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// lines is the debug information of a module, which says only where instructions come from.
type lines struct {
	unit, signature *ir.Node
	files           map[spirv.ID]*ir.Node
}

// A location is where a function has got to in the source. It is zero if the function has no OpLine.
type location struct {
	subprogram, here *ir.Node
	// scopes holds one for each file.
	scopes map[spirv.ID]*ir.Node
}

// A field is one of a specialised node's.
type field struct {
	label string
	value ir.Value
}

func newNode(kind string, fields ...field) *ir.Node {
	// LLVM wants these kinds distinct when they define something.
	node := &ir.Node{Kind: kind, Distinct: kind == "DICompileUnit" || kind == "DISubprogram"}
	for _, f := range fields {
		node.Labels, node.Elems = append(node.Labels, f.label), append(node.Elems, f.value)
	}
	return node
}

func decimal(n uint32) ir.Literal { return ir.Literal(strconv.FormatUint(uint64(n), 10)) }
func (r *reader) file(id spirv.ID) *ir.Node {
	if r.lines.files[id] == nil {
		def := r.Def(id)
		if def.Op != spec.OpString {
			r.invalid("its file is %s, and not a string", def.Op)
		}
		r.lines.files[id] = newNode("DIFile", field{"filename", ir.StringLiteral(def.Text(0))}, field{"directory", ir.StringLiteral("")})
	}
	return r.lines.files[id]
}

func (r *reader) startUnit(file spirv.ID) {
	r.lines.files = map[spirv.ID]*ir.Node{}
	r.lines.signature = newNode("DISubroutineType", field{"types", ir.NewTuple()})
	r.lines.unit = newNode("DICompileUnit",
		field{"language", ir.Literal("DW_LANG_OpenCL")}, field{"file", r.file(file)}, field{"emissionKind", ir.Literal("LineTablesOnly")})
	const warnIfDifferent, formatVersion = 2, 3
	r.out.AddMetadata("llvm.dbg.cu", r.lines.unit)
	r.out.AddMetadata(ir.ModuleFlags, ir.NewTuple(word(warnIfDifferent), ir.MetaString("Debug Info Version"), word(formatVersion)))
}

// startLines describes a function by its first OpLine, if it has any.
func (f *function) startLines(source *spirv.Func) {
	for in := range source.All() {
		if in.Op != spec.OpLine {
			continue
		}
		f.current = in
		if f.lines.unit == nil {
			f.startUnit(in.ID(0))
		}
		f.subprogram = newNode("DISubprogram",
			field{"name", ir.StringLiteral(f.fn.Name)}, field{"file", f.file(in.ID(0))}, field{"line", decimal(in.Operands[1])},
			field{"type", f.lines.signature}, field{"spFlags", ir.Literal("DISPFlagDefinition")}, field{"unit", f.lines.unit})
		f.scopes = map[spirv.ID]*ir.Node{in.ID(0): f.subprogram}
		f.fn.Meta = append(f.fn.Meta, ir.Attachment{Kind: "dbg", Node: f.subprogram})
		return
	}
}

// moveTo takes the place of an OpLine. After anything else the line is 0, since every call needs one.
func (f *function) moveTo(in *spirv.Inst) {
	if f.subprogram == nil {
		return
	}
	scope, line, column := f.subprogram, uint32(0), uint32(0)
	if in != nil && in.Op == spec.OpLine {
		file := in.ID(0)
		f.current = in
		if f.scopes[file] == nil {
			f.scopes[file] = newNode("DILexicalBlockFile", field{"scope", f.subprogram}, field{"file", f.file(file)}, field{"discriminator", decimal(0)})
		}
		scope, line, column = f.scopes[file], in.Operands[1], min(in.Operands[2], math.MaxUint16)
	}
	f.here = newNode("DILocation", field{"line", decimal(line)}, field{"column", decimal(column)}, field{"scope", scope})
}
