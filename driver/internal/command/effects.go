package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/plan"
)

// Effects are what the forwarded options make the tools read and write, besides their inputs and outputs.
type Effects struct {
	// Unknown is the first option that may read or write a file of its own, or "".
	Unknown string
	// Named are the parts of all such options that may be the paths of files to read, and Written
	// those that are known to be the paths of files to write.
	Named, Written []string
	// MayListHeaders is set if one of them may ask clang for a depfile.
	MayListHeaders bool
	// UsesDir is set if the name of the working folder may be in an output or a message.
	UsesDir bool
	// HeaderFolders are searched for headers, and ForcedHeaders are read before the source.
	HeaderFolders, ForcedHeaders []string
}

func (p *parser) finishEffects() {
	e := &p.Effects
	var unknown [][]string
	for _, f := range p.forwarded {
		switch {
		case f.to&clang == 0:
		case !f.is(pure):
			unknown = append(unknown, f.Raw)
		case f.spec.role == plan.SearchDir:
			e.HeaderFolders = append(e.HeaderFolders, f.Value())
		case f.spec.role == plan.SearchedFile:
			e.ForcedHeaders = append(e.ForcedHeaders, f.Value())
		}
		// A remark needs the same record of places as a debugger.
		debugs := f.Group == args.Debug && f.Name != "-g0" || strings.HasPrefix(f.Name, "-R")
		e.UsesDir = e.UsesDir || debugs && !p.namesDebugDir
	}
	for _, word := range p.Args(Linker) {
		if toolFlags(Linker, word.Value)&pure == 0 {
			unknown = append(unknown, []string{"-Wl," + word.Value})
		}
	}
	for _, word := range p.Args(Ptxas) {
		if toolFlags(Ptxas, word.Value)&pure == 0 {
			unknown = append(unknown, []string{"-Xcuda-ptxas", word.Value})
		}
	}
	for _, option := range unknown {
		e.Unknown = cmp.Or(e.Unknown, strings.Join(option, " "))
	}
	e.guessFiles(slices.Concat(unknown...))
}

// guessFiles looks for paths in the options that the table does not mark as pure, so that no output replaces one.
func (e *Effects) guessFiles(words []string) {
	var previous string
	for _, word := range words {
		mentions := func(sign string) bool { return strings.Contains(word, sign) }
		e.MayListHeaders = e.MayListHeaders || slices.ContainsFunc([]string{"-M", "depend", "@", "config"}, mentions)
		for _, part := range strings.FieldsFunc(word, func(c rune) bool { return c == '=' || c == ',' || c == '@' }) {
			switch {
			case strings.HasPrefix(part, "-X"), part == "-Wl":
				continue
			case slices.Contains(writingOptions, previous) && !strings.HasPrefix(part, "-"):
				e.Written = append(e.Written, part)
			case slices.Contains(namingOptions, previous):
			case strings.ContainsAny(part, "./"), strings.HasSuffix(word, "@"+part):
				e.Named = append(e.Named, part)
			}
			previous = strings.TrimLeft(part, "-")
		}
	}
}
