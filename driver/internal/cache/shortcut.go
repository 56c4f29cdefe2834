package cache

import (
	"context"
	"os"
	"slices"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs/survey"
)

// A Shortcut leads from a command straight to its result, since planning would be most of a hit.
//
// A plan follows from the command, from this program, and from what a [survey.Survey] sees on the way. The key has the first two.
// Each [outcome] under it has the rest, and all that the plan's key and the result's dependencies were made from, as facts about paths.
// If one of those fails, the command is planned and looked up as any other, and leaves a new outcome.
type Shortcut struct {
	survey survey.Survey
	cache  Cache
	dir    string
	key    store.Key
	began  int64
	// outcomes are encoded, the newest first.
	outcomes [][]byte
	// expected is the one that holds, if it is to be verified.
	expected *outcome
}

// An outcome is what a command did, with the conditions under which it would again.
type outcome struct {
	facts            []byte
	links, variables []survey.Answer
	places           []string

	// manifest is the key under which the result is kept.
	manifest store.Key
	reads    []string
	outputs  []output
	runner.Messages
}

// An output is a blob, or else the data that is made for each command, as a depfile is.
type output struct {
	plan.Output
	blob digest
	data []byte
}

func (o *outcome) code(c *codec) {
	c.bytes(&o.facts)
	for _, answers := range [...]*[]survey.Answer{&o.links, &o.variables} {
		list(c, answers, func(a *survey.Answer, c *codec) {
			c.text(&a.Name)
			c.text(&a.Value)
		})
	}
	c.texts(&o.places)
	c.digest((*digest)(&o.manifest))
	c.texts(&o.reads)
	list(c, &o.outputs, func(out *output, c *codec) {
		c.text(&out.From)
		c.text(&out.To)
		c.flag(&out.MakeFolder)
		if c.texts(&out.Marks); len(out.Marks) == 0 {
			out.Marks = nil
		}
		c.digest(&out.blob)
		c.bytes(&out.data)
	})
	c.text(&o.Stdout)
	c.text(&o.Stderr)
}

func (s *Shortcut) code(c *codec) {
	list(c, &s.outcomes, func(outcome *[]byte, c *codec) { c.bytes(outcome) })
}

// ShortcutFor returns that of a command which runs in dir, or nil if none can be kept. The words must tell it from every other.
func (c Cache) ShortcutFor(dir string, words []string) *Shortcut {
	if c.Off || c.Store.Dir == "" {
		return nil
	}
	began, self := stamp.Clock(), stamp.Of(selfPath)
	here, err := os.Getwd()
	if err != nil || self.Kind != stamp.Regular || !self.IsTrusted(selfPath) {
		return nil
	}
	h := store.NewHasher("command", here, dir)
	h.Numbers(self.Numbers()...)
	// Who asks decides what can be read.
	h.Numbers(int64(os.Geteuid()), int64(os.Getegid()), c.Store.Count(corrections))
	for _, name := range append(environ.Significant[:], "LD_LIBRARY_PATH", "PWD") {
		if value, isSet := environ.Lookup(c.Env, name); isSet {
			h.Strings(name + "=" + value)
		} else {
			h.Strings(name)
		}
	}
	h.Strings(words...)
	s := &Shortcut{cache: c, dir: dir, key: h.Key(), began: began}
	if value, ok := c.Store.Get(s.key); !ok || !decode(value, s.code) {
		s.outcomes = nil
	}
	return s
}

// Survey returns the one to plan with, which is nil unless there is a shortcut to leave.
func (c Cache) Survey() *survey.Survey {
	if c.Shortcut == nil {
		return nil
	}
	return &c.Shortcut.survey
}

// Take does what the command did before, if nothing that it depends on has changed. Otherwise it does nothing at all.
// It calls begin before it writes, and says whether that is sure to be brief.
func (s *Shortcut) Take(ctx context.Context, r runner.Runner, begin func(isBrief bool)) (served bool, err error) {
	d := newDisk("", s.cache.Store)
	for _, encoded := range s.outcomes {
		var o outcome
		if decode(encoded, o.code) && s.holds(d, &o) {
			if s.cache.Verify {
				s.expected = &o
				break
			}
			return s.repeat(ctx, r, &o, begin)
		}
	}
	return false, nil
}

func (s *Shortcut) holds(d *disk, o *outcome) bool {
	if slices.ContainsFunc(o.variables, func(v survey.Answer) bool { return environ.Get(s.cache.Env, v.Name) != v.Value }) {
		return false
	}
	d.outputs = map[stamp.Identity]bool{}
	for _, path := range o.places {
		switch found := stamp.Of(path); found.Kind {
		case stamp.Regular:
			d.outputs[found.Identity] = true
		case stamp.Absent:
		default:
			return false
		}
	}
	var unnoted *survey.Survey
	return d.confirm(o.facts) && !slices.ContainsFunc(o.links, func(link survey.Answer) bool { return unnoted.RealPath(link.Name) != link.Value })
}

