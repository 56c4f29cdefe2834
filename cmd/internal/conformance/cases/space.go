package cases

import (
	"fmt"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A space is an address space in which a built-in takes a pointer.
type space struct {
	name     string
	standard suite.Standard
}

var (
	globalSpace   = space{"global", suite.CL12}
	localSpace    = space{"local", suite.CL12}
	privateSpace  = space{"private", suite.CL12}
	constantSpace = space{"constant", suite.CL12}
	genericSpace  = space{"generic", suite.CL30}

	writableSpaces = []space{globalSpace, localSpace, privateSpace, genericSpace}
	readableSpaces = []space{globalSpace, localSpace, privateSpace, genericSpace, constantSpace}
)

// point returns a case's locals, and statements that make p point to elements of the work-item's own.
// In global memory those are what the named pointer points to.
func (s space) point(element string, count int, global string) (locals, statements string) {
	const aligned = "__attribute__((aligned(128)))"
	tile := fmt.Sprintf("local %s @tile[%d] %s;", element, suite.GroupSize*count, aligned)
	inTile := fmt.Sprintf("@tile + get_local_id(0) * %d", count)
	own := fmt.Sprintf("%s own[%d] %s;", element, count, aligned)
	inGlobal := fmt.Sprintf("(global %s *)%s", element, global)
	switch s {
	case globalSpace:
		return "", fmt.Sprintf("global %s *p = %s;", element, inGlobal)
	case localSpace:
		return tile, fmt.Sprintf("local %s *p = %s;", element, inTile)
	case privateSpace:
		return "", fmt.Sprintf("%s private %s *p = own;", own, element)
	}
	// The choice is made as the kernel runs, so that no optimiser can name the space.
	return tile, fmt.Sprintf("%s %s *p = own; if (i %% 3 == 1) p = %s; if (i %% 3 == 2) p = %s;", own, element, inTile, inGlobal)
}
