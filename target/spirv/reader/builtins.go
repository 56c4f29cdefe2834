package reader

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// An effect is what a function may do besides giving its result.
type effect uint8

const (
	noEffect effect = iota
	readsMemory
	anyEffect // which includes waiting for other work-items
)

// attributes are those of LLVM 15. Later releases translate them.
func (e effect) attributes() ir.Attrs {
	switch e {
	case noEffect:
		return ir.Attrs{{Key: "nounwind"}, {Key: "readnone"}, {Key: "willreturn"}}
	case readsMemory:
		return ir.Attrs{{Key: "nounwind"}, {Key: "readonly"}, {Key: "willreturn"}}
	}
	return ir.Attrs{{Key: "convergent"}, {Key: "nounwind"}}
}

// An argument is a value with the type that it has in OpenCL C.
type argument struct {
	ir.Value
	mangled mangle.Type
}

// mangledType returns the type of a number or a vector. The class gives an integer its sign.
func (f *function) mangledType(t *ir.Type, class builtins.Class) mangle.Type {
	base := builtins.BaseOf(t.Format(class != builtins.Unsigned))
	if base == "" {
		f.unsupported("%s on %.100s", f.current.Op, t)
	}
	return mangle.Type{Base: base, Lanes: t.Len}
}

func (f *function) signed(v ir.Value) argument {
	return argument{v, f.mangledType(v.Type(), builtins.Signed)}
}

// unsigned passes an integer as a uint or a size_t.
func (f *function) unsigned(v ir.Value, t *ir.Type) argument {
	v = f.resize(v, t, false)
	return argument{v, f.mangledType(v.Type(), builtins.Unsigned)}
}

func (f *function) pointerTo(p ir.Value, pointee mangle.Type) argument {
	if p.Type().Kind != ir.PointerKind {
		f.invalid("it has %s, where a pointer is needed", p.Type())
	}
	pointer := pointee.In(p.Type().Space)
	pointer.HasSpace = pointer.Space != 0
	return argument{p, pointer}
}

// arguments types values by the letters of a function's parameters. A pointer leads to numbers
// like data, whatever its producer has guessed.
func (f *function) arguments(b builtins.Builtin, class builtins.Class, data *ir.Type, values []ir.Value) []argument {
	args, letters := make([]argument, len(values)), b.Letters()
	for i, v := range values {
		switch letters[i] {
		case 'x':
			args[i] = argument{v, f.mangledType(v.Type(), class)}
		case 's':
			args[i] = f.signed(v)
		case 'u':
			args[i] = f.unsigned(v, v.Type().Scalar())
		case 'S':
			args[i] = f.pointerTo(v, f.mangledType(f.types.WithScalar(data, ir.I32), builtins.Signed))
		default:
			args[i] = f.pointerTo(v, f.mangledType(data, class))
			args[i].mangled.Const = letters[i] == 'C'
		}
	}
	return args
}

// callFor calls the function that an instruction stands for, where the operands are its arguments.
func (f *function) callFor(form builtins.Form, code builtins.Code, e effect, result *ir.Type, values ...ir.Value) ir.Value {
	b, class, ok := builtins.For(form, code, len(values))
	if !ok {
		f.unknown()
	}
	return f.callNamed(b.Name, e, result, f.arguments(b, class, result, values)...)
}

// callNamed calls one overload of a built-in function.
func (f *function) callNamed(name string, e effect, result *ir.Type, args ...argument) ir.Value {
	overload := mangle.Func{Name: name, Params: xslices.Map(args, func(arg argument) mangle.Type { return arg.mangled })}
	return f.callSymbol(overload.String(), e, result, args...)
}

func (f *function) callSymbol(symbol string, e effect, result *ir.Type, args ...argument) ir.Value {
	values := xslices.Map(args, func(arg argument) ir.Value { return arg.Value })
	fn, isNew := f.declare(symbol, f.types.Func(result, ir.TypesOf(values), false))
	if isNew {
		fn.Conv, fn.Attrs = ir.ConventionFor(f.target, target.Device), e.attributes()
		for i, param := range fn.Params {
			if param.Typ == ir.I8 || param.Typ == ir.I16 {
				param.Attrs = ir.Attrs{{Key: xslices.Pick(args[i].mangled.Base.IsSigned(), "signext", "zeroext")}}
			}
		}
	}
	// The call keeps these when a library's definition takes the declaration's place.
	call := f.call(fn, values...).(*ir.Inst)
	call.Call.Attrs = e.attributes()
	return call
}

// library calls the function for an instruction of OpenCL.std that only computes.
func (f *function) library(op spec.OpenCLOp, result *ir.Type, values ...ir.Value) ir.Value {
	return f.callFor(builtins.Extended, builtins.Code(op), noEffect, result, values...)
}

