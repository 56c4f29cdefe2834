package ptx

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// copies are a thread's asynchronous ones. Each leaves junk until the thread waits for it, so a missing wait shows.
type copies struct {
	pending []pendingCopy
	// committed counts the batches, and so is the number of the one that new copies join.
	committed int
}

type pendingCopy struct {
	batch int
	to    place
	data  []byte
}

// finishCopies is for the batches before one.
func (t *thread) finishCopies(batch int) {
	t.copies.pending = slices.DeleteFunc(t.copies.pending, func(c pendingCopy) bool {
		if c.batch < batch {
			copy(t.write(&c.to, len(c.data)), c.data)
		}
		return c.batch < batch
	})
}

func decodeCopy(in *instruction, to space) action {
	if !in.has("async") {
		return nil
	}
	switch in.take("commit_group", "wait_group", "wait_all") {
	case "commit_group":
		return func(t *thread) { t.copies.committed++ }
	case "wait_group":
		return func(t *thread) { t.finishCopies(t.copies.committed - int(in.operands[0].constant)) }
	case "wait_all":
		return func(t *thread) {
			t.copies.committed++
			t.finishCopies(t.copies.committed)
		}
	}
	if to != shared || in.takeSpace() != global || strings.Contains(in.spelling, "cache_hint") {
		return nil
	}
	// A fourth operand says how many of the bytes are read, and the rest are zeros.
	size, taken := int(in.operands[2].constant), in.operands[len(in.operands)-1]
	if len(in.operands) > 3 && taken.register != zeroRegister && !taken.isNarrow {
		return nil
	}
	target, source := newPlace(shared, in.operands[0], size), newPlace(global, in.operands[1], size)
	return func(t *thread) {
		c := pendingCopy{batch: t.copies.committed, to: place{Site: target.Site}, data: make([]byte, size)}
		c.to.space, c.to.offset = t.resolve(target)
		if n := min(size, int(uint32(t.get(taken)))); n > 0 {
			copy(c.data, t.read(source, n))
		}
		sanitizer.Fill(t.write(&c.to, size))
		t.copies.pending = append(t.copies.pending, c)
	}
}
