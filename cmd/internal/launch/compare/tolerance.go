package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// A Tolerance says when two floats are alike. The zero value is the default.
type Tolerance struct {
	text string
	// Any one of the limits is enough.
	absolute, relative, ulps float64
}

const exact = "exact"

// ParseTolerance reads "", "exact", or any of abs=X,rel=X,ulps=N. A number alone is both abs and rel.
func ParseTolerance(text string) (Tolerance, error) {
	t := Tolerance{text: text}
	if text == "" || text == exact {
		return t, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		name, number, isNamed := strings.Cut(strings.TrimSpace(word), "=")
		if !isNamed {
			name, number = "", name
		}
		limits := map[string][]*float64{"abs": {&t.absolute}, "rel": {&t.relative}, "ulps": {&t.ulps}, "": {&t.absolute, &t.relative}}[name]
		x, err := strconv.ParseFloat(number, 64)
		if limits == nil || err != nil || x < 0 || math.IsNaN(x) {
			return t, errors.New("write exact, a number, or any of abs=X,rel=X,ulps=N")
		}
		for _, limit := range limits {
			*limit = x
		}
	}
	return t, nil
}

// defaultShare allows for OpenCL's loosest functions, and for a product that one target fuses with a sum.
func defaultShare(s layout.Scalar) float64 {
	switch s.Size {
	case 2:
		return 4e-3
	case 4:
		return 1e-5
	}
	return 1e-12
}

// Describe names the tolerance that holds for a type.
func (t Tolerance) Describe(s layout.Scalar) string {
	return cmp.Or(t.text, fmt.Sprintf("the default, %g of the value or of a typical one", defaultShare(s)))
}

// alike takes the size of a typical number among those that these are from: where two such nearly
// cancel, their rounding is all that is left.
func (t Tolerance) alike(s layout.Scalar, a, b uint64, typical float64) bool {
	x, y := s.Float(a), s.Float(b)
	distance, size := math.Abs(x-y), max(math.Abs(x), math.Abs(y))
	switch {
	case t.text == exact || math.IsInf(size, 0) || math.IsNaN(size):
		return false
	case t.text == "":
		return distance <= defaultShare(s)*max(size, typical)
	}
	return distance <= t.absolute || distance <= t.relative*size || float64(ulps(s, a, b)) <= t.ulps
}

// ulps counts the floats from one to another.
func ulps(s layout.Scalar, a, b uint64) uint64 {
	sizeA, sizeB := a&^s.SignBit(), b&^s.SignBit()
	if (a^b)&s.SignBit() != 0 {
		return sizeA + sizeB
	}
	return max(sizeA, sizeB) - min(sizeA, sizeB)
}
