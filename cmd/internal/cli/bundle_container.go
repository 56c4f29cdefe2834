package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/target/inspect"
)

// A container is the file that a bundle command works on.
type container struct {
	path   string
	kind   bundle.Container
	images []bundle.Image
}

func readContainer(cmd *cobra.Command, path string) (container, error) {
	data, err := readInput(cmd, path)
	if err != nil {
		return container{}, err
	}
	return parseContainer(path, data)
}

func parseContainer(path string, data []byte) (container, error) {
	images, err := bundle.Read(data)
	if errors.Is(err, bundle.ErrFormat) {
		err = fmt.Errorf("%w; build one with --offload-arch= and -o NAME.bundle, or use `tricc inspect` on a single artifact", err)
	}
	if err != nil {
		return container{}, fmt.Errorf("%s: %w", path, err)
	}
	return container{path, bundle.ContainerOf(data), images}, nil
}

type containerInspection struct {
	Container bundle.Container   `json:"container"`
	Images    []*inspect.Program `json:"images"`
}

// inspectContainer shows the images that it can read, and fails for the others.
func inspectContainer(ctx context.Context, d *driver.Driver, path string, data []byte) (listing, error) {
	c, err := parseContainer(path, data)
	if err != nil {
		return nil, err
	}
	all := containerInspection{c.kind, []*inspect.Program{}}
	for i, image := range c.images {
		program, fault := d.Inspect(ctx, fmt.Sprintf("%s(image %d)", path, i), image.Data)
		if err = errors.Join(err, fault); program != nil {
			all.Images = append(all.Images, program)
		}
	}
	return all, err
}

func (c containerInspection) print(w io.Writer) {
	fmt.Fprintf(w, "container\t%s\n", c.Container)
	for _, program := range c.Images {
		fmt.Fprintln(w)
		inspection{program}.print(w)
	}
}

func (c container) targets() string {
	var names []string
	uses := map[string]int{}
	for _, image := range c.images {
		uses[image.Name()]++
	}
	for _, image := range c.images {
		name := image.Name()
		if uses[name] > 1 {
			name += image.Format.Extension()
		}
		names = append(names, printable(name))
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

func (c container) answersTo(i int, word string) bool {
	image := c.images[i]
	return slices.Contains([]string{strconv.Itoa(i), image.Name(), image.Name() + image.Format.Extension(), image.Triple.String()}, word)
}

// fileNames are distinct, and name no folder, whatever the container says.
func (c container) fileNames() []string {
	stem := strings.TrimSuffix(filepath.Base(c.path), filepath.Ext(c.path))
	if c.path == "-" {
		stem = "a"
	}
	var names []string
	taken := map[string]bool{}
	for i, image := range c.images {
		label := strings.Map(func(r rune) rune {
			if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("+-.", r)) {
				return r
			}
			return '_'
		}, cmp.Or(image.Processor, string(image.Triple.Arch)+image.Triple.SubArch))
		extension := cmp.Or(image.Format.Extension(), ".bin")
		for taken[strings.ToLower(label+extension)] {
			label += "." + strconv.Itoa(i)
		}
		taken[strings.ToLower(label+extension)] = true
		names = append(names, stem+"."+label+extension)
	}
	return names
}

func (c container) addOutput(p *plan.Plan, i int, output plan.Output) {
	output.From = plan.Scratch + strconv.Itoa(i)
	p.Files, p.Outputs = append(p.Files, plan.File{Path: output.From, Data: c.images[i].Data}), append(p.Outputs, output)
}

type imageList struct {
	Container bundle.Container `json:"container"`
	Images    []imageRow       `json:"images"`
}

type imageRow struct {
	Index  int    `json:"index"`
	Target string `json:"target"`
	bundle.Image
	Size int `json:"size"`
	// Kernels is nil for an image that cannot be read.
	Kernels []string `json:"kernels,omitzero"`
}

func (c container) row(i int) imageRow {
	image := c.images[i]
	row := imageRow{Index: i, Target: image.Name(), Image: image, Size: len(image.Data)}
	if program, err := inspect.Read(image.Data); err == nil {
		row.Kernels = []string{}
		for _, kernel := range program.Kernels {
			row.Kernels = append(row.Kernels, kernel.Name)
		}
	}
	return row
}

func (r imageRow) print(w io.Writer) { imageList{Images: []imageRow{r}}.print(w) }

func (l imageList) print(w io.Writer) {
	var rows [][]string
	for _, r := range l.Images {
		kernels := cmp.Or(list(r.Kernels...), when(r.Kernels == nil, "(unreadable)"))
		rows = append(rows, []string{strconv.Itoa(r.Index), r.Target, r.Triple.String(), cmp.Or(string(r.Format), "unknown"), strconv.Itoa(r.Size), kernels})
	}
	printColumns(w, "", []string{"index", "target", "triple", "format", "bytes", "kernels"}, rows)
}
