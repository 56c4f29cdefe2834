package driver

import (
	"context"
	"errors"
	"slices"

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
	b, err := d.interpret(r)
	if err != nil {
		return nil, err
	}
	tc, err := d.toolchain(ctx, b)
	if err != nil {
		return nil, err
	}
	report := &LibraryReport{
		Target: b.target, Profile: b.profile.Name, Compiler: tc.Compiler, Set: tc.Libraries.Set.Name,
		Files: []libs.File{}, Tried: []libs.Attempt{}, Notes: b.notes,
	}
	var missing []error
	for _, in := range b.Inputs {
		if in.Library == "" {
			continue
		}
		file, tried, err := tc.FindLibrary(in.Library, d.options.Dir, b.LibraryFolders)
		report.Tried, missing = append(report.Tried, tried...), append(missing, err)
		if err == nil {
			report.Files = append(report.Files, file)
		}
	}
	report.Files, report.Tried = append(report.Files, tc.Libraries.Files...), append(report.Tried, tc.Libraries.Tried...)
	return report, errors.Join(slices.Concat(missing, []error{tc.LibrariesErr})...)
}
