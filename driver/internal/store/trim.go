package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const (
	hexDigits = "0123456789abcdef"
	// blockSize is the least that a file takes on most disks.
	blockSize = 4096
	// blocksWritten counts from the last trim.
	blocksWritten Counter = "blocks"
)

func blocks(size int64) int64 { return (size + blockSize - 1) / blockSize }

// An item is one of the store's files.
type item struct {
	shard, name string
	size, used  int64
}

// items passes over any file that the store did not write.
func (s Store) items() []item {
	var all []item
	for shard := range strings.SplitSeq(hexDigits, "") {
		entries, _ := os.ReadDir(s.file(shard, ""))
		for _, entry := range entries {
			i := item{shard: shard, name: entry.Name()}
			isValue := len(shard+i.name) == 2*len(Key{}) && strings.Trim(i.name, hexDigits) == ""
			// Earlier releases leave their unfinished files among the values.
			if info, err := entry.Info(); err == nil && (isValue || strings.HasPrefix(i.name, "tmp-")) {
				i.size, i.used = blocks(info.Size())*blockSize, info.ModTime().UnixNano()
				all = append(all, i)
			}
		}
	}
	return all
}

// Usage returns the number of the store's files, and the bytes that they take on disk.
func (s Store) Usage() (files int, size int64) {
	all := s.items()
	return len(all), sizeOf(all)
}

func sizeOf(items []item) (size int64) {
	for _, i := range items {
		size += i.size
	}
	return size
}

// Trim keeps the store within a size, or does nothing for 0. Most calls cost one stat: only when
// a tenth of that size has been written does it list the files, and remove those unused for longest
// until a tenth is free.
func (s Store) Trim(limit int64) {
	slack := limit / 10
	// Of several processes that find a trim due, only one can remove the counter.
	if limit == 0 || s.Count(blocksWritten)*blockSize <= slack || os.Remove(s.file(counters, string(blocksWritten))) != nil {
		return
	}
	all := s.items()
	slices.SortFunc(all, func(a, b item) int { return cmp.Compare(a.used, b.used) })
	size := sizeOf(all)
	for _, i := range all {
		if size > limit-slack {
			os.Remove(s.file(i.shard, i.name))
			size -= i.size
		}
	}
}

// Clear removes every value and counter. It leaves all else, as the folder may be one that the
// user keeps other things in.
func (s Store) Clear() error {
	s.Sweep()
	all := s.items()
	entries, _ := os.ReadDir(s.file(counters, ""))
	for _, entry := range entries {
		all = append(all, item{shard: counters, name: entry.Name()})
	}
	for _, i := range all {
		if err := os.Remove(s.file(i.shard, i.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
