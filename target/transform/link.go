package transform

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/irlink"
)

// A Linker joins modules of IR. It keeps none of their text.
type Linker struct{ linker *irlink.Linker }

// NewLinker returns one whose result has typed pointers, or opaque ones.
func NewLinker(typed bool) Linker { return Linker{irlink.New(typed)} }

// Add links the text of a file.
func (l Linker) Add(file, text string) error {
	m, err := ir.ParseAs(text, ir.StubUnsupported)
	if err == nil {
		l.linker.Add(file, m)
	}
	return err
}

// Finish returns the result, or an error for each clash, which names its files.
func (l Linker) Finish() (string, error) {
	m, err := l.linker.Finish()
	if err != nil {
		return "", err
	}
	return ir.Print(m), nil
}
