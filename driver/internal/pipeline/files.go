package pipeline

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// A File is an input that has been looked at.
type File struct {
	// Name is the path, or "lib.a(member.o)".
	Name, Path string
	Format     target.Format
	// Data is set where no tool could read Path, as for a pipe or a member of an archive.
	Data []byte
	// Text is that of a source.
	Text []byte
	// IsNamed tells a file that the command line names from a pipe or a library.
	IsNamed bool
}

// PathOf returns where a job finds a file.
func (b *Builder) PathOf(f File) string {
	if f.Data != nil {
		return b.Constant(Stem(f.Name), f.Format.Extension(), f.Data)
	}
	return f.Path
}

// Temp names an intermediate file after its subject and the stage that writes it.
func (b *Builder) Temp(subject, stage, extension string) string {
	folder := "./"
	switch {
	case b.SaveTemps == "":
		folder = plan.Scratch
	case b.SaveTemps == command.BesideOutput && !b.IsStream(b.Output) && b.Offload.OutputDir == "":
		folder = filepath.Dir(b.Output) + "/"
		if !filepath.IsAbs(folder) && folder != "./" {
			folder = "./" + folder // so that no tool takes it for an option
		}
	}
	if b.Label != "" {
		stage = b.Label + "." + stage
	}
	return b.unique(folder+shortened(Stem(subject))+"."+strings.ReplaceAll(stage, " ", "-"), extension)
}

// Scratch names an intermediate file that -save-temps does not keep.
func (b *Builder) Scratch(name, extension string) string {
	return b.unique(plan.Scratch+shortened(name), extension)
}

// Constant puts data where a job can read it.
func (b *Builder) Constant(name, extension string, data []byte) string {
	path := b.Scratch(name, extension)
	b.Plan.Files = append(b.Plan.Files, plan.File{Path: path, Data: data})
	return path
}

// Share puts a file into the plan, unless it is there already, and returns its path.
func (b *Builder) Share(name string, data []byte) string {
	if b.taken[plan.Scratch+name] == 0 {
		return b.Constant(name, "", data)
	}
	return plan.Scratch + name
}

func (b *Builder) unique(start, extension string) string {
	wanted := start + extension
	path := wanted
	for b.taken[path] > 0 {
		b.taken[wanted]++
		path = start + "-" + strconv.Itoa(b.taken[wanted]) + extension
	}
	b.taken[path] = 1
	return path
}

// IsStream reports an output that has no folder in which other files could go beside it.
func (b *Builder) IsStream(output string) bool {
	isStream := output == plan.Stdout || output != "" && place.IsStream(place.Of(b.Plan.Dir, output))
	if isStream {
		b.Survey.Bypass()
	} else if output != "" {
		b.Survey.Place(place.In(b.Plan.Dir, output))
	}
	return isStream
}

// Stem is a file's name without its folder and extension.
func Stem(path string) string {
	if path == "-" || path == "<stdin>" {
		return "a"
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// shortened leaves room for a suffix in the 255 bytes of a file's name. It drops a leading "@", after
// which clang's front end would take the name for that of a response file.
func shortened(name string) string {
	name = strings.TrimLeft(name, "@")
	return strings.ToValidUTF8(name[:min(len(name), 200)], "")
}
