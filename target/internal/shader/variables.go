package shader

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// FirstAddress is that of the program-scope variables where buffers have no device addresses.
const FirstAddress = 1 << 16

// maxVariables is the range of a storage buffer that every device allows.
const maxVariables = 1 << 27

// OnlyHostWrites is the attribute of a variable that was CUDA's __constant__.
const OnlyHostWrites = "tricc-only-host-writes"

// A programData is the buffer of the program-scope variables. Constants stay in the module, unless
// one that is in the buffer holds their address, or they hold one that is in it.
type programData struct {
	reflection.Data
	layout  *ir.Layout
	offsets map[*ir.Global]int64
	// reaches has all that leads to any variable in the buffer.
	reaches map[*ir.Symbol]bool
}

func isProgramScope(g *ir.Global) bool {
	return g.Init != nil && !g.Alias && !g.IsIntrinsic() && (g.Typ.Space == Physical || g.Typ.Space == constantSpace)
}

// needsBuffer reports a variable that a kernel may write, or one of CUDA's __constant__ that is of no use until the host sets it.
func needsBuffer(g *ir.Global) bool {
	if g.Typ.Space == Physical && !g.Constant && !g.Attrs.Has(OnlyHostWrites) {
		return true
	}
	return g.ExternallyInitialized && isBlank(g.Init)
}

func isBlank(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	if !ok {
		return false
	}
	switch c.Kind {
	case ir.ConstInt, ir.ConstFloat:
		return c.Unsigned().Sign() == 0
	case ir.ConstUndef, ir.ConstPoison:
		return true
	}
	return ir.IsNull(c)
}

// gatherVariables returns nil if no kernel needs the buffer.
func (a *abi) gatherVariables(u users) (*programData, error) {
	candidates := slices.DeleteFunc(slices.Clone(a.Globals), func(g *ir.Global) bool { return !isProgramScope(g) })
	linked := map[*ir.Global][]*ir.Global{}
	var roots []*ir.Global
	for _, g := range candidates {
		for _, target := range ir.GlobalsIn(g.Init) {
			if isProgramScope(target) {
				linked[g], linked[target] = append(linked[g], target), append(linked[target], g)
			}
		}
		if needsBuffer(g) {
			roots = append(roots, g)
		} else {
			g.Constant, g.ExternallyInitialized = true, false
		}
	}
	held := xslices.Reach(func(g *ir.Global) []*ir.Global { return linked[g] }, roots...)
	d := &programData{layout: a.Layout, offsets: map[*ir.Global]int64{}, reaches: u.of(symbolsOf(held)...)}
	// Those that start as zeros come last, so that their bytes need not be spelt out.
	rank := func(g *ir.Global) int { return xslices.Pick(isBlank(g.Init), 1, 0) }
	slices.SortStableFunc(held, func(x, y *ir.Global) int { return rank(x) - rank(y) })
	var size, spelt int64
	for _, g := range held {
		d.offsets[g] = roundUp(size, max(g.Align, a.Layout.Align(g.Elem)))
		if size = d.offsets[g] + a.Layout.Size(g.Elem); !isBlank(g.Init) {
			spelt = size
		}
		size = min(size, maxVariables+1)
	}
	if !slices.ContainsFunc(a.Functions, func(fn *ir.Function) bool { return d.reaches[&fn.Symbol] }) {
		d.remove(a.Module)
		return nil, nil
	}
	largest := func(among []*ir.Global) string {
		return builtins.SourceName(slices.MaxFunc(among, func(x, y *ir.Global) int { return cmp.Compare(a.Layout.Size(x.Elem), a.Layout.Size(y.Elem)) }).Name)
	}
	switch {
	case size > maxVariables:
		return nil, fmt.Errorf("the program-scope variables take more than the %d MiB that every device allows a buffer; pass %s as an argument", maxVariables>>20, largest(held))
	case spelt > reflection.MaxData:
		return nil, fmt.Errorf("the writable program-scope variables have %d bytes of initial values, and a module for Vulkan holds %d; make %s a constant, or pass it as an argument",
			spelt, reflection.MaxData, largest(slices.DeleteFunc(held, func(g *ir.Global) bool { return isBlank(g.Init) })))
	}
	size = roundUp(max(size, 1), 4)
	d.Size, d.Bytes = uint32(size), make([]byte, xslices.Pick(size <= reflection.MaxData, size, spelt))
	for _, g := range held {
		if err := d.put(d.offsets[g], g.Init); err != nil {
			return nil, fmt.Errorf("the initial value of %s has %w", builtins.SourceName(g.Name), err)
		}
		if g.ExternallyInitialized {
			d.Symbols = append(d.Symbols, reflection.Symbol{Name: g.Name, Offset: uint32(d.offsets[g]), Size: uint32(a.Layout.Size(g.Elem))})
		}
	}
	return d, nil
}

var errNotData = errors.New("what no host can compute, such as the address of a function or of local memory; assign it in a kernel")

