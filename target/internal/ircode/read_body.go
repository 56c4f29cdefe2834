package ircode

import (
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A body is the function that is being read.
type body struct {
	blocks []*ir.Block
	insts  []*ir.Inst
	// ended counts the blocks that are complete, and first is the first instruction of the next.
	ended, first int
	// bundles are for the next call.
	bundles []ir.Bundle
	// spare is the rest of a batch, which is quicker to allocate.
	spare []ir.Inst
}

func (r *reader) readBody(b *bitcode.Block, f *ir.Function) {
	values, metadata := r.values.next(), r.metadata.next()
	r.values.list, r.body = append(r.values.list, f.Args()...), body{}
	for e, rec := range entries(b) {
		switch {
		case e.Block != nil:
			r.bodyBlock(e.Block, f)
		case e.Code == bodyBlocks:
			// Each takes some bits, which bounds what a damaged count can ask for.
			r.blocks = xslices.Make(int(min(rec.next(), 8*uint64(b.Left()))), func(int) *ir.Block { return &ir.Block{} })
		case e.Code == bodyBundle:
			r.bundles = append(r.bundles, ir.Bundle{Tag: r.tags[rec.next()], Operands: r.remaining(rec)})
		default:
			r.add(r.instruction(e.Code, rec))
		}
	}
	if r.ended == 0 || r.ended != len(r.blocks) || r.first != len(r.insts) {
		decline("a body is not whole")
	}
	f.Blocks = r.blocks
	r.values.cut(values)
	r.metadata.cut(metadata)
}

func (r *reader) add(in *ir.Inst) {
	if in.Typ == nil {
		var err error
		if in.Typ, err = r.Types.ResultType(in); err != nil {
			decline("%v", err)
		}
	}
	if in.Typ != ir.Void {
		in = define(&r.values, in)
	}
	if r.insts = append(r.insts, in); in.Op.IsTerminator() {
		end := len(r.insts)
		r.blocks[r.ended].Insts = r.insts[r.first:end:end]
		r.ended, r.first = r.ended+1, end
	}
}

func (r *reader) bodyBlock(b *bitcode.Block, f *ir.Function) {
	switch b.ID {
	case constantBlock:
		r.readConstants(b)
	case metadataBlock:
		r.readMetadata(b)
	case attachmentBlock:
		for _, rec := range entries(b) {
			if len(*rec)%2 == 0 {
				f.Meta = r.attachments(rec)
			} else {
				in := r.insts[rec.next()]
				in.Meta = r.attachments(rec)
			}
		}
	case nameBlock:
		r.readNames(b)
	case useListBlock:
	default:
		decline("block %d of a function", b.ID)
	}
}

func (r *reader) readNames(b *bitcode.Block) {
	for e, rec := range entries(b) {
		id, name := rec.next(), rec.text()
		if e.Code == nameOfBlock {
			r.blocks[id].Name = name
		} else if param, isParam := r.values.list[id].(*ir.Param); isParam {
			param.Name = name
		} else {
			r.values.list[id].(*ir.Inst).Name = name
		}
	}
}

// relative reads the number of a value, which a record counts back from the next to be defined.
func (r *reader) relative(rec *record) uint64 { return uint64(uint32(r.values.next() - rec.next())) }

// valueAt returns a value, which has a type if it is still to come.
func (r *reader) valueAt(id uint64, t *ir.Type) ir.Value {
	v := at[ir.Inst](&r.values, id)
	if id >= r.values.next() {
		v.(*ir.Inst).Typ = t
	}
	return v
}

// valueOf reads a value whose type is known.
func (r *reader) valueOf(t *ir.Type, rec *record) ir.Value { return r.valueAt(r.relative(rec), t) }

// value reads one that is followed by its type if it is still to come.
func (r *reader) value(rec *record) ir.Value {
	id := r.relative(rec)
	if id < r.values.next() {
		return r.values.list[id]
	}
	return r.valueAt(id, r.typ(rec))
}

// pair reads two values of one type.
func (r *reader) pair(rec *record) []ir.Value {
	first := r.value(rec)
	return []ir.Value{first, r.valueOf(first.Type(), rec)}
}

func (r *reader) remaining(rec *record) (values []ir.Value) {
	for values = make([]ir.Value, 0, len(*rec)); len(*rec) > 0; {
		values = append(values, r.value(rec))
	}
	return values
}

func (r *reader) label(rec *record) ir.Value { return r.blocks[rec.next()] }

// instruction leaves out a type that follows from the operands.
func (r *reader) instruction(code uint64, rec *record) *ir.Inst {
	if len(r.spare) == 0 {
		r.spare = make([]ir.Inst, min(8+len(r.insts), 64))
	}
	in := &r.spare[0]
	r.spare = r.spare[1:]
	switch code {
	case instBinary:
		in.Operands = r.pair(rec)
		in.Typ = in.Operands[0].Type()
		in.Op = binaryOp(in.Typ, rec.next())
	case instCast:
		in.Operands, in.Typ, in.Op = []ir.Value{r.value(rec)}, r.typ(rec), castOps[rec.next()]
	case instFNeg:
		in.Op, in.Operands = ir.OpFNeg, []ir.Value{r.value(rec)}
		rec.unused(1) // for other unary operators
	case instCompare:
		if in.Op, in.Operands, in.Pred = ir.OpICmp, r.pair(rec), known(predicates[:], rec.next(), "predicate"); in.Pred >= ir.FFalse {
			in.Op = ir.OpFCmp
		}
	case instSelect:
		choices := r.pair(rec)
		in.Op, in.Operands = ir.OpSelect, []ir.Value{r.value(rec), choices[0], choices[1]}
	case instPhi:
		for in.Op, in.Typ = ir.OpPhi, r.typ(rec); len(*rec) > 1; {
			in.Operands = append(in.Operands, r.valueAt(r.values.next()-uint64(rec.signed()), in.Typ), r.label(rec))
		}
	case instCall:
		r.call(in, rec)
		return in
	case instAlloca, instGEP, instLoad, instAtomicLoad, instStore, instAtomicStore, instCmpXchg, instAtomicRMW, instFence:
		r.access(code, in, rec)
		return in
	default:
		r.flagless(code, in, rec)
		return in
	}
	in.Flags = flagsOf(in.Op, rec.optional())
	return in
}

func (r *reader) flagless(code uint64, in *ir.Inst, rec *record) {
	switch code {
	case instRet:
		in.Op, in.Operands = ir.OpRet, r.remaining(rec)
	case instBr:
		if in.Op, in.Operands = ir.OpBr, []ir.Value{r.label(rec)}; len(*rec) > 0 {
			otherwise := r.label(rec)
			in.Operands = []ir.Value{r.valueOf(ir.I1, rec), in.Operands[0], otherwise}
		}
	case instSwitch:
		for in.Op, in.Operands = ir.OpSwitch, []ir.Value{r.valueOf(r.typ(rec), rec), r.label(rec)}; len(*rec) > 0; {
			in.Operands = append(in.Operands, r.values.list[rec.next()], r.label(rec))
		}
	case instUnreachable:
		in.Op = ir.OpUnreachable
	case instFreeze:
		in.Op, in.Operands = ir.OpFreeze, r.remaining(rec)
	case instExtractElement:
		in.Op, in.Operands = ir.OpExtractElement, r.remaining(rec)
	case instInsertElement:
		vector := r.value(rec)
		in.Op, in.Operands = ir.OpInsertElement, []ir.Value{vector, r.valueOf(vector.Type().Elem, rec), r.value(rec)}
	case instShuffle:
		in.Op, in.Operands = ir.OpShuffleVector, append(r.pair(rec), r.value(rec))
	case instExtractValue:
		in.Op, in.Operands, in.Indices = ir.OpExtractValue, []ir.Value{r.value(rec)}, xslices.Convert[int](rec.rest())
	case instInsertValue:
		in.Op, in.Operands, in.Indices = ir.OpInsertValue, []ir.Value{r.value(rec), r.value(rec)}, xslices.Convert[int](rec.rest())
	case instVAArg:
		in.Op, in.Operands, in.Typ = ir.OpVAArg, []ir.Value{r.valueOf(r.typ(rec), rec)}, r.typ(rec)
	default:
		decline("instruction %d", code)
	}
}

// access reads an instruction that has to do with memory.
func (r *reader) access(code uint64, in *ir.Inst, rec *record) {
	flag := func(f ir.Flags) { in.Flags |= [...]ir.Flags{0, f}[rec.next()] }
	ordering := func() ir.Ordering { return known(orderings[:], rec.next(), "ordering") }
	atomic := func() { in.Ordering, in.Scope = ordering(), r.scopes[rec.next()] }
	switch code {
	case instAlloca:
		r.alloca(in, rec)
	case instGEP:
		in.Op, in.Flags, in.Elem, in.Operands = ir.OpGetElementPtr, flagsOf(ir.OpGetElementPtr, rec.next()), r.typ(rec), r.remaining(rec)
	case instLoad, instAtomicLoad:
		in.Op, in.Operands, in.Typ, in.Align = ir.OpLoad, []ir.Value{r.value(rec)}, r.typ(rec), alignment(rec.next())
		flag(ir.Volatile)
	case instStore, instAtomicStore:
		pointer := r.value(rec)
		in.Op, in.Typ, in.Operands, in.Align = ir.OpStore, ir.Void, []ir.Value{r.value(rec), pointer}, alignment(rec.next())
		flag(ir.Volatile)
	case instCmpXchg:
		in.Op, in.Operands = ir.OpCmpXchg, append([]ir.Value{r.value(rec)}, r.pair(rec)...)
		flag(ir.Volatile)
		atomic()
		in.FailOrdering = ordering()
		flag(ir.Weak)
		in.Align = alignment(rec.next())
	case instAtomicRMW:
		in.Op, in.Operands, in.RMW = ir.OpAtomicRMW, []ir.Value{r.value(rec), r.value(rec)}, rmwOps[rec.next()]
		flag(ir.Volatile)
		atomic()
		in.Align = alignment(rec.next())
	case instFence:
		in.Op = ir.OpFence
	}
	if code == instAtomicLoad || code == instAtomicStore || code == instFence {
		atomic()
	}
}

func (r *reader) alloca(in *ir.Inst, rec *record) {
	in.Op, in.Elem = ir.OpAlloca, r.typ(rec)
	t := r.typ(rec)
	if count := r.valueAt(rec.next(), t); t != ir.I32 || !isOne(count) {
		in.Operands = []ir.Value{count}
	}
	in.Align = alignment(rec.next() ^ allocaHasType)
	at := r.Layout.AllocaSpace
	if len(*rec) > 0 {
		at = space(rec.next())
	}
	in.Typ = r.Types.PointerTo(in.Elem, at)
}

func isOne(v ir.Value) bool {
	n, _ := ir.IntValue(v)
	return n == 1
}

func (r *reader) call(in *ir.Inst, rec *record) {
	attrs, bits := r.lists[rec.next()], rec.next()
	if in.Op = ir.OpCall; bits&callFastMath != 0 {
		in.Flags = flagsOf(in.Op, rec.next())
	}
	switch {
	case bits&callMustTail != 0:
		in.Flags |= ir.MustTail
	case bits&callNoTail != 0:
		in.Flags |= ir.NoTail
	case bits&callTail != 0:
		in.Flags |= ir.Tail
	}
	conv := convention((bits&^(callTail|callMustTail|callNoTail|callFastMath) ^ callHasType) >> 1)
	in.Call, r.bundles = &ir.CallSite{Conv: conv, Attrs: attrs.function, ResultAttrs: attrs.result, ArgAttrs: attrs.params, Bundles: r.bundles}, nil
	in.Elem = r.typ(rec)
	in.Typ, in.Operands = in.Elem.Elem, append(make([]ir.Value, 0, len(*rec)), r.value(rec))
	for _, t := range in.Elem.Fields {
		if t != ir.Metadata {
			in.Operands = append(in.Operands, r.valueOf(t, rec))
		} else if v := r.metadata.list[r.relative(rec)]; v.Type() == ir.Metadata {
			in.Operands = append(in.Operands, v)
		} else {
			in.Operands = append(in.Operands, &ir.Node{Kind: ir.Wrapper, Elems: []ir.Value{v}})
		}
	}
	in.Operands = append(in.Operands, r.remaining(rec)...)
}
