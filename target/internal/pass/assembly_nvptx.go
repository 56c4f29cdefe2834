package pass

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// checkAssemblyOperands refuses an operand that is wider than its register, as NVIDIA's compilers do. LLVM would
// leave the rest of a result undefined, or crash. An integer or an address that goes in may lose its upper bits.
func (m module) checkAssemblyOperands() error {
	registerBytes := map[string]int64{"h": 2, "r": 4, "f": 4, "l": 8, "d": 8, "q": 16}
	for fn, call := range m.Calls() {
		asm, ok := call.Operands[0].(*ir.Asm)
		if !ok {
			continue
		}
		results, args := []*ir.Type{call.Typ}, ir.TypesOf(call.Args())
		if call.Typ.Kind == ir.StructKind {
			results = call.Typ.Fields
		}
		for i, constraint := range strings.Split(asm.Constraints, ",") {
			operands, isResult := &args, strings.HasPrefix(constraint, "=") && !strings.Contains(constraint, "*")
			if isResult {
				operands = &results
			}
			if len(*operands) == 0 { // only clobbers remain
				break
			}
			t, letter := (*operands)[0], strings.TrimLeft(constraint, "=&")
			*operands = (*operands)[1:]
			if room := registerBytes[letter]; room > 0 && m.Layout.Size(t) > room && (isResult || t.Kind != ir.IntKind && t.Kind != ir.PointerKind) {
				return fmt.Errorf("inline assembly in %s has %d bytes as operand %%%d, but the constraint %q is for a register of %d; convert the value, or name a wider register",
					builtins.SourceName(fn.Name), m.Layout.Size(t), i, letter, room)
			}
		}
	}
	return nil
}
