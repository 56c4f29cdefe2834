package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/archive"
)

// ErrDivided is for a job that cannot run as it stands.
var ErrDivided = errors.New("the module has parts, which are compiled one by one")

// A Part is the jobs that a plan has for [plan.Parts], as they run for one of them.
type Part struct {
	// Number counts from 1. First is the place in the plan of the job that the first of Jobs was made from.
	Number, First int
	Jobs          []plan.Job
	// Files has the part's own inputs by their paths, and in the end its Outputs, which other jobs read.
	Files   map[string][]byte
	Outputs []string

	tasks []*Task
}

// A PartKeeper is an [Executor] that may have the outputs of a part, whose jobs then need not run.
type PartKeeper interface {
	// ExecutePart puts them into the part's Files, or has compile do so.
	ExecutePart(ctx context.Context, p *Part, compile func() (Messages, error)) (Messages, error)
}

// A division is the work on a module that has parts.
type division struct {
	// jobs are the plan's, and outputs those of their files that others read.
	jobs    []*node
	outputs []string
	// parts has a node for each, and left counts those that have not ended.
	parts []*node
	left  int
}

func (w *Workspace) isDivided(job plan.Job) bool {
	if job.Each == nil {
		return false
	}
	info, err := os.Stat(w.Path(job.Each.Archive))
	return err != nil || info.Size() > 0
}

// divide puts the parts of a module in the place of the plan's jobs for them, of which first has become ready.
func (s *scheduler) divide(first *node) {
	d := &division{}
	isForParts := func(t *node) bool { return t.Each != nil && t.Each.Archive == first.Each.Archive }
	for _, t := range s.nodes[first.Index:] {
		if !isForParts(t) {
			continue
		}
		if t.early != nil && t.state == pending {
			s.warm--
		}
		t.early.abandon()
		d.jobs, t.state, t.early = append(d.jobs, t), running, nil
		for _, path := range t.Outputs {
			if slices.ContainsFunc(t.followers, func(f *node) bool { return !isForParts(f) && slices.Contains(f.Inputs, path) }) {
				d.outputs = append(d.outputs, path)
			}
		}
	}
	first.division, s.ready = d, slices.DeleteFunc(s.ready, isForParts)

	members, err := s.readParts(first.Each)
	if first.err = err; err != nil {
		s.join(d)
		return
	}
	for files := range slices.Chunk(members, len(first.Each.Files)) {
		d.parts = append(d.parts, &node{Task: Task{Index: first.Index, Part: d.newPart(len(d.parts)+1, files)}, division: d})
	}
	d.left = len(d.parts)
	for _, part := range slices.Backward(d.parts) {
		s.ready = append(s.ready, part)
	}
}

func (s *scheduler) readParts(parts *plan.Parts) ([]archive.Member, error) {
	data, err := os.ReadFile(s.Path(parts.Archive))
	if err != nil {
		return nil, err
	}
	members, err := archive.Read(parts.Archive, data)
	isThin := func(m archive.Member) bool { return m.Path != "" }
	if err == nil && (len(members) == 0 || len(parts.Files) == 0 || len(members)%len(parts.Files) != 0 || slices.ContainsFunc(members, isThin)) {
		err = fmt.Errorf("%s does not have the files of each part", parts.Archive)
	}
	return members, err
}

func (d *division) newPart(number int, files []archive.Member) *Part {
	each := d.jobs[0].Each
	own := slices.Clone(each.Files)
	for _, t := range d.jobs {
		own = append(own, t.Outputs...)
	}
	rename := func(path string) string {
		if slices.Contains(own, path) {
			return plan.PartPath(path, number)
		}
		return path
	}
	p := &Part{Number: number, First: d.jobs[0].Index, Files: map[string][]byte{}, Outputs: xslices.Map(d.outputs, rename)}
	for i, file := range files {
		p.Files[rename(each.Files[i])] = file.Data
	}
	for _, t := range d.jobs {
		job := t.Job
		job.Inputs = slices.DeleteFunc(xslices.Map(job.Inputs, rename), func(path string) bool { return path == each.Archive })
		job.Outputs, job.Each = xslices.Map(job.Outputs, rename), nil
		job.Args = job.Args.MapPaths(func(path string, _ plan.Role) string { return rename(path) })
		for _, path := range [...]*string{&job.Stdin, &job.Stdout, &job.Features, &job.If, &job.Unless} {
			*path = rename(*path)
		}
		p.Jobs = append(p.Jobs, job)
	}
	return p
}

