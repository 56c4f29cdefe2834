package pass

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// specialize replaces the calls that declare specialisation constants with their values.
func (m module) specialize() error {
	// No runtime can set one in a GPU's own code.
	freezeRest := m.Lower && (m.Target.Family == target.AMDGPU || m.Target.Family == target.NVPTX)
	if err := m.refuseDefaulted(); err != nil {
		return err
	}
	found := map[uint32]bool{}
	if (freezeRest || len(m.SpecConstants) > 0) && slices.ContainsFunc(m.Functions, isSpecConstant) {
		for _, fn := range m.Functions {
			if err := specializeFunction(fn, m.SpecConstants, freezeRest, found); err != nil {
				return err
			}
		}
	}
	if err := m.fixWorkGroupSize(found); err != nil {
		return err
	}
	for _, id := range m.RequiredSpecConstants {
		if !found[id] {
			return fmt.Errorf("no input has specialisation constant %d; a source declares one by calling %s", id, builtins.SpecConstantName)
		}
	}
	return nil
}

// fixWorkGroupSize takes the constants 0, 1 and 2 for Vulkan's work-group size, if the source has no such constants.
func (m module) fixWorkGroupSize(found map[uint32]bool) error {
	if m.Target.Family != target.Vulkan {
		return nil
	}
	size, isSet := []ir.Value{i32(1), i32(1), i32(1)}, false
	for _, id := range m.RequiredSpecConstants {
		if id >= uint32(len(size)) || found[id] {
			continue
		}
		n, err := strconv.ParseUint(m.SpecConstants[id], 0, 31)
		if err != nil || n == 0 {
			return fmt.Errorf("specialisation constant %d is a side of the work-group, and must be a number from 1, not %q", id, m.SpecConstants[id])
		}
		size[id], found[id], isSet = i32(int(n)), true, true
	}
	for _, fn := range m.Kernels() {
		if isSet && fn.Meta.Get("reqd_work_group_size") == nil {
			fn.Meta = append(fn.Meta, ir.Attachment{Kind: "reqd_work_group_size", Node: ir.NewTuple(size...)})
		}
	}
	return nil
}

// refuseDefaulted keeps a constant from being set in only some of the code that had it.
func (m module) refuseDefaulted() error {
	for _, node := range m.Metadata(builtins.DefaultedConstants) {
		for _, n := range node.Ints() {
			if text, isSet := m.SpecConstants[uint32(n)]; isSet {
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
				return fmt.Errorf("function %s calls %s with an id that is not a constant, so it cannot be set; write the number in the call", builtins.SourceName(fn.Name), builtins.SpecConstantName)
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

func isSpecConstant(fn *ir.Function) bool {
	return fn != nil && fn.Blocks == nil && builtins.DeclaresSpecConstant(fn.Name)
}

func declaresConstant(in *ir.Inst) bool {
	return isSpecConstant(in.Callee()) && len(in.Args()) == 2 && in.Args()[1].Type() == in.Typ && in.Typ.Kind != ir.VectorKind && in.Typ.Format(true).Valid()
}

func parseConstant(t *ir.Type, text string) (ir.Value, error) {
	bits, err := t.Format(true).ParseSignless(text)
	if t.Kind == ir.FloatKind {
		return ir.NewFloat(t, bits), err
	}
	return ir.NewInt(t, int64(bits)), err
}
