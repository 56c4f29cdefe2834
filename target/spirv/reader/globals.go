package reader

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// global translates a type, a constant or a variable. Each refers only to those before it.
func (r *reader) global(in *spirv.Inst) {
	switch {
	case in.Op == spec.OpLine, in.Op == spec.OpNoLine, r.isDebugInfo(in), isHint(in.Op):
	case in.Op.Class() == spec.ClassTypeDeclaration:
		r.typesByID[in.Result] = r.declareType(in)
	case in.Op == spec.OpConstantSampler, r.samplerIn(in.Result) != 0:
		// Only a call gives these, so each function makes its own.
	case r.isBuiltIn(in.Result):
		r.builtInVariable(in)
	case isVariable(in.Op):
		r.variable(in)
	case !r.isDeferred(*in):
		r.defineConstant(in)
	}
}

func (r *reader) defineConstant(in *spirv.Inst) {
	before := r.spent
	v := r.constant(in)
	r.checkType(v, in)
	r.globals[in.Result] = global{v, r.spent - before}
}

func (r *reader) isDebugInfo(in *spirv.Inst) bool {
	if in.Op != spec.OpExtInst && in.Op != spec.OpExtInstWithForwardRefsKHR {
		return false
	}
	set := r.Set(in.ID(0))
	if set == spec.SetUnknown {
		// This is what Khronos' translator called its debug information before it had a standard.
		return r.Def(in.ID(0)).Text(0) == "SPIRV.debug"
	}
	return set == spec.SetDebugInfo || set == spec.SetNonSemantic
}

func (r *reader) checkType(v ir.Value, in *spirv.Inst) {
	if declared := r.typeOf(in.Type); v.Type() != declared {
		r.invalid("it gives %s, but is declared to give %s", v.Type(), declared)
	}
}

// use returns a constant or a symbol.
func (r *reader) use(id spirv.ID) ir.Value {
	if def := r.Def(id); r.globals[id].Value == nil && r.isDeferred(def) {
		user := r.current
		r.current = &def
		r.defineConstant(&def)
		r.current = user
	}
	g := r.globals[id]
	if g.Value == nil {
		r.invalid("its operand %v (%s) has no value here", id, r.Def(id).Op)
	}
	r.spend(g.cost)
	return g.Value
}

func (r *reader) constant(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpConstantTrue:
		return ir.NewInt(ir.I1, 1)
	case spec.OpConstantFalse:
		return ir.NewInt(ir.I1, 0)
	case spec.OpConstant:
		t := r.typeOf(in.Type)
		if t.Bits <= 1 {
			r.invalid("%s is not a number", t)
		}
		return number(t, int64(spirv.Number(in.Operands, t.Bits)))
	case spec.OpConstantNull:
		return ir.NewZero(r.dataType(in.Type))
	case spec.OpUndef, spec.OpPoisonKHR:
		return r.undefined(r.dataType(in.Type))
	case spec.OpConstantComposite, spec.OpSpecConstantComposite:
		return r.composite(in)
	case spec.OpSpecConstantOp:
		// The specialiser has folded all but what depends on an address, or is undefined.
		r.current = &spirv.Inst{Op: spec.Op(in.Operands[0]), Type: in.Type, Result: in.Result, Operands: in.Operands[1:]}
		r.spend(1)
		if v := r.newFunction(nil).expression(r.current); v != nil {
			return v
		}
	}
	r.unknown()
	return nil
}

// undefined returns zero. To branch on LLVM's undef, or to pass it to most functions, is undefined
// behaviour, whereas SPIR-V only leaves open which value it is.
func (r *reader) undefined(t *ir.Type) ir.Value {
	if t.Kind == ir.TargetKind {
		return ir.NewUndef(t) // not all of them have a zero
	}
	return ir.NewZero(t)
}

func (r *reader) composite(in *spirv.Inst) ir.Value {
	t := r.dataType(in.Type)
	if t.Members() != len(in.Operands) || !t.IsAggregate() && t.Kind != ir.VectorKind {
		r.invalid("%s does not have %d members", t, len(in.Operands))
	}
	r.spend(len(in.Operands))
	members := make([]ir.Value, len(in.Operands))
	for i := range members {
		if members[i] = r.use(in.ID(i)); members[i].Type() != t.Member(i) {
			r.invalid("member %d is %s, not %s", i, members[i].Type(), t.Member(i))
		}
	}
	isUnknown := func(v ir.Value) bool { _, known := ir.IntValue(v); return !known }
	if t.Kind != ir.ArrayKind || t.Elem != ir.I8 || slices.ContainsFunc(members, isUnknown) {
		return ir.NewAggregate(t, members...)
	}
	// It may be a format, which is looked for in this form.
	text := xslices.Map(members, func(member ir.Value) byte { return byte(member.(*ir.Const).Bits) })
	return ir.NewString(r.types, string(text))
}

