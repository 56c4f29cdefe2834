package msgpack

import (
	"encoding/binary"
	"maps"
	"slices"
)

// A Value is still encoded, so that an edit keeps whatever it does not know. Its methods give zeros if it is of another kind.
type Value string

// Value reads one of any kind.
func (r *Reader) Value() Value {
	start := r.rest
	r.Skip()
	return Value(start[:len(start)-len(r.rest)])
}

// Number decodes one that is not negative.
func (v Value) Number() int { return int(NewReader(string(v)).Number()) }

// Text decodes a string.
func (v Value) Text() string { return NewReader(string(v)).Text() }

// Elements splits an array.
func (v Value) Elements() (elements []Value) {
	r := NewReader(string(v))
	for range r.Elements() {
		elements = append(elements, r.Value())
	}
	return elements
}

// Fields splits a map whose keys are strings.
func (v Value) Fields() map[string]Value {
	r, fields := NewReader(string(v)), map[string]Value{}
	for key := range r.Keys() {
		fields[key] = r.Value()
	}
	return fields
}

// Number encodes one of up to 32 bits.
func Number(n int) Value { return Value(head(n, 0x00, 0x7f, 0xcd)) }

// Text encodes a string.
func Text(s string) Value { return Value(append(head(len(s), 0xa0, 0x1f, 0xda), s...)) }

// Array joins values.
func Array(elements []Value) Value {
	data := head(len(elements), 0x90, 0x0f, 0xdc)
	for _, element := range elements {
		data = append(data, element...)
	}
	return Value(data)
}

// Map joins fields in the order of their keys.
func Map(fields map[string]Value) Value {
	data := head(len(fields), 0x80, 0x0f, 0xde)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		data = append(append(data, Text(key)...), fields[key]...)
	}
	return Value(data)
}

// head puts a number into the first byte if it fits there, and else after the code for 16 bits or the next, for 32.
func head(n int, short, mostShort, wide byte) []byte {
	switch {
	case n <= int(mostShort):
		return []byte{short | byte(n)}
	case n <= 0xffff:
		return binary.BigEndian.AppendUint16([]byte{wide}, uint16(n))
	}
	return binary.BigEndian.AppendUint32([]byte{wide + 1}, uint32(n))
}
