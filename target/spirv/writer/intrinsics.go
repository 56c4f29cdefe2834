package writer

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// intrinsicName returns "sadd.sat" for llvm.sadd.sat.v4i32.
func intrinsicName(fn *ir.Function) string {
	parts := strings.Split(fn.Name, ".")[1:]
	isType := func(part string) bool {
		return len(part) > 1 && strings.IndexByte("ifvpa", part[0]) >= 0 && '0' <= part[1] && part[1] <= '9'
	}
	if end := slices.IndexFunc(parts, isType); end >= 0 {
		parts = parts[:end]
	}
	return strings.Join(parts, ".")
}

// hints start the names of the intrinsics that only inform an optimiser or a debugger.
var hints = [...]string{
	"dbg.", "lifetime.", "invariant.", "assume", "experimental.noalias.", "donothing", "sideeffect",
	"prefetch", "var.annotation", "fake.use", "stacksave", "stackrestore", "debugtrap",
}

// identities return their first argument.
var identities = [...]string{
	"expect", "expect.with.probability", "annotation", "ptr.annotation", "ssa.copy", "arithmetic.fence",
	"launder.invariant.group", "strip.invariant.group",
}

func (f *function) intrinsic(in *ir.Inst) value {
	name := intrinsicName(in.Callee())
	switch {
	case slices.ContainsFunc(hints[:], func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		if in.Typ == ir.Void {
			return value{}
		}
		return f.value(ir.NewZero(in.Typ))
	case slices.Contains(identities[:], name):
		return f.value(in.Args()[0])
	case name == "is.constant":
		return f.number(in.Typ, 0)
	case name == "objectsize":
		// The size is not known, which is 0 if the least is asked for, and else all ones.
		return f.resize(f.not(f.value(in.Args()[1])), in.Typ.Bits, true)
	case slices.ContainsFunc(in.Args(), func(arg ir.Value) bool { return arg.Type() == ir.Metadata }):
		f.refuse("calls llvm.%s, which tricc does not translate to SPIR-V", name)
	case f.Vulkan != nil && (strings.HasPrefix(name, "mem") || name == "frexp" || name == "modf"):
		f.refuse(notLogical, "a call of llvm."+name)
	case name == "memcpy", name == "memcpy.inline":
		f.copyMemory(f.transfer(in))
		return value{}
	case name == "memmove":
		f.moveMemory(f.transfer(in))
		return value{}
	case name == "memset", name == "memset.inline":
		f.setMemory(f.transfer(in))
		return value{}
	}
	args := f.operands(in.Args())
	if operation, ok := strings.CutPrefix(name, "vector.reduce."); ok {
		return f.reduce(operation, args)
	}
	if operation, ok := strings.CutSuffix(name, ".with.overflow"); ok {
		result, overflowed := f.overflowing(operation, args[0], args[1])
		return f.op(spec.OpCompositeConstruct, in.Typ, result, overflowed)
	}
	switch {
	case name == "ptrmask" && in.Typ.Kind == ir.PointerKind:
		return f.cast(ir.OpIntToPtr, f.binary(ir.OpAnd, f.address(args[0]), args[1]), in.Typ)
	case name == "convert.from.fp16":
		return f.cast(ir.OpFPExt, f.bitcast(args[0], ir.Half), in.Typ)
	case name == "convert.to.fp16":
		return f.bitcast(f.cast(ir.OpFPTrunc, args[0], ir.Half), in.Typ)
	case name == "sincos", name == "sincospi":
		suffix := strings.TrimPrefix(name, "sincos")
		return f.build(in.Typ, func(i int) value { return f.elementwise([...]string{"sin", "cos"}[i]+suffix, args[0].typ, args) })
	case name == "frexp", name == "modf":
		return f.build(in.Typ, func(i int) value {
			return f.lanewise(in.Typ.Member(i), args, func(t *ir.Type, x []value) value { return f.partOf(name, x[0], i, t) })
		})
	}
	return f.elementwise(name, in.Typ, args)
}

// partOf returns a result of frexp or modf, of which the second comes through a pointer.
func (f *function) partOf(name string, x value, i int, t *ir.Type) value {
	op, second := spec.OpenCLModf, x.typ
	if name == "frexp" {
		op, second = spec.OpenCLFrexp, f.withBits(x.typ, 32)
	}
	place := f.local(second, 0)
	if first := f.extended(op, x.typ, []value{x, place}); i == 0 {
		return first
	}
	return f.resize(f.load(place, second, access{}), t.Scalar().Bits, true)
}

// exponent returns the int that is nearest to an integer.
func (f *function) exponent(n value) value {
	if n.typ.Scalar().Bits > 32 {
		n = f.elementwise("smin", n.typ, []value{n, f.number(n.typ, math.MaxInt32)})
		n = f.elementwise("smax", n.typ, []value{n, f.number(n.typ, math.MinInt32)})
	}
	return f.resize(n, 32, true)
}

// elementwise translates the intrinsics that treat each lane alike.
func (f *function) elementwise(name string, t *ir.Type, args []value) value {
	return f.lanewise(t, args, func(t *ir.Type, args []value) value {
		var result value
		if len(args) > 0 && isFloat(args[0].typ) {
			result = f.floatIntrinsic(name, t, args)
		} else if len(args) > 0 && args[0].typ.Scalar().Kind == ir.IntKind {
			result = f.integerIntrinsic(name, t, args)
		}
		if result.id == 0 {
			f.refuse("calls llvm.%s, which tricc does not translate to SPIR-V", name)
		}
		return result
	})
}

func (f *function) floatIntrinsic(name string, t *ir.Type, args []value) value {
	x := args[0]
	switch name {
	case "lround", "llround", "lrint", "llrint":
		return f.cast(ir.OpFPToSI, f.floatIntrinsic(strings.TrimLeft(name, "l"), x.typ, args), t)
	case "fptosi.sat", "fptoui.sat":
		return f.saturateFloat(x, t, name == "fptosi.sat")
	case "canonicalize":
		return f.binary(ir.OpFMul, x, f.cast(ir.OpUIToFP, f.number(f.withBits(t, 32), 1), t))
	case "minimum", "maximum":
		return f.extremum(name == "minimum", x, args[1])
	case "is.fpclass":
		classes, _ := args[1].integer()
		return f.isInClass(x, classes)
	}
	if f.Vulkan != nil {
		return f.mathsOfVulkan(name, t, args)
	}
	if op, ok := builtins.ForIntrinsic(name); ok {
		return f.extended(op, t, args)
	}
	switch name {
	case "ldexp":
		return f.extended(spec.OpenCLLdexp, t, []value{x, f.exponent(args[1])})
	case "powi":
		return f.extended(spec.OpenCLPown, t, []value{x, f.splat(f.resize(args[1], 32, true), t)})
	}
	return value{}
}

// extremum is IEEE 754's minimum or maximum, which keep a NaN and tell the zeros apart.
func (f *function) extremum(least bool, a, b value) value {
	wins, zeros := ir.FOGT, ir.OpAnd
	if least {
		wins, zeros = ir.FOLT, ir.OpOr
	}
	integers := f.withBits(a.typ, a.typ.Scalar().Bits)
	equal := f.bitcast(f.binary(zeros, f.bitcast(a, integers), f.bitcast(b, integers)), a.typ)
	ordered := f.choose(f.compare(ir.FOEQ, a, b), equal, f.choose(f.compare(wins, a, b), a, b))
	return f.choose(f.compare(ir.FUNO, a, b), f.binary(ir.OpFAdd, a, b), ordered)
}

// isInClass tests a float against LLVM's mask of classes. Each class is a range of magnitudes.
func (f *function) isInClass(x value, classes int64) value {
	format := f.formatOf(x.typ, false)
	bits := f.bitcast(x, f.withBits(x.typ, format.Bits))
	normal := int64(1) << format.FractionBits()
	top := int64(format.SignBit() - 1)
	infinity := top &^ (normal - 1)
	quiet := infinity + normal/2
	magnitude, negative := f.binary(ir.OpAnd, bits, f.number(bits.typ, top)), f.is(bits, ir.SLT, 0)
	result := f.number(negative.typ, 0)
	for _, class := range [...]struct{ ifNegative, ifPositive, least, greatest int64 }{
		{1 << 0, 1 << 0, infinity + 1, quiet - 1},
		{1 << 1, 1 << 1, quiet, top},
		{1 << 2, 1 << 9, infinity, infinity},
		{1 << 3, 1 << 8, normal, infinity - 1},
		{1 << 4, 1 << 7, 1, normal - 1},
		{1 << 5, 1 << 6, 0, 0},
	} {
		ifNegative, ifPositive := classes&class.ifNegative != 0, classes&class.ifPositive != 0
		if !ifNegative && !ifPositive {
			continue
		}
		inside := f.is(f.binary(ir.OpSub, magnitude, f.number(bits.typ, class.least)), ir.ULE, class.greatest-class.least)
		if !ifPositive {
			inside = f.binary(ir.OpAnd, inside, negative)
		} else if !ifNegative {
			inside = f.binary(ir.OpAnd, inside, f.not(negative))
		}
		result = f.binary(ir.OpOr, result, inside)
	}
	return result
}

// combine applies an operation by the name that it has in a reduction or an atomicrmw.
func (f *function) combine(operation string, a, b value) value {
	for op := ir.OpAdd; op.IsBinary(); op++ {
		if op.String() == operation {
			return f.binary(op, a, b)
		}
	}
	if operation == "fmax" || operation == "fmin" {
		operation += "num"
	}
	return f.elementwise(strings.TrimPrefix(operation, "f"), a.typ, []value{a, b})
}

// reduce folds a vector from its first lane on, after the start value that floats have.
func (f *function) reduce(operation string, args []value) value {
	vector := args[len(args)-1]
	result := f.member(vector, 0)
	if len(args) > 1 {
		result = f.combine(operation, args[0], result)
	}
	for i := 1; i < f.members(vector.typ); i++ {
		result = f.combine(operation, result, f.member(vector, i))
	}
	return result
}
