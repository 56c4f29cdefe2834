package passes

import (
	"bytes"
	"fmt"
	"os"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/target/spirv/writer"
	"github.com/tricc/tricc/triples"
)

// Translate writes LLVM IR as SPIR-V.
type Translate struct {
	// Triple may ask for a version, and stands in for one that the IR lacks.
	Triple triples.Triple `json:"triple"`
	Whole  bool           `json:"whole,omitempty"`
	// Options are those that IR does not show.
	Options spirv.BuildOptions `json:"options,omitempty"`
	// Layout and Dump are for Vulkan.
	Layout reflection.Layout `json:"layout,omitzero"`
	Dump   bool              `json:"dump,omitempty"`
}

func (t *Translate) run(job files) error {
	text, err := readText(job.inputs[0])
	if err != nil {
		return err
	}
	o := writer.Options{Version: versionOf(t.Triple), Whole: t.Whole, Triple: t.Triple.String()}
	if t.Triple.OS == triples.Vulkan {
		o.Vulkan = &writer.Vulkan{Triple: t.Triple, Layout: t.Layout, Relaxed: t.Options}
		if t.Dump {
			o.Vulkan.DumpPrefix = job.dumpPrefix()
		}
	}
	module, err := writer.Write(text, o)
	if err != nil {
		return err
	}
	if o.Vulkan == nil {
		module.AddBuildOptions(t.Options)
	}
	return job.write(module.Encode())
}

// AddBuildOptions has a module that another tool wrote carry some.
type AddBuildOptions struct {
	Options spirv.BuildOptions `json:"options"`
}

func (a *AddBuildOptions) run(job files) error {
	return job.edit(func(module *spirv.Module) { module.AddBuildOptions(a.Options) })
}

func versionOf(t triples.Triple) spec.Version {
	asked, _ := t.SPIRVVersion()
	return spec.MakeVersion(uint8(asked.Major), uint8(asked.Minor))
}

func readModule(path string) (*spirv.Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return spirv.Decode(data)
}

// edit changes the module that is a job's first input into its output.
func (job files) edit(change func(*spirv.Module)) error {
	module, err := readModule(job.inputs[0])
	if err != nil {
		return err
	}
	change(module)
	return job.write(module.Encode())
}

// Disassemble writes SPIR-V as text.
type Disassemble struct{}

func (*Disassemble) run(job files) error {
	module, err := readModule(job.inputs[0])
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = module.Disassemble(&text)
	return job.write(text.Bytes(), err)
}

// CheckEnvironment refuses a module that a version of OpenCL does not take.
type CheckEnvironment struct {
	Environment spirv.Environment `json:"environment"`
}

func (c *CheckEnvironment) run(job files) error {
	module, err := readModule(job.inputs[0])
	if err != nil {
		return err
	}
	if _, err := c.Environment.Check(module); err != nil {
		return fmt.Errorf("%w\n  do without it, or name a later --target-env=", err)
	}
	return nil
}

// MaskClock copies a module without its reads of a clock, for validators that take their capability for a shader's.
type MaskClock struct{}

func (*MaskClock) run(job files) error {
	return job.edit(func(module *spirv.Module) {
		for in := range module.All() {
			switch {
			case in.Op == spec.OpReadClockKHR:
				in.Op, in.Operands = spec.OpUndef, nil
			case in.Op == spec.OpCapability && in.Operands[0] == uint32(spec.CapabilityShaderClockKHR):
				in.Operands = []uint32{uint32(spec.CapabilityKernel)}
			}
		}
	})
}

// MaskReflection copies a module without its reflection, for validators that do not know the latest version of that.
type MaskReflection struct{}

func (*MaskReflection) run(job files) error { return job.edit(reflection.Remove) }

// MaskPrintf copies a module with each call of printf replaced by an undefined value.
// Validators before 2025 refuse a format that is a pointer to an array, which the specification
// allows, and would stop there with the rest unchecked.
type MaskPrintf struct{}

func (*MaskPrintf) run(job files) error {
	return job.edit(func(module *spirv.Module) {
		index := module.Index()
		for in := range module.All() {
			if in.Op == spec.OpExtInst && index.Set(in.ID(0)) == spec.SetOpenCL && in.Operands[1] == uint32(spec.OpenCLPrintf) {
				in.Op, in.Operands = spec.OpUndef, nil
			}
		}
	})
}
