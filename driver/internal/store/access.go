package store

import (
	"io/fs"
	"os"
	"path/filepath"
)

// mode makes the store's folders if need be, and returns the permissions that its files may have.
//
// Results hold sources and messages, and so are at first only for those whom the user has let into the
// cache folder on purpose. As the XDG specification asks, that folder is made private if it is missing,
// and is otherwise left as it is.
func (s Store) mode() (fs.FileMode, error) {
	own := filepath.Join(s.Dir, Format)
	// No earlier release makes this folder. Once it is there, the mode is the user's to change.
	if _, err := os.Stat(s.unfinished()); err != nil {
		if err := s.settle(own); err != nil {
			return 0, err
		}
	}
	info, err := os.Stat(own)
	if err != nil {
		return 0, err
	}
	return info.Mode().Perm(), nil
}

func (s Store) settle(own string) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	outer, err := os.Stat(s.Dir)
	if err != nil {
		return err
	}
	allowed := sharers(outer)
	if err := os.MkdirAll(own, allowed); err != nil {
		return err
	}
	info, err := os.Stat(own)
	if err != nil {
		return err
	}
	// This fails in another user's store, whose mode is for that user to choose.
	_ = os.Chmod(own, info.Mode()&(allowed|fs.ModeSetgid))
	return os.MkdirAll(s.unfinished(), 0o700)
}

const executable, ownerOnly fs.FileMode = 0o111, 0o600

// sharers returns the permissions of those who have more of a folder than the usual umask gives anyone.
func sharers(folder fs.FileInfo) fs.FileMode {
	const groupWrites, othersWrite = 0o020, 0o002
	switch mode := folder.Mode(); {
	case mode&(othersWrite|fs.ModeSticky) != 0:
		return 0o777
	case mode&(groupWrites|fs.ModeSetgid) != 0, hasOtherGroup(folder):
		return 0o770
	}
	return 0o700
}
