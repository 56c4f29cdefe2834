package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// lowerExtensions says the functions of some extensions in plain IR, and in Khronos' shuffles. No device library
// has them, and few runtimes take their instructions, so SPIR-V keeps only those that the user has asked for.
func (m module) lowerExtensions() error {
	m.lowerIntelBallots()
	found := m.findBuiltins(func(o builtins.Overload) bool {
		if m.Target.Family == target.SPIRV {
			return o.Extension() != "" && !slices.Contains(m.AskedExtensions, o.Extension())
		}
		return o.Extension() != "" || o.Form == builtins.Clock && m.hasSupplement() && m.Target.Family != target.Vulkan
	})
	for _, fn := range m.Functions {
		if o, ok := found[fn]; ok && o.Form == builtins.IntelBlock && !o.Types[0].Pointer {
			return fmt.Errorf("%s calls %s on an image, whose raw bytes only Intel's devices reach; use a buffer, or build SPIR-V with -cl-ext=+%s",
				m.user(fn), o.Name, builtins.IntelSubGroups)
		}
	}
	updaters := map[string]*ir.Function{}
	m.replaceCalls(found, func(b builder, o builtins.Overload, in *ir.Inst) ir.Value {
		switch args := in.Args(); o.Form {
		case builtins.BitField:
			return b.lanewise(in.Typ, args, func(scalars []ir.Value) ir.Value { return b.bitField(spec.Op(o.Code), scalars) })
		case builtins.IntegerDot:
			return b.integerDot(o, args)
		case builtins.Atomic, builtins.LegacyAtomic:
			return b.floatAtomic(o, args, updaters)
		case builtins.IntelShuffle:
			return b.intelShuffle(o, args)
		case builtins.IntelBlock:
			return b.intelBlock(in.Typ, args)
		case builtins.Clock:
			counter := xslices.Pick(spec.Scope(o.Code) == spec.ScopeDevice, "__tricc_device_clock", "__tricc_local_clock")
			return b.convert(ir.OpBitCast, b.call(counter, ir.I64), in.Typ)
		default:
			return b.rotate(o, args)
		}
	})
	return nil
}

func (m module) hasSupplement() bool {
	return len(m.Libraries) > 0 && m.Target.Triple.OS != triples.Mesa3D && m.Target.Family != target.SPIRV
}

// findBuiltins returns some of the built-in functions that a module declares.
func (m module) findBuiltins(wanted func(builtins.Overload) bool) map[*ir.Function]builtins.Overload {
	found := map[*ir.Function]builtins.Overload{}
	for _, fn := range m.declarations() {
		if o, ok := builtins.Recognize(fn.Name); ok && (len(o.Types) == len(fn.Params) || o.Form == builtins.AddressSpace) && wanted(o) {
			found[fn] = o
		}
	}
	return found
}

// replaceCalls is [module.expand] for the calls of some functions, which it drops if none is left.
func (m module) replaceCalls(found map[*ir.Function]builtins.Overload, replace func(builder, builtins.Overload, *ir.Inst) ir.Value) {
	if len(found) == 0 {
		return
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if o, ok := found[in.Callee()]; ok {
			return replace(b, o, in)
		}
		return nil
	})
	m.dropUnused(func(v ir.Value) bool {
		fn, _ := v.(*ir.Function)
		return found[fn].Form != 0
	})
}

func (b builder) bitField(op spec.Op, args []ir.Value) ir.Value {
	base, bits := args[0], args[0].Type().Bits
	if op == spec.OpBitReverse {
		return b.intrinsic("bitreverse", base)
	}
	offset, count := b.resize(args[len(args)-2], bits, false), b.resize(args[len(args)-1], bits, false)
	// An empty field would need a shift by the whole width.
	isEmpty, spare := b.is(count, ir.EQ, 0), b.apply(ir.OpSub, like(base, bits), count)
	if op == spec.OpBitFieldInsert {
		mask := b.apply(ir.OpShl, b.apply(ir.OpLShr, like(base, -1), spare), offset)
		changes := b.apply(ir.OpAnd, b.apply(ir.OpXor, base, b.apply(ir.OpShl, args[1], offset)), mask)
		return b.either(isEmpty, base, b.apply(ir.OpXor, base, changes))
	}
	atTop := b.apply(ir.OpShl, base, b.apply(ir.OpSub, spare, offset))
	return b.either(isEmpty, like(base, 0), b.apply(xslices.Pick(op == spec.OpBitFieldSExtract, ir.OpAShr, ir.OpLShr), atTop, spare))
}

func (b builder) integerDot(o builtins.Overload, args []ir.Value) ir.Value {
	x, y, signs := b.convert(ir.OpBitCast, args[0], ir.I32), b.convert(ir.OpBitCast, args[1], ir.I32), o.Signs
	if signs[1] && !signs[0] {
		x, y, signs = y, x, [2]bool{true, false}
	}
	letter := func(i int) string { return xslices.Pick(signs[i], "s", "u") }
	var sum ir.Value = i32(0)
	switch {
	case b.Target.Family == target.Vulkan && slices.Contains(b.AskedExtensions, builtins.DotProducts):
		operands := slices.Concat([]ir.Value{x, y}, args[2:], []ir.Value{i32(int(spec.PackedVectorFormatPackedVectorFormat4x8Bit))})
		return spelling{builder: b}.instruction(spec.Op(o.Code), ir.I32, pureAttributes(), operands...)
	case b.Target.Family == target.NVPTX && b.Target.Processor.Capability() >= 61:
		sum = b.assembly(fmt.Sprintf("dp4a.%s32.%s32 $0, $1, $2, 0; %s", letter(0), letter(1), ownAssembly), "=r,r,r", ir.I32, x, y)
	case b.Target.Family == target.AMDGPU && b.hasSupplement():
		sum = b.call("__tricc_dot_"+letter(0)+letter(1), ir.I32, x, y)
	default:
		for i := range 4 {
			byteOf := func(v ir.Value, signed bool) ir.Value {
				return b.resize(b.resize(b.with(ir.OpLShr, v, 8*i), 8, false), 32, signed)
			}
			sum = b.apply(ir.OpAdd, sum, b.apply(ir.OpMul, byteOf(x, signs[0]), byteOf(y, signs[1])))
		}
	}
	if len(args) == 2 {
		return sum
	}
	return b.intrinsic(letter(0)+"add.sat", sum, args[2])
}

