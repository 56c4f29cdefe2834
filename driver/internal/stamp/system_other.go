//go:build !linux

package stamp

import (
	"io/fs"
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
