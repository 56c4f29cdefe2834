package planner

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/ctxio"
	"github.com/tricc/tricc/driver/internal/frontend"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/libs/survey"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reader"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/triples"
)

// An Input is a file that has been looked at, or a library that is still to be found.
type Input struct {
	pipeline.File
	// Library is the name after -l, in place of a file. WholeArchive links every member.
	Library      string
	WholeArchive bool
	Members      []Input

	// Triple and LLVM are what a compiled file says of its target and of the release that wrote it.
	Triple string
	LLVM   int

	// language is what -x said, if anything.
	language target.Format
	// file is a path to what was read, also if that was the standard input, or "".
	file string
	need passes.Need
	// needs are those that machine code states.
	needs codeobject.Needs
	// specConstants are the ids of those that a SPIR-V module has.
	specConstants []uint32
	// buildOptions are those that a SPIR-V module was compiled with.
	buildOptions []string
	// importsInstructions is set for a SPIR-V module that calls the likes of __spirv_ControlBarrier.
	importsInstructions bool
}

func (in Input) isSource() bool { return in.Format.IsSource() }

func (in Input) isShader() bool { return in.code() == language.ShaderSPIRV }

func (in Input) code() language.Code {
	switch {
	case in.Format != target.SPIRVFile:
		return language.Of(in.Format).Produces
	case in.triple().OS == triples.Vulkan:
		return language.ShaderSPIRV
	}
	return language.KernelSPIRV
}

func (in Input) triple() triples.Triple {
	resolved, err := triples.Resolve(in.Triple)
	if err != nil {
		resolved.Triple, _ = triples.Parse(in.Triple)
	}
	return resolved.Triple
}

// A Reader looks at each input once, however many targets and toolchains are tried, since a pipe can be read only once.
type Reader struct {
	dir    string
	stdin  io.Reader
	survey *survey.Survey
	seen   map[command.Input]Input
}

// NewReader returns a reader for paths that start from dir.
func NewReader(dir string, stdin io.Reader, s *survey.Survey) Reader {
	return Reader{dir, stdin, s, map[command.Input]Input{}}
}

// Read tells the format of each file, and refuses those that are missing or damaged.
func (r Reader) Read(ctx context.Context, list []command.Input) ([]Input, error) {
	var inputs []Input
	var failures []error
	for _, named := range list {
		in, seen := r.seen[named]
		if !seen {
			in = Input{File: pipeline.File{Name: named.Path, Path: named.Path}, Library: named.Library, WholeArchive: named.WholeArchive, language: named.Language}
			if named.Library == "" {
				failures = append(failures, in.read(ctx, r))
				// A pipe has other contents each time, and the members of a thin archive are read from their own files.
				if !in.IsNamed || slices.ContainsFunc(in.Members, func(m Input) bool { return m.Path != "" }) {
					r.survey.Bypass()
				}
			}
			r.seen[named] = in
		}
		inputs = append(inputs, in)
	}
	return inputs, errors.Join(failures...)
}

func (in *Input) read(ctx context.Context, r Reader) error {
	var data []byte
	path := place.In(r.dir, in.Path)
	info, err := r.survey.Stat(path)
	switch {
	case in.Path == "-":
		in.Name = "<stdin>"
		if file, isOpen := r.stdin.(*os.File); isOpen {
			in.file = file.Name()
		}
		data, err = ctxio.Await(ctx, func() ([]byte, error) { return io.ReadAll(r.stdin) })
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("no such file: %s", in.Path)
	case err != nil:
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name the files in it", in.Path)
	case strings.HasPrefix(filepath.Base(in.Path), "@"):
		// Clang hands the bare name to its front end, which takes it for a response file.
		return fmt.Errorf("%s: clang would read options from a file whose name starts with @; rename it", in.Path)
	case info.Mode().IsRegular():
		if data, err = r.survey.ReadFile(path); err != nil {
			return err
		}
		in.IsNamed, in.file = true, in.Path
		return in.identify(path, data)
	default:
		data, err = ctxio.Await(ctx, func() ([]byte, error) { return os.ReadFile(path) })
	}
	if err != nil {
		return err
	}
	in.Data = append([]byte{}, data...)
	return in.identify(path, data)
}

