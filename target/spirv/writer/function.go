package writer

import (
	"cmp"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A signature is what callers need to know of a function.
type signature struct {
	id, typ spirv.ID
	result  *ir.Type
	// params lack their ids.
	params  []value
	isEntry bool
}

// A function is the state of translating one body.
type function struct {
	*writer
	code   *spirv.FuncBuilder
	values map[ir.Value]value
	flow
	line   position
	locals int
	// isExact is set while the instruction being translated allows no error of its own.
	isExact bool
	// flags are those of that instruction.
	flags ir.Flags
	// lanes has those of the vectors that were put together, so that they need not be taken apart. It is nil for OpenCL.
	lanes map[spirv.ID][]value
	// facts is nil for OpenCL too.
	facts *facts
}

// signature returns a function's signature, and sees to it that the function is written.
func (w *writer) signature(fn *ir.Function) *signature {
	if s := w.signatures[fn]; s != nil {
		return s
	}
	outer := w.place
	w.place = describe(fn)
	if fn.Sig.Variadic {
		w.refuse("takes a variable number of arguments, which OpenCL allows only for printf")
	}
	w.limit(len(fn.Params), maxParams, "parameters", "pass some in a struct")
	s := &signature{id: w.NewID(), result: cmp.Or(w.results[fn], fn.Sig.Elem)}
	accessed := w.accessedTypes(fn)
	var types []spirv.ID
	for i, param := range fn.Params {
		v := value{typ: param.Typ}
		if param.Typ.Kind == ir.PointerKind {
			v.pointee = cmp.Or(w.declaredPointee(fn, i), accessed[param])
			if whole := cmp.Or(param.Attrs.Type("byval"), param.Attrs.Type("sret")); whole != nil {
				v.pointee = w.inMemory(whole)
			}
		}
		s.params, types = append(s.params, v), append(types, w.valueType(v))
	}
	s.typ = w.FuncType(w.typeOf(s.result), types...)
	w.signatures[fn], w.pending, w.place = s, append(w.pending, fn), outer
	return s
}

// accessedTypes guesses what each parameter points to, from the first instruction that says.
func (w *writer) accessedTypes(fn *ir.Function) map[*ir.Param]*ir.Type {
	accessed := map[*ir.Param]*ir.Type{}
	for in := range fn.Instructions() {
		var pointer ir.Value
		var t *ir.Type
		switch in.Op {
		case ir.OpLoad, ir.OpAtomicRMW:
			pointer, t = in.Operands[0], in.Typ
		case ir.OpStore:
			pointer, t = in.Operands[1], in.Operands[0].Type()
		case ir.OpGetElementPtr:
			pointer, t = in.Operands[0], in.Elem
		}
		if param, ok := pointer.(*ir.Param); ok && accessed[param] == nil && t != ir.I8 && w.storable(t) {
			accessed[param] = t
		}
	}
	return accessed
}

func (w *writer) function(fn *ir.Function) {
	s := w.signatures[fn]
	w.place = describe(fn)
	control := spec.FunctionControlNone
	if fn.Attrs.Has("alwaysinline") {
		control = spec.FunctionControlInline
	} else if fn.Attrs.Has("noinline") && !s.isEntry {
		control = spec.FunctionControlDontInline
	}
	f := &function{writer: w, code: w.Func(s.id, s.typ, control), values: map[ir.Value]value{}}
	switch {
	case s.isEntry:
		w.SetName(s.id, fn.Name)
	case w.Whole && fn.IsKernel(): // Under its entry point's name, PoCL would take it for a call of itself.
		w.SetName(s.id, fn.Name+".body")
	default:
		w.link(s.id, &fn.Symbol, len(fn.Blocks) > 0)
	}
	if w.Vulkan == nil {
		w.describeParams(fn, f.code.Params)
	} else {
		f.lanes, f.facts = map[spirv.ID][]value{}, w.factsOf[fn]
	}
	for i, param := range fn.Params {
		f.values[param] = value{id: f.code.Params[i], typ: param.Typ, pointee: s.params[i].pointee}
	}
	if len(fn.Blocks) > 0 {
		f.body(fn)
	}
}

// body writes the blocks in reverse post-order, where each follows those that dominate it.
func (f *function) body(fn *ir.Function) {
	splitSwitches(fn)
	splitJoins(fn)
	blocks := fn.ReversePostOrder()
	f.planFlow(blocks)
	for i, block := range blocks {
		f.startBlock(f.labels[block])
		if i == 0 && f.Vulkan != nil {
			f.shareGroupSize(fn)
		} else if i == 0 {
			f.SetBuildOptions(f.labels[block], f.optionsOf(fn))
			f.copyPrivateConstants(blocks)
			f.copyKernelArguments(fn)
		}
		for j, in := range block.Insts {
			switch {
			case j > 0 && in.Op == ir.OpUnreachable && isTrap(block.Insts[j-1]):
			case isTrap(in):
				f.markLine(in)
				f.stop(fn)
				if block.Insts[j+1].Op != ir.OpUnreachable {
					f.startBlock(f.NewID()) // for the rest, which nothing reaches
				}
			case in.Op == ir.OpPhi:
				f.phi(in)
			case isCastToGeneric(in), f.Vulkan != nil && isAddressing(in):
			case in.Op == ir.OpCallBr:
				f.call(in) // which refuses its assembly
			case in.Op.IsTerminator():
				f.markLine(in)
				f.terminator(block, in)
			default:
				f.markLine(in)
				f.isExact, f.flags = in.Meta.Get("fpmath") == nil, in.Flags
				if result := f.instruction(in); in.Typ != ir.Void {
					f.values[in] = result
				}
			}
		}
	}
}

// instruction translates anything but a phi or a terminator.
func (f *function) instruction(in *ir.Inst) value {
	switch in.Op {
	case ir.OpCall:
		return f.call(in)
	case ir.OpAlloca:
		return f.alloca(in)
	case ir.OpGetElementPtr:
		return f.elementPointer(in)
	case ir.OpShuffleVector:
		return f.shuffle(in)
	case ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		return f.atomicInstruction(in)
	case ir.OpLoad, ir.OpStore:
		return f.access(in)
	case ir.OpFAdd, ir.OpFSub:
		if f.Vulkan != nil {
			return f.sum(in)
		}
	case ir.OpFDiv:
		if f.Vulkan != nil && in.Typ.Kind != ir.VectorKind {
			return f.quotient(f.value(in.Operands[0]), f.value(in.Operands[1]))
		}
	}
	v := f.operands(in.Operands)
	switch op := in.Op; {
	case op.IsBinary():
		return f.relax(f.binary(op, v[0], v[1]), in)
	case op.IsCast():
		return f.cast(op, v[0], in.Typ)
	case op == ir.OpFNeg:
		return f.lanewise(in.Typ, v, func(t *ir.Type, v []value) value { return f.op(spec.OpFNegate, t, v[0]) })
	case op == ir.OpICmp, op == ir.OpFCmp:
		return f.compare(in.Pred, v[0], v[1])
	case op == ir.OpSelect:
		return f.choose(v[0], v[1], v[2])
	case op == ir.OpFreeze:
		if c := v[0].known; c != nil && (c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison) {
			return f.value(ir.NewZero(in.Typ))
		}
		return v[0]
	case op == ir.OpExtractElement:
		return f.extractLane(v[0], v[1])
	case op == ir.OpInsertElement:
		return f.insertLane(v[0], v[1], v[2])
	case op == ir.OpExtractValue:
		return f.emit(spec.OpCompositeExtract, value{typ: in.Typ}, v, xslices.Convert[uint32](in.Indices)...)
	case op == ir.OpInsertValue:
		return f.emit(spec.OpCompositeInsert, value{typ: in.Typ}, []value{f.plain(v[1]), v[0]}, xslices.Convert[uint32](in.Indices)...)
	}
	f.refuse("has the instruction %s, which SPIR-V lacks", in.Opcode())
	return value{}
}

func (f *function) call(in *ir.Inst) value {
	callee := in.Callee()
	if callee == nil {
		switch called := in.Operands[0].(type) {
		case *ir.Asm:
			f.refuse("has inline assembly, which SPIR-V cannot hold")
		case *ir.Function:
			f.refuse("calls %s with other types than it is defined with; make the declarations agree", builtins.SourceName(called.Name))
		}
		f.refuse("calls a function through a pointer, which OpenCL does not allow")
	}
	if callee.IsIntrinsic() {
		return f.intrinsic(in)
	}
	if b := f.builtin(callee); b != nil {
		return f.callBuiltin(b, in)
	}
	if f.Vulkan != nil && len(callee.Blocks) == 0 {
		if op, ok := f.program.ImageOps[callee]; ok {
			return f.imageOp(op, in.Typ, f.operands(in.Args()))
		}
		return f.primitive(in)
	}
	s := f.signature(callee)
	operands := []value{{id: s.id}}
	for i, arg := range in.Args() {
		operands = append(operands, f.pointing(f.value(arg), s.params[i].pointee))
	}
	return f.op(spec.OpFunctionCall, s.result, operands...)
}

// A position is a place in the source.
type position struct {
	file         spirv.ID
	line, column uint32
}

func (f *function) markLine(in *ir.Inst) {
	location := in.Meta.Get("dbg")
	if location.IntField("line") == 0 {
		if f.line != (position{}) {
			f.line = position{}
			f.do(spec.OpNoLine)
		}
		return
	}
	name := location.NodeField("scope").NodeField("file").StringField("filename")
	here := position{f.DebugString(name), uint32(location.IntField("line")), uint32(location.IntField("column"))}
	if here != f.line {
		f.line = here
		f.emit(spec.OpLine, value{}, []value{{id: here.file}}, here.line, here.column)
	}
}
