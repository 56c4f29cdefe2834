package ir

import (
	"slices"
	"strconv"
	"strings"
)

// An Attr is an attribute, in one of these forms:
//
//	zeroext           {Key: "zeroext"}
//	align 4           {Key: "align", Value: "4"}
//	memory(read)      {Key: "memory", Value: "read"}
//	byval(%struct.S)  {Key: "byval", Type: ...}
//	"a"="b"           {Key: "a", Value: "b", Quoted: true}
type Attr struct {
	Key    string
	Value  string
	Type   *Type
	Quoted bool
}

// Alignment returns the attribute align.
func Alignment(bytes int64) Attr { return Attr{Key: "align", Value: strconv.FormatInt(bytes, 10)} }

// Attrs is a set of attributes, with any groups written out. The users of a group share one slice,
// so change it only through With and Without.
type Attrs []Attr

// Get returns the attribute with that key.
func (as Attrs) Get(key string) (Attr, bool) {
	for _, a := range as {
		if a.Key == key {
			return a, true
		}
	}
	return Attr{}, false
}

// Has reports whether there is an attribute with that key.
func (as Attrs) Has(key string) bool {
	_, ok := as.Get(key)
	return ok
}

// Value returns the text of an attribute such as "target-cpu", or "".
func (as Attrs) Value(key string) string {
	a, _ := as.Get(key)
	return a.Value
}

// Type returns the type of an attribute such as byval, or nil.
func (as Attrs) Type(key string) *Type {
	a, _ := as.Get(key)
	return a.Type
}

// Int returns the number of an attribute such as align, or 0.
func (as Attrs) Int(key string) int64 {
	n, _ := strconv.ParseInt(as.Value(key), 10, 64)
	return n
}

// Ints returns the numbers of an attribute such as "1,256", or nil if it has anything else.
func (as Attrs) Ints(key string) (numbers []int64) {
	for word := range strings.SplitSeq(as.Value(key), ",") {
		n, err := strconv.ParseInt(strings.TrimSpace(word), 10, 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// With returns a copy that has the attribute, in place of any with its key.
func (as Attrs) With(a Attr) Attrs { return append(as.Without(a.Key), a) }

// Without returns a copy that lacks the attributes with those keys.
func (as Attrs) Without(keys ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(as), func(a Attr) bool { return slices.Contains(keys, a.Key) })
}

func takesType(key string) bool {
	switch key {
	case "byval", "byref", "sret", "inalloca", "preallocated", "elementtype":
		return true
	}
	return false
}
