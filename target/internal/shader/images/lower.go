package images

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// The values of the supplement's Kind.
const (
	floats = iota
	ints
	uints
)

// nearestInside is the sampler of a read that has none.
const nearestInside = builtins.SamplerNearest | int(spec.SamplerAddressingModeClampToEdge)<<builtins.SamplerAddressingShift

// A lowerer replaces the calls of built-in functions in one module.
type lowerer struct {
	builder
	module   *ir.Module
	builtins map[*ir.Function]*builtins.Overload
	declared map[string]*ir.Function
}

// Lower makes pointers of images and samplers, and calls of the supplement's functions of OpenCL's.
func Lower(m *ir.Module, t target.Target) error {
	l := lowerer{builder{types: m.Types}, m, map[*ir.Function]*builtins.Overload{}, map[string]*ir.Function{}}
	for _, fn := range m.Functions {
		b, ok := builtins.Recognize(fn.Name)
		if ok && fn.Blocks == nil && (b.Form == builtins.Image || b.Form == builtins.ImageSize || b.Form == builtins.Sampler) {
			l.builtins[fn] = &b
		}
	}
	if !markArguments(m) && len(l.builtins) == 0 {
		return nil
	}
	retyper{m.Types, t, map[*ir.Type]*ir.Type{}}.module(m)
	for fn, in := range m.Calls() {
		if b := l.builtins[in.Callee()]; b != nil {
			if err := check(b, in); err != nil {
				return fmt.Errorf("function %s calls %s %w", builtins.SourceName(fn.Name), b.Name, err)
			}
		}
	}
	for _, fn := range m.Functions {
		l.function(fn)
	}
	m.Functions = slices.DeleteFunc(m.Functions, func(fn *ir.Function) bool { return l.builtins[fn] != nil })
	return nil
}

func hasSampler(b *builtins.Overload) bool {
	return len(b.Types) > 1 && b.Types[1].Base == mangle.Sampler
}

func check(b *builtins.Overload, in *ir.Inst) error {
	want := 1
	if b.Form != builtins.Sampler {
		image, ok := b.Types[0].Base.Image()
		switch op := spec.Op(b.Code); {
		case !ok:
			return fmt.Errorf("with a %s in place of an image", b.Types[0].Base)
		case image.MSAA:
			return errors.New("on a multisampled image, which tricc's kernels for Vulkan cannot take; resolve it on the host")
		case op == spec.OpImageWrite, op == spec.OpImageRead && hasSampler(b):
			want = 3
		case op == spec.OpImageRead:
			want = 2
		case op == spec.OpImageQueryLevels:
			want = 0
		}
	}
	if len(in.Args()) != want {
		return errors.New("for mipmaps, which tricc's kernels for Vulkan lack; give each level as an image of its own")
	}
	return nil
}

func (l *lowerer) function(fn *ir.Function) {
	results, choices := map[ir.Value]ir.Value{}, l.choicesOfSign(fn)
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		l.list = list
		read, isChoice := choices[in]
		switch b := l.builtins[in.Callee()]; {
		case isChoice && read != nil:
			results[in] = l.read(read, l.emit(ir.OpSelect, ir.I32, in.Operands[0], word(uints), word(ints)))
		case isChoice:
		case b == nil:
			l.add(in)
		case b.Form == builtins.Sampler:
			results[in] = l.convert(ir.OpIntToPtr, in.Args()[0], in.Typ)
		case b.Form == builtins.ImageSize:
			results[in] = l.size(b, in)
		case spec.Op(b.Code) == spec.OpImageRead:
			results[in] = l.read(in, kindOf(b))
		case spec.Op(b.Code) == spec.OpImageWrite:
			l.write(b, in)
		default:
			results[in] = l.query(xslices.Pick(spec.Op(b.Code) == spec.OpImageQueryOrder, orderQuery, typeQuery), ir.I32, in)
		}
		return l.list
	})
	fn.ReplaceUses(results)
}

// choicesOfSign finds where read_imageui and read_imagei read one pixel and a select drops either, as in code from
// SPIR-V that does not tell the two apart. Vulkan allows only the right read. Each such select maps to its first
// read, and the reads to nil.
func (l *lowerer) choicesOfSign(fn *ir.Function) map[*ir.Inst]*ir.Inst {
	choices, uses := map[*ir.Inst]*ir.Inst{}, map[ir.Value]int(nil)
	onlyUse := func(v ir.Value, name string) *ir.Inst {
		in, _ := v.(*ir.Inst)
		if in == nil || l.builtins[in.Callee()] == nil || l.builtins[in.Callee()].Name != name {
			return nil
		}
		if uses == nil {
			uses = countUses(fn)
		}
		return xslices.Pick(uses[in] == 1, in, nil)
	}
	for _, block := range fn.Blocks {
		since := map[*ir.Inst]bool{} // the reads that no write can have come after
		for _, in := range block.Insts {
			switch b := l.builtins[in.Callee()]; {
			case b != nil && spec.Op(b.Code) == spec.OpImageRead:
				since[in] = true
			case in.Op == ir.OpCall && (b == nil || spec.Op(b.Code) == spec.OpImageWrite):
				clear(since)
			case in.Op == ir.OpSelect && in.Operands[0].Type() == ir.I1:
				unsigned, signed := onlyUse(in.Operands[1], "read_imageui"), onlyUse(in.Operands[2], "read_imagei")
				if since[unsigned] && since[signed] && slices.Equal(unsigned.Args(), signed.Args()) {
					choices[in], choices[unsigned], choices[signed] = unsigned, nil, nil
				}
			}
		}
	}
	return choices
}

