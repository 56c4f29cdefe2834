package khronos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// hints only allow an optimiser more, or describe.
var hints = [...]spec.Decoration{
	spec.DecorationConstant, spec.DecorationRestrict, spec.DecorationAliased, spec.DecorationMaxByteOffset, spec.DecorationFPFastMathMode,
	spec.DecorationNoSignedWrap, spec.DecorationNoUnsignedWrap, spec.DecorationUserSemantic, spec.DecorationRelaxedPrecision,
	spec.DecorationNonWritable, spec.DecorationNonReadable, spec.DecorationUniform,
	spec.DecorationCacheControlLoadINTEL, spec.DecorationCacheControlStoreINTEL, spec.DecorationAliasScopeINTEL, spec.DecorationNoAliasINTEL,
}

// A decorator honours those of one module.
type decorator struct {
	lowerer
	// volatile holds the pointers with that decoration.
	volatile map[ir.Value]bool
	subject  string
}

func (l lowerer) decorations() error {
	d := decorator{lowerer: l, volatile: map[ir.Value]bool{}}
	for _, g := range l.Globals {
		d.subject = "variable " + builtins.SourceName(g.Name)
		if err := d.take(g, &g.Meta); err != nil {
			return err
		}
	}
	for _, fn := range l.Functions {
		if err := d.function(fn); err != nil {
			return err
		}
	}
	return nil
}

func (d *decorator) function(fn *ir.Function) error {
	d.subject = "function " + fn.Name
	if err := d.take(fn, &fn.Meta); err != nil || len(fn.Blocks) == 0 {
		return err
	}
	for in := range fn.Instructions() {
		if err := d.take(in, &in.Meta); err != nil {
			return err
		}
	}
	if len(d.volatile) == 0 {
		return nil
	}
	// A pointer may pass through memory, so every access to its address space has to count.
	spaces := map[int]bool{}
	for p := range d.volatile {
		spaces[p.Type().Space] = true
		if _, isVariable := p.(*ir.Global); !isVariable {
			delete(d.volatile, p)
		}
	}
	for in := range fn.Instructions() {
		if (in.Op == ir.OpLoad || in.Op == ir.OpStore) && spaces[in.Operands[len(in.Operands)-1].Type().Space] {
			in.Flags |= ir.Volatile
		}
	}
	return nil
}

// take honours and removes what is attached to a value.
func (d *decorator) take(v ir.Value, attached *ir.Attachments) error {
	isOurs := func(a ir.Attachment) bool { return strings.HasPrefix(a.Kind, prefix) }
	if !slices.ContainsFunc(*attached, isOurs) {
		return nil
	}
	for _, a := range *attached {
		var err error
		switch fn, _ := v.(*ir.Function); {
		case a.Kind == prefix+"Decorations":
			err = d.decorate(v, a.Node)
		case a.Kind == prefix+"ParameterDecorations" && fn != nil && len(a.Node.Elems) <= len(fn.Params):
			for i, list := range a.Node.Elems {
				if list, ok := list.(*ir.Node); ok {
					err = cmp.Or(err, d.decorate(fn.Params[i], list))
				}
			}
		case isOurs(a):
			err = unsupported(d.subject, "!"+a.Kind)
		}
		if err != nil {
			return err
		}
	}
	*attached = slices.DeleteFunc(slices.Clone(*attached), isOurs)
	return nil
}

// decorate takes a list of tuples, each of a decoration and its operands.
func (d *decorator) decorate(v ir.Value, list *ir.Node) error {
	var how conversion
	for _, elem := range list.Elems {
		node, _ := elem.(*ir.Node)
		if node == nil || len(node.Elems) == 0 {
			return unsupported(d.subject, "a decoration without a number")
		}
		kind, operand := spec.Decoration(number(node.Elems[0])), node.Elems[min(1, len(node.Elems)-1)]
		switch {
		case kind == spec.DecorationSaturatedConversion:
			how.saturates = true
		case kind == spec.DecorationFPRoundingMode:
			how.mode = []spec.FPRoundingMode{spec.FPRoundingMode(number(operand))}
		case !slices.Contains(hints[:], kind) && !d.honour(v, kind, operand):
			return unsupported(d.subject, "the decoration "+kind.String())
		}
	}
	if (how.saturates || how.mode != nil) && !d.convert(v, how) {
		return unsupported(d.subject, "a rounding mode or saturation on something other than a conversion of OpenCL C")
	}
	return nil
}

