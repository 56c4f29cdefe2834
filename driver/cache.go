package driver

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/scratch"
)

// CacheStats describes the cache folder, and counts the builds since it was last cleared.
type CacheStats = cache.Stats

// A CacheMiss tells why a build was not served from the cache, and whether the next one can be.
type CacheMiss = cache.Explanation

// CacheStats lists the cache folder.
func (d *Driver) CacheStats() CacheStats { return d.executors.cache.Stats() }

// CheckRemoteCache tries all that builds would ask of the shared cache, even if they have lately left it
// alone for failing. Advice tells of what works, but could be better.
func (d *Driver) CheckRemoteCache(ctx context.Context) (advice []string, err error) {
	c := d.executors.cache
	advice, err = c.CheckRemote(ctx)
	if err == nil && (c.Off || !c.Store.Writable()) {
		err = errors.New("builds do not use it while the local cache is off, or has no folder that can be written; see `tricc config`")
	}
	return advice, err
}

// TempFolder makes a private folder in parent, or with "" in the system's for temporary files, and returns
// its absolute path. If the process is killed before it calls remove, a later build removes the folder.
func TempFolder(parent string) (path string, remove func(), err error) {
	if parent != "" {
		scratch.Sweep(parent)
	}
	folder, err := scratch.NewFolder(parent)
	return folder.Path, folder.Remove, err
}

// ClearCache removes all that tricc keeps in the cache folder. Builds may be running meanwhile.
func (d *Driver) ClearCache() error { return d.executors.Store.Clear() }

// LastCacheMiss tells of the last build of an output that was not a hit, or with "" of any output.
func (d *Driver) LastCacheMiss(output string) (miss CacheMiss, known bool) {
	if output != "" {
		if !filepath.IsAbs(output) {
			output = filepath.Join(d.options.Dir, output)
		}
		var err error
		if output, err = filepath.Abs(output); err != nil {
			return miss, false
		}
	}
	return cache.Explain(d.executors.Store, output)
}
