package hostcode

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A diagnostic is one of clang's errors or warnings, or a note on one.
type diagnostic struct {
	place
	column         int
	severity, text string
	notes          []*diagnostic
	// shown is all that clang printed for it.
	shown string
	// token is where it is in the unit, or -1. IsAdded is set if that is in the text of an edit.
	token   int
	isAdded bool
	// cause is the earlier error that this one follows from, or nil.
	cause *diagnostic
}

// parseDiagnostics takes messages with or without colours and quoted lines.
func parseDiagnostics(messages string) (list []*diagnostic) {
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	start := regexp.MustCompile(`^(\S.*?):(\d+):(?:(\d+):)? (fatal error|error|warning|note): (.*)`)
	summary := regexp.MustCompile(`^(\d+ (warning|error)s? .*generated|fatal error: too many errors|tricc: )`)
	var includes string
	for line := range strings.Lines(messages) {
		plain := colours.ReplaceAllString(line, "")
		m := start.FindStringSubmatch(plain)
		if strings.HasPrefix(plain, "In file included from ") {
			includes += line
			continue
		}
		if m != nil {
			d := &diagnostic{place: place{file: m[1]}, severity: m[4], text: m[5], token: -1}
			d.line, _ = strconv.Atoi(m[2])
			d.column, _ = strconv.Atoi(m[3])
			if d.severity != "note" {
				list = append(list, d)
			} else if len(list) > 0 {
				list[len(list)-1].notes = append(list[len(list)-1].notes, d)
			}
		}
		if len(list) > 0 && !summary.MatchString(plain) {
			list[len(list)-1].shown += includes + line
		}
		includes = ""
	}
	return list
}

// isWarning is also true of one that -Werror has made an error.
func (d *diagnostic) isWarning() bool {
	return d.severity == "warning" || strings.Contains(d.text, "[-Werror")
}

func (d *diagnostic) isFailedAssertion() bool {
	return strings.HasPrefix(d.text, "static assertion failed") || strings.HasPrefix(d.text, "static_assert failed")
}

func (d *diagnostic) isUndeclared() bool {
	return strings.HasPrefix(d.text, "use of undeclared identifier")
}

// subject returns the first name that it quotes.
func (d *diagnostic) subject() string {
	_, rest, _ := strings.Cut(d.text, "'")
	return rest[:sizeOfName(rest)]
}

// trail returns it and the notes that tell how the compiler came there, from the inside out.
func (d *diagnostic) trail() []*diagnostic {
	return slices.DeleteFunc(append([]*diagnostic{d}, d.notes...), func(step *diagnostic) bool {
		first, _, _ := strings.Cut(step.text, " ")
		return step.token < 0 || step != d && !slices.Contains([]string{"in", "while", "during", "called"}, first)
	})
}

func (d *diagnostic) root() *diagnostic {
	for d.cause != nil {
		d = d.cause
	}
	return d
}

func (d *diagnostic) String() string {
	text := fmt.Sprintf("%s:%d:%d: %s: %s\n", d.file, d.line, d.column, d.severity, d.text)
	for _, note := range d.notes {
		if note.token >= 0 {
			text += note.String()
		}
	}
	return text
}
