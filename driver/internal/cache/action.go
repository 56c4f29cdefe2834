package cache

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// An action is some jobs whose result is kept under one key: a whole plan, one job of it, or those for a part of a module.
type action struct {
	*build
	jobs []plan.Job
	// kept are the intermediate files that make up the result.
	kept []string
	// rules and known give the outputs that are made afresh on a hit, by the file that they come from.
	rules map[string]plan.Job
	known map[string][]byte
	// headerLists are those of kept that rules are made from.
	headerLists map[string]bool
	// roots are left out of the key. Only an action for the shared cache has any.
	roots roots

	fields []field
	key    store.Key
	// aliases stand for the names of intermediate files, which follow those of the user's outputs.
	// Names lists them in their order.
	aliases map[string]string
	names   []string
	// tools and watched are the programs and the other files that went into the key.
	tools   []program
	watched []snapshot
	// expected are the entries that were found, here or in the shared cache, and are to be verified.
	expected []entry
}

// A field is one thing that a result depends on. Its name is for explanations, and is not hashed.
type field struct {
	kind  fieldKind
	name  string
	words []string
}

type fieldKind = string

const (
	contents fieldKind = "contents" // the digest of a file or a program
	options  fieldKind = "options"  // a tool's command line
	setting  fieldKind = "setting"  // something around the jobs
	layout   fieldKind = "layout"   // the rest of a job, which usually changes as an effect of the others
)

const (
	toolField = "the program " // and its path
	selfField = "tricc itself"
)

// colour changes nothing but messages, so a result without any serves a terminal and a pipe alike.
const colour = "-fcolor-diagnostics"

// An actionKind keeps the keys of each use apart.
type actionKind = string

const (
	wholePlan  actionKind = "plan"
	remotePlan actionKind = "shared plan"
	singleJob  actionKind = "job"
	modulePart actionKind = "part"
)

// newAction makes the key for some jobs. Read gives the intermediate files that none of them writes.
func (b *build) newAction(ctx context.Context, kind actionKind, r roots, jobs []plan.Job, kept []string, read runner.Reader) (*action, error) {
	a := &action{build: b, roots: r, jobs: jobs, kept: kept, aliases: map[string]string{}, fields: make([]field, 0, 32)}
	seen := map[string]bool{}
	for _, job := range jobs {
		if job.Opaque != "" {
			return nil, fmt.Errorf("tricc cannot tell which files the option %s reads or writes", job.Opaque)
		}
		if slices.ContainsFunc(job.Outputs, func(path string) bool { return !place.IsScratch(path) }) {
			return nil, errors.New("-save-temps asks for the intermediate files")
		}
		if job.Pass == "" && !seen[job.Tool.Path] {
			tool, err := b.identify(ctx, job.Tool.Path)
			if err != nil {
				return nil, err
			}
			seen[job.Tool.Path], a.tools = true, append(a.tools, tool)
			if kind == remotePlan {
				tool.digest = tool.sharedDigest
			}
			a.add(contents, toolField+job.Tool.Path, string(tool.digest[:]))
		}
		for _, path := range job.Inputs {
			if _, named := a.aliases[path]; !named {
				if err := a.addInput(path, read); err != nil {
					return nil, err
				}
			}
		}
		a.addJob(r.abstractJob(job))
	}
	if err := a.addSurroundings(); err != nil {
		return nil, err
	}
	a.add(layout, "the outputs", xslices.Map(kept, func(path string) string { return a.aliasIfScratch(path, plan.OutputFile) })...)

	h := store.NewHasher(kind)
	for _, f := range a.fields {
		h.Numbers(int64(len(f.words)))
		h.Strings(f.kind)
		h.Strings(f.words...)
	}
	a.key = h.Key()
	return a, nil
}

func (a *action) add(kind fieldKind, name string, words ...string) {
	a.fields = append(a.fields, field{kind, name, words})
}

