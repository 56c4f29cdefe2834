// Package writer translates LLVM IR for the SPIR and SPIR-V targets into SPIR-V for OpenCL or for Vulkan.
//
// It takes the text that clang 15 to 22 write at any level of optimisation, and gives the lowest
// version of SPIR-V and the fewest capabilities that the code needs.
package writer

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/khronos"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/lower"
	"github.com/tricc/tricc/target/spirv/opt"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// Options say what kind of module to write. The zero value gives an object of the lowest version.
type Options struct {
	// Version is the module's version, or 0 for the lowest that will do.
	Version spec.Version
	// Whole is set if nothing will be linked with the module. It then exports nothing, and keeps
	// only what its kernels reach.
	Whole bool
	// Triple stands in for one that the IR lacks.
	Triple string
	// Vulkan is set if the module is for that, and not for OpenCL. Its IR must be whole, with its built-in functions linked.
	Vulkan *Vulkan
}

// Write translates a module. What it calls and does not define is imported, but for OpenCL's
// built-in functions, which become instructions.
func Write(text string, o Options) (module *spirv.Module, err error) {
	source, err := ir.Parse(text)
	if err != nil {
		return nil, err
	}
	source.Triple = cmp.Or(source.Triple, o.Triple)
	w, err := newWriter(source, o)
	if err != nil {
		return nil, err
	}
	if err := khronos.LowerPortable(source); err != nil {
		return nil, err
	}
	w.budget = min(mostInstructions, baseInstructions+instructionsPerByte*len(text))
	defer w.recoverRefusal(&err)
	if o.Vulkan != nil {
		return w.forVulkan()
	}
	return w.forOpenCL()
}

func (w *writer) forOpenCL() (*spirv.Module, error) {
	inferPrivateAddresses(w.source)
	guardKernels(w.source, w.size)
	w.module()
	lower.HeldLoads(w.out)
	lower.LocalVariables(w.out)
	lower.Traps(w.out)
	if w.Whole {
		if err := lower.InitialAddresses(w.out); err != nil {
			return nil, err
		}
	}
	w.place = "the module"
	w.checkBound()
	if err := w.out.Declare(w.Version); err != nil {
		return nil, err
	}
	// Guesses that were cast away, and operands that were not needed, would still ask for capabilities.
	return opt.RemoveDead(w.out)
}

// A writer holds the state of one translation.
type writer struct {
	Options
	*spirv.Builder
	shaderState
	out    *spirv.Module
	source *ir.Module
	types  *ir.Types
	layout *ir.Layout
	// size is the type size_t.
	size *ir.Type

	valueTypes map[*ir.Type]spirv.ID
	storables  map[*ir.Type]bool
	nestings   map[*ir.Type]int
	named      map[spirv.ID]bool
	// smallNumbers are the constants that strings are made of, by their type and value.
	smallNumbers map[*ir.Type][]spirv.ID
	globals      map[*ir.Global]value
	variables    map[spec.BuiltIn]spirv.ID
	builtins     map[*ir.Function]*builtin
	signatures   map[*ir.Function]*signature
	// results holds the functions that return a handle, though their type says a pointer.
	results map[*ir.Function]*ir.Type
	// specConstants are by their SpecId.
	specConstants map[uint32]specConstant
	// trap is the function that stands for llvm.trap, once there is one.
	trap spirv.ID
	// version is that of OpenCL C, as OpSource has it.
	version int64
	// pending are the functions that have an id, and are still to be written.
	pending []*ir.Function

	// place names what is being translated, for messages.
	place string
	// budget is the number of instructions that may still be written.
	budget int
}

// The limits keep a few bytes of hostile IR from standing for an endless module.
const (
	maxMembers          = 4096    // of a value that is taken apart
	maxConstantBytes    = 1 << 26 // of an initial value that is spelt out
	mostInstructions    = 1 << 22 // the bound on ids that every consumer must take
	baseInstructions    = 1 << 17 // for any text, beside those for its length
	instructionsPerByte = 16
)

func newWriter(source *ir.Module, o Options) (*writer, error) {
	triple, _ := triples.Parse(source.Triple)
	t, err := target.Resolve(target.Query{Triple: triple})
	if err != nil || t.Family != target.SPIR && t.Family != target.SPIRV {
		return nil, fmt.Errorf("the IR is for the target %q; SPIR-V is made from IR for spirv64, spirv32, spir64 or spir", source.Triple)
	}
	layout, err := ir.ParseLayout(builtins.Layout(t.PointerBits))
	if err != nil {
		return nil, err
	}
	addressing := spec.AddressingModelPhysical64
	if t.PointerBits == 32 {
		addressing = spec.AddressingModelPhysical32
	}
	out := spirv.NewKernelModule(addressing)
	if o.Vulkan != nil {
		out, o.Whole = spirv.NewShaderModule(), true
	}
	return &writer{
		Options: o, Builder: spirv.NewBuilder(out), out: out,
		source: source, types: source.Types, layout: layout, size: source.Types.Int(t.PointerBits),
		valueTypes: map[*ir.Type]spirv.ID{}, storables: map[*ir.Type]bool{}, nestings: map[*ir.Type]int{}, named: map[spirv.ID]bool{},
		globals: map[*ir.Global]value{}, variables: map[spec.BuiltIn]spirv.ID{},
		builtins: map[*ir.Function]*builtin{}, signatures: map[*ir.Function]*signature{},
		results: map[*ir.Function]*ir.Type{}, specConstants: map[uint32]specConstant{}, smallNumbers: map[*ir.Type][]spirv.ID{},
		place: "the module",
	}, nil
}

// A refusal unwinds a translation that has met what SPIR-V cannot say.
type refusal struct{ error }

// refuse ends the translation. The text completes a sentence about the current place.
func (w *writer) refuse(format string, args ...any) {
	panic(refusal{fmt.Errorf("%.300s %s", w.place, fmt.Sprintf(format, args...))})
}

func (w *writer) recoverRefusal(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = cause.error
	case runtime.Error:
		// LLVM's verifier knows the types of each intrinsic; ours does not, so damaged IR can get this far.
		*err = fmt.Errorf("%s cannot be translated (%w); if llvm-as accepts the IR, this is a fault in tricc", w.place, cause)
	default:
		panic(cause)
	}
}

func (w *writer) spend(instructions int) {
	w.checkBound()
	if w.budget -= instructions; w.budget < 0 {
		w.refuse("needs more instructions than tricc writes for one module; use smaller types, or split the program")
	}
}

func describe(fn *ir.Function) string {
	if fn.Name == "" {
		return "a function"
	}
	if fn.IsKernel() || strings.HasPrefix(fn.Name, builtins.TwinPrefix) {
		return "kernel " + builtins.SourceName(fn.Name)
	}
	return "function " + builtins.SourceName(fn.Name)
}
