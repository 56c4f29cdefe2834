package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
)

// Contents tells programs and files apart as keys do. It looks at each program once, and so serves for one build.
type Contents struct {
	disk *disk
	env  []string
	seen *Sightings
}

// Sightings are the programs that have been looked at. The zero value has none.
type Sightings struct {
	// tools maps paths to each [toolRecord], and looks to each [stamp.Stamp], as tools share their libraries.
	tools, looks sync.Map
}

// Contents remembers what it learns in the store, whether or not results are kept.
func (o Options) Contents() *Contents { return o.contentsIn("") }

func (o Options) contentsIn(dir string) *Contents {
	return &Contents{newDisk(dir, o.Store), o.Env, cmp.Or(o.Sightings, new(Sightings))}
}

func (c *Contents) look(path string) snapshot {
	resolved := c.disk.resolve(path)
	found, known := c.seen.looks.Load(resolved)
	if !known {
		found, _ = c.seen.looks.LoadOrStore(resolved, stamp.Of(resolved))
	}
	return snapshot{path: path, Stamp: found.(stamp.Stamp)}
}

// Self returns the digest of this program.
func (c *Contents) Self() ([sha256.Size]byte, error) { return c.disk.self() }

// File returns the digest of a file.
func (c *Contents) File(path string) ([sha256.Size]byte, error) {
	file, err := c.disk.snapshot(path)
	return file.digest, err
}

// Tool returns the digest of a program together with its libraries, in which machines must agree. A wrapper has none.
func (c *Contents) Tool(ctx context.Context, path string) ([sha256.Size]byte, error) {
	tool, err := c.identify(ctx, path)
	return tool.sharedDigest, err
}

// Answer returns what a program says of itself for some arguments. It calls ask unless that is known,
// which it is for as long as the program stays the same.
func (c *Contents) Answer(ctx context.Context, path string, args []string, ask func() (string, error)) (string, error) {
	var p program
	if c.withProgram(ctx, path, func(known *program) error { p = *known; return nil }) != nil || p.isWrapper {
		return ask()
	}
	if slices.Equal(args, []string{"--version"}) {
		return p.version, nil
	}
	if !p.isSettled {
		return ask()
	}
	h := store.NewHasher(append([]string{"tool's answer", path}, args...)...)
	for _, file := range p.files {
		h.Numbers(file.Numbers()...)
	}
	if answer, ok := c.disk.store.Get(h.Key()); ok {
		return string(answer), nil
	}
	answer, err := ask()
	if err == nil {
		c.disk.store.Put(h.Key(), []byte(answer))
	}
	return answer, err
}