func isVariable(op spec.Op) bool { return op == spec.OpVariable || op == spec.OpUntypedVariableKHR }

// contentsOf returns what a variable holds, and its initial value or 0.
func (r *reader) contentsOf(variable spirv.Inst) (t *ir.Type, initial spirv.ID) {
	at := 1
	if variable.Op == spec.OpUntypedVariableKHR && len(variable.Operands) > 1 {
		t, at = r.dataType(variable.ID(1)), 2
	} else {
		t = r.pointee(variable.Type)
	}
	if at < len(variable.Operands) {
		initial = variable.ID(at)
	}
	return t, initial
}

// samplerIn returns the constant that a variable outside functions holds, or 0 if that is no sampler.
func (r *reader) samplerIn(variable spirv.ID) spirv.ID {
	def := r.Def(variable)
	if def.Op != spec.OpVariable || len(def.Operands) < 2 || spec.StorageClass(def.Operands[0]) != spec.StorageClassUniformConstant || r.Def(def.ID(1)).Op != spec.OpConstantSampler {
		return 0
	}
	return def.ID(1)
}

// builtInVariable declares it as [Friendly] IR does, for whatever takes its address.
func (r *reader) builtInVariable(in *spirv.Inst) {
	which, _ := r.Decoration(in.Result, spec.DecorationBuiltIn)
	t, _ := r.contentsOf(*in)
	name := fmt.Sprintf("%s%s.%d", builtInPrefix, spec.BuiltIn(which[0]), in.Result)
	if _, isKnown := parseFriendly(name); isKnown {
		g := r.out.AddGlobal(name, t, r.pointerType(spec.StorageClass(in.Operands[0])).Space)
		r.link(g, &g.Symbol, name, spec.LinkageTypeImport, false)
		r.globals[in.Result] = global{Value: g}
	}
}

// setsAnything reports a constant that is not undefined in all its parts.
func (r *reader) setsAnything(id spirv.ID) bool {
	def := r.Def(id)
	if def.Op != spec.OpConstantComposite && def.Op != spec.OpSpecConstantComposite {
		return def.Op != spec.OpUndef && def.Op != spec.OpPoisonKHR
	}
	r.spend(1)
	return slices.ContainsFunc(slices.Compact(xslices.Convert[spirv.ID](def.Operands)), r.setsAnything)
}

func (r *reader) variable(in *spirv.Inst) {
	r.place = in.Result
	class := spec.StorageClass(in.Operands[0])
	if class == spec.StorageClassInput || class == spec.StorageClassGeneric {
		r.unsupported("the storage class %s", class)
	}
	t, initial := r.contentsOf(*in)
	g := r.out.AddGlobal("", t, r.pointerType(class).Space)
	r.checkType(g, in)
	g.Align = r.alignmentOf(in.Result, g.Elem)
	g.Constant = class == spec.StorageClassUniformConstant || class == spec.StorageClassCrossWorkgroup && r.Has(in.Result, spec.DecorationConstant)
	name, linkage, isLinked := r.Linkage(in.Result)
	isInitialized := initial != 0 && r.setsAnything(initial)
	switch {
	case class == spec.StorageClassWorkgroup && isInitialized && r.Def(initial).Op == spec.OpConstantNull:
		g.Init, r.zeroed = ir.NewUndef(g.Elem), append(r.zeroed, g)
	case class == spec.StorageClassWorkgroup && isInitialized:
		r.unsupported("an initial value in local memory, other than null")
	case isInitialized:
		r.initialize(g, initial)
	case isLinked && linkage == spec.LinkageTypeImport:
	case class == spec.StorageClassWorkgroup:
		g.Init = ir.NewUndef(g.Elem)
	default:
		g.Init = ir.NewZero(g.Elem)
	}
	if isLinked {
		r.link(g, &g.Symbol, name, linkage, g.Init != nil)
	} else {
		r.keepInternal(&g.Symbol, in.Result)
	}
	r.globals[in.Result] = global{g, costOfName(g.Name)}
}

// alignmentOf returns the alignment of a variable, which is at least that of its type.
func (r *reader) alignmentOf(id spirv.ID, t *ir.Type) int64 {
	return max(r.statedAlignment(id), r.out.Layout.Align(t))
}

// statedAlignment returns the alignment that a pointer is decorated with, or 0.
func (r *reader) statedAlignment(id spirv.ID) int64 {
	if operands, ok := r.Decoration(id, spec.DecorationAlignment); ok {
		return r.checkAlignment(uint64(operands[0]))
	}
	if operands, ok := r.Decoration(id, spec.DecorationAlignmentId); ok {
		return r.checkAlignment(r.literal(spirv.ID(operands[0])))
	}
	return 0
}

func (r *reader) checkAlignment(bytes uint64) int64 {
	if bits.OnesCount64(bytes) > 1 || bytes > ir.MaxAlign {
		r.invalid("%d is no alignment", bytes)
	}
	return int64(bytes)
}
