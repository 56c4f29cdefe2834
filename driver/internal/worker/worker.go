// Package worker is tricc as distccd runs it. It trusts nothing in an order: the jobs are checked,
// the tools and libraries are its own, and the sender's files exist only as clang is shown them.
package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/errand"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// A Worker carries out orders.
type Worker struct {
	Runner runner.Runner
	// Candidates yields the paths of what this machine has installed that might meet a need of some jobs.
	Candidates func(ctx context.Context, need errand.Need, jobs []plan.Job) iter.Seq[string]
	// Unconfined lets it serve on a system that cannot confine its tools.
	Unconfined bool
}

var errCannotConfine = errors.New("the worker cannot keep its tools from its own files, as its system has no Landlock; " +
	"use Linux 5.13 or later with landlock in lsm= and allowed by any seccomp filter, " +
	"or set TRICC_WORKER_UNCONFINED=1 for a distccd whose user can read nothing private")

// Serve returns the reply to an order. A job that fails is no error, but an order that tricc would not send is.
func (w Worker) Serve(ctx context.Context, message []byte) ([]byte, error) {
	if !canConfine() && !w.Unconfined {
		return nil, errCannotConfine
	}
	contents := cache.Options{Store: w.Runner.Store, Env: w.Runner.Env}.Contents()
	self, err := contents.Self()
	if err != nil {
		return nil, err
	}
	var order errand.Order
	switch err := errand.Decode(message, &order, self); {
	case errors.Is(err, errand.ErrOtherTricc):
		return errand.Encode(&errand.Reply{}, self), nil
	case err != nil:
		return nil, err
	}
	if err := check(order); err != nil {
		return nil, fmt.Errorf("the order is refused: %w", err)
	}

	reply := errand.Reply{Order: errand.DigestOf(message), Confined: canConfine()}
	installed := map[string]string{}
	for _, need := range order.Needs {
		if installed[need.Path] = w.meet(ctx, contents, need, order.Jobs); installed[need.Path] == "" {
			// Without a store, no tool has a digest.
			if !w.Runner.Store.Writable() {
				return nil, fmt.Errorf("the worker cannot write to its cache folder %q; set TRICC_CACHE_DIR for its distccd", w.Runner.Store.Dir)
			}
			reply.Lacks = &need
			return errand.Encode(&reply, self), nil
		}
	}
	s, err := newSite(w.Runner, order, installed)
	if err != nil {
		return nil, err
	}
	defer s.close()
	defer w.Runner.Store.Trim(w.Runner.MaxSize)
	for _, job := range order.Jobs {
		here, err := s.adapt(ctx, job)
		if err != nil {
			reply.Stopped = err.Error()
			break
		}
		said, files, err := s.run(ctx, here)
		if err == nil && job.ReadsSource {
			reply.Read, err = s.filesRead(ctx, here)
		}
		if err != nil {
			reply.Stopped, reply.Failed = err.Error(), !errors.Is(err, errand.ErrNamesScratch)
			break
		}
		reply.Said, reply.Files = append(reply.Said, said), append(reply.Files, files...)
	}
	return errand.Encode(&reply, self), context.Cause(ctx)
}

func check(order errand.Order) error {
	var libraries []string
	for i, need := range order.Needs {
		if slices.ContainsFunc(order.Needs[:i], func(n errand.Need) bool { return n.Path == need.Path }) {
			return fmt.Errorf("it names %s twice", need.Path)
		}
		// A path stands for a whole word of a command, and must not be able to pass for an option or a value.
		if need.Tool.Name == "" && filepath.IsAbs(need.Path) {
			libraries = append(libraries, need.Path)
		} else if need.Tool.Name == "" {
			return fmt.Errorf("the library %s has no absolute path", need.Path)
		}
		if strings.HasPrefix(need.ResourceDir, "@") {
			return fmt.Errorf("%s could be a response file", need.ResourceDir)
		}
	}
	if order.Dir != "" && !filepath.IsAbs(order.Dir) {
		return errors.New("its working folder has no absolute path")
	}
	for _, job := range order.Jobs {
		if err := errand.Check(job, libraries); err != nil {
			return fmt.Errorf("%s: %w", job.Stage, err)
		}
		if job.Pass == "" && !slices.ContainsFunc(order.Needs, func(n errand.Need) bool { return n.Tool == job.Tool && n.Path == job.Tool.Path }) {
			return fmt.Errorf("it has no digest of %s", job.Tool.Path)
		}
	}
	return nil
}

// meet returns the path of what is identical to a need, or "".
func (w Worker) meet(ctx context.Context, contents *cache.Contents, need errand.Need, jobs []plan.Job) string {
	digestOf := contents.File
	if need.Tool.Name != "" {
		digestOf = func(path string) ([sha256.Size]byte, error) { return contents.Tool(ctx, path) }
	}
	for path := range w.Candidates(ctx, need, jobs) {
		if digest, err := digestOf(path); err == nil && digest == need.Digest {
			return path
		}
	}
	return ""
}

// run runs a job that has been adapted, and returns its messages and files as they would be on the sender.
func (s *site) run(ctx context.Context, job plan.Job) (said []byte, files []errand.File, err error) {
	messages, err := s.runnerOf(job).RunJob(ctx, job, s.work, s.scratch)
	if err != nil {
		return nil, nil, err
	}
	if messages.Printed != "" {
		return nil, nil, fmt.Errorf("%s wrote to its standard output", job.Tool)
	}
	for _, path := range errand.Returned(job) {
		data, err := os.ReadFile(s.path(path))
		if err != nil {
			return nil, nil, err
		}
		if bytes.Contains(data, []byte(s.root)) {
			return nil, nil, errand.ErrNamesScratch
		}
		files = append(files, errand.File{Names: []string{path}, Data: data})
	}
	return []byte(s.inSendersWords(messages.Said)), files, nil
}

// checkInputs refuses code that makes a tool read a file by name.
func (s *site) checkInputs(job plan.Job) error {
	for _, path := range job.Inputs {
		if job.Pass != "" || !errand.IsScratch(path) || target.FormatOf(path) != target.IR {
			continue
		}
		data, err := os.ReadFile(s.path(path))
		if err != nil {
			return err
		}
		if cache.AssemblesFile(path, data) {
			return cache.ErrAssemblesFile
		}
	}
	return nil
}
