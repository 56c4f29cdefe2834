package retarget

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// adaptCalls changes functions, and the calls to them, to pass arguments as the target does.
func (r *retargeter) adaptCalls() error {
	changed := map[ir.Value][]passing{}
	functions := slices.Clone(r.Functions)
	for _, fn := range functions {
		if list := r.passings(fn); slices.ContainsFunc(list, func(p passing) bool { return p.mode != unchanged }) {
			changed[fn] = list
			r.adaptFunction(fn, list)
		}
		if fn.IsKernel() && r.to.Family == target.AMDGPU {
			for _, param := range fn.Params {
				param.Attrs = param.Attrs.Without("signext", "zeroext") // Mesa would expect four bytes
			}
		}
	}
	for _, fn := range functions {
		a := adapter{retargeter: r}
		a.rebuild(fn, func(in *ir.Inst) {
			// A tail call promises not to touch the caller's variables, and there are now more of those.
			if in.Op == ir.OpCall {
				in.Flags &^= ir.Tail | ir.MustTail
			}
			if in.Op == ir.OpCall && changed[in.Operands[0]] != nil {
				a.call(in, changed[in.Operands[0]])
			} else {
				a.emit(in)
			}
		})
		fn.Prepend(a.variables)
	}
	return nil
}

// An adapter writes the code that moves objects into and out of their carriers.
type adapter struct {
	*retargeter
	builder
	// variables belong at the start of the function.
	variables []*ir.Inst
}

// effects are the attributes that say how a function uses memory.
var effects = [...]string{"memory", "readnone", "readonly", "writeonly", "argmemonly"}

func (r *retargeter) adaptFunction(fn *ir.Function, list []passing) {
	a := adapter{retargeter: r}
	old, replacements, result := fn.Params, map[ir.Value]ir.Value{}, fn.Sig.Elem
	fn.Params = nil
	for i, p := range list {
		var params []*ir.Param
		switch p.mode {
		case unchanged:
			params = old[i : i+1]
		case asResult:
			result = p.carrier
		case asFields:
			params = xslices.Map(p.object.Fields, func(t *ir.Type) *ir.Param { return &ir.Param{Typ: t} })
		default:
			params = []*ir.Param{{Name: old[i].Name, Typ: p.carrier, Attrs: p.attributes()}}
		}
		fn.Params = append(fn.Params, params...)
		if p.mode != unchanged && len(fn.Blocks) > 0 {
			replacements[old[i]] = a.receive(p, old[i].Typ, params)
		}
	}
	fn.Sig = r.Types.Func(result, xslices.Map(fn.Params, (*ir.Param).Type), fn.Sig.Variadic)
	fn.Attrs = fn.Attrs.Without(effects[:]...)
	fn.ReplaceUses(replacements)
	prologue := slices.Concat(a.variables, a.insts)
	if p := list[0]; p.mode == asResult {
		a.rebuild(fn, func(in *ir.Inst) {
			if in.Op == ir.OpRet {
				in.Operands = []ir.Value{a.load(p.carrier, replacements[old[0]], p.align)}
			}
			a.emit(in)
		})
	}
	fn.Prepend(prologue)
}

func (p passing) attributes() ir.Attrs {
	if p.mode != byReference {
		return nil
	}
	return ir.Attrs{{Key: "byref", Type: p.object}, ir.Alignment(p.align)}
}

// receive returns what stands for a parameter of the old type in the function's body.
func (a *adapter) receive(p passing, old *ir.Type, params []*ir.Param) ir.Value {
	if p.mode == asHandle {
		return a.emit(ir.NewCast(ir.OpAddrSpaceCast, params[0], old))
	}
	variable := a.variable(p)
	switch p.mode {
	case byReference:
		a.copy(variable, params[0], p)
	case asValue:
		a.store(params[0], variable, p.align)
	case asFields:
		for i, param := range params {
			address, align := a.field(variable, p, i)
			a.store(param, address, align)
		}
	}
	return variable
}

