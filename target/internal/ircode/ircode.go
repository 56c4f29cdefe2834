// Package ircode turns LLVM's bitcode into tricc's IR and back. The format is described at
// https://llvm.org/docs/BitCodeFormat.html, and both ways go by the tables of codes.go.
//
// It knows what clang writes for a GPU, without debug information, and makes none of LLVM's upgrades. It declines
// any other block, record, operand or attribute, and the module is then left to LLVM.
package ircode

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
)

// knows reports a release to whose own tools the tests hold this package. Another may give a number a new meaning.
func knows(release int) bool { return release == 15 || release == 19 || release == 22 || release == 23 }

// Release returns that of a version such as "22.1.8", or 0 if this package does not know its bitcode. That goes for a
// snapshot such as ROCm's "19.0.0git": it may lack a record of its release, and LLVM takes an unknown constant for undef.
func Release(version string) int {
	major, rest, _ := strings.Cut(version, ".")
	if release, _ := strconv.Atoi(major); knows(release) && !strings.HasPrefix(rest, "0.0") {
		return release
	}
	return 0
}

// ErrDeclined is wrapped by the error for a module that is damaged, or that is not fully understood.
var ErrDeclined = errors.New("only LLVM can take this module")

type declined string

func decline(format string, args ...any) { panic(declined(fmt.Sprintf(format, args...))) }

// catch is deferred, and turns a decline into an error. So it does an index out of range or a value of the wrong kind,
// as any operand of a damaged file may lead to.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case declined, runtime.Error:
		*err = fmt.Errorf("%w: %v", ErrDeclined, r)
	default:
		panic(r)
	}
}
