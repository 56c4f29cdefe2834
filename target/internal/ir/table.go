package ir

import (
	"encoding/binary"
	"slices"
	"strings"
)

// minTable is the size in bytes from which a variable that holds only numbers is a table.
//
// A table is kept as its bytes, which [Parse] gives it in place of its own type. As constants, its
// members would take a hundred times the memory, here and in every later tool. Every GPU target lays
// such numbers out alike, so this is right whatever layout a module has or is yet to get.
const minTable = 1 << 16

// Tables measures the types of a module's tables. Its zero value is ready for use.
type Tables struct {
	layout  *Layout
	numeric map[*Type]bool
}

// New returns an empty table of a type, or nil if variables of that type are no tables.
func (ts *Tables) New(t *Type) *Table {
	if !ts.IsNumeric(t) || ts.layout.Size(t) < minTable || ts.layout.Size(t) > MaxTypeSize {
		return nil
	}
	return NewTable(ts.layout, t)
}

// IsNumeric reports a type that is made only of OpenCL's numbers.
func (ts *Tables) IsNumeric(t *Type) bool {
	if ts.layout == nil {
		ts.layout, ts.numeric = defaultLayout(), map[*Type]bool{}
		ts.layout.ints[64] = 8
	}
	switch t.Kind {
	case IntKind, FloatKind:
		return slices.Contains([]int{8, 16, 32, 64}, t.Bits)
	case VectorKind:
		return t.Len <= maxVectorLength && t.Elem.isScalar() && ts.IsNumeric(t.Elem)
	case ArrayKind:
		return ts.IsNumeric(t.Elem)
	}
	is, known := ts.numeric[t]
	if !known && t.Kind == StructKind {
		ts.numeric[t] = false // in case it contains itself
		is = len(t.Fields) > 0 && !slices.ContainsFunc(t.Fields, func(field *Type) bool { return !ts.IsNumeric(field) })
		ts.numeric[t] = is
	}
	return is
}

// A Table gathers an initial value from front to back. Whatever is left out is zero.
type Table struct {
	*Layout
	typ *Type
	// parts are those that are complete, each with its offset. The run is the one after them.
	parts []tablePart
	run   strings.Builder
	end   int64
}

// NewTable returns an empty one for a variable of any type.
func NewTable(l *Layout, t *Type) *Table { return &Table{Layout: l, typ: t} }

type tablePart struct {
	at    int64
	bytes string
	other Value // such as the number that an address turns out to be
}

// MemberOffset returns where a member of a vector, array or struct begins.
func (l *Layout) MemberOffset(t *Type, i int) int64 {
	if t.Kind == StructKind {
		return l.Offset(t, i)
	}
	return int64(i) * l.Size(t.Elem)
}

// PutNumber adds the low bits of an integer, or the encoding of a float.
func (t *Table) PutNumber(at int64, bits uint64, width int) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], bits)
	t.PutBytes(at, string(bytes[:width/8]))
}

// PutBytes adds bytes.
func (t *Table) PutBytes(at int64, bytes string) {
	// A longer gap is not written out, or a short text could stand for any amount of memory.
	var zeros [256]byte
	if gap := at - t.end; gap > int64(len(zeros)) {
		t.endRun()
	} else {
		t.run.Write(zeros[:gap])
	}
	t.run.Grow(len(bytes)) // which doubles, and so leaves less garbage than appending
	t.run.WriteString(bytes)
	t.end = at + int64(len(bytes))
}

// Put adds any constant. One that is neither a number nor a string is kept as it is.
func (t *Table) Put(at int64, v Value) {
	switch c, _ := v.(*Const); {
	case c == nil || c.Kind == ConstExpr || c.Kind == ConstSplat || c.Kind == ConstAggregate:
		t.endRun()
		t.parts, t.end = append(t.parts, tablePart{at: at, other: v}), at+t.Size(v.Type())
	case c.Kind == ConstString:
		t.PutBytes(at, c.Bytes)
	case c.Kind == ConstInt, c.Kind == ConstFloat:
		t.PutNumber(at, c.Bits, c.Typ.Bits)
	}
}

func (t *Table) endRun() {
	if t.run.Len() > 0 {
		t.parts = append(t.parts, tablePart{at: t.end - int64(t.run.Len()), bytes: t.run.String()})
		t.run.Reset()
	}
}

// Initialize gives a variable the table as its value, and with that another type but the same size
// and alignment. [Module.RetypeAddresses] must follow.
func (t *Table) Initialize(g *Global, types *Types) {
	size := t.Size(t.typ)
	t.PutBytes(size, "")
	t.endRun()
	var fields []Value
	end := int64(0)
	add := func(v Value) {
		fields, end = append(fields, v), end+t.Size(v.Type())
	}
	skipTo := func(at int64) {
		if at > end {
			add(NewZero(types.Array(int(at-end), I8)))
		}
	}
	for _, part := range t.parts {
		skipTo(part.at)
		if part.other != nil {
			add(part.other)
		} else {
			add(NewString(types, part.bytes))
		}
	}
	skipTo(size)
	g.Init = fields[0]
	if len(fields) > 1 {
		g.Init = NewAggregate(types.Struct(TypesOf(fields), true), fields...)
	}
	g.Elem = g.Init.Type()
	if g.Align == 0 {
		g.Align = t.Align(t.typ)
	}
}

// RetypeAddresses casts the uses of variables whose types have changed, where pointers have types.
func (m *Module) RetypeAddresses() {
	casts := map[Value]Value{}
	for _, g := range m.Globals {
		if m.Types.Typed && !g.Alias && g.Typ.Elem != g.Elem {
			casts[g] = NewExpr(NewCast(OpBitCast, g, g.Typ))
			g.Typ = m.Types.PointerTo(g.Elem, g.Typ.Space)
		}
	}
	m.ReplaceUses(casts)
}
