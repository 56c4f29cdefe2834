package emulator

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// These tests have what the conformance cases do not reach. The values are worked out from AMD's manuals.

// before is what the result's register holds at first.
const before = 0xAAAABBBB

const cdna, rdna, all = "gfx9", "gfx11", "gfx"

// kernelFor wraps assembly that computes %0 from %1, %2 and %3.
func kernelFor(name, assembly string) string {
	return fmt.Sprintf(`kernel void %s(global uint4 *x) {
		uint4 v = x[ID];
		uint r = v.w;
		__asm volatile(%q : "+&v"(r) : "v"(v.x), "v"(v.y), "v"(v.z) : "vcc", "m0", "s20", "s21", "s22", "s23", "v20", "v21", "v22", "v23");
		x[ID].w = r;
	}`, name, strings.ReplaceAll(assembly, ";", "\n"))
}

func inMode(offset, value int, assembly string) string {
	return fmt.Sprintf("s_setreg_imm32_b32 hwreg(HW_REG_MODE, %d, 2), %d; %s", offset, value, assembly)
}

const (
	one, minusOne, tiny, largest = 0x3f800000, 0xbf800000, 0x00800000, 0x7f7fffff
	quietNaN, signallingNaN      = 0x7fc00001, 0x7f800001
)

var values = []struct {
	on, assembly  string
	a, b, c, want uint32
}{
	{all, inMode(0, 1, "v_add_f32 %0, %1, %2"), one, tiny, 0, one + 1},
	{all, inMode(0, 2, "v_sub_f32 %0, %1, %2"), one, tiny, 0, one - 1},
	{all, inMode(0, 2, "v_sub_f32 %0, %1, %2"), one, one, 0, 1 << 31},
	{all, inMode(0, 2, "v_mul_f32 %0, %1, %2"), 0, one, 0, 0},
	{all, inMode(0, 3, "v_mul_f32 %0, %1, %1"), largest, 0, 0, largest},
	{all, inMode(0, 1, "v_mul_f32 %0, %1, %1"), tiny, 0, 0, 1},
	{all, inMode(0, 3, "v_cvt_f32_u32 %0, %1"), 1<<32 - 1, 0, 0, 0x4f7fffff},
	{all, inMode(2, 1, "v_cvt_f64_f32 v[20:21], %1; v_add_f64 v[20:21], v[20:21], 1.0; v_mov_b32 %0, v20"), tiny, 0, 0, 1},
	{all, "v_mul_f32 %0, 0.5, %1", tiny, 0, 0, tiny / 2},
	{all, inMode(4, 1, "v_mul_f32 %0, 0.5, %1"), tiny, 0, 0, 0},
	{all, inMode(4, 1, "v_mul_f32 %0, 2.0, %1"), tiny / 2, 0, 0, tiny},
	{all, inMode(4, 2, "v_mul_f32 %0, 2.0, %1"), tiny / 2, 0, 0, 0},
	{rdna, "s_denorm_mode 12; s_round_mode 1; s_getreg_b32 s20, hwreg(HW_REG_MODE, 0, 10); v_mov_b32 %0, s20", 0, 0, 0, 0x3c1},
	{all, "v_rcp_f32 %0, %1", largest, 0, 0, 0},
	{all, "v_sqrt_f32 %0, %1", tiny / 4, 0, 0, 0},
	{all, "v_max_f32 %0, %1, %2", quietNaN, one, 0, one},
	{all, "v_max_f32 %0, %1, %2", one, signallingNaN, 0, quietNaN},
	{all, inMode(8, 1, "v_max_f32 %0, %1, %2"), one, signallingNaN, 0, one},
	{all, "v_add_f32_e64 %0, %1, %1 clamp", quietNaN, 0, 0, 0},
	{all, inMode(8, 1, inMode(4, 0, "v_add_f32_e64 %0, -|%1|, 0 mul:4")), one, 0, 0, 0xc0800000},
	{all, "v_cvt_pkrtz_f16_f32 %0, %1, %2", one + 0x1fff, largest, 0, 0x7bff3c00},
	{all, "v_dot2_f32_f16 %0, %1, %2, %3", 0x40003c00, 0x44004200, one, 0x41400000}, // 1*3 + 2*4 + 1
	{all, "v_fma_mixhi_f16 %0, %1, %2, %3 op_sel:[1,0,0] op_sel_hi:[1,0,0]", 0x40000000, minusOne, one, 0xbc00bbbb},

	{cdna, "v_add_u16 %0, %1, %2", 0x1ffff, 2, 0, 1},
	{cdna, "v_mad_u16 %0, %1, %2, %3", 2, 3, 4, 0xAAAA000A},
	{cdna, "v_mad_legacy_u16 %0, %1, %2, %3", 2, 3, 4, 10},
	{cdna, "v_mad_u16 %0, %1, %2, %3 op_sel:[1,0,0,1]", 0x50002, 3, 4, 0x13BBBB},
	{rdna, "v_mov_b32 v20, %0; v_mov_b32 v21, %1; v_add_f16 v20.l, v21.h, v21.l; v_mov_b32 %0, v20", 0x3c004000, 0, 0, 0xAAAA4200},
	{cdna, "v_add_u32_sdwa %0, sext(%1), %2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_2 src1_sel:WORD_1", 0xf00000, 0x10000, 0, 0xfffff100},
	{cdna, "v_mov_b32_sdwa %0, %1 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:DWORD", 0x1234, 0, 0, 0xAA34BBBB},
	{all, "v_pk_sub_i16 %0, %1, %2 op_sel:[1,0] op_sel_hi:[0,1] clamp", 0x80000005, 0x00070001, 0, 0xfffe8000},
	{"gfx1100-32", "v_mov_b32 v20, %1; v_mov_b32 v21, %2; v_dual_mov_b32 v20, v21 :: v_dual_mov_b32 v21, v20; v_lshl_or_b32 %0, v20, 8, v21", 1, 2, 0, 0x201},

	{all, "v_dot4_u32_u8 %0, %1, %2, %3 clamp", 0xff, 0xff, 0xffffff00, 0xffffffff},
	{cdna, "v_dot8_i32_i4 %0, %1, %2, %3", 0xf0000002, 0x30000007, 100, 111},
	{rdna, "v_dot4_i32_iu8 %0, %1, %2, %3 neg_lo:[1,0,0]", 0xff, 0xff, 1000, 745},
	{all, "v_sad_u8 %0, %1, %2, %3", 0x01ff0003, 0x03000001, 1, 260},
	{all, "v_msad_u8 %0, %1, %2, %3", 0x01ff0003, 0x03000001, 1, 5},
	{all, "v_lerp_u8 %0, %1, %2, %3", 0xff000101, 0xff000202, 0x00000001, 0xff000102},
	{all, "v_alignbyte_b32 %0, %1, %2, %3", 0x11223344, 0x55667788, 1, 0x44556677},
	{all, "v_bfe_i32 %0, %1, %2, %3", 0x80000000, 28, 8, 0xfffffff8},
	{all, "v_cvt_pk_i16_i32 %0, %1, %2", 0xffff0000, 40000, 0, 0x7fff8000},
	{cdna, "s_memtime s[20:21]; s_memrealtime s[22:23]; s_waitcnt 0; s_sub_u32 s20, s20, s22; s_cselect_b32 s20, 1, 0; v_mov_b32 %0, s20", 0, 0, 0, 1},
	{rdna, "s_getreg_b32 s22, hwreg(HW_REG_SHADER_CYCLES); s_sendmsg_rtn_b64 s[20:21], sendmsg(MSG_RTN_GET_REALTIME); s_waitcnt 0;" +
		"s_sub_u32 s20, s22, s20; s_cselect_b32 s20, 1, 0; v_mov_b32 %0, s20", 0, 0, 0, 1},
	{all, "s_mov_b32 s20, 0x7fffffff; s_addk_i32 s20, 1; s_cselect_b32 s20, s20, 0; v_mov_b32 %0, s20", 0, 0, 0, 1 << 31},
	{all, "s_mov_b64 s[20:21], 0x80000000; s_ashr_i64 s[22:23], 0x80000000, 32; s_sub_i32 s21, s21, s22; v_mov_b32 %0, s21", 0, 0, 0, 1},
}

