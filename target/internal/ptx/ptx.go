// Package ptx finishes the PTX that LLVM writes, so that NVIDIA's driver loads it and it means what
// the IR did. It does only what cannot be said in IR, or must also hold for the device libraries.
package ptx

import (
	"strings"
	"unsafe"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/internal/ptxscan"
	"github.com/tricc/tricc/triples"
)

// Needs are what a module's IR asks of the stages after it, and its PTX no longer shows.
type Needs struct {
	// Version is the oldest PTX in which the code generator can write the module, or zero for any.
	Version triples.Version `json:"version,omitzero"`
	// GlobalConstants is set if a constant pointer may hold more than the address of a variable: what
	// a host has passed, or null.
	GlobalConstants bool `json:"global_constants,omitempty"`
	// Assembler is set if the user's code has inline assembly, which only ptxas can judge.
	Assembler bool `json:"assembler,omitempty"`
	// Comments go at the end of the PTX.
	Comments []string `json:"comments,omitempty"`
	// Clusters are those that kernels require.
	Clusters []Cluster `json:"clusters,omitempty"`
	// WeakKernels are those that the code generator is told are not weak, and that must be.
	WeakKernels []string `json:"weak_kernels,omitempty"`
	// Pause lists the passes that the module may need once it is optimised.
	Pause []string `json:"pause,omitempty"`
}

// Options say what PTX is finished for.
type Options struct {
	Target target.Target `json:"target,omitzero"`
	// Unchecked lets through what the processor or the driver would refuse.
	Unchecked bool `json:"unchecked,omitempty"`
	// Errata are the faults of the code generator to work around.
	Errata []errata.ID `json:"errata,omitempty"`
}

// A module is the PTX being changed.
type module struct {
	Options
	Needs
	inspect.Footprint
	text string
}

// Finish returns the finished PTX, or says what no driver would take. Damaged text comes back as it is.
func Finish(text string, needs Needs, o Options) (string, error) {
	m := &module{Options: o, Needs: needs, text: text}
	footprint, damage := inspect.MeasurePTX(m.scanner().Text)
	if damage != nil {
		return text, nil //nolint:nilerr // whoever verifies the artifact knows the likely cause
	}
	m.Footprint = footprint
	m.addComments()
	m.stateClusters()
	m.weakenKernels()
	m.fixErrata()
	m.addNegativeOffsets()
	m.keepToASCII()
	m.closeCycles()
	m.moveConstants()
	m.keepNulls() // after the constants have found their place
	m.widenAtomics()
	m.raiseVersion()
	if o.Unchecked {
		return m.text, nil
	}
	return m.text, m.check()
}

func (m *module) addComments() {
	var comments strings.Builder
	for _, comment := range m.Comments {
		for line := range strings.Lines(comment) {
			comments.WriteString("// " + strings.TrimSpace(line) + "\n")
		}
	}
	m.text += comments.String()
}

// scannerOf only reads the text, which may be most of the memory.
func scannerOf(text string) *ptxscan.Scanner {
	return &ptxscan.Scanner{Text: unsafe.Slice(unsafe.StringData(text), len(text))}
}

func (m *module) scanner() *ptxscan.Scanner { return scannerOf(m.text) }

// mayHave spares most modules a scan. It also finds what is in a comment or a string, so it decides nothing else.
func (m *module) mayHave(code string) bool { return strings.Contains(m.text, code) }

// An editor replaces parts of a text, from first to last.
type editor struct {
	text   string
	edited strings.Builder
	done   int
}

func (e *editor) replace(start, end int, with string) {
	e.edited.WriteString(e.text[e.done:start])
	e.edited.WriteString(with)
	e.done = end
}

func (e *editor) String() string { return e.edited.String() + e.text[e.done:] }

// replaceTokens puts what change returns in the place of each token, outside comments and strings.
func (m *module) replaceTokens(change func(previous, token string) string) {
	e, s := editor{text: m.text}, m.scanner()
	for previous := ""; s.Token() != nil; previous = m.text[s.Start:s.Pos] {
		token := m.text[s.Start:s.Pos]
		if changed := change(previous, token); changed != token {
			e.replace(s.Start, s.Pos, changed)
		}
	}
	m.text = e.String()
}
