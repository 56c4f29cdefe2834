package ir

import (
	"fmt"
	"slices"
)

// ResultType checks that an instruction's operands and fields fit its opcode, and returns the type
// of its result. Of a cast, load, alloca, phi or va_arg, only Typ can say what that is.
func (ts *Types) ResultType(in *Inst) (*Type, error) {
	if in.Op == 0 || int(in.Op) >= len(ops) {
		return nil, fmt.Errorf("there is no opcode %d", in.Op)
	}
	op := &ops[in.Op]
	if stray := in.Flags &^ op.flags; stray != 0 {
		return nil, fmt.Errorf("%s cannot be%s", in.Op, appendFlags(nil, stray))
	}
	var first [3]*Type
	for i, operand := range in.Operands {
		if operand == nil || operand.Type() == nil {
			return nil, fmt.Errorf("%s lacks operand %d, or its type", in.Op, i)
		}
		if i < len(first) {
			first[i] = operand.Type()
		}
	}
	if n := len(in.Operands); op.least <= n && n <= op.most {
		if t := ts.result(in, first[0], first[1], first[2]); t != nil {
			if in.Flags&Fast != 0 && in.Op != OpFCmp && !takesFastMath(t) {
				return nil, fmt.Errorf("%s of type %s cannot have fast-math flags", in.Op, t)
			}
			return t, nil
		}
	}
	return nil, misfit(in)
}

func misfit(in *Inst) error {
	// A phi would repeat its type, however long, for each operand.
	const shown = 8
	types := TypesOf(in.Operands[:min(shown, len(in.Operands))])
	got := fmt.Sprintf("(%s)", appendTypes(nil, types))
	if in.Elem != nil {
		got += " for " + in.Elem.String()
	} else if in.Typ != nil {
		got += " for " + in.Typ.String()
	}
	return fmt.Errorf("%s needs %s, but has %s", in.Op, ops[in.Op].needs, shorten(got))
}

// takesFastMath looks only one level into an aggregate, since the types may not be verified yet.
func takesFastMath(t *Type) bool {
	if t.IsAggregate() && t.Members() > 0 {
		t = t.Member(0)
	}
	return t.Kind == ArrayKind || t.Scalar().Kind == FloatKind
}

func when(fits bool, t *Type) *Type {
	if fits {
		return t
	}
	return nil
}

// result returns nil if the instruction is ill-typed. a, b and c are the types of its first operands.
func (ts *Types) result(in *Inst, a, b, c *Type) *Type {
	switch op := in.Op; {
	case op.IsBinary() && op < OpFAdd:
		return when(a == b && a.Scalar().Kind == IntKind, a)
	case op.IsBinary():
		return when(a == b && a.Scalar().Kind == FloatKind, a)
	case op.IsCast():
		return when(in.Typ != nil && castFits(op, a, in.Typ), in.Typ)
	}
	switch in.Op {
	case OpRet:
		return when(a == nil || a.isData(), Void)
	case OpBr:
		return when(a == Label && b == nil || a == I1 && b == Label && c == Label, Void)
	case OpSwitch:
		return when(a.Kind == IntKind && pairsFit(in.Operands, a) && casesDiffer(in), Void)
	case OpUnreachable:
		return Void
	case OpOpaque:
		return when(len(in.Text) == len(in.Operands)+1, in.Typ)
	case OpFNeg:
		return when(a.Scalar().Kind == FloatKind, a)
	case OpFreeze:
		return when(a.isData(), a)
	case OpICmp:
		kind := a.Scalar().Kind
		return when(a == b && (kind == IntKind || kind == PointerKind) && EQ <= in.Pred && in.Pred <= SLE, ts.WithScalar(a, I1))
	case OpFCmp:
		return when(a == b && a.Scalar().Kind == FloatKind && FFalse <= in.Pred && in.Pred <= FTrue, ts.WithScalar(a, I1))
	case OpSelect:
		return when(b == c && b.isData() && (a == I1 || a.Scalar() == I1 && sameShape(a, b)), b)
	case OpPhi:
		return when(in.Typ.isData() && pairsFit(in.Operands, in.Typ), in.Typ)
	case OpCall:
		return callResult(in)
	case OpCallBr:
		t := callResult(in)
		isOther := func(v Value) bool { return v.Type() != Label }
		return when(t != nil && len(in.labels()) > 0 && !slices.ContainsFunc(in.labels(), isOther), t)
	case OpVAArg:
		return when(a.Kind == PointerKind && in.Typ.isData(), in.Typ)
	case OpExtractElement:
		return when(a.Kind == VectorKind && b.Kind == IntKind, a.Elem)
	case OpInsertElement:
		return when(a.Kind == VectorKind && b == a.Elem && c.Kind == IntKind, a)
	case OpShuffleVector:
		if a != b || a.Kind != VectorKind || c.Kind != VectorKind || c.Elem != I32 || !maskFits(in.Operands[2], 2*a.Len) {
			return nil
		}
		return ts.Vector(c.Len, a.Elem)
	case OpExtractValue:
		return memberAt(a, in.Indices)
	case OpInsertValue:
		return when(memberAt(a, in.Indices) == b, a)
	case OpGetElementPtr:
		return ts.addressResult(in)
	}
	return ts.memoryResult(in, a, b, c)
}