func (d *programData) put(at int64, v ir.Value) error {
	c, _ := v.(*ir.Const)
	switch size := d.layout.StoreSize(v.Type()); {
	case isBlank(v):
	case c == nil, c.Kind == ir.ConstExpr:
		base, offset, ok := d.evaluate(v)
		if !ok || size != int64(d.layout.PointerBits(Physical)/8) {
			return errNotData
		}
		if base != nil && size == 8 {
			d.Pointers = append(d.Pointers, reflection.Pointer{Offset: uint32(at), Size: 8, Target: uint32(d.offsets[base] + offset)})
			break
		} else if base != nil {
			offset += FirstAddress + d.offsets[base]
		}
		copy(d.Bytes[at:at+size], binary.LittleEndian.AppendUint64(nil, uint64(offset)))
	case c.Kind == ir.ConstString:
		copy(d.Bytes[at:], c.Bytes)
	case c.Kind == ir.ConstInt, c.Kind == ir.ConstFloat:
		slices.Reverse(c.Unsigned().FillBytes(d.Bytes[at : at+size]))
	case c.Typ.Kind == ir.VectorKind && c.Typ.Elem == ir.I1:
		for i := range c.Typ.Len {
			bit, _ := ir.IntValue(c.Member(i))
			d.Bytes[at+int64(i/8)] |= byte(bit&1) << (i % 8)
		}
	default:
		for i := range c.Typ.Members() {
			if err := d.put(at+d.layout.MemberOffset(c.Typ, i), c.Member(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// evaluate returns an address as some bytes on from a variable in the buffer, or from nil for a plain number.
func (d *programData) evaluate(v ir.Value) (base *ir.Global, offset int64, ok bool) {
	if g, isGlobal := v.(*ir.Global); isGlobal {
		_, ok = d.offsets[g]
		return g, 0, ok
	}
	if n, isNumber := ir.IntValue(v); isNumber || ir.IsNull(v) {
		return nil, n, true
	}
	in := ir.Definition(v)
	if in == nil {
		return nil, 0, false
	}
	base, offset, ok = d.evaluate(in.Operands[0])
	switch in.Op {
	case ir.OpAddrSpaceCast, ir.OpBitCast, ir.OpPtrToInt, ir.OpIntToPtr:
		return base, offset, ok
	case ir.OpGetElementPtr:
		distance, terms := d.layout.Distance(in)
		return base, offset + distance, ok && terms == nil
	case ir.OpAdd:
		n, isNumber := ir.IntValue(in.Operands[1])
		return base, offset + n, ok && isNumber
	}
	return nil, 0, false
}

func (d *programData) remove(m *ir.Module) {
	gone := map[ir.Value]ir.Value{}
	for g := range d.offsets {
		gone[g] = ir.NewPoison(g.Typ)
	}
	m.ReplaceSymbols(gone)
}

// bindVariables makes each use of a variable one of the buffer.
func (a *abi) bindVariables(d *programData, kernels []*kernel) error {
	if d == nil {
		return nil
	}
	a.reflection.Variables = &d.Data
	var start func(c *code) ir.Value
	if global := a.Types.Pointer(Physical); a.hasAddresses {
		holder, err := a.pushAddress(d, kernels)
		if err != nil {
			return err
		}
		start = func(c *code) ir.Value { return c.pointerAt(c.load(ir.I64, holder), global) }
	} else {
		d.Place = reflection.Place{In: reflection.StorageBuffer, Set: a.sets}
		buffer := a.supply(a.Module, "__tricc_variables", a.Types.Array(int(d.Size), ir.I8), StorageBuffer, &Resource{Set: a.sets, Restrict: true})
		a.sets++
		start = func(*code) ir.Value { return addressAs(buffer, global) }
	}
	for _, fn := range a.Functions {
		if d.reaches[&fn.Symbol] {
			r := relocator{programData: d, code: code{Module: a.Module}, addresses: map[*ir.Global]ir.Value{}}
			r.start = start(&r.code)
			fn.Rewrite(r.relocate)
			fn.Prepend(r.list)
		}
	}
	d.remove(a.Module)
	return nil
}

// lastAddress returns the offset of the last one that the push constants can hold.
func (a *abi) lastAddress() int64 { return a.maxPushed&^7 - 8 }

// pushAddress finds the one place that a module has for the buffer's address. That is after the push constants of all its
// kernels, but for those that fill them and have no use for it. It returns the variable in which the kernels leave it.
func (a *abi) pushAddress(d *programData, kernels []*kernel) (*ir.Global, error) {
	if a.lastAddress() < 0 {
		return nil, errors.New("the address of the program-scope variables takes 8 bytes of push constants; raise -max-pushconstant-size=")
	}
	offset := int64(0)
	for _, k := range kernels {
		offset = min(max(offset, roundUp(k.pushed.size, 8)), a.lastAddress())
	}
	holder := addPrivate(a.Module, "__tricc_variables", ir.I64)
	for _, k := range kernels {
		if d.reaches[&k.fn.Symbol] {
			v := &value{fact: holder, typ: ir.I64, size: 8, told: &d.Place}
			v.put(k.pushed, offset)
			k.values = append(k.values, v)
		}
	}
	return holder, nil
}

// A relocator computes, at the start of a function, the constants that have the addresses of variables in them.
type relocator struct {
	*programData
	code
	start     ir.Value
	addresses map[*ir.Global]ir.Value
}

func (r *relocator) holds(g *ir.Global) bool {
	_, ok := r.offsets[g]
	return ok
}

func (r *relocator) relocate(v ir.Value) ir.Value {
	if !slices.ContainsFunc(ir.GlobalsIn(v), r.holds) {
		return v
	}
	if g, ok := v.(*ir.Global); ok {
		if r.addresses[g] == nil {
			address := r.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: r.start.Type(), Elem: ir.I8, Operands: []ir.Value{r.start, i32(r.offsets[g])}})
			r.addresses[g] = r.cast(ir.OpAddrSpaceCast, address, g.Typ)
		}
		return r.addresses[g]
	}
	c := v.(*ir.Const)
	if c.Expr != nil {
		return r.add(&ir.Inst{Op: c.Expr.Op, Pred: c.Expr.Pred, Typ: c.Typ, Elem: c.Expr.Elem, Operands: xslices.Map(c.Expr.Operands, r.relocate)})
	}
	var whole ir.Value = ir.NewPoison(c.Typ)
	for i := range c.Typ.Members() {
		whole = r.insert(whole, r.relocate(c.Member(i)), i)
	}
	return whole
}