// identify goes by content where the format has a signature, since an object may be of several.
func (in *Input) identify(path string, data []byte) (err error) {
	promised := cmp.Or(in.language, target.FormatOf(in.Name))
	switch {
	case bitcode.Is(data):
		err = in.readBitcode(data)
	case spirv.Is(data):
		err = in.readSPIRV(data)
	case archive.Is(data):
		return in.readArchive(path, data)
	case isELF(data):
		err = in.readELF(data)
	case bundle.ContainerOf(data) != "":
		err = errors.New("this is a container, which cannot be linked; compile its source with tricc -c, and with -fgpu-rdc beside --cuda-device-only")
	case promised == target.PTX, promised == target.Assembly, promised == "" && inspect.IsPTX(data):
		err = in.readAssembly(promised, data)
	case promised == target.AssemblyWithCPP:
		in.Format, in.Text = promised, data
		in.setNeeds(codeobject.NeedsOf(string(data)))
	case promised == target.IR:
		// Clang skips a byte-order mark in a source, but LLVM's own parser does not.
		if text, marked := frontend.Decode(data); marked {
			data, in.Data = text, text
		}
		in.Format = target.IR
		in.Triple, err = transform.Triple(passes.AsText(data))
	case promised.IsSource():
		in.Format, in.Text = promised, data
	case promised == "" && !in.IsNamed:
		in.Format = target.OpenCLC
	case promised == "":
		err = errors.New("cannot tell its language; tricc takes .cl, .clcpp, .c, .cpp, .cu, .hip, .comp, .hlsl, .ll, .bc, .spv, .s, .ptx, objects and archives, and -x names the language of any file")
	default:
		err = fmt.Errorf("its name says %s, but its %d bytes do not start like that; build it again", promised, len(data))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	return nil
}

func (in *Input) readBitcode(data []byte) error {
	module, err := bitcode.Read(data)
	if err != nil {
		return fmt.Errorf("%w; build it again", err)
	}
	in.Format, in.Triple, in.LLVM = target.Bitcode, module.Triple, module.Producer.Major
	return nil
}

func isELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

func (in *Input) readELF(data []byte) error {
	object, err := codeobject.Read(in.Name, data)
	if err == nil {
		in.Format = target.Object
		in.setNeeds(object.Needs)
	}
	return err
}

// readAssembly takes AMD's or NVIDIA's, as -S gives both the same extension.
func (in *Input) readAssembly(promised target.Format, data []byte) error {
	// Neither assembler skips a byte-order mark.
	if text, marked := frontend.Decode(data); marked {
		data, in.Data = text, text
	}
	if !inspect.IsPTX(data) {
		if promised == target.PTX {
			return errors.New("its name says PTX, but it does not start with .version; build it again")
		}
		in.Format, in.Text = target.Assembly, data
		in.setNeeds(codeobject.NeedsOf(string(data)))
		return nil
	}
	program, err := inspect.Read(data)
	if err != nil {
		return err
	}
	if fixed := transform.FixFileTimes(string(data)); fixed != string(data) {
		in.Data = []byte(fixed)
	}
	in.Format = target.PTX
	in.setNeeds(codeobject.Needs{Triple: program.Triple, Processor: program.Processor})
	return nil
}

func (in *Input) setNeeds(needs codeobject.Needs) {
	in.needs = needs
	if needs.Triple != (triples.Triple{}) {
		in.Triple = needs.Triple.String()
	}
}

func (in *Input) readSPIRV(data []byte) error {
	program, err := inspect.Read(data)
	if err != nil {
		return fmt.Errorf("%w; build it again", err)
	}
	in.Format, in.Triple, in.buildOptions = target.SPIRVFile, program.Triple.String(), program.BuildOptions
	in.importsInstructions = slices.ContainsFunc(program.Undefined, reader.IsInstruction)
	for _, constant := range program.SpecConstants {
		in.specConstants = append(in.specConstants, constant.ID)
	}
	return nil
}

func (in *Input) readArchive(path string, data []byte) error {
	members, err := archive.Read(path, data)
	if err != nil {
		return err
	}
	in.Format = target.Archive
	for _, member := range members {
		object := Input{File: pipeline.File{Name: in.Name + "(" + member.Name + ")", Data: member.Data}}
		switch named := target.FormatOf(member.Name); {
		case bitcode.Is(member.Data), spirv.Is(member.Data), isELF(member.Data):
		case named == target.IR, named == target.PTX, named.IsSource():
			object.language = named
		default:
			return fmt.Errorf("%s is not an object that tricc can link; compile its source with tricc -c", object.Name)
		}
		if err := object.identify("", member.Data); err != nil {
			return err
		}
		object.Path = member.Path
		in.Members = append(in.Members, object)
	}
	return nil
}
