package driver

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// A Result tells what a build did, also if it failed.
type Result struct {
	// Outputs are the files that were written, as the request named them.
	Outputs []string
	// Messages are all that was written to Stderr.
	Messages string
	// Diagnostics are those among the messages, and then those of the error.
	Diagnostics []Diagnostic
}

// A Diagnostic is one message of tricc or of a tool.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	// File, Line and Column are where a compiler has placed it, as far as it has. They count from 1.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// Severity is how grave a diagnostic is.
type Severity string

// The severities. A note adds to the diagnostic before it, or tells of a choice that tricc made.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Remark  Severity = "remark"
	Note    Severity = "note"
)

// Diagnose returns a diagnostic for each of the errors that a driver has joined, but none for one
// that only points to a tool's own messages.
func Diagnose(err error) (list []Diagnostic) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			list = append(list, Diagnose(each)...)
		}
	} else if err != nil && !errors.Is(err, ErrDiagnosed) {
		list = append(list, Diagnostic{Severity: Error, Message: err.Error()})
	}
	return list
}

// parseDiagnostics reads the form that clang, LLVM's tools, glslc and tricc share.
func parseDiagnostics(messages string) (list []Diagnostic) {
	if messages == "" {
		return nil
	}
	// A line of the source has a caret below it, and may say anything.
	messages = regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(messages, "")
	messages = regexp.MustCompile(`(?m)^.*\n[ |~]*\^[ ~]*$`).ReplaceAllString(messages, "")
	form := regexp.MustCompile(`(?m)^(?:(.+?):(\d+)(?::(\d+))?: |\S+: )??(?:fatal )?(error|warning|remark|note): (.*)$`)
	for _, m := range form.FindAllStringSubmatch(messages, -1) {
		line, _ := strconv.Atoi(m[2])
		column, _ := strconv.Atoi(m[3])
		list = append(list, Diagnostic{Severity(m[4]), m[1], line, column, strings.TrimSpace(m[5])})
	}
	return list
}
