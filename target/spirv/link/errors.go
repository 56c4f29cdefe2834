package link

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// DuplicateError reports a symbol or an entry point that is defined more than once.
type DuplicateError struct {
	Symbol string
	Files  []string // those that define it
}

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("duplicate symbol %s, defined in %s: rename it, or make it static", builtins.SourceName(e.Symbol), strings.Join(e.Files, " and "))
}

// UndefinedError reports a symbol that an entry point needs and no input defines.
type UndefinedError struct {
	Symbol string
	Files  []string // those that import it
	Kernel string   // the first entry point that needs it, if one does
}

func (e *UndefinedError) Error() string {
	need := ""
	if e.Kernel != "" {
		need = " and needed by kernel " + e.Kernel
	}
	return fmt.Sprintf("undefined symbol %s, used in %s%s: add the file that defines it", builtins.SourceName(e.Symbol), strings.Join(e.Files, " and "), need)
}

// MismatchError reports a use of a symbol that no cast can fit to its definition.
type MismatchError struct {
	Symbol            string
	UsedIn, DefinedIn string
	Reason            string
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("%s does not use %s as %s defines it: %s", e.UsedIn, builtins.SourceName(e.Symbol), e.DefinedIn, e.Reason)
}

// describeType leaves out what a pointer points to, which is never the trouble.
func describeType(x *spirv.Index, typ spirv.ID) string {
	switch def := x.Def(typ); def.Op {
	case spec.OpTypeInt:
		return fmt.Sprint("i", x.Width(typ))
	case spec.OpTypeFloat:
		return fmt.Sprint("f", x.Width(typ))
	case spec.OpTypeVector:
		return fmt.Sprintf("%d x %s", def.Operands[1], describeType(x, def.ID(0)))
	case spec.OpTypePointer:
		return fmt.Sprintf("a %v pointer", spec.StorageClass(def.Operands[0]))
	case spec.OpTypeImage:
		var words []string
		for o := range x.Operands(&def) {
			if o.Kind == spec.KindDim || o.Kind == spec.KindAccessQualifier {
				words = append(words, o.Kind.Format(o.Words[0]))
			}
		}
		return "a " + strings.Join(words, " ") + " image"
	default:
		return strings.ToLower(strings.TrimPrefix(def.Op.String(), "OpType"))
	}
}
