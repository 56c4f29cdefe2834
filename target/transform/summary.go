package transform

import (
	"strconv"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ptx"
)

// A Summary is what later jobs need of a module, in place of its IR. It travels as JSON.
type Summary struct {
	// Symbols are those that other modules can see, without LLVM's own.
	Symbols []Symbol `json:"symbols"`
	// Needs are for NVIDIA's code generator and for [FinishPTX].
	Needs ptx.Needs `json:"needs,omitzero"`
	// Notes are for the user.
	Notes []string `json:"-"`
	// Parts are those of a module that has been divided.
	Parts []Part `json:"-"`
	// Linked is the text with that of the device libraries, if that was asked for and could be done.
	Linked string `json:"-"`
}

// Undefined returns the names of what the module uses and lacks.
func (s Summary) Undefined() (names []string) {
	for _, symbol := range s.Symbols {
		if !symbol.Defined {
			names = append(names, string(symbol.Name))
		}
	}
	return names
}

// A Part is a module with some kernels of a larger one, and all that they reach.
type Part struct {
	Text    string
	Summary Summary
}

// A Symbol is a function, variable or alias.
type Symbol struct {
	Name Name `json:"name"`
	// Defined is not set for a body that is there only to be inlined.
	Defined bool `json:"defined,omitempty"`
	// Weak is set if a definition may give way to another, or a reference may stay unresolved.
	Weak   bool `json:"weak,omitempty"`
	Kernel bool `json:"kernel,omitempty"`
	// NeededBy is the first kernel that reaches a symbol which is not defined.
	NeededBy Name `json:"needed_by,omitempty"`
}

// A Name may hold any bytes, where a string of JSON holds only UTF-8.
type Name string

// MarshalText escapes a name as Go would between quotes.
func (n Name) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuote(nil, string(n))
	return quoted[1 : len(quoted)-1], nil
}

// UnmarshalText undoes [Name.MarshalText].
func (n *Name) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(`"` + string(text) + `"`)
	*n = Name(name)
	return err
}

// Summarize parses a module that has not been through [Prepare].
func Summarize(text string) (Summary, error) {
	m, err := ir.ParseAs(text, ir.StubUnsupported)
	if err != nil {
		return Summary{}, err
	}
	return Summary{Symbols: symbolsOf(m)}, nil
}

func symbolsOf(m *ir.Module) (symbols []Symbol) {
	firstKernel := m.FirstKernels()
	add := func(s *ir.Symbol, hasBody, isKernel bool) {
		if s.Name == "" || s.Linkage.IsLocal() || s.IsIntrinsic() {
			return
		}
		symbol := Symbol{Name: Name(s.Name), Defined: hasBody && s.Linkage != ir.AvailableExternally, Weak: s.Linkage.IsWeak(), Kernel: hasBody && isKernel}
		if kernel := firstKernel[s]; kernel != nil && !symbol.Defined {
			symbol.NeededBy = Name(kernel.Name)
		}
		symbols = append(symbols, symbol)
	}
	for _, g := range m.Globals {
		add(&g.Symbol, g.Init != nil, false)
	}
	for _, fn := range m.Functions {
		add(&fn.Symbol, fn.Blocks != nil, fn.IsKernel())
	}
	return symbols
}
