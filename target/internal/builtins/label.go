package builtins

import (
	"strconv"
	"strings"
)

// A Label says that a kernel's argument is an image, a sampler or a local pointer, which PTX and a
// cubin do not show. It is kept as the name of a variable, since ptxas passes on little else.
type Label struct {
	Kernel string
	Index  int
	// Access and Type are as in clang's metadata: "read_only" and "image2d_t", or "none" and "sampler_t".
	// For a local pointer, they are [LocalLabel] and the alignment of what it points to.
	Access, Type string
}

// LocalLabel is the access of a local pointer's label.
const LocalLabel = "local"

const labelPrefix = "__tricc_argument"

// Symbol has the kernel last, as its name may hold the separator.
func (l Label) Symbol() string {
	return strings.Join([]string{labelPrefix, strconv.Itoa(l.Index), l.Access, l.Type, l.Kernel}, "$")
}

// LabelOf is the inverse of [Label.Symbol].
func LabelOf(symbol string) (Label, bool) {
	parts := strings.SplitN(symbol, "$", 5)
	if len(parts) != 5 || parts[0] != labelPrefix {
		return Label{}, false
	}
	index, err := strconv.Atoi(parts[1])
	return Label{Kernel: parts[4], Index: index, Access: parts[2], Type: parts[3]}, err == nil && index >= 0
}
