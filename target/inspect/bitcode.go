package inspect

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/triples"
)

func readBitcode(data []byte) (*Program, error) {
	m, err := bitcode.Read(data)
	if err != nil {
		return nil, err
	}
	p, err := readBitcodeTarget(data)
	if err != nil {
		return nil, err
	}
	for _, symbol := range m.Symbols {
		p.addSymbol(symbol, "", "")
		if symbol.Defined && symbol.Kernel {
			p.Kernels = append(p.Kernels, Kernel{Function: Function{Name: symbol.Name}})
		}
	}
	return p, nil
}

func readBitcodeTarget(data []byte) (*Program, error) {
	t, err := bitcode.ReadTarget(data, tiesName)
	if err != nil {
		return nil, err
	}
	p, _, err := newLLVMProgram(target.Bitcode, t.Triple)
	if err != nil {
		return nil, err
	}
	p.LLVM = t.Producer.Major
	p.setScope(xslices.Map(t.Notes, tieOf), xslices.Map(t.Processors, func(p bitcode.Processor) string { return targetID(p.Name, p.Features) }))
	return p, nil
}

// newLLVMProgram starts the description of a module, which need not have a triple.
func newLLVMProgram(format target.Format, triple string) (*Program, target.Target, error) {
	p := &Program{Format: format}
	if err := p.Triple.UnmarshalText([]byte(triple)); err != nil {
		return nil, target.Target{}, fmt.Errorf("this %s is %w: %w", format, ErrHost, err)
	}
	facts := factsOf(p.Triple)
	if p.Triple.Arch != triples.SPIRV {
		p.PointerBits = facts.PointerBits
	}
	return p, facts, nil
}

// addSymbol lists a symbol of LLVM's as exported or imported, if it is either.
func (p *Program) addSymbol(s bitcode.Symbol, kind SymbolKind, typ string) {
	switch symbol := (Symbol{s.Name, s.Weak, kind, typ}); {
	case s.Local, s.Name == "", strings.HasPrefix(s.Name, "llvm."):
	case s.Defined:
		p.Exports = append(p.Exports, symbol)
	default:
		p.addImport(Import{symbol, isBuiltIn(s.Name) || p.Triple.Vendor == triples.NVIDIA && suppliedByCUDA(s.Name)})
	}
}

// isBuiltIn reports a function of OpenCL C, or an instruction of SPIR-V that is named like one.
func isBuiltIn(symbol string) bool {
	return builtins.Is(symbol) || strings.HasPrefix(mangle.BaseName(symbol), "__spirv_")
}
