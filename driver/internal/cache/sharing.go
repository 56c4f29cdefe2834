package cache

import (
	"context"
	"fmt"

	"github.com/tricc/tricc/driver/internal/runner"
)

// lookupShared follows a local miss. It copies a hit to the local cache, where the next build finds it.
func (b *build) lookupShared(ctx context.Context) (delivery *runner.Delivery, _ runner.Messages) {
	if b.share = b.newShare(ctx); b.share == nil {
		return nil, runner.Messages{}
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
		delivery, err = b.whole.stage(read)
	}
	if err != nil {
		b.sharing.Missed = err.Error()
		return nil, runner.Messages{}
	}
	_, b.refusal = b.whole.keep(found.facts, found.Messages, read)
	b.record()
	return delivery, found.Messages
}

// sendShared follows a build whose result has been kept.
func (b *build) sendShared(ctx context.Context, kept entry) {
	if b.share == nil {
		return
	}
	if err := b.share.send(ctx, kept); err != nil {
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

// closeShared warns if the shared cache has failed, and no other build has said so. That is no part
// of the messages that are kept.
func (b *build) closeShared() {
	if b.share == nil {
		return
	}
	b.share.line.session.Close()
	if warning := b.share.line.warning; warning != "" {
		fmt.Fprintln(b.run.Stderr, "tricc: warning:", warning)
	}
}
