package passes

import (
	"fmt"
	"os"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples"
)

// An Image says what one input of [Bundle] or [Embed] was built for.
type Image struct {
	Triple triples.Triple
	// Processor is the target ID, or "".
	Processor string
	Format    target.Format
	// PtxasOptions are as in [bundle.Image].
	PtxasOptions string `json:",omitempty"`
}

// Bundle puts its inputs, one for each image, in a container.
type Bundle struct {
	Images []Image
	// Container is "bundle" for clang's offload bundle, "offload" for LLVM's offload binary, or "fatbin" for NVIDIA's fat binary.
	Container string
}

func (b *Bundle) run(job files) error {
	images, err := readImages(b.Images, job.inputs)
	if err != nil {
		return err
	}
	return job.write(bundle.Write(bundle.Container(b.Container), images))
}

func readImages(described []Image, paths []string) ([]bundle.Image, error) {
	if len(described) != len(paths) {
		return nil, fmt.Errorf("the job has %d inputs for %d images; plan the build again", len(paths), len(described))
	}
	images := make([]bundle.Image, len(paths))
	for i, image := range described {
		data, err := os.ReadFile(paths[i])
		if err != nil {
			return nil, err
		}
		images[i] = bundle.Image{Triple: image.Triple, Processor: image.Processor, Format: image.Format, PtxasOptions: image.PtxasOptions, Data: data}
	}
	return images, nil
}
