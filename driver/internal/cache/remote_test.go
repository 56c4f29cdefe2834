//go:build linux

package cache

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

func TestRootsKeepHowFoldersNest(t *testing.T) {
	abstract := func(one, two, source string) []string {
		job := plan.Job{
			Args:   plan.Words{{Prefix: "-I", Value: one, Role: plan.SearchDir}}.AddPath(plan.SearchDir, "-isystem", two).AddPath(plan.InputFile, "-DDIR=/a/one", source),
			Inputs: []string{source}, Headers: &plan.Headers{Folders: []string{one, two}},
		}
		return rootsOf([]plan.Job{job}).abstractJob(job).Args.Strings()
	}
	nested := abstract("/a/one", "/a/one/two", "/b/k.cl")
	if !slices.Equal(nested, abstract("/elsewhere", "/elsewhere/two", "/c/d/k.cl")) || nested[3] != "-DDIR=/a/one" {
		t.Errorf("got %q", nested)
	}
	for _, other := range [][]string{abstract("/a/one", "/c/two", "/b/k.cl"), abstract("/a/one", "/a/one/two", "/a/one/k.cl"), abstract("/a/one", "/a/one/two", "/b/l.cl")} {
		if slices.Equal(nested, other) {
			t.Errorf("%q is spelt the same", other)
		}
	}
}

// Whoever can write to a server can seal any manifest.
func TestNoManifestCrashesALookup(t *testing.T) {
	r, dir := roots{t.TempDir()}, t.TempDir()
	must(t, write(r[0]+"/a.h", "text"))
	s := remote{action: &action{build: &build{Digester: &Digester{disk: newDisk(dir, store.Store{})}}, roots: r, kept: []string{"out"}}}
	valid := manifest{{
		deps:  [][]dependency{{{path: placeholder(0), kind: stamp.Folder}, {path: placeholder(0) + "/b.h"}, {path: dir, kind: stamp.Folder, twin: 2}}},
		files: []digest{{}}, pins: []pin{{}},
	}}
	if _, err := s.localise(valid[0]); err != nil {
		t.Fatal(err)
	}
	data, refused := encode(valid.codeRemote), 0
	for i := range data {
		for value := range 256 {
			var m manifest
			damaged := slices.Clone(data)
			damaged[i] = byte(value)
			if !decode(damaged, m.codeRemote) {
				continue
			}
			for _, e := range m {
				if _, err := s.localise(e); err != nil {
					refused++
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no damaged entry was looked at")
	}
}

func TestFingerprintCoversEveryPiece(t *testing.T) {
	const piece = 256 << 10
	data, seen := make([]byte, 2*piece+1), map[digest]bool{}
	note := func(data []byte) {
		sum, err := fingerprint(bytes.NewReader(data))
		must(t, err)
		if seen[sum] {
			t.Errorf("fingerprint %d has been seen", len(seen))
		}
		seen[sum] = true
	}
	for _, at := range []int{0, 1, piece - 1, piece, 2*piece - 1, 2 * piece} {
		note(data[:at])
		data[at] = 1
		note(data)
		data[at] = 0
	}
}
