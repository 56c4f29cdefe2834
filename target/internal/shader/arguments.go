package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// constantSpace is that of portable IR.
const constantSpace = 2

// maxBlock is the range of a uniform buffer that every device allows.
const maxBlock = 16384

// An abi gives a module its interface to the host.
type abi struct {
	*Program
	*ir.Module
	layout reflection.Layout
	// hasAddresses is set if buffers are passed by address, and not by descriptor.
	hasAddresses bool
	// maxPushed is the size of the push constants.
	maxPushed int64
	// sets counts the descriptor sets so far. Hosts that were written for clspv count on their order: arguments, variables, printf.
	sets uint32
}

// A kernel is one whose arguments are being placed.
type kernel struct {
	*abi
	*reflection.Kernel
	fn           *ir.Function
	set          uint32
	bindings     uint32 // how many it has so far
	room         int64  // for its values and facts, among the push constants
	values       []*value
	pushed       *block
	blocks       []*block // the others
	replacements map[ir.Value]ir.Value
}

// A value is what the host writes into a block: an argument, a buffer's address, or a [Fact].
type value struct {
	// Either param or fact is set.
	param       *ir.Param
	fact        *ir.Global
	typ         *ir.Type
	size, align int64
	// told is where the host learns of its place, once it is put in a block.
	told   *reflection.Place
	block  *block
	offset int64
}

func (v *value) isIndirect() bool { return v.param != nil && copiedType(v.param) != nil }

// Arguments takes the parameters from each kernel, and gives it what the host supplies in their place. It does
// the same for dynamic shared memory, program-scope variables and the buffer of printf.
func (p *Program) Arguments(m *ir.Module, layout reflection.Layout) error {
	a := &abi{Program: p, Module: m, layout: layout, hasAddresses: m.Layout.PointerBits(Physical) == 64}
	a.maxPushed = int64(cmp.Or(layout.MaxPushConstants, reflection.DefaultMaxPushConstants)) &^ 3
	a.separateCallees()
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return g.Name == "llvm.used" || g.Name == "llvm.compiler.used" })
	users, functions := usersIn(m), m.Kernels()
	p.reflection.Kernels = xslices.Map(functions, describeKernel)
	if err := p.noteSpecIDs(m); err != nil {
		return err
	}
	data, err := a.gatherVariables(users)
	if err != nil {
		return err
	}
	kernels := make([]*kernel, len(functions))
	for i, fn := range functions {
		k := &kernel{abi: a, Kernel: &p.reflection.Kernels[i], fn: fn, room: a.maxPushed, replacements: map[ir.Value]ir.Value{}}
		if data != nil && a.hasAddresses && data.reaches[&fn.Symbol] {
			k.room = a.lastAddress()
		}
		k.set = xslices.Pick(layout.DistinctSets, uint32(i), 0)
		if err := k.placeArguments(); err != nil {
			return err
		}
		if kernels[i] = k; k.bindings > 0 {
			a.sets = k.set + 1
		}
	}
	a.bindDynamicShared(kernels, users)
	if err := a.bindVariables(data, kernels); err != nil {
		return err
	}
	for _, k := range kernels {
		if err := k.readArguments(); err != nil {
			return err
		}
	}
	a.bindPrintf(kernels, users)
	return nil
}

func describeKernel(fn *ir.Function) reflection.Kernel {
	k := reflection.Kernel{Name: fn.Name, Arguments: make([]reflection.Argument, len(fn.Params))}
	if size := fn.Meta.Get("reqd_work_group_size").Ints(); len(size) == 3 {
		k.WorkGroupSize = [3]uint32(xslices.Convert[uint32](size))
	}
	if size := fn.Meta.Get("intel_reqd_sub_group_size").Ints(); len(size) == 1 {
		k.SubGroupSize = uint32(size[0])
	}
	return k
}

// separateCallees gives the body of a kernel that is still called to a plain function. All with pointers were inlined.
func (a *abi) separateCallees() {
	var calls []*ir.Inst
	for _, call := range a.Calls() {
		if callee := call.Callee(); callee != nil && callee.IsKernel() && callee.Blocks != nil {
			calls = append(calls, call)
		}
	}
	twins := map[*ir.Function]*ir.Function{}
	for _, call := range calls {
		fn := call.Callee()
		if twins[fn] == nil {
			twins[fn] = a.Split(fn, fn.Name+".body")
		}
		call.Operands[0], call.Call.Conv = twins[fn], twins[fn].Conv
	}
}

func (k *kernel) refuse(param *ir.Param, why error) error {
	i := slices.Index(k.fn.Params, param)
	return fmt.Errorf("argument %s of kernel %s %w", cmp.Or(k.Arguments[i].Name, strconv.Itoa(i)), builtins.SourceName(k.Name), why)
}

