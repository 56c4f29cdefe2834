package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples"
)

// A code is an artifact, or while it has no data the way to build one.
type code struct {
	bundle.Image
	// line is a command line without a target or an output.
	line []string
	// origin is the SPIR-V that it is retargeted from, if it is.
	origin *code
	// runtime is the one that it will print for, unless the line names another.
	runtime target.Runtime
}

func familyOf(t triples.Triple) target.Family {
	family, _ := target.FamilyOf(t)
	return family
}

func isPortable(t triples.Triple) bool {
	return familyOf(t) == target.SPIRV || familyOf(t) == target.SPIR
}

// fromInputs is the command's own build, for some target.
func (s *session) fromInputs(wanted bundle.Image) *code {
	if slices.Contains(s.outline.Languages, target.OpenCLC) || slices.Contains(s.outline.Languages, target.OpenCLCPP) {
		return &code{Image: wanted, line: append([]string{"-cl-kernel-arg-info"}, s.outline.Args...)} // for the arguments' names, and in PTX their types
	}
	if isPortable(wanted.Triple) && mayTrap(s.outline.Languages) {
		return &code{Image: wanted, line: append([]string{printTraps}, s.outline.Args...)}
	}
	return &code{Image: wanted, line: s.outline.Args}
}

// fromPortable retargets SPIR-V.
func (s *session) fromPortable(portable *code, wanted bundle.Image, options []string) (*code, error) {
	path := s.scratchFile("portable", target.SPIRVFile)
	return &code{Image: wanted, line: append([]string{path}, options...), origin: portable}, os.WriteFile(path, portable.Data, 0o600)
}

// suit makes code that is still to be built print in the way of a device's runtime.
func (c *code) suit(d device.Device) {
	if d.Runtime == device.HIP {
		c.runtime = target.HIPRuntime
	}
}

func (s *session) plan(ctx context.Context, c *code) (p *plan.Plan, output string, err error) {
	if c.Format == "" {
		c.Format = familyOf(c.Triple).Artifacts()[0]
	}
	output = s.scratchFile("artifact", c.Format)
	args := append(slices.Clone(c.line), "--no-offload-arch=all", "--target="+c.Triple.String(), "-o", output)
	if c.Processor != "" {
		args = append(args, "-mcpu="+c.Processor)
	}
	if c.runtime != "" {
		args = slices.Insert(args, 0, "--runtime="+string(c.runtime))
	}
	if p, err = s.Driver.Plan(ctx, driver.Request{Args: args}); err != nil {
		return nil, "", err
	}
	// The report names the processor, and the output lasts only for this run.
	p.Notes = slices.DeleteFunc(p.Notes, func(note string) bool { return strings.HasPrefix(note, "no processor was named") })
	p.Writes = append(p.Writes, s.savedPaths()...)
	return p, output, nil
}

// compilingFor ends clang's count of warnings in CUDA and HIP.
var compilingFor = regexp.MustCompile(` when compiling for .*`)

// build makes those of some codes that have no data yet, all at once.
func (s *session) build(ctx context.Context, codes ...*code) error {
	codes = slices.DeleteFunc(slices.Clone(codes), func(c *code) bool { return c.Data != nil })
	plans, outputs := make([]*plan.Plan, len(codes)), make([]string, len(codes))
	said, failures := make([]string, len(codes)), make([]error, len(codes))
	named := func(i int, err error) error {
		if err != nil && codes[i].origin != nil && !errors.Is(err, driver.ErrDiagnosed) {
			// The user has never seen the copy that was built from.
			err = errors.New(strings.ReplaceAll(err.Error(), codes[i].line[0], s.outline.Inputs[0]))
		}
		if err == nil || len(codes) == 1 {
			return err
		}
		return fmt.Errorf("for %s: %w", codes[i].Name(), err)
	}
	for i, c := range codes {
		var err error
		if plans[i], outputs[i], err = s.plan(ctx, c); err != nil {
			return named(i, err)
		}
	}
	if len(plans) == 0 {
		return nil
	}
	err := s.Driver.RunAll(ctx, plans, plans[0].Parallel, func(i int, result driver.Result, err error) {
		if err == nil {
			err = codes[i].load(outputs[i])
		}
		said[i], failures[i] = result.Messages, named(i, err)
	})
	told := map[string]bool{}
	for _, text := range said {
		if general := compilingFor.ReplaceAllString(text, ""); !told[general] { // each target has the same warnings
			told[general] = true
			fmt.Fprint(s.Stderr, text)
		}
	}
	return errors.Join(append(failures, err)...)
}

func (c *code) load(path string) (err error) {
	if c.Data, err = os.ReadFile(path); err != nil || c.Processor != "" {
		return err
	}
	built, err := device.ImageOf(c.Data)
	c.Processor = built.Processor
	return err
}
