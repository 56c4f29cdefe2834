package spec

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Operand is one place in an instruction, or after an enumerant.
type Operand struct {
	Kind  Kind
	Count Count
}

// Count says how often an operand occurs.
type Count uint8

// The counts.
const (
	One      Count = iota
	Optional       // at most once
	Repeated       // any number of times, to the end of the instruction
)

// Kind is a kind of operand. Its numbers are not part of SPIR-V, and may change
// with the grammar.
type Kind uint8

// Category says how the words of an operand are read.
type Category uint8

// The categories.
const (
	CategoryLiteral   Category = iota // a number, a string, or unknown words
	CategoryID                        // an id
	CategoryValueEnum                 // one enumerant
	CategoryBitEnum                   // a mask of enumerants
	CategoryComposite                 // a pair of operands
)

type kindInfo struct {
	name       string
	category   Category
	enumerants []Enumerant // sorted by value
}

// Enumerant is the grammar of one value, or one bit, of an enumeration.
type Enumerant struct {
	Name       string
	Value      uint32
	Parameters []Operand // the operands that its presence adds
	Availability
}

// String returns the grammar's name for k, such as "StorageClass".
func (k Kind) String() string { return kinds[k].name }

// Category returns the category of k.
func (k Kind) Category() Category { return kinds[k].category }

// Enumerant returns the grammar of one value or bit, or nil if the tables lack it.
func (k Kind) Enumerant(value uint32) *Enumerant {
	list := kinds[k].enumerants
	if value < uint32(len(list)) && list[value].Value == value { // the common ones have no gaps
		return &list[value]
	}
	// slices.BinarySearchFunc would copy each entry that it compares.
	for len(list) > 0 {
		switch mid := len(list) / 2; {
		case list[mid].Value < value:
			list = list[mid+1:]
		case list[mid].Value > value:
			list = list[:mid]
		default:
			return &list[mid]
		}
	}
	return nil
}

// Values lists all values or bits, in order.
func (k Kind) Values() []uint32 {
	values := make([]uint32, len(kinds[k].enumerants))
	for i, e := range kinds[k].enumerants {
		values[i] = e.Value
	}
	return values
}

// Named returns the value or bit that has a name, or nil.
func (k Kind) Named(name string) *Enumerant {
	list := kinds[k].enumerants
	if i := slices.IndexFunc(list, func(e Enumerant) bool { return e.Name == name }); i >= 0 {
		return &list[i]
	}
	return nil
}

// Enumerants yields the values that a word of kind k holds, each with its
// grammar or nil: the bits of a mask from the lowest up, or else the word itself.
func (k Kind) Enumerants(word uint32) iter.Seq2[uint32, *Enumerant] {
	return func(yield func(uint32, *Enumerant) bool) {
		for {
			value := word
			if k.Category() == CategoryBitEnum {
				value = word & -word
			}
			if word &^= value; !yield(value, k.Enumerant(value)) || word == 0 {
				return
			}
		}
	}
}

// Format writes a word of kind k as assembly does, such as "Volatile|Aligned".
// Unknown values come out as numbers.
func (k Kind) Format(word uint32) string {
	var names []string
	for value, e := range k.Enumerants(word) {
		if e == nil {
			names = append(names, strconv.FormatUint(uint64(value), 10))
		} else {
			names = append(names, e.Name)
		}
	}
	return strings.Join(names, "|")
}

// Implies reports whether declaring c also declares other.
func (c Capability) Implies(other Capability) bool {
	e := KindCapability.Enumerant(uint32(c))
	return c == other || e != nil && slices.ContainsFunc(e.Capabilities, func(implied Capability) bool { return implied.Implies(other) })
}
