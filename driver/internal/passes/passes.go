// Package passes holds the jobs that run inside tricc. A pass is a value that a plan can carry as
// JSON, and that works on the files which its job names.
package passes

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// A Pass is the options of one kind of job.
type Pass interface {
	name() string
	run(job files) error
}

// files are a job's paths, ready to open.
type files struct {
	subject         string
	inputs, outputs []string
	// store keeps what a pass has learnt of a file that many builds read.
	store store.Store
}

// rewrite turns the text of a job's first input into its output.
func (job files) rewrite(change func(string) (string, error)) error {
	text, err := readText(job.inputs[0])
	if err != nil {
		return err
	}
	changed, err := change(text)
	return writeText(job, changed, err)
}

// writeText writes a job's output, or reports why there is none.
func writeText(job files, text string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", job.subject, err)
	}
	return os.WriteFile(job.outputs[0], asBytes(text), 0o666)
}

func all() []Pass {
	return []Pass{
		&Normalize{}, &Prepare{}, &Select{}, &Slice{}, &Resume{}, &FinishPTX{}, &FixFileTimes{}, &Verify{},
		&Translate{}, &AddBuildOptions{}, &ReadSPIRV{}, &Specialize{}, &Retarget{}, &Reconcile{}, &LinkSPIRV{}, &Disassemble{}, &CheckEnvironment{}, &MaskPrintf{},
		&TidyShader{}, &VerifyShader{}, &EscapeRule{}, &Bundle{}, &Embed{}, &Depfile{},
	}
}

// Job returns the job that runs a pass.
func Job(pass Pass, subject string, inputs []string, outputs ...string) plan.Job {
	options, err := json.Marshal(pass)
	if err != nil {
		panic(err) // every pass is plain data
	}
	return plan.Job{Stage: pass.name(), Subject: subject, Pass: pass.name(), Options: options, Inputs: inputs, Outputs: outputs}
}

// decode returns the pass of a job that [Job] made.
func decode(job plan.Job) (Pass, error) {
	for _, pass := range all() {
		if pass.name() == job.Pass {
			return pass, json.Unmarshal(job.Options, pass)
		}
	}
	return nil, errors.New("this release has none; plan the build again")
}

// Run runs a job on these paths in place of the plan's own.
func Run(job plan.Job, inputs, outputs []string, s store.Store) error {
	pass, err := decode(job)
	if err != nil {
		return fmt.Errorf("pass %q: %w", job.Pass, err)
	}
	releaseMemory(inputs)
	defer releaseMemory(inputs)
	return pass.run(files{job.Subject, inputs, outputs, s})
}

// MapPaths returns a job's options with a change to each path that they hold.
func MapPaths(job plan.Job, change func(path string, role plan.Role) string) json.RawMessage {
	pass, _ := decode(job)
	switch pass := pass.(type) {
	case *Select:
		for i, in := range pass.Inputs {
			pass.Inputs[i].Name = change(in.Name, plan.InputFile)
		}
	case *LinkSPIRV:
		pass.Names = xslices.Map(pass.Names, func(name string) string { return change(name, plan.InputFile) })
	case *TidyShader:
		pass.PrefixMaps = xslices.Map(pass.PrefixMaps, func(m string) string { return plan.Word{Value: m, Role: plan.PrefixMap}.MapPath(change).Value })
	case *EscapeRule:
		pass.Dir = depfile.Word(change(string(pass.Dir), plan.SearchDir))
	default:
		return job.Options
	}
	return Job(pass, "", nil).Options
}
