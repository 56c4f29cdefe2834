// Package pass readies LLVM IR for a target's code generator. It drops what no kernel reaches, legalises
// what clang leaves unfit for a GPU, works around errata, and refuses what would come out wrong.
//
// Each pass is a row of the table in table.go. [Run] parses a module, and runs the rows of one [Phase].
package pass

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ptx"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// A Phase is a point in a build at which tricc has the IR. A set of them is their union.
type Phase uint8

// The phases, in the order of a build.
const (
	// NormalizeC and NormalizeCUDA give the IR of one source in C or C++, or in CUDA or HIP, the form that
	// OpenCL's has, on which links, libraries and runtimes count. It is the same for every release of clang.
	NormalizeC Phase = 1 << iota
	NormalizeCUDA
	// Object is for a module that goes on to another link of IR. It may be optimised before that.
	Object
	// Lower is for one that goes on to the device libraries, the optimiser and the code generator.
	Lower
	// CodeGen is for IR from a code generator that was paused just before it structurizes branches or
	// selects instructions. Any earlier, LLVM would undo these passes.
	CodeGen
	// Linked is for a whole program that has just taken in its device libraries, where tricc and not clang links them.
	Linked
	// Shader is for optimised IR, and makes of it the logical IR that package shader describes.
	Shader
)

// A pass changes or checks a module.
type pass struct {
	// name is the erratum's, unless it is given.
	name string
	in   Phase
	// The pass runs for the families that it is on, or else if the tools have its erratum, or else always.
	on      []target.Family
	erratum errata.ID
	run     func(module) error
	edit    func(module) // in place of run, if it cannot fail
	// suspects reports, in [Lower], a module that may come to need a pass of [CodeGen]. NVIDIA's code
	// generator is paused only for such a module. Nil suspects all.
	suspects func(module) bool
}

func (p pass) title() string { return cmp.Or(p.name, string(p.erratum)) }

func (p pass) applies(phase Phase, o *Options) bool {
	return p.in&phase != 0 && (p.on == nil || slices.Contains(p.on, o.Target.Family)) && (p.erratum == "" || slices.Contains(o.Errata, p.erratum))
}

// Options say what a module is prepared for.
type Options struct {
	Target target.Target `json:"target,omitzero"`
	// Whole is set if nothing but device libraries will be linked with the module.
	// Only its kernels, and what they reach, are kept.
	Whole bool `json:"whole,omitempty"`
	// AsWritten is set if all of the module is OpenCL that clang has just compiled for AMD or NVIDIA, so that nothing has moved its blocks.
	AsWritten bool `json:"as_written,omitempty"`
	// HostProgram, if it is set, is the error for a source in C or C++ that has both kernels and a main function.
	HostProgram string `json:"-"`
	// SpecConstants gives text such as "-47" for the ids of specialisation constants. It is an error
	// if the module lacks one of those that are required.
	SpecConstants         map[uint32]string `json:"spec_constants,omitempty"`
	RequiredSpecConstants []uint32          `json:"required_spec_constants,omitempty"`
	// Errata are the faults of the tools that passes must work around.
	Errata []errata.ID `json:"errata,omitempty"`
	// Weak lets each definition give way to another module's, as in a shared library.
	Weak bool `json:"weak,omitempty"`
	// Binding is set if a module for AMD or NVIDIA is kept for the link of a later command.
	Binding Binding `json:"binding,omitzero"`
	// Lower is set if the module goes on to the code generator, and so not to another link of IR.
	// The options from here to ForSPIRVBackEnd count only then.
	Lower bool `json:"lower,omitempty"`
	// Extensions are the OpenCL extensions and features that the target has with its libraries.
	Extensions []string `json:"extensions,omitempty"`
	// AskedExtensions are those that the user has turned on, and so vouches for in the runtime of SPIR-V.
	AskedExtensions []string `json:"asked_extensions,omitempty"`
	// Libraries are the paths of the device libraries that will be linked. DefinedBy returns the symbols of one that have certain prefixes.
	Libraries []string                                                  `json:"-"`
	DefinedBy func(library string, prefixes []string) ([]string, error) `json:"-"`
	// LinkLLVM, unless it is 0, has those libraries linked at once, as bitcode of that release. Slices returns what they have of some symbols.
	LinkLLVM int                                     `json:"link_llvm,omitempty"`
	Slices   func(wanted []string) ([][]byte, error) `json:"-"`
	// Optimised is set if the module has been through the optimiser.
	Optimised bool `json:"optimised,omitempty"`
	// WaveSize, CodeObjectVersion and Runtime are AMD's. With no Runtime, the module's languages decide.
	Runtime           target.Runtime `json:"runtime,omitempty"`
	WaveSize          int            `json:"wave_size,omitempty"`
	CodeObjectVersion int            `json:"code_object_version,omitempty"`
	// Warps is for SPIR-V.
	Warps target.Warps `json:"warps,omitempty"`
	// Features are those that the command asks of AMD's processor, such as "+cumode".
	Features []string `json:"features,omitempty"`
	// These five are nvcc's --use_fast_math, -prec-div=false, -prec-sqrt=false, -maxrregcount= and -restrict.
	FastFunctions     bool `json:"fast_functions,omitempty"`
	InexactDivision   bool `json:"inexact_division,omitempty"`
	InexactRoot       bool `json:"inexact_root,omitempty"`
	MaxRegisters      int  `json:"max_registers,omitempty"`
	RestrictArguments bool `json:"restrict_arguments,omitempty"`
	// Divide has a large module split into parts, which are compiled apart.
	Divide bool `json:"divide,omitempty"`
	// UnrollTiles lets loops be unrolled unasked, to keep private arrays in registers.
	UnrollTiles bool `json:"unroll_tiles,omitempty"`
	// ApproximateFunctions is -fgpu-approx-transcendentals: every call is as if -fapprox-func had marked it.
	ApproximateFunctions bool `json:"approximate_functions,omitempty"`
	// RefuseTraps is set for the routes to SPIR-V that would leave them out.
	RefuseTraps bool `json:"refuse_traps,omitempty"`
	// ForSPIRVBackEnd refuses the calls that LLVM's SPIR-V back end translates wrongly.
	ForSPIRVBackEnd bool `json:"for_spirv_back_end,omitempty"`
	// ArgumentLayout is for [Shader].
	ArgumentLayout reflection.Layout `json:"argument_layout,omitzero"`

	// Dump has the module written after each pass that changes it, to a file whose path starts with DumpPrefix.
	Dump       bool   `json:"dump,omitempty"`
	DumpPrefix string `json:"-"`
	// VerifyEach has the module verified after each pass.
	VerifyEach bool `json:"-"`
}

