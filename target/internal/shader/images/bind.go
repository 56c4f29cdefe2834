package images

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A primitive is a function without a body, whose first argument is an image.
type primitive struct {
	op      spec.Op
	channel mangle.Base // empty for a query
}

func primitives() map[string]primitive {
	all := map[string]primitive{
		sizeQuery: {op: spec.OpImageQuerySize}, orderQuery: {op: spec.OpImageQueryOrder}, typeQuery: {op: spec.OpImageQueryFormat},
	}
	for suffix, channel := range map[string]mangle.Base{"f": mangle.Float, "i": mangle.Int, "ui": mangle.UInt} {
		all["__image_fetch"+suffix] = primitive{spec.OpImageFetch, channel}
		all["__image_load"+suffix] = primitive{spec.OpImageRead, channel}
		all["__image_store"+suffix] = primitive{spec.OpImageWrite, channel}
	}
	return all
}

func (p primitive) suits(image mangle.Image) bool {
	return p.channel == "" || (p.op == spec.OpImageFetch) == (image.Access == mangle.ReadOnly)
}

// An argument is one of a kernel's images.
type argument struct {
	*shader.Resource
	image mangle.Image
	// number is its value, where the kernel chooses between images.
	number int
	// channels are the types that it is accessed in.
	channels []mangle.Base
	views    map[mangle.Base]*shader.View
}

// view returns the one for a type of channel, or for a query one that an access needs anyway.
// Where an instruction can extend a sign, both kinds of integer share one.
func (a *argument) view(channel mangle.Base, canExtend bool) *shader.View {
	if channel == "" {
		channel = append(a.channels, mangle.Float)[0]
	}
	if canExtend && channel == mangle.Int && slices.Contains(a.channels, mangle.UInt) {
		channel = mangle.UInt
	}
	if a.views[channel] == nil {
		a.views[channel] = &shader.View{Resource: a.Resource, Image: a.image, Channel: channel}
	}
	return a.views[channel]
}

// A binder replaces the calls of primitives in one module.
type binder struct {
	builder
	module     *ir.Module
	program    *shader.Program
	primitives map[*ir.Function]primitive
	declared   map[shader.ImageOp]*ir.Function
	// arguments are by their parameters, and origins by any value.
	arguments map[ir.Value]*argument
	origins   map[ir.Value][]*argument
	// canExtend is set from SPIR-V 1.4.
	canExtend bool
	choices   int
	err       error
}

// Bind leaves no use of a kernel's images and samplers in optimised IR. What is done to an image
// becomes a call of a function in the program's ImageOps.
func Bind(m *ir.Module, p *shader.Program, t target.Target) error {
	_, version := t.Triple.VulkanVersions()
	b := binder{
		builder: builder{types: m.Types}, module: m, program: p, primitives: map[*ir.Function]primitive{},
		declared: map[shader.ImageOp]*ir.Function{}, arguments: map[ir.Value]*argument{}, origins: map[ir.Value][]*argument{},
		canExtend: spec.MakeVersion(uint8(version.Major), uint8(version.Minor)) >= spec.Version14,
	}
	known := primitives()
	for _, fn := range m.Functions {
		if row, ok := known[fn.Name]; ok && fn.Blocks == nil {
			b.primitives[fn] = row
		}
	}
	for _, fn := range m.Functions {
		if b.function(fn); b.err != nil {
			return fmt.Errorf("function %s %w", builtins.SourceName(fn.Name), b.err)
		}
	}
	m.Functions = slices.DeleteFunc(m.Functions, func(fn *ir.Function) bool { return b.primitives[fn].op != 0 })
	return nil
}

func (b *binder) function(fn *ir.Function) {
	results, samplers := map[ir.Value]ir.Value{}, map[*ir.Param]*shader.Resource{}
	for i, param := range fn.Params {
		resource, base := b.program.Handle(b.module, fn, i)
		if image, isImage := base.Image(); isImage {
			b.arguments[param] = &argument{Resource: resource, image: image, number: len(b.arguments) + 1, views: map[mangle.Base]*shader.View{}}
			results[param] = ir.NewExpr(ir.NewCast(ir.OpIntToPtr, word(len(b.arguments)), param.Typ))
		} else if resource != nil {
			samplers[param], results[param] = resource, ir.NewPoison(param.Typ)
		}
	}
	if len(results) == 0 && len(b.primitives) == 0 {
		return
	}
	// The host is asked for nothing that is not used.
	uses, masks := countUses(fn), map[ir.Value]ir.Value{}
	b.list = nil
	for _, param := range fn.Params {
		if samplers[param] != nil && uses[param] > 0 {
			masks[param] = b.fact(samplers[param], shader.SamplerMask)
			results[param] = b.convert(ir.OpIntToPtr, masks[param], param.Typ)
		}
	}
	fn.Prepend(b.list)
	for in := range fn.Instructions() {
		if p := b.primitives[in.Callee()]; p.channel != "" {
			for _, a := range b.imagesOf(in) {
				if !slices.Contains(a.channels, p.channel) {
					a.channels = append(a.channels, p.channel)
				}
			}
		}
	}
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		b.list = list
		switch p, isPrimitive := b.primitives[in.Callee()]; {
		case isPrimitive && in.Typ != ir.Void && uses[in] == 0:
			results[in] = ir.NewPoison(in.Typ)
		case in.Op == ir.OpPtrToInt && in.Typ == ir.I32 && masks[in.Operands[0]] != nil:
			results[in] = masks[in.Operands[0]]
		case isPrimitive:
			results[in] = b.call(p, in)
		default:
			b.add(in)
		}
		return b.list
	})
	fn.ReplaceUses(results)
}

