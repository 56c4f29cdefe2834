package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

type builtin = builtins.Overload

// builtin returns the built-in function that a declaration stands for, or nil.
func (w *writer) builtin(fn *ir.Function) *builtin {
	b, known := w.builtins[fn]
	if !known {
		if overload, ok := builtins.Recognize(fn.Name); ok && len(fn.Blocks) == 0 {
			b = &overload
		}
		w.builtins[fn] = b
	}
	return b
}

func (f *function) callBuiltin(b *builtin, in *ir.Inst) value {
	if b.Form == builtins.Untranslated {
		f.refuse("calls %s, and tricc does not translate %s to SPIR-V", builtins.SourceName(in.Callee().Name), b.Name)
	}
	if !b.Takes(len(in.Args())) {
		f.refuse("calls %s with %d arguments", builtins.SourceName(in.Callee().Name), len(in.Args()))
	}
	if f.Vulkan != nil {
		return f.callBuiltinOfVulkan(b, in)
	}
	switch b.Form {
	case builtins.AsyncCopy:
		return f.asyncCopy(b, in)
	case builtins.LegacyAtomic, builtins.Atomic:
		return f.atomicFunction(b, in)
	}
	t, args := in.Typ, f.arguments(b, in.Args())
	switch b.Form {
	case builtins.Extended:
		for i := range args {
			if args[i].typ.Kind != ir.PointerKind {
				args[i] = f.splat(args[i], t)
			}
		}
		return f.extended(spec.OpenCLOp(b.Code), t, args)
	case builtins.VectorMemory:
		return f.vectorMemory(b, t, args)
	case builtins.Printf:
		return f.extended(spec.OpenCLPrintf, t, xslices.Map(args, f.plain))
	case builtins.Variable:
		return f.workItem(spec.BuiltIn(b.Code), t, args)
	case builtins.Relation:
		// True is 1 for a scalar, and all ones in a lane of a vector.
		return f.resize(f.op(spec.Op(b.Code), f.withBits(t, 1), args...), t.Scalar().Bits, t.Kind == ir.VectorKind)
	case builtins.SignTest:
		negative := f.is(args[0], ir.SLT, 0)
		if negative.typ.Kind == ir.VectorKind {
			negative = f.op(spec.Op(b.Code), ir.I1, negative)
		}
		return f.resize(negative, t.Bits, false)
	case builtins.Dot:
		if args[0].typ == t {
			return f.binary(ir.OpFMul, args[0], args[1])
		}
		return f.op(spec.OpDot, t, args...)
	case builtins.Conversion:
		return f.convert(b.ConversionFrom(f.formatOf(args[0].typ, b.Class == builtins.Signed)), args[0], t)
	case builtins.Barrier, builtins.Fence:
		f.barrier(b, args)
		return value{}
	case builtins.Group:
		return f.group(b, t, args)
	case builtins.NonUniform:
		return f.nonUniform(b, t, args)
	case builtins.IntelShuffle, builtins.IntelBlock, builtins.BitField:
		return f.onArguments(spec.Op(b.Code), t, args)
	case builtins.IntegerDot:
		return f.integerDot(b, t, args)
	case builtins.Clock:
		return f.op(spec.OpReadClockKHR, t, f.word(uint32(b.Code)))
	case builtins.Image, builtins.ImageSize:
		return f.image(b, t, args)
	case builtins.Sampler:
		return f.sampler(t, args[0])
	case builtins.AddressSpace:
		return f.genericPointer(spec.Op(b.Code), t, args[0])
	}
	return f.specConstant(t, args[0], args[1])
}

// arguments returns a call's arguments, with each pointer leading to the type in the function's name.
func (f *function) arguments(b *builtin, list []ir.Value) []value {
	args := f.operands(list)
	for i, param := range b.Types {
		if param.Pointer {
			args[i] = f.pointing(args[i], f.typeFor(param.Pointee()))
		}
	}
	return args
}

// typeFor returns LLVM's type for one in a mangled name, or nil for void.
func (w *writer) typeFor(t mangle.Type) *ir.Type {
	if t.Base.Bits() == 0 {
		return builtins.HandleType(w.types, t.Base)
	}
	return w.types.Shaped(w.scalarOf(builtins.FormatOf(t.Base)), max(t.Lanes, 1))
}

func (f *function) vectorMemory(b *builtin, t *ir.Type, args []value) value {
	var literals []uint32
	if mode, rounds := b.RoundingMode(); rounds {
		literals = []uint32{uint32(mode)}
	} else if t.Kind == ir.VectorKind {
		literals = []uint32{uint32(b.Lanes)}
	}
	return f.extended(spec.OpenCLOp(b.Code), t, args, literals...)
}

