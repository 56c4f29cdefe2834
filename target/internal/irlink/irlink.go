// Package irlink joins modules of LLVM IR by the rules of https://llvm.org/docs/LangRef.html#linkage-types.
//
// What the result needs of a module is copied, with equal types, attributes, constants and metadata shared. So a
// module and its text are garbage once they are added, and memory grows with the result and not with the inputs.
//
// The result differs from llvm-link's where that depends on the order of the modules. It keeps kernels and linkonce
// definitions that nothing has used yet; a reference is weak only if all are; and a variable that is only declared
// gets the largest of its alignments. Each module also keeps its own debug information for a type.
package irlink

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// A Linker takes modules one by one.
type Linker struct {
	out *ir.Module
	// symbols holds the one that has each name so far, of those that are not local.
	symbols map[string]*entry
	// displaced are the symbols that stand for whichever has their name in the end.
	displaced []ir.Value
	// appended holds the members of each appending variable.
	appended map[*ir.Global][]ir.Value
	comdats  map[string]*group
	named    map[string]*nodeList
	flags    flags
	structs  structs
	shared   shared
	errs     []error
}

// New returns a linker whose result has typed pointers or opaque ones. A typed pointer can be made opaque, but not the reverse.
func New(typed bool) *Linker {
	out := ir.NewModule()
	// LLVM would otherwise name the module after whatever file holds it.
	out.SourceName, out.Types.Typed = "linked", typed
	return &Linker{
		out: out, symbols: map[string]*entry{}, appended: map[*ir.Global][]ir.Value{}, comdats: map[string]*group{}, named: map[string]*nodeList{},
		flags:   flags{byName: map[ir.Value]*flag{}},
		structs: structs{byName: map[string]*ir.Type{}, byBody: map[*ir.Type]*ir.Type{}},
		shared: shared{
			seed: maphash.MakeSeed(), strings: map[string]string{},
			attrs: map[uint64]ir.Attrs{}, consts: map[uint64]*ir.Const{}, nodes: map[uint64]*ir.Node{},
		},
	}
}

func (l *Linker) fail(format string, args ...any) {
	l.errs = append(l.errs, fmt.Errorf(format, args...))
}

// Add links the module of a file. The first that states a triple or a data layout gives the result its own.
func (l *Linker) Add(file string, m *ir.Module) {
	u := newUnit(l, file, m)
	l.out.Triple = cmp.Or(l.out.Triple, u.text(m.Triple))
	if l.out.Layout.String() == "" {
		l.out.Layout, _ = ir.ParseLayout(u.text(m.Layout.String())) // as it has been parsed once
	}
	l.out.Asm = append(l.out.Asm, u.texts(m.Asm)...)

	if l.out.Types.Typed {
		u.matchSignatures()
	}
	u.chooseComdats()
	for _, g := range m.Globals {
		u.offer(g)
	}
	for _, f := range m.Functions {
		u.offer(f)
	}
	u.addNamedMetadata()
	u.drain()
	u.listCopies()
}

// Finish returns the result, or all that clashes.
func (l *Linker) Finish() (*ir.Module, error) {
	l.finishFlags()
	if len(l.errs) > 0 {
		return nil, errors.Join(l.errs...)
	}
	for g, members := range l.appended {
		l.setMembers(g, members)
	}
	for i, named := range l.out.Named {
		l.out.Named[i].Nodes = l.named[named.Name].nodes
	}
	with := map[ir.Value]ir.Value{}
	for _, old := range l.displaced {
		with[old] = cast(l.symbols[symbolOf(old).Name].value, old.Type())
	}
	l.out.ReplaceSymbols(with)
	l.renameLocals()
	return l.out, nil
}

func cast(address ir.Value, to *ir.Type) ir.Value {
	switch {
	case address.Type() == to:
		return address
	case address.Type().Space != to.Space:
		return ir.NewExpr(ir.NewCast(ir.OpAddrSpaceCast, address, to))
	}
	return ir.NewExpr(ir.NewCast(ir.OpBitCast, address, to))
}

// renameLocals gives a suffix to each local symbol whose name is an earlier one's, or that of any which is not local.
func (l *Linker) renameLocals() {
	suffixes := map[string]int{}
	var clashing []*ir.Symbol
	isTaken := func(name string) bool {
		_, isLocal := suffixes[name]
		return isLocal || l.symbols[name] != nil
	}
	for _, s := range slices.DeleteFunc(l.out.Symbols(), func(s *ir.Symbol) bool { return s.Name == "" || !s.Linkage.IsLocal() }) {
		if isTaken(s.Name) {
			clashing = append(clashing, s)
		}
		suffixes[s.Name] = 0
	}
	for _, s := range clashing {
		for wanted := s.Name; isTaken(s.Name); s.Name = fmt.Sprintf("%s.%d", wanted, suffixes[wanted]) {
			suffixes[wanted]++
		}
		suffixes[s.Name] = 0
	}
}
