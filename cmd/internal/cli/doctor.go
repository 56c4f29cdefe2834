package cli

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

//go:embed trial
var trialSources embed.FS

const shaderTarget = "vulkan1.1"

type diagnosis struct {
	Checks []check `json:"checks"`
	// Errata are the faults of the tools in use, which tricc works around.
	Errata errata.List `json:"errata"`
	// Resident is nil if no clang was found.
	Resident *residentCheck `json:"resident,omitempty"`
	// RemoteCache is nil if none is set.
	RemoteCache *remoteCacheCheck `json:"remote_cache,omitempty"`
	Workers     []workerCheck     `json:"workers,omitempty"`
}

type check struct {
	Target string        `json:"target"`
	Format target.Format `json:"format"`
	// Language is set for those that have headers of their own.
	Language target.Format `json:"language,omitempty"`
	// Optional marks what most users can do without.
	Optional bool     `json:"optional"`
	Works    bool     `json:"works"`
	Tools    []string `json:"tools,omitempty"`
	// Libraries is the set of device libraries, as --device-libs= names it.
	Libraries string `json:"libraries,omitempty"`
	Problem   string `json:"problem,omitempty"`
	Advice    string `json:"advice,omitempty"`

	inputs []string
	plan   *plan.Plan
}

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Try a small build for each target, and say how to install what is missing", Args: cobra.NoArgs}
	run := declareDoctorRun(cmd)
	return withListing(cmd, func(cmd *cobra.Command, _ []string) (listing, error) {
		if run.isWanted() {
			return nil, run.handOver()
		}
		loaded, err := config.Load("", os.Environ())
		if err != nil {
			return nil, err
		}
		// A trial needs less patience than a build, unless the user has asked for more.
		options := driver.Options{Settings: loaded.Settings, Env: append([]string{"DISTCC_IO_TIMEOUT=20"}, os.Environ()...), GPUs: gpus}
		remote, errRemote := driver.New(options)
		// Another machine's result would prove nothing of this one's tools.
		options.RemoteCache, options.Workers = driver.RemoteCache{}, nil
		local, err := driver.New(options)
		if err := cmp.Or(errRemote, err); err != nil {
			return nil, err
		}
		dir, remove, err := driver.TempFolder("")
		if err != nil {
			return nil, err
		}
		defer remove()
		if err := os.CopyFS(dir, trialSources); err != nil {
			return nil, err
		}
		source := func(name string) string { return filepath.Join(dir, "trial", name) }
		kernel := []string{"-cl-std=CL3.0", source("kernels.cl"), source("shade.cl")}
		result := diagnosis{Checks: []check{
			{Target: "spirv64", Format: target.SPIRVFile, inputs: kernel},
			{Target: "amdgcn", Format: target.CodeObject, inputs: kernel},
			{Target: "nvptx64", Format: target.PTX, inputs: kernel},
			{Target: "nvptx64", Format: target.Cubin, Optional: true, inputs: kernel},
			{Target: "spirv64-unknown-vulkan1.3", Format: target.SPIRVFile, Optional: true, inputs: kernel},
			{Target: shaderTarget, Format: target.SPIRVFile, Optional: true, inputs: []string{source("shader.comp")}},
			{Target: "nvptx64", Format: target.PTX, Language: target.CUDA, Optional: true, inputs: []string{source("kernel.cu")}},
			{Target: "amdgcn", Format: target.CodeObject, Language: target.HIP, Optional: true, inputs: []string{"-xhip", source("kernel.cu")}},
		}}
		for i := range result.Checks {
			if err := result.Checks[i].try(cmd.Context(), local, dir); err != nil {
				result.Checks[i].Problem = err.Error()
			}
		}
		result.Errata = slices.DeleteFunc(errata.All(), func(e errata.Erratum) bool {
			return !slices.ContainsFunc(result.Checks, func(c check) bool { return c.plan != nil && slices.Contains(c.plan.Errata, e.ID) })
		})
		result.Resident = checkResident(cmd.Context(), local, result.Checks)
		result.RemoteCache = checkRemoteCache(cmd.Context(), remote, loaded.Settings.RemoteCache)
		result.Workers = checkWorkers(cmd.Context(), remote, loaded.Settings.Workers, result.Checks)
		if slices.ContainsFunc(result.Checks, func(c check) bool { return !c.Works && !c.Optional }) {
			return result, errors.New("some targets do not work yet")
		}
		if c := result.RemoteCache; c != nil && !c.Works {
			return result, errors.New("the shared cache does not work yet")
		}
		if slices.ContainsFunc(result.Workers, func(c workerCheck) bool { return !c.Works }) {
			return result, errors.New("some workers do not work yet")
		}
		return result, nil
	})
}

