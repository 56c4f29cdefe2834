//go:build !unix

package scratch

import (
	"io/fs"
	"os"
)

// Without locks, nothing is known to be abandoned.

func hold(path string, flags int, mode fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return nil, err
	}
	return nil, file.Close()
}

func removeAbandoned(string) {}