// addInput names an input by its contents. Where its path matters, that is among a job's arguments.
func (a *action) addInput(path string, read runner.Reader) error {
	a.alias(path)
	if place.IsScratch(path) {
		data, err := read(path)
		sum := sha256.Sum256(data)
		a.add(contents, strings.TrimPrefix(path, plan.Scratch), string(sum[:]))
		return err
	}
	file, err := a.disk.snapshot(path)
	a.watched = append(a.watched, file)
	a.add(contents, path, string(file.digest[:]))
	return err
}

func (a *action) addJob(job plan.Job) {
	name := nameOf(job)
	words := xslices.Map(slices.Concat(job.Inputs, job.Outputs), a.alias)
	// One program may be several tools, according to the name that it is run by, less any version.
	runAs := strings.TrimRight(filepath.Base(job.Tool.Path), "-.0123456789")
	words = append(words, strconv.Itoa(len(job.Inputs)), a.aliases[job.Stdin], job.Target, runAs, job.Noise, job.Pass, string(job.Options))
	words = append(words, xslices.Map(job.Conditions(), a.alias)...)
	if job.Headers != nil {
		words = append(words, job.Headers.Folders...)
	}
	a.add(layout, name, words...)
	if job.Pass == "" {
		a.add(options, name, slices.DeleteFunc(job.Args.MapPaths(a.aliasIfScratch).Strings(), func(word string) bool { return word == colour })...)
	}
}

func (a *action) addSurroundings() error {
	self, err := a.disk.self()
	if err != nil {
		return err
	}
	a.add(contents, selfField, string(self[:]))
	for _, name := range environ.Significant {
		var words []string
		if value, isSet := environ.Lookup(a.Env, name); isSet {
			words = []string{value}
		}
		a.add(setting, "the variable "+name, words...)
	}
	a.add(setting, "the use of the standard output", strconv.FormatBool(a.run.StdoutTaken))

	var folder []string
	if slices.ContainsFunc(a.jobs, func(job plan.Job) bool { return job.UsesDir }) {
		path, err := filepath.Abs(a.plan.Dir)
		if err != nil {
			return err
		}
		// Clang prefers this spelling where it leads to the same folder.
		folder = []string{a.roots.abstract(environ.Get(a.Env, "PWD")), a.roots.abstract(a.Survey().RealPath(path))}
	}
	a.add(setting, "the working folder, which debug information names,", folder...)
	return nil
}

// alias returns a name for a file that tells only its place among the action's files, and its format.
func (a *action) alias(path string) string {
	alias, named := a.aliases[path]
	if !named {
		alias = plan.Scratch + strconv.Itoa(len(a.names)) + filepath.Ext(path)
		a.aliases[path], a.names = alias, append(a.names, path)
	}
	return alias
}

func (a *action) aliasIfScratch(path string, _ plan.Role) string {
	if place.IsScratch(path) {
		return a.alias(path)
	}
	return path
}

// wording covers what the key leaves out and these messages may show: colours, and the real names
// of intermediate files.
func (a *action) wording(m runner.Messages) digest {
	if m == (runner.Messages{}) {
		return digest{}
	}
	h := store.NewHasher()
	for _, job := range a.jobs {
		for i, word := range job.Args {
			if word.Value == colour {
				h.Numbers(int64(i))
			}
		}
		h.Numbers(-1)
	}
	for _, path := range a.names {
		if name, ok := strings.CutPrefix(path, plan.Scratch); ok && (strings.Contains(m.Stderr, name) || strings.Contains(m.Stdout, name)) {
			h.Strings(a.aliases[path], name)
		}
	}
	return digest(h.Key())
}

func nameOf(job plan.Job) string {
	if job.Target != "" {
		return job.Subject + ": " + job.Stage + " for " + job.Target
	}
	return job.Subject + ": " + job.Stage
}

// selfPath leads to the running program even once another has taken its name.
const selfPath = "/proc/self/exe"

// self returns the digest of this program, which holds the passes and the cache's own rules.
func (d *disk) self() (digest, error) {
	file, err := d.snapshotBy(quick, selfPath)
	if err != nil {
		var path string
		if path, err = os.Executable(); err == nil {
			file, err = d.snapshotBy(quick, path)
		}
	}
	return file.digest, err
}
