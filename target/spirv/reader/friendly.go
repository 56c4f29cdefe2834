package reader

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Friendly is for tricc's own passes. It rewrites "SPIR-V-friendly" IR, which has SPIR-V's instructions as
// calls such as __spirv_ControlBarrier, and its built-in variables as functions or variables.
// Each call is made into its instruction, and that is read like any other.
type Friendly struct {
	// Target is the one that the IR is for.
	Target target.Target
	// Lenient leaves the calls that cannot be translated, for IR that has yet to be linked and to lose its dead code.
	Lenient bool
}

// Lower changes a module so that it calls OpenCL C's built-in functions.
func (o Friendly) Lower(m *ir.Module) (err error) {
	l := friendly{Friendly: o, calls: map[*ir.Function]friendlyName{}, variables: map[*ir.Global]spec.BuiltIn{}}
	for _, fn := range m.Functions {
		name, ok := parseFriendly(fn.Name)
		if !ok && !o.Lenient { // until then, another module may define it
			name, ok = parseChipStar(fn.Name)
		}
		if ok && len(fn.Blocks) == 0 {
			l.calls[fn] = name
		}
	}
	for _, g := range m.Globals {
		if name, _ := parseFriendly(g.Name); name.op == spec.OpVariable && name.builtIn != 0 && g.Init == nil {
			l.variables[g] = name.builtIn
		}
	}
	if len(l.calls)+len(l.variables) == 0 {
		return nil
	}
	l.start(m)
	defer recoverRefusal(&err)
	for _, fn := range m.Functions {
		if len(fn.Blocks) > 0 {
			l.lower(fn)
		}
	}
	l.dropUnused()
	return nil
}

type friendly struct {
	Friendly
	*function
	// made holds the instructions that calls have become, and what those refer to.
	made      *spirv.Builder
	typeIDs   map[typeKey]spirv.ID
	calls     map[*ir.Function]friendlyName
	variables map[*ir.Global]spec.BuiltIn
}

type typeKey struct {
	*ir.Type
	named mangle.Type
}

func (l *friendly) start(m *ir.Module) {
	l.made, l.typeIDs = spirv.NewBuilder(spirv.NewKernelModule(spec.AddressingModelPhysical64)), map[typeKey]spirv.ID{}
	r := newReader(l.made.Index, m, l.Target)
	for _, fn := range m.Functions {
		// A library may define a built-in function by the very instruction that will now call it.
		if len(fn.Blocks) > 0 && builtins.Is(fn.Name) && callsAny(fn, l.calls) {
			fn.Name += ".own"
		}
		r.linked[fn.Name] = fn
	}
	l.function = r.newFunction(nil)
}

func callsAny(fn *ir.Function, callees map[*ir.Function]friendlyName) bool {
	for in := range fn.Instructions() {
		if _, ok := callees[in.Callee()]; ok {
			return true
		}
	}
	return false
}

func (l *friendly) dropUnused() {
	isUsed := map[*ir.Symbol]bool{}
	for _, uses := range l.out.SymbolGraph() {
		for _, s := range uses {
			isUsed[s] = true
		}
	}
	l.out.Functions = slices.DeleteFunc(l.out.Functions, func(fn *ir.Function) bool { return l.calls[fn].op != 0 && !isUsed[&fn.Symbol] })
	l.out.Globals = slices.DeleteFunc(l.out.Globals, func(g *ir.Global) bool { return l.variables[g] != 0 && !isUsed[&g.Symbol] })
}

func (l *friendly) lower(fn *ir.Function) {
	l.function = l.newFunction(fn)
	l.caller, l.rule = fn, fuseMarked
	l.localizeVariables()
	results := map[ir.Value]ir.Value{}
	for _, block := range fn.Blocks {
		old := block.Insts
		l.block, block.Insts = block, nil
		for _, in := range old {
			if l.calls[in.Callee()].op == 0 || !l.replace(in, results) {
				l.block.Insts = append(l.block.Insts, in)
			}
		}
		if l.block != block {
			inheritEdges(l.block, block)
		}
	}
	fn.Prepend(l.prologue.Insts)
	fn.ReplaceUses(results)
	l.dropSampledImages()
}

// inheritEdges tells the phis after a block that has been split.
func inheritEdges(last, first *ir.Block) {
	for _, next := range last.Insts[len(last.Insts)-1].Successors() {
		for _, in := range next.Insts {
			for i, operand := range in.Operands {
				if in.Op == ir.OpPhi && operand == ir.Value(first) {
					in.Operands[i] = last
				}
			}
		}
	}
}

// replace reports whether it has written what a call stands for.
func (l *friendly) replace(call *ir.Inst, results map[ir.Value]ir.Value) (done bool) {
	if l.isSampledImage(call) {
		return false
	}
	if l.Lenient {
		defer recoverRefusal(new(error)) // what has been written by then has no effect
	}
	l.here, l.ExactDivision = call.Meta.Get("dbg"), call.Meta.Get("fpmath") == nil
	v := l.translate(call)
	if call.Typ != ir.Void {
		if slices.Contains(call.Args(), v) {
			v = l.op(ir.OpFreeze, v) // or calls in dead code could replace each other without end
		}
		results[call] = v
	}
	return true
}

