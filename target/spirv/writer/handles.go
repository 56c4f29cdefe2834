package writer

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// Before LLVM 17, an image, a sampler or an event is a pointer like any other. Only the built-in
// functions that it is passed to, and a kernel's metadata, say what it is.

// A holder is something whose type is sought: a value, or what is behind or comes out of one.
type holder struct {
	value ir.Value
	// inner stands for the contents of a pointer, or the result of a function.
	inner bool
}

// holders groups those that must have one type.
type holders struct {
	parent map[holder]holder
	typ    map[holder]*ir.Type
}

func (h holders) root(x holder) holder {
	for {
		parent, ok := h.parent[x]
		if !ok {
			return x
		}
		if grandparent, ok := h.parent[parent]; ok {
			h.parent[x] = grandparent
		}
		x = parent
	}
}

func (h holders) join(a, b holder) {
	a, b = h.root(a), h.root(b)
	if a != b {
		h.parent[a] = b
		if h.typ[b] == nil {
			h.typ[b] = h.typ[a]
		}
	}
}

func (h holders) set(x holder, t *ir.Type) {
	if t != nil {
		h.typ[h.root(x)] = t
	}
}

func (h holders) get(x holder) *ir.Type { return h.typ[h.root(x)] }

// contents stands for all that a variable holds, whichever element a pointer leads to.
func contents(pointer ir.Value) holder {
	for in := ir.Definition(pointer); in != nil && (in.Op == ir.OpGetElementPtr || in.Op == ir.OpAddrSpaceCast); in = ir.Definition(pointer) {
		pointer = in.Operands[0]
	}
	return holder{pointer, true}
}

// retypeHandles gives such pointers the types of later releases.
func (w *writer) retypeHandles() {
	if !w.hasPointerHandles() {
		return
	}
	h := holders{map[holder]holder{}, map[holder]*ir.Type{}}
	for _, fn := range w.source.Functions {
		for i, param := range fn.Params {
			h.set(holder{value: param}, w.declaredHandle(fn, i))
		}
		for _, block := range fn.ReversePostOrder() {
			for _, in := range block.Insts {
				w.relate(h, fn, in)
			}
		}
	}
	for _, fn := range w.source.Functions {
		w.retype(h, fn)
	}
}

func (w *writer) hasPointerHandles() bool {
	for _, fn := range w.source.Functions {
		b := w.builtin(fn)
		if b != nil && w.resultHandle(b) != nil && fn.Sig.Elem.Kind == ir.PointerKind {
			return true
		}
		for i, param := range fn.Params {
			takesHandle := b != nil && i < len(b.Types) && !b.Types[i].Pointer && builtins.HandleType(w.types, b.Types[i].Base) != nil
			if param.Typ.Kind == ir.PointerKind && (takesHandle || w.declaredHandle(fn, i) != nil) {
				return true
			}
		}
	}
	return false
}

func (w *writer) declaredHandle(fn *ir.Function, i int) *ir.Type {
	return builtins.HandleType(w.types, builtins.DeclaredHandle(fn, i))
}

func (w *writer) resultHandle(b *builtin) *ir.Type {
	switch {
	case b.Form == builtins.Sampler:
		return builtins.HandleType(w.types, mangle.Sampler)
	case b.Form == builtins.AsyncCopy && len(b.Types) > 2:
		return builtins.HandleType(w.types, mangle.Event)
	}
	return nil
}

func (w *writer) relate(h holders, fn *ir.Function, in *ir.Inst) {
	join := func(a holder, b ir.Value) {
		if b.Type().Kind == ir.PointerKind {
			h.join(a, holder{value: b})
		}
	}
	switch callee := in.Callee(); {
	case in.Op == ir.OpPhi, in.Op == ir.OpSelect, in.Op == ir.OpFreeze:
		for _, operand := range in.Operands {
			join(holder{value: in}, operand)
		}
	case in.Op == ir.OpLoad:
		join(contents(in.Operands[0]), in)
	case in.Op == ir.OpStore:
		join(contents(in.Operands[1]), in.Operands[0])
	case in.Op == ir.OpRet && len(in.Operands) > 0:
		join(holder{fn, true}, in.Operands[0])
	case callee == nil || callee.IsIntrinsic():
	case w.builtin(callee) != nil:
		b := w.builtin(callee)
		h.set(holder{value: in}, w.resultHandle(b))
		for i, arg := range in.Args()[:min(len(b.Types), len(in.Args()))] {
			if handle := builtins.HandleType(w.types, b.Types[i].Base); b.Types[i].Pointer {
				h.set(contents(arg), handle)
			} else {
				h.set(holder{value: arg}, handle)
			}
		}
	default:
		join(holder{callee, true}, in)
		for i, param := range callee.Params {
			join(holder{value: param}, in.Args()[i])
		}
	}
}

func (w *writer) retype(h holders, fn *ir.Function) {
	if t := h.get(holder{fn, true}); t != nil {
		w.results[fn] = t
	}
	for _, param := range fn.Params {
		if t := h.get(holder{value: param}); t != nil {
			param.Typ = t
		}
	}
	for _, block := range fn.ReversePostOrder() {
		for _, in := range block.Insts {
			if t := h.get(holder{value: in}); t != nil {
				in.Typ = t
			}
			for i, operand := range in.Operands {
				if _, isConst := operand.(*ir.Const); isConst && h.get(holder{value: operand}) != nil {
					in.Operands[i] = ir.NewZero(h.get(holder{value: operand}))
				}
			}
			if t := h.get(contents(in)); t != nil && (in.Op == ir.OpAlloca || in.Op == ir.OpGetElementPtr) {
				in.Elem = w.holding(in.Elem, t)
			}
		}
	}
}

// holding puts a handle in place of the pointer that a type is, or is an array of.
func (w *writer) holding(t, handle *ir.Type) *ir.Type {
	switch t.Kind {
	case ir.PointerKind:
		return handle
	case ir.ArrayKind:
		return w.types.Array(t.Len, w.holding(t.Elem, handle))
	}
	return t
}
