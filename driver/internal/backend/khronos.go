package backend

import (
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

// A Validation says how spirv-val judges a module.
type Validation struct {
	// Vulkan is the release whose rules apply, or zero for those of SPIR-V alone.
	Vulkan triples.Version
	// Foreign is set unless tricc wrote all the code, which then raises no false alarm.
	Foreign bool
	// Reflected is set if the module may carry clspv's reflection.
	Reflected bool
	Failure   string
}

// Validate plans a run of spirv-val, where that is installed.
func Validate(b *pipeline.Builder, subject, module string, v Validation) {
	if !b.Has(toolchains.SPIRVVal) {
		return
	}
	step := b.Tool("validate", toolchains.SPIRVVal, "")
	step.Failure, step.Piped = v.Failure, "-"
	if v.Vulkan != (triples.Version{}) {
		// A source must ask for these layouts, and a device feature permits them.
		step.Add("--target-env", toolchains.VulkanEnvironment(v.Vulkan), "--scalar-block-layout", "--workgroup-scalar-block-layout")
		if !v.Reflected {
			step.Piped = ""
		}
	}
	if v.Reflected && v.Vulkan.Minor < 3 { // with VK_KHR_maintenance4, which the module then lists among its needs
		step.Add("--allow-localsizeid")
	}
	faults := b.Tools.ErrataOf(map[errata.Tool]int{errata.SPIRVVal: step.Tool.Major()})
	b.NoteErrata(faults)
	if v.Foreign && faults.Has(errata.ValidatorPrintf) {
		// A failure must still stop what reads the module itself.
		step.Inputs, module = []string{module}, b.RunPass(&passes.MaskPrintf{}, subject, target.SPIRVFile, module)
	}
	if v.Vulkan == (triples.Version{}) && faults.Has(errata.ValidatorClock) && b.ExtensionChoices().Has("cl_khr_kernel_clock", false) {
		step.Inputs, module = append(step.Inputs, module), b.RunPass(&passes.MaskClock{}, subject, target.SPIRVFile, module)
	}
	if v.Reflected && faults.Has(errata.ValidatorMask) {
		step.Inputs, module = append(step.Inputs, module), b.RunPass(&passes.MaskReflection{}, subject, target.SPIRVFile, module)
	}
	b.Run(step, subject, module)
}

// disassembled returns a module of SPIR-V as text, if that is wanted.
func (b *Backend) disassembled(m Module) string {
	if m.To != target.Assembly {
		return m.Path
	}
	return b.RunPass(&passes.Disassemble{}, m.Subject, m.To, m.Path)
}
