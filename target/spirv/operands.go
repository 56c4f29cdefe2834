package spirv

import (
	"iter"

	"github.com/tricc/tricc/target/spirv/spec"
)

// Operand is one operand of an instruction.
type Operand struct {
	Kind  spec.Kind
	Words []uint32 // a part of the instruction's Operands
}

// Operands yields the operands that follow the type and the result of in. A pair
// counts as two. Whatever the grammar cannot explain comes last, as one operand
// of kind [spec.KindUnknown].
func (x *Index) Operands(in *Inst) iter.Seq[Operand] {
	return func(yield func(Operand) bool) { x.walk(in, yield) }
}

// Uses yields each id that in refers to, starting with its type. Writing through
// the pointer changes the instruction.
func (x *Index) Uses(in *Inst) iter.Seq[*ID] {
	return func(yield func(*ID) bool) { x.uses(in, yield) }
}

func (x *Index) uses(in *Inst, yield func(*ID) bool) {
	if in.Type != 0 && !yield(&in.Type) {
		return
	}
	x.walk(in, func(o Operand) bool {
		return o.Kind.Category() != spec.CategoryID || yield((*ID)(&o.Words[0]))
	})
}

// A walker matches the words of one instruction against its grammar.
type walker struct {
	words     []uint32
	at        int      // the next word
	set       spec.Set // of an extended instruction
	caseWords int      // the length of the literals of OpSwitch; 0 if unknown
	fault     string
}

// walk returns what is wrong with the operands, or "".
func (x *Index) walk(in *Inst, yield func(Operand) bool) (fault string) {
	w := walker{words: in.Operands}
	info := in.Op.Info()
	if info == nil {
		w.unknown(yield)
		return ""
	}
	// The context is read first, since yield may change the ids that give it.
	if len(in.Operands) > 0 {
		switch in.Op {
		case spec.OpSwitch:
			w.caseWords = numberWords(x.Width(x.Def(in.ID(0)).Type))
		case spec.OpExtInst, spec.OpExtInstWithForwardRefsKHR:
			w.set = x.Set(in.ID(0))
		}
	}
	if w.list(info.Operands, yield) && w.left() > 0 {
		return "has too many operands"
	}
	return w.fault
}

func (w *walker) left() int { return len(w.words) - w.at }

// The other methods of walker report whether the walk goes on.

func (w *walker) list(operands []spec.Operand, yield func(Operand) bool) bool {
	// This comes first, since an unknown enumerant ends the walk early.
	for _, o := range operands[min(w.left(), len(operands)):] {
		if o.Count == spec.One {
			return w.fail("has too few operands")
		}
	}
	for _, o := range operands {
		if o.Count == spec.One && w.left() == 0 {
			return w.fail("has too few operands")
		}
		for more := true; more && w.left() > 0; more = o.Count == spec.Repeated {
			if o.Kind == spec.KindIdRef { // by far the commonest
				more = w.take(o.Kind, 1, yield)
			} else {
				more = w.operand(o.Kind, yield)
			}
			if !more {
				return false
			}
		}
	}
	return true
}

func (w *walker) operand(kind spec.Kind, yield func(Operand) bool) bool {
	switch kind.Category() {
	case spec.CategoryID:
		return w.take(kind, 1, yield)
	case spec.CategoryValueEnum, spec.CategoryBitEnum:
		return w.enumerants(kind, yield)
	}
	word := w.words[w.at]
	switch kind {
	case spec.KindLiteralString:
		n, ended := stringWords(w.words[w.at:])
		if !ended {
			return w.fail("has a string without an end")
		}
		return w.take(kind, n, yield)
	case spec.KindLiteralContextDependentNumber:
		return w.take(kind, w.left(), yield)
	case spec.KindLiteralExtInstInteger:
		return w.take(kind, 1, yield) && w.extended(word, yield)
	case spec.KindLiteralSpecConstantOpInteger:
		return w.take(kind, 1, yield) && w.specConstantOp(word, yield)
	case spec.KindPairLiteralIntegerIdRef:
		if w.caseWords <= 0 {
			return w.unknown(yield)
		}
		return w.take(spec.KindLiteralContextDependentNumber, w.caseWords, yield) && w.take(spec.KindIdRef, 1, yield)
	case spec.KindPairIdRefLiteralInteger:
		return w.take(spec.KindIdRef, 1, yield) && w.take(spec.KindLiteralInteger, 1, yield)
	case spec.KindPairIdRefIdRef:
		return w.list([]spec.Operand{{Kind: spec.KindIdRef}, {Kind: spec.KindIdRef}}, yield)
	}
	return w.take(kind, 1, yield)
}

func (w *walker) enumerants(kind spec.Kind, yield func(Operand) bool) bool {
	word := w.words[w.at]
	if !w.take(kind, 1, yield) {
		return false
	}
	for _, e := range kind.Enumerants(word) {
		// Only in the core grammar can an enumerant bring ids with it. Debug
		// information gives -1 as the storage class of a pointer that has none.
		if e == nil && w.set == spec.SetUnknown {
			return w.unknown(yield)
		}
		if e != nil && !w.list(e.Parameters, yield) {
			return false
		}
	}
	return true
}

// extended takes surplus words as unknown: producers add to the debug sets
// without waiting for the grammar.
func (w *walker) extended(number uint32, yield func(Operand) bool) bool {
	if info := w.set.Instruction(number); info != nil && !w.list(info.Operands, yield) {
		return false
	}
	return w.unknown(yield)
}

func (w *walker) specConstantOp(opcode uint32, yield func(Operand) bool) bool {
	op := spec.Op(opcode)
	switch info := op.Info(); {
	case info == nil || uint32(op) != opcode:
		return w.unknown(yield)
	case !info.HasType || op == spec.OpExtInst || op.Class() == spec.ClassConstantCreation:
		return w.fail("cannot perform " + op.String())
	default:
		return w.list(info.Operands, yield)
	}
}

func (w *walker) take(kind spec.Kind, n int, yield func(Operand) bool) bool {
	if n > w.left() {
		return w.fail("has too few operands")
	}
	w.at += n
	return yield(Operand{kind, w.words[w.at-n : w.at : w.at]})
}

// unknown takes all the remaining words, and ends the walk.
func (w *walker) unknown(yield func(Operand) bool) bool {
	if w.left() > 0 {
		w.take(spec.KindUnknown, w.left(), yield)
	}
	return false
}

func (w *walker) fail(fault string) bool {
	w.fault = fault
	return false
}

// Compact renumbers the ids from 1 in the order of their definitions, and lowers
// the bound to match. The module must pass [Module.CheckKnown].
func (m *Module) Compact() {
	x := m.Index()
	renamed := make([]ID, m.Bound)
	var places []*ID
	next := ID(1)
	for in := range m.All() {
		if in.Result != 0 {
			renamed[in.Result] = next
			places = append(places, &in.Result)
			next++
		}
		// A table has far more members than there should be places. They all come before it.
		if in.Op == spec.OpConstantComposite {
			places = append(places, &in.Type)
			for i, member := range in.Operands {
				in.Operands[i] = uint32(renamed[member])
			}
			continue
		}
		for id := range x.Uses(in) {
			places = append(places, id)
		}
	}
	// Nothing else changes until the walk is over, since it follows ids to read OpSwitch.
	for _, id := range places {
		*id = renamed[*id]
	}
	m.Bound = next
}
