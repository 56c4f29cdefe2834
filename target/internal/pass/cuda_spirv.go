package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
)

// exposeSymbols undoes what clang assumes of HIP's own runtime: that it finds hidden symbols, and that no kernel stores to a __constant__.
func (m module) exposeSymbols() {
	for _, s := range m.Symbols() {
		s.Visibility = ""
	}
	for _, g := range m.Globals {
		if g.Constant && g.ExternallyInitialized && g.Init != nil {
			g.Constant, g.Attrs = false, g.Attrs.With(ir.Attr{Key: shader.OnlyHostWrites, Quoted: true})
		}
	}
}

// castArguments has a kernel's pointers become generic by a cast. Newer releases of clang store each and load its bits again.
func (m module) castArguments() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op == ir.OpStore && b.fn.IsKernel() {
			param, isParam := in.Operands[0].(*ir.Param)
			if variable := variableOf(in.Operands[1]); isParam && variable != nil && param.Typ.Kind == ir.PointerKind && variable.Elem.Kind == ir.PointerKind {
				in.Operands[0] = b.convert(ir.OpAddrSpaceCast, param, variable.Elem)
			}
		}
		return nil
	})
}

// passDynamicShared gives a last argument in local memory to each kernel that uses an extern __shared__ array.
// Other functions find its address in a local variable.
func (m module) passDynamicShared() error {
	var arrays []*ir.Symbol
	align := int64(16)
	for _, g := range m.Globals {
		if m.isLocal(g) && g.Init == nil && g.Elem.Kind == ir.ArrayKind && g.Elem.Len == 0 {
			arrays, align = append(arrays, &g.Symbol), max(align, g.Align)
		}
	}
	if arrays == nil {
		return nil
	}
	isArray := func(g *ir.Global) bool { return slices.Contains(arrays, &g.Symbol) }
	users, bytes := m.usersOfSymbols().Reach(arrays), m.Types.PointerTo(ir.I8, m.Target.Spaces.Local)
	holder := m.AddGlobal(dynamicShared, bytes, bytes.Space)
	holder.Linkage, holder.Init = ir.Internal, ir.NewUndef(bytes)
	graph := m.SymbolGraph()
	for _, fn := range m.Functions {
		if users[&fn.Symbol] == nil {
			continue
		}
		b := builder{m, fn, &ir.Block{}}
		var base ir.Value
		switch {
		case fn.IsKernel():
			param := &ir.Param{Typ: bytes, Attrs: ir.Attrs{ir.Alignment(align)}}
			fn.Params, base = append(fn.Params, param), param
			fn.Sig = m.Types.Func(ir.Void, append(slices.Clone(fn.Sig.Fields), bytes), false)
			fn.Typ = m.Types.PointerTo(fn.Sig, fn.Typ.Space)
			if slices.ContainsFunc(graph[&fn.Symbol], func(s *ir.Symbol) bool { return users[s] != nil && users[s] != s }) {
				b.store(base, holder, 0)
			}
		case !m.Whole && fn.Linkage == ir.External:
			return fmt.Errorf("%s uses an extern __shared__ array, which a kernel in another object of SPIR-V would not know to pass; make it static, or compile with -flto", builtins.SourceName(fn.Name))
		default:
			base = b.emit(ir.OpLoad, bytes, holder)
		}
		var rebase func(v ir.Value) ir.Value
		rebase = func(v ir.Value) ir.Value {
			if g, ok := v.(*ir.Global); ok && isArray(g) {
				return b.convert(ir.OpBitCast, base, g.Typ)
			}
			if c, ok := v.(*ir.Const); ok && c.Kind == ir.ConstExpr && slices.ContainsFunc(ir.GlobalsIn(c), isArray) {
				in := *c.Expr
				in.Operands = slices.Clone(in.Operands)
				for i, operand := range in.Operands {
					in.Operands[i] = rebase(operand)
				}
				return b.add(&in)
			}
			return v
		}
		fn.Rewrite(rebase)
		insertAtStart(fn, b.block.Insts)
	}
	m.eliminateDeadSymbols()
	return nil
}

// checkGridBarriers looks for what the prelude calls in their place.
func (m module) checkGridBarriers() error {
	for _, fn := range m.declarations() {
		if fn.Name == "__tricc_grid_barrier" {
			return fmt.Errorf("%s waits for the whole grid, but the blocks of SPIR-V need not run at the same time; end the kernel there, and launch another for the rest", m.user(fn))
		}
	}
	return nil
}

// addAccessKernels lets a host reach each __device__ and __constant__ variable, for which OpenCL has no call.
func (m module) addAccessKernels() {
	bytes := m.Types.PointerTo(ir.I8, m.Target.Spaces.Global)
	for _, g := range m.Globals {
		if !g.ExternallyInitialized || g.Init == nil || g.Constant || g.Typ.Space != bytes.Space || g.Linkage.IsLocal() {
			continue
		}
		for _, prefix := range []string{target.SetterPrefix, target.GetterPrefix} {
			b := m.define(prefix+g.Name, ir.Void, []*ir.Type{bytes})
			b.fn.Linkage, b.fn.Conv = ir.External, ir.SPIRKernel
			to, from := b.convert(ir.OpBitCast, g, bytes), ir.Value(b.fn.Params[0])
			if prefix == target.GetterPrefix {
				to, from = from, to
			}
			b.copyBytes(to, from, m.Layout.Size(g.Elem))
			b.emit(ir.OpRet, ir.Void)
		}
	}
}

// copyBytes takes two addresses in one space.
func (b builder) copyBytes(to, from ir.Value, size int64) {
	space := to.Type().Space
	bytes, suffix := b.Types.PointerTo(ir.I8, space), fmt.Sprint(".p", space)
	if b.Types.Typed {
		suffix += "i8"
	}
	b.call("llvm.memcpy"+suffix+suffix+".i64", ir.Void, b.convert(ir.OpBitCast, to, bytes), b.convert(ir.OpBitCast, from, bytes), ir.NewInt(ir.I64, size), ir.NewZero(ir.I1))
}
