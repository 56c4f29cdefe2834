// Package khronos rewrites as plain IR what only Khronos' translator would understand, or refuses it.
// LLVM and its back ends ignore all of that, and the optimiser drops it.
package khronos

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

const prefix = "spirv."

// Lower honours a module's decorations and execution modes.
func Lower(m *ir.Module) error {
	l := newLowerer(m)
	if err := l.namedMetadata(); err != nil {
		return err
	}
	return l.decorations()
}

// LowerPortable is [Lower] for a module for SPIR or SPIR-V, which may also have the samplers of SPIR 1.2.
func LowerPortable(m *ir.Module) error {
	if err := Lower(m); err != nil {
		return err
	}
	return newLowerer(m).builtinCalls()
}

func newLowerer(m *ir.Module) lowerer {
	l := lowerer{Module: m, declared: map[string]*ir.Function{}, strict: map[*ir.Function]bool{}}
	for _, fn := range m.Functions {
		l.declared[fn.Name] = fn
	}
	return l
}

type lowerer struct {
	*ir.Module
	declared map[string]*ir.Function
	// strict holds the functions that may no longer fuse a product and a sum.
	strict map[*ir.Function]bool
}

func unsupported(subject, what string) error {
	return fmt.Errorf("%s has %s, which tricc cannot honour; say it in plain IR, or leave it out", subject, what)
}

func (l lowerer) namedMetadata() error {
	for _, named := range l.Named {
		switch kind, isOurs := strings.CutPrefix(named.Name, prefix); {
		case !isOurs, slices.Contains([]string{"Source", "SourceExtension", "String", "Generator", "MemoryModel", "Capability", "Extension"}, kind):
		case kind == "ExecutionMode":
			for _, node := range named.Nodes {
				if err := l.executionMode(node); err != nil {
					return err
				}
			}
		default:
			return unsupported("the module", "!"+named.Name)
		}
	}
	l.Named = slices.DeleteFunc(l.Named, func(named ir.NamedMetadata) bool {
		return strings.HasPrefix(named.Name, prefix) && named.Name != builtins.FromSPIRV
	})
	return nil
}

// executionMode takes a tuple of a kernel, a mode and its operands.
func (l lowerer) executionMode(node *ir.Node) error {
	if len(node.Elems) < 2 {
		return unsupported("the module", "an execution mode without a kernel or a number")
	}
	kernel, _ := node.Elems[0].(*ir.Function)
	if kernel == nil {
		return nil // it has been deleted
	}
	subject, operands := "kernel "+builtins.SourceName(kernel.Name), node.Elems[2:]
	mode := spec.ExecutionMode(number(node.Elems[1]))
	if mode == spec.ExecutionModeContractionOff {
		l.forbidFusing(kernel)
		return nil
	}
	if mode == spec.ExecutionModeVecTypeHint || IsHint(mode) {
		return nil
	}
	for _, attribute := range builtins.KernelAttributes {
		if attribute.Mode != mode || attribute.Numbers != len(operands) {
			continue
		}
		stated := kernel.Meta.Get(attribute.Name)
		if stated == nil {
			kernel.Meta = append(kernel.Meta, ir.Attachment{Kind: attribute.Name, Node: ir.NewTuple(operands...)})
		} else if !slices.EqualFunc(stated.Elems, operands, func(a, b ir.Value) bool { return number(a) == number(b) }) {
			return fmt.Errorf("%s has the execution mode %s, and another !%s; keep one of them", subject, mode, attribute.Name)
		}
		return nil
	}
	return unsupported(subject, "the execution mode "+mode.String())
}

// IsHint reports a mode without which a kernel gives the same results.
func IsHint(mode spec.ExecutionMode) bool {
	switch mode {
	// IR without flags does no less than these ask.
	case spec.ExecutionModeFPFastMathDefault, spec.ExecutionModeSignedZeroInfNanPreserve, spec.ExecutionModeRoundingModeRTE,
		// These promise something of the launch.
		spec.ExecutionModeSubgroupsPerWorkgroup, spec.ExecutionModeSubgroupsPerWorkgroupId,
		spec.ExecutionModeMaxWorkgroupSizeINTEL, spec.ExecutionModeMaxWorkDimINTEL, spec.ExecutionModeNoGlobalOffsetINTEL,
		// These tune Intel's compiler.
		spec.ExecutionModeNumSIMDWorkitemsINTEL, spec.ExecutionModeSchedulerTargetFmaxMhzINTEL,
		spec.ExecutionModeMaximumRegistersINTEL, spec.ExecutionModeMaximumRegistersIdINTEL, spec.ExecutionModeNamedMaximumRegistersINTEL:
		return true
	}
	return false
}

func (l lowerer) forbidFusing(root *ir.Function) {
	for work := []*ir.Function{root}; len(work) > 0; work = work[1:] {
		if l.strict[work[0]] {
			continue
		}
		l.strict[work[0]] = true
		for in := range work[0].Instructions() {
			in.Flags &^= fusing
			if in.Callee() != nil {
				work = append(work, in.Callee())
			}
		}
	}
}

// fusing holds the flags on which AMD's and NVIDIA's back ends fuse.
const fusing = ir.Contract | ir.Reassoc

// number returns an integer of metadata, or all ones for anything else.
func number(v ir.Value) uint32 {
	if n, ok := ir.IntValue(v); ok {
		return uint32(n)
	}
	return ^uint32(0)
}

// builtin returns the declaration of a built-in function.
func (l lowerer) builtin(name string, result *ir.Type, params ...*ir.Type) *ir.Function {
	if l.declared[name] == nil {
		fn := l.AddFunction(name, l.Types.Func(result, params, false))
		l.declared[name] = fn
		if strings.HasPrefix(l.Triple, "spir") {
			fn.Conv = ir.SPIRFunc
		}
	}
	return l.declared[name]
}
