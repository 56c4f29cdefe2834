// Package place finds where an output goes, and whether anything would be lost there.
package place

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/plan"
)

// In returns a path that starts from dir as one that this process can open. It does not clean it,
// since ".." may follow a link.
func In(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// Of returns where an output goes whose name starts from dir: a stream, or the file at the end of its links.
func Of(dir, output string) string {
	path := In(dir, output)
	if IsStream(path) {
		return path
	}
	return end(path)
}

// IsStream reports a path that must be written through, never replaced.
func IsStream(path string) bool {
	if isInherited(path) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// isInherited reports a path to whatever the shell has opened, which may be a regular file.
func isInherited(path string) bool {
	// Other paths there lead to ordinary files, such as Bazel's /proc/self/cwd/k.spv.
	return slices.ContainsFunc([]string{"/dev/stdout", "/dev/stderr", "/dev/fd/*", "/proc/*/fd/*"}, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, path)
		return matches
	})
}

// end follows symbolic links, also to a file that does not exist yet. It is safe to clean the result.
func end(path string) string {
	const mostLinks = 40
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	if folder, name := filepath.Split(path); strings.Contains(folder, "..") {
		return filepath.Join(canonical(folder), name)
	}
	return path
}

// canonical returns an absolute path to a folder, with no link in as much of it as exists.
func canonical(folder string) string {
	if !filepath.IsAbs(folder) {
		here, _ := os.Getwd() // without one, no relative path can be written
		folder = In(here, folder)
	}
	resolved, err := filepath.EvalSymlinks(folder)
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(folder), string(filepath.Separator)))
	if err == nil || name == "" {
		return resolved
	}
	return filepath.Join(canonical(parent), name)
}

// foldCase makes equal the names that the usual file systems of this platform take for one.
func foldCase(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// IsScratch reports the path of an intermediate file.
func IsScratch(path string) bool { return strings.HasPrefix(path, plan.Scratch) }
