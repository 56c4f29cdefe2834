package pointers

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A stream reads the bits of some scalars and vectors as others, the lowest first.
// It makes no integer of 64 bits unless it is asked for one, as a device may lack them.
type stream struct {
	*builder
	parts []ir.Value
	// used counts the bits that are gone from the first part.
	used int
}

func width(t *ir.Type) int { return t.Lanes() * t.Scalar().Bits }

func (s *stream) take(t *ir.Type) ir.Value {
	first := s.parts[0]
	switch {
	case s.used == 0 && width(first.Type()) == width(t):
		s.parts = s.parts[1:]
		return s.bitcast(first, t)
	case t.Kind == ir.VectorKind:
		return s.build(t, func(int) ir.Value { return s.take(t.Elem) })
	case s.split():
		return s.take(t)
	case t.Bits == 64:
		return s.bitcast(s.take(s.Types.Vector(2, ir.I32)), t)
	}
	integer := s.Types.Int(t.Bits)
	taken := number(integer, 0)
	for have := 0; have < t.Bits; {
		if s.split() {
			continue
		}
		size := s.parts[0].Type().Bits
		part := s.with(ir.OpLShr, s.bitcast(s.parts[0], s.Types.Int(size)), int64(s.used))
		taken = s.binary(ir.OpOr, taken, s.with(ir.OpShl, s.resize(part, integer, false), int64(have)))
		step := min(t.Bits-have, size-s.used)
		if have, s.used = have+step, s.used+step; s.used == size {
			s.parts, s.used = s.parts[1:], 0
		}
	}
	return s.bitcast(taken, t)
}

// split takes the first part apart, if it is a vector or has 64 bits.
func (s *stream) split() bool {
	first := s.parts[0]
	if first.Type().Bits == 64 {
		first = s.bitcast(first, s.Types.Vector(2, ir.I32))
	}
	if first.Type().Kind != ir.VectorKind {
		return false
	}
	s.parts = slices.Concat(xslices.Make(first.Type().Len, func(i int) ir.Value { return s.member(first, i) }), s.parts[1:])
	return true
}
