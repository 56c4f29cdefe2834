package store

import (
	"bytes"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"
)

func numbered(n int) Key { return NewHasher(strconv.Itoa(n)).Key() }

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

func TestTrimEvictsWhatWasUsedLeastRecently(t *testing.T) {
	s := Store{t.TempDir()}
	for n := range 12 {
		s.Put(numbered(n), []byte("value"))
		age(t, s.path(numbered(n)), time.Duration(20-n)*time.Hour)
	}
	s.Get(numbered(0))
	s.Trim(0)
	s.Trim(10 * blockSize)
	for n := range 12 {
		if _, kept := s.Get(numbered(n)); kept != (n == 0 || n > 3) {
			t.Errorf("value %d: kept is %t", n, kept)
		}
	}
}

func TestTrimLeavesOtherFiles(t *testing.T) {
	s := Store{t.TempDir()}
	s.Put(Key{}, make([]byte, 20*blockSize))
	files := map[string]bool{"tmp-old": false, "notes": true}
	for name := range files {
		write(t, s.file("0", name), []byte("text"))
		age(t, s.file("0", name), time.Hour)
	}
	s.Trim(10 * blockSize)
	for name, kept := range files {
		if _, err := os.Stat(s.file("0", name)); (err == nil) != kept {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLimitHoldsAfterEveryTrim(t *testing.T) {
	const limit = 50 * blockSize
	s := Store{t.TempDir()}
	for n := range 100 {
		s.Put(numbered(n), make([]byte, n%7*1000))
		s.Trim(limit)
		if _, size := s.Usage(); size > limit || n > 50 && size < limit*3/4 {
			t.Fatalf("after %d values the store holds %d bytes", n+1, size)
		}
	}
}

func TestTrimAndClearDisturbNoReader(t *testing.T) {
	s := Store{t.TempDir()}
	var workers sync.WaitGroup
	for worker := range 8 {
		workers.Go(func() {
			for n := range 40 {
				value := bytes.Repeat([]byte{byte(n)}, 5000)
				s.Put(numbered(n), value)
				if s.Trim(20 * blockSize); worker == 0 && n%10 == 0 {
					if err := s.Clear(); err != nil {
						t.Error(err)
					}
				}
				if got, ok := s.Get(numbered(n)); ok && !bytes.Equal(got, value) {
					t.Errorf("value %d is wrong", n)
				}
			}
		})
	}
	workers.Wait()
}
