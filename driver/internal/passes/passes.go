// Package passes holds the jobs that run inside tricc. A pass is a value that a plan can carry as
// JSON, and that works on the files which its job names.
package passes

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// A Pass is the options of one kind of job.
type Pass interface {
	run(job files) error
}

// files are a job's paths, ready to open.
type files struct {
	subject         string
	inputs, outputs []string
	// store keeps what a pass has learnt of a file that many builds read.
	store store.Store
	// messages are shown to the user, as a tool's are.
	messages io.Writer
}

// rewrite turns the text of a job's first input into its output.
func (job files) rewrite(change func(string) (string, error)) error {
	text, err := readText(job.inputs[0])
	if err == nil {
		text, err = change(text)
	}
	return job.write(asBytes(text), err)
}

// write gives a job its output, unless making that has failed.
func (job files) write(data []byte, err error) error {
	if err != nil {
		return err
	}
	return os.WriteFile(job.outputs[0], data, 0o666)
}

// note tells the user of a choice that was made for them, if there is a text.
func (job files) note(text string) {
	if text != "" {
		fmt.Fprintln(job.messages, "tricc: note:", text)
	}
}

// A namedError says which file it is about. [Run] puts the job's subject before any other.
type namedError struct{ error }

func (e namedError) Unwrap() error { return e.error }

func named(name string, err error) error {
	if _, isNamed := errors.AsType[namedError](err); isNamed || err == nil {
		return err
	}
	return namedError{fmt.Errorf("%s: %w", name, err)}
}

// split undoes [errors.Join].
func split(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	return []error{err}
}

var table = [...]struct {
	name string
	kind Pass
}{
	{"normalise", (*Normalize)(nil)},
	{"find macro", (*FindMacro)(nil)},
	{"prepare", (*Prepare)(nil)},
	{"select", (*Select)(nil)},
	{"list kernels", (*ListKernels)(nil)},
	{"list included", (*ListAssembled)(nil)},
	{"keep exports", (*KeepExports)(nil)},
	{"collect objects", (*CollectObjects)(nil)},
	{"join objects", (*JoinObjects)(nil)},
	{"link code object", (*LinkCode)(nil)},
	{"slice libraries", (*Slice)(nil)},
	{"fix errata", (*Resume)(nil)},
	{"finish PTX", (*FinishPTX)(nil)},
	{"fix file times", (*FixFileTimes)(nil)},
	{"verify", (*Verify)(nil)},
	{"translate", (*Translate)(nil)},
	{"add build options", (*AddBuildOptions)(nil)},
	{"read SPIR-V", (*ReadSPIRV)(nil)},
	{"specialise", (*Specialize)(nil)},
	{"retarget", (*Retarget)(nil)},
	{"reconcile", (*Reconcile)(nil)},
	{"write bitcode", (*WriteBitcode)(nil)},
	{"link", (*LinkIR)(nil)},
	{"link SPIR-V", (*LinkSPIRV)(nil)},
	{"disassemble", (*Disassemble)(nil)},
	{"check environment", (*CheckEnvironment)(nil)},
	{"mask clock", (*MaskClock)(nil)},
	{"mask reflection", (*MaskReflection)(nil)},
	{"mask printf", (*MaskPrintf)(nil)},
	{"tidy", (*TidyShader)(nil)},
	{"verify shader", (*VerifyShader)(nil)},
	{"check needs", (*CheckNeeds)(nil)},
	{"escape rule", (*EscapeRule)(nil)},
	{"list words", (*ListWords)(nil)},
	{"bundle", (*Bundle)(nil)},
	{"embed", (*Embed)(nil)},
	{"depfile", (*Depfile)(nil)},
}

func nameOf(pass Pass) string {
	for _, row := range table {
		if reflect.TypeOf(row.kind) == reflect.TypeOf(pass) {
			return row.name
		}
	}
	panic(fmt.Sprintf("%T has no row", pass))
}

// Job returns the job that runs a pass.
func Job(pass Pass, subject string, inputs []string, outputs ...string) plan.Job {
	options, err := json.Marshal(pass)
	if err != nil {
		panic(err) // every pass is plain data
	}
	name := nameOf(pass)
	return plan.Job{Stage: name, Subject: subject, Pass: name, Options: options, Inputs: inputs, Outputs: outputs}
}

// decode returns the pass of a job that [Job] made.
func decode(job plan.Job) (Pass, error) {
	for _, row := range table {
		if row.name == job.Pass {
			pass := reflect.New(reflect.TypeOf(row.kind).Elem()).Interface().(Pass)
			return pass, json.Unmarshal(job.Options, pass)
		}
	}
	return nil, errors.New("this release has none; plan the build again")
}

// Run runs a job on these paths in place of the plan's own.
func Run(job plan.Job, inputs, outputs []string, s store.Store, messages io.Writer) error {
	pass, err := decode(job)
	if err != nil {
		return fmt.Errorf("pass %q: %w", job.Pass, err)
	}
	releaseMemory(inputs)
	defer releaseMemory(inputs)
	failures := split(pass.run(files{job.Subject, inputs, outputs, s, messages}))
	return errors.Join(xslices.Map(failures, func(err error) error { return named(job.Subject, err) })...)
}

// MapPaths returns a job's options with a change to each path that they hold.
func MapPaths(job plan.Job, change func(path string, role plan.Role) string) json.RawMessage {
	changeAll := func(paths []string, role plan.Role) []string {
		return xslices.Map(paths, func(path string) string { return change(path, role) })
	}
	pass, _ := decode(job)
	switch pass := pass.(type) {
	case *Prepare:
		if pass.Binding.Source == "" {
			return job.Options
		}
		pass.Binding.Source = change(pass.Binding.Source, plan.InputFile)
	case *FindMacro:
		pass.Trusted = xslices.Map(pass.Trusted, func(folder string) string { return change(folder, plan.SearchDir) })
	case *Select:
		for i, in := range pass.Inputs {
			pass.Inputs[i].Name = change(in.Name, plan.InputFile)
		}
	case *LinkIR:
		pass.Names = changeAll(pass.Names, plan.InputFile)
	case *LinkSPIRV:
		pass.Names = changeAll(pass.Names, plan.InputFile)
	case *CollectObjects:
		pass.Names = changeAll(pass.Names, plan.InputFile)
	case *KeepExports:
		pass.Names = changeAll(pass.Names, plan.InputFile)
	case *ListAssembled:
		pass.Dir, pass.Folders = depfile.Word(change(string(pass.Dir), plan.SearchDir)), changeAll(pass.Folders, plan.SearchDir)
	case *TidyShader:
		pass.PrefixMaps = xslices.Map(pass.PrefixMaps, func(m string) string { return plan.Word{Value: m, Role: plan.PrefixMap}.MapPath(change).Value })
	case *EscapeRule:
		pass.Dir = depfile.Word(change(string(pass.Dir), plan.SearchDir))
	default:
		return job.Options
	}
	return Job(pass, "", nil).Options
}
