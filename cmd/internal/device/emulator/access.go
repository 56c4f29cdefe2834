package emulator

import (
	"encoding/binary"
	"strings"
)

// memoryOpcodes has loads, stores and atomic operations in every space. The first type is that of the memory.
func memoryOpcodes() []opcode {
	const loads, stores, reads, writes = " {global,flat,scratch,buffer}_load_", " {global,flat,scratch,buffer}_store_", " ds_{read,load}_", " ds_{write,store}_"
	rows := []opcode{
		{"s_load_{dword,dwordx2,dwordx4,dwordx8,dwordx16,b32,b64,b128,b256,b512}", "", scalarLoad},
		{"ds_{read2,read2st64,load_2addr,load_2addr_stride64}_{b32,b64}", "", loadTwo},
		{"ds_{write2,write2st64,store_2addr,store_2addr_stride64}_{b32,b64}", "", storeTwo},
		{loads + "{short_d16,d16_b16}" + reads + "u16_d16", "u16", load(lowHalf)},
		{loads + "{short_d16_hi,d16_hi_b16}" + reads + "u16_d16_hi", "u16", load(highHalf)},
		{stores + "{byte,b8}" + writes + "b8", "b8", store(part{})},
		{stores + "{short,b16}" + writes + "b16", "b16", store(part{})},
		{stores + "{byte_d16_hi,d16_hi_b8}" + writes + "b8_d16_hi", "b8", store(highHalf)},
		{stores + "{short_d16_hi,d16_hi_b16}" + writes + "b16_d16_hi", "b16", store(highHalf)},
	}
	for f, old := range map[string]string{
		"u8": "ubyte", "i8": "sbyte", "u16": "ushort", "i16": "sshort", "b32": "dword", "b64": "dwordx2", "b96": "dwordx3", "b128": "dwordx4",
	} {
		rows = append(rows, opcode{loads + old + loads + f + reads + f, f, load(part{})})
		if f[0] == 'b' {
			rows = append(rows, opcode{stores + old + stores + f + writes + f, f, store(part{})})
		} else if f[1:] == "8" {
			rows = append(rows,
				opcode{loads + old + "_d16" + loads + "d16_" + f + reads + f + "_d16", f, load(lowHalf)},
				opcode{loads + old + "_d16_hi" + loads + "d16_hi_" + f + reads + f + "_d16_hi", f, load(highHalf)})
		}
	}
	return append(rows, atomicOpcodes()...)
}

// An update gives the new value of memory. Only an exchange has a second source.
type update func(f format, old, x, y uint64) uint64

