package transform

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ircode"
	"github.com/tricc/tricc/target/internal/irlink"
	"github.com/tricc/tricc/target/internal/pass"
)

// A Linker joins modules of IR. It keeps none of their text.
type Linker struct {
	linker *irlink.Linker
	typed  bool
}

// NewLinker returns one whose result has typed pointers, or opaque ones.
func NewLinker(typed bool) Linker { return Linker{irlink.New(typed), typed} }

// Add links the text of a file.
func (l Linker) Add(file, text string) error {
	m, err := ir.ParseAs(text, ir.StubUnsupported)
	if err == nil {
		l.linker.Add(file, m)
	}
	return err
}

// AddBitcode links a file that a release of LLVM wrote, or reports false if only LLVM can.
func (l Linker) AddBitcode(file string, data []byte, release int) bool {
	m, err := ircode.Read(data, release, l.linker.Outranks)
	// Pointers' types may be all that tells an image from a buffer.
	if err != nil || m.Types.Typed && !l.typed {
		return false
	}
	l.linker.Add(file, m)
	return true
}

// Finish returns the result, or an error for each clash, which names its files.
func (l Linker) Finish() (string, error) {
	m, err := l.linker.Finish()
	if err != nil {
		return "", err
	}
	return ir.Print(m), nil
}

// withLibraries returns a whole program with what it needs of its device libraries, as its own. It returns "" if only LLVM can do that.
func withLibraries(program *ir.Module, of Summary, o Options) string {
	libraries, err := o.Slices(of.Undefined())
	if err != nil {
		return ""
	}
	l := NewLinker(false)
	l.linker.Add("the program", program)
	for _, library := range libraries {
		if !l.AddBitcode("a device library", library, o.LinkLLVM) {
			return ""
		}
	}
	m, err := l.linker.Finish() // LLVM lets the first of two definitions win
	if err == nil {
		_, err = pass.Apply(m, pass.Linked, Options{Target: o.Target, Whole: true})
	}
	if err != nil {
		return ""
	}
	return ir.Print(m)
}

// KnowsBitcode reports a version of LLVM, such as "22.1.8", for which [Linker.AddBitcode] and [Assemble] may do without it.
func KnowsBitcode(version string) bool { return ircode.Release(version) != 0 }

// Assemble returns IR as bitcode for a release of LLVM, or nil if only LLVM can write that.
func Assemble(text string, release int) []byte {
	if strings.Contains(text, "\n!llvm.dbg.cu = ") { // which only spares a parse
		return nil
	}
	m, err := ir.Parse(text)
	if err != nil {
		return nil
	}
	data, _ := ircode.Write(m, release)
	return data
}
