package hostcode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
)

// mostRounds bounds the runs of the compiler. Each follows one step further what depends on an error.
const mostRounds = 24

// compile cuts until clang has no more errors, and returns what is to be shown.
func (r *retry) compile(p *pruner) (string, error) {
	output := r.scratch(".ll")
	if !slices.Contains(r.Args.Strings(), "-fsyntax-only") {
		output = r.Outputs[0]
	}
	f := findings{map[int]*diagnostic{}, map[int]bool{}, len(r.headers) > 0}
	if r.hasUnnamed {
		p = p.sparing()
	}
	text := p.render()
	var warnings []*diagnostic
	for round := 1; ; round++ {
		found, err := r.compileText(p, text, output, 1, round == 1)
		if err != nil && (found == nil || !errors.Is(err, runner.ErrDiagnosed)) {
			return "", errors.Join(errBeyondHelp, err)
		}
		errs := slices.DeleteFunc(slices.Clone(found), (*diagnostic).isWarning)
		warnings = append(warnings, slices.DeleteFunc(found, func(d *diagnostic) bool { return !d.isWarning() || !r.isOnDevice(d) })...)
		if err == nil {
			break
		}
		var onDevice []*diagnostic
		mayFollow := false // an error in device code, from one that is yet to be repaired
		for _, d := range errs {
			if r.isOnDevice(d) {
				onDevice = append(onDevice, d)
			} else if owner := r.declarationAt(r.note(d, f)); owner != nil {
				mayFollow = mayFollow || !r.isHostFunction(owner) && p.needed.hasAny(r.namesOf(owner))
			}
		}
		previous, spares := text.text, p.spares
		p = prune(r.unit, f)
		text = p.render()
		// What cannot be spared gives way to the full cut, which still keeps all that is named.
		if spares && round < mostRounds/2 {
			spared := p.sparing()
			if less := spared.render(); less.text != previous {
				p, text = spared, less
			}
		}
		switch isStuck := text.text == previous || round == mostRounds; {
		case onDevice != nil && (isStuck || !mayFollow):
			return r.refuse(slices.DeleteFunc(errs, func(d *diagnostic) bool { return !r.isOnDevice(d) && (!isStuck || !mayFollow) }))
		case len(errs) > 0 && isStuck:
			return r.refuse(errs)
		}
	}
	if causes, err := r.leaks(p, text, output); err != nil || causes != nil {
		shown, refusal := r.refuse(causes)
		return shown, cmp.Or(err, refusal)
	}
	return r.warn(warnings)
}

// compileText compiles a rendering in the source's place, with a size for what is unknown.
func (r *retry) compileText(p *pruner, text rendering, output string, size int, warns bool) ([]*diagnostic, error) {
	source := r.scratch(".ii")
	if err := r.write(source, text.text); err != nil {
		return nil, err
	}
	options := plan.Literals(fmt.Sprintf("-D%s=%d", unknownSize, size), "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
		"-ferror-limit=0", "-Wno-fatal-errors", "-ftemplate-backtrace-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics", "-fshow-column",
		"-fshow-source-location", "-fdiagnostics-show-option", "-fdiagnostics-format=clang", "-fmessage-length=0", "-Xclang", "-fno-diagnostics-use-presumed-location",
	).AddPath(plan.OutputFile, "-o", output)
	if !warns {
		options = options.Add("-w")
	}
	if r.Headers != nil && r.Headers.Graph != "" {
		options = options.AddPath(plan.OutputFile, "-Xclang", "-dependency-dot", "-Xclang", r.scratch(".dot"))
	}
	stdin := source
	args := withoutForcedHeaders(r.without("-fsyntax-only", "-H"))
	switch {
	case r.Stdin != "":
	case strings.Contains(r.Inputs[0], ";"): // which -remap-file cannot name
		args = slices.DeleteFunc(args, func(word plan.Word) bool { return word.String() == r.Inputs[0] }).Add("-")
	default: // so the module and its debug information still name the source
		stdin, options = "", append(options.Add("-Xclang", "-remap-file", "-Xclang"), plan.Word{Prefix: r.Inputs[0] + ";", Value: source, Role: plan.InputFile})
	}
	messages, err := r.clang(stdin, args, r.listTo(r.scratch(".unused.d")), options)
	found := parseDiagnostics(messages)
	for _, d := range found {
		for _, part := range append([]*diagnostic{d}, d.notes...) {
			if part.token, part.isAdded = text.tokenAt(part.line, part.column); part.token >= 0 {
				part.place, part.column = r.placeOf(part.token), r.columnOf(part.token)
				if part.isAdded || p.prefixes[part.token] != "" {
					d.cause = cmp.Or(d.cause, p.causeAt(part.token))
				}
			}
		}
	}
	return found, err
}

