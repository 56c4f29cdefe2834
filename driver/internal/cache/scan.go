package cache

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/plan"
)

// A namedText is a source, a header or some options, as [logicalLines].
type namedText struct {
	name string
	text []byte
}

// optionsOf returns the directives that a job's options stand for.
func optionsOf(job plan.Job) namedText {
	var text []byte
	for i, word := range job.Args {
		for _, option := range [...]string{"-D", "--define-macro"} {
			value, defines := strings.CutPrefix(word, option)
			if defines && value == "" && i+1 < len(job.Args) {
				value = job.Args[i+1]
			}
			if defines {
				// The empty line is for a value that ends in a backslash.
				text = fmt.Appendf(text, "#define %s\n\n", strings.Replace(strings.TrimPrefix(value, "="), "=", " ", 1))
			}
		}
	}
	return namedText{"an option", logicalLines(text)}
}

// clockMacros returns those whose values differ from run to run.
func clockMacros(fixedClock bool) []string {
	if fixedClock {
		return nil
	}
	return []string{"__DATE__", "__TIME__", "__TIMESTAMP__"}
}

// scan says how a file may depend on something that no fact can cover. It reads comments, strings
// and skipped lines like all else: to find too much costs only a miss.
func scan(file namedText, fixedClock bool) error {
	if bytes.Contains(file.text, []byte("??/")) {
		return errors.New(file.name + " has the trigraph ??/, which can join lines")
	}
	for _, macro := range clockMacros(fixedClock) {
		if bytes.Contains(file.text, []byte(macro)) {
			return fmt.Errorf("%s uses %s; with clang 16 or later, SOURCE_DATE_EPOCH would fix its value", file.name, macro)
		}
	}
	for before, after := range occurrences(file.text, "embed") {
		if !startsName(after) && (opensDirective(before) || endsWith(before, "__has_")) {
			return errors.New(file.name + " uses #embed or __has_embed")
		}
	}
	for before := range occurrences(file.text, timesPragma) {
		if endsWith(before, "GCC", "clang", "*/") {
			return errors.New(file.name + " uses #pragma dependency, which compares the times of files")
		}
	}
	return nil
}

const timesPragma = "dependency"

// CheckPlain refuses a job that has a use for the clock, the times of files, or #embed, given all that it reads.
func (w Workplace) CheckPlain(job plan.Job, contents map[string][]byte) error {
	files := []namedText{optionsOf(job)}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, namedText{name, logicalLines(contents[name])})
	}
	for _, file := range files {
		if scan(file, false) != nil {
			return fmt.Errorf("%s may use the date or time, or #embed", file.name)
		}
	}
	return w.checkNotFormed(job, hiddenNames(codeOf(files), false))
}
