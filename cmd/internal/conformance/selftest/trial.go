package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/cmd/internal/conformance/cases"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

const (
	batchSize = 120
	// Each batch at work has a context on the device, which may take hundreds of megabytes.
	mostBatches = 4
	patience    = 3 * time.Minute
	// These find several cases that take their whole batch with them.
	splits = 24
)

// A trial is the test of one device.
type trial struct {
	Test
	Verdict
	code      runner.Target
	folder    string
	reference map[*suite.Case]suite.Outcome
}

func (t trial) runCases(ctx context.Context, sample []*suite.Case) Verdict {
	d := t.Verdict.Device
	t.Target = t.code.String()
	chosen := cases.Gaps().At(t.places(ctx)...).Apply(sample)
	t.LeftOut = chosen.LeftOut
	chosen.Cases = slices.DeleteFunc(chosen.Cases, func(c *suite.Case) bool {
		_, known := t.reference[c]
		if !known {
			t.LeftOut["this machine draws other inputs than the reference had"]++
		}
		return !known
	})
	fmt.Fprintf(t.Progress, "%s: %d cases\n", d, len(chosen.Cases))
	executor, err := t.start(ctx)
	if err != nil {
		t.Problem = err.Error()
		return t.Verdict
	}
	t.Passed = len(chosen.Cases)
	for _, f := range t.execute(ctx, executor, chosen) {
		t.Passed -= len(f.Cases)
		t.add(f.Name(), len(f.Cases), f.Err)
	}
	return t.Verdict
}

// execute runs several batches at once, and returns the failures in the order of those.
func (t trial) execute(ctx context.Context, executor suite.Executor, chosen suite.Selection) []suite.Failure {
	batches := slices.Collect(slices.Chunk(chosen.Cases, batchSize))
	failures := make([][]suite.Failure, len(batches))
	slots, finished := make(chan struct{}, min(runtime.GOMAXPROCS(0), mostBatches)), make(chan int)
	for i, batch := range batches {
		go func() {
			slots <- struct{}{}
			failures[i] = chosen.Judge(executor.Execute(ctx, batch), t.reference)
			<-slots
			finished <- len(batch)
		}()
	}
	for done := 0; done < len(chosen.Cases); {
		if done += <-finished; done < len(chosen.Cases) && ctx.Err() == nil {
			fmt.Fprintf(t.Progress, "%s: %d of %d done\n", t.Verdict.Device.ID, done, len(chosen.Cases))
		}
	}
	return slices.Concat(failures...)
}

// start tries a case that needs nothing but a working set-up, so that a fault of that is told once.
func (t trial) start(ctx context.Context) (suite.Executor, error) {
	d := t.Verdict.Device
	executor := suite.Executor{Batching: suite.GPUBatching, Build: t.buildCases, Patience: patience, Splits: splits}
	if d.Runtime == device.Vulkan {
		executor.Batching = suite.VulkanBatching
	} else if d.Kind == runner.CPU {
		executor.Batching = suite.CPUBatching
	}
	var err error
	if executor.Runner, err = t.Machine.Open(ctx, d); err != nil {
		return executor, err
	}
	first := &suite.Case{Name: "first", Body: "*R = 1;", Outputs: []suite.Output{{Type: suite.Int.By(1)}}}
	if failures := executor.Execute(ctx, []*suite.Case{first}).Failures; failures != nil {
		return executor, failures[0].Err
	}
	return executor, nil
}

// places names all whose gaps apply.
func (t trial) places(ctx context.Context) []string {
	d, code := t.Verdict.Device, t.code
	family, _ := target.FamilyOf(code.Triple)
	places := []string{referencePlace}
	add := func(applies bool, place string) {
		if applies {
			places = append(places, place)
		}
	}
	add(d.Runtime == device.HIP, "hip")
	add(strings.HasPrefix(code.Processor, "gfx94"), "cdna 3")
	add(code.Triple.OS == triples.CUDA, "cuda")
	add(code.Triple.OS == triples.NVCL, "nvcl")
	add(strings.HasPrefix(d.Driver, "Portable Computing Language"), "pocl")
	add(strings.HasPrefix(d.Driver, "Intel") && d.Kind == runner.CPU, "intel-ocl-cpu")
	add(family == target.Vulkan, "vulkan")
	if family == target.AMDGPU {
		libraries, err := t.Driver.Libraries(ctx, driver.Request{Args: t.options()})
		add(err == nil && libraries.Set == "libclc", "amd libclc")
		resolved, _ := target.Resolve(target.Query{Triple: code.Triple, Processor: code.Processor}) // A build will report it.
		add(resolved.Processor.FlushesDenormals, "no CL_FP_DENORM")
	}
	for _, gap := range cases.Gaps() {
		// Machine code brings all but images with it.
		if feature, ok := strings.CutPrefix(gap.Where, "no "); ok && d.Runtime == device.OpenCL && (family == target.SPIRV || feature == "__opencl_c_images") {
			add(!slices.Contains(d.Features, feature), gap.Where)
		}
		if feature, ok := strings.CutPrefix(gap.Where, "vulkan without "); ok && family == target.Vulkan {
			add(!slices.Contains(d.Features, feature), gap.Where)
		}
	}
	return places
}

// options name the device's target.
func (t trial) options() []string {
	d, code := t.Verdict.Device, t.code
	options := []string{"--target=" + code.Triple.String()}
	if code.Processor != "" {
		options = append(options, "-mcpu="+code.Processor)
	}
	if d.Runtime == device.HIP {
		options = append(options, "--runtime=hip")
	}
	return options
}

func (t trial) buildCases(ctx context.Context, p suite.Program) (runner.Program, error) {
	artifact, err := t.build(ctx, "cases.cl", p.Source(suite.Subject), p.Standard.Option(), "-w")
	program := runner.Program{Artifact: artifact}
	// Intel's runtime finds the C11 atomics only when it is told the standard.
	if family, _ := target.FamilyOf(t.code.Triple); family == target.SPIRV {
		program.Options = p.Standard.Option()
	}
	return program, err
}

func (t trial) build(ctx context.Context, name, source string, options ...string) (_ []byte, err error) {
	folder, err := os.MkdirTemp(t.folder, "")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	input, output := filepath.Join(folder, name), filepath.Join(folder, "artifact")
	if err := os.WriteFile(input, []byte(source), 0o600); err != nil {
		return nil, err
	}
	plan, err := t.Driver.Plan(ctx, driver.Request{Args: slices.Concat(t.options(), options, []string{input}), Output: output})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoTools, err)
	}
	if result, err := t.Driver.Run(ctx, plan); err != nil {
		return nil, errorText(result, err)
	}
	return os.ReadFile(output)
}

var errNoTools = errors.New("tricc cannot build for it")
