package config

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
)

// An anchor makes the paths of one layer absolute, so that they hold wherever a command runs.
type anchor struct {
	dir, home string
	// homeless records that a path starts with "~" where there is no home.
	homeless bool
	// keepRelative leaves a relative path as it is, and so changes only those that start with "~".
	keepRelative bool
}

var errHomeless = errors.New("a path starts with ~, but there is no home folder; set HOME, or write the path in full")

// anchor rewrites every path in the layer.
func (l *layer) anchor(dir, home string) error {
	a := anchor{dir: dir, home: home}
	if l.Clang != nil {
		*l.Clang = a.program(*l.Clang)
	}
	for _, path := range [...]*string{l.Cache.Dir, l.RemoteCache.CAFile} {
		if path != nil {
			*path = a.path(*path)
		}
	}
	l.Roots, l.Trusted = a.folders(l.Roots), a.folders(l.Trusted)
	l.Flags = a.flags(l.Flags)
	for id, profile := range l.Profiles {
		for name, program := range profile.Tools {
			profile.Tools[name] = a.program(program)
		}
		profile.Flags, profile.FlagsAppend = a.flags(profile.Flags), a.flags(profile.FlagsAppend)
		l.Profiles[id] = profile
	}
	for name, library := range l.Libraries {
		if !strings.HasPrefix(library.Prefix, "{") {
			library.Prefix = a.path(library.Prefix)
			l.Libraries[name] = library
		}
		a.templates(library.Pinned, func(folder string) bool { return !strings.HasPrefix(folder, "{") })
		a.templates(library.Folders, func(folder string) bool {
			return slices.Contains([]string{".", "..", "~"}, firstPart(folder))
		})
	}
	if a.homeless {
		return fmt.Errorf("%s: %w", l.origin, errHomeless)
	}
	return nil
}

func (a *anchor) path(path string) string {
	switch {
	case path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case firstPart(path) == "~":
		a.homeless = a.homeless || a.home == ""
		return filepath.Join(a.home, path[1:])
	case a.keepRelative:
		return path
	}
	return filepath.Join(a.dir, path)
}

// program leaves a bare name to be searched for.
func (a *anchor) program(name string) string {
	if firstPart(name) == name {
		return name
	}
	return a.path(name)
}

// folders drops empty entries: the stray colon of "$UNSET:/opt" must not name the current folder.
func (a *anchor) folders(list []string) []string {
	var folders []string
	for _, folder := range list {
		if folder != "" {
			folders = append(folders, a.path(folder))
		}
	}
	return folders
}

func (a *anchor) templates(folders []string, isPath func(string) bool) {
	for i, folder := range folders {
		if isPath(folder) {
			folders[i] = a.path(folder)
		}
	}
}

// flags changes the paths that a build reads. What it writes or renames is still the command's own affair.
func (a *anchor) flags(words []string) []string {
	return driver.MapPaths(words, func(path string, role plan.Role) string {
		if path == "-" || role == plan.OutputFile || role == plan.PrefixMap {
			return path
		}
		// A header that is not here, such as opencl-c.h, is for the compiler to search for.
		if anchored := a.path(path); role != plan.SearchedFile || exists(anchored) {
			return anchored
		}
		return path
	})
}

func firstPart(path string) string {
	if i := strings.IndexAny(path, "/"+string(os.PathSeparator)); i >= 0 {
		return path[:i]
	}
	return path
}

// ancestors yields an absolute folder and then each one above it.
func ancestors(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
}
