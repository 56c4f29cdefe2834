package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/tricc/tricc/driver/internal/distcc"
	"github.com/tricc/tricc/driver/internal/errand"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A shipment is a trip on its way to a worker and back.
type shipment struct {
	errand.Trip
	run   run
	tricc errand.Digest
	order errand.Order
	// first is the job that the trip starts from. If it reads a source, rule lists what it reads here.
	first plan.Job
	rule  []byte

	// worker is the address that the reply came from.
	worker string
	reply  errand.Reply
}

// newShipment finds what a worker must have for a trip.
func (r run) newShipment(ctx context.Context, first plan.Job, trip errand.Trip) (s *shipment, err error) {
	contents := r.dispatch.contents
	s = &shipment{Trip: trip, run: r, first: first, order: errand.Order{Jobs: trip.Jobs}}
	if s.tricc, err = contents.Self(); err != nil {
		return nil, err
	}
	for _, job := range trip.Jobs {
		need := errand.Need{Path: job.Tool.Path, Tool: job.Tool}
		if job.Pass != "" || slices.ContainsFunc(s.order.Needs, func(n errand.Need) bool { return n.Path == need.Path }) {
			continue
		}
		if need.Digest, err = contents.Tool(ctx, need.Path); err == nil && job.Tool.Name == toolchains.Clang {
			need.ResourceDir, err = r.ResourceDir(ctx, need.Path)
		}
		if err != nil {
			return nil, err
		}
		s.order.Needs = append(s.order.Needs, need)
	}
	for _, path := range trip.Libraries {
		digest, err := contents.File(r.path(path))
		if err != nil {
			return nil, err
		}
		s.order.Needs = append(s.order.Needs, errand.Need{Path: path, Digest: digest})
	}
	if slices.ContainsFunc(trip.Jobs, func(job plan.Job) bool { return job.UsesDir }) {
		if s.order.Dir, err = r.workingFolder(); err == nil && !utf8.ValidString(s.order.Dir) {
			err = errors.New("the name of the working folder is not UTF-8")
		}
	}
	return s, err
}

// workingFolder spells it as clang does, which prefers PWD where that leads there.
func (r run) workingFolder() (string, error) {
	dir, err := filepath.Abs(r.Dir)
	if err != nil {
		return "", err
	}
	actual, _ := os.Stat(dir)
	if pwd := Getenv(r.Env, "PWD"); filepath.IsAbs(pwd) {
		if named, err := os.Stat(pwd); err == nil && os.SameFile(named, actual) {
			return pwd, nil
		}
	}
	return filepath.EvalSymlinks(dir)
}

// preprocess finds the files of a source, and how the front end is told to look for them.
func (s *shipment) preprocess(ctx context.Context) (err error) {
	r, here := s.run, s.run.workplace(ctx)
	if s.rule, err = here.ListFiles(s.first); err != nil {
		return err
	}
	if s.order.Files, err = errand.Sources(s.first, s.rule, here); err != nil || !errand.HeedsHost(s.first) {
		return err
	}
	return r.dispatch.cores.Do(ctx, func() error {
		s.order.FrontEnd, err = r.FrontEndOf(ctx, s.Jobs[0], r.Dir, r.scratch)
		return err
	})
}

// pack reads all that goes along.
func (s *shipment) pack(ctx context.Context) error {
	r := s.run
	if s.first.ReadsSource {
		if err := s.preprocess(ctx); err != nil {
			return err
		}
	}
	for _, path := range s.Carries {
		data, err := os.ReadFile(r.path(path))
		if err != nil {
			return err
		}
		if bytes.Contains(data, []byte(r.scratch)) {
			return errand.ErrNamesScratch
		}
		s.order.Files = append(s.order.Files, errand.File{Names: []string{path}, Data: data})
	}
	return nil
}

// send succeeds if one of the hosts has answered this order, and has what it needs.
func (s *shipment) send(ctx context.Context, hosts []distcc.Host) error {
	d, order := s.run.dispatch, errand.Encode(&s.order, s.tricc)
	delivery, err := s.deliver(ctx, hosts, order)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return d.blame(everyWorker(), err.Error())
	}
	err = errors.New("distcc is leaving every worker alone")
	for _, loss := range delivery.Lost {
		err = d.blame(loss.Rest, loss.Reason)
	}
	if delivery.Answer == nil {
		return err
	}
	s.worker = delivery.Address
	switch err := errand.Decode(delivery.Answer, &s.reply, s.tricc); {
	case errors.Is(err, errand.ErrOtherTricc):
		return d.blame(lacking(s.worker, s.tricc), "its tricc differs from this one; install the same build on both")
	case err != nil || s.reply.Order != errand.DigestOf(order) || len(s.reply.Said) > len(s.Jobs):
		return s.garbled()
	case s.reply.Lacks != nil:
		return d.blame(lacking(s.worker, s.reply.Lacks.Digest), fmt.Sprintf("it has nothing identical to %s; install the same on both", s.reply.Lacks))
	}
	return nil
}

func (s *shipment) deliver(ctx context.Context, hosts []distcc.Host, order []byte) (distcc.Delivery, error) {
	r := s.run
	program, err := r.dispatch.program()
	if err != nil {
		return distcc.Delivery{}, err
	}
	folder, err := os.MkdirTemp(r.scratch, "distcc-")
	if err != nil {
		return distcc.Delivery{}, err
	}
	defer os.RemoveAll(folder)
	return r.dispatch.client.Send(ctx, r.command(ctx, program, nil), folder, distcc.Request{Hosts: hosts, Order: order, Rehearse: s.rehearse})
}

// rehearse runs the trip's jobs here, in a scratch folder of their own, until one fails.
func (s *shipment) rehearse(ctx context.Context) {
	p := &plan.Plan{Files: slices.Clone(s.run.Files)}
	for _, file := range s.order.Files {
		if errand.IsScratch(file.Names[0]) {
			p.Files = append(p.Files, plan.File{Path: file.Names[0], Data: file.Data})
		}
	}
	r := run{Runner: s.run.Runner, Plan: p}
	remove, err := r.furnish()
	if err != nil {
		return
	}
	defer remove()
	for _, job := range s.Jobs {
		if idOf(job) == idOf(s.first) {
			job = s.first // which has all that the worker's copy goes without
		}
		if _, err := r.RunJob(ctx, job, s.run.Dir, r.scratch); err != nil {
			return
		}
	}
}

func (s *shipment) garbled() error {
	return s.run.dispatch.blame(distcc.Rest{Address: s.worker}, "its answer is damaged, or is not to what was asked")
}

// awaits reports a file that the worker is to return.
func (s *shipment) awaits(path string) bool {
	return slices.ContainsFunc(s.Jobs, func(job plan.Job) bool { return slices.Contains(errand.Returned(job), path) })
}

// unpack writes the files of the jobs that were done. Their paths are the plan's, not the worker's.
func (s *shipment) unpack() (written map[string]bool, err error) {
	if s.first.ReadsSource && len(s.reply.Said) > 0 && !errand.ReadSameFiles(s.rule, s.reply.Read) {
		return nil, fmt.Errorf("%s found other headers", s.worker)
	}
	written = map[string]bool{}
	files := s.reply.Files
	for _, job := range s.Jobs[:len(s.reply.Said)] {
		for _, path := range errand.Returned(job) {
			if len(files) == 0 || !slices.Equal(files[0].Names, []string{path}) {
				return nil, s.garbled()
			}
			if err := os.WriteFile(s.run.path(path), files[0].Data, 0o666); err != nil {
				return nil, err
			}
			files, written[path] = files[1:], true
		}
	}
	return written, nil
}
