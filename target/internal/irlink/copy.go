package irlink

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A unit is a module on its way into the result.
type unit struct {
	*Linker
	file string
	in   *ir.Module
	// lost says of each comdat whether another module's is kept in its place.
	lost map[string]bool

	// values has what stands for each symbol and node in the result, and locals the same for the function that is being copied.
	values, locals map[ir.Value]ir.Value
	// copies are those of the symbols that were taken, and private those made for aliases alone.
	copies, private map[ir.Value]ir.Value
	isDeclared      map[ir.Value]bool
	types           map[*ir.Type]*ir.Type
	differs         map[[2]*ir.Type]bool
	groups          map[*ir.Attr]ir.Attrs
	// inAlias is set while the address of an alias is copied.
	inAlias bool
	// pending fills the copies that are still empty. It takes the place of recursion, as calls may nest to any depth.
	pending []func()
}

func newUnit(l *Linker, file string, m *ir.Module) *unit {
	return &unit{
		Linker: l, file: file, in: m, lost: map[string]bool{},
		values: map[ir.Value]ir.Value{}, copies: map[ir.Value]ir.Value{}, private: map[ir.Value]ir.Value{}, isDeclared: map[ir.Value]bool{},
		types: map[*ir.Type]*ir.Type{}, differs: map[[2]*ir.Type]bool{}, groups: map[*ir.Attr]ir.Attrs{},
	}
}

func (u *unit) drain() {
	for i := 0; i < len(u.pending); i++ {
		u.pending[i]()
	}
	u.pending = nil
}

// copySymbol returns a copy whose definition, if it is to have one, is pending.
func (u *unit) copySymbol(v ir.Value, defined bool) (taken ir.Value) {
	var fill func()
	switch v := v.(type) {
	case *ir.Function:
		f := &ir.Function{Sig: u.typ(v.Sig), Conv: ir.CallConv(u.text(string(v.Conv))), ResultAttrs: u.attrs(v.ResultAttrs)}
		f.Params = xslices.Map(v.Params, func(p *ir.Param) *ir.Param {
			return &ir.Param{Name: u.text(p.Name), Typ: u.typ(p.Typ), Attrs: u.attrs(p.Attrs)}
		})
		taken, fill = f, func() { u.copyBody(f, v) }
	case *ir.Global:
		g := &ir.Global{Elem: u.typ(v.Elem), Alias: v.Alias, Constant: v.Constant, ExternallyInitialized: v.ExternallyInitialized, Extra: u.texts(v.Extra)}
		taken, fill = g, func() {
			u.inAlias = v.Alias
			g.Init, u.inAlias = u.value(v.Init), false
		}
		if defined {
			g.Init = ir.NewUndef(g.Elem) // so that it counts as a definition from now on
		}
	}
	from, s := symbolOf(v), symbolOf(taken)
	*s = ir.Symbol{
		Name: u.text(from.Name), Typ: u.addressType(v), Linkage: ir.Linkage(u.text(string(from.Linkage))), DSOLocal: from.DSOLocal,
		Visibility: u.text(from.Visibility), DLLStorage: u.text(from.DLLStorage), ThreadLocal: u.text(from.ThreadLocal), UnnamedAddr: u.text(from.UnnamedAddr),
		Section: u.text(from.Section), Partition: u.text(from.Partition), Align: from.Align, Attrs: u.attrs(from.Attrs),
	}
	if !defined && strengthOf(v) > reference {
		s.Linkage, u.isDeclared[taken] = ir.External, true
		return taken
	}
	if from.Comdat != nil {
		group := u.comdats[from.Comdat.Name]
		s.Comdat, group.members = &group.Comdat, append(group.members, taken)
	}
	u.pending = append(u.pending, func() {
		fill()
		s.Meta = u.attachments(from.Meta)
	})
	return taken
}

func (u *unit) copyBody(to, from *ir.Function) {
	count := 0
	for _, b := range from.Blocks {
		count += len(b.Insts)
	}
	// Everything gets its place first, since a use may come before its definition.
	u.locals = make(map[ir.Value]ir.Value, len(from.Params)+len(from.Blocks)+count)
	for i, param := range from.Params {
		u.locals[param] = to.Params[i]
	}
	insts, places := make([]ir.Inst, count), make([]*ir.Inst, count)
	for _, b := range from.Blocks {
		n := len(b.Insts)
		block := &ir.Block{Name: u.text(b.Name), Insts: places[:n:n]}
		to.Blocks, u.locals[b] = append(to.Blocks, block), block
		for i, in := range b.Insts {
			if places[i] = &insts[i]; in.Typ != ir.Void {
				u.locals[in] = places[i]
			}
		}
		insts, places = insts[n:], places[n:]
	}
	for i, b := range from.Blocks {
		for j, in := range b.Insts {
			u.copyInst(to.Blocks[i].Insts[j], in)
		}
	}
}

