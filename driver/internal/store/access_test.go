//go:build unix

package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	if info, err := os.Stat(path); err != nil {
		t.Error(err)
	} else if got := info.Mode().Perm(); got != want {
		t.Errorf("%s has the mode %o, want %o", path, got, want)
	}
}

func TestMissingFoldersAreMadePrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for _, firstUse := range []func(Store){func(s Store) { s.Put(Key{}, nil) }, func(s Store) { s.Add("hits", 1) }} {
		top := filepath.Join(t.TempDir(), ".cache")
		firstUse(Store{filepath.Join(top, "tricc")})
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				wantMode(t, path, 0o700)
			} else {
				wantMode(t, path, 0o600)
			}
			return nil
		})
	}
}

func TestResultsAreForThoseWhoShareTheFolder(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for folder, want := range map[fs.FileMode]fs.FileMode{
		0o700: 0o700, 0o755: 0o700, 0o775: 0o770, fs.ModeSetgid | 0o750: 0o770, 0o777: 0o777, fs.ModeSticky | 0o755: 0o777,
	} {
		// An earlier release may have filled it, and left it open to all.
		for _, below := range []string{"", Format} {
			s := Store{t.TempDir()}
			if os.Chmod(s.Dir, folder) != nil || os.MkdirAll(filepath.Join(s.Dir, below), 0o777) != nil || !s.Put(Key{}, nil) {
				t.Fatal("cannot set up", folder)
			}
			wantMode(t, s.Dir, folder.Perm())
			wantMode(t, filepath.Join(s.Dir, Format), want)
			wantMode(t, s.path(Key{}), want&^executable)
		}
	}
}

func TestStoreThatIsOpenedLaterStaysOpen(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	s := Store{t.TempDir()}
	own := filepath.Join(s.Dir, Format)
	if !s.Put(Key{}, nil) || os.Chmod(own, 0o755) != nil || !s.Put(Key{}, nil) {
		t.Fatal("cannot set up")
	}
	wantMode(t, own, 0o755)
	wantMode(t, s.path(Key{}), 0o644)
}

func TestOwnValues(t *testing.T) {
	s, key := Store{Dir: t.TempDir()}, NewHasher("code").Key()
	if err := os.Chmod(s.Dir, 0o777); err != nil {
		t.Fatal(err)
	}
	s.PutOwn(key, []byte("mine"))
	if value, _ := s.GetOwn(key); string(value) != "mine" {
		t.Errorf("got %q", value)
	}
	if err := os.Chmod(s.path(key), 0o660); err != nil {
		t.Fatal(err)
	}
	if value, ok := s.GetOwn(key); ok {
		t.Errorf("got %q from a file that others may write", value)
	}
}
