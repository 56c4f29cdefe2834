package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/errand"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A site is the temporary folder in which an order is carried out.
type site struct {
	runner runner.Runner
	order  errand.Order
	// installed maps the path of each need to this machine's.
	installed map[string]string
	// root holds the others. Work is the tools' working folder.
	root, scratch, work string
	// sent maps the names of sources and headers to files, which are numbered so that a name reaches nothing.
	sent []alias
	// close removes the root.
	close func()
}

func newSite(r runner.Runner, order errand.Order, installed map[string]string) (*site, error) {
	r.Sweep()
	folder, err := r.MakeScratch()
	if err != nil {
		return nil, err
	}
	s := &site{runner: r, order: order, installed: installed, root: folder.Path, close: folder.Remove}
	// Clang makes relative names absolute by the folder's real name.
	if resolved, err := filepath.EvalSymlinks(s.root); err == nil {
		s.root = resolved
	}
	s.scratch, s.work = filepath.Join(s.root, "scratch"), filepath.Join(s.root, "work")
	// With no PATH, clang finds fewer programs to start.
	s.runner.Env = slices.DeleteFunc(slices.Clone(r.Env), func(entry string) bool { return !strings.HasPrefix(entry, "LD_LIBRARY_PATH=") })
	if err := errors.Join(os.Mkdir(s.scratch, 0o700), os.Mkdir(s.work, 0o700), s.unpack()); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *site) unpack() error {
	for i, file := range s.order.Files {
		path := filepath.Join(s.root, strconv.Itoa(i))
		if len(file.Names) > 0 && errand.IsPlainScratch(file.Names[0]) {
			path = s.path(file.Names[0])
		}
		if err := os.WriteFile(path, file.Data, 0o600); err != nil {
			return err
		}
		for _, name := range file.Names {
			s.sent = append(s.sent, alias{s.path(name), path})
		}
	}
	return nil
}

// path returns the absolute name by which a tool knows a path of the order.
func (s *site) path(path string) string {
	if name, ok := strings.CutPrefix(path, plan.Scratch); ok {
		return s.scratch + string(filepath.Separator) + name
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.work, path)
}

// adapt returns a job that does here what the given one would do on the sender.
func (s *site) adapt(ctx context.Context, job plan.Job) (plan.Job, error) {
	if err := s.checkInputs(job); err != nil {
		return job, err
	}
	sender := job.Tool.Path
	job.Tool.Path, job.Args, job.Inputs = s.installed[sender], s.withOwnLibraries(job.Args), s.withOwnLibraries(job.Inputs)
	if job.Pass != "" || job.Tool.Name != toolchains.Clang {
		return job, nil
	}
	need := s.order.Needs[slices.IndexFunc(s.order.Needs, func(n errand.Need) bool { return n.Path == sender })]
	return s.adaptClang(ctx, job, need.ResourceDir)
}

func (s *site) withOwnLibraries(words []string) []string {
	words = slices.Clone(words)
	for _, need := range s.order.Needs {
		for i, word := range words {
			if word == need.Path && need.Tool.Name == "" {
				words[i] = s.installed[word]
			}
		}
	}
	return words
}

// inSendersWords undoes the new names of tools and libraries in a message.
func (s *site) inSendersWords(said string) string {
	said = "\n" + said
	for _, need := range s.order.Needs {
		own := s.installed[need.Path]
		said = strings.ReplaceAll(said, own, need.Path)
		said = strings.ReplaceAll(said, "\n"+filepath.Base(own)+": ", "\n"+filepath.Base(need.Path)+": ")
	}
	return said[1:]
}

// runnerOf returns a runner that confines a job's tool.
func (s *site) runnerOf(job plan.Job) runner.Runner {
	r := s.runner
	r.Confine = func(runTool func()) error {
		if err := confine(s.reachOf(job.Tool.Path), runTool); err != nil {
			return fmt.Errorf("cannot confine %s: %w", job.Tool, err)
		}
		return nil
	}
	return r
}

// A reach lists the files and folders that a tool may use.
type reach struct{ read, write, execute []string }

// reachOf allows a tool its own code and headers, the libraries of the order, and the site.
func (s *site) reachOf(tool string) reach {
	program, err := filepath.EvalSymlinks(tool)
	if err != nil {
		program = tool
	}
	loader, folders := cache.LoaderOf(program)
	read := slices.Concat(folders, filepath.SplitList(runner.Getenv(s.runner.Env, "LD_LIBRARY_PATH")), []string{
		filepath.Join(program, "..", "..", "lib"), "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/dev/urandom",
	})
	for _, need := range s.order.Needs {
		read = append(read, s.installed[need.Path])
	}
	return reach{read: read, write: []string{s.root, os.DevNull}, execute: []string{program, loader}}
}
