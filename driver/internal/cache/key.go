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
	"github.com/tricc/tricc/driver/plan"
)

// A unit is some jobs whose result is kept under one key: a whole plan, or one job of it.
type unit struct {
	*build
	jobs []plan.Job
	// kept are the intermediate files that make up the result.
	kept []string
	// rules and known give the outputs that are made afresh on a hit, by the file that they come from.
	rules map[string]plan.Job
	known map[string][]byte
	// headerLists are those of kept that rules are made from.
	headerLists map[string]bool
	// roots are left out of the key. Only a unit for the shared cache has any.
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

// A unitKind keeps the keys of each use apart.
type unitKind = string

const (
	wholePlan  unitKind = "plan"
	sharedPlan unitKind = "shared plan"
	singleJob  unitKind = "job"
)

// newUnit makes the key for some jobs. Read gives the intermediate files that none of them writes.
func (b *build) newUnit(ctx context.Context, kind unitKind, r roots, jobs []plan.Job, kept []string, read runner.Reader) (*unit, error) {
	u := &unit{build: b, roots: r, jobs: jobs, kept: kept, aliases: map[string]string{}, fields: make([]field, 0, 32)}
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
			seen[job.Tool.Path], u.tools = true, append(u.tools, tool)
			if kind == sharedPlan {
				tool.digest = tool.sharedDigest
			}
			u.add(contents, toolField+job.Tool.Path, string(tool.digest[:]))
		}
		for _, path := range job.Inputs {
			if _, named := u.aliases[path]; !named {
				if err := u.addInput(path, read); err != nil {
					return nil, err
				}
			}
		}
		u.addJob(r.abstractJob(job))
	}
	if err := u.addSurroundings(); err != nil {
		return nil, err
	}
	u.add(layout, "the outputs", u.aliased(kept)...)

	h := store.NewHasher(kind)
	for _, f := range u.fields {
		h.Numbers(int64(len(f.words)))
		h.Strings(f.kind)
		h.Strings(f.words...)
	}
	u.key = h.Key()
	return u, nil
}

func (u *unit) add(kind fieldKind, name string, words ...string) {
	u.fields = append(u.fields, field{kind, name, words})
}

// addInput names an input by its contents. Where its path matters, that is among a job's arguments.
func (u *unit) addInput(path string, read runner.Reader) error {
	if place.IsScratch(path) {
		data, err := read(path)
		sum := sha256.Sum256(data)
		u.add(contents, strings.TrimPrefix(path, plan.Scratch), string(sum[:]))
		u.alias(path)
		return err
	}
	file, err := u.disk.snapshot(path)
	u.watched = append(u.watched, file)
	u.add(contents, path, string(file.digest[:]))
	u.alias(path)
	return err
}

func (u *unit) addJob(job plan.Job) {
	name := nameOf(job)
	words := make([]string, 0, len(job.Inputs)+len(job.Outputs)+7)
	for _, path := range slices.Concat(job.Inputs, job.Outputs) {
		words = append(words, u.alias(path))
	}
	// One program may be several tools, according to the name that it is run by, less any version.
	runAs := strings.TrimRight(filepath.Base(job.Tool.Path), "-.0123456789")
	words = append(words, strconv.Itoa(len(job.Inputs)), u.aliases[job.Stdin], job.Target, runAs, job.Noise, job.Pass, string(job.Options))
	if job.Headers != nil {
		words = append(words, job.Headers.Folders...)
	}
	u.add(layout, name, words...)
	if job.Pass == "" {
		u.add(options, name, slices.DeleteFunc(u.aliased(job.Args), func(word string) bool { return word == colour })...)
	}
}

func (u *unit) addSurroundings() error {
	self, err := u.disk.self()
	if err != nil {
		return err
	}
	u.add(contents, selfField, string(self[:]))
	for _, name := range environ.Significant {
		value, isSet := environ.Lookup(u.Env, name)
		u.add(setting, "the variable "+name, value, strconv.FormatBool(isSet))
	}
	u.add(setting, "the use of the standard output", strconv.FormatBool(u.run.StdoutTaken))

	var folder []string
	if slices.ContainsFunc(u.jobs, func(job plan.Job) bool { return job.UsesDir }) {
		path, err := filepath.Abs(u.plan.Dir)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return err
		}
		// Clang prefers this spelling where it leads to the same folder.
		folder = []string{u.roots.abstract(environ.Get(u.Env, "PWD")), u.roots.abstract(path)}
	}
	u.add(setting, "the working folder, which debug information names,", folder...)
	return nil
}

// alias returns a name for a file that tells only its place among the unit's files, and its format.
func (u *unit) alias(path string) string {
	alias, named := u.aliases[path]
	if !named {
		alias = plan.Scratch + strconv.Itoa(len(u.names)) + filepath.Ext(path)
		u.aliases[path], u.names = alias, append(u.names, path)
	}
	return alias
}

// aliased returns a copy of some words, with an alias for each intermediate file.
func (u *unit) aliased(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if at := strings.Index(word, plan.Scratch); at >= 0 {
			words[i] = word[:at] + u.alias(word[at:])
		}
	}
	return words
}

// wording covers what the key leaves out and these messages may show: colours, and the real names
// of intermediate files.
func (u *unit) wording(m runner.Messages) digest {
	if m == (runner.Messages{}) {
		return digest{}
	}
	h := store.NewHasher()
	for _, job := range u.jobs {
		for i, word := range job.Args {
			if word == colour {
				h.Numbers(int64(i))
			}
		}
		h.Numbers(-1)
	}
	for _, path := range u.names {
		if name, ok := strings.CutPrefix(path, plan.Scratch); ok && (strings.Contains(m.Stderr, name) || strings.Contains(m.Stdout, name)) {
			h.Strings(u.aliases[path], name)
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

// self returns the digest of this program, which holds the passes and the cache's own rules.
func (d *disk) self() (digest, error) {
	// This is the running program even once another has taken its name.
	file, err := d.snapshotBy(quick, "/proc/self/exe")
	if err != nil {
		var path string
		if path, err = os.Executable(); err == nil {
			file, err = d.snapshotBy(quick, path)
		}
	}
	return file.digest, err
}
