package pointers

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// A function is one that is being rewritten.
type function struct {
	*builder
	// start has what is computed once, on entry.
	start   *builder
	allocas []*ir.Inst
	// pointers and values have what stands for the old results.
	pointers       map[ir.Value]pointer
	values         map[ir.Value]ir.Value
	extents, bases map[*object]ir.Value
}

func (l *lowering) rewrite(fn *ir.Function) {
	f := &function{
		builder: &builder{lowering: l}, start: &builder{lowering: l, block: &ir.Block{}},
		pointers: map[ir.Value]pointer{}, values: map[ir.Value]ir.Value{}, extents: map[*object]ir.Value{}, bases: map[*object]ir.Value{},
	}
	var params []*ir.Param
	for _, param := range fn.Params {
		params = append(params, f.parameters(param)...)
	}
	fn.Params = params
	for _, phi := range f.rebuild(fn, f.instruction) {
		f.completePhi(phi)
	}
	fn.Prepend(slices.Concat(f.allocas, f.start.block.Insts))
}

// parameters returns what takes the place of one. A pointer comes as its index, after its tag if it needs one.
func (f *function) parameters(old *ir.Param) (list []*ir.Param) {
	t := f.plain(old.Typ)
	if t == old.Typ {
		return []*ir.Param{old}
	}
	param := &ir.Param{Name: old.Name, Typ: t}
	if !isTraced(old.Typ) {
		f.define(old, param)
		return []*ir.Param{param}
	}
	p := f.startOf(f.originOf(old))
	if p.hasTag() {
		list = []*ir.Param{{Typ: ir.I32}}
		p.tag = list[0]
	}
	param.Typ, p.index, p.shift = p.index.Type(), param, p.zeros
	f.pointers[old] = p
	return append(list, param)
}

// arguments is the other side of parameters.
func (f *function) arguments(old []ir.Value) (list []ir.Value) {
	for _, v := range old {
		if !isTraced(v.Type()) {
			list = append(list, f.value(v))
			continue
		}
		p := f.pointer(v)
		if p.hasTag() {
			list = append(list, p.tag)
		}
		list = append(list, f.inUnits(p, p.zeros))
	}
	return list
}

func (f *function) pointer(v ir.Value) pointer {
	if p, known := f.pointers[v]; known {
		return p
	}
	return f.startOf(f.originOf(v))
}

// value returns what stands for an operand, which for a pointer is its address.
func (f *function) value(v ir.Value) ir.Value {
	if replaced := f.values[v]; replaced != nil {
		return replaced
	}
	if isTraced(v.Type()) {
		return f.addressOf(f.pointer(v))
	}
	if c, ok := v.(*ir.Const); ok && f.plain(c.Typ) != c.Typ {
		return ir.NewZero(f.plain(c.Typ)) // or it was undefined, as all else has been spelt out
	}
	return v
}

// define is the inverse of value.
func (f *function) define(old, v ir.Value) {
	f.values[old] = v
	if isTraced(old.Type()) {
		f.pointers[old] = pointer{origin: f.originOf(old), tag: number(ir.I32, 0), index: v}
	}
}

func (f *function) instruction(in *ir.Inst) {
	if p, _ := accessed(in); p != nil {
		f.access(in, f.pointer(p))
		return
	}
	switch {
	case in.Op == ir.OpAlloca:
	case in.Op == ir.OpPhi:
		f.startPhi(in)
	case derives(in):
		f.pointers[in] = f.derive(in)
	case in.Op == ir.OpICmp && isTraced(in.Operands[0].Type()):
		f.define(in, f.comparePointers(in))
	case in.Op == ir.OpOpaque && in.Text[0] == precedes:
		f.define(in, f.precedes(f.pointer(in.Operands[0]), f.pointer(in.Operands[1])))
	case in.Op == ir.OpCall:
		f.call(in)
	case in.Op.IsCast() && (in.Typ.Scalar().Kind == ir.PointerKind || in.Operands[0].Type().Scalar().Kind == ir.PointerKind):
		f.cast(in)
	default:
		if in.Op == ir.OpSub {
			f.checkDifference(in)
		}
		f.pass(in, in.Operands)
	}
}

