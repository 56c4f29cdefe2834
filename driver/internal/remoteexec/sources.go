package remoteexec

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/plan"
)

// withoutOverlay takes from a job the file that shows clang tricc's own headers, since such a file can
// lead anywhere. The headers go along as any others do.
func withoutOverlay(job plan.Job) plan.Job {
	if i := slices.Index(job.Args.Strings(), "-ivfsoverlay"); job.ReadsSource && i >= 0 && i+1 < len(job.Args) && slices.Contains(job.Inputs, job.Args[i+1].Value) {
		job.Args, job.Inputs = slices.Delete(slices.Clone(job.Args), i, i+2), job.Inputs[:1]
	}
	return job
}

// probesHost reports a job for which clang's driver looks at this machine's C++ library and SDKs.
func probesHost(job plan.Job) bool {
	return job.ReadsSource && slices.Contains(job.Args.Strings(), "--cuda-device-only")
}

// readSources reads the files that a job depends on, given the rule from [cache.Preprocessor.ListFiles]. It fails
// if the job may depend on more than their names and contents.
//
// Those files are sent, and not the preprocessor's output. That has lost the columns and checksums
// of debug information, and the macros by which warnings are worded or left out.
func readSources(job plan.Job, rule []byte, here cache.Preprocessor) ([]File, error) {
	// Clang's driver gives this warning, and would look among the worker's own folders.
	if slices.ContainsFunc(job.Args.Strings(), asksAfterFolders) {
		return nil, errors.New("-Wmissing-include-dirs is about this machine's folders")
	}
	for _, forced := range job.Headers.Forced {
		for _, path := range [...]string{forced + ".pch", forced + ".gch"} {
			if _, err := os.Stat(here.Locate(path)); err == nil {
				return nil, fmt.Errorf("%s is a precompiled header", path)
			}
		}
	}
	var files []File
	places := map[stamp.Identity]int{}
	contents := map[string][]byte{}
	names := depfile.Prerequisites(string(rule))
	if job.Stdin != "" {
		names = append(names, job.Stdin)
	}
	for _, name := range names {
		path := here.Locate(name)
		if strings.HasPrefix(name, headers.Root+"/") {
			path = here.Locate(plan.Scratch + headers.FlatName(name))
		}
		found := stamp.Of(path)
		if found.Kind != stamp.Regular || !utf8.ValidString(name) {
			return nil, fmt.Errorf("%s cannot be sent", name)
		}
		twin, isSeen := places[found.Identity]
		if isSeen {
			files[twin].Names = append(files[twin].Names, name)
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		places[found.Identity], contents[name] = len(files), data
		files = append(files, File{[]string{name}, data})
	}
	// A worker has other times for the files, and clang looks for an embedded one by the absolute name of its working folder.
	return files, here.CheckPlain(job, contents)
}

func asksAfterFolders(option string) bool {
	return option == "-Weverything" || option == "-Wmissing-include-dirs" || option == "-Werror=missing-include-dirs"
}

// readSameFiles compares [Reply.Read] with the rule from [cache.Preprocessor.ListFiles]. They can differ where ".."
// follows a link or a missing folder.
func readSameFiles(here, there []byte) bool {
	return slices.Equal(depfile.Prerequisites(string(here)), depfile.Prerequisites(string(there)))
}
