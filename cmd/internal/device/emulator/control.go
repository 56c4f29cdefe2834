package emulator

import (
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// controlOpcodes has branches, waits, messages and the hardware's registers.
func controlOpcodes() []opcode {
	return []opcode{
		// Neither timing nor caches are modelled.
		{"s_{nop,sleep,wakeup,setprio,clause,delay_alu,inst_prefetch,set_inst_prefetch_distance,icache_inv} v_nop", "", always(func(*wave) {})},
		{"s_waitcnt_{vscnt,vmcnt,expcnt,depctr} s_{dcache_inv,dcache_inv_vol,dcache_wb,gl1_inv}", "", always(func(*wave) {})},
		{"buffer_{inv,invl2,wbl2,wbinvl1,wbinvl1_vol,gl0_inv,gl1_inv}", "", always(func(*wave) {})},
		{"s_waitcnt", "", waitForCounts},

		{"s_branch", "", branch(func(*wave) bool { return true })},
		{"s_cbranch_scc0", "", branch(func(w *wave) bool { return !w.scc })},
		{"s_cbranch_scc1", "", branch(func(w *wave) bool { return w.scc })},
		{"s_cbranch_vccz", "", branch(func(w *wave) bool { return w.mask(vccRegister) == 0 })},
		{"s_cbranch_vccnz", "", branch(func(w *wave) bool { return w.mask(vccRegister) != 0 })},
		{"s_cbranch_execz", "", branch(func(w *wave) bool { return w.exec() == 0 })},
		{"s_cbranch_execnz", "", branch(func(w *wave) bool { return w.exec() != 0 })},
		{"s_getpc_b64", "", func(d *decoder) action {
			link := d.next()
			return func(w *wave) { w.write(link, 0, w.pc) }
		}},
		{"s_setpc_b64", "", func(d *decoder) action { return call(operand{}, d.next()) }},
		{"s_swappc_b64", "", func(d *decoder) action { return call(d.next(), d.next()) }},
		{"s_endpgm", "", always(func(w *wave) { w.ended = true })},
		{"s_trap", "", always(func(*wave) { panic(&runner.Fault{Kind: runner.Trap}) })},
		{"s_barrier", "", always((*wave).barrier)},
		{"s_sendmsg", "", sendMessage},
		{"s_memtime s_memrealtime s_sendmsg_rtn_{b32,b64}", "", readClock},

		{"s_getreg_b32", "", getRegister},
		{"s_setreg_b32 s_setreg_imm32_b32", "", setRegister},
		{"s_round_mode", "", func(d *decoder) action { return setMode(part{0, 4}, operand{bits: uint64(d.immediate())}) }},
		{"s_denorm_mode", "", func(d *decoder) action { return setMode(part{4, 4}, operand{bits: uint64(d.immediate())}) }},
	}
}

// always builds an instruction whose operands make no difference.
func always(do action) builder {
	return func(d *decoder) action {
		d.immediate()
		return do
	}
}

func branch(isTaken func(*wave) bool) builder {
	return func(d *decoder) action {
		distance := 4 * uint64(int16(d.immediate()))
		return func(w *wave) {
			if isTaken(w) {
				w.pc += distance
			}
		}
	}
}

func call(link, callee operand) action {
	return func(w *wave) {
		target := w.read(callee, 0)
		if last := len(w.returns) - 1; link.count > 0 {
			w.returns = append(w.returns, w.pc)
		} else if last >= 0 && w.returns[last] == target {
			w.returns = w.returns[:last]
		}
		if w.write(link, 0, w.pc); w.code.at(target) == nil {
			sanitizer.Fail(runner.Forbidden, "it calls the address %#x, which is no function's", target)
		}
		w.pc = target
	}
}

func waitForCounts(d *decoder) action {
	allowed := choose(d.isRDNA, part{4, 6}, part{8, 4}).extract(uint64(d.immediate()), false) // lgkmcnt
	return func(w *wave) { w.localStores &= 1<<allowed - 1 }
}

func (w *wave) barrier() {
	if w.localStores != 0 {
		panic(fault("a store to local memory has not been waited for, so another wave may miss it"))
	}
	w.waiting = true
}

func sendMessage(d *decoder) action {
	const interrupt, releaseVectors = 1, 3
	switch message := d.immediate(); {
	case message == interrupt:
		return func(w *wave) { w.interrupt(w.scalars[m0Register]) }
	case message != releaseVectors || !d.isRDNA:
		d.refuse("the message")
	}
	return func(*wave) {}
}

// tick reads a clock that does nothing but go forwards.
func (d *dispatch) tick() uint64 {
	d.clock += 100
	return d.clock
}

func readClock(d *decoder) action {
	const getRealTime = 0x83
	result := d.next()
	if d.isRDNA && uint8(d.immediate()) != getRealTime {
		d.refuse("the message")
	}
	return func(w *wave) { w.write(result, 0, w.tick()) }
}

// The hardware's registers.
const (
	modeRegister   = 1
	basesRegister  = 15 // with which LLVM 15 finds the apertures
	cyclesRegister = 29
)

func (d *decoder) hardwareRegister() (number int, field part) {
	n := int(d.immediate())
	return n & 63, part{n >> 6 & 31, n>>11 + 1}
}

func getRegister(d *decoder) action {
	result := d.next()
	number, field := d.hardwareRegister()
	read := map[int]func(*wave) uint64{
		modeRegister:   func(w *wave) uint64 { return uint64(w.mode) },
		basesRegister:  func(*wave) uint64 { return localBase>>48<<16 | privateBase>>48 },
		cyclesRegister: func(w *wave) uint64 { return w.tick() % (1 << 20) },
	}[number]
	if read == nil || number == cyclesRegister && !d.isRDNA {
		d.refuse("the register")
	}
	return func(w *wave) { w.write(result, 0, field.extract(read(w), false)) }
}

func setRegister(d *decoder) action {
	value := d.operands[len(d.operands)-1].as(b32)
	number, field := d.hardwareRegister()
	if number != modeRegister {
		d.refuse("the register")
	}
	return setMode(field, value)
}

func setMode(field part, value operand) action {
	return func(w *wave) { w.mode = mode(field.insert(uint64(w.mode), w.read(value, 0))) }
}

// lacks ends a launch at what only shows to be beyond the emulator when it is executed.
func lacks(what string) { panic(runner.Unsupported("the emulator lacks %s", what)) }
