package ptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/triples"
)

// Require notes that the code generator needs at least a version of PTX.
func (n *Needs) Require(version triples.Version) {
	if version.Compare(n.Version) > 0 {
		n.Version = version
	}
}

// raiseVersion gives the module the version that its parameters and its inline assembly need,
// since LLVM looks at neither.
func (m *module) raiseVersion() {
	m.Require(m.Program.Version)
	if slices.ContainsFunc(m.Program.Kernels, func(k inspect.Kernel) bool { return parameterSize(k) > smallParameters }) {
		m.Require(largeParametersNeed.version)
	}
	m.eachFeature(func(_ instruction, _ string, r requirement) { m.Require(r.version) })
	if m.Version != m.Program.Version {
		s := m.scanner()
		s.Token() // .version
		s.Token()
		m.text = m.text[:s.Start] + m.Version.String() + m.text[s.Pos:]
	}
}

// checkInstructions refuses the inline assembly that the processor is known to lack.
func (m *module) checkInstructions() (err error) {
	processor := m.Target.Processor
	m.eachFeature(func(in instruction, word string, r requirement) {
		if wanted := r.wantedInPlaceOf(processor); wanted != "" && err == nil {
			err = fmt.Errorf("the inline assembly in %s has %s, which %s lacks; build for %s", builtins.SourceName(in.function), word, processor.Name, wanted)
		}
	})
	return err
}

// eachFeature visits each opcode and special register of inline assembly once, for each of its requirements.
func (m *module) eachFeature(visit func(in instruction, word string, r requirement)) {
	seen := map[string]bool{}
	for in := range m.inlineInstructions {
		for i, word := range append([]string{in.opcode}, in.operands...) {
			kind := word
			if i > 0 {
				kind = strings.TrimRight(word, "0123456789") // a function has thousands of registers
			}
			if seen[kind] || i > 0 && word[0] != '%' {
				continue
			}
			seen[kind] = true
			for _, r := range requirementsOf(word) {
				visit(in, word, r)
			}
		}
	}
}
