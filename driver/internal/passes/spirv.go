package passes

import (
	"bytes"
	"fmt"
	"os"

	"github.com/tricc/tricc/target/spirv"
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
}

func (t *Translate) run(job files) error {
	text, err := readText(job.inputs[0])
	if err != nil {
		return err
	}
	module, err := writer.Write(text, writer.Options{Version: versionOf(t.Triple), Whole: t.Whole, Triple: t.Triple.String()})
	if err != nil {
		return fmt.Errorf("%s: %w", job.subject, err)
	}
	module.AddBuildOptions(t.Options)
	return writeModule(job, module)
}

// AddBuildOptions has a module that another tool wrote carry some.
type AddBuildOptions struct {
	Options spirv.BuildOptions `json:"options"`
}

func (a *AddBuildOptions) run(job files) error {
	module, err := readModule(job.subject, job.inputs[0])
	if err != nil {
		return err
	}
	module.AddBuildOptions(a.Options)
	return writeModule(job, module)
}

func versionOf(t triples.Triple) spec.Version {
	asked, _ := t.SPIRVVersion()
	return spec.MakeVersion(uint8(asked.Major), uint8(asked.Minor))
}

func readModule(name, path string) (*spirv.Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	module, err := spirv.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return module, nil
}

func writeModule(job files, module *spirv.Module) error {
	data, err := module.Encode()
	if err != nil {
		return fmt.Errorf("%s: %w", job.subject, err)
	}
	return os.WriteFile(job.outputs[0], data, 0o666)
}

// Disassemble writes SPIR-V as text.
type Disassemble struct{}

func (*Disassemble) run(job files) error {
	module, err := readModule(job.subject, job.inputs[0])
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := module.Disassemble(&text); err != nil {
		return err
	}
	return os.WriteFile(job.outputs[0], text.Bytes(), 0o666)
}

// CheckEnvironment refuses a module that a version of OpenCL does not take.
type CheckEnvironment struct {
	Environment spirv.Environment `json:"environment"`
}

func (c *CheckEnvironment) run(job files) error {
	module, err := readModule(job.subject, job.inputs[0])
	if err != nil {
		return err
	}
	if _, err := c.Environment.Check(module); err != nil {
		return fmt.Errorf("%s: %w\n  do without it, or name a later --target-env=", job.subject, err)
	}
	return nil
}

// MaskPrintf copies a module with each call of printf replaced by an undefined value.
// Validators before 2025 refuse a format that is a pointer to an array, which the specification
// allows, and would stop there with the rest unchecked.
type MaskPrintf struct{}

func (*MaskPrintf) run(job files) error {
	module, err := readModule(job.subject, job.inputs[0])
	if err != nil {
		return err
	}
	index := module.Index()
	for in := range module.All() {
		if in.Op == spec.OpExtInst && index.Set(in.ID(0)) == spec.SetOpenCL && in.Operands[1] == uint32(spec.OpenCLPrintf) {
			in.Op, in.Operands = spec.OpUndef, nil
		}
	}
	return writeModule(job, module)
}