// honour reports whether it could.
func (d *decorator) honour(v ir.Value, kind spec.Decoration, operand ir.Value) bool {
	in, _ := v.(*ir.Inst)
	g, _ := v.(*ir.Global)
	switch n := number(operand); kind {
	case spec.DecorationNoContraction:
		if in != nil {
			in.Flags &^= fusing
		}
		return true
	case spec.DecorationVolatile:
		if v.Type().Kind == ir.PointerKind {
			d.volatile[v] = true
		} else if in != nil && (in.Op == ir.OpLoad || in.Op == ir.OpStore) {
			in.Flags |= ir.Volatile
		}
		return true
	case spec.DecorationAlignment:
		if g != nil {
			g.Align = max(g.Align, int64(n))
		} else if in != nil && in.Op == ir.OpAlloca {
			in.Align = max(in.Align, int64(n))
		}
		return n&(n-1) == 0
	case spec.DecorationFuncParamAttr:
		// These two need a type, which only the attribute has.
		param, _ := v.(*ir.Param)
		attribute := spec.FunctionParameterAttribute(n)
		return param == nil || attribute != spec.FunctionParameterAttributeByVal && attribute != spec.FunctionParameterAttributeSret ||
			param.Attrs.Has("byval") || param.Attrs.Has("sret")
	case spec.DecorationLinkageAttributes:
		fn, _ := v.(*ir.Function)
		return g != nil && operand == ir.MetaString(g.Name) || fn != nil && operand == ir.MetaString(fn.Name)
	case spec.DecorationBuiltIn:
		return g != nil && g.Init == nil && g.Name == "__spirv_BuiltIn"+spec.BuiltIn(n).String()
	}
	return false
}

type conversion struct {
	saturates bool
	mode      []spec.FPRoundingMode // none, or one
}

// convert turns a cast into a call of convert_*, and reports whether there is such a function.
func (d *decorator) convert(v ir.Value, how conversion) bool {
	in, _ := v.(*ir.Inst)
	if in == nil || !in.Op.IsCast() || how.mode != nil && how.mode[0] > spec.FPRoundingModeRTN {
		return false
	}
	source, signed := in.Operands[0], in.Op == ir.OpSIToFP || in.Op == ir.OpFPToSI || in.Op == ir.OpSExt
	from, to := source.Type().Format(signed), in.Typ.Format(signed)
	hasBfloat := source.Type().Scalar() == ir.BFloat || in.Typ.Scalar() == ir.BFloat
	if in.Op == ir.OpBitCast || hasBfloat || builtins.BaseOf(from) == "" || builtins.BaseOf(to) == "" || in.Typ.Kind == ir.VectorKind && !builtins.IsVectorLength(in.Typ.Len) {
		return false
	}
	name := builtins.ConversionName(to, in.Typ.Lanes(), how.saturates && to.Kind != numeric.Float, how.mode...)
	symbol := mangle.Func{Name: name, Params: []mangle.Type{{Base: builtins.BaseOf(from), Lanes: in.Typ.Len}}}
	call := ir.NewCall(d.builtin(symbol.String(), in.Typ, source.Type()), source)
	if source.Type().Kind == ir.IntKind && from.Bits < 32 {
		call.Call.ArgAttrs = []ir.Attrs{{{Key: xslices.Pick(signed, "signext", "zeroext")}}}
	}
	in.Op, in.Flags, in.Operands, in.Elem, in.Call = call.Op, 0, call.Operands, call.Elem, call.Call
	return true
}
