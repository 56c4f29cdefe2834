// Package scratch makes temporary folders and files, and sweeps up those whose process was killed.
//
// A name ends with a checksum of its start, so that nothing else is taken for one of tricc's. The
// process holds a lock on what it has made, which the system releases however the process ends.
package scratch

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tricc/tricc/driver/internal/stamp"
)

// A Temp is a folder or a file that no sweep removes while this process has it.
type Temp struct {
	// Path is absolute.
	Path string
	lock *os.File
}

// NewFolder makes one that only this user can enter. With "", its parent is the system's for temporary files.
func NewFolder(parent string) (Temp, error) {
	t, err := claim(parent, func(path string) (*os.File, error) {
		if err := os.Mkdir(path, 0o700); err != nil {
			return nil, err
		}
		return hold(path, os.O_RDONLY, 0)
	})
	if err != nil {
		err = fmt.Errorf("cannot make a temporary folder: %w; set TMPDIR to a folder that can be written", err)
	}
	return t, err
}

// NewFile makes an empty one.
func NewFile(parent string, mode fs.FileMode) (Temp, error) {
	return claim(parent, func(path string) (*os.File, error) { return hold(path, os.O_RDONLY|os.O_CREATE|os.O_EXCL, mode) })
}

// Write joins some parts into a file that is new or empty.
func Write(path string, parts ...[]byte) error {
	// For a regular file the last flag changes nothing, but spares Go four system calls.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK, 0o666)
	if err != nil {
		return err
	}
	for i := 0; err == nil && i < len(parts); i++ {
		_, err = file.Write(parts[i])
	}
	return cmp.Or(err, file.Close())
}

// Remove removes what is still at its path.
func (t Temp) Remove() {
	os.RemoveAll(t.Path)
	t.Release()
}

// Release is [Temp.Remove] for one that has been moved away.
func (t Temp) Release() { t.lock.Close() }

// errSwept tells that a sweep has come between the making of a name and its locking.
var errSwept = errors.New("it was removed at once")

func claim(parent string, create func(path string) (*os.File, error)) (t Temp, err error) {
	if parent, err = filepath.Abs(cmp.Or(parent, os.TempDir())); err != nil {
		return t, err
	}
	names := namingIn(parent)
	for range 100 {
		t.Path = filepath.Join(parent, names.complete(fmt.Sprintf("%s%0*d", prefix, digits, rand.Uint32())))
		if t.lock, err = create(t.Path); !errors.Is(err, fs.ErrExist) && !errors.Is(err, errSwept) {
			break
		}
	}
	return t, err
}

// Sweep removes from a folder what this user's killed processes have left there. Parent is as for [NewFolder].
func Sweep(parent string) {
	folder, err := os.OpenFile(cmp.Or(parent, os.TempDir()), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer folder.Close()
	found, _ := folder.Readdirnames(0)
	names := namingIn(folder.Name())
	for _, name := range found {
		if names.has(name) {
			removeAbandoned(filepath.Join(folder.Name(), name))
		}
	}
}

// A name is the prefix, a random number and the checksum, each with so many digits.
const prefix, digits = "tricc-", 10

// A naming is what the checksums in one folder also cover.
type naming string

// namingIn keeps machines from each other's names on a file server, which may not pass their locks on.
func namingIn(parent string) naming {
	if stamp.IsLocal(parent) {
		return ""
	}
	host, _ := os.Hostname()
	return naming(host)
}

func (n naming) complete(start string) string {
	return fmt.Sprintf("%s%0*d", start, digits, crc32.ChecksumIEEE([]byte(string(n)+start)))
}

func (n naming) has(name string) bool {
	return strings.HasPrefix(name, prefix) && len(name) == len(prefix)+2*digits && name == n.complete(name[:len(prefix)+digits])
}
