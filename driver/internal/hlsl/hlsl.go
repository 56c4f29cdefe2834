// Package hlsl gives effect to what glslc drops from HLSL without a word, or says why it cannot.
// It needs the source, since the module shows no trace of what glslc passed over.
package hlsl

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Macros returns options that turn the attributes which [Legalize] serves into one that glslc accepts
// and ignores. It would otherwise warn of each, and fail under -Werror.
func Macros() []string {
	return []string{"-Dimage_format(format)=location(0)", "-Dcounter_binding(binding)=location(0)"}
}

// Is reports a module from HLSL, and is false for one that was linked from both languages.
func Is(m *spirv.Module) bool {
	has := func(language spec.SourceLanguage) bool {
		return slices.ContainsFunc(m.Sources, func(in spirv.Inst) bool { return in.Op == spec.OpSource && in.Operands[0] == uint32(language) })
	}
	return has(spec.SourceLanguageHLSL) && !has(spec.SourceLanguageGLSL)
}

// Legalize changes a module that has debug information. Text is its source, preprocessed; with "", it is
// the one in the module, which must then need no preprocessing.
func Legalize(m *spirv.Module, text, entry string) error {
	s, err := read(cmp.Or(text, sourceText(m)))
	if err != nil {
		return err
	}
	if err := cmp.Or(checkEntry(m, s, entry), checkParameters(m), checkPushConstants(m, s), checkConstants(s), checkBlocks(m), checkOffsets(m, s)); err != nil {
		return err
	}
	bindCounters(m, s)
	if err := unboundTables(m, s); err != nil {
		return err
	}
	return setFormats(m, s)
}

// bindCounters serves [[vk::counter_binding]]. A counter is in the set of its buffer.
func bindCounters(m *spirv.Module, s *source) {
	index, variables := m.Index(), variablesOf(m)
	for name, binding := range s.counters {
		own, hasBinding := index.Decoration(variables[name+"@count"], spec.DecorationBinding)
		if !hasBinding {
			continue // nothing uses it
		}
		own[0] = binding
		set, _ := index.Decoration(variables[name+"@count"], spec.DecorationDescriptorSet)
		ofBuffer, _ := index.Decoration(variables[name], spec.DecorationDescriptorSet)
		copy(set, ofBuffer)
	}
}

// variablesOf returns the global variables by their names.
func variablesOf(m *spirv.Module) map[string]spirv.ID {
	index, variables := m.Index(), map[string]spirv.ID{}
	for _, in := range m.Globals {
		if in.Op == spec.OpVariable {
			variables[index.Name(in.Result)] = in.Result
		}
	}
	return variables
}

// redeclare puts variables that have new types in the place of the old ones, and after those types.
func redeclare(m *spirv.Module, variables []spirv.Inst) {
	isOld := map[spirv.ID]bool{}
	for _, in := range variables {
		isOld[in.Result] = true
	}
	m.Globals = append(slices.DeleteFunc(m.Globals, func(in spirv.Inst) bool { return isOld[in.Result] }), variables...)
}

func require(m *spirv.Module, capability spec.Capability) {
	if !slices.ContainsFunc(m.Capabilities, func(in spirv.Inst) bool { return in.Operands[0] == uint32(capability) }) {
		m.Capabilities = append(m.Capabilities, spirv.Inst{Op: spec.OpCapability, Operands: []uint32{uint32(capability)}})
	}
}

// A member is one of a structure's.
type member struct {
	of    spirv.ID
	index uint32
}

func memberNames(m *spirv.Module) map[member]string {
	names := map[member]string{}
	for _, in := range m.Names {
		if in.Op == spec.OpMemberName {
			names[member{in.ID(0), in.Operands[1]}], _ = spirv.CutString(in.Operands[2:])
		}
	}
	return names
}
