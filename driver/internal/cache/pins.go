package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// A pin says that a result may depend on the name of a root, and so serves only where that is the same.
// The zero pin says that it does not.
type pin struct{ root, reason string }

func (p *pin) code(c *codec) {
	c.text(&p.root)
	c.text(&p.reason)
}

func sameRoot(a, b pin) bool { return a.root == b.root }

// A pinner looks for the ways in which roots may have reached a result. To find too many costs only a miss.
type pinner struct {
	roots
	mutex sync.Mutex
	// pins has one for each root.
	pins []pin
}

func newPinner(r roots) *pinner { return &pinner{roots: r, pins: make([]pin, len(r))} }

// pin does nothing for -1.
func (p *pinner) pin(index int, reason string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if index >= 0 && p.pins[index] == (pin{}) {
		p.pins[index] = pin{p.roots[index], reason}
	}
}

func (p *pinner) pinAll(reason string) {
	for i := range p.roots {
		p.pin(i, reason)
	}
}

func (p *pinner) pinMentioned(text []byte, reason string) {
	for i, root := range p.roots {
		if cppscan.Mentions(text, root) {
			p.pin(i, reason)
		}
	}
}

const inOutput = "the output names it, as with -g; -ffile-prefix-map= would leave it out"

// examineSource looks at what clang has made of a source, since later stages may hide a string.
func (p *pinner) examineSource(job plan.Job, locate func(string) string) {
	for _, path := range job.Outputs {
		if job.Tool.Name != toolchains.Clang || job.Headers == nil || path == job.Headers.Rule {
			continue
		}
		data, err := readFile(locate(path))
		if err != nil || target.FormatOf(path) == target.Bitcode {
			p.pinAll("the compiler's output cannot be searched for it")
		}
		p.pinMentioned(withoutModuleName(data), inOutput)
	}
}

// examineEmbedded looks at the artifacts that an output spells as numbers.
func (p *pinner) examineEmbedded(jobs []plan.Job, locate func(string) string) error {
	for _, job := range jobs {
		for i := 0; passes.IsEmbed(job) && i < len(job.Inputs); i++ {
			data, err := readFile(locate(job.Inputs[i]))
			if err != nil {
				return err
			}
			p.pinMentioned(data, inOutput)
		}
	}
	return nil
}

// withoutModuleName drops the lines at the top of IR that name its source, which most outputs do not keep.
func withoutModuleName(ir []byte) []byte {
	for bytes.HasPrefix(ir, []byte("; ModuleID = ")) || bytes.HasPrefix(ir, []byte("source_filename = ")) {
		_, ir, _ = bytes.Cut(ir, []byte{'\n'})
	}
	return ir
}

// fileMacros stand for a path, and typeMacros for a type, which is named by the path of its file if it has no name.
var (
	fileMacros = []string{"__FILE__", "__BASE_FILE__", "__builtin_FILE"}
	typeMacros = []string{"__PRETTY_FUNCTION__", "__builtin_source_location", "source_location"}
)

// textsOf returns all that an action's compilers have read: the files that dependencies tell of, and the rest.
func textsOf(a *action, sources []plan.Job, deps []dependency) (texts []cppscan.File, _ error) {
	seen := map[string]bool{}
	for _, f := range deps {
		if f.kind == stamp.Regular && !seen[f.path] {
			text, err := readFile(a.disk.resolve(f.path))
			seen[f.path] = true
			if err != nil || sha256.Sum256(text) != f.digest {
				return nil, errChanged(f.path)
			}
			texts = append(texts, cppscan.NewFile(f.path, text))
		}
	}
	for _, job := range sources {
		texts = append(texts, cppscan.OptionsOf(job))
		for _, input := range job.Inputs {
			if !seen[input] {
				seen[input], texts = true, append(texts, cppscan.NewFile(job.Subject, a.known[input]))
			}
		}
	}
	return texts, nil
}

