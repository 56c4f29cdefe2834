package ircode

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

func (w *writer) writeBody(f *ir.Function) {
	first := w.next
	for _, param := range f.Params {
		w.define(param)
	}
	w.end(bodyBlocks, uint64(len(f.Blocks)))
	for in := range f.Instructions() {
		w.numberConstants(in)
	}
	own := slices.Clone(w.constants)
	w.writeConstants()

	start := w.next
	for i, b := range f.Blocks {
		w.values[b] = uint64(i)
		for _, in := range b.Insts {
			if in.Typ != ir.Void {
				w.define(in)
			}
		}
	}
	w.next = start
	for in := range f.Instructions() {
		w.instruction(in)
		w.next += bit(in.Typ != ir.Void)
	}
	w.describeBody(f)

	// The next function numbers its own from the same place.
	for _, c := range own {
		key, _ := scalarOf(c.value)
		delete(w.scalars, key)
		delete(w.values, c.value)
	}
	w.next = first
}

// describeBody writes the names and the attachments of a function, and forgets the numbers of its values.
func (w *writer) describeBody(f *ir.Function) {
	w.out.Block(nameBlock, func() {
		name := func(code uint64, v ir.Value, name string) {
			if name != "" {
				w.put(w.values[v])
				w.text(code, name)
			}
			delete(w.values, v)
		}
		for _, param := range f.Params {
			name(nameOfValue, param, param.Name)
		}
		for _, b := range f.Blocks {
			name(nameOfBlock, b, b.Name)
			for _, in := range b.Insts {
				name(nameOfValue, in, in.Name)
			}
		}
	})
	w.out.Block(attachmentBlock, func() {
		w.attach(bodyAttachment, f.Meta)
		var i uint64
		for in := range f.Instructions() {
			w.attach(bodyAttachment, in.Meta, i)
			i++
		}
	})
}

func (w *writer) numberConstants(in *ir.Inst) {
	number := func(operands []ir.Value) {
		for _, operand := range operands {
			switch operand.(type) {
			case *ir.Const:
				w.constant(operand)
			case *ir.Asm:
				w.constants = append(w.constants, pendingConstant{operand, in.Elem})
				w.define(operand)
			}
		}
	}
	if number(in.Operands); in.Op == ir.OpAlloca {
		w.constant(countOf(in))
	}
	if in.Call != nil {
		for _, bundle := range in.Call.Bundles {
			number(bundle.Operands)
		}
	}
}

func countOf(alloca *ir.Inst) ir.Value {
	if len(alloca.Operands) > 0 {
		return alloca.Operands[0]
	}
	return ir.NewInt(ir.I32, 1)
}

func (w *writer) absolute(v ir.Value) uint64 {
	number, isKnown := w.numberOf(v)
	if !isKnown {
		decline("a value is not in its function")
	}
	return number
}

func (w *writer) relative(v ir.Value) uint64 {
	if v.Type() == ir.Metadata {
		return uint64(uint32(w.next - w.metadata[unwrap(v)]))
	}
	return uint64(uint32(w.next - w.absolute(v)))
}

// putValues puts each with its type, if it is still to come.
func (w *writer) putValues(values ...ir.Value) {
	for _, v := range values {
		number := w.absolute(v)
		if w.put(uint64(uint32(w.next - number))); number >= w.next {
			w.put(w.typ(v.Type()))
		}
	}
}

// putPair puts two values, of which the first tells the type of the second.
func (w *writer) putPair(pair []ir.Value) {
	w.putValues(pair[0])
	w.put(w.relative(pair[1]))
}

func (w *writer) instruction(in *ir.Inst) {
	if in.Records != nil {
		decline("debug information")
	}
	// LLVM's reader wants the type of every value in the table.
	w.typ(in.Typ)
	switch operands := in.Operands; {
	case in.Op.IsBinary():
		w.putPair(operands)
		w.put(binaryCode(in.Op))
		w.endWithFlags(instBinary, in)
	case in.Op.IsCast():
		w.putValues(operands...)
		w.put(w.typ(in.Typ), codeOf(castOps[:], in.Op))
		w.endWithFlags(instCast, in)
	case in.Op == ir.OpFNeg:
		w.putValues(operands...)
		w.put(0)
		w.endWithFlags(instFNeg, in)
	case in.Op == ir.OpICmp, in.Op == ir.OpFCmp:
		w.putPair(operands)
		w.put(codeOf(predicates[:], in.Pred))
		w.endWithFlags(instCompare, in)
	case in.Op == ir.OpSelect:
		w.putPair(operands[1:])
		w.putValues(operands[0])
		w.endWithFlags(instSelect, in)
	case in.Op == ir.OpPhi:
		w.put(w.typ(in.Typ))
		for v, b := range in.Incoming() {
			w.put(signed(int64(w.next-w.absolute(v))), w.absolute(b))
		}
		w.endWithFlags(instPhi, in)
	case in.Op == ir.OpCall:
		w.call(in)
	case in.Op >= ir.OpAlloca:
		w.access(in)
	default:
		w.flagless(in)
	}
}

