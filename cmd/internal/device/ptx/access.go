package ptx

import "slices"

func decodeAccess(in *instruction) action {
	decode := map[string]func(*instruction, space) action{
		"ld": decodeLoad, "st": decodeStore, "atom": decodeAtomic, "cvta": decodeAddress, "isspacep": decodeSpaceTest,
		"membar": decodeFence, "fence": decodeFence, "alloca": decodeStack, "stacksave": decodeStack, "stackrestore": decodeStack,
	}[in.opcode]
	if decode == nil {
		return nil
	}
	// A vector's length shows in its operand, and threads that take turns need no ordering.
	for in.take("v2", "v4", "nc", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "gl", "gpu", "sys") != "" {
		continue
	}
	return decode(in, spaces[in.take("global", "shared", "const", "local", "param")])
}

func decodeFence(*instruction, space) action { return func(*thread) {} }

func decodeLoad(in *instruction, from space) action {
	d, to := in.takeType(), in.operands[0].elements()
	return func(t *thread) {
		data, _ := t.find(from, t.get(in.operands[1]), len(to)*d.size())
		t.scatter(to, d, data)
	}
}

func decodeStore(in *instruction, to space) action {
	d, from := in.takeType(), in.operands[1].elements()
	return func(t *thread) {
		t.gather(t.writable(to, t.get(in.operands[0]), len(from)*d.size(), global, shared, local), d, from)
	}
}

func (t *thread) writable(in space, address uint64, size int, allowed ...space) []byte {
	data, found := t.find(in, address, size)
	if !slices.Contains(allowed, found) {
		panic(faultf("that cannot be done in %v memory", found))
	}
	return data
}

func (t *thread) scatter(to []operand, d dataType, data []byte) {
	for i, o := range to {
		t.set(o, d.extend(get(data[i*d.size():])))
	}
}

func (t *thread) gather(data []byte, d dataType, from []operand) {
	for i, o := range from {
		put(data[i*d.size():][:d.size()], t.get(o))
	}
}

func decodeAtomic(in *instruction, where space) action {
	d, name := in.takeType(), in.take("add", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas")
	update := map[string]func(old, b, c uint64) uint64{
		"inc":  func(old, b, _ uint64) uint64 { return choose(old >= b, 0, old+1) },
		"dec":  func(old, b, _ uint64) uint64 { return choose(old == 0 || old > b, b, old-1) },
		"exch": func(_, b, _ uint64) uint64 { return b },
		"cas":  func(old, b, c uint64) uint64 { return choose(old == b, c, old) },
	}[name]
	if update == nil {
		plain := &instruction{opcode: name}
		operation := integerOperation(plain, d)
		if d.kind == 'f' {
			if in.take("noftz"); d.bits == 32 && where != shared {
				plain.modifiers = []string{"ftz"}
			}
			operation = floatOperation(plain, d)
		}
		if operation == nil {
			return nil
		}
		update = func(old, b, _ uint64) uint64 { return operation(old, b, 0, 0) }
	}
	b, c := in.operands[2], in.operands[len(in.operands)-1]
	return func(t *thread) {
		data := t.writable(where, t.get(in.operands[1]), d.size(), global, shared)
		old := d.extend(get(data))
		put(data, update(old, d.extend(t.get(b)), t.get(c)))
		t.set(in.operands[0], old)
	}
}

// decodeAddress computes as the code that ptxas makes of cvta does, for which null is an address like any other.
func decodeAddress(in *instruction, s space) action {
	kept := ^uint64(0)
	switch capability := in.module.capability; {
	case capability < 60 && (s == shared || s == local):
		kept = 1<<24 - 1
	case capability >= 90 && s == shared:
		kept = 1<<32 - 1
	}
	if in.take("u64"); in.has("to") {
		return in.compute(func(a, _, _, _ uint64) uint64 { return (a - s.window()) & kept })
	}
	return in.compute(func(a, _, _, _ uint64) uint64 { return a&kept + s.window() })
}

// decodeStack is for the part of the stack whose size is known only at run time.
func decodeStack(in *instruction, _ space) action {
	in.take("u64")
	top := func(t *thread) uint64 { return stack + uint64(len(t.stack)) }
	return map[string]action{
		"stacksave":    func(t *thread) { t.set(in.operands[0], top(t)) },
		"stackrestore": func(t *thread) { t.stack = t.stack[:t.get(in.operands[0])-stack] },
		"alloca": func(t *thread) {
			start := alignUp(top(t), widestAlignment)
			t.stack = append(t.stack, junk(int(start-top(t)+t.get(in.operands[1])))...)
			t.set(in.operands[0], start)
		},
	}[in.opcode]
}

func decodeSpaceTest(in *instruction, s space) action {
	return in.compute(func(a, _, _, _ uint64) uint64 { return bit(spaceOfGeneric(a) == s) })
}

func choose(condition bool, yes, no uint64) uint64 {
	if condition {
		return yes
	}
	return no
}