func countUses(fn *ir.Function) map[ir.Value]int {
	uses := map[ir.Value]int{}
	for in := range fn.Instructions() {
		for _, v := range in.Operands {
			uses[v]++
		}
	}
	return uses
}

func kindOf(b *builtins.Overload) ir.Value {
	switch {
	case strings.HasSuffix(b.Name, "ui"):
		return word(uints)
	case strings.HasSuffix(b.Name, "i"):
		return word(ints)
	}
	return word(floats)
}

func (l *lowerer) call(name string, result *ir.Type, args ...ir.Value) *ir.Inst {
	if l.declared[name] == nil {
		fn := l.module.AddFunction(name, l.types.Func(result, ir.TypesOf(args), false))
		fn.Conv, l.declared[name] = ir.SPIRFunc, fn
	}
	return l.add(ir.NewCall(l.declared[name], args...))
}

// handle returns the image of a call as the supplement's Handle, which is another type only where pointers have types.
func (l *lowerer) handle(of *ir.Inst) ir.Value {
	image := of.Args()[0]
	return l.convert(ir.OpBitCast, image, l.types.PointerTo(ir.I8, image.Type().Space))
}

// query asks about the image of a call, in a way that the optimiser may drop, share, or move out of a loop.
func (l *lowerer) query(name string, result *ir.Type, of *ir.Inst) ir.Value {
	answer := l.call(name, result, l.handle(of))
	answer.Callee().Attrs = ir.Attrs{{Key: "nounwind"}, {Key: "readnone"}, {Key: "speculatable"}, {Key: "willreturn"}}
	return answer
}

func (l *lowerer) words() *ir.Type { return l.types.Vector(4, ir.I32) }

// shuffle gives 0 for a lane of -1, and takes a scalar for a vector of one.
func (l *lowerer) shuffle(v ir.Value, lanes ...int) ir.Value {
	if t := v.Type(); t.Kind != ir.VectorKind {
		pair := l.types.Vector(2, t)
		v = l.emit(ir.OpInsertElement, pair, ir.NewZero(pair), v, word(0))
	}
	t := v.Type()
	mask := xslices.Map(lanes, func(lane int) ir.Value { return word(xslices.Pick(lane < 0, t.Len, lane)) })
	return l.emit(ir.OpShuffleVector, l.types.Vector(len(lanes), t.Elem), v, ir.NewZero(t), ir.NewAggregate(l.types.Vector(len(lanes), ir.I32), mask...))
}

func (l *lowerer) size(b *builtins.Overload, in *ir.Inst) ir.Value {
	const layers = 3
	size := l.query(sizeQuery, l.words(), in)
	switch b.Code {
	case builtins.AllSizes:
		return l.shuffle(size, []int{0, 1, 2, -1}[:in.Typ.Lanes()]...)
	case builtins.Layers:
		return l.convert(ir.OpZExt, l.emit(ir.OpExtractElement, ir.I32, size, word(layers)), in.Typ)
	}
	return l.emit(ir.OpExtractElement, ir.I32, size, word(int(b.Code)))
}

// access returns the arguments that each of the supplement's functions starts with: the image, its size,
// its Shape, the Kind of its channels, and the Place.
func (l *lowerer) access(in *ir.Inst, image mangle.Image, kind, coordinates ir.Value) []ir.Value {
	shape, lanes := 2*(image.Dimensions-1), []int{-1, -1, -1, -1}
	for axis := range image.Dimensions {
		lanes[axis] = axis
	}
	if image.Array {
		shape, lanes[3] = shape+1, image.Dimensions
	}
	return []ir.Value{l.handle(in), l.query(sizeQuery, l.words(), in), word(shape), kind, l.shuffle(coordinates, lanes...)}
}

func (l *lowerer) read(in *ir.Inst, kind ir.Value) ir.Value {
	b, args := l.builtins[in.Callee()], in.Args()
	image, _ := b.Types[0].Base.Image()
	coordinates := args[len(args)-1]
	operands, name := l.access(in, image, kind, coordinates), "__load_image"
	if image.Access == mangle.ReadOnly {
		sampler := word(nearestInside)
		if hasSampler(b) {
			sampler = l.convert(ir.OpPtrToInt, args[1], ir.I32)
		}
		operands = append(operands, sampler, l.query(orderQuery, ir.I32, in))
		name = xslices.Pick(coordinates.Type().Scalar() == ir.Float, "__sample_image_at_float", "__sample_image_at_int")
	}
	var pixel ir.Value = l.call(name, l.words(), operands...)
	if in.Typ.Scalar().Kind == ir.FloatKind {
		pixel = l.convert(ir.OpBitCast, pixel, l.types.Vector(4, ir.Float))
	}
	if in.Typ.Kind != ir.VectorKind { // a depth
		pixel = l.emit(ir.OpExtractElement, pixel.Type().Elem, pixel, word(0))
	}
	return l.convert(ir.OpFPTrunc, pixel, in.Typ)
}

func (l *lowerer) write(b *builtins.Overload, in *ir.Inst) {
	image, _ := b.Types[0].Base.Image()
	pixel := in.Args()[2]
	if pixel.Type().Kind != ir.VectorKind {
		pixel = l.shuffle(pixel, 0, -1, -1, -1)
	}
	if pixel.Type().Elem == ir.Half {
		pixel = l.convert(ir.OpFPExt, pixel, l.types.Vector(4, ir.Float))
	}
	operands := l.access(in, image, kindOf(b), in.Args()[1])
	l.call("__store_image", ir.Void, append(operands, l.convert(ir.OpBitCast, pixel, l.words()), l.query(typeQuery, ir.I32, in))...)
}
