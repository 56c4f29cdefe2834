//go:build !linux

package store

import (
	"errors"
	"io/fs"
	"os"
)

// Replace is [os.Rename] for a file.
func Replace(from, to string) error { return os.Rename(from, to) }

// Exchange tells only whether b is missing.
func Exchange(_, b string) error {
	if _, err := os.Lstat(b); errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.ErrUnsupported
}
