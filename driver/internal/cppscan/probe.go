package cppscan

import (
	"bytes"
	"fmt"
	"slices"
)

const hasInclude = "__has_include"

// A Prober finds the headers that the files of one compilation ask after with __has_include. The
// C++ libraries do so within macros, whose meaning depends on the other files.
type Prober struct {
	// Files are those that have been added.
	Files []File
	// wrappers are the macros that only pass their argument on to __has_include.
	wrappers []string
	// expanded are the operands in which the preprocessor would replace any word that is a macro.
	expanded []File
}

// Add reads one more file, and returns the headers that are newly asked after.
func (p *Prober) Add(file File) (probes []string, err error) {
	known := len(p.wrappers)
	p.Files = append(p.Files, file)
	search := func(file File, macro string) {
		for text := range LinesWith(file.Text, macro) {
			if err == nil {
				probes, err = p.search(probes, File{file.Name, text}, macro)
			}
		}
	}
	for _, macro := range append([]string{hasInclude}, p.wrappers...) {
		search(file, macro)
	}
	for i := known; i < len(p.wrappers); i++ {
		for _, file := range p.Files {
			search(file, p.wrappers[i])
		}
	}
	return probes, err
}

// Operators returns the names that ask after a header.
func (p *Prober) Operators() []string {
	return append([]string{hasInclude, hasInclude + "_next"}, p.wrappers...)
}

// search reads one line.
func (p *Prober) search(probes []string, line File, macro string) ([]string, error) {
	d := readDirective(line.Text)
	depth, counted := 0, 0
	for before, after := range occurrences(line.Text, macro) {
		depth += bytes.Count(before[counted:], []byte("(")) - bytes.Count(before[counted:], []byte(")"))
		counted = len(before)
		if macro == hasInclude {
			after = bytes.TrimPrefix(after, []byte("_next"))
		}
		switch spelling, angled := operand(after); {
		case spelling != "":
			probes = append(probes, spelling)
			inDefinition := d.mayDefine(before)
			if angled && inDefinition && !d.isObjectLike() {
				return nil, errByMacro(line.Name)
			}
			// Parentheses may be those of a macro, which expands its arguments.
			if angled && (inDefinition || depth > 0 || macro != hasInclude) {
				p.expanded = append(p.expanded, File{line.Name, []byte(spelling)})
			}
		case startsName(after), endsName(before), d.namesOnly(before):
		case d.passesOn(before, after):
			if !slices.Contains(p.wrappers, d.macro) {
				p.wrappers = append(p.wrappers, d.macro)
			}
		default:
			return nil, errByMacro(line.Name)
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

// Check refuses, once all files have been read, an operand that may not have been left as it was spelt.
func (p *Prober) Check() error {
	if p.expanded == nil {
		return nil
	}
	// The other predefined macros start with an underscore.
	macros, hidden := map[string]bool{"linux": true, "unix": true, "i386": true}, false
	for _, file := range p.Files {
		for before, after := range occurrences(file.Text, "define") {
			if !opensDirective(before) {
				continue
			}
			after = skipBlanks(after)
			name, _ := cutName(after)
			macros[name], hidden = true, hidden || bytes.HasPrefix(after, []byte("/*"))
		}
	}
	for _, operand := range p.expanded {
		if hidden || slices.ContainsFunc(wordsIn(operand.Text), func(word string) bool { return macros[word] || word[0] == '_' }) {
			return errByMacro(operand.Name)
		}
	}
	return nil
}
