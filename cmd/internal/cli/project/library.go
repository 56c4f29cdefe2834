package project

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
)

// A library is one of the project's own. It leaves what it takes from others to the link of each
// kernel, so libraries are built in any order.
type library struct {
	config.Library
	// tree is the folder for -L, which is this library's alone.
	tree  string
	steps []*step
}

func librariesOf(p config.Manifest) map[string]*library {
	libraries := map[string]*library{}
	for _, l := range p.Libraries {
		libraries[l.Name] = &library{Library: l, tree: filepath.Join(p.OutputDir, l.Name+".library", "lib")}
	}
	return libraries
}

// isMade reports that the library has been built for each of its targets.
func (l *library) isMade() bool {
	return len(l.steps) == len(l.Targets) && !slices.ContainsFunc(l.steps, func(s *step) bool { return !s.State.isMade() })
}

// A usage is some libraries, and all that those use in turn.
type usage struct {
	names []string
	own   []*library
	// installed are those of the names that the project does not build.
	installed []string
}

func (b *Build) usageOf(names []string) usage {
	var u usage
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if slices.Contains(u.names, name) {
			continue
		}
		u.names = append(u.names, name)
		if l := b.libraries[name]; l != nil {
			u.own, queue = append(u.own, l), append(queue, l.Libraries...)
		} else {
			u.installed = append(u.installed, name)
		}
	}
	return u
}

// linking adds to a command the options that link the libraries. The project's own trees come before the
// command's folders, which may hold an older copy.
func (u usage) linking(words []string) []string {
	var trees []string
	for _, l := range u.own {
		trees = append(trees, l.tree)
	}
	return slices.Concat(prefixed("-L", trees), words, prefixed("-l", u.names))
}

func prefixed(option string, values []string) (options []string) {
	for _, value := range values {
		options = append(options, option+value)
	}
	return options
}

// compiling returns the options that find the libraries' headers. Those of an installed one are under the
// prefix where -l finds it. They come last, as it may have the host's too.
func (b *Build) compiling(ctx context.Context, p config.Product, u usage, target string) (options []string) {
	add := func(option string) {
		if !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	for _, l := range u.own {
		for _, h := range l.Headers {
			add("-I" + h.Folder)
		}
	}
	if u.installed == nil {
		return options
	}
	request := driver.Request{Args: slices.Concat(p.Flags, prefixed("-l", u.installed)), Targets: []driver.Target{b.targets[target]}}
	report, _ := b.driver.Libraries(ctx, request) // the link reports one that is missing
	if report == nil {
		return options
	}
	for _, file := range report.Files {
		if folder := headersBeside(file.Path); folder != "" && slices.Contains(prefixed("-l", u.installed), file.Library) {
			add("-idirafter" + folder)
		}
	}
	return options
}

func stem(path string) string {
	name := filepath.Base(path)
	return name[:len(name)-len(filepath.Ext(name))]
}

// headersBeside returns PREFIX/include for a library in PREFIX/lib, or in the folders there for a triple and a processor.
func headersBeside(path string) string {
	for range 3 {
		if path = filepath.Dir(path); filepath.Base(path) == "lib" {
			return filepath.Join(filepath.Dir(path), "include")
		}
	}
	return ""
}

// planLibraries puts the chosen libraries before the planned kernels. One that a kernel or a chosen library
// uses is built for all its targets, since only -l knows which of them serves which.
func (b *Build) planLibraries(ctx context.Context, choice Choice) {
	var used []string
	for _, s := range b.steps {
		used = append(used, s.uses.names...)
	}
	if choice.Targets == nil {
		used = append(used, b.usageOf(slices.DeleteFunc(slices.Clone(choice.Names), func(name string) bool { return b.libraries[name] == nil })).names...)
	}
	var steps []*step
	for _, listed := range b.project.Libraries {
		l := b.libraries[listed.Name]
		whole, chosen := slices.Contains(used, l.Name), chooses(choice.Names, l.Name) && choice.Variants == nil
		for _, target := range l.Targets {
			if (whole || chosen && chooses(choice.Targets, target)) && ctx.Err() == nil {
				l.steps = append(l.steps, b.planLibrary(ctx, l, target))
			}
		}
		steps = append(steps, l.steps...)
	}
	b.steps = append(steps, b.steps...)
}

func (b *Build) planLibrary(ctx context.Context, l *library, target string) *step {
	s := &step{Output: Output{Library: l.Name, Kind: Library, Target: target}}
	words := slices.Concat([]string{"-r"}, b.compiling(ctx, l.Product, b.usageOf([]string{l.Name}), target), l.Flags, l.Sources, []string{"-o", s.Row()})
	s.Command = slices.Concat([]string{"tricc", "--offload-arch=" + target}, words, []string{"--output-dir=" + l.tree})
	if output, ok := b.planStep(ctx, s, l.Sources, words); ok {
		s.Path = l.tree + output.To[len(s.request.OutputDir):]
	}
	return s
}

// addLibraries plans an artifact again, now that the libraries can be read.
func (b *Build) addLibraries(ctx context.Context, s *step) {
	if slices.ContainsFunc(s.uses.own, func(l *library) bool { return !l.isMade() }) {
		s.State = Skipped
		return
	}
	p, err := b.driver.Plan(ctx, s.request)
	if err != nil {
		s.fail(err)
		return
	}
	s.plan = p
}

// removeDroppedTargets clears the trees of files for targets that are no longer listed, which -l might prefer to the new ones.
func (b *Build) removeDroppedTargets() error {
	for _, listed := range b.project.Libraries {
		l := b.libraries[listed.Name]
		if !l.isMade() {
			continue
		}
		err := fs.WalkDir(os.DirFS(b.path(l.tree)), ".", func(below string, file fs.DirEntry, err error) error {
			path := filepath.Join(l.tree, below)
			switch {
			case err != nil || file.IsDir() || stem(path) != "lib"+l.Name || slices.ContainsFunc(l.steps, func(s *step) bool { return s.Path == path }):
				return err
			case b.inputs[entry(b.path(path))]:
				return fmt.Errorf("%s is an input of the project, but lies among the outputs of lib %q; move it", path, l.Name)
			}
			return os.Remove(b.path(path))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
