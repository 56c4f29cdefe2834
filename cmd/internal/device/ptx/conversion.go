package ptx

import (
	"math"
	"math/big"
)

func decodeConversion(in *instruction) action {
	if in.opcode != "cvt" {
		return nil
	}
	from, to := in.takeType(), in.takeType()
	convert := conversion(in, from, to)
	if to.isPair {
		return in.compute(func(a, b, _, _ uint64) uint64 { return convert(a)<<16 | convert(b) })
	}
	return in.compute(func(a, _, _, _ uint64) uint64 { return convert(a) })
}

func conversion(in *instruction, from, to dataType) func(uint64) uint64 {
	if from.kind != 'f' && to.kind != 'f' {
		return func(a uint64) uint64 { return to.extend(from.extend(a)) }
	}
	result := formatOf(in, to)
	source := format{bits: from.bits, isBrain: from.isBrain, flushes: result.flushes && from.bits == 32}
	result.flushes = result.flushes && to.bits == 32
	whole := map[string]func(float64) float64{
		"": func(x float64) float64 { return x }, "rni": math.RoundToEven, "rzi": math.Trunc, "rmi": math.Floor, "rpi": math.Ceil,
	}[in.take("rni", "rzi", "rmi", "rpi")]
	switch {
	case from.isSigned():
		return func(a uint64) uint64 { return result.round(new(big.Float).SetInt64(int64(from.extend(a)))) }
	case from.kind != 'f':
		return func(a uint64) uint64 { return result.round(new(big.Float).SetUint64(from.extend(a))) }
	case to.kind != 'f':
		return func(a uint64) uint64 { return toInteger(whole(source.value(a)), from, to) }
	}
	return func(a uint64) uint64 {
		x := whole(source.value(a))
		if result.isDirected() && isFinite(x) {
			return result.round(big.NewFloat(x))
		}
		return result.nearest(x)
	}
}

// toInteger clamps. NaN gives 0 only if neither type has 64 bits.
func toInteger(x float64, from, to dataType) uint64 {
	top, digits := uint64(1)<<(to.bits-1), to.bits-int(bit(to.isSigned()))
	switch limit := math.Ldexp(1, digits); {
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
