package pass

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// A mediaFunction is one of cl_amd_media_ops or cl_amd_media_ops2.
type mediaFunction struct {
	name string
	// types are those of the result and then the parameters, in a lane: i for 32 bits, l for 64, f for a float.
	// A capital is for four of them, in a function that has no other widths.
	types   string
	compute func(media, []ir.Value) ir.Value
}

var mediaFunctions = [...]mediaFunction{
	{"amd_bitalign", "iiii", func(b media, x []ir.Value) ir.Value { return b.intrinsic("fshr", x...) }},
	{"amd_bytealign", "iiii", media.byteAlign},
	{"amd_bfe", "iiii", media.extractField},
	{"amd_bfm", "iii", func(b media, x []ir.Value) ir.Value { return b.op(ir.OpShl, b.lowBits(x[0]), b.count(x[1])) }},
	{"amd_lerp", "iiii", media.averageBytes},
	{"amd_sad", "iiii", media.sad},
	{"amd_sadhi", "iiii", media.sadHigh},
	{"amd_msad", "iiii", media.maskedSAD},
	{"amd_sadw", "iiii", media.sadOfShorts},
	{"amd_sadd", "iiii", func(b media, x []ir.Value) ir.Value { return b.op(ir.OpAdd, b.distance(x[0], x[1]), x[2]) }},
	{"amd_sad4", "iIIi", media.sadOfFour},
	{"amd_qsad", "llil", func(b media, x []ir.Value) ir.Value { return b.slide("qsad.pk.u16.u8", media.sad, x) }},
	{"amd_mqsad", "llil", func(b media, x []ir.Value) ir.Value { return b.slide("mqsad.pk.u16.u8", media.maskedSAD, x) }},
	{"amd_pack", "iF", media.packBytes},
	{"amd_unpack0", "fi", func(b media, x []ir.Value) ir.Value { return b.unpack(x[0], 0) }},
	{"amd_unpack1", "fi", func(b media, x []ir.Value) ir.Value { return b.unpack(x[0], 8) }},
	{"amd_unpack2", "fi", func(b media, x []ir.Value) ir.Value { return b.unpack(x[0], 16) }},
	{"amd_unpack3", "fi", func(b media, x []ir.Value) ir.Value { return b.unpack(x[0], 24) }},
	{"amd_min3", "iiii", media.least}, {"amd_min3", "ffff", media.least},
	{"amd_max3", "iiii", media.greatest}, {"amd_max3", "ffff", media.greatest},
	{"amd_median3", "iiii", media.median}, {"amd_median3", "ffff", media.medianOfFloats},
}

// lowerMediaFunctions gives AMD's processors their own instructions, and any other target plain arithmetic.
func (m module) lowerMediaFunctions() {
	rows := map[ir.Value]*mediaFunction{}
	for _, fn := range m.declarations() {
		if name := mangle.BaseName(fn.Name); strings.HasPrefix(name, "amd_") && name != fn.Name {
			if i := slices.IndexFunc(mediaFunctions[:], func(f mediaFunction) bool { return f.name == name && m.hasTypes(fn, f.types) }); i >= 0 {
				rows[fn] = &mediaFunctions[i]
			}
		}
	}
	if len(rows) == 0 {
		return
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpCall || rows[in.Operands[0]] == nil || in.Elem != in.Callee().Sig {
			return nil
		}
		f, _ := mangle.Parse(in.Callee().Name)
		lane := media{b, m.Target.Family == target.AMDGPU, len(f.Params) > 0 && f.Params[0].Base.IsSigned()}
		return b.lanewise(in.Typ, in.Args(), func(x []ir.Value) ir.Value { return rows[in.Operands[0]].compute(lane, x) })
	})
	m.dropUnused(func(v ir.Value) bool { return rows[v] != nil })
}

// hasTypes tells a built-in function from one of the user's that has its name.
func (m module) hasTypes(fn *ir.Function, letters string) bool {
	types := append([]*ir.Type{fn.Sig.Elem}, ir.TypesOf(fn.Args())...)
	if strings.ToLower(letters) != letters && types[0].Kind == ir.VectorKind {
		return false
	}
	return slices.EqualFunc(types, []byte(letters), func(t *ir.Type, letter byte) bool {
		switch letter {
		case 'I':
			return t == m.Types.Vector(4, ir.I32)
		case 'F':
			return t == m.Types.Vector(4, ir.Float)
		}
		return t == m.Types.WithScalar(types[0], map[byte]*ir.Type{'i': ir.I32, 'l': ir.I64, 'f': ir.Float}[letter])
	})
}

