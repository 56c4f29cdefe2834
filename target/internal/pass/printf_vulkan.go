package pass

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A host for Vulkan prints records after a kernel has ended, as clspv has defined them. A record is the id of a
// format in the module's reflection, and then the arguments in words. These formats have only scalars.

// lowerPrintfForVulkan differs from [module.lowerPrintf] in keeping a float as it is, since a device may lack doubles.
func (m module) lowerPrintfForVulkan() error {
	formats := wordFormats{module: m, ids: map[string]int{}}
	return m.lowerPrintfAs(builder.promoteToWords, formats.print, narrowFloat)
}

// narrowFloat undoes C's promotion of an argument.
func narrowFloat(v ir.Value) ir.Value {
	if in := ir.Definition(v); in != nil && in.Op == ir.OpFPExt && in.Typ == ir.Double {
		return in.Operands[0]
	}
	if c, ok := v.(*ir.Const); ok && c.Kind == ir.ConstFloat && c.Typ == ir.Double {
		if x := math.Float64frombits(c.Bits); float64(float32(x)) == x || math.IsNaN(x) {
			return ir.NewFloat(ir.Float, uint64(math.Float32bits(float32(x))))
		}
	}
	return v
}

func (b builder) promoteToWords(c specifier, v ir.Value) ir.Value {
	switch t := v.Type(); {
	case t.Kind == ir.FloatKind && t.Bits <= 32 && strings.IndexByte("fFeEgGaA", c.verb) >= 0:
		return b.convert(ir.OpFPExt, v, ir.Float)
	case t.Kind == ir.PointerKind && c.verb == 's':
		return v
	case t.Kind == ir.PointerKind && c.verb == 'p':
		return b.convert(ir.OpPtrToInt, v, b.Types.Int(b.Layout.PointerBits(t.Space)))
	}
	return b.promote(c, v)
}

// wordFormats numbers the formats of a module.
type wordFormats struct {
	module
	ids map[string]int
}

func (f wordFormats) id(text string, sizes ...int) ir.Value {
	key := fmt.Sprint(sizes, text)
	if _, isKnown := f.ids[key]; !isKnown {
		f.ids[key] = len(f.ids)
		f.AddMetadata(shader.PrintFormats, ir.NewTuple(slices.Insert(xslices.Map(sizes, func(n int) ir.Value { return i32(n) }), 0, ir.Value(ir.MetaString(text)))...))
	}
	return i32(f.ids[key])
}

// print reserves room for all the records of a call at once, so that they stay together. A string that is
// known only at run time takes a record for each character.
func (f wordFormats) print(b builder, items []item) {
	var steps []func(at ir.Value) (next ir.Value)
	var total ir.Value = i32(0)
	var status ir.Value // of the last store, which is never in a loop
	store := func(at, word ir.Value) ir.Value {
		status = b.call(shader.PrintStore, ir.I32, at, word)
		return b.emit(ir.OpAdd, ir.I32, at, i32(1))
	}
	for len(items) > 0 {
		end := slices.IndexFunc(items, func(it item) bool { return it.verb == 's' || it.value == nil })
		last := items[end]
		for _, word := range f.record(b, append(slices.Clone(items[:end]), item{text: last.text})) {
			total = b.emit(ir.OpAdd, ir.I32, total, i32(1))
			steps = append(steps, func(at ir.Value) ir.Value { return store(at, word) })
		}
		if items = items[end+1:]; last.value == nil {
			break
		}
		length := b.measure(last.value, last.precision)
		width := b.atLeast(length, i32(max(last.width, 0)))
		total = b.emit(ir.OpAdd, ir.I32, total, b.emit(ir.OpShl, ir.I32, width, i32(1)))
		steps = append(steps, func(at ir.Value) ir.Value {
			before := xslices.Pick[ir.Value](last.has('-'), i32(0), b.emit(ir.OpSub, ir.I32, width, length))
			b.loop(func(i ir.Value) ir.Value { return b.compare(ir.OpICmp, ir.ULT, i, width) }, func(i ir.Value) {
				store(store(b.emit(ir.OpAdd, ir.I32, at, b.emit(ir.OpShl, ir.I32, i, i32(1))), f.id("%c", 4)), b.padded(last.value, b.emit(ir.OpSub, ir.I32, i, before), length))
			})
			return b.emit(ir.OpAdd, ir.I32, at, b.emit(ir.OpShl, ir.I32, width, i32(1)))
		})
	}
	var at ir.Value = b.call(shader.PrintReserve, ir.I32, total)
	for _, step := range steps {
		at = step(at)
	}
	b.emit(ir.OpRet, ir.Void, status)
}

