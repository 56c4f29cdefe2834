package passes

import "github.com/tricc/tricc/target/prepare"

// Resume turns what a paused code generator wrote into IR that it can safely go on with.
type Resume prepare.Options

func (*Resume) name() string { return "cure errata" }

func (r *Resume) run(job files) error {
	return job.rewrite(func(text string) (string, error) { return prepare.Resume(text, prepare.Options(*r)) })
}
