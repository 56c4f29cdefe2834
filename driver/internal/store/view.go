package store

import (
	"encoding/binary"
	"hash/crc32"
	"io/fs"

	"github.com/tricc/tricc/driver/internal/mapped"
)

// View is [Store.Get] for a large value, which it lends to a function and does not copy. The error is that function's.
func (s Store) View(key Key, use func(value []byte) error) (found bool, err error) {
	return s.view(key, func(fs.FileInfo) bool { return true }, use)
}

// ViewOwn is likewise [Store.GetOwn].
func (s Store) ViewOwn(key Key, use func(value []byte) error) (found bool, err error) {
	return s.view(key, isOwn, use)
}

func (s Store) view(key Key, isAcceptable func(fs.FileInfo) bool, use func(value []byte) error) (found bool, err error) {
	path := s.path(key)
	file, err := Open(path)
	if err != nil {
		return false, nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || !isAcceptable(info) {
		return false, nil
	}
	_ = mapped.Lend(file, info.Size(), func(data []byte) error {
		if len(data) >= crc32.Size && binary.LittleEndian.Uint32(data) == checksum(key, data[crc32.Size:]) {
			err = use(data[crc32.Size:])
			found = true
		}
		return nil
	})
	if found {
		markUsed(path, info)
	}
	return found, err
}
