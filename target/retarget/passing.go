package retarget

import (
	"cmp"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// SPIR passes and returns every struct in memory, with byval and sret. Numbers, vectors of every
// length and pointers pass as they are on all targets.

// A passing is how one parameter of a SPIR function reaches it on the target.
type passing struct {
	mode passMode
	// object is the type behind a parameter that was byval or sret.
	object *ir.Type
	align  int64
	// carrier is the type that passes instead.
	carrier *ir.Type
}

type passMode uint8

const (
	unchanged   passMode = iota
	asValue              // the object's bytes, as one carrier
	asFields             // each field of the object as a parameter
	asResult             // the object's bytes, returned as one carrier
	byReference          // a carrier that points to the object, of which the callee makes its own copy
	asHandle             // the same pointer, in the carrier's address space
)

// passings returns one for each parameter.
func (r *retargeter) passings(fn *ir.Function) []passing {
	list := make([]passing, len(fn.Params))
	registers := argumentRegisters
	for i, param := range fn.Params {
		p := &list[i]
		p.object = cmp.Or(param.Attrs.Type("byval"), param.Attrs.Type("sret"))
		if p.object != nil {
			p.align = cmp.Or(param.Attrs.Int("align"), r.Layout.Align(p.object))
		}
		isResult := param.Attrs.Has("sret")
		switch {
		case isResult && (i > 0 || fn.Sig.Elem != ir.Void || fn.IsKernel()):
		case isResult && mayPointToItself(fn, p.object):
		case isResult:
			if p.carrier = r.resultCarrier(p.object); p.carrier != nil {
				p.mode = asResult
			}
		case r.to.Family == target.NVPTX:
		case p.object == nil:
			registers -= min(registers, r.registersFor(param.Typ))
			if image := r.Types.Pointer(builtins.HandleSpace(builtins.ImageHandle, r.to)); param.Typ != image && takesImage(fn, i) {
				p.mode, p.carrier = asHandle, image
			}
		case fn.IsKernel():
			p.mode, p.carrier = r.amdKernelArgument(p.object)
		default:
			p.mode, p.carrier = r.amdArgument(p.object, &registers)
		}
	}
	return list
}

// takesImage finds the images of LLVM 15 and 16, which have the type of any other global pointer.
func takesImage(fn *ir.Function, i int) bool {
	if fn.Params[i].Typ.Kind != ir.PointerKind {
		return false
	}
	if name := fn.Meta.Get("kernel_arg_base_type").Text(i); name != "" {
		_, isImage := mangle.Base("ocl_" + strings.TrimSuffix(name, "t") + string(mangle.ReadOnly)).Image()
		return isImage
	}
	overload, _ := builtins.Recognize(fn.Name)
	if i >= len(overload.Types) {
		return false
	}
	_, isImage := overload.Types[i].Base.Image()
	return isImage
}

// argumentRegisters is how many of AMD's registers clang fills with structs, as arguments or as a result.
const argumentRegisters = 16

func (r *retargeter) amdKernelArgument(object *ir.Type) (passMode, *ir.Type) {
	if only := r.onlyMember(object); only != nil {
		return asValue, only
	}
	if like := r.model.kernel.Params[0]; like.Attrs.Has("byref") {
		return byReference, r.Types.Pointer(like.Typ.Space)
	}
	return asValue, object
}

func (r *retargeter) amdArgument(object *ir.Type, free *int) (passMode, *ir.Type) {
	if only := r.onlyMember(object); only != nil {
		return asValue, only
	}
	if packed := r.packed(object); packed != nil {
		*free -= min(*free, r.registersFor(packed))
		return asValue, packed
	}
	if needed := r.registersFor(object); needed <= *free && object.Kind == ir.StructKind {
		*free -= needed
		return asFields, object
	}
	if like := r.model.function.Params[0]; like.Attrs.Has("byref") {
		return byReference, r.Types.Pointer(like.Typ.Space)
	}
	return unchanged, nil
}

// resultCarrier returns nil for a plain struct that is returned in memory.
func (r *retargeter) resultCarrier(object *ir.Type) *ir.Type {
	if r.to.Family == target.NVPTX {
		return object
	}
	carrier := cmp.Or(r.onlyMember(object), r.packed(object))
	if carrier == nil && r.registersFor(object) <= argumentRegisters {
		return object
	}
	return carrier
}

// onlyMember returns the one number, vector or pointer that fills an object, or nil. Of a union,
// LLVM's type shows only one member, but there will be others.
func (r *retargeter) onlyMember(t *ir.Type) *ir.Type {
	for t.IsAggregate() {
		if t.Members() != 1 || t.IsUnion() {
			return nil
		}
		t = t.Member(0)
	}
	return t
}

// packed returns the integers that hold an object of up to eight bytes, or nil.
func (r *retargeter) packed(object *ir.Type) *ir.Type {
	switch size := r.Layout.Size(object); {
	case size <= 2:
		return ir.I16
	case size <= 4:
		return ir.I32
	case size <= 8:
		return r.Types.Array(2, ir.I32)
	}
	return nil
}

// registersFor is clang's estimate. It stops counting once there are too many.
func (r *retargeter) registersFor(t *ir.Type) int {
	words := func(t *ir.Type) int { return int(min((r.Layout.Size(t)+3)/4, argumentRegisters+1)) }
	switch {
	case t.Kind == ir.VectorKind && t.Elem.Bits == 16:
		return (t.Len + 1) / 2
	case t.Kind == ir.VectorKind:
		return t.Len * words(t.Elem)
	case t.Kind != ir.StructKind || r.Layout.Size(t) == 0:
		return words(t)
	}
	count := 0
	for _, field := range t.Fields {
		if count += r.registersFor(field); count > argumentRegisters {
			break
		}
	}
	return count
}