func (a *adapter) call(in *ir.Inst, list []passing) {
	callee, args := in.Operands[0].(*ir.Function), in.Args()
	operands := []ir.Value{callee}
	var attrs []ir.Attrs
	pass := func(v ir.Value, with ir.Attrs) { operands, attrs = append(operands, v), append(attrs, with) }
	for i, arg := range args {
		var p passing
		if i < len(list) {
			p = list[i]
		}
		switch p.mode {
		case unchanged:
			pass(arg, in.ArgAttrs(i))
		case asHandle:
			pass(a.emit(ir.NewCast(ir.OpAddrSpaceCast, arg, p.carrier)), nil)
		case byReference:
			pass(arg, p.attributes())
		case asValue:
			pass(a.loadCarrier(arg, p), nil)
		case asFields:
			for field, t := range p.object.Fields {
				address, align := a.field(arg, p, field)
				pass(a.load(t, address, align), nil)
			}
		}
	}
	in.Operands, in.Elem, in.Typ = operands, callee.Sig, callee.Sig.Elem
	in.Call.ArgAttrs, in.Call.Attrs = attrs, in.Call.Attrs.Without(effects[:]...)
	a.emit(in)
	if list[0].mode == asResult {
		a.storeCarrier(in, args[0], list[0])
	}
}

// field returns the address of a field, with its alignment.
func (a *adapter) field(object ir.Value, p passing, i int) (ir.Value, int64) {
	indices := []ir.Value{object, ir.NewInt(ir.I32, 0), ir.NewInt(ir.I32, int64(i))}
	both := p.align | a.Layout.Offset(p.object, i)
	return a.emit(&ir.Inst{Op: ir.OpGetElementPtr, Typ: object.Type(), Elem: p.object, Operands: indices}), both & -both
}

// outgrows reports a carrier that has more bytes than its object, as an i32 has for three.
func (a *adapter) outgrows(p passing) bool {
	return p.mode != byReference && a.Layout.StoreSize(p.carrier) > a.Layout.Size(p.object)
}

// variable returns private memory that holds both an object and its carrier.
func (a *adapter) variable(p passing) ir.Value {
	in := &ir.Inst{Op: ir.OpAlloca, Typ: a.Types.Pointer(a.Layout.AllocaSpace), Elem: p.object, Align: p.align}
	if a.outgrows(p) {
		in.Elem = p.carrier
	}
	a.variables = append(a.variables, in)
	return in
}

func (a *adapter) loadCarrier(object ir.Value, p passing) ir.Value {
	if a.outgrows(p) {
		roomy := a.variable(p)
		a.copy(roomy, object, p)
		object = roomy
	}
	return a.load(p.carrier, object, p.align)
}

func (a *adapter) storeCarrier(carrier, object ir.Value, p passing) {
	if !a.outgrows(p) {
		a.store(carrier, object, p.align)
		return
	}
	roomy := a.variable(p)
	a.store(carrier, roomy, p.align)
	a.copy(object, roomy, p)
}

func (a *adapter) load(t *ir.Type, from ir.Value, align int64) ir.Value {
	return a.emit(&ir.Inst{Op: ir.OpLoad, Typ: t, Operands: []ir.Value{from}, Align: align})
}

func (a *adapter) store(v, to ir.Value, align int64) {
	a.emit(&ir.Inst{Op: ir.OpStore, Typ: ir.Void, Operands: []ir.Value{v, to}, Align: align})
}

func (a *adapter) copy(to, from ir.Value, p passing) {
	types := []*ir.Type{to.Type(), from.Type(), ir.I64, ir.I1}
	name := ir.IntrinsicName("memcpy", types[:3]...)
	if a.functions[name] == nil {
		a.functions[name] = a.AddFunction(name, a.Types.Func(ir.Void, types, false))
	}
	call := ir.NewCall(a.functions[name], to, from, ir.NewInt(ir.I64, a.Layout.Size(p.object)), ir.NewInt(ir.I1, 0))
	call.Call.ArgAttrs = []ir.Attrs{{ir.Alignment(p.align)}, {ir.Alignment(p.align)}}
	a.emit(call)
}

// A builder collects the instructions that take the place of a block's.
type builder struct{ insts []*ir.Inst }

func (b *builder) emit(in *ir.Inst) ir.Value {
	b.insts = append(b.insts, in)
	return in
}

// rebuild replaces each instruction of a function by those that write emits for it.
func (b *builder) rebuild(fn *ir.Function, write func(*ir.Inst)) {
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		b.insts = list
		write(in)
		return b.insts
	})
}
