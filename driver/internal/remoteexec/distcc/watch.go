package distcc

import (
	"cmp"
	"context"
	"os"
	"sync"
	"time"
)

// Distccd says nothing until it has the answer, so a worker that hangs looks like one with a long
// compile. One is given up early only if it has had much more time than the job takes here.
const (
	patience = 15 * time.Second
	quick    = 3 * time.Second
)

// watch follows the client's log until ctx ends, or until it finds the worker stuck.
func (c Client) watch(ctx context.Context, logPath string, r Request) (stuck bool) {
	isQuick := sync.OnceValue(func() bool {
		ctx, cancel := context.WithTimeout(ctx, quick)
		defer cancel()
		r.RunLocally(ctx)
		return ctx.Err() == nil
	})
	// The client logs all that it does, and so also while it waits for a slot.
	var logged int64
	var silence time.Duration
	for {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(cmp.Or(c.second, time.Second)):
		}
		info, err := os.Stat(logPath)
		if err != nil {
			continue
		}
		silence += time.Second
		if info.Size() != logged {
			logged, silence = info.Size(), 0
			continue
		}
		log, _ := os.ReadFile(logPath)
		tried, _ := readLog(string(log), r.Hosts)
		if len(tried) == 0 {
			continue
		}
		// Another build may have found out already.
		if c.Backoffs()[Stuck(tried[len(tried)-1].Address)] || c.Timeout == "" && silence >= patience && isQuick() {
			return true
		}
	}
}
