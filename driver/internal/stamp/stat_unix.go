//go:build unix

package stamp

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Of returns the stamp of what a path leads to.
func Of(path string) Stamp {
	var info unix.Stat_t
	return stampOf(&info, unix.Stat(path, &info))
}

// OfLink does not follow a link at the end of the path.
func OfLink(path string) Stamp {
	var info unix.Stat_t
	return stampOf(&info, unix.Lstat(path, &info))
}

func stampOf(info *unix.Stat_t, err error) Stamp {
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) {
		return Stamp{Kind: Absent}
	}
	s := Stamp{Identity{int64(info.Dev), int64(info.Ino)}, Special, info.Size, info.Mtim.Nano(), info.Ctim.Nano()}
	switch info.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.Kind = Regular
	case unix.S_IFDIR:
		s.Kind = Folder
	case unix.S_IFLNK:
		s.Kind = Link
	}
	return s
}
