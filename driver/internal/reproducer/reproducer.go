// Package reproducer packs what a build reads into an archive that repeats the build on another machine.
//
// Each file keeps its absolute path under one folder of the archive. Relative paths then work as they
// are, and the compiler is told to leave that folder out of __FILE__ and of debug information.
package reproducer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/toolchains"
)

// A Build is a command, as far as it could be planned.
type Build struct {
	// Version is tricc's, with its commit, and Dir is the absolute folder that the command runs in.
	Version, Dir string
	Env          []string
	// Options are the command line, with the settings that can be options folded in.
	Options command.Options
	// The other settings.
	DefaultTarget, DefaultProcessor string
	Roots                           []string
	Definitions                     []toolchains.Definitions

	Inputs  []planner.Input
	Targets []Target
	// Plan is nil if planning failed.
	Plan *plan.Plan
}

// A Target is the part of a build for one target.
type Target struct {
	*command.Command
	// Profiles names its profile, and those that it inherits from.
	Profiles []string
	// Tools is nil if no compiler could serve it.
	Tools *toolchains.Toolchain
	// IsShader is set if its compiler is glslc, and not clang.
	IsShader bool
}

// An Archive is a reproducer that is ready to be written.
type Archive struct {
	// Gaps say what the archive may lack.
	Gaps []string
	// Packed are the paths of the user's files that it holds.
	Packed []string

	build Build
	tree  tree
}

// Gather reads all that the archive holds, before the build can change any of it.
func Gather(ctx context.Context, b Build) (*Archive, error) {
	a := &Archive{build: b, tree: tree{}}
	if _, err := a.tree.follow(b.Dir); err != nil {
		return nil, err
	}
	asksAboutBuild := func(o command.Option) bool { return o.Name == "--reproduce=" || o.Name == "-###" }
	words := slices.DeleteFunc(slices.Clone(b.Options), asksAboutBuild).MapPaths(a.relocate)
	for _, t := range b.Targets {
		words = append(words, a.addLibraries(t)...)
		unknown := t.Effects.Unknown
		if t.IsShader {
			options, _ := t.Shader() // the plan has reported any error
			unknown = options.Unknown
		}
		if unknown != "" {
			a.lacks("any file that " + unknown + " reads")
		}
	}
	if err := a.addDefinitions(); err != nil {
		return nil, err
	}
	if b.Plan != nil {
		headers, err := runner.HeadersOf(ctx, b.Plan, b.Env)
		if err != nil {
			return nil, err
		}
		words = append(a.addHeaders(headers), words...)
		a.tree["plan.txt"] = entry{0o644, []byte(b.Plan.String())}
	}
	a.tree["run.sh"] = entry{0o755, []byte(a.script(words))}
	a.tree["versions.txt"] = entry{0o644, []byte(a.versions())}
	return a, nil
}

// SetOutcome adds what the build printed.
func (a *Archive) SetOutcome(text string) { a.tree["messages.txt"] = entry{0o644, []byte(text)} }

// Tar returns the archive that is to have a path. It unpacks into one folder, which is named after it.
func (a *Archive) Tar(path string) ([]byte, error) {
	folder := strings.TrimLeft(strings.TrimSuffix(filepath.Base(path), ".tar"), ".")
	return a.tree.tar(cmp.Or(folder, "reproducer"))
}

func (a *Archive) lacks(what string) {
	if !slices.Contains(a.Gaps, what) {
		a.Gaps = append(a.Gaps, what)
	}
}

// absolute does not fold "link/..".
func (a *Archive) absolute(path string) string { return place.In(a.build.Dir, path) }