func (w *writer) flagless(in *ir.Inst) {
	switch operands := in.Operands; in.Op {
	case ir.OpBr:
		if len(operands) == 1 {
			w.end(instBr, w.absolute(operands[0]))
		} else {
			w.end(instBr, w.absolute(operands[1]), w.absolute(operands[2]), w.relative(operands[0]))
		}
	case ir.OpSwitch:
		w.put(w.typ(operands[0].Type()), w.relative(operands[0]))
		w.end(instSwitch, xslices.Map(operands[1:], w.absolute)...)
	case ir.OpInsertElement, ir.OpShuffleVector:
		w.putPair(operands)
		w.putValues(operands[2])
		w.end(flaglessCodes[in.Op])
	case ir.OpVAArg:
		w.end(instVAArg, w.typ(operands[0].Type()), w.relative(operands[0]), w.typ(in.Typ))
	default:
		w.putValues(operands...)
		w.end(known(flaglessCodes[:], uint64(in.Op), "opcode"), xslices.Convert[uint64](in.Indices)...)
	}
}

var flaglessCodes = [...]uint64{
	ir.OpRet: instRet, ir.OpUnreachable: instUnreachable, ir.OpFreeze: instFreeze, ir.OpExtractElement: instExtractElement, ir.OpInsertElement: instInsertElement,
	ir.OpShuffleVector: instShuffle, ir.OpExtractValue: instExtractValue, ir.OpInsertValue: instInsertValue,
}

// access writes an instruction that has to do with memory.
func (w *writer) access(in *ir.Inst) {
	operands, align, volatile := in.Operands, exponent(in.Align), bit(in.Flags.Has(ir.Volatile))
	var atomic []uint64
	if in.Ordering != ir.NotAtomic {
		atomic = []uint64{codeOf(orderings[:], in.Ordering), w.scopes.number(in.Scope)}
	}
	switch in.Op {
	case ir.OpAlloca:
		if align >= 32 {
			decline("a large alignment")
		}
		count := countOf(in)
		if w.put(w.typ(in.Elem), w.typ(count.Type()), w.absolute(count), align|allocaHasType); in.Typ.Space != w.Layout.AllocaSpace {
			w.put(uint64(in.Typ.Space))
		}
		w.end(instAlloca)
	case ir.OpGetElementPtr:
		w.put(w.flagsCode(in), w.typ(in.Elem))
		w.putValues(operands...)
		w.end(instGEP)
	case ir.OpLoad:
		w.putValues(operands...)
		w.put(w.typ(in.Typ), align, volatile)
		w.end([...]uint64{instLoad, instAtomicLoad}[bit(atomic != nil)], atomic...)
	case ir.OpStore:
		w.putValues(operands[1], operands[0])
		w.put(align, volatile)
		w.end([...]uint64{instStore, instAtomicStore}[bit(atomic != nil)], atomic...)
	case ir.OpFence:
		w.end(instFence, atomic...)
	case ir.OpCmpXchg:
		w.putValues(operands[0])
		w.putPair(operands[1:])
		w.end(instCmpXchg, volatile, atomic[0], atomic[1], codeOf(orderings[:], in.FailOrdering), bit(in.Flags.Has(ir.Weak)), align)
	case ir.OpAtomicRMW:
		w.putValues(operands...)
		w.end(instAtomicRMW, codeOf(rmwOps[:], in.RMW), volatile, atomic[0], atomic[1], align)
	default:
		decline("%s", in.Op)
	}
}

func (w *writer) call(in *ir.Inst) {
	site := in.Call
	for _, bundle := range site.Bundles {
		w.put(w.tags.number(bundle.Tag))
		w.putValues(bundle.Operands...)
		w.end(bodyBundle)
	}
	has := func(flags ir.Flags) uint64 { return bit(in.Flags&flags != 0) }
	w.put(w.list(site.Attrs, site.ResultAttrs, site.ArgAttrs), codeOf(conventions[:], site.Conv)<<1|callHasType|
		has(ir.Tail|ir.MustTail)*callTail|has(ir.MustTail)*callMustTail|has(ir.NoTail)*callNoTail|has(ir.Fast)*callFastMath)
	if in.Flags&ir.Fast != 0 {
		w.put(w.flagsCode(in))
	}
	w.put(w.typ(in.Elem))
	w.putValues(in.Operands[0])
	fixed := len(in.Elem.Fields)
	for _, arg := range in.Args()[:fixed] {
		w.put(w.relative(arg))
	}
	w.putValues(in.Args()[fixed:]...)
	w.end(instCall)
}