// shuffle moves each lane of a value, as Khronos' function takes only scalars.
func (b builder) shuffle(base mangle.Base, v, from ir.Value) ir.Value {
	return b.eachLane(v, func(x ir.Value) ir.Value {
		return b.callOpenCL("sub_group_shuffle", x.Type(), []mangle.Base{base, mangle.UInt}, x, from)
	})
}

func (b builder) rotate(o builtins.Overload, args []ir.Value) ir.Value {
	id := b.query("get_sub_group_local_id")
	if len(args) == 3 {
		within := b.with(ir.OpAdd, args[2], -1)
		changes := b.apply(ir.OpAnd, b.apply(ir.OpXor, id, b.apply(ir.OpAdd, id, args[1])), within)
		return b.shuffle(o.Types[0].Base, args[0], b.apply(ir.OpXor, id, changes))
	}
	// The size is no power of two in some small work-groups, and the distance may be negative.
	size := b.query("get_max_sub_group_size")
	distance := b.apply(ir.OpAdd, b.apply(ir.OpSRem, args[1], size), size)
	return b.shuffle(o.Types[0].Base, args[0], b.apply(ir.OpURem, b.apply(ir.OpAdd, id, distance), size))
}

func (b builder) intelShuffle(o builtins.Overload, args []ir.Value) ir.Value {
	op, base := spec.Op(o.Code), o.Types[0].Base
	if op == spec.OpSubgroupShuffleINTEL {
		return b.shuffle(base, args[0], args[1])
	}
	id := b.query("get_sub_group_local_id")
	if op == spec.OpSubgroupShuffleXorINTEL {
		return b.shuffle(base, args[0], b.apply(ir.OpXor, id, args[1]))
	}
	// The two values stand end to end, and a shuffle up starts in the second.
	size, distance := b.query("get_max_sub_group_size"), args[2]
	if op == spec.OpSubgroupShuffleUpINTEL {
		distance = b.apply(ir.OpSub, size, distance)
	}
	index := b.apply(ir.OpAdd, id, distance)
	inFirst := b.compare(ir.OpICmp, ir.ULT, index, size)
	from := b.either(inFirst, index, b.apply(ir.OpSub, index, size))
	return b.either(inFirst, b.shuffle(base, args[0], from), b.shuffle(base, args[1], from))
}

// lowerIntelBallots is for a function that Intel's compilers have, and that sources declare themselves.
// Its result has 32 bits, so a kernel that calls it gets sub-groups of no more.
func (m module) lowerIntelBallots() {
	const bits = 32
	i := slices.IndexFunc(m.Functions, func(fn *ir.Function) bool { return fn.Name == "intel_sub_group_ballot" && fn.Blocks == nil })
	if i < 0 || m.Functions[i].Sig != m.Types.Func(ir.I32, []*ir.Type{ir.I1}, false) {
		return
	}
	b := builder{module: m, fn: m.Functions[i]}.newBlock()
	all := b.callOpenCL("sub_group_ballot", m.Types.Vector(4, ir.I32), []mangle.Base{mangle.Int}, b.resize(b.fn.Params[0], 32, false))
	b.emit(ir.OpRet, ir.Void, b.emit(ir.OpExtractElement, ir.I32, all, i32(0)))
	b.fn.Linkage, b.fn.Visibility, b.fn.Meta = ir.Internal, "", nil
	callers := m.usersOfSymbols().Reach([]*ir.Symbol{&b.fn.Symbol})
	for _, kernel := range m.Kernels() {
		if callers[&kernel.Symbol] != nil && requiredSize(kernel) == 0 && m.waveSize() > bits {
			kernel.Meta = append(kernel.Meta, ir.Attachment{Kind: sizeMetadata, Node: ir.NewTuple(i32(bits))})
		}
	}
}

// intelBlock reads or writes a row of memory for each lane of a vector, and each work-item has a column.
func (b builder) intelBlock(result *ir.Type, args []ir.Value) ir.Value {
	id, size := b.query("get_sub_group_local_id"), b.query("get_max_sub_group_size")
	row := 0
	address := func(t *ir.Type) ir.Value {
		index := b.apply(ir.OpAdd, id, b.with(ir.OpMul, size, row))
		row++
		return b.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: args[0].Type(), Elem: t, Operands: []ir.Value{args[0], index}})
	}
	if len(args) == 1 {
		return b.lanewise(result, nil, func([]ir.Value) ir.Value { return b.emit(ir.OpLoad, result.Scalar(), address(result.Scalar())) })
	}
	return b.eachLane(args[1], func(x ir.Value) ir.Value {
		b.store(x, address(x.Type()), 0)
		return x
	})
}
