package depfile

import (
	"path/filepath"
	"strings"
)

// barePrerequisites reads a rule of glslc's, which escapes nothing. Only the disk can tell a space
// in a path from one between two, so every run of words that names a file counts. So does a word
// that is part of none, since its file has gone.
func barePrerequisites(rule string, look func(path string) (isFile, isFolder bool)) (paths []string) {
	_, list, _ := strings.Cut(strings.TrimRight(rule, "\r\n"), ": ")
	words, covered := strings.Split(strings.TrimPrefix(list, "<stdin>"), " "), 0
	for first, word := range words {
		for last := first; last < len(words); last++ {
			path := strings.Join(words[first:last+1], " ")
			folder, name := filepath.Split(path)
			if _, isFolder := look(folder + "."); !isFolder || len(name) > longestName {
				break
			}
			if isFile, _ := look(path); isFile && name != "" {
				paths, covered = append(paths, path), max(covered, last+1)
			}
		}
		if first >= covered && word != "" {
			paths = append(paths, word)
		}
	}
	return paths
}

const longestName = 255
