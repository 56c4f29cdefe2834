package ptx

import (
	"regexp"
	"slices"

	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// moveConstants puts all constants in global memory, if the bank will not do: they are too many, or
// a constant pointer may be no offset into it. A CUDA host has only global addresses to pass, and the
// bank's first variable lies at the address of null.
func (m *module) moveConstants() {
	if m.runtimeBindsConstants() || !m.GlobalConstants && m.Constants <= constantBank {
		return
	}
	loaded := ".global.nc" // through the read-only cache, which the oldest processors lack
	if m.Target.Processor.Capability() < 32 {
		loaded = ".global"
	}
	m.replaceTokens(func(previous, token string) string {
		switch {
		case token != ".const":
			return token
		case previous == "ld":
			return loaded
		}
		return ".global"
	})
	// A debugger would look for them in the bank, whose class is 4.
	if m.mayHave("DW_AT_address_class") {
		m.text = regexp.MustCompile(`(?m)^(\.b\d+) 4(\s+// DW_AT_address_class)$`).ReplaceAllString(m.text, "$1 5$2")
	}
}

// runtimeBindsConstants reports that NVIDIA's OpenCL will pass a buffer as a further bank.
// The address of a constant then names its bank too, and so is never 0.
func (m *module) runtimeBindsConstants() bool {
	return m.Target.Triple.OS == triples.NVCL && slices.ContainsFunc(m.Program.Kernels, func(k inspect.Kernel) bool {
		return slices.ContainsFunc(k.Arguments, func(a inspect.Argument) bool { return a.AddressSpace == inspect.Constant })
	})
}
