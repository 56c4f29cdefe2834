package pass

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// matchLibraryNames gives declarations the names under which the libraries define them. AMD's generic
// address space is 0, which some releases of clang write into a mangled name and others leave out.
func (m module) matchLibraryNames() error {
	wanted := map[string][]*ir.Function{}
	var prefixes []string
	for _, fn := range m.declarations() {
		if name, hasGeneric := withoutSpaceZero(fn.Name); hasGeneric {
			wanted[name], prefixes = append(wanted[name], fn), append(prefixes, beforePointers(name))
		}
	}
	slices.Sort(prefixes)
	prefixes = slices.Compact(prefixes)
	merged := map[ir.Value]ir.Value{}
	for _, path := range m.Libraries {
		if len(wanted) == 0 {
			break
		}
		symbols, err := m.DefinedBy(path, prefixes)
		if err != nil {
			return err
		}
		for _, symbol := range symbols {
			name, _ := withoutSpaceZero(symbol)
			for _, fn := range wanted[name] {
				switch i := slices.IndexFunc(m.Functions, func(other *ir.Function) bool { return other.Name == symbol }); {
				case i < 0:
					fn.Name = symbol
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

// beforePointers returns a start of a symbol that no spelling of an address space changes.
func beforePointers(symbol string) string {
	// The first of these letters in the function's own name only makes it shorter.
	if i := strings.IndexAny(symbol, "PROU"); i >= 0 {
		return symbol[:i]
	}
	return symbol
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
