package driver

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/target"
)

// A Request asks for one build.
type Request struct {
	// Args is a command line, without the program's name. The other fields override it.
	Args []string
	// Targets are as the entries of --offload-arch=, and replace those. Like them, they exclude -mcpu= and -march=.
	Targets []Target
	// Output is as -o, and OutputDir as --output-dir=.
	Output, OutputDir string
}

// A Target has a triple, a processor or both. What it leaves out comes from --target= and the settings.
type Target struct {
	Triple, Processor string
	// Format is one of the family's [target.Family.Artifacts], or "" for the usual one.
	Format target.Format
	// CubinProcessor is a later processor for which Processor's PTX is assembled, or "".
	CubinProcessor string
}

// String names the target as an entry of --offload-arch= does.
func (t Target) String() string {
	if t.CubinProcessor != "" {
		return t.Processor + "." + t.CubinProcessor + target.Cubin.Extension()
	}
	if t.Format == target.Cubin {
		return t.Processor + t.Format.Extension()
	}
	return cmp.Or(t.Processor, t.Triple)
}

// ParseTarget reads a name such as gfx90a, sm_80.cubin, spirv64, or native for this machine's best GPU.
// It fails if no build could have that target.
func (d *Driver) ParseTarget(name string) (Target, error) {
	if format, isNative := strings.CutPrefix(name, target.Native); isNative && (format == "" || format == target.Cubin.Extension()) {
		processor, err := d.bestGPU(d.options.Target)
		if err != nil {
			return Target{}, err
		}
		name = processor + format
	}
	t, err := d.parseTarget(name)
	if err == nil {
		_, err = d.interpret(Request{Targets: []Target{t}})
	}
	if fault := (*targetError)(nil); errors.As(err, &fault) {
		err = fault.err
	}
	return t, err
}

func (d *Driver) parseTarget(typed string) (Target, error) {
	name, isCubin := strings.CutSuffix(typed, target.Cubin.Extension())
	if compiled, assembled, isTwo := strings.Cut(name, "."); isCubin && isTwo {
		t, err := d.parseTarget(compiled + target.Cubin.Extension())
		_, unknown := d.parseTarget(assembled + target.Cubin.Extension())
		t.CubinProcessor = assembled
		return t, cmp.Or(err, unknown)
	}
	implied, unknownProcessor := target.TripleFor(name)
	if family, _ := target.FamilyOf(implied); isCubin && family != target.NVPTX {
		return Target{}, cmp.Or(unknownProcessor, errors.New("only an NVIDIA processor has a cubin"))
	}
	switch _, unknownTriple := d.catalog().Resolve(name); {
	case isCubin:
		return Target{Processor: name, Format: target.Cubin}, nil
	case unknownProcessor == nil:
		return Target{Processor: name}, nil
	case unknownTriple == nil:
		return Target{Triple: name}, nil
	case name == target.Native || strings.HasPrefix(name, "gf") || strings.HasPrefix(name, "sm") || strings.HasPrefix(name, "compute"):
		return Target{}, unknownProcessor
	default:
		return Target{}, unknownTriple
	}
}

// A targetError is the fault of one of a request's targets.
type targetError struct {
	name string
	err  error
}

func (e *targetError) Error() string { return "--offload-arch=" + e.name + ": " + e.err.Error() }
func (e *targetError) Unwrap() error { return e.err }

// overrides returns the options that the fields besides Args stand for, which are checked as any others.
func (r Request) overrides() (command.Line, error) {
	var words []string
	if r.Targets != nil {
		words = append(words, "--no-offload-arch=all")
	}
	for _, t := range r.Targets {
		words = append(words, "--offload-arch="+t.String())
	}
	if r.Output != "" {
		words = append(words, "-o", r.Output)
	}
	if r.OutputDir != "" {
		words = append(words, "--output-dir="+r.OutputDir)
	}
	options, err := command.Split(words)
	return command.Line{Options: options}, err
}
