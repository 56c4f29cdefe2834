package cache

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// preludeOptions are the arguments of a job, less those that are its source's own business.
type preludeOptions struct {
	// args read an empty source.
	args plan.Words
	// macros has, for each of args, the macro that it sets if a prelude that never names that can do without it, or else "".
	macros []string
	// own are the user's folders of headers, and system the rest.
	own, system []string
}

// sameWithHeader matches the options that give the same result with a precompiled header. Not among them are those
// that print what is read, full debug information, which would lack the prelude's using-declarations, and -imacros, which comes first.
var sameWithHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-[DUOWQfm].*|-(std=|pedantic|gline-|no|-no-|-cuda-|-gpu-|-hip-|-offload-|-target=).*|-(w|g0|S|x|o|MD|MMD|MT|Xclang|isystem|include)` +
		`|-(emit-llvm|disable-llvm-passes|target-feature|dependency-file|dependency-dot|ivfsoverlay)|[^-@].*)$`)
})

// splitOptions reports false unless a job compiles a source after the prelude, in a way that a precompiled one is known not to change.
func splitOptions(job plan.Job) (o preludeOptions, ok bool) {
	if !job.HasHostCode || job.Headers == nil || job.Opaque != "" || job.Stdin != "" || !filepath.IsAbs(job.Tool.Path) || !xslices.All(job.Outputs, place.IsScratch) ||
		!slices.Contains(job.Args, plan.Word{Value: headers.Prelude}) || !slices.Contains(job.Args, plan.Word{Value: "-emit-llvm"}) {
		return o, false
	}
	times := map[string]int{}
	for rest := job.Args; len(rest) > 0; {
		words, macro := rest[:1], ""
		if len(rest) > 1 && slices.Contains([]string{"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-Xclang"}, rest[0].String()) {
			words = rest[:2]
		}
		rest = rest[len(words):]
		text, last := strings.Join(words.Strings(), ""), words[len(words)-1]
		switch {
		case last.Role == plan.SearchDir && words[0].Value != "-Xclang":
			o.own = append(o.own, last.Value)
			continue
		case last.Role == plan.SearchedFile && strings.HasPrefix(text, "-include"):
			continue
		case last.Role == plan.InputFile && text == job.Inputs[0]:
			words = plan.Literals("-")
		case strings.HasPrefix(text, "-D"), strings.HasPrefix(text, "-U"):
			macro = freeMacro(text[:2], text[2:], times)
		case last.Role == plan.PrefixMap, len(words) == 1 && place.IsScratch(text), last.Role == plan.OutputFile && place.IsScratch(last.Value):
		case last.Role != plan.Literal, !xslices.All(words.Strings(), sameWithHeader().MatchString),
			strings.HasPrefix(text, "-Xclang-D"), strings.HasPrefix(text, "-Xclang-U"), strings.HasSuffix(text, "system-headers"),
			text == "-fdebug-macro": // which would lack the prelude's
			return o, false
		}
		o.args, o.macros = append(o.args, words...), append(o.macros, slices.Repeat([]string{macro}, len(words))...)
	}
	for i, macro := range o.macros {
		if times[macro] > 1 { // with a header, clang would take the last, and not warn
			o.macros[i] = ""
		}
	}
	n := min(len(o.own), len(job.Headers.Folders))
	o.system = job.Headers.Folders[n:]
	return o, slices.Equal(o.own, job.Headers.Folders[:n])
}

// freeMacro counts the macro in a -D or -U, and returns it if it is plain and no reserved name, which headers paste together unseen.
func freeMacro(option, definition string, times map[string]int) string {
	end := strings.IndexFunc(definition+"=", isNoPartOfName)
	name, rest := definition[:end], definition[end:]
	times[name]++
	if name == "" || name[0] == '_' || rest != "" && option+rest[:1] != "-D=" || strings.ContainsAny(rest, "\\\r\n") || strings.Contains(rest, "/*") {
		return ""
	}
	return name
}

func isNoPartOfName(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}

// needed returns the arguments that a header is made with.
func (o preludeOptions) needed() (args plan.Words) {
	for i, word := range o.args {
		if o.macros[i] == "" {
			args = append(args, word)
		}
	}
	return args
}

// need adds to those the macros among some names, and reports whether there were any.
func (o preludeOptions) need(names string) (more bool) {
	for i, macro := range o.macros {
		if macro != "" && strings.Contains(names, " "+macro+" ") {
			o.macros[i], more = "", true
		}
	}
	return more
}
