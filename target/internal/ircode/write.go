package ircode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// Write returns a verified module as bitcode for a release. The name of its source is left out.
func Write(m *ir.Module, release int) (data []byte, err error) {
	defer catch(&err)
	if !knows(release) || m.Types.Typed {
		decline("another release, or typed pointers")
	}
	w := &writer{Module: m, release: release, out: bitcode.NewPart(), values: map[ir.Value]uint64{}, scalars: map[scalar]uint64{}, metadata: map[ir.Value]uint64{}}
	w.met = map[groupKey]uint64{}
	w.scopes.number("singlethread")
	w.scopes.number("")
	// The tables come first in the file, but are known only when the rest has been written.
	w.symbols()
	for _, f := range m.Functions {
		if f.Blocks != nil {
			w.out.Block(functionBlock, func() { w.writeBody(f) })
		}
	}
	return w.file(), nil
}

// A numbering gives numbers to things as they come up.
type numbering[T comparable] struct {
	list    []T
	numbers map[T]uint64
}

func (n *numbering[T]) number(item T) uint64 {
	number, isKnown := n.numbers[item]
	if !isKnown {
		if n.numbers == nil {
			n.numbers = map[T]uint64{}
		}
		number = uint64(len(n.list))
		n.numbers[item], n.list = number, append(n.list, item)
	}
	return number
}

type writer struct {
	*ir.Module
	release int
	out     *bitcode.Writer
	// rec is the record that is being put together.
	rec []uint64

	names                         []byte
	kinds, tags, scopes, sections numbering[string]
	comdats                       numbering[*ir.Comdat]
	types                         numbering[*ir.Type]
	attributes

	// values and scalars have the numbers of the module's, and then of those of one function. next is the first that is free.
	values   map[ir.Value]uint64
	scalars  map[scalar]uint64
	next     uint64
	metadata map[ir.Value]uint64
	// constants are those that have a number but no record yet.
	constants []pendingConstant
}

func (w *writer) put(operands ...uint64) { w.rec = append(w.rec, operands...) }

func (w *writer) putText(text string) {
	for i := range len(text) {
		w.put(uint64(text[i]))
	}
}

// end writes the record, with some last operands.
func (w *writer) end(code uint64, operands ...uint64) {
	w.out.Record(code, append(w.rec, operands...)...)
	w.rec = w.rec[:0]
}

func (w *writer) text(code uint64, text string) {
	w.putText(text)
	w.end(code)
}

func bit(is bool) uint64 {
	if is {
		return 1
	}
	return 0
}

func signed(n int64) uint64 {
	if n < 0 {
		return uint64(-n)<<1 | 1
	}
	return uint64(n) << 1
}

// codeOf is the reverse of [known].
func codeOf[T comparable](table []T, item T) uint64 {
	i := slices.Index(table, item)
	if i < 0 {
		decline("%v", item)
	}
	return uint64(i)
}

func (w *writer) typ(t *ir.Type) uint64 {
	if number, isKnown := w.types.numbers[t]; isKnown {
		return number
	}
	if t.Elem != nil {
		w.typ(t.Elem)
	}
	for _, field := range t.Fields {
		w.typ(field)
	}
	return w.types.number(t)
}

func (w *writer) file() []byte {
	rest := w.out
	w.out = bitcode.NewFile()
	w.out.Block(identificationBlock, func() {
		w.text(producerName, fmt.Sprintf("LLVM%d.tricc", w.release))
		w.end(producerEpoch, 0)
	})
	w.out.Block(moduleBlock, func() {
		w.end(moduleVersion, 2)
		w.text(moduleTriple, w.Triple)
		w.text(moduleLayout, w.Layout.String())
		if w.Asm != nil {
			w.text(moduleAsm, strings.Join(w.Asm, "\n")+"\n")
		}
		for _, section := range w.sections.list {
			w.text(moduleSection, section)
		}
		for _, c := range w.comdats.list {
			w.putName(c.Name)
			w.end(moduleComdat, codeOf(selections[:], c.Selection))
		}
		w.out.Block(typeBlock, w.writeTypes)
		w.writeAttributes()
		w.out.Block(metadataKindBlock, func() {
			for i, kind := range w.kinds.list {
				w.put(uint64(i))
				w.text(metaKind, kind)
			}
		})
		w.texts(bundleTagBlock, w.tags.list)
		w.texts(scopeBlock, w.scopes.list)
		w.out.Append(rest)
	})
	w.out.Block(stringTableBlock, func() { w.out.Blob(onlyRecord, nil, w.names) })
	return w.out.Bytes()
}

