package remoteexec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// checkHermetic refuses a job that might touch more than its own intermediate files, its source with what
// that includes, and some libraries. The sender asks before a job goes, and the worker when it comes.
func checkHermetic(job plan.Job, libraries []string) error {
	written := writtenBy(job)
	isScratchInput := func(path string) bool {
		return path == "" || place.IsScratch(path) && slices.Contains(job.Inputs, path)
	}
	switch {
	case len(job.Outputs) == 0:
		return errors.New("it is a check")
	case passes.IsDepfile(job):
		return errors.New("it writes a depfile")
	case job.Opaque != "":
		return fmt.Errorf("tricc cannot tell which files the option %s reads or writes", job.Opaque)
	case !xslices.All(written, isPlainScratch):
		return errors.New("it writes a file that is not a temporary one")
	// JSON would repair the text, and so change the job.
	case !xslices.All(slices.Concat(job.Args.Strings(), job.Inputs, written, []string{job.Subject}), utf8.ValidString):
		return errors.New("its command is not UTF-8")
	case job.Retries != nil:
		return errors.New("it may be run with further arguments")
	case job.Features != "" && job.Tool.Name != toolchains.Clang:
		return errors.New("only clang takes target features")
	case !xslices.All(append(job.Conditions(), job.Stdin, job.Features), isScratchInput):
		return errors.New("it depends on a file that is not a temporary one")
	case (job.ReadsSource || job.Reusable) && (job.Pass != "" || job.Tool.Name != toolchains.Clang):
		return errors.New("only clang can be shown this machine's headers elsewhere")
	// Its key must cover all that decides what is kept.
	case job.Reusable && (len(written) != 1 || !slices.Equal(job.Inputs, []string{job.Stdin})):
		return errors.New("it is not as reusable jobs are")
	case job.ReadsSource && (job.Headers == nil || job.Reusable):
		return errors.New("it does not list its headers")
	}
	for _, input := range job.Inputs {
		if !isPlainScratch(input) && !slices.Contains(libraries, input) && input != sourceOf(job) {
			return fmt.Errorf("it reads %s", input)
		}
	}
	if job.Pass != "" {
		return nil
	}
	return command.CheckHermetic(job.Tool.Name, job.Args.Strings(), job.Inputs, written)
}

// sourceOf returns the user's file that a job compiles, or "".
func sourceOf(job plan.Job) string {
	if !job.ReadsSource || len(job.Inputs) == 0 || place.IsScratch(job.Inputs[0]) {
		return ""
	}
	return job.Inputs[0]
}

// isPlainScratch reports a file that lies directly in the scratch folder.
func isPlainScratch(path string) bool {
	name, ok := strings.CutPrefix(path, plan.Scratch)
	return ok && name != "" && name != "." && name != ".." && !strings.ContainsAny(name, `/\`)
}

// checkRequest refuses what no tricc would send.
func checkRequest(request Request) error {
	if len(request.Jobs) == 0 {
		return errors.New("it has no job")
	}
	var libraries []string
	for i, need := range request.Needs {
		if slices.ContainsFunc(request.Needs[:i], func(n Need) bool { return n.Path == need.Path }) {
			return fmt.Errorf("it names %s twice", need.Path)
		}
		// A path stands for a whole word of a command, and must not be able to pass for an option or a value.
		if need.Tool.Name == "" && filepath.IsAbs(need.Path) {
			libraries = append(libraries, need.Path)
		} else if need.Tool.Name == "" {
			return fmt.Errorf("the library %s has no absolute path", need.Path)
		}
		if strings.HasPrefix(need.ResourceDir, "@") {
			return fmt.Errorf("%s could be a response file", need.ResourceDir)
		}
	}
	if request.Dir != "" && !filepath.IsAbs(request.Dir) {
		return errors.New("its working folder has no absolute path")
	}
	for _, job := range request.Jobs {
		if err := checkHermetic(job, libraries); err != nil {
			return fmt.Errorf("%s: %w", job.Stage, err)
		}
		if job.Pass == "" && !slices.ContainsFunc(request.Needs, func(n Need) bool { return n.Tool == job.Tool && n.Path == job.Tool.Path }) {
			return fmt.Errorf("it has no digest of %s", job.Tool.Path)
		}
	}
	return nil
}

// checkInputs refuses code that makes a tool read a file by name.
func (s *sandbox) checkInputs(job plan.Job) error {
	for _, path := range job.Inputs {
		if job.Pass != "" || !place.IsScratch(path) || target.FormatOf(path) != target.IR {
			continue
		}
		data, err := os.ReadFile(s.Path(path))
		if err != nil {
			return err
		}
		if cppscan.AssemblesFile(path, data) {
			return cppscan.ErrAssemblesFile
		}
	}
	return nil
}
