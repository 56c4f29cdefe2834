// Package prune removes what no entry point of a SPIR-V module can reach.
package prune

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Run removes dead functions, globals and instructions, with their names and
// decorations. Names and decorations may have targets that are gone already.
// Module.Declare must follow, since kernels lose their interface lists.
func Run(m *spirv.Module, keepExports bool) {
	m.Ungroup()
	k := marker{
		Index: m.Index(), m: m,
		live: make([]bool, m.Bound), owner: make([]*spirv.Func, m.Bound), attached: make(map[spirv.ID][]*spirv.Inst),
		isDebugSet: make(map[spirv.ID]bool), loadsArePure: m.IsKernel(),
	}
	k.survey()
	k.markRoots(keepExports)
	k.markNotes()
	k.sweep()
}

type marker struct {
	*spirv.Index
	m            *spirv.Module
	live         []bool
	work         []spirv.ID
	owner        []*spirv.Func              // of each id that a function defines, its own included
	attached     map[spirv.ID][]*spirv.Inst // the decorations that refer to other ids
	isDebugSet   map[spirv.ID]bool
	loadsArePure bool
}

func (k *marker) survey() {
	for _, in := range k.m.Imports {
		k.isDebugSet[in.Result] = k.Set(in.Result) == spec.SetDebugInfo || strings.HasPrefix(in.Text(0), "NonSemantic.Shader.DebugInfo.")
	}
	for i := range k.m.Funcs {
		f := &k.m.Funcs[i]
		for in := range f.All() {
			k.owner[in.Result] = f
		}
		for _, in := range slices.Concat(f.Before, f.After) {
			k.owner[in.Result] = nil
		}
	}
	for i := range k.m.Annotations {
		in := &k.m.Annotations[i]
		if in.Op == spec.OpDecorateId || in.Op == spec.OpMemberDecorateIdEXT {
			k.attached[in.ID(0)] = append(k.attached[in.ID(0)], in)
		}
		for o := range k.Operands(in) {
			if o.Kind == spec.KindDecoration && spec.Decoration(o.Words[0]) == spec.DecorationVolatile {
				k.loadsArePure = false
			}
		}
	}
}

func (k *marker) markRoots(keepExports bool) {
	for i := range k.m.EntryPoints {
		in := &k.m.EntryPoints[i]
		if _, listed := spirv.CutString(in.Operands[2:]); k.m.IsKernel() {
			in.Operands = in.Operands[:len(in.Operands)-len(listed)]
		}
	}
	for _, list := range [][]spirv.Inst{k.m.EntryPoints, k.m.ExecutionModes, k.m.Sources} {
		for i := range list {
			k.markUses(&list[i])
			// Nothing names these strings. Khronos' translator keeps the types of a kernel's arguments in the first kind.
			if list[i].Op == spec.OpString && (strings.HasPrefix(list[i].Text(0), "kernel_arg_") || strings.HasPrefix(list[i].Text(0), builtins.ProgramText)) {
				k.mark(list[i].Result)
			}
		}
	}
	for _, in := range k.m.Annotations {
		if in.Op == spec.OpDecorate && k.makesRoot(in, keepExports) {
			k.mark(in.ID(0))
		}
	}
	for _, f := range k.m.Funcs {
		for _, in := range slices.Concat(f.Before, f.After) {
			if !isLine(in) {
				k.mark(in.Result)
			}
		}
	}
	k.drain()
}

func (k *marker) makesRoot(decoration spirv.Inst, keepExports bool) bool {
	switch spec.Decoration(decoration.Operands[1]) {
	case spec.DecorationSpecId: // a host that sets it would get an error
		return true
	case spec.DecorationBuiltIn: // a constant work-group size takes effect without being used
		return k.Def(decoration.ID(0)).Op.Class() == spec.ClassConstantCreation
	case spec.DecorationLinkageAttributes:
		_, linkage := spirv.CutString(decoration.Operands[2:])
		return keepExports && spec.LinkageType(linkage[0]) != spec.LinkageTypeImport
	}
	return false
}

// markNotes keeps the global instructions that describe code, without letting
// them keep that code. Debug information always stays; another note stays if
// all that it describes does.
func (k *marker) markNotes() {
	for i := range k.m.Globals {
		in := &k.m.Globals[i]
		if isLine(*in) {
			k.markUses(in)
		} else if isExtended(in.Op) && (k.isDebugInfo(in) || !k.describesDead(in)) {
			k.mark(in.Result)
		}
		k.drain()
	}
}

func (k *marker) describesDead(note *spirv.Inst) bool {
	for id := range k.Uses(note) {
		if !k.live[*id] && (k.isCode(*id) || isExtended(k.Def(*id).Op)) {
			return true
		}
	}
	return false
}

func (k *marker) isCode(id spirv.ID) bool {
	op := k.Def(id).Op
	return op == spec.OpFunction || op == spec.OpVariable || op == spec.OpUntypedVariableKHR
}

func (k *marker) isDebugInfo(in *spirv.Inst) bool {
	return isExtended(in.Op) && k.isDebugSet[in.ID(0)]
}

func isExtended(op spec.Op) bool {
	return op == spec.OpExtInst || op == spec.OpExtInstWithForwardRefsKHR
}

func isLine(in spirv.Inst) bool { return in.Op == spec.OpLine || in.Op == spec.OpNoLine }

func (k *marker) mark(id spirv.ID) {
	if id != 0 && !k.live[id] {
		k.live[id], k.work = true, append(k.work, id)
	}
}

func (k *marker) markUses(in *spirv.Inst) {
	for id := range k.Uses(in) {
		k.mark(*id)
	}
}

func (k *marker) drain() {
	for len(k.work) > 0 {
		id := k.work[len(k.work)-1]
		k.work = k.work[:len(k.work)-1]
		def, f := k.Def(id), k.owner[id]
		weak := f == nil && k.isDebugInfo(&def)
		for use := range k.Uses(&def) {
			if !weak || !k.isCode(*use) {
				k.mark(*use)
			}
		}
		for _, decoration := range k.attached[id] {
			k.markUses(decoration)
		}
		if f != nil && f.ID() == id {
			k.markBody(f)
		} else if f != nil {
			k.mark(f.ID())
		}
	}
}

func (k *marker) markBody(f *spirv.Func) {
	for in := range f.All() {
		if in.Result == 0 {
			k.markUses(in)
		} else if !k.isPure(in) {
			k.mark(in.Result)
		}
	}
}

// isPure reports whether an instruction does nothing but yield its result.
func (k *marker) isPure(in *spirv.Inst) bool {
	switch in.Op {
	case spec.OpPhi, spec.OpUndef, spec.OpVariable, spec.OpSampledImage,
		spec.OpAccessChain, spec.OpInBoundsAccessChain, spec.OpPtrAccessChain, spec.OpInBoundsPtrAccessChain:
		return true
	case spec.OpLoad:
		return k.loadsArePure && (len(in.Operands) < 2 || spec.MemoryAccess(in.Operands[1])&^spec.MemoryAccessAligned == 0)
	case spec.OpExtInst:
		pure := k.Set(in.ID(0)) == spec.SetOpenCL
		for id := range k.Uses(in) {
			op := k.TypeOf(*id).Op
			pure = pure && op != spec.OpTypePointer && op != spec.OpTypeUntypedPointerKHR
		}
		return pure
	}
	switch in.Op.Class() {
	case spec.ClassArithmetic, spec.ClassBit, spec.ClassRelationalAndLogical, spec.ClassConversion, spec.ClassComposite:
		return true
	}
	return false
}
