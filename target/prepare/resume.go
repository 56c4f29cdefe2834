package prepare

import (
	"errors"
	"strings"
)

// Resume cures the faults of AMD's code generator, which was paused just before it structurizes
// branches and selects instructions. Any earlier, LLVM would undo the cures. It takes the machine IR
// that the pause left, and returns IR to go on with.
func Resume(machineIR string, o Options) (string, error) {
	// The IR is the first document of a YAML file. Its indentation does no harm.
	document, begun := strings.CutPrefix(machineIR, "--- |\n")
	document, _, ended := strings.Cut(document, "\n...\n")
	if !begun || !ended {
		return "", errors.New("the machine IR that the compiler wrote is not whole; is the disk full?")
	}
	return runPasses(document, o, beforeSelection())
}
