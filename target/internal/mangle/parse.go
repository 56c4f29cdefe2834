package mangle

import (
	"strconv"
	"strings"
)

// maxParams is more than any built-in has. It bounds the time that a name takes to write.
const maxParams = 64

// Parse reads a mangled name. It reports false for one that is not mangled or could not be a
// built-in's: a member, a template, or one that takes a struct, a reference or a pointer to a pointer.
func Parse(mangled string) (f Func, ok bool) {
	var r reader
	if r.rest, ok = strings.CutPrefix(mangled, "_Z"); !ok {
		return Func{}, false
	}
	if f.Name = r.name(); f.Name == "" || r.rest == "" {
		return Func{}, false
	}
	if r.rest == string(Void) {
		return f, true
	}
	for r.rest != "" && r.rest != "z" {
		p, ok := r.parameter()
		if !ok || p.pointee || p.Type == (Type{Base: Void}) || len(f.Params) == maxParams {
			return Func{}, false
		}
		f.Params = append(f.Params, p.Type)
	}
	f.Variadic = r.rest == "z"
	return f, true
}

type reader struct {
	rest string
	seen []part
}

func (r *reader) eat(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

// number returns -1 unless a number is next, short and without leading zeros.
func (r *reader) number() int {
	const longest = 8
	digits := r.rest[:len(r.rest)-len(strings.TrimLeft(r.rest, "0123456789"))]
	if digits == "" || len(digits) > longest || len(digits) > 1 && digits[0] == '0' {
		return -1
	}
	r.rest = r.rest[len(digits):]
	n, _ := strconv.Atoi(digits)
	return n
}

// name returns "" unless a length and that many bytes are next.
func (r *reader) name() (name string) {
	if n := r.number(); 0 < n && n <= len(r.rest) {
		name, r.rest = r.rest[:n], r.rest[n:]
	}
	return name
}

func (r *reader) remember(p part) part {
	r.seen = append(r.seen, p)
	return p
}

func (r *reader) parameter() (part, bool) {
	if !r.eat("P") {
		return r.unqualified()
	}
	pointer := Type{Pointer: true}
	if !strings.HasPrefix(r.rest, atomicPrefix) && r.eat("U") {
		qualifier := reader{rest: r.name()}
		pointer.HasSpace = qualifier.eat("AS")
		if pointer.Space = qualifier.number(); !pointer.HasSpace || pointer.Space < 0 || qualifier.rest != "" {
			return part{}, false
		}
	}
	pointer.Restrict, pointer.Volatile, pointer.Const = r.eat("r"), r.eat("V"), r.eat("K")
	p, ok := r.unqualified()
	if !ok || p.Pointer {
		// No pointee can come back by itself: its pointer came with it, and is referred to instead.
		return part{}, false
	}
	pointer.Base, pointer.Lanes, pointer.Atomic = p.Base, p.Lanes, p.Atomic
	r.remember(part{Type: pointer, pointee: true})
	return r.remember(part{Type: pointer}), true
}

// unqualified reads what begins with neither a pointer nor a qualifier.
func (r *reader) unqualified() (part, bool) {
	if !r.eat(atomicPrefix) {
		return r.plain()
	}
	p, ok := r.plain()
	if !ok || p.Atomic || p.Pointer || p.Base == Void {
		return part{}, false
	}
	p.Atomic = true
	return r.remember(p), true
}

// plain reads a scalar, a vector, a named type or a reference to an earlier part.
func (r *reader) plain() (p part, ok bool) {
	if r.eat("S") {
		return r.substitution()
	}
	if r.eat("Dv") {
		if p.Lanes = r.number(); p.Lanes < 1 || !r.eat("_") {
			return part{}, false
		}
		p.Base = r.scalar()
		return r.remember(p), p.Base.Bits() > 0
	}
	if p.Base = r.scalar(); p.Base != "" {
		return p, true
	}
	p.Base = Base(r.name())
	return r.remember(p), p.Base.isNamed()
}

func (r *reader) scalar() Base {
	for _, code := range scalars() {
		if r.eat(string(code)) {
			return code
		}
	}
	return ""
}

func (r *reader) substitution() (part, bool) {
	digits, rest, ok := strings.Cut(r.rest, "_")
	index := 0
	if digits != "" {
		n, err := strconv.ParseUint(digits, 36, 16)
		ok = ok && err == nil && digits == strings.ToUpper(strconv.FormatUint(n, 36))
		index = int(n) + 1
	}
	if !ok || index >= len(r.seen) {
		return part{}, false
	}
	r.rest = rest
	return r.seen[index], true
}
