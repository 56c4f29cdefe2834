package remoteexec

import (
	"errors"
	"slices"

	"github.com/tricc/tricc/driver/internal/hostcode"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A Batch is the part of a plan that goes to a worker in one request.
type Batch struct {
	// Jobs go, in this order. Checks stay, and judge what comes back.
	Jobs, Checks []plan.Job
	// Carries are the intermediate files that the jobs read and do not write.
	Carries []string
	// Libraries are the device libraries that they read.
	Libraries []string
}

// BatchFrom takes a job whose inputs are ready, and all that follow from it alone. The error says why
// the job is better run here.
func BatchFrom(p *plan.Plan, first int) (Batch, error) {
	start := withoutOverlay(p.Jobs[first])
	// A source that needs a second try fails there, and is then compiled here.
	start.Args, start.Retries = hostcode.FirstTry(start), nil
	if err := checkHermetic(start, p.Libraries); err != nil {
		return Batch{}, err
	}
	var batch Batch
	// The worker makes the outputs of reusable jobs for itself.
	made, reusable := map[string]bool{}, map[string]plan.Job{}
	for _, job := range p.Jobs {
		if job.Reusable && checkHermetic(job, nil) == nil {
			reusable[job.Outputs[0]] = job
		}
	}
	isHere := func(path string) bool {
		return !place.IsScratch(path) || made[path] || slices.Contains(start.Inputs, path) ||
			slices.ContainsFunc(p.Files, func(f plan.File) bool { return f.Path == path })
	}
	isThere := func(path string) bool { return isHere(path) || reusable[path].Reusable }

	var take func(job plan.Job)
	take = func(job plan.Job) {
		for _, input := range job.Inputs {
			switch {
			case slices.ContainsFunc(batch.Jobs, func(j plan.Job) bool { return slices.Contains(j.Outputs, input) }):
			case reusable[input].Reusable:
				take(reusable[input])
			case place.IsScratch(input) && !slices.Contains(batch.Carries, input):
				batch.Carries = append(batch.Carries, input)
			case slices.Contains(p.Libraries, input) && !slices.Contains(batch.Libraries, input):
				batch.Libraries = append(batch.Libraries, input)
			}
		}
		batch.Jobs = append(batch.Jobs, job)
		for _, output := range returnedBy(job) {
			made[output] = true
		}
	}
	take(start)
	for _, job := range p.Jobs[first+1:] {
		switch {
		case !slices.ContainsFunc(job.Inputs, func(path string) bool { return made[path] }):
		case len(job.Outputs) == 0 && xslices.All(job.Inputs, isHere):
			batch.Checks = append(batch.Checks, job)
		case xslices.All(job.Inputs, isThere) && !job.ReadsSource && checkHermetic(job, p.Libraries) == nil:
			take(job)
		}
	}
	if !slices.ContainsFunc(batch.Jobs, compiles) {
		return Batch{}, errors.New("it takes less time than sending it would")
	}
	return batch, nil
}

// compiles leaves out opt, which is quick, and goes only with the front end before it.
func compiles(job plan.Job) bool {
	return !job.Reusable && (job.Tool.Name == toolchains.Clang || job.Tool.Name == toolchains.Ptxas)
}
