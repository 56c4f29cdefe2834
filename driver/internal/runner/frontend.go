package runner

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/plan"
)

// FrontEndOf returns the arguments that clang would give its front end, for a job that runs nothing
// else. They name intermediate files as the job does. The folders are as for [Runner.RunJob].
func (r Runner) FrontEndOf(ctx context.Context, job plan.Job, dir, scratch string) ([]string, error) {
	command, err := r.frontEndCommand(ctx, job, dir, scratch)
	if err != nil {
		return nil, err
	}
	return command[1:], nil
}

// frontEndCommand starts with the program that clang would run, which is itself.
func (r Runner) frontEndCommand(ctx context.Context, job plan.Job, dir, scratch string) ([]string, error) {
	spelt := scratch + string(filepath.Separator)
	job.Args = append(each(job.Args, run{scratch: scratch}.word), "-###")
	job.Stdin, job.Outputs, job.Reusable = "", nil, false
	// The name of the scratch folder that a job is given is taken out of its messages.
	answer, err := r.RunJob(ctx, job, dir, spelt+"unused")
	if err != nil {
		return nil, err
	}
	var commands [][]string
	for line := range strings.Lines(answer.Said) {
		if strings.HasPrefix(line, ` "`) {
			words, _ := args.Split(line)
			commands = append(commands, words)
		} else if strings.Contains(line, "warning: ") {
			return nil, errors.New("clang's driver has a warning")
		}
	}
	if len(commands) != 1 || len(commands[0]) < 2 || commands[0][1] != "-cc1" {
		return nil, errors.New("clang would run more than its front end")
	}
	return each(commands[0], func(word string) string { return strings.Replace(word, spelt, plan.Scratch, 1) }), nil
}
