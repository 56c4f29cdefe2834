package sanitizer

import (
	"path"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Trace is an instruction's line, and then those of the calls that led to it. A line that the optimiser has lost is 0.
type Trace []runner.Location

// IsKnown reports whether it has any line of the user's.
func (t Trace) IsKnown() bool { return len(t.shown()) > 0 }

// shown leaves out the lines that are lost or that are in no file of the user's, and a recursion's repeats.
func (t Trace) shown() (lines Trace) {
	const builtIn, most = "/tricc-built-in/", 8
	for _, l := range t {
		if l.File = path.Clean(l.File); l.Line > 0 && !strings.HasPrefix(l.File, builtIn) && !slices.Contains(lines, l) {
			lines = append(lines, l)
		}
	}
	return lines[:min(len(lines), most)]
}

func (t Trace) String() string {
	var lines []string
	for _, l := range t.shown() {
		lines = append(lines, l.String())
	}
	return strings.Join(lines, " from ")
}

func (t Trace) prefix() string {
	if lines := t.shown(); len(lines) > 0 {
		return lines[0].String() + ": "
	}
	return ""
}

// SourceName is what the source calls a symbol, without the function that a variable belongs to.
func SourceName(symbol string) string {
	name := demangle.Filter(symbol, demangle.NoParams)
	if strings.HasPrefix(symbol, "_ZZ") {
		return name[strings.LastIndexByte(name, ':')+1:]
	}
	// OpenCL's are "kernel.name", which PTX spells "kernel_$_name".
	if function, variable, _ := strings.Cut(strings.ReplaceAll(name, "_$_", "."), "."); function != "" && variable != "" {
		return variable
	}
	return name
}