func (w *writer) texts(block uint64, list []string) {
	w.out.Block(block, func() {
		for _, text := range list {
			w.text(onlyRecord, text)
		}
	})
}

func (w *writer) writeTypes() {
	w.end(typeCount, uint64(len(w.types.list)))
	for _, t := range w.types.list {
		if (t.Identified || t.Kind == ir.TargetKind) && t.Name != "" {
			w.text(typeName, t.Name)
		}
		switch fields := xslices.Map(t.Fields, w.typ); {
		case t.Kind == ir.IntKind:
			w.end(typeInt, uint64(t.Bits))
		case t.Kind == ir.PointerKind:
			w.end(typePointer, uint64(t.Space))
		case t.Kind == ir.ArrayKind:
			w.end(typeArray, uint64(t.Len), w.typ(t.Elem))
		case t.Kind == ir.VectorKind:
			w.end(typeVector, uint64(t.Len), w.typ(t.Elem))
		case t.Kind == ir.FuncKind:
			w.put(bit(t.Variadic), w.typ(t.Elem))
			w.end(typeFunction, fields...)
		case t.Kind == ir.TargetKind:
			w.put(uint64(len(fields)))
			w.end(typeTarget, append(fields, xslices.Convert[uint64](t.Ints)...)...)
		case t.Opaque:
			w.end(typeOpaque, 0)
		case t.Kind == ir.StructKind:
			w.put(bit(t.Packed))
			w.end([...]uint64{typeLiteralStruct, typeStruct}[bit(t.Identified)], fields...)
		default:
			w.end(codeOf(simpleTypes[:], t))
		}
	}
}

func (w *writer) putName(name string) {
	w.put(uint64(len(w.names)), uint64(len(name)))
	w.names = append(w.names, name...)
}

func (w *writer) define(v ir.Value) {
	w.values[v] = w.next
	w.next++
}

// symbols writes all of the module but its tables and its functions' bodies.
func (w *writer) symbols() {
	for _, g := range w.Globals {
		w.define(g)
	}
	for _, f := range w.Functions {
		w.define(f)
	}
	for _, g := range w.Globals {
		w.global(g)
	}
	for _, f := range w.Functions {
		s := w.symbol(&f.Symbol)
		w.end(moduleFunction, w.typ(f.Sig), codeOf(conventions[:], f.Conv), bit(f.Blocks == nil), s.linkage,
			w.list(f.Attrs, f.ResultAttrs, xslices.Map(f.Params, func(p *ir.Param) ir.Attrs { return p.Attrs })),
			exponent(f.Align), s.section, s.visibility, 0, s.unnamedAddr, 0, 0, s.comdat, 0, 0, bit(f.DSOLocal), uint64(f.Typ.Space))
		w.typ(f.Typ)
	}
	texts, values, nodes := w.numberMetadata()
	w.writeConstants()
	w.out.Block(metadataBlock, func() { w.writeMetadata(texts, values, nodes) })
}

func (w *writer) global(g *ir.Global) {
	var init uint64
	if g.Init != nil {
		init = 1 + w.constant(g.Init)
	}
	if g.Extra != nil {
		decline("%s", g.Extra[0])
	}
	w.typ(g.Typ)
	if s := w.symbol(&g.Symbol); g.Alias {
		w.end(moduleAlias, w.typ(g.Elem), uint64(g.Typ.Space), init-1, s.linkage, s.visibility, 0, 0, s.unnamedAddr, bit(g.DSOLocal))
	} else {
		w.end(moduleVariable, w.typ(g.Elem), uint64(g.Typ.Space)<<2|variableHasType|bit(g.Constant), init, s.linkage, exponent(g.Align), s.section,
			s.visibility, 0, s.unnamedAddr, bit(g.ExternallyInitialized), 0, s.comdat, w.list(g.Attrs, nil, nil), bit(g.DSOLocal))
	}
}