func (c *check) try(ctx context.Context, d *driver.Driver, dir string) (err error) {
	request := driver.Request{Args: append([]string{"--target=" + c.Target, "-o", filepath.Join(dir, "trial"+c.Format.Extension())}, c.inputs...)}
	if c.plan, err = d.Plan(ctx, request); err != nil {
		return err
	}
	validated := false
	for _, job := range c.plan.Jobs {
		if tool := job.Tool.String(); tool != "" && !slices.Contains(c.Tools, tool) {
			c.Tools = append(c.Tools, tool)
		}
		if job.Tool.Name == toolchains.Clang && !toolchains.IsTested(job.Tool.Major()) {
			c.Advice = fmt.Sprintf("tricc has not been tested with this release of clang, and may not know its faults; to get one that it has: %s", toolchains.InstallClang())
		}
		validated = validated || job.Stage == "validate"
	}
	if c.Format == target.SPIRVFile && !validated {
		c.Advice += "\nmodules are not checked by spirv-val; to get it: sudo apt install spirv-tools"
	}
	if report, err := d.Libraries(ctx, request); err == nil && c.Format != target.SPIRVFile {
		c.Libraries = report.Set
	}
	if c.Format == target.CodeObject && c.Libraries == "libclc" {
		c.Advice += "\nlibclc has no images; `tricc libs --target=amdgcn` shows why ROCm's libraries were not chosen"
	}
	c.Advice = strings.TrimSpace(c.Advice)
	result, err := d.Run(ctx, c.plan)
	if errors.Is(err, driver.ErrDiagnosed) {
		return errors.New(strings.TrimSpace(result.Messages))
	}
	c.Works = err == nil
	return err
}

func (d diagnosis) print(w io.Writer) {
	for _, c := range d.Checks {
		state, uses := "works", strings.Join(c.Tools, ", ")
		if !c.Works && c.Optional {
			state = "not set up (optional)"
		} else if !c.Works {
			state = "DOES NOT WORK"
		}
		if c.Libraries != "" {
			uses += "; libraries: " + c.Libraries
		}
		what := string(c.Format)
		if c.Language != "" {
			what += " from " + string(c.Language)
		}
		fmt.Fprintf(w, "%s, %s: %s\n", c.Target, what, state)
		printIndented(w, uses, c.Problem, c.Advice)
	}
	if d.Resident != nil {
		d.Resident.print(w)
	}
	printErrata(w, d.Errata)
	if c := d.RemoteCache; c != nil {
		c.print(w, "shared cache, "+c.Server, "works"+when(c.ReadOnly, " (read-only)"))
	}
	for _, worker := range d.Workers {
		worker.print(w, "worker, "+worker.Worker, "works")
	}
}

// printErrata gives only names, so that the verdicts stay on the screen.
func printErrata(w io.Writer, list []errata.Erratum) {
	if len(list) == 0 {
		return
	}
	fmt.Fprintln(w, "errata of these tools, which tricc works around (--json describes them):")
	const width = 100
	line := " "
	for _, e := range list {
		if len(line)+len(e.ID) >= width {
			fmt.Fprintln(w, line)
			line = " "
		}
		line += " " + string(e.ID)
	}
	fmt.Fprintln(w, line)
}

func printIndented(w io.Writer, texts ...string) {
	for _, text := range texts {
		for line := range strings.Lines(text) {
			fmt.Fprintln(w, "  "+strings.TrimRight(line, "\n"))
		}
	}
}
