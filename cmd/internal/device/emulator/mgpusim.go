package emulator

import (
	"slices"
	"strings"

	"github.com/sarchlab/mgpusim/v4/amd/emu"
	"github.com/sarchlab/mgpusim/v4/amd/emu/cdna3"
	"github.com/sarchlab/mgpusim/v4/amd/insts"
)

// trusted lists what mgpusim computes correctly when there is no modifier. It has more, but with
// faults: for example, v_fma_f32 rounds twice, v_min_f32 keeps a NaN, v_cvt_f16_f32 truncates,
// v_mov_b64 moves one register and s_movk_i32 does not extend the sign.
const trusted = `
	s_branch s_cbranch_scc0 s_cbranch_scc1 s_cbranch_vccz s_cbranch_vccnz s_cbranch_execz s_cbranch_execnz
	s_getpc_b64 s_mov_b32 s_mov_b64 s_cselect_b32 s_cselect_b64 s_brev_b32 s_bfm_b32 s_bfe_u32 s_bfe_i32
	s_and_saveexec_b64 s_or_saveexec_b64 s_xor_saveexec_b64 s_andn2_saveexec_b64 s_orn2_saveexec_b64
	s_add_u32 s_sub_u32 s_add_i32 s_sub_i32 s_addc_u32 s_subb_u32 s_mul_i32 s_mul_hi_u32
	s_min_i32 s_min_u32 s_max_i32 s_max_u32 s_lshl_b32 s_lshl_b64 s_lshr_b32 s_lshr_b64 s_ashr_i32 s_ashr_i64
	s_and_b32 s_and_b64 s_or_b32 s_or_b64 s_xor_b32 s_xor_b64 s_andn2_b32 s_andn2_b64 s_orn2_b32 s_orn2_b64

	v_mov_b32_e32 v_cndmask_b32_e32 v_not_b32_e32 v_and_b32_e32 v_or_b32_e32 v_xor_b32_e32
	v_lshlrev_b32_e32 v_lshrrev_b32_e32 v_ashrrev_i32_e32 v_bfrev_b32_e32 v_ffbh_u32_e32 v_bfe_u32
	v_add_u32_e32 v_sub_u32_e32 v_subrev_u32_e32 v_add_co_u32_e32 v_sub_co_u32_e32 v_subrev_co_u32_e32
	v_add3_u32 v_lshl_add_u32 v_add_lshl_u32 v_lshl_or_b32 v_lshl_add_u64
	v_mul_lo_u32 v_mul_hi_u32 v_mul_i32_i24_e32 v_mul_u32_u24_e32
	v_min_i32_e32 v_min_u32_e32 v_max_i32_e32 v_max_u32_e32
	v_cmp_lt_i32_e32 v_cmp_le_i32_e32 v_cmp_gt_i32_e32 v_cmp_ge_i32_e32 v_cmp_eq_u32_e32 v_cmp_ne_u32_e32
	v_cmp_lt_u32_e32 v_cmp_le_u32_e32 v_cmp_gt_u32_e32 v_cmp_ge_u32_e32
	v_cmp_lt_f32_e32 v_cmp_le_f32_e32 v_cmp_gt_f32_e32 v_cmp_ge_f32_e32 v_cmp_eq_f32_e32
	v_add_f32_e32 v_sub_f32_e32 v_subrev_f32_e32 v_mul_f32_e32 v_trunc_f32_e32 v_rndne_f32_e32
	v_exp_f32_e32 v_log_f32_e32 v_rcp_f32_e32 v_rcp_iflag_f32_e32 v_rsq_f32_e32 v_sqrt_f32_e32
	v_cvt_f32_i32_e32 v_cvt_f32_u32_e32 v_cvt_f64_i32_e32 v_cvt_f32_f64_e32 v_cvt_f64_f32_e32
`

// A unit is mgpusim's decoder and arithmetic.
type unit struct {
	decoder *insts.Disassembler
	alu     *cdna3.ALU
	trusted []string
}

func newUnit() *unit {
	decoder := insts.NewDisassembler()
	decoder.IsCDNA3 = true
	return &unit{decoder, cdna3.NewALU(nil), strings.Fields(trusted)}
}

func (u *unit) implement(in *instruction, encoding []byte) func(*wave) {
	mnemonic, _, _ := strings.Cut(in.text, " ")
	// Its decoder does not know such registers as src_shared_base.
	if len(in.modifiers) > 0 || strings.Contains(in.text, "src_") || !slices.Contains(u.trusted, mnemonic) {
		return nil
	}
	decoded, err := u.decoder.Decode(encoding)
	if err != nil {
		return nil
	}
	// Operands come from the listing, since mgpusim mistakes the width of some constants.
	s := step{decoded: decoded, from: in.from}
	operands := in.operands
	switch decoded.FormatType {
	case insts.SOPP:
		s.operands = []pairedOperand{{decoded.SImm16, operands[0]}}
		operands = nil
	case insts.VOP2:
		if strings.Contains(in.name, "_co_") { // The carry is implied.
			operands = slices.Delete(slices.Clone(operands), 1, 2)
		}
	}
	for n, theirs := range []*insts.Operand{decoded.Dst, decoded.Src0, decoded.Src1, decoded.Src2}[:len(operands)] {
		s.operands = append(s.operands, pairedOperand{theirs, operands[n]})
	}
	return func(w *wave) {
		s.wave = w
		u.alu.Run(&s)
	}
}

// A step is a wave at one instruction, as mgpusim sees it.
type step struct {
	emu.InstEmuState // nil: only memory instructions call the methods that are left to it
	wave             *wave
	decoded          *insts.Inst
	from             format
	operands         []pairedOperand
}

type pairedOperand struct {
	theirs *insts.Operand
	ours   operand
}

func (s *step) operand(theirs *insts.Operand) operand {
	return s.operands[slices.IndexFunc(s.operands, func(p pairedOperand) bool { return p.theirs == theirs })].ours
}

func (s *step) ReadOperand(o *insts.Operand, lane int) uint64 {
	value := s.wave.read(s.operand(o), lane, s.from)
	if s.from.bits == 64 {
		return value
	}
	return uint64(uint32(value))
}

func (s *step) WriteOperand(o *insts.Operand, lane int, value uint64) {
	s.wave.write(s.operand(o), lane, value)
}

func (s *step) Inst() *insts.Inst   { return s.decoded }
func (s *step) PC() uint64          { return s.wave.pc }
func (s *step) SetPC(pc uint64)     { s.wave.pc = pc }
func (s *step) SCC() byte           { return byte(bit(s.wave.scc)) }
func (s *step) SetSCC(scc byte)     { s.wave.scc = scc != 0 }
func (s *step) VCC() uint64         { return s.wave.mask(vccRegister) }
func (s *step) SetVCC(mask uint64)  { s.wave.setMask(vccRegister, mask) }
func (s *step) EXEC() uint64        { return s.wave.mask(execRegister) }
func (s *step) SetEXEC(mask uint64) { s.wave.setMask(execRegister, mask) }
