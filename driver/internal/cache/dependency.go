package cache

import (
	"bytes"
	"cmp"
	"iter"
	"strings"

	"github.com/tricc/tricc/driver/internal/stamp"
)

// A dependency says what a path led to when a source was compiled: a header, a folder, or nothing.
type dependency struct {
	path string
	kind stamp.Kind
	// digest is set for a regular file.
	digest digest
	// twin is the place in its list of the first dependency on the same file or folder. A header with
	// "#pragma once" is read once under all its names, and a folder is searched once.
	twin int64
}

func (f *dependency) code(c *codec) {
	c.text(&f.path)
	c.numbers(&f.kind, &f.twin)
	if f.kind == stamp.Regular {
		c.digest(&f.digest)
	}
	c.failed = c.failed || f.twin < 0
}

func compareDeps(a, b dependency) int {
	return cmp.Or(strings.Compare(a.path, b.path), cmp.Compare(a.kind, b.kind), bytes.Compare(a.digest[:], b.digest[:]))
}

// twins finds [dependency.twin] for each dependency of a list in turn.
type twins map[stamp.Identity]int64

func (t twins) of(s stamp.Stamp, place int) int64 {
	if s.Kind == stamp.Absent {
		return 0
	}
	if _, seen := t[s.Identity]; !seen {
		t[s.Identity] = int64(place)
	}
	return t[s.Identity]
}

// changes yields, in words, each dependency that no longer holds.
func (d *disk) changes(lists [][]dependency) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, deps := range lists {
			twins := twins{}
			for i, f := range deps {
				now := d.stamp(f.path)
				change := d.change(f, now)
				if twin := twins.of(now, i); change == "" && twin != f.twin {
					change = "a link between " + f.path + " and " + deps[min(twin, f.twin)].path + " has been made or broken"
				}
				if change != "" && !yield(change) {
					return
				}
			}
		}
	}
}

func (d *disk) change(f dependency, now stamp.Stamp) string {
	switch {
	case now.Kind != stamp.Absent && f.kind == stamp.Absent:
		return f.path + " has appeared, where a header was looked for"
	case now.Kind == stamp.Absent && f.kind != stamp.Absent:
		return f.path + " is gone"
	case now.Kind != f.kind:
		return f.path + " is now another kind of file"
	case now.Kind == stamp.Regular && d.outputs[now.Identity]:
		// Only the compiler's own list can tell the runner whether it is read.
		return f.path + " is also an output"
	case now.Kind == stamp.Regular:
		if sum, err := d.digest(f.path, measure{now, secure}); err != nil || sum != f.digest {
			return f.path + " has changed"
		}
	}
	return ""
}

// hold stops at the first dependency that does not.
func (d *disk) hold(lists [][]dependency) bool {
	for range d.changes(lists) {
		return false
	}
	return true
}
