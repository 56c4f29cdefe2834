package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// A Symbol is a function or a variable that links one file to another.
type Symbol struct {
	Name string `json:"name"`
	// Weak reports a definition that may give way to another, or a reference that may stay unresolved.
	Weak bool       `json:"weak,omitempty"`
	Kind SymbolKind `json:"kind,omitempty"`
	// Type is as the compiler has it, which knows no signedness: "float (i32, global*)", "constant float[4]".
	Type string `json:"type,omitempty"`
}

// An Export is a symbol that a file offers to others.
type Export = Symbol

// An Import is a symbol that a file uses, and does not define.
type Import struct {
	Symbol
	// BuiltIn reports that the device libraries or the runtime supply it, so that the user need not.
	BuiltIn bool `json:"built_in,omitempty"`
}

// A SymbolKind tells code from data.
type SymbolKind string

// The kinds of symbol.
const (
	FunctionSymbol SymbolKind = "function"
	VariableSymbol SymbolKind = "variable"
)

// A Scope is the range of targets that an object or a library can be linked for.
type Scope string

// The scopes, the widest first.
const (
	Portable          Scope = "portable" // every target with the same width of pointers
	WholeTriple       Scope = "triple"
	ProcessorAndLater Scope = "processor_and_later"
	OneProcessor      Scope = "processor"
)

// A Tie says that a source was compiled for one processor.
type Tie struct {
	Processor string `json:"processor"`
	Source    string `json:"source,omitempty"`
	// Cause is what in the source depends on the processor, if that is known.
	Cause string `json:"cause,omitempty"`
}

// tiesName is the named metadata in which tricc keeps ties. A node has the three fields as strings.
const tiesName = "tricc.processor"

func tieOf(node []string) Tie {
	var fields [3]string
	copy(fields[:], node)
	return Tie{fields[0], fields[1], fields[2]}
}

// setScope takes the ties of a module of LLVM's, and the target IDs that its functions name.
func (p *Program) setScope(ties []Tie, named []string) {
	p.Ties = ties
	if named = slices.Compact(slices.Sorted(slices.Values(named))); len(named) == 1 {
		ties = append(slices.Clip(ties), Tie{Processor: named[0]})
	}
	family, _ := target.FamilyOf(p.Triple)
	switch {
	case family.IsPortable():
		p.Suits = Portable
	case family != target.AMDGPU && family != target.NVPTX:
	case len(ties) > 0:
		// PTX for a plain sm_NN also runs on every later one, unless the source asked which it is for.
		isOpen := func(tie Tie) bool {
			_, err := strconv.Atoi(strings.TrimPrefix(tie.Processor, "sm_"))
			return err == nil && tie.Cause == ""
		}
		if slices.ContainsFunc(ties, func(tie Tie) bool { return !isOpen(tie) }) {
			p.Suits, ties = OneProcessor, slices.DeleteFunc(slices.Clone(ties), isOpen)
		} else {
			p.Suits = ProcessorAndLater
		}
		// The longest name has the most features, or the highest number.
		p.Processor = slices.MaxFunc(ties, func(a, b Tie) int {
			return cmp.Or(cmp.Compare(len(a.Processor), len(b.Processor)), strings.Compare(a.Processor, b.Processor))
		}).Processor
	case len(named) == 0:
		p.Suits = WholeTriple
	}
}

// Targets says in words what an object or a library suits, or returns "" if that is not known.
func (p *Program) Targets() string {
	switch p.Suits {
	case Portable:
		return "every target with " + strconv.Itoa(p.PointerBits) + "-bit pointers"
	case WholeTriple:
		return "every processor of " + p.Triple.String()
	case ProcessorAndLater:
		return p.Processor + " and later"
	case OneProcessor:
		return p.Processor
	}
	return ""
}

// LinksFor reports whether an object or a library may suit a target. What it does not tell is taken to.
func (p *Program) LinksFor(t target.Target) bool {
	switch {
	case p.Triple.Arch == "":
		return true
	case !t.AcceptsTriple(p.Triple):
		return false
	case p.Suits == OneProcessor && t.Family == target.NVPTX:
		return p.Processor == t.Processor.Name
	}
	return p.Processor == "" || t.AcceptsProcessor(p.Processor)
}

// An ArchiveMember is one object of an archive.
type ArchiveMember struct {
	Name string `json:"name"`
	*Program
}

// Archive describes an archive as one library, which imports only what none of its members defines.
// It has the facts of a target where the members agree on them.
func Archive(members []ArchiveMember) *Program {
	p := &Program{Format: target.Archive, Members: members}
	isListed := map[string]bool{}
	isFirst := func(name string) bool {
		wasListed := isListed[name]
		isListed[name] = true
		return !wasListed
	}
	for i, m := range members {
		if i == 0 {
			p.Triple, p.PointerBits, p.Processor, p.Suits = m.Triple, m.PointerBits, m.Processor, m.Suits
		}
		if m.Processor != p.Processor || m.Suits != p.Suits || m.Triple != p.Triple {
			p.Processor, p.Suits = "", ""
		}
		if m.Triple != p.Triple {
			p.Triple, p.PointerBits = triples.Triple{}, 0
		}
		p.Ties, p.Functions = append(p.Ties, m.Ties...), append(p.Functions, m.Functions...)
		for _, k := range m.Kernels {
			p.Kernels, isListed[k.Name] = append(p.Kernels, k), true
		}
		for _, export := range m.Exports {
			if isFirst(export.Name) {
				p.Exports = append(p.Exports, export)
			}
		}
	}
	for _, m := range members {
		for _, needed := range m.Imports {
			if isFirst(needed.Name) {
				p.addImport(needed)
			}
		}
	}
	p.tidy()
	return p
}

func (p *Program) addImport(needed Import) {
	p.Imports = append(p.Imports, needed)
	if !needed.Weak && !needed.BuiltIn {
		p.Undefined = append(p.Undefined, needed.Name)
	}
}
