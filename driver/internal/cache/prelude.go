package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/mapped"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// Precompiling returns an executor that gives clang the prelude of CUDA and HIP as a precompiled header, even while results
// are not kept. Plans, keys and workers know nothing of it, so a job must leave just what it would have without.
func (c Cache) Precompiling(next runner.Executor) runner.Executor {
	const leastRoom = 100 << 20 // in less, headers of 2 MB would push results out
	if c.Store.Dir == "" || c.MaxSize != 0 && c.MaxSize < leastRoom {
		return next
	}
	return precompiling{next, c}
}

type precompiling struct {
	runner.Executor
	Cache
}

// A prelude is a precompiled header, with what tells which jobs it serves.
type prelude struct {
	// names has, between spaces, each word of its text and of what that expands to. Any other macro can be set after it.
	names string
	// spellings are those by which it looked for headers, and deps what it found.
	spellings []string
	deps      []dependency
	// listed and graph are what clang reported of those, as for [plan.Headers].
	listed []string
	graph  string
	header []byte
}

func (p *prelude) code(c *codec) {
	c.text(&p.names)
	c.texts(&p.spellings)
	list(c, &p.deps, (*dependency).code)
	c.texts(&p.listed)
	c.text(&p.graph)
	c.bytes(&p.header)
}

// Execute runs a job again without the header unless it went smoothly, and remembers such a source until it does.
func (e precompiling) Execute(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	o, ok := splitOptions(t.Job)
	u := preludeUse{precompiling: e, Task: t, preludeOptions: o}
	if !ok || !u.isLight() {
		return e.Executor.Execute(ctx, t)
	}
	u.digester = e.digesterIn(t.Workspace.Scratch)
	source, _ := filepath.Abs(t.Workspace.Path(t.Inputs[0]))
	record := store.NewHasher("smoothness of a source", source, strconv.FormatBool(t.Args[0].Value == headers.OnlyCommonParts)).Key()
	last, _ := e.Store.Get(record)
	wasSmooth := string(last) != "false"
	if wasSmooth && u.compile(ctx) {
		return runner.Messages{}, nil
	}
	messages, err := e.Executor.Execute(ctx, t)
	if isSmooth := u.isSmooth(messages, err); isSmooth != wasSmooth && ctx.Err() == nil {
		e.Store.Put(record, strconv.AppendBool(nil, isSmooth))
	}
	return messages, err
}

// A preludeUse is one job's. Headers are made and checked in the scratch folder, so that they owe nothing to the user's.
type preludeUse struct {
	precompiling
	*runner.Task
	preludeOptions
	digester *Digester
}

func (u preludeUse) scratch(extension string) string {
	return fmt.Sprint(plan.Scratch, "prelude+", u.Index, extension)
}

// compile reports whether the job has been done with a header.
func (u preludeUse) compile(ctx context.Context) bool {
	header := u.scratch(".pch")
	defer os.Remove(u.Workspace.Path(header))
	p := u.find(ctx)
	if p == nil || u.isShadowed(p) {
		return false
	}
	plain := u.Args
	u.Args = plain.AddPath(plan.InputFile, "-Xclang", "-include-pch", "-Xclang", header)
	messages, err := u.Executor.Execute(ctx, u.Task)
	u.Args = plain
	return u.isSmooth(messages, err) && u.completeLists(p) == nil
}

// isSmooth reports a result that a header does not change. With one, clang places and colours some messages otherwise.
func (u preludeUse) isSmooth(messages runner.Messages, failure error) (isSmooth bool) {
	if failure != nil || messages != (runner.Messages{}) {
		return false
	}
	err := mapped.File(u.Workspace.Path(u.Outputs[0]), func(ir []byte) error {
		isSmooth = !slices.ContainsFunc(strings.Fields(headers.Runtime), func(name string) bool { return bytes.Contains(ir, []byte("@"+name+"(")) })
		return nil
	})
	return isSmooth && err == nil
}