type symbolCodes struct{ linkage, visibility, unnamedAddr, section, comdat uint64 }

// symbol starts the record of one, and returns the operands that all kinds have.
func (w *writer) symbol(s *ir.Symbol) symbolCodes {
	if s.DLLStorage != "" || s.ThreadLocal != "" || s.Partition != "" {
		decline("a property of %s", s.Name)
	}
	w.putName(s.Name)
	codes := symbolCodes{linkage: codeOf(linkages[:], s.Linkage), visibility: codeOf(visibilities[:], s.Visibility), unnamedAddr: codeOf(unnamedAddrs[:], s.UnnamedAddr)}
	if s.Section != "" {
		codes.section = 1 + w.sections.number(s.Section)
	}
	if s.Comdat != nil {
		codes.comdat = 1 + w.comdats.number(s.Comdat)
	}
	return codes
}

// numberMetadata finds all that the module has, in the order of its numbers.
func (w *writer) numberMetadata() (texts, values, nodes []ir.Value) {
	add := func(v ir.Value) {
		if _, isMet := w.metadata[v]; isMet || v == nil {
			return
		}
		switch w.metadata[v] = 0; v := v.(type) {
		case ir.MetaString:
			texts = append(texts, v)
		case *ir.Node:
			if nodes = append(nodes, v); v.Kind != "" {
				decline("%s, as of debug information", v.Kind)
			}
		default:
			values = append(values, v)
			w.constant(v)
		}
	}
	addAll := func(list ir.Attachments) {
		for _, a := range list {
			add(a.Node)
		}
	}
	for _, named := range w.Named {
		for _, n := range named.Nodes {
			add(n)
		}
	}
	for _, s := range w.Symbols() {
		addAll(s.Meta)
	}
	for _, in := range w.Instructions() {
		addAll(in.Meta)
		for _, operand := range in.Operands {
			if in.Op == ir.OpCall && operand.Type() == ir.Metadata {
				add(unwrap(operand))
			}
		}
	}
	for i := 0; i < len(nodes); i++ {
		for _, elem := range nodes[i].(*ir.Node).Elems {
			add(elem)
		}
	}
	slices.Reverse(nodes) // so that most come before their users, which is less work for LLVM
	for i, v := range slices.Concat(texts, values, nodes) {
		w.metadata[v] = uint64(i)
	}
	return texts, values, nodes
}

func unwrap(v ir.Value) ir.Value {
	if n, isNode := v.(*ir.Node); isNode && n.Kind == ir.Wrapper {
		return n.Elems[0]
	}
	return v
}

func (w *writer) writeMetadata(texts, values, nodes []ir.Value) {
	if texts != nil {
		blob := bitcode.EncodeLengths(xslices.Map(texts, func(v ir.Value) uint64 { return uint64(len(v.(ir.MetaString))) }))
		start := len(blob)
		for _, text := range texts {
			blob = append(blob, text.(ir.MetaString)...)
		}
		w.out.Blob(metaStrings, []uint64{uint64(len(texts)), uint64(start)}, blob)
	}
	for _, v := range values {
		w.end(metaValue, w.typ(v.Type()), w.constant(v))
	}
	for _, v := range nodes {
		for _, elem := range v.(*ir.Node).Elems {
			w.put(w.metadata[elem] + bit(elem != nil))
		}
		w.end([...]uint64{metaNode, metaDistinct}[bit(v.(*ir.Node).Distinct)])
	}
	for _, named := range w.Named {
		w.text(metaName, named.Name)
		w.end(metaNamed, xslices.Map(named.Nodes, func(n *ir.Node) uint64 { return w.metadata[n] })...)
	}
	for _, g := range w.Globals {
		w.attach(metaAttachment, g.Meta, w.values[g])
	}
	for _, f := range w.Functions {
		if f.Blocks == nil {
			w.attach(metaAttachment, f.Meta, w.values[f])
		}
	}
}

// attach writes a record of attachments, if there are any.
func (w *writer) attach(code uint64, list ir.Attachments, owner ...uint64) {
	if len(list) == 0 {
		return
	}
	w.put(owner...)
	for _, a := range list {
		w.put(w.kinds.number(a.Kind), w.metadata[a.Node])
	}
	w.end(code)
}
