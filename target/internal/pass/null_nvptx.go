package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// unifyLocalNulls gives NVIDIA one null local pointer, where clang has two.
//
// Before sm_90, the first local variable has address 0. Newer clang therefore makes null by casting the
// generic one, but it still clears structs and arrays to 0, and older clang uses 0 throughout. Here every
// null becomes that cast. In memory and in aggregates a local pointer is held as its generic address, so
// that cleared bytes are null too.
func (m module) unifyLocalNulls() {
	p := localPointers{m.Types.Pointer(m.Target.Spaces.Local), m.Types.Pointer(m.Target.Spaces.Generic), m.Types.Int(m.Target.PointerBits)}
	mentionsNull := false
	m.Rewrite(func(v ir.Value) ir.Value { mentionsNull = mentionsNull || p.isNull(v); return v })
	if !mentionsNull {
		return // nothing can tell one null from another
	}
	m.Rewrite(p.clearNullMembers)
	for _, g := range m.Globals {
		g.Init = p.cleared(g.Init)
	}
	for _, fn := range m.Functions {
		fn.Rebuild(p.fix)
	}
}

type localPointers struct{ local, generic, bits *ir.Type }

func (p localPointers) isNull(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Typ == p.local && ir.IsNull(c)
}

// cleared returns a constant as memory holds it.
func (p localPointers) cleared(v ir.Value) ir.Value {
	if p.isNull(v) {
		return ir.NewZero(p.local)
	}
	return v
}

func (p localPointers) clearNullMembers(v ir.Value) ir.Value {
	if c, ok := v.(*ir.Const); ok {
		for i, member := range c.Elems {
			c.Elems[i] = p.cleared(member)
		}
	}
	return v
}

// fix appends an instruction with the casts that it needs. The last has the instruction's uses.
func (p localPointers) fix(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
	for i, operand := range in.Operands {
		if p.isNull(operand) {
			in.Operands[i] = ir.NewExpr(ir.NewCast(ir.OpAddrSpaceCast, ir.NewZero(p.generic), p.local))
		}
	}
	// The types stay as they are, so the bits of a generic address pass through an integer.
	switch put := slices.Index([]ir.Op{ir.OpStore, ir.OpInsertValue}, in.Op); {
	case put >= 0 && in.Operands[put].Type() == p.local:
		generic := ir.NewCast(ir.OpAddrSpaceCast, in.Operands[put], p.generic)
		bits := ir.NewCast(ir.OpPtrToInt, generic, p.bits)
		held := ir.NewCast(ir.OpIntToPtr, bits, p.local)
		in.Operands[put] = held
		return append(list, generic, bits, held, in)
	case (in.Op == ir.OpLoad || in.Op == ir.OpExtractValue) && in.Typ == p.local:
		held := *in
		bits := ir.NewCast(ir.OpPtrToInt, &held, p.bits)
		generic := ir.NewCast(ir.OpIntToPtr, bits, p.generic)
		*in = *ir.NewCast(ir.OpAddrSpaceCast, generic, p.local)
		return append(list, &held, bits, generic, in)
	}
	return append(list, in)
}
