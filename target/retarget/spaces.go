package retarget

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// On AMD, a pointer into local or private memory is narrow: it has 32 bits, and its null is not 0.
// Portable code has long since been compiled with the sizes, the offsets and the null of 64-bit
// pointers. So wherever its bits can be seen, in memory, in an aggregate or as an integer, a narrow
// pointer is held as a generic one. The optimiser removes the casts along with the memory.

// isNarrow reports such a pointer, or a vector of them.
func isNarrow(t *ir.Type, layout *ir.Layout) bool {
	t = t.Scalar()
	return t.Kind == ir.PointerKind && layout.PointerBits(t.Space) < layout.PointerBits(0)
}

func (r *retargeter) space(old int) int {
	// These two are global memory that Intel's extension says more about.
	const deviceOnly, hostOnly = 5, 6
	switch from, to := r.from.Spaces, r.to.Spaces; old {
	case from.Private:
		return to.Private
	case from.Global, deviceOnly, hostOnly:
		return to.Global
	case from.Constant:
		return to.Constant
	case from.Local:
		return to.Local
	case from.Generic:
		return to.Generic
	}
	r.strayed = old
	return old
}

// valueType returns the new type of a value. Any pointee is dropped.
func (r *retargeter) valueType(old *ir.Type) *ir.Type {
	if old.Identified || old.Kind == ir.IntKind || old.Kind == ir.FloatKind {
		return old
	}
	if t := r.valueTypes[old]; t != nil {
		return t
	}
	t := old
	switch old.Kind {
	case ir.PointerKind:
		t = r.Types.Pointer(r.space(old.Space))
	case ir.TargetKind:
		t = r.Types.Pointer(builtins.HandleSpace(old.Name, r.to))
	case ir.VectorKind:
		t = r.Types.Vector(old.Len, r.valueType(old.Elem))
	case ir.ArrayKind:
		t = r.Types.Array(old.Len, r.memoryType(old.Elem))
	case ir.StructKind:
		t = r.Types.Struct(xslices.Map(old.Fields, r.memoryType), old.Packed)
	case ir.FuncKind:
		t = r.Types.Func(r.valueType(old.Elem), xslices.Map(old.Fields, r.valueType), old.Variadic)
	}
	r.valueTypes[old] = t
	return t
}

func (r *retargeter) memoryType(old *ir.Type) *ir.Type { return r.widened(r.valueType(old)) }

func (r *retargeter) widened(t *ir.Type) *ir.Type {
	if !isNarrow(t, r.Layout) {
		return t
	}
	return r.Types.WithScalar(t, r.Types.Pointer(r.to.Spaces.Generic))
}

// checkLayouts refuses a struct whose members the target would put elsewhere than the code has long
// since assumed. Only integers of more than 64 bits are aligned differently.
func (r *retargeter) checkLayouts() error {
	old, err := ir.ParseLayout(cmp.Or(r.Layout.String(), builtins.Layout(r.from.PointerBits)))
	if err != nil {
		return err
	}
	isWide := holders(func(t *ir.Type) bool { return t.Kind == ir.IntKind && old.Align(t) != r.model.Layout.Align(t) })
	for _, t := range r.Types.Structs {
		if !isWide(t) {
			continue
		}
		for i, field := range t.Fields {
			if offset := old.Offset(t, i); !t.Packed && isWide(field) && (offset|old.Size(t))%r.model.Layout.Align(field) != 0 {
				return fmt.Errorf("%s has a member of type %s, which %s aligns differently; give it __attribute__((aligned(%d)))", t.Name, field, r.to.Triple, r.model.Layout.Align(field))
			}
		}
	}
	return nil
}

// moveSpaces first gives everything its new type, and then fixes the instructions that no longer fit.
func (r *retargeter) moveSpaces() error {
	r.Types.Typed = false
	isWidened := holders(func(t *ir.Type) bool { return t.Scalar().Kind == ir.PointerKind && r.memoryType(t) != r.valueType(t) })
	for _, g := range r.Globals {
		if !g.Alias && isWidened(g.Elem) {
			g.Attrs = g.Attrs.With(ir.Attr{Key: widenedMark, Quoted: true})
		}
	}
	for _, t := range r.Types.Structs {
		t.Fields = xslices.Map(t.Fields, r.memoryType)
	}
	for _, g := range r.Globals {
		space := r.space(g.Typ.Space)
		switch {
		case g.IsIntrinsic():
			space = g.Typ.Space
		case space != r.to.Spaces.Private && space != r.to.Spaces.Generic:
		case g.Constant: // LLVM 15 puts the tables that it makes of switches there
			space = r.to.Spaces.Constant
		default:
			return fmt.Errorf("variable %s is outside any function, and so must be in the global, constant or local address space", g.Name)
		}
		g.Typ, g.Elem = r.Types.Pointer(space), r.memoryType(g.Elem)
	}
	for _, fn := range r.Functions {
		r.retype(fn)
	}
	r.Rewrite(r.constant)
	for _, g := range r.Globals {
		if g.Init != nil && !g.Alias {
			g.Init = r.widen(g.Init, asConstant)
		}
	}
	for _, fn := range r.Functions {
		var b builder
		b.rebuild(fn, func(in *ir.Inst) { r.fix(in, b.emit) })
	}
	if r.strayed != 0 {
		return fmt.Errorf("the IR uses address space %d, which OpenCL lacks", r.strayed)
	}
	return nil
}