// ErrUnreadable is wrapped by the error for IR that does not parse.
var ErrUnreadable = errors.New("its IR has something that no GPU runs")

// A Result is a module after its passes.
type Result struct {
	*ir.Module
	// Needs is what NVIDIA's code generator and [ptx.Finish] must be told after [Lower].
	Needs ptx.Needs
	// Notes tell the user of choices that were made for them.
	Notes []string
	// Program is what [Shader] has decided.
	Program *shader.Program
}

// Run parses a module, and runs the passes of a phase on it.
func Run(text string, phase Phase, o Options) (Result, error) {
	parsed, err := parse(text, phase, &o)
	if err != nil {
		return Result{}, err
	}
	return Apply(parsed, phase, o)
}

// Apply runs the passes of a phase on a module.
func Apply(parsed *ir.Module, phase Phase, o Options) (Result, error) {
	m, dumps := module{parsed, &context{Options: o}}, newDumper(parsed, &o)
	if phase == Shader {
		m.program = shader.NewProgram()
	}
	for i, p := range table() {
		if !p.applies(phase, &o) {
			continue
		}
		m.index = functionIndex{}
		if p.edit != nil {
			p.edit(m)
		} else if err := p.run(m); err != nil {
			return Result{}, err
		}
		name := p.title()
		if err := dumps.write(parsed, i, name); err != nil {
			return Result{}, err
		}
		if o.VerifyEach {
			if err := ir.Verify(parsed); err != nil {
				return Result{}, fmt.Errorf("the IR is not valid after the pass %s: %w", name, err)
			}
		}
	}
	return Result{parsed, m.needs, m.notes, m.program}, nil
}

func parse(text string, phase Phase, o *Options) (*ir.Module, error) {
	mode := ir.StubUnsupported
	// A specialisation constant that is set must be found, even if only dead code declares it.
	if o.Whole && len(o.SpecConstants) == 0 && len(o.RequiredSpecConstants) == 0 {
		mode |= ir.SkipDead
	}
	parsed, err := ir.ParseAs(text, mode)
	if err == nil || errors.As(err, new(ir.LimitError)) {
		return parsed, err
	}
	if phase == NormalizeC {
		// For SPIR-V, clang passes a pointer to a kernel with a cast that is not valid.
		if lax, laxErr := ir.ParseAs(text, ir.LaxCasts); laxErr == nil {
			if err := (module{Module: lax}).checkKernelCalls(); err != nil {
				return nil, err
			}
			if slices.ContainsFunc(lax.Functions, builtins.IsMain) { // as it does the address of any function
				return lax, nil
			}
		}
	}
	return nil, fmt.Errorf("%w: %s", ErrUnreadable, err.Error())
}
