package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// A Counter is a file whose size is its value. Adding to it is one append, which needs no lock and
// which no kill can leave half done.
type Counter string

const counters = "counts"

func (s Store) openCounter(c Counter) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_APPEND | syscall.O_NONBLOCK
	path := s.file(counters, string(c))
	file, err := os.OpenFile(path, flags, 0)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	mode, err := s.MakeFolder(s.file(counters, ""))
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags|os.O_CREATE, mode)
}

// Add adds to a counter if it can.
func (s Store) Add(c Counter, n int) {
	if n == 0 {
		return
	}
	if file, err := s.openCounter(c); err == nil {
		_, _ = file.Write(make([]byte, n))
		file.Close()
	}
}

// Count returns a counter's value.
func (s Store) Count(c Counter) int64 {
	info, err := os.Stat(s.file(counters, string(c)))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Reset sets a counter to 0.
func (s Store) Reset(c Counter) { os.Remove(s.file(counters, string(c))) }

// Recent reports a counter that has been added to within a span of time.
func (s Store) Recent(c Counter, span time.Duration) bool {
	info, err := os.Stat(s.file(counters, string(c)))
	return err == nil && isRecent(info, span)
}

func isRecent(info fs.FileInfo, span time.Duration) bool {
	return info.Size() > 0 && time.Since(info.ModTime()).Abs() < span
}

// AddFirst adds 1 to a counter, and reports whether that is the first addition for a span of time.
// Of processes that add at once, only one is told so. If the counter cannot be written, each is.
func (s Store) AddFirst(c Counter, span time.Duration) bool {
	file, err := s.openCounter(c)
	if err != nil {
		return true
	}
	defer file.Close()
	before, err := file.Stat()
	if err == nil {
		_, err = file.Write([]byte{0})
	}
	if err != nil {
		return true
	}
	count, _ := file.Seek(0, io.SeekCurrent)
	return !isRecent(before, span) && count == before.Size()+1
}
