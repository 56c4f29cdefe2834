package libs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/bitcode"
)

// A search looks for each library once, however many sets name it.
type search struct {
	Query
	results map[string]found
	tried   []Attempt
}

type found struct {
	files []File
	bound Facts
}

func (s *search) library(name string) found {
	result, done := s.results[name]
	if !done {
		result = s.look(name, s.Libraries[name])
		s.results[name] = result
	}
	return result
}

func (s *search) look(name string, library Library) found {
	if library.Supplement != "" {
		why := "built into tricc; fills the holes of the other libraries"
		return found{files: []File{{Library: name, Supplement: library.Supplement, Linked: true, Why: why}}}
	}
	var seen []string
	for folder := range s.folders(library) {
		if slices.Contains(seen, folder) {
			continue
		}
		seen = append(seen, folder)
		result, err := s.inFolder(name, library, folder)
		switch {
		case err == nil:
			s.tried = append(s.tried, Attempt{name, folder, Found, ""})
			return result
		case errors.Is(err, fs.ErrNotExist):
			s.tried = append(s.tried, Attempt{name, folder, Absent, ""})
		default:
			s.tried = append(s.tried, Attempt{name, folder, Rejected, err.Error()})
		}
	}
	return found{}
}

// folders reads the disk only as far as the search goes.
func (s *search) folders(library Library) iter.Seq[string] {
	layouts, prefixes, pinned := s.Facts.expand(library.Folders...), s.Prefixes, s.Facts.expand(library.Pinned...)
	if prefix := s.Facts.first(library.Prefix); prefix != "" {
		layouts, prefixes = slices.DeleteFunc(layouts, func(layout expansion) bool { return filepath.IsAbs(layout.text) }), []string{prefix}
	} else if pinned != nil {
		prefixes = nil
	}
	return func(yield func(string) bool) {
		for _, folder := range pinned {
			if !yield(filepath.Clean(folder.text)) {
				return
			}
		}
		for _, prefix := range prefixes {
			for _, layout := range layouts {
				for _, folder := range s.matching(prefix, layout.text) {
					if !yield(folder) {
						return
					}
				}
			}
			// A relative folder would depend on where the command runs, and could spell a response file.
			if folder := s.libexecdir(prefix, library.PkgConfig); filepath.IsAbs(folder) && !yield(filepath.Clean(folder)) {
				return
			}
		}
	}
}

// matching returns the folders that a layout stands for under a prefix, whose own name has no pattern.
func (s *search) matching(prefix, layout string) []string {
	if filepath.IsAbs(layout) {
		return []string{filepath.Clean(layout)}
	}
	before, after, varies := strings.Cut(layout, "*")
	if !varies {
		return []string{filepath.Join(prefix, layout)}
	}
	parent, start := filepath.Split(before)
	parent = filepath.Join(prefix, parent)
	var releases []string
	for _, entry := range s.Survey.List(parent) {
		if release, ok := strings.CutPrefix(entry, start); ok && release != "" && strings.Trim(release, "0123456789.") == "" {
			releases = append(releases, release)
		}
	}
	major := func(release string) int {
		digits, _, _ := strings.Cut(release, ".")
		n, _ := strconv.Atoi(digits)
		return n
	}
	slices.SortStableFunc(releases, func(a, b string) int { return cmp.Compare(major(b), major(a)) })
	var folders []string
	for _, release := range releases {
		folders = append(folders, s.matching(filepath.Join(parent, start+release), "."+after)...)
	}
	return folders
}

// inFolder fails with fs.ErrNotExist if the folder does not hold the library at all.
func (s *search) inFolder(name string, library Library, folder string) (found, error) {
	if _, err := s.Survey.Stat(folder); err != nil {
		return found{}, fs.ErrNotExist
	}
	result, facts := found{bound: Facts{}}, s.Facts
	for _, rule := range library.Files {
		file, err := s.file(facts.expand(rule.Names...), folder, !library.Unlinked)
		absent := errors.Is(err, fs.ErrNotExist)
		switch {
		case absent && rule.Optional:
			continue
		case absent && result.files != nil:
			return found{}, s.lacks(rule, folder, facts)
		case err != nil:
			return found{}, err
		}
		if result.files == nil && s.Revise != nil {
			facts = facts.with(s.Revise(file.llvm))
		}
		// Files that name the same fact must agree on its value.
		maps.Copy(result.bound, file.bound)
		facts = facts.with(file.bound)
		result.files = append(result.files, File{Library: name, Path: file.text, Linked: !library.Unlinked, Why: facts.first(rule.Why), LLVM: file.llvm})
	}
	return result, nil
}

type foundFile struct {
	expansion
	llvm int
}

// file returns the first usable one of a file's names, or why the first one present is unusable.
func (s *search) file(names []expansion, folder string, linked bool) (foundFile, error) {
	fault := fs.ErrNotExist
	for _, name := range names {
		path := filepath.Join(folder, name.text)
		if info, err := s.Survey.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		file := foundFile{expansion: expansion{path, name.bound}}
		var err error
		if linked {
			file.llvm, err = s.readableRelease(path)
		}
		if err == nil {
			return file, nil
		}
		if errors.Is(fault, fs.ErrNotExist) {
			fault = fmt.Errorf("has %s, but %w", name.text, err)
		}
	}
	return foundFile{}, fault
}

// readableRelease returns the release of LLVM that wrote a file, if the compiler can read it.
func (s *search) readableRelease(path string) (int, error) {
	file, err := s.Survey.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	producer, err := bitcode.ReadProducer(file)
	if err != nil {
		return 0, err
	}
	if producer.Major > s.LLVM {
		return 0, fmt.Errorf("LLVM %d wrote it, and clang %d cannot read newer bitcode", producer.Major, s.LLVM)
	}
	return producer.Major, nil
}

// lacks explains a folder that holds the library, but not the file that this build needs.
func (s *search) lacks(rule FileRule, folder string, facts Facts) error {
	before, fact, after, _ := cutFact(rule.Names[0])
	var covered []string
	for _, entry := range s.Survey.List(folder) {
		rest, hasPrefix := strings.CutPrefix(entry, before)
		if value, hasSuffix := strings.CutSuffix(rest, after); hasPrefix && hasSuffix {
			covered = append(covered, facts.with(Facts{fact: {value}}).first(rule.Variant))
		}
	}
	if rule.Variant == "" || covered == nil {
		return fmt.Errorf("lacks %s", cmp.Or(facts.first(rule.Names[0]), rule.Names[0]))
	}
	return fmt.Errorf("does not cover %s, only %s", facts.first(rule.Variant), strings.Join(covered, ", "))
}

// libexecdir reads that variable from a pkg-config file under prefix, or returns "".
func (s *search) libexecdir(prefix, name string) string {
	if name == "" {
		return ""
	}
	for _, folder := range [...]string{"share", "lib", "lib64"} {
		folder = filepath.Join(prefix, folder, "pkgconfig")
		text, err := s.Survey.ReadFile(filepath.Join(folder, name+".pc"))
		if err != nil {
			continue
		}
		variables := map[string]string{"pcfiledir": folder}
		for line := range strings.Lines(string(text)) {
			if key, value, ok := strings.Cut(line, "="); ok {
				variables[strings.TrimSpace(key)] = os.Expand(strings.TrimSpace(value), func(name string) string { return variables[name] })
			}
		}
		return variables["libexecdir"]
	}
	return ""
}
