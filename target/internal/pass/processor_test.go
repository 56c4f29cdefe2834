package pass

import (
	"os/exec"
	"strings"
	"testing"
)

// LLVM stops at an intrinsic that a processor lacks, so the oldest and the newest must take each of the list.
func TestEveryAMDProcessorHasTheListedIntrinsics(t *testing.T) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	const source = `
#define B(name) __builtin_amdgcn_##name
#define MATH(T, s, x) { int e = 0; bool b; x = B(rcp##s)(x) + B(rsq##s)(x) + B(sqrt##s)(x) + B(fract##s)(x) + B(frexp_mant##s)(x) + \
  B(frexp_exp##s)(x) + B(class##s)(x, *u) + B(div_scale##s)(x, x, true, &b) + B(div_fmas##s)(x, x, x, b) + B(div_fixup##s)(x, x, x); }
ulong dispatch_id(void) __asm__("llvm.amdgcn.dispatch.id");
kernel void k(global uint *u, global float *f, global double *d, global ulong *p) {
  u[1] = B(workitem_id_x)() + B(workitem_id_y)() + B(workitem_id_z)() + B(workgroup_id_x)() + B(workgroup_id_y)() + B(workgroup_id_z)();
  *p = (ulong)B(dispatch_ptr)() + (ulong)B(implicitarg_ptr)() + (ulong)B(kernarg_segment_ptr)() + (ulong)B(queue_ptr)() + dispatch_id();
  B(s_barrier)(); B(wave_barrier)();
  u[2] = B(groupstaticsize)() + B(wavefrontsize)() + B(mbcnt_hi)(*u, B(mbcnt_lo)(*u, 0)) + B(readfirstlane)(u[1]);
  u[3] = B(is_shared)((void *)p[1]) + B(is_private)((void *)p[1]) + B(ubfe)(*u, u[1], u[2]) + B(sbfe)(*u, u[1], u[2]) + B(alignbyte)(*u, u[1], u[2]);
  MATH(float, f, *f) MATH(double, , *d)
  f[1] = B(sinf)(*f) + B(cosf)(*f) + B(exp2f)(*f) + B(logf)(*f) + B(fmed3f)(*f, f[1], f[2]) + B(trig_preop)(*d, *u);
}`
	clang := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "clang-22", append(args, "--target=amdgcn-amd-amdhsa", "-nogpulib", "-cl-std=CL2.0", "-S", "-o-", "-xcl", "-")...)
		cmd.Stdin = strings.NewReader(source)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	ir := clang("-O0", "-emit-llvm")
	for _, name := range everyAMDProcessor {
		// Current releases have instructions of LLVM's own for these.
		if !hasAnyPrefix(name, "atomic.", "ldexp") && !strings.Contains(ir, "@llvm.amdgcn."+name) {
			t.Errorf("the source does not call %s", name)
		}
	}
	for _, processor := range []string{"gfx700", "gfx1030", "gfx1201"} {
		clang("-mcpu=" + processor)
	}
}

func TestIntrinsicsThatTie(t *testing.T) {
	amd, nvidia := lowering(t, "gfx90a").Target.Family, lowering(t, "sm_75").Target.Family
	for name, suits := range map[string]bool{"rcp.f32": true, "rcp.f16": false, "rcp.legacy": false, "s.barrier.signal": false, "frexp.exp.i32.f64": true} {
		if suitsEveryProcessor("llvm.amdgcn."+name, amd) != suits {
			t.Errorf("%s: want %v", name, suits)
		}
	}
	for name, suits := range map[string]bool{"shfl.sync.idx.i32": true, "fma.rn.f16x2": false, "atomic.add.gen.i.cta.i32.p0": false, "atomic.load.inc.32.p0": true} {
		if suitsEveryProcessor("llvm.nvvm."+name, nvidia) != suits {
			t.Errorf("%s: want %v", name, suits)
		}
	}
}
