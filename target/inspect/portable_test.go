package inspect

import (
	"slices"
	"testing"
)

func TestSpecConstants(t *testing.T) {
	source := []byte(`
		#define DECLARE(T) __attribute__((overloadable)) T __spirv_SpecConstant(int, T);
		DECLARE(int) DECLARE(long) DECLARE(float) DECLARE(bool)
		kernel void k(global long *p) {
			p[0] = __spirv_SpecConstant(9, 2.5f);
			p[1] = __spirv_SpecConstant(7, -47);
			p[2] = __spirv_SpecConstant(8, 9007199254740993L);
			p[3] = __spirv_SpecConstant(0, (bool)true);
		}`)
	want := []SpecConstant{{0, "", "bool", "true"}, {7, "", "i32", "-47"}, {8, "", "i64", "9007199254740993"}, {9, "", "f32", "2.5"}}
	same(t, "IR", read(t, clang(t, "22", source, spirFlags+toIR)).SpecConstants, want)
	translated := build(t, clang(t, "19", source, spirFlags+" -c -emit-llvm"), installed("pocl/bin/llvm-spirv-19"))
	same(t, "SPIR-V", read(t, translated).SpecConstants, want)
}

func TestSPIRVInEitherByteOrder(t *testing.T) {
	data := compile(t, "symbols.cl", spirvFlags)
	want := read(t, data)
	same(t, "integers", want.IntegerBits, []int{8, 16, 32, 64})
	for word := range slices.Chunk(data, 4) {
		slices.Reverse(word)
	}
	same(t, "big-endian", read(t, data), want)
}

const emptyMain = `%void = OpTypeVoid %fn = OpTypeFunction %void %main = OpFunction %void None %fn %entry = OpLabel OpReturn OpFunctionEnd`

func TestShader(t *testing.T) {
	const (
		header    = `OpCapability Shader OpExtension "SPV_KHR_8bit_storage" OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" `
		constants = ` OpName %width "width" OpDecorate %width SpecId 3 `
		values    = ` %u = OpTypeInt 32 0 %v = OpTypeVector %u 3 %two = OpConstant %u 2 %width = OpSpecConstant %u 4294967295 `
		literal   = "OpExecutionMode %main LocalSize 8 4 1"
		builtIn   = literal + constants + "OpDecorate %size BuiltIn WorkgroupSize" + values
	)
	two, width := Dimension{Size: 2}, Dimension{4294967295, new(uint32(3))}
	const sum = "%sum = OpSpecConstantOp %u IAdd %width %two "
	for text, want := range map[string]Kernel{
		literal + constants + values: {RequiredWorkGroupSize: [3]int{8, 4, 1}},
		"OpExecutionModeId %main LocalSizeId %two %two %two" + constants + values:   {RequiredWorkGroupSize: [3]int{2, 2, 2}},
		"OpExecutionModeId %main LocalSizeId %two %width %two" + constants + values: {OpenWorkGroupSize: []Dimension{two, width, two}},
		builtIn + "%size = OpConstantComposite %v %two %two %two ":                  {RequiredWorkGroupSize: [3]int{2, 2, 2}},
		builtIn + sum + "%size = OpSpecConstantComposite %v %width %two %sum ":      {OpenWorkGroupSize: []Dimension{width, two, {}}},
	} {
		want.Function, want.LocalMemory = Function{Name: "main", Arguments: []Argument{}}, new(int64(0))
		p := read(t, assemble(t, header+text+emptyMain))
		same(t, text, p.Kernels, []Kernel{want})
		same(t, "constants", p.SpecConstants, []SpecConstant{{3, "width", "u32", "4294967295"}})
		same(t, "needs", slices.Concat([]string{p.Triple.String()}, p.Capabilities, p.Extensions), []string{"spirv-unknown-vulkan", "Shader", "SPV_KHR_8bit_storage"})
	}
}

