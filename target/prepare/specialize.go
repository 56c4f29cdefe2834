package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
)

// specialize replaces the calls that declare specialisation constants with their values.
func specialize(text string, o Options) (string, error) {
	// No runtime can set one in a GPU's own code.
	freezeRest := o.Lower && (o.Target.Family == target.AMDGPU || o.Target.Family == target.NVPTX)
	found := map[uint32]bool{}
	declaresAny := strings.Contains(text, builtins.SpecConstantName)
	if freezeRest && declaresAny || len(o.SpecConstants) > 0 && (declaresAny || strings.Contains(text, builtins.DefaultedConstants)) {
		m, err := ir.Parse(text)
		if err != nil {
			return "", err
		}
		if err := refuseDefaulted(m, o.SpecConstants); err != nil {
			return "", err
		}
		for _, fn := range m.Functions {
			if err := specializeFunction(fn, o.SpecConstants, freezeRest, found); err != nil {
				return "", err
			}
		}
		text = ir.Print(m)
	}
	for _, id := range o.RequiredSpecConstants {
		if !found[id] {
			return "", fmt.Errorf("no input has specialisation constant %d; a source declares one by calling %s", id, builtins.SpecConstantName)
		}
	}
	return text, nil
}

// refuseDefaulted keeps a constant from being set in only some of the code that had it.
func refuseDefaulted(m *ir.Module, texts map[uint32]string) error {
	for _, node := range m.Metadata(builtins.DefaultedConstants) {
		for _, id := range node.Elems {
			n, _ := ir.IntValue(id)
			if text, isSet := texts[uint32(n)]; isSet {
				return fmt.Errorf("specialisation constant %d took its default when an input was made from SPIR-V; link that SPIR-V itself, or compile it with --spec-const=%[1]d=%s", uint32(n), text)
			}
		}
	}
	return nil
}

func specializeFunction(fn *ir.Function, texts map[uint32]string, freezeRest bool, found map[uint32]bool) error {
	values := map[ir.Value]ir.Value{}
	// Only where code cannot run may a value be its own operand.
	for _, block := range fn.ReversePostOrder() {
		for _, in := range block.Insts {
			if !declaresConstant(in) {
				continue
			}
			n, isKnown := ir.IntValue(in.Args()[0])
			switch text, isSet := texts[uint32(n)]; {
			case !isKnown && len(texts) > 0:
				return fmt.Errorf("function %s calls %s with an id that is not a constant, so it cannot be set; write the number in the call", Demangle(fn.Name), builtins.SpecConstantName)
			case isSet:
				value, err := parseConstant(in.Typ, text)
				if err != nil {
					return fmt.Errorf("specialisation constant %d: %w", uint32(n), err)
				}
				values[in], found[uint32(n)] = value, true
			case freezeRest:
				values[in] = in.Args()[1]
			}
		}
	}
	fn.ReplaceUses(values)
	for _, block := range fn.Blocks {
		block.Insts = slices.DeleteFunc(block.Insts, func(in *ir.Inst) bool { return values[in] != nil })
	}
	return nil
}

func declaresConstant(in *ir.Inst) bool {
	callee := in.Callee()
	if callee == nil || len(callee.Blocks) > 0 || !strings.Contains(callee.Name, builtins.SpecConstantName) {
		return false
	}
	b, ok := builtins.Recognize(callee.Name)
	return ok && b.Form == builtins.SpecConstant && len(in.Args()) == 2 && in.Args()[1].Type() == in.Typ && formatOf(in.Typ).Valid()
}

func formatOf(t *ir.Type) numeric.Format {
	if t.Kind == ir.FloatKind {
		return numeric.Format{Kind: numeric.Float, Bits: t.Bits}
	}
	return numeric.Format{Kind: numeric.Signed, Bits: t.Bits}
}

func parseConstant(t *ir.Type, text string) (ir.Value, error) {
	bits, err := formatOf(t).ParseSignless(text)
	if t.Kind == ir.FloatKind {
		return ir.NewFloat(t, bits), err
	}
	return ir.NewInt(t, int64(bits)), err
}
