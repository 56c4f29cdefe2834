package pass

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A callGroup is functions and calls that must agree on a signature: a function with its calls, or all
// that may meet through a pointer.
type callGroup struct {
	// filled is the signature without any padding. One side may have come filled from another module.
	filled    *ir.Type
	functions []*ir.Function
	calls     []*ir.Inst
}

// A crossing is all the values that are sent and received as one parameter, or as the result.
type crossing struct {
	sent     []*ir.Value
	received []ir.Value
}

// A carrier changes the types of such values. Until it is optimised, each is loaded on one side of the call
// and stored on the other, so little more than its type has to change.
type carrier struct {
	filler
	users map[ir.Value][]*ir.Inst
	// These are the changes to make: the other values are converted through memory.
	dropped map[*ir.Inst]bool
	toFill  map[*ir.Value]bool
	narrow  map[ir.Value]*ir.Type
}

// fillSignatures fixes the arguments and results that are values.
func (f filler) fillSignatures() {
	groups := f.callGroups()
	if len(groups) == 0 {
		return
	}
	c := carrier{f, map[ir.Value][]*ir.Inst{}, map[*ir.Inst]bool{}, map[*ir.Value]bool{}, map[ir.Value]*ir.Type{}}
	for _, in := range f.Instructions() {
		for _, operand := range in.Operands {
			c.users[operand] = append(c.users[operand], in)
		}
	}
	for _, group := range groups {
		c.fillGroup(group)
	}
	for _, fn := range f.Functions {
		c.convert(fn)
	}
}

// callGroups returns those with some padding.
func (f filler) callGroups() (groups []*callGroup) {
	// A function whose address is taken has more mentions than calls.
	mentions := f.mentions()
	for _, in := range f.Calls() {
		mentions[in.Operands[0]]--
	}
	type key struct {
		filled *ir.Type
		only   *ir.Function
	}
	byKey, padded := map[key]*callGroup{}, map[*callGroup]bool{}
	groupOf := func(callee ir.Value, sig *ir.Type) *callGroup {
		k := key{filled: f.filled(sig)}
		if fn, ok := callee.(*ir.Function); ok && mentions[fn] <= 0 {
			k.only = fn
		}
		if byKey[k] == nil {
			byKey[k] = &callGroup{filled: k.filled}
		}
		if group := byKey[k]; !padded[group] && (sig != k.filled || sig.Variadic) {
			groups, padded[group] = append(groups, group), true
		}
		return byKey[k]
	}
	// What a whole program only declares is a library's.
	isFixed := func(callee ir.Value) bool {
		fn, ok := callee.(*ir.Function)
		_, isAssembly := callee.(*ir.Asm)
		return isAssembly || ok && len(fn.Blocks) == 0 && (f.Whole || fn.IsIntrinsic() || builtins.Is(fn.Name))
	}
	for _, fn := range f.Functions {
		if !isFixed(fn) {
			group := groupOf(fn, fn.Sig)
			group.functions = append(group.functions, fn)
		}
	}
	for _, in := range f.Calls() {
		if !isFixed(in.Operands[0]) {
			group := groupOf(in.Operands[0], in.Elem)
			group.calls = append(group.calls, in)
		}
	}
	return groups
}

// fillGroup drops the attributes of what it fills, as noundef does not hold of padding.
func (c carrier) fillGroup(g *callGroup) {
	for i, filled := range g.filled.Fields {
		x := crossing{
			sent:     xslices.Map(g.calls, func(call *ir.Inst) *ir.Value { return &call.Args()[i] }),
			received: xslices.Map(g.functions, func(fn *ir.Function) ir.Value { return fn.Params[i] }),
		}
		if !c.cross(x, filled) {
			continue
		}
		for _, fn := range g.functions {
			fn.Params[i].Typ, fn.Params[i].Attrs = filled, nil
			fn.Sig = c.withParameter(fn.Sig, i, filled)
		}
		for _, call := range g.calls {
			call.Elem = c.withParameter(call.Elem, i, filled)
			if i < len(call.Call.ArgAttrs) {
				call.Call.ArgAttrs[i] = nil
			}
		}
	}

	var result crossing
	for _, call := range g.calls {
		result.received = append(result.received, call)
		for i := len(g.filled.Fields); i < len(call.Args()); i++ {
			c.cross(crossing{sent: []*ir.Value{&call.Args()[i]}}, c.filled(call.Args()[i].Type()))
		}
	}
	for _, fn := range g.functions {
		for in := range fn.Instructions() {
			if in.Op == ir.OpRet && len(in.Operands) > 0 {
				result.sent = append(result.sent, &in.Operands[0])
			}
		}
	}
	if filled := g.filled.Elem; filled.IsAggregate() && c.cross(result, filled) {
		for _, fn := range g.functions {
			fn.Sig, fn.ResultAttrs = c.Types.Func(filled, fn.Sig.Fields, fn.Sig.Variadic), nil
		}
		for _, call := range g.calls {
			call.Typ, call.Elem, call.Call.ResultAttrs = filled, c.Types.Func(filled, call.Elem.Fields, call.Elem.Variadic), nil
		}
	}
}

