package inspect

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/opt"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

type spirvReader struct {
	*spirv.Index
	m       *spirv.Module
	program *Program
	spaces  target.AddressSpaces
	shapes  map[spirv.ID]shape
	nodes   map[spirv.ID]*node
}

func readSPIRV(data []byte) (*Program, error) {
	m, err := spirv.Decode(data)
	if err != nil {
		return nil, err
	}
	addressing, _ := m.Models()
	r := spirvReader{Index: m.Index(), m: m, program: newSPIRVProgram(addressing)}
	if r.program.Reflection, err = reflection.Read(m); err != nil {
		return nil, err
	}
	r.readTarget()
	r.measureTypes()
	r.buildGraph()
	r.readSymbols()
	r.readFunctions()
	r.readSpecConstants()
	r.readReflection()
	return r.program, nil
}

func (r *spirvReader) readSpecConstants() {
	// Few modules have any, and listing them takes another pass over all instructions.
	hasID := func(in spirv.Inst) bool { return r.Has(in.Result, spec.DecorationSpecId) }
	if !slices.ContainsFunc(r.m.Globals, hasID) {
		return
	}
	for _, c := range opt.SpecConstants(r.m) {
		r.program.SpecConstants = append(r.program.SpecConstants, SpecConstant{c.SpecID, c.Name, c.Type, c.Default})
	}
}

// newSPIRVProgram starts the description of a module, whose addressing model stands for its triple.
func newSPIRVProgram(addressing spec.AddressingModel) *Program {
	p := &Program{Format: target.SPIRVFile, Triple: triples.Triple{Vendor: triples.UnknownVendor, OS: triples.UnknownOS}, Suits: Portable}
	switch addressing {
	case spec.AddressingModelPhysical32:
		p.Triple.Arch, p.PointerBits = triples.SPIRV32, 32
	case spec.AddressingModelPhysical64:
		p.Triple.Arch, p.PointerBits = triples.SPIRV64, 64
	default:
		p.Triple.Arch, p.Triple.OS, p.Suits = triples.SPIRV, triples.Vulkan, ""
	}
	return p
}

func (r *spirvReader) readTarget() {
	p := r.program
	p.Version = triples.Version{Major: r.m.Version.Major(), Minor: r.m.Version.Minor()}
	r.spaces, p.BuildOptions = factsOf(p.Triple).Spaces, r.ModuleOptions().Words()
	for _, in := range r.m.Capabilities {
		if in.Op == spec.OpCapability {
			p.Capabilities = append(p.Capabilities, spec.Capability(in.Operands[0]).String())
		}
	}
	for _, in := range r.m.Extensions {
		if in.Op == spec.OpExtension {
			p.Extensions = append(p.Extensions, in.Text(0))
		}
	}
	for _, in := range r.m.Globals {
		if in.Op == spec.OpTypeInt {
			p.IntegerBits = append(p.IntegerBits, r.Width(in.Result))
		}
	}
	slices.Sort(p.IntegerBits)
	p.IntegerBits = slices.Compact(p.IntegerBits)
}

func (r *spirvReader) readSymbols() {
	p := r.program
	read := func(id spirv.ID, kind SymbolKind, typ func() string) {
		name, linkage, ok := r.Linkage(id)
		switch {
		case !ok || r.Has(id, spec.DecorationBuiltIn):
		case linkage == spec.LinkageTypeImport:
			p.addImport(Import{Symbol: Symbol{name, false, kind, typ()}})
		default:
			p.Exports = append(p.Exports, Export{name, linkage != spec.LinkageTypeExport, kind, typ()})
		}
	}
	for _, in := range r.m.Globals {
		read(in.Result, VariableSymbol, func() string { return r.variableType(in) })
	}
	for i := range r.m.Funcs {
		read(r.m.Funcs[i].ID(), FunctionSymbol, func() string { return r.signature(&r.m.Funcs[i]) })
	}
}

func (r *spirvReader) readFunctions() {
	p := r.program
	functions := make(map[spirv.ID]*spirv.Func, len(r.m.Funcs))
	for i := range r.m.Funcs {
		functions[r.m.Funcs[i].ID()] = &r.m.Funcs[i]
	}
	modes := map[spirv.ID][]spirv.Inst{}
	for _, in := range r.m.ExecutionModes {
		if in.Op == spec.OpExecutionMode || in.Op == spec.OpExecutionModeId {
			modes[in.ID(0)] = append(modes[in.ID(0)], in)
		}
	}
	notes, isEntry := builtins.ArgumentNotesOf(r.m), map[spirv.ID]bool{}
	builtInSize := r.builtInWorkGroupSize()
	var shader *shaderReader
	if !r.m.IsKernel() {
		shader = r.readResources()
	}
	for _, in := range r.m.EntryPoints {
		if in.Op != spec.OpEntryPoint {
			continue
		}
		id := in.ID(1)
		isEntry[id] = true
		k := &Kernel{Function: Function{Name: in.Text(2), Arguments: r.arguments(functions[id])}}
		k.applyNotes(notes)
		for _, mode := range modes[id] {
			r.readMode(k, spec.ExecutionMode(mode.Operands[1]), mode.Operands[2:])
		}
		if builtInSize != nil {
			k.RequiredWorkGroupSize, k.OpenWorkGroupSize = r.dimensions(builtInSize), r.openDimensions(builtInSize)
		}
		// A shader's private variables have no layout until a driver gives them one.
		if shader != nil {
			shader.apply(k, id)
			if n := r.nodes[id]; n != nil {
				k.LocalMemory = n.localMemory().optional()
			}
		} else {
			k.setMemory(r.nodes[id])
		}
		p.Kernels = append(p.Kernels, *k)
	}
	for i := range r.m.Funcs {
		if f := &r.m.Funcs[i]; len(f.Blocks) > 0 && !isEntry[f.ID()] {
			name, _, isLinked := r.Linkage(f.ID())
			if !isLinked {
				name = r.Name(f.ID())
			}
			p.Functions = append(p.Functions, Function{Name: name, Arguments: r.arguments(f)})
		}
	}
}

