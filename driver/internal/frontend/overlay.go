package frontend

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
)

const overlay = "built-in.json"

// shipHeaders puts tricc's own headers into the plan, and has clang see them.
func (d *dialect) shipHeaders(b *pipeline.Builder) {
	files, err := headers.Files()
	b.Check(err)
	data, err := headers.Overlay(files)
	b.Check(err)
	d.reads = []string{b.Share(overlay, data)}
	for _, f := range files {
		d.reads = append(d.reads, b.Share(f.FlatName(), f.Data))
	}
	d.args = append(d.args, "-ivfsoverlay", d.reads[0], "-isystem", headers.Common)
}

// withoutOverlay returns a command that can outlast the intermediate files.
func withoutOverlay(words []string, copies func() (string, error)) []string {
	at := slices.Index(words, plan.Scratch+overlay)
	if at < 0 {
		return words
	}
	words = slices.Delete(words, at-1, at+1)
	// An editor that misses the headers is no reason to fail a build.
	if folder, err := copies(); err == nil {
		for i, word := range words {
			if rest, isShipped := strings.CutPrefix(word, headers.Root+"/"); isShipped {
				words[i] = filepath.Join(folder, rest)
			}
		}
	}
	return words
}
