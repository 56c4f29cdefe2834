package spirv

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Builder adds to a module. Asking twice for the same type, constant, string or
// import gives the same id. Its Index knows all that has been added. After
// anything else has changed the module, [Module.Declare] included, make a new one.
//
// Operands passed to a Builder become part of the module, and are not copied.
type Builder struct {
	*Index
	interned map[string]ID
	key      []byte
}

// NewKernelModule returns an empty module for OpenCL, with Physical32 or
// Physical64 addressing.
func NewKernelModule(addressing spec.AddressingModel) *Module {
	return newModule(addressing, spec.MemoryModelOpenCL)
}

// NewShaderModule returns an empty module for Vulkan, to be finished with [Module.DeclareForVulkan].
func NewShaderModule() *Module {
	return newModule(spec.AddressingModelLogical, spec.MemoryModelGLSL450)
}

func newModule(addressing spec.AddressingModel, memory spec.MemoryModel) *Module {
	model := Inst{Op: spec.OpMemoryModel, Operands: []uint32{uint32(addressing), uint32(memory)}}
	return &Module{Version: spec.Version10, Bound: 1, MemoryModel: []Inst{model}}
}

// NewBuilder returns a builder that adds to m, and reuses what m has.
func NewBuilder(m *Module) *Builder {
	b := &Builder{Index: m.Index(), interned: make(map[string]ID)}
	b.Name(0) // fill both tables, to be kept up to date from here on
	b.Decorations(0)
	for _, list := range [][]Inst{m.Imports, m.Sources, m.Globals} {
		for _, in := range list {
			if in.Result == 0 || in.Op == spec.OpVariable {
				continue
			}
			if key := b.keyOf(in, b.Decorations(in.Result)); b.interned[string(key)] == 0 {
				b.interned[string(key)] = in.Result
			}
		}
	}
	return b
}

// NewID returns an unused id, for something that is used before it is defined.
func (b *Builder) NewID() ID { return b.m.NewID() }

// Add appends an instruction to the section that holds its kind, and returns its
// result. If it should have a result and has none, it gets a new one.
func (b *Builder) Add(in Inst) ID {
	b.register(&in)
	list := b.m.Sections()[min(sectionOf(in.Op), inGlobals)]
	*list = append(*list, in)
	if d, ok := decorationOf(&in); ok {
		b.decorations[in.ID(0)] = append(b.decorations[in.ID(0)], d)
	} else if in.Op == spec.OpName {
		b.names[in.ID(0)] = in.Text(1)
	}
	return in.Result
}

func (b *Builder) register(in *Inst) {
	if info := in.Op.Info(); info != nil && info.HasResult && in.Result == 0 {
		in.Result = b.NewID()
	}
	if in.Result != 0 {
		b.define(new(*in)) // a copy, since the list that holds it will move
	}
}

// Intern returns the id of an earlier instruction that differs from in only in
// its result and was given the same decorations. If there is none, it adds in
// with the decorations. Decorating the id later would affect all who share it.
func (b *Builder) Intern(in Inst, decorations ...Decoration) ID {
	key := b.keyOf(in, decorations)
	if id := b.interned[string(key)]; id != 0 {
		return id
	}
	id := b.Add(in)
	b.interned[string(key)] = id
	for _, d := range decorations {
		b.Add(d.Inst(id))
	}
	return id
}

// keyOf returns a buffer that the next call overwrites.
func (b *Builder) keyOf(in Inst, decorations []Decoration) []byte {
	b.key = appendWords(b.key[:0], uint32(in.Op), uint32(in.Type), uint32(len(in.Operands)))
	b.key = appendWords(b.key, in.Operands...)
	if len(decorations) > 1 {
		decorations = slices.SortedFunc(slices.Values(decorations), func(a, b Decoration) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Member, b.Member), slices.Compare(a.Operands, b.Operands))
		})
	}
	for _, d := range decorations {
		b.key = appendWords(b.key, uint32(d.Kind), xslices.Pick[uint32](d.OfMember, 1, 0), d.Member, uint32(len(d.Operands)))
		b.key = appendWords(b.key, d.Operands...)
	}
	return b.key
}

// Type returns the type that op declares with these operands.
func (b *Builder) Type(op spec.Op, operands ...uint32) ID {
	return b.Intern(Inst{Op: op, Operands: operands})
}

// Void returns the void type.
func (b *Builder) Void() ID { return b.Type(spec.OpTypeVoid) }

// Bool returns the Boolean type.
func (b *Builder) Bool() ID { return b.Type(spec.OpTypeBool) }

// Int returns an integer type without signedness, the only kind that OpenCL has.
func (b *Builder) Int(width int) ID { return b.Type(spec.OpTypeInt, uint32(width), 0) }

// Float returns an IEEE 754 type.
func (b *Builder) Float(width int) ID { return b.Type(spec.OpTypeFloat, uint32(width)) }

// Vector returns a vector type, or for one lane the component type itself.
func (b *Builder) Vector(component ID, lanes int) ID {
	if lanes == 1 {
		return component
	}
	return b.Type(spec.OpTypeVector, uint32(component), uint32(lanes))
}

// Array returns an array type.
func (b *Builder) Array(element ID, length uint64) ID {
	return b.Type(spec.OpTypeArray, uint32(element), uint32(b.Constant(b.Int(xslices.Pick(length>>32 == 0, 32, 64)), length)))
}

