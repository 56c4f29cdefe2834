package cache

import (
	"bytes"
	"fmt"
	"slices"
)

const hasInclude = "__has_include"

// A prober finds the headers that the files of one compilation ask after with __has_include. The
// C++ libraries do so within macros, whose meaning depends on the other files.
type prober struct {
	files []namedText
	// wrappers are the macros that only pass their argument on to __has_include.
	wrappers []string
	// expanded are the operands in which the preprocessor would replace any word that is a macro.
	expanded []namedText
}

// add reads one more file, and returns the headers that are newly asked after.
func (p *prober) add(file namedText) (probes []string, err error) {
	known := len(p.wrappers)
	p.files = append(p.files, file)
	search := func(file namedText, macro string) {
		for text := range linesWith(file.text, macro) {
			if err == nil {
				probes, err = p.search(probes, namedText{file.name, text}, macro)
			}
		}
	}
	for _, macro := range append([]string{hasInclude}, p.wrappers...) {
		search(file, macro)
	}
	for i := known; i < len(p.wrappers); i++ {
		for _, file := range p.files {
			search(file, p.wrappers[i])
		}
	}
	return probes, err
}

// operators returns the names that ask after a header.
func (p *prober) operators() []string {
	return append([]string{hasInclude, hasInclude + "_next"}, p.wrappers...)
}

// search reads one line.
func (p *prober) search(probes []string, line namedText, macro string) ([]string, error) {
	d := readDirective(line.text)
	depth, counted := 0, 0
	for before, after := range occurrences(line.text, macro) {
		depth += bytes.Count(before[counted:], []byte("(")) - bytes.Count(before[counted:], []byte(")"))
		if counted = len(before); macro == hasInclude {
			after = bytes.TrimPrefix(after, []byte("_next"))
		}
		switch spelling, angled := operand(after); {
		case spelling != "":
			probes = append(probes, spelling)
			inDefinition := d.mayDefine(before)
			if angled && inDefinition && !d.isObjectLike() {
				return nil, errByMacro(line.name)
			}
			// Parentheses may be those of a macro, which expands its arguments.
			if angled && (inDefinition || depth > 0 || macro != hasInclude) {
				p.expanded = append(p.expanded, namedText{line.name, []byte(spelling)})
			}
		case startsName(after), endsName(before), d.namesOnly(before):
		case d.passesOn(before, after):
			if !slices.Contains(p.wrappers, d.macro) {
				p.wrappers = append(p.wrappers, d.macro)
			}
		default:
			return nil, errByMacro(line.name)
		}
	}
	return probes, nil
}

func errByMacro(name string) error {
	return fmt.Errorf("%s uses %s by way of a macro", name, hasInclude)
}

// operand returns the name in ("name") or (<name>) at the start of a text, or "".
func operand(text []byte) (spelling string, angled bool) {
	text, opened := bytes.CutPrefix(skipBlanks(text), []byte{'('})
	if !opened {
		return "", false
	}
	return headerName(text)
}

// headerName is [operand] without the parenthesis.
func headerName(text []byte) (spelling string, angled bool) {
	const longestPath = 4096
	for _, marks := range [...]string{`""`, "<>"} {
		if rest, starts := bytes.CutPrefix(skipBlanks(text), []byte(marks[:1])); starts {
			if name, _, ends := bytes.Cut(rest[:min(len(rest), longestPath)], []byte(marks[1:])); ends {
				return string(name), marks == "<>"
			}
		}
	}
	return "", false
}

// check refuses, once all files have been read, an operand that may not have been left as it was spelt.
func (p *prober) check() error {
	if p.expanded == nil {
		return nil
	}
	// The other predefined macros start with an underscore.
	macros, hidden := map[string]bool{"linux": true, "unix": true, "i386": true}, false
	for _, file := range p.files {
		for before, after := range occurrences(file.text, "define") {
			if !opensDirective(before) {
				continue
			}
			after = skipBlanks(after)
			name, _ := cutName(after)
			macros[name], hidden = true, hidden || bytes.HasPrefix(after, []byte("/*"))
		}
	}
	for _, operand := range p.expanded {
		if hidden || slices.ContainsFunc(wordsIn(operand.text), func(word string) bool { return macros[word] || word[0] == '_' }) {
			return errByMacro(operand.name)
		}
	}
	return nil
}
