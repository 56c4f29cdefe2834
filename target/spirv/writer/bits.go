package writer

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A bitStream cuts and joins values bit by bit, the lowest first. It serves whatever OpBitcast and
// the shifts of SPIR-V are too narrow for.
type bitStream struct {
	*function
	// pieces are integers of at most 64 bits.
	pieces []value
	// used counts the bits that are gone from the first piece.
	used int
	// fill is the limb that follows the pieces for ever. Without one, zeros do.
	fill value
}

func (f *function) streamOf(v value) *bitStream {
	s := &bitStream{function: f}
	s.write(v)
	return s
}

// signedStreamOf goes on with the sign of an integer.
func (f *function) signedStreamOf(v value) *bitStream {
	s := f.streamOf(v)
	s.fill = f.with(ir.OpAShr, f.resize(s.pieces[len(s.pieces)-1], limbBits, true), limbBits-1)
	return s
}

func (s *bitStream) write(v value) {
	switch t := v.typ; {
	case t.Kind == ir.VectorKind:
		for i := range s.members(t) {
			s.write(s.member(v, i))
		}
	case isWide(t):
		for i, limb := range s.limbs(v) {
			s.pieces = append(s.pieces, s.resize(limb, min(limbBits, t.Bits-i*limbBits), false))
		}
	default:
		s.pieces = append(s.pieces, s.bitcast(v, s.types.Int(t.Bits)))
	}
}

func (s *bitStream) read(t *ir.Type) value {
	switch {
	case t.Kind == ir.VectorKind:
		return s.build(t, func(int) value { return s.read(t.Elem) })
	case isWide(t):
		limb := func(i int) value { return s.resize(s.take(min(limbBits, t.Bits-i*limbBits)), limbBits, false) }
		return s.joinLimbs(t, xslices.Make(s.limbCount(t), limb))
	}
	return s.bitcast(s.take(t.Bits), t)
}

// take returns the next bits, at most 64, as an integer.
func (s *bitStream) take(bits int) value {
	var taken value
	for have := 0; have < bits; {
		if len(s.pieces) == 0 && s.fill.id == 0 {
			break
		}
		if len(s.pieces) == 0 {
			s.pieces = []value{s.fill}
		}
		piece := s.pieces[0]
		part := s.with(ir.OpShl, s.resize(s.with(ir.OpLShr, piece, s.used), bits, false), have)
		if have > 0 {
			part = s.binary(ir.OpOr, taken, part)
		}
		step := min(bits-have, piece.typ.Bits-s.used)
		taken, have = part, have+step
		s.skip(step)
	}
	if taken.id == 0 {
		return s.number(s.types.Int(bits), 0)
	}
	return taken
}

func (s *bitStream) skip(bits int) {
	for s.used += bits; len(s.pieces) > 0 && s.used >= s.pieces[0].typ.Bits; s.pieces = s.pieces[1:] {
		s.used -= s.pieces[0].typ.Bits
	}
	if len(s.pieces) == 0 {
		s.used = 0
	}
}