// pass keeps an instruction that treats a pointer as any other value.
func (f *function) pass(in *ir.Inst, operands []ir.Value) *ir.Inst {
	for i, operand := range operands {
		operands[i] = f.value(operand)
	}
	if t := f.plain(in.Typ); t != in.Typ {
		changed := *in
		changed.Typ = t
		f.define(in, &changed)
		in = &changed
	}
	return f.keep(in)
}

func (f *function) cast(in *ir.Inst) {
	from, to := in.Operands[0].Type(), f.plain(in.Typ)
	switch v := f.value(in.Operands[0]); {
	case f.plain(from).Scalar().Kind == ir.PointerKind || to.Scalar().Kind == ir.PointerKind:
		f.refuse("takes the address of an argument where it lies, which is a fault in tricc")
	case in.Op == ir.OpBitCast:
		f.define(in, f.bitcast(v, to))
	default:
		f.define(in, f.resize(v, to, false))
	}
}

func (f *function) checkDifference(sub *ir.Inst) {
	var origins []*origin
	for _, operand := range sub.Operands {
		if in := ir.Definition(operand); in != nil && (in.Op == ir.OpPtrToInt || in.Op == ir.OpPtrToAddr) && isTraced(in.Operands[0].Type()) {
			origins = append(origins, f.originOf(in.Operands[0]))
		}
	}
	if len(origins) == 2 {
		f.checkComparable(origins[0], origins[1])
	}
}

func (f *function) call(in *ir.Inst) {
	callee, isDirect := in.Operands[0].(*ir.Function)
	switch sig := f.plainSignature(in.Elem); {
	case !isDirect:
		if _, isAssembly := in.Operands[0].(*ir.Asm); isAssembly {
			f.refuse("has inline assembly, which Vulkan cannot run; write it in the source's language")
		}
		f.refuse("calls through a pointer, and Vulkan has no pointers to functions; choose among them with a switch")
	case sig == in.Elem && len(pointersIn(in)) == 0:
		f.pass(in, in.Args())
	case passesOrigins(in):
		args := f.arguments(in.Args())
		in.Operands = append(in.Operands[:1], args...)
		call := f.pass(in, nil)
		call.Elem, call.Call = f.Types.Func(sig.Elem, ir.TypesOf(args), false), &ir.CallSite{Conv: in.Call.Conv, Attrs: in.Call.Attrs}
	case callee.Blocks != nil:
		call := f.pass(in, in.Args())
		call.Elem, call.Call = sig, &ir.CallSite{Conv: in.Call.Conv, Attrs: in.Call.Attrs}
	case callee.Name == spaceOf:
		f.define(in, f.spaceOf(f.pointer(in.Args()[0])))
	case strings.HasPrefix(callee.Name, arrayLength) && f.objectOf[in.Args()[0]] != nil && in.Args()[0].Type() == callee.Sig.Fields[0]:
		f.define(in, f.length(f.objectOf[in.Args()[0]], in.Args()[0].(*ir.Global).Elem.Elem))
	default:
		f.refuse("calls %s, which is not defined for Vulkan; link a file that defines it", builtins.SourceName(callee.Name))
	}
}

func (f *function) startPhi(in *ir.Inst) {
	if !isTraced(in.Typ) {
		f.pass(in, nil)
		return
	}
	p := f.startOf(f.originOf(in))
	if p.hasTag() {
		p.tag = f.emit(ir.OpPhi, ir.I32)
	}
	p.index, p.shift = f.emit(ir.OpPhi, p.index.Type()), p.zeros
	f.pointers[in] = p
}

func (f *function) completePhi(in *ir.Inst) {
	p, isPointer := f.pointers[in]
	if !isPointer {
		for i, operand := range in.Operands {
			in.Operands[i] = f.value(operand)
		}
		f.value(in).(*ir.Inst).Operands = in.Operands
		return
	}
	// Two edges from one block must bring one value.
	brought, index := map[*ir.Block]pointer{}, p.index.(*ir.Inst)
	for v, from := range in.Incoming() {
		q, known := brought[from]
		if !known {
			end := from.Terminator()
			f.block, from.Insts = from, from.Insts[:len(from.Insts)-1]
			q = f.as(f.pointer(v), p.origin)
			q.index = f.inUnits(q, p.shift)
			f.keep(end)
			brought[from] = q
		}
		index.Operands = append(index.Operands, q.index, from)
		if tag, ok := p.tag.(*ir.Inst); ok {
			tag.Operands = append(tag.Operands, q.tag, from)
		}
	}
}