func (u *unit) columnOf(i int) int {
	start := int(u.tokens[i].start)
	return start - u.lines[u.lineAt(start)] + 1
}

// causeAt returns the error behind the edit of a token, or nil.
func (p *pruner) causeAt(i int) *diagnostic {
	for i > 0 && p.causes[i] == nil && p.dropped[i] && p.prefixes[i] == "" {
		i--
	}
	return p.causes[i]
}

func withoutForcedHeaders(args plan.Words) (kept plan.Words) {
	for i := 0; i < len(args); i++ {
		switch word := args[i]; {
		case word.Value == "-include", i+1 < len(args) && args[i+1].Role == plan.SearchedFile && args[i+1].Prefix == "":
			i++
		case word.Role != plan.SearchedFile:
			kept = append(kept, word)
		}
	}
	return kept
}

// isOnDevice reports a diagnostic about device code, or about what that has instantiated or called.
func (r *retry) isOnDevice(d *diagnostic) bool {
	return slices.ContainsFunc(d.trail(), func(step *diagnostic) bool { return r.onDevice[step.token] })
}

// note lays an error at the door of the user's nearest function, since what that asked for may serve others well.
// It returns the token, or -1.
func (r *retry) note(d *diagnostic, f findings) int {
	trail := d.trail()
	if len(trail) == 0 {
		return -1
	}
	isUsers := func(step *diagnostic) bool { return !r.isSystem(step.token) }
	n := slices.IndexFunc(trail, func(step *diagnostic) bool {
		owner := r.declarationAt(step.token)
		return isUsers(step) && owner != nil && r.isHostFunction(owner)
	})
	if n < 0 {
		n = max(0, slices.IndexFunc(trail, isUsers))
	}
	if at := trail[n]; at.isAdded {
		f.rejected[at.token] = true
	} else if f.faults[at.token] == nil {
		f.faults[at.token] = d
	}
	return trail[n].token
}

// leaks returns the errors whose repair shows in device code. A class that has lost its layout does not
// if the code is the same for two layouts.
func (r *retry) leaks(p *pruner, text rendering, output string) ([]*diagnostic, error) {
	code, _ := r.read(output)
	suspects := p.reshaped
	if strings.Contains(code, unknownName) {
		for i := range r.tokens {
			if cause := p.causes[i]; cause != nil && strings.Contains(p.prefixes[i], unknownName) && r.declarationAt(i) != nil && r.needs(p, r.declarationAt(i)) {
				suspects = append(suspects, cause)
			}
		}
		if suspects == nil {
			return nil, errBeyondHelp
		}
	} else if suspects != nil {
		const otherSize = 256
		_, err := r.compileText(p, text, r.scratch(".other.ll"), otherSize, false)
		if err != nil && !errors.Is(err, runner.ErrDiagnosed) {
			return nil, err
		}
		if other, _ := r.read(r.scratch(".other.ll")); err == nil && other == code {
			return nil, nil
		}
	}
	named := slices.DeleteFunc(slices.Clone(suspects), func(d *diagnostic) bool {
		member := r.declarationAt(max(0, d.token))
		return member == nil || member.parent == nil || !strings.Contains(code, r.at(member.parent.tag))
	})
	if len(named) > 0 {
		return named, nil
	}
	return suspects, nil
}

