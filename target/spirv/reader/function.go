package reader

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A function is the state of translating one body, or with no fn, one constant expression.
type function struct {
	*reader
	fn     *ir.Function
	block  *ir.Block
	values map[spirv.ID]ir.Value
	// prologue goes before the first block's own instructions.
	prologue ir.Block
	// volatile holds the pointers that lead into an object with that decoration.
	volatile map[spirv.ID]bool
	rule     fusing
	options  spirv.BuildOptions
	location
}

func (r *reader) newFunction(fn *ir.Function) *function {
	return &function{reader: r, fn: fn, values: map[spirv.ID]ir.Value{}, volatile: map[spirv.ID]bool{}}
}

// signature declares a function, as yet without a name.
func (r *reader) signature(source *spirv.Func) *ir.Function {
	r.place, r.current = source.ID(), &source.Def
	params := source.Parameters()
	types := xslices.Map(params, func(param spirv.Inst) *ir.Type { return r.dataType(param.Type) })
	fn := r.out.AddFunction("", r.types.Func(r.typeOf(source.Def.Type), types, false))
	fn.Conv, fn.Attrs, fn.ResultAttrs = ir.SPIRFunc, anyEffect.attributes(), r.attributesOf(source.Def)
	switch control := spec.FunctionControl(source.Def.Operands[0]); {
	case control&spec.FunctionControlInline != 0:
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: "alwaysinline"})
	case control&spec.FunctionControlDontInline != 0:
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: "noinline"})
	}
	if r.optionsOf(source)&spirv.DenormalsAreZero != 0 {
		fn.Attrs = fn.Attrs.With(builtins.FlushesDenormals)
	}
	for i, param := range fn.Params {
		param.Name, param.Attrs = r.label(params[i].Result), r.attributesOf(params[i])
	}
	return fn
}

func (r *reader) optionsOf(source *spirv.Func) spirv.BuildOptions {
	if len(source.Blocks) == 0 {
		return 0
	}
	return r.BuildOptions(source.Blocks[0].ID())
}

// attributesOf returns those of a parameter, or of a function's result.
func (r *reader) attributesOf(in spirv.Inst) ir.Attrs {
	isInteger := r.typeOf(in.Type).Kind == ir.IntKind
	isPointer := in.Op == spec.OpFunctionParameter && isPointerType(r.Def(in.Type).Op)
	var attrs ir.Attrs
	for _, d := range r.Decorations(in.Result) {
		switch key := attributeKey(d); key {
		case "":
		case "zeroext", "signext":
			if isInteger {
				attrs = attrs.With(ir.Attr{Key: key})
			}
		case "byval", "sret":
			attrs = attrs.With(ir.Attr{Key: key, Type: r.pointee(in.Type)})
		default:
			if isPointer {
				attrs = attrs.With(ir.Attr{Key: key})
			}
		}
	}
	if align := r.statedAlignment(in.Result); align != 0 && isPointer {
		attrs = attrs.With(ir.Alignment(align))
	}
	return attrs
}

// attributeKey returns the attribute that a decoration stands for, or "".
func attributeKey(d spirv.Decoration) string {
	switch {
	case d.Kind == spec.DecorationRestrict:
		return "noalias"
	case d.Kind != spec.DecorationFuncParamAttr:
		return ""
	case spec.FunctionParameterAttribute(d.Operands[0]) == spec.FunctionParameterAttributeNoWrite:
		return "readonly"
	}
	for _, row := range builtins.ParameterAttributes {
		if row.Attribute == spec.FunctionParameterAttribute(d.Operands[0]) {
			return row.Key
		}
	}
	return ""
}

func (r *reader) body(source *spirv.Func) {
	r.place, r.current = source.ID(), &source.Def
	f := r.newFunction(r.globals[source.ID()].Value.(*ir.Function))
	f.rule, f.options = r.fusing[source.ID()], r.optionsOf(source)|r.Relaxed
	f.startLines(source)
	for i, param := range source.Parameters() {
		f.values[param.Result] = f.fn.Params[i]
	}
	f.blocks(source)
	f.fn.Prepend(f.prologue.Insts)
}

