package ptx

import "strings"

type operation = func(a, b, c, d uint64) uint64

func decodeMove(in *instruction) action {
	if in.opcode != "mov" {
		return nil
	}
	bits, to, from := in.takeType().bits, in.operands[0].elements(), in.operands[1].elements()
	switch name := from[0].name; {
	case strings.HasPrefix(name, "%clock") || strings.HasPrefix(name, "%globaltimer"):
		// Time passes only when it is asked for, so that a run can be repeated and a wait still ends.
		const tick = 32
		shift := 32 * bit(strings.HasSuffix(name, "_hi"))
		return func(t *thread) {
			t.clock += tick
			t.set(to[0], t.clock>>shift)
		}
	case in.module.functions[name] != nil:
		from = []operand{{constant: in.module.addressOf(name)}}
	}
	refuseNames(to)
	refuseNames(from)
	// Either side may be a vector, whose elements share the type's bits.
	fromBits, toBits := bits/len(from), bits/len(to)
	return func(t *thread) {
		var value uint64
		for i := range from {
			value |= lowBits(t.get(from[i]), fromBits) << (i * fromBits)
		}
		for i := range to {
			t.set(to[i], value>>(i*toBits))
		}
	}
}

func decodeArithmetic(in *instruction) action {
	if in.opcode == "prmt" { // whose mode comes after its type
		in.take("b32")
		return in.compute(permutation(in.take("f4e", "b4e", "rc8", "ecl", "ecr", "rc16")))
	}
	d := in.takeType()
	if carries := in.has("cc"); carries || in.opcode == "addc" || in.opcode == "subc" || in.opcode == "madc" {
		return decodeCarrying(in, d, carries)
	}
	find := integerOperation
	if d.kind == 'f' {
		find = floatOperation
	}
	if f := find(in, d); f != nil {
		return in.compute(f)
	}
	return nil
}
