package reader_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/reader"
)

// A snippet is the parts of a module that differ between tests.
type snippet struct{ head, globals, body string }

// module puts the body into %f, which is exported unless the head makes it a kernel. Each %iN and %fN
// that it names is a constant, with "m" for a minus.
func (s snippet) module(t testing.TB, result string) *spirv.Module {
	t.Helper()
	constants, seen := "", map[string]bool{}
	for _, match := range regexp.MustCompile(`%([ibf])(m?\d+)\b`).FindAllStringSubmatch(s.head+s.globals+" "+s.body, -1) {
		if !seen[match[0]] {
			typ := map[string]string{"i": "%int", "b": "%byte", "f": "%float"}[match[1]]
			seen[match[0]], constants = true, constants+match[0]+" = OpConstant "+typ+" "+strings.Replace(match[2], "m", "-", 1)+"\n"
		}
	}
	if !strings.Contains(s.head, "OpEntryPoint") {
		s.head += "\nOpDecorate %f LinkageAttributes \"f\" Export"
	}
	end := "OpReturnValue %r"
	if result == "%void" {
		end = "OpReturn"
	}
	return spirvtest.Parse(t, "1.6", strings.ReplaceAll(`
		OpCapability Kernel; %std = OpExtInstImport "OpenCL.std"; OpMemoryModel Physical64 OpenCL; `+s.head+`
		%void = OpTypeVoid; %bool = OpTypeBool; %byte = OpTypeInt 8 0; %int = OpTypeInt 32 1; %long = OpTypeInt 64 0; %float = OpTypeFloat 32
		%int2 = OpTypeVector %int 2; %int3 = OpTypeVector %int 3; %pair = OpTypeStruct %int %int
		%private = OpTypePointer Function %int; `+constants+s.globals+`
		%sig = OpTypeFunction `+result+`; %f = OpFunction `+result+` None %sig; %entry = OpLabel; `+s.body+"; "+end+"; OpFunctionEnd", ";", "\n"))
}

// library defines the built-in functions that the snippets come to call.
const library = `
define spir_func float @_Z4fmodff(float %a, float %b) { %r = frem float %a, %b
  ret float %r }
define spir_func i32 @_Z8popcounti(i32 %a) { %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r }
define spir_func i32 @_Z7add_satii(i32 %a, i32 %b) { %r = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
  ret i32 %r }
define spir_func i32 @_Z6mul_hiii(i32 %a, i32 %b) { %r = call i32 @llvm.smul.fix.i32(i32 %a, i32 %b, i32 31)
  %h = ashr i32 %r, 1
  ret i32 %h }
`

