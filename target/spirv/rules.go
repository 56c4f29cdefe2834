package spirv

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv/spec"
)

// The rules in this file are those that the grammar does not hold.

func (s *survey) isHalf(typ ID) bool {
	def := s.Def(typ)
	return def.Op == spec.OpTypeFloat && slices.Equal(def.Operands, []uint32{16})
}

func (s *survey) typeRules(in *Inst) {
	if in.Op.Class() != spec.ClassTypeDeclaration {
		return
	}
	for id := range s.Uses(in) {
		if in.Op != spec.OpTypePointer && !s.isShader && s.isHalf(*id) {
			s.capability(spec.CapabilityFloat16, "a type that holds a 16-bit float")
		}
	}
	switch width := s.Width(in.Result); {
	case in.Op == spec.OpTypeInt && width == 64:
		s.capability(spec.CapabilityInt64, "a 64-bit integer")
	case in.Op == spec.OpTypeFloat && width == 64:
		s.capability(spec.CapabilityFloat64, "a 64-bit float")
	case s.isShader:
	case in.Op == spec.OpTypeInt && width == 8:
		s.capability(spec.CapabilityInt8, "an 8-bit integer")
	case in.Op == spec.OpTypeInt && width == 16:
		s.capability(spec.CapabilityInt16, "a 16-bit integer")
	case s.isHalf(in.Result):
		s.rule("a 16-bit float in memory", spec.Version10, []spec.Capability{spec.CapabilityFloat16Buffer, spec.CapabilityFloat16})
	case in.Op == spec.OpTypeVector && (in.Operands[1] == 8 || in.Operands[1] == 16):
		s.capability(spec.CapabilityVector16, "a vector of 8 or 16 components")
	case in.Op == spec.OpTypeSampler:
		s.capability(spec.CapabilityImageBasic, "a sampler")
	case in.Op == spec.OpTypeImage:
		s.imageRules(in)
	}
}

// The places of operands in OpTypeImage.
const imageDim, imageSampled, imageFormat, imageAccess = 1, 5, 6, 7

func (s *survey) imageRules(in *Inst) {
	s.capability(spec.CapabilityImageBasic, "an image")
	if len(in.Operands) > imageAccess && spec.AccessQualifier(in.Operands[imageAccess]) == spec.AccessQualifierReadWrite {
		s.capability(spec.CapabilityImageReadWrite, "a read_write image")
	}
	s.storageImageRules(in)
}

func (s *survey) storageImageRules(in *Inst) {
	const neverSampled = 2
	if in.Operands[imageSampled] == neverSampled {
		switch spec.Dim(in.Operands[imageDim]) {
		case spec.Dim1D:
			s.capability(spec.CapabilityImage1D, "a 1D storage image")
		case spec.DimBuffer:
			s.capability(spec.CapabilityImageBuffer, "a storage image buffer")
		}
	}
}

func (s *survey) useRules(in *Inst) {
	if !s.isShader && s.isHalf(in.Type) {
		s.capability(spec.CapabilityFloat16, "a 16-bit float value")
	}
	op, operands := in.Op, in.Operands
	if op == spec.OpSpecConstantOp {
		op, operands = spec.Op(operands[0]), operands[1:]
	}
	operandType := func(i int) Inst {
		if i >= len(operands) {
			return Inst{}
		}
		return s.TypeOf(ID(operands[i]))
	}
	switch op {
	case spec.OpSelect:
		if result := s.Def(in.Type).Op; result == spec.OpTypeStruct || result == spec.OpTypeArray ||
			result == spec.OpTypeVector && operandType(0).Op != spec.OpTypeVector {
			s.rule("OpSelect between composites on one condition", spec.Version14, nil)
		}
	case spec.OpBitcast:
		from, to := operandType(0).Op, s.Def(in.Type).Op
		if from == spec.OpTypePointer && to == spec.OpTypeVector || from == spec.OpTypeVector && to == spec.OpTypePointer {
			s.rule("OpBitcast between a pointer and a vector", spec.Version15, nil)
		}
	case spec.OpAtomicStore:
		s.atomicRules(op, operandType(3))
	default:
		s.operandRules(in)
	}
}

func (s *survey) operandRules(in *Inst) {
	switch in.Op {
	case spec.OpExtInstImport:
		if s.Set(in.Result) == spec.SetNonSemantic {
			s.rule("a non-semantic instruction set", spec.Version16, nil, nonSemanticExtension)
		}
	case spec.OpCopyMemory, spec.OpCopyMemorySized:
		if len(s.wordsOfKind(in, spec.KindMemoryAccess)) > 1 {
			s.rule("a copy with two memory operands", spec.Version14, nil)
		}
	case spec.OpImageWrite:
		if mask := s.wordsOfKind(in, spec.KindImageOperands); len(mask) > 0 && spec.ImageOperands(mask[0])&spec.ImageOperandsLod != 0 {
			s.capability(spec.CapabilityImageMipmap, "a write to a mipmap level")
		}
	case spec.OpGroupNonUniformBroadcast, spec.OpGroupNonUniformQuadBroadcast:
		if s.Def(in.ID(2)).Op.Class() != spec.ClassConstantCreation {
			s.rule("a broadcast from a computed invocation", spec.Version15, nil)
		}
	case spec.OpDecorate:
		target := s.Def(in.ID(0))
		if spec.Decoration(in.Operands[1]) == spec.DecorationNonWritable && target.Op == spec.OpVariable &&
			spec.StorageClass(target.Operands[0]) == spec.StorageClassFunction {
			s.rule("NonWritable on a function's variable", spec.Version14, nil)
		}
	}
	switch info := in.Op.Info(); {
	case info.Class == spec.ClassAtomic:
		s.atomicRules(in.Op, s.Def(in.Type))
	case slices.Contains(info.Capabilities, spec.CapabilityGroupNonUniformArithmetic):
		// The grammar would let a clustered reduction's capability stand for this one.
		if kind := s.wordsOfKind(in, spec.KindGroupOperation); len(kind) > 0 && spec.GroupOperation(kind[0]) <= spec.GroupOperationExclusiveScan {
			s.capability(spec.CapabilityGroupNonUniformArithmetic, "a non-uniform reduction or scan")
		}
	}
}

func (s *survey) wordsOfKind(in *Inst, kind spec.Kind) []uint32 {
	var words []uint32
	for o := range s.Operands(in) {
		if o.Kind == kind {
			words = append(words, o.Words...)
		}
	}
	return words
}

func (s *survey) atomicRules(op spec.Op, typ Inst) {
	width := s.Width(typ.Result)
	if typ.Op == spec.OpTypeInt && width == 64 {
		s.capability(spec.CapabilityInt64Atomics, "a 64-bit atomic operation")
	}
	// The grammar lists a capability for each of these widths, in this order.
	if i := slices.Index([]int{16, 32, 64}, width); i >= 0 &&
		(op == spec.OpAtomicFAddEXT || op == spec.OpAtomicFMinEXT || op == spec.OpAtomicFMaxEXT) {
		s.capability(op.Info().Capabilities[i], fmt.Sprintf("%v on %d bits", op, width))
	}
}
