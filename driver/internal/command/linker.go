package command

import (
	"slices"
	"strings"
)

// A linkerOption is a row of [linkerOptions].
type linkerOption struct {
	// names lack their dashes.
	names names
	// takesValue is set if one follows, after "=" or as the next word.
	takesValue bool
	// forwarded options also go to ld.lld, where that runs.
	forwarded bool
	set       func(p *parser, value string)
}

// linkerOptions are those that every target heeds, or has no need of. Build systems pass them unasked.
// Any other is for ld.lld alone.
var linkerOptions = [...]linkerOption{
	{names: names{"whole-archive"}, set: func(p *parser, _ string) { p.wholeArchive = true }},
	{names: names{"no-whole-archive"}, set: func(p *parser, _ string) { p.wholeArchive = false }},
	{names: names{"version"}, set: func(p *parser, _ string) { p.Queries = append(p.Queries, Query{Name: LinkerVersion}) }},
	{names: names{"v"}, forwarded: true, set: func(p *parser, _ string) { p.linker.showsVersion, p.NeedsLLD = true, true }},
	{names: names{"fatal-warnings"}, forwarded: true, set: func(p *parser, _ string) { p.FatalLinkerWarnings = true }},
	// ld.lld would list only a temporary file.
	{names: names{"dependency-file"}, takesValue: true, set: func(p *parser, file string) {
		p.ruleRequests, p.Dependencies.File = append(p.ruleRequests, "-MD"), file
	}},
	// The order of archives does not matter, and nothing is linked at run time.
	{names: names{"start-group", "end-group", "(", ")", "as-needed", "no-as-needed", "Bstatic", "Bdynamic", "allow-shlib-undefined",
		"export-dynamic", "enable-new-dtags", "disable-new-dtags"}},
	{names: names{"soname", "h", "rpath", "rpath-link"}, takesValue: true},
	// Every link of IR does as much.
	{names: names{"O0", "O1", "O2", "Bsymbolic", "Bsymbolic-functions"}, forwarded: true},
	{names: names{"no-undefined"}, forwarded: true, set: func(p *parser, _ string) { p.NoUndefined = true }},
	{names: names{"gc-sections"}, forwarded: true, set: func(p *parser, _ string) { p.NeedsLLD = true }},
}

// LinkerVersion is the name of the [Query] that -Wl,--version makes.
const LinkerVersion = "-Wl,--version"

// linkerState lasts from one word for the linker to the next, which may be in another option.
type linkerState struct {
	// waiting is the option whose value comes next.
	waiting      *linkerOption
	showsVersion bool
}

func (p *parser) linkerWords(o Option) {
	var kept []string
	for _, word := range o.Values {
		if p.linkerWord(word) {
			kept = append(kept, word)
		}
	}
	o.Values = kept
	p.forwarded = append(p.forwarded, forwarding{o, Linker})
}

func (p *parser) linkerWord(word string) (forward bool) {
	row, value := p.linker.waiting, word
	p.linker.waiting = nil
	if row == nil {
		name, joined, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		at := slices.IndexFunc(linkerOptions[:], func(row linkerOption) bool { return slices.Contains(row.names, name) })
		if at < 0 || !strings.HasPrefix(word, "-") {
			p.ForLLDAlone, p.NeedsLLD = true, true
			return true
		}
		row, value = &linkerOptions[at], joined
		if row.takesValue && !hasValue {
			p.linker.waiting = row
			return false
		}
	}
	if row.set != nil {
		row.set(p, value)
	}
	return row.forwarded
}

func (p *parser) finishLinker() {
	if p.linker.showsVersion && p.Inputs == nil {
		p.Queries = append(p.Queries, Query{Name: LinkerVersion})
	}
}

// useLinker takes -fuse-ld=.
func (p *parser) useLinker(o Option) {
	if o.Value() == "lld" {
		p.NeedsLLD = true
	} else {
		p.warnUnused(o, "only tricc and ld.lld link GPU code")
	}
}