// repeat leaves every failure before the outputs are in place to the full build, which can explain it.
func (s *Shortcut) repeat(ctx context.Context, r runner.Runner, o *outcome, begin func(isBrief bool)) (served bool, err error) {
	p, byPath := &plan.Plan{Dir: s.dir, Reads: o.reads}, map[string]output{}
	for _, out := range o.outputs {
		// A signal is lost once a brief hit has begun, and so a whole build must not follow that.
		if out.blob != (digest{}) && !s.cache.Store.Touch(blobKey(out.blob)) {
			return false, nil
		}
		p.Outputs, byPath[out.From] = append(p.Outputs, out.Output), out
	}
	run, err := r.WithoutJobs(ctx, p)
	if err != nil || !s.cache.Store.Touch(o.manifest) {
		return false, nil //nolint:nilerr // see above
	}
	const few = 4
	begin(len(o.outputs) <= few && o.Messages == runner.Messages{}) // a stream may keep its writer waiting
	delivery, err := run.Stage(func(from string) ([]byte, error) {
		if out := byPath[from]; out.blob != (digest{}) {
			return s.cache.blob(out.blob)
		}
		return byPath[from].data, nil
	})
	if err != nil {
		return false, nil //nolint:nilerr // see above
	}
	s.cache.Store.Add(hits, 1)
	return true, run.Publish(ctx, delivery, o.Messages)
}

// leaveShortcut notes that the command has led to an entry. Made gives the outputs that are not among its files.
// Its only error is that of [Cache.Verify].
func (b *build) leaveShortcut(e entry, made runner.Reader) error {
	s := b.Shortcut
	if s == nil {
		return nil
	}
	notes := s.survey.Notes()
	if notes.Partial || len(b.plan.Writes) > 0 {
		return nil
	}
	o := outcome{links: notes.Links, variables: notes.Variables, places: slices.Clone(notes.Places), manifest: b.whole.key, reads: b.plan.Reads, Messages: e.Messages}
	o.Stderr = b.plan.Remarks() + o.Stderr
	var ok bool
	if o.outputs, ok = b.outputsOf(e, made); !ok {
		return nil
	}
	if s.expected != nil && !s.expected.doesAs(o) {
		b.Store.Add(corrections, 1)
		return errMismatch
	}
	for _, out := range o.outputs {
		o.places = append(o.places, b.disk.resolve(out.To))
	}
	slices.Sort(o.places)
	o.places = slices.Compact(o.places)
	if o.facts, ok = b.factsOf(notes.Looks, e); ok {
		s.add(encode(o.code))
	}
	return nil
}

func (o *outcome) doesAs(other outcome) bool {
	return o.Messages == other.Messages && slices.EqualFunc(o.outputs, other.outputs, func(a, b output) bool {
		return a.To == b.To && a.blob == b.blob && slices.Equal(a.data, b.data)
	})
}

func (b *build) outputsOf(e entry, made runner.Reader) (outputs []output, ok bool) {
	places := placesOf(b.whole.kept)
	for _, planned := range b.plan.Outputs {
		if planned.To == plan.Stdout || place.IsStream(b.disk.resolve(planned.To)) {
			return nil, false
		}
		out := output{Output: planned}
		if i, isKept := places[planned.From]; isKept {
			out.blob = e.files[i]
		} else if data, err := made(planned.From); err == nil && !depfile.MayDependOnDisk(data) {
			out.data = data
		} else {
			return nil, false
		}
		outputs = append(outputs, out)
	}
	return outputs, true
}

// factsOf returns, encoded, what the planner, the plan's key and an entry's dependencies have seen.
func (b *build) factsOf(looks []survey.Look, e entry) (_ []byte, ok bool) {
	const ofTools = 48
	size := len(looks) + ofTools
	if len(e.deps) > 0 {
		size += len(e.deps[0])
	}
	ff := newFactFinder(b.Store, b.Shortcut.began, size)
	for _, look := range looks {
		switch f := ff.add(look.Path, stamp.OfInfo(look.Info, look.Err)); {
		case !look.Opened:
		case f.Kind == stamp.Folder:
			f.proof = byStamp
		case f.Kind == stamp.Regular && !ff.mayGoUnread(f): // an archive, for one, is in no key
			var err error
			if f.digest, err = b.disk.digest(f.path, measure{f.Stamp, secure}); err != nil {
				return nil, false
			}
		}
	}
	tools, ok := b.witnesses()
	if !ok {
		return nil, false
	}
	for _, file := range tools {
		f := ff.add(b.disk.resolve(file.path), file.Stamp)
		f.proof, ff.conflict = byStamp, ff.conflict || f.Stamp != file.Stamp
	}
	for _, file := range b.whole.watched {
		ff.add(b.disk.resolve(file.path), file.Stamp).digest = file.digest
	}
	// A dependency has no stamp, and so is held once more against the one that is kept.
	for _, deps := range e.deps {
		twins := twins{}
		for i, dep := range deps {
			path := b.disk.resolve(dep.path)
			if dep.kind == stamp.Absent {
				ff.add(path, stamp.Stamp{Kind: stamp.Absent})
				continue
			}
			now := ff.look(path)
			if b.disk.change(dep, now) != "" || twins.of(now, i) != dep.twin {
				return nil, false
			}
			ff.add(path, now).digest = dep.digest
		}
	}
	return ff.encode()
}

// add keeps a few earlier outcomes too, for those who go back and forth between versions of a source. Every lookup reads them all.
func (s *Shortcut) add(newest []byte) {
	const mostOutcomes, mostBytes = 4, 128 << 10
	kept, size := [][]byte{newest}, len(newest)
	for _, older := range s.outcomes {
		if size += len(older); len(kept) < mostOutcomes && size <= mostBytes && !slices.Equal(older, newest) {
			kept = append(kept, older)
		}
	}
	s.outcomes = kept
	s.cache.Store.Put(s.key, encode(s.code))
}
