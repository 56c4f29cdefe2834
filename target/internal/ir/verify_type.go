package ir

import "slices"

// checkType checks a type against its immediate parts.
func (v *verifier) checkType(t *Type) {
	all := func(test func(*Type) bool) bool {
		return !slices.ContainsFunc(t.Fields, func(field *Type) bool { return !test(field) })
	}
	switch t.Kind {
	case IntKind:
		if t.Bits < 1 || t.Bits > maxIntBits {
			v.fail("an integer has 1 to %d bits, not %d", maxIntBits, t.Bits)
		}
	case PointerKind:
		v.require(0 <= t.Space && t.Space <= maxSpace, "an address space is out of range")
		v.require(t.Elem == nil || t.Elem.isData() || t.Elem.Kind == FuncKind, "a pointer points to data or to a function")
	case VectorKind:
		if t.Len < 1 || t.Len > maxVectorLength || !t.Elem.isScalar() {
			v.fail("a vector holds 1 to %d integers, floats or pointers", maxVectorLength)
		}
	case ArrayKind:
		v.require(t.Len >= 0 && t.Elem.isData(), "an array cannot have elements of this type")
	case StructKind:
		v.require(all((*Type).isData), "a struct cannot have a field of this type")
	case FuncKind:
		v.require(t.Elem.isData() || t.Elem == Void || t.Elem == Token, "a function cannot return this type")
		v.require(all(func(p *Type) bool { return p.isData() || p == Metadata || p == Token }), "a function cannot take this type")
	}
}

// A shape is what is known of a type once all its parts are.
type shape struct {
	height int // 0 while its parts are being visited
	sized  bool
}

// shape refuses a type that contains itself other than through a pointer, or is too deep or too large.
func (v *verifier) shape(t *Type, depth int) shape {
	if t.Scalar().isScalar() {
		return shape{1, true}
	}
	s, met := v.shapes[t]
	if met {
		if s.height == 0 {
			v.fail("%s contains itself", shorten(t.String()))
		}
		return s
	}
	v.checkDepth(depth)
	v.shapes[t] = shape{}
	s = shape{1, t.isData() && !t.Opaque}
	parts := t.Fields
	if t.Elem != nil {
		parts = append(slices.Clip(parts), t.Elem)
	}
	for _, part := range parts {
		inner := v.shape(part, depth+1)
		s = shape{max(s.height, inner.height+1), s.sized && (inner.sized || t.Kind == TargetKind)}
	}
	v.checkDepth(s.height)
	if s.sized && v.Layout.Size(t) > MaxTypeSize {
		v.fail("%s is larger than %d bytes", shorten(t.String()), int64(MaxTypeSize))
	}
	v.shapes[t] = s
	return s
}

func (v *verifier) checkSized(t *Type) {
	if !v.shape(t, 0).sized {
		v.fail("%s has no size", shorten(t.String()))
	}
}