func atomicOpcodes() (rows []opcode) {
	isLess := func(f format, a, b uint64) bool { return choose(f.kind == 'i', f.integer(a) < f.integer(b), a < b) }
	lesser := func(f format, old, x, _ uint64) uint64 { return choose(isLess(f, x, old), x, old) }
	larger := func(f format, old, x, _ uint64) uint64 { return choose(isLess(f, old, x), x, old) }
	// CDNA's names, RDNA's, and those for local memory.
	for _, row := range []struct {
		old, name, local, kind string
		update                 update
	}{
		{"swap", "swap", "{wrxchg,storexchg}", "b", func(_ format, _, x, _ uint64) uint64 { return x }},
		{"cmpswap", "cmpswap", "cmpstore", "b", func(_ format, old, x, expected uint64) uint64 { return choose(old == expected, x, old) }},
		{"and", "and", "and", "b", func(_ format, old, x, _ uint64) uint64 { return old & x }},
		{"or", "or", "or", "b", func(_ format, old, x, _ uint64) uint64 { return old | x }},
		{"xor", "xor", "xor", "b", func(_ format, old, x, _ uint64) uint64 { return old ^ x }},
		{"add", "add", "add", "u", func(_ format, old, x, _ uint64) uint64 { return old + x }},
		{"sub", "sub", "sub", "u", func(_ format, old, x, _ uint64) uint64 { return old - x }},
		{"inc", "inc", "inc", "u", func(_ format, old, x, _ uint64) uint64 { return choose(old >= x, 0, old+1) }},
		{"dec", "dec", "dec", "u", func(_ format, old, x, _ uint64) uint64 { return choose(old == 0 || old > x, x, old-1) }},
		{"umin", "min", "min", "u", lesser},
		{"smin", "min", "min", "i", lesser},
		{"umax", "max", "max", "u", larger},
		{"smax", "max", "max", "i", larger},
	} {
		for bits, suffix := range map[string]string{"32": "", "64": "_x2"} {
			f := row.kind + bits
			names := "{global,flat}_atomic_{" + row.old + suffix + "," + row.name + "_" + f + "} ds_" + row.local + "{,_rtn}_" + f
			rows = append(rows, opcode{names, f, atomic(row.update)})
		}
	}
	onFloats := func(compute func(a, b float64) float64) builder {
		return atomic(func(f format, old, x, _ uint64) uint64 {
			return f.encode(compute(quiet(f.value(old)), quiet(f.value(x))))
		})
	}
	return append(rows, []opcode{
		{"ds_cmpst{,_rtn}_{b32,b64}", "", atomic(func(_ format, old, expected, x uint64) uint64 { return choose(old == expected, x, old) })},
		{"global_atomic_csub_u32", "", atomic(func(_ format, old, x, _ uint64) uint64 { return old - min(old, x) })},
		{"{global,flat}_atomic_add_{f32,f64} ds_add{,_rtn}_{f32,f64}", "", onFloats(func(a, b float64) float64 { return a + b })},
		{"{global,flat}_atomic_min_{f32,f64} ds_min{,_rtn}_{f32,f64}", "", onFloats(minNumber)},
		{"{global,flat}_atomic_max_{f32,f64} ds_max{,_rtn}_{f32,f64}", "", onFloats(maxNumber)},
		{"{global,flat}_atomic_pk_add_f16 ds_pk_add{,_rtn}_f16", "b32", atomic(func(_ format, old, x, _ uint64) uint64 {
			return f16.encode(f16.value(old)+f16.value(x)) | f16.encode(f16.value(old>>16)+f16.value(x>>16))<<16
		})},
	}...)
}

// An access is what the instructions of all spaces have in common.
type access struct {
	address func(w *wave, lane int) uint64 // a flat one
	data    [2]operand
	isLocal bool
}

// access takes the operands that follow the result, if any.
func (d *decoder) access(hasData bool) (a access) {
	space, _, _ := strings.Cut(d.name, "_")
	offset := uint64(d.number("offset"))
	d.has("glc", "slc", "dlc", "scc", "sc0", "sc1", "nt") // They only steer caches.
	if space == "buffer" && hasData {
		a.data[0] = d.next()
	}
	base := d.next()
	if space != "buffer" && hasData {
		a.data[0] = d.next()
	}
	switch space {
	case "ds":
		if len(d.operands) > 0 {
			a.data[1] = d.next()
		}
		a.isLocal = true
		a.address = func(w *wave, lane int) uint64 { return localBase + uint64(uint32(w.read(base, lane)+offset)) }
	case "global":
		common := d.next()
		a.address = func(w *wave, lane int) uint64 { return w.read(common, 0) + w.read(base, lane) + offset }
	case "flat":
		a.address = func(w *wave, lane int) uint64 {
			address := w.read(base, lane)
			if address>>32 == privateBase>>32 {
				w.checkFlatScratch()
			}
			return address + offset
		}
	case "scratch":
		common := d.next()
		a.address = func(w *wave, lane int) uint64 {
			w.checkFlatScratch()
			return privateBase + uint64(uint32(w.read(common, 0)+w.read(base, lane)+offset))
		}
	case "buffer":
		d.has("offen")
		resource, common := d.next(), d.next().as(b32)
		a.address = func(w *wave, lane int) uint64 {
			start := w.read(resource, 0)
			if start&swizzled == 0 {
				lacks("buffers other than that of private memory")
			}
			// The lanes' words alternate, and scalar offsets count the bytes of them all.
			frame := int32(start&^swizzled-waveScratch+w.read(common, 0)) / maxLanes
			return privateBase + uint64(uint32(frame)+uint32(w.read(base, lane)+offset))
		}
	}
	return a
}

