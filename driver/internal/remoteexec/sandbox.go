package remoteexec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A sandbox is the temporary folder in which a request is carried out.
type sandbox struct {
	runner.Workspace
	cache    cache.Cache
	executor runner.Executor
	request  Request
	// installed maps the path of each need to this machine's.
	installed map[string]string
	// root holds both folders of the workspace.
	root string
	// sent maps the names of sources and headers to files, which are numbered so that a name reaches nothing.
	sent []alias
	// close removes the root.
	close func()
}

func newSandbox(c cache.Cache, request Request, installed map[string]string) (*sandbox, error) {
	s := &sandbox{Workspace: runner.Workspace{Env: c.Env, Store: c.Store}, cache: c, request: request, installed: installed}
	remove, err := s.MakeScratch(nil)
	if err != nil {
		return nil, err
	}
	s.root, s.close = s.Scratch, remove
	// Clang makes relative names absolute by the folder's real name.
	if resolved, err := filepath.EvalSymlinks(s.root); err == nil {
		s.root = resolved
	}
	s.Scratch, s.Dir = filepath.Join(s.root, "scratch"), filepath.Join(s.root, "work")
	// With no PATH, clang finds fewer programs to start.
	s.Env = environ.Filter(c.Env, func(name string) bool { return name == "LD_LIBRARY_PATH" })
	s.cache.Env = s.Env
	s.executor = s.cache.Reusing(confining{sandbox: s})
	if err := errors.Join(os.Mkdir(s.Scratch, 0o700), os.Mkdir(s.Dir, 0o700), s.unpack()); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sandbox) unpack() error {
	for i, file := range s.request.Files {
		path := filepath.Join(s.root, strconv.Itoa(i))
		if len(file.Names) > 0 && isPlainScratch(file.Names[0]) {
			path = s.Path(file.Names[0])
		}
		if err := os.WriteFile(path, file.Data, 0o600); err != nil {
			return err
		}
		for _, name := range file.Names {
			s.sent = append(s.sent, alias{s.Path(name), path})
		}
	}
	return nil
}

// adapt returns a job that does here what the given one would do on the sender.
func (s *sandbox) adapt(ctx context.Context, job plan.Job) (plan.Job, error) {
	if err := s.checkInputs(job); err != nil {
		return job, err
	}
	sender := job.Tool.Path
	job.Tool.Path, job.Inputs = s.installed[sender], xslices.Map(job.Inputs, s.ownLibrary)
	// The sender chose the roles, so every word counts, as it did in the check.
	job.Args = xslices.Map(job.Args, func(word plan.Word) plan.Word {
		if own := s.ownLibrary(word.String()); own != word.String() {
			return plan.Word{Value: own, Role: plan.InputFile}
		}
		return word
	})
	if job.Pass != "" || job.Tool.Name != toolchains.Clang {
		return job, nil
	}
	need := s.request.Needs[slices.IndexFunc(s.request.Needs, func(n Need) bool { return n.Path == sender })]
	return s.adaptClang(ctx, job, need.ResourceDir)
}

// ownLibrary returns this machine's copy of one of the sender's libraries, and any other path as it is.
func (s *sandbox) ownLibrary(path string) string {
	if slices.ContainsFunc(s.request.Needs, func(need Need) bool { return need.Path == path && need.Tool.Name == "" }) {
		return s.installed[path]
	}
	return path
}

// withSendersPaths undoes the new names of tools and libraries in a message.
func (s *sandbox) withSendersPaths(stderr string) string {
	stderr = "\n" + stderr
	for _, need := range s.request.Needs {
		own := s.installed[need.Path]
		stderr = strings.ReplaceAll(stderr, own, need.Path)
		stderr = strings.ReplaceAll(stderr, "\n"+filepath.Base(own)+": ", "\n"+filepath.Base(need.Path)+": ")
	}
	return stderr[1:]
}

// A confining executor keeps each tool to its [permissions].
type confining struct {
	runner.Local
	sandbox *sandbox
}

func (c confining) Execute(ctx context.Context, t *runner.Task) (m runner.Messages, err error) {
	if t.Pass != "" {
		return c.Local.Execute(ctx, t)
	}
	if failure := confine(c.sandbox.permissionsOf(t.Tool.Path), func() { m, err = c.Local.Execute(ctx, t) }); failure != nil {
		return m, fmt.Errorf("cannot confine %s: %w", t.Tool, failure)
	}
	return m, err
}

// Permissions list the files and folders that a tool may use.
type permissions struct{ read, write, execute []string }

// permissionsOf allows a tool its own code and headers, the libraries of the request, and the sandbox.
func (s *sandbox) permissionsOf(tool string) permissions {
	program, err := filepath.EvalSymlinks(tool)
	if err != nil {
		program = tool
	}
	loader, folders := cache.LoaderOf(program)
	read := slices.Concat(folders, filepath.SplitList(environ.Get(s.Env, "LD_LIBRARY_PATH")), []string{
		filepath.Join(program, "..", "..", "lib"), "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/dev/urandom",
	})
	for _, need := range s.request.Needs {
		read = append(read, s.installed[need.Path])
	}
	return permissions{read: read, write: []string{s.root, os.DevNull}, execute: []string{program, loader}}
}

// run runs a job that has been adapted, and returns its messages and files as they would be on the sender.
func (s *sandbox) run(ctx context.Context, job plan.Job) (stderr []byte, files []File, err error) {
	messages, err := s.Do(ctx, s.executor, job)
	if err != nil {
		return nil, nil, err
	}
	if messages.Stdout != "" {
		return nil, nil, fmt.Errorf("%s wrote to its standard output", job.Tool)
	}
	for _, path := range returnedBy(job) {
		data, err := os.ReadFile(s.Path(path))
		if err != nil {
			return nil, nil, err
		}
		if bytes.Contains(data, []byte(s.root)) {
			return nil, nil, errNamesScratch
		}
		files = append(files, File{Names: []string{path}, Data: data})
	}
	return []byte(s.withSendersPaths(messages.Stderr)), files, nil
}