// Pointer returns a pointer type.
func (b *Builder) Pointer(class spec.StorageClass, pointee ID) ID {
	return b.Type(spec.OpTypePointer, uint32(class), uint32(pointee))
}

// FuncType returns a function type.
func (b *Builder) FuncType(result ID, params ...ID) ID {
	return b.Type(spec.OpTypeFunction, append(Words(result), Words(params...)...)...)
}

// Constant returns the constant of a Boolean, integer or floating-point type that
// has the low bits of value. For a vector type, every lane has them.
func (b *Builder) Constant(typ ID, value uint64) ID {
	switch def := b.Def(typ); def.Op {
	case spec.OpTypeVector:
		return b.Composite(typ, slices.Repeat([]ID{b.Constant(def.ID(0), value)}, int(def.Operands[1]))...)
	case spec.OpTypeBool:
		return b.Intern(Inst{Op: xslices.Pick(value&1 != 0, spec.OpConstantTrue, spec.OpConstantFalse), Type: typ})
	default:
		signed := def.Op == spec.OpTypeInt && def.Operands[1] != 0
		return b.Intern(Inst{Op: spec.OpConstant, Type: typ, Operands: AppendNumber(nil, value, b.Width(typ), signed)})
	}
}

// Uint32 returns a 32-bit integer constant, as scopes, semantics and indexes need.
func (b *Builder) Uint32(value uint32) ID { return b.Constant(b.Int(32), uint64(value)) }

// Composite returns a constant vector, array or structure. It is a specialisation
// constant if any part is one, or is the address of a variable.
func (b *Builder) Composite(typ ID, parts ...ID) ID {
	in := Inst{Op: spec.OpConstantComposite, Type: typ, Operands: Words(parts...)}
	for i, part := range parts {
		if !b.IsFixed(part) {
			in.Op = spec.OpSpecConstantComposite
		}
		if def := b.Def(part); def.Op == spec.OpVariable { // not a constant, though an address computed from it is
			address := []uint32{uint32(spec.OpInBoundsPtrAccessChain), uint32(part), uint32(b.Uint32(0))}
			in.Operands[i] = uint32(b.Intern(Inst{Op: spec.OpSpecConstantOp, Type: def.Type, Operands: address}))
		}
	}
	return b.Intern(in)
}

// IsFixed reports whether id is OpUndef, or a constant that specialisation cannot change.
func (x *Index) IsFixed(id ID) bool {
	switch x.Def(id).Op {
	case spec.OpConstant, spec.OpConstantTrue, spec.OpConstantFalse, spec.OpConstantComposite,
		spec.OpConstantNull, spec.OpConstantSampler, spec.OpUndef:
		return true
	}
	return false
}

// Null returns the zero value of a type.
func (b *Builder) Null(typ ID) ID { return b.Intern(Inst{Op: spec.OpConstantNull, Type: typ}) }

// Undef returns an undefined value of a type.
func (b *Builder) Undef(typ ID) ID { return b.Intern(Inst{Op: spec.OpUndef, Type: typ}) }

// Variable adds a variable outside any function. The initializer may be 0.
func (b *Builder) Variable(class spec.StorageClass, pointee, initializer ID) ID {
	in := Inst{Op: spec.OpVariable, Type: b.Pointer(class, pointee), Operands: []uint32{uint32(class)}}
	if initializer != 0 {
		in.Operands = append(in.Operands, uint32(initializer))
	}
	return b.Add(in)
}

// Import returns the id of a set of extended instructions, such as [spec.OpenCLStd].
func (b *Builder) Import(set string) ID {
	return b.Intern(Inst{Op: spec.OpExtInstImport, Operands: AppendString(nil, set)})
}

// DebugString returns the id of an OpString.
func (b *Builder) DebugString(text string) ID {
	return b.Intern(Inst{Op: spec.OpString, Operands: AppendString(nil, text)})
}

// SetName gives id a name for debugging.
func (b *Builder) SetName(id ID, name string) {
	b.Add(Inst{Op: spec.OpName, Operands: AppendString(Words(id), name)})
}

// Decorate adds a decoration whose operands are numbers or ids.
func (b *Builder) Decorate(id ID, kind spec.Decoration, operands ...uint32) {
	b.Add(Decoration{Kind: kind, Operands: operands}.Inst(id))
}

// SetLinkage imports or exports a function or a variable.
func (b *Builder) SetLinkage(id ID, name string, linkage spec.LinkageType) {
	b.Decorate(id, spec.DecorationLinkageAttributes, append(AppendString(nil, name), uint32(linkage))...)
}

// EntryPoint makes a function an entry point. [Module.Declare] lists its interface.
func (b *Builder) EntryPoint(model spec.ExecutionModel, function ID, name string) {
	b.Add(Inst{Op: spec.OpEntryPoint, Operands: AppendString([]uint32{uint32(model), uint32(function)}, name)})
}

// ExecutionMode gives an entry point a mode whose operands are numbers or ids.
func (b *Builder) ExecutionMode(function ID, mode spec.ExecutionMode, operands ...uint32) {
	op := xslices.Pick(takesIDs(spec.KindExecutionMode.Enumerant(uint32(mode))), spec.OpExecutionModeId, spec.OpExecutionMode)
	b.Add(Inst{Op: op, Operands: append([]uint32{uint32(function), uint32(mode)}, operands...)})
}
