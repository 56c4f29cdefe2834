// Package survey looks at the file system and the environment for a build that is being planned, and notes what it saw.
// For as long as all of that stays the same, the same command has the same plan.
package survey

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// A Survey gives one answer for each path, however often it is asked. A nil one looks every time, and notes nothing.
type Survey struct {
	mutex sync.Mutex
	notes Notes
	index map[string]int
}

// Notes are what a survey has seen, each list in the order of the first look.
type Notes struct {
	Looks []Look
	// Links map paths to their [Survey.RealPath], and Variables names to their values.
	Links, Variables []Answer
	// Places were asked about as those of outputs, and were no streams.
	Places []string
	// Partial is set if the plan also depends on something else.
	Partial bool
}

// A Look is what [os.Stat] said of a path.
type Look struct {
	Path string
	Info fs.FileInfo
	Err  error
	// Opened is set if the file was then read, or the folder listed.
	Opened bool
}

// An Answer is a text that depends on a name.
type Answer struct{ Name, Value string }

// Notes returns those so far.
func (s *Survey) Notes() (notes Notes) {
	s.update(func() { notes = s.notes })
	return notes
}

func (s *Survey) update(change func()) {
	if s != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		change()
	}
}

// Bypass notes that the plan depends on something of which the survey does not know.
func (s *Survey) Bypass() { s.update(func() { s.notes.Partial = true }) }

// Variable notes one of the environment, and returns its value.
func (s *Survey) Variable(name, value string) string {
	s.update(func() { s.notes.Variables = with(s.notes.Variables, Answer{name, value}) })
	return value
}

// Place notes the path of an output that is no stream. Whether a file is there yet must not matter.
func (s *Survey) Place(path string) {
	s.update(func() { s.notes.Places = append(s.notes.Places, path) })
}

// RealPath is [filepath.EvalSymlinks], except that it returns a path which leads nowhere as it is.
func (s *Survey) RealPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = path
	}
	s.update(func() { s.notes.Links = with(s.notes.Links, Answer{path, resolved}) })
	return resolved
}

func with[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Stat is [os.Stat].
func (s *Survey) Stat(path string) (fs.FileInfo, error) { return s.look(path, false) }

func (s *Survey) look(path string, opening bool) (fs.FileInfo, error) {
	if s == nil {
		return os.Stat(path)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i, seen := s.index[path]
	if !seen {
		if s.index == nil {
			const usual = 112
			s.index, s.notes.Looks = make(map[string]int, usual), make([]Look, 0, usual)
		}
		info, err := os.Stat(path)
		i, s.index[path] = len(s.notes.Looks), len(s.notes.Looks)
		s.notes.Looks = append(s.notes.Looks, Look{Path: path, Info: info, Err: err})
	}
	look := &s.notes.Looks[i]
	look.Opened = look.Opened || opening
	return look.Info, look.Err
}

// opening looks at a path before it is read, so that no change in between goes unnoticed.
func opening[T any](s *Survey, path string, read func(string) (T, error)) (result T, err error) {
	if s != nil {
		if _, err := s.look(path, true); err != nil {
			return result, err
		}
	}
	// The failure may pass with no change to the file.
	if result, err = read(path); err != nil && !errors.Is(err, syscall.ENOTDIR) {
		s.Bypass()
	}
	return result, err
}

// Open is [os.Open], except that it never waits for a pipe, and takes fewer system calls.
func (s *Survey) Open(path string) (*os.File, error) {
	return opening(s, path, func(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) })
}

// ReadFile is [os.ReadFile].
func (s *Survey) ReadFile(path string) ([]byte, error) { return opening(s, path, os.ReadFile) }

// List returns the names in a folder, in order, or none if it cannot be read.
func (s *Survey) List(folder string) []string {
	entries, _ := opening(s, folder, os.ReadDir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Glob returns the paths below a folder that match a pattern with slashes. The folder's own name is taken literally.
func (s *Survey) Glob(folder, pattern string) (paths []string) {
	before, after, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		path := filepath.Join(folder, pattern)
		if _, err := s.Stat(path); err != nil {
			return nil
		}
		return []string{path}
	}
	parent, start := filepath.Split(before)
	end, rest, _ := strings.Cut(after, "/")
	folder = filepath.Join(folder, parent)
	for _, name := range s.List(folder) {
		if matches, _ := filepath.Match(start+"*"+end, name); matches {
			paths = append(paths, s.Glob(filepath.Join(folder, name), rest)...)
		}
	}
	return paths
}
