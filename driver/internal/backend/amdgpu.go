package backend

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/triples"
)

var amdgpu = Family{
	Accepts: []language.Code{language.LLVM, language.ELF},
	Object:  target.Bitcode, Assembly: target.Assembly,
	Assembled:    target.CodeObject,
	DeviceOutput: deviceOutputAMDGPU,
	Configure:    configureAMDGPU,
	Lower:        lowerAMDGPU,
	Link:         linkAMDGPU,
}

func deviceOutputAMDGPU(b *Backend) DeviceOutput {
	d := b.textOrIR(b.EmitLLVM || b.RelocatableDevice)
	if d.Format == "" {
		d = DeviceOutput{Format: target.CodeObject, Extension: ".out", IsLinked: true, IsBundled: true}
	}
	if b.BundleOutput != nil {
		d.IsBundled = *b.BundleOutput
	}
	if d.IsBundled && b.Mode == command.Assembly {
		b.Check(errors.New("tricc writes no bundle of text; leave out --gpu-bundle-output or -S"))
	}
	return d
}

func lowerAMDGPU(b *Backend, m Module) string {
	options := b.prepareOptions(m)
	options.Divide = b.mayDivide(m) && b.isLinked(m) && !b.NeedsLLD
	m = b.prepare(m, options)
	format := m.To
	if b.isLinked(m) {
		format = target.Object
	}
	code := b.forEachPart(m, func(m Module) string { return b.generateAMDGPU(m, format) })
	if b.isLinked(m) {
		return b.linkCode(m, code)
	}
	b.verify(m, code, format)
	return code
}

func (b *Backend) generateAMDGPU(m Module, format target.Format) string {
	flags := b.Args(command.BackEnd)
	if !b.Optimise && b.Tools.Errata.Has(errata.SpillInLoop) {
		flags = flags.Add("-mllvm", "-amdgpu-spill-sgpr-to-vgpr=0")
	}
	if m.To == target.Object { // a kernel in another object will have to provide the stack
		flags = flags.Add("-fstack-size-section")
	}
	// This pass is the last to optimise IR. The structurizer and instruction selection follow.
	stop, fix, resume := b.splitCodegen(m, "amdgpu-unify-divergent-exit-nodes", flags, format)
	if b.Optimise { // without that, ROCm's libraries still have the functions of every processor, and a pass tells which are called
		refuseRemovedFunctions(&stop, b.Tools.Target.Processor.Name)
	}
	// Only the code generator knows what a kernel reaches, and what it has moved to local memory itself.
	resume.Hints = []plan.Hint{{
		Symptoms: []string{"local memory (", "local memory limit exceeded"},
		Text:     "that limit is the processor's, for a whole work-group; make the local arrays smaller, or keep some in a buffer",
	}, {
		Symptoms: []string{"<inline asm>:"},
		Text:     "inline assembly is not translated; if it is PTX, or for another of AMD's processors, have the source take another path",
	}}
	return b.runAll(m, stop, fix, resume)
}

// refuseRemovedFunctions heeds the one sign that LLVM has deleted a function which needs a feature that the
// processor lacks. Its calls go too, and with them all that depends on their results.
func refuseRemovedFunctions(step *pipeline.Step, processor string) {
	const option, pass = "-Rpass=", "amdgpu-remove-incompatible-functions"
	// Only the last such option counts, so it has to have the user's pattern too.
	at := 0
	step.Args = slices.Insert(step.Args, at, plan.Word{Value: option + pass})
	for i, word := range step.Args {
		if strings.HasPrefix(word.String(), option) {
			at = i
		}
	}
	if at > 0 {
		step.Args[at].Value += "|" + pass
	}
	step.Faults = []plan.Hint{{
		Symptoms: []string{"removing function '"},
		Text:     "it calls a function that needs instructions which " + processor + " lacks; leave the call out for this processor, or name another",
	}}
}

func configureAMDGPU(b *Backend) pipeline.ClangFlags {
	t, version, waveSize := b.Tools.Target, strconv.Itoa(b.Tools.CodeObjectVersion()), b.Tools.WaveSize()
	flags := pipeline.ClangFlags{
		Processor:    []string{"-mcpu=" + t.TargetID()},
		Target:       []string{"-mcode-object-version=" + version, "-nogpulib"},
		Supplement:   []string{"-DTRICC_CODE_OBJECT_VERSION=" + version, "-DTRICC_WAVE_SIZE=" + strconv.Itoa(waveSize)},
		Freestanding: []string{},
		// Clang must know a kernel, to pass its structs.
		KernelAttribute: "amdgpu_kernel",
	}
	if waveSize != t.Processor.WaveSize {
		flags.Target = append(flags.Target, "-mwavefrontsize64")
	}
	// The libraries decide the version, and only they depend on it.
	if b.Toolchain.CodeObjectVersion == 0 {
		flags.Relocatable = []string{"-Xclang", "-mcode-object-version=none"}
	}
	if t.Triple.OS == triples.AMDHSA {
		// Clang wraps <new> and <complex> for device code only if it knows of a release after 3.5.
		flags.OffloadLanguage, flags.Offload = "hip", []string{"--no-gpu-bundle-output", "--hip-version=5.0"}
		if b.Floats.InexactDivision && b.Floats.InexactRoot { // clang has one option for both
			flags.Offload = append(flags.Offload, "-fno-hip-fp32-correctly-rounded-divide-sqrt")
		}
	}
	return flags
}
