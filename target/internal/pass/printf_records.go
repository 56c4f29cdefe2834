package pass

import (
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// ROCm's OpenCL runtime prints records after a kernel has ended. A record is the number of a format
// in the code object's metadata, and then the arguments. The printer (rocprintf.cpp in ROCclr) cuts
// the format after each conversion and hands the parts to C, but misreads much on the way. So it
// gets only what it prints as C would: scalars of 32 and 64 bits, doubles, and harmless text.

// A formatTable numbers the formats of a module.
type formatTable struct {
	ids   map[string]int
	last  int
	added []*ir.Node
}

func newFormatTable(taken map[int]string) *formatTable {
	t := &formatTable{ids: map[string]int{}}
	for id := range taken {
		t.last = max(t.last, id)
	}
	return t
}

// A record is one being put together.
type record struct {
	format strings.Builder
	fields []ir.Value
}

// field adds a conversion.
func (r *record) field(it item) {
	conversion := it.specification("l")
	// The printer drops a space that follows the percent sign. It passes C just this one argument.
	if conversion[1] == ' ' {
		conversion = "%1$" + conversion[1:]
	}
	r.format.WriteString(conversion)
	r.fields = append(r.fields, it.value)
}

func (r *record) character(c byte) {
	r.field(item{specifier: specifier{width: absent, precision: absent, verb: 'c'}, value: i32(int(c))})
}

// text adds some text. A character that the printer would misread goes as an argument: a percent sign,
// a backslash, or the start of "hh" or "hl". So does the last one of a record that ends no line.
func (r *record) text(text string, endsRecord bool) {
	for i := range len(text) {
		switch c, rest := text[i], text[i:]; {
		case c == '\n':
			r.format.WriteString(`\n`)
		case c == '%', c == '\\', strings.HasPrefix(rest, "hh"), strings.HasPrefix(rest, "hl"), endsRecord && len(rest) == 1:
			r.character(c)
		case c == ':':
			r.format.WriteString(`\72`)
		default:
			r.format.WriteByte(c)
		}
	}
}

// id returns the number of a record's format.
func (t *formatTable) id(r *record) ir.Value {
	sizes := xslices.Map(r.fields, func(field ir.Value) string { return strconv.Itoa(fieldSize(field)) + ":" })
	format := r.format.String()
	// The runtime adds a new line to a format that lacks one. It leaves out all that follows the last
	// conversion, though, if an argument remains and the next percent sign starts none.
	if !strings.HasSuffix(format, `\n`) {
		sizes, format = append(sizes, "0:"), format+"%"
	}
	entry := strconv.Itoa(len(sizes)) + ":" + strings.Join(sizes, "") + format
	if t.ids[entry] == 0 {
		t.last++
		t.ids[entry], t.added = t.last, append(t.added, ir.NewTuple(ir.MetaString(strconv.Itoa(t.last)+":"+entry)))
	}
	return i32(t.ids[entry])
}

func fieldSize(v ir.Value) int {
	return xslices.Pick(v.Type() == ir.I32, 4, 8)
}

// A run is a part of a call's output: a record's words, or a string that is known only at run time.
type run struct {
	words []ir.Value
	// characters are the arguments for the supplement's function that writes a record for each character.
	characters []ir.Value
}

// printThroughBuffer reserves room for all the records of a call at once, so that they stay together.
func (t *formatTable) printThroughBuffer(b builder, items []item) {
	runs := t.runs(b, items)
	buffer := b.Types.Pointer(b.Target.Spaces.Global)
	// write returns the size of the runs. It only measures them if the address is null.
	write := func(b builder, address ir.Value) (size ir.Value) {
		size = i32(0)
		at := func() ir.Value {
			if ir.IsNull(address) {
				return address
			}
			return b.offset(address, size)
		}
		for _, r := range runs {
			if r.characters != nil {
				size = b.emit(ir.OpAdd, ir.I32, size, b.call("__tricc_printf_spell", ir.I32, append([]ir.Value{at()}, r.characters...)...))
			}
			for _, word := range r.words {
				if !ir.IsNull(address) {
					b.store(word, at(), 4)
				}
				size = b.emit(ir.OpAdd, ir.I32, size, i32(fieldSize(word)))
			}
		}
		return size
	}
	address := b.call("__printf_alloc", buffer, write(b, ir.NewZero(buffer)))
	full, free := b.newBlock(), b.newBlock()
	b.emit(ir.OpBr, ir.Void, b.compare(ir.OpICmp, ir.EQ, address, ir.NewZero(buffer)), full.block, free.block)
	full.emit(ir.OpRet, ir.Void, i32(-1))
	write(free, address)
	free.emit(ir.OpRet, ir.Void, i32(0))
}

func (t *formatTable) runs(b builder, items []item) (runs []run) {
	current := &record{}
	for _, it := range items {
		// The printer lacks %F and %A, and takes an empty string for a null pointer.
		isPlain := it.value != nil && it.verb != 'F' && it.verb != 'A' && it.verb != 's'
		current.text(it.text, !isPlain)
		if isPlain {
			current.field(it)
			continue
		}
		if current.format.Len() > 0 {
			runs, current = append(runs, run{words: append([]ir.Value{t.id(current)}, current.fields...)}), &record{}
		}
		switch it.verb {
		case 'F':
			runs = append(runs, t.capitalFixed(b, it))
		case 'A':
			it.value, it.precision = b.hexadecimal(it), absent
			fallthrough
		case 's':
			var letter record
			letter.character(0)
			runs = append(runs, run{characters: []ir.Value{t.id(&letter), it.value, i32(it.signedWidth()), i32(it.precision)}})
		}
	}
	return runs
}

// capitalFixed prints %F as %f, and what is not finite as %G, which gives INF and NAN too.
func (t *formatTable) capitalFixed(b builder, it item) run {
	as := func(verb byte) ir.Value {
		var r record
		it.verb = verb
		r.field(it)
		return t.id(&r)
	}
	const exponent = 0x7ff << 52
	mask := ir.NewInt(ir.I64, exponent)
	isFinite := b.compare(ir.OpICmp, ir.NE, b.emit(ir.OpAnd, ir.I64, b.convert(ir.OpBitCast, it.value, ir.I64), mask), mask)
	return run{words: []ir.Value{b.emit(ir.OpSelect, ir.I32, isFinite, as('f'), as('G')), it.value}}
}

// hexadecimal returns the string that %A gives, but for the spaces around it.
func (b builder) hexadecimal(it item) ir.Value {
	const longest = len("-0X1.FFFFFFFFFFFFFP+1023\x00")
	sign, zerosTo, point := 0, 0, 0
	if it.has('+') {
		sign = '+'
	} else if it.has(' ') {
		sign = ' '
	}
	if it.has('0') {
		zerosTo = max(it.signedWidth(), 0)
	}
	if it.has('#') {
		point = 1
	}
	text := b.alloca(b.Types.Array(longest+max(zerosTo, it.precision), ir.I8), 1)
	b.call("__tricc_printf_hexadecimal", ir.Void, text, b.convert(ir.OpBitCast, it.value, ir.I64), i32(sign), i32(zerosTo), i32(point), i32(it.precision))
	return text
}