func (f *function) extended(in *spirv.Inst) ir.Value {
	if f.isDebugInfo(in) {
		return nil
	}
	op, t := spec.OpenCLOp(in.Operands[1]), f.typeOf(in.Type)
	info := spec.SetOpenCL.Instruction(uint32(op))
	if f.Set(in.ID(0)) != spec.SetOpenCL || info == nil {
		f.unsupported("instruction %d of the set %.100q", uint32(op), f.Def(in.ID(0)).Text(0))
	}
	if op != spec.OpenCLPrintf && len(in.Operands) != 2+len(info.Operands) {
		f.invalid("%s takes %d operands", op, len(info.Operands))
	}
	if spec.OpenCLVloadn <= op && op <= spec.OpenCLVstoreaHalfnR {
		return f.vectorMemory(op, t, in, info)
	}
	v, e := f.operands(in, 2), noEffect
	switch op {
	case spec.OpenCLPrintf:
		printf, _ := f.declare("printf", f.types.Func(ir.I32, []*ir.Type{f.pointerType(spec.StorageClassUniformConstant)}, true))
		printf.Conv, printf.Attrs = ir.ConventionFor(f.target, target.Device), anyEffect.attributes()
		return f.call(printf, append([]ir.Value{f.format(v[0])}, v[1:]...)...)
	case spec.OpenCLPrefetch:
		b, _, _ := builtins.For(builtins.Extended, builtins.Code(op), len(v))
		return f.callNamed(b.Name, anyEffect, t, f.arguments(b, builtins.Signed, f.pointeeOf(in.ID(2)), []ir.Value{v[0], f.resize(v[1], f.size, false)})...)
	case spec.OpenCLMad:
		return f.relax(f.intrinsic("fmuladd", ir.FloatKind, v...))
	case spec.OpenCLSqrt:
		const ulp = 3
		return f.approximate(f.relax(f.library(op, t, v...)), ulp)
	}
	if v[len(v)-1].Type().Kind == ir.PointerKind { // for a second result
		e = anyEffect
	}
	return f.relax(f.callFor(builtins.Extended, builtins.Code(op), e, t, v...))
}

// vectorMemory translates vload, vstore and their like. Some end in a literal, for a width or a mode.
func (f *function) vectorMemory(op spec.OpenCLOp, result *ir.Type, in *spirv.Inst, info *spec.Extended) ir.Value {
	var v []ir.Value
	for i, operand := range info.Operands {
		if operand.Kind == spec.KindIdRef {
			v = append(v, f.value(in.ID(2+i)))
		}
	}
	data, e := result, readsMemory
	if result == ir.Void {
		data, e = v[0].Type(), anyEffect
	}
	b, ok := builtins.ForVectorMemory(op, data.Lanes(), spec.FPRoundingMode(in.Operands[len(in.Operands)-1]))
	if !ok || !b.Takes(len(v)) {
		f.invalid("%s cannot work on %s", op, data)
	}
	stored := ir.Half
	if op == spec.OpenCLVloadn || op == spec.OpenCLVstoren {
		stored = data.Scalar()
	}
	v[len(v)-2] = f.resize(v[len(v)-2], f.size, false)
	return f.callNamed(b.Name, e, result, f.arguments(b, builtins.Signed, stored, v)...)
}

func (r *reader) isBuiltIn(id spirv.ID) bool {
	return isVariable(r.Def(id).Op) && r.Has(id, spec.DecorationBuiltIn)
}

// builtInValue calls the work-item function for a built-in variable, for each dimension that it has.
func (f *function) builtInValue(variable spirv.ID) ir.Value {
	operands, _ := f.Decoration(variable, spec.DecorationBuiltIn)
	which, t := spec.BuiltIn(operands[0]), f.pointeeOf(variable)
	if b, _, ok := builtins.For(builtins.Variable, builtins.Code(which), 1); ok && t.Kind == ir.VectorKind {
		return f.build(t, func(i int) ir.Value {
			return f.resize(f.callNamed(b.Name, noEffect, f.size, f.unsigned(word(uint32(i)), ir.I32)), t.Elem, false)
		})
	}
	b, _, ok := builtins.For(builtins.Variable, builtins.Code(which), 0)
	if !ok {
		f.unsupported("the built-in variable %s as %.100s", which, t)
	}
	if spec.BuiltInSubgroupEqMask <= which && which <= spec.BuiltInSubgroupLtMask {
		return f.callNamed(b.Name, noEffect, f.types.Vector(4, ir.I32))
	}
	isLinearID := which == spec.BuiltInGlobalLinearId || which == spec.BuiltInLocalInvocationIndex
	return f.resize(f.callNamed(b.Name, noEffect, xslices.Pick(isLinearID, f.size, ir.I32)), t, false)
}
