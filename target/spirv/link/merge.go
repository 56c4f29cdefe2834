package link

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A merger moves one input into the output.
type merger struct {
	*linker
	x         *spirv.Index // of the input as it was given
	ids       []spirv.ID   // the output's id for each of the input's
	origin    []origin
	isBuiltIn map[spirv.ID]bool
}

// An origin says how an id of the input came to be in the output.
type origin uint8

const (
	copied   origin = iota
	interned        // it was added with its decorations
	shared          // the output had it already
)

type builtIn struct {
	which uint32
	typ   spirv.ID
}

func (l *linker) add(input *spirv.Module) {
	m := input.Clone()
	m.Ungroup()
	g := merger{l, input.Index(), make([]spirv.ID, m.Bound), make([]origin, m.Bound), make(map[spirv.ID]bool)}
	l.m.Version = max(l.m.Version, m.Version)
	if m.Generator != l.m.Generator {
		l.m.Generator = 0
	}
	l.m.Capabilities = append(l.m.Capabilities, m.Capabilities...)
	l.m.Extensions = append(l.m.Extensions, m.Extensions...)
	for _, in := range m.Imports {
		g.intern(in)
	}
	g.addSources(slices.Concat(m.Sources, m.Processed))
	g.addGlobals(m.Globals)
	for i := range m.Funcs {
		for in := range m.Funcs[i].All() {
			g.rename(in)
		}
	}
	l.m.Funcs = append(l.m.Funcs, m.Funcs...)
	g.addNotes(m)
	l.bounds = append(l.bounds, l.m.Bound)
}

func (g *merger) id(old spirv.ID) spirv.ID {
	if g.ids[old] == 0 {
		g.ids[old] = g.m.NewID()
	}
	return g.ids[old]
}

// rename gives an instruction the output's ids.
func (g *merger) rename(in *spirv.Inst) {
	if in.Op == spec.OpBitcast || in.Op == spec.OpCopyLogical {
		// Neither may be between a type and itself, which merging can bring about.
		if from := g.x.Def(in.ID(0)).Type; from != 0 && g.id(from) == g.id(in.Type) {
			in.Op = spec.OpCopyObject
		}
	}
	g.renameUses(in)
	if in.Result != 0 {
		in.Result = g.id(in.Result)
	}
}

func (g *merger) renameUses(in *spirv.Inst) {
	for id := range g.x.Uses(in) {
		*id = g.id(*id)
	}
}

func (g *merger) copy(in spirv.Inst) {
	g.rename(&in)
	g.b.Add(in)
}

func (g *merger) intern(in spirv.Inst) {
	old := in.Result
	if g.ids[old] != 0 { // it was used before this, its definition
		g.copy(in)
		return
	}
	g.renameUses(&in)
	decorations := g.x.Decorations(old)
	bound := g.m.Bound
	in.Result = 0
	g.ids[old], g.origin[old] = g.b.Intern(in, decorations...), interned
	if g.ids[old] < bound {
		g.origin[old] = shared
	}
}

// addSources keeps one OpSource without a file for each language, with the
// highest version: consumers expect a module to have a single version.
func (g *merger) addSources(list []spirv.Inst) {
	for _, in := range list {
		namesVersion := in.Op == spec.OpSource && len(in.Operands) == 2
		if in.Op == spec.OpString {
			g.intern(in)
			continue
		}
		if in.Op == spec.OpSource && !namesVersion || in.Op == spec.OpSourceContinued {
			g.copy(in)
			continue
		}
		key := fmt.Sprint(in.Op, xslices.Pick(namesVersion, in.Operands[:1], in.Operands))
		if earlier := g.notes[key]; earlier == nil {
			g.notes[key] = in.Operands
			g.b.Add(in)
		} else if namesVersion {
			earlier[1] = max(earlier[1], in.Operands[1])
		}
	}
}

func (g *merger) addGlobals(globals []spirv.Inst) {
	var notes []spirv.Inst // they may refer forwards, so they go last
	var pointers []spirv.ID
	isRecursive := false
	for _, in := range globals {
		if in.Op == spec.OpTypePointer {
			pointers = append(pointers, in.Result)
		}
		switch {
		case g.origin[in.Result] == shared:
		case in.Op == spec.OpExtInst, in.Op == spec.OpExtInstWithForwardRefsKHR:
			notes = append(notes, in)
		case in.Op == spec.OpTypeForwardPointer:
			isRecursive = true
			if !g.shareRecursiveType(in.ID(0)) {
				g.copy(in)
			}
		case in.Op == spec.OpVariable:
			g.addVariable(in)
		case g.canIntern(in):
			g.intern(in)
		default:
			g.copy(in)
		}
	}
	for _, in := range notes {
		g.copy(in)
	}
	if isRecursive {
		g.recordShapes(pointers)
	}
}

// canIntern reports whether in is the same thing as any instruction like it.
func (g *merger) canIntern(in spirv.Inst) bool {
	if class := in.Op.Class(); class != spec.ClassTypeDeclaration && class != spec.ClassConstantCreation && in.Op != spec.OpUndef {
		return false
	}
	return !slices.ContainsFunc(g.x.Decorations(in.Result), func(d spirv.Decoration) bool {
		op := d.Inst(in.Result).Op
		return op == spec.OpDecorateId || op == spec.OpMemberDecorateIdEXT
	})
}

func (g *merger) addVariable(in spirv.Inst) {
	which, isBuiltIn := g.x.Decoration(in.Result, spec.DecorationBuiltIn)
	g.isBuiltIn[in.Result] = isBuiltIn
	if isBuiltIn && spec.StorageClass(in.Operands[0]) == spec.StorageClassInput && g.ids[in.Result] == 0 {
		key := builtIn{which[0], g.id(in.Type)}
		if id := g.builtIns[key]; id != 0 {
			g.ids[in.Result], g.origin[in.Result] = id, shared
			return
		}
		g.builtIns[key] = g.id(in.Result)
	}
	g.copy(in)
}

// addNotes adds the entry points, and what is said about ids that are new to the output.
func (g *merger) addNotes(m *spirv.Module) {
	for _, in := range m.EntryPoints {
		g.kernels = append(g.kernels, symbol{name: in.Text(2), id: g.id(in.ID(1)), model: spec.ExecutionModel(in.Operands[0])})
		g.copy(in)
	}
	for _, in := range m.ExecutionModes {
		g.copy(in)
	}
	for _, in := range m.Names {
		if g.origin[in.ID(0)] != shared {
			g.rename(&in)
			g.m.Names = append(g.m.Names, in)
		}
	}
	for _, in := range m.Annotations {
		if _, _, isLinked := g.x.Linkage(in.ID(0)); g.origin[in.ID(0)] != copied || isLinkage(in) && !isLinked {
			continue
		}
		if isLinkage(in) && !g.isBuiltIn[in.ID(0)] { // the runtime defines those
			g.addSymbol(in)
		}
		g.rename(&in)
		g.m.Annotations = append(g.m.Annotations, in)
	}
}

func (g *merger) addSymbol(decoration spirv.Inst) {
	name, linkage := spirv.CutString(decoration.Operands[2:])
	g.symbols = append(g.symbols, symbol{name: name, id: g.id(decoration.ID(0)), linkage: spec.LinkageType(linkage[0])})
}

func isLinkage(in spirv.Inst) bool { return in.Decorates(spec.DecorationLinkageAttributes) }
