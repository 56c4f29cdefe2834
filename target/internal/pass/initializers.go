package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// No variable's initial value can hold the address of local memory, and in SPIR-V no constant's can
// hold that of any writable variable. Clang and the optimiser make such tables all the same.

func (m module) isLocal(g *ir.Global) bool { return g.Typ.Space == m.Target.Spaces.Local }

// storeInitialAddresses stores such a value, where clang copies it from a constant to initialise a variable.
func (m module) storeInitialAddresses() {
	isBarred := func(g *ir.Global) bool { return m.isLocal(g) || m.Target.OfIR().Family == target.SPIRV && !g.Constant }
	if !slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return g.Constant && hasAddress(g.Init, isBarred) }) {
		return
	}
	var store func(b builder, v, to ir.Value, align int64) ir.Value
	store = func(b builder, v, to ir.Value, align int64) (last ir.Value) {
		c, _ := v.(*ir.Const)
		if !v.Type().IsAggregate() || !hasAddress(v, isBarred) {
			b.store(v, to, align)
			return b.block.Insts[len(b.block.Insts)-1]
		}
		// Later passes look for the stores of single pointers.
		for i, member := range c.Elems {
			at := m.Layout.MemberOffset(c.Typ, i) | align
			address := b.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: to.Type(), Elem: c.Typ, Operands: []ir.Value{to, i32(0), i32(i)}})
			last = store(b, member, address, at&-at)
		}
		return last
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "memcpy") {
			return nil
		}
		source := in.Args()[1]
		if c, ok := source.(*ir.Const); ok && c.Kind == ir.ConstExpr && c.Expr.Op == ir.OpAddrSpaceCast {
			source = c.Expr.Operands[0]
		}
		from, isGlobal := source.(*ir.Global)
		size, _ := ir.IntValue(in.Args()[2])
		if !isGlobal || !from.Constant || size != m.Layout.Size(from.Elem) || !hasAddress(from.Init, isBarred) {
			return nil
		}
		return store(b, from.Init, in.Args()[0], max(in.ArgAttrs(0).Int("align"), 1))
	})
}

// avoidLocalTables keeps the optimiser from making a table of a choice among local addresses.
func (m module) avoidLocalTables() {
	// A kernel adds an argument to the address of dynamic memory, so no table could hold the sum.
	hasVariables := slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return m.isLocal(g) && g.Name != dynamicShared })
	chooses := hasVariables && m.hasInstruction(func(in *ir.Inst) bool {
		values := in.Operands
		switch {
		case in.Op == ir.OpStore:
			values = values[:1]
		case in.Op == ir.OpLoad, in.Op == ir.OpGetElementPtr, in.Op == ir.OpCall && in.Callee() != nil && in.Callee().Blocks == nil:
			return false
		}
		return slices.ContainsFunc(ir.GlobalsIn(values...), m.isLocal)
	})
	for _, fn := range m.Functions {
		if chooses && fn.Blocks != nil {
			forbidTables(fn)
		}
	}
}

// forbidTables keeps a function's switches as branches. Inlining hands the attribute on.
func forbidTables(fn *ir.Function) {
	if !fn.Attrs.Has("no-jump-tables") {
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: "no-jump-tables", Value: "true", Quoted: true})
	}
}

func (m module) checkInitialAddresses() error {
	for _, g := range m.Globals {
		if !g.Alias && !g.IsIntrinsic() && hasAddress(g.Init, m.isLocal) {
			return fmt.Errorf("the initial value of %s has an address in local (shared) memory, which exists only while a kernel runs; assign it in the kernel", builtins.SourceName(g.Name))
		}
	}
	return nil
}

func hasAddress(v ir.Value, picks func(*ir.Global) bool) bool {
	return slices.ContainsFunc(ir.GlobalsIn(v), picks)
}
