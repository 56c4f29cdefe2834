package opt

import (
	"slices"

	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/convert"
	"github.com/tricc/tricc/target/spirv/spec"
)

// maxParts bounds the composites that folding takes apart or makes.
const maxParts = 256

// A folder works out the results of instructions whose operands are constants.
// It trusts no type, since Module.Check has not compared them.
type folder struct {
	*spirv.Builder
	isShader      bool
	hasFloatModes bool // an execution mode changes rounding, or flushes subnormals
	declared      map[spec.Capability]bool
}

func newFolder(m *spirv.Module) *folder {
	f := &folder{Builder: spirv.NewBuilder(m), isShader: !m.IsKernel(), declared: make(map[spec.Capability]bool)}
	for _, in := range m.Capabilities {
		f.declared[spec.Capability(in.Operands[0])] = true
	}
	for _, in := range m.ExecutionModes {
		switch spec.ExecutionMode(in.Operands[1]) {
		case spec.ExecutionModeDenormFlushToZero, spec.ExecutionModeRoundingModeRTZ,
			spec.ExecutionModeRoundingModeRTPINTEL, spec.ExecutionModeRoundingModeRTNINTEL:
			f.hasFloatModes = true
		}
	}
	return f
}

// isOnlyStored reports whether a shader may store values of a format, but have no constants of it.
func (f *folder) isOnlyStored(format numeric.Format) bool {
	switch {
	case !f.isShader:
		return false
	case format.Kind == numeric.Float:
		return format.Bits == 16 && !f.declared[spec.CapabilityFloat16]
	}
	return format.Bits == 8 && !f.declared[spec.CapabilityInt8] || format.Bits == 16 && !f.declared[spec.CapabilityInt16]
}

// fold returns an id that has the same value as in, or 0. It is a constant, or
// else an operand that the instruction merely passes on.
func (f *folder) fold(in spirv.Inst) spirv.ID {
	if len(in.Operands) == 0 {
		return 0
	}
	switch in.Op {
	case spec.OpCopyObject:
		return f.ifFixed(in.ID(0))
	case spec.OpSelect:
		return f.choose(in)
	case spec.OpLogicalAnd, spec.OpLogicalOr:
		return f.shortCircuit(in)
	case spec.OpAny, spec.OpAll:
		if v, ok := f.vector(in.ID(0)); ok {
			holds := slices.Contains(v.lanes, 1) && (in.Op == spec.OpAny || !slices.Contains(v.lanes, 0))
			return f.constant(in.Type, []uint64{truth(holds)})
		}
		return 0
	case spec.OpBitcast:
		return f.bitcast(in)
	case spec.OpExtInst:
		if f.Set(in.ID(0)) != spec.SetOpenCL {
			return 0
		}
		return f.lanewise(in.Type, in.Operands[2:], func(a operands) (uint64, bool) { return a.openCL(spec.OpenCLOp(in.Operands[1])) })
	}
	switch in.Op.Class() {
	case spec.ClassComposite:
		return f.composite(in)
	case spec.ClassConversion:
		return f.conversion(in)
	case spec.ClassArithmetic, spec.ClassBit, spec.ClassRelationalAndLogical:
		return f.operation(in)
	}
	return 0
}

func (f *folder) ifFixed(id spirv.ID) spirv.ID { return xslices.Pick(f.IsFixed(id), id, 0) }

// A vector is a constant of a numeric type. A scalar has one lane.
type vector struct {
	format numeric.Format
	lanes  []uint64
}

func (f *folder) vector(id spirv.ID) (v vector, ok bool) {
	def := f.Def(id)
	if !f.IsFixed(id) || def.Op == spec.OpUndef {
		return v, false
	}
	format, lanes, ok := convert.Format(f.Index, def.Type)
	if !ok || lanes < 1 || lanes > maxParts || def.Op == spec.OpConstantComposite && len(def.Operands) != lanes {
		return v, false
	}
	v = vector{format, make([]uint64, lanes)}
	for i := range v.lanes {
		lane := def
		if def.Op == spec.OpConstantComposite {
			lane = f.Def(def.ID(i))
		}
		switch lane.Op {
		case spec.OpConstant, spec.OpConstantNull, spec.OpConstantFalse, spec.OpConstantTrue:
			v.lanes[i] = spirv.Number(lane.Operands, format.Bits) | truth(lane.Op == spec.OpConstantTrue)
		default:
			return v, false
		}
	}
	return v, true
}

// scalar returns the value of a constant that has one lane.
func (f *folder) scalar(id spirv.ID) (uint64, bool) {
	if v, ok := f.vector(id); ok && len(v.lanes) == 1 {
		return v.lanes[0], true
	}
	return 0, false
}