// isLight guesses whether the header is worth trying. Half of the sources that include a host's library fail at
// first, and to read that twice costs more than the header saves.
func (u preludeUse) isLight() bool {
	const mostFiles, largest = 32, 256 << 10
	var files orderedSet
	finds := func(spelling, beside string) bool {
		for _, folder := range append([]string{beside}, u.own...) {
			if path := filepath.Clean(place.In(folder, spelling)); stamp.Of(u.Workspace.Path(path)).Kind == stamp.Regular {
				files.add(path)
				return true
			}
		}
		return headers.IsLight(spelling)
	}
	findsAll := func(spellings []string, beside string) bool {
		return xslices.All(spellings, func(spelling string) bool { return finds(spelling, beside) })
	}
	isLight := findsAll(slices.Concat(u.Inputs[:1], u.Headers.Forced), "")
	for i := 0; isLight && i < len(files.items); i++ {
		path := u.Workspace.Path(files.items[i])
		if i == mostFiles || stamp.Of(path).Size > largest {
			return false
		}
		text, _ := readFile(path) // the job reports a failure
		spellings, computed := cppscan.IncludesIn(cppscan.CodeOf([]cppscan.File{cppscan.NewFile(path, text)}))
		isLight = !computed && findsAll(spellings, filepath.Dir(files.items[i]))
	}
	return isLight
}

// find puts the job's header in the scratch folder, or returns nil. Only a header can tell which macros it depends on,
// so one that names some of the job's leads to another.
func (u preludeUse) find(ctx context.Context) *prelude {
	for {
		key, err := u.key(ctx)
		if err != nil {
			return nil
		}
		p := u.load(key)
		if p == nil && u.isWorthMaking(key) {
			p = u.precompile(ctx, key)
		}
		if p == nil || !u.need(p.names) {
			return p
		}
	}
}

func (u preludeUse) key(ctx context.Context) (store.Key, error) {
	compiler, err := u.digester.Tool(ctx, u.Tool.Path)
	self, selfErr := u.digester.Self()
	h := store.NewHasher("prelude", strconv.Itoa(os.Geteuid()), u.Tool.Path, string(compiler[:]), string(self[:]), strings.Join(u.system, "\x00"))
	for _, name := range environ.Significant {
		h.Strings(environ.Get(u.Env, name))
	}
	for _, word := range u.needed() {
		if word.Role != plan.OutputFile && word.Value != colour {
			h.Strings(word.String())
		}
	}
	return h.Key(), errors.Join(err, selfErr)
}

// load takes no other user's header, as clang trusts all that is in one.
func (u preludeUse) load(key store.Key) *prelude {
	p := new(prelude)
	found, err := u.Store.ViewOwn(key, func(value []byte) error {
		if !decode(value, p.code) || !u.digester.disk.hold([][]dependency{p.deps}) {
			return errLost
		}
		return os.WriteFile(u.Workspace.Path(u.scratch(".pch")), p.header, 0o666)
	})
	if p.header = nil; !found || err != nil {
		return nil
	}
	return p
}

// isWorthMaking counts a job that lacks a header. Making one costs about what two jobs save, so options that are used
// only once or twice get none. One job in many then tries: the others run meanwhile, or would fail as it did.
func (u preludeUse) isWorthMaking(key store.Key) bool {
	const maker, round = 3, 64
	count := byte(1)
	if value, ok := u.Store.Get(wantsOf(key)); ok && len(value) == 1 {
		count += value[0] % round
	}
	return u.Store.Put(wantsOf(key), []byte{count}) && count == maker
}

func wantsOf(key store.Key) store.Key {
	return store.NewHasher("wants of a prelude", string(key[:])).Key()
}

