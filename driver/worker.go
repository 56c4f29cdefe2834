package driver

import (
	"context"
	"iter"
	"path/filepath"

	"github.com/tricc/tricc/driver/internal/remoteexec"
	"github.com/tricc/tricc/driver/internal/remoteexec/distcc"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// Serve does a worker's part. It takes what a driver with [Settings.Workers] has sent through distcc,
// and returns the answer. The form of both is private to one build of tricc.
func (d *Driver) Serve(ctx context.Context, request []byte) ([]byte, error) {
	return remoteexec.Worker{Cache: d.executors.cache, Candidates: d.candidates, Unconfined: d.options.ServeUnconfined}.Serve(ctx, request)
}

// SplitWorkers parts a list, such as distcc's own, into entries for [Settings.Workers].
func SplitWorkers(list string) []string { return distcc.SplitHosts(list) }

// TryWorker runs a plan's jobs with one of [Settings.Workers], and says why that could not do its part.
// It publishes nothing. The advice tells of gaps in the worker's defences.
func (d *Driver) TryWorker(ctx context.Context, entry string, p *plan.Plan) (advice []string, err error) {
	return d.executors.remote().Try(ctx, entry, *p)
}

// candidates yields what a build of this machine's own could use in the place of a tool or a library.
// Where the sender has it plays no part.
func (d *Driver) candidates(ctx context.Context, need remoteexec.Need, job plan.Job) iter.Seq[string] {
	return func(yield func(string) bool) {
		for tc := range d.everyToolchain(ctx, job) {
			if need.Tool.Name != "" {
				if tool, err := tc.Tool(ctx, need.Tool.Name); err == nil && tool.Version == need.Tool.Version && !yield(tool.Path) {
					return
				}
				continue
			}
			// The sender's options may have chosen another file of the same folder.
			for _, file := range tc.Libraries.Files {
				if file.Path != "" && !yield(filepath.Join(filepath.Dir(file.Path), filepath.Base(need.Path))) {
					return
				}
			}
		}
	}
}

// everyToolchain yields each compiler with each set of libraries, for the target of a job.
func (d *Driver) everyToolchain(ctx context.Context, job plan.Job) iter.Seq[*toolchains.Toolchain] {
	return func(yield func(*toolchains.Toolchain) bool) {
		c, err := d.parse(Request{})
		if err != nil {
			return
		}
		b, err := d.resolve(c, Target{Triple: job.Triple, Processor: job.Processor})
		if err != nil {
			return
		}
		sets := []string{""}
		for _, set := range b.profile.Libraries {
			sets = append(sets, set.Name)
		}
		for _, b.Toolchain.LibrarySet = range sets {
			for tc, err := range d.toolchains(ctx, b) {
				if err == nil && !yield(tc) {
					return
				}
			}
		}
	}
}
