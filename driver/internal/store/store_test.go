package store

import (
	"bytes"
	"os"
	"sync"
	"testing"
)

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestFieldsDoNotRunTogether(t *testing.T) {
	seen := map[Key]bool{}
	for _, fields := range [][]string{{"ab"}, {"a", "b"}, {"ab", ""}, {"", "ab"}, {}} {
		key := NewHasher(fields...).Key()
		if seen[key] {
			t.Errorf("%q has the key of another list", fields)
		}
		seen[key] = true
	}
}

func view(s Store, key Key) (value string, found bool) {
	found, _ = s.View(key, func(data []byte) error {
		value = string(data)
		return nil
	})
	return value, found
}

func TestBadEntryIsAMiss(t *testing.T) {
	s, key, other := Store{t.TempDir()}, NewHasher("one").Key(), NewHasher("other").Key()
	s.Put(key, []byte("value"))
	s.Put(other, []byte("value"))
	if got, ok := s.Get(key); !ok || string(got) != "value" {
		t.Fatalf("got %q, %t", got, ok)
	}
	if got, ok := view(s, key); !ok || got != "value" {
		t.Fatalf("was lent %q, %t", got, ok)
	}
	whole, _ := os.ReadFile(s.path(key))
	misplaced, _ := os.ReadFile(s.path(other))
	for name, data := range map[string][]byte{
		"empty": nil, "cut": whole[:len(whole)-1], "changed": bytes.ToUpper(whole), "zeroed": make([]byte, len(whole)), "misplaced": misplaced,
	} {
		write(t, s.path(key), data)
		if got, ok := s.Get(key); ok {
			t.Errorf("%s: got %q", name, got)
		}
		if got, ok := view(s, key); ok {
			t.Errorf("%s: was lent %q", name, got)
		}
	}
}

func TestStoreWithNoPlaceKeepsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "file", nil)
	for _, s := range []Store{{}, {"file/below"}} {
		s.Put(Key{}, []byte("value"))
		if _, ok := s.Get(Key{}); ok {
			t.Errorf("%+v kept a value", s)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReadersNeverSeeAPart(t *testing.T) {
	s, value := Store{t.TempDir()}, bytes.Repeat([]byte("value"), 1<<14)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for range 20 {
				s.Put(Key{}, value)
				if got, ok := s.Get(Key{}); !ok || !bytes.Equal(got, value) {
					t.Errorf("got %d bytes, %t", len(got), ok)
				}
			}
		})
	}
	workers.Wait()
}
