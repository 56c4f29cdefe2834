package builtins

import (
	"strings"

	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv/spec"
)

// SpecConstantName is the function with which a source declares a specialisation constant.
const SpecConstantName = "__spirv_SpecConstant"

// An Overload is a built-in function with the types of one call.
type Overload struct {
	Builtin
	// Types are those of the parameters, if the name is mangled.
	Types []mangle.Type
	Class Class
	Code  Code
}

// Recognize returns the built-in function that a symbol names. A user's own overload of a
// built-in's name, for other types, is none.
func Recognize(symbol string) (Overload, bool) {
	f, mangled := mangle.Parse(symbol)
	if !mangled {
		// Clang makes calls of its own to some functions, under plain names that no user may take.
		if strings.HasPrefix(symbol, SpecConstantName) {
			symbol = SpecConstantName
		}
		b, ok := find(symbol)
		return Overload{Builtin: b, Code: b.codes[Signed]}, ok && (strings.HasPrefix(symbol, "__") || b.Form == Printf)
	}
	if b, ok := findInExtension(f); ok {
		if o, ok := b.overload(f); ok {
			return o, true
		}
	}
	if b, ok := find(f.Name); ok {
		return b.overload(f)
	}
	return Overload{}, false
}

func (b Builtin) overload(f mangle.Func) (Overload, bool) {
	if !b.Takes(len(f.Params)) {
		return Overload{}, false
	}
	o := Overload{Builtin: b, Types: f.Params}
	classified := false
	for i, letter := range b.Letters() {
		if i == len(f.Params) {
			break
		}
		param := f.Params[i]
		if !fits(letter, param) {
			return Overload{}, false
		}
		if !classified && strings.ContainsRune("xXC", letter) {
			o.Class, classified = ClassOf(param.Base), true
		}
	}
	o.Code = b.codes[o.Class]
	return o, o.Code != none
}

// Is reports a symbol that [Recognize] knows.
func Is(symbol string) bool {
	_, ok := Recognize(symbol)
	return ok
}

// Letters returns those of all the parameters that the function may have.
func (b Builtin) Letters() string {
	return strings.Replace(strings.TrimSuffix(b.Params, "*"), "|", "", 1)
}

// Needs returns the fewest arguments that a call may have.
func (b Builtin) Needs() int {
	needed, _, _ := strings.Cut(strings.TrimSuffix(b.Params, "*"), "|")
	return len(needed)
}

// Takes reports whether a call may have that many arguments.
func (b Builtin) Takes(arguments int) bool {
	return b.Needs() <= arguments && (arguments <= len(b.Letters()) || strings.HasSuffix(b.Params, "*"))
}

// fits does not tell signed from unsigned: OpenCL often has both, and clang releases differ.
func fits(letter rune, t mangle.Type) bool {
	isNumber := t.Base.Bits() > 0 || t.Base == mangle.Bool
	switch letter {
	case 'x':
		return !t.Pointer && isNumber
	case 's', 'u':
		return !t.Pointer && (isNumber && !t.Base.IsFloat() || t.Base == mangle.MemoryOrder || t.Base == mangle.MemoryScope)
	case 'h':
		return !t.Pointer && !isNumber
	case 'p':
		return t.Pointer
	}
	return t.Pointer && isNumber
}

// ClassOf returns the class of a scalar.
func ClassOf(base mangle.Base) Class {
	switch {
	case base.IsFloat():
		return Float
	case base.IsUnsigned():
		return Unsigned
	}
	return Signed
}

// FormatOf returns the format of a scalar.
func FormatOf(base mangle.Base) numeric.Format {
	kinds := [classes]numeric.Kind{Signed: numeric.Signed, Unsigned: numeric.Unsigned, Float: numeric.Float}
	return numeric.Format{Kind: kinds[ClassOf(base)], Bits: base.Bits()}
}

// BaseOf is the inverse of [FormatOf]. It returns "" for a format that OpenCL C lacks.
func BaseOf(format numeric.Format) mangle.Base {
	for _, s := range scalars {
		if s.Format == format {
			return s.Base
		}
	}
	return ""
}

// BeyondLastDimension returns what a work-item function gives for a dimension that does not exist.
func BeyondLastDimension(which spec.BuiltIn) int64 {
	switch which {
	case spec.BuiltInGlobalSize, spec.BuiltInWorkgroupSize, spec.BuiltInEnqueuedWorkgroupSize, spec.BuiltInNumWorkgroups:
		return 1
	}
	return 0
}