// A media builder computes one lane of a call.
type media struct {
	builder
	onAMD, isSigned bool
}

func (b media) op(op ir.Op, x, y ir.Value) ir.Value { return b.emit(op, x.Type(), x, y) }

func (b media) instruction(name string, x ...ir.Value) ir.Value {
	return b.call("llvm.amdgcn."+name, x[len(x)-1].Type(), x...)
}

func (b media) count(n ir.Value) ir.Value   { return b.op(ir.OpAnd, n, i32(31)) }
func (b media) power(n ir.Value) ir.Value   { return b.op(ir.OpShl, i32(1), b.count(n)) }
func (b media) lowBits(n ir.Value) ir.Value { return b.op(ir.OpSub, b.power(n), i32(1)) }

func (b media) part(word ir.Value, shift, bits int) ir.Value {
	return b.op(ir.OpAnd, b.op(ir.OpLShr, word, i32(shift)), i32(1<<bits-1))
}

func (b media) byteAlign(x []ir.Value) ir.Value {
	bytes := b.op(ir.OpAnd, x[2], i32(3))
	if b.onAMD { // some manuals have it read five bits of the count
		return b.instruction("alignbyte", x[0], x[1], bytes)
	}
	return b.intrinsic("fshr", x[0], x[1], b.op(ir.OpShl, bytes, i32(3)))
}

func (b media) extractField(x []ir.Value) ir.Value {
	switch {
	case b.onAMD && b.isSigned:
		return b.instruction("sbfe.i32", x...)
	case b.onAMD:
		return b.instruction("ubfe.i32", x...)
	case !b.isSigned:
		return b.op(ir.OpAnd, b.op(ir.OpLShr, x[0], b.count(x[1])), b.lowBits(x[2]))
	}
	field, sign := b.op(ir.OpAnd, b.op(ir.OpAShr, x[0], b.count(x[1])), b.lowBits(x[2])), b.op(ir.OpLShr, b.power(x[2]), i32(1))
	return b.op(ir.OpSub, b.op(ir.OpXor, field, sign), sign)
}

// averageBytes rounds up where the low bit of a byte of the third word is set.
func (b media) averageBytes(x []ir.Value) ir.Value {
	if b.onAMD {
		return b.instruction("lerp", x...)
	}
	// The bits in common count in full, and the others half, so no byte carries.
	common, odd := b.op(ir.OpAnd, x[0], x[1]), b.op(ir.OpXor, x[0], x[1])
	halves, rounding := b.op(ir.OpAnd, b.op(ir.OpLShr, odd, i32(1)), i32(0x7f7f7f7f)), b.op(ir.OpAnd, b.op(ir.OpAnd, odd, x[2]), i32(0x01010101))
	return b.op(ir.OpAdd, b.op(ir.OpAdd, common, halves), rounding)
}

func (b media) distance(x, y ir.Value) ir.Value {
	return b.op(ir.OpSub, b.intrinsic("umax", x, y), b.intrinsic("umin", x, y))
}

// sumOver adds a term for each pair of parts of two words to a third word.
func (b media) sumOver(instruction string, bits int, x []ir.Value, term func(p, q ir.Value) ir.Value) ir.Value {
	if b.onAMD {
		return b.instruction(instruction, x...)
	}
	sum := x[2]
	for shift := 0; shift < 32; shift += bits {
		sum = b.op(ir.OpAdd, sum, term(b.part(x[0], shift, bits), b.part(x[1], shift, bits)))
	}
	return sum
}

// sad is the sum of absolute differences.
func (b media) sad(x []ir.Value) ir.Value         { return b.sumOver("sad.u8", 8, x, b.distance) }
func (b media) sadOfShorts(x []ir.Value) ir.Value { return b.sumOver("sad.u16", 16, x, b.distance) }

