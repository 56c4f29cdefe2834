package inspect

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// measureTypes lays out every type by OpenCL's rules. A type comes after all its parts, but for a
// pointer that was announced.
func (r *spirvReader) measureTypes() {
	r.shapes = map[spirv.ID]shape{}
	if !r.m.IsKernel() {
		r.measureShaderTypes()
		return
	}
	if r.program.PointerBits == 0 {
		return
	}
	pointer := natural(size(r.program.PointerBits / 8))
	for _, in := range r.m.Globals {
		switch in.Op {
		case spec.OpTypeInt, spec.OpTypeFloat:
			if bits := r.Width(in.Result); bits == 8 || bits == 16 || bits == 32 || bits == 64 {
				r.shapes[in.Result] = natural(size(bits / 8))
			}
		case spec.OpTypeVector:
			r.shapes[in.Result] = vectorShape(r.shapeOf(in.ID(0)).size, int(in.Operands[1]))
		case spec.OpTypePointer, spec.OpTypeUntypedPointerKHR:
			r.shapes[in.Result] = pointer
		case spec.OpTypeForwardPointer:
			r.shapes[in.ID(0)] = pointer
		case spec.OpTypeArray:
			if length, ok := r.IntValue(in.ID(1)); ok {
				element := r.shapeOf(in.ID(0))
				r.shapes[in.Result] = shape{element.size.times(sizeOf(length)), element.align}
			}
		case spec.OpTypeStruct:
			r.shapes[in.Result] = r.structShape(in)
		}
	}
}

// measureShaderTypes follows std430, by which Vulkan counts shared memory against a device's limit.
func (r *spirvReader) measureShaderTypes() {
	repeated := func(element shape, count size) shape {
		return shape{element.size.alignedTo(element.align).times(count), element.align}
	}
	for _, in := range r.m.Globals {
		switch in.Op {
		case spec.OpTypeBool:
			r.shapes[in.Result] = natural(4)
		case spec.OpTypeInt, spec.OpTypeFloat:
			r.shapes[in.Result] = natural(size(max(r.Width(in.Result)/8, 1)))
		case spec.OpTypePointer:
			r.shapes[in.Result] = natural(8)
		case spec.OpTypeVector:
			lane, lanes := r.shapeOf(in.ID(0)).size, int(in.Operands[1])
			r.shapes[in.Result] = shape{lane.times(size(lanes)), vectorShape(lane, lanes).align}
		case spec.OpTypeMatrix:
			r.shapes[in.Result] = repeated(r.shapeOf(in.ID(0)), size(in.Operands[1]))
		case spec.OpTypeArray:
			if length, ok := r.IntValue(in.ID(1)); ok {
				r.shapes[in.Result] = repeated(r.shapeOf(in.ID(0)), sizeOf(length))
			}
		case spec.OpTypeStruct:
			// Shared blocks have layouts of their own, and lie over each other.
			if !r.Has(in.Result, spec.DecorationBlock) {
				r.shapes[in.Result] = r.structShape(in)
			}
		}
	}
}

// vectorShape gives a vector of three the room of four.
func vectorShape(element size, lanes int) shape {
	if lanes == 3 {
		lanes = 4
	}
	return natural(element.times(sizeOf(uint64(lanes))))
}

func (r *spirvReader) structShape(in spirv.Inst) shape {
	packed := r.Has(in.Result, spec.DecorationCPacked)
	whole := shape{0, 1}
	for i := range in.Operands {
		member := r.shapeOf(in.ID(i))
		if packed {
			member.align = 1
		}
		whole = shape{whole.size.alignedTo(member.align).plus(member.size), whole.align.max(member.align)}
	}
	return shape{whole.size.alignedTo(whole.align), whole.align}
}

func (r *spirvReader) shapeOf(typ spirv.ID) shape {
	if s, ok := r.shapes[typ]; ok {
		return s
	}
	return noShape()
}

func (r *spirvReader) pointee(pointer spirv.Inst) shape {
	if pointer.Op != spec.OpTypePointer {
		return noShape()
	}
	return r.shapeOf(pointer.ID(1))
}

func (r *spirvReader) arguments(f *spirv.Func) []Argument {
	return xslices.Map(f.Parameters(), r.argument)
}

func (r *spirvReader) argument(param spirv.Inst) Argument {
	a := Argument{Name: r.Name(param.Result)}
	a.setShape(r.shapeOf(param.Type))
	switch typ := r.Def(param.Type); typ.Op {
	case spec.OpTypePointer, spec.OpTypeUntypedPointerKHR:
		r.readPointer(&a, param.Result, typ)
	case spec.OpTypeImage:
		a.setImage(xslices.Convert[int](typ.Operands[1:]))
	case spec.OpTypeSampler:
		a.Kind, a.Type = Sampler, "sampler_t"
	case spec.OpTypeQueue:
		a.Kind, a.Type = Queue, "queue_t"
	case spec.OpTypePipe:
		a.Kind = Pipe
		if typ.Operands[0] < uint32(len(builtins.Accesses)) {
			a.Access = builtins.Accesses[typ.Operands[0]].Keyword
		}
	case spec.OpTypeBool, spec.OpTypeInt, spec.OpTypeFloat, spec.OpTypeVector, spec.OpTypeArray, spec.OpTypeStruct:
		a.Kind = Value
		// A second operand names an encoding other than IEEE 754's.
		if scalar, lanes := r.Scalar(param.Type); scalar.Op == spec.OpTypeFloat && len(scalar.Operands) == 1 {
			a.Type = floatType(r.Width(scalar.Result), lanes)
		}
	}
	return a
}

// readPointer tells a real pointer from a struct that is passed by value.
func (r *spirvReader) readPointer(a *Argument, param spirv.ID, typ spirv.Inst) {
	var align size
	if operands, ok := r.Decoration(param, spec.DecorationAlignment); ok {
		align = size(operands[0])
	}
	for _, d := range r.Decorations(param) {
		if d.Kind == spec.DecorationFuncParamAttr && spec.FunctionParameterAttribute(d.Operands[0]) == spec.FunctionParameterAttributeByVal {
			value := r.pointee(typ)
			if align > 0 {
				value.align = align
			}
			a.Kind = Value
			a.setShape(value)
			return
		}
	}
	a.Kind, a.PointeeAlign, a.AddressSpace = Pointer, align.orZero(), r.spaceOf(typ)
}

func (k *Kernel) applyNotes(notes builtins.ArgumentNotes) {
	for _, key := range builtins.ArgumentStrings {
		if texts := notes.List(key, k.Name); len(texts) == len(k.Arguments) {
			for i, text := range texts {
				k.Arguments[i].setFromSource(key, text)
			}
		}
	}
}
