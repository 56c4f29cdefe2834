package convert

import (
	"iter"
	"math"
	"testing"

	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/spec"
)

func signed(bits int) numeric.Format   { return numeric.Format{Kind: numeric.Signed, Bits: bits} }
func unsigned(bits int) numeric.Format { return numeric.Format{Kind: numeric.Unsigned, Bits: bits} }
func float(bits int) numeric.Format    { return numeric.Format{Kind: numeric.Float, Bits: bits} }

func conversions() iter.Seq[numeric.Conversion] {
	formats := []numeric.Format{float(16), float(32), float(64)}
	for _, bits := range []int{1, 8, 16, 32, 64} {
		formats = append(formats, signed(bits), unsigned(bits))
	}
	return func(yield func(numeric.Conversion) bool) {
		for _, from := range formats {
			for _, to := range formats {
				for r := range numeric.TowardNegative + 1 {
					if !yield(numeric.Conversion{From: from, To: to, Rounding: r}) ||
						!yield(numeric.Conversion{From: from, To: to, Rounding: r, Saturate: true}) {
						return
					}
				}
			}
		}
	}
}

func TestSelect(t *testing.T) {
	const up = numeric.TowardPositive
	for _, tt := range []struct {
		from, to numeric.Format
		rounding numeric.Rounding
		saturate bool
		want     Operation
	}{
		{signed(32), unsigned(64), 0, false, Operation{Op: spec.OpSConvert}},
		{unsigned(32), signed(64), up, true, Operation{Op: spec.OpUConvert}},
		{signed(8), signed(8), 0, true, Operation{Op: spec.OpCopyObject}},
		{signed(32), unsigned(32), up, false, Operation{Op: spec.OpCopyObject}},
		{signed(8), unsigned(64), 0, true, Operation{Op: spec.OpSatConvertSToU}},
		{unsigned(32), signed(32), 0, true, Operation{Op: spec.OpSatConvertUToS}},
		{signed(32), signed(8), up, true, Operation{Op: spec.OpSConvert, Saturate: true}},
		{float(32), unsigned(8), up, true, Operation{spec.OpConvertFToU, up, true}},
		{float(32), signed(8), numeric.TowardZero, false, Operation{Op: spec.OpConvertFToS}},
		{float(32), float(16), up, true, Operation{Op: spec.OpFConvert, Rounding: up}},
		{float(32), float(64), up, false, Operation{Op: spec.OpFConvert}},
		{signed(16), float(32), up, false, Operation{Op: spec.OpConvertSToF}},
		{float(32), numeric.Bool(), 0, false, Operation{Op: spec.OpFUnordNotEqual}},
	} {
		c := numeric.Conversion{From: tt.from, To: tt.to, Rounding: tt.rounding, Saturate: tt.saturate}
		if got := Select(c); got != tt.want {
			t.Errorf("%+v: got %+v, want %+v", c, got, tt.want)
		}
	}
}

func edges(f numeric.Format) []uint64 {
	var list []uint64
	for bit := range 65 {
		for _, v := range []uint64{1<<bit - 1, 1 << bit, 1<<bit + 1} {
			if f.Kind == numeric.Float {
				v = f.FromFloat64(float64(v) * 0.75)
			}
			list = append(list, v&f.Mask(), v&f.Mask()^f.SignBit(), -v&f.Mask())
		}
	}
	if f.Kind == numeric.Float {
		list = append(list, f.FromFloat64(math.NaN()), f.FromFloat64(math.Inf(-1)), 1)
	}
	return list
}

// run evaluates what Emit built for one lane.
func run(t *testing.T, x *spirv.Index, in spirv.Inst, value uint64) (uint64, bool) {
	constant := func(id spirv.ID) uint64 {
		def := x.Def(id)
		if def.Op == spec.OpConstantComposite {
			def = x.Def(def.ID(0))
		}
		return spirv.Number(def.Operands, 64)
	}
	truth := map[bool]uint64{true: 1}
	switch in.Op {
	case spec.OpUndef:
		return value, true
	case spec.OpSelect:
		return constant(in.ID(2 - int(value))), true
	case spec.OpINotEqual:
		return truth[value != constant(in.ID(1))], true
	case spec.OpFUnordNotEqual:
		f, _, _ := Format(x, x.Def(in.ID(0)).Type)
		return truth[f.Float64(value) != f.Float64(constant(in.ID(1)))], true
	}
	c, ok := Recognize(x, in)
	if !ok {
		t.Fatalf("%v was not recognised", in.Op)
	}
	return c.Apply(value)
}

func TestEveryConversionIsValidAndMeansTheSame(t *testing.T) {
	m := spirv.NewKernelModule(spec.AddressingModelPhysical64)
	b := spirv.NewBuilder(m)
	f := b.Func(b.NewID(), b.FuncType(b.Void()), spec.FunctionControlNone)
	f.Block(0)
	for c := range conversions() {
		for _, lanes := range []int{1, 3, 16} {
			result := b.Def(Emit(f, c, b.Undef(typeOf(b, c.From, lanes))))
			if result.Type != typeOf(b, c.To, lanes) {
				t.Fatalf("%+v: the result has the wrong type", c)
			}
			for _, v := range edges(c.From) {
				want, wantDefined := c.Apply(v)
				if c.From == c.To {
					want = v // a signalling NaN need not become quiet
				}
				if got, defined := run(t, b.Index, result, v); got != want || defined != wantDefined {
					t.Fatalf("%+v of %#x: %v gives %#x, %t, want %#x, %t", c, v, result.Op, got, defined, want, wantDefined)
				}
			}
		}
	}
	f.Do(spec.OpReturn)
	if err := m.Declare(spec.Version10); err != nil {
		t.Fatal(err)
	}
	spirvtest.Validate(t, m)
}

func TestRecognizeRefusesUnsuitableTypes(t *testing.T) {
	b := spirv.NewBuilder(spirv.NewKernelModule(spec.AddressingModelPhysical64))
	for _, in := range []spirv.Inst{
		{Op: spec.OpFConvert, Type: b.Float(32), Operands: spirv.Words(b.Undef(b.Int(16)))},
		{Op: spec.OpFConvert, Type: b.Float(32), Operands: spirv.Words(b.Undef(b.Type(spec.OpTypeFloat, 16, uint32(spec.FPEncodingBFloat16KHR))))},
		{Op: spec.OpUConvert, Type: b.Int(32), Operands: spirv.Words(b.Undef(b.Int(128)))},
		{Op: spec.OpUConvert, Type: b.Int(32), Operands: spirv.Words(b.Undef(b.Bool()))},
		{Op: spec.OpBitcast, Type: b.Int(32), Operands: spirv.Words(b.Undef(b.Float(32)))},
	} {
		if c, ok := Recognize(b.Index, in); ok {
			t.Errorf("%v was taken for %+v", in.Op, c)
		}
	}
}
