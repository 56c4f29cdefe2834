// Package jobserver shares make's limit on parallel jobs, as the GNU make manual describes under
// "Sharing Job Slots with GNU make". A process may run one job of its own, and takes a token from
// a pipe for each further one.
package jobserver

import "strings"

// connect reads make's variable MAKEFLAGS, and reports whether make sets a limit. Where it does, but
// its pipe cannot be had, as in a recipe without "+", there are no tokens.
func connect(makeflags string) (_ pipe, limited bool) {
	var address string
	for _, word := range words(makeflags) {
		if word == "--" { // variables follow
			break
		}
		limited = limited || word == "-j1"
		// The last is that of the nearest make. Releases before 4.2 use the second name.
		for _, option := range [...]string{"--jobserver-auth=", "--jobserver-fds="} {
			if value, ok := strings.CutPrefix(word, option); ok {
				address, limited = value, true
			}
		}
	}
	return open(address), limited
}

// words splits MAKEFLAGS, in which a backslash protects a blank or another backslash.
func words(makeflags string) (list []string) {
	var word []byte
	for i := 0; i < len(makeflags); i++ {
		switch c := makeflags[i]; {
		case c == '\\' && i+1 < len(makeflags):
			i++
			word = append(word, makeflags[i])
		case c == ' ' || c == '\t':
			list, word = append(list, string(word)), word[:0]
		default:
			word = append(word, c)
		}
	}
	return append(list, string(word))
}
