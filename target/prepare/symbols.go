package prepare

import (
	"fmt"
	"os"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/llvm"
)

// An Outline is what a module of textual IR says of itself.
type Outline struct {
	bitcode.Module
	// NeededBy maps a symbol to the first kernel that reaches it.
	NeededBy map[string]string
}

// ReadOutline is [bitcode.Read] for textual IR, in any layout.
func ReadOutline(text string) (Outline, error) {
	o, err := llvm.ReadOutline(text)
	if err != nil {
		return Outline{}, err
	}
	// The triple outlives the text, which it must not keep in memory.
	outline := Outline{bitcode.Module{Triple: strings.Clone(o.Triple())}, firstKernels(o)}
	isKernel := kernelSet(o)
	for _, e := range o {
		if !e.IsGlobal() || strings.HasPrefix(e.Name, "llvm.") {
			continue
		}
		linkage := e.Linkage()
		outline.Symbols = append(outline.Symbols, bitcode.Symbol{
			Name:    e.Name,
			Defined: !e.IsDeclaration() && linkage != llvm.AvailableExternally,
			Local:   linkage.IsLocal(),
			Weak:    !linkage.IsLocal() && linkage != llvm.External && linkage != llvm.AvailableExternally,
			Kernel:  isKernel[e.Name],
		})
	}
	return outline, nil
}

// Demangle returns a symbol's name as the source spelt it.
func Demangle(symbol string) string {
	return builtins.SourceName(symbol)
}

func baseName(symbol string) string {
	return demangle.Filter(symbol, demangle.NoParams)
}

// respellGenericPointers makes calls match the libraries. AMD's generic address space is 0, which
// some releases of clang write into a mangled name and others leave out.
func (m *module) respellGenericPointers() error {
	if m.Target.Family != target.AMDGPU {
		return nil
	}
	const spelt = " AS0"
	wanted := map[string]string{} // by signature
	prefixes := map[string]bool{}
	var order []string
	for _, name := range m.declarations() {
		if signature := Demangle(name); strings.Contains(signature, spelt) || strings.Count(signature, "*") > strings.Count(signature, " AS") {
			signature = strings.ReplaceAll(signature, spelt, "")
			wanted[signature], order = name, append(order, signature)
			prefixes[mangledPrefix(name)] = true
		}
	}
	offered := map[string]string{}
	for _, path := range m.Libraries {
		if len(offered) == len(wanted) {
			break
		}
		library, err := readLibrary(path)
		if err != nil {
			return err
		}
		for _, symbol := range library.Symbols {
			if !symbol.Defined || symbol.Local || !prefixes[mangledPrefix(symbol.Name)] {
				continue
			}
			if signature := strings.ReplaceAll(Demangle(symbol.Name), spelt, ""); wanted[signature] != "" && offered[signature] == "" {
				offered[signature] = symbol.Name
			}
		}
	}
	for _, signature := range order {
		if from, to := wanted[signature], offered[signature]; to != "" && to != from {
			m.Outline = m.Rename(from, to)
		}
	}
	return nil
}

// mangledPrefix returns "_Z3sin" for "_Z3sinf", far more quickly than demangling would.
func mangledPrefix(symbol string) string {
	rest, _ := strings.CutPrefix(symbol, "_Z")
	length := 0
	for rest != "" && '0' <= rest[0] && rest[0] <= '9' && length < len(symbol) {
		length, rest = 10*length+int(rest[0]-'0'), rest[1:]
	}
	return symbol[:min(len(symbol), len(symbol)-len(rest)+length)]
}

func readLibrary(path string) (*bitcode.Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	library, err := bitcode.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return library, nil
}
