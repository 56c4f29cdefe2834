package irlink

import (
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// structs finds the identified structs of the result. As in llvm-link, those with one body become one
// type, whatever their names: a call must have the very type of its callee, or it is never inlined.
type structs struct {
	// byName has the first that any module gave each name. It is for those with no body, or with one that leads back to itself.
	byName map[string]*ir.Type
	// byBody is keyed by the literal struct with the same fields.
	byBody map[*ir.Type]*ir.Type
}

// addressType is apart from typ, since a module that mentions no pointer parses as one with opaque pointers.
func (u *unit) addressType(v ir.Value) *ir.Type {
	return u.out.Types.PointerTo(u.typ(contentType(v)), v.Type().Space)
}

func contentType(symbol ir.Value) *ir.Type {
	if f, isFunction := symbol.(*ir.Function); isFunction {
		return f.Sig
	}
	return symbol.(*ir.Global).Elem
}

// matchSignatures has functions keep the types that they have in the result. With typed pointers, a struct that
// leads back to itself or has no body is otherwise known only by its name, which an earlier file may use for another.
func (u *unit) matchSignatures() {
	for _, f := range u.in.Functions {
		if rival := u.symbols[f.Name]; rival != nil && !f.Linkage.IsLocal() {
			u.match(f.Sig, contentType(rival.value))
		}
	}
}

// match has a type of the module, with all that it leads to, stand for one of the result if they are alike.
func (u *unit) match(own, theirs *ir.Type) bool {
	assumed := map[*ir.Type]*ir.Type{}
	isAlike := u.isAlike(own, theirs, assumed)
	if isAlike {
		maps.Copy(u.types, assumed)
	}
	return isAlike
}

// typ returns the result's form of a type of the module.
func (u *unit) typ(t *ir.Type) *ir.Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == ir.IntKind:
		return u.out.Types.Int(t.Bits)
	case t.Kind == ir.PointerKind && !u.out.Types.Typed:
		return u.out.Types.Pointer(t.Space)
	case t.Kind == ir.FloatKind, t.Kind == ir.VoidKind:
		return t
	}
	known, isMet := u.types[t]
	switch {
	case known != nil:
	case isMet: // within its own body
		known = u.newStruct(t)
	case t.Identified:
		known = u.identified(t)
	default:
		known = u.derived(t)
	}
	u.types[t] = known
	return known
}

func (u *unit) derived(t *ir.Type) *ir.Type {
	types, elem, fields := u.out.Types, u.typ(t.Elem), mapped(t.Fields, u.typ)
	switch t.Kind {
	case ir.PointerKind:
		if elem == nil {
			u.fail("%s has opaque pointers, which this compiler cannot link with its typed ones; compile it again with the same compiler", u.file)
			elem = ir.I8
		}
		return types.PointerTo(elem, t.Space)
	case ir.VectorKind:
		return types.Vector(t.Len, elem)
	case ir.ArrayKind:
		return types.Array(t.Len, elem)
	case ir.StructKind:
		return types.Struct(fields, t.Packed)
	case ir.FuncKind:
		return types.Func(elem, fields, t.Variadic)
	case ir.TargetKind:
		return types.Target(u.text(t.Name), fields, t.Ints)
	}
	return t
}

func (u *unit) identified(t *ir.Type) *ir.Type {
	namesake := u.structs.byName[t.Name]
	switch {
	case namesake == nil && t.Opaque:
		return u.newStruct(t)
	case namesake == nil:
	case t.Opaque:
		return namesake
	case !u.out.Types.Typed: // so the body alone counts, and what has none was only the type of a declaration
	case namesake.Opaque:
		u.types[t] = namesake
	case u.match(t, namesake):
		return namesake
	}
	if u.types[t] == nil {
		u.types[t] = nil // which marks it as met
	} else {
		namesake.Opaque = false // so that nothing within the body claims it too
	}
	body := u.derived(t)
	kept, twin := u.types[t], u.structs.byBody[body]
	switch {
	case kept == nil && twin == nil:
		kept = u.newStruct(t)
	case kept == nil:
		kept = twin
		u.remember(t.Name, twin)
		// Passes treat a union with more care, which does a struct no harm.
		if t.IsUnion() && !twin.IsUnion() {
			twin.Name = u.out.Types.NewStruct(u.text(t.Name), nil, false).Name
			u.out.Types.Structs = u.out.Types.Structs[:len(u.out.Types.Structs)-1]
		}
	}
	kept.Fields, kept.Packed, kept.Opaque = body.Fields, body.Packed, false
	if twin == nil {
		u.structs.byBody[body] = kept
	}
	return kept
}

// newStruct returns one that has no body yet.
func (u *unit) newStruct(t *ir.Type) *ir.Type {
	kept := u.out.Types.NewStruct(u.text(t.Name), nil, false)
	kept.Opaque = t.Opaque
	u.remember(t.Name, kept)
	return kept
}

func (u *unit) remember(name string, t *ir.Type) {
	if name != "" && u.structs.byName[name] == nil {
		u.structs.byName[u.text(name)] = t
	}
}

// isAlike reports whether a type of the module has the shape of one of the result, through any cycles of typed pointers.
func (u *unit) isAlike(own, theirs *ir.Type, assumed map[*ir.Type]*ir.Type) bool {
	if own == nil || theirs == nil {
		return own == theirs
	}
	if known, isMet := u.types[own]; isMet {
		return known == theirs
	}
	if known := assumed[own]; known != nil || u.differs[[2]*ir.Type{own, theirs}] {
		return known == theirs
	}
	if own.Opaque && !strings.HasPrefix(own.Name, "opencl.") && theirs.Identified && !theirs.Opaque {
		assumed[own] = theirs
		return true
	}
	if own.Opaque || !own.Identified && own.Elem == nil && len(own.Fields) == 0 {
		return u.typ(own) == theirs
	}
	assumed[own] = theirs
	isAlike := func(own, theirs *ir.Type) bool { return u.isAlike(own, theirs, assumed) }
	alike := own.Kind == theirs.Kind && !theirs.Opaque && own.Identified == theirs.Identified && own.Packed == theirs.Packed && own.Variadic == theirs.Variadic &&
		own.Len == theirs.Len && own.Space == theirs.Space && own.Kind != ir.TargetKind && (!own.IsUnion() || theirs.IsUnion()) &&
		isAlike(own.Elem, theirs.Elem) && slices.EqualFunc(own.Fields, theirs.Fields, isAlike)
	// Or else a chain of structs that differ only at its end would take quadratic time.
	u.differs[[2]*ir.Type{own, theirs}] = !alike
	return alike
}
