// Package environ reads an environment that is a value, as from os.Environ, and never the process's own.
package environ

import (
	"slices"
	"strings"
)

// Lookup returns a variable's value, and whether it is set. Of two entries the later counts, as for os/exec.
func Lookup(env []string, name string) (value string, isSet bool) {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "".
func Get(env []string, name string) string {
	value, _ := Lookup(env, name)
	return value
}

// Filter returns the variables whose names pass. It never returns nil, which os/exec takes for the process's own.
func Filter(env []string, keep func(name string) bool) []string {
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !keep(name)
	})
}
