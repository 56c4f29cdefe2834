package reader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/convert"
	"github.com/tricc/tricc/target/spirv/spec"
)

// describeArguments returns the metadata from which runtimes learn what a kernel takes. What the
// module has kept of the source's words is used, and the rest follows from the types.
func (r *reader) describeArguments(kernel *ir.Function, params []spirv.Inst, notes builtins.ArgumentNotes) ir.Attachments {
	spaces := ir.NewTuple()
	var accesses, baseTypes, qualifiers, names []string
	for i, param := range kernel.Params {
		a := r.describeArgument(param, params[i])
		spaces.Elems = append(spaces.Elems, word(uint32(a.space)))
		accesses, baseTypes = append(accesses, a.access), append(baseTypes, a.typeName)
		qualifiers, names = append(qualifiers, strings.Join(a.qualifiers, " ")), append(names, param.Name)
	}
	noted := func(key string, derived []string) []string {
		if items := notes.List(key, kernel.Name); len(items) == len(derived) {
			return items
		}
		return derived
	}
	types := noted("kernel_arg_type", baseTypes)
	for i, name := range types {
		// Only the source knows the sign of an integer, but it may hide any type behind a typedef.
		if _, _, isNumber := builtins.ParseTypeName(strings.TrimSuffix(name, "*")); isNumber {
			baseTypes[i] = name
		}
	}
	described := ir.Attachments{
		{Kind: "kernel_arg_addr_space", Node: spaces},
		{Kind: "kernel_arg_access_qual", Node: texts(accesses)},
		{Kind: "kernel_arg_type", Node: texts(types)},
		{Kind: "kernel_arg_base_type", Node: texts(baseTypes)},
		{Kind: "kernel_arg_type_qual", Node: texts(noted("kernel_arg_type_qual", qualifiers))},
	}
	if len(names) > 0 && !slices.Contains(names, "") {
		described = append(described, ir.Attachment{Kind: "kernel_arg_name", Node: texts(names)})
	}
	return described
}

func texts(list []string) *ir.Node {
	return ir.NewTuple(xslices.Map(list, func(text string) ir.Value { return ir.MetaString(text) })...)
}

type argumentInfo struct {
	space            int
	access, typeName string
	qualifiers       []string
}

func (r *reader) describeArgument(param *ir.Param, in spirv.Inst) argumentInfo {
	a := argumentInfo{access: "none"}
	switch def := r.Def(in.Type); {
	case def.Op == spec.OpTypeImage:
		a.space = r.target.Spaces.Global
		a.typeName, a.access = builtins.ImageTypeName(r.imageOf(def))
	case !isPointerType(def.Op):
		a.typeName = r.typeName(in.Type, param.Attrs.Has("zeroext"))
	case param.Attrs.Has("byval"):
		a.typeName = r.typeName(def.ID(1), false)
	default:
		const largestAlignment = 128 // of any type, for a pointer that states none
		a.space, a.typeName = param.Typ.Space, "void*"
		align := int64(largestAlignment)
		if def.Op == spec.OpTypePointer {
			a.typeName, align = r.typeName(def.ID(1), false)+"*", r.out.Layout.Align(r.typeOf(def.ID(1)))
		}
		if a.space == r.target.Spaces.Constant {
			a.qualifiers = append(a.qualifiers, "const")
		}
		if param.Attrs.Has("noalias") {
			a.qualifiers = append(a.qualifiers, "restrict")
		}
		if r.Has(in.Result, spec.DecorationVolatile) {
			a.qualifiers = append(a.qualifiers, "volatile")
		}
		// AMD's runtime places local memory by this attribute, and would take its absence for 1.
		if a.space == r.target.Spaces.Local && !param.Attrs.Has("align") {
			param.Attrs = param.Attrs.With(ir.Alignment(align))
		}
	}
	return a
}

// typeName returns what the source may have called a type.
func (r *reader) typeName(id spirv.ID, unsigned bool) string {
	def := r.Def(id)
	switch def.Op {
	case spec.OpTypeArray:
		return r.typeName(def.ID(0), false)
	case spec.OpTypeStruct, spec.OpTypeOpaque:
		keyword, name, _ := strings.Cut(r.typeOf(id).Name, ".")
		return keyword + " " + name
	case spec.OpTypePointer, spec.OpTypeUntypedPointerKHR:
		return "void*"
	case spec.OpTypeSampler:
		return "sampler_t"
	}
	format, lanes, _ := convert.Format(r.Index, id)
	if format.Kind == numeric.Unsigned && !unsigned {
		format.Kind = numeric.Signed
	}
	return cmp.Or(builtins.TypeName(format, lanes), "void")
}
