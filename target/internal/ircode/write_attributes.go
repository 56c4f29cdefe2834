package ircode

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// attributes numbers groups and lists, each by the operands of its record.
type attributes struct {
	groups, lists numbering[string]
	// met spares the users of a group, who share its slice, the encoding of its long strings.
	met map[groupKey]uint64
}

type groupKey struct {
	first    *ir.Attr
	length   int
	position uint64
}

func pack(operands []uint64) string {
	var packed []byte
	for _, operand := range operands {
		packed = binary.AppendUvarint(packed, operand)
	}
	return string(packed)
}

func unpack(text string) (operands []uint64) {
	for packed := []byte(text); len(packed) > 0; {
		operand, size := binary.Uvarint(packed)
		operands, packed = append(operands, operand), packed[size:]
	}
	return operands
}

// list returns the number of the attributes of a function, a call or a variable, or 0 if it has none.
func (w *writer) list(function, result ir.Attrs, params []ir.Attrs) uint64 {
	groups := w.appendGroup(w.appendGroup(nil, functionPosition, function), 0, result)
	for i, attrs := range params {
		groups = w.appendGroup(groups, uint64(i+1), attrs)
	}
	if groups == nil {
		return 0
	}
	return 1 + w.lists.number(pack(groups))
}

func (w *writer) appendGroup(groups []uint64, position uint64, attrs ir.Attrs) []uint64 {
	if len(attrs) == 0 {
		return groups
	}
	key := groupKey{&attrs[0], len(attrs), position}
	number := w.met[key]
	if number == 0 {
		rec := []uint64{position}
		for _, a := range attrs {
			rec = w.appendAttribute(rec, a)
		}
		if number = 1 + w.groups.number(pack(rec)); position == functionPosition {
			w.met[key] = number
		}
	}
	return append(groups, number)
}

func (w *writer) writeAttributes() {
	w.out.Block(attributeGroupBlock, func() {
		for i, group := range w.groups.list {
			w.put(uint64(i + 1))
			w.end(attributeGroup, unpack(group)...)
		}
	})
	w.out.Block(attributeListBlock, func() {
		for _, list := range w.lists.list {
			w.end(attributeList, unpack(list)...)
		}
	})
}

func appendCString(rec []uint64, text string) []uint64 {
	for i := range len(text) {
		if rec = append(rec, uint64(text[i])); text[i] == 0 {
			decline("an attribute with a NUL")
		}
	}
	return append(rec, 0)
}

func (w *writer) appendAttribute(rec []uint64, a ir.Attr) []uint64 {
	switch {
	case a.Quoted && a.Value == "":
		return appendCString(append(rec, attrString), a.Key)
	case a.Quoted:
		return appendCString(appendCString(append(rec, attrStringPair), a.Key), a.Value)
	case a.Type != nil:
		return append(rec, attrType, codeOf(attributeNames[:], a.Key), w.typ(a.Type))
	case a.Value == "":
		return append(rec, attrPlain, codeOf(attributeNames[:], a.Key))
	}
	// The text is taken apart loosely, and so the record must give the very same back.
	own := w.attributeRecord(a.Key, a.Value)
	if back := record(own); (&reader{release: w.release}).attribute(&back) != a {
		decline("%s(%s)", a.Key, a.Value)
	}
	return append(rec, own...)
}

func (w *writer) attributeRecord(key, value string) []uint64 {
	kind := codeOf(attributeNames[:], key)
	var numbers []int64
	for _, word := range strings.FieldsFunc(strings.TrimPrefix(value, "i"), func(c rune) bool { return strings.ContainsRune("(), ", c) }) {
		if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			numbers = append(numbers, n)
		}
	}
	var n uint64
	switch key {
	case "range":
		return []uint64{attrRange, kind, uint64(numbers[0]), signed(numbers[1]), signed(numbers[2])}
	case "initializes":
		rec := []uint64{attrRanges, kind, uint64(len(numbers) / 2), 64}
		for _, bound := range numbers {
			rec = append(rec, signed(bound))
		}
		return rec
	case "allocsize":
		n = uint64(numbers[0])<<32 | uint64(append(numbers, math.MaxUint32)[1])
	case "uwtable":
		n = 1
	case "memory":
		n = memoryCode(value, w.release)
	case "nofpclass":
		n = setOf(floatClasses[:], value)
	case "captures":
		other, result, hasResult := strings.Cut(value, "ret: ")
		if n = setOf(captures[:], other) << 4; hasResult {
			n |= setOf(captures[:], result)
		} else {
			n |= n >> 4
		}
	case "denormal_fpenv":
		for n < 255 && denormals(n) != value {
			n++
		}
	default:
		n = uint64(numbers[0])
	}
	return []uint64{attrNumber, kind, n}
}

// setOf is the reverse of [words].
func setOf(table []word, text string) (set uint64) {
	list := strings.Fields(strings.ReplaceAll(text, ",", " "))
	for _, w := range table {
		if slices.Contains(list, w.text) {
			set |= w.bits
		}
	}
	return set
}

// memoryCode is the reverse of [reader.memoryEffects].
func memoryCode(text string, release int) (n uint64) {
	names, version := locations(release)
	for part := range strings.SplitSeq(text, ", ") {
		location, access, isNamed := strings.Cut(part, ": ")
		if !isNamed {
			location, access = "", part
		}
		for i, name := range names {
			if strings.HasPrefix(name, location) {
				n = n&^(3<<(2*i)) | codeOf(accesses[:], access)<<(2*i)
			}
		}
	}
	return n | version<<56
}