func (r *Run) executePart(ctx context.Context, e Executor, t *Task) (Messages, error) {
	compile := func() (Messages, error) { return r.compilePart(ctx, e, t.Part) }
	if keeper, ok := e.(PartKeeper); ok {
		return keeper.ExecutePart(ctx, t.Part, compile)
	}
	return compile()
}

// compilePart runs a part's jobs in turn, and leaves none of their temporary files.
func (r *Run) compilePart(ctx context.Context, e Executor, p *Part) (all Messages, _ error) {
	var paths []string
	for path := range p.Files {
		paths = append(paths, path)
	}
	for _, job := range p.Jobs {
		paths = append(paths, job.Outputs...)
	}
	defer func() {
		for _, path := range paths {
			if place.IsScratch(path) {
				os.Remove(r.Path(path))
			}
		}
	}()
	for path, data := range p.Files {
		if err := os.WriteFile(r.Path(path), data, 0o666); err != nil {
			return all, err
		}
	}
	for i, job := range p.Jobs {
		t := &Task{Job: job, Index: i, Part: p, Workspace: &r.Workspace}
		p.tasks = append(p.tasks, t)
		m, err := r.execute(ctx, e, t)
		all = Messages{all.Stdout + m.Stdout, all.Stderr + m.Stderr}
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return all, err
		}
	}
	for _, path := range p.Outputs {
		data, err := os.ReadFile(r.Path(path))
		if err != nil {
			return all, err
		}
		p.Files[path] = data
	}
	return all, nil
}

// join ends the plan's jobs for a module's parts. The first of them tells what the parts have said.
func (s *scheduler) join(d *division) {
	first := d.jobs[0]
	said := map[string]bool{}
	for _, part := range d.parts {
		first.messages.Stdout += part.messages.Stdout
		first.messages.Stderr += withoutRepeats(part.messages.Stderr, said)
		first.err = cmp.Or(first.err, part.err)
	}
	for i := 0; i < len(d.outputs) && first.err == nil; i++ {
		members := xslices.Map(d.parts, func(t *node) archive.Member {
			return archive.Member{Name: "part " + strconv.Itoa(t.Part.Number), Data: t.Part.Files[t.Part.Outputs[i]]}
		})
		first.err = explainFullDisk(os.WriteFile(s.Path(d.outputs[i]), archive.Write(members), 0o666))
	}
	for _, part := range d.parts {
		part.Part.Files, part.Part.Jobs = nil, nil
	}
	for _, t := range d.jobs {
		s.finish(t, first.err == nil)
		s.dropSpent(t)
	}
}

// withoutRepeats drops from a part's messages the diagnostics that others have had, as they do of a function
// that they share, and clang's count of them. It adds the rest to said.
func withoutRepeats(messages string, said map[string]bool) string {
	var diagnostics []string
	for line := range strings.Lines(messages) {
		has := func(mark string) bool { return strings.Contains(line, mark) }
		switch afterCount := strings.TrimLeft(line, "0123456789"); {
		case afterCount != line && (strings.HasPrefix(afterCount, " warning") || strings.HasPrefix(afterCount, " error")) && has(" generated"):
		case diagnostics == nil, slices.ContainsFunc([]string{"warning: ", "error: ", "tricc: note: "}, has):
			diagnostics = append(diagnostics, line)
		default:
			diagnostics[len(diagnostics)-1] += line
		}
	}
	diagnostics = slices.DeleteFunc(diagnostics, func(text string) bool { return said[text] })
	for _, text := range diagnostics {
		said[text] = true
	}
	return strings.Join(diagnostics, "")
}

// tasks lists those of the plan, with the parts' in the place of any that were divided.
func (s *scheduler) tasks() (tasks []*Task) {
	for _, t := range s.nodes {
		tasks = append(tasks, &t.Task)
		for i := 0; t.division != nil && i < len(t.division.parts); i++ {
			tasks = append(tasks, t.division.parts[i].Part.tasks...)
		}
	}
	return tasks
}
