//go:build unix

package scratch

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func open(path string, flags int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK, mode)
}

// hold opens a path and locks it. Where nothing can be locked, nothing is swept.
func hold(path string, flags int, mode fs.FileMode) (*os.File, error) {
	file, err := open(path, flags, mode)
	if errors.Is(err, fs.ErrNotExist) && flags&os.O_CREATE == 0 {
		return nil, errSwept
	} else if err != nil {
		return nil, err
	}
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH), unix.EINTR) {
		continue
	}
	if _, err := os.Lstat(path); err != nil {
		file.Close()
		return nil, errSwept
	}
	return file, nil
}

func removeAbandoned(path string) {
	file, err := open(path, os.O_RDONLY, 0)
	if err != nil {
		return
	}
	defer file.Close()
	var info unix.Stat_t
	if fd := int(file.Fd()); unix.Fstat(fd, &info) == nil && int(info.Uid) == os.Geteuid() && unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil {
		os.RemoveAll(path)
	}
}