// imagesOf returns the arguments that the first operand of a call may be.
func (b *binder) imagesOf(call *ir.Inst) []*argument {
	handle := call.Args()[0]
	if b.origins[handle] == nil {
		seen := map[ir.Value]bool{}
		for pending := []ir.Value{handle}; len(pending) > 0; pending = pending[1:] {
			v := pending[0]
			if seen[v] || v.Type().Kind != ir.PointerKind {
				continue
			}
			seen[v] = true
			switch in, isInst := v.(*ir.Inst); {
			case b.arguments[v] != nil:
				b.origins[handle] = append(b.origins[handle], b.arguments[v])
			case isInst && slices.Contains([]ir.Op{ir.OpPhi, ir.OpSelect, ir.OpFreeze, ir.OpBitCast}, in.Op):
				pending = append(pending, in.Operands...)
			case !isConstant(v):
				b.err = errLost
			}
		}
	}
	p := b.primitives[call.Callee()]
	return slices.DeleteFunc(slices.Clone(b.origins[handle]), func(a *argument) bool { return !p.suits(a.image) })
}

func isConstant(v ir.Value) bool {
	_, is := v.(*ir.Const)
	return is
}

var errLost = errors.New("uses an image that cannot be followed back to a kernel's argument, as Vulkan requires; pass it from function to function, and keep it out of memory")

func (b *binder) call(p primitive, in *ir.Inst) ir.Value {
	images := b.imagesOf(in)
	switch len(images) {
	case 0: // which only code that never runs may do
		return ir.NewPoison(in.Typ)
	case 1:
		return b.apply(p, images[0], in.Typ, in.Args()[1:])
	}
	args := append([]ir.Value{b.convert(ir.OpPtrToInt, in.Args()[0], ir.I32)}, in.Args()[1:]...)
	return b.add(ir.NewCall(b.choice(p, images, in.Typ, args), args...))
}

// choice defines a function that picks an image by its number. The optimiser makes such choices
// when it joins branches that differ in little else.
func (b *binder) choice(p primitive, images []*argument, result *ir.Type, args []ir.Value) *ir.Function {
	defer func(outer []*ir.Inst) { b.list = outer }(b.list)
	b.choices++
	fn := b.module.AddFunction(fmt.Sprint("image.choice.", b.choices), b.types.Func(result, ir.TypesOf(args), false))
	fn.Linkage, fn.Conv = ir.Internal, ir.SPIRFunc
	pick := &ir.Inst{Op: ir.OpSwitch, Typ: ir.Void, Operands: []ir.Value{fn.Params[0]}}
	fn.Blocks = []*ir.Block{{Insts: []*ir.Inst{pick}}}
	for i, a := range images {
		b.list = nil
		if v := b.apply(p, a, result, fn.Args()[1:]); result == ir.Void {
			b.emit(ir.OpRet, ir.Void)
		} else {
			b.emit(ir.OpRet, ir.Void, v)
		}
		fn.Blocks = append(fn.Blocks, &ir.Block{Insts: b.list})
		if i > 0 { // the first is the default
			pick.Operands = append(pick.Operands, word(a.number))
		}
		pick.Operands = append(pick.Operands, fn.Blocks[i+1])
	}
	return fn
}

func (b *binder) apply(p primitive, a *argument, result *ir.Type, args []ir.Value) ir.Value {
	switch p.op {
	case spec.OpImageQueryOrder:
		return b.fact(a.Resource, shader.ChannelOrder)
	case spec.OpImageQueryFormat:
		return b.fact(a.Resource, shader.ChannelType)
	}
	op := shader.ImageOp{Op: p.op, View: a.view(p.channel, b.canExtend)}
	op.ExtendsSign = p.channel == mangle.Int && op.View.Channel != mangle.Int
	op.View.IsRead = op.View.IsRead || p.op == spec.OpImageRead
	op.View.IsWritten = op.View.IsWritten || p.op == spec.OpImageWrite
	if b.declared[op] == nil {
		fn := b.module.AddFunction(fmt.Sprintf("%s.%d%s", p.op, a.number, p.channel), b.types.Func(result, ir.TypesOf(args), false))
		b.declared[op], b.program.ImageOps[fn] = fn, op
	}
	return b.add(ir.NewCall(b.declared[op], args...))
}

// fact loads what only the host knows.
func (b *binder) fact(of *shader.Resource, which shader.Fact) ir.Value {
	return b.emit(ir.OpLoad, ir.I32, b.program.Fact(of, which))
}
