package spirv

import (
	"fmt"

	"github.com/tricc/tricc/target/spirv/spec"
)

// A section is a part of a module, in the order of the specification.
type section int

const (
	inCapabilities section = iota
	inExtensions
	inImports
	inMemoryModel
	inEntryPoints
	inExecutionModes
	inSources
	inNames
	inProcessed
	inAnnotations
	inGlobals
	inFunctions

	inBlocks // only inside a block
	inBodies // among the globals, or anywhere after them
	anywhere // stays where it is found
)

func sectionOf(op spec.Op) section {
	switch op {
	case spec.OpCapability:
		return inCapabilities
	case spec.OpExtension:
		return inExtensions
	case spec.OpExtInstImport:
		return inImports
	case spec.OpMemoryModel:
		return inMemoryModel
	case spec.OpEntryPoint:
		return inEntryPoints
	case spec.OpExecutionMode, spec.OpExecutionModeId:
		return inExecutionModes
	case spec.OpString, spec.OpSource, spec.OpSourceContinued, spec.OpSourceExtension:
		return inSources
	case spec.OpName, spec.OpMemberName:
		return inNames
	case spec.OpModuleProcessed:
		return inProcessed
	case spec.OpFunction:
		return inFunctions
	case spec.OpLine, spec.OpNoLine, spec.OpExtInst, spec.OpExtInstWithForwardRefsKHR,
		spec.OpVariable, spec.OpUntypedVariableKHR, spec.OpUndef:
		return inBodies
	}
	switch info := op.Info(); {
	case info == nil:
		return anywhere
	case info.Class == spec.ClassAnnotation:
		return inAnnotations
	case info.Class == spec.ClassTypeDeclaration, info.Class == spec.ClassConstantCreation:
		return inGlobals
	case info.Since == spec.Never:
		return anywhere // the grammar does not say where an extension's instructions go
	}
	return inBlocks
}

// mayStandBetween reports whether op is allowed between blocks and between functions.
func mayStandBetween(op spec.Op) bool {
	switch op {
	case spec.OpLine, spec.OpNoLine, spec.OpExtInst, spec.OpExtInstWithForwardRefsKHR:
		return true
	}
	return op.Info() == nil || op.Class() == spec.ClassGraph
}

// A layout sorts a stream of instructions into the lists of a module. All the
// lists are parts of one array, so that decoding allocates little.
type layout struct {
	m        *Module
	sections []*[]Inst
	section  section
	insts    []Inst
	from, to int     // the part of insts that has been read, but is not yet in a list
	blocks   []Block // room for the blocks of this function and those after it
	f        *Func   // the open function
	inBlock  bool
}

func newLayout(m *Module, n counts) *layout {
	m.Funcs = make([]Func, 0, n.funcs)
	return &layout{m: m, sections: m.Sections(), insts: make([]Inst, n.insts), blocks: make([]Block, n.blocks)}
}

// next returns the place for the instruction that add will take.
func (l *layout) next() *Inst { return &l.insts[l.to] }

// take returns the pending instructions before end as a list.
func (l *layout) take(end int) []Inst {
	from := l.from
	l.from = end
	if from == end {
		return nil
	}
	return l.insts[from:end:end]
}

func (l *layout) add() error {
	in := l.next()
	if l.f != nil {
		return l.addToFunction(in)
	}
	next := sectionOf(in.Op)
	switch {
	case next == inBlocks:
		return fmt.Errorf("%v is outside a function", in.Op)
	case l.section == inFunctions && mayStandBetween(in.Op), l.section < inFunctions && next == anywhere:
		next = l.section
	case next == inBodies, next == anywhere:
		next = inGlobals
	}
	if next < l.section {
		return fmt.Errorf("%v is out of order: its section has ended", in.Op)
	}
	if next > l.section {
		*l.sections[l.section], l.section = l.take(l.to), next
	}
	if in.Op == spec.OpFunction {
		l.m.Funcs = append(l.m.Funcs, Func{Before: l.take(l.to), Def: *in})
		l.f = &l.m.Funcs[len(l.m.Funcs)-1]
	} else {
		l.to++
	}
	return nil
}

func (l *layout) addToFunction(in *Inst) error {
	switch {
	case in.Op == spec.OpLabel, in.Op == spec.OpFunctionEnd:
		return l.endList(in)
	case in.Op == spec.OpFunction:
		return fmt.Errorf("function %v is not closed", l.f.ID())
	case in.Op == spec.OpFunctionParameter:
		if len(l.f.Blocks) > 0 {
			return fmt.Errorf("%v comes after a label", in.Op)
		}
	case sectionOf(in.Op) < inFunctions:
		return fmt.Errorf("%v is inside function %v", in.Op, l.f.ID())
	case !l.inBlock && !mayStandBetween(in.Op):
		return fmt.Errorf("%v is outside a block", in.Op)
	}
	l.to++
	if l.inBlock && in.Op.IsTerminator() {
		l.endBlock()
	}
	return nil
}

func (l *layout) endBlock() {
	l.f.Blocks[len(l.f.Blocks)-1].Insts, l.inBlock = l.take(l.to), false
}

// endList handles a label or the end of a function.
func (l *layout) endList(in *Inst) error {
	if len(in.Operands) > 0 {
		return fmt.Errorf("%v has too many operands", in.Op)
	}
	if l.inBlock {
		l.endBlock() // Check decides whether the last instruction can be a terminator
	}
	n := len(l.f.Blocks)
	for end := l.to; n == 0 && end > l.from; end-- {
		if l.insts[end-1].Op == spec.OpFunctionParameter {
			l.f.Params = l.take(end)
		}
	}
	if in.Op == spec.OpLabel {
		l.blocks[n].Before, l.blocks[n].Label = l.take(l.to), *in
		l.f.Blocks, l.inBlock = l.blocks[:n+1:n+1], true
	} else {
		l.f.End, l.blocks, l.f = l.take(l.to), l.blocks[n:], nil
	}
	return nil
}

func (l *layout) finish() error {
	switch {
	case l.f != nil:
		return fmt.Errorf("it is cut short inside function %v", l.f.ID())
	case l.section == inFunctions:
		l.m.Funcs[len(l.m.Funcs)-1].After = l.take(l.to)
	default:
		*l.sections[l.section] = l.take(l.to)
	}
	return nil
}
