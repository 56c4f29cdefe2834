// Package inspect reads what a compiled GPU program says of itself: its target, its kernels with
// their arguments and resources, and the symbols that it offers and needs.
//
// It starts no tool, and it is no validator: instructions are not checked. What a file does not
// tell is left out, never guessed.
package inspect

import (
	"bytes"
	"debug/elf"
	"errors"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
)

// ErrFormat is the error for data in none of the formats that [Read] knows.
var ErrFormat = errors.New("not SPIR-V, an AMD code object, PTX, a cubin or LLVM IR")

// Read describes a SPIR-V module, an AMD code object, PTX, a cubin, or LLVM IR. It tells them apart
// by content, and fails for one that is cut short or damaged. The result does not refer to data.
//
// Of LLVM bitcode it reads only the target and the symbols. For the rest, pass the module as text.
//
// SPIR-V and the text formats record no length. A file that was cut between two definitions is
// caught only if what remains refers to something lost.
func Read(data []byte) (*Program, error) {
	p, err := readerFor(data)(data)
	if err != nil {
		return nil, err
	}
	p.applyLabels()
	p.tidy()
	return p, nil
}

func readerFor(data []byte) func([]byte) (*Program, error) {
	switch {
	case spirv.Is(data):
		return readSPIRV
	case bitcode.Is(data):
		return readBitcode
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		return readELF
	case IsPTX(data):
		return readPTX
	}
	return readIR
}

// tidy gives every format's lists the same form: never nil, and with each kernel named only as one.
// SPIR-V, for one, may export the body of a kernel as a function of the same name.
func (p *Program) tidy() {
	isKernel := make(map[string]bool, len(p.Kernels))
	for _, k := range p.Kernels {
		isKernel[k.Name] = true
	}
	p.Kernels = orEmpty(p.Kernels)
	p.Functions = orEmpty(slices.DeleteFunc(p.Functions, func(f Function) bool { return isKernel[f.Name] }))
	p.Exports = orEmpty(slices.DeleteFunc(p.Exports, func(e Export) bool { return isKernel[e.Name] }))
	// Machine code and PTX tell only the names of their imports.
	if p.Imports == nil {
		p.Imports = xslices.Map(p.Undefined, func(name string) Import { return Import{Symbol: Symbol{Name: name}} })
	}
	p.Imports, p.Undefined = orEmpty(p.Imports), orEmpty(p.Undefined)
	if p.Format == target.CodeObject && p.Relocatable && p.Processor != "" {
		p.Suits = OneProcessor
	}
	// LLVM's SPIR-V back end declares a constant again for each use.
	p.SpecConstants = slices.Compact(p.SpecConstants)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