// In these, %1 is the lane. A result of -1 stands for none.
var exchanges = []struct {
	on, assembly string
	want         func(lane, lanes int) int
}{
	{all, "v_mov_b32_dpp %0, %1 quad_perm:[3,3,0,1]", func(n, _ int) int { return n/4*4 + []int{3, 3, 0, 1}[n%4] }},
	{all, "v_mov_b32_dpp %0, %1 row_shr:3", func(n, _ int) int { return choose(n%16 < 3, -1, n-3) }},
	{all, "v_mov_b32_dpp %0, %1 row_shl:1 bound_ctrl:1", func(n, _ int) int { return choose(n%16 == 15, 0, n+1) }},
	{all, "v_mov_b32_dpp %0, %1 row_ror:2", func(n, _ int) int { return choose(n%16 < 2, n+14, n-2) }},
	{all, "v_mov_b32_dpp %0, %1 row_half_mirror row_mask:0x2 bank_mask:0x4", func(n, _ int) int { return choose(n >= 24 && n < 28, 55-n, -1) }},
	{cdna, "v_mov_b32_dpp %0, %1 row_bcast:15 row_mask:0xa", func(n, _ int) int { return []int{-1, 15, -1, 47}[n/16] }},
	{cdna, "v_mov_b32_dpp %0, %1 row_bcast:31 row_mask:0xc", func(n, _ int) int { return choose(n < 32, -1, 31) }},
	{cdna, "v_mov_b32_dpp %0, %1 wave_ror:1", func(n, _ int) int { return choose(n == 0, 63, n-1) }},
	{rdna, "v_mov_b32_dpp %0, %1 row_share:5", func(n, _ int) int { return n/16*16 + 5 }},
	{rdna, "v_add_nc_u32_dpp %0, %1, %1 dpp8:[7,6,5,4,3,2,1,0]", func(n, _ int) int { return n/8*16 + 7 }},
	{rdna, "s_mov_b32 s20, 0x22222222; v_permlanex16_b32 %0, %1, s20, 0", func(n, _ int) int { return []int{16, 0, 48, 32}[n/16] + choose(n%16 < 8, 2, 0) }},
	{rdna, "v_permlane64_b32 %0, %1", func(n, lanes int) int { return choose(lanes == 32, -1, (n+32)%64) }},
	{all, "ds_swizzle_b32 %0, %1 offset:swizzle(REVERSE,8); s_waitcnt 0", func(n, _ int) int { return n/8*8 + 7 - n%8 }},
	{all, "ds_swizzle_b32 %0, %1 offset:swizzle(QUAD_PERM,1,1,2,0); s_waitcnt 0", func(n, _ int) int { return n/4*4 + []int{1, 1, 2, 0}[n%4] }},
	{cdna, "v_lshlrev_b32 v20, 2, %1; ds_permute_b32 %0, v20, %1 offset:4; s_waitcnt 0", func(n, _ int) int { return (n + 63) % 64 }},
	{rdna, "v_lshlrev_b32 v20, 2, %1; ds_bpermute_b32 %0, v20, %1 offset:4; s_waitcnt 0", func(n, _ int) int { return n/32*32 + (n+1)%32 }},
}