func (l *friendly) translate(call *ir.Inst) ir.Value {
	name, args, result := l.calls[call.Callee()], call.Args(), call.Typ
	l.current, l.callee = &spirv.Inst{Op: name.op}, call.Callee()
	if name.op == spec.OpVariable {
		return l.askBuiltIn(name, args, result)
	}
	if name.scope != nil {
		return l.fit(l.chipStar(name, args, result), result)
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if t := objectAt(call, i, "byval"); t != nil {
			args[i] = l.load(arg, t, access{align: 1})
		}
	}
	var returned ir.Value
	if t := objectAt(call, 0, "sret"); t != nil {
		returned, args, result = args[0], args[1:], t
	}
	l.current = l.instruction(name, args, result)
	v := l.statement(l.current)
	if result == ir.Void {
		return nil
	}
	if v == nil || l.current.Result == 0 {
		l.invalid("it has no result")
	}
	if v = l.fit(v, result); returned != nil {
		l.store(returned, v, access{align: 1})
	}
	return v
}

// objectAt returns the type that a call passes or returns in memory, or nil. A class around one number,
// as SYCL has for halves and vectors, stands for that.
func objectAt(call *ir.Inst, i int, attribute string) (t *ir.Type) {
	if params := call.Callee().Params; i < len(params) {
		t = cmp.Or(params[i].Attrs.Type(attribute), call.ArgAttrs(i).Type(attribute))
	}
	for t != nil && t.Kind == ir.StructKind && len(t.Fields) == 1 {
		t = t.Fields[0]
	}
	return t
}

// fit widens a Boolean as OpenCL C does: to 1, or in a vector to all ones.
func (l *friendly) fit(v ir.Value, t *ir.Type) ir.Value {
	if v.Type().Scalar() == ir.I1 {
		v = l.resize(v, t.Scalar(), t.Kind == ir.VectorKind)
	}
	if v.Type() != t {
		l.invalid("it gives %s, but is declared to give %s", v.Type(), t)
	}
	return v
}

// instruction takes an argument for each operand that SPIR-V's grammar lists.
func (l *friendly) instruction(name friendlyName, args []ir.Value, result *ir.Type) *spirv.Inst {
	in, info := &spirv.Inst{Op: name.op}, name.op.Info()
	operands := info.Operands
	switch class := name.op.Class(); {
	case name.op == spec.OpExtInst:
		in.Operands = []uint32{uint32(l.made.Import(spec.OpenCLStd)), uint32(name.extended)}
		operands = spec.SetOpenCL.Instruction(uint32(name.extended)).Operands
	case name.op == spec.OpSpecConstantComposite:
		in.Op = spec.OpCompositeConstruct
	case name.op == spec.OpAbortKHR:
		args, operands = nil, nil // no runtime of these targets shows the message
	case name.op == spec.OpGenericCastToPtr:
		args = args[:min(len(args), 1)] // it comes with the storage class, as the explicit cast does
	case class == spec.ClassFunction, class == spec.ClassDebug, class == spec.ClassControlFlow, class == spec.ClassExtension:
		l.unknown()
	}
	if info.HasResult {
		in.Type, in.Result = l.typeID(result, mangle.Type{}), l.made.NewID()
		for _, d := range name.decorations {
			l.made.Decorate(in.Result, d.Kind, d.Operands...)
		}
	}
	for i := 0; len(operands) > 0 && (i < len(args) || operands[0].Count == spec.One); i++ {
		operand := operands[0]
		if operand.Count != spec.Repeated {
			operands = operands[1:]
		}
		switch {
		case i == len(args):
			l.invalid("it has too few arguments")
		case operand.Kind.Category() == spec.CategoryID:
			var named mangle.Type
			if i < len(name.params) {
				named = name.params[i]
			}
			in.Operands = append(in.Operands, uint32(l.idOf(l.asOperand(name.op, i, args[i]), named)))
		default:
			word, parameters := l.literalOf(args[i], operand.Kind)
			in.Operands, operands = append(in.Operands, word), slices.Concat(parameters, operands)
		}
	}
	if given := len(in.Operands) - xslices.Pick(name.op == spec.OpExtInst, 2, 0); given < len(args) {
		l.invalid("it has too many arguments")
	}
	return in
}

// literalOf also returns the operands that an enumerant brings with it.
func (l *friendly) literalOf(v ir.Value, kind spec.Kind) (word uint32, parameters []spec.Operand) {
	n, isConstant := ir.IntValue(v)
	if !isConstant {
		l.invalid("its %s is not a constant", kind)
	}
	if kind.Category() == spec.CategoryLiteral {
		return uint32(n), nil
	}
	for value, known := range kind.Enumerants(uint32(n)) {
		if known == nil {
			l.invalid("%d is no %s", value, kind)
		}
		parameters = append(parameters, known.Parameters...)
	}
	return uint32(n), parameters
}

