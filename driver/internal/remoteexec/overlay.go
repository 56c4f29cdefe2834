package remoteexec

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/plan"
)

// An alias shows clang a file under another name.
type alias struct{ name, path string }

// overlayPath is spelt alike for every request, since it is part of the key of a reusable job.
const overlayPath = plan.Scratch + "../overlay.yaml"

// adaptClang shows clang the sender's files under the sender's names, and hides all others. The names
// reach __FILE__, messages and debug information, and an #include can find nothing of this machine's.
func (s *sandbox) adaptClang(ctx context.Context, job plan.Job, resourceDir string) (plan.Job, error) {
	var added []string
	// Clang crashes unless its working folder exists, for which that needs a file.
	aliases := []alias{{s.Path(".tricc-folder"), os.DevNull}}
	for _, input := range job.Inputs {
		if input != sourceOf(job) {
			aliases = append(aliases, alias{s.Path(input), s.Path(input)})
		}
	}
	var ownHeaders string
	switch {
	case job.Reusable: // other requests will take its output, so it sees nothing of this one
		dir, err := s.cache.Digester().ResourceDir(ctx, job.Tool.Path)
		if err != nil {
			return job, err
		}
		ownHeaders = filepath.Join(dir, "include")
	case job.ReadsSource:
		aliases, added = append(aliases, s.sent...), append(added, "-resource-dir="+resourceDir)
	}
	if job.UsesDir && !job.Reusable {
		added = append(added, "-fdebug-compilation-dir="+s.request.Dir)
	}
	// What the user gave comes later, and wins.
	job.Args = slices.Concat(plan.Literals(added...), job.Args)
	if err := writeOverlay(s.Path(overlayPath), aliases, ownHeaders); err != nil {
		return job, err
	}
	frontEnd, err := s.frontEndOf(ctx, job)
	if frontEnd != nil {
		job.Args = frontEnd.AddPath(plan.InputFile, "-ivfsoverlay", overlayPath)
	} else {
		job.Args = slices.Concat(plan.Words{}.AddPath(plan.InputFile, "-Xclang", "-ivfsoverlay", "-Xclang", overlayPath), job.Args)
	}
	return job, err
}

// writeOverlay describes a virtual file system, in which only the aliases and one real folder exist.
func writeOverlay(path string, aliases []alias, folder string) error {
	roots := []headers.VFSEntry{}
	if folder != "" {
		roots = append(roots, headers.VFSEntry{Type: "directory-remap", Name: folder, Path: folder})
	}
	known := map[string]string{}
	for _, a := range aliases {
		// Clang looks a name up without its "..", wherever links would have led.
		switch name := filepath.Clean(a.name); known[name] {
		case "":
			known[name], roots = a.path, append(roots, headers.VFSEntry{Type: "file", Name: name, Path: a.path})
		case a.path:
		default:
			return fmt.Errorf("two files are both named %s", name)
		}
	}
	text, err := json.Marshal(headers.VFS{CaseSensitive: true, Roots: roots})
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// frontEndOf returns the command for clang's front end, if the driver cannot be left to run that.
//
// The driver does not see the overlay. It wants the source to exist, for which an empty file will do
// below the working folder but nowhere else. And for some languages it looks at what is installed here.
func (s *sandbox) frontEndOf(ctx context.Context, job plan.Job) (plan.Words, error) {
	source := sourceOf(job)
	standIn := source
	if source != "" {
		if !filepath.IsLocal(source) || strings.Contains(source, "..") {
			standIn = filepath.Join(s.root, "source", filepath.Base(source))
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(s.Path(standIn)), 0o700), os.WriteFile(s.Path(standIn), nil, 0o600)); err != nil {
			return nil, err
		}
	}
	if standIn == source && !probesHost(job) {
		return nil, nil
	}
	job.Args = replaceLast(job.Args, source, standIn)
	own, err := s.FrontEnd(ctx, s.executor, job)
	if err != nil {
		return nil, err
	}
	own = replaceLast(own[1:], standIn, source)
	if !probesHost(job) {
		return own, nil
	}
	if !slices.Equal(withoutFolders(own), withoutFolders(plan.Literals(s.request.FrontEnd...))) {
		return nil, errors.New("clang would give its front end other options here")
	}
	// Of the sender's command, only the folders are taken.
	var folders []string
	for i, word := range s.request.FrontEnd {
		if isSearchOption(word) && i+1 < len(s.request.FrontEnd) && filepath.IsAbs(s.request.FrontEnd[i+1]) {
			folders = append(folders, word, s.request.FrontEnd[i+1])
		}
	}
	return withoutSearch(own).Add(folders...), nil
}

// filesRead returns a rule with all the files that a job has read or found. If its own leaves out the
// system's headers, as with -MMD, the front end has to run again.
func (s *sandbox) filesRead(ctx context.Context, job plan.Job) ([]byte, error) {
	if job.Headers.Graph != "" {
		option := []string{"-Xclang", "-sys-header-deps"}
		if job.Args[0].Value == "-cc1" {
			option = option[1:]
		}
		job.Args = job.Args.Add(option...)
		if _, err := s.Do(ctx, s.executor, job); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(s.Path(job.Headers.Rule))
}

// isSearchOption reports those by which the driver names the system's folders of headers.
func isSearchOption(word string) bool {
	return word == "-internal-isystem" || word == "-internal-externc-isystem"
}

func withoutSearch(words plan.Words) (kept plan.Words) {
	for i := 0; i < len(words); i++ {
		if isSearchOption(words[i].Value) {
			i++
		} else {
			kept = append(kept, words[i])
		}
	}
	return kept
}

// withoutFolders also leaves out the working folder, which the driver names whether or not it matters.
func withoutFolders(words plan.Words) []string {
	return slices.DeleteFunc(withoutSearch(words).Strings(), func(word string) bool { return strings.Contains(word, "-compilation-dir=") })
}

func replaceLast(words plan.Words, old, replacement string) plan.Words {
	words = slices.Clone(words)
	for i, word := range slices.Backward(words) {
		if word.Value == old {
			words[i].Value = replacement
			break
		}
	}
	return words
}
