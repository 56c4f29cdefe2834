package command

// This file has the rows' set functions that are too long for the table, in its order.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
)

func (p *parser) input(o Option) {
	in := Input{Path: o.Value(), Language: p.language, WholeArchive: p.wholeArchive}
	if isDialect(target.FormatOf(in.Path), in.Language) {
		p.baseLanguages, in.Language = append(p.baseLanguages, in.Language), ""
	}
	p.Inputs = append(p.Inputs, in)
}

// isDialect reports a language that extends another. CMake knows only C and C++, and passes -x c for
// any file that it is told to compile as C, so the extension then says more.
func isDialect(dialect, of target.Format) bool {
	switch dialect {
	case target.OpenCLC:
		return of == target.C
	case target.OpenCLCPP, target.CUDA, target.HIP:
		return of == target.CPP
	}
	return false
}

func (p *parser) setLanguage(o Option) {
	named, err := language.Named(o.Value())
	p.language, p.err = named.Format, err
}

// specConstant takes "ID=VALUE". Only the constant's type can tell whether the value is good.
func (p *parser) specConstant(o Option) {
	number, value, ok := strings.Cut(o.Value(), "=")
	id, err := strconv.ParseUint(number, 10, 32)
	if !ok || err != nil {
		p.fail("--spec-const= takes a constant's number and its value, as in --spec-const=7=-47, not %q", o.Value())
	}
	if p.SpecConstants == nil {
		p.SpecConstants = map[uint32]string{}
	}
	p.SpecConstants[uint32(id)] = value
}

func (p *parser) codeObjectVersion(o Option) {
	version, err := strconv.Atoi(o.Value())
	if err != nil {
		p.fail("-mcode-object-version= takes a number, not %q", o.Value())
	}
	p.Toolchain.CodeObjectVersion = version
}

// ptxVersion takes "+ptx70" for 7.0.
func (p *parser) ptxVersion(o Option) {
	digits, ok := strings.CutPrefix(o.Value(), "+ptx")
	minor := len(digits) - 1
	if !ok || minor < 1 || p.Toolchain.PTXVersion.UnmarshalText([]byte(digits[:minor]+"."+digits[minor:])) != nil {
		p.fail("--cuda-feature= takes a PTX version such as +ptx70, not %q", o.Value())
	}
}

func (p *parser) dropArchs(o Option) {
	p.Offload.Archs = slices.DeleteFunc(p.Offload.Archs, func(arch string) bool { return o.Value() == "all" || slices.Contains(o.Values, arch) })
}

func (p *parser) artifact(o Option) {
	p.Artifact = o.Value()
	p.stopAt(Object)
}

func (p *parser) outputName(o Option) string {
	if o.Value() == "" {
		p.fail("%s needs a file name, or - for the standard output", o.Name)
	}
	return o.Value()
}

func (p *parser) parallel(o Option) {
	p.Parallel, p.err = strconv.Atoi(o.Value())
	if p.err != nil || p.Parallel < 1 {
		p.fail("-j takes the number of jobs to run at once, not %q; without it, there is one for each core", o.Value())
	}
}

func (p *parser) skipErratum(o Option) {
	id, err := errata.Parse(o.Value())
	p.Toolchain.NoWorkarounds, p.err = append(p.Toolchain.NoWorkarounds, id), err
}

func (p *parser) reproducer(o Option) {
	p.Reproducer = o.Value()
	if !strings.HasSuffix(p.Reproducer, ".tar") {
		p.fail("--reproduce= takes the name of a .tar file to write, not %q", p.Reproducer)
	}
}

func (p *parser) library(o Option) {
	if slices.Contains([]string{"cuda", "cudart", "cudart_static", "amdhip64"}, o.Value()) {
		p.fail("-l%s is a library for host code, but %s", o.Value(), OnlyDeviceCode)
	}
	p.Inputs = append(p.Inputs, Input{Library: o.Value(), WholeArchive: p.wholeArchive})
}

// instantiate keeps the value to one expression, as it becomes a part of a source.
func (p *parser) instantiate(o Option) {
	name := strings.TrimSpace(o.Value())
	if name != "" && (!strings.Contains(name, "<") || strings.ContainsAny(name, "\r\n;#\\") || strings.Contains(name, "//") || strings.Contains(name, "/*")) {
		p.fail("--instantiate= takes a kernel's name with its template arguments, as in 'fill<float, 4>', not %q", o.Value())
	}
	p.Instances = append(p.Instances, name)
}

func (p *parser) maxRegisters(o Option) {
	p.MaxRegisters, p.err = strconv.Atoi(o.Value())
	if p.err != nil || p.MaxRegisters < 0 {
		p.fail("%s takes a number of registers, or 0 for no limit, not %q", o.Name, o.Value())
	}
}

func (p *parser) entryPoint(o Option) {
	p.EntryPoint = o.Value()
	if strings.IndexAny(p.EntryPoint, "_"+letters) != 0 || strings.Trim(p.EntryPoint, "_0123456789"+letters) != "" {
		p.fail("%s takes the name of a function, not %q", o.Name, p.EntryPoint)
	}
}

func (p *parser) wantRule(o Option) { p.ruleRequests = append(p.ruleRequests, o.Name) }

func (p *parser) ruleTarget(o Option) {
	p.Dependencies.Targets = append(p.Dependencies.Targets, depfile.Target{Name: depfile.Word(o.Value()), Verbatim: o.Name == "-MT"})
}

func (p *parser) query(o Option) { p.Queries = append(p.Queries, Query{o.Name, o.Value()}) }

func (p *parser) standard(o Option) {
	if isStandardOf(o.Value(), target.OpenCLC) {
		p.Standard = o.Value()
	}
}

func (p *parser) quiet(Option) { p.Quiet = true }

func (p *parser) warning(o Option) {
	p.Quiet = p.Quiet || o.Value() == "no-unused-command-line-argument"
	if o.Value() == "error=unused-command-line-argument" || o.Value() == "no-error=unused-command-line-argument" {
		p.refusesUnused = o.Value()[0] == 'e'
	}
}