func (k *kernel) newBinding(in reflection.Storage) reflection.Place {
	k.bindings++
	return reflection.Place{In: in, Set: k.set, Binding: k.bindings - 1}
}

func (k *kernel) newBlock(in reflection.Storage) *block {
	k.blocks = append(k.blocks, newBlock(k.newBinding(in)))
	return k.blocks[len(k.blocks)-1]
}

// placeArguments binds descriptors in the order of the arguments, and one for all values last.
func (k *kernel) placeArguments() error {
	storage := cmp.Or(k.layout.Values, xslices.Pick(k.hasAddresses, reflection.PushConstant, reflection.StorageBuffer))
	if k.layout.Apart && storage == reflection.PushConstant {
		storage = reflection.UniformBuffer
	}
	var facts [factCount][]*value
	var clustered []*value
	for i, param := range k.fn.Params {
		a := &k.Arguments[i]
		a.Source = sourceOf(k.fn, i)
		isBuffer := param.Typ.Kind == ir.PointerKind && copiedType(param) == nil
		switch r := k.handles[param]; {
		case r != nil:
			*a = *r.Argument
			a.Place = k.newBinding(a.Place.In)
			r.Set, r.Binding = a.Place.Set, a.Place.Binding
			for f, g := range r.facts {
				if g != nil {
					facts[f] = append(facts[f], &value{fact: g, typ: ir.I32, size: 4, align: 4, told: Fact(f).placeIn(a)})
				}
			}
		case param.Typ.Kind == ir.TargetKind:
			return k.refuse(param, fmt.Errorf("belongs to %s, which Vulkan lacks; pass a buffer", builtins.ConstructOfHandle(param.Typ.Name)))
		case isBuffer && param.Typ.Space == Workgroup:
			length := &Length{SpecID: k.specIDs.next(), Unit: k.pointeeSize(i)}
			a.Kind, a.SpecID, a.ElementSize = reflection.Local, length.SpecID, uint32(length.Unit)
			k.passVariable(i, Workgroup, &Resource{Length: length, Restrict: true})
		case isBuffer && !k.hasAddresses:
			a.Kind, a.Place = reflection.Buffer, k.newBinding(reflection.StorageBuffer)
			// The source's "const" would not do: it may be cast away.
			r := &Resource{Set: k.set, Binding: a.Place.Binding, Restrict: param.Attrs.Has("noalias")}
			r.ReadOnly = param.Typ.Space == constantSpace || param.Attrs.Has("readonly") || param.Attrs.Has("readnone")
			r.Constant = param.Typ.Space == constantSpace || r.ReadOnly && r.Restrict
			k.passVariable(i, StorageBuffer, r)
		default:
			a.Kind = xslices.Pick(isBuffer, reflection.Address, reflection.Value)
			v := &value{param: param, typ: cmp.Or(copiedType(param), param.Typ), told: &a.Place}
			v.size, v.align = k.Layout.Size(v.typ), k.Layout.Align(v.typ)
			if v.isIndirect() {
				v.align = cmp.Or(param.Attrs.Int("align"), v.align)
			}
			if k.values = append(k.values, v); k.layout.Apart {
				v.put(k.newBlock(storage), 0)
			} else {
				clustered = append(clustered, v)
			}
		}
	}
	return k.cluster(clustered, slices.Concat(facts[:]...), storage)
}

// cluster lays values out as one struct. Those that are no push constants lie at the same offsets in a buffer,
// so a host may fill both from one copy. Facts follow the values that are pushed.
func (k *kernel) cluster(values, facts []*value, storage reflection.Storage) error {
	k.pushed = newBlock(reflection.Place{In: reflection.PushConstant})
	var rest *block
	buffer := func(in reflection.Storage) *block {
		if rest == nil || rest.place.In != in {
			rest = k.newBlock(in)
		}
		return rest
	}
	end := int64(0)
	for _, v := range values {
		offset := roundUp(end, v.align)
		switch end = offset + v.size; {
		case storage != reflection.PushConstant:
			v.put(buffer(storage), offset)
		case end <= k.room-4*int64(len(facts)):
			v.put(k.pushed, offset)
		default:
			v.put(buffer(reflection.UniformBuffer), offset)
		}
	}
	for _, v := range facts {
		b := k.pushed
		if roundUp(b.size, 4)+v.size > k.room {
			b = buffer(reflection.UniformBuffer)
		}
		v.put(b, roundUp(b.size, 4))
	}
	k.values = append(k.values, facts...)
	if slices.ContainsFunc(k.Arguments, func(a reflection.Argument) bool { return a.SamplerMask.In == reflection.UniformBuffer }) {
		return fmt.Errorf("kernel %s takes more samplers than its push constants have room for, at 4 bytes each; define some in the source, or raise -max-pushconstant-size=", builtins.SourceName(k.Name))
	}
	if slices.ContainsFunc(k.blocks, func(b *block) bool { return b.size > maxBlock }) {
		return fmt.Errorf("the arguments of kernel %s take more than the %d bytes that every device allows; pass the large ones in a buffer", builtins.SourceName(k.Name), maxBlock)
	}
	return nil
}

