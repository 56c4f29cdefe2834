// Package reader translates SPIR-V for OpenCL into LLVM IR for the SPIR targets.
//
// The IR is like what clang makes of OpenCL C: it calls the built-in functions under their mangled
// names, and describes its kernels in metadata. LLVM 15 to 22 and package writer all take it.
package reader

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/opt"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// Options say what IR to write. The zero value suits the latest LLVM.
type Options struct {
	// LLVM is the major release that will read the IR, or 0 for the latest.
	LLVM int `json:"llvm,omitempty"`
	// ExactDivision makes every division and square root of floats correctly rounded, and not only
	// those that have [spirv.ExactDivision].
	ExactDivision bool `json:"exact_division,omitempty"`
	// Relaxed may hold [spirv.UnsafeMath] and [spirv.FiniteOnly], for all functions and not only those that have them.
	Relaxed spirv.BuildOptions `json:"relaxed,omitempty"`
}

// Read returns the text of a module's IR. Specialisation constants take their defaults, so any
// other values must first be set with [opt.Specialize]. The module is not changed.
func Read(m *spirv.Module, o Options) (text string, err error) {
	if err := m.Check(); err != nil {
		return "", err
	}
	t, err := targetOf(m)
	if err != nil {
		return "", err
	}
	var defaulted []uint32
	if slices.ContainsFunc(m.Globals, isSpecializable) {
		for _, c := range opt.SpecConstants(m) {
			defaulted = append(defaulted, c.SpecID)
		}
		if m, err = opt.Specialize(m, opt.Settings{FreezeRest: true, ZeroUndefined: true}); err != nil {
			return "", err
		}
	}
	out := ir.NewModule()
	out.Triple = t.Triple.String()
	if out.Layout, err = ir.ParseLayout(builtins.Layout(t.PointerBits)); err != nil {
		return "", err
	}
	r := newReader(m.Index(), out, t)
	r.Options, r.source = o, m
	defer recoverRefusal(&err)
	r.module()
	if err := (Friendly{Target: t, Lenient: true}).Lower(out); err != nil {
		return "", err
	}
	if defaulted != nil {
		r.out.AddMetadata(builtins.DefaultedConstants, numbers(defaulted...))
	}
	if err := ir.Verify(r.out); err != nil {
		return "", fmt.Errorf("the module is not valid: %w%s", err, askValidator)
	}
	return ir.Print(r.out), nil
}

func targetOf(m *spirv.Module) (target.Target, error) {
	triple := triples.Triple{Arch: triples.SPIR64, Vendor: triples.UnknownVendor, OS: triples.UnknownOS}
	switch addressing, _ := m.Models(); {
	case !m.IsKernel():
		return target.Target{}, errors.New("this is SPIR-V for Vulkan or OpenGL, and tricc reads only OpenCL's; compile an OpenCL source with --target=spirv64")
	case addressing == spec.AddressingModelPhysical32:
		triple.Arch = triples.SPIR
	case addressing != spec.AddressingModelPhysical64:
		return target.Target{}, fmt.Errorf("the module has the addressing model %s, and OpenCL takes only Physical32 and Physical64", addressing)
	}
	return target.Resolve(target.Query{Triple: triple})
}

func isSpecializable(in spirv.Inst) bool {
	return in.Op == spec.OpSpecConstant || in.Op == spec.OpSpecConstantTrue || in.Op == spec.OpSpecConstantFalse || in.Op == spec.OpSpecConstantOp
}

// A reader holds the state of one translation.
type reader struct {
	Options
	*spirv.Index
	source *spirv.Module
	target target.Target
	out    *ir.Module
	types  *ir.Types
	// size is the type size_t.
	size *ir.Type
	// version is that of the OpenCL C that the module came from, as 120 for 1.2, or 0.
	version int

	typesByID map[spirv.ID]*ir.Type
	globals   map[spirv.ID]global
	tables    ir.Tables
	// linked holds the symbols whose names are fixed: kernels, imports, exports and built-in functions.
	linked map[string]ir.Value
	fusing map[spirv.ID]fusing
	// zeroed are the variables in local memory that start as null.
	zeroed []*ir.Global
	// accuracies are the nodes of !fpmath, by their ulp.
	accuracies map[float64]*ir.Node
	lines      lines

	// place is the function or variable being translated, and current the instruction, for messages.
	place   spirv.ID
	current *spirv.Inst
	// caller and callee take their place where the instruction is a call in [Friendly] IR.
	caller, callee *ir.Function
	spent          int
}

