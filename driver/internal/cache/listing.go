package cache

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/stamp"
)

// filesRead returns the source and the headers, under each name that they were reached by.
func (s *survey) filesRead() []string {
	paths := depfile.ListedBy(s.job.Tool.Name, string(s.read(s.Locate(s.job.Headers.Rule))), s.dir)
	if s.job.Headers.Graph == "" {
		return paths
	}
	for _, name := range depfile.Nodes(string(s.read(s.Locate(s.job.Headers.Graph)))) {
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

// allFiles asks the compiler which files it would read now.
func (s *survey) allFiles() []string {
	rule, err := s.ListFiles(s.job)
	s.refuse(err)
	return depfile.ListedBy(s.job.Tool.Name, string(rule), s.dir)
}

// findOtherPaths makes up for a graph, which names each file by only one of the paths that it was reached by.
func (s *survey) findOtherPaths(code [][]byte) {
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