// examineInputs looks at all that an action's compilers have read.
func (p *pinner) examineInputs(a *action, deps [][]dependency) error {
	all := slices.Concat(deps...)
	sources := slices.DeleteFunc(slices.Clone(a.jobs), func(job plan.Job) bool { return job.Headers == nil })
	texts, err := textsOf(a, sources, all)
	if err != nil {
		return err
	}
	// These name the first file with a word that may stand for a path, and with one that may for a type.
	var expander, typeNamer string
	for _, file := range texts {
		if onlyMakesStrings(file.Name) {
			continue
		}
		directives := cppscan.DirectivesOf(file.Text)
		// An #include of an absolute path reads the same file wherever the root is.
		for i, root := range p.roots {
			if bytes.Contains(file.Text, []byte(root)) || cppscan.Mentions(directives, root) {
				p.pin(i, file.Name+" has an absolute path that may lead there")
			}
		}
		if cppscan.ContainsAny(file.Text, fileMacros...) {
			expander = cmp.Or(expander, file.Name)
		}
		if cppscan.ContainsAny(file.Text, typeMacros...) {
			expander, typeNamer = cmp.Or(expander, file.Name), cmp.Or(typeNamer, file.Name)
		}
	}
	if len(p.roots) > 0 {
		code := cppscan.CodeOf(texts)
		pastable := cppscan.Pastable(code, slices.Concat(fileMacros, typeMacros))
		_, computes := cppscan.IncludesIn(code)
		for _, job := range sources {
			if a.cpp.checkNotFormed(job, pastable) != nil {
				expander, typeNamer = cmp.Or(expander, job.Subject), cmp.Or(typeNamer, job.Subject)
			}
			if computes {
				p.examineIncludes(job, a.cpp)
			}
		}
	}
	// The compiler may compute with such a name, and leave only a number in its output.
	for i, root := range p.roots {
		isRead := slices.ContainsFunc(all, func(f dependency) bool { return f.kind == stamp.Regular && strings.HasPrefix(f.path, root) })
		if typeNamer != "" && isRead && slices.ContainsFunc(sources, keepsPathsInTypes) {
			p.pin(i, typeNamer+" uses __PRETTY_FUNCTION__ or source_location, to which this clang applies no prefix map")
		}
		if expander != "" && isRead && slices.ContainsFunc(sources, func(job plan.Job) bool { return !renames(job, root) }) {
			p.pin(i, expander+" uses __FILE__ or a similar macro; -ffile-prefix-map= would leave the folder out")
		}
	}
	if slices.ContainsFunc(a.jobs, writesModuleName) {
		for _, job := range a.jobs {
			for _, input := range job.Inputs {
				p.pin(p.indexOf(input), "bitcode names its source; a relative path would leave the folder out")
			}
		}
	}
	return nil
}

// examineIncludes looks at the names of headers that macros have put together.
func (p *pinner) examineIncludes(job plan.Job, w Preprocessor) {
	if job.Tool.Name != toolchains.Clang {
		return
	}
	directives, err := w.includeDirectives(job)
	if err != nil || directives == nil {
		p.pinAll("the compiler does not show which headers the macros of " + job.Subject + " name")
	}
	for _, forced := range job.Headers.Forced { // each has a directive that clang has made up
		directives = bytes.Replace(directives, []byte(`"`+forced+`"`), nil, 1)
	}
	for i, root := range p.roots {
		if bytes.Contains(directives, []byte(root)) {
			p.pin(i, job.Subject+" includes an absolute path that leads there")
		}
	}
}

// keepsPathsInTypes reports a compiler that may apply no prefix map to the name of a type. Clang 15 does not, and 19 does.
func keepsPathsInTypes(job plan.Job) bool { return job.Tool.Major() < 19 }

// onlyMakesStrings reports a header of the system's C or C++ library that uses paths only as strings,
// as assert does. Those that are really used are in the compiler's output.
func onlyMakesStrings(path string) bool {
	name, isSystems := strings.CutPrefix(filepath.Clean(path), "/usr/include/")
	return isSystems && (name == "assert.h" || name == "stdio.h" || strings.Contains("/"+name, "/c++/"))
}

// renames reports a job whose macros call a root something else.
func renames(job plan.Job, root string) bool {
	return hasOption(job, "-ffile-prefix-map="+root+"=", "-fmacro-prefix-map="+root+"=")
}

func hasOption(job plan.Job, starts ...string) bool {
	return slices.ContainsFunc(job.Args.Strings(), func(word string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(word, start) })
	})
}

// writesModuleName reports a job that puts the name of a source where no search of bytes would find it.
// llvm-link gives its output a name of its own.
func writesModuleName(job plan.Job) bool {
	return job.Tool.Name == toolchains.Clang && !job.Reusable && len(job.Outputs) > 0 && target.FormatOf(job.Outputs[0]) == target.Bitcode
}

// examineMessages returns the messages as every machine would have them.
func (p *pinner) examineMessages(jobs []plan.Job, m runner.Messages) runner.Messages {
	const inMessages = "the compiler's messages name it"
	laysOut := func(job plan.Job) bool {
		return hasOption(job, "-fmessage-length", "-fdiagnostics-absolute-paths", "-fdiagnostics-format")
	}
	if m.Stderr != "" && slices.ContainsFunc(jobs, laysOut) {
		p.pinAll(inMessages)
	}
	m.Stderr = p.abstractMessages(m.Stderr)
	p.pinMentioned([]byte(m.Stderr+"\n"+m.Stdout), inMessages)
	return m
}
