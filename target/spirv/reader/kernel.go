package reader

import (
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/khronos"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// An entryPoint is a kernel with its execution modes.
type entryPoint struct {
	name     string
	function spirv.ID
	modes
}

type modes struct {
	fusing     fusing
	attributes ir.Attachments
}

func (r *reader) entryPoints() []entryPoint {
	byFunction := map[spirv.ID]modes{}
	for i := range r.source.ExecutionModes {
		in := &r.source.ExecutionModes[i]
		r.place, r.current = in.ID(0), in
		byFunction[r.place] = r.withMode(byFunction[r.place], in)
	}
	var entries []entryPoint
	for i := range r.source.EntryPoints {
		in := &r.source.EntryPoints[i]
		r.place, r.current = 0, in
		if in.Op != spec.OpEntryPoint {
			r.unknown()
		}
		if model := spec.ExecutionModel(in.Operands[0]); model != spec.ExecutionModelKernel {
			r.unsupported("the execution model %s", model)
		}
		entries = append(entries, entryPoint{in.Text(2), in.ID(1), byFunction[in.ID(1)]})
	}
	return entries
}

func (r *reader) withMode(m modes, in *spirv.Inst) modes {
	mode, operands := spec.ExecutionMode(in.Operands[1]), in.Operands[2:]
	attach := func(name string, node *ir.Node) modes {
		if m.attributes.Get(name) != nil {
			r.invalid("the mode %s is given twice", mode)
		}
		m.attributes = append(m.attributes, ir.Attachment{Kind: name, Node: node})
		return m
	}
	if khronos.IsHint(mode) {
		return m
	}
	switch mode {
	case spec.ExecutionModeContractionOff:
		m.fusing = fuseNone
		return m
	case spec.ExecutionModeVecTypeHint:
		return attach("vec_type_hint", r.typeHint(operands[0]))
	case spec.ExecutionModeLocalSizeId:
		mode, operands = spec.ExecutionModeLocalSize, r.literals(operands)
	case spec.ExecutionModeLocalSizeHintId:
		mode, operands = spec.ExecutionModeLocalSizeHint, r.literals(operands)
	}
	for _, attribute := range builtins.KernelAttributes {
		if attribute.Mode == mode {
			return attach(attribute.Name, numbers(operands...))
		}
	}
	r.unsupported("the execution mode %s", mode)
	return m
}

func (r *reader) literals(ids []uint32) []uint32 {
	return xslices.Map(ids, func(id uint32) uint32 { return uint32(r.literal(spirv.ID(id))) })
}

// literal returns the value of an integer that has to be constant.
func (r *reader) literal(id spirv.ID) uint64 {
	n, ok := r.IntValue(id)
	if !ok {
		r.invalid("a scope or a size is not a constant")
	}
	return n
}

func (r *reader) typeHint(operand uint32) *ir.Node {
	code, lanes := int(operand&0xFFFF), max(1, int(operand>>16))
	if code >= len(builtins.HintedTypes) || lanes > 1 && !builtins.IsVectorLength(lanes) {
		r.invalid("%#x is no type", operand)
	}
	return ir.NewTuple(ir.NewUndef(r.types.Shaped(builtins.HintedTypes[code], lanes)), word(0))
}

// kernel turns a function into a kernel if it has no other use, and else makes one that calls it.
func (r *reader) kernel(e entryPoint, source *spirv.Func, isOnlyUse bool, notes builtins.ArgumentNotes) {
	r.place, r.current = e.function, &source.Def
	fn := r.globals[e.function].Value.(*ir.Function)
	if len(source.Blocks) == 0 || fn.Sig.Elem != ir.Void {
		r.invalid("a kernel must have a body, and no result")
	}
	r.spend(len(fn.Params))
	if !isOnlyUse {
		body := fn
		fn = r.signature(source)
		f := r.newFunction(fn)
		f.startBlock(&ir.Block{})
		f.call(body, fn.Args()...)
		f.emit(&ir.Inst{Op: ir.OpRet})
	}
	r.link(fn, &fn.Symbol, e.name, spec.LinkageTypeExport, true)
	isUniform := r.isOpenCL1() || r.optionsOf(source)&spirv.UniformWorkGroups != 0
	uniform := ir.Attr{Key: builtins.UniformWorkGroups, Value: strconv.FormatBool(isUniform), Quoted: true}
	fn.Conv, fn.Attrs = ir.SPIRKernel, fn.Attrs.Without("alwaysinline").With(uniform)
	fn.Meta = slices.Concat(fn.Meta, r.describeArguments(fn, source.Parameters(), notes), e.attributes)
}