func (w *wave) checkFlatScratch() {
	if !w.setsScratchUp && w.read(scalars(flatScratchRegister, 2), 0) != waveScratch {
		panic(fault("the kernel has not set flat_scratch up"))
	}
}

func (a access) eachLane(use use, do func(w *wave, lane int, address uint64)) action {
	return func(w *wave) {
		if a.isLocal {
			w.localStores = w.localStores<<1 | bit(use == writing)
		}
		for lane := range lanesOf(w.exec()) {
			do(w, lane, a.address(w, lane))
		}
	}
}

// load keeps the rest of the register, if it loads into a part.
func load(into part) builder {
	return func(d *decoder) action {
		f, to, a := d.result, d.next(), d.access(false)
		return a.eachLane(reading, func(w *wave, lane int, address uint64) {
			data := w.reach(address, lane, f.bits/8, reading)
			if f.bits >= 32 {
				w.load(to, lane, data)
				return
			}
			w.write(to, lane, into.insert(w.read(to, lane), uint64(f.integer(number(data)))))
		})
	}
}

func store(from part) builder {
	return func(d *decoder) action {
		f, a := d.result, d.access(true)
		return a.eachLane(writing, func(w *wave, lane int, address uint64) {
			data := w.reach(address, lane, f.bits/8, writing)
			if f.bits >= 32 {
				w.store(a.data[0], lane, data)
				return
			}
			setNumber(data, from.extract(w.read(a.data[0], lane), false))
		})
	}
}

// twoOffsets takes those of an access to two places in local memory.
func (d *decoder) twoOffsets() [2]uint32 {
	step := d.result.bits / 8 * choose(strings.Contains(d.name, "st64") || strings.Contains(d.name, "stride64"), 64, 1)
	return [2]uint32{uint32(step * d.number("offset0")), uint32(step * d.number("offset1"))}
}

func loadTwo(d *decoder) action {
	words, offsets, to, a := d.result.bits/32, d.twoOffsets(), d.next(), d.access(false)
	return a.eachLane(reading, func(w *wave, lane int, address uint64) {
		for n, offset := range offsets {
			w.load(to.slice(n*words, words), lane, w.reach(localBase+uint64(uint32(address)+offset), lane, 4*words, choose(n == 0, reading, readingSecond)))
		}
	})
}

func storeTwo(d *decoder) action {
	size, offsets, a := d.result.bits/8, d.twoOffsets(), d.access(true)
	return a.eachLane(writing, func(w *wave, lane int, address uint64) {
		for n, offset := range offsets {
			w.store(a.data[n], lane, w.reach(localBase+uint64(uint32(address)+offset), lane, size, writing))
		}
	})
}

func atomic(change update) builder {
	return func(d *decoder) action {
		f, to := d.result, operand{}
		if d.has("glc", "sc0") || strings.Contains(d.name, "_rtn") {
			to = d.next()
		}
		a := d.access(true)
		if words := f.bits / 32; a.data[0].count > words {
			a.data = [2]operand{a.data[0].slice(0, words), a.data[0].slice(words, words)}
		}
		return a.eachLane(updatingMemory, func(w *wave, lane int, address uint64) {
			cell := w.reach(address, lane, f.bits/8, updatingMemory)
			old := number(cell)
			setNumber(cell, change(f, old, w.read(a.data[0], lane), w.read(a.data[1], lane)))
			w.write(to, lane, old)
		})
	}
}

func scalarLoad(d *decoder) action {
	to, base, index, offset := d.next(), d.next(), d.next(), uint64(d.number("offset"))
	d.has("glc", "dlc")
	return func(w *wave) {
		// It ignores the low bits, and has no form for three words or for less than one.
		site := &w.current.sites[0]
		site.Widened = true
		data := w.Read(&w.memory.Space, site, (w.read(base, 0)+w.read(index, 0)+offset)&^3, 4*to.count)
		for n := range to.count {
			w.scalars[to.first+n] = binary.LittleEndian.Uint32(data[4*n:])
		}
	}
}
