package cli

import (
	"bytes"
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
	return withListing(cmd, func(cmd *cobra.Command, _ []string) (listing, error) {
		loaded, err := config.Load("", os.Environ())
		if err != nil {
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
			{Target: shaderTarget, Format: target.SPIRVFile, Optional: true, inputs: []string{source("shader.comp")}},
			{Target: "nvptx64", Format: target.PTX, Language: target.CUDA, Optional: true, inputs: []string{source("kernel.cu")}},
			{Target: "amdgcn", Format: target.CodeObject, Language: target.HIP, Optional: true, inputs: []string{"-xhip", source("kernel.cu")}},
		}}
		for i := range result.Checks {
			var said bytes.Buffer
			d, err := newTrialDriver(loaded.Settings, &said)
			if err != nil {
				return nil, err
			}
			c := &result.Checks[i]
			if err := c.try(cmd.Context(), d, dir); errors.Is(err, driver.ErrDiagnosed) {
				c.Problem = strings.TrimSpace(said.String())
			} else if err != nil {
				c.Problem = err.Error()
			}
		}
		result.Errata = slices.DeleteFunc(errata.All(), func(e errata.Erratum) bool {
			return !slices.ContainsFunc(result.Checks, func(c check) bool { return c.plan != nil && slices.Contains(c.plan.Errata, e.ID) })
		})
		if result.RemoteCache, err = checkRemoteCache(cmd.Context(), loaded.Settings); err != nil {
			return nil, err
		}
		if result.Workers, err = checkWorkers(cmd.Context(), loaded.Settings, result.Checks); err != nil {
			return nil, err
		}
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

// newTrialDriver builds on this machine alone, since another's result would prove nothing of its tools.
func newTrialDriver(settings driver.Settings, stderr io.Writer) (*driver.Driver, error) {
	settings.RemoteCache, settings.Workers = driver.RemoteCache{}, nil
	return driver.New(driver.Options{Settings: settings, Env: os.Environ(), Stderr: stderr})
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
	_, err = d.Run(ctx, c.plan)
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
	printErrata(w, d.Errata)
	if d.RemoteCache != nil {
		d.RemoteCache.print(w)
	}
	for _, worker := range d.Workers {
		worker.print(w)
	}
}

// printErrata gives only names, so that the verdicts stay on the screen.
func printErrata(w io.Writer, list []errata.Erratum) {
	if len(list) == 0 {
		return
	}
	fmt.Fprintln(w, "errata of these tools, which tricc cures (--json describes them):")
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
