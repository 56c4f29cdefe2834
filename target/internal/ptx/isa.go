package ptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// A requirement is what some feature of PTX asks of a module's header.
type requirement struct {
	capability int
	version    triples.Version
	// only lists the processors that have the feature, if later ones need not.
	only string
}

var largeParametersNeed = requirement{capability: 70, version: triples.Version{Major: 8, Minor: 1}}

// lateFeatures are those that not every processor has in PTX 6.3, the oldest that tricc writes.
//
// An instruction is known by some of the dotted parts of its name, in order, and by any opcode if the
// first part is empty. A special register is known by the start of its name. LLVM's intrinsics are mostly
// named after their instructions, and the last column has the others.
var lateFeatures = [...]struct {
	capability, major, minor int
	instructions, intrinsics string
}{
	{30, 6, 3, "shfl", ""},
	{32, 6, 3, "shf", ""},
	{50, 6, 3, "lop3", ""},
	{50, 7, 8, ".shared::cta", ""},
	{50, 8, 0, "%current_graph_exec", ""},
	{50, 8, 3, ".param::entry .param::func", ""},
	{52, 7, 3, "alloca stacksave stackrestore", ""},
	{53, 6, 3, "add.f16 add.f16x2 sub.f16 sub.f16x2 mul.f16 mul.f16x2 fma.f16 fma.f16x2 neg.f16 neg.f16x2 setp.f16 setp.f16x2", ""},
	{53, 6, 5, "abs.f16 abs.f16x2", "fabs.f16 fabs.v2f16"},
	{60, 6, 3, "atom.f16x2 red.f16x2 atom.add.f64 red.add.f64 atom.cta atom.sys red.cta red.sys", ""},
	{61, 6, 3, "dp2a dp4a", ""},
	{70, 6, 3, "fence match nanosleep wmma atom.b16 atom.f16 red.f16 .relaxed .acquire .release .acq_rel", ""},
	{70, 6, 4, "mma", ""},
	{70, 7, 4, ".L1::evict_first .L1::evict_last .L1::evict_normal .L1::evict_unchanged .L1::no_allocate", ""},
	{70, 7, 5, "fence.proxy.alias", ""},
	{70, 7, 6, "bmsk szext", "sext zext"},
	{70, 8, 1, "cvt.satfinite", "f2f16.satfinite f2bf16.satfinite f2tf32.satfinite ff2f16x2.satfinite ff2bf16x2.satfinite"},
	{70, 8, 2, "lop3.and lop3.or .mmio", ""},
	{70, 8, 3, "ld.b128 st.b128 mov.b128", ""},
	{72, 6, 5, "cvt.pack", ""},
	{75, 6, 5, "ldmatrix mma.m16n8k8 mma.m8n8k16 mma.m8n8k32", ""},
	{75, 7, 0, "ex2.f16 ex2.f16x2 mma.m8n8k128 tanh", "ex2.v2f16"},
	{75, 7, 4, ".L2::64B .L2::128B", ""},
	{75, 7, 8, "movmatrix", ""},
	{80, 7, 0, "cp.async mbarrier redux .bf16 .bf16x2 .tf32 .relu .NaN min.f16 min.f16x2 max.f16 max.f16x2 cvt.f16x2.f32 mma.f64 mma.m16n8k16 " +
		"mma.m16n8k32 mma.m16n8k64 mma.m16n8k128 mma.m16n8k256", ""},
	{80, 7, 1, "cvt.f32.bf16 mbarrier.parity mma.and mma.sp wmma.and", ""},
	{80, 7, 4, "applypriority createpolicy discard .L2::256B .L2::cache_hint .L2::evict_last .L2::evict_normal", "prefetch.evict"},
	{80, 7, 6, "%reserved_smem_offset", ""},
	{80, 8, 0, "mbarrier.acquire mbarrier.release", ""},
	{80, 8, 5, ".sp::ordered_metadata", "mma.ordered.metadata"},
	{86, 7, 2, ".xorsign", ""},
	{89, 8, 1, ".e4m3x2 .e5m2x2", ""},
	{89, 8, 4, "mma.e4m3 mma.e5m2", ""},
	{89, 8, 7, "mma.f16.e4m3 mma.f16.e5m2 mma.m16n8k16.e4m3 mma.m16n8k16.e5m2", ""},
	{90, 7, 8, "getctarank griddepcontrol mapa stmatrix mbarrier.try_wait .cluster .shared::cluster %cluster_ %clusterid %nclusterid %is_explicit_cluster " +
		"add.bf16 add.bf16x2 sub.bf16 sub.bf16x2 mul.bf16 mul.bf16x2 ex2.bf16 ex2.bf16x2 tanh.bf16 tanh.bf16x2 atom.bf16 atom.bf16x2 " +
		"mma.m16n8k4.f64 mma.m16n8k8.f64 mma.m16n8k16.f64 cvt.bf16.f16 cvt.bf16.f64 cvt.bf16.s32 cvt.bf16.u32 cvt.s32.bf16 cvt.u32.bf16", ""},
	{90, 8, 0, "cp.bulk elect barrier.acquire barrier.relaxed barrier.release fence.mbarrier_init fence.proxy.async prefetch.tensormap " +
		"mbarrier.complete_tx mbarrier.expect_tx mbarrier.shared::cluster min.relu.s32 max.relu.s32 min.s32.relu max.s32.relu .s16x2 .u16x2", "mbarrier.scope"},
	{90, 8, 1, "atom.v2 atom.v4 atom.v8 multimem red.async red.v2 red.v4 red.v8 st.async %aggr_smem_size", "read.aggr_smem_size"},
	{90, 8, 3, "atom.b128 .tensormap::generic", "fence.tensormap_generic"},
	{90, 8, 6, "mbarrier.relaxed fence.acquire.sync_restrict::shared::cluster fence.release.sync_restrict::shared::cta " +
		"cp.bulk.shared::cta.global", "fence.sync_restrict cp.g2s.cta cp.global.to.shared.cta"},
	{100, 8, 6, "clusterlaunchcontrol st.bulk redux.f32 .f32x2", ""},
	{100, 8, 7, ".rs", ""},
	{100, 8, 8, "ld.v8.b32 ld.v8.f32 st.v8.b32 st.v8.f32 ld.v4.b64 ld.v4.f64 st.v4.b64 st.v4.f64", ""},
}

