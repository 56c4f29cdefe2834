package emulator

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// An access is a load, store or atomic operation, whatever the space.
type access struct {
	address      func(w *wave, lane int) uint64 // a flat one
	element      format
	result, data operand
	isHigh       bool // 16 bits go to or from a register's high half
	keepsRest    bool
}

func (a access) load(w *wave, lane int) {
	data := w.flat(a.address(w, lane), lane, a.element.bits/8)
	if a.element.bits >= 32 {
		w.load(a.result, lane, data)
		return
	}
	value := uint64(a.element.integer(number(data)))
	if a.keepsRest {
		value = part{16 * int(bit(a.isHigh)), 16}.insert(w.read(a.result, lane, a.element), value)
	}
	w.write(a.result, lane, value)
}

func (a access) store(w *wave, lane int) {
	copy(w.flat(a.address(w, lane), lane, a.element.bits/8), w.bytes(a.data, lane)[2*bit(a.isHigh):])
}

// atomic returns nil for an operation that is not known. Only an exchange has a comparand.
func (a access) atomic(name string, comparand operand) func(*wave) {
	less := comparison("lt", a.element)
	choose := func(condition bool, yes, no uint64) uint64 { return no + (yes-no)*bit(condition) }
	update := map[string]func(old, x, expected uint64) uint64{
		"swap":    func(_, x, _ uint64) uint64 { return x },
		"cmpswap": func(old, x, expected uint64) uint64 { return choose(old == expected, x, old) },
		"add":     func(old, x, _ uint64) uint64 { return old + x },
		"sub":     func(old, x, _ uint64) uint64 { return old - x },
		"and":     func(old, x, _ uint64) uint64 { return old & x },
		"or":      func(old, x, _ uint64) uint64 { return old | x },
		"xor":     func(old, x, _ uint64) uint64 { return old ^ x },
		"min":     func(old, x, _ uint64) uint64 { return choose(less(x, old), x, old) },
		"max":     func(old, x, _ uint64) uint64 { return choose(less(old, x), x, old) },
		"inc":     func(old, x, _ uint64) uint64 { return choose(old >= x, 0, old+1) },
		"dec":     func(old, x, _ uint64) uint64 { return choose(old == 0 || old > x, x, old-1) },
	}[name]
	if a.element.kind == 'f' {
		if name != "add" || a.element.bits != 32 {
			return nil
		}
		a.element.kind = 'u'
		update = func(old, x, _ uint64) uint64 {
			return uint64(math.Float32bits(math.Float32frombits(uint32(old)) + math.Float32frombits(uint32(x))))
		}
	}
	if update == nil {
		return nil
	}
	return eachLane(func(w *wave, lane int) {
		cell := w.flat(a.address(w, lane), lane, a.element.bits/8)
		old := number(cell)
		copy(cell, binary.LittleEndian.AppendUint64(nil, update(old, w.read(a.data, lane, a.element), w.read(comparand, lane, a.element))))
		w.write(a.result, lane, old)
	})
}

func eachLane(do func(w *wave, lane int)) func(*wave) {
	return func(w *wave) {
		for lane := range w.activeLanes() {
			do(w, lane)
		}
	}
}

func newAccess(in *instruction) access {
	return access{isHigh: strings.HasSuffix(in.name, "_d16_hi"), keepsRest: strings.Contains(in.name, "_d16")}
}

