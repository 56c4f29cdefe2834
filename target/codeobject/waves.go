package codeobject

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
)

// WaveSymbol has the size of wave of an object, which otherwise only a kernel's descriptor records.
const WaveSymbol = "tricc.wave_size"

func (o *Object) readWaveSymbol() {
	for _, s := range o.symbols {
		if s.Name == WaveSymbol && s.Section == elf.SHN_ABS && (s.Value == 32 || s.Value == 64) {
			o.WaveSize = int(s.Value)
		}
	}
}

// noteMasks takes in what an instruction shows of the masks of lanes, which fill one scalar register or two.
func (u *usage) noteMasks(name string, operands []string) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(operands, func(operand string) bool { return slices.Contains(names, operand) })
	}
	// Code for large waves may read either half of a mask, but changes only the whole.
	changes := startsWith(name, "s_and", "s_or", "s_xor") && len(operands) > 0
	switch {
	case strings.HasSuffix(name, "saveexec_b32"), startsWith(name, "v_dual_"), changes && (operands[0] == "exec_lo" || operands[0] == "vcc_lo" && has("exec_lo")):
		u.waveSize = 32
	case strings.HasSuffix(name, "saveexec_b64"), changes && has("exec"):
		u.waveSize = 64
	case startsWith(name, "s_"):
		u.holdsMasks = u.holdsMasks || has("vcc_lo", "exec_lo")
	case startsWith(name, "v_cmp", "v_cndmask", "v_div_scale", "v_mad_u64", "v_mad_i64"), strings.Contains(name, "_co_"):
		u.holdsMasks = u.holdsMasks || slices.ContainsFunc(operands, func(operand string) bool { return registersIn(operand).scalar > 0 })
	}
}

// shareWaveSizes has what one function shows count for the others that were compiled with it.
func (g *graph) shareWaveSizes(o *Object) {
	size := o.WaveSize
	for a := range g.atomsOf(o) {
		if !o.isJoined() {
			size = cmp.Or(size, a.waveSize)
		}
	}
	for a := range g.atomsOf(o) {
		a.waveSize = cmp.Or(a.waveSize, size)
	}
}

// checkWaves refuses a function that may be wrong in waves of some size. In small ones, the upper half of a mask is only idle.
func (a *atom) checkWaves(p target.Processor, size int) error {
	switch {
	case p.Generation() < 10, a.waveSize == size:
	case a.waveSize != 0:
		return fmt.Errorf("%s is not for its waves of %d lanes; compile all with -mwavefrontsize64, or none", a, size)
	case size == 64 && (a.holdsMasks || a.bump > 0 && !a.countsLanes(p)):
		return fmt.Errorf(`nothing records whether %s is for its waves of 64 lanes; if so, add __asm__(".set %s, 64"); to its source, or %s`, a, WaveSymbol, useSources)
	}
	return nil
}
