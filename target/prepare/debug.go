package prepare

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/llvm"
)

// mendDebugSymbols keeps debug information from naming a symbol that the code generator does not write.
func (m *module) mendDebugSymbols() error {
	local := fmt.Sprintf(" addrspace(%d) global ", m.Target.Spaces.Local)
	for _, e := range m.Outline {
		if m.Target.Family == target.AMDGPU && e.Kind == llvm.VariableEntity && strings.Contains(e.Text, ", !dbg !") && strings.Contains(e.Text, local) {
			// Local memory has no symbols, but up to LLVM 19 they are referred to all the same.
			e.Text = regexp.MustCompile(`, !dbg !\d+`).ReplaceAllString(e.Text, "")
		}
	}
	return nil
}
