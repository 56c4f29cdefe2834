package interpret

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// An object is a variable, or a function whose address is taken.
type object struct {
	symbol ir.Value // nil for a function's own variable
	bytes  []byte   // nil until they are needed
	// addresses are by the offsets at which they start. The bytes there hold the distance from the base.
	addresses map[int64]address
	isChanged bool
}

// An address without a base is a null whose bits are the target's own affair.
type address struct {
	base *object
	typ  *ir.Type
}

func (x *machine) objectOf(symbol ir.Value) *object {
	if x.objects[symbol] == nil {
		x.objects[symbol] = &object{symbol: symbol}
	}
	return x.objects[symbol]
}

func (x *machine) allocate(size int64) value {
	x.spend(size / 16)
	return value{base: &object{bytes: make([]byte, size), addresses: map[int64]address{}}}
}

// access returns the bytes at an address.
func (x *machine) access(p value, size int64) []byte {
	o := p.base
	if o != nil && o.bytes == nil {
		x.open(o)
	}
	if o == nil || p.bits > uint64(len(o.bytes)) || uint64(size) > uint64(len(o.bytes))-p.bits {
		x.refuse("accesses memory outside any variable")
	}
	return o.bytes[p.bits:][:size]
}

// open gives a variable its initial value.
func (x *machine) open(o *object) {
	g, _ := o.symbol.(*ir.Global)
	switch {
	case g == nil:
		x.refuse("accesses a function as data")
	case g.Init == nil || g.ExternallyInitialized || g.Typ.Space == x.spaces.Local:
		x.refuse("uses %s, which is in local memory, or gets its value elsewhere", builtins.SourceName(g.Name))
	}
	fresh := x.allocate(x.layout.Size(g.Elem)).base
	o.bytes, o.addresses = fresh.bytes, fresh.addresses
	x.fill(value{base: o}, g.Init)
	o.isChanged = false
}

// fill is store for a constant, whose zeros and strings may be long.
func (x *machine) fill(p value, v ir.Value) {
	switch c, _ := v.(*ir.Const); {
	case c != nil && (c.Kind == ir.ConstZero || c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison || c.Kind == ir.ConstString):
		copy(p.base.bytes[p.bits:], c.Bytes)
	case c != nil && c.Typ.IsAggregate():
		for i, member := range c.Elems {
			x.fill(x.member(p, c.Typ, i), member)
		}
	default:
		x.store(p, v.Type(), x.value(nil, v))
	}
}

func (x *machine) member(p value, t *ir.Type, i int) value {
	if t.Kind == ir.VectorKind && t.Elem.Bits%8 != 0 {
		x.refuse("keeps a %s in memory", t)
	}
	return value{bits: p.bits + uint64(x.layout.MemberOffset(t, i)), base: p.base}
}

// addressesIn returns those in some bytes, by their offsets from the first. None may lie only partly inside.
func (x *machine) addressesIn(p value, size int64) map[int64]address {
	const widest = 8
	var found map[int64]address
	for at := int64(1 - widest); at < size && len(p.base.addresses) > 0; at++ {
		a, ok := p.base.addresses[int64(p.bits)+at]
		if !ok || at+x.layout.StoreSize(a.typ) <= 0 {
			continue
		}
		if at < 0 || at+x.layout.StoreSize(a.typ) > size {
			x.refuse("takes an address apart")
		}
		if found == nil {
			found = map[int64]address{}
		}
		found[at] = a
	}
	return found
}

// overwrite returns the bytes at an address, for new contents.
func (x *machine) overwrite(p value, size int64) []byte {
	bytes := x.access(p, size)
	for at := range x.addressesIn(p, size) {
		delete(p.base.addresses, int64(p.bits)+at)
	}
	p.base.isChanged = true
	return bytes
}