// These instructions come from no compiler of OpenCL C, so LLVM's optimiser works their values out.
func TestValues(t *testing.T) {
	const vectors = "%v = OpConstantComposite %int2 %i1 %i2; %w = OpConstantComposite %int3 %i3 %i4 %i5"
	const array = "%ints = OpTypeArray %int %i4; %holder = OpTypePointer Function %ints"
	for _, c := range []struct{ result, globals, body, want string }{
		{"%int", "", "%r = OpSMod %int %im7 %i3", "i32 2"},
		{"%int", "", "%r = OpSMod %int %i7 %im3", "i32 -2"},
		{"%int", "", "%r = OpSMod %int %im6 %i3", "i32 0"},
		{"%float", "", "%r = OpFMod %float %fm7 %f3", "float 2.000000e+00"},
		{"%float", "", "%r = OpFMod %float %f6 %fm3", "float -0.000000e+00"},
		{"%float", "", "%r = OpFRem %float %fm7 %f3", "float -1.000000e+00"},
		{"%int", "", "%r = OpSNegate %int %i7", "i32 -7"},
		{"%int", "", "%r = OpNot %int %i7", "i32 -8"},
		{"%int", "", "%r = OpShiftLeftLogical %int %i1 %b4", "i32 16"},
		{"%byte", "", "%r = OpBitCount %byte %im1", "i8 32"},
		{"%int", "", "%r = OpBitReverse %int %i2", "i32 1073741824"},
		{"%int", "", "%r = OpBitFieldInsert %int %im1 %i18 %b4 %b4", "i32 -209"},
		{"%int", "", "%r = OpBitFieldInsert %int %i5 %i9 %i0 %i32", "i32 9"},
		{"%int", "", "%r = OpBitFieldInsert %int %i5 %i9 %i32 %i0", "i32 5"},
		{"%int", "", "%r = OpBitFieldSExtract %int %i224 %i4 %i4", "i32 -2"},
		{"%int", "", "%r = OpBitFieldUExtract %int %i224 %i4 %i4", "i32 14"},
		{"%int", "", "%r = OpBitFieldUExtract %int %i224 %i4 %i0", "i32 0"},
		{"%pair", "", "%r = OpIAddCarry %pair %im1 %i3", "{ i32 2, i32 1 }"},
		{"%pair", "", "%r = OpISubBorrow %pair %i1 %i3", "{ i32 -2, i32 1 }"},
		{"%pair", "", "%r = OpSMulExtended %pair %im2 %i3", "{ i32 -6, i32 -1 }"},
		{"%int", vectors, "%r = OpSDot %int %v %v", "i32 5"},
		{"%int", "", "%r = OpSUDot %int %i511 %i767 PackedVectorFormat4x8Bit", "i32 -253"},
		{"%int", "", "%r = OpUDot %int %i511 %i767 PackedVectorFormat4x8Bit", "i32 65027"},
		{"%int", vectors, "%r = OpSDotAccSat %int %v %v %i2147483645", "i32 2147483647"},
		{"%float2", "%float2 = OpTypeVector %float 2; %v = OpConstantComposite %float2 %f1 %f2", "%r = OpVectorTimesScalar %float2 %v %f3", "<float 3.000000e+00, float 6.000000e+00>"},
		{"%bool", "%no = OpConstantFalse %bool", "%yes = OpLogicalNot %bool %no; %r = OpLogicalEqual %bool %yes %no", "i1 false"},
		{"%int3", vectors, "%r = OpVectorShuffle %int3 %v %w 4 1 2", "<i32 5, i32 2, i32 3>"},
		{"%int3", vectors, "%r = OpVectorShuffle %int3 %w %v 4 2 3", "<i32 2, i32 5, i32 1>"},
		{"%int3", vectors, "%r = OpCompositeConstruct %int3 %i9 %v", "<i32 9, i32 1, i32 2>"},
		{"%int", vectors + "; %outer = OpTypeStruct %int %int2; %zero = OpConstantNull %outer",
			"%s = OpCompositeInsert %outer %i8 %zero 1 1; %r = OpCompositeExtract %int %s 1 1", "i32 8"},
		{"%twin", "%twin = OpTypeStruct %int %int; %p = OpConstantComposite %pair %i1 %i2", "%r = OpCopyLogical %twin %p", "{ i32 1, i32 2 }"},
		{"%long", array, "%a = OpVariable %holder Function; %p = OpAccessChain %private %a %i1; %q = OpPtrAccessChain %private %p %i2; %r = OpPtrDiff %long %p %q", "i64 -2"},
		{"%int", array, "%a = OpVariable %holder Function; %r = OpSizeOf %int %a", "i32 16"},
		{"%int", "", "%a = OpVariable %private Function %i6; %c = OpVariable %private Function; OpCopyMemory %c %a; %r = OpLoad %int %c", "i32 6"},
		{"%int2", "%null = OpConstantNull %private", "%r = OpBitcast %int2 %null", "zeroinitializer"},
		{"%int", "%n = OpSpecConstant %int 3; %more = OpSpecConstantOp %int IMul %n %n; %ints = OpTypeArray %int %more; %holder = OpTypePointer Function %ints",
			"%a = OpVariable %holder Function; %r = OpSizeOf %int %a", "i32 36"},
		{"%int", "", "OpSwitch %i2 %end 1 %end 2 %other 3 %end; %dead = OpLabel; OpBranch %end; %other = OpLabel; OpBranch %end; " +
			"%end = OpLabel; %r = OpPhi %int %i10 %entry %i20 %other %i30 %dead", "i32 20"},

		// What SPIR-V leaves open is still a value: times zero, it is zero.
		{"%int", "", "%x = OpShiftLeftLogical %int %i1 %i40; %r = OpIMul %int %x %i0", "i32 0"},
		{"%int", "", "%x = OpConvertFToS %int %f9000000000; %r = OpIMul %int %x %i0", "i32 0"},
		{"%int", vectors, "%x = OpVectorExtractDynamic %int %v %i7; %r = OpIMul %int %x %i0", "i32 0"},
		{"%int", vectors, "%s = OpVectorShuffle %int2 %v %v 0xFFFFFFFF 0; %x = OpCompositeExtract %int %s 0; %r = OpIMul %int %x %i0", "i32 0"},
		{"%int", "%any = OpUndef %bool", "OpBranchConditional %any %one %two; %one = OpLabel; OpReturnValue %i4; %two = OpLabel; %r = OpIAdd %int %i2 %i2", "i32 4"},
	} {
		t.Run(c.body, func(t *testing.T) {
			t.Parallel()
			text := read(t, snippet{globals: c.globals, body: c.body}.module(t, c.result), reader.Options{})
			text = regexp.MustCompile(`(?m)^declare spir_func .*`).ReplaceAllString(text, "") + library
			folded := string(spirvtest.Run(t, []byte(text), "opt-22", "-passes=default<O2>,scalarizer,instcombine", "-S"))
			if body := regexp.MustCompile(`(?s)@f\(.*?\n}`).FindString(folded); !strings.HasSuffix(body, c.want+"\n}") {
				t.Errorf("got %s, want it to return %s", body, c.want)
			}
		})
	}
}

