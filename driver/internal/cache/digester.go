package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/libs/survey"
)

// A Digester tells programs and files apart as keys do. It looks at each program once, and so serves for one build.
type Digester struct {
	disk   *disk
	env    []string
	seen   *ToolMemo
	survey *survey.Survey
}

// A ToolMemo has the programs that have been looked at. The zero value has none.
type ToolMemo struct {
	// tools maps paths to each [toolRecord], and looks to each [stamp.Stamp], as tools share their libraries.
	tools, looks sync.Map
}

// Digester returns one that remembers what it learns in the store, whether or not results are kept.
func (c Cache) Digester() *Digester { return c.digesterIn("") }

func (c Cache) digesterIn(dir string) *Digester {
	return &Digester{newDisk(dir, c.Store), c.Env, cmp.Or(c.ToolMemo, new(ToolMemo)), c.Survey()}
}

func (c *Digester) look(path string) snapshot {
	resolved := c.disk.resolve(path)
	found, known := c.seen.looks.Load(resolved)
	if !known {
		found, _ = c.seen.looks.LoadOrStore(resolved, stamp.Of(resolved))
	}
	return snapshot{path: path, Stamp: found.(stamp.Stamp)}
}

// Self returns the digest of this program.
func (c *Digester) Self() ([sha256.Size]byte, error) { return c.disk.self() }

// File returns the digest of a file.
func (c *Digester) File(path string) ([sha256.Size]byte, error) {
	file, err := c.disk.snapshot(path)
	return file.digest, err
}

// Tool returns the digest of a program together with its libraries, in which machines must agree. A wrapper has none.
func (c *Digester) Tool(ctx context.Context, path string) ([sha256.Size]byte, error) {
	tool, err := c.identify(ctx, path)
	return tool.sharedDigest, err
}

// ResourceDir returns the folder in which a clang has its own headers.
func (c *Digester) ResourceDir(ctx context.Context, clang string) (string, error) {
	answer, err := c.Ask(ctx, clang, "-print-resource-dir")
	return strings.TrimSpace(answer), err
}

// Ask returns what a program says of itself, which is remembered for as long as the program stays the same.
func (c *Digester) Ask(ctx context.Context, path string, args ...string) (string, error) {
	ask := func() (string, error) {
		answer, err := runner.Command(ctx, c.env, path, args...).CombinedOutput()
		if err != nil {
			c.survey.Bypass() // it may not fail again
			line, _, _ := strings.Cut(strings.TrimSpace(string(answer)), "\n")
			return "", fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, line)
		}
		return string(answer), nil
	}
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
