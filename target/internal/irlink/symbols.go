package irlink

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// An entry is a variable, alias or function of the result, with the file that it came from.
type entry struct {
	value ir.Value
	file  string
}

func symbolOf(v ir.Value) *ir.Symbol {
	if f, ok := v.(*ir.Function); ok {
		return &f.Symbol
	}
	return &v.(*ir.Global).Symbol
}

// A strength says which of two symbols gets their name: the stronger, or else the first.
type strength uint8

const (
	weakReference strength = iota
	reference
	inlineOnly
	linkOnce
	weak
	common
	strong
)

func strengthOf(v ir.Value) strength {
	switch symbolOf(v).Linkage {
	case ir.ExternWeak:
		return weakReference
	case ir.AvailableExternally:
		return inlineOnly
	case ir.LinkOnce, ir.LinkOnceODR:
		return linkOnce
	case ir.WeakAny, ir.WeakODR:
		return weak
	case ir.Common:
		return common
	}
	if f, isFunction := v.(*ir.Function); isFunction && f.Blocks == nil || !isFunction && v.(*ir.Global).Init == nil {
		return reference
	}
	return strong
}

// offer settles what a symbol of the module stands for. A local one, or the first declaration of a name, waits for a use.
func (u *unit) offer(v ir.Value) {
	s, own := symbolOf(v), strengthOf(v)
	if s.Comdat != nil && u.lost[s.Comdat.Name] {
		own = reference
	}
	rival := u.symbols[s.Name]
	switch f, _ := v.(*ir.Function); {
	case s.Linkage.IsLocal() || s.Name == "":
		if own == strong && (s.Comdat != nil || !s.Linkage.IsLocal() || f != nil && f.IsKernel()) {
			u.take(v, true)
		}
	case s.Linkage == ir.Appending:
		u.append(v, rival)
	case rival != nil:
		u.contest(v, own, rival)
	case own > reference:
		u.take(v, true)
	}
}

// Outranks reports a weak function whose body would not be used, and so need not be read. Most of those of C++ are such repeats.
func (l *Linker) Outranks(f *ir.Function) bool {
	rival, own := l.symbols[f.Name], strengthOf(f)
	return rival != nil && (own == linkOnce || own == weak) && strengthOf(rival.value) >= own && (f.Comdat == nil || f.Comdat.Selection == "any")
}

func (u *unit) contest(v ir.Value, own strength, rival *entry) {
	old := rival.value
	theirs := strengthOf(old)
	if own == strong && theirs == strong {
		u.fail("%s is defined in both %s and %s; keep one, or make each static", builtins.SourceName(symbolOf(v).Name), rival.file, u.file)
	}
	if own > theirs || own == common && theirs == common && u.sizeOf(v) > u.sizeOf(old) {
		u.displace(old)
		absorb(u.take(v, own > reference), old)
	} else {
		absorb(old, v)
		u.standFor(v, old)
	}
}

func (l *Linker) sizeOf(v ir.Value) int64 {
	if g, isVariable := v.(*ir.Global); isVariable && g.Init != nil && !g.Alias {
		return l.out.Layout.Size(g.Elem)
	}
	return 0
}

// absorb makes a symbol keep the promises of one that it takes the place of.
func absorb(kept, gone ir.Value) {
	k, g := symbolOf(kept), symbolOf(gone)
	last := func(order []string, a, b string) string {
		return order[max(slices.Index(order, a), slices.Index(order, b))]
	}
	k.Visibility = last([]string{"", "protected", "hidden"}, k.Visibility, g.Visibility)
	k.UnnamedAddr = last([]string{"unnamed_addr", "local_unnamed_addr", ""}, k.UnnamedAddr, g.UnnamedAddr)

	a, _ := kept.(*ir.Global)
	b, _ := gone.(*ir.Global)
	switch {
	case a == nil || b == nil:
	case a.Init == nil && b.Init == nil: // as are the arrays of dynamic shared memory
		a.Constant, a.Align = a.Constant && b.Constant, max(a.Align, b.Align)
	case a.Linkage == ir.Common && b.Linkage == ir.Common:
		a.Align = max(a.Align, b.Align)
	}
}

// standFor has the uses of a module's symbol go to one of the result.
func (u *unit) standFor(v, holder ir.Value) {
	if t := u.addressType(v); t != holder.Type() || symbolOf(holder).Linkage == ir.Appending {
		// The cast waits for the end, when the name may have gone to a symbol of yet another type.
		holder = &ir.Global{Symbol: ir.Symbol{Name: symbolOf(holder).Name, Typ: t}}
		u.displace(holder)
	}
	u.values[v] = holder
}

func (l *Linker) displace(v ir.Value) { l.displaced = append(l.displaced, v) }

// use returns what stands for a symbol of the module.
func (u *unit) use(v ir.Value) ir.Value {
	if known := u.values[v]; known != nil {
		return known
	}
	s := symbolOf(v)
	return u.take(v, s.Linkage.IsLocal())
}

// take gives the result a symbol, with its definition or as a declaration.
func (u *unit) take(v ir.Value, defined bool) ir.Value {
	taken := u.copySymbol(v, defined)
	if s := symbolOf(taken); !s.Linkage.IsLocal() && s.Name != "" {
		u.symbols[s.Name] = &entry{taken, u.file}
	}
	u.values[v], u.copies[v] = taken, taken
	return taken
}