func (x *machine) load(p value, t *ir.Type) value {
	return x.build(t, func(i int) value { return x.load(x.member(p, t, i), t.Member(i)) }, func() value {
		var word [8]byte
		size := x.layout.StoreSize(t)
		copy(word[:], x.access(p, size))
		v := value{bits: binary.LittleEndian.Uint64(word[:]) & x.formatOf(t).Mask()}
		for at, a := range x.addressesIn(p, size) {
			v.base = a.base
			if at != 0 || x.layout.StoreSize(a.typ) != size {
				x.refuse("takes an address apart")
			}
		}
		return v
	})
}

func (x *machine) store(p value, t *ir.Type, v value) {
	if v.members != nil {
		for i, member := range v.members {
			x.store(x.member(p, t, i), t.Member(i), member)
		}
		return
	}
	copy(x.overwrite(p, x.layout.StoreSize(t)), binary.LittleEndian.AppendUint64(nil, v.bits))
	hasOwnNull := t.Kind == ir.PointerKind && t.Space != x.spaces.Generic && (t.Space == x.spaces.Local || t.Space == x.spaces.Private)
	if v.base != nil || hasOwnNull && v.bits == 0 {
		p.base.addresses[int64(p.bits)] = address{v.base, t}
	}
}

func (x *machine) copyBytes(to, from value, size int64) {
	if size == 0 {
		return
	}
	source := x.access(from, size)
	addresses := x.addressesIn(from, size)
	x.spend(size / 16)
	copy(x.overwrite(to, size), source)
	for at, a := range addresses {
		to.base.addresses[int64(to.bits)+at] = a
	}
}

func (x *machine) element(in *ir.Inst, v []value) value {
	if in.Typ.Kind == ir.VectorKind {
		x.refuse("uses the type %s", in.Typ)
	}
	p, t := v[0], x.Types.Array(0, in.Elem)
	for i, index := range in.Operands[1:] {
		n := int(x.formatOf(index.Type()).Int64(x.number(v[1+i])))
		p, t = x.member(p, t, n), t.Member(n)
	}
	p.bits &= x.formatOf(in.Typ).Mask()
	return p
}

// keep makes an object's contents the initial value of its variable. It is written as bytes, since a
// union may hold more than its type shows.
func (x *machine) keep(g *ir.Global, o *object) {
	x.subject = g
	table, end := ir.NewTable(x.layout, g.Elem), int64(0)
	for _, at := range slices.Sorted(maps.Keys(o.addresses)) {
		a := o.addresses[at]
		table.PutBytes(end, string(o.bytes[end:at]))
		table.Put(at, x.addressConstant(a, x.formatOf(a.typ).Int64(x.load(value{bits: uint64(at), base: o}, a.typ).bits)))
		end = at + x.layout.StoreSize(a.typ)
	}
	table.PutBytes(end, string(o.bytes[end:]))
	table.Initialize(g, x.Types)
}

func (x *machine) addressConstant(a address, offset int64) ir.Value {
	var p ir.Value = ir.NewZero(x.Types.PointerTo(ir.I8, x.spaces.Generic))
	cast := func(op ir.Op, to *ir.Type) {
		if p.Type() != to {
			p = ir.NewExpr(ir.NewCast(op, p, to))
		}
	}
	if a.base != nil {
		if p = a.base.symbol; p == nil {
			x.refuse("leaves it with the address of a variable that no longer exists")
		}
	}
	cast(ir.OpBitCast, x.Types.PointerTo(ir.I8, p.Type().Space))
	if offset != 0 {
		p = ir.NewExpr(&ir.Inst{Op: ir.OpGetElementPtr, Typ: p.Type(), Elem: ir.I8, Operands: []ir.Value{p, ir.NewInt(ir.I64, offset)}})
	}
	if a.typ.Kind != ir.PointerKind {
		cast(ir.OpPtrToInt, a.typ)
	} else {
		cast(ir.OpAddrSpaceCast, x.Types.PointerTo(ir.I8, a.typ.Space))
	}
	return p
}
