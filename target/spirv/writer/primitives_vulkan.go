package writer

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// primitive translates a call of a function that nothing defines, and whose name is that of an instruction:
//
//	__spirv_<Op>              with operands in the grammar's order, and constants for literals
//	__spirv_glsl_<Name>       of GLSL.std.450
//	__spirv_BuiltIn<Name>     a variable, or with an argument one component of it
//
// A name may be mangled, and go on after a dot.
func (f *function) primitive(in *ir.Inst) value {
	callee := in.Callee()
	if f.primitives[callee] == nil {
		f.primitives[callee] = f.primitiveNamed(callee.Name)
	}
	return f.primitives[callee](f, in)
}

func (w *writer) primitiveNamed(symbol string) func(*function, *ir.Inst) value {
	whole, _, _ := strings.Cut(symbol, ".")
	name, isPrimitive := strings.CutPrefix(mangle.BaseName(whole), "__spirv_")
	if !isPrimitive {
		w.refuse("calls %s, which nothing defines; add the file or -l library that does, as a module for Vulkan must be whole", builtins.SourceName(symbol))
	}
	if rest, ok := strings.CutPrefix(name, "BuiltIn"); ok && spec.KindBuiltIn.Named(rest) != nil {
		which := spec.BuiltIn(spec.KindBuiltIn.Named(rest).Value)
		return func(f *function, in *ir.Inst) value { return f.builtInVariable(which, in) }
	}
	if op, ok := spec.GLSLOpNamed(strings.TrimPrefix(name, "glsl_")); ok && strings.HasPrefix(name, "glsl_") {
		return func(f *function, in *ir.Inst) value {
			return f.lanewise(in.Typ, f.operands(in.Args()), func(t *ir.Type, v []value) value { return f.truncated(f.glsl(op, t, v...)) })
		}
	}
	op, ok := spec.OpNamed("Op" + name)
	if !ok {
		w.refuse("calls %s, but SPIR-V has no such instruction", builtins.SourceName(symbol))
	}
	return func(f *function, in *ir.Inst) value { return f.namedInstruction(op, in) }
}

func (f *function) builtInVariable(which spec.BuiltIn, in *ir.Inst) value {
	if len(in.Args()) == 0 {
		return f.resize(f.input(which, in.Typ.Lanes()), in.Typ.Scalar().Bits, false)
	}
	lanes := dimensions
	if spec.BuiltInSubgroupEqMask <= which && which <= spec.BuiltInSubgroupLtMask {
		lanes = 4
	} else if dimension, known := ir.IntValue(in.Args()[0]); known && uint64(dimension) < dimensions {
		return f.along(which, int(dimension), in.Typ)
	}
	return f.resize(f.extractLane(f.input(which, lanes), f.value(in.Args()[0])), in.Typ.Bits, false)
}

func (f *function) namedInstruction(op spec.Op, in *ir.Inst) value {
	var operands []value
	expected := op.Info().Operands
	for _, arg := range in.Args() {
		if len(expected) == 0 {
			f.refuse("calls %s with %d arguments", builtins.SourceName(in.Callee().Name), len(in.Args()))
		}
		kind := expected[0].Kind
		if expected[0].Count != spec.Repeated {
			expected = expected[1:]
		}
		if g, ok := arg.(*ir.Global); ok {
			operands = append(operands, f.logicalVariable(g).value)
			continue
		} else if kind.Category() == spec.CategoryID {
			operands = append(operands, f.value(arg))
			continue
		}
		literal, known := ir.IntValue(arg)
		if !known {
			f.refuse("calls %s with other than a constant for its %s", builtins.SourceName(in.Callee().Name), kind)
		}
		operands = append(operands, value{id: spirv.ID(literal)})
		var added []spec.Operand
		for _, e := range kind.Enumerants(uint32(literal)) {
			if e != nil {
				added = append(added, e.Parameters...)
			}
		}
		expected = slices.Concat(added, expected)
	}
	if slices.Contains([]spec.Op{spec.OpIAddCarry, spec.OpISubBorrow, spec.OpUMulExtended, spec.OpSMulExtended}, op) && in.Typ.Kind == ir.VectorKind {
		pair := f.op(op, f.pairOf(in.Typ.Elem), operands...)
		return f.build(in.Typ, func(i int) value { return f.member(pair, i) })
	} else if in.Typ == ir.Void {
		return f.emit(op, value{}, operands)
	}
	result := f.op(op, in.Typ, operands...)
	if in.Call.Attrs.Has(shader.WholeSubGroup) {
		f.uniforms[result.id] = true
	}
	return f.truncated(result)
}
