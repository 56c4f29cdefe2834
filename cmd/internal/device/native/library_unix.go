//go:build unix

package native

import (
	"strings"

	"github.com/ebitengine/purego"
)

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

// isAbsent goes by the words of glibc, musl and dyld, since dlopen has no code for it. They name the file that is missing.
func isAbsent(name string, err error) bool {
	said := err.Error()
	return strings.Contains(said, name+": cannot open shared object file") || strings.Contains(said, name+": No such file") ||
		strings.Contains(said, name+"' (no such file")
}

func lookUp(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func cFunction(name string) (uintptr, error) { return lookUp(purego.RTLD_DEFAULT, name) }
