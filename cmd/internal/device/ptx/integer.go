package ptx

import (
	"cmp"
	"math/bits"
)

// compare takes values that have been extended.
func (d dataType) compare(a, b uint64) int {
	if d.isSigned() {
		return cmp.Compare(int64(a), int64(b))
	}
	return cmp.Compare(a, b)
}

// integerOperation returns nil for an opcode that it does not know.
func integerOperation(in *instruction, d dataType) operation {
	switch in.opcode {
	case "mul", "mad":
		product := d.product(in.take("lo", "hi", "wide"))
		return func(a, b, c, _ uint64) uint64 { return product(d.extend(a), d.extend(b)) + c }
	case "shf":
		return funnelShift(in.take("l", "r") == "l", in.take("wrap", "clamp") == "wrap")
	case "prmt":
		return permute
	case "bfe":
		return d.extractField
	case "bfi":
		return insertField
	}
	f := map[string]func(a, b uint64) uint64{
		"add": func(a, b uint64) uint64 { return a + b },
		"sub": func(a, b uint64) uint64 { return a - b },
		"neg": func(a, _ uint64) uint64 { return -a },
		// To ptxas the result is never negative, not even for the least integer.
		"abs":  func(a, _ uint64) uint64 { return choose(int64(a) < 0, -a, a) &^ (1 << (d.bits - 1)) },
		"min":  func(a, b uint64) uint64 { return choose(d.compare(a, b) < 0, a, b) },
		"max":  func(a, b uint64) uint64 { return choose(d.compare(a, b) > 0, a, b) },
		"div":  d.quotient,
		"rem":  func(a, b uint64) uint64 { return choose(b == 0, junkWord, a-d.quotient(a, b)*b) },
		"and":  func(a, b uint64) uint64 { return a & b },
		"or":   func(a, b uint64) uint64 { return a | b },
		"xor":  func(a, b uint64) uint64 { return a ^ b },
		"not":  func(a, _ uint64) uint64 { return ^a },
		"popc": func(a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) },
		"clz":  func(a, _ uint64) uint64 { return uint64(d.bits - bits.Len64(a)) },
		"brev": func(a, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - d.bits) },
		"shl":  func(a, n uint64) uint64 { return a << n },
		"shr":  d.shiftRight,
	}[in.opcode]
	if f == nil {
		return nil
	}
	second := d
	if in.opcode == "shl" || in.opcode == "shr" {
		second = typeNamed("u32")
	}
	return d.onLanes(func(a, b, _, _ uint64) uint64 { return f(d.extend(a), second.extend(b)) })
}

func (d dataType) product(part string) func(a, b uint64) uint64 {
	return func(a, b uint64) uint64 {
		if part != "hi" {
			return a * b
		}
		if d.bits < 64 {
			return a * b >> d.bits
		}
		high, _ := bits.Mul64(a, b)
		if d.isSigned() {
			high -= a>>63*b + b>>63*a
		}
		return high
	}
}

func (d dataType) quotient(a, b uint64) uint64 {
	switch {
	case b == 0:
		return junkWord
	case d.isSigned():
		return uint64(int64(a) / int64(b))
	}
	return a / b
}

func (d dataType) shiftRight(a, n uint64) uint64 {
	if d.isSigned() {
		return uint64(int64(a) >> n)
	}
	return a >> n
}

func funnelShift(isLeft, wraps bool) operation {
	return func(low, high, count, _ uint64) uint64 {
		both, n := high<<32|lowBits(low, 32), choose(wraps, count&31, min(lowBits(count, 32), 32))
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

// decodeCarrying handles the sums and differences that take the carry flag, or set it.
func decodeCarrying(in *instruction, d dataType, setsCarry bool) action {
	combine := map[string]func(a, b, carry uint64) (uint64, uint64){"add": bits.Add64, "addc": bits.Add64, "sub": bits.Sub64, "subc": bits.Sub64}[in.opcode]
	if combine == nil {
		return nil
	}
	takesCarry := bit(len(in.opcode) > len("add"))
	return func(t *thread) {
		result, carry := combine(lowBits(t.get(in.operands[1]), d.bits), lowBits(t.get(in.operands[2]), d.bits), t.carry&takesCarry)
		if t.set(in.operands[0], result); setsCarry {
			t.carry = carry | result>>d.bits&1
		}
	}
}
