package ptx

import "strings"

// SystemScope is in the name of a function whose atomics are for the whole system, which LLVM
// before 23 cannot say. The supplement's atomic_relaxed.cl has it too.
const SystemScope = "__tricc_system_scope"

// widenAtomics gives them that scope. Older processors have only the GPU's.
func (m *module) widenAtomics() {
	if m.Target.Processor.Capability() < 60 || !m.mayHave(SystemScope) {
		return
	}
	e := editor{text: m.text}
	for in := range m.instructions() {
		if in.name() == "atom" && strings.Contains(in.function, SystemScope) && !strings.Contains(in.opcode, ".sys") {
			e.replace(in.start, in.start+len("atom"), "atom.sys")
		}
	}
	m.text = e.String()
}
