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
		if path := b.Share(f.FlatName(), f.Data); !slices.Contains(d.reads, path) {
			d.reads = append(d.reads, path)
		}
	}
	d.args = d.args.AddPath(plan.InputFile, "-ivfsoverlay", d.reads[0]).Add("-isystem", headers.Common)
}

// withoutOverlay returns a command that can outlast the intermediate files.
func withoutOverlay(words plan.Words, copies func() (string, error)) plan.Words {
	at := slices.Index(words, plan.Word{Value: plan.Scratch + overlay, Role: plan.InputFile})
	if at < 0 {
		return words
	}
	words = slices.Delete(words, at-1, at+1)
	// An editor that misses the headers is no reason to fail a build.
	if folder, err := copies(); err == nil {
		for i, word := range words {
			if rest, isShipped := strings.CutPrefix(word.Value, headers.Root+"/"); isShipped {
				words[i].Value = filepath.Join(folder, rest)
			}
		}
	}
	return words
}
