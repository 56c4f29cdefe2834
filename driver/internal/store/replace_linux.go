package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// Replace is [os.Rename] for a file. It spares ext4 the writing back of data that a rename over
// another file sets off, which would be a tenth of a cache hit's time. The file is then as
// likely to outlast a power cut as any new one.
func Replace(from, to string) error {
	if Exchange(from, to) == nil {
		_ = unix.Unlink(from)
		return nil
	}
	return os.Rename(from, to)
}

// Exchange has two files swap their names at once.
func Exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}
