package ptx

import (
	"cmp"
	"math/bits"
	"strings"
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
	case "mul", "mad", "mul24", "mad24":
		product := d.product(in.take("lo", "hi", "wide"), strings.HasSuffix(in.opcode, "24"))
		if in.has("sat") {
			return func(a, b, c, _ uint64) uint64 { return d.clamp(d.extend(product(a, b))+d.extend(c), true) }
		}
		return func(a, b, c, _ uint64) uint64 { return product(a, b) + c }
	case "sad":
		return func(a, b, c, _ uint64) uint64 {
			a, b = d.extend(a), d.extend(b)
			return c + choose(d.compare(a, b) < 0, b-a, a-b)
		}
	case "dp4a":
		return dotProduct(in.takeType(), d, 4, 0)
	case "dp2a":
		return dotProduct(in.takeType(), d, 2, 16*int(bit(in.take("lo", "hi") == "hi")))
	}
	if f := bitOperation(in, d); f != nil {
		return f
	}
	f := simpleOperations[in.opcode]
	switch {
	case f == nil:
		return nil
	case in.has("sat"):
		return func(a, b, _, _ uint64) uint64 { return d.clamp(f(d, d.extend(a), d.extend(b)), true) }
	case in.has("relu"):
		return d.onLanes(func(a, b, _, _ uint64) uint64 { return uint64(max(int64(f(d, d.extend(a), d.extend(b))), 0)) })
	}
	second := d
	if in.opcode == "shl" || in.opcode == "shr" {
		second = typeNamed("u32")
	}
	return d.onLanes(func(a, b, _, _ uint64) uint64 { return f(d, d.extend(a), second.extend(b)) })
}

// simpleOperations take values that have been extended.
var simpleOperations = map[string]func(d dataType, a, b uint64) uint64{
	"add": func(_ dataType, a, b uint64) uint64 { return a + b },
	"sub": func(_ dataType, a, b uint64) uint64 { return a - b },
	"neg": func(_ dataType, a, _ uint64) uint64 { return -a },
	// To ptxas the result is never negative, not even for the least integer.
	"abs":  func(d dataType, a, _ uint64) uint64 { return choose(int64(a) < 0, -a, a) &^ (1 << (d.bits - 1)) },
	"min":  func(d dataType, a, b uint64) uint64 { return choose(d.compare(a, b) < 0, a, b) },
	"max":  func(d dataType, a, b uint64) uint64 { return choose(d.compare(a, b) > 0, a, b) },
	"div":  dataType.quotient,
	"rem":  func(d dataType, a, b uint64) uint64 { return choose(b == 0, junkWord, a-d.quotient(a, b)*b) },
	"and":  func(_ dataType, a, b uint64) uint64 { return a & b },
	"or":   func(_ dataType, a, b uint64) uint64 { return a | b },
	"xor":  func(_ dataType, a, b uint64) uint64 { return a ^ b },
	"not":  func(_ dataType, a, _ uint64) uint64 { return ^a },
	"cnot": func(_ dataType, a, _ uint64) uint64 { return bit(a == 0) },
	"popc": func(_ dataType, a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) },
	"clz":  func(d dataType, a, _ uint64) uint64 { return uint64(d.bits - bits.Len64(a)) },
	"brev": func(d dataType, a, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - d.bits) },
	"shl":  func(_ dataType, a, n uint64) uint64 { return a << n },
	"shr":  dataType.shiftRight,
}

// clamp returns the type's nearest to a number of 64 bits.
func (d dataType) clamp(x uint64, isSigned bool) uint64 {
	most := lowBits(^uint64(0), d.bits-int(bit(d.isSigned())))
	if isSigned && int64(x) < 0 {
		return choose(d.isSigned(), uint64(max(int64(x), int64(^most))), 0)
	}
	return min(x, most)
}

// dotProduct multiplies the parts of one word with bytes of another, which start at a bit.
func dotProduct(left, right dataType, parts, first int) operation {
	left.bits, right.bits = 32/parts, 8
	return func(a, b, sum, _ uint64) uint64 {
		for i := range parts {
			sum += left.extend(a>>(i*left.bits)) * right.extend(b>>(first+8*i))
		}
		return sum
	}
}

func (d dataType) product(part string, of24Bits bool) func(a, b uint64) uint64 {
	isHigh, low := part == "hi", d.bits
	if of24Bits {
		d.bits, low = 24, 16
	}
	return func(a, b uint64) uint64 {
		if a, b = d.extend(a), d.extend(b); !isHigh {
			return a * b
		}
		if d.bits < 64 {
			return a * b >> low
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

// decodeCarrying handles the sums and differences that take the carry flag, or set it.
func decodeCarrying(in *instruction, d dataType, setsCarry bool) action {
	name, takesCarry := strings.CutSuffix(in.opcode, "c")
	combine, o := bits.Add64, in.operands
	first := func(t *thread) uint64 { return t.get(o[1]) }
	switch name {
	case "add":
	case "sub":
		combine = bits.Sub64
	case "mad":
		product := d.product(in.take("lo", "hi"), false)
		first = func(t *thread) uint64 { return product(t.get(o[1]), t.get(o[2])) }
	default:
		return nil
	}
	return func(t *thread) {
		result, carry := combine(lowBits(first(t), d.bits), lowBits(t.get(o[len(o)-1]), d.bits), t.carry&bit(takesCarry))
		if t.set(o[0], result); setsCarry {
			t.carry = carry | result>>d.bits&1
		}
	}
}
