package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/remotecache"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// These bound what a server can make a build read, and decompress.
const (
	largestManifest = 4 << 20
	largestResult   = 128 << 20
)

// A share is the shared cache's part in a build that the local one could not serve.
//
// The server holds whole plans, each as two values: a manifest, and all the files of one of its
// entries. Both spell paths by their [roots]. Neither names a file to write; only the plan does.
type share struct {
	// unit is the plan's, with a key that has no root in it.
	*unit
	line   *line
	pinner *pinner
	// manifest is what the server had at the lookup.
	manifest manifest
}

// newShare returns nil if there is no server, or no key to ask it for.
func (b *build) newShare(ctx context.Context) *share {
	if b.Remote.URL == "" {
		return nil
	}
	r := rootsOf(b.whole.jobs)
	u, err := b.unitOfPlan(ctx, sharedPlan, r)
	if err != nil {
		return nil
	}
	return &share{unit: u, line: b.newLine(), pinner: newPinner(r)}
}

func (m *manifest) codeShared(c *codec) {
	m.code(c)
	for i := range *m {
		list(c, &(*m)[i].pins, (*pin).code)
	}
}

// A result is the contents of an entry's files.
type result []string

func (r *result) code(c *codec) { c.texts((*[]string)(r)) }

// reader finds each file by the path in its place.
func (r result) reader(paths []string) runner.Reader {
	places := placesOf(paths)
	return func(path string) ([]byte, error) { return []byte(r[places[path]]), nil }
}

func placesOf(paths []string) map[string]int {
	places := make(map[string]int, len(paths))
	for i, path := range paths {
		places[path] = i
	}
	return places
}

func (r result) digests() (sums []digest) {
	for _, file := range r {
		sums = append(sums, sha256.Sum256([]byte(file)))
	}
	return sums
}

func resultKey(files []digest) store.Key {
	h := store.NewHasher("result")
	for _, sum := range files {
		h.Bytes(sum[:])
	}
	return h.Key()
}

// fetch returns the entry that is right here and now, with its files, or says why there is none.
func (s *share) fetch(ctx context.Context) (entry, result, error) {
	if found, err := s.line.get(ctx, s.key, largestManifest, s.manifest.codeShared); err != nil || !found {
		s.manifest = nil
		if err == nil {
			err = errors.New("it has nothing for these programs, options and inputs")
		}
		return entry{}, nil, err
	}
	var shortfall error
	for _, shared := range s.manifest {
		local, err := s.localise(shared)
		if err == nil {
			files, err := s.fetchFiles(ctx, shared)
			local.files = files.digests()
			return local, files, err
		}
		shortfall = cmp.Or(shortfall, err)
	}
	return entry{}, nil, cmp.Or(shortfall, errLost)
}

// localise returns an entry as this machine would have made it, unless it would have made another.
func (s *share) localise(shared entry) (entry, error) {
	if len(shared.pins) != len(s.roots) || len(shared.files) != len(s.kept) {
		return entry{}, errLost
	}
	local := entry{facts: respelt(shared.facts, s.roots.concrete), wording: shared.wording, Messages: shared.Messages}
	local.Stderr = s.roots.concrete(shared.Stderr)
	for change := range s.disk.changes(local.facts) {
		return entry{}, fmt.Errorf("its result is for other headers: %s", change)
	}
	for i, p := range shared.pins {
		if p != (pin{}) && p.root != s.roots[i] {
			return entry{}, fmt.Errorf("its result is for %s, not %s: %s", p.root, s.roots[i], p.reason)
		}
	}
	// A header that lay under no root there must not be within reach of a prefix map here.
	if !slices.EqualFunc(respelt(local.facts, s.roots.abstract), shared.facts, slices.Equal) {
		return entry{}, errors.New("its result is for headers that lie in other folders")
	}
	if local.wording != s.wording(local.Messages) {
		return entry{}, errors.New(otherWording)
	}
	return local, nil
}

func (s *share) fetchFiles(ctx context.Context, shared entry) (files result, err error) {
	switch found, err := s.line.get(ctx, resultKey(shared.files), largestResult, files.code); {
	case err != nil:
		return nil, err
	case !found:
		return nil, errLost
	case !slices.Equal(files.digests(), shared.files):
		return nil, s.line.fail(ctx, reading, remotecache.ErrDamaged)
	}
	s.respellHeaders(files, s.roots.concrete)
	return files, nil
}

// respellHeaders changes each path in those files that list headers.
func (s *share) respellHeaders(files result, change func(string) string) {
	for i, path := range s.kept {
		if s.headerLists[path] {
			files[i] = string(encodeHeaders(xslices.Map(decodeHeaders([]byte(files[i])), change)))
		}
	}
}

// send gives the server a result that the local cache has kept, or says why not. The files go first,
// so that no entry is seen before them.
func (s *share) send(ctx context.Context, local entry) error {
	if s.Remote.ReadOnly {
		return errors.New("it is read-only")
	}
	if strings.Contains(local.Stderr, marker) {
		return errors.New("the messages are not text")
	}
	files := make(result, len(s.kept))
	for i, path := range s.kept {
		data, err := s.blob(local.files[i])
		if files[i] = string(data); err != nil {
			return err
		}
		if !s.headerLists[path] {
			s.pinner.pinMentioned(data, inOutput)
		}
	}
	s.respellHeaders(files, s.roots.abstract)
	messages := s.pinner.examineMessages(s.jobs, local.Messages)
	if err := cmp.Or(s.pinner.examineInputs(s.unit, local.facts), s.pinner.examineEmbedded(s.jobs, s.run.Path), s.checkWatched()); err != nil {
		return err
	}
	shared := entry{
		facts: respelt(local.facts, s.roots.abstract), wording: local.wording, Messages: messages,
		files: files.digests(), pins: s.pinner.pins,
	}
	m := s.manifest.with(shared)
	packed, listed := encode(files.code), encode(m.codeShared)
	if len(packed) > largestResult || len(listed) > largestManifest {
		return fmt.Errorf("the result is over %d MiB, or its messages and list of headers over %d MiB", largestResult>>20, largestManifest>>20)
	}
	if err := s.line.put(ctx, resultKey(shared.files), packed); err != nil {
		return err
	}
	return s.line.put(ctx, s.key, listed)
}

// watch looks for roots in what a compiler has written, before a later job can remove that.
func (s *share) watch(job plan.Job, locate func(string) string) {
	if s != nil && !s.Remote.ReadOnly {
		s.pinner.examineSource(job, locate)
	}
}