var refusals = []struct{ on, assembly, want string }{
	{all, "v_cubeid_f32 %0, %1, %2, %3", "lacks v_cubeid_f32"},
	{all, "s_getreg_b32 s20, hwreg(HW_REG_TRAPSTS)", "lacks the register in s_getreg_b32"},
	{all, "v_mov_b32 %0, ttmp3", "lacks ttmp3 in v_mov_b32"},
	{all, "v_cmp_lt_f32_e64 vcc_or_low, %1, %2 clamp", "lacks clamp in v_cmp_lt_f32"},
	{rdna, "ds_load_b32 %0, %1 gds", "lacks gds in ds_load_b32"},
}

func TestInstructions(t *testing.T) {
	t.Parallel()
	onEachMachine(t, func(t *testing.T, m machine) {
		t.Helper()
		var source strings.Builder
		var checks []func(runner.Module)
		add := func(on, assembly string, check func(module runner.Module, kernel string)) {
			if kernel := fmt.Sprint("k", len(checks)); m.is(on) {
				source.WriteString(kernelFor(kernel, strings.ReplaceAll(assembly, "vcc_or_low", choose(m.lanes == 32, "vcc_lo", "vcc"))))
				checks = append(checks, func(module runner.Module) { check(module, kernel) })
			}
		}
		for _, v := range values {
			add(v.on, v.assembly, func(module runner.Module, kernel string) {
				if got := run(t, module, kernel, 1, []uint32{v.a, v.b, v.c, before})[3]; got != v.want {
					t.Errorf("%s of %#x, %#x, %#x: got %#x, want %#x", v.assembly, v.a, v.b, v.c, got, v.want)
				}
			})
		}
		for _, e := range exchanges {
			add(e.on, e.assembly, func(module runner.Module, kernel string) {
				var in [][4]int32
				for lane := range m.lanes {
					in = append(in, [4]int32{int32(lane), 0, 0, -1})
				}
				for lane, got := range run(t, module, kernel, m.lanes, in) {
					if want := e.want(lane, m.lanes); int(got[3]) != want {
						t.Errorf("%s: lane %d gets %d, want %d", e.assembly, lane, got[3], want)
					}
				}
			})
		}
		for _, r := range refusals {
			add(r.on, r.assembly, func(module runner.Module, kernel string) {
				_, err := module.Launch(t.Context(), launchOf(kernel, 1, make(runner.Buffer, 16)))
				if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), r.want) {
					t.Errorf("%s: got %v, want %q", r.assembly, err, r.want)
				}
			})
		}
		module := m.load(t, source.String())
		for _, check := range checks {
			check(module)
		}
	})
}
