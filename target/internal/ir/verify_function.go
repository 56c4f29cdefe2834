package ir

import "slices"

// A body is what the verifier knows of the function that it is in.
type body struct {
	function *Function
	params   roster
	blocks   roster
	insts    roster
	blockOf  []*Block // by the index of an instruction
	flow     flowGraph
	edges    []edge // by the index of a block; all zero between phis
}

// An edge is what a phi has to say about one predecessor.
type edge struct {
	missing int
	value   Value
}

func (v *verifier) checkFunction(f *Function) {
	v.checkSymbol(&f.Symbol, f.Sig, len(f.Blocks) > 0)
	v.require(f.Sig != nil && f.Sig.Kind == FuncKind && len(f.Params) == len(f.Sig.Fields), "the parameters do not match the function's type")
	v.body = body{function: f, params: v.params[:0], blocks: v.blocks[:0], insts: v.insts[:0], blockOf: v.blockOf[:0]}
	for i, p := range f.Params {
		v.require(p.Typ == f.Sig.Fields[i], "the parameters do not match the function's type")
		v.require(p.Typ.isData() || len(f.Blocks) == 0, "only an intrinsic can take metadata or a token")
		v.checkAttrs(p.Attrs, p.Typ)
		v.params.add(&p.place)
	}
	v.checkAttrs(f.ResultAttrs, f.Sig.Elem)
	if len(f.Blocks) == 0 {
		return
	}
	for _, b := range f.Blocks {
		v.checkBlock(b)
	}
	for _, b := range f.Blocks {
		v.checkTargets(b)
	}
	v.flow, v.edges = newFlowGraph(f), make([]edge, len(f.Blocks))
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			v.checkUses(in, b)
		}
	}
}

func (v *verifier) checkAttrs(attrs Attrs, t *Type) {
	for i := range attrs {
		switch a := &attrs[i]; {
		case a.Quoted:
		case a.Key == "align":
			v.checkAlign(attrs[i:].Int(a.Key))
		case takesType(a.Key):
			if a.Type == nil || !t.pointsTo(a.Type) {
				v.fail("%s needs a type, and a pointer that fits it", a.Key)
			}
			if a.Key != "elementtype" {
				v.checkSized(a.Type)
			}
		}
	}
}

// checkBlock checks each instruction by itself.
func (v *verifier) checkBlock(b *Block) {
	v.offset = b.offset
	v.require(!v.blocks.has(&b.place), "a block is listed twice")
	v.require(len(b.Insts) > 0, "a block is empty")
	v.blocks.add(&b.place)
	for i, in := range b.Insts {
		v.offset = in.offset
		v.require(!v.insts.has(&in.place), "an instruction is listed twice")
		v.insts.add(&in.place)
		v.blockOf = append(v.blockOf, b)
		v.checkOperation(in)
		v.require(in.Op.IsTerminator() == (i == len(b.Insts)-1), "a block must end in its only terminator")
		switch in.Op {
		case OpPhi:
			v.require(i == 0 || b.Insts[i-1].Op == OpPhi, "a phi must come before the other instructions of its block")
		case OpRet:
			returned := Void
			if len(in.Operands) > 0 {
				returned = in.Operands[0].Type()
			}
			if want := v.function.Sig.Elem; returned != want {
				v.fail("ret has %s, but the function returns %s", shorten(returned.String()), shorten(want.String()))
			}
		}
	}
}

// checkOperation checks the types of an instruction or a constant expression.
func (v *verifier) checkOperation(in *Inst) {
	if !v.parsed {
		t, err := v.Types.ResultType(in)
		if err != nil {
			v.fail("%v", err)
		}
		if t != in.Typ {
			v.fail("%s gives %s, not %s", in.Op, t, in.Typ)
		}
	}
	v.checkAlign(in.Align)
	switch in.Op {
	case OpAlloca, OpGetElementPtr:
		v.checkSized(in.Elem)
	case OpLoad:
		v.checkSized(in.Typ)
	case OpStore:
		v.checkSized(in.Operands[0].Type())
	case OpCall, OpCallBr:
		v.checkAttrs(in.Call.ResultAttrs, in.Typ)
		for i, arg := range in.Args() {
			v.checkAttrs(in.ArgAttrs(i), arg.Type())
		}
	}
}