func (ts *Types) memoryResult(in *Inst, a, b, c *Type) *Type {
	switch in.Op {
	case OpAlloca:
		return when(in.Elem.isData() && in.Typ.pointsTo(in.Elem) && (a == nil || a.Kind == IntKind), in.Typ)
	case OpLoad:
		return when(accessFits(in, a, in.Typ, Release), in.Typ)
	case OpStore:
		return when(accessFits(in, b, a, Acquire), Void)
	case OpFence:
		return when(in.Ordering >= Acquire, Void)
	case OpCmpXchg:
		ordered := in.Ordering >= Monotonic && slices.Contains([]Ordering{Monotonic, Acquire, SeqCst}, in.FailOrdering)
		return when(ordered && a.pointsTo(b) && b == c && (b.Kind == IntKind || b.Kind == PointerKind), ts.Struct([]*Type{b, I1}, false))
	}
	fits := in.RMW == RMWXchg && b.isScalar() ||
		RMWXchg < in.RMW && in.RMW < RMWFAdd && b.Kind == IntKind ||
		in.RMW >= RMWFAdd && b.Scalar().Kind == FloatKind
	return when(fits && a.pointsTo(b) && in.Ordering >= Monotonic, b)
}

func accessFits(in *Inst, pointer, value *Type, unsuited Ordering) bool {
	return value.isData() && pointer.pointsTo(value) &&
		(in.Ordering == NotAtomic || in.Ordering != unsuited && in.Ordering != AcqRel && in.Align > 0 && value.Scalar().isScalar())
}

func sameShape(a, b *Type) bool {
	return (a.Kind == VectorKind) == (b.Kind == VectorKind) && (a.Kind != VectorKind || a.Len == b.Len)
}

func castFits(op Op, source, result *Type) bool {
	from, to := source.Scalar(), result.Scalar()
	is := func(fromKind, toKind TypeKind) bool {
		return from.Kind == fromKind && to.Kind == toKind && sameShape(source, result)
	}
	switch op {
	case OpTrunc:
		return is(IntKind, IntKind) && from.Bits > to.Bits
	case OpZExt, OpSExt:
		return is(IntKind, IntKind) && from.Bits < to.Bits
	case OpFPTrunc:
		return is(FloatKind, FloatKind) && from.Bits > to.Bits
	case OpFPExt:
		return is(FloatKind, FloatKind) && from.Bits < to.Bits
	case OpFPToUI, OpFPToSI:
		return is(FloatKind, IntKind)
	case OpUIToFP, OpSIToFP:
		return is(IntKind, FloatKind)
	case OpPtrToInt, OpPtrToAddr:
		return is(PointerKind, IntKind)
	case OpIntToPtr:
		return is(IntKind, PointerKind)
	case OpAddrSpaceCast:
		return is(PointerKind, PointerKind) && from.Space != to.Space
	}
	fromCount, toCount := int64(max(1, source.Len)), int64(max(1, result.Len))
	if from.Kind == PointerKind && to.Kind == PointerKind {
		return from.Space == to.Space && fromCount == toCount
	}
	return from.Bits > 0 && fromCount*int64(from.Bits) == toCount*int64(to.Bits) || from == to && from.Kind == TargetKind
}