func TestMeaningIsKept(t *testing.T) {
	const (
		kernel     = `OpEntryPoint Kernel %f "k"; `
		arithmetic = "%p = OpFMul %float %f2 %f3; %s = OpFAdd %float %p %f1; %m = OpExtInst %float %std mad %f1 %f2 %f3"
		global     = "%shared = OpTypePointer CrossWorkgroup %int; %g = OpVariable %shared CrossWorkgroup"
		image      = "%image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly; %any = OpUndef %image; %int4 = OpTypeVector %int 4; %at = OpConstantNull %int2"
	)
	for name, c := range map[string]struct {
		snippet
		want map[string]int
	}{
		"a kernel may fuse":   {snippet{kernel, "", arithmetic}, map[string]int{"contract": 2, "call float @llvm.fmuladd.f32": 1}},
		"ContractionOff":      {snippet{kernel + "OpExecutionMode %f ContractionOff; OpDecorate %p FPFastMathMode Fast", "", arithmetic}, map[string]int{"contract|fast|reassoc": 0, "fmul nnan ninf": 1}},
		"NoContraction":       {snippet{kernel + "OpDecorate %s NoContraction", "", arithmetic}, map[string]int{"fmul contract": 1, "fadd float": 1}},
		"an export's callers": {snippet{"OpDecorate %s FPFastMathMode Fast", "", arithmetic}, map[string]int{"fmul float": 1, "fadd fast": 1}},
		"wrapping": {
			snippet{"OpDecorate %a NoSignedWrap; OpDecorate %c NoUnsignedWrap", "", "%a = OpIAdd %int %i1 %i2; %c = OpIMul %int %a %a; %d = OpISub %int %a %c"},
			map[string]int{"add nsw i32": 1, "mul nuw i32": 1, "sub i32": 1},
		},
		"a barrier": {
			snippet{"", "", "OpControlBarrier %i2 %i2 %i784"},
			map[string]int{`@_Z7barrierj\(i32 3\) #0`: 1, `#0 = \{ convergent nounwind \}`: 1},
		},
		"a fence of OpenCL 1.2": {snippet{"OpSource OpenCL_C 102000", "", "OpMemoryBarrier %i2 %i528"}, map[string]int{`call .*@_Z9mem_fencej\(i32 2\)`: 1}},
		"a later fence":         {snippet{"", "", "OpMemoryBarrier %i2 %i516"}, map[string]int{`call .*atomic_work_item_fence.*\(i32 2, i32 3, i32 1\)`: 1}},
		"atomics": {
			snippet{"", global, "%a = OpAtomicIIncrement %int %g %i1 %i512; %c = OpAtomicIDecrement %int %g %i1 %i514; %d = OpAtomicUMax %int %g %i0 %i0 %i9"},
			map[string]int{`call .*@_Z10atomic_incPU3AS1Vi\(`: 1, `call .*fetch_sub_explicit.*, i32 1, i32 2, i32 2\)`: 1, `call .*fetch_max_explicitPU3AS1VU7_Atomicjj.*, i32 9, i32 0, i32 3\)`: 1},
		},
		"a volatile variable": {
			snippet{"OpDecorate %g Volatile", global, "%p = OpPtrAccessChain %shared %g %i1; %v = OpLoad %int %p Aligned 2"},
			map[string]int{`load volatile i32, .* align 2`: 1},
		},
		"an image that knows its sign": {
			snippet{"", image, "%v = OpImageRead %int4 %any %at"},
			map[string]int{`call .*read_imagei`: 1, `call .*read_imageui`: 1, `call .*get_image_channel_data_type`: 1, `select`: 1},
		},
		"a read that says its sign": {snippet{"", image, "%v = OpImageRead %int4 %any %at ZeroExtend"}, map[string]int{`call .*read_imageui`: 1, `call `: 1}},
		"the address of a built-in variable": {
			snippet{"OpDecorate %id BuiltIn WorkgroupId", "%in3 = OpTypePointer Input %int3; %in = OpTypePointer Input %int; %id = OpVariable %in3 Input",
				"%p = OpInBoundsAccessChain %in %id %i1; %v = OpLoad %int %p"},
			map[string]int{`call .*@_Z12get_group_idj`: 3, `store <3 x i32>`: 1},
		},
		"a size by id": {snippet{kernel + "OpExecutionModeId %f LocalSizeId %n %i2 %i1", "%n = OpSpecConstant %int 16", "OpNop"}, map[string]int{`!\{i32 16, i32 2, i32 1\}`: 1}},
		"a name that a built-in needs": {
			snippet{`OpName %g "_Z3sinf"`, global, "%s = OpExtInst %float %std sin %f1"},
			map[string]int{`declare .*@_Z3sinf\(`: 1, `@_Z3sinf.0 = internal`: 1},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, c.module(t, "%void"), reader.Options{}), c.want) })
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	const kernel = `OpEntryPoint Kernel %f "k"; `
	for want, s := range map[string]snippet{
		"uses pipes (OpTypePipe)":                              {"", "%pipe = OpTypePipe ReadOnly", "OpNop"},
		"uses device-side enqueue (OpTypeQueue)":               {"", "%queue = OpTypeQueue", "OpNop"},
		"function f uses OpGroupNonUniformElect for other":     {"", "", "%e = OpGroupNonUniformElect %bool %i2"},
		"OpGroupNonUniformQuadSwap":                            {"", "", "%s = OpGroupNonUniformQuadSwap %int %i3 %i1 %i2"},
		"uses the execution mode RoundingModeRTZ":              {kernel + "OpExecutionMode %f RoundingModeRTZ 32", "", "OpNop"},
		"uses the storage class StorageBuffer":                 {"", "%p = OpTypePointer StorageBuffer %int", "OpNop"},
		"uses an integer of 96 bits":                           {"", "%odd = OpTypeInt 96 0", "OpNop"},
		"uses a member's Offset":                               {"OpMemberDecorate %pair 1 Offset 8", "", "OpNop"},
		"uses a rounding mode on OpFAdd":                       {"OpDecorate %s FPRoundingMode RTP", "", "%s = OpFAdd %float %f1 %f2"},
		"uses the built-in variable FragCoord":                 {"OpDecorate %v BuiltIn FragCoord", "%in = OpTypePointer Input %int; %v = OpVariable %in Input", "%x = OpLoad %int %v"},
		"uses an initial value in local memory":                {"", "%p = OpTypePointer Workgroup %int; %v = OpVariable %p Workgroup %i1", "OpNop"},
		"uses OpIMul in a constant":                            {"", "%p = OpTypePointer CrossWorkgroup %int; %v = OpVariable %p CrossWorkgroup; %a = OpSpecConstantOp %int ConvertPtrToU %v; %q = OpSpecConstantOp %int IMul %a %a", "%x = OpVariable %private Function; OpStore %x %q Volatile"},
		"OpSaveMemoryINTEL of SPV_INTEL_variable_length_array": {"", "", "%p = OpSaveMemoryINTEL %private"},
		"it gives i32, but is declared to give float; spir":    {"", "", "%s = OpIAdd %float %i1 %i2"},
	} {
		_, err := reader.Read(s.module(t, "%void"), reader.Options{})
		spirvtest.WantError(t, err, want)
	}
	_, err := reader.Read(spirvtest.Parse(t, "1.0", "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450"), reader.Options{})
	spirvtest.WantError(t, err, "SPIR-V for Vulkan")
}
