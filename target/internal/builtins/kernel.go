package builtins

import (
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// TwinPrefix starts the name of the function that holds a kernel's body, from clang 21.
const TwinPrefix = "__clang_ocl_kern_imp_"

// SourceName returns a symbol's name as the source wrote it.
func SourceName(symbol string) string {
	if symbol = strings.TrimPrefix(symbol, TwinPrefix); strings.HasPrefix(symbol, "_Z") {
		symbol, _, _ = strings.Cut(symbol, ".") // which a copy has
	}
	return mangle.Demangle(symbol)
}

// TrapName is that of the empty function which SPIR-V calls in place of llvm.trap.
const TrapName = "__tricc_trap"

// IsTrap also knows the names that a link gives to further copies.
func IsTrap(name string) bool { return name == TrapName || strings.HasPrefix(name, TrapName+".") }

// FlushesDenormals is the attribute of a function under -cl-denorms-are-zero. LLVM 23 reads it, and writes another.
var FlushesDenormals = ir.Attr{Key: "denormal-fp-math-f32", Value: "preserve-sign,preserve-sign", Quoted: true}

// DefaultedConstants names the metadata that lists the specialisation constants which IR no longer has,
// as they took their defaults when it was made from SPIR-V.
const DefaultedConstants = "tricc.defaulted"

// UniformWorkGroups is the attribute of a kernel whose work-groups all have one size.
const UniformWorkGroups = "uniform-work-group-size"

// HasUniformWorkGroups reads that attribute, which from LLVM 23 has no value.
func HasUniformWorkGroups(fn *ir.Function) bool {
	a, ok := fn.Attrs.Get(UniformWorkGroups)
	return ok && a.Value != "false"
}

// FromSPIRV names the metadata of IR that was SPIR-V. It holds the operands of OpSource.
const FromSPIRV = "spirv.Source"

// Layout returns what the data layouts of all SPIR and SPIR-V targets have in common. SPIR-V records
// no offsets, so this is also the layout that its code runs with.
func Layout(pointerBits int) string {
	const numbers = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
	if pointerBits == 32 {
		return "e-p:32:32-" + numbers
	}
	return "e-" + numbers
}

// KernelAttributes are those that are a list of numbers, by their names in LLVM's metadata.
var KernelAttributes = [...]struct {
	Name    string
	Mode    spec.ExecutionMode
	Numbers int
}{
	{"reqd_work_group_size", spec.ExecutionModeLocalSize, 3},
	{"work_group_size_hint", spec.ExecutionModeLocalSizeHint, 3},
	{"intel_reqd_sub_group_size", spec.ExecutionModeSubgroupSize, 1},
}

// ParameterAttributes pairs those that LLVM and SPIR-V both have, and that always mean the same.
var ParameterAttributes = [...]struct {
	Key       string
	Attribute spec.FunctionParameterAttribute
}{
	{"zeroext", spec.FunctionParameterAttributeZext},
	{"signext", spec.FunctionParameterAttributeSext},
	{"byval", spec.FunctionParameterAttributeByVal},
	{"sret", spec.FunctionParameterAttributeSret},
	{"noalias", spec.FunctionParameterAttributeNoAlias},
}

// HintedTypes are the scalars of VecTypeHint, in the order of their codes.
var HintedTypes = [...]*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double}

// ArgumentStrings are the lists of metadata that SPIR-V carries as an OpString "KEY.KERNEL.first,second,".
var ArgumentStrings = [...]string{"kernel_arg_type", "kernel_arg_type_qual"}

// ArgumentNotes holds the lists of [ArgumentStrings] that a module has, by "KEY.KERNEL".
type ArgumentNotes map[string]string

// ArgumentNotesOf returns a module's.
func ArgumentNotesOf(m *spirv.Module) ArgumentNotes {
	notes := ArgumentNotes{}
	for _, in := range m.Sources {
		// A kernel's name may have dots, but no type or qualifier does.
		text := in.Text(0)
		if dot := strings.LastIndexByte(text, '.'); in.Op == spec.OpString && dot >= 0 {
			notes[text[:dot]] = text[dot+1:]
		}
	}
	return notes
}

// List returns the items of one. A comma ends each, except within a template's brackets.
func (notes ArgumentNotes) List(key, kernel string) (items []string) {
	list, depth, start := notes[key+"."+kernel], 0, 0
	for i, c := range []byte(list) {
		switch {
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, list[start:i]), i+1
		}
	}
	return items
}

// scalars are the numbers of OpenCL C.
var scalars = [...]struct {
	Name   string
	Base   mangle.Base
	Format numeric.Format
}{
	{"char", mangle.Char, numeric.Format{Kind: numeric.Signed, Bits: 8}},
	{"uchar", mangle.UChar, numeric.Format{Kind: numeric.Unsigned, Bits: 8}},
	{"short", mangle.Short, numeric.Format{Kind: numeric.Signed, Bits: 16}},
	{"ushort", mangle.UShort, numeric.Format{Kind: numeric.Unsigned, Bits: 16}},
	{"int", mangle.Int, numeric.Format{Kind: numeric.Signed, Bits: 32}},
	{"uint", mangle.UInt, numeric.Format{Kind: numeric.Unsigned, Bits: 32}},
	{"long", mangle.Long, numeric.Format{Kind: numeric.Signed, Bits: 64}},
	{"ulong", mangle.ULong, numeric.Format{Kind: numeric.Unsigned, Bits: 64}},
	{"half", mangle.Half, numeric.Format{Kind: numeric.Float, Bits: 16}},
	{"float", mangle.Float, numeric.Format{Kind: numeric.Float, Bits: 32}},
	{"double", mangle.Double, numeric.Format{Kind: numeric.Float, Bits: 64}},
}

// ParseTypeName reads the name of a number or a vector, as the source or clang's metadata writes it:
// "uint", "float4" or "float __attribute__((ext_vector_type(4)))".
func ParseTypeName(name string) (scalar numeric.Format, lanes int, ok bool) {
	name = strings.Replace(strings.TrimSuffix(name, ")))"), " __attribute__((ext_vector_type(", "", 1)
	element := strings.TrimRight(name, "0123456789")
	lanes = 1
	if element != name {
		lanes, _ = strconv.Atoi(name[len(element):])
	}
	for _, s := range scalars {
		if s.Name == element {
			return s.Format, lanes, lanes == 1 || IsVectorLength(lanes)
		}
	}
	return numeric.Format{}, 0, false
}

// TypeName is the inverse of [ParseTypeName]. It returns "" for a format that OpenCL C lacks.
func TypeName(scalar numeric.Format, lanes int) string {
	for _, s := range scalars {
		if s.Format == scalar {
			return s.Name + lanesSuffix(lanes)
		}
	}
	return ""
}

// IsVectorLength reports whether OpenCL has vectors of that many lanes.
func IsVectorLength(lanes int) bool {
	return lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16
}

// DeclaresSpecConstant reports the function whose calls are specialisation constants.
func DeclaresSpecConstant(symbol string) bool {
	if !strings.HasPrefix(mangle.BaseName(symbol), SpecConstantName) {
		return false
	}
	b, ok := Recognize(symbol)
	return ok && b.Form == SpecConstant
}
