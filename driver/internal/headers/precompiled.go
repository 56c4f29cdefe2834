package headers

import (
	"io/fs"
	"slices"
	"strings"
)

// lightLibrary names the parts of the host's libraries that device code uses, and that are quick to read.
const lightLibrary = `assert.h cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring float.h inttypes.h limits limits.h
	math.h new stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h type_traits utility`

// IsLight reports a header that comes with the prelude, or one of the host's that is no sign of host code.
func IsLight(spelling string) bool {
	return slices.Contains(strings.Fields(lightLibrary), spelling) || slices.ContainsFunc([]string{Common, ForCUDA, ForHIP}, func(folder string) bool {
		_, err := fs.Stat(include, "include"+strings.TrimPrefix(folder, Root)+"/"+spelling)
		return err == nil || HasStandIn(folder, spelling)
	})
}

// Runtime names the prelude's functions that clang's code generator calls by their symbols, with no lookup. It then misses their
// definitions in a precompiled header, or finds them late.
const Runtime = "abort __mulsc3 __divsc3 __muldc3 __divdc3 __cxa_pure_virtual"
