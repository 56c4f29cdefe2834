package launch

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target"
)

// SPIR-V has no trap, so on an OpenCL runtime a failed assert only ends its work-item. What is built for a run prints a line first.
const printTraps = `-D__builtin_trap()=(__builtin_printf("\037trap %s:%d\n", __FILE__, __LINE__), __builtin_trap())`

var printedTrap = regexp.MustCompile("\037trap (.*):(\\d+)\n")

// mayTrap reports sources that are all in the languages which have assert and abort, and can be built for SPIR-V.
func mayTrap(languages []target.Format) bool {
	return languages != nil && !slices.ContainsFunc(languages, func(l target.Format) bool { return l != target.C && l != target.CPP })
}

// withTrap takes those lines out of a launch's output, and makes a fault of the first.
func withTrap(result runner.Result, err error) (runner.Result, error) {
	line := printedTrap.FindStringSubmatch(result.Printed)
	if line == nil {
		return result, err
	}
	result.Printed = printedTrap.ReplaceAllString(result.Printed, "")
	if seen, ok := errors.AsType[*runner.Fault](err); ok && seen.WorkItem != nil { // a simulator knows more
		return result, err
	}
	fault := &runner.Fault{Kind: runner.Trap, Detail: askSimulator}
	if filepath.Base(filepath.Dir(line[1])) != "tricc" { // abort is in a header of ours
		fault.File = line[1]
		fault.Line, _ = strconv.Atoi(line[2])
	}
	return result, fault
}