// memoryInstruction implements the global, flat and scratch instructions.
func memoryInstruction(in *instruction) func(*wave) {
	words, o, a := strings.Split(in.name, "_"), in.operands, newAccess(in)
	space, verb, detail := words[0], words[1], words[2]
	if verb == "load" || verb == "atomic" && (in.has("sc0") || in.has("glc")) {
		a.result, o = o[0], o[1:]
	}
	if verb != "load" && space == "buffer" {
		a.data, o = o[0], o[1:]
	} else if verb != "load" {
		a.data = o[1]
		o = slices.Delete(slices.Clone(o), 1, 2)
	}
	offset := uint64(in.number("offset"))
	a.address = func(w *wave, lane int) uint64 {
		if space == "buffer" {
			return privateBase + uint64(uint32(offset+w.read(o[0], lane, format{})+w.read(o[2], lane, format{})/lanes))
		}
		address := offset
		for _, term := range o {
			address += w.read(term, lane, format{})
		}
		if space == "scratch" {
			return privateBase + uint64(uint32(address))
		}
		return address
	}
	if verb == "atomic" {
		a.element = format{'u', 32 << bit(strings.HasSuffix(in.name, "_x2"))}
		if name, ok := strings.CutPrefix(detail, "sm"); ok {
			a.element.kind, detail = 'i', "m"+name
		}
		// The comparand, if any, follows the new value.
		a.data.count = a.element.bits / 32
		comparand := operand{kind: vectorRegister, first: a.data.first + a.data.count, count: a.data.count}
		if in.from.kind == 'f' {
			a.element = in.from
		}
		return a.atomic(strings.TrimPrefix(detail, "u"), comparand)
	}
	a.element = format{'u', 32 * max(a.result.count, a.data.count)}
	if strings.HasSuffix(detail, "byte") {
		a.element.bits = 8
	} else if strings.HasSuffix(detail, "short") {
		a.element.bits = 16
	}
	if detail == "sbyte" || detail == "sshort" {
		a.element.kind = 'i'
	}
	if verb == "load" {
		return eachLane(a.load)
	}
	return eachLane(a.store)
}

// localInstruction implements the ds instructions.
func localInstruction(in *instruction) func(*wave) {
	words, o, a := strings.Split(in.name, "_"), in.operands, newAccess(in)
	verb := words[1]
	if verb == "bpermute" {
		return backwardPermute(in)
	}
	if verb == "swizzle" {
		return swizzle(in)
	}
	if strings.HasPrefix(verb, "read") || words[2] == "rtn" {
		a.result, o = o[0], o[1:]
	}
	if a.element = in.from; a.keepsRest {
		a.element, _ = parseFormat(words[2])
	}
	at := func(offset int) func(*wave, int) uint64 {
		return func(w *wave, lane int) uint64 {
			return localBase + uint64(uint32(w.read(o[0], lane, format{}))+uint32(offset))
		}
	}
	a.address = at(in.number("offset"))
	if len(o) > 1 {
		a.data = o[len(o)-1]
	}
	size := a.element.bits / 8
	if strings.HasSuffix(verb, "st64") {
		size *= 64
	}
	first, second := a, a
	first.address, second.address = at(size*in.number("offset0")), at(size*in.number("offset1"))
	switch verb {
	case "read":
		return eachLane(a.load)
	case "write":
		return eachLane(a.store)
	case "read2", "read2st64":
		return eachLane(func(w *wave, lane int) {
			bytes := a.element.bits / 8
			w.load(a.result, lane, slices.Concat(w.flat(first.address(w, lane), lane, bytes), w.flat(second.address(w, lane), lane, bytes)))
		})
	case "write2", "write2st64":
		first.data = o[1]
		return eachLane(func(w *wave, lane int) {
			first.store(w, lane)
			second.store(w, lane)
		})
	case "wrxchg":
		verb = "swap"
	case "cmpst":
		return a.atomic("cmpswap", o[1])
	}
	return a.atomic(verb, operand{})
}

// swizzle knows only the broadcasts, which LLVM 23 makes of a shuffle from a constant lane.
func swizzle(in *instruction) func(*wave) {
	size, source := 32, 0
	if pattern, ok := in.modifiers["offset"]; ok {
		if _, err := fmt.Sscanf(pattern, "swizzle(BROADCAST,%d,%d)", &size, &source); err != nil {
			return nil
		}
	}
	return func(w *wave) {
		var offered [lanes]uint64
		for lane := range w.activeLanes() {
			offered[lane] = w.read(in.operands[1], lane, in.from)
		}
		for lane := range w.activeLanes() {
			w.write(in.operands[0], lane, offered[lane/size*size+source])
		}
	}
}

func backwardPermute(in *instruction) func(*wave) {
	o := in.operands
	return func(w *wave) {
		var offered [lanes]uint64
		for lane := range w.activeLanes() {
			offered[lane] = w.read(o[2], lane, in.from)
		}
		for lane := range w.activeLanes() {
			w.write(o[0], lane, offered[(w.read(o[1], lane, in.from)+uint64(in.number("offset")))/4%lanes])
		}
	}
}
