package ircode

import (
	"iter"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// Read returns the module of a file that a release wrote, as its llvm-dis would print it. A function for which
// isSpare holds is only declared, and its body is not read; that may be nil.
func Read(data []byte, release int, isSpare func(*ir.Function) bool) (m *ir.Module, err error) {
	defer catch(&err)
	r := &reader{Module: ir.NewModule(), release: release, isSpare: isSpare, groups: map[uint64]group{}, kinds: map[uint64]string{}, lists: []attributeSet{{}}}
	r.module(r.open(data))
	if err := ir.Verify(r.Module); err != nil {
		decline("%v", err)
	}
	return r.Module, nil
}

// A reader holds the tables to which records refer by number.
type reader struct {
	*ir.Module
	release int
	isSpare func(*ir.Function) bool

	names                  string
	sections, tags, scopes []string
	comdats                []*ir.Comdat
	types                  []*ir.Type
	groups                 map[uint64]group
	lists                  []attributeSet
	kinds                  map[uint64]string
	values, metadata       table

	// inits are the numbers of the initial values, which come later. bodies are the functions whose bodies do.
	inits  map[*ir.Global]uint64
	bodies []*ir.Function
	body
}

// A table numbers values. One that is used before its definition is made at that use, and filled in later.
type table struct {
	list  []ir.Value
	ahead map[uint64]ir.Value
}

func (t *table) next() uint64 { return uint64(len(t.list)) }

// at returns a value, which is a T if it is still to come.
func at[T any](t *table, id uint64) ir.Value {
	if id < t.next() {
		return t.list[id]
	}
	if t.ahead == nil {
		t.ahead = map[uint64]ir.Value{}
	}
	if t.ahead[id] == nil {
		t.ahead[id] = any(new(T)).(ir.Value)
	}
	return t.ahead[id]
}

// define gives a value the next number.
func define[T any](t *table, value *T) *T {
	if early := t.ahead[t.next()]; early != nil {
		delete(t.ahead, t.next())
		home := any(early).(*T)
		*home, value = *value, home
	}
	t.list = append(t.list, any(value).(ir.Value))
	return value
}

// cut forgets the values from a number on.
func (t *table) cut(id uint64) {
	if t.list = t.list[:id]; len(t.ahead) > 0 {
		decline("a value is never defined")
	}
}

// A record is the operands that are still to be read.
type record []uint64

func (r *record) next() (n uint64) {
	n, *r = (*r)[0], (*r)[1:]
	return n
}

// optional returns 0 past the end.
func (r *record) optional() uint64 {
	if len(*r) == 0 {
		return 0
	}
	return r.next()
}

func (r *record) take(n uint64) (head record) {
	head, *r = (*r)[:n:len(*r)], (*r)[n:]
	return head
}

func (r *record) rest() record { return r.take(uint64(len(*r))) }

func (r *record) text() string { return string(xslices.Convert[byte](r.rest())) }

// signed reads a number whose lowest bit is its sign.
func (r *record) signed() int64 {
	n := r.next()
	switch {
	case n&1 == 0:
		return int64(n >> 1)
	case n == 1:
		return -1 << 63
	}
	return -int64(n >> 1)
}

// unused passes over operands for what no GPU has.
func (r *record) unused(count int) {
	for range count {
		if r.optional() != 0 {
			decline("a record has an operand that is not understood")
		}
	}
}

// entries yields those of a block, and declines a record of which any operand is left unread.
func entries(b *bitcode.Block) iter.Seq2[*bitcode.Entry, *record] {
	return func(yield func(*bitcode.Entry, *record) bool) {
		var rec record
		for e := new(bitcode.Entry); b.Next(e); {
			if rec = e.Operands; !yield(e, &rec) {
				return
			}
			if len(rec) > 0 {
				decline("record %d of block %d is too long", e.Code, b.ID)
			}
		}
		if b.Err() != nil {
			decline("%v", b.Err())
		}
	}
}

// known returns the row of a table that has gaps.
func known[T comparable](table []T, n uint64, what string) T {
	var gap T
	if n >= uint64(len(table)) || table[n] == gap {
		decline("%s %d", what, n)
	}
	return table[n]
}

func texts(b *bitcode.Block) (list []string) {
	for _, rec := range entries(b) {
		list = append(list, rec.text())
	}
	return list
}

// open checks who wrote a file, reads its names, and returns its module.
func (r *reader) open(data []byte) (module *bitcode.Block) {
	blocks, err := bitcode.Blocks(data)
	if err != nil || len(blocks) < 2 || blocks[0].ID != identificationBlock || blocks[1].ID != moduleBlock {
		decline("it does not start with a module")
	}
	if !knows(r.release) || Release(strings.TrimPrefix(texts(blocks[0])[0], "LLVM")) != r.release {
		decline("another release wrote it")
	}
	for _, b := range blocks[2:] {
		switch b.ID {
		case moduleBlock:
			decline("it has several modules")
		case stringTableBlock:
			for e := range entries(b) {
				r.names = string(e.Blob)
			}
		}
	}
	return blocks[1]
}

func (r *reader) module(b *bitcode.Block) {
	r.inits = map[*ir.Global]uint64{}
	for e, rec := range entries(b) {
		if e.Block != nil {
			r.moduleBlock(e.Block)
		} else {
			r.moduleRecord(e.Code, rec)
		}
	}
	for g, id := range r.inits {
		g.Init = r.values.list[id]
	}
	r.values.cut(0)
	r.metadata.cut(0)
	if len(r.bodies) > 0 {
		decline("a function lacks its body")
	}
}

func (r *reader) moduleBlock(b *bitcode.Block) {
	switch b.ID {
	case typeBlock:
		r.readTypes(b)
	case attributeGroupBlock:
		r.readGroups(b)
	case attributeListBlock:
		r.readLists(b)
	case constantBlock:
		r.readConstants(b)
	case metadataBlock:
		r.readMetadata(b)
	case metadataKindBlock:
		for _, rec := range entries(b) {
			id := rec.next()
			r.kinds[id] = rec.text()
		}
	case bundleTagBlock:
		r.tags = texts(b)
	case scopeBlock:
		r.scopes = texts(b)
	case functionBlock:
		if f := r.bodies[0]; r.isSpare != nil && r.isSpare(f) {
			f.Linkage, f.Comdat = ir.External, nil
		} else {
			r.readBody(b, f)
		}
		r.bodies = r.bodies[1:]
	case nameBlock, useListBlock, summaryBlock, fullSummaryBlock: // which have no bearing on what the module means
	default:
		decline("block %d", b.ID)
	}
}

func (r *reader) moduleRecord(code uint64, rec *record) {
	var err error
	switch code {
	case moduleVersion:
		if rec.next() != 2 {
			decline("an old version of the format")
		}
	case moduleTriple:
		r.Triple = rec.text()
	case moduleLayout:
		if r.Layout, err = ir.ParseLayout(rec.text()); err != nil {
			decline("%v", err)
		}
	case moduleAsm:
		r.Asm = strings.Split(strings.TrimSuffix(rec.text(), "\n"), "\n")
	case moduleSection:
		r.sections = append(r.sections, rec.text())
	case moduleSource:
		r.SourceName = rec.text()
	case moduleComdat:
		r.comdats = append(r.comdats, &ir.Comdat{Name: r.name(rec), Selection: known(selections[:], rec.next(), "comdat")})
	case moduleVariable:
		r.variable(rec)
	case moduleFunction:
		r.function(rec)
	case moduleAlias:
		r.alias(rec)
	case moduleNamesAt, moduleHash, moduleGUIDs: // which repeat what is elsewhere
		rec.rest()
	default:
		decline("record %d of the module", code)
	}
}

func (r *reader) name(rec *record) string {
	start := rec.next()
	return r.names[start:][:rec.next()]
}

func (r *reader) typ(rec *record) *ir.Type { return r.types[rec.next()] }

// numbered returns an item of a list that counts from 1, or for 0 a zero.
func numbered[T any](list []T, n uint64) (item T) {
	if n > 0 {
		item = list[n-1]
	}
	return item
}

func alignment(exponent uint64) int64 {
	if exponent > 33 {
		decline("an alignment is too large")
	}
	return 1 << exponent >> 1
}

func convention(n uint64) ir.CallConv {
	if n == 0 {
		return ""
	}
	return known(conventions[:], n, "convention")
}

func space(n uint64) int { return int(min(n, 1<<24)) }

func (r *reader) variable(rec *record) {
	g := &ir.Global{Symbol: ir.Symbol{Name: r.name(rec)}, Elem: r.typ(rec)}
	bits := rec.next()
	if bits&variableHasType == 0 {
		decline("an old variable")
	}
	g.Constant, g.Typ = bits&1 != 0, r.Types.PointerTo(g.Elem, space(bits>>2))
	if init := rec.next(); init != 0 {
		r.inits[g] = init - 1
	}
	g.Linkage, g.Align, g.Section = known(linkages[:], rec.next(), "linkage"), alignment(rec.next()), numbered(r.sections, rec.next())
	g.Visibility = visibilities[rec.optional()]
	rec.unused(1) // thread-local
	g.UnnamedAddr, g.ExternallyInitialized = unnamedAddrs[rec.optional()], rec.optional() != 0
	rec.unused(1) // DLL storage
	g.Comdat, g.Attrs = numbered(r.comdats, rec.optional()), r.lists[rec.optional()].function
	setLocal(&g.Symbol, rec.optional())
	r.addSymbol(g, rec)
	r.Globals = append(r.Globals, g)
}

func (r *reader) function(rec *record) {
	f := &ir.Function{Symbol: ir.Symbol{Name: r.name(rec)}, Sig: r.typ(rec), Conv: convention(rec.next())}
	if rec.next() == 0 {
		r.bodies = append(r.bodies, f)
	}
	f.Linkage = known(linkages[:], rec.next(), "linkage")
	attrs := r.lists[rec.next()]
	f.Attrs, f.ResultAttrs = attrs.function, attrs.result
	f.Params = xslices.Map(f.Sig.Fields, func(t *ir.Type) *ir.Param { return &ir.Param{Typ: t} })
	for i, own := range attrs.params {
		f.Params[i].Attrs = own
	}
	f.Align, f.Section, f.Visibility = alignment(rec.next()), numbered(r.sections, rec.next()), visibilities[rec.next()]
	rec.unused(1) // collector
	f.UnnamedAddr = unnamedAddrs[rec.next()]
	rec.unused(2) // prologue, DLL storage
	f.Comdat = numbered(r.comdats, rec.next())
	rec.unused(2) // prefix, personality
	setLocal(&f.Symbol, rec.next())
	f.Typ = r.Types.PointerTo(f.Sig, space(rec.next()))
	r.addSymbol(f, rec)
	r.Functions = append(r.Functions, f)
}

func (r *reader) alias(rec *record) {
	g := &ir.Global{Symbol: ir.Symbol{Name: r.name(rec)}, Elem: r.typ(rec), Alias: true}
	g.Typ = r.Types.PointerTo(g.Elem, space(rec.next()))
	r.inits[g], r.isSpare = rec.next(), nil // as an alias keeps its own module's body
	g.Linkage, g.Visibility = known(linkages[:], rec.next(), "linkage"), visibilities[rec.next()]
	rec.unused(2) // DLL storage, thread-local
	g.UnnamedAddr = unnamedAddrs[rec.next()]
	setLocal(&g.Symbol, rec.next())
	r.addSymbol(g, rec)
	r.Globals = append(r.Globals, g)
}

// setLocal leaves out a dso_local that goes without saying.
func setLocal(s *ir.Symbol, bit uint64) {
	s.DSOLocal = bit != 0 && !s.Linkage.IsLocal() && (s.Visibility == "" || s.Linkage == ir.ExternWeak)
}

// addSymbol reads the end of a symbol's record.
func (r *reader) addSymbol(v ir.Value, rec *record) {
	rec.optional() // where the name of its partition is, which is followed by its length
	rec.unused(len(*rec))
	r.values.list = append(r.values.list, v)
}

func (r *reader) readTypes(b *bitcode.Block) {
	// Through a typed pointer, a struct may be named before it is defined.
	early := map[uint64]*ir.Type{}
	typ := func(id uint64) *ir.Type {
		if id < uint64(len(r.types)) {
			return r.types[id]
		}
		if early[id] == nil {
			early[id] = r.Types.NewStruct("", nil, false)
		}
		return early[id]
	}
	var name string
	for e, rec := range entries(b) {
		var t *ir.Type
		switch id := uint64(len(r.types)); e.Code {
		case typeCount:
			rec.next()
			continue
		case typeName:
			name = rec.text()
			continue
		case typeStruct, typeOpaque:
			t = typ(id)
			t.Name, t.Opaque, t.Packed, t.Fields, name = name, e.Code == typeOpaque, rec.next() != 0, xslices.Map(rec.rest(), typ), ""
			delete(early, id)
		case typeTarget:
			t, name = r.Types.Target(name, xslices.Map(rec.take(rec.next()), typ), xslices.Convert[int](rec.rest())), ""
		default:
			t = r.unnamedType(e.Code, rec, typ)
		}
		r.types = append(r.types, t)
	}
	if len(early) > 0 {
		decline("a type is never defined")
	}
}

func (r *reader) unnamedType(code uint64, rec *record, typ func(id uint64) *ir.Type) *ir.Type {
	switch code {
	case typeInt:
		return r.Types.Int(int(rec.next()))
	case typePointer:
		return r.Types.Pointer(space(rec.next()))
	case typeTypedPointer:
		r.Types.Typed = true
		return r.Types.PointerTo(typ(rec.next()), space(rec.next()))
	case typeArray:
		return r.Types.Array(int(rec.next()), typ(rec.next()))
	case typeVector:
		return r.Types.Vector(int(rec.next()), typ(rec.next()))
	case typeLiteralStruct:
		packed := rec.next() != 0
		return r.Types.Struct(xslices.Map(rec.rest(), typ), packed)
	case typeFunction:
		variadic := rec.next() != 0
		return r.Types.Func(typ(rec.next()), xslices.Map(rec.rest(), typ), variadic)
	}
	return known(simpleTypes[:], code, "type")
}

func (r *reader) readMetadata(b *bitcode.Block) {
	var name string
	for e, rec := range entries(b) {
		switch e.Code {
		case metaStrings:
			count, start := rec.next(), rec.next()
			text := string(e.Blob[start:])
			for _, length := range bitcode.Lengths(e.Blob[:start], count)[:count] {
				r.metadata.list, text = append(r.metadata.list, ir.MetaString(text[:length])), text[length:]
			}
		case metaValue:
			rec.next() // its type
			r.metadata.list = append(r.metadata.list, r.values.list[rec.next()])
		case metaNode, metaDistinct:
			elems := xslices.Map(rec.rest(), func(n uint64) ir.Value {
				if n == 0 {
					return nil
				}
				return at[ir.Node](&r.metadata, n-1)
			})
			define(&r.metadata, &ir.Node{Distinct: e.Code == metaDistinct, Elems: elems})
		case metaName:
			name = rec.text()
		case metaNamed:
			r.Named = append(r.Named, ir.NamedMetadata{Name: name, Nodes: xslices.Map(rec.rest(), r.node)})
		case metaAttachment:
			switch v := r.values.list[rec.next()].(type) {
			case *ir.Function:
				v.Meta = r.attachments(rec)
			default:
				v.(*ir.Global).Meta = r.attachments(rec)
			}
		case metaIndexOffset, metaIndex:
			rec.rest()
		default:
			decline("metadata %d, as of debug information", e.Code)
		}
	}
}

func (r *reader) node(id uint64) *ir.Node { return r.metadata.list[id].(*ir.Node) }

func (r *reader) attachments(rec *record) (list ir.Attachments) {
	for pair := range slices.Chunk(rec.rest(), 2) {
		if r.kinds[pair[0]] == "" {
			decline("a kind of metadata has no name")
		}
		list = append(list, ir.Attachment{Kind: r.kinds[pair[0]], Node: r.node(pair[1])})
	}
	return list
}
