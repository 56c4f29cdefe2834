package pointers

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A kind says who shares an object.
type kind uint8

const (
	private kind = iota
	table        // a constant, of which each work-item has a copy
	local
	buffer // that a descriptor binds
)

func (k kind) space() int { return [...]int{privateSpace, globalSpace, localSpace, globalSpace}[k] }

// An object is a variable or a buffer: something that a pointer stays within.
type object struct {
	// number is the tag of a pointer to it. None has 0, which goes with null and with addresses.
	number int64
	kind   kind
	name   string
	// space is the address space that it is declared in.
	space int
	// size is in bytes, and 0 if the host chooses it.
	size, align int64
	initial     ir.Value
	resource    *shader.Resource
	// home is the function of an alloca, unless another accesses it too.
	home *ir.Function

	exposed bool
	// base is the address of an object that is exposed, unless that depends on the sizes of buffers.
	base int64

	usage
	// cell is the type of a variable's elements.
	cell *ir.Type
	// views has a variable for each type that a buffer is accessed in, and for any other object the one for its cell.
	views map[*ir.Type]ir.Value
	// bytes are those of the initial value, once they are needed.
	bytes []byte
}

func byNumber(a, b *object) int { return cmp.Compare(a.number, b.number) }

// isArgument reports a buffer that the host may leave null, or pass for another argument too.
func (x *object) isArgument() bool { return x.kind == buffer && x.size == 0 }

// object returns that of a global or an alloca.
func (l *lowering) object(v ir.Value) *object {
	if x := l.objectOf[v]; x != nil {
		return x
	}
	x := &object{number: int64(len(l.objects) + 1), space: v.Type().Space, views: map[*ir.Type]ir.Value{}}
	l.objects, l.objectOf[v] = append(l.objects, x), x
	if g, ok := v.(*ir.Global); ok {
		l.describeGlobal(x, g)
	} else {
		l.describeAlloca(x, v.(*ir.Inst))
	}
	if x.size > largestVariable && x.kind != buffer {
		l.refuse("has a variable of %d bytes, and Vulkan keeps nothing so large outside a buffer; pass it as an argument", x.size)
	}
	return x
}

const largestVariable = 1 << 26

func (l *lowering) describeAlloca(x *object, in *ir.Inst) {
	count := uint64(1)
	if len(in.Operands) > 0 {
		var known bool
		if count, known = bitsOf(in.Operands[0]); !known {
			l.refuse("has an array whose length is not constant, and Vulkan has no stack; give it a constant length")
		}
	}
	x.name, x.home, x.align = in.Name, l.current, in.Align
	x.size = max(1, min(l.Layout.Size(in.Elem), largestVariable+1)*int64(min(count, largestVariable+1)))
}

func (l *lowering) describeGlobal(x *object, g *ir.Global) {
	x.name, x.align, x.size, x.resource = g.Name, g.Align, l.Layout.Size(g.Elem), l.program.Variables[g]
	switch {
	case x.space == shader.StorageBuffer:
		x.kind = buffer
		x.exposed = x.size > 0 && g.Elem.Kind == ir.ArrayKind // program-scope variables may hold each other's addresses from an earlier launch
	case x.space == localSpace && (x.resource != nil || g.Init != nil):
		x.kind = local
	case g.Init == nil:
		l.refuse("uses the variable %s, which nothing defines; link the file that does", builtins.SourceName(g.Name))
	case !g.Constant && x.space != privateSpace:
		l.refuse("reaches the writable variable %s through the initial value of a constant, which cannot hold its address under Vulkan; take the address in the kernel", builtins.SourceName(g.Name))
	default:
		x.kind, x.initial = xslices.Pick(g.Constant && x.space != privateSpace, table, private), g.Init
		for _, other := range ir.GlobalsIn(g.Init) {
			l.object(other).exposed = true
		}
	}
	if x.resource == nil {
		x.size = max(x.size, 1)
	}
}

// Exposed objects have addresses of 32 bits, with gaps so that the end of one is not the start of the next. Program-scope
// variables come first, then all else whose size is known, and last the kernel's buffers.
const (
	firstAddress = shader.FirstAddress
	// spacing is the alignment of every object, which is more than any type has.
	spacing = 256
	// localRoom is for a local argument, and more than any device has.
	localRoom = 1 << 20
	// logicalHalf is the upper half of such an address if it has 64 bits. No processor has addresses of that form.
	logicalHalf = 0x5a5a5a5a << 32
)

// room returns the size of an object that is not a buffer argument.
func (x *object) room() int64 { return cmp.Or(x.size, localRoom) }

func (l *lowering) placeObjects() {
	exposed := slices.DeleteFunc(slices.Clone(l.objects), func(x *object) bool { return !x.exposed || x.isArgument() })
	slices.SortStableFunc(exposed, func(a, b *object) int { return cmp.Compare(b.kind, a.kind) })
	l.firstFree = firstAddress
	for _, x := range exposed {
		x.base = roundUp(l.firstFree, max(x.align, spacing))
		l.firstFree = roundUp(x.base+x.room()+1, spacing)
		if x.kind == table {
			l.tables = append(l.tables, x)
		}
	}
	if l.firstFree > 1<<31 {
		l.refuse("is in a module that keeps the addresses of over 2 GiB of variables; make them smaller, or pass them as buffers")
	}
}

// address returns that of an exposed object that is not a buffer argument.
func (l *lowering) address(x *object) int64 {
	return x.base + xslices.Pick[int64](l.size == ir.I64, logicalHalf, 0)
}

// A search is for the objects in which a kernel may find an address of some spaces.
type search struct {
	kernel *ir.Function
	in     spaces
}

// candidates returns the objects in which the current function may find the address that a pointer is made from.
// Any kernel may have left the address of a constant in a buffer.
func (l *lowering) candidates(o *origin) []*object {
	s := search{l.kernelOf[l.current], o.addresses &^ device}
	list, known := l.searched[s]
	if known || s.in == 0 {
		return list
	}
	for _, x := range l.reachedBy(s.kernel) {
		if x.exposed && x.kind != table {
			list = append(list, x)
		}
	}
	l.searched[s] = slices.DeleteFunc(append(list, l.tables...), func(x *object) bool {
		return s.in&xslices.Pick(x.kind == buffer, deviceMemory, 1<<x.space|1<<genericSpace) == 0
	})
	return l.searched[s]
}

// targets returns all the objects that an access may be to. Among them, nil stands for physical memory.
func (l *lowering) targets(o *origin) []*object {
	list := o.objects
	if found := l.candidates(o); len(found) > 0 {
		list = slices.Concat(found, list)
		slices.SortFunc(list, byNumber)
		list = slices.Compact(list)
	}
	if l.isPhysical(o) {
		return append(slices.Clip(list), nil)
	}
	return list
}

func (l *lowering) isPhysical(o *origin) bool {
	return l.size == ir.I64 && o.addresses&deviceMemory != 0
}
