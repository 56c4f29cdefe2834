package prepare

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Resume cures the faults of a code generator that was paused just before it structurizes branches
// or selects instructions. Any earlier, LLVM would undo the cures. It takes the machine IR that the
// pause left, and returns IR to go on with.
func Resume(machineIR string, o Options) (string, error) {
	// The IR is the first document of a YAML file. Its indentation does no harm.
	document, begun := strings.CutPrefix(machineIR, "--- |\n")
	document, _, ended := strings.Cut(document, "\n...\n")
	if !begun || !ended {
		return "", errors.New("the machine IR that the compiler wrote is not whole; is the disk full?")
	}
	cured, err := runPasses(document, o, beforeSelection())
	if errors.Is(err, errUnreadable) {
		// It was readable before. LLVM's foldBinOpIntoSelect does this, and may carry between the lanes.
		return "", fmt.Errorf("%w\nLLVM's code generator wrote that, as it does for arithmetic on a choice between two constant vectors "+
			"that is reinterpreted with other lanes; keep such a choice in a volatile variable", err)
	}
	return cured, err
}

// noteSuspects lists the errata for which the code generator must be paused.
func (u unit) noteSuspects() {
	for _, p := range beforeSelection() {
		if u.Needs != nil && slices.Contains(u.Errata, p.erratum) && (p.suspects == nil || p.suspects(u)) {
			u.Needs.Pause = append(u.Needs.Pause, p.erratum)
		}
	}
}
