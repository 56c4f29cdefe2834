// Package environ reads an environment that is a value, as from os.Environ, and never the process's own.
package environ

import (
	"runtime"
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

// Significant are the variables that may change what a tool makes.
var Significant = [...]string{"SOURCE_DATE_EPOCH", "LD_PRELOAD"}

// incidental variables change nothing, or only which programs and libraries are found.
var incidental = [...]string{
	"PATH", "HOME", "PWD", "TMPDIR", "TZ", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "GLIBC_TUNABLES", "LLVM_SYMBOLIZER_PATH",
}

// ForTool returns the part of an environment that a tool is given, with or without a cache, so that
// a variable which no key covers can have no effect.
func ForTool(env []string) []string {
	return Filter(env, func(name string) bool {
		// On Windows programs need much of it, and no result is kept.
		return runtime.GOOS == "windows" || slices.Contains(Significant[:], name) || slices.Contains(incidental[:], name)
	})
}
