package runner

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// newGuard refuses a plan whose outputs would replace a file that it is known to read. Headers are known
// only once the jobs have run, and are left to [Run.spareHeaders] where that is soon enough. The cache
// has no result that depends on an output.
func (r Runner) newGuard(ctx context.Context, p *plan.Plan) (place.Guard, error) {
	guard, err := place.NewGuard(p.Dir, place.Written(p))
	if err != nil || guard.IsIdle() {
		return guard, err
	}
	reads, passed := slices.Concat(p.Reads, r.Settings), map[string]bool{"": true}
	for _, path := range reads {
		passed[path] = true
	}
	unlisted := false
	for _, job := range p.Jobs {
		for _, path := range append([]string{job.Tool.Path}, job.Inputs...) {
			if !passed[path] && !place.IsScratch(path) {
				reads, passed[path] = append(reads, path), true
			}
		}
		for _, path := range job.Outputs {
			passed[path] = true
		}
		unlisted = unlisted || job.ReadsSource && job.Headers == nil
	}
	if err := guard.Spare(reads...); err != nil {
		return guard, err
	}
	direct, _ := place.NewGuard(p.Dir, place.Direct(p)) // they have just passed
	if unlisted || !direct.IsIdle() {
		headers, err := HeadersOf(ctx, p, r.Env)
		if err := cmp.Or(err, guard.Spare(headers...)); err != nil {
			return guard, err
		}
	}
	return guard, place.CheckMarks(p.Dir, p.Outputs)
}

// spareHeaders follows the jobs. One that the cache has stood in for may have left no list.
func (r *Run) spareHeaders() error {
	if r.guard.IsIdle() {
		return nil
	}
	headers := map[string]bool{}
	for _, job := range r.Plan.Jobs {
		if job.Headers == nil {
			continue
		}
		rule, _ := os.ReadFile(r.Path(job.Headers.Rule))
		listed := r.Rules.ListedBy(job.Tool.Name, string(rule), r.Dir)
		if job.Headers.Graph != "" {
			listed = append(listed, r.systemHeaders(job.Headers)...)
		}
		listed = slices.DeleteFunc(listed, func(path string) bool { return headers[path] })
		if err := r.guard.Spare(listed...); err != nil {
			return err
		}
		for _, path := range listed {
			headers[path] = true
		}
	}
	return nil
}

// spareAssembled comes before a job that may generate code from preprocessed assembly, or from IR with inline assembly. Either can name files.
func (r *Run) spareAssembled(job plan.Job) error {
	format := target.FormatOf(job.Stdin)
	if r.guard.IsIdle() || format != target.IR && format != target.AssemblyWithCPP {
		return nil
	}
	text, _ := os.ReadFile(r.Path(job.Stdin)) // the job reports a failure
	switch {
	case !cppscan.AssemblesFile(job.Stdin, text):
		return nil
	case format == target.IR:
		return r.guard.Spare(cppscan.AssembledFiles(text)...)
	}
	paths, _ := cppscan.ReadByAssembler(text, r.Dir, cppscan.AssemblerFolders(job.Args.Strings()))
	return r.guard.Spare(paths...)
}

// systemHeaders returns the places of those that -MMD leaves out. The graph drops the first slash
// of an absolute path, and lacks a forced header that includes no other.
func (r *Run) systemHeaders(h *plan.Headers) (paths []string) {
	graph, _ := os.ReadFile(r.Path(h.Graph))
	for _, name := range depfile.Nodes(string(graph)) {
		paths = append(paths, name, "/"+name)
	}
	for _, forced := range h.Forced {
		for _, folder := range h.Folders {
			paths = append(paths, place.In(folder, forced))
		}
	}
	return paths
}
