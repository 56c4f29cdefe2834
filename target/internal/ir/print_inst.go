package ir

func (p *printer) block(b *Block, entry bool) {
	if !entry {
		p.put("\n")
	}
	if !entry || b.Name != "" {
		p.name("", p.localNames[b.index]).put(":\n")
	}
	for _, in := range b.Insts {
		for _, record := range in.Records {
			p.put("    ").nodeBody(record).put("\n")
		}
		p.instruction(in)
	}
}

func (p *printer) instruction(in *Inst) {
	p.put(" ")
	if in.Typ != Void {
		p.put(" ").value(in).put(" =")
	}
	p.out = appendFlags(p.out, in.Flags&tailFlags)
	if in.Op == OpOpaque {
		p.put(" ").put(in.Text[0])
		for i, operand := range in.Operands {
			p.value(operand).put(in.Text[i+1])
		}
	} else {
		p.put(" ").opcode(in).operands(in)
	}
	if in.Scope != "" {
		p.put(" syncscope(").quote(in.Scope).put(")")
	}
	p.word(in.Ordering.String()).word(in.FailOrdering.String()).align(in.Align, ", ")
	if in.Op == OpAlloca && in.Typ.Space != 0 {
		p.out = appendSpace(append(p.out, ','), in.Typ.Space)
	}
	p.attachments(in.Meta, ", ").put("\n")
}

// opcode writes an opcode and the words between it and its operands.
func (p *printer) opcode(in *Inst) *printer {
	p.put(in.Op.String()).wordIf(in.Ordering != NotAtomic && (in.Op == OpLoad || in.Op == OpStore), "atomic")
	p.out = appendFlags(appendFlags(p.out, in.Flags&Fast), in.Flags&^(tailFlags|Fast))
	return p.word(in.Pred.String()).word(in.RMW.String())
}

func appendFlags(b []byte, flags Flags) []byte {
	if flags == Fast {
		return append(b, " fast"...)
	}
	for i := 0; flags != 0 && i < len(flagNames); i, flags = i+1, flags>>1 {
		if flags&1 != 0 {
			b = append(append(b, ' '), flagNames[i]...)
		}
	}
	return b
}

func (p *printer) operands(in *Inst) {
	switch op, operands := in.Op, in.Operands; {
	case op.IsBinary(), op == OpICmp, op == OpFCmp:
		p.put(" ").typed(operands[0]).put(", ").value(operands[1])
	case op.IsCast():
		p.put(" ").typed(operands[0]).put(" to ").typ(in.Typ)
	case op == OpCall:
		p.call(in)
	case op == OpCallBr:
		p.call(in)
		p.put(" to ").typed(in.labels()[0]).put(" [").typedList(in.labels()[1:]).put("]")
	case op == OpPhi:
		p.put(" ").typ(in.Typ).put(" ")
		for i := 0; i < len(operands); i += 2 {
			p.separate(i).put("[ ").value(operands[i]).put(", ").value(operands[i+1]).put(" ]")
		}
	case op == OpSwitch:
		p.put(" ").typedList(operands[:2]).put(" [\n")
		for value, target := range in.Cases() {
			p.put("    ").typed(value).put(", ").typed(target).put("\n")
		}
		p.put("  ]")
	case op == OpLoad:
		p.put(" ").typ(in.Typ).put(", ").typed(operands[0])
	case op == OpVAArg:
		p.put(" ").typed(operands[0]).put(", ").typ(in.Typ)
	case op == OpAlloca, op == OpGetElementPtr:
		p.put(" ").typ(in.Elem).separate(len(operands)).typedList(operands)
	case len(operands) > 0:
		p.put(" ").typedList(operands)
		for _, index := range in.Indices {
			p.put(", ").int(index)
		}
	case op == OpRet:
		p.put(" void")
	}
}

func (p *printer) call(in *Inst) {
	callee, site, shown := in.Operands[0], in.Call, in.Typ
	if in.Elem.Variadic {
		shown = in.Elem
	}
	p.word(string(site.Conv)).attrs(site.ResultAttrs).programSpace(callee.Type())
	p.put(" ").typ(shown).put(" ").value(callee).put("(")
	for i, arg := range in.Args() {
		p.separate(i).typ(arg.Type()).attrs(in.ArgAttrs(i)).put(" ").value(arg)
	}
	p.put(")").group(site.Attrs)
	if len(site.Bundles) > 0 {
		p.put(" [ ")
		for i, bundle := range site.Bundles {
			p.separate(i).quote(bundle.Tag).put("(").typedList(bundle.Operands).put(")")
		}
		p.put(" ]")
	}
}

func (p *printer) expression(in *Inst) {
	p.opcode(in)
	if len(in.Indices) == 2 {
		p.put(" inrange(").int(in.Indices[0]).put(", ").int(in.Indices[1]).put(")")
	}
	p.put(" (")
	if in.Op == OpGetElementPtr {
		p.typ(in.Elem).put(", ")
	}
	for i, operand := range in.Operands {
		p.separate(i)
		if len(in.Indices) == 1 && in.Indices[0] == i {
			p.put("inrange ")
		}
		p.typed(operand)
	}
	if in.Op.IsCast() {
		p.put(" to ").typ(in.Typ)
	}
	p.put(")")
}
