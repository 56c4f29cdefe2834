package ptx

import "math/bits"

// bitOperation returns nil for an opcode that is not about fields or single bits.
func bitOperation(in *instruction, d dataType) operation {
	switch in.opcode {
	case "shf":
		return funnelShift(in.take("l", "r") == "l", takeCount(in))
	case "bfe":
		return d.extractField
	case "bfi":
		return insertField
	case "szext":
		count := takeCount(in)
		return func(a, n, _, _ uint64) uint64 { return d.extractField(a, 0, count(n), 0) }
	case "bmsk":
		count := takeCount(in)
		return func(start, length, _, _ uint64) uint64 { return (1<<count(length) - 1) << count(start) }
	case "bfind":
		return d.findTop(in.has("shiftamt"))
	case "fns":
		return findSet
	case "lop3":
		return lookUp
	}
	return nil
}

// takeCount returns what an instruction makes of a number of bits that is beyond a word's.
func takeCount(in *instruction) func(uint64) uint64 {
	if in.take("wrap", "clamp") == "wrap" {
		return func(n uint64) uint64 { return n & 31 }
	}
	return func(n uint64) uint64 { return min(lowBits(n, 32), 32) }
}

func funnelShift(isLeft bool, count func(uint64) uint64) operation {
	return func(low, high, given, _ uint64) uint64 {
		both, n := high<<32|lowBits(low, 32), count(given)
		return choose(isLeft, both<<n>>32, both>>n)
	}
}

// permute makes each byte from four bits of the selector: one of eight bytes, or that byte's sign.
func permute(low, high, selector, _ uint64) (result uint64) {
	for i := range 4 {
		choice := selector >> (4 * i)
		chosen := (high<<32 | lowBits(low, 32)) >> (choice & 7 * 8) & 0xFF
		result |= choose(choice&8 != 0, chosen>>7*0xFF, chosen) << (8 * i)
	}
	return result
}

func (d dataType) extractField(a, start, length, _ uint64) uint64 {
	field := dataType{kind: d.kind, bits: min(int(uint8(length)), 64)}
	return choose(field.bits == 0, 0, field.extend(d.shiftRight(d.extend(a), start&0xFF)))
}

func insertField(field, into, start, length uint64) uint64 {
	mask := lowBits(^uint64(0), int(uint8(length))) << uint8(start)
	return into&^mask | field<<uint8(start)&mask
}

// selectors are what each mode of prmt makes of its operand's two low bits.
var selectors = map[string][4]uint64{
	"f4e": {0x3210, 0x4321, 0x5432, 0x6543}, "b4e": {0x5670, 0x6701, 0x7012, 0x0123},
	"rc8": {0x0000, 0x1111, 0x2222, 0x3333}, "rc16": {0x1010, 0x3232, 0x1010, 0x3232},
	"ecl": {0x3210, 0x3211, 0x3222, 0x3333}, "ecr": {0x0000, 0x1110, 0x2210, 0x3210},
}

func permutation(mode string) operation {
	if table, ok := selectors[mode]; ok {
		return func(low, high, c, _ uint64) uint64 { return permute(low, high, table[c&3], 0) }
	}
	return permute
}

// findTop finds the highest bit that is not the sign's, or how far that is from the top.
func (d dataType) findTop(fromTop bool) operation {
	return func(a, _, _, _ uint64) uint64 {
		if a = d.extend(a); d.isSigned() && int64(a) < 0 {
			a = ^a
		}
		n := bits.Len64(a)
		return choose(fromTop && n > 0, uint64(d.bits-n), uint64(n-1))
	}
}

// findSet counts set bits up or down from one, as the offset's sign says.
func findSet(mask, base, offset, _ uint64) uint64 {
	at, left, step := int64(int32(base)), int64(int32(offset)), int64(1)
	if left < 0 {
		left, step = -left, -1
	}
	if left == 0 {
		return choose(mask>>(at&31)&1 != 0, base, ^uint64(0))
	}
	for ; 0 <= at && at < 32; at += step {
		if left -= int64(mask >> at & 1); left == 0 {
			return uint64(at)
		}
	}
	return ^uint64(0)
}

// lookUp applies a table of truth to each bit of three words.
func lookUp(a, b, c, table uint64) (result uint64) {
	for row := range 8 {
		result |= -(table >> row & 1) & choose(row&4 != 0, a, ^a) & choose(row&2 != 0, b, ^b) & choose(row&1 != 0, c, ^c)
	}
	return result
}
