package args

import (
	"slices"
	"strings"
)

// Quote joins words into a POSIX shell command, quoting only those that need it.
func Quote(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		// A bare first word such as a=b would be an assignment.
		assignment := i == 0 && strings.IndexByte(word, '=') > 0 && word[0] != '-'
		if word == "" || assignment || strings.ContainsFunc(word, isShellSpecial) || word[0] == '#' {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func isShellSpecial(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("-_./=:,+@%#", r)
}
