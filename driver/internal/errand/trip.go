package errand

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A Trip is the part of a plan that goes to a worker in one order.
type Trip struct {
	// Jobs go, in this order. Checks stay, and judge what comes back.
	Jobs, Checks []plan.Job
	// Carries are the intermediate files that the jobs read and do not write.
	Carries []string
	// Libraries are the device libraries that they read.
	Libraries []string
}

// TripFrom takes a job whose inputs are ready, and all that follow from it alone. The error says why
// the job is better run here.
func TripFrom(p *plan.Plan, first int) (Trip, error) {
	start := withoutOverlay(p.Jobs[first])
	if err := Check(start, p.Libraries); err != nil {
		return Trip{}, err
	}
	var trip Trip
	// The worker makes the outputs of reusable jobs for itself.
	made, reusable := map[string]bool{}, map[string]plan.Job{}
	for _, job := range p.Jobs {
		if job.Reusable && Check(job, nil) == nil {
			reusable[job.Outputs[0]] = job
		}
	}
	isHere := func(path string) bool {
		return !IsScratch(path) || made[path] || slices.Contains(start.Inputs, path) ||
			slices.ContainsFunc(p.Files, func(f plan.File) bool { return f.Path == path })
	}
	isThere := func(path string) bool { return isHere(path) || reusable[path].Reusable }

	var take func(job plan.Job)
	take = func(job plan.Job) {
		for _, input := range job.Inputs {
			switch {
			case slices.ContainsFunc(trip.Jobs, func(j plan.Job) bool { return slices.Contains(j.Outputs, input) }):
			case reusable[input].Reusable:
				take(reusable[input])
			case IsScratch(input) && !slices.Contains(trip.Carries, input):
				trip.Carries = append(trip.Carries, input)
			case slices.Contains(p.Libraries, input) && !slices.Contains(trip.Libraries, input):
				trip.Libraries = append(trip.Libraries, input)
			}
		}
		trip.Jobs = append(trip.Jobs, job)
		for _, output := range Returned(job) {
			made[output] = true
		}
	}
	take(start)
	for _, job := range p.Jobs[first+1:] {
		switch {
		case !slices.ContainsFunc(job.Inputs, func(path string) bool { return made[path] }):
		case len(job.Outputs) == 0 && all(job.Inputs, isHere):
			trip.Checks = append(trip.Checks, job)
		case all(job.Inputs, isThere) && !job.ReadsSource && Check(job, p.Libraries) == nil:
			take(job)
		}
	}
	if !slices.ContainsFunc(trip.Jobs, compiles) {
		return Trip{}, errors.New("it takes less time than sending it would")
	}
	return trip, nil
}

func all(paths []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return !holds(path) })
}

func compiles(job plan.Job) bool {
	return !job.Reusable && (job.Tool.Name == toolchains.Clang || job.Tool.Name == toolchains.Ptxas)
}

// Check refuses a job that might touch more than its own intermediate files, its source with what
// that includes, and some libraries. The sender asks before a job goes, and the worker when it comes.
func Check(job plan.Job, libraries []string) error {
	written := Written(job)
	switch {
	case len(job.Outputs) == 0:
		return errors.New("it is a check")
	case passes.IsDepfile(job):
		return errors.New("it writes a depfile")
	case job.Opaque != "":
		return fmt.Errorf("tricc cannot tell which files the option %s reads or writes", job.Opaque)
	case !all(written, IsPlainScratch):
		return errors.New("it writes a file that is not a temporary one")
	// JSON would mend the text, and so change the job.
	case !all(slices.Concat(job.Args, job.Inputs, written, []string{job.Subject}), utf8.ValidString):
		return errors.New("its command is not UTF-8")
	case job.Stdin != "" && (!IsScratch(job.Stdin) || !slices.Contains(job.Inputs, job.Stdin)):
		return errors.New("its standard input is not a temporary file")
	case job.Features != "" && (job.Tool.Name != toolchains.Clang || !IsScratch(job.Features) || !slices.Contains(job.Inputs, job.Features)):
		return errors.New("its target features are not in a temporary file")
	case !all([]string{job.If, job.Unless}, func(path string) bool { return path == "" || IsScratch(path) && slices.Contains(job.Inputs, path) }):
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
		if !IsPlainScratch(input) && !slices.Contains(libraries, input) && input != SourceOf(job) {
			return fmt.Errorf("it reads %s", input)
		}
	}
	if job.Pass != "" {
		return nil
	}
	return command.CheckContained(job.Tool.Name, job.Args, job.Inputs, written)
}

// SourceOf returns the user's file that a job compiles, or "".
func SourceOf(job plan.Job) string {
	if !job.ReadsSource || len(job.Inputs) == 0 || IsScratch(job.Inputs[0]) {
		return ""
	}
	return job.Inputs[0]
}

// IsPlainScratch reports a file that lies directly in the scratch folder.
func IsPlainScratch(path string) bool {
	name, ok := strings.CutPrefix(path, plan.Scratch)
	return ok && name != "" && name != "." && name != ".." && !strings.ContainsAny(name, `/\`)
}
