// Package libs finds device libraries. Rules are data, usually read from a toolchain profile:
// a [Set] lists the libraries that together supply a target's built-in functions, and a [Library]
// says where its files may lie. [Resolve] applies the rules and keeps a trace of each place tried.
package libs

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/libs/supplement"
	"github.com/tricc/tricc/triples/nearest"
)

// A Set is one complete way to supply a target's built-in functions.
type Set struct {
	Name string `toml:"name" json:"name"`
	// Libraries are linked in this order; each may call those after it.
	Libraries []string `toml:"libraries" json:"libraries"`
	// Extensions are the OpenCL extensions and features that the set adds to its profile's.
	Extensions []string `toml:"extensions" json:"extensions,omitempty"`
}

// A Library is a group of files that must all come from one folder, or a unit of the supplement.
// Its paths are templates, in which {name} stands for a [Fact].
type Library struct {
	// Inherits names the library that supplies every key left out here.
	Inherits string `toml:"inherits" json:"-"`
	// Supplement names a unit of package supplement, which is compiled instead of being looked for.
	Supplement string `toml:"supplement" json:"supplement,omitempty"`
	// Pinned are folders that the user names with a flag. If any is given, no other is tried.
	Pinned []string `toml:"pinned" json:"pinned,omitempty"`
	// Prefix is an install prefix that the user names with a flag. If it is given, no other is tried.
	Prefix string `toml:"prefix" json:"prefix,omitempty"`
	// Folders are tried under each install prefix, or as they are if absolute. A name in a
	// relative one may end in *, which stands for a release's number, the highest first.
	Folders []string `toml:"folders" json:"folders,omitempty"`
	// PkgConfig names a pkg-config package whose libexecdir is one more folder.
	PkgConfig string     `toml:"pkg-config" json:"pkg_config,omitempty"`
	Files     []FileRule `toml:"files" json:"files,omitempty"`
	// Unlinked marks a library that belongs to the runtime: it is reported, but not needed.
	Unlinked bool `toml:"unlinked" json:"unlinked,omitempty"`
	// Install tells a user how to get the library.
	Install string `toml:"install" json:"install,omitempty"`
	// InstallOn replaces Install on some systems, which have keys such as "debian" or "fedora".
	InstallOn map[string]string `toml:"install-on" json:"install_on,omitempty"`
}

// A FileRule describes one file of a library.
type FileRule struct {
	// Names are the file's names in the known layouts, the preferred one first.
	Names []string `toml:"names" json:"names"`
	// Optional marks a file that only some releases have and need.
	Optional bool `toml:"optional" json:"optional,omitempty"`
	// Why says what the file is for.
	Why string `toml:"why" json:"why,omitempty"`
	// Variant names what tells the file from its siblings, as in "gfx{isa}". A message about
	// a missing file then lists the variants that the folder has.
	Variant string `toml:"variant" json:"variant,omitempty"`
}

// Check reports a rule that cannot work.
func (l Library) Check() error {
	if l.Supplement != "" {
		if names := supplement.Names(); !slices.Contains(names, l.Supplement) {
			return fmt.Errorf("the supplement has no unit %q%s", l.Supplement, nearest.Hint(l.Supplement, names))
		}
		return nil
	}
	if len(l.Files) == 0 || len(l.Folders)+len(l.Pinned) == 0 {
		return errors.New("a library needs both folders and files")
	}
	if strings.ContainsAny(l.PkgConfig, `/\`) {
		return fmt.Errorf("pkg-config takes the name of a package, not the path %q", l.PkgConfig)
	}
	if !slices.ContainsFunc(l.Files, func(file FileRule) bool { return !file.Optional }) {
		return errors.New("a library needs a file that is not optional")
	}
	templates := slices.Concat(l.Pinned, l.Folders, []string{l.Prefix, l.Install}, slices.Sorted(maps.Values(l.InstallOn)))
	for _, file := range l.Files {
		if len(file.Names) == 0 {
			return errors.New("each file needs at least one name")
		}
		templates = append(append(templates, file.Names...), file.Why, file.Variant)
	}
	return checkTemplate(strings.Join(templates, "\n"))
}
