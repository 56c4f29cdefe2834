package ir

import "strconv"

// IntrinsicName returns the name of an overloaded intrinsic for some scalars and vectors:
// llvm.memcpy.p0.p1.i64 for "memcpy", ptr, ptr addrspace(1) and i64.
func IntrinsicName(base string, overloads ...*Type) string {
	name := "llvm." + base
	for _, t := range overloads {
		name += "."
		if t.Kind == VectorKind {
			name += "v" + strconv.Itoa(t.Len)
		}
		switch t = t.Scalar(); t.Kind {
		case PointerKind:
			name += "p" + strconv.Itoa(t.Space)
		case FloatKind:
			if t == BFloat {
				name += "b"
			}
			name += "f" + strconv.Itoa(t.Bits)
		default:
			name += "i" + strconv.Itoa(t.Bits)
		}
	}
	return name
}
