package driver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/toolchains"
)

// Inspect is [inspect.Read], but also reads archives, and reads bitcode in full, with the help of the toolchain. If that
// fails, it returns what the bitcode itself tells together with the error. Errors start with name, which
// also locates the members of a thin archive.
func (d *Driver) Inspect(ctx context.Context, name string, data []byte) (*inspect.Program, error) {
	if !archive.Is(data) {
		return d.inspectObject(ctx, name, data)
	}
	files, err := archive.Read(place.In(d.options.Dir, name), data)
	if err != nil {
		return nil, err
	}
	var members []inspect.ArchiveMember
	var first error
	for _, file := range files {
		program, err := d.inspectObject(ctx, name+"("+file.Name+")", file.Data)
		if format := target.FormatOf(file.Name); program == nil && format.IsSource() {
			program, err = inspect.Archive(nil), nil // a source tells nothing until it is compiled
			program.Format = format
		}
		if program == nil {
			return nil, err
		}
		members, first = append(members, inspect.ArchiveMember{Name: file.Name, Program: program}), cmp.Or(first, err)
	}
	return inspect.Archive(members), first
}

func (d *Driver) inspectObject(ctx context.Context, name string, data []byte) (*inspect.Program, error) {
	outline, err := inspect.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if outline.Format != target.Bitcode {
		return outline, nil
	}
	text, err := d.disassemble(ctx, name, data, outline.LLVM)
	if err != nil {
		return outline, err
	}
	program, err := inspect.Read(text)
	if err != nil {
		return outline, fmt.Errorf("%s: %w", name, err)
	}
	program.Format, program.LLVM = target.Bitcode, outline.LLVM
	return program, nil
}

func (d *Driver) disassemble(ctx context.Context, name string, data []byte, release int) ([]byte, error) {
	b, err := d.bitcodeReader(ctx, release)
	if err != nil {
		return nil, fmt.Errorf("%s: only LLVM can read the arguments in bitcode: %w", name, err)
	}
	link, input := b.LLVMLink(target.IR), b.Constant("input", target.Bitcode.Extension(), data)
	link.Stage, link.Failure = "read bitcode", "it is not valid; compile it again"
	// From a plain input, llvm-link would drop the static and inline functions that nothing calls.
	link.Trailing, link.Inputs = plan.Words{{Prefix: "--override=", Value: input, Role: plan.InputFile}}, []string{input}
	written := b.Run(link, name, b.Constant("empty", target.IR.Extension(), nil))
	b.Plan.Outputs = []plan.Output{{From: written, To: plan.Stdout}}
	var text bytes.Buffer
	err = d.withStreams(&text, d.options.Stderr).executors.run(ctx, &b.Plan)
	return text.Bytes(), err
}

// bitcodeReader returns a builder with the first compiler that is new
// enough. Any will do, whatever it can build, so the settings' target and flags do not count.
func (d *Driver) bitcodeReader(ctx context.Context, release int) (*pipeline.Builder, error) {
	var first error
	for tc, err := range d.bareToolchains(ctx, defaultTriple) {
		if err == nil && tc.Compiler.Major < release {
			err = fmt.Errorf("it was written by LLVM %d, which %s cannot read; install clang-%[1]d and llvm-%[1]d, or set TRICC_CLANG to clang-%[1]d", release, tc.Compiler)
		}
		if err == nil {
			_, err = tc.Tool(ctx, toolchains.LLVMLink)
		}
		if err == nil {
			return builderFor(ctx, tc), nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// bareToolchains are for running one tool, and so have no libraries.
func (d *Driver) bareToolchains(ctx context.Context, triple string) iter.Seq2[*toolchains.Toolchain, error] {
	b := &build{Command: &command.Command{Triple: triple}}
	resolution, err := d.chooseProfile(b)
	if err == nil {
		b.target, err = target.Resolve(target.Query{Triple: resolution.Triple})
	}
	if err != nil {
		return func(yield func(*toolchains.Toolchain, error) bool) { yield(nil, err) }
	}
	b.Toolchain = toolchains.Settings{Clang: d.options.Clang, NoLibraries: true}
	return d.toolchains(ctx, b)
}

// builderFor starts a plan that no command line asked for.
func builderFor(ctx context.Context, tc *toolchains.Toolchain) *pipeline.Builder {
	b := pipeline.New(ctx, &command.Command{}, "", nil)
	b.Tools = tc
	return b
}
