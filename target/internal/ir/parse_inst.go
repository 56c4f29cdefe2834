package ir

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

func (p *parser) instruction() *Inst {
	in := p.insts.new()
	in.Records = p.debugRecords()
	in.place = p.place()
	n, named := p.optionalName(lex.LocalName)
	if named {
		p.expect('=')
	}
	in.Name, in.Op = n.text, p.opcodes[p.word()]
	if in.Op == 0 {
		in.Flags = p.flags(tailFlags)
		in.Op = p.opcodes[p.word()]
	}
	mark := p.valueStack.mark()
	switch {
	case in.Op != 0:
		p.next()
		p.operands(in)
	case p.atNewKeyword():
		p.opaque(in, named)
	default:
		p.expected("an instruction")
	}
	p.finish(in, mark)
	in.Meta = p.instAttachments()
	if in.Typ != Void {
		p.define(&p.locals, n, in, in.offset)
	} else if named {
		p.failAt(int(in.offset), "%s has no result to name", in.Op)
	}
	return in
}

// finish gives an instruction its operands from the stack, and its type.
func (p *parser) finish(in *Inst, mark int) {
	in.Operands = p.keepValues(mark)
	if p.mode&LaxCasts != 0 && in.Op == OpBitCast && castFits(OpAddrSpaceCast, in.Operands[0].Type(), in.Typ) {
		in.Op = OpAddrSpaceCast
	}
	t, err := p.types.ResultType(in)
	if err != nil {
		p.failAt(int(in.offset), "%v", err)
	}
	in.Typ = t
}

func (p *parser) flags(allowed Flags) (flags Flags) {
	for allowed != 0 && p.tok.Kind == lex.Word {
		flag := flagNamed(p.tok.Text, allowed)
		if flag == 0 {
			break
		}
		flags |= flag
		p.next()
	}
	return flags
}

func flagNamed(word string, allowed Flags) Flags {
	if word == "fast" {
		return allowed & Fast
	}
	for ; allowed != 0; allowed &= allowed - 1 {
		if i := bits.TrailingZeros32(uint32(allowed)); flagNames[i] == word {
			return 1 << i
		}
	}
	return 0
}

// oneOf reads a word and returns its index in names.
func (p *parser) oneOf(names []string, what string) int {
	i := slices.Index(names, p.word())
	if i < 0 || p.tok.Kind != lex.Word {
		p.expected(what)
	}
	p.next()
	return i
}

// qualifiers reads the words between an opcode and its operands.
func (p *parser) qualifiers(in *Inst) {
	in.Flags |= p.flags(ops[in.Op].flags &^ tailFlags)
	switch in.Op {
	case OpICmp:
		in.Pred = EQ + Predicate(p.oneOf(predicateNames[EQ:FFalse], "a predicate for integers"))
	case OpFCmp:
		in.Pred = FFalse + Predicate(p.oneOf(predicateNames[FFalse:], "a predicate for floats"))
	case OpAtomicRMW:
		in.RMW = RMWOp(p.oneOf(rmwNames[:], "an atomic operation"))
	}
}

// operands reads what follows an opcode, and leaves the operands on the stack.
func (p *parser) operands(in *Inst) {
	atomic := in.Op >= OpFence || (in.Op == OpLoad || in.Op == OpStore) && p.eatWord("atomic")
	p.qualifiers(in)
	switch op := in.Op; {
	case op.IsBinary(), op == OpICmp, op == OpFCmp:
		t := p.typ()
		p.valueStack.push(p.value(t))
		p.expect(',')
		p.valueStack.push(p.value(t))
	case op.IsCast():
		p.pushTypedValue()
		p.expectWord("to")
		in.Typ = p.typ()
	case op == OpCall:
		p.call(in)
	case op == OpCallBr:
		p.call(in)
		p.expectWord("to")
		p.pushTypedValue()
		p.expect('[')
		p.list(']', p.pushTypedValue)
	case op >= OpLoad:
		p.access(in, atomic)
	case op == OpAlloca:
		p.alloca(in)
	case op == OpPhi:
		p.phi(in)
	case op == OpSwitch:
		p.switchCases()
	case op == OpRet:
		if t := p.typ(); t != Void {
			p.valueStack.push(p.value(t))
		}
	case op == OpVAArg:
		p.pushTypedValue()
		p.expect(',')
		in.Typ = p.typ()
	case op == OpExtractValue, op == OpInsertValue:
		p.pushTypedValues(ops[op].least)
		for p.more() {
			in.Indices = append(in.Indices, p.number(math.MaxInt))
		}
	case op == OpGetElementPtr:
		in.Elem = p.typ()
		p.expect(',')
		fallthrough
	case op != OpUnreachable:
		for p.pushTypedValue(); p.more(); {
			p.pushTypedValue()
		}
	}
}

func (p *parser) pushTypedValues(n int) {
	for i := range n {
		if i > 0 {
			p.expect(',')
		}
		p.pushTypedValue()
	}
}

func (p *parser) access(in *Inst, atomic bool) {
	if in.Op == OpLoad {
		in.Typ = p.typ()
		p.expect(',')
	}
	p.pushTypedValues(ops[in.Op].least)
	if atomic {
		if p.eatWord("syncscope") {
			p.expect('(')
			in.Scope = p.string()
			p.expect(')')
		}
		in.Ordering = Ordering(p.oneOf(orderingNames[:], "an ordering"))
		if in.Op == OpCmpXchg {
			in.FailOrdering = Ordering(p.oneOf(orderingNames[:], "an ordering for failure"))
		}
	}
	if in.Op != OpFence && p.more() {
		p.expectWord("align")
		in.Align = p.alignment()
	}
}

func (p *parser) alloca(in *Inst) {
	in.Elem = p.typ()
	space := 0
	for p.more() {
		switch {
		case p.eatWord("align"):
			in.Align = p.alignment()
		case p.word() == "addrspace":
			space = p.addressSpace(0)
		default:
			p.pushTypedValue()
		}
	}
	in.Typ = p.located(p.types.PointerTo(in.Elem, space))
}

func (p *parser) phi(in *Inst) {
	in.Typ = p.typ()
	for more := p.at('['); more; more = p.more() {
		p.expect('[')
		p.valueStack.push(p.value(in.Typ))
		p.expect(',')
		p.valueStack.push(p.value(Label))
		p.expect(']')
	}
}

func (p *parser) switchCases() {
	p.pushTypedValues(2)
	p.expect('[')
	for !p.eat(']') {
		p.pushTypedValues(2)
	}
}
