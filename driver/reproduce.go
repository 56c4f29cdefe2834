package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/driver/internal/reproducer"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// reproduce carries out a command that has --reproduce=. The archive is written before the build,
// which may never end, and again after it with its messages.
func (d *Driver) reproduce(ctx context.Context, builds []*build) error {
	path := builds[0].Reproducer
	p, failure := d.plan(ctx, builds)
	reads := slices.Clone(builds[0].ResponseFiles)
	if p != nil {
		if _, err := place.NewGuard(p.Dir, append(place.Written(p), plan.Output{To: path})); err != nil {
			return err
		}
		reads = p.Reads
	}
	archive, err := d.gather(ctx, builds, p)
	if err == nil {
		err = d.writeArchive(ctx, archive, path, reads)
	}
	if err != nil {
		return errors.Join(failure, err)
	}

	var messages bytes.Buffer
	if failure == nil {
		failure = d.withStreams(d.options.Stdout, io.MultiWriter(&messages, d.options.Stderr)).carryOut(ctx, p, builds[0].DryRun)
	}
	if failure != nil {
		fmt.Fprintln(&messages, "tricc: error:", failure)
	}
	archive.SetOutcome(messages.String())
	if err := d.writeArchive(ctx, archive, path, reads); err != nil {
		return errors.Join(failure, err)
	}
	for _, gap := range archive.Gaps {
		fmt.Fprintf(d.options.Stderr, "tricc: warning: %s lacks %s\n", path, gap)
	}
	fmt.Fprintf(d.options.Stderr, "tricc: note: wrote %s, which holds your sources; its run.sh repeats this build\n", path)
	return failure
}

func (d *Driver) gather(ctx context.Context, builds []*build, p *plan.Plan) (*reproducer.Archive, error) {
	settings := d.options.Settings
	dir, err := filepath.Abs(d.options.Dir)
	if err != nil {
		return nil, err
	}
	build := reproducer.Build{
		Version: Version + revision(), Dir: dir, Env: d.options.Env, Inputs: builds[0].files, Plan: p,
		DefaultTarget: settings.Target, DefaultProcessor: settings.Processor, Roots: settings.Roots, Definitions: settings.Definitions,
	}
	if settings.Processor == target.Native {
		build.DefaultProcessor = builds[0].target.TargetID()
	}
	var flags []string
	if settings.Route != "" {
		flags = append(flags, "--spirv-route="+string(settings.Route))
	}
	if settings.NoVerify {
		flags = append(flags, "--no-verify")
	}
	options, err := command.Split(flags)
	if err != nil {
		return nil, err
	}
	build.Options = slices.Concat(options, builds[0].typed)
	for _, b := range builds {
		t := reproducer.Target{Command: b.Command, Tools: b.chosen}
		t.IsShader = planner.Request{Files: build.Inputs}.BackEnd(b.target).Takes(language.ShaderSPIRV)
		if t.Tools == nil {
			t.Tools, _ = d.toolchain(ctx, b) // the plan's error tells why there may be none
		}
		for profile := b.profile; profile.Name != ""; profile, _ = d.catalog().Named(profile.Inherits) {
			t.Profiles = append(t.Profiles, profile.Name)
		}
		build.Targets = append(build.Targets, t)
	}
	return reproducer.Gather(ctx, build)
}

func (d *Driver) writeArchive(ctx context.Context, archive *reproducer.Archive, path string, reads []string) error {
	data, err := archive.Tar(path)
	if err != nil {
		return err
	}
	return d.write(ctx, data, plan.Output{To: path}, slices.Concat(reads, archive.Packed))
}
