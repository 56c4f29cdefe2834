package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"sync"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
)

type digest = [sha256.Size]byte

// A snapshot is a file as it was at one moment.
type snapshot struct {
	path string
	stamp.Stamp
	method method
	digest digest
}

// A measure names a digest by its file and method.
type measure struct {
	stamp.Stamp
	method method
}

// large is the size from which looking a digest up is quicker than computing it.
const large = 128 << 10

// A disk reads the files of one build, each at most once for as long as it stays the same. Like ccache's
// inode cache, it keeps the digests of large files in the store, by their stamps.
type disk struct {
	dir   string
	store store.Store
	// outputs are the files that the build would replace.
	outputs map[stamp.Identity]bool

	mutex   sync.Mutex
	digests map[measure]digest
	// local tells for each device whether its files have times that can be compared with this machine's clock.
	local   map[int64]bool
	buffers sync.Pool
}

func newDisk(dir string, s store.Store) *disk {
	d := &disk{dir: dir, store: s, digests: map[measure]digest{}, local: map[int64]bool{}}
	d.buffers.New = func() any { return new([16 << 10]byte) }
	return d
}

func (d *disk) resolve(path string) string { return place.In(d.dir, path) }

func (d *disk) stamp(path string) stamp.Stamp { return stamp.Of(d.resolve(path)) }

// isLocal is [stamp.IsLocal] for a path that has shown a stamp.
func (d *disk) isLocal(path string, s stamp.Stamp) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if _, known := d.local[s.Device]; !known {
		d.local[s.Device] = stamp.IsLocal(d.resolve(path))
	}
	return d.local[s.Device]
}

func errChanged(path string) error { return fmt.Errorf("%s changed during the build", path) }

// snapshot fails for all but a regular file.
func (d *disk) snapshot(path string) (snapshot, error) { return d.snapshotBy(secure, path) }

func (d *disk) snapshotBy(m method, path string) (snapshot, error) {
	s := d.stamp(path)
	sum, err := d.digest(path, measure{s, m})
	return snapshot{path, s, m, sum}, err
}

// digest returns that of a file which has just shown a stamp.
func (d *disk) digest(path string, s measure) (sum digest, err error) {
	if s.Kind != stamp.Regular {
		return sum, fmt.Errorf("cannot tell when %s changes", path)
	}
	d.mutex.Lock()
	sum, known := d.digests[s]
	d.mutex.Unlock()
	if known {
		return sum, nil
	}
	trusted := s.Precedes(stamp.Clock()) && d.isLocal(path, s.Stamp)
	if s.Size >= large {
		sum, err = d.remembered(path, s)
	} else {
		sum, err = d.hash(path, s)
	}
	if err == nil && trusted {
		d.mutex.Lock()
		d.digests[s] = sum
		d.mutex.Unlock()
	}
	return sum, err
}

func (d *disk) remembered(path string, s measure) (digest, error) {
	h := store.NewHasher(string(s.method))
	h.Numbers(s.Numbers()...)
	if value, ok := d.store.Get(h.Key()); ok && len(value) == len(digest{}) {
		return digest(value), nil
	}
	trustworthy := s.IsTrusted(d.resolve(path))
	sum, err := d.hash(path, s)
	if err == nil && trustworthy {
		d.store.Put(h.Key(), sum[:])
	}
	return sum, err
}

func (d *disk) hash(path string, s measure) (sum digest, err error) {
	file, err := store.Open(d.resolve(path))
	if err != nil {
		return sum, err
	}
	defer file.Close()
	if s.method == quick {
		sum, err = fingerprint(file)
	} else {
		sum, err = d.sha256(file)
	}
	if err == nil && d.stamp(path) != s.Stamp {
		err = errChanged(path)
	}
	return sum, err
}

func (d *disk) sha256(file io.Reader) (sum digest, err error) {
	buffer := d.buffers.Get().(*[16 << 10]byte)
	defer d.buffers.Put(buffer)
	h := sha256.New()
	// Hiding the file's other methods makes the copy use the buffer.
	_, err = io.CopyBuffer(h, struct{ io.Reader }{file}, buffer[:])
	return digest(h.Sum(sum[:0])), err
}

// checkUnchanged fails if a file is no longer as it was, or has been something else in between.
func (d *disk) checkUnchanged(then snapshot) error {
	if d.stamp(then.path) != then.Stamp {
		return errChanged(then.path)
	}
	// A snapshot without a digest had a stamp that was enough.
	if then.digest != (digest{}) {
		if now, err := d.digest(then.path, measure{then.Stamp, then.method}); err != nil || now != then.digest {
			return errChanged(then.path)
		}
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	file, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}
