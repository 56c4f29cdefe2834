// Package spirv reads, builds, checks and writes SPIR-V modules.
//
// A [Module] is the specification's sections in order, over the one type [Inst].
// [Decode] and [Module.Encode] are exact inverses, and carry unknown
// instructions through. An [Index] finds definitions and walks operands, a
// [Builder] adds to a module, and [Module.Declare] works out the version,
// capabilities and extensions. Package spec names the opcodes and enumerants.
package spirv

import (
	"iter"
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/spirv/spec"
)

// ID names the result of an instruction. Zero is no id.
type ID uint32

// String returns the id as assembly writes it, such as "%7".
func (id ID) String() string { return "%" + strconv.FormatUint(uint64(id), 10) }

// Inst is one instruction.
type Inst struct {
	Op           spec.Op
	Type, Result ID       // zero where the opcode has none, or is unknown
	Operands     []uint32 // the words that follow
}

// ID returns the operand word at i as an id.
func (in Inst) ID(i int) ID { return ID(in.Operands[i]) }

// Text returns the string literal that starts at operand word i.
func (in Inst) Text(i int) string {
	text, _ := CutString(in.Operands[i:])
	return text
}

// Decorates reports an OpDecorate of a kind.
func (in Inst) Decorates(kind spec.Decoration) bool {
	return in.Op == spec.OpDecorate && spec.Decoration(in.Operands[1]) == kind
}

// words returns the length of the encoded instruction.
func (in *Inst) words() int {
	n := 1 + len(in.Operands)
	if in.Type != 0 {
		n++
	}
	if in.Result != 0 {
		n++
	}
	return n
}

// Module is a SPIR-V module.
type Module struct {
	Version   spec.Version
	Generator uint32 // the producer's registered number and its version
	Bound     ID     // greater than every id
	Schema    uint32
	BigEndian bool // the byte order of the encoded form

	Capabilities   []Inst
	Extensions     []Inst
	Imports        []Inst // OpExtInstImport
	MemoryModel    []Inst
	EntryPoints    []Inst
	ExecutionModes []Inst
	Sources        []Inst // OpString and OpSource*
	Names          []Inst
	Processed      []Inst // OpModuleProcessed
	Annotations    []Inst
	Globals        []Inst // types, constants and variables
	Funcs          []Func // declarations, then definitions
}

// Func is a function. One without blocks is a declaration.
type Func struct {
	Before []Inst // debug instructions between the previous function and this one
	Def    Inst   // OpFunction
	Params []Inst // each OpFunctionParameter, and any debug instructions among them
	Blocks []Block
	End    []Inst // debug instructions just before OpFunctionEnd
	After  []Inst // debug instructions that follow; Decode gives only the last function any
}

// ID returns the id of the function.
func (f *Func) ID() ID { return f.Def.Result }

// Parameters returns a copy of Params without the debug instructions.
func (f *Func) Parameters() []Inst {
	return slices.DeleteFunc(slices.Clone(f.Params), func(in Inst) bool { return in.Op != spec.OpFunctionParameter })
}

// Block is a basic block.
type Block struct {
	Before []Inst // debug instructions just before the label
	Label  Inst   // OpLabel
	Insts  []Inst // the last is the terminator
}

// ID returns the id of the block's label.
func (b *Block) ID() ID { return b.Label.Result }

// Terminator returns the last instruction of the block.
func (b *Block) Terminator() *Inst { return &b.Insts[len(b.Insts)-1] }

// NewID returns an unused id.
func (m *Module) NewID() ID {
	m.Bound = max(m.Bound, 1) + 1
	return m.Bound - 1
}

// Models returns the operands of OpMemoryModel.
func (m *Module) Models() (spec.AddressingModel, spec.MemoryModel) {
	for _, in := range m.MemoryModel {
		if in.Op == spec.OpMemoryModel && len(in.Operands) == 2 {
			return spec.AddressingModel(in.Operands[0]), spec.MemoryModel(in.Operands[1])
		}
	}
	return spec.AddressingModelLogical, spec.MemoryModelSimple
}

// IsKernel reports whether m is for OpenCL, rather than for Vulkan or OpenGL.
func (m *Module) IsKernel() bool {
	_, memory := m.Models()
	return memory == spec.MemoryModelOpenCL
}

// Sections returns the lists that come before the functions, in order.
func (m *Module) Sections() []*[]Inst {
	return []*[]Inst{
		inCapabilities: &m.Capabilities, inExtensions: &m.Extensions, inImports: &m.Imports,
		inMemoryModel: &m.MemoryModel, inEntryPoints: &m.EntryPoints, inExecutionModes: &m.ExecutionModes,
		inSources: &m.Sources, inNames: &m.Names, inProcessed: &m.Processed,
		inAnnotations: &m.Annotations, inGlobals: &m.Globals,
	}
}

// Lists yields each list of instructions in f, so that it can be edited.
// The OpFunction and the labels are in none.
func (f *Func) Lists() iter.Seq[*[]Inst] {
	return func(yield func(*[]Inst) bool) {
		if !yield(&f.Before) || !yield(&f.Params) {
			return
		}
		for i := range f.Blocks {
			if b := &f.Blocks[i]; !yield(&b.Before) || !yield(&b.Insts) {
				return
			}
		}
		_ = yield(&f.End) && yield(&f.After)
	}
}

// All yields every instruction in the order of the binary.
func (m *Module) All() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		for _, section := range m.Sections() {
			if !each(*section, yield) {
				return
			}
		}
		end := Inst{Op: spec.OpFunctionEnd}
		for i := range m.Funcs {
			if !m.Funcs[i].each(&end, yield) {
				return
			}
		}
	}
}

// All yields every instruction of f in the order of the binary.
func (f *Func) All() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) { f.each(&Inst{Op: spec.OpFunctionEnd}, yield) }
}

func (f *Func) each(end *Inst, yield func(*Inst) bool) bool {
	if !each(f.Before, yield) || !yield(&f.Def) || !each(f.Params, yield) {
		return false
	}
	for i := range f.Blocks {
		if b := &f.Blocks[i]; !each(b.Before, yield) || !yield(&b.Label) || !each(b.Insts, yield) {
			return false
		}
	}
	return each(f.End, yield) && yield(end) && each(f.After, yield)
}

func each(list []Inst, yield func(*Inst) bool) bool {
	for i := range list {
		if !yield(&list[i]) {
			return false
		}
	}
	return true
}

// Clone returns a copy that shares nothing with m.
func (m *Module) Clone() *Module {
	c := *m
	for _, section := range c.Sections() {
		*section = slices.Clone(*section)
	}
	c.Funcs = slices.Clone(c.Funcs)
	for i := range c.Funcs {
		f := &c.Funcs[i]
		f.Blocks = slices.Clone(f.Blocks)
		for list := range f.Lists() {
			*list = slices.Clone(*list)
		}
	}
	words := make([]uint32, 0, c.words())
	for in := range c.All() {
		start := len(words)
		words = append(words, in.Operands...)
		in.Operands = slices.Clip(words[start:])
	}
	return &c
}

// words returns the length of the encoded module.
func (m *Module) words() int {
	n := headerWords
	for in := range m.All() {
		n += in.words()
	}
	return n
}

// size returns roughly the number of instructions, without visiting them.
func (m *Module) size() int {
	n := len(m.Imports) + len(m.Sources) + len(m.Globals)
	for i := range m.Funcs {
		f := &m.Funcs[i]
		n += 1 + len(f.Params)
		for j := range f.Blocks {
			n += 1 + len(f.Blocks[j].Insts)
		}
	}
	return n
}