// record returns the words for some items, of which the last is only text.
func (f wordFormats) record(b builder, items []item) []ir.Value {
	var format strings.Builder
	var sizes []int
	var words []ir.Value
	for _, it := range items {
		format.WriteString(strings.ReplaceAll(it.text, "%", "%%"))
		if it.value == nil {
			continue
		}
		if it.value.Type().Kind == ir.PointerKind {
			it.value = b.convert(ir.OpPtrToInt, it.value, ir.I64)
		}
		format.WriteString(it.specification(xslices.Pick(it.verb == 'p', "", "l")))
		if sizes = append(sizes, it.value.Type().Bits/8); it.value.Type().Bits == 32 {
			words = append(words, b.convert(ir.OpBitCast, it.value, ir.I32))
			continue
		}
		pair := b.convert(ir.OpBitCast, it.value, b.Types.Vector(2, ir.I32))
		words = append(words, b.emit(ir.OpExtractElement, ir.I32, pair, i32(0)), b.emit(ir.OpExtractElement, ir.I32, pair, i32(1)))
	}
	return slices.Insert(words, 0, f.id(format.String(), sizes...))
}

// loop repeats body for i from 0, while goesOn. It moves b to after the loop, and returns the last i.
func (b *builder) loop(goesOn func(i ir.Value) ir.Value, body func(i ir.Value)) ir.Value {
	entry, head, inside, after := b.block, b.newBlock(), b.newBlock(), b.newBlock()
	b.emit(ir.OpBr, ir.Void, head.block)
	*b = head
	i := b.emit(ir.OpPhi, ir.I32, i32(0), entry)
	b.emit(ir.OpBr, ir.Void, goesOn(i), inside.block, after.block)
	*b = inside
	body(i)
	i.Operands = append(i.Operands, b.emit(ir.OpAdd, ir.I32, i, i32(1)), b.block)
	b.emit(ir.OpBr, ir.Void, head.block)
	*b = after
	return i
}

// measure returns the length of a string, and reads no more of it than a precision allows.
func (b *builder) measure(text ir.Value, precision int) ir.Value {
	limit := i32(xslices.Pick(precision == absent, 1<<30, precision))
	return b.loop(func(i ir.Value) ir.Value {
		isInside := b.compare(ir.OpICmp, ir.ULT, i, limit)
		return b.emit(ir.OpAnd, ir.I1, isInside, b.compare(ir.OpICmp, ir.NE, b.padded(text, i, limit), i32(0)))
	}, func(ir.Value) {})
}

// padded returns a character of a string, or a space outside it.
func (b builder) padded(text, index, length ir.Value) ir.Value {
	isInside := b.compare(ir.OpICmp, ir.ULT, index, length)
	character := b.emit(ir.OpLoad, ir.I8, b.offset(text, b.emit(ir.OpSelect, ir.I32, isInside, index, i32(0))))
	character.Align = 1
	return b.emit(ir.OpSelect, ir.I32, isInside, b.resize(character, 32, false), i32(' '))
}

func (b builder) atLeast(x, y ir.Value) ir.Value {
	return b.emit(ir.OpSelect, ir.I32, b.compare(ir.OpICmp, ir.UGT, x, y), x, y)
}
