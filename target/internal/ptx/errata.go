package ptx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/errata"
)

// A peephole is for a fault that instruction selection adds, and that the instruction itself gives away.
type peephole struct {
	erratum errata.ID
	// symptom is in any text that needs it.
	symptom string
	// rewrite returns what is to stand for an instruction, or "".
	rewrite func(opcode string, operands []string) string
}

func peepholes() []peephole {
	return []peephole{
		{errata.RotateCount, "%amt2", maskRotation},
		{errata.WideShift, "mul.wide.s", negateWideShift},
		{errata.LongField, "bfe.u64", extendLongField},
		{errata.AbsoluteMinimum, "abs.s", expandAbsolute},
		{errata.BfloatFlush, ".ftz.bf16", keepBfloatDenormals},
	}
}

func (m *module) fixErrata() {
	needed := slices.DeleteFunc(peepholes(), func(c peephole) bool {
		return !slices.Contains(m.Errata, c.erratum) || !m.mayHave(c.symptom)
	})
	if len(needed) == 0 {
		return
	}
	e := editor{text: m.text}
	for in := range m.instructions() {
		if in.isInline {
			continue
		}
		operands := in.arguments()
		for _, c := range needed {
			if fixed := c.rewrite(in.opcode, operands); fixed != "" {
				e.replace(in.start, in.end, fixed)
			}
		}
	}
	m.text = e.String()
}

func format(opcode string, operands ...string) string {
	return opcode + " \t" + strings.Join(operands, ", ") + ";"
}

// maskRotation takes the count modulo 64 in the two instructions of a rotation that read it.
func maskRotation(opcode string, operands []string) string {
	switch {
	case (opcode == "shl.b64" || opcode == "shr.b64") && operands[0] == "%lhs" && operands[2][0] == '%':
		return format("and.b32", "%amt2", operands[2], "63") + "\n\t" + format(opcode, "%lhs", operands[1], "%amt2")
	case opcode == "sub.u32" && operands[0] == "%amt2" && operands[1] == "64":
		return format(opcode, "%amt2", "64", "%amt2")
	}
	return ""
}

// negateWideShift fixes a product whose factor was meant as 2 to the 15 or 31. It is never meant as
// the negative number, as LLVM turns a product with that into a shift and a subtraction.
func negateWideShift(opcode string, operands []string) string {
	switch {
	case opcode == "mul.wide.s16" && operands[2] == "-32768":
		return format(opcode, operands...) + "\n\t" + format("neg.s32", operands[0], operands[0])
	case opcode == "mul.wide.s32" && operands[2] == "-2147483648":
		return format(opcode, operands...) + "\n\t" + format("neg.s64", operands[0], operands[0])
	}
	return ""
}

// extendLongField fixes a field that reaches beyond its word. After an unsigned shift, LLVM would have shortened it.
func extendLongField(opcode string, operands []string) string {
	if opcode != "bfe.u64" {
		return ""
	}
	start, _ := strconv.Atoi(operands[2])
	length, _ := strconv.Atoi(operands[3])
	if start+length <= 64 {
		return ""
	}
	return format("bfe.s64", operands...) + "\n\t" + format("and.b64", operands[0], operands[0], strconv.FormatUint(1<<length-1, 10))
}

// expandAbsolute gives the least integer back, where ptxas would take the result of abs to be positive.
func expandAbsolute(opcode string, operands []string) string {
	if opcode != "abs.s16" && opcode != "abs.s32" && opcode != "abs.s64" {
		return ""
	}
	t := strings.TrimPrefix(opcode, "abs")
	return fmt.Sprintf("{\n\t.reg %s %%negated;\n\t%s\n\t%s\n\t}", t, format("neg"+t, "%negated", operands[1]), format("max"+t, operands[0], operands[1], "%negated"))
}

// keepBfloatDenormals drops .ftz from arithmetic on bfloat, which has no such form.
func keepBfloatDenormals(opcode string, operands []string) string {
	name, _, _ := strings.Cut(opcode, ".")
	if !strings.Contains(opcode, ".ftz.bf16") || name == "cvt" || name == "ex2" {
		return ""
	}
	return format(strings.Replace(opcode, ".ftz", "", 1), operands...)
}
