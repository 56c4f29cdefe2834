package inspect

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// The types of symbols have one notation for LLVM IR and SPIR-V. It follows neither pointers
// nor structs, so its length is bounded by that of the file.

func numberType(isFloat bool, bits, lanes int) string {
	name := "i" + strconv.Itoa(bits)
	if isFloat {
		name = cmp.Or(floatType(bits, 1), "f"+strconv.Itoa(bits))
	} else if lanes > 1 {
		name += "x"
	}
	if lanes > 1 {
		name += strconv.Itoa(lanes)
	}
	return name
}

func functionType(result string, parameters []string) string {
	return fmt.Sprintf("%s (%s)", result, strings.Join(parameters, ", "))
}

func variableType(space AddressSpace, held string) string {
	return strings.TrimSpace(string(space) + " " + held)
}

func (r *irReader) typeName(t *ir.Type) string {
	var lengths []byte
	for ; t.Kind == ir.ArrayKind; t = t.Elem {
		lengths = fmt.Appendf(lengths, "[%d]", t.Len)
	}
	name := t.Name
	switch scalar := t.Scalar(); {
	case scalar == ir.I1:
		name = "bool"
	case scalar.Kind == ir.IntKind, scalar.Kind == ir.FloatKind && scalar != ir.BFloat:
		name = numberType(scalar.Kind == ir.FloatKind, scalar.Bits, t.Lanes())
	case t.Kind == ir.PointerKind:
		name = string(spaceOf(t.Space, r.facts.Spaces)) + "*"
	case t.Kind == ir.StructKind:
		name = "struct"
	case t.Kind == ir.TargetKind:
		name = "handle"
	case name == "":
		name = t.String()
	}
	return name + string(lengths)
}

func (r *irReader) signature(f *ir.Function) string {
	parameters := xslices.Map(f.Params, func(p *ir.Param) string {
		return r.typeName(cmp.Or(p.Attrs.Type("byval"), p.Attrs.Type("byref"), p.Typ))
	})
	if f.Sig.Variadic {
		parameters = append(parameters, "...")
	}
	return functionType(r.typeName(f.Sig.Elem), parameters)
}

func (r *spirvReader) typeName(id spirv.ID) string {
	var lengths []byte
	for ; r.Def(id).Op == spec.OpTypeArray; id = r.Def(id).ID(0) {
		length, _ := r.IntValue(r.Def(id).ID(1))
		lengths = fmt.Appendf(lengths, "[%d]", length)
	}
	name := "handle"
	switch scalar, lanes := r.Scalar(id); scalar.Op {
	case spec.OpTypeVoid:
		name = "void"
	case spec.OpTypeBool:
		name = "bool"
	case spec.OpTypeInt, spec.OpTypeFloat:
		name = numberType(scalar.Op == spec.OpTypeFloat, r.Width(scalar.Result), lanes)
	case spec.OpTypePointer, spec.OpTypeUntypedPointerKHR:
		name = string(r.spaceOf(scalar)) + "*"
	case spec.OpTypeStruct, spec.OpTypeOpaque:
		name = "struct"
	}
	return name + string(lengths)
}

func (r *spirvReader) signature(f *spirv.Func) string {
	return functionType(r.typeName(f.Def.Type), xslices.Map(f.Parameters(), func(p spirv.Inst) string {
		if typ := r.Def(p.Type); typ.Op == spec.OpTypePointer && r.argument(p).Kind == Value {
			return r.typeName(typ.ID(1))
		}
		return r.typeName(p.Type)
	}))
}

func (r *spirvReader) variableType(in spirv.Inst) string {
	if pointer := r.Def(in.Type); pointer.Op == spec.OpTypePointer {
		return variableType(r.spaceOf(pointer), r.typeName(pointer.ID(1)))
	}
	return ""
}

func (r *spirvReader) spaceOf(pointer spirv.Inst) AddressSpace {
	if number, ok := spirv.AddressSpaceOf(spec.StorageClass(pointer.Operands[0])); ok {
		return spaceOf(number, r.spaces)
	}
	return ""
}
