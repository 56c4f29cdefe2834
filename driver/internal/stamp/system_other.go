//go:build !linux

package stamp

import (
	"io/fs"
	"path/filepath"
	"time"
)

// Clock returns the earliest time that a local file which changes now can be stamped with.
func Clock() int64 {
	const longestLag = 20 * time.Millisecond
	return time.Now().Add(-longestLag).UnixNano()
}

func timesOf(string) timekeeping { return unknown }

// OfInfo has no stamp to give, as no results are kept here.
func OfInfo(fs.FileInfo, error) Stamp { return Stamp{Kind: Special} }

// A Place is a folder that paths start from. The zero value is the process's own.
type Place struct{ Path string }

// Enter returns a place that must be left.
func Enter(path string) Place { return Place{path} }

// Leave ends the use of a place from [Enter].
func (Place) Leave() {}

// Of is [Of] for a path that starts from the place.
func (p Place) Of(path string) Stamp { return Of(filepath.Join(p.Path, path)) }
