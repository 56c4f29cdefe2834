package pass

import (
	"fmt"
	"os"
	"slices"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// matchLibraryNames gives declarations the names under which the libraries define them. AMD's generic
// address space is 0, which some releases of clang write into a mangled name and others leave out.
func (m module) matchLibraryNames() error {
	wanted, baseNames := map[string][]*ir.Function{}, map[string]bool{}
	for _, fn := range m.declarations() {
		if name, hasGeneric := withoutSpaceZero(fn.Name); hasGeneric {
			wanted[name], baseNames[mangle.BaseName(name)] = append(wanted[name], fn), true
		}
	}
	merged := map[ir.Value]ir.Value{}
	for _, path := range m.Libraries {
		if len(wanted) == 0 {
			break
		}
		library, err := readLibrary(path)
		if err != nil {
			return err
		}
		for _, symbol := range library.Symbols {
			if !symbol.Defined || symbol.Local || !baseNames[mangle.BaseName(symbol.Name)] {
				continue
			}
			name, _ := withoutSpaceZero(symbol.Name)
			for _, fn := range wanted[name] {
				switch i := slices.IndexFunc(m.Functions, func(other *ir.Function) bool { return other.Name == symbol.Name }); {
				case i < 0:
					fn.Name = symbol.Name
				case m.Functions[i] != fn:
					merged[fn] = m.Functions[i]
				}
			}
			delete(wanted, name)
		}
	}
	m.ReplaceSymbols(merged)
	return nil
}

// withoutSpaceZero returns a symbol as newer releases write it, and whether it has a generic pointer.
func withoutSpaceZero(symbol string) (name string, hasGeneric bool) {
	name = mangle.MapSpaces(symbol, func(space int) int {
		if space > 0 {
			return space
		}
		hasGeneric = true
		return mangle.NoSpace
	})
	return name, hasGeneric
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
