package launch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/launch/options"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/target/inspect"
)

func (s *session) readOutline(build []string) (err error) {
	s.outline, err = s.Driver.Outline(build)
	switch {
	case errors.Is(err, driver.ErrNoLink):
		return errors.New("tricc run builds only to launch; leave out -o, -c, -S, -### and their like, and name the files for results with --save")
	case err != nil && strings.HasPrefix(err.Error(), "unknown option"):
		if own := options.Misspelt(build); own != nil {
			return own
		}
		return err
	case err != nil:
		return err
	case s.outline.Inputs == nil:
		return errors.New("name a source, an artifact or a container, as in `tricc run k.cl --global 4 --arg 'f32[4]'`; `tricc run --help` has more")
	}
	for i, path := range s.outline.Inputs {
		info, err := os.Stat(path)
		if path != "-" && err != nil && strings.ContainsAny(path, "[=") {
			return fmt.Errorf("no such file: %s; each argument has an --arg of its own, and one with braces needs quotes", path)
		}
		if path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			if s.outline.Inputs[i], err = s.spool(path); err != nil {
				return err
			}
			s.outline.Args[slices.Index(s.outline.Args, path)] = s.outline.Inputs[i]
		}
	}
	return nil
}

// spool keeps what a pipe gives, since it may be built more than once.
func (s *session) spool(path string) (copied string, err error) {
	var data []byte
	if path == "-" {
		data, err = io.ReadAll(s.Stdin)
	} else {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return "", err
	}
	format := target.FormatOf(path)
	if format == "" {
		format = target.OpenCLC // as in a build, the content of a compiled file and -x count for more
	}
	copied = s.scratchFile("stdin", format)
	return copied, os.WriteFile(copied, data, 0o600)
}

func (s *session) scratchFile(stem string, format target.Format) string {
	s.files++
	return filepath.Join(s.scratch, stem+strconv.Itoa(s.files)+format.Extension())
}

// finishedImages returns what the input holds, if that is one file which runtimes load as it is.
func (s *session) finishedImages() ([]bundle.Image, error) {
	if len(s.outline.Inputs) > 1 {
		return nil, nil
	}
	path := s.outline.Inputs[0]
	data, _ := os.ReadFile(path) // the build reports a failure
	if bundle.ContainerOf(data) != "" {
		images, err := bundle.Read(data)
		if err == nil && images == nil {
			err = errors.New("the container is empty")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return images, nil
	}
	isArtifact := func(f target.Format) bool {
		return slices.Contains([]target.Format{target.SPIRVFile, target.CodeObject, target.PTX, target.Cubin}, f)
	}
	program, err := inspect.Read(data)
	switch {
	case err != nil && data != nil && isArtifact(target.FormatOf(path)) && !errors.Is(err, inspect.ErrFormat):
		return nil, fmt.Errorf("%s: %w; build it again", path, err)
	case err != nil || !isArtifact(program.Format) || program.Relocatable:
		return nil, nil //nolint:nilerr // it is for the build to judge
	case program.Format == target.SPIRVFile && (s.outline.Options != nil || len(program.Undefined) > 0):
		return nil, nil
	}
	image, err := device.ImageOf(data)
	return []bundle.Image{image}, err
}

// impliedTarget is that of the inputs which are compiled for one, or else has no triple.
func (s *session) impliedTarget() (t bundle.Image) {
	for _, path := range s.outline.Inputs {
		data, _ := os.ReadFile(path)
		var stated bundle.Image
		if program, err := inspect.Read(data); err == nil && !isPortable(program.Triple) {
			stated = bundle.Image{Triple: program.Triple, Processor: program.Processor}
			if program.Suits == inspect.WholeTriple {
				stated.Processor = ""
			}
		} else if format := target.FormatOf(path); format == target.Assembly || format == target.AssemblyWithCPP {
			needs := codeobject.NeedsOf(string(data))
			stated = bundle.Image{Triple: needs.Triple, Processor: needs.Processor}
		}
		if t.Processor == "" && familyOf(stated.Triple) != target.Family("") {
			t = stated
		}
	}
	return t
}
