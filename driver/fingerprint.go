package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

const fingerprintMark = "tricc-fingerprint-"

// recordFingerprint serves --fingerprint=. The file keeps its time unless the command must run again.
func (d *Driver) recordFingerprint(ctx context.Context, builds []*build) error {
	b := builds[0]
	text := fmt.Sprintf("%s%x\n", fingerprintMark, d.fingerprint(ctx, builds))
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if b.Fingerprint == plan.Stdout {
		_, err := fmt.Fprint(d.options.Stdout, text)
		return err
	}
	path := place.Of(d.options.Dir, b.Fingerprint)
	if !place.IsStream(path) {
		old, _ := os.ReadFile(path) // publishing reports what is in the way
		if string(old) == text && !d.isOutrun(path, b.Dependencies) {
			return nil
		}
	}
	return d.write(ctx, []byte(text), plan.Output{To: b.Fingerprint, MakeFolder: true, Marks: []string{fingerprintMark}}, nil)
}

// isOutrun reports that one of the files which the last build listed is gone, or is newer than path.
func (d *Driver) isOutrun(path string, deps command.Dependencies) bool {
	if !deps.List || deps.File == "" {
		return false
	}
	own, err := os.Stat(path)
	list, unlisted := os.ReadFile(place.In(d.options.Dir, deps.File))
	return err != nil || unlisted != nil || slices.ContainsFunc(depfile.ReadList(string(list)), func(file string) bool {
		info, err := os.Stat(place.In(d.options.Dir, file))
		return err != nil || info.ModTime().After(own.ModTime())
	})
}

// fingerprint covers all that a result depends on besides its inputs and headers, which need not exist
// yet. That is the plan for empty sources, the programs and libraries that it names, and what -l finds.
// An error counts as any other outcome, and is left for the build to report.
func (d *Driver) fingerprint(ctx context.Context, builds []*build) store.Key {
	h := store.NewHasher(environ.Get(d.options.Env, "SOURCE_DATE_EPOCH"))
	var standIns []*build
	for _, b := range builds {
		profile, _ := json.Marshal(b.profile) // it is plain data
		h.Strings(b.target.Triple.String(), b.target.TargetID(), b.Toolchain.Clang, string(profile))
		h.Strings(b.Options.Words().Strings()...)
		standIns = append(standIns, b.standIn())
	}
	planning := *d
	planning.options.Color = false                               // which depends on who asks
	planning.options.Stdin = strings.NewReader("#version 450\n") // GLSL's one must
	files := []string{d.options.Program}
	p, err := planning.plan(ctx, standIns)
	if err != nil {
		h.Strings(err.Error())
	} else {
		h.Strings(p.String())
		files = append(files, p.Libraries...)
		for _, job := range p.Jobs {
			h.Strings(job.Tool.Version)
			files = append(files, job.Tool.Path)
		}
	}
	for i, b := range builds {
		if tc := standIns[i].chosen; tc != nil {
			found, _, err := d.userLibraries(b, tc)
			h.Strings(fmt.Sprint(found, err))
			for _, file := range found {
				// An install may keep a library's size and time, and these are small enough to read.
				data, _ := os.ReadFile(file.Path)
				h.Bytes(data)
			}
		}
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		// Packages give all their files one time of modification, so the link's end counts as well.
		resolved, _ := filepath.EvalSymlinks(file)
		h.Strings(file, resolved)
		if info, err := os.Stat(file); err == nil {
			h.Numbers(info.Size(), info.ModTime().UnixNano())
		}
	}
	return h.Key()
}

// standIn returns a build with a pipe for each language in place of the inputs, and none of the user's outputs.
func (b *build) standIn() *build {
	other, c := *b, *b.Command
	other.Command = &c
	languages := c.Languages
	if languages == nil {
		languages = []target.Format{language.Producing(backend.Of(b.target.Family, true).Accepts[0]).Format}
	}
	c.Inputs, c.Dependencies, c.Database, c.SaveTemps, c.TimeTrace = nil, command.Dependencies{}, "", "", false
	for _, language := range languages {
		c.Inputs = append(c.Inputs, command.Input{Path: "-", Language: language})
	}
	if b.format == "" && target.FormatOf(c.Output) == target.Cubin {
		other.format = target.Cubin
	}
	c.Output = plan.Stdout
	return &other
}
