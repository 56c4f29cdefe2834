package ptx

import (
	"math"
	"math/big"
	"strconv"
)

func decodeConversion(in *instruction) action {
	if in.opcode != "cvt" {
		return nil
	}
	if in.has("pack") {
		return decodePack(in)
	}
	if in.has("tf32") {
		return decodeTensorFloat(in)
	}
	from, to := in.takeType(), in.takeType()
	convert := conversion(in, from, to)
	if to.isPair {
		return in.compute(func(a, b, _, _ uint64) uint64 { return convert(a)<<16 | convert(b) })
	}
	return in.compute(func(a, _, _, _ uint64) uint64 { return convert(a) })
}

// decodePack clamps two words, and puts them below what is left of a third.
func decodePack(in *instruction) action {
	in.take("b32")
	from, name := in.takeType(), in.take("u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16")
	if name == "" || !in.has("sat") {
		return nil
	}
	to := dataType{kind: name[0]}
	to.bits, _ = strconv.Atoi(name[1:])
	return in.compute(func(a, b, c, _ uint64) uint64 {
		return (c<<to.bits|lowBits(to.clamp(from.extend(a), true), to.bits))<<to.bits | lowBits(to.clamp(from.extend(b), true), to.bits)
	})
}

// decodeTensorFloat rounds a float's fraction to ten bits, with ties away from zero.
func decodeTensorFloat(in *instruction) action {
	if !in.has("rna") || !in.has("f32") {
		return nil
	}
	const unit = 1 << 13
	return in.compute(func(a, _, _, _ uint64) uint64 {
		return choose(math.IsNaN(float64(single(a))), 1<<31-1, a+unit/2) &^ (unit - 1)
	})
}

var wholeRoundings = map[string]func(float64) float64{
	"": func(x float64) float64 { return x }, "rni": math.RoundToEven, "rzi": math.Trunc, "rmi": math.Floor, "rpi": math.Ceil,
}

func conversion(in *instruction, from, to dataType) func(uint64) uint64 {
	if from.kind != 'f' && to.kind != 'f' {
		if in.has("sat") {
			return func(a uint64) uint64 { return to.clamp(from.extend(a), from.isSigned()) }
		}
		return func(a uint64) uint64 { return to.extend(from.extend(a)) }
	}
	result := formatOf(in, to)
	source := format{bits: from.bits, isBrain: from.isBrain, flushes: result.flushes && from.bits == 32}
	result.flushes = result.flushes && to.bits == 32
	whole := wholeRoundings[in.take("rni", "rzi", "rmi", "rpi")]
	switch {
	case from.kind != 'f' && from.bits < 64:
		return func(a uint64) uint64 { return result.directed(float64(int64(from.extend(a)))) }
	case from.kind != 'f':
		return func(a uint64) uint64 {
			switch {
			case a < 1<<53:
				return result.directed(float64(a))
			case from.isSigned():
				return result.round(new(big.Float).SetInt64(int64(a)))
			}
			return result.round(new(big.Float).SetUint64(a))
		}
	case to.kind != 'f':
		return func(a uint64) uint64 { return toInteger(whole(source.value(a)), from, to) }
	}
	return func(a uint64) uint64 { return result.directed(whole(source.value(a))) }
}

// toInteger clamps. NaN gives 0 only if neither type has 64 bits.
func toInteger(x float64, from, to dataType) uint64 {
	top, digits := uint64(1)<<(to.bits-1), to.bits-int(bit(to.isSigned()))
	switch limit := 2 * float64(uint64(1)<<(digits-1)); {
	case math.IsNaN(x):
		return choose(from.bits == 64 || to.bits == 64, to.extend(top), 0)
	case x >= limit:
		return 1<<digits - 1
	case !to.isSigned():
		return uint64(max(x, 0))
	default:
		return uint64(int64(max(x, -limit)))
	}
}