// asOperand turns an integer into the Boolean that it stands for, as C++ has no vectors of those.
func (l *friendly) asOperand(op spec.Op, position int, v ir.Value) ir.Value {
	isBoolean := op == spec.OpAny || op == spec.OpAll || op == spec.OpSelect && position == 0 || spec.OpLogicalEqual <= op && op <= spec.OpLogicalNot
	if !isBoolean || v.Type().Scalar() == ir.I1 {
		return v
	}
	return l.is(v, ir.NE, 0)
}

func (l *friendly) idOf(v ir.Value, named mangle.Type) (id spirv.ID) {
	call, _ := v.(*ir.Inst)
	switch n, isInteger := ir.IntValue(v); {
	case isInteger && v.Type().Bits > 1 && v.Type().Bits <= 64:
		id = l.made.Constant(l.typeID(v.Type(), mangle.Type{}), uint64(n))
	case call != nil && l.isSampledImage(call) && !slices.ContainsFunc(call.Args(), l.isSampledImage):
		id = l.made.Add(*l.instruction(l.calls[call.Callee()], call.Args(), call.Typ))
	default:
		id = l.made.Add(spirv.Inst{Op: spec.OpUndef, Type: l.typeID(v.Type(), named)})
	}
	l.values[id] = v
	return id
}

// typeID declares as much of a type as instructions ask about. What a pointer leads to is in the
// callee's name, or else is void.
func (l *friendly) typeID(t *ir.Type, named mangle.Type) spirv.ID {
	if id := l.typeIDs[typeKey{t, named}]; id != 0 {
		return id
	}
	in := spirv.Inst{Op: spec.OpTypeStruct}
	switch image := imageOperandsOf(t, named); {
	case image != nil:
		in = spirv.Inst{Op: spec.OpTypeImage, Operands: append([]uint32{0}, xslices.Convert[uint32](image)...)}
	case t == ir.Void:
		in.Op = spec.OpTypeVoid
	case t == ir.I1:
		in.Op = spec.OpTypeBool
	case t.Kind == ir.IntKind:
		in = spirv.Inst{Op: spec.OpTypeInt, Operands: []uint32{uint32(t.Bits), 0}}
	case t.Kind == ir.FloatKind && t != ir.Half && t != ir.Float && t != ir.Double:
		l.unsupported("the type %s", t)
	case t.Kind == ir.FloatKind:
		in = spirv.Inst{Op: spec.OpTypeFloat, Operands: []uint32{uint32(t.Bits)}}
	case t.Kind == ir.VectorKind:
		in = spirv.Inst{Op: spec.OpTypeVector, Operands: []uint32{uint32(l.typeID(t.Elem, mangle.Type{})), uint32(t.Len)}}
	case t.Kind == ir.PointerKind:
		in = spirv.Inst{Op: spec.OpTypePointer, Operands: []uint32{uint32(l.classOf(t)), uint32(l.typeID(l.pointeeNamed(named), mangle.Type{}))}}
	case t.Kind == ir.TargetKind && !slices.Contains([]string{builtins.SamplerHandle, builtins.EventHandle, sampledImageHandle}, t.Name):
		l.unsupported("%s", builtins.ConstructOfHandle(t.Name))
	}
	id := l.made.Add(in)
	l.typeIDs[typeKey{t, named}], l.typesByID[id] = id, t
	return id
}

func (l *friendly) classOf(pointer *ir.Type) spec.StorageClass {
	for _, class := range [...]spec.StorageClass{spec.StorageClassCrossWorkgroup, spec.StorageClassUniformConstant, spec.StorageClassWorkgroup, spec.StorageClassGeneric} {
		if l.pointerType(class).Space == pointer.Space {
			return class
		}
	}
	return spec.StorageClassFunction
}

func (l *friendly) pointeeNamed(named mangle.Type) *ir.Type {
	var scalar *ir.Type
	switch bits := named.Base.Bits(); {
	case bits == 0 || named.Lanes != 0 && !builtins.IsVectorLength(named.Lanes):
		return ir.Void
	case named.Base.IsFloat():
		scalar = l.floatType(uint32(bits))
	default:
		scalar = l.types.Int(bits)
	}
	return l.types.Shaped(scalar, max(named.Lanes, 1))
}

const sampledImageHandle = "spirv.SampledImage"

func (l *friendly) isSampledImage(v ir.Value) bool {
	call, isInst := v.(*ir.Inst)
	return isInst && l.calls[call.Callee()].op == spec.OpSampledImage
}

// dropSampledImages removes the pairs that only instructions have used. OpenCL C has no such value.
func (l *friendly) dropSampledImages() {
	isUsed := map[ir.Value]bool{}
	for in := range l.fn.Instructions() {
		for _, operand := range in.Operands {
			if l.isSampledImage(operand) {
				isUsed[operand] = true
			}
		}
	}
	if len(isUsed) > 0 && !l.Lenient {
		l.unsupported("a sampled image that is stored or passed on")
	}
	for _, block := range l.fn.Blocks {
		block.Insts = slices.DeleteFunc(block.Insts, func(in *ir.Inst) bool { return l.isSampledImage(in) && !isUsed[in] })
	}
}
