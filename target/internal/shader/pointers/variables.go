package pointers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
)

// rowShift divides an initial value that is too long for one instruction of SPIR-V into rows.
const rowShift = 15

func (l *lowering) hasRows(x *object) bool { return x.initial != nil && l.cells(x) > 1<<rowShift }

// variable returns the array of some cells that stands for an object, and its type.
func (f *function) variable(x *object, cell *ir.Type) (ir.Value, *ir.Type) {
	t := f.Types.Array(0, cell)
	if f.hasRows(x) {
		t = f.Types.Array(int((f.cells(x)-1)>>rowShift+1), f.Types.Array(1<<rowShift, held(cell)))
	} else if x.kind != buffer {
		t = f.Types.Array(int(f.cells(x)), held(cell))
	}
	if x.views[cell] != nil {
		return x.views[cell], t
	}
	if x.home != nil {
		in := &ir.Inst{Op: ir.OpAlloca, Typ: f.Types.Pointer(shader.Function), Name: x.name, Elem: t}
		f.allocas, x.views[cell] = append(f.allocas, in), in
		return in, t
	}
	space := [...]int{private: shader.Private, table: shader.Private, local: shader.Workgroup, buffer: shader.StorageBuffer}[x.kind]
	g := f.AddGlobal(f.uniqueName(x), t, space)
	switch x.views[cell] = g; {
	case x.resource != nil:
		f.program.Variables[g] = x.resource
	case x.initial != nil:
		g.Linkage, g.Init, g.Constant = ir.Internal, f.initialValue(x, t, 0), x.kind == table
	default:
		g.Linkage, g.Init = ir.Internal, ir.NewUndef(t)
	}
	return g, t
}

// uniqueName keeps a global's name for its first view.
func (f *function) uniqueName(x *object) string {
	if x.name == "" || len(x.views) == 0 && x.kind != private {
		return x.name
	}
	return fmt.Sprintf("%s.%d.%d", x.name, x.number, len(x.views))
}

// element returns the address of a cell.
func (f *function) element(x *object, cell *ir.Type, index ir.Value) ir.Value {
	v, t := f.variable(x, cell)
	// Code that never runs may have an index that a validator can tell is outside the array.
	if n, known := ir.IntValue(index); known && (n < 0 || x.kind != buffer && x.size > 0 && n >= f.cells(x)) {
		index = number(ir.I32, 0)
	}
	indexes := []ir.Value{index}
	if f.hasRows(x) {
		indexes = []ir.Value{f.with(ir.OpLShr, index, rowShift), f.with(ir.OpAnd, index, 1<<rowShift-1)}
	}
	gep := f.emit(ir.OpGetElementPtr, v.Type(), slices.Concat([]ir.Value{v, number(ir.I32, 0)}, indexes)...)
	gep.Elem = t
	return gep
}

// initialValue returns what lies at some offset in an object, as a type that is made of its cells.
func (l *lowering) initialValue(x *object, t *ir.Type, at int64) ir.Value {
	if c, ok := x.initial.(*ir.Const); ok && c.Kind == ir.ConstZero {
		return ir.NewZero(t)
	}
	if x.bytes == nil {
		x.bytes = make([]byte, x.size)
		l.encode(x.bytes, x.initial)
	}
	size := min(l.Layout.Size(t.Scalar()), l.Layout.Size(x.cell))
	if t.Members() > 0 {
		if t.Kind == ir.ArrayKind {
			size = l.Layout.Size(x.cell) * xslices.Pick[int64](t.Elem.Kind == ir.ArrayKind, 1<<rowShift, 1)
		}
		return ir.NewAggregate(t, xslices.Make(t.Len, func(i int) ir.Value { return l.initialValue(x, t.Elem, at+int64(i)*size) })...)
	}
	encoding := uint64(0)
	for i := max(at, 0); i < min(at+size, x.size); i++ {
		encoding |= uint64(x.bytes[i]) << (8 * (i - at))
	}
	return fromBits(t, encoding)
}

