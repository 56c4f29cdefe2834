// Package link joins SPIR-V modules into one.
//
// The modules may differ in their SPIR-V and source versions, and in what they
// take a shared pointer to point to: a producer that starts from LLVM's opaque
// pointers can only guess that, and each module guesses alone.
package link

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/lower"
	"github.com/tricc/tricc/target/spirv/internal/prune"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Input is a module, with the name that errors give it.
type Input struct {
	Name   string
	Module *spirv.Module
}

// Options are the choices of a link. The zero value gives a program.
type Options struct {
	// Partial gives a module for a later link, which keeps its exports and may
	// have imports.
	Partial bool
	// Weak lets each of those exports give way to another module's.
	Weak bool

	// Version is passed to [spirv.Module.Declare]: 0 gives the lowest that will do.
	Version spec.Version
}

// Link returns a module with the entry points of all the inputs, and only what
// they need. It does not change the inputs, and shares nothing with them.
//
// The error may join several. Those about symbols are of the types
// [*DuplicateError], [*UndefinedError] and [*MismatchError].
func Link(inputs []Input, options Options) (*spirv.Module, error) {
	if err := cmp.Or(checkInputs(inputs), checkReflection(inputs)); err != nil {
		return nil, err
	}
	inputs, err := withOwnWorkGroupSizes(inputs)
	if err != nil {
		return nil, err
	}
	l := newLinker(inputs)
	for _, input := range inputs {
		l.add(input.Module)
	}
	if err := errors.Join(l.checkSpecIDs(), l.resolve()); err != nil {
		return nil, err
	}
	l.redirect()
	if !options.Partial {
		l.dropMain()
	}
	prune.Run(l.m, options.Partial)
	if len(l.retyped) > 0 {
		if err := l.reconcile(); err != nil {
			return nil, err
		}
		prune.Run(l.m, options.Partial)
	}
	if err := l.orderGlobals(); err != nil {
		return nil, err
	}
	if !options.Partial {
		if err := l.checkComplete(); err != nil {
			return nil, err
		}
		l.removeLinkage()
		lower.LocalVariables(l.m)
		if err := lower.InitialAddresses(l.m); err != nil {
			return nil, err
		}
	}
	if options.Weak {
		l.weakenExports()
	}
	lower.Traps(l.m)
	l.separateNames()
	l.m.Compact()
	if l.m.Bound > spirv.MaxBound {
		return nil, fmt.Errorf("the inputs together need more than %d ids, which is SPIR-V's limit; link fewer kernels into one module", spirv.MaxBound)
	}
	if err := l.m.Declare(options.Version); err != nil {
		return nil, explainOldBuffers(err, inputs)
	}
	return l.m, nil
}

// A linker is the state of one link.
type linker struct {
	inputs []Input
	m      *spirv.Module
	b      *spirv.Builder // it knows the globals of m while the inputs are added
	bounds []spirv.ID     // each input's new ids are below its bound

	notes    map[string][]uint32     // the operands of what has been said about the source
	builtIns map[builtIn]spirv.ID    // the variables
	shapes   map[string][]spirv.ID   // the parts of each recursive type
	listed   int                     // the words spent on listing those
	symbols  []symbol                // in the order of the inputs
	kernels  []symbol                // the entry points
	aliases  map[spirv.ID]definition // what each import, and each spare link-once copy, stands for
	retyped  map[spirv.ID]symbol     // the definitions that an alias gives another type
}

func newLinker(inputs []Input) *linker {
	first := inputs[0].Module
	addressing, memory := first.Models()
	m := &spirv.Module{Generator: first.Generator, Bound: 1}
	m.MemoryModel = []spirv.Inst{{Op: spec.OpMemoryModel, Operands: []uint32{uint32(addressing), uint32(memory)}}}
	return &linker{
		inputs: inputs, m: m, b: spirv.NewBuilder(m),
		notes: make(map[string][]uint32), builtIns: make(map[builtIn]spirv.ID), shapes: make(map[string][]spirv.ID),
		aliases: make(map[spirv.ID]definition), retyped: make(map[spirv.ID]symbol),
	}
}

// inputOf returns the index of the first input to define id. What the linker
// adds itself counts as the last input's.
func (l *linker) inputOf(id spirv.ID) int {
	i, _ := slices.BinarySearch(l.bounds, id+1)
	return min(i, len(l.inputs)-1)
}

func (l *linker) fileOf(id spirv.ID) string { return l.inputs[l.inputOf(id)].Name }

func checkInputs(inputs []Input) error {
	if len(inputs) == 0 {
		return errors.New("there is no module to link")
	}
	for _, input := range inputs {
		if err := input.Module.CheckKnown(); err != nil {
			return fmt.Errorf("%s: %w", input.Name, err)
		}
		if a, b := describeModels(inputs[0].Module, input.Module); a != b {
			return fmt.Errorf("cannot link %s, which %s, with %s, which %s: build both for one target", inputs[0].Name, a, input.Name, b)
		}
	}
	return nil
}

// describeModels gives the greatest difference between the models of two modules.
func describeModels(a, b *spirv.Module) (string, string) {
	describe := func(m *spirv.Module) string {
		switch addressing, memory := m.Models(); {
		case a.IsKernel() != b.IsKernel() && m.IsKernel():
			return "is for OpenCL"
		case a.IsKernel() != b.IsKernel():
			return "is for Vulkan or OpenGL"
		case m.IsKernel() && addressing == spec.AddressingModelPhysical32:
			return "has 32-bit pointers"
		case m.IsKernel() && addressing == spec.AddressingModelPhysical64:
			return "has 64-bit pointers"
		default:
			return fmt.Sprintf("has %v addressing and the %v memory model", addressing, memory)
		}
	}
	return describe(a), describe(b)
}
