package stamp

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// OfInfo returns the stamp in what [os.Stat] has returned.
func OfInfo(info fs.FileInfo, err error) Stamp {
	var status unix.Stat_t
	if err == nil {
		s := info.Sys().(*syscall.Stat_t)
		status = unix.Stat_t{Dev: s.Dev, Ino: s.Ino, Mode: s.Mode, Size: s.Size, Mtim: unix.Timespec(s.Mtim), Ctim: unix.Timespec(s.Ctim)}
	}
	return stampOf(&status, err)
}

// Clock returns the earliest time that a local file which changes now can be stamped with.
func Clock() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // on failure every file is too new
	return now.Nano()
}

func timesOf(path string) timekeeping {
	const zfs = 0x2fc12fc1
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil {
		return unknown
	}
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfs,
		unix.OVERLAYFS_SUPER_MAGIC, unix.SQUASHFS_MAGIC, unix.EROFS_SUPER_MAGIC_V1:
		return local
	case unix.TMPFS_MAGIC, unix.RAMFS_MAGIC:
		return inMemory
	case unix.MSDOS_SUPER_MAGIC, unix.EXFAT_SUPER_MAGIC:
		return none
	}
	return unknown
}

// A Place is a folder that paths start from. The zero value is the process's own.
type Place struct {
	Path string
	fd   int
}

// Enter returns a place that must be left. If that is no folder, all in it is [Special].
func Enter(path string) Place {
	fd, _ := unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return Place{path, fd}
}

// Leave ends the use of a place from [Enter].
func (p Place) Leave() { unix.Close(p.fd) }

// Of is [Of] for a path that starts from the place.
func (p Place) Of(path string) Stamp {
	if p.Path == "" {
		return Of(path)
	}
	var info unix.Stat_t
	return stampOf(&info, unix.Fstatat(p.fd, path, &info, 0))
}
