package hostcode

import "strings"

// A cure edits device code that nvcc takes and clang refuses, and keeps its meaning.
type cure struct {
	// symptom starts clang's message.
	symptom string
	// apply may find that the error is of another kind, and then does nothing.
	apply func(e *edits, d *diagnostic)
}

var cures = [...]cure{
	{"expected a for, while, or do-while loop to follow", dropLoopPragma},
}

func cureFor(d *diagnostic) *cure {
	for i, c := range cures {
		if d.token >= 0 && strings.HasPrefix(d.text, c.symptom) {
			return &cures[i]
		}
	}
	return nil
}

// dropLoopPragma takes an error at the statement after the pragma.
func dropLoopPragma(e *edits, d *diagnostic) { e.withoutPragma[d.token] = true }
