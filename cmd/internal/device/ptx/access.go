package ptx

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// hints say nothing to threads that take turns and have no caches. A vector's length shows in its operand.
var hints = []string{
	"v2", "v4", "v8", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "L1", "L2",
	"weak", "volatile", "mmio", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "cluster", "gl", "gpu", "sys",
}

func decodeAccess(in *instruction) action {
	var decode func(*instruction, space) action
	switch in.opcode {
	case "ld", "ldu":
		decode = decodeLoad
	case "st":
		decode = decodeStore
	case "atom", "red":
		decode = decodeAtomic
	case "cp":
		decode = decodeCopy
	case "cvta":
		decode = decodeAddress
	case "isspacep":
		decode = decodeSpaceTest
	case "alloca", "stacksave", "stackrestore":
		decode = decodeStack
	case "membar", "fence", "prefetch", "prefetchu":
		decode = func(*instruction, space) action { return func(*thread) {} }
	default:
		return nil
	}
	isVolatile := slices.Contains(in.modifiers, "volatile")
	in.modifiers = slices.DeleteFunc(in.modifiers, func(m string) bool {
		level, _, _ := strings.Cut(m, "::")
		return slices.Contains(hints, level)
	})
	run := decode(in, in.takeSpace())
	if !isVolatile || run == nil {
		return run
	}
	// Code that counts on a warp's lanes being in step says so by volatile, and gets that.
	return func(t *thread) {
		run(t)
		t.yields = true
	}
}

func (in *instruction) takeSpace() space {
	for _, modifier := range in.modifiers {
		if s, ok := spaces[modifier]; ok {
			in.take(modifier)
			return s
		}
	}
	return generic
}

// isOwnParameter reports an access that needs no check, since it is to a parameter by name.
func (in *instruction) isOwnParameter(address operand, size int) bool {
	return address.register == frameRegister && address.constant%uint64(size) == 0 &&
		address.constant < in.function.frameSize && address.constant+uint64(size) <= in.function.frameSize
}

func decodeLoad(in *instruction, from space) action {
	d, to, address := in.takeType(), in.operands[0].elements(), in.operands[1]
	size, register := len(to)*d.size(), to[0].register
	p := newPlace(from, address, size)
	switch isParameter := in.isOwnParameter(address, size); {
	case isParameter && len(to) == 1:
		return func(t *thread) { t.registers[register] = d.extend(get(t.parameters[p.offset:][:size])) }
	case len(to) == 1 && size == 4 && !d.isSigned():
		return func(t *thread) { t.registers[register] = uint64(binary.LittleEndian.Uint32(t.read(p, 4))) }
	case len(to) == 1:
		return func(t *thread) { t.registers[register] = d.extend(get(t.read(p, size))) }
	}
	return func(t *thread) { t.scatter(to, d, t.read(p, size)) }
}

func decodeStore(in *instruction, to space) action {
	d, from := in.takeType(), in.operands[1].elements()
	size := len(from) * d.size()
	p := newPlace(to, in.operands[0], size)
	return func(t *thread) { t.gather(t.write(p, size), d, from) }
}

func (t *thread) scatter(to []operand, d dataType, data []byte) {
	for i := range to {
		t.registers[to[i].register] = d.extend(get(data[i*d.size():][:d.size()]))
	}
}

func (t *thread) gather(data []byte, d dataType, from []operand) {
	for i := range from {
		put(data[i*d.size():][:d.size()], t.registers[from[i].register]+from[i].constant)
	}
}

// decodeAtomic also serves red, which has no result.
func decodeAtomic(in *instruction, where space) action {
	d, name, o := in.takeType(), in.take("add", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas"), in.operands
	in.take("noftz")
	var results []operand
	if in.opcode == "atom" {
		results, o = o[0].elements(), o[1:]
	}
	updates := [...]operation{global: atomicUpdate(name, d, true), shared: atomicUpdate(name, d, false)}
	if updates[global] == nil {
		return nil
	}
	values, size := o[1].elements(), d.size()
	p, swapped := newPlace(where, o[0], len(values)*size), o[len(o)-1]
	return func(t *thread) {
		in, address := t.resolve(p)
		data := t.Update(t.regions(in, address), &p.Site, address, len(values)*size)
		if in != global && in != shared {
			sanitizer.Fail(runner.Forbidden, "there are no atomic operations on %s memory", in.sourceName())
		}
		for i, value := range values {
			cell := data[i*size:][:size]
			old := get(cell)
			if put(cell, updates[in](old, lowBits(t.get(value), 8*size), t.get(swapped), 0)); results != nil {
				t.set(results[i], old)
			}
		}
	}
}

func atomicUpdate(name string, d dataType, isGlobal bool) operation {
	plain := &instruction{opcode: name}
	switch {
	case name == "inc":
		return func(old, b, _, _ uint64) uint64 { return choose(old >= b, 0, old+1) }
	case name == "dec":
		return func(old, b, _, _ uint64) uint64 { return choose(old == 0 || old > b, b, old-1) }
	case name == "exch":
		return func(_, b, _, _ uint64) uint64 { return b }
	case name == "cas":
		return func(old, b, c, _ uint64) uint64 { return choose(old == b, c, old) }
	case d.kind != 'f':
		return integerOperation(plain, d)
	case d.bits == 32 && isGlobal:
		plain.modifiers = []string{"ftz"}
	}
	return floatOperation(plain, d)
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
	to, from := in.operands[0], in.operands[1]
	if in.take("u64"); in.has("to") {
		return func(t *thread) { t.set(to, (t.get(from)-s.window())&kept) }
	}
	return func(t *thread) { t.set(to, t.get(from)&kept+s.window()) }
}

// decodeStack is for the part of the stack whose size is known only at run time.
func decodeStack(in *instruction, _ space) action {
	d, o := in.takeType(), in.operands
	switch in.opcode {
	case "stacksave":
		return func(t *thread) { t.set(o[0], t.stack.Regions[len(t.stack.Regions)-1].Start) }
	case "stackrestore":
		return func(t *thread) {
			t.pop(1 + slices.IndexFunc(t.stack.Regions, func(r sanitizer.Region) bool { return r.Start == d.extend(t.get(o[0])) }))
		}
	}
	return func(t *thread) {
		address, _ := t.push(int(min(max(d.extend(t.get(o[1])), 1), maxHeld)), "an array on the stack")
		t.set(o[0], address)
	}
}

func decodeSpaceTest(in *instruction, s space) action {
	return in.compute(func(a, _, _, _ uint64) uint64 { return bit(global+space(min(a>>windowShift, 3)) == s) })
}

func choose(condition bool, yes, no uint64) uint64 {
	if condition {
		return yes
	}
	return no
}