// encode writes a constant over zeros.
func (l *lowering) encode(bytes []byte, v ir.Value) {
	t := v.Type()
	switch c, _ := v.(*ir.Const); {
	case c != nil && (c.Kind == ir.ConstZero || c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison):
	case c != nil && c.Kind == ir.ConstString:
		copy(bytes, c.Bytes)
	case c != nil && c.Wide != nil:
		highFirst := c.Unsigned().Bytes()
		slices.Reverse(highFirst)
		copy(bytes, highFirst)
	case c != nil && c.Kind != ir.ConstExpr && t.Kind == ir.VectorKind && t.Elem.Bits%8 != 0:
		for bit := range width(t) {
			bytes[bit/8] |= byte(l.evaluate(c.Member(bit/t.Elem.Bits))>>(bit%t.Elem.Bits)&1) << (bit % 8)
		}
	case c != nil && c.Kind != ir.ConstExpr && (t.IsAggregate() || t.Kind == ir.VectorKind):
		for i := range t.Members() {
			l.encode(bytes[l.Layout.MemberOffset(t, i):], c.Member(i))
		}
	default:
		encoding := l.evaluate(v)
		for i := range l.Layout.StoreSize(t) {
			bytes[i] = byte(encoding >> (8 * i))
		}
	}
}

// evaluate returns the bits of a constant scalar.
func (l *lowering) evaluate(v ir.Value) uint64 {
	switch v := v.(type) {
	case *ir.Global:
		return uint64(l.address(l.objectOf[v]))
	case *ir.Function:
		// A class has its table even if every call is direct. The number leads to nothing, and a call through it is refused.
		if l.functionNumbers[v] == 0 {
			l.functionNumbers[v] = 2 * uint64(len(l.functionNumbers)+1)
		}
		return l.functionNumbers[v]
	case *ir.Const:
		if v.Kind != ir.ConstExpr {
			return v.Bits
		}
	}
	in := ir.Definition(v)
	t, result := l.plain(in.Typ), l.evaluate(in.Operands[0])
	switch {
	case t.Kind != ir.IntKind || t.Bits > 64, in.Op == ir.OpSExt, in.Op >= ir.OpOpaque && in.Op != ir.OpGetElementPtr:
		l.refuse("uses a constant whose initial value applies %s to an address, which tricc cannot work out; compute it in the kernel", in.Op)
	case in.Op == ir.OpGetElementPtr:
		bytes, _ := l.Layout.Distance(in)
		result += uint64(bytes)
	case in.Op.IsBinary():
		result, _ = in.Op.Fold(t.Format(false), result, l.evaluate(in.Operands[1]))
	}
	return ir.NewInt(t, int64(result)).Bits
}

// arrayLength names the primitive that counts the elements of a view.
const arrayLength = "__spirv_ArrayLength"

func (f *function) length(x *object, cell *ir.Type) ir.Value {
	view, _ := f.variable(x, cell)
	args := []ir.Value{view, number(ir.I32, 0)}
	if f.arrayLength == nil {
		f.Functions = slices.DeleteFunc(slices.Clone(f.Functions), func(fn *ir.Function) bool { return fn.Name == arrayLength })
		f.arrayLength = f.AddFunction(arrayLength, f.Types.Func(ir.I32, ir.TypesOf(args), false))
	}
	return f.start.keep(ir.NewCall(f.arrayLength, args...))
}

// extent returns the size of an object, or for a buffer as much of it as the module's accesses can reach.
// Vulkan says that a null descriptor has none.
func (f *function) extent(x *object) ir.Value {
	if !x.isArgument() {
		return number(ir.I32, x.room())
	}
	if f.extents[x] == nil {
		cell := cmp.Or(x.narrowest, xslices.Pick(x.align >= 4, ir.I32, ir.I8))
		f.extents[x] = f.start.with(ir.OpMul, f.length(x, cell), f.Layout.Size(cell))
	}
	return f.extents[x]
}

// base returns the address of an exposed object. Buffers follow each other, so that each may be as large as all can be.
func (f *function) base(x *object) ir.Value {
	if !x.isArgument() {
		return number(f.size, f.address(x))
	}
	if f.bases[x] == nil {
		b, next := f.start, number(ir.I32, f.firstFree)
		for _, other := range f.reachedBy(f.kernelOf[f.current]) {
			if other.exposed && other.isArgument() {
				f.bases[other] = b.choose(b.is(f.extent(other), 0), number(ir.I32, 0), next)
				next = b.with(ir.OpAnd, b.with(ir.OpAdd, b.binary(ir.OpAdd, next, f.extent(other)), 2*spacing-1), -spacing)
			}
		}
	}
	return f.resize(f.bases[x], f.size, false)
}
