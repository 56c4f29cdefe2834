// Package mangle takes mangled names apart, and writes those of OpenCL's built-in functions as clang
// does. They follow the Itanium C++ ABI: https://itanium-cxx-abi.github.io/cxx-abi/abi.html#mangling.
package mangle

import (
	"slices"
	"strconv"
	"strings"
)

// A Func is what a mangled name says of a function. That leaves out the result.
type Func struct {
	Name     string
	Params   []Type
	Variadic bool
}

// A Type is the type of a parameter. From the inside out it is a base, perhaps in a vector,
// perhaps atomic, and perhaps behind a pointer. Equal types compare equal.
type Type struct {
	Base   Base
	Lanes  int // 0 for a scalar
	Atomic bool

	Pointer bool
	// The rest qualifies what a pointer points to. Clang leaves out the space that the target
	// numbers 0, except that older releases write it out for AMD.
	HasSpace                  bool
	Space                     int
	Const, Volatile, Restrict bool
}

// In returns a pointer to the type in an address space, or moves a pointer there.
func (t Type) In(space int) Type {
	t.Pointer, t.HasSpace, t.Space = true, true, space
	return t
}

// Pointee returns the type without any pointer and its qualifiers.
func (t Type) Pointee() Type { return Type{Base: t.Base, Lanes: t.Lanes, Atomic: t.Atomic} }

// A part is a type that a later one can refer back to. Only the pointee of a pointer has
// qualifiers, so it is given as that pointer.
type part struct {
	Type
	pointee bool
}

// inner returns what is left of a part without its outermost layer.
func (p part) inner() part {
	switch {
	case p.pointee:
		return part{Type: p.Pointee()}
	case p.Pointer:
		p.pointee = true
	case p.Atomic:
		p.Atomic = false
	default:
		p.Lanes = 0
	}
	return p
}

// String returns the mangled name.
func (f Func) String() string {
	w := writer{out: appendName(append(make([]byte, 0, 64), "_Z"...), f.Name)}
	for _, t := range f.Params {
		w.part(part{Type: t})
	}
	if f.Variadic {
		w.out = append(w.out, 'z')
	} else if len(f.Params) == 0 {
		w.out = append(w.out, Void...)
	}
	return string(w.out)
}

type writer struct {
	out  []byte
	seen []part
}

const atomicPrefix = "U7_Atomic"

func (w *writer) part(p part) {
	if i := slices.Index(w.seen, p); i >= 0 {
		w.out = append(w.out, 'S')
		if i > 0 {
			w.out = append(w.out, strings.ToUpper(strconv.FormatInt(int64(i-1), 36))...)
		}
		w.out = append(w.out, '_')
		return
	}
	switch {
	case p.pointee:
		// In OpenCL every pointee has an address space, so it counts as a part even if nothing is written.
		w.qualifiers(p.Type)
	case p.Pointer:
		w.out = append(w.out, 'P')
	case p.Atomic:
		w.out = append(w.out, atomicPrefix...)
	case p.Lanes > 0:
		w.out = append(strconv.AppendInt(append(w.out, "Dv"...), int64(p.Lanes), 10), '_')
	case p.Base.isNamed():
		w.out, w.seen = appendName(w.out, string(p.Base)), append(w.seen, p)
		return
	default:
		w.out = append(w.out, p.Base...)
		return
	}
	w.part(p.inner())
	w.seen = append(w.seen, p)
}

func (w *writer) qualifiers(t Type) {
	if t.HasSpace {
		w.out = appendName(append(w.out, 'U'), "AS"+strconv.Itoa(t.Space))
	}
	for i, present := range [...]bool{t.Restrict, t.Volatile, t.Const} {
		if present {
			w.out = append(w.out, "rVK"[i])
		}
	}
}

func appendName(b []byte, name string) []byte {
	return append(strconv.AppendInt(b, int64(len(name)), 10), name...)
}
