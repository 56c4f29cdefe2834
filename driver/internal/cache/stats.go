package cache

import "github.com/tricc/tricc/driver/internal/store"

const (
	hits        store.Counter = "hits"
	misses      store.Counter = "misses"
	uncacheable store.Counter = "uncacheable"
	reusedJobs  store.Counter = "reused-jobs"
	// corrections counts the results that were found to be wrong. Each ends every [Shortcut].
	corrections store.Counter = "corrections"

	remoteHits     store.Counter = "remote-hits"
	remoteMisses   store.Counter = "remote-misses"
	remoteSent     store.Counter = "remote-sent"
	remoteFailures store.Counter = "remote-failures"
)

// Stats describes a cache, and its use since it was last cleared.
type Stats struct {
	Dir    string `json:"dir"`
	Format string `json:"format"`
	// Files and Size count probes and prepared libraries too. Sizes are bytes on disk.
	Files   int   `json:"files"`
	Size    int64 `json:"size"`
	MaxSize int64 `json:"max_size"`
	// Hits, Misses and Uncacheable count builds. The last are those that could not be looked up.
	Hits        int64 `json:"hits"`
	Misses      int64 `json:"misses"`
	Uncacheable int64 `json:"uncacheable"`
	// ReusedJobs counts the tools that builds which were not hits did not need to run. Those for a part of a module count as one.
	ReusedJobs int64 `json:"reused_jobs"`
	// RemoteHits and RemoteMisses count those of Hits and Misses that were put to the shared cache.
	// RemoteSent counts the results that it took, and RemoteFailures the requests that failed.
	RemoteHits     int64 `json:"remote_hits"`
	RemoteMisses   int64 `json:"remote_misses"`
	RemoteSent     int64 `json:"remote_sent"`
	RemoteFailures int64 `json:"remote_failures"`
}

// Stats lists the store.
func (c Cache) Stats() Stats {
	s := c.Store
	files, size := s.Usage()
	return Stats{
		s.Dir, store.Format, files, size, c.MaxSize, s.Count(hits), s.Count(misses), s.Count(uncacheable), s.Count(reusedJobs),
		s.Count(remoteHits), s.Count(remoteMisses), s.Count(remoteSent), s.Count(remoteFailures),
	}
}
