package pass

import (
	"math"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A party is the lanes of a sub-group that make a call.
type party struct {
	subGroup
	lanes ir.Value
}

// read returns the value that a lane of the party has.
func (p party) read(x, lane ir.Value) ir.Value {
	return p.byWords(x, func(word ir.Value) ir.Value {
		return p.callConvergent("__tricc_read_lane", ir.I32, word, lane, p.lanes, i32(p.size))
	})
}

// byWords moves a number or a vector 32 bits at a time.
func (b builder) byWords(x ir.Value, move func(word ir.Value) ir.Value) ir.Value {
	t := x.Type()
	switch bits := t.Scalar().Bits * t.Lanes(); {
	case bits%32 == 0 && t.Lanes() != 3:
		return b.convert(ir.OpBitCast, b.eachLane(b.convert(ir.OpBitCast, x, b.Types.Shaped(ir.I32, bits/32)), move), t)
	case t.Kind == ir.VectorKind:
		return b.eachLane(x, func(lane ir.Value) ir.Value { return b.byWords(lane, move) })
	}
	word := b.resize(b.convert(ir.OpBitCast, x, b.Types.Int(t.Bits)), 32, false)
	return b.convert(ir.OpBitCast, b.resize(move(word), t.Bits, false), t)
}

func (p party) ballot(predicate ir.Value) ir.Value {
	return p.callConvergent("__tricc_ballot_among", p.mask, p.resize(predicate, 32, false), p.lanes)
}

// holds reports whether a predicate does so in all lanes, or else in any.
func (p party) holds(inAll bool, predicate ir.Value) ir.Value {
	if inAll {
		return p.compare(ir.OpICmp, ir.EQ, p.ballot(predicate), p.lanes)
	}
	return p.is(p.ballot(predicate), ir.NE, 0)
}

// scanAll is for a party without gaps, in which each lane doubles its reach at every step.
func (p party) scanAll(o operator, operation spec.GroupOperation, x ir.Value) ir.Value {
	before := func(distance int) ir.Value {
		return p.either(p.is(p.id, ir.UGE, distance), p.with(ir.OpSub, p.lane, distance), p.lane)
	}
	for distance := 1; distance < p.size; distance *= 2 {
		x = p.takeIn(o, x, before(distance))
	}
	return p.conclude(o, operation, x, before(1), p.lanes)
}

// scanSome is for any party, cluster by cluster. A lane learns how far back to reach next from the one that it reads.
func (p party) scanSome(o operator, operation spec.GroupOperation, x, cluster ir.Value) ir.Value {
	most := p.size
	if n, isKnown := ir.IntValue(cluster); isKnown {
		most = min(most, int(n))
	}
	peers := p.apply(ir.OpAnd, p.lanes, p.around(p.intrinsic("umin", cluster, i32(p.size))))
	earlier := p.apply(ir.OpAnd, peers, p.below(p.lane))
	previous := p.either(p.is(earlier, ir.EQ, 0), p.lane, p.lastOf(earlier))
	for source, reach := previous, 1; reach < most; reach *= 2 {
		if reach > 1 {
			further := p.read(source, source)
			source = p.either(p.compare(ir.OpICmp, ir.EQ, further, source), p.lane, further)
		}
		x = p.takeIn(o, x, source)
	}
	return p.conclude(o, operation, x, previous, peers)
}

// takeIn combines a value with that of an earlier lane. A lane that has none names itself.
func (p party) takeIn(o operator, x, source ir.Value) ir.Value {
	return p.either(p.compare(ir.OpICmp, ir.EQ, source, p.lane), x, p.combine(o, p.read(x, source), x))
}

// conclude makes the result of an operation from the inclusive scan.
func (p party) conclude(o operator, operation spec.GroupOperation, scan, previous, peers ir.Value) ir.Value {
	switch operation {
	case spec.GroupOperationInclusiveScan:
		return scan
	case spec.GroupOperationExclusiveScan:
		return p.either(p.compare(ir.OpICmp, ir.EQ, previous, p.lane), o.identity, p.read(scan, previous))
	}
	return p.read(scan, p.lastOf(peers))
}

// An operator is an instruction or an intrinsic.
type operator struct {
	op        ir.Op
	intrinsic string
	identity  ir.Value
}

func (b builder) combine(o operator, x, y ir.Value) ir.Value {
	if o.intrinsic != "" {
		return b.intrinsic(o.intrinsic, x, y)
	}
	return b.apply(o.op, x, y)
}

// operatorOf returns what a reduction or a scan does to a type.
func operatorOf(op spec.Op, t *ir.Type) operator {
	integer, sign := func(n int64) ir.Value { return ir.NewInt(t, n) }, int64(-1)<<(t.Bits-1)
	float := func(half uint64, x float64) ir.Value {
		return ir.NewFloat(t, xslices.Pick(t == ir.Half, half, xslices.Pick(t == ir.Float, uint64(math.Float32bits(float32(x))), math.Float64bits(x))))
	}
	switch op {
	case spec.OpGroupIAdd, spec.OpGroupNonUniformIAdd:
		return operator{op: ir.OpAdd, identity: integer(0)}
	case spec.OpGroupFAdd, spec.OpGroupNonUniformFAdd:
		return operator{op: ir.OpFAdd, identity: ir.NewZero(t)}
	case spec.OpGroupIMulKHR, spec.OpGroupNonUniformIMul:
		return operator{op: ir.OpMul, identity: integer(1)}
	case spec.OpGroupFMulKHR, spec.OpGroupNonUniformFMul:
		return operator{op: ir.OpFMul, identity: float(0x3c00, 1)}
	case spec.OpGroupSMin, spec.OpGroupNonUniformSMin:
		return operator{intrinsic: "smin", identity: integer(^sign)}
	case spec.OpGroupUMin, spec.OpGroupNonUniformUMin:
		return operator{intrinsic: "umin", identity: integer(-1)}
	case spec.OpGroupFMin, spec.OpGroupNonUniformFMin:
		return operator{intrinsic: "minnum", identity: float(0x7c00, math.Inf(1))}
	case spec.OpGroupSMax, spec.OpGroupNonUniformSMax:
		return operator{intrinsic: "smax", identity: integer(sign)}
	case spec.OpGroupUMax, spec.OpGroupNonUniformUMax:
		return operator{intrinsic: "umax", identity: integer(0)}
	case spec.OpGroupFMax, spec.OpGroupNonUniformFMax:
		return operator{intrinsic: "maxnum", identity: float(0xfc00, math.Inf(-1))}
	case spec.OpGroupBitwiseAndKHR, spec.OpGroupNonUniformBitwiseAnd, spec.OpGroupNonUniformLogicalAnd:
		return operator{op: ir.OpAnd, identity: integer(-1)}
	case spec.OpGroupBitwiseOrKHR, spec.OpGroupNonUniformBitwiseOr, spec.OpGroupNonUniformLogicalOr:
		return operator{op: ir.OpOr, identity: integer(0)}
	}
	return operator{op: ir.OpXor, identity: integer(0)}
}