func (r *retry) needs(p *pruner, d *declaration) bool {
	return p.isRoot(d) || p.needed.hasAny(r.namesOf(d))
}

// original returns the diagnostics of the source itself, which have its own text, columns and macros.
func (r *retry) original() []*diagnostic {
	messages := r.first
	if strings.Contains(messages, "fatal error: ") {
		messages, _ = r.clang(r.Stdin, r.Args, r.lenient, r.listTo(r.scratch(".unused.d")), plan.Literals("-fsyntax-only", "-ferror-limit=0", "-Wno-fatal-errors"))
	}
	return parseDiagnostics(messages)
}

// counterpart takes from some diagnostics the one that says the same. A macro's arguments may be on later lines.
func counterpart(d *diagnostic, among *[]*diagnostic) *diagnostic {
	const longestCall = 20
	best := -1
	for n, other := range *among {
		if other.file == d.file && d.line <= other.line && other.line < d.line+longestCall && strings.HasPrefix(other.text, d.text) && best < 0 {
			best = n
		}
	}
	if best < 0 {
		best = slices.IndexFunc(*among, func(other *diagnostic) bool {
			return other.place == d.place && other.severity == d.severity && !d.isWarning()
		})
	}
	if best < 0 {
		return nil
	}
	found := (*among)[best]
	*among = slices.Delete(*among, best, best+1)
	return found
}

// refuse shows the errors that some others follow from.
func (r *retry) refuse(errs []*diagnostic) (string, error) {
	const mostShown = 20
	originals := r.original()
	if len(r.headers) == 0 && !slices.ContainsFunc(errs, func(d *diagnostic) bool { return d.cause != nil }) {
		rest := slices.Clone(originals)
		for _, d := range errs {
			counterpart(d, &rest)
		}
		if !slices.ContainsFunc(rest, func(d *diagnostic) bool { return d.severity != "warning" }) {
			return "", errBeyondHelp
		}
	}
	var shown strings.Builder
	var roots []*diagnostic
	for _, d := range errs {
		root := d.root()
		explains := func(other *diagnostic) bool {
			return other.root().token != other.token && (other.place == root.place && root.token == d.token || strings.Contains(root.shown, unknownName))
		}
		if slices.Contains(roots, root) || len(roots) == mostShown || slices.ContainsFunc(errs, explains) {
			continue
		}
		roots = append(roots, root)
		if same := counterpart(root, &originals); same != nil {
			shown.WriteString(same.shown)
		} else {
			shown.WriteString(root.String())
		}
		if d.token != root.token {
			fmt.Fprintf(&shown, "%s:%d: note: device code depends on that here\n", d.file, d.line)
		}
		if h := r.headerOf(root); h != nil {
			return r.notFound(*h, "it may declare "+root.subject()+", which device code depends on") + shown.String(), runner.ErrDiagnosed
		}
	}
	return shown.String(), runner.ErrDiagnosed
}

// headerOf returns an absent header that may declare the name in an error, or nil.
func (r *retry) headerOf(d *diagnostic) (found *absentHeader) {
	if !startsWithAny(strings.ReplaceAll(d.text, " ", "-"), "use-of-undeclared unknown-type no-") || d.token < 0 {
		return nil
	}
	for i, h := range r.headers {
		switch name := d.subject(); {
		case h.next > d.token:
		case h.library != nil && (startsWithAny(name, h.library.names) || startsWithAny(name, strings.ReplaceAll(h.library.names, "_", ""))):
			return &r.headers[i]
		case h.library == nil && found == nil:
			found = &r.headers[i]
		}
	}
	return found
}

// warn shows those warnings that the source itself has too. Others come of expanding its macros.
func (r *retry) warn(warnings []*diagnostic) (shown string, err error) {
	if len(warnings) == 0 {
		return "", nil
	}
	originals := r.original()
	for _, d := range warnings {
		if same := counterpart(d, &originals); same != nil {
			if shown += same.shown; same.severity != "warning" {
				err = runner.ErrDiagnosed
			}
		}
	}
	return shown, err
}