// constant is the inverse of vector.
func (f *folder) constant(typ spirv.ID, lanes []uint64) spirv.ID {
	if format, n, ok := convert.Format(f.Index, typ); !ok || n != len(lanes) || f.isOnlyStored(format) {
		return 0
	}
	scalar, _ := f.Scalar(typ)
	parts := xslices.Map(lanes, func(lane uint64) spirv.ID { return f.Constant(scalar.Result, lane) })
	if scalar.Result == typ {
		return parts[0]
	}
	return f.Composite(typ, parts...)
}

// lanewise applies a function to each lane of up to three operands. A scalar
// operand serves for every lane.
func (f *folder) lanewise(typ spirv.ID, words []uint32, apply func(operands) (uint64, bool)) spirv.ID {
	var a operands
	var vectors []vector
	for _, word := range words[:min(len(words), len(a.values))] {
		v, ok := f.vector(spirv.ID(word))
		if !ok {
			return 0
		}
		vectors = append(vectors, v)
	}
	result, _, ok := convert.Format(f.Index, typ)
	if !ok || len(vectors) == 0 || f.hasFloatModes && (result.Kind == numeric.Float || vectors[0].format.Kind == numeric.Float) {
		return 0
	}
	a.format = vectors[0].format
	lanes := make([]uint64, len(vectors[0].lanes))
	for i := range lanes {
		for j, v := range vectors {
			a.values[j] = v.lanes[min(i, len(v.lanes)-1)]
		}
		if lanes[i], ok = apply(a); !ok {
			return 0
		}
	}
	return f.constant(typ, lanes)
}

func (f *folder) operation(in spirv.Inst) spirv.ID {
	if f.Has(in.Result, spec.DecorationFPRoundingMode) {
		return 0
	}
	noSignedWrap, noUnsignedWrap := f.Has(in.Result, spec.DecorationNoSignedWrap), f.Has(in.Result, spec.DecorationNoUnsignedWrap)
	return f.lanewise(in.Type, in.Operands, func(a operands) (uint64, bool) {
		if a.format.Kind == numeric.Float {
			return a.float(in.Op)
		}
		if noSignedWrap && a.wraps(in.Op, numeric.Signed) || noUnsignedWrap && a.wraps(in.Op, numeric.Unsigned) {
			return 0, false
		}
		return a.integer(in.Op)
	})
}

func (f *folder) conversion(in spirv.Inst) spirv.ID {
	if in.Op == spec.OpQuantizeToF16 {
		return f.lanewise(in.Type, in.Operands, func(a operands) (uint64, bool) {
			return uint64(numeric.QuantizeToF16(uint32(a.values[0]))), a.format.Bits == 32
		})
	}
	c, ok := convert.Recognize(f.Index, in)
	if !ok {
		return 0
	}
	return f.lanewise(in.Type, in.Operands, func(a operands) (uint64, bool) { return c.Apply(a.values[0]) })
}

// bitcast puts the lowest lanes in the lowest bits, whatever the device's byte order.
func (f *folder) bitcast(in spirv.Inst) spirv.ID {
	v, isNumber := f.vector(in.ID(0))
	to, count, ok := convert.Format(f.Index, in.Type)
	if !isNumber || !ok || to.Bits%8 != 0 || v.format.Bits%8 != 0 || count*to.Bits != len(v.lanes)*v.format.Bits {
		return 0
	}
	lanes := make([]uint64, count)
	for bit := 0; bit < count*to.Bits; bit += 8 {
		lanes[bit/to.Bits] |= v.lanes[bit/v.format.Bits] >> (bit % v.format.Bits) & 0xff << (bit % to.Bits)
	}
	return f.constant(in.Type, lanes)
}

// shortCircuit needs only one constant operand, if all its lanes agree.
func (f *folder) shortCircuit(in spirv.Inst) spirv.ID {
	decisive := truth(in.Op == spec.OpLogicalOr)
	for i := range 2 {
		switch value, ok := f.uniform(in.ID(i)); {
		case ok && value == decisive:
			return in.ID(i)
		case ok:
			return in.ID(1 - i)
		}
	}
	return f.operation(in)
}

// uniform returns the value that every lane of a constant has.
func (f *folder) uniform(id spirv.ID) (uint64, bool) {
	if v, ok := f.vector(id); ok && slices.Min(v.lanes) == slices.Max(v.lanes) {
		return v.lanes[0], true
	}
	return 0, false
}

func (f *folder) choose(in spirv.Inst) spirv.ID {
	if condition, ok := f.uniform(in.ID(0)); ok {
		return in.ID(2 - int(condition&1))
	}
	conditions, ok := f.vector(in.ID(0))
	yes, no := f.parts(in.ID(1)), f.parts(in.ID(2))
	if !ok || len(yes) != len(conditions.lanes) || len(no) != len(yes) {
		return 0
	}
	for i, condition := range conditions.lanes {
		if condition == 0 {
			yes[i] = no[i]
		}
	}
	return f.Composite(in.Type, yes...)
}

func truth(holds bool) uint64 { return xslices.Pick[uint64](holds, 1, 0) }