func (u *unit) copyInst(to, from *ir.Inst) {
	*to = *from
	to.Elem, to.Name, to.Scope, to.Text = u.typ(from.Elem), u.text(from.Name), u.text(from.Scope), u.texts(from.Text)
	if from.Op == ir.OpAlloca { // as for [unit.addressType]
		to.Typ = u.out.Types.PointerTo(to.Elem, from.Typ.Space)
	} else {
		to.Typ = u.typ(from.Typ)
	}
	to.Operands, to.Indices, to.Meta = mapped(from.Operands, u.value), slices.Clone(from.Indices), u.attachments(from.Meta)
	to.Records = mapped(from.Records, u.node)
	if site := from.Call; site != nil {
		to.Call = &ir.CallSite{
			Conv: ir.CallConv(u.text(string(site.Conv))), Attrs: u.attrs(site.Attrs), ResultAttrs: u.attrs(site.ResultAttrs), ArgAttrs: mapped(site.ArgAttrs, u.attrs),
			Bundles: mapped(site.Bundles, func(b ir.Bundle) ir.Bundle {
				return ir.Bundle{Tag: u.text(b.Tag), Operands: mapped(b.Operands, u.value)}
			}),
		}
		if asm, isAsm := from.Operands[0].(*ir.Asm); isAsm {
			to.Operands[0] = &ir.Asm{
				Typ: u.out.Types.PointerTo(to.Elem, asm.Typ.Space), Keywords: u.texts(asm.Keywords), Text: u.text(asm.Text), Constraints: u.text(asm.Constraints),
			}
		}
	}
}

// mapped is [xslices.Map], but leaves nil as it is.
func mapped[T any](list []T, change func(T) T) []T {
	if list == nil {
		return nil
	}
	return xslices.Map(list, change)
}

func (u *unit) value(v ir.Value) ir.Value {
	switch v := v.(type) {
	case *ir.Inst, *ir.Param, *ir.Block:
		return u.locals[v]
	case *ir.Global, *ir.Function:
		if u.inAlias {
			return u.aliasee(v)
		}
		return u.use(v)
	case *ir.Const:
		return u.constant(v)
	case *ir.Node:
		return u.node(v)
	case ir.MetaString:
		return ir.MetaString(u.text(string(v)))
	case ir.Literal:
		return ir.Literal(u.text(string(v)))
	}
	return nil // as metadata may be; assembly is left to its call
}

func (u *unit) constant(c *ir.Const) ir.Value {
	if c.Expr == nil {
		return u.shareConst(ir.Const{Kind: c.Kind, Typ: u.typ(c.Typ), Bits: c.Bits, Wide: c.Wide, Bytes: u.text(c.Bytes), Elems: mapped(c.Elems, u.value)})
	}
	in := &ir.Inst{}
	if u.copyInst(in, c.Expr); in.Op == ir.OpBitCast && in.Operands[0].Type() == in.Typ { // between pointers that had types
		return in.Operands[0]
	}
	return ir.NewExpr(in)
}

func (u *unit) attrs(from ir.Attrs) ir.Attrs {
	// The users of a group share its slice.
	isGroup := len(from) > 2
	if isGroup && len(u.groups[&from[0]]) == len(from) {
		return u.groups[&from[0]]
	}
	if len(from) == 0 {
		return nil
	}
	var room [4]ir.Attr
	attrs := room[:0]
	for _, a := range from {
		a.Type = u.typ(a.Type)
		attrs = append(attrs, a)
	}
	kept := u.shareAttrs(attrs)
	if isGroup {
		u.groups[&from[0]] = kept
	}
	return kept
}

func (u *unit) attachments(from ir.Attachments) ir.Attachments {
	return mapped(from, func(a ir.Attachment) ir.Attachment { return ir.Attachment{Kind: u.text(a.Kind), Node: u.node(a.Node)} })
}

func (u *unit) node(from *ir.Node) *ir.Node {
	known, isMet := u.values[from]
	if known != nil {
		return known.(*ir.Node)
	}
	if isMet || from.Distinct { // so it is one of a cycle, or equal to no other
		n := &ir.Node{}
		if u.values[from] = n; from.Distinct {
			u.pending = append(u.pending, func() { *n = u.nodeContents(from) })
		}
		return n
	}
	u.values[from] = nil
	contents := u.nodeContents(from)
	n, _ := u.values[from].(*ir.Node)
	if n != nil {
		*n = contents
	} else {
		n = u.shareNode(contents)
	}
	u.values[from] = n
	return n
}

func (u *unit) nodeContents(from *ir.Node) ir.Node {
	return ir.Node{Kind: u.text(from.Kind), Distinct: from.Distinct, Elems: mapped(from.Elems, u.value), Labels: u.texts(from.Labels)}
}