// precompile keeps a header, unless clang has anything to say of the prelude.
func (u preludeUse) precompile(ctx context.Context, key store.Key) *prelude {
	w, lists := *u.Workspace, plan.Headers{Folders: u.system, Rule: u.scratch(".d")}
	w.Dir = w.Scratch
	if u.Headers.Graph != "" {
		lists.Graph = u.scratch(".dot")
	}
	outputs := map[string]string{u.Outputs[0]: u.scratch(".pch"), u.Headers.Rule: lists.Rule, u.Headers.Graph: lists.Graph}
	job := plan.Job{Subject: u.Subject, Tool: u.Tool, Headers: &lists, Args: u.needed().MapPaths(func(path string, role plan.Role) string {
		if role == plan.OutputFile {
			return outputs[path]
		}
		return path
	})}
	b := &build{Cache: u.Cache, Digester: u.digester, cpp: NewPreprocessor(ctx, &w), run: &runner.Run{Workspace: w}}
	s := b.beginIncludeScan(job)
	// Each build has new copies of the shipped headers, and the dependencies do better than times.
	job.Args = job.Args.Add("-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp")
	if messages, err := b.cpp.Run(job); err != nil || messages != (runner.Messages{}) {
		return nil
	}
	read := func(path string) []byte { return s.read(w.Path(path)) }
	p := &prelude{header: read(u.scratch(".pch")), listed: depfile.Prerequisites(string(read(lists.Rule)))}
	if lists.Graph != "" {
		p.graph = string(read(lists.Graph))
	}
	_, err := b.cpp.preprocess(s.job, plan.Words{}.AddPath(plan.OutputFile, "-P", "-o", u.scratch(".ii"))...)
	s.refuse(err)
	expanded := read(u.scratch(".ii"))
	if p.deps, err = s.finish(); err != nil || slices.ContainsFunc(u.system, isRespelt) {
		return nil
	}
	p.spellings, p.names = s.spellings.items, namesIn(append(cppscan.CodeOf(s.prober.Files), expanded))
	if u.Store.PutOwn(key, encode(p.code)) {
		u.Store.Put(wantsOf(key), nil)
	}
	return p
}

// isRespelt reports a folder whose files a precompiled header would call by other names.
func isRespelt(folder string) bool {
	return !filepath.IsAbs(folder) || strings.Contains(folder+"/", "/./") || strings.Contains(folder, "//")
}

func namesIn(texts [][]byte) string {
	names := map[string]bool{}
	for _, text := range texts {
		for name := range bytes.FieldsFuncSeq(text, isNoPartOfName) {
			if name[0] != '_' {
				names[string(name)] = true
			}
		}
	}
	return " " + strings.Join(slices.Sorted(maps.Keys(names)), " ") + " "
}

// isShadowed reports that the prelude might read one of the user's headers.
func (u preludeUse) isShadowed(p *prelude) bool {
	return slices.ContainsFunc(u.own, func(folder string) bool {
		path := u.Workspace.Path(folder)
		if kind := stamp.Of(path).Kind; kind != stamp.Folder {
			return kind != stamp.Absent || strings.Contains(folder, headers.Root)
		}
		return slices.ContainsFunc(p.spellings, func(spelling string) bool { return stamp.Of(path+"/"+spelling).Kind != stamp.Absent })
	})
}

// completeLists has the job's reports name all that the prelude read, where they would have. Clang lists only some of it.
func (u preludeUse) completeLists(p *prelude) error {
	rule, err := readFile(u.Workspace.Path(u.Headers.Rule))
	own := slices.DeleteFunc(depfile.Prerequisites(string(rule)), func(path string) bool { return slices.Contains(p.listed, path) })
	if err != nil || len(own) == 0 {
		return errLost
	}
	err = os.WriteFile(u.Workspace.Path(u.Headers.Rule), []byte(depfile.AsClang(slices.Insert(own, 1, p.listed...))), 0o666)
	if err != nil || u.Headers.Graph == "" {
		return err
	}
	graph, err := readFile(u.Workspace.Path(u.Headers.Graph))
	return errors.Join(err, os.WriteFile(u.Workspace.Path(u.Headers.Graph), append([]byte(p.graph), graph...), 0o666))
}

// expectEither has [Cache.Verify] overlook the two traces that a precompiled header leaves in a job's outputs, and that later
// jobs drop: the numbers for the places of inline assembly, and the breaks in the rule's lines.
func (a *action) expectEither(outputs map[string][]byte) {
	for n := range a.expected {
		traces, files := regexp.MustCompile(`(?m)^!\d+ = !\{i64 [-\di, ]+\}$| \\\n `), slices.Clone(a.expected[n].files)
		for i, path := range a.kept {
			if old, err := a.blob(files[i]); err == nil && bytes.Equal(traces.ReplaceAll(old, nil), traces.ReplaceAll(outputs[path], nil)) {
				files[i] = sha256.Sum256(outputs[path])
			}
		}
		a.expected[n].files = files
	}
}
