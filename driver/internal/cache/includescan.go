package cache

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/plan"
)

// An includeScan gathers the dependencies of a compiled source.
//
// The compiler says which files it read, but not where it looked in vain. A header that is found
// beside the file that includes it cannot be shadowed. Any other lies in a folder that is searched,
// and the rest of its path is how it was spelt. Each such spelling, and each operand of
// __has_include, is tried in every folder that could have been searched, and what is there, or that
// nothing is, becomes a dependency. So the include scan needs neither the order of the search, nor to expand
// the macros in an #include.
type includeScan struct {
	*disk
	Preprocessor
	job   plan.Job
	rules *depfile.Memo
	// began is when the compiler started, or 0. What has changed since may not be what it saw.
	began int64
	// fixedClock is set if the macros for the date and time do not depend on when they are expanded.
	fixedClock bool
	// earlier is an include scan from before the compiler started, for files whose times cannot show that.
	earlier *includeScan

	deps      []dependency
	twins     twins
	stamps    map[string]stamp.Stamp
	noted     map[string]dependency
	spellings orderedSet
	// folders could have been searched, and searched tells those that the job names.
	folders  orderedSet
	searched map[stamp.Identity]bool
	prober   cppscan.Prober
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

// beginIncludeScan is called just before a job runs.
func (b *build) beginIncludeScan(job plan.Job) *includeScan {
	const firstWithEpoch = 16
	_, hasEpoch := environ.Lookup(b.Env, "SOURCE_DATE_EPOCH")
	begin := func() *includeScan {
		return &includeScan{
			disk: b.disk, Preprocessor: b.cpp, job: job, rules: b.run.Rules, twins: twins{}, stamps: map[string]stamp.Stamp{}, noted: map[string]dependency{},
			searched:   map[stamp.Identity]bool{},
			fixedClock: hasEpoch && job.Tool.Major() >= firstWithEpoch,
		}
	}
	s := begin()
	if slices.ContainsFunc(slices.Concat([]string{"."}, job.Inputs, job.Headers.Folders), s.isForeign) {
		s.earlier = begin()
		s.earlier.noteFolders()
		s.earlier.noteRead(s.earlier.allFiles())
		s.earlier.trySpellings()
	}
	s.began = stamp.Clock()
	return s
}

// isForeign reports a file or folder whose times cannot be compared with this machine's clock.
func (s *includeScan) isForeign(path string) bool {
	found := s.stamp(path)
	return found.Kind != stamp.Absent && !s.isLocal(path, found)
}

// finish follows the job.
func (s *includeScan) finish() ([]dependency, error) {
	s.noteFolders()
	s.noteRead(s.filesRead())
	s.spellings.add(s.absentHeaders(s.job)...)
	code := cppscan.CodeOf(s.prober.Files) // later ones have not been read by the compiler
	if s.job.Headers.Graph != "" {
		s.findOtherPaths(code)
	}
	s.trySpellings()
	s.refuse(s.prober.Check())
	if s.err == nil {
		s.refuse(s.checkNotFormed(s.job, cppscan.HiddenNames(code, s.fixedClock, s.prober.Operators()...)))
	}
	// The compiler may have been asked about the files since they were read.
	for _, f := range s.deps {
		if f.kind == stamp.Regular && s.stamp(f.path) != s.stamps[f.path] {
			s.refuse(errChanged(f.path))
		}
	}
	return s.deps, s.err
}

// noteFolders reads what the job itself says of headers.
func (s *includeScan) noteFolders() {
	s.scan(cppscan.OptionsOf(s.job))
	if s.job.Stdin != "" {
		s.scan(cppscan.NewFile(s.job.Subject, s.read(s.Locate(s.job.Stdin))))
	}
	s.folders.add("")
	for _, path := range s.job.Headers.Folders {
		switch found := s.note(path); found.Kind {
		case stamp.Folder:
			s.searched[found.Identity] = true
			s.folders.add(strings.TrimSuffix(path, "/") + "/")
		case stamp.Regular:
			s.refuse(fmt.Errorf("%s is searched for headers, but is a file", path))
		}
	}
	for _, forced := range s.job.Headers.Forced {
		s.spellings.add(forced)
		for _, path := range [...]string{forced + ".pch", forced + ".gch"} {
			if s.note(path).Kind != stamp.Absent {
				s.refuse(fmt.Errorf("%s is a precompiled header", path))
			}
		}
	}
}

// noteRead takes the files that the compiler lists.
func (s *includeScan) noteRead(paths []string) {
	for _, path := range paths {
		// A shipped header is among the job's inputs, but another may come to shadow it.
		if spelling, isShipped := headers.Spelling(path); isShipped {
			s.spellings.add(spelling)
			s.scan(cppscan.NewFile(path, s.read(s.Locate(plan.Scratch+headers.FlatName(path)))))
			continue
		}
		if s.note(path).Kind != stamp.Regular {
			s.refuse(fmt.Errorf("the compiler lists %s, which is not there", path))
		}
		beside, _ := filepath.Split(path)
		s.folders.add(beside)
		for above, rest := range splits(path) {
			if s.searched[s.look(above+".").Identity] && !slices.Contains(s.job.Inputs, path) {
				s.spellings.add(rest)
			}
		}
	}
}

func (s *includeScan) trySpellings() {
	// What is found may add spellings of its own.
	for i := 0; i < len(s.spellings.items) && s.mayGoOn(); i++ {
		for _, folder := range s.folders.items {
			s.try(folder, s.spellings.items[i])
		}
	}
}

// mostPlaces bounds an include scan, whose work is the product of its spellings and its folders. A hit would
// have to look at as many places.
const mostPlaces = 100_000

// mayGoOn reports that the result may yet be kept.
func (s *includeScan) mayGoOn() bool {
	if len(s.stamps) > mostPlaces {
		s.refuse(fmt.Errorf("its headers could be shadowed in more than %d places", mostPlaces))
	}
	return s.err == nil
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

func (s *includeScan) refuse(reason error) { s.err = cmp.Or(s.err, reason) }

func (s *includeScan) read(path string) []byte {
	data, err := readFile(path)
	s.refuse(err)
	return data
}

// try notes a header's place in a folder. One missing folder on the way stands for all headers below it.
func (s *includeScan) try(folder, spelling string) {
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

func (s *includeScan) look(path string) stamp.Stamp {
	found, known := s.stamps[path]
	if !known {
		found = s.stamp(path)
		s.stamps[path] = found
	}
	return found
}

// note adds a dependency on a path.
func (s *includeScan) note(path string) stamp.Stamp {
	found := s.look(path)
	if _, isNoted := s.noted[path]; isNoted || s.err != nil {
		return found
	}
	f := dependency{path: path, kind: found.Kind, twin: s.twins.of(found, len(s.deps))}
	switch found.Kind {
	case stamp.Special:
		s.refuse(fmt.Errorf("cannot tell when %s changes", path))
	case stamp.Regular:
		text := s.read(s.resolve(path))
		f.digest = sha256.Sum256(text)
		s.scan(cppscan.NewFile(path, text))
		s.refuse(s.checkAsCompiled(f))
	}
	s.deps, s.noted[path] = append(s.deps, f), f
	return found
}

// checkAsCompiled fails for a regular file that may have been another when the compiler read it.
func (s *includeScan) checkAsCompiled(f dependency) error {
	var same bool
	switch found := s.stamps[f.path]; {
	case s.began == 0: // it has yet to start
		same = true
	case s.isLocal(f.path, found):
		// An input may be newer, since it was also hashed before the compiler started.
		same = (found.Precedes(s.began) || slices.Contains(s.job.Inputs, f.path)) && !s.wasMoved(f.path)
	case s.earlier == nil:
		return fmt.Errorf("%s lies on a file server or the like, unlike the source and the folders of headers; name its folder with -I", f.path)
	default:
		same = s.earlier.stamps[f.path] == found && s.earlier.noted[f.path].digest == f.digest
	}
	if !same {
		return errChanged(f.path)
	}
	return nil
}

// wasMoved reports that a path may have led to another file when the compiler started: a link on
// the way is new, or a folder has been renamed. Other builds add files to folders all the time, but
// that sets both of their times.
func (s *includeScan) wasMoved(path string) bool {
	for above, rest := range splits(path) {
		step, _, _ := strings.Cut(rest, "/")
		found := stamp.OfLink(s.resolve(above + step))
		if !found.Precedes(s.began) && (found.Kind == stamp.Link || found.Kind == stamp.Folder && found.Changed != found.Modified) {
			return true
		}
	}
	return false
}

func (s *includeScan) scan(file cppscan.File) {
	s.refuse(cppscan.Check(file, s.fixedClock))
	probes, err := s.prober.Add(file)
	s.spellings.add(probes...)
	s.refuse(err)
}

// filesRead returns the source and the headers, under each name that they were reached by.
func (s *includeScan) filesRead() []string {
	paths := s.rules.ListedBy(s.job.Tool.Name, string(s.read(s.Locate(s.job.Headers.Rule))), s.dir)
	if s.job.Headers.Graph == "" {
		return paths
	}
	for _, name := range depfile.Nodes(string(s.read(s.Locate(s.job.Headers.Graph)))) {
		// The graph drops the first slash of an absolute path.
		candidates := slices.DeleteFunc([]string{name, "/" + name}, func(path string) bool { return s.look(path).Kind == stamp.Absent })
		if len(candidates) == 0 && name != "<stdin>" {
			candidates = []string{name}
		}
		for _, path := range candidates {
			paths = append(paths, strings.TrimPrefix(path, "./"))
		}
	}
	return paths
}

// allFiles asks the compiler which files it would read now.
func (s *includeScan) allFiles() []string {
	rule, err := s.ListFiles(s.job)
	s.refuse(err)
	return depfile.ListedBy(s.job.Tool.Name, string(rule), s.dir)
}

// findOtherPaths makes up for a graph, which names each file by only one of the paths that it was reached by.
func (s *includeScan) findOtherPaths(code [][]byte) {
	spellings, computed := cppscan.IncludesIn(code)
	if computed {
		s.noteRead(s.allFiles())
		return
	}
	for _, spelling := range slices.Compact(slices.Sorted(slices.Values(spellings))) {
		isOtherPath := func(folder string) bool {
			path := pathIn(folder, spelling)
			_, isListed := s.noted[path]
			_, isRead := s.twins[s.look(path).Identity]
			return isRead && !isListed
		}
		if s.mayGoOn() && !s.spellings.has[spelling] && slices.ContainsFunc(s.folders.items, isOtherPath) {
			s.spellings.add(spelling)
		}
	}
}

func pathIn(folder, spelling string) string {
	if filepath.IsAbs(spelling) {
		return spelling
	}
	return folder + spelling
}