func TestSPIRVFromOtherProducers(t *testing.T) {
	p := read(t, assemble(t, `
		OpCapability Addresses OpCapability Kernel OpCapability Linkage OpExtension "SPV_KHR_linkonce_odr"
		%debug = OpExtInstImport "NonSemantic.Notes"
		OpMemoryModel Physical32 OpenCL
		OpEntryPoint Kernel %k "k" OpEntryPoint Kernel %sized "sized" OpExecutionMode %k SubgroupSize 16
		%types = OpString "kernel_arg_type.k.pair<int, char>,"
		%stale = OpString "kernel_arg_type_qual.k.const,const,"
		OpDecorate %id LinkageAttributes "id" Import OpDecorate %once LinkageAttributes "once" LinkOnceODR
		OpDecorate %length SpecId 0 OpDecorate %list FuncParamAttr ByVal
		OpDecorate %group BuiltIn LocalInvocationIndex %group = OpDecorationGroup OpGroupDecorate %group %id
		%void = OpTypeVoid %i8 = OpTypeInt 8 0 %i32 = OpTypeInt 32 0 %zero = OpConstant %i32 0 %length = OpSpecConstant %i32 4
		OpTypeForwardPointer %next CrossWorkgroup %item = OpTypeStruct %i8 %next %next = OpTypePointer CrossWorkgroup %item
		%byValue = OpTypePointer Function %item %input = OpTypePointer Input %i32 %shared = OpTypePointer Workgroup %i32
		%array = OpTypeArray %i32 %length %sharedArray = OpTypePointer Workgroup %array
		%id = OpVariable %input Input %tile = OpVariable %sharedArray Workgroup %word = OpVariable %shared Workgroup
		%alias = OpSpecConstantOp %shared PtrAccessChain %word %zero
		%takesItem = OpTypeFunction %void %byValue %plain = OpTypeFunction %void
		%k = OpFunction %void None %takesItem %list = OpFunctionParameter %byValue %1 = OpLabel
			%note = OpExtInst %void %debug 1 %k %tile OpStore %alias %zero OpReturn OpFunctionEnd
		%sized = OpFunction %void None %plain %2 = OpLabel %3 = OpFunctionCall %void %once OpReturn OpFunctionEnd
		%once = OpFunction %void None %plain %4 = OpLabel %5 = OpLoad %array %tile OpReturn OpFunctionEnd`))
	same(t, "kernels", p.Kernels, []Kernel{
		{
			Function:     Function{Name: "k", Arguments: []Argument{{Type: "pair<int, char>", Kind: Value, Size: bytesOf(8), Align: 4}}},
			SubGroupSize: 16, LocalMemory: bytesOf(4), PrivateMemory: bytesOf(0),
		},
		{Function: Function{Name: "sized", Arguments: []Argument{}}, PrivateMemory: bytesOf(0)},
	})
	same(t, "exports", p.Exports, []Export{{"once", true, FunctionSymbol, "void ()"}})
	same(t, "undefined", p.Undefined, []string{})
}

func TestIRFromOtherLanguages(t *testing.T) {
	p := read(t, []byte("\uFEFF"+`; from CUDA, say
		target datalayout = "e-i64:64"
		target triple = "nvptx64-nvidia-cuda"
		@tile = internal addrspace(3) global [6 x i32] undef
		@dynamic = external addrspace(3) global [0 x i8]
		@table = internal constant [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @tile to ptr)]
		declare i32 @vprintf(ptr, ptr)
		define void @old(ptr %out, i64 %pair.coerce) { %p = load ptr, ptr @table  ret void }
		define ptx_kernel void @new(i32 %n) "nvvm.reqntid"="8,4" "nvvm.maxntid"="32" { %p = alloca i8, i32 %n  ret void }
		define weak_odr ptx_kernel void @indirect(ptr %f) { call void %f()  ret void }
		!nvvm.annotations = !{!0, !1}
		!0 = !{ptr @old, !"kernel", i32 1, !"maxntidx", i32 16}
		!1 = !{ptr @old, !"maxntidy", i32 3}`))
	old, current := kernel(t, p, "old"), kernel(t, p, "new")
	same(t, "arguments", old.Arguments, []Argument{
		{Name: "out", Kind: Pointer, AddressSpace: Generic, Size: bytesOf(8), Align: 8, Offset: bytesOf(0)},
		{Name: "pair", Kind: Value, Size: bytesOf(8), Align: 8, Offset: bytesOf(8)},
	})
	same(t, "limits", []int{old.MaxWorkGroupSize, current.MaxWorkGroupSize}, []int{48, 32})
	same(t, "required", current.RequiredWorkGroupSize, [3]int{8, 4, 1})
	same(t, "memory", []declared{declaredBy(old), declaredBy(current), declaredBy(kernel(t, p, "indirect"))},
		[]declared{{bytesOf(24), bytesOf(0), false}, {bytesOf(0), nil, true}, {nil, nil, true}})
	same(t, "undefined", p.Undefined, []string{})
}

func TestIRWithoutATargetHasNoLayout(t *testing.T) {
	p := read(t, []byte("define spir_kernel void @k(ptr addrspace(3) %p, i64 %n) { %a = alloca i64  ret void }"))
	same(t, "kernels", p.Kernels, []Kernel{{Function: Function{Name: "k", Arguments: []Argument{{Name: "p", Kind: Pointer}, {Name: "n", Kind: Value}}}}})
}