// pairsFit reports operands that alternate between a type and labels.
func pairsFit(operands []Value, t *Type) bool {
	for i := 0; i < len(operands); i += 2 {
		if i+1 == len(operands) || operands[i].Type() != t || operands[i+1].Type() != Label {
			return false
		}
	}
	return true
}

func casesDiffer(in *Inst) bool {
	type key struct {
		bits uint64
		wide string
	}
	seen := map[key]bool{}
	for i := 2; i < len(in.Operands); i += 2 {
		c, ok := in.Operands[i].(*Const)
		if !ok || c.Kind != ConstInt {
			return false
		}
		k := key{bits: c.Bits}
		if c.Wide != nil {
			k.wide = c.Wide.Text(16)
		}
		seen[k] = true
	}
	return len(seen) == len(in.Operands)/2-1
}

func callResult(in *Inst) *Type {
	sig := in.Elem
	if in.Call == nil || sig == nil || sig.Kind != FuncKind || !in.Operands[0].Type().pointsTo(sig) {
		return nil
	}
	args := in.Args()
	if len(args) < len(sig.Fields) || len(args) > len(sig.Fields) && !sig.Variadic {
		return nil
	}
	for i, arg := range args {
		if i < len(sig.Fields) && arg.Type() != sig.Fields[i] || i >= len(sig.Fields) && !arg.Type().isData() {
			return nil
		}
	}
	return sig.Elem
}

func maskFits(mask Value, limit int) bool {
	c, ok := mask.(*Const)
	if !ok || c.Kind == ConstExpr {
		return false
	}
	return !slices.ContainsFunc(c.Elems, func(elem Value) bool {
		lane, ok := elem.(*Const)
		return !ok || lane.Kind == ConstExpr || lane.Bits >= uint64(limit)
	})
}

func memberAt(t *Type, indices []int) *Type {
	for _, i := range indices {
		if !t.IsAggregate() || i < 0 || i >= t.Members() {
			return nil
		}
		t = t.Member(i)
	}
	return when(len(indices) > 0, t)
}

func (ts *Types) addressResult(in *Inst) *Type {
	shape, reached := in.Operands[0].Type(), in.Elem
	pointer := shape.Scalar()
	if !reached.isData() || !pointer.pointsTo(reached) {
		return nil
	}
	for i, index := range in.Operands[1:] {
		t := index.Type()
		if t.Kind == VectorKind && shape.Kind != VectorKind {
			shape = t
		}
		if t.Scalar().Kind != IntKind || t.Kind == VectorKind && t.Len != shape.Len {
			return nil
		}
		switch {
		case i == 0:
		case reached.Kind == ArrayKind || reached.Kind == VectorKind:
			reached = reached.Elem
		case reached.Kind == StructKind && t.Scalar() == I32:
			field, ok := FieldIndex(index)
			if !ok || field >= len(reached.Fields) {
				return nil
			}
			reached = reached.Fields[field]
		default:
			return nil
		}
	}
	return ts.WithScalar(shape, ts.PointerTo(reached, pointer.Space))
}

// FieldIndex returns the field of a struct that an index of getelementptr picks: the index is a
// constant, or a vector with that constant in every element.
func FieldIndex(index Value) (field int, ok bool) {
	if c, ok := index.(*Const); ok && c.Typ.Kind == VectorKind && c.Typ.Len > 0 {
		index = c.Member(0)
		first, _ := IntValue(index)
		for _, elem := range c.Elems {
			if n, ok := IntValue(elem); !ok || n != first {
				return 0, false
			}
		}
	}
	n, ok := IntValue(index)
	return int(n), ok && n >= 0
}
