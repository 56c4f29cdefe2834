package ptx

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/xslices"
)

// These sizes are in bytes. The first four are those at which ptxas 12.9 stops, and the last is the driver's.
const (
	staticShared    = 48 << 10
	constantBank    = 64 << 10
	smallParameters = 4352
	largeParameters = 32764
	threadStack     = 512 << 10
)

// check refuses what would not assemble or launch.
func (m *module) check() error {
	errs := xslices.Map(m.Program.Kernels, m.checkKernel)
	return errors.Join(append(errs, m.checkBoundConstants(), m.checkInstructions())...)
}

func (m *module) checkKernel(k inspect.Kernel) error {
	name, processor := builtins.SourceName(k.Name), m.Target.Processor
	parameters, orLater := int64(largeParameters), ""
	if processor.Capability() < largeParametersNeed.capability {
		parameters, orLater = smallParameters, fmt.Sprintf(", or build for sm_%d or later, which takes %d", largeParametersNeed.capability, largeParameters)
	}
	switch {
	case m.Shared[k.Name] > staticShared:
		return fmt.Errorf("kernel %s declares %d bytes of local (shared) memory, and NVIDIA's limit is %d; make the arrays smaller, "+
			"or have the launch supply the memory, as a local pointer argument or an extern __shared__ array", name, m.Shared[k.Name], staticShared)
	case parameterSize(k) > parameters:
		return fmt.Errorf("kernel %s has %d bytes of arguments, and the limit of %s is %d; pass the large ones in a buffer%s",
			name, parameterSize(k), processor.Name, parameters, orLater)
	case k.PrivateMemory != nil && *k.PrivateMemory > threadStack:
		return fmt.Errorf("kernel %s needs %d bytes of private memory for each work-item, and NVIDIA's limit is %d; keep the large arrays in a buffer",
			name, *k.PrivateMemory, threadStack)
	}
	return nil
}

func parameterSize(k inspect.Kernel) (size int64) {
	for _, a := range k.Arguments {
		if a.Size != nil && a.Align > 0 {
			size = (size+a.Align-1)/a.Align*a.Align + *a.Size
		}
	}
	return size
}

// checkBoundConstants holds the constants that could not be moved to the rules of their bank.
func (m *module) checkBoundConstants() error {
	const why = "NVIDIA's OpenCL binds a kernel's constant argument; make that argument a global const pointer"
	switch {
	case !m.runtimeBindsConstants():
		return nil
	case m.Constants > constantBank:
		return fmt.Errorf("the constants take %d bytes, and the limit is %d where %s", m.Constants, constantBank, why)
	case !m.mayHave("cvta.const"):
		return nil
	}
	for in := range m.instructions() {
		if strings.HasPrefix(in.opcode, "cvta.const.") {
			return fmt.Errorf("%s needs the generic address of a constant, as printf does for a %%s that is no literal, and there is none where %s",
				builtins.SourceName(in.function), why)
		}
	}
	return nil
}
