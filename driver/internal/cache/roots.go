package cache

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// Roots are the absolute folders that a plan's tools are told of, such as a checkout's and the
// compiler's own, in the order of their first use. The shared cache knows them only by number,
// which does what ccache's base_dir does, without a setting.
//
// No root starts with another, so a path has at most one, and two plans with the same key nest their
// folders alike. Paths are compared as strings, as clang's prefix maps compare them.
type roots []string

// marker surrounds a root's number. It is in no path or argument.
const marker = "\x00"

func placeholder(index int) string { return marker + strconv.Itoa(index) + marker }

func rootsOf(jobs []plan.Job) roots {
	var folders orderedSet
	hasTop := false
	for _, job := range jobs {
		mapPaths(job, func(path string, role plan.Role) string {
			folder := path
			if role == plan.InputFile || role == plan.SearchedFile {
				folder, _ = filepath.Split(path)
			}
			hasTop = hasTop || path == "/"
			folder = strings.TrimRight(folder, "/")
			if filepath.IsAbs(folder) {
				folders.add(folder)
			}
			return path
		})
	}
	// A prefix map for the top folder would leave each root in the output, in a spelling that no search finds.
	if hasTop {
		return nil
	}
	// In sorted order, all the folders that start with one come straight after it.
	outermost, last := map[string]bool{}, marker
	for _, folder := range slices.Sorted(slices.Values(folders.items)) {
		if !strings.HasPrefix(folder, last) {
			outermost[folder], last = true, folder
		}
	}
	return slices.DeleteFunc(folders.items, func(folder string) bool { return !outermost[folder] })
}

// mapPaths returns a job with a change to each path that says where to read, or what to rename.
func mapPaths(job plan.Job, change func(path string, role plan.Role) string) plan.Job {
	job.Options = passes.MapPaths(job, change)
	job.Args = job.Args.MapPaths(func(path string, role plan.Role) string {
		if role == plan.OutputFile || role == plan.InstallDir {
			return path
		}
		return change(path, role)
	})
	if job.Headers != nil {
		headers := *job.Headers
		headers.Folders = xslices.Map(headers.Folders, func(folder string) string { return change(folder, plan.SearchDir) })
		job.Headers = &headers
	}
	return job
}

// indexOf returns the number of a path's root, or -1.
func (r roots) indexOf(path string) int {
	return slices.IndexFunc(r, func(root string) bool { return strings.HasPrefix(path, root) })
}

// abstract writes a path as every machine would.
func (r roots) abstract(path string) string {
	if i := r.indexOf(path); i >= 0 {
		return placeholder(i) + path[len(r[i]):]
	}
	return path
}

func (r roots) abstractJob(job plan.Job) plan.Job {
	if r == nil {
		return job
	}
	return mapPaths(job, func(path string, _ plan.Role) string { return r.abstract(path) })
}

// concrete writes each path in a text as this machine does.
func (r roots) concrete(text string) string {
	parts := strings.Split(text, marker)
	for i := 1; i < len(parts); i += 2 {
		if index, err := strconv.Atoi(parts[i]); err == nil && 0 <= index && index < len(r) {
			parts[i] = r[index]
		}
	}
	return strings.Join(parts, "")
}

// abstractMessages changes the paths with which clang starts a message, and no others.
func (r roots) abstractMessages(messages string) string {
	var changed strings.Builder
	for line := range strings.Lines(messages) {
		rest := line
		for strings.HasPrefix(rest, "\x1b[") { // a colour
			_, rest, _ = strings.Cut(rest, "m")
		}
		rest = strings.TrimPrefix(rest, "In file included from ")
		changed.WriteString(line[:len(line)-len(rest)] + r.abstract(rest))
	}
	return changed.String()
}

// mapDeps returns a copy of some dependencies with a change to each path.
func mapDeps(lists [][]dependency, change func(string) string) [][]dependency {
	lists = slices.Clone(lists)
	for i := range lists {
		lists[i] = slices.Clone(lists[i])
		for j := range lists[i] {
			lists[i][j].path = change(lists[i][j].path)
		}
	}
	return lists
}
