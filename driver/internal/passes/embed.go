package passes

import (
	"fmt"
	"os"

	"github.com/tricc/tricc/driver/internal/embed"
	"github.com/tricc/tricc/driver/plan"
)

// Embed writes its inputs, one for each image, as source code for a host program.
type Embed struct {
	Images []Image
	// Language is "c" or "go".
	Language string
	// Name and Package are any text. The identifiers and the Go package are named after them.
	Name    string
	Package string
}

func (e *Embed) run(job files) error {
	plain, err := readImages(e.Images, job.inputs)
	if err != nil {
		return err
	}
	images, err := embed.Describe(plain)
	if err != nil {
		return err
	}
	switch e.Language {
	case "c":
		return os.WriteFile(job.outputs[0], embed.C(e.Name, images), 0o666)
	case "go":
		return os.WriteFile(job.outputs[0], embed.Go(e.Name, e.Package, images), 0o666)
	}
	return fmt.Errorf("cannot embed in %q; use --embed=c or --embed=go", e.Language)
}

// IsEmbed reports a job of [Embed].
func IsEmbed(job plan.Job) bool { return job.Pass == nameOf((*Embed)(nil)) }
