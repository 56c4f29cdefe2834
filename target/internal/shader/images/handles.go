package images

import (
	"cmp"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
)

// markArguments notes which of the kernels' parameters are images and samplers, and reports whether any is.
func markArguments(m *ir.Module) (found bool) {
	for _, kernel := range m.Kernels() {
		for i, param := range kernel.Params {
			base := cmp.Or(baseOf(param.Typ), builtins.DeclaredHandle(kernel, i))
			if _, isImage := base.Image(); isImage || base == mangle.Sampler {
				param.Attrs, found = param.Attrs.With(ir.Attr{Key: builtins.HandleAttribute, Value: string(base), Quoted: true}), true
			}
		}
	}
	return found
}

// A retyper makes pointers of images and samplers, as they are before LLVM 17. Unlike the later types,
// a pointer can hold a sampler's flags, and one function can take every image.
type retyper struct {
	*ir.Types
	target target.Target
	done   map[*ir.Type]*ir.Type
}

func (r retyper) module(m *ir.Module) {
	for _, fn := range m.Functions {
		fn.Sig = r.of(fn.Sig)
		for _, param := range fn.Params {
			param.Typ = r.of(param.Typ)
		}
		for in := range fn.Instructions() {
			in.Typ, in.Elem = r.of(in.Typ), r.of(in.Elem)
		}
	}
	for _, g := range m.Globals {
		g.Elem = r.of(g.Elem)
	}
	m.Rewrite(func(v ir.Value) ir.Value {
		if c, ok := v.(*ir.Const); ok {
			if c.Typ = r.of(c.Typ); c.Kind == ir.ConstZero {
				*c = *ir.NewZero(c.Typ)
			}
		}
		return v
	})
}

func (r retyper) of(t *ir.Type) *ir.Type {
	if t == nil || t.Kind != ir.TargetKind && t.Kind != ir.FuncKind && !t.IsAggregate() {
		return t
	}
	if r.done[t] == nil {
		r.done[t] = r.make(t)
	}
	return r.done[t]
}

func (r retyper) make(t *ir.Type) *ir.Type {
	switch {
	case baseOf(t) != "":
		return r.PointerTo(ir.I8, builtins.HandleSpace(t.Name, r.target))
	case t.Kind == ir.FuncKind:
		return r.Func(r.of(t.Elem), xslices.Map(t.Fields, r.of), t.Variadic)
	case t.Kind == ir.ArrayKind:
		return r.Array(t.Len, r.of(t.Elem))
	case t.Identified:
		t.Fields = xslices.Map(t.Fields, r.of)
	case t.Kind == ir.StructKind:
		return r.Struct(xslices.Map(t.Fields, r.of), t.Packed)
	}
	return t
}

// baseOf returns the name of an image's or a sampler's type, and "" for any other.
func baseOf(t *ir.Type) mangle.Base {
	if t.Kind == ir.TargetKind && t.Name == builtins.SamplerHandle {
		return mangle.Sampler
	}
	if image, ok := builtins.ImageOf(t.Ints); ok && t.Name == builtins.ImageHandle {
		return image.Base()
	}
	return ""
}
