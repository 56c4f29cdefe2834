package pointers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// hints start the names of the intrinsics that only inform an optimiser or a debugger.
var hints = [...]string{
	"dbg.", "lifetime.", "invariant.", "assume", "experimental.noalias.", "prefetch", "var.annotation", "fake.use", "stacksave", "stackrestore",
}

// identities start the names of those that return their first argument.
var identities = [...]string{"launder.invariant.", "strip.invariant.", "ptr.annotation", "ssa.copy", "threadlocal.address"}

// calls reports a call of an intrinsic whose name has one of some beginnings.
func calls(in *ir.Inst, names ...string) bool {
	callee := in.Callee()
	return callee != nil && callee.IsIntrinsic() &&
		slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(callee.Name[len("llvm."):], name) })
}

// simplify leaves a function fewer ways to use a pointer: no constant expression, no copy of memory, no argument
// that is copied, no arithmetic on a vector of pointers, and no hint.
func (l *lowering) simplify(fn *ir.Function) {
	b, start := &builder{lowering: l}, &builder{lowering: l, block: &ir.Block{}}
	replaced, spelt := map[ir.Value]ir.Value{}, map[*ir.Const]ir.Value{}
	for i, param := range fn.Params {
		if t := param.Attrs.Type("byval"); t != nil {
			fn.Params[i] = &ir.Param{Name: param.Name, Typ: param.Typ}
			replaced[param] = start.copyArgument(fn.Params[i], t, cmp.Or(param.Attrs.Int("align"), l.Layout.Align(t)))
		}
	}
	fn.Prepend(start.block.Insts)
	start.block = &ir.Block{}
	b.rebuild(fn, func(in *ir.Inst) {
		for i, operand := range in.Operands {
			in.Operands[i] = start.spell(operand, spelt)
		}
		switch {
		case calls(in, hints[:]...):
			if in.Typ != ir.Void {
				replaced[in] = ir.NewZero(in.Typ)
			}
		case calls(in, identities[:]...):
			replaced[in] = in.Args()[0]
		case calls(in, "is.constant"):
			replaced[in] = number(in.Typ, 0)
		case calls(in, "objectsize"):
			least, _ := bitsOf(in.Args()[1]) // of a size that is not known is 0, and the most is all ones
			replaced[in] = number(in.Typ, int64(least)-1)
		case calls(in, "memcpy", "memmove", "memset"):
			b.transfer(in)
		case in.Op == ir.OpGetElementPtr && in.Typ.Kind == ir.VectorKind:
			replaced[in] = b.indexLanes(in)
		default:
			b.keep(in)
		}
	})
	fn.Prepend(start.block.Insts)
	fn.ReplaceUses(replaced)
}

// copyArgument leaves a call of memcpy, to be expanded like any other.
func (b *builder) copyArgument(param *ir.Param, t *ir.Type, align int64) ir.Value {
	private := b.emit(ir.OpAlloca, b.Types.Pointer(privateSpace))
	private.Elem, private.Align = t, align
	args := []ir.Value{private, param, number(b.size, b.Layout.Size(t)), number(ir.I1, 0)}
	memcpy := &ir.Function{Symbol: ir.Symbol{Name: "llvm.memcpy"}, Sig: b.Types.Func(ir.Void, ir.TypesOf(args), false)}
	b.keep(ir.NewCall(memcpy, args...)).Call.ArgAttrs = slices.Repeat([]ir.Attrs{{ir.Alignment(align)}}, 2)
	if private.Typ == param.Typ {
		return private
	}
	return b.emit(ir.OpAddrSpaceCast, param.Typ, private)
}

// spell returns instructions for a constant that is computed, or that has pointers among its members.
func (b *builder) spell(v ir.Value, spelt map[*ir.Const]ir.Value) ir.Value {
	c, ok := v.(*ir.Const)
	if !ok || !b.isComputed(c) {
		return v
	}
	if ir.IsNull(c) {
		return ir.NewZero(c.Typ)
	}
	if spelt[c] != nil {
		return spelt[c]
	}
	if c.Kind != ir.ConstExpr {
		spelt[c] = b.build(c.Typ, func(i int) ir.Value { return b.spell(c.Member(i), spelt) })
		return spelt[c]
	}
	in := *c.Expr
	in.Indices, in.Operands = nil, xslices.Map(in.Operands, func(v ir.Value) ir.Value { return b.spell(v, spelt) })
	if in.Op == ir.OpGetElementPtr && in.Typ.Kind == ir.VectorKind {
		spelt[c] = b.indexLanes(&in)
	} else {
		spelt[c] = b.keep(&in)
	}
	return spelt[c]
}

func (l *lowering) isComputed(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return !ok || c.Kind == ir.ConstExpr || len(c.Elems) > 0 && (l.plain(c.Typ) != c.Typ || slices.ContainsFunc(c.Elems, l.isComputed))
}

func (b *builder) indexLanes(gep *ir.Inst) ir.Value {
	return b.build(gep.Typ, func(i int) ir.Value {
		lane := b.emit(ir.OpGetElementPtr, gep.Typ.Elem, xslices.Map(gep.Operands, func(v ir.Value) ir.Value {
			if v.Type().Kind == ir.VectorKind {
				return b.member(v, i)
			}
			return v
		})...)
		lane.Elem, lane.Flags = gep.Elem, gep.Flags
		return lane
	})
}
