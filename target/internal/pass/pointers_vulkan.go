package pass

import "github.com/tricc/tricc/target/internal/shader/pointers"

func (m module) lowerPointers() error {
	return pointers.Lower(m.Module, m.program, m.Target.PointerBits)
}
