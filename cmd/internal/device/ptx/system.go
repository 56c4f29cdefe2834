package ptx

import (
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// systemCall returns one of the functions that the driver has for any module, or nil.
func systemCall(name string) func(t *thread, arguments []uint64) uint64 {
	switch name {
	case "vprintf":
		return func(t *thread, a []uint64) uint64 { return t.vprintf(a[0], a[1]) }
	case "malloc":
		return func(t *thread, a []uint64) uint64 { return t.heap.allocate(a[0]) }
	case "free":
		return func(t *thread, a []uint64) uint64 { t.heap.free(a[0]); return 0 }
	case "__assertfail":
		return func(t *thread, a []uint64) uint64 {
			sanitizer.Fail(runner.Trap, "the assertion `%s` at %s:%d has failed", t.text(a[0]), t.text(a[1]), uint32(a[2]))
			return 0
		}
	}
	return nil
}

// A heap lasts for one launch. No address is used twice, so that a block which was freed stays out of bounds.
type heap struct {
	sanitizer.Space
	next uint64
	used uint64
	// freed counts the regions that are kept only to be named.
	freed int
}

const (
	heapStart = 1 << 54
	heapSize  = 8 << 20 // the driver's default
	heapUnit  = 16
)

func newHeap() heap { return heap{Space: sanitizer.Space{Gap: 1 << 20}, next: heapStart + 1<<20} }

func (h *heap) allocate(size uint64) (address uint64) {
	if size == 0 || size > heapSize-h.used {
		return 0
	}
	data := make([]byte, size)
	sanitizer.Fill(data)
	address = h.Append(sanitizer.Region{Start: h.next, Data: data, Name: "a block from malloc"})
	h.used, h.next = h.used+alignUp(size, heapUnit), alignUp(address+size+h.Gap, widestAlignment)
	return address
}

func (h *heap) free(address uint64) {
	if address == 0 {
		return
	}
	r := h.At(address)
	if r == nil || r.Data == nil {
		sanitizer.Fail(runner.Forbidden, "it frees %#x, which is not from malloc or is already free", address)
	}
	h.used -= alignUp(uint64(len(r.Data)), heapUnit)
	r.Data, r.Name = nil, "a block that was freed"
	if h.freed++; h.freed > heapSize/heapUnit {
		h.Regions, h.freed = slices.DeleteFunc(h.Regions, func(r sanitizer.Region) bool { return r.Data == nil }), 0
	}
}

// cooperate makes the launch a cooperative one, for which the driver has two words of zeros.
func (l *launch) cooperate() (address uint64) {
	if l.Cooperate(); l.gridWords == 0 {
		l.gridWords = l.memory[global].Append(sanitizer.Region{Start: l.memory[global].Gap, Data: make([]byte, 8), Name: "the grid's barrier"})
	}
	return l.gridWords
}