func (c carrier) withParameter(sig *ir.Type, i int, t *ir.Type) *ir.Type {
	return c.Types.Func(sig.Elem, slices.Replace(slices.Clone(sig.Fields), i, i+1, t), sig.Variadic)
}

// cross reports whether the values are to travel filled, and then changes the loads and stores at both ends.
func (c carrier) cross(x crossing, filled *ir.Type) bool {
	if !c.mustFill(x, filled) {
		return false
	}
	for _, slot := range x.sent {
		if load := c.ownLoad(*slot); load != nil {
			load.Typ = filled
		} else if c.typeOf(*slot) != filled {
			c.toFill[slot] = true
		}
	}
	for _, v := range x.received {
		if v.Type() == filled {
			continue
		}
		stores := c.storesOf(v)
		if len(stores) != len(c.users[v]) {
			c.narrow[v] = v.Type()
			continue
		}
		for i, store := range stores {
			if user := c.users[v][i]; user != store {
				store.Operands[0], c.dropped[user], c.dropped[store] = v, true, i > 0
			}
		}
	}
	return true
}

func (c carrier) mustFill(x crossing, filled *ir.Type) bool {
	var anyFilled, anyPadded, anyUnion bool
	note := func(v ir.Value, inUnion bool) {
		t := c.typeOf(v)
		anyFilled, anyPadded, anyUnion = anyFilled || t == filled, anyPadded || t != filled, anyUnion || inUnion || c.mayHideBytes(t)
	}
	for _, slot := range x.sent {
		load := c.ownLoad(*slot)
		note(*slot, !c.Whole && load != nil && c.isInUnion(load.Operands[0]))
	}
	for _, v := range x.received {
		stores := c.storesOf(v)
		note(v, len(stores) > 0 && c.isInUnion(stores[0].Operands[1]))
	}
	return anyPadded && (anyFilled || anyUnion)
}

// typeOf returns the type that a value's users see.
func (c carrier) typeOf(v ir.Value) *ir.Type { return cmp.Or(c.narrow[v], v.Type()) }

// ownLoad returns the load of a whole object that has no other use, or nil.
func (c carrier) ownLoad(v ir.Value) *ir.Inst {
	if in, ok := v.(*ir.Inst); ok && in.Op == ir.OpLoad && len(c.users[v]) == 1 && c.spansObject(in, in.Typ) {
		return in
	}
	return nil
}

// spansObject rules out three lanes in an array of scalars, whose neighbour is no padding.
func (c carrier) spansObject(access *ir.Inst, t *ir.Type) bool {
	return t.IsAggregate() || access.Align >= c.Layout.Size(t)
}

// storesOf returns the store of a whole value, or else those that clang makes of it, field by field.
func (c carrier) storesOf(v ir.Value) (stores []*ir.Inst) {
	users := c.users[v]
	if len(users) == 1 && users[0].Op == ir.OpStore && users[0].Operands[0] == v && c.spansObject(users[0], v.Type()) {
		return users
	}
	for i, user := range users {
		next := c.users[user]
		if user.Op != ir.OpExtractValue || len(users) != v.Type().Members() || !slices.Equal(user.Indices, []int{i}) || len(next) != 1 || next[0].Op != ir.OpStore {
			return nil
		}
		if field, ok := next[0].Operands[1].(*ir.Inst); !ok || field.Op != ir.OpGetElementPtr || field.Elem != v.Type() {
			return nil
		}
		stores = append(stores, next[0])
	}
	return stores
}

// convert makes the changes in one function.
func (c carrier) convert(fn *ir.Function) {
	var variables []*ir.Inst
	b := builder{module: c.module, fn: fn}
	as := func(v ir.Value, t *ir.Type) ir.Value {
		variable := &ir.Inst{Op: ir.OpAlloca, Typ: c.Types.Pointer(c.Layout.AllocaSpace), Elem: c.filled(t)}
		variables = append(variables, variable)
		b.store(v, variable, 0)
		return b.emit(ir.OpLoad, t, variable)
	}
	narrowed := map[ir.Value]ir.Value{}
	receive := func(v ir.Value) {
		if t := c.narrow[v]; t != nil {
			narrowed[v] = as(v, t)
		}
	}
	var original []*ir.Inst
	for i, block := range fn.Blocks {
		insts := block.Insts
		b.block, block.Insts = block, nil
		for _, param := range fn.Params {
			if i == 0 {
				receive(param)
			}
		}
		for _, in := range slices.DeleteFunc(insts, func(in *ir.Inst) bool { return c.dropped[in] }) {
			for k := range in.Operands {
				if slot := &in.Operands[k]; c.toFill[slot] && c.narrow[*slot] == nil {
					*slot = as(*slot, c.filled((*slot).Type()))
				}
			}
			original = append(original, b.add(in))
			receive(in)
		}
	}
	for _, in := range original {
		for k, operand := range in.Operands {
			if v := narrowed[operand]; v != nil && !c.toFill[&in.Operands[k]] {
				in.Operands[k] = v
			}
		}
	}
	fn.Prepend(variables)
}
