package ircode

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
)

// A group holds the attributes of one position: a result, a parameter from 1 on, or the function.
type group struct {
	position uint64
	attrs    ir.Attrs
}

const functionPosition = math.MaxUint32

// An attributeSet holds those of a function or a call.
type attributeSet struct {
	function, result ir.Attrs
	params           []ir.Attrs
}

func (r *reader) readGroups(b *bitcode.Block) {
	for _, rec := range entries(b) {
		id, g := rec.next(), group{position: rec.next()}
		for len(*rec) > 0 {
			g.attrs = append(g.attrs, r.attribute(rec))
		}
		r.groups[id] = g
	}
}

func (r *reader) readLists(b *bitcode.Block) {
	const mostParams = 1 << 12
	for _, rec := range entries(b) {
		var list attributeSet
		for _, id := range rec.rest() {
			switch g := r.groups[id]; {
			case g.attrs == nil, g.position > mostParams && g.position != functionPosition:
				decline("group %d of attributes", id)
			case g.position == functionPosition:
				list.function = g.attrs
			case g.position == 0:
				list.result = g.attrs
			default:
				list.params = append(list.params, make([]ir.Attrs, max(0, int(g.position)-len(list.params)))...)
				list.params[g.position-1] = g.attrs
			}
		}
		r.lists = append(r.lists, list)
	}
}

func (r *reader) attribute(rec *record) (a ir.Attr) {
	cString := func() string {
		text := rec.take(uint64(slices.Index(*rec, 0)))
		rec.next()
		return text.text()
	}
	form := rec.next()
	if form == attrString || form == attrStringPair {
		if a.Key, a.Quoted = cString(), true; form == attrStringPair {
			a.Value = cString()
		}
		return a
	}
	switch a.Key = known(attributeNames[:], rec.next(), "attribute"); form {
	case attrPlain:
	case attrNumber:
		a.Value = r.attributeValue(a.Key, rec.next())
	case attrType:
		a.Type = r.typ(rec)
	case attrRange:
		bits := rec.next()
		a.Value = fmt.Sprintf("i%d %s", bits, bounds(rec, bits))
	case attrRanges:
		var ranges []string
		for count, bits := rec.next(), rec.next(); count > 0; count-- {
			ranges = append(ranges, "("+bounds(rec, bits)+")")
		}
		a.Value = strings.Join(ranges, ", ")
	default:
		decline("form %d of an attribute", form)
	}
	return a
}

func bounds(rec *record, bits uint64) string {
	if bits > 64 {
		decline("a range of wide integers")
	}
	return fmt.Sprintf("%d, %d", rec.signed(), rec.signed())
}

// attributeValue returns the text for an attribute's number.
func (r *reader) attributeValue(key string, n uint64) string {
	switch key {
	case "align", "alignstack", "dereferenceable", "dereferenceable_or_null":
		return strconv.FormatUint(n, 10)
	case "allocsize":
		if uint32(n) == math.MaxUint32 {
			return fmt.Sprint(n >> 32)
		}
		return fmt.Sprint(n>>32, ",", uint32(n))
	case "dead_on_return":
		if n == math.MaxUint64 {
			return ""
		}
		return strconv.FormatUint(n, 10)
	case "uwtable":
		return [...]string{"sync", ""}[n-1]
	case "memory":
		return r.memoryEffects(n)
	case "nofpclass":
		return words(floatClasses[:], n, " ")
	case "captures":
		other, result := words(captures[:], n>>4, ", "), words(captures[:], n&15, ", ")
		switch other {
		case result:
			return other
		case "none":
			return "ret: " + result
		}
		return other + ", ret: " + result
	case "denormal_fpenv":
		return denormals(n)
	}
	decline("a number for the attribute %s", key)
	return ""
}

// A word stands for some bits of a set. Those for more bits come first.
type word struct {
	bits uint64
	text string
}

var (
	floatClasses = [...]word{
		{1023, "all"}, {3, "nan"}, {1, "snan"}, {2, "qnan"}, {4 | 512, "inf"}, {4, "ninf"}, {512, "pinf"}, {32 | 64, "zero"}, {32, "nzero"}, {64, "pzero"},
		{16 | 128, "sub"}, {16, "nsub"}, {128, "psub"}, {8 | 256, "norm"}, {8, "nnorm"}, {256, "pnorm"},
	}
	captures = [...]word{{3, "address"}, {1, "address_is_null"}, {12, "provenance"}, {4, "read_provenance"}}

	accesses      = [...]string{"none", "read", "write", "readwrite"}
	denormalModes = [...]string{"ieee", "preservesign", "positivezero", "dynamic"}
)

func words(table []word, set uint64, separator string) string {
	var list []string
	for _, w := range table {
		if set&w.bits == w.bits {
			list, set = append(list, w.text), set&^w.bits
		}
	}
	if set != 0 {
		decline("the bits %#x of an attribute", set)
	}
	if list == nil {
		return "none"
	}
	return strings.Join(list, separator)
}

// locations returns the kinds of memory, each of which has two bits, and the version of that encoding. "" is all other memory.
func locations(release int) (names []string, version uint64) {
	if release == 19 {
		return []string{"argmem", "inaccessiblemem", ""}, 0
	}
	return []string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}, uint64(release - 21)
}

func (r *reader) memoryEffects(n uint64) string {
	names, version := locations(r.release)
	if n>>(2*len(names)) != version<<(56-2*len(names)) {
		decline("the memory effects %#x", n)
	}
	access := func(i int) string { return accesses[n>>(2*i)&3] }
	other := access(slices.Index(names, ""))
	if r.release >= 23 && access(4) == access(5) {
		names = append(names[:4], "target_mem")
	}
	var list []string
	for i, name := range names {
		if access(i) != other {
			list = append(list, name+": "+access(i))
		}
	}
	if other != "none" || list == nil {
		list = slices.Insert(list, 0, other)
	}
	return strings.Join(list, ", ")
}

// denormals reads the modes for results and for operands, of all types and then of float.
func denormals(n uint64) string {
	mode := func(n uint64) string {
		if result, operand := denormalModes[n&3], denormalModes[n>>2]; result != operand {
			return result + "|" + operand
		}
		return denormalModes[n&3]
	}
	switch all, float := mode(n&15), mode(n>>4); all {
	case float:
		return all
	case "ieee":
		return "float: " + float
	default:
		return all + ", float: " + float
	}
}
