package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
)

func cacheCommand() *cobra.Command {
	return group("cache", "Show or clear the cache, or tell why a build missed it",
		withDriver(&cobra.Command{Use: "stats", Short: "Show the cache's size, hits and misses", Args: cobra.NoArgs}, showCache),
		withDriver(&cobra.Command{Use: "clear", Short: "Remove all that the cache holds, and its counts", Args: cobra.NoArgs}, clearCache),
		withDriver(&cobra.Command{Use: "explain [OUTPUT]", Short: "Tell why the last build, or the last of one output, missed", Args: cobra.MaximumNArgs(1)}, explainMiss))
}

type cacheStats driver.CacheStats

func showCache(d *driver.Driver, _ []string) (listing, error) { return cacheStats(d.CacheStats()), nil }

func (s cacheStats) print(w io.Writer) {
	if s.Dir == "" {
		fmt.Fprintln(w, "Nothing is kept, as no cache folder is set; TRICC_CACHE_DIR names one.")
		return
	}
	limit := "no limit"
	if s.MaxSize > 0 {
		limit = "at most " + config.Size(s.MaxSize).String()
	}
	fmt.Fprintf(w, "folder\t%s (format %s)\nsize\t%s in %d files, %s\n", s.Dir, s.Format, config.Size(s.Size), s.Files, limit)
	fmt.Fprintf(w, "hits\t%d\nmisses\t%d\nuncacheable\t%d\njobs reused\t%d\n", s.Hits, s.Misses, s.Uncacheable, s.ReusedJobs)
	if s.RemoteHits+s.RemoteMisses+s.RemoteSent+s.RemoteFailures > 0 {
		fmt.Fprintf(w, "remote hits\t%d\nremote misses\t%d\nresults sent\t%d\nremote failures\t%d\n", s.RemoteHits, s.RemoteMisses, s.RemoteSent, s.RemoteFailures)
	}
}

type cleared struct {
	Dir   string `json:"dir"`
	Files int    `json:"files"`
	Size  int64  `json:"size"`
}

func clearCache(d *driver.Driver, _ []string) (listing, error) {
	before := d.CacheStats()
	if err := d.ClearCache(); err != nil {
		return nil, fmt.Errorf("cannot clear the cache: %w", err)
	}
	return cleared{before.Dir, before.Files, before.Size}, nil
}

func (c cleared) print(w io.Writer) {
	if c.Files == 0 {
		fmt.Fprintln(w, "The cache holds nothing.")
		return
	}
	fmt.Fprintf(w, "Removed %d files (%s) from %s.\n", c.Files, config.Size(c.Size), c.Dir)
}

type cacheMiss driver.CacheMiss

func explainMiss(d *driver.Driver, args []string) (listing, error) {
	output := cmp.Or(args...)
	miss, known := d.LastCacheMiss(output)
	switch {
	case known:
		return cacheMiss(miss), nil
	case output != "":
		return nil, fmt.Errorf("the cache knows of no miss for %s; name the build's first artifact, or nothing for the last miss", output)
	}
	return nil, errors.New("the cache knows of no miss; if there has been a build, the cache is off or its folder cannot be written (see `tricc config`)")
}

func (m cacheMiss) print(w io.Writer) {
	fmt.Fprintf(w, "output\t%s\nbuilt\t%s (hits since then: %d)\n", m.Output, m.Time.Format(time.DateTime), m.HitsSince)
	for _, reason := range m.Reasons {
		fmt.Fprintf(w, "missed\t%s\n", reason)
	}
	for _, job := range m.Reused {
		fmt.Fprintf(w, "reused\t%s\n", job)
	}
	fmt.Fprintf(w, "kept\t%s\n", cmp.Or(when(m.NotKept == "", "yes"), "no: "+m.NotKept))
	if m.Shared.Server != "" {
		m.printSharing(w)
	}
}

func (m cacheMiss) printSharing(w io.Writer) {
	s := m.Shared
	if s.Missed == "" {
		fmt.Fprintf(w, "remote\thit at %s\n", s.Server)
		return
	}
	fmt.Fprintf(w, "remote\tmiss at %s: %s\n", s.Server, s.Missed)
	for _, program := range s.Programs {
		fmt.Fprintf(w, "program\t%s\n", program)
	}
	fmt.Fprintf(w, "sent\t%s\n", cmp.Or(when(s.Sent, "yes"), "no: "+cmp.Or(s.NotSent, "it was not kept")))
	for _, pin := range s.Pins {
		fmt.Fprintf(w, "only for\t%s\n", pin)
	}
}