// inPrologue writes code that runs once, at the start of the function.
func (f *function) inPrologue(write func() ir.Value) ir.Value {
	block := f.block
	f.block = &f.prologue
	v := write()
	f.block = block
	return v
}

// value returns an operand.
func (f *function) value(id spirv.ID) ir.Value {
	if v := f.values[id]; v != nil {
		return v
	}
	switch def := f.Def(id); {
	case def.Op == spec.OpFunction:
		f.unsupported("the address of a function")
	case f.fn == nil:
	case def.Op == spec.OpConstantSampler:
		f.values[id] = f.inPrologue(func() ir.Value { return f.sampler(def) })
		return f.values[id]
	case f.samplerIn(id) != 0:
		f.unsupported("the address of a sampler")
	case f.isBuiltIn(id) && f.globals[id].Value == nil:
		f.builtInValue(id) // to refuse it by name
	}
	return f.use(id)
}

// operands returns the values of an instruction's operands, from one on.
func (f *function) operands(in *spirv.Inst, first int) []ir.Value {
	return xslices.Make(len(in.Operands)-first, func(i int) ir.Value { return f.value(in.ID(first + i)) })
}

// define translates anything but a phi or a terminator.
func (f *function) define(in *spirv.Inst) {
	v := f.statement(in)
	if v == nil || in.Result == 0 {
		return
	}
	f.checkType(v, in)
	if inst, ok := v.(*ir.Inst); ok && inst.Name == "" && inst.Typ != ir.Void {
		inst.Name = f.label(in.Result)
	}
	f.values[in.Result] = v
}

// statement returns an instruction's result, if it has one in the IR.
func (f *function) statement(in *spirv.Inst) ir.Value {
	if isHint(in.Op) {
		return nil
	}
	if v := f.plainForm(in); v != nil {
		return v
	}
	switch in.Op {
	case spec.OpNop, spec.OpSelectionMerge, spec.OpLoopMerge:
		return nil
	case spec.OpLine, spec.OpNoLine:
		f.moveTo(in)
		return nil
	case spec.OpUndef, spec.OpPoisonKHR:
		return f.undefined(f.dataType(in.Type))
	case spec.OpExpectKHR:
		return f.value(in.ID(0))
	case spec.OpFunctionCall:
		if builtins.IsTrap(f.Name(in.ID(0))) {
			return f.trap()
		}
		return f.call(f.use(in.ID(0)).(*ir.Function), f.operands(in, 1)...)
	case spec.OpAbortKHR: // as a call, it ends no block
		return f.trap()
	case spec.OpControlBarrierArriveINTEL:
		return nil // all must wait later, and the barrier then does the work of both halves
	case spec.OpControlBarrierWaitINTEL:
		return f.barrier(&spirv.Inst{Op: spec.OpControlBarrier, Operands: in.Operands})
	case spec.OpExtInst, spec.OpExtInstWithForwardRefsKHR:
		return f.extended(in)
	case spec.OpVariable, spec.OpUntypedVariableKHR, spec.OpLoad, spec.OpStore, spec.OpCopyMemory, spec.OpCopyMemorySized:
		return f.access(in)
	}
	if v := f.extension(in); v != nil {
		return v
	}
	switch in.Op.Class() {
	case spec.ClassAtomic:
		return f.atomic(in)
	case spec.ClassBarrier:
		return f.barrier(in)
	case spec.ClassGroup:
		return f.group(in)
	case spec.ClassImage:
		return f.image(in)
	}
	v := f.expression(in)
	if v == nil {
		f.unknown()
	}
	return v
}

func (f *function) trap() ir.Value {
	trap, _ := f.declare("llvm.trap", f.types.Func(ir.Void, nil, false))
	return f.call(trap)
}

// expression translates the instructions that only compute, and returns nil for any other.
func (f *function) expression(in *spirv.Inst) ir.Value {
	switch in.Op.Class() {
	case spec.ClassArithmetic, spec.ClassBit:
		return f.arithmetic(in)
	case spec.ClassRelationalAndLogical:
		return f.relation(in)
	case spec.ClassConversion:
		return f.conversion(in)
	case spec.ClassComposite:
		return f.compositeOperation(in)
	case spec.ClassMemory, spec.ClassMiscellaneous:
		return f.pointerOperation(in)
	}
	return nil
}
