package spirv

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// resultColumn is the width that results are aligned to.
const resultColumn = 12

// Disassemble writes m as text from which spirv-as --preserve-numeric-ids makes
// the same instructions. Names appear as comments. What has no spelling is
// written as raw words, and unknown instructions as OpUnknown.
func (m *Module) Disassemble(w io.Writer) error {
	if err := m.Check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "; SPIR-V\n; Version: %v\n; Generator: %d; %d\n; Bound: %d\n; Schema: %d\n",
		m.Version, m.Generator>>16, m.Generator&0xffff, m.Bound, m.Schema)
	p := printer{Index: m.Index()}
	for in := range m.All() {
		p.text = p.text[:0]
		p.instruction(in)
		if _, err := out.Write(p.text); err != nil {
			return err
		}
	}
	return out.Flush()
}

type printer struct {
	*Index
	text []byte
	raw  bool // after one raw word, the assembler takes no more names
}

func (p *printer) word(s string) { p.text = append(append(p.text, ' '), s...) }

func (p *printer) instruction(in *Inst) {
	if in.Op == spec.OpFunction {
		p.text = append(p.text, '\n')
	}
	isExtended := in.Op == spec.OpExtInst || in.Op == spec.OpExtInstWithForwardRefsKHR
	p.raw = in.Op.Info() == nil || isExtended && p.Set(in.ID(0)) == spec.SetUnknown
	result := ""
	if in.Result != 0 && !p.raw {
		result = in.Result.String() + " ="
	}
	p.text = append(append(p.text, strings.Repeat(" ", max(resultColumn-len(result), 0))...), result...)
	if p.raw {
		p.word(fmt.Sprintf("OpUnknown(%d, %d)", in.Op, in.words()))
	} else {
		p.word(in.Op.String())
	}
	if in.Type != 0 {
		p.word(in.Type.String())
	}
	if in.Result != 0 && p.raw {
		p.word(in.Result.String())
	}
	for o := range p.Operands(in) {
		p.operand(in, o)
	}
	if comment := p.comment(in); comment != "" {
		quoted := strconv.Quote(comment)
		p.word("; " + quoted[1:len(quoted)-1])
	}
	p.text = append(p.text, '\n')
}

// maxComment keeps a long name from being repeated in full at every call.
const maxComment = 200

func (p *printer) comment(in *Inst) string {
	name := p.Name(in.Result)
	if in.Op == spec.OpFunctionCall {
		name = p.Name(in.ID(0))
	} else if in.Op == spec.OpExtInstImport && p.raw {
		name, _ = CutString(in.Operands)
	}
	return name[:min(len(name), maxComment)]
}

func (p *printer) operand(in *Inst, o Operand) {
	// The assembler refuses the id of a set that it did not see by name.
	isUnknownSet := p.op(ID(o.Words[0])) == spec.OpExtInstImport && p.Set(ID(o.Words[0])) == spec.SetUnknown
	if o.Kind.Category() == spec.CategoryID && !isUnknownSet {
		p.word(ID(o.Words[0]).String())
		return
	}
	if !p.raw {
		if text := p.format(in, o); text != "" {
			p.word(text)
			return
		}
	}
	p.raw = true
	for _, word := range o.Words {
		p.word("!" + strconv.FormatUint(uint64(word), 10))
	}
}

// format returns "" for an operand that the assembler would not read back exactly.
func (p *printer) format(in *Inst, o Operand) string {
	word := o.Words[0]
	switch o.Kind {
	case spec.KindUnknown, spec.KindIdRef, spec.KindIdScope, spec.KindIdMemorySemantics:
		return ""
	case spec.KindLiteralInteger:
		return strconv.FormatUint(uint64(word), 10)
	case spec.KindLiteralFloat:
		return formatFloat(uint64(word), 32)
	case spec.KindLiteralString:
		text, _ := CutString(o.Words)
		if !slices.Equal(AppendString(nil, text), o.Words) || in.Op == spec.OpExtInstImport && p.Set(in.Result) == spec.SetUnknown {
			return ""
		}
		return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
	case spec.KindLiteralContextDependentNumber:
		if in.Op == spec.OpSwitch {
			return p.formatNumber(p.TypeOf(in.ID(0)), o.Words)
		}
		return p.formatNumber(p.Def(in.Type), o.Words)
	case spec.KindLiteralExtInstInteger:
		set := p.Set(in.ID(0))
		if set == spec.SetNonSemantic {
			return strconv.FormatUint(uint64(word), 10)
		}
		if info := set.Instruction(word); info != nil {
			return info.Name
		}
		return ""
	case spec.KindLiteralSpecConstantOpInteger:
		if info := spec.Op(word).Info(); info != nil && word <= math.MaxUint16 {
			return strings.TrimPrefix(info.Name, "Op")
		}
		return ""
	}
	for _, e := range o.Kind.Enumerants(word) {
		if e == nil {
			return ""
		}
	}
	return o.Kind.Format(word)
}

func (p *printer) formatNumber(typ Inst, words []uint32) string {
	width := p.Width(typ.Result)
	signed := typ.Op == spec.OpTypeInt && typ.Operands[1] != 0
	value := Number(words, width)
	switch {
	case width > 64 || !slices.Equal(AppendNumber(nil, value, width, signed), words):
		return ""
	case signed:
		return strconv.FormatInt(int64(value<<(64-width))>>(64-width), 10)
	case typ.Op == spec.OpTypeInt:
		return strconv.FormatUint(value, 10)
	case len(typ.Operands) > 1: // not an IEEE 754 encoding
		return ""
	}
	return formatFloat(value, width)
}

// formatFloat uses the assembler's hexadecimal form where decimals would not do:
// for infinities and NaNs, whose exponent is one past the greatest, and for subnormals.
func formatFloat(bits uint64, width int) string {
	format := numeric.Format{Kind: numeric.Float, Bits: width}
	if !format.Valid() {
		return ""
	}
	value := format.Float64(bits)
	switch format.Classify(bits) {
	case numeric.Infinite, numeric.NaN:
		sign, fraction := xslices.Pick(math.Signbit(value), "-", ""), bits<<(64-format.FractionBits())
		digits := strings.TrimRight(fmt.Sprintf(".%016x", fraction), ".0")
		return fmt.Sprintf("%s0x1%sp+%d", sign, digits, format.MaxExponent()+1)
	case numeric.Subnormal:
		return strconv.FormatFloat(value, 'x', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, max(width, 32))
}