// specificFeatures are those that only the processors with a suffix have.
var specificFeatures = [...]struct {
	major, minor      int
	instruction, only string
}{
	{8, 0, "wgmma", "sm_90a"},
	{8, 0, "setmaxnreg", anySuffix},
	{8, 3, "tensormap.replace", anySuffix},
	{8, 6, "tcgen05", "sm_100a sm_100f sm_101a sm_101f sm_103a sm_103f sm_110a sm_110f"},
}

const anySuffix = "sm_90a sm_100a sm_100f sm_101a sm_101f sm_103a sm_103f sm_110a sm_110f sm_120a sm_120f sm_121a sm_121f"

// requirementsOf takes an opcode with its modifiers, or a register. The strictest comes first.
func requirementsOf(word string) (all []requirement) {
	for _, f := range specificFeatures {
		if matches(word, f.instruction) {
			all = append(all, requirement{version: triples.Version{Major: f.major, Minor: f.minor}, only: f.only})
		}
	}
	for _, f := range slices.Backward(lateFeatures[:]) {
		if matches(word, f.instructions) {
			all = append(all, requirement{capability: f.capability, version: triples.Version{Major: f.major, Minor: f.minor}})
		}
	}
	return all
}

// RequireIntrinsic notes the version in which LLVM can write a call of a function, if that is one of NVIDIA's intrinsics.
func (n *Needs) RequireIntrinsic(function string) {
	name, ok := strings.CutPrefix(function, "llvm.nvvm.")
	if !ok {
		return
	}
	for _, r := range requirementsOf(name) {
		n.Require(r.version)
	}
	for _, f := range lateFeatures {
		if matches(name, f.intrinsics) {
			n.Require(triples.Version{Major: f.major, Minor: f.minor})
		}
	}
}

// matches reports a word that fits one of some patterns.
func matches(word, patterns string) bool {
	opcode, modifiers, _ := strings.Cut(word, ".")
	for pattern := range strings.FieldsSeq(patterns) {
		wanted := strings.Split(pattern, ".")
		if wanted[0] != "" && wanted[0] != opcode && (pattern[0] != '%' || !strings.HasPrefix(word, pattern)) {
			continue
		}
		wanted = wanted[1:]
		for part := range strings.SplitSeq(modifiers, ".") {
			if len(wanted) > 0 && part == wanted[0] {
				wanted = wanted[1:]
			}
		}
		if len(wanted) == 0 {
			return true
		}
	}
	return false
}

// wantedInPlaceOf names the processors to build for, or returns "" if this one will do.
func (r requirement) wantedInPlaceOf(p target.Processor) string {
	switch only := strings.Fields(r.only); {
	case r.only != "" && !slices.Contains(only, p.Name):
		return strings.Join(only, " or ")
	case p.Capability() < r.capability:
		return fmt.Sprintf("sm_%d or later", r.capability)
	}
	return ""
}
