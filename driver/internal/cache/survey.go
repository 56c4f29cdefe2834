package cache

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/plan"
)

// A survey gathers the facts that a compiled source depends on.
//
// The compiler says which files it read, but not where it looked in vain. A header that is found
// beside the file that includes it cannot be shadowed. Any other lies in a folder that is searched,
// and the rest of its path is how it was spelt. Each such spelling, and each operand of
// __has_include, is tried in every folder that could have been searched, and what is there, or that
// nothing is, becomes a fact. So the survey needs neither the order of the search, nor to expand
// the macros in an #include.
type survey struct {
	*disk
	job plan.Job
	// began is when the compiler started. What has changed since may not be what it saw.
	began int64
	// fixedClock is set if the macros for the date and time do not depend on when they are expanded.
	fixedClock bool

	facts     []fact
	twins     twins
	stamps    map[string]stamp.Stamp
	noted     map[string]bool
	spellings orderedSet
	prober    prober
	// err is the first reason not to keep the result.
	err error
}

type orderedSet struct {
	items []string
	has   map[string]bool
}

func (s *orderedSet) add(items ...string) {
	if s.has == nil {
		s.has = map[string]bool{}
	}
	for _, item := range items {
		if !s.has[item] {
			s.has[item], s.items = true, append(s.items, item)
		}
	}
}

func (b *Build) survey(job plan.Job, locate func(string) string, began int64) ([]fact, error) {
	const heedsEpoch = 16
	s := &survey{
		disk: b.disk, job: job, began: began, twins: twins{}, stamps: map[string]stamp.Stamp{}, noted: map[string]bool{},
		fixedClock: lookUp(b.Env, "SOURCE_DATE_EPOCH") != nil && job.Tool.Major() >= heedsEpoch,
	}
	s.scan("an option", []byte("#define "+strings.Join(job.Args, "\n#define ")))
	if job.Stdin != "" {
		s.scan(job.Subject, s.read(locate(job.Stdin)))
	}

	var folders orderedSet
	folders.add("")
	searched := map[stamp.Identity]bool{}
	for _, path := range job.Headers.Folders {
		switch found := s.note(path); found.Kind {
		case stamp.Folder:
			searched[found.Identity] = true
			folders.add(strings.TrimSuffix(path, "/") + "/")
		case stamp.Regular:
			s.refuse(fmt.Errorf("%s is searched for headers, but is a file", path))
		}
	}
	for _, path := range s.filesRead(locate) {
		// A shipped header is among the job's inputs, but another may come to shadow it.
		if spelling, isShipped := headers.Spelling(path); isShipped {
			s.spellings.add(spelling)
			continue
		}
		if s.note(path).Kind != stamp.Regular {
			s.refuse(fmt.Errorf("the compiler lists %s, which is not there", path))
		}
		beside, _ := filepath.Split(path)
		folders.add(beside)
		for above, rest := range splits(path) {
			if searched[s.look(above+".").Identity] && !slices.Contains(job.Inputs, path) {
				s.spellings.add(rest)
			}
		}
	}
	for _, forced := range job.Headers.Forced {
		s.spellings.add(forced)
		for _, path := range [...]string{forced + ".pch", forced + ".gch"} {
			if s.note(path).Kind != stamp.Absent {
				s.refuse(fmt.Errorf("%s is a precompiled header", path))
			}
		}
	}
	// What is found may add spellings of its own.
	for i := 0; i < len(s.spellings.items); i++ {
		for _, folder := range folders.items {
			s.try(folder, s.spellings.items[i])
		}
	}
	s.refuse(s.prober.check())
	return s.facts, s.err
}

// splits yields each way to part a path into a folder, with its slash, and a relative path.
func splits(path string) iter.Seq2[string, string] {
	return func(yield func(above, rest string) bool) {
		for i := range len(path) {
			if (i == 0 || path[i-1] == '/') && path[i] != '/' && !yield(path[:i], path[i:]) {
				return
			}
		}
	}
}

func (s *survey) refuse(reason error) {
	if s.err == nil {
		s.err = reason
	}
}

func (s *survey) read(path string) []byte {
	data, err := readFile(path)
	s.refuse(err)
	return data
}

// filesRead returns the source and the headers, under each name that they were reached by.
func (s *survey) filesRead(locate func(string) string) []string {
	paths := depfile.ListedBy(s.job.Tool.Name, string(s.read(locate(s.job.Headers.Rule))), s.dir)
	if s.job.Headers.Graph == "" {
		return paths
	}
	for _, name := range depfile.Nodes(string(s.read(locate(s.job.Headers.Graph)))) {
		// The graph drops the first slash of an absolute path.
		readings := slices.DeleteFunc([]string{name, "/" + name}, func(path string) bool { return s.look(path).Kind == stamp.Absent })
		if len(readings) == 0 && name != "<stdin>" {
			readings = []string{name}
		}
		for _, path := range readings {
			paths = append(paths, strings.TrimPrefix(path, "./"))
		}
	}
	return paths
}

// try notes a header's place in a folder. One missing folder on the way stands for all headers below it.
func (s *survey) try(folder, spelling string) {
	if filepath.IsAbs(spelling) {
		folder = ""
	}
	for above := range splits(spelling) {
		if above != "" && s.look(folder+above).Kind == stamp.Absent {
			s.note(folder + above)
			return
		}
	}
	s.note(folder + spelling)
}

func (s *survey) look(path string) stamp.Stamp {
	found, known := s.stamps[path]
	if !known {
		found = s.stamp(path)
		s.stamps[path] = found
	}
	return found
}

// note adds the fact about a path.
func (s *survey) note(path string) stamp.Stamp {
	found := s.look(path)
	if s.noted[path] || s.err != nil {
		return found
	}
	s.noted[path] = true
	f := fact{path: path, kind: found.Kind, twin: s.twins.of(found, len(s.facts))}
	switch found.Kind {
	case stamp.Special:
		s.refuse(fmt.Errorf("cannot tell when %s changes", path))
	case stamp.Regular:
		text := s.read(s.resolve(path))
		f.digest = sha256.Sum256(text)
		s.scan(path, text)
		// An input may be newer, since it was also hashed before the compiler started.
		if s.stamp(path) != found || !found.Precedes(s.began) && !slices.Contains(s.job.Inputs, path) || s.wasMoved(path) {
			s.refuse(errChanged(path))
		}
	}
	s.facts = append(s.facts, f)
	return found
}

// wasMoved reports that a path may have led to another file when the compiler started: a link on
// the way is new, or a folder has been renamed. Other builds add files to folders all the time, but
// that sets both of their times.
func (s *survey) wasMoved(path string) bool {
	for above, rest := range splits(path) {
		step, _, _ := strings.Cut(rest, "/")
		found := stamp.OfLink(s.resolve(above + step))
		if !found.Precedes(s.began) && (found.Kind == stamp.Link || found.Kind == stamp.Folder && found.Changed != found.Modified) {
			return true
		}
	}
	return false
}

func (s *survey) scan(name string, text []byte) {
	text = joinLines(text)
	if err := scan(text, s.fixedClock); err != nil {
		s.refuse(fmt.Errorf("%s %w", name, err))
	}
	probes, err := s.prober.add(name, text)
	s.spellings.add(probes...)
	s.refuse(err)
}
