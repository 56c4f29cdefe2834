package structure

// A vertex is in a tree that grows by its leaves, and finds an ancestor in logarithmic time.
type vertex[T any] struct {
	value  T
	parent *vertex[T]
	skip   *vertex[T] // an ancestor, at a distance that depends only on the depth
	depth  int
}

// newVertex returns a leaf, or with no parent a root.
func newVertex[T any](value T, parent *vertex[T]) *vertex[T] {
	v := &vertex[T]{value: value, parent: parent, skip: parent}
	if parent == nil {
		v.skip = v
		return v
	}
	v.depth = parent.depth + 1
	if far := parent.skip; parent.depth-far.depth == far.depth-far.skip.depth {
		v.skip = far.skip
	}
	return v
}

// raised returns v, or its ancestor at a lesser depth.
func (v *vertex[T]) raised(depth int) *vertex[T] {
	for v.depth > depth {
		if v.skip.depth >= depth {
			v = v.skip
		} else {
			v = v.parent
		}
	}
	return v
}

func (v *vertex[T]) isAbove(w *vertex[T]) bool { return w.raised(v.depth) == v }

// meet returns the lowest common ancestor, which is w if v is nil.
func (v *vertex[T]) meet(w *vertex[T]) *vertex[T] {
	if v == nil {
		return w
	}
	for v, w = v.raised(w.depth), w.raised(v.depth); v != w; {
		if v.skip != w.skip {
			v, w = v.skip, w.skip
		} else {
			v, w = v.parent, w.parent
		}
	}
	return v
}
