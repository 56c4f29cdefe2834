// Package msgpack reads and writes MessagePack, as far as the metadata of AMD's code objects needs it.
package msgpack

import (
	"fmt"
	"iter"
	"math"
)

// A Reader takes one value at a time. It neither recurses nor trusts a length, so its
// work is bounded by the data. The first fault is kept in Err, and all reads then give zeros.
type Reader struct {
	rest   string
	length int
	Err    error
}

// NewReader starts at the first value of some data.
func NewReader(data string) *Reader { return &Reader{rest: data, length: len(data)} }

type kind string

const (
	numberKind kind = "a number that is not negative"
	truthKind  kind = "true or false"
	textKind   kind = "a string"
	arrayKind  kind = "an array"
	mapKind    kind = "a map"
	otherKind  kind = "" // nil, a negative number, a float, binary data or an extension
)

func (r *Reader) fail(format string, args ...any) {
	if r.Err == nil {
		r.Err = fmt.Errorf("the metadata %s, at its offset %d", fmt.Sprintf(format, args...), r.length-len(r.rest))
	}
	r.rest = ""
}

func (r *Reader) take(n uint64) string {
	if n > uint64(len(r.rest)) {
		r.fail("is cut short")
		return ""
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// bigEndian reads an unsigned integer of 1, 2, 4 or 8 bytes, for the code 0, 1, 2 or 3.
func (r *Reader) bigEndian(code byte) (n uint64) {
	for _, b := range []byte(r.take(1 << code)) {
		n = n<<8 | uint64(b)
	}
	return n
}

// head reads the start of a value. It returns the value of a number or a truth, the length of a
// string, an array or a map, and for any other kind the number of bytes that follow.
func (r *Reader) head() (kind, uint64) {
	switch c := byte(r.bigEndian(0)); {
	case c <= 0x7f:
		return numberKind, uint64(c)
	case c <= 0x8f:
		return mapKind, uint64(c & 0x0f)
	case c <= 0x9f:
		return arrayKind, uint64(c & 0x0f)
	case c <= 0xbf:
		return textKind, uint64(c & 0x1f)
	case c == 0xc0, c >= 0xe0:
		return otherKind, 0
	case c == 0xc1:
		r.fail("has a byte that starts no value")
		return otherKind, 0
	case c <= 0xc3:
		return truthKind, uint64(c & 1)
	case c <= 0xc6:
		return otherKind, r.bigEndian(c - 0xc4)
	case c <= 0xc9:
		return otherKind, r.bigEndian(c-0xc7) + 1
	case c <= 0xcb:
		return otherKind, 4 << (c - 0xca)
	case c <= 0xcf:
		return numberKind, r.bigEndian(c - 0xcc)
	case c <= 0xd3:
		if n := r.bigEndian(c - 0xd0); n>>(8<<(c-0xd0)-1) == 0 {
			return numberKind, n
		}
		return otherKind, 0
	case c <= 0xd8:
		return otherKind, 1<<(c-0xd4) + 1
	case c <= 0xdb:
		return textKind, r.bigEndian(c - 0xd9)
	case c <= 0xdd:
		return arrayKind, r.bigEndian(c - 0xdc + 1)
	default:
		return mapKind, r.bigEndian(c - 0xde + 1)
	}
}

func (r *Reader) expect(want kind) uint64 {
	found, n := r.head()
	if found != want || n > math.MaxInt64 {
		r.fail("should have %s", want)
		return 0
	}
	return n
}

// Number reads one that is not negative.
func (r *Reader) Number() int64 { return int64(r.expect(numberKind)) }

// Truth reads true or false.
func (r *Reader) Truth() bool { return r.expect(truthKind) == 1 }

// Text reads a string.
func (r *Reader) Text() string { return r.take(r.expect(textKind)) }

// Elements yields the indexes of an array. The caller reads each element.
func (r *Reader) Elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range r.expect(arrayKind) {
			if r.Err != nil || !yield(int(i)) {
				return
			}
		}
	}
}

// Keys yields those of a map. The caller reads or skips each value.
func (r *Reader) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for range r.expect(mapKind) {
			if key := r.Text(); r.Err != nil || !yield(key) {
				return
			}
		}
	}
}

// Skip passes over a value.
func (r *Reader) Skip() {
	for pending := uint64(1); pending > 0 && r.Err == nil; pending-- {
		switch found, n := r.head(); found {
		case arrayKind:
			pending += n
		case mapKind:
			pending += 2 * n
		case textKind, otherKind:
			r.take(n)
		}
	}
}
