// Package compare finds where two results of a kernel differ.
package compare

import (
	"bytes"
	"math"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// An Outcome counts elements.
type Outcome struct {
	// Different are those beyond the tolerance. First is the index of one, and Field that of a number in it.
	Different, First, Field int
	// Inexact are those that only the tolerance makes alike, and Largest is the greatest distance among them.
	Inexact int
	Largest float64
	// Rounded is the type of one of those.
	Rounded layout.Scalar
}

// Data compares memory with other bytes of the same layout. Padding does not count, and all NaNs are alike.
func Data(reference layout.Data, other []byte, t Tolerance) (o Outcome) {
	if bytes.Equal(reference.Bytes, other) {
		return o
	}
	fields, typical := reference.Type.Fields, typicalSizes(reference, other)
	for element := range reference.Len() {
		isDifferent, isInexact := false, false
		for i, f := range fields {
			at := element*reference.Type.Size + f.Offset
			a, b := f.Load(reference.Bytes[at:]), f.Load(other[at:])
			switch {
			case a == b, math.IsNaN(f.Float(a)) && math.IsNaN(f.Float(b)):
			case f.Class == layout.Float && t.alike(f.Scalar, a, b, typical[i]):
				isInexact, o.Largest, o.Rounded = true, max(o.Largest, math.Abs(f.Float(a)-f.Float(b))), f.Scalar
			case !isDifferent:
				if isDifferent = true; o.Different == 0 {
					o.First, o.Field = element, i
				}
			}
		}
		if isDifferent {
			o.Different++
		} else if isInexact {
			o.Inexact++
		}
	}
	return o
}

// typicalSizes has for each field the power of two at or below the median magnitude of its finite numbers that differ.
// A median is not raised by a few huge values. Equal ones, such as a FLT_MAX for "none", are no sign of any rounding.
func typicalSizes(d layout.Data, other []byte) []float64 {
	const lowest = -1075 // stands for zero
	sizes := make([]float64, len(d.Type.Fields))
	for i, f := range d.Type.Fields {
		var counts [1024 - lowest]int
		total := 0
		for at := f.Offset; at < len(d.Bytes) && f.Class == layout.Float; at += d.Type.Size {
			x := f.Float(f.Load(d.Bytes[at:]))
			if exponent := max(math.Ilogb(x), lowest); exponent < 1024 && x != f.Float(f.Load(other[at:])) {
				counts[exponent-lowest]++
				total++
			}
		}
		for exponent, seen := lowest, 0; 2*seen < total; exponent++ {
			seen, sizes[i] = seen+counts[exponent-lowest], math.Ldexp(1, exponent)
		}
	}
	return sizes
}