func (r *retargeter) retype(fn *ir.Function) {
	fn.Typ, fn.Sig = r.Types.Pointer(r.Layout.ProgramSpace), r.valueType(fn.Sig)
	fn.ResultAttrs = r.attributes(fn.ResultAttrs)
	for _, param := range fn.Params {
		param.Typ, param.Attrs = r.valueType(param.Typ), r.attributes(param.Attrs)
	}
	for in := range fn.Instructions() {
		r.retypeInstruction(in)
		if in.Op == ir.OpCall {
			in.Call.ResultAttrs, in.Call.ArgAttrs = r.attributes(in.Call.ResultAttrs), xslices.Map(in.Call.ArgAttrs, r.attributes)
			// Bundles only tell the optimiser such things as that a pointer is not 0.
			in.Call.Bundles = nil
		}
		in.Scope = r.scope(in.Scope)
	}
}

func (r *retargeter) retypeInstruction(in *ir.Inst) {
	in.Typ = r.valueType(in.Typ)
	if in.Elem != nil {
		in.Elem = r.memoryType(in.Elem)
	}
}

func (r *retargeter) attributes(old ir.Attrs) ir.Attrs {
	if len(old) == 0 {
		return nil
	}
	attrs := old.Without("nonnull") // 0 is a good address in local and private memory
	for i, a := range attrs {
		if a.Type != nil {
			attrs[i].Type = r.memoryType(a.Type)
		}
	}
	return attrs
}

// scope returns the target's name for that of an atomic instruction, or "" for the widest.
func (r *retargeter) scope(old string) string {
	// These are in the order of builtins.SyncScopes. Clang uses none for NVIDIA.
	amdgpu := [len(builtins.SyncScopes)]string{"", "agent", "workgroup", "wavefront", "singlethread"}
	if i := slices.Index(builtins.SyncScopes[:], old); i >= 0 && r.to.Family == target.AMDGPU {
		return amdgpu[i]
	}
	return ""
}

// constant returns a copy of a constant with its new type, and any other value as it is.
func (r *retargeter) constant(v ir.Value) ir.Value {
	old, ok := v.(*ir.Const)
	if !ok {
		return v
	}
	c := *old
	c.Typ = r.valueType(old.Typ)
	switch {
	case c.Typ.Scalar().Kind == ir.PointerKind && ir.IsNull(old):
		return r.null(c.Typ)
	case c.Kind == ir.ConstExpr:
		in := *old.Expr
		in.Operands = xslices.Map(in.Operands, r.constant)
		r.retypeInstruction(&in)
		return r.fix(&in, asConstant)
	case c.Typ.IsAggregate():
		c.Elems = xslices.Map(c.Elems, func(member ir.Value) ir.Value { return r.widen(r.constant(member), asConstant) })
	default:
		c.Elems = xslices.Map(c.Elems, r.constant)
	}
	return &c
}

// null is written as a cast where 0 is a good address.
func (r *retargeter) null(t *ir.Type) ir.Value {
	if t.Kind == ir.VectorKind {
		return ir.NewAggregate(t, slices.Repeat([]ir.Value{r.null(t.Elem)}, t.Len)...)
	}
	if !isNarrow(t, r.Layout) && t.Space != r.to.Spaces.Local {
		return ir.NewZero(t)
	}
	return asConstant(ir.NewCast(ir.OpAddrSpaceCast, ir.NewZero(r.Types.Pointer(r.to.Spaces.Generic)), t))
}

// An emitter appends an instruction, or makes a constant of it.
type emitter func(*ir.Inst) ir.Value

// asConstant leaves out what does nothing, so that printf's format is plain to see.
func asConstant(in *ir.Inst) ir.Value {
	moves := func(index ir.Value) bool { n, known := ir.IntValue(index); return !known || n != 0 }
	if in.Typ == in.Operands[0].Type() && (in.Op == ir.OpBitCast || in.Op == ir.OpGetElementPtr && !slices.ContainsFunc(in.Operands[1:], moves)) {
		return in.Operands[0]
	}
	return ir.NewExpr(in)
}

func (r *retargeter) widen(v ir.Value, emit emitter) ir.Value {
	wide := r.widened(v.Type())
	if c, ok := v.(*ir.Const); ok && wide != v.Type() && c.Kind == ir.ConstExpr && c.Expr.Op == ir.OpAddrSpaceCast {
		v = c.Expr.Operands[0]
	}
	if v.Type() == wide {
		return v
	}
	return emit(ir.NewCast(ir.OpAddrSpaceCast, v, wide))
}

// fix emits an instruction that has its new types, with the casts that it needs around it.
func (r *retargeter) fix(in *ir.Inst, emit emitter) ir.Value {
	var seen []ir.Value // the operands whose bits it shows
	switch in.Op {
	case ir.OpStore, ir.OpPtrToInt, ir.OpPtrToAddr:
		seen = in.Operands[:1]
	case ir.OpInsertValue, ir.OpCmpXchg, ir.OpAtomicRMW:
		seen = in.Operands[1:]
	case ir.OpAddrSpaceCast:
		if in.Typ == in.Operands[0].Type() {
			in.Op = ir.OpBitCast
		}
	case ir.OpGetElementPtr:
		if table, ok := in.Operands[0].(*ir.Global); ok {
			in.Typ = r.Types.WithScalar(in.Typ, table.Typ)
		}
	}
	for i := range seen {
		seen[i] = r.widen(seen[i], emit)
	}
	if op := in.Op; isNarrow(in.Typ, r.Layout) && (op == ir.OpLoad || op == ir.OpExtractValue || op == ir.OpAtomicRMW || op == ir.OpIntToPtr) {
		// The cast takes the instruction's place, and with that its uses.
		wide := *in
		wide.Typ, wide.Name = r.widened(in.Typ), ""
		*in = *ir.NewCast(ir.OpAddrSpaceCast, emit(&wide), in.Typ)
	}
	return emit(in)
}
