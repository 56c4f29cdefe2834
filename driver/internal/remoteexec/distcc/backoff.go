package distcc

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A Backoff is a time for which a worker is left alone. It is an empty file, so that all builds know of it.
type Backoff struct {
	Address string
	// Lacking stands for what the worker does not have. Builds that need no such thing still use it.
	// With "", none does.
	Lacking string
}

// Stuck is the backoff of a worker that takes requests, and does not answer them.
func Stuck(address string) Backoff { return Backoff{address, "answers"} }

// Period is distcc's own for a lost worker. What is installed changes less often, and a stuck worker costs more to try.
func (b Backoff) Period() time.Duration {
	if b.Lacking == "" {
		return time.Minute
	}
	return 10 * time.Minute
}

func (b Backoff) name() string { return b.Address + "+" + b.Lacking }

func (c Client) backoffFolder() string { return filepath.Join(c.Dir, "backoff") }

// Backoffs returns those that have not yet ended.
func (c Client) Backoffs() map[Backoff]bool {
	backoffs := map[Backoff]bool{}
	entries, _ := os.ReadDir(c.backoffFolder())
	for _, entry := range entries {
		var b Backoff
		b.Address, b.Lacking, _ = strings.Cut(entry.Name(), "+")
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()).Abs() < b.Period() {
			backoffs[b] = true
		} else {
			os.Remove(filepath.Join(c.backoffFolder(), entry.Name()))
		}
	}
	return backoffs
}

// Begin starts a backoff. Of the builds that find the same fault together, only one is told that it is new.
func (c Client) Begin(b Backoff) (isNew bool) {
	_ = os.MkdirAll(c.backoffFolder(), 0o777)
	file, err := os.OpenFile(filepath.Join(c.backoffFolder(), b.name()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		file.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}

// Reset ends the backoffs of a worker.
func (c Client) Reset(h Host) {
	for b := range c.Backoffs() {
		if b.Address == h.Address {
			os.Remove(filepath.Join(c.backoffFolder(), b.name()))
		}
	}
}
