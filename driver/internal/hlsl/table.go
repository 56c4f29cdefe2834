package hlsl

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// unboundTables takes the length from each array of resources that was declared without one, and that
// has an index which is no constant. Glslc makes it only as long as the constant indexes need.
func unboundTables(m *spirv.Module, s *source) error {
	if len(s.unsized) == 0 {
		return nil
	}
	b := spirv.NewBuilder(m)
	isTable := func(id spirv.ID) bool {
		_, isResource := b.Decoration(id, spec.DecorationBinding)
		return isResource && s.unsized[b.Name(id)] && b.Def(b.TypeOf(id).ID(1)).Op == spec.OpTypeArray
	}
	var tables []spirv.Inst
	found := map[spirv.ID]bool{}
	for i := range m.Funcs {
		for in := range m.Funcs[i].All() {
			switch {
			case in.Op == spec.OpLoad && isTable(in.ID(0)):
				return fmt.Errorf("glslc would cut the table %s short where it is copied; give it a length, or index it directly", b.Name(in.ID(0)))
			case in.Op == spec.OpAccessChain && isTable(in.ID(0)) && !b.IsFixed(in.ID(1)) && !found[in.ID(0)]:
				tables, found[in.ID(0)] = append(tables, b.Def(in.ID(0))), true
			}
		}
	}
	for i, variable := range tables {
		element := b.Def(b.Def(variable.Type).ID(1)).Operands[0]
		tables[i].Type = b.Pointer(spec.StorageClass(variable.Operands[0]), b.Type(spec.OpTypeRuntimeArray, element))
	}
	if tables == nil {
		return nil
	}
	require(m, spec.CapabilityRuntimeDescriptorArray)
	extension := spirv.AppendString(nil, "SPV_EXT_descriptor_indexing")
	if !slices.ContainsFunc(m.Extensions, func(in spirv.Inst) bool { return slices.Equal(in.Operands, extension) }) {
		m.Extensions = append(m.Extensions, spirv.Inst{Op: spec.OpExtension, Operands: extension})
	}
	redeclare(m, tables)
	return nil
}
