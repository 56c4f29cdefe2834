package inspect

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/triples"
)

func readBitcode(data []byte) (*Program, error) {
	m, err := bitcode.Read(data)
	if err != nil {
		return nil, err
	}
	p, _, err := newLLVMProgram(target.Bitcode, m.Triple)
	if err != nil {
		return nil, err
	}
	for _, symbol := range m.Symbols {
		p.addSymbol(symbol)
		if symbol.Defined && symbol.Kernel {
			p.Kernels = append(p.Kernels, Kernel{Function: Function{Name: symbol.Name}})
		}
	}
	return p, nil
}

// newLLVMProgram starts the description of a module, which need not have a triple.
func newLLVMProgram(format target.Format, triple string) (*Program, target.Target, error) {
	p := &Program{Format: format}
	if err := p.Triple.UnmarshalText([]byte(triple)); err != nil {
		return nil, target.Target{}, fmt.Errorf("this %s is not for a GPU: %w", format, err)
	}
	facts := factsOf(p.Triple)
	if p.Triple.Arch != triples.SPIRV {
		p.PointerBits = facts.PointerBits
	}
	return p, facts, nil
}

// addSymbol lists a symbol of LLVM's as exported or undefined, if it is either.
func (p *Program) addSymbol(s bitcode.Symbol) {
	switch {
	case s.Local, s.Name == "", strings.HasPrefix(s.Name, "llvm."):
	case s.Defined:
		p.Exports = append(p.Exports, Export{s.Name, s.Weak})
	case !s.Weak && !isBuiltIn(s.Name) && (p.Triple.Vendor != triples.NVIDIA || !suppliedByCUDA(s.Name)):
		p.Undefined = append(p.Undefined, s.Name)
	}
}

// isBuiltIn reports a function of OpenCL C, or an instruction of SPIR-V that is named like one.
func isBuiltIn(symbol string) bool {
	return builtins.Is(symbol) || strings.HasPrefix(mangle.BaseName(symbol), "__spirv_")
}
