package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
)

// A manifest holds the results for one key, the newest first.
type manifest []entry

// An entry is one result, with the conditions under which it is right.
type entry struct {
	facts   [][]fact
	wording digest
	runner.Messages
	// files has the digest of each file that the unit keeps.
	files []digest
	// pins has one for each root, in an entry of the shared cache.
	pins []pin
}

// Every lookup reads a whole manifest, and so its oldest entries make way beyond these bounds.
const (
	mostEntries = 16
	mostFacts   = 2000
)

func (m *manifest) code(c *codec) {
	list(c, (*[]entry)(m), func(e *entry, c *codec) {
		list(c, &e.facts, func(facts *[]fact, c *codec) { list(c, facts, (*fact).code) })
		c.digest(&e.wording)
		c.text(&e.Stdout)
		c.text(&e.Stderr)
		list(c, &e.files, func(file *digest, c *codec) { c.digest(file) })
	})
}

// with returns the manifest with a new entry, in place of any for the same conditions.
func (m manifest) with(newest entry) manifest {
	kept, facts := manifest{newest}, len(slices.Concat(newest.facts...))
	for _, e := range m {
		if e.wording == newest.wording && slices.EqualFunc(e.pins, newest.pins, sameRoot) && slices.EqualFunc(e.facts, newest.facts, slices.Equal) {
			continue
		}
		if facts += len(slices.Concat(e.facts...)); len(kept) < mostEntries && facts <= mostFacts {
			kept = append(kept, e)
		}
	}
	return kept
}

func (u *unit) manifest() (m manifest) {
	if value, ok := u.Store.Get(u.key); !ok || !decode(value, m.code) {
		return nil
	}
	return m
}

// find returns the entry of a manifest that is right now, or nil.
func (u *unit) find(m manifest) *entry {
	for i, e := range m {
		if u.disk.hold(e.facts) && e.wording == u.wording(e.Messages) && len(e.files) == len(u.kept) {
			u.expect(e)
			return &m[i]
		}
	}
	return nil
}

// expect notes an entry that the jobs' result is to be compared with, if results are being verified.
func (u *unit) expect(e entry) {
	if u.Verify {
		u.expected = append(u.expected, e)
	}
}

func (e entry) differsFrom(other entry) bool {
	return e.Messages != other.Messages || !slices.Equal(e.files, other.files)
}

// shortfall says what is wrong with the entry that comes nearest to being right.
func (u *unit) shortfall(m manifest) (fewest []string) {
	for _, e := range m {
		var reasons orderedSet
		reasons.add(slices.Collect(u.disk.changes(e.facts))...)
		if reasons.items == nil {
			reasons.add(otherWording)
		}
		if fewest == nil || len(reasons.items) < len(fewest) {
			fewest = reasons.items
		}
	}
	return fewest
}

const otherWording = "the messages that were kept have other colours, or name other intermediate files"

var errLost = errors.New("the result was evicted, cleared or damaged")

func blobKey(sum digest) store.Key { return store.NewHasher("file", string(sum[:])).Key() }

func (u *unit) blob(sum digest) ([]byte, error) {
	data, ok := u.Store.Get(blobKey(sum))
	if !ok || sha256.Sum256(data) != sum {
		return nil, errLost
	}
	return data, nil
}

// stage readies the plan's outputs, given the files that are kept.
func (u *unit) stage(read runner.Reader) (*runner.Delivery, error) {
	return u.run.Stage(func(from string) ([]byte, error) { return u.restore(from, read) })
}

// restore returns the contents of an intermediate file that an output comes from, given those that are kept.
func (u *unit) restore(path string, read runner.Reader) ([]byte, error) {
	if data, isKnown := u.known[path]; isKnown {
		return data, nil
	}
	job, isRule := u.rules[path]
	if !isRule {
		return read(path)
	}
	var headers []string
	for _, input := range job.Inputs {
		list, err := read(input)
		if err != nil {
			return nil, err
		}
		headers = append(headers, decodeHeaders(list)...)
	}
	return passes.RenderDepfile(job, headers)
}

// writeFiles puts an entry's files where their job would have.
func (u *unit) writeFiles(e *entry) error {
	for i, path := range u.kept {
		data, err := u.blob(e.files[i])
		if err == nil {
			err = os.WriteFile(u.run.Path(path), data, 0o666)
		}
		if err != nil {
			return err
		}
		u.update(func() { u.blobs[e.files[i]] = true })
	}
	return nil
}

var (
	errMismatch = errors.New("the cache held another result than the tools have now given, and has been corrected; " +
		"unless a tool's results vary from run to run, this is a fault in tricc")
	errToVerify   = errors.New("its result was to be verified")
	errUnwritable = errors.New("the cache cannot be written")
)

// keep stores the result of the unit's jobs, or says why not. The files go first, so that no entry
// is seen before them. Of two builds that change a manifest at once, one loses its entry.
func (u *unit) keep(facts [][]fact, messages runner.Messages, read runner.Reader) (entry, error) {
	e := entry{facts: facts, wording: u.wording(messages), Messages: messages}
	if err := u.checkWatched(); err != nil {
		return e, err
	}
	for _, path := range u.kept {
		data, err := read(path)
		if err != nil {
			return e, fmt.Errorf("cannot read an output: %w", err)
		}
		sum := sha256.Sum256(data)
		if e.files = append(e.files, sum); !u.putBlob(sum, data) {
			return e, errUnwritable
		}
	}
	m := u.manifest().with(e)
	if !u.Store.Put(u.key, encode(m.code)) {
		return e, errUnwritable
	}
	if slices.ContainsFunc(u.expected, e.differsFrom) {
		return e, errMismatch
	}
	return e, nil
}

func (u *unit) checkWatched() error {
	files := slices.Clone(u.watched)
	for _, tool := range u.tools {
		files = append(files, tool.watched()...)
	}
	for _, file := range files {
		if err := u.disk.checkUnchanged(file); err != nil {
			return err
		}
	}
	return nil
}

// putBlob writes a file once in a build, although the last job's output is usually the plan's too.
func (b *build) putBlob(sum digest, data []byte) (kept bool) {
	if b.update(func() { kept = b.blobs[sum] }); !kept {
		kept = b.Store.Put(blobKey(sum), data)
		b.update(func() { b.blobs[sum] = kept })
	}
	return kept
}
