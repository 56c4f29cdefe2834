package remoteexec

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
)

// A Worker carries out requests.
type Worker struct {
	// Cache has the environment, the digests of tools, and the outputs of reusable jobs.
	Cache cache.Cache
	// Candidates yields the paths of what this machine has installed that might meet a need of a job's target.
	Candidates func(ctx context.Context, need Need, job plan.Job) iter.Seq[string]
	// Unconfined lets it serve on a system that cannot confine its tools.
	Unconfined bool
}

var errCannotConfine = errors.New("the worker cannot keep its tools from its own files, as its system has no Landlock; " +
	"use Linux 5.13 or later with landlock in lsm= and allowed by any seccomp filter, " +
	"or set TRICC_WORKER_UNCONFINED=1 for a distccd whose user can read nothing private")

// Serve returns the reply to a request. A job that fails is no error, but a request that tricc would not send is.
func (w Worker) Serve(ctx context.Context, message []byte) ([]byte, error) {
	if !canConfine() && !w.Unconfined {
		return nil, errCannotConfine
	}
	digester := w.Cache.Digester()
	self, err := digester.Self()
	if err != nil {
		return nil, err
	}
	var request Request
	switch err := Decode(message, &request, self); {
	case errors.Is(err, errOtherTricc):
		return Encode(&Reply{}, self), nil
	case err != nil:
		return nil, err
	}
	if err := checkRequest(request); err != nil {
		return nil, fmt.Errorf("the request is refused: %w", err)
	}

	reply := Reply{Request: digestOf(message), Confined: canConfine()}
	installed := map[string]string{}
	for _, need := range request.Needs {
		installed[need.Path] = w.meet(ctx, digester, need, request.Jobs)
		if installed[need.Path] == "" {
			// Without a store, no tool has a digest.
			if !w.Cache.Store.Writable() {
				return nil, fmt.Errorf("the worker cannot write to its cache folder %q; set TRICC_CACHE_DIR for its distccd", w.Cache.Store.Dir)
			}
			reply.Lacks = &need
			return Encode(&reply, self), nil
		}
	}
	s, err := newSandbox(w.Cache, request, installed)
	if err != nil {
		return nil, err
	}
	defer s.close()
	defer w.Cache.Trim()
	for _, job := range request.Jobs {
		here, err := s.adapt(ctx, job)
		if err != nil {
			reply.Stopped = err.Error()
			break
		}
		stderr, files, err := s.run(ctx, here)
		if err == nil && job.ReadsSource {
			reply.Read, err = s.filesRead(ctx, here)
		}
		if err != nil {
			reply.Stopped, reply.Failed = err.Error(), !errors.Is(err, errNamesScratch) && !errors.Is(err, runner.ErrDivided)
			break
		}
		reply.Stderr, reply.Files = append(reply.Stderr, stderr), append(reply.Files, files...)
	}
	return Encode(&reply, self), context.Cause(ctx)
}

// meet returns the path of what is identical to a need, or "".
func (w Worker) meet(ctx context.Context, digester *cache.Digester, need Need, jobs []plan.Job) string {
	measure := digester.File
	if need.Tool.Name != "" {
		measure = func(path string) (Digest, error) { return digester.Tool(ctx, path) }
	}
	for path := range w.Candidates(ctx, need, jobs[0]) {
		if digest, err := measure(path); err == nil && digest == need.Digest {
			return path
		}
	}
	return ""
}