// add packs a file, and the members of a thin archive. One that is missing is missing there too.
func (a *Archive) add(path string) {
	a.Packed = append(a.Packed, path)
	data, err := a.tree.addFile(a.absolute(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.lacks(fmt.Sprintf("%s (%v)", path, err))
	}
	members, _ := archive.Read(a.absolute(path), data)
	for _, member := range members {
		if member.Path != "" && filepath.IsAbs(member.Name) {
			a.lacks(fmt.Sprintf("a path from the thin archive %s to %s", path, member.Name))
		}
		if member.Path != "" {
			a.Packed = append(a.Packed, member.Path)
			_, _ = a.tree.addFile(member.Path) // it has just been read
		}
	}
}

// relocate packs what one path of the command line needs, and returns the path that the script uses.
func (a *Archive) relocate(path string, role plan.Role) string {
	switch role {
	case plan.InputFile:
		if name, isPipe := a.addPipe(path); isPipe {
			return name
		}
		a.add(path)
	case plan.SearchedFile:
		a.add(path)
	case plan.SearchDir:
		_, _ = a.tree.follow(a.absolute(path))
	case plan.OutputFile:
		if path == plan.Stdout || strings.HasPrefix(path, "/dev/") && place.IsStream(path) {
			return path
		}
		folder, _ := filepath.Split(a.absolute(path))
		_, _ = a.tree.follow(folder)
	case plan.InstallDir:
		return filepath.Clean(a.absolute(path))
	}
	if !filepath.IsAbs(path) {
		return path
	}
	return rootMark + rooted(path)
}

// addPipe packs what was read from a pipe, and returns what the script names in its place.
func (a *Archive) addPipe(path string) (name string, isPipe bool) {
	at := slices.IndexFunc(a.build.Inputs, func(in planner.Input) bool { return in.Path == path && in.Data != nil })
	if at < 0 {
		return path, path == "-"
	}
	in := a.build.Inputs[at]
	if path == "-" {
		a.tree[stdin] = entry{0o644, in.Data}
		return path, true
	}
	if info, err := os.Stat(a.absolute(path)); err == nil && info.Mode().IsRegular() {
		return "", false
	}
	// Like a pipe, a file in the working folder finds the headers that are there.
	name = fmt.Sprintf("pipe-%d%s", at+1, in.Format.Extension())
	here, _ := a.tree.follow(a.build.Dir)
	a.tree[mirror+rooted(filepath.Join(here, name))] = entry{0o644, in.Data}
	return name, true
}

// addLibraries packs what -l finds, and returns options that stand in for LIBRARY_PATH and the prefixes.
func (a *Archive) addLibraries(t Target) (options []string) {
	if t.Tools == nil || t.Mode != command.Link {
		return nil
	}
	path := t.Tools.LibraryPath(a.build.Dir, t.LibraryFolders)
	var packed []string
	for _, in := range t.Inputs {
		if in.Library == "" {
			continue
		}
		if file, _, err := path.Find(in.Library); err == nil && file.Linked {
			a.add(file.Path)
			packed = append(packed, file.Path)
		}
	}
	for _, folder := range t.Tools.LibraryPath(a.build.Dir, nil).Folders {
		if slices.ContainsFunc(packed, func(file string) bool { return isUnder(file, []string{folder}) }) {
			options = append(options, "-L"+a.relocate(folder, plan.SearchDir))
		}
	}
	return options
}

// addHeaders packs all but the compiler's own, and returns the options that the script needs to find them.
func (a *Archive) addHeaders(headers []string) []string {
	var own, absolute []string
	for _, t := range a.build.Targets {
		if t.Tools != nil && !t.IsShader {
			own = append(own, t.Tools.HeaderFolders()...)
		}
	}
	for _, header := range headers {
		// Under -MG the rule has headers that do not exist, and the rule for a pipe may name it.
		if _, err := os.Stat(a.absolute(header)); err != nil || isUnder(header, own) {
			continue
		}
		a.add(header)
		if filepath.IsAbs(header) {
			absolute = append(absolute, header)
		}
	}
	if slices.ContainsFunc(a.build.Targets, func(t Target) bool { return t.IsShader }) {
		return nil // glslc has no overlays
	}
	return a.addOverlay(absolute)
}

func isUnder(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		inside, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(inside)
	})
}
