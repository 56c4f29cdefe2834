// Package store keeps values on disk between runs. It can only ever miss: a value that is absent,
// damaged or could not be written is simply made again.
//
// Nothing waits for another build or calls fsync. A value is written under a name of its own and then renamed,
// and is checked whenever it is read.
package store

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/tricc/tricc/driver/internal/scratch"
)

// Format names the folder of this layout, so that entries of another are never read.
const Format = "v1"

// useInterval is how exactly a file's time tells its last use. Most reads then write nothing.
const useInterval = time.Hour

// A Store is a folder of values. The zero Store keeps nothing.
type Store struct{ Dir string }

// file returns "" for the zero Store, which no system call takes for a path.
func (s Store) file(folder, name string) string {
	if s.Dir == "" {
		return ""
	}
	const separator = string(filepath.Separator)
	return s.Dir + separator + Format + separator + folder + separator + name
}

func (s Store) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return s.file(name[:1], name[1:])
}

// unfinished is the folder of the files that this user is writing.
func (s Store) unfinished() string { return s.file("tmp-"+strconv.Itoa(os.Geteuid()), "") }

// checksum covers the key, to catch a file that has come to stand in another's place.
func checksum(key Key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, value)
}

// Get returns the value for a key, if it is there and whole.
func (s Store) Get(key Key) ([]byte, bool) { return s.get(key, func(fs.FileInfo) bool { return true }) }

// GetOwn is for code that this machine runs. Where users share a store, it takes only what this one has put there with [Store.PutOwn].
func (s Store) GetOwn(key Key) ([]byte, bool) { return s.get(key, isOwn) }

// PutOwn keeps a value that no other user may change.
func (s Store) PutOwn(key Key, value []byte) bool { return s.put(key, value, ownerOnly) }

func (s Store) get(key Key, isAcceptable func(fs.FileInfo) bool) ([]byte, bool) {
	path := s.path(key)
	file, err := Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() < crc32.Size || !isAcceptable(info) {
		return nil, false
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil || binary.LittleEndian.Uint32(data) != checksum(key, data[crc32.Size:]) {
		return nil, false
	}
	markUsed(path, info)
	return data[crc32.Size:], true
}

// Touch counts as a use of a value, and reports whether it is there.
func (s Store) Touch(key Key) bool {
	path := s.path(key)
	info, err := os.Stat(path)
	if err == nil {
		markUsed(path, info)
	}
	return err == nil
}

func markUsed(path string, info fs.FileInfo) {
	if now := time.Now(); now.Sub(info.ModTime()) > useInterval {
		_ = os.Chtimes(path, now, now)
	}
}

// Open is [os.Open], except that it never waits for a pipe, and takes fewer system calls.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

// Put keeps a value, and reports whether it could. Readers see all of it or none.
func (s Store) Put(key Key, value []byte) bool { return s.put(key, value, fs.ModePerm) }

func (s Store) put(key Key, value []byte, most fs.FileMode) bool {
	// Counted first, so that a writer which is killed leaves nothing unaccounted for.
	s.Add(blocksWritten, int(blocks(int64(crc32.Size+len(value)))))
	return s.write(s.path(key), most, binary.LittleEndian.AppendUint32(nil, checksum(key, value)), value) == nil
}

// WriteFile joins some parts into a file anywhere below the store's folder. Readers see all of it or none.
func (s Store) WriteFile(path string, parts ...[]byte) error {
	return s.write(path, fs.ModePerm, parts...)
}

func (s Store) write(path string, most fs.FileMode, parts ...[]byte) error {
	mode, err := s.MakeFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	temp, err := scratch.NewFile(s.unfinished(), mode&most)
	if err != nil {
		return err
	}
	if err = scratch.Write(temp.Path, parts...); err == nil {
		err = Replace(temp.Path, path)
	}
	if err != nil {
		temp.Remove()
	} else {
		temp.Release()
	}
	return err
}

// MakeFolder makes one below the store's own, for the same users, and returns the mode for files in it.
func (s Store) MakeFolder(path string) (fs.FileMode, error) {
	mode, err := s.mode()
	if err == nil {
		err = os.MkdirAll(path, mode)
	}
	return mode &^ executable, err
}

// Sweep removes the files that killed writers have left unfinished.
func (s Store) Sweep() {
	if s.Dir != "" {
		scratch.Sweep(s.unfinished())
	}
}

// Writable reports a store that takes values.
func (s Store) Writable() bool { return s.Put(NewHasher("trial").Key(), nil) }
