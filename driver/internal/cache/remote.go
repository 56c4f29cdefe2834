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

// A remote is the shared cache's part in a build that the local one could not serve.
//
// The server holds whole plans, each as two values: a manifest, and all the files of one of its
// entries. Both name paths by their [roots]. Neither names a file to write; only the plan does.
type remote struct {
	// action is the plan's, with a key that has no root in it.
	*action
	client *client
	pinner *pinner
	// manifest is what the server had at the lookup.
	manifest manifest
}

// newRemote returns nil if there is no server, or no key to ask it for.
func (b *build) newRemote(ctx context.Context) *remote {
	if b.Remote.URL == "" {
		return nil
	}
	r := rootsOf(b.whole.jobs)
	a, err := b.planAction(ctx, remotePlan, r)
	if err != nil {
		return nil
	}
	return &remote{action: a, client: b.newClient(), pinner: newPinner(r)}
}

func (m *manifest) codeRemote(c *codec) {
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

func (r result) digests() []digest {
	return xslices.Map(r, func(file string) digest { return sha256.Sum256([]byte(file)) })
}

func resultKey(files []digest) store.Key {
	h := store.NewHasher("result")
	for _, sum := range files {
		h.Bytes(sum[:])
	}
	return h.Key()
}

// fetch returns the entry that is right here and now, with its files, or says why there is none.
func (r *remote) fetch(ctx context.Context) (entry, result, error) {
	if found, err := r.client.get(ctx, r.key, largestManifest, r.manifest.codeRemote); err != nil || !found {
		r.manifest = nil
		return entry{}, nil, cmp.Or(err, errors.New("it has nothing for these programs, options and inputs"))
	}
	var shortfall error
	for _, shared := range r.manifest {
		local, err := r.localise(shared)
		if err == nil {
			files, err := r.fetchFiles(ctx, shared)
			local.files = files.digests()
			return local, files, err
		}
		shortfall = cmp.Or(shortfall, err)
	}
	return entry{}, nil, cmp.Or(shortfall, errLost)
}

// localise returns an entry as this machine would have made it, unless it would have made another.
func (r *remote) localise(shared entry) (entry, error) {
	if len(shared.pins) != len(r.roots) || len(shared.files) != len(r.kept) {
		return entry{}, errLost
	}
	local := entry{deps: mapDeps(shared.deps, r.roots.concrete), wording: shared.wording, Messages: shared.Messages}
	local.Stderr = r.roots.concrete(shared.Stderr)
	for change := range r.disk.changes(local.deps) {
		return entry{}, fmt.Errorf("its result is for other headers: %s", change)
	}
	for i, p := range shared.pins {
		if p != (pin{}) && p.root != r.roots[i] {
			return entry{}, fmt.Errorf("its result is for %s, not %s: %s", p.root, r.roots[i], p.reason)
		}
	}
	// A header that lay under no root there must not be within reach of a prefix map here.
	if !slices.EqualFunc(mapDeps(local.deps, r.roots.abstract), shared.deps, slices.Equal) {
		return entry{}, errors.New("its result is for headers that lie in other folders")
	}
	if local.wording != r.wording(local.Messages) {
		return entry{}, errors.New(otherWording)
	}
	return local, nil
}

func (r *remote) fetchFiles(ctx context.Context, shared entry) (files result, err error) {
	switch found, err := r.client.get(ctx, resultKey(shared.files), largestResult, files.code); {
	case err != nil:
		return nil, err
	case !found:
		return nil, errLost
	case !slices.Equal(files.digests(), shared.files):
		return nil, r.client.fail(ctx, reading, remotecache.ErrDamaged)
	}
	r.mapHeaders(files, r.roots.concrete)
	return files, nil
}

// mapHeaders changes each path in those files that list headers.
func (r *remote) mapHeaders(files result, change func(string) string) {
	for i, path := range r.kept {
		if r.headerLists[path] {
			files[i] = string(encodeHeaders(xslices.Map(decodeHeaders([]byte(files[i])), change)))
		}
	}
}

// send gives the server a result that the local cache has kept, or says why not. The files go first,
// so that no entry is seen before them.
func (r *remote) send(ctx context.Context, local entry) error {
	if r.Remote.ReadOnly {
		return errors.New("it is read-only")
	}
	if strings.Contains(local.Stderr, marker) {
		return errors.New("the messages are not text")
	}
	files := make(result, len(r.kept))
	for i, path := range r.kept {
		data, err := r.blob(local.files[i])
		if err != nil {
			return err
		}
		files[i] = string(data)
		if !r.headerLists[path] {
			r.pinner.pinMentioned(data, inOutput)
		}
	}
	r.mapHeaders(files, r.roots.abstract)
	messages := r.pinner.examineMessages(r.jobs, local.Messages)
	if err := cmp.Or(r.pinner.examineInputs(r.action, local.deps), r.pinner.examineEmbedded(r.jobs, r.run.Path), r.checkWatched()); err != nil {
		return err
	}
	shared := entry{
		deps: mapDeps(local.deps, r.roots.abstract), wording: local.wording, Messages: messages,
		files: files.digests(), pins: r.pinner.pins,
	}
	m := r.manifest.with(shared)
	packed, listed := encode(files.code), encode(m.codeRemote)
	if len(packed) > largestResult || len(listed) > largestManifest {
		return fmt.Errorf("the result is over %d MiB, or its messages and list of headers over %d MiB", largestResult>>20, largestManifest>>20)
	}
	if err := r.client.put(ctx, resultKey(shared.files), packed); err != nil {
		return err
	}
	return r.client.put(ctx, r.key, listed)
}

// watch looks for roots in what a compiler has written, before a later job can remove that.
func (r *remote) watch(job plan.Job, locate func(string) string) {
	if r != nil && !r.Remote.ReadOnly {
		r.pinner.examineSource(job, locate)
	}
}

// lookupRemote follows a local miss. It copies a hit to the local cache, where the next build finds it.
func (b *build) lookupRemote(ctx context.Context) (delivery *runner.Delivery, _ runner.Messages) {
	b.remote = b.newRemote(ctx)
	if b.remote == nil {
		return nil, runner.Messages{}
	}
	b.sharing.Server, b.sharing.Programs = b.Remote.Address(), b.remote.programs()
	found, files, err := b.remote.fetch(ctx)
	read := files.reader(b.whole.kept)
	switch {
	case err != nil:
	case b.Verify:
		b.whole.expected, err = append(b.whole.expected, found), errToVerify
	default:
		delivery, err = b.whole.stage(read)
	}
	if err != nil {
		b.sharing.Missed = err.Error()
		return nil, runner.Messages{}
	}
	_, b.refusal = b.whole.keep(found.deps, found.Messages, read)
	b.record()
	return delivery, found.Messages
}

// sendRemote follows a build whose result has been kept.
func (b *build) sendRemote(ctx context.Context, kept entry) {
	if b.remote == nil {
		return
	}
	if err := b.remote.send(ctx, kept); err != nil {
		b.sharing.NotSent = err.Error()
		return
	}
	b.sharing.Sent = true
	b.Store.Add(remoteSent, 1)
	for _, p := range b.remote.pinner.pins {
		if p != (pin{}) {
			b.sharing.Pins = append(b.sharing.Pins, p.root+": "+p.reason)
		}
	}
}

// closeRemote warns if the shared cache has failed, and no other build has said so. That is no part
// of the messages that are kept.
func (b *build) closeRemote() {
	if b.remote == nil {
		return
	}
	b.remote.client.session.Close()
	if warning := b.remote.client.warning; warning != "" {
		fmt.Fprintln(b.run.Stderr, "tricc: warning:", warning)
	}
}
