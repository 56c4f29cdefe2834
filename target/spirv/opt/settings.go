package opt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/convert"
	"github.com/tricc/tricc/target/spirv/spec"
)

// SpecConstant is a constant that can be set.
type SpecConstant struct {
	SpecID  uint32
	Name    string // empty if the module gives none
	Type    string // such as "bool", "i32", "f16", or in a shader "u32"
	Default string // in the form that [Specialize] reads
}

// SpecConstants lists the constants of m that can be set, by increasing id.
// Several may share an id. The module must pass [spirv.Module.Check].
func SpecConstants(m *spirv.Module) []SpecConstant {
	var list []SpecConstant
	x := m.Index()
	for _, s := range settables(m, x) {
		typ := s.format.String()
		if s.format.IsBool() {
			typ = "bool"
		}
		list = append(list, SpecConstant{s.specID, x.Name(s.id), typ, s.format.Text(s.value)})
	}
	return list
}

type settable struct {
	id     spirv.ID
	specID uint32
	format numeric.Format
	value  uint64
}

func settables(m *spirv.Module, x *spirv.Index) []settable {
	var list []settable
	for _, in := range m.Globals {
		specID, hasID := x.Decoration(in.Result, spec.DecorationSpecId)
		format, lanes, isNumber := convert.Format(x, in.Type)
		if !hasID || !isNumber || lanes != 1 || frozenOp(in.Op) == in.Op {
			continue
		}
		if m.IsKernel() && format.Kind == numeric.Unsigned && !format.IsBool() {
			format.Kind = numeric.Signed // OpenCL's integers have no signedness, and most were signed
		}
		value := spirv.Number(in.Operands, format.Bits) | truth(in.Op == spec.OpSpecConstantTrue)
		list = append(list, settable{in.Result, specID[0], format, value})
	}
	slices.SortStableFunc(list, func(a, b settable) int { return cmp.Compare(a.specID, b.specID) })
	return list
}

// frozenOp returns the opcode that a scalar specialisation constant has once frozen.
func frozenOp(op spec.Op) spec.Op {
	switch op {
	case spec.OpSpecConstant:
		return spec.OpConstant
	case spec.OpSpecConstantTrue:
		return spec.OpConstantTrue
	case spec.OpSpecConstantFalse:
		return spec.OpConstantFalse
	}
	return op
}

// parseSettings returns the value of each constant that texts sets.
func parseSettings(m *spirv.Module, texts map[uint32]string) (map[spirv.ID]uint64, error) {
	x := m.Index()
	all := settables(m, x)
	values := make(map[spirv.ID]uint64)
	var faults []error
	for _, specID := range slices.Sorted(maps.Keys(texts)) {
		i, found := slices.BinarySearchFunc(all, specID, func(s settable, id uint32) int { return cmp.Compare(s.specID, id) })
		if !found {
			faults = append(faults, fmt.Errorf("there is no specialisation constant %d: the module has %s", specID, listIDs(all)))
		}
		for ; i < len(all) && all[i].specID == specID; i++ {
			parse := all[i].format.Parse
			if m.IsKernel() {
				parse = all[i].format.ParseSignless
			}
			value, err := parse(texts[specID])
			values[all[i].id] = value
			if err != nil {
				faults = append(faults, fmt.Errorf("specialisation constant %d: %w", specID, err))
				break
			}
		}
	}
	return values, errors.Join(faults...)
}

func listIDs(all []settable) string {
	ids := xslices.Map(all, func(s settable) string { return fmt.Sprint(s.specID) })
	return cmp.Or(strings.Join(slices.Compact(ids), ", "), "none")
}