// aliasee returns what an alias names. That is its own module's definition, even if the name has gone to another.
func (u *unit) aliasee(v ir.Value) ir.Value {
	if _, isTaken := u.copies[v]; !isTaken && !symbolOf(v).Linkage.IsLocal() || isTaken && u.isDeclared[u.copies[v]] {
		if u.private[v] == nil {
			u.private[v] = u.copySymbol(v, true)
			s := symbolOf(u.private[v])
			s.Linkage, s.Visibility, s.DLLStorage, s.Comdat = ir.Internal, "", "", nil
		}
		return u.private[v]
	}
	return u.use(v)
}

// listCopies puts what has been taken into the result, in the module's order.
func (u *unit) listCopies() {
	u.out.Globals = appendCopies(u, u.out.Globals, u.in.Globals)
	u.out.Functions = appendCopies(u, u.out.Functions, u.in.Functions)
}

func appendCopies[T ir.Value](u *unit, list, originals []T) []T {
	for _, v := range originals {
		for _, taken := range [...]ir.Value{u.copies[v], u.private[v]} {
			if taken != nil {
				list = append(list, taken.(T))
			}
		}
	}
	return list
}

// append adds the members of an array such as llvm.used to those of its namesakes.
func (u *unit) append(v ir.Value, rival *entry) {
	g, _ := v.(*ir.Global)
	if g == nil || g.Alias || g.Elem.Kind != ir.ArrayKind {
		u.fail("%s: %s has appending linkage, but is no array", u.file, symbolOf(v).Name)
		return
	}
	if rival == nil || strengthOf(rival.value) <= reference {
		if rival != nil {
			u.displace(rival.value)
		}
		list := u.take(v, false).(*ir.Global)
		list.Linkage, list.Init = ir.Appending, ir.NewZero(list.Elem)
		rival, u.appended[list] = u.symbols[g.Name], nil
	}
	list, _ := rival.value.(*ir.Global)
	if list == nil || list.Linkage != ir.Appending || list.Elem.Elem != u.typ(g.Elem.Elem) || list.Constant != g.Constant || list.Section != g.Section {
		u.fail("%s cannot be joined, as it is of one kind in %s and of another in %s; compile both with the same compiler", g.Name, rival.file, u.file)
		return
	}
	u.standFor(v, list)
	u.pending = append(u.pending, func() {
		for i := range g.Elem.Len {
			if member := g.Init.(*ir.Const).Member(i); !u.isSpent(g.Name, member) {
				u.appended[list] = append(u.appended[list], u.value(member))
			}
		}
	})
}

// isSpent reports a constructor or destructor for a variable that another module defines, and so sees to.
func (u *unit) isSpent(list string, member ir.Value) bool {
	c, _ := member.(*ir.Const)
	if list != "llvm.global_ctors" && list != "llvm.global_dtors" || c == nil || len(c.Elems) != 3 {
		return false
	}
	return slices.ContainsFunc(ir.GlobalsIn(c.Elems[2]), func(g *ir.Global) bool { return !g.Linkage.IsLocal() && u.copies[g] == nil })
}

func (l *Linker) setMembers(list *ir.Global, members []ir.Value) {
	list.Elem = l.out.Types.Array(len(members), list.Elem.Elem)
	list.Typ, list.Init = l.out.Types.PointerTo(list.Elem, list.Typ.Space), ir.NewAggregate(list.Elem, members...)
}

// A group is a comdat of the result.
type group struct {
	ir.Comdat
	file    string
	members []ir.Value
	size    int64 // of the variable that has its name
}

// chooseComdats settles which groups of the module are kept.
func (u *unit) chooseComdats() {
	sizes := map[string]int64{}
	for _, g := range u.in.Globals {
		if g.Comdat != nil && g.Comdat.Selection != "any" && g.Init != nil {
			sizes[g.Name] = u.in.Layout.Size(g.Elem)
		}
	}
	for _, s := range u.in.Symbols() {
		c := s.Comdat
		if c == nil {
			continue
		}
		if _, isSettled := u.lost[c.Name]; !isSettled {
			u.lost[c.Name] = !u.chooseComdat(c, sizes[c.Name])
		}
	}
}

func (u *unit) chooseComdat(c *ir.Comdat, size int64) (kept bool) {
	switch rival := u.comdats[c.Name]; {
	case rival == nil:
	case rival.Selection != c.Selection, size != rival.size && (c.Selection == "samesize" || c.Selection == "exactmatch"):
		u.fail("%s and %s disagree on the comdat %s; compile both with the same compiler and options", rival.file, u.file, builtins.SourceName(c.Name))
		return false
	case c.Selection == "nodeduplicate":
		return true
	case c.Selection == "largest" && size > rival.size:
		for _, member := range rival.members {
			undefine(member)
		}
	default:
		return false
	}
	name := u.text(c.Name)
	u.comdats[name] = &group{Comdat: ir.Comdat{Name: name, Selection: u.text(c.Selection)}, file: u.file, size: size}
	return true
}

func undefine(v ir.Value) {
	s := symbolOf(v)
	if s.Comdat = nil; s.Linkage.IsLocal() {
		return
	}
	s.Linkage, s.Meta = ir.External, nil
	if f, isFunction := v.(*ir.Function); isFunction {
		f.Blocks = nil
	} else {
		v.(*ir.Global).Init = nil
	}
}
