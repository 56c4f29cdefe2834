package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// A LibraryReport tells which libraries a build would link, and how they were chosen.
type LibraryReport struct {
	Target   target.Target       `json:"target"`
	Profile  string              `json:"profile"`
	Compiler toolchains.Compiler `json:"compiler"`
	// Set is the name that --device-libs= takes, or "" if none was found or needed.
	Set string `json:"set"`
	// Files are in link order: the user's own, then the device libraries.
	Files []libs.File    `json:"files"`
	Tried []libs.Attempt `json:"tried"`
	Notes []string       `json:"notes,omitempty"`
}

// Libraries reports on the libraries for a request, which needs no inputs. If one is missing, it
// returns the report so far together with the error.
func (d *Driver) Libraries(ctx context.Context, r Request) (*LibraryReport, error) {
	r.Args = append([]string{"-"}, r.Args...) // stands for the sources
	b, err := d.interpret(r)
	if err != nil {
		return nil, err
	}
	tc, err := d.toolchain(ctx, b)
	if err != nil {
		return nil, err
	}
	files, tried, err := d.userLibraries(b, tc)
	failures := []error{err, tc.LibrariesErr}
	for _, file := range files {
		// The search reads only enough of a file to tell its target.
		if file.Linked {
			_, err := planner.NewReader(d.options.Dir, d.options.Stdin, d.survey()).Read(ctx, []command.Input{{Path: file.Path}})
			failures = append(failures, err)
		}
	}
	return &LibraryReport{
		Target: b.target, Profile: b.profile.Name, Compiler: tc.Compiler, Set: tc.Libraries.Set.Name, Notes: b.notes,
		Files: append(files, tc.Libraries.Files...), Tried: append(tried, tc.Libraries.Tried...),
	}, errors.Join(failures...)
}

// userLibraries resolves each -l of a link.
func (d *Driver) userLibraries(b *build, tc *toolchains.Toolchain) (files []libs.File, tried []libs.Attempt, err error) {
	files, tried = []libs.File{}, []libs.Attempt{}
	for _, in := range b.Inputs {
		if in.Library == "" || b.Mode != command.Link {
			continue
		}
		file, attempts, missed := tc.FindLibrary(in.Library, d.options.Dir, b.LibraryFolders)
		tried, err = append(tried, attempts...), errors.Join(err, missed)
		if missed != nil {
			continue
		}
		if !slices.ContainsFunc(b.typed, func(o command.Option) bool { return o.Name == "-l" && o.Value() == in.Library }) {
			file.Why += ", from profile " + b.profile.Name
		}
		files = append(files, file)
	}
	return files, tried, err
}