// A global is a constant, a variable or a function.
type global struct {
	ir.Value
	// cost is what each use adds to the IR, which has no names for constants.
	cost int
}

// budget bounds what the IR repeats, so that a few bytes of hostile SPIR-V cannot stand for an
// endless text. Its unit is about one operand.
const budget = 1 << 24

func newReader(index *spirv.Index, out *ir.Module, t target.Target) *reader {
	return &reader{
		Index: index, target: t, out: out, types: out.Types, size: out.Types.Int(t.PointerBits),
		typesByID: map[spirv.ID]*ir.Type{}, globals: map[spirv.ID]global{}, linked: map[string]ir.Value{},
		fusing: map[spirv.ID]fusing{}, accuracies: map[float64]*ir.Node{},
	}
}

// A refusal unwinds a translation that cannot go on.
type refusal struct{ error }

func recoverRefusal(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = cause.error
	default:
		panic(cause)
	}
}

// refuse ends the translation. The text completes a sentence about the current place.
func (r *reader) refuse(format string, args ...any) {
	place := "the module"
	switch name := mangle.Demangle(r.Describe(r.place)); r.Def(r.place).Op {
	case spec.OpFunction:
		place = "function " + name
	case spec.OpVariable, spec.OpUntypedVariableKHR:
		place = "variable " + name
	}
	if r.caller != nil {
		place = "function " + builtins.SourceName(r.caller.Name)
	}
	panic(refusal{fmt.Errorf("%.300s %s", place, fmt.Sprintf(format, args...))})
}

// unsupported refuses what may well be valid.
func (r *reader) unsupported(format string, args ...any) {
	r.refuse("uses %s, which tricc does not translate%s", fmt.Sprintf(format, args...), xslices.Pick(r.caller == nil, " to LLVM IR", ""))
}

const askValidator = "; spirv-val may say more"

// invalid refuses the current instruction, which breaks a rule of SPIR-V.
func (r *reader) invalid(format string, args ...any) {
	if r.callee != nil {
		r.refuse("has an invalid call to %.300s: %.300s", builtins.SourceName(r.callee.Name), fmt.Sprintf(format, args...))
	}
	name := r.current.Op.String()
	if r.current.Result != 0 {
		name += " " + r.current.Result.String()
	}
	r.refuse("has an invalid %s: %.300s%s", name, fmt.Sprintf(format, args...), askValidator)
}

// unknown refuses the current instruction as a whole.
func (r *reader) unknown() {
	op := r.current.Op
	switch info := op.Info(); {
	case op.Class() == spec.ClassPipe, op == spec.OpTypePipe, op == spec.OpTypeReserveId:
		r.unsupported("pipes (%s)", op)
	case op.Class() == spec.ClassDeviceSideEnqueue, op == spec.OpTypeQueue, op == spec.OpTypeDeviceEvent:
		r.unsupported("device-side enqueue (%s)", op)
	case info != nil && extensionOf(info.Availability) != "":
		r.unsupported("%s of %s", op, extensionOf(info.Availability))
	}
	r.unsupported("%s", op)
}

// extensionOf returns the extension that brings something, which the grammar may list under its capability.
func extensionOf(a spec.Availability) string {
	if len(a.Extensions) > 0 {
		return a.Extensions[0]
	}
	if a.Since == spec.Never && len(a.Capabilities) > 0 {
		return extensionOf(spec.KindCapability.Enumerant(uint32(a.Capabilities[0])).Availability)
	}
	return ""
}

func (r *reader) spend(cost int) {
	if r.spent += cost; r.spent > budget {
		r.refuse("repeats constants, names or members more than %d times in all, which is too much to write out; split the program", budget)
	}
}