func (b media) sadHigh(x []ir.Value) ir.Value {
	return b.sumOver("sad.hi.u8", 8, x, func(p, q ir.Value) ir.Value { return b.op(ir.OpShl, b.distance(p, q), i32(16)) })
}

func (b media) maskedSAD(x []ir.Value) ir.Value {
	return b.sumOver("msad.u8", 8, x, func(p, reference ir.Value) ir.Value {
		return b.emit(ir.OpSelect, ir.I32, b.compare(ir.OpICmp, ir.EQ, reference, i32(0)), i32(0), b.distance(p, reference))
	})
}

func (b media) sadOfFour(x []ir.Value) ir.Value {
	sum := x[2]
	for i := range 4 {
		sum = b.sad([]ir.Value{b.emit(ir.OpExtractElement, ir.I32, x[0], i32(i)), b.emit(ir.OpExtractElement, ir.I32, x[1], i32(i)), sum})
	}
	return sum
}

// slide compares a word with four that are each a byte further along, and keeps a sum of 16 bits for each.
func (b media) slide(instruction string, compare func(media, []ir.Value) ir.Value, x []ir.Value) ir.Value {
	if b.onAMD && b.Target.Processor.Generation() > 6 {
		return b.instruction(instruction, x...)
	}
	from := func(v ir.Value, shift int) ir.Value { return b.resize(b.op(ir.OpLShr, v, i64(shift)), 32, false) }
	var sums ir.Value = i64(0)
	for i := range 4 {
		sum := b.part(compare(b, []ir.Value{from(x[0], 8*i), x[1], from(x[2], 16*i)}), 0, 16)
		sums = b.op(ir.OpOr, sums, b.op(ir.OpShl, b.resize(sum, 64, false), i64(16*i)))
	}
	return sums
}

// packBytes rounds to nearest and saturates, as the hardware does and its users count on. The extension's text truncates.
func (b media) packBytes(x []ir.Value) ir.Value {
	var word ir.Value = i32(0)
	for i := range 4 {
		lane := b.emit(ir.OpExtractElement, ir.Float, x[0], i32(i))
		if b.onAMD {
			word = b.instruction("cvt.pk.u8.f32", lane, i32(i), word)
			continue
		}
		limited := b.min(b.max(lane, ir.NewZero(ir.Float)), ir.NewFloat(ir.Float, uint64(math.Float32bits(math.MaxUint8))))
		word = b.op(ir.OpOr, word, b.op(ir.OpShl, b.emit(ir.OpFPToUI, ir.I32, b.intrinsic("rint", limited)), i32(8*i)))
	}
	return word
}

func (b media) unpack(word ir.Value, shift int) ir.Value {
	return b.emit(ir.OpUIToFP, ir.Float, b.part(word, shift, 8))
}

func (b media) extreme(which string, x, y ir.Value) ir.Value {
	switch {
	case x.Type() == ir.Float:
		return b.intrinsic(which+"num", x, y)
	case b.isSigned:
		return b.intrinsic("s"+which, x, y)
	}
	return b.intrinsic("u"+which, x, y)
}

func (b media) min(x, y ir.Value) ir.Value     { return b.extreme("min", x, y) }
func (b media) max(x, y ir.Value) ir.Value     { return b.extreme("max", x, y) }
func (b media) least(x []ir.Value) ir.Value    { return b.min(b.min(x[0], x[1]), x[2]) }
func (b media) greatest(x []ir.Value) ir.Value { return b.max(b.max(x[0], x[1]), x[2]) }

// median has the form that AMD's selector knows.
func (b media) median(x []ir.Value) ir.Value {
	return b.max(b.min(x[0], x[1]), b.min(b.max(x[0], x[1]), x[2]))
}

// medianOfFloats is the least of the others if one is a NaN, as from the hardware.
func (b media) medianOfFloats(x []ir.Value) ir.Value {
	if b.onAMD {
		return b.instruction("fmed3.f32", x...)
	}
	hasNaN := b.op(ir.OpOr, b.compare(ir.OpFCmp, ir.FUNO, x[0], x[1]), b.compare(ir.OpFCmp, ir.FUNO, x[2], x[2]))
	return b.emit(ir.OpSelect, ir.Float, hasNaN, b.least(x), b.median(x))
}
