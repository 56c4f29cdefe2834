package link

import (
	"errors"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A structure or array that is passed by value has to be rebuilt if it holds a
// pointer whose type was guessed. These bound the parts of one, and of all in a link.
const (
	maxParts   = 1 << 14
	maxRebuilt = 1 << 20
)

// A caster fixes the code that uses a definition with another type than it has.
type caster struct {
	*linker
	out     []spirv.Inst // the block so far
	rebuilt int
	faults  []error
	failed  map[[2]int]bool // definition and input, so that each pair is reported once
}

func (l *linker) reconcile() error {
	l.b = spirv.NewBuilder(l.m)
	c := caster{linker: l, failed: make(map[[2]int]bool)}
	for _, in := range l.m.Globals {
		if to, ok := l.aliases[in.Result]; ok && in.Op == spec.OpSpecConstantOp {
			if defined := l.b.Def(to.id).Type; !c.canBitcast(defined, in.Type) {
				c.fail(to.symbol, in.Result, "its address is %s, not %s", c.describe(defined), c.describe(in.Type))
			}
		}
	}
	// The index points into the old lists, so they are replaced and never edited.
	for i := range l.m.Funcs {
		f := &l.m.Funcs[i]
		for j := range f.Blocks {
			c.fixCalls(f.ID(), &f.Blocks[j])
		}
		c.castVariables(f)
	}
	return errors.Join(c.faults...)
}

func (c *caster) describe(typ spirv.ID) string { return describeType(c.b.Index, typ) }

func (c *caster) fail(s symbol, user spirv.ID, format string, args ...any) {
	if key := [2]int{int(s.id), c.inputOf(user)}; !c.failed[key] {
		c.failed[key], c.faults = true, append(c.faults, c.mismatch(s, user, format, args...))
	}
}

// castVariables replaces constant casts with instructions, which more consumers take.
func (c *caster) castVariables(f *spirv.Func) {
	if len(f.Blocks) == 0 {
		return
	}
	entry, start := &f.Blocks[0], 0
	for i, in := range entry.Insts {
		if in.Op == spec.OpVariable {
			start = i + 1
		}
	}
	c.out = nil
	casts := make(map[spirv.ID]spirv.ID)
	for i, block := range f.Blocks {
		for _, in := range block.Insts[xslices.Pick(i == 0, start, 0):] {
			for id := range c.b.Uses(&in) {
				if def := c.b.Def(*id); def.Op == spec.OpSpecConstantOp && c.aliases[*id].id != 0 {
					if casts[*id] == 0 {
						casts[*id] = c.emit(spec.OpBitcast, def.Type, def.Operands[1])
					}
					*id = casts[*id]
				}
			}
		}
	}
	entry.Insts = slices.Concat(entry.Insts[:start], c.out, entry.Insts[start:])
}

func (c *caster) fixCalls(caller spirv.ID, block *spirv.Block) {
	c.out = make([]spirv.Inst, 0, len(block.Insts))
	for _, in := range block.Insts {
		if in.Op == spec.OpFunctionCall && c.retyped[in.ID(0)].id != 0 {
			c.fixCall(caller, in)
		} else {
			c.out = append(c.out, in)
		}
	}
	block.Insts = c.out
}

func (c *caster) fixCall(caller spirv.ID, call spirv.Inst) {
	callee := c.retyped[call.ID(0)]
	signature := c.b.Def(c.b.Def(callee.id).ID(1))
	if (len(signature.Operands) > 1 || signature.ID(0) != call.Type) && c.isProbe(call) {
		c.out = append(c.out, spirv.Inst{Op: spec.OpUndef, Type: call.Type, Result: call.Result})
		return
	}
	if got, want := len(call.Operands)-1, len(signature.Operands)-1; got != want {
		c.fail(callee, caller, "the number of its parameters is %d, not %d", want, got)
		return
	}
	for i := 1; i < len(call.Operands); i++ {
		from, to := c.b.Def(call.ID(i)).Type, signature.ID(i)
		value, ok := c.cast(call.ID(i), from, to)
		call.Operands[i] = uint32(value)
		if !ok {
			c.fail(callee, caller, "parameter %d is %s", i, c.contrast(to, from))
		}
	}
	from, to := signature.ID(0), call.Type
	if from == to {
		c.out = append(c.out, call)
		return
	}
	if _, ok := c.cast(c.emit(spec.OpFunctionCall, from, call.Operands...), from, to); !ok {
		c.fail(callee, caller, "its result is %s", c.contrast(from, to))
	}
	c.out[len(c.out)-1].Result = call.Result
}

func (c *caster) contrast(defined, used spirv.ID) string {
	a, b := c.describe(defined), c.describe(used)
	if a == b {
		return "a different type, though also " + a
	}
	return a + ", not " + b
}

func (c *caster) emit(op spec.Op, typ spirv.ID, operands ...uint32) spirv.ID {
	c.out = append(c.out, spirv.Inst{Op: op, Type: typ, Result: c.m.NewID(), Operands: operands})
	return c.out[len(c.out)-1].Result
}

func (c *caster) canBitcast(from, to spirv.ID) bool {
	a, b := c.b.Def(from), c.b.Def(to)
	return c.m.IsKernel() && a.Op == spec.OpTypePointer && b.Op == spec.OpTypePointer && a.Operands[0] == b.Operands[0]
}

// cast emits what gives a value another type. The last instruction yields the result.
func (c *caster) cast(value, from, to spirv.ID) (spirv.ID, bool) {
	switch a, b := c.b.Def(from), c.b.Def(to); {
	case from == to:
		return value, true
	case c.canBitcast(from, to):
		return c.emit(spec.OpBitcast, to, uint32(value)), true
	case a.Op == spec.OpTypePointer && b.Op == spec.OpTypePointer && c.m.IsKernel():
		return c.changeClass(value, a, b)
	case a.Op == b.Op:
		return c.rebuild(value, a, b)
	}
	return value, false
}

// changeClass bridges OpenCL C versions: a plain pointer is private in 1.2, and
// generic in 2.0. A generic pointer is narrowed only where its origin is plain to see.
func (c *caster) changeClass(value spirv.ID, from, to spirv.Inst) (spirv.ID, bool) {
	source, class := spec.StorageClass(from.Operands[0]), spec.StorageClass(to.Operands[0])
	op := spec.OpPtrCastToGeneric
	switch {
	case class == spec.StorageClassGeneric && fitsGeneric(source):
	case source == spec.StorageClassGeneric && c.pointsInto(value, class):
		op = spec.OpGenericCastToPtr
	default:
		return value, false
	}
	if from.ID(1) != to.ID(1) {
		value = c.emit(spec.OpBitcast, c.b.Pointer(source, to.ID(1)), uint32(value))
	}
	return c.emit(op, to.Result, uint32(value)), true
}

func fitsGeneric(class spec.StorageClass) bool {
	return class == spec.StorageClassFunction || class == spec.StorageClassWorkgroup || class == spec.StorageClassCrossWorkgroup
}

// pointsInto reports whether a generic pointer was computed from one of a class.
func (c *caster) pointsInto(pointer spirv.ID, class spec.StorageClass) bool {
	const maxSteps = 64
	for range maxSteps {
		switch def := c.b.Def(pointer); def.Op {
		case spec.OpBitcast, spec.OpCopyObject, spec.OpAccessChain, spec.OpInBoundsAccessChain,
			spec.OpPtrAccessChain, spec.OpInBoundsPtrAccessChain:
			pointer = def.ID(0)
		case spec.OpPtrCastToGeneric:
			source := c.b.TypeOf(def.ID(0))
			return source.Op == spec.OpTypePointer && spec.StorageClass(source.Operands[0]) == class
		default:
			return false
		}
	}
	return false
}

// rebuild casts a structure or an array part by part.
func (c *caster) rebuild(value spirv.ID, from, to spirv.Inst) (spirv.ID, bool) {
	if c.rebuilt > maxRebuilt {
		return value, false
	}
	have, want := c.partsOf(from), c.partsOf(to)
	c.rebuilt += max(len(have), len(want))
	if len(have) == 0 || len(have) != len(want) {
		return value, false
	}
	parts := make([]spirv.ID, len(have))
	for i := range parts {
		var ok bool
		if parts[i], ok = c.cast(c.emit(spec.OpCompositeExtract, have[i], uint32(value), uint32(i)), have[i], want[i]); !ok {
			return value, false
		}
	}
	return c.emit(spec.OpCompositeConstruct, to.Result, spirv.Words(parts...)...), true
}

func (c *caster) partsOf(typ spirv.Inst) []spirv.ID {
	switch typ.Op {
	case spec.OpTypeStruct:
		return xslices.Convert[spirv.ID](typ.Operands)
	case spec.OpTypeArray:
		if length, ok := c.b.IntValue(typ.ID(1)); ok && length <= maxParts {
			return slices.Repeat([]spirv.ID{typ.ID(0)}, int(length))
		}
	}
	return nil
}
