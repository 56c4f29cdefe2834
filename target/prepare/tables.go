package prepare

import (
	"runtime/debug"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// packTables spares every later step the members of large tables, by having the parser turn them into bytes.
func packTables(text string) (string, error) {
	for line := range strings.Lines(text) {
		// A member takes more text than memory. A string, which has no brackets, is bytes already.
		if len(line) >= ir.MinTable && line[0] == '@' && !isOneString(line) {
			packed, err := rewrite(text, Options{})
			debug.FreeOSMemory() // or the heap would grow to twice the old text, which may be ten times the table
			return packed, err
		}
	}
	return text, nil
}

func isOneString(definition string) bool {
	before, _, isString := strings.Cut(definition, ` c"`)
	return isString && strings.Count(before, "[") == 1
}
