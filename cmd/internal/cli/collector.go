package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// putOffCollection lets the heap reach 16 MB before it is first collected, and not 4 MB. Most builds end by then.
// It stops the world, which a cache hit would notice.
func putOffCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(400)
	paceNextCollection()
}

// paceNextCollection keeps a build of many files small. Its heap would otherwise double between collections, of
// which the tools leave it time for many. Only a large input makes the heap much larger, and then time counts more.
func paceNextCollection() {
	const wanted, large, least, usual = 22 << 20, 32 << 20, 15, 100
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		percent := usual
		if live := int(sample[0].Value.Uint64()); live > wanted/2 && live < large {
			percent = max((wanted-live)*100/live, least)
		}
		debug.SetGCPercent(percent)
		paceNextCollection()
	}, struct{}{})
}
