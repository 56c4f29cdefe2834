package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/inspect"
)

// foldCase makes equal the names that the usual file systems of this platform take for one.
func foldCase(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// checkFolder follows links, to refuse in time and in plain words what [Build.openFolder] would.
func (b *Build) checkFolder(path string) error {
	folder := resolved(b.path(path))
	if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("the output folder %s is a file, or a link that leads nowhere; remove it, or set build.output-dir", folder)
	}
	if b.mayReach(folder) {
		return nil
	}
	return fmt.Errorf("%s: only a trusted file may write outside its own folder or into .git, and the output folder %q leads to %s\n"+optIn,
		b.project.File.Path, path, folder)
}

const optIn = "  if you trust this folder, add it to TRICC_TRUSTED, or to trusted in your own file"

// mayReach reports a resolved path that is in the project's folder and outside .git, or any for a trusted project.
func (b *Build) mayReach(path string) bool {
	inside, err := filepath.Rel(b.Dir(), path)
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	return b.project.File.Trusted || err == nil && filepath.IsLocal(inside) && !slices.ContainsFunc(strings.Split(inside, string(filepath.Separator)), isGit)
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return target
}

// openFolder makes a folder for outputs. For an untrusted project, no link leads it out of the project's.
func (b *Build) openFolder(path string) (*os.Root, error) {
	folder := resolved(path)
	if b.project.File.Trusted {
		return openAnywhere(folder)
	}
	project, err := os.OpenRoot(b.Dir())
	if err != nil {
		return nil, err
	}
	defer project.Close()
	if folder, err = filepath.Rel(b.Dir(), folder); err == nil {
		err = project.MkdirAll(folder, 0o777)
	}
	if err != nil {
		return nil, err
	}
	return project.OpenRoot(folder)
}

func openAnywhere(folder string) (*os.Root, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	return os.OpenRoot(folder)
}

// protect fails each step whose output would replace a source of any kernel, a library, or code that a person wrote.
func (b *Build) protect() {
	for _, p := range b.products() {
		b.noteInputs(p.Sources)
	}
	for _, l := range b.project.Libraries {
		for _, h := range l.Headers {
			b.noteInputs([]string{h.Path()})
		}
	}
	for _, s := range b.steps {
		if s.plan != nil {
			b.noteInputs(slices.Concat(s.plan.Reads, s.plan.Libraries))
		}
	}
	for _, s := range b.steps {
		if s.State != Planned {
			continue
		}
		if err := b.checkPlace(s); err != nil {
			s.fail(err)
		}
	}
}

// noteInputs adds to those that no output may replace. An input is lost if it is replaced itself, or
// if the file that it is a link to is.
func (b *Build) noteInputs(paths []string) {
	for _, input := range paths {
		if b.noted[input] {
			continue
		}
		b.noted[input] = true
		if _, err := os.Lstat(b.path(input)); err == nil {
			b.inputs[entry(b.path(input))], b.inputs[entry(resolved(b.path(input)))] = true, true
		}
	}
}

func (b *Build) checkPlace(s *step) error {
	if s.Kind == Library {
		if err := b.checkFolder(filepath.Dir(s.Path)); err != nil {
			return err
		}
	}
	path := b.path(s.Path)
	if _, err := os.Lstat(path); err != nil {
		return nil //nolint:nilerr // nothing is there to lose
	}
	if b.inputs[entry(path)] {
		return fmt.Errorf("the output %s is also an input of the project; rename the kernel, or choose another output-dir", s.Path)
	}
	if s.Kind != Embed {
		return nil
	}
	start, err := readPlain(path, plan.MarkSize)
	if err != nil || !s.plan.Outputs[0].MayReplace(start) {
		return fmt.Errorf("%s exists, and tricc did not write it; remove it, rename the kernel, or choose another output-dir", s.Path)
	}
	return nil
}

// mayBeHeader reports that a step would replace something other than an artifact, which a kernel that
// has yet to be compiled may include.
func (b *Build) mayBeHeader(s *step) bool {
	old, err := readPlain(b.path(s.Path), math.MaxInt)
	if err != nil {
		return false
	}
	_, err = inspect.Read(old)
	return err != nil
}

// entry spells a name in a folder in one way, whichever links lead to the folder.
func entry(path string) string {
	return foldCase(filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path)))
}

// readPlain reads the start of a regular file. It opens no link, pipe or device.
func readPlain(path string, most int) ([]byte, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(most)))
}

// publish puts a step's file in its place.
func (b *Build) publish(s *step) (State, error) {
	if err := b.checkPlace(s); err != nil {
		return Failed, err
	}
	data, err := os.ReadFile(s.staged)
	if err != nil {
		return Failed, err
	}
	return b.write(s.Path, data, b.openFolder)
}

// write leaves a file that is already the same with its time, so that nothing which depends on it is built again.
func (b *Build) write(path string, data []byte, open func(folder string) (*os.Root, error)) (State, error) {
	if holds(b.path(path), data) {
		return Unchanged, nil
	}
	folder, err := open(filepath.Dir(b.path(path)))
	if err == nil {
		defer folder.Close()
		err = b.replace(folder, filepath.Base(path), data)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno // the rest names a temporary file
	}
	if err != nil {
		return Failed, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return Built, nil
}

func holds(path string, data []byte) bool {
	old, err := readPlain(path, len(data)+1)
	return err == nil && bytes.Equal(old, data)
}

// A dock is a temporary folder, from which a file is renamed into the one above it.
type dock struct {
	path   string
	remove func()
}

// replace never writes through a link, but takes its place.
func (b *Build) replace(folder *os.Root, name string, data []byte) (err error) {
	d, exists := b.docks[folder.Name()]
	if !exists {
		if d.path, d.remove, err = driver.TempFolder(folder.Name()); err != nil {
			return err
		}
		b.docks[folder.Name()] = d
	}
	temporary := filepath.Join(filepath.Base(d.path), name)
	if err := folder.WriteFile(temporary, data, 0o666); err != nil {
		return err
	}
	return folder.Rename(temporary, name)
}
