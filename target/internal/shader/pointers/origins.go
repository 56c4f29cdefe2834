package pointers

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// An origin is all that a pointer may be.
type origin struct {
	objects []*object // in order
	null    bool
	// addresses is not empty if the pointer may be made from an address.
	addresses spaces
	// zeros is how many of the lowest bits of its offset are surely zero.
	zeros int
}

// String is the same for two origins only if they are.
func (o *origin) String() string {
	return fmt.Sprint(xslices.Map(o.objects, func(x *object) int64 { return x.number }), o.null, o.addresses, o.zeros)
}

// spaces is a set of the address spaces in which addresses have become pointers.
type spaces uint8

const (
	// device stands for an address that the host has passed, which is in no object.
	device spaces = 1 << (genericSpace + 1)
	// deviceMemory are the spaces that may be a buffer's.
	deviceMemory = device | 1<<globalSpace | 1<<constantSpace | 1<<genericSpace
)

const (
	// mostZeros is as many as the widest access can profit by.
	mostZeros = 5
	// longestShift is one that 32 bits allow.
	longestShift = 31
)

// hasTag reports that it takes a value at run time to tell which object a pointer is in.
func (o *origin) hasTag() bool {
	return len(o.objects) > 1 || len(o.objects) == 1 && (o.null || o.addresses != 0)
}

func (o *origin) has(x *object) bool {
	_, found := slices.BinarySearchFunc(o.objects, x, byNumber)
	return found
}

// add widens an origin, and reports whether that has changed it.
func (o *origin) add(other origin) bool {
	before := *o
	o.null, o.addresses, o.zeros = o.null || other.null, o.addresses|other.addresses, min(o.zeros, other.zeros)
	if len(o.objects) == 0 {
		o.objects = other.objects
	} else if slices.ContainsFunc(other.objects, func(x *object) bool { return !o.has(x) }) {
		o.objects = slices.Concat(o.objects, other.objects)
		slices.SortFunc(o.objects, byNumber)
		o.objects = slices.Compact(o.objects)
	}
	return o.null != before.null || o.addresses != before.addresses || o.zeros != before.zeros || len(o.objects) != len(before.objects)
}

// within returns what is left of a generic pointer that is cast to a space.
func (o origin) within(space int) origin {
	o.objects = slices.DeleteFunc(slices.Clone(o.objects), func(x *object) bool { return x.kind.space() != classOf(space) })
	if o.addresses&(1<<genericSpace) != 0 {
		o.addresses = o.addresses&^(1<<genericSpace) | 1<<space
	}
	o.addresses &= xslices.Pick(classOf(space) == globalSpace, deviceMemory, 1<<space)
	return o
}

// classOf counts constant memory as global, since a generic pointer does not tell them apart.
func classOf(space int) int {
	return xslices.Pick(space == privateSpace || space == localSpace, space, globalSpace)
}

// derives reports an instruction that makes a pointer of others.
func derives(in *ir.Inst) bool {
	switch in.Op {
	case ir.OpGetElementPtr, ir.OpPhi, ir.OpSelect, ir.OpFreeze, ir.OpAddrSpaceCast:
		return isTraced(in.Typ)
	case ir.OpBitCast:
		return isTraced(in.Typ) && isTraced(in.Operands[0].Type())
	}
	return isTraced(in.Typ) && calls(in, "ptrmask")
}

// isDeviceAddress reports a pointer that comes straight from a block of arguments.
func isDeviceAddress(in *ir.Inst) bool {
	if in.Op == ir.OpIntToPtr {
		in = ir.Definition(in.Operands[0])
	}
	return in != nil && in.Op == ir.OpLoad && !isTraced(in.Operands[0].Type())
}

// originOf returns what is known so far of a pointer.
func (l *lowering) originOf(v ir.Value) *origin {
	o := l.origins[v]
	if o != nil {
		return o
	}
	o = &origin{zeros: mostZeros}
	addresses := spaces(1) << min(v.Type().Space, genericSpace)
	switch v := v.(type) {
	case *ir.Const:
		o.null = v.Kind == ir.ConstNull
	case *ir.Global:
		o.objects = []*object{l.object(v)}
	case *ir.Function:
		l.refuse("takes the address of the function %s, and Vulkan has no pointers to functions; choose among them with a switch", builtins.SourceName(v.Name))
	case *ir.Inst:
		switch {
		case v.Op == ir.OpAlloca:
			o.objects = []*object{l.object(v)}
		case isDeviceAddress(v):
			*o = origin{addresses: device}
		case !derives(v):
			*o = origin{addresses: addresses}
		}
	default:
		*o = origin{addresses: addresses}
	}
	l.origins[v] = o
	return o
}

