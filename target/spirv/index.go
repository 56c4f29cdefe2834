package spirv

import (
	"slices"

	"github.com/tricc/tricc/target/spirv/spec"
)

// Index answers questions about the ids of a module. It sees changes made to
// instructions in place; after instructions are added, moved or removed, make
// a new one. It is not safe for concurrent use.
type Index struct {
	m    *Module
	defs []*Inst
	sets map[ID]spec.Set

	// These two are filled on first use, since decoding needs neither.
	names       map[ID]string
	decorations map[ID][]Decoration
}

// Index returns an index of m, which should pass [Module.Check].
func (m *Module) Index() *Index {
	x := m.emptyIndex()
	for in := range m.All() {
		x.define(in)
	}
	return x
}

func (m *Module) emptyIndex() *Index {
	// The bound is a claim, and the size of the module is a fact.
	return &Index{m: m, defs: make([]*Inst, min(int(m.Bound), 2*m.size())), sets: make(map[ID]spec.Set)}
}

func (x *Index) define(in *Inst) {
	if in.Result == 0 || in.Result >= x.m.Bound {
		return
	}
	if missing := int(in.Result) + 1 - len(x.defs); missing > 0 {
		x.defs = append(x.defs, make([]*Inst, missing)...)
	}
	x.defs[in.Result] = in
	if in.Op == spec.OpExtInstImport {
		x.sets[in.Result] = spec.SetNamed(in.Text(0))
	}
}

func (x *Index) defined(id ID) bool { return uint64(id) < uint64(len(x.defs)) && x.defs[id] != nil }

// op returns the opcode of Def(id).
func (x *Index) op(id ID) spec.Op {
	if !x.defined(id) {
		return spec.OpNop
	}
	return x.defs[id].Op
}

// Def returns the instruction whose result is id, or the zero Inst, an OpNop.
func (x *Index) Def(id ID) Inst {
	if !x.defined(id) {
		return Inst{}
	}
	return *x.defs[id]
}

// TypeOf returns the declaration of the type of a value.
func (x *Index) TypeOf(value ID) Inst { return x.Def(x.Def(value).Type) }

// Scalar returns the declaration of a vector type's component, and the number
// of components. For any other type it returns that type's declaration and 1.
func (x *Index) Scalar(typ ID) (scalar Inst, lanes int) {
	def := x.Def(typ)
	if def.Op == spec.OpTypeVector {
		return x.Def(def.ID(0)), int(def.Operands[1])
	}
	return def, 1
}

// Width returns the number of bits in an integer or floating-point type, or 0
// for any other type.
func (x *Index) Width(typ ID) int {
	if def := x.Def(typ); (def.Op == spec.OpTypeInt || def.Op == spec.OpTypeFloat) && len(def.Operands) > 0 {
		return int(def.Operands[0])
	}
	return 0
}

// IntValue returns the value of an integer constant of up to 64 bits, extended
// with zeros. A specialisation constant has no value yet.
func (x *Index) IntValue(id ID) (value uint64, ok bool) {
	def := x.Def(id)
	width := x.Width(def.Type)
	if x.Def(def.Type).Op != spec.OpTypeInt || width > 64 || def.Op != spec.OpConstant && def.Op != spec.OpConstantNull {
		return 0, false
	}
	return Number(def.Operands, width), true
}

// Set returns the set of extended instructions that an OpExtInstImport names.
func (x *Index) Set(id ID) spec.Set { return x.sets[id] }

// Name returns the name that OpName gives to id, or "".
func (x *Index) Name(id ID) string {
	if x.names == nil {
		x.names = make(map[ID]string, len(x.m.Names))
		for _, in := range x.m.Names {
			if in.Op == spec.OpName {
				x.names[in.ID(0)] = in.Text(1)
			}
		}
	}
	return x.names[id]
}

// Decorations returns the decorations of id and of its members, including those
// that it has from groups. The caller must not change them.
func (x *Index) Decorations(id ID) []Decoration {
	if x.decorations == nil {
		x.decorations = make(map[ID][]Decoration)
		for target, d := range x.m.decorations() {
			x.decorations[target] = append(x.decorations[target], d)
		}
	}
	return slices.Clip(x.decorations[id])
}

// Decoration returns the operands of one decoration of id itself.
func (x *Index) Decoration(id ID, kind spec.Decoration) (operands []uint32, ok bool) {
	for _, d := range x.Decorations(id) {
		if d.Kind == kind && !d.OfMember {
			return d.Operands, true
		}
	}
	return nil, false
}

// Has reports whether id itself has a decoration.
func (x *Index) Has(id ID, kind spec.Decoration) bool {
	_, ok := x.Decoration(id, kind)
	return ok
}

// Linkage returns the name under which id is imported or exported. An export without a name is none,
// as no other module can ask for it.
func (x *Index) Linkage(id ID) (name string, linkage spec.LinkageType, ok bool) {
	operands, _ := x.Decoration(id, spec.DecorationLinkageAttributes)
	if name, operands = CutString(operands); len(operands) == 0 {
		return "", 0, false
	}
	linkage = spec.LinkageType(operands[0])
	return name, linkage, name != "" || linkage == spec.LinkageTypeImport
}

// Describe returns the best name that id has for a message: its linkage name,
// its debugging name, its name as an entry point, or its number.
func (x *Index) Describe(id ID) string {
	if name, _, _ := x.Linkage(id); name != "" {
		return name
	}
	if name := x.Name(id); name != "" {
		return name
	}
	for _, in := range x.m.EntryPoints {
		if in.Op == spec.OpEntryPoint && in.ID(1) == id {
			return in.Text(2)
		}
	}
	return id.String()
}
