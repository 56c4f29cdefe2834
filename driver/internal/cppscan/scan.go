// Package cppscan reads sources without preprocessing them, for what a compile may depend on besides the
// files that the compiler lists: the clock, headers that are only asked after, and files that inline
// assembly names. It errs on the side of finding too much.
package cppscan

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tricc/tricc/driver/plan"
)

// A File is a source, a header or some options.
type File struct {
	Name string
	// Text is as [logicalLines].
	Text []byte
}

// NewFile takes a file as it was saved.
func NewFile(name string, data []byte) File { return File{name, logicalLines(data)} }

// OptionsOf returns the directives that a job's options stand for.
func OptionsOf(job plan.Job) File {
	var text []byte
	words := job.Args.Strings()
	for i, word := range words {
		for _, option := range [...]string{"-D", "--define-macro"} {
			value, defines := strings.CutPrefix(word, option)
			if defines && value == "" && i+1 < len(words) {
				value = words[i+1]
			}
			if defines {
				// The empty line is for a value that ends in a backslash.
				text = fmt.Appendf(text, "#define %s\n\n", strings.Replace(strings.TrimPrefix(value, "="), "=", " ", 1))
			}
		}
	}
	return File{"an option", logicalLines(text)}
}

// clockMacros returns those whose values differ from run to run.
func clockMacros(fixedClock bool) []string {
	if fixedClock {
		return nil
	}
	return []string{"__DATE__", "__TIME__", "__TIMESTAMP__"}
}

// Check says how a file may depend on something besides the contents of files. It reads comments, strings
// and skipped lines like all else: to find too much costs only a miss.
func Check(file File, fixedClock bool) error {
	if bytes.Contains(file.Text, []byte("??/")) {
		return errors.New(file.Name + " has the trigraph ??/, which can join lines")
	}
	for _, macro := range clockMacros(fixedClock) {
		if bytes.Contains(file.Text, []byte(macro)) {
			return fmt.Errorf("%s uses %s; with clang 16 or later, SOURCE_DATE_EPOCH would fix its value", file.Name, macro)
		}
	}
	for before, after := range occurrences(file.Text, "embed") {
		if !startsName(after) && (opensDirective(before) || endsWith(before, "__has_")) {
			return errors.New(file.Name + " uses #embed or __has_embed")
		}
	}
	for before := range occurrences(file.Text, timesPragma) {
		if endsWith(before, "GCC", "clang", "*/") {
			return errors.New(file.Name + " uses #pragma dependency, which compares the times of files")
		}
	}
	return nil
}

const timesPragma = "dependency"
