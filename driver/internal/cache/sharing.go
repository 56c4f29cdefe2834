package cache

import (
	"context"
)

// lookupShared follows a local miss. It copies a hit to the local cache, where the next build finds it.
func (b *Build) lookupShared(ctx context.Context, stage func(Reader) error) (Messages, bool) {
	if b.share = b.newShare(ctx); b.share == nil {
		return Messages{}, false
	}
	b.sharing.Server, b.sharing.Programs = b.Remote.Address(), b.share.programs()
	found, files, err := b.share.fetch(ctx)
	read := files.reader(b.whole.kept)
	switch {
	case err != nil:
	case b.Verify:
		b.whole.expect(found)
		err = errToVerify
	default:
		err = stage(func(from string) ([]byte, error) { return b.whole.restore(from, read) })
	}
	if err != nil {
		b.sharing.Missed = err.Error()
		return Messages{}, false
	}
	_, b.refusal = b.whole.keep(found.facts, found.Messages, read)
	b.record()
	return found.Messages, true
}

// sendShared follows a build whose result has been kept.
func (b *Build) sendShared(ctx context.Context, kept entry, w Workplace) {
	if b.share == nil {
		return
	}
	if err := b.share.send(ctx, kept, w); err != nil {
		b.sharing.NotSent = err.Error()
		return
	}
	b.sharing.Sent = true
	b.Store.Add(remoteSent, 1)
	for _, p := range b.share.pinner.pins {
		if p != (pin{}) {
			b.sharing.Pins = append(b.sharing.Pins, p.root+": "+p.reason)
		}
	}
}

// Fetched reports, of a hit, that it came from the shared cache, and so has added to the local one.
func (b *Build) Fetched() bool { return b.share != nil }

// Close ends the use of the shared cache. If that has failed, and no other build has said so, it returns a warning.
func (b *Build) Close() (warning string) {
	if b == nil || b.share == nil {
		return ""
	}
	b.share.line.session.Close()
	return b.share.line.warning
}
