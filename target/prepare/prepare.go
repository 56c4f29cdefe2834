// Package prepare readies unoptimised LLVM IR for a target's code generator. It drops what no
// kernel reaches, mends what clang leaves unfit for a GPU, and refuses what would come out wrong.
package prepare

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/internal/llvm"
	"github.com/tricc/tricc/target/ptx"
)

// Options say what a module is prepared for.
type Options struct {
	Target target.Target `json:"target,omitzero"`
	// Whole is set if nothing but device libraries will be linked with the module.
	// Only its kernels, and what they reach, are kept.
	Whole bool `json:"whole,omitempty"`
	// SpecConstants gives text such as "-47" for the ids of specialisation constants. It is an error
	// if the module lacks one of those that are required.
	SpecConstants         map[uint32]string `json:"spec_constants,omitempty"`
	RequiredSpecConstants []uint32          `json:"required_spec_constants,omitempty"`
	// Errata are the faults of the tools that passes must cure.
	Errata []errata.ID `json:"errata,omitempty"`
	// Lower is set if the module goes on to the code generator, and so not to another link of IR.
	// The remaining options count only then.
	Lower bool `json:"lower,omitempty"`
	// Extensions are the OpenCL extensions and features that the target has with its libraries.
	Extensions []string `json:"extensions,omitempty"`
	// Libraries are the paths of the device libraries that will be linked.
	Libraries []string `json:"-"`
	// Optimised is set if the module has been through the optimiser.
	Optimised bool `json:"optimised,omitempty"`
	// WaveSize, CodeObjectVersion and Runtime are AMD's. With no Runtime, the module's languages decide.
	Runtime           target.Runtime `json:"runtime,omitempty"`
	WaveSize          int            `json:"wave_size,omitempty"`
	CodeObjectVersion int            `json:"code_object_version,omitempty"`
	// Needs, if not nil, receives what [ptx.Finish] and NVIDIA's code generator must be told.
	Needs *ptx.Needs `json:"-"`
	// RefuseTraps is set for the routes to SPIR-V that would leave them out.
	RefuseTraps bool `json:"refuse_traps,omitempty"`
	// ForSPIRVBackEnd refuses the calls that LLVM's SPIR-V back end translates wrongly.
	ForSPIRVBackEnd bool `json:"for_spirv_back_end,omitempty"`
}

// A module is the IR being changed.
type module struct {
	Options
	llvm.Outline
}

// Module returns the prepared form of a module's text, which must be laid out as LLVM prints it.
func Module(text string, o Options) (string, error) {
	text, err := packTables(text)
	if err != nil {
		return "", err
	}
	if text, err = specialize(text, o); err != nil {
		return "", err
	}
	if text, err = beforePruning(text, o); err != nil {
		return "", err
	}
	outline, err := llvm.ReadOutline(text)
	if err != nil {
		return "", err
	}
	// With no kernel nothing at all would be left, which helps nobody who wants to look.
	o.Whole = o.Whole && len(kernels(outline)) > 0
	m := &module{o, outline}
	m.internalize()
	m.dropUnreached()
	if !o.Lower {
		return runPasses(m.String(), o, beforeOptimising())
	}
	for _, pass := range []func() error{
		m.checkProcessor, m.checkFeatures, m.checkConversions, m.checkGuards, m.checkTraps,
		m.adoptConventions, m.inlineKernelCalls, m.respellGenericPointers,
	} {
		if err := pass(); err != nil {
			return "", err
		}
	}
	return runPasses(m.String(), o, beforeLinking())
}

// declarations returns the functions that something else has to define.
func (m *module) declarations() []string {
	var names []string
	for _, e := range m.Outline {
		if e.Kind == llvm.FunctionEntity && e.IsDeclaration() {
			names = append(names, e.Name)
		}
	}
	return names
}
