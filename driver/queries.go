package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/buildfiles"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// answer prints the answer to each query. With none, as for -v alone, it prints the version.
func (d *Driver) answer(ctx context.Context, b *build) error {
	if b.Queries == nil {
		_, err := fmt.Fprintln(d.options.Stderr, d.version(ctx, b))
		return err
	}
	for _, query := range b.Queries {
		text, err := d.ask(ctx, b, query)
		if err == nil {
			_, err = fmt.Fprintln(d.options.Stdout, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Driver) ask(ctx context.Context, b *build, query command.Query) (string, error) {
	switch query.Name {
	case "-help":
		return strings.TrimSpace(Help()), nil
	case "--version":
		return d.version(ctx, b), nil
	case "-dumpversion":
		return Version, nil
	case "-dumpmachine", "-print-target-triple", "-print-effective-triple":
		return b.target.Triple.String(), nil
	case "-print-supported-cpus":
		return processorNames(b.target)
	case "-print-file-name=":
		if buildfiles.Has(query.Value) {
			return buildfiles.Find(query.Value, d.options.Program, d.options.CacheDir)
		}
	}
	tc, err := d.toolchain(ctx, b)
	if err != nil {
		return "", err
	}
	switch query.Name {
	case command.LinkerVersion:
		// Build systems choose their options by this line.
		return fmt.Sprintf("tricc's linker, which takes the options of LLD %s (compatible with GNU linkers)", tc.Compiler.Version), nil
	case "-print-resource-dir":
		return tc.Compiler.ResourceDir, nil
	case "-print-search-dirs":
		join := func(folders []string) string { return strings.Join(folders, string(filepath.ListSeparator)) }
		return "programs: =" + join(d.machine(b).ProgramFolders()) + "\nlibraries: =" + join(d.listedFolders(b, tc)), nil
	case "-print-prog-name=":
		// As in clang, a name that is not found is printed as it is.
		if tool, err := tc.Tool(ctx, toolchains.Program(query.Value)); err == nil {
			query.Value = tool.Path
		}
		return query.Value, nil
	case "-print-file-name=":
		if query.Value == buildfiles.MesonCrossFile {
			return d.crossFile(ctx, b, tc)
		}
		return d.findFile(b, tc, query.Value), nil
	}
	return "", fmt.Errorf("tricc has no answer to %s; `tricc --help` lists its queries, and the compiler is %s", query.Name, tc.Compiler.Path)
}

// Tool returns the path of one of LLVM's programs, such as llvm-objdump, from the first toolchain that has it.
func (d *Driver) Tool(ctx context.Context, program toolchains.Program) (string, error) {
	var first error
	for tc, err := range d.bareToolchains(ctx, defaultTriple) {
		var tool toolchains.Tool
		if err == nil {
			tool, err = tc.Tool(ctx, program)
		}
		if err == nil {
			return tool.Path, nil
		}
		first = cmp.Or(first, err)
	}
	return "", first
}

// crossFile gives Meson the other options of the command line, and names the triple even if they only imply it.
func (d *Driver) crossFile(ctx context.Context, b *build, tc *toolchains.Toolchain) (string, error) {
	options := slices.DeleteFunc(slices.Clone(b.typed), func(o command.Option) bool { return o.Name == "-print-file-name=" })
	words := append([]string{cmp.Or(d.options.Program, "tricc"), "--target=" + b.target.Triple.String()}, options.Words().Strings()...)
	archiver := "ar"
	if tool, err := tc.Tool(ctx, "llvm-ar"); err == nil {
		archiver = tool.Path
	}
	return buildfiles.CrossFile(b.target, words, archiver, d.options.CacheDir)
}

func (d *Driver) version(ctx context.Context, b *build) string {
	var heading string
	var found []string
	if tc, err := d.toolchain(ctx, b); err == nil {
		var programs []toolchains.Program
		if tc.Compiler.Path != "" {
			// Meson takes the first number for the compiler's, and by that allows a standard or an option.
			programs, heading = append(programs, toolchains.Clang), fmt.Sprintf("tricc for clang version %s\n", tc.Compiler.Version)
		}
		if b.target.Family == target.Vulkan {
			programs = append(programs, toolchains.GLSLC)
		}
		for _, program := range programs {
			if tool, err := tc.Tool(ctx, program); err == nil {
				found = append(found, fmt.Sprintf("%s (%s)", tool, tool.Path))
			}
		}
	}
	compiler := cmp.Or(strings.Join(found, ", "), "none found; run `tricc doctor`")
	return heading + fmt.Sprintf("tricc version %s\nTarget: %s\nCompiler: %s", Version+revision(), b.target.Triple, compiler)
}

// revision names the commit, which Go stamps on a program that is built in a checkout.
func revision() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != "github.com/tricc/tricc" {
		return ""
	}
	var commit, state string
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			state = ", modified"
		}
	}
	if commit == "" {
		return ""
	}
	return fmt.Sprintf(" (commit %.12s%s)", commit, state)
}

func processorNames(t target.Target) (string, error) {
	names := xslices.Map(target.Processors(t.Family), func(processor target.Processor) string { return processor.Name })
	if len(names) == 0 {
		return "", fmt.Errorf("%s takes no processor; add --target=amdgcn or --target=nvptx64 to list theirs", t.Triple)
	}
	return strings.Join(names, "\n"), nil
}

func libraryFolders(b *build, tc *toolchains.Toolchain) []string {
	folders := slices.Clone(b.LibraryFolders)
	for _, attempt := range tc.Libraries.Tried {
		if !slices.Contains(folders, attempt.Place) {
			folders = append(folders, attempt.Place)
		}
	}
	return folders
}

// listedFolders has the target's sub-folder in place of each prefix's lib. Meson takes any file
// of the right name in these for a library, and would find the host's.
func (d *Driver) listedFolders(b *build, tc *toolchains.Toolchain) []string {
	folders := slices.DeleteFunc(libraryFolders(b, tc), func(folder string) bool {
		return slices.ContainsFunc(tc.Prefixes, func(prefix string) bool { return folder == filepath.Join(prefix, "lib") })
	})
	for _, folder := range tc.LibraryPath(d.options.Dir, b.LibraryFolders).Folders {
		folders = append(folders, filepath.Join(folder, libs.TripleFolder(b.target.Triple)))
	}
	return folders
}

// findFile prefers the folders that the libraries were taken from to those that were only tried.
func (d *Driver) findFile(b *build, tc *toolchains.Toolchain, name string) string {
	if file, _, err := tc.FindLibrary(":"+name, d.options.Dir, b.LibraryFolders); err == nil {
		return file.Path
	}
	var folders []string
	for _, file := range tc.Libraries.Files {
		if file.Path != "" {
			folders = append(folders, filepath.Dir(file.Path))
		}
	}
	for _, folder := range append(folders, libraryFolders(b, tc)...) {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return name
}
