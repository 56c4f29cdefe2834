package suite

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Tolerance is how far a floating result may be from the reference's. The zero value asks for
// the same bits, except that all NaNs are alike.
type Tolerance struct {
	ULPs     float64
	Absolute float64 // a result within either bound passes
	AnyZero  bool    // the sign of a zero is unspecified
}

func (t Tolerance) accepts(got, want Value) bool {
	if got == want || !want.Scalar.IsFloat() {
		return got == want
	}
	g, w := got.Float(), want.Float()
	switch {
	case math.IsNaN(g) || math.IsNaN(w):
		return math.IsNaN(g) && math.IsNaN(w)
	case g == 0 && w == 0:
		return t.AnyZero || t.Absolute > 0
	case math.Abs(g-w) <= t.Absolute:
		return true
	}
	// The reference is itself rounded, and by up to a whole unit.
	return t.ULPs > 0 && float64(distance(got, want)) <= t.ULPs+1
}

// distance counts the steps between two floats. Infinity is one step beyond the largest.
func distance(a, b Value) uint64 {
	sign := uint64(1) << (a.Scalar.Bits() - 1)
	x, y := a.Bits&^sign, b.Bits&^sign
	if a.Bits&sign != b.Bits&sign {
		return x + y
	}
	return max(x, y) - min(x, y)
}

// An Excuse picks lanes, by their inputs and the reference's result, that are not to be compared.
type Excuse func(inputs []Value, want Value) bool

// Compare returns an error that shows the first differences, with their inputs.
func (c *Case) Compare(got, want Outcome, excuses ...Excuse) error {
	if isBlank(want) {
		return errors.New("the reference wrote nothing")
	}
	var faults []string
	for n := range c.Outputs {
		faults = append(faults, c.compareOutput(n, got.Outputs[n], want.Outputs[n], excuses)...)
	}
	for n, p := range c.Params {
		for at, w := range want.Params[n] {
			if g := got.Params[n][at]; g != w {
				faults = append(faults, fmt.Sprintf("byte %d of %s: got %#x, want %#x", at, p.Declaration, g, w))
				break
			}
		}
	}
	if !slices.Equal(got.Printed, want.Printed) {
		faults = append(faults, fmt.Sprintf("printed %q, want %q", got.Printed, want.Printed))
	}
	if faults == nil {
		return nil
	}
	return errors.New(strings.Join(faults, "\n"))
}

func isBlank(o Outcome) bool {
	isWritten := func(data []byte) bool { return bytes.Count(data, []byte{unwritten}) < len(data) }
	return !slices.ContainsFunc(o.Outputs, isWritten) && !slices.ContainsFunc(o.Params, isWritten) && len(o.Printed) == 0
}

func (c *Case) compareOutput(n int, got, want []byte, excuses []Excuse) []string {
	if bytes.Equal(got, want) {
		return nil
	}
	const shown = 3
	output, col, inputs := c.Outputs[n], c.Outputs[n].column(), c.inputs()
	var faults []string
	wrong := 0
	for item := range c.items() {
		for lane := range col.lanes() {
			at := col.offset(item, lane)
			g, w := col.Scalar.load(got[at:]), col.Scalar.load(want[at:])
			if output.Tolerance.accepts(g, w) {
				continue
			}
			values := c.lane(inputs, item, lane)
			isExcused := func(e Excuse) bool { return e(slices.Concat(c.sources(inputs, item, lane, col.lanes())...), w) }
			if output.Defined != nil && !output.Defined(values) || slices.ContainsFunc(excuses, isExcused) {
				continue
			}
			if wrong++; wrong <= shown {
				faults = append(faults, fmt.Sprintf("%c of work-item %d, lane %d%s: got %v, want %v",
					outputNames[n], item, lane, c.describe(inputs, item, lane, col.lanes()), g, w))
			}
		}
	}
	if wrong > shown {
		faults = append(faults, fmt.Sprintf("and %d more of %d values", wrong-shown, c.items()*col.lanes()))
	}
	return faults
}

func (c *Case) lane(inputs [][]byte, item, lane int) []Value {
	values := make([]Value, len(c.Inputs))
	for n, in := range c.Inputs {
		col := in.column()
		values[n] = col.Scalar.load(inputs[n][col.offset(item, lane%col.lanes()):])
	}
	return values
}

// sources returns the lane of each input that has the output's shape, and the whole of any other.
func (c *Case) sources(inputs [][]byte, item, lane, lanes int) [][]Value {
	values := make([][]Value, len(c.Inputs))
	for n, in := range c.Inputs {
		for l := range in.column().lanes() {
			if l == lane || in.column().lanes() != lanes {
				values[n] = append(values[n], c.lane(inputs, item, l)[n])
			}
		}
	}
	return values
}

func (c *Case) describe(inputs [][]byte, item, lane, lanes int) string {
	var text strings.Builder
	for n, values := range c.sources(inputs, item, lane, lanes) {
		fmt.Fprintf(&text, ", %c =", "abcd"[n])
		for _, v := range values {
			fmt.Fprint(&text, " ", v)
		}
	}
	return text.String()
}
