package remoteexec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/hostcode"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/remoteexec/distcc"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A call is a batch on its way to a worker and back.
type call struct {
	Batch
	*executor
	tricc   Digest
	request Request
	// first is the job that the batch starts from. If it reads a source, rule lists what it reads here.
	first plan.Job
	rule  []byte

	// worker is the address that the reply came from.
	worker string
	reply  Reply
}

// newCall finds what a worker must have for a batch.
func (e *executor) newCall(ctx context.Context, first plan.Job, batch Batch) (c *call, err error) {
	digester := e.pool.digester
	c = &call{Batch: batch, executor: e, first: first, request: Request{Jobs: batch.Jobs}}
	if c.tricc, err = digester.Self(); err != nil {
		return nil, err
	}
	for _, job := range batch.Jobs {
		need := Need{Path: job.Tool.Path, Tool: job.Tool}
		if job.Pass != "" || slices.ContainsFunc(c.request.Needs, func(n Need) bool { return n.Path == need.Path }) {
			continue
		}
		if need.Digest, err = digester.Tool(ctx, need.Path); err == nil && job.Tool.Name == toolchains.Clang {
			need.ResourceDir, err = digester.ResourceDir(ctx, need.Path)
		}
		if err != nil {
			return nil, err
		}
		c.request.Needs = append(c.request.Needs, need)
	}
	for _, path := range batch.Libraries {
		digest, err := digester.File(e.run.Path(path))
		if err != nil {
			return nil, err
		}
		c.request.Needs = append(c.request.Needs, Need{Path: path, Digest: digest})
	}
	if slices.ContainsFunc(batch.Jobs, func(job plan.Job) bool { return job.UsesDir }) {
		if c.request.Dir, err = workingFolder(e.run.Dir, e.run.Env); err == nil && !utf8.ValidString(c.request.Dir) {
			err = errors.New("the name of the working folder is not UTF-8")
		}
	}
	return c, err
}

// workingFolder spells it as clang does, which prefers PWD where that leads there.
func workingFolder(dir string, env []string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	actual, _ := os.Stat(dir)
	if pwd := environ.Get(env, "PWD"); filepath.IsAbs(pwd) {
		if named, err := os.Stat(pwd); err == nil && os.SameFile(named, actual) {
			return pwd, nil
		}
	}
	return filepath.EvalSymlinks(dir)
}

// preprocess finds the files of a source, and how the front end is told to look for them.
func (c *call) preprocess(ctx context.Context) (err error) {
	here, first := cache.NewPreprocessor(ctx, &c.run.Workspace), c.first
	first.Args = hostcode.FirstTry(first)
	if c.rule, err = here.ListFiles(first); err != nil {
		return err
	}
	if c.request.Files, err = readSources(first, c.rule, here); err != nil || !probesHost(c.first) {
		return err
	}
	command, err := c.run.FrontEnd(ctx, c.next, c.Jobs[0])
	if err == nil {
		c.request.FrontEnd = command[1:].Strings()
	}
	return err
}

// pack reads all that goes along.
func (c *call) pack(ctx context.Context) error {
	if c.first.ReadsSource {
		if err := c.preprocess(ctx); err != nil {
			return err
		}
	}
	for _, path := range c.Carries {
		data, err := os.ReadFile(c.run.Path(path))
		if err != nil {
			return err
		}
		if bytes.Contains(data, []byte(c.run.Scratch)) {
			return errNamesScratch
		}
		c.request.Files = append(c.request.Files, File{Names: []string{path}, Data: data})
	}
	return nil
}

// send succeeds if one of the hosts has answered this request, and has what it needs.
func (c *call) send(ctx context.Context, hosts []distcc.Host) error {
	request := Encode(&c.request, c.tricc)
	delivery, err := c.deliver(ctx, hosts, request)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return c.blame(everyWorker(), err.Error())
	}
	err = errors.New("distcc is leaving every worker alone")
	for _, loss := range delivery.Lost {
		err = c.blame(loss.Backoff, loss.Reason)
	}
	if delivery.Answer == nil {
		return err
	}
	c.worker = delivery.Address
	switch err := Decode(delivery.Answer, &c.reply, c.tricc); {
	case errors.Is(err, errOtherTricc):
		return c.blame(lacking(c.worker, c.tricc), "its tricc differs from this one; install the same build on both")
	case err != nil || c.reply.Request != digestOf(request) || len(c.reply.Stderr) > len(c.Jobs):
		return c.garbled()
	case c.reply.Lacks != nil:
		return c.blame(lacking(c.worker, c.reply.Lacks.Digest), fmt.Sprintf("it has nothing identical to %s; install the same on both", c.reply.Lacks))
	}
	return nil
}

func (c *call) deliver(ctx context.Context, hosts []distcc.Host, request []byte) (distcc.Delivery, error) {
	program, err := c.pool.program()
	if err != nil {
		return distcc.Delivery{}, err
	}
	folder, err := os.MkdirTemp(c.run.Scratch, "distcc-")
	if err != nil {
		return distcc.Delivery{}, err
	}
	defer os.RemoveAll(folder)
	return c.pool.distcc.Send(ctx, runner.Command(ctx, c.run.Env, program), folder, distcc.Request{Hosts: hosts, Body: request, RunLocally: c.runLocally})
}

// runLocally runs the batch's jobs here, in a scratch folder of their own, until one fails.
func (c *call) runLocally(ctx context.Context) {
	files := slices.Clone(c.run.Plan.Files)
	for _, file := range c.request.Files {
		if place.IsScratch(file.Names[0]) {
			files = append(files, plan.File{Path: file.Names[0], Data: file.Data})
		}
	}
	w := runner.Workspace{Env: c.run.Env, Store: c.run.Store, Dir: c.run.Dir}
	remove, err := w.MakeScratch(files)
	if err != nil {
		return
	}
	defer remove()
	for _, job := range c.Jobs {
		if idOf(job) == idOf(c.first) {
			job = c.first // which has all that the worker's copy goes without
		}
		if _, err := w.Do(ctx, c.client.Cache.Reusing(c.next), job); err != nil {
			return
		}
	}
}

func (c *call) garbled() error {
	return c.blame(distcc.Backoff{Address: c.worker}, "its answer is damaged, or is not to what was asked")
}

// awaits reports a file that the worker is to return.
func (c *call) awaits(path string) bool {
	return slices.ContainsFunc(c.Jobs, func(job plan.Job) bool { return slices.Contains(returnedBy(job), path) })
}

// unpack writes the files of the jobs that were done. Their paths are the plan's, not the worker's.
func (c *call) unpack() (written map[string]bool, err error) {
	if c.first.ReadsSource && len(c.reply.Stderr) > 0 && !readSameFiles(c.rule, c.reply.Read) {
		return nil, fmt.Errorf("%s found other headers", c.worker)
	}
	written = map[string]bool{}
	files := c.reply.Files
	for _, job := range c.Jobs[:len(c.reply.Stderr)] {
		for _, path := range returnedBy(job) {
			if len(files) == 0 || !slices.Equal(files[0].Names, []string{path}) {
				return nil, c.garbled()
			}
			if err := os.WriteFile(c.run.Path(path), files[0].Data, 0o666); err != nil {
				return nil, err
			}
			files, written[path] = files[1:], true
		}
	}
	return written, nil
}
