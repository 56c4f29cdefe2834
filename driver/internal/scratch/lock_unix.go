//go:build unix

package scratch

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
}

// hold fails if the path has gone by the time that it is locked. Where nothing can be locked, nothing is swept.
func hold(path string) (*os.File, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH), unix.EINTR) {
		continue
	}
	if _, err := os.Lstat(path); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func removeAbandoned(path string) {
	file, err := open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var info unix.Stat_t
	if fd := int(file.Fd()); unix.Fstat(fd, &info) == nil && int(info.Uid) == os.Geteuid() && unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil {
		os.RemoveAll(path)
	}
}
