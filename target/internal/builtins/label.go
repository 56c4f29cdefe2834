package builtins

import (
	"encoding/hex"
	"strconv"
	"strings"
)

// A Label says that a kernel's argument is an image, a sampler or a local pointer, or how it is
// declared, which PTX and a cubin do not show. It is kept as the name of a variable, since ptxas passes on little else.
type Label struct {
	Kernel string
	Index  int
	// Access and Type are as in clang's metadata: "read_only" and "image2d_t", or "none" and "sampler_t".
	// For a local pointer, they are [LocalLabel] and the alignment of what it points to.
	Access, Type string
}

// LocalLabel is the access of a local pointer's label.
const LocalLabel = "local"

// A Declaration is an argument as clang's metadata has it.
type Declaration struct{ Name, Type, Qualifiers string }

const declaredLabel = "declared"

// Label has the declaration in hexadecimal, since a symbol cannot hold a type's text.
func (d Declaration) Label(kernel string, index int) Label {
	return Label{kernel, index, declaredLabel, hex.EncodeToString([]byte(d.Name + "\x00" + d.Qualifiers + "\x00" + d.Type))}
}

// Declaration is the inverse of [Declaration.Label].
func (l Label) Declaration() (d Declaration, ok bool) {
	text, err := hex.DecodeString(l.Type)
	parts := strings.SplitN(string(text), "\x00", 3)
	if l.Access != declaredLabel || err != nil || len(parts) != 3 {
		return d, false
	}
	return Declaration{Name: parts[0], Qualifiers: parts[1], Type: parts[2]}, true
}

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