// trace finds the origins of a function's pointers, and exposes the objects of those that become addresses.
func (l *lowering) trace(fn *ir.Function) {
	var pending []*ir.Inst
	users, queued := map[ir.Value][]*ir.Inst{}, map[*ir.Inst]bool{}
	for _, block := range fn.ReversePostOrder() {
		for _, in := range block.Insts {
			for _, p := range pointersIn(in) {
				l.originOf(p)
				if x := l.objectOf[p]; x != nil {
					l.named[fn] = append(l.named[fn], x)
				}
				if derives(in) {
					users[p] = append(users[p], in)
				}
			}
			if derives(in) {
				pending, queued[in] = append(pending, in), true
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		in := pending[0]
		if queued[in] = false; !l.widen(in) {
			continue
		}
		for _, user := range users[in] {
			if !queued[user] {
				pending, queued[user] = append(pending, user), true
			}
		}
	}
	for in := range fn.Instructions() {
		for _, p := range xslices.Pick(l.comparesAddresses(in), in.Operands, escaping(in)) {
			for _, x := range l.originOf(p).objects {
				x.exposed = true
			}
		}
	}
}

// pointersIn returns the operands that are pointers, but for the function that a call names.
func pointersIn(in *ir.Inst) (list []ir.Value) {
	for i, operand := range in.Operands {
		if (i > 0 || in.Op != ir.OpCall) && isTraced(operand.Type()) {
			list = append(list, operand)
		}
	}
	return list
}

// widen gives a derived pointer the origins of its operands.
func (l *lowering) widen(in *ir.Inst) (changed bool) {
	for _, p := range pointersIn(in) {
		o := *l.originOf(p)
		switch {
		case in.Op == ir.OpGetElementPtr:
			bytes, steps := l.distance(in)
			o.zeros = min(o.zeros, trailingZeros(bytes))
			for _, s := range steps {
				o.zeros = min(o.zeros, s.shift)
			}
		case in.Op == ir.OpAddrSpaceCast && p.Type().Space == genericSpace:
			o = o.within(in.Typ.Space)
		}
		changed = l.originOf(in).add(o) || changed
	}
	return changed
}

// escaping returns the pointers that an instruction takes where the analysis does not follow.
func escaping(in *ir.Inst) []ir.Value {
	list := pointersIn(in)
	switch {
	case len(list) == 0, derives(in), in.Op == ir.OpLoad, in.Op == ir.OpICmp, in.Op == ir.OpOpaque, in.Op == ir.OpCall && definedCallee(in) == nil, passesOrigins(in):
		return nil
	case in.Op == ir.OpStore:
		return list[:len(list)-1]
	case in.Op == ir.OpCmpXchg, in.Op == ir.OpAtomicRMW:
		return list[1:]
	}
	return list
}

// comparesAddresses reports a comparison of pointers that their tags and offsets would not decide.
func (l *lowering) comparesAddresses(in *ir.Inst) bool {
	return in.Op == ir.OpICmp && isTraced(in.Operands[0].Type()) && !slices.ContainsFunc(in.Operands, ir.IsNull) &&
		l.originOf(in.Operands[0]).addresses|l.originOf(in.Operands[1]).addresses != 0
}

// A step is a part of an offset: index * factor << shift bytes.
type step struct {
	index  ir.Value
	factor int64
	shift  int
}

// distance returns what a getelementptr adds. Offsets are counted in the largest unit that is exact, so that an access has its index at once.
func (l *lowering) distance(gep *ir.Inst) (bytes int64, steps []step) {
	bytes, terms := l.Layout.Distance(gep)
	for _, term := range terms {
		// With 32 bits, a product may count on wrapping round, which it does later in a larger unit.
		if l.size == ir.I32 && gep.Flags&(ir.InBounds|ir.NUSW) == 0 {
			steps = append(steps, step{term.Index, term.Scale, 0})
		} else if index, scale := l.unscaled(term.Index, term.Scale); scale != 0 {
			shift := min(trailingZeros(scale), longestShift)
			steps = append(steps, step{index, scale >> shift, shift})
		}
	}
	if l.size == ir.I32 {
		bytes = int64(int32(bytes))
	}
	return bytes, steps
}

// unscaled moves a constant factor from an index to its scale.
func (l *lowering) unscaled(index ir.Value, scale int64) (ir.Value, int64) {
	in := ir.Definition(index)
	if in != nil && in.Op == ir.OpSExt {
		in = ir.Definition(in.Operands[0])
	}
	if in == nil || in.Op != ir.OpShl && in.Op != ir.OpMul || !in.Flags.Has(ir.NSW) && (in.Typ != ir.I64 || l.size != ir.I64) {
		return index, scale
	}
	switch n, known := ir.IntValue(in.Operands[1]); {
	case known && in.Op == ir.OpMul:
		return in.Operands[0], scale * n
	case known && 0 <= n && n < 16:
		return in.Operands[0], scale << n
	}
	return index, scale
}