// checkTargets makes sure that the labels in a block are those of the function.
func (v *verifier) checkTargets(b *Block) {
	for _, in := range b.Insts {
		if in.Op != OpPhi && !in.Op.IsTerminator() {
			continue
		}
		v.offset = in.offset
		for _, operand := range in.Operands {
			if operand.Type() == Label {
				target, ok := operand.(*Block)
				v.require(ok && v.blocks.has(&target.place), "a label is not that of a block in this function")
				v.require(in.Op == OpPhi || target != v.function.Blocks[0], "nothing can branch to the entry block")
			}
		}
	}
}

func (v *verifier) checkUses(in *Inst, b *Block) {
	v.offset = in.offset
	v.nodes.addAttached(in.Meta)
	for _, record := range in.Records {
		v.require(isRecord(record.Kind) && in.Op != OpPhi, "a debug record is malformed, or comes before a phi")
		v.checkLocalNode(record)
	}
	if in.Op == OpPhi {
		v.checkPhi(in, b)
		return
	}
	for i, operand := range in.Operands {
		switch operand := operand.(type) {
		case *Asm:
			v.require(in.Call != nil && i == 0, "inline assembly can only be called")
		case *Block:
		default:
			v.checkUse(operand, in, b)
		}
	}
	if in.Op == OpCall {
		for _, bundle := range in.Call.Bundles {
			for _, operand := range bundle.Operands {
				v.checkUse(operand, in, b)
			}
		}
	}
}

// checkUse checks that a value is there for the user, an instruction of the block.
func (v *verifier) checkUse(value Value, user *Inst, b *Block) {
	switch value := value.(type) {
	case *Inst:
		v.require(v.insts.has(&value.place), "an operand is an instruction that is not in this function")
		home := v.blockOf[value.index]
		if !v.flow.dominates(home, b) || home == b && value.index >= user.index && b.index < v.flow.reachable {
			v.fail("the result of %s is used where it may not have been computed", value.Op)
		}
	case *Param:
		v.require(v.params.has(&value.place), "an operand is a parameter of another function")
	case MetaString:
	case *Node:
		if value.isLocal() {
			v.checkLocalNode(value)
		} else {
			v.nodes.add(value)
		}
	default:
		v.checkConstant(value, 0)
	}
}

// checkLocalNode lets a value have left the function: it is then printed as poison.
func (v *verifier) checkLocalNode(n *Node) {
	v.require(n.Kind != Wrapper || len(n.Elems) == 1, "a wrapper holds one value")
	for _, elem := range n.Elems {
		switch elem := elem.(type) {
		case *Inst, *Param:
		case *Node:
			v.require(isRecord(n.Kind) && !isRecord(elem.Kind), "a DIArgList holds only values")
			v.checkUse(elem, nil, nil)
		default:
			v.checkConstant(elem, 0)
		}
	}
}

func (v *verifier) checkPhi(phi *Inst, b *Block) {
	const mismatch = "a phi needs one value for each edge into its block"
	preds := v.flow.preds[b.index]
	v.require(len(phi.Operands) == 2*len(preds), mismatch)
	for _, pred := range preds {
		v.edges[pred].missing++
	}
	for value, from := range phi.Incoming() {
		v.checkUse(value, from.Terminator(), from)
		e := &v.edges[from.index]
		v.require(e.missing > 0, mismatch)
		v.require(e.value == nil || sameValue(e.value, value), "a phi has different values for one block")
		e.missing, e.value = e.missing-1, value
		if e.missing == 0 {
			e.value = nil
		}
	}
}

// sameValue compares verified values: constants by how they are written, the rest by identity.
func sameValue(a, b Value) bool {
	x, _ := a.(*Const)
	y, _ := b.(*Const)
	if x == nil || y == nil {
		return a == b
	}
	if x.Kind != y.Kind || x.Typ != y.Typ || x.Bits != y.Bits || x.Bytes != y.Bytes || x.Wide != nil && x.Wide.Cmp(y.Wide) != 0 ||
		x.Expr != nil && (x.Expr.Op != y.Expr.Op || x.Expr.Pred != y.Expr.Pred || x.Expr.Elem != y.Expr.Elem) {
		return false
	}
	return slices.EqualFunc(x.Parts(), y.Parts(), sameValue)
}