func (v *value) put(b *block, offset int64) {
	v.block, v.offset, *v.told = b, offset, b.add(v.typ, offset, v.size)
}

// pointeeSize returns the size of what a parameter points to in the source, or 1 if that is no number or vector.
func (k *kernel) pointeeSize(i int) int64 {
	name, _ := strings.CutSuffix(k.fn.Meta.Get("kernel_arg_base_type").Text(i), "*")
	scalar, lanes, ok := builtins.ParseTypeName(name)
	if !ok {
		return 1
	}
	return k.Layout.Size(k.Types.Shaped(k.Types.Int(scalar.Bits), lanes))
}

// passVariable replaces a parameter with the address of some memory that has no type yet.
func (k *kernel) passVariable(i, space int, r *Resource) {
	param := k.fn.Params[i]
	g := k.supply(k.Module, variableName(k.fn, i), k.Types.Array(0, ir.I8), space, r)
	g.Align, k.replacements[param] = param.Attrs.Int("align"), addressAs(g, param.Typ)
}

func addressAs(g *ir.Global, t *ir.Type) ir.Value {
	if g.Typ == t {
		return g
	}
	return ir.NewExpr(ir.NewCast(ir.OpAddrSpaceCast, g, t))
}

// bindDynamicShared makes a last argument of CUDA's extern __shared__ arrays, which all have one address.
func (a *abi) bindDynamicShared(kernels []*kernel, u users) {
	arrays := slices.DeleteFunc(slices.Clone(a.Globals), func(g *ir.Global) bool {
		return g.Typ.Space != Workgroup || g.Init != nil || a.Variables[g] != nil || a.Layout.Size(g.Elem) != 0
	})
	if len(arrays) == 0 {
		return
	}
	length := &Length{SpecID: a.specIDs.next(), Unit: 1}
	shared := a.supply(a.Module, "__tricc_dynamic_shared", a.Types.Array(0, ir.I8), Workgroup, &Resource{Length: length, Restrict: true})
	replacements, reaches := map[ir.Value]ir.Value{}, u.of(symbolsOf(arrays)...)
	for _, g := range arrays {
		replacements[g], shared.Align = shared, max(shared.Align, g.Align, a.Layout.Align(g.Elem))
	}
	a.ReplaceSymbols(replacements)
	for _, k := range kernels {
		if reaches[&k.fn.Symbol] {
			k.Arguments = append(k.Arguments, reflection.Argument{
				Kind: reflection.Local, SpecID: length.SpecID, ElementSize: 1,
				Source: reflection.Source{Name: reflection.DynamicShared, Type: "char*", AddressSpace: "local"},
			})
		}
	}
}

// readArguments takes the parameters away. The blocks must be complete.
func (k *kernel) readArguments() error {
	k.declare(k.Module, k.pushed, k.Name+".push_constants")
	for _, b := range k.blocks {
		k.declare(k.Module, b, k.Name+".values."+strconv.Itoa(int(b.place.Binding)))
	}
	isUsed := map[ir.Value]bool{}
	for in := range k.fn.Instructions() {
		for _, operand := range in.Operands {
			if param, ok := operand.(*ir.Param); ok {
				isUsed[param] = true
			}
		}
	}
	entry := &code{Module: k.Module}
	if err := k.readStructs(entry); err != nil {
		return err
	}
	for _, v := range k.values {
		switch {
		case v.fact != nil:
			entry.store(entry.read(v.block, v.typ, v.offset), v.fact)
		case !isUsed[v.param] || v.isIndirect():
		case !k.hasAddresses && hasPointer(v.typ):
			return k.refuse(v.param, errHeldPointer)
		default:
			k.replacements[v.param] = entry.read(v.block, v.typ, v.offset)
		}
	}
	for _, param := range k.fn.Params {
		if k.replacements[param] == nil { // only debug information can name it
			k.replacements[param] = ir.NewPoison(param.Typ)
		}
	}
	k.fn.ReplaceUses(k.replacements)
	k.fn.Prepend(entry.list)
	k.fn.Params, k.fn.Sig = nil, k.Types.Func(ir.Void, nil, false)
	return nil
}