func (r *spirvReader) readMode(k *Kernel, mode spec.ExecutionMode, operands []uint32) {
	literals := func() [3]int { return [3]int{int(operands[0]), int(operands[1]), int(operands[2])} }
	switch mode {
	case spec.ExecutionModeLocalSize:
		k.RequiredWorkGroupSize = literals()
	case spec.ExecutionModeLocalSizeId:
		k.RequiredWorkGroupSize, k.OpenWorkGroupSize = r.dimensions(operands), r.openDimensions(operands)
	case spec.ExecutionModeLocalSizeHint:
		k.WorkGroupSizeHint = literals()
	case spec.ExecutionModeLocalSizeHintId:
		k.WorkGroupSizeHint = r.dimensions(operands)
	case spec.ExecutionModeSubgroupSize:
		k.SubGroupSize = int(operands[0])
	}
}

// builtInWorkGroupSize returns the parts of the constant with which a shader overrides its execution modes.
func (r *spirvReader) builtInWorkGroupSize() []uint32 {
	for _, in := range r.m.Globals {
		if in.Op != spec.OpConstantComposite && in.Op != spec.OpSpecConstantComposite {
			continue
		}
		if which, ok := r.Decoration(in.Result, spec.DecorationBuiltIn); ok && spec.BuiltIn(which[0]) == spec.BuiltInWorkgroupSize {
			return in.Operands
		}
	}
	return nil
}

// dimensions returns the values of three constants, or zeros if one is still to be specialised.
func (r *spirvReader) dimensions(ids []uint32) (values [3]int) {
	if len(ids) != len(values) {
		return values
	}
	for i, id := range ids {
		value, ok := r.IntValue(spirv.ID(id))
		if !ok {
			return [3]int{}
		}
		values[i] = int(value)
	}
	return values
}

// buildGraph makes a node of each function, each local variable, and each global that leads to one.
func (r *spirvReader) buildGraph() {
	r.nodes = make(map[spirv.ID]*node, len(r.m.Funcs))
	for i := range r.m.Funcs {
		r.nodes[r.m.Funcs[i].ID()] = &node{isFunction: true}
	}
	// Only a variable makes it worth looking at every operand.
	hasLocals := false
	for i := range r.m.Globals {
		in := &r.m.Globals[i]
		var n node
		if r.isVariable(in, spec.StorageClassWorkgroup) {
			n.local, hasLocals = r.variableSize(in), true
			if n.local == unknown && r.program.Reflection != nil { // It is a local argument, whose length the host chooses.
				n.local = 0
			}
		} else if hasLocals {
			r.addUses(&n, in)
		}
		if n.local != 0 || n.uses != nil {
			r.nodes[in.Result] = new(n)
		}
	}
	for i := range r.m.Funcs {
		n := r.nodes[r.m.Funcs[i].ID()]
		for in := range r.m.Funcs[i].All() {
			switch {
			case r.isVariable(in, spec.StorageClassFunction):
				n.frame = n.frame.plus(r.variableSize(in))
			case in.Op == spec.OpVariableLengthArrayINTEL:
				n.grows = true
			case in.Op == spec.OpFunctionPointerCallINTEL:
				n.callsIndirectly = true
			}
			if hasLocals || in.Op == spec.OpFunctionCall {
				r.addUses(n, in)
			}
		}
	}
}

func (r *spirvReader) addUses(n *node, in *spirv.Inst) {
	// Debug information names functions and variables without using them.
	if (in.Op == spec.OpExtInst || in.Op == spec.OpExtInstWithForwardRefsKHR) && r.Set(in.ID(0)) != spec.SetOpenCL {
		return
	}
	for id := range r.Uses(in) {
		n.use(r.nodes[*id])
	}
}

func (*spirvReader) isVariable(in *spirv.Inst, class spec.StorageClass) bool {
	return (in.Op == spec.OpVariable || in.Op == spec.OpUntypedVariableKHR) && spec.StorageClass(in.Operands[0]) == class
}

func (r *spirvReader) variableSize(in *spirv.Inst) size {
	if in.Op == spec.OpUntypedVariableKHR && len(in.Operands) > 1 {
		return r.shapeOf(in.ID(1)).size
	}
	return r.pointee(r.Def(in.Type)).size
}
