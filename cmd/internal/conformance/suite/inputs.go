package suite

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Draw picks an input value.
type Draw func(Scalar, *rand.Rand) Value

// Between draws evenly from an interval.
func Between(low, high float64) Draw {
	// The conversion keeps Go from fusing the two operations, as it would on some machines.
	return func(s Scalar, r *rand.Rand) Value { return s.FromFloat(low + float64((high-low)*r.Float64())) }
}

// Whole draws whole numbers, both limits included. Sums and products of small ones are exact.
func Whole(low, high int) Draw {
	return func(s Scalar, r *rand.Rand) Value { return s.FromFloat(float64(low + r.IntN(high-low+1))) }
}

// inputs returns the bytes of each input. They depend on nothing but the case.
func (c *Case) inputs() [][]byte {
	data := make([][]byte, len(c.Inputs))
	lanes := 0
	for n, in := range c.Inputs {
		data[n] = make([]byte, c.items()*in.column().itemSize())
		lanes = max(lanes, in.column().lanes())
	}
	source := newTuples(c, c.items()*lanes)
	for item := range c.items() {
		var first []Value
		for lane := range lanes {
			tuple := source.next(lane, first)
			if lane == 0 {
				first = tuple
			}
			for n, in := range c.Inputs {
				if lane < in.column().lanes() {
					tuple[n].store(data[n][in.column().offset(item, lane):])
				}
			}
		}
	}
	return data
}

// tuples yields one value for each input: first all combinations of the chief edge values, as many
// as fill three quarters of the lanes, then a random mixture.
type tuples struct {
	*Case
	random       *rand.Rand
	edges        [][]Value // by input
	chief        int       // how many of each input's edges are combined
	combinations int
	drawn        int
}

func newTuples(c *Case, lanes int) *tuples {
	t := &tuples{Case: c, random: newRandom(c.Name, 0)}
	longest, combined := 0, 0.0
	for _, in := range c.Inputs {
		t.edges = append(t.edges, edges(in.Type.Scalar))
		if in.Draw == nil {
			longest, combined = max(longest, len(t.edges[len(t.edges)-1])), combined+1
		}
	}
	if combined > 0 {
		t.chief = min(longest, int(math.Pow(0.75*float64(lanes), 1/combined)))
		t.combinations = int(math.Pow(float64(t.chief), combined))
	}
	return t
}

// next returns a tuple in the case's domain. An input too narrow for the lane keeps its first value.
func (t *tuples) next(lane int, first []Value) []Value {
	for tries := 0; ; tries++ {
		tuple := t.draw()
		for n, in := range t.Inputs {
			if lane >= in.column().lanes() {
				tuple[n] = first[n]
			}
		}
		switch {
		case t.Domain == nil || t.Domain(tuple):
			return tuple
		case tries > 100 && first != nil:
			return first
		case tries > 100_000:
			panic(t.Name + ": no inputs are in the domain")
		}
	}
}

func (t *tuples) draw() []Value {
	tuple := make([]Value, len(t.Inputs))
	digits := t.drawn
	for n, in := range t.Inputs {
		edges := t.edges[n]
		switch {
		case in.Draw != nil:
			tuple[n] = in.Draw(in.Type.Scalar, t.random)
		case t.drawn < t.combinations:
			tuple[n] = edges[digits%t.chief%len(edges)]
			digits /= t.chief
		case t.random.IntN(3) == 0:
			tuple[n] = edges[t.random.IntN(len(edges))]
		default:
			tuple[n] = anyValue(in.Type.Scalar, t.random)
		}
	}
	t.drawn++
	return tuple
}

// anyValue favours no magnitude, except that most floats are of a size where functions vary.
func anyValue(s Scalar, r *rand.Rand) Value {
	if !s.IsFloat() {
		return s.FromBits(uint64(s.FromBits(r.Uint64()).Int() >> r.IntN(s.Bits())))
	}
	// A signalling NaN is left out, since OpenCL does not support them.
	if v := s.FromBits(r.Uint64()); r.IntN(4) == 0 && !math.IsNaN(v.Float()) {
		return v
	}
	return s.FromFloat(math.Ldexp(2*r.Float64()-1, r.IntN(12)-3))
}

// edges lists a type's troublesome values, the chief ones first.
func edges(s Scalar) []Value {
	var values []Value
	add := func(v Value) {
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	if s.IsFloat() {
		floatEdges(s, add)
	} else {
		integerEdges(s, add)
	}
	return values
}

func integerEdges(s Scalar, add func(Value)) {
	top, size := uint64(1)<<(s.Bits()-1), uint64(s.Bits())
	for _, bits := range []uint64{0, ^uint64(0), top, top - 1, 1, ^uint64(46), 2, top + 1, ^uint64(1), size, size - 1, 100, 0x5555555555555555} {
		add(s.FromBits(bits))
	}
	// Around the limits of each narrower integer, and of the whole numbers that each float holds.
	for _, power := range []int{7, 8, 11, 15, 16, 24, 31, 32, 53} {
		for _, bits := range []uint64{1<<power - 1, 1 << power, 1<<power + 1, 1<<power + 3} {
			add(s.FromBits(bits))
			add(s.FromBits(-bits))
		}
	}
	// By way of double, this rounds twice and gives the wrong float.
	add(s.FromBits(1<<60 + 1<<36 + 1))
}

func floatEdges(s Scalar, add func(Value)) {
	infinity, normal := s.FromFloat(math.Inf(1)).Bits, uint64(1)<<scalars[s].fraction
	both := func(bits uint64) {
		add(Value{s, bits})
		add(Value{s, bits | 1<<(s.Bits()-1)})
	}
	add(s.FromFloat(math.NaN()))
	for _, x := range []float64{0, 1, math.Inf(1), 2.5, 0.5, 3} {
		both(s.FromFloat(x).Bits)
	}
	for _, bits := range []uint64{1, normal - 1, normal, infinity - 1} {
		both(bits)
	}
	// Halfway cases: between whole numbers, between halves and between floats.
	for _, x := range []float64{1.5, 2, 0.25, 47, 127.5, 255.5, 65504, 65520, 1 + 0x1p-11, 1 + 0x3p-11, 0x1p-25, 1 + 0x1p-24, 1 + 0x1p-11 + 0x1p-40, math.Pi, math.Pi / 2} {
		both(s.FromFloat(x).Bits)
	}
	for _, power := range []int{-1, 0, 7, 8, 15, 16, scalars[s].fraction, 31, 32, 63, 64} {
		if bits := s.FromFloat(math.Ldexp(1, power)).Bits; bits != infinity {
			both(bits - 1)
			both(bits)
			both(bits + 1)
		}
	}
}
