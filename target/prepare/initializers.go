package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// No variable's initial value can hold the address of local memory, and in SPIR-V no constant's can
// hold that of any writable variable. Clang and the optimiser make such tables all the same.

func mayCopyAddresses(text string, t target.Target) bool {
	return strings.Contains(text, "@llvm.memcpy") &&
		(hasLocalVariables(text) || t.Family == target.SPIRV && strings.Contains(text, " addrspace(1) global "))
}

func hasLocalVariables(text string) bool { return strings.Contains(text, " addrspace(3) global ") }

func (u unit) isLocal(g *ir.Global) bool { return g.Typ.Space == u.Target.Spaces.Local }

// storeInitialAddresses stores such a value, where clang copies it from a constant to initialise a variable.
func (u unit) storeInitialAddresses() error {
	isBarred := func(g *ir.Global) bool { return u.isLocal(g) || u.Target.Family == target.SPIRV && !g.Constant }
	var store func(b builder, v, to ir.Value, align int64) ir.Value
	store = func(b builder, v, to ir.Value, align int64) (last ir.Value) {
		c, _ := v.(*ir.Const)
		if !v.Type().IsAggregate() || !hasAddress(v, isBarred) {
			b.store(v, to, align)
			return b.block.Insts[len(b.block.Insts)-1]
		}
		// Later passes look for the stores of single pointers.
		for i, member := range c.Elems {
			at := u.Layout.MemberOffset(c.Typ, i) | align
			address := b.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: to.Type(), Elem: c.Typ, Operands: []ir.Value{to, i32(0), i32(i)}})
			last = store(b, member, address, at&-at)
		}
		return last
	}
	u.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "memcpy") {
			return nil
		}
		source := in.Args()[1]
		if c, ok := source.(*ir.Const); ok && c.Kind == ir.ConstExpr && c.Expr.Op == ir.OpAddrSpaceCast {
			source = c.Expr.Operands[0]
		}
		from, isGlobal := source.(*ir.Global)
		size, _ := ir.IntValue(in.Args()[2])
		if !isGlobal || !from.Constant || size != u.Layout.Size(from.Elem) || !hasAddress(from.Init, isBarred) {
			return nil
		}
		return store(b, from.Init, in.Args()[0], max(in.ArgAttrs(0).Int("align"), 1))
	})
	return nil
}

// avoidLocalTables keeps the optimiser from making a table of a choice among local addresses.
func (u unit) avoidLocalTables() {
	chooses := u.hasInstruction(func(in *ir.Inst) bool {
		values := in.Operands
		switch {
		case in.Op == ir.OpStore:
			values = values[:1]
		case in.Op == ir.OpLoad, in.Op == ir.OpGetElementPtr, in.Op == ir.OpCall && in.Callee() != nil && in.Callee().Blocks == nil:
			return false
		}
		return slices.ContainsFunc(values, func(v ir.Value) bool { return hasAddress(v, u.isLocal) })
	})
	for _, fn := range u.Functions {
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

func (u unit) checkInitialAddresses() error {
	for _, g := range u.Globals {
		if !g.Alias && !strings.HasPrefix(g.Name, "llvm.") && hasAddress(g.Init, u.isLocal) {
			return fmt.Errorf("the initial value of %s has an address in local (shared) memory, which exists only while a kernel runs; assign it in the kernel", Demangle(g.Name))
		}
	}
	return nil
}

func hasAddress(v ir.Value, picks func(*ir.Global) bool) bool {
	switch v := v.(type) {
	case *ir.Global:
		return picks(v)
	case *ir.Const:
		return slices.ContainsFunc(v.Parts(), func(part ir.Value) bool { return hasAddress(part, picks) })
	}
	return false
}