// workItem reads a built-in variable. A dimension beyond the third has a size of 1, and ids of 0.
func (f *function) workItem(which spec.BuiltIn, t *ir.Type, args []value) value {
	if len(args) == 0 {
		return f.op(spec.OpLoad, t, f.variable(which, t))
	}
	dimension, beyond := args[0], f.number(t, builtins.BeyondLastDimension(which))
	n, known := dimension.integer()
	if known && uint64(n) >= dimensions {
		return beyond
	}
	vector := f.types.Vector(dimensions, t)
	all := f.op(spec.OpLoad, vector, f.variable(which, vector))
	if known {
		return f.member(all, int(n))
	}
	exists := f.is(dimension, ir.ULT, dimensions)
	return f.choose(exists, f.extractLane(all, f.choose(exists, dimension, f.number(dimension.typ, 0))), beyond)
}

func (w *writer) variable(which spec.BuiltIn, t *ir.Type) value {
	if w.variables[which] == 0 {
		id := w.Variable(spec.StorageClassInput, w.typeOf(t), 0)
		w.Decorate(id, spec.DecorationBuiltIn, uint32(which))
		w.Decorate(id, spec.DecorationConstant)
		// The decoration should be enough, but runtimes built on Khronos' translator go by this name.
		name := "__spirv_BuiltIn" + which.String()
		w.SetName(id, name)
		w.SetLinkage(id, name, spec.LinkageTypeImport)
		w.variables[which] = id
	}
	return value{id: w.variables[which]}
}

func (f *function) word(n uint32) value { return f.number(ir.I32, int64(n)) }

func (f *function) group(b *builtin, t *ir.Type, args []value) value {
	op, scope := spec.Op(b.Code), f.word(uint32(b.Scope))
	switch {
	case b.HasOperation():
		return f.op(op, t, scope, value{id: spirv.ID(b.Operation)}, args[0])
	case op != spec.OpGroupBroadcast:
		return f.resize(f.op(op, ir.I1, scope, f.is(args[0], ir.NE, 0)), t.Bits, false)
	case len(args) == 2:
		return f.op(op, t, scope, args[0], args[1])
	}
	return f.op(op, t, scope, args[0], f.op(spec.OpCompositeConstruct, f.types.Vector(len(args)-1, args[1].typ), args[1:]...))
}

func (f *function) asyncCopy(b *builtin, in *ir.Inst) value {
	scope, list := f.word(uint32(spec.ScopeWorkgroup)), in.Args()
	if spec.Op(b.Code) == spec.OpGroupWaitEvents {
		// Clang makes the pointer generic even in OpenCL 1.2.
		f.do(spec.OpGroupWaitEvents, append([]value{scope}, f.arguments(b, []ir.Value{list[0], uncast(list[1])})...)...)
		return value{}
	}
	args := f.arguments(b, list)
	if len(args) == 4 {
		args = slices.Insert(args, 3, f.number(f.size, 1))
	}
	return f.op(spec.OpGroupAsyncCopy, in.Typ, append([]value{scope}, args...)...)
}

func (f *function) genericPointer(op spec.Op, t *ir.Type, p value) value {
	if op == spec.OpGenericCastToPtrExplicit {
		return f.emit(op, value{typ: t, pointee: p.pointee}, []value{p}, uint32(f.class(t.Space)))
	}
	semantics, flags := f.op(op, ir.I32, p), f.word(0)
	for _, row := range builtins.FenceFlags {
		flags = f.binary(ir.OpOr, flags, f.ifAny(semantics, row.SPIRV, row.OpenCL))
	}
	return flags
}

// A specConstant is a value that the host may set when it builds the program.
type specConstant struct {
	value
	initial uint64
}

func (f *function) specConstant(t *ir.Type, number, initial value) value {
	n, known := number.integer()
	c := initial.known
	if !known || n < 0 || c == nil || c.Kind != ir.ConstInt && c.Kind != ir.ConstFloat || c.Typ != t || !slices.Contains(builtins.HintedTypes[:], t) && t != ir.I1 {
		f.refuse("calls %s with other than a constant id and a constant scalar of the result's type", builtins.SpecConstantName)
	}
	if earlier, ok := f.specConstants[uint32(n)]; ok {
		if earlier.typ != t || earlier.initial != c.Bits {
			f.refuse("gives specialisation constant %d another type or default than it has elsewhere; give each its own id", n)
		}
		return earlier.value
	}
	in := spirv.Inst{Op: spec.OpSpecConstant, Type: f.exactType(t), Operands: spirv.AppendNumber(nil, c.Bits, t.Bits, false)}
	if t == ir.I1 {
		in.Op, in.Operands = spec.OpSpecConstantFalse, nil
		if c.Bits != 0 {
			in.Op = spec.OpSpecConstantTrue
		}
	}
	v := value{id: f.Add(in), typ: t}
	f.Decorate(v.id, spec.DecorationSpecId, uint32(n))
	f.specConstants[uint32(n)] = specConstant{v, c.Bits}
	return v
}
