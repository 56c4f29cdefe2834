//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

// hasOtherGroup reports a file that has been given to a group.
func hasOtherGroup(file fs.FileInfo) bool {
	return int(file.Sys().(*syscall.Stat_t).Gid) != os.Getegid()
}

// isOwn reports a file that only this user can have written.
func isOwn(file fs.FileInfo) bool {
	return int(file.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && file.Mode()&^ownerOnly == 0
}
