package writer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/target/spirv/writer"
	"github.com/tricc/tricc/triples"
)

const (
	vulkan64 = "spirv64-unknown-vulkan1.3"
	vulkan32 = "spirv32-unknown-vulkan1.1"
)

// kernelIR returns a module whose kernel has a body, and the arguments %p, %q and %n.
func kernelIR(body string, more ...string) string {
	return "define spir_kernel void @k(ptr addrspace(1) align 8 %p, ptr addrspace(1) align 8 %q, i32 %n) {\n" +
		strings.ReplaceAll(body, "; ", "\n") + "\nret void\n}\n" + strings.Join(more, "\n")
}

func forVulkan(t *testing.T, triple, text string) (*spirv.Module, error) {
	t.Helper()
	parsed, err := triples.Parse(triple)
	if err != nil {
		t.Fatal(err)
	}
	m, err := writer.Write(text, writer.Options{Triple: triple[:len("spirv64")], Vulkan: &writer.Vulkan{Triple: parsed}})
	if err == nil {
		spirvtest.Validate(t, m, "--allow-localsizeid", "--target-env", triple[len(triple)-len("vulkan1.x"):])
	}
	return m, err
}

func mustForVulkan(t *testing.T, triple, text string) *spirv.Module {
	t.Helper()
	m, err := forVulkan(t, triple, text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// update returns a body that changes what %p leads to. An operation makes %y of %x.
func update(typ, operation string) string {
	return strings.ReplaceAll("%x = load $T, ptr addrspace(1) %p; "+operation+"; store $T %y, ptr addrspace(1) %q", "$T", typ)
}

func sized(name, size string) string {
	return "define spir_kernel void @" + name + "() !reqd_work_group_size !{" + size + "} {\nret void\n}"
}

func TestVulkanVersions(t *testing.T) {
	text := kernelIR("%i = call i32 @__spirv_BuiltInLocalInvocationIndex(); %at = getelementptr [8 x i32], ptr addrspace(3) @l, i32 0, i32 %i; "+
		"store i32 %n, ptr addrspace(3) %at; "+update("float", "%y = fadd float %x, %x"),
		"@l = internal addrspace(3) global [8 x i32] undef", "declare i32 @__spirv_BuiltInLocalInvocationIndex()")
	for minor, vulkan := range []string{"1.0", "1.1", "1.1", "1.1", "1.2", "1.2", "1.3"} {
		m := mustForVulkan(t, fmt.Sprintf("spirv32v1.%d-unknown-vulkan%s", minor, vulkan), text)
		if m.Version.Minor() != minor {
			t.Errorf("asked for 1.%d, and got %v", minor, m.Version)
		}
	}
	spirvtest.Expect(t, mustForVulkan(t, "spirv64-unknown-vulkan1.1", text), spirvtest.Counts{`"SPV_KHR_physical_storage_buffer"`: 1})
}

func TestVulkanModules(t *testing.T) {
	type counts = spirvtest.Counts
	const barrier = "declare void @_Z7barrierj(i32)"
	one, other := sized("one", "i32 8, i32 4, i32 1"), sized("other", "i32 2, i32 1, i32 1")
	for _, c := range []struct {
		name, triple, text string
		want               counts
	}{
		{"no feature for integers", vulkan32, kernelIR(update("i32", "%a = srem i32 %x, %n; %y = call i32 @llvm.ctlz.i32(i32 %a, i1 0)")),
			counts{"OpCapability": 1, "OpSRem": 0, "Coherent": 0, "Aliased": 2}},
		{"bytes only in memory", vulkan64, kernelIR(update("i8", "%y = sdiv i8 %x, 3")), counts{"StorageBuffer8BitAccess": 1, "Capability Int8": 0}},
		{"half only in memory", vulkan64, kernelIR(update("half", "%a = fpext half %x to float; %b = fmul float %a, %a; %y = fptrunc float %b to half")),
			counts{"StorageBuffer16BitAccess": 1, "Capability Float16": 0, "RoundingModeRTE 16": 1, "RoundingModeRTE 32": 1}},
		{"half that computes", vulkan64, kernelIR(update("half", "%y = fmul half %x, %x")), counts{"Capability Float16": 1, "Capability Int16": 0}},
		{"floats that are only moved", vulkan64, kernelIR(update("float", "%y = freeze float %x")), counts{"OpExecutionMode": 0}},
		{"strict floats", vulkan64, kernelIR(update("float", "%a = fmul float %x, %x; %y = fadd float %a, %x")),
			counts{"NoContraction": 2, "Fma": 0, "SignedZeroInfNanPreserve 32": 1, "RoundingModeRTE 32": 1}},
		{"contracted, and not regrouped", vulkan64, kernelIR(update("float", "%a = fmul contract float %x, %x; %y = fsub contract float %x, %a")),
			counts{"NoContraction": 1, "Fma": 1, "OpFMul": 0}},
		{"fast floats", vulkan64, kernelIR(update("float", "%a = fmul fast float %x, %x; %y = fadd fast float %a, %x")), counts{"NoContraction": 0, "OpExecutionMode": 0}},
		{"a rotation", vulkan32, kernelIR(update("i32", "%y = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 7)"), "declare i32 @llvm.fshr.i32(i32, i32, i32)"),
			counts{"OpShift": 2, "OpISub": 0}},
		{"a local barrier", vulkan64, kernelIR(update("i32", "call void @_Z7barrierj(i32 1); %y = add i32 %x, 1"), barrier), counts{"Coherent": 0}},
		{"a global barrier, by address", vulkan64, kernelIR(update("i32", "call void @_Z7barrierj(i32 2); %y = add i32 %x, 1"), barrier), counts{"0 Coherent": 1, "OpConvertUToPtr": 2}},
		{"a global barrier, by descriptor", vulkan32, kernelIR(update("i32", "call void @_Z7barrierj(i32 2); %y = add i32 %x, 1"), barrier), counts{"Coherent": 2}},
		{"volatile", vulkan32, kernelIR("%x = load volatile i32, ptr addrspace(1) %p; store i32 %x, ptr addrspace(1) %q"), counts{"Coherent": 1, "Volatile": 1}},
		{"a buffer that is read may be passed twice", vulkan32, strings.Replace(kernelIR(update("i32", "%y = add i32 %x, 1")), "%p", "readonly %p", 1), counts{"NonWritable": 0}},
		{"unless it is restrict", vulkan32, strings.Replace(kernelIR(update("i32", "%y = add i32 %x, 1")), "%p", "noalias readonly %p", 1), counts{"NonWritable": 1}},
		{"a lane out of range", vulkan32, kernelIR(update("<4 x i32>", "%a = extractelement <4 x i32> %x, i32 %n; %y = insertelement <4 x i32> %x, i32 %a, i32 %a")), counts{"UMin": 2}},
		{"only fixed sizes", vulkan64, one + other, counts{"LocalSize 8 4 1": 1, "LocalSize 2 1 1": 1, "SpecId": 0, "WorkgroupSize\n": 0}},
		{"no fixed size", vulkan64, kernelIR(""), counts{"LocalSize": 0, "BuiltIn WorkgroupSize": 1}},
		{"both kinds", vulkan64, kernelIR("", one, other), counts{"LocalSize 8 4 1": 1, "LocalSize 2 1 1": 1, "LocalSizeId": 1, "BuiltIn WorkgroupSize": 0}},
		{"both kinds before 1.6", "spirv64-unknown-vulkan1.2", kernelIR("", one), counts{"LocalSizeId": 0, "BuiltIn WorkgroupSize": 1}},
		{"two fixed sizes before 1.6", "spirv64-unknown-vulkan1.1", kernelIR("", one, other), counts{"LocalSizeId": 1, "BuiltIn WorkgroupSize": 0}},
		{"a primitive with a literal", vulkan32, kernelIR(update("i32", "%y = call i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 1, i32 %x)"), "declare i32 @__spirv_GroupNonUniformIAdd(i32, i32, i32)"),
			counts{"InclusiveScan": 1, "Capability GroupNonUniformArithmetic": 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			spirvtest.Expect(t, mustForVulkan(t, c.triple, c.text), c.want)
		})
	}
}

func TestVulkanScopesAndSemantics(t *testing.T) {
	const device, group, subGroup = 1, 2, 3
	const declarations = "declare void @_Z7barrierj(i32)\ndeclare void @_Z17sub_group_barrierj(i32)\ndeclare void @_Z9mem_fencej(i32)"
	for _, c := range []struct {
		body string
		op   spec.Op
		want []uint64
	}{
		{"%x = atomicrmw add ptr addrspace(1) %p, i32 9 monotonic", spec.OpAtomicIAdd, []uint64{device, 0, 9}},
		{`%x = atomicrmw add ptr addrspace(1) %p, i32 9 syncscope("subgroup") seq_cst`, spec.OpAtomicIAdd, []uint64{group, 0x148, 9}},
		{"%x = load atomic i32, ptr addrspace(1) %p seq_cst, align 4", spec.OpAtomicLoad, []uint64{device, 0x142}},
		{"store atomic i32 9, ptr addrspace(1) %p seq_cst, align 4", spec.OpAtomicStore, []uint64{device, 0x144, 9}},
		{"%x = cmpxchg ptr addrspace(1) %p, i32 %n, i32 9 release acquire", spec.OpAtomicCompareExchange, []uint64{device, 0x148, 0x142, 9}},
		{"fence release", spec.OpMemoryBarrier, []uint64{device, 0x144}},
		{`fence syncscope("singlethread") seq_cst`, spec.OpMemoryBarrier, nil},
		{"call void @_Z7barrierj(i32 1)", spec.OpControlBarrier, []uint64{group, group, 0x108}},
		{"call void @_Z7barrierj(i32 %n)", spec.OpControlBarrier, []uint64{group, group, 0x948}},
		{"call void @_Z17sub_group_barrierj(i32 2)", spec.OpControlBarrier, []uint64{subGroup, group, 0x148}},
		{"call void @_Z9mem_fencej(i32 2)", spec.OpMemoryBarrier, []uint64{device, 0x148}},
	} {
		if got := operandsOf(mustForVulkan(t, vulkan64, kernelIR(c.body, declarations)), c.op); fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: %s has %#x, want %#x", c.body, c.op, got, c.want)
		}
	}
}

func TestVulkanRefusals(t *testing.T) {
	for _, c := range []struct{ triple, text, want string }{
		{vulkan64, kernelIR(update("i32", "%y = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 5)"), "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)"), "the work-group size"},
		{vulkan64, kernelIR("call void @f()", "declare void @f()"), "calls f, which nothing defines"},
		{vulkan64, kernelIR("call void @__spirv_Nothing()", "declare void @__spirv_Nothing()"), "no such instruction"},
		{vulkan64, kernelIR(update("float", "%a = call i1 @__spirv_IsFinite(float %x); %y = uitofp i1 %a to float"), "declare i1 @__spirv_IsFinite(float)"), "Vulkan does not have OpIsFinite"},
		{"spirv32-unknown-vulkan1.0", kernelIR("call void @_Z17sub_group_barrierj(i32 1)", "declare void @_Z17sub_group_barrierj(i32)"), "has no sub-groups"},
	} {
		_, err := forVulkan(t, c.triple, c.text)
		spirvtest.WantError(t, err, c.want)
	}
}
