package idiom

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// Rows draws more inputs. Each field that the program loads is at an edge of its type, next to one of
// the program's constants, equal to another field, or anywhere.
func (p Program) Rows(r *rand.Rand, known []byte, count int) []byte {
	var fields []field
	var constants []suite.Value
	for _, n := range slices.Backward(p.nodes()) { // so that a part of a load has the last word
		if n.field != nil {
			fields = append(fields, *n.field)
		} else if n.constant != nil {
			constants = append(constants, *n.constant)
		}
	}
	rows := make([]byte, count*RowBytes)
	for row := range slices.Chunk(rows, RowBytes) {
		for i := 0; i < RowBytes; i += 8 {
			binary.LittleEndian.PutUint64(row[i:], r.Uint64())
		}
		// Signed arithmetic is defined for few rows of large values.
		small, near := r.IntN(5) == 0, slices.Clip(constants)
		for _, f := range fields {
			s := f.t.Scalar
			for lane := range f.t.Width {
				v := drawValue(r, s)
				if len(near) > 0 && r.IntN(5) == 0 {
					v = nextTo(r, pick(r, near...), s)
				} else if small && !s.IsFloat() {
					v = s.FromBits(uint64(v.Int() >> (s.Bits()/2 + 1)))
				}
				near = append(near, v)
				put(row[f.offset+lane*s.Size():], v)
			}
		}
	}
	rows = slices.Concat(known, rows)
	for row := range slices.Chunk(rows, RowBytes) {
		for _, f := range fields {
			quieten(row[f.offset:], f.t)
		}
	}
	return rows
}

// quieten replaces signalling NaNs, which OpenCL does not support.
func quieten(memory []byte, t suite.Type) {
	for lane := range t.Width {
		if at := memory[lane*t.Scalar.Size():]; math.IsNaN(get(at, t.Scalar).Float()) {
			v := get(at, t.Scalar)
			v.Bits |= uint64(0.5 / t.Scalar.Epsilon())
			put(at, v)
		}
	}
}

func nextTo(r *rand.Rand, v suite.Value, s suite.Scalar) suite.Value {
	if v.Scalar.IsFloat() || s.IsFloat() {
		v = s.FromFloat(v.Float() * pick(r, 1.0, 1, 1, -1))
	}
	return s.FromBits(uint64(v.Int() + pick[int64](r, 0, 0, 1, -1)))
}

func drawValue(r *rand.Rand, s suite.Scalar) suite.Value {
	if s.IsFloat() {
		return drawFloat(r, s)
	}
	size := uint64(s.Bits())
	switch r.IntN(8) {
	case 0:
		return s.FromBits(pick(r, 0, 1, ^uint64(0), 1<<(size-1), 1<<(size-1)-1))
	case 1:
		near := 1<<(pick(r, 7, 8, 15, 16, 23, 24, 31, 32, r.Uint64())%size) + r.Uint64N(3) - 1
		return s.FromBits(pick(r, near, -near))
	case 2:
		var bytes uint64
		for range 8 {
			bytes = bytes<<8 | pick(r, 0, 0, 0xff, 0xff, 0x80, 0x7f, 1, r.Uint64N(256))
		}
		return s.FromBits(bytes)
	case 3:
		return s.FromBits(r.Uint64N(70))
	case 4:
		return s.FromBits(uint64(s.FromBits(r.Uint64()).Int() >> r.Uint64N(size)))
	}
	return s.FromBits(r.Uint64())
}

func drawFloat(r *rand.Rand, s suite.Scalar) suite.Value {
	sign := r.Uint64N(2) << (s.Bits() - 1)
	normal, infinity := uint64(1/s.Epsilon()), s.FromFloat(math.Inf(1)).Bits
	var bits uint64
	switch r.IntN(8) {
	case 0, 1:
		bits = pick(r, 0, 0, infinity, infinity|normal>>1, infinity|normal>>1)
	case 2:
		bits = pick(r, 1, normal-1, normal, infinity-1, r.Uint64N(normal))
	case 3:
		bits = s.FromFloat(math.Ldexp(1, pick(r, -1, 0, 0, 7, 8, 15, 16, 23, 24, 31, 32, 63, -14, -24))).Bits
		bits = min(bits+r.Uint64N(3)-1, infinity)
	case 4:
		bits = s.FromFloat(float64(r.IntN(20)) / 2).Bits
	case 5:
		bits = r.Uint64N(infinity)
	default:
		bits = s.FromFloat(math.Ldexp(r.Float64(), r.IntN(14)-3)).Bits
	}
	return s.FromBits(bits | sign)
}

func get(memory []byte, s suite.Scalar) suite.Value {
	var word [8]byte
	copy(word[:], memory[:s.Size()])
	return s.FromBits(binary.LittleEndian.Uint64(word[:]))
}

func put(memory []byte, v suite.Value) {
	copy(memory, binary.LittleEndian.AppendUint64(nil, v.Bits)[:v.Scalar.Size()])
}

// Agree reports whether a work-item's rows of results are right. All NaNs are alike, and what follows a result must be untouched.
func (p Program) Agree(got, want []byte) bool {
	for i, r := range p.Results {
		got, want, t := got[i*RowBytes:][:RowBytes], want[i*RowBytes:][:RowBytes], r.store.stored
		size := t.Scalar.Size()
		for lane := range t.Width {
			if !alike(get(got[lane*size:], t.Scalar), get(want[lane*size:], t.Scalar), r.value.ulps) {
				return false
			}
		}
		if !slices.Equal(got[r.store.extent():], want[r.store.extent():]) {
			return false
		}
	}
	return true
}

func (s store) extent() int {
	if s.padded {
		return s.stored.Size()
	}
	return s.stored.Width * s.stored.Scalar.Size()
}

func alike(got, want suite.Value, ulps uint64) bool {
	if isNaN := math.IsNaN(want.Float()); isNaN || math.IsNaN(got.Float()) {
		return isNaN == math.IsNaN(got.Float())
	}
	return max(got.Bits, want.Bits)-min(got.Bits, want.Bits) <= ulps
}
