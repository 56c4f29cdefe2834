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
	deps    [][]dependency
	wording digest
	runner.Messages
	// files has the digest of each file that the action keeps.
	files []digest
	// pins has one for each root, in an entry of the shared cache.
	pins []pin
}

// Every lookup reads a whole manifest, and so its oldest entries make way beyond these bounds.
const (
	mostEntries = 16
	mostDeps    = 2000
)

func (m *manifest) code(c *codec) {
	list(c, (*[]entry)(m), func(e *entry, c *codec) {
		list(c, &e.deps, func(deps *[]dependency, c *codec) { list(c, deps, (*dependency).code) })
		c.digest(&e.wording)
		c.text(&e.Stdout)
		c.text(&e.Stderr)
		list(c, &e.files, func(file *digest, c *codec) { c.digest(file) })
	})
}

// with returns the manifest with a new entry, in place of any for the same conditions.
func (m manifest) with(newest entry) manifest {
	kept, deps := manifest{newest}, len(slices.Concat(newest.deps...))
	for _, e := range m {
		if e.wording == newest.wording && slices.EqualFunc(e.pins, newest.pins, sameRoot) && slices.EqualFunc(e.deps, newest.deps, slices.Equal) {
			continue
		}
		deps += len(slices.Concat(e.deps...))
		if len(kept) < mostEntries && deps <= mostDeps {
			kept = append(kept, e)
		}
	}
	return kept
}

func (a *action) manifest() (m manifest) {
	if value, ok := a.Store.Get(a.key); !ok || !decode(value, m.code) {
		return nil
	}
	return m
}

// find returns the entry of a manifest that is right now, or nil.
func (a *action) find(m manifest) *entry {
	for i, e := range m {
		if a.disk.hold(e.deps) && e.wording == a.wording(e.Messages) && len(e.files) == len(a.kept) {
			if a.Verify {
				a.expected = append(a.expected, e)
			}
			return &m[i]
		}
	}
	return nil
}

func (e entry) differsFrom(other entry) bool {
	return e.Messages != other.Messages || !slices.Equal(e.files, other.files)
}

// shortfall says what is wrong with the entry that comes nearest to being right.
func (a *action) shortfall(m manifest) (fewest []string) {
	for _, e := range m {
		var reasons orderedSet
		reasons.add(slices.Collect(a.disk.changes(e.deps))...)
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

func (c Cache) blob(sum digest) ([]byte, error) {
	data, ok := c.Store.Get(blobKey(sum))
	if !ok || sha256.Sum256(data) != sum {
		return nil, errLost
	}
	return data, nil
}

// stage readies the plan's outputs, given the files that are kept.
func (a *action) stage(read runner.Reader) (*runner.Delivery, error) {
	return a.run.Stage(func(from string) ([]byte, error) { return a.restore(from, read) })
}

// restore returns the contents of an intermediate file that an output comes from, given those that are kept.
func (a *action) restore(path string, read runner.Reader) ([]byte, error) {
	if data, isKnown := a.known[path]; isKnown {
		return data, nil
	}
	job, isRule := a.rules[path]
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
func (a *action) writeFiles(e *entry) error {
	for i, path := range a.kept {
		data, err := a.blob(e.files[i])
		if err == nil {
			err = os.WriteFile(a.run.Path(path), data, 0o666)
		}
		if err != nil {
			return err
		}
		a.update(func() { a.blobs[e.files[i]] = true })
	}
	return nil
}

var (
	errMismatch = errors.New("the cache held another result than the tools have now given, and has been corrected; " +
		"unless a tool's results vary from run to run, this is a fault in tricc")
	errToVerify   = errors.New("its result was to be verified")
	errUnwritable = errors.New("the cache cannot be written")
)

// keep stores the result of the action's jobs, or says why not. The files go first, so that no entry
// is seen before them. Of two builds that change a manifest at once, one loses its entry.
func (a *action) keep(deps [][]dependency, messages runner.Messages, read runner.Reader) (entry, error) {
	e := entry{deps: deps, wording: a.wording(messages), Messages: messages}
	if err := a.checkWatched(); err != nil {
		return e, err
	}
	for _, path := range a.kept {
		data, err := read(path)
		if err != nil {
			return e, fmt.Errorf("cannot read an output: %w", err)
		}
		sum := sha256.Sum256(data)
		e.files = append(e.files, sum)
		if !a.putBlob(sum, data) {
			return e, errUnwritable
		}
	}
	m := a.manifest().with(e)
	if !a.Store.Put(a.key, encode(m.code)) {
		return e, errUnwritable
	}
	if slices.ContainsFunc(a.expected, e.differsFrom) {
		a.Store.Add(corrections, 1)
		return e, errMismatch
	}
	return e, nil
}

func (a *action) checkWatched() error {
	files := slices.Clone(a.watched)
	for _, tool := range a.tools {
		files = append(files, tool.watched()...)
	}
	for _, file := range files {
		if err := a.disk.checkUnchanged(file); err != nil {
			return err
		}
	}
	return nil
}

// putBlob writes a file once in a build, although the last job's output is usually the plan's too.
func (b *build) putBlob(sum digest, data []byte) (kept bool) {
	b.update(func() { kept = b.blobs[sum] })
	if !kept {
		kept = b.Store.Put(blobKey(sum), data)
		b.update(func() { b.blobs[sum] = kept })
	}
	return kept
}

// Of a compiler's rule that a depfile is made from, only the list of headers is kept: the layout of a
// rule depends on how long their paths are, which differs between checkouts.

func encodeHeaders(headers []string) []byte {
	return encode(func(c *codec) { c.texts(&headers) })
}

func decodeHeaders(data []byte) (headers []string) {
	decode(data, func(c *codec) { c.texts(&headers) })
	return headers
}
