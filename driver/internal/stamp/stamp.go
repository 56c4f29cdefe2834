// Package stamp tells from a file's status whether it can have changed.
package stamp

import "time"

// A Kind is what a path leads to.
type Kind = int64

// The kinds. Special is a pipe, a device, or something that could not be looked at.
const (
	Absent Kind = iota
	Regular
	Folder
	Link
	Special
)

// An Identity tells two names of one file from two files.
type Identity struct{ Device, Inode int64 }

// A Stamp changes whenever its file does, unless that happens twice in one tick of the clock, or the
// file system has no true time of change. No program can set that time.
type Stamp struct {
	Identity
	Kind                    Kind
	Size, Modified, Changed int64
}

// Numbers returns all of a stamp, for a key.
func (s Stamp) Numbers() []int64 {
	return []int64{s.Device, s.Inode, s.Kind, s.Size, s.Modified, s.Changed}
}

// coarsestTick is that of FAT.
const coarsestTick = 2 * time.Second

// Precedes reports a stamp that any change from a time of [Clock] on would have altered, if its file [IsLocal].
func (s Stamp) Precedes(moment int64) bool {
	if s.Changed%int64(time.Second) == 0 {
		moment -= int64(coarsestTick)
	}
	return s.Changed < moment
}

// IsSettledAt reports a stamp that precedes a moment by more than any file system's tick.
func (s Stamp) IsSettledAt(moment int64) bool { return s.Precedes(moment - int64(coarsestTick)) }

// IsTrusted reports that later runs may take the stamp of a path for its contents.
func (s Stamp) IsTrusted(path string) bool {
	if s.Kind == Absent {
		return true
	}
	if s.Kind == Special || !s.IsSettledAt(Clock()) {
		return false
	}
	// A file system with only one time gives it for both. Where they differ, a write alters the time of
	// modification even within the tick of the last change, and so no clock need agree with ours.
	times := timesOf(path)
	return times.isLocal() || times == unknown && s.Changed > s.Modified
}

// IsLocal reports a path whose file system is known to keep times of change, and by [Clock].
// A file server has a clock of its own, and FUSE may report any times.
func IsLocal(path string) bool { return timesOf(path).isLocal() }

// IsWrittenBack reports a path that [IsLocal], and on a disk. A write through a mapping then changes the stamp, unless
// the system has yet to write an earlier one back. In memory, it may never.
func IsWrittenBack(path string) bool { return timesOf(path) == local }

// A timekeeping is how a file system keeps times of change.
type timekeeping int

const (
	unknown timekeeping = iota
	local
	inMemory
	// none is for those that may give the time of creation in its place.
	none
)

func (t timekeeping) isLocal() bool { return t == local || t == inMemory }
