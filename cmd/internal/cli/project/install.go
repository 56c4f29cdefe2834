package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The states of an [InstalledFile], besides [Unchanged].
const (
	Installed State = "installed"
	Removed   State = "removed"
)

// An InstalledFile is one under the prefix.
type InstalledFile struct {
	Path  string `json:"path"`
	State State  `json:"state"`
}

// An installation is what becomes of one library. Its paths start from the prefix, and have forward slashes.
type installation struct {
	files map[string][]byte
	// list is the file that names those, and earlier what it named before.
	list    string
	earlier []string
	// dropped are an earlier installation's files for other targets, which -l might prefer to the new ones.
	dropped []string
}

// Install copies the libraries that [Build.Run] has made, and their headers, to a prefix inside destDir.
// If one may not be installed, none is.
func (b *Build) Install(prefix, destDir string) (done []InstalledFile, err error) {
	// A shell leaves a ~ that follows = alone.
	if rest, ok := strings.CutPrefix(prefix, "~/"); ok {
		if prefix, err = os.UserHomeDir(); err != nil {
			return nil, err
		}
		prefix = filepath.Join(prefix, rest)
	}
	if prefix, err = filepath.Abs(prefix); err == nil {
		prefix, err = filepath.Abs(filepath.Join(destDir, prefix))
	}
	if err != nil {
		return nil, err
	}
	installations, err := b.planInstallations(prefix)
	if err != nil {
		return nil, err
	}
	for _, in := range installations {
		names := slices.Sorted(maps.Keys(in.files))
		for _, name := range in.dropped {
			path := filepath.Join(prefix, name)
			if err := os.Remove(path); err != nil {
				return done, err
			}
			done = append(done, InstalledFile{path, Removed})
		}
		// The list comes first, so that an install which is cut short can be repeated.
		if _, err := b.write(filepath.Join(prefix, in.list), []byte(strings.Join(names, "\n")+"\n"), openAnywhere); err != nil {
			return done, err
		}
		for _, name := range names {
			path := filepath.Join(prefix, name)
			state, err := b.write(path, in.files[name], openAnywhere)
			if err != nil {
				return done, err
			}
			if state == Built {
				state = Installed
			}
			done = append(done, InstalledFile{path, state})
		}
	}
	return done, nil
}

func (b *Build) planInstallations(prefix string) (all []installation, err error) {
	files := map[string][]byte{}
	for _, listed := range b.project.Libraries {
		l := b.libraries[listed.Name]
		if !l.isMade() {
			continue
		}
		in, err := b.planInstallation(l, prefix, files)
		if err != nil {
			return nil, fmt.Errorf("cannot install lib %q: %w", l.Name, err)
		}
		all = append(all, in)
	}
	if all == nil {
		return nil, errors.New("only libraries are installed, and this build has none; add a table such as [lib.ease], with sources and headers")
	}
	return all, nil
}

// planInstallation adds its files to those of the libraries before it.
func (b *Build) planInstallation(l *library, prefix string, all map[string][]byte) (installation, error) {
	in := installation{files: map[string][]byte{}, list: "lib/tricc/" + l.Name + ".files"}
	list, _ := readPlain(filepath.Join(prefix, in.list), math.MaxInt) // a first install has none
	in.earlier = strings.Split(string(list), "\n")
	add := func(name, source string) error {
		data, err := b.readToInstall(source)
		if err != nil {
			return err
		}
		name = filepath.ToSlash(name)
		if other, taken := all[name]; taken && !slices.Equal(other, data) {
			return fmt.Errorf("%s and another file would both become %s; rename one", source, name)
		}
		in.files[name], all[name] = data, data
		return b.checkDestination(filepath.Join(prefix, name), data, strings.HasPrefix(name, "lib/") || slices.Contains(in.earlier, name))
	}
	var failures []error
	for _, s := range l.steps {
		failures = append(failures, add("lib"+strings.TrimPrefix(s.Path, l.tree), s.Path))
	}
	for _, h := range l.Headers {
		failures = append(failures, add(filepath.Join("include", h.Name), h.Path()))
	}
	for _, name := range in.earlier {
		path := filepath.Join(prefix, name)
		_, kept := in.files[name]
		if _, err := os.Lstat(path); err == nil && !kept && fs.ValidPath(name) && strings.HasPrefix(name, "lib/") && stem(name) == "lib"+l.Name {
			in.dropped, failures = append(in.dropped, name), append(failures, b.checkDestination(path, nil, true))
		}
	}
	return in, errors.Join(failures...)
}

// readToInstall keeps a checkout from publishing the user's other files.
func (b *Build) readToInstall(source string) ([]byte, error) {
	path := resolved(b.path(source))
	if !b.mayReach(path) {
		return nil, fmt.Errorf("only a trusted file may install what is outside its own folder or in .git, and %s leads to %s\n"+optIn, source, path)
	}
	data, err := readPlain(path, math.MaxInt)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is missing, or is no regular file", source)
	}
	return data, err
}

// checkDestination refuses to lose an input, or a file that is not the library's own.
func (b *Build) checkDestination(path string, data []byte, own bool) error {
	switch _, err := os.Lstat(path); {
	case err != nil || holds(path, data):
		return nil //nolint:nilerr // nothing is there to lose
	case b.inputs[entry(path)]:
		return fmt.Errorf("%s is an input of the project; choose another prefix", path)
	case !own:
		return fmt.Errorf("%s exists, and is not from an earlier install of this library; remove it, or choose another prefix", path)
	}
	return nil
}
