package reader_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/reader"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

func TestHabitsOfOtherProducers(t *testing.T) {
	const kernel = `OpEntryPoint Kernel %f "k"; `
	for name, c := range map[string]struct {
		snippet
		want map[string]int
	}{
		"a sampler in a variable": {
			snippet{`OpDecorate %v LinkageAttributes "nearest" Export`,
				"%sampler = OpTypeSampler; %p = OpTypePointer UniformConstant %sampler; %mode = OpConstantSampler %sampler ClampToEdge 0 Nearest; %v = OpVariable %p UniformConstant %mode",
				"%held = OpLoad %sampler %v"},
			map[string]int{`call .*@__translate_sampler_initializer\(i32 18\)`: 1},
		},
		"a built-in variable in a constant": {
			snippet{"OpDecorate %id BuiltIn WorkgroupId",
				"%p = OpTypePointer CrossWorkgroup %int3; %any = OpTypePointer Generic %int3; %id = OpVariable %p CrossWorkgroup; %cast = OpSpecConstantOp %any PtrCastToGeneric %id",
				"%v = OpLoad %int3 %cast Volatile"},
			map[string]int{`call .*@_Z12get_group_idj`: 3, `addrspacecast ptr %\S+ to ptr addrspace\(4\)`: 1, "__spirv": 0},
		},
		"a format in global memory": {
			snippet{"OpDecorate %text Constant",
				"%bytes = OpTypeArray %byte %i2; %p = OpTypePointer CrossWorkgroup %bytes; %q = OpTypePointer CrossWorkgroup %byte; %any = OpTypePointer Generic %byte; " +
					"%a = OpConstantComposite %bytes %b65 %b0; %text = OpVariable %p CrossWorkgroup %a",
				"%first = OpBitcast %q %text; %cast = OpPtrCastToGeneric %any %first; %n = OpExtInst %int %std printf %cast"},
			map[string]int{`addrspace\(2\) constant \[2 x i8\] c"A\\00"`: 1, `@printf\(ptr addrspace\(2\) @`: 1},
		},
		"a phi that lists a block for each edge": {
			snippet{"", "", "OpSwitch %i2 %end 1 %end; %end = OpLabel; %r = OpPhi %int %i4 %entry %i4 %entry"},
			map[string]int{`\[ 4, `: 2},
		},
		"Intel's hints and storage classes": {
			snippet{kernel + "OpExecutionMode %f MaxWorkgroupSizeINTEL 8 1 1", "%device = OpTypePointer DeviceOnlyINTEL %int; %null = OpConstantNull %device",
				"OpStore %null %i1; OpLoopControlINTEL 1; OpBranch %next; %next = OpLabel"},
			map[string]int{`store i32 1, ptr addrspace\(1\)`: 1},
		},
		"a split barrier": {
			snippet{"", "", "OpControlBarrierArriveINTEL %i2 %i2 %i260; OpControlBarrierWaitINTEL %i2 %i2 %i258"},
			map[string]int{`call .*@_Z7barrierj\(i32 1\)`: 1, `call `: 1},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, c.module(t, "%void"), reader.Options{}), c.want) })
	}
}

// lowerFriendly takes the body of a function of %image, %sampler, %p and %n, and declares what that calls.
func lowerFriendly(t *testing.T, body, declarations string, lenient bool) (string, error) {
	t.Helper()
	m, err := ir.Parse(strings.NewReplacer("$image", `target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)`, "$sampler", `target("spirv.Sampler")`,
		"$pair", `target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)`, ";", "\n").Replace(
		`target triple = "spir64"; define void @f($image %image, $sampler %sampler, ptr addrspace(1) %p, i32 %n) {; entry:; ` + body + "; ret void; }; " + declarations))
	if err != nil {
		t.Fatal(err)
	}
	spir, err := target.Resolve(target.Query{Triple: triples.Triple{Arch: triples.SPIR64, Vendor: triples.UnknownVendor, OS: triples.UnknownOS}})
	if err != nil {
		t.Fatal(err)
	}
	if err := (reader.Friendly{Target: spir, Lenient: lenient}).Lower(m); err != nil {
		return "", err
	}
	return ir.Print(m), ir.Verify(m)
}

func TestFriendlyCalls(t *testing.T) {
	const oldWrite = "@_Z18__spirv_ImageWritePU3AS133__spirv_Image__void_1_0_0_0_0_0_1Dv2_iDv4_i"
	for name, c := range map[string]struct {
		body, declarations string
		want               map[string]int
	}{
		"a sampled image": {
			"%pair = call $pair @__spirv_SampledImage($image %image, $sampler %sampler); " +
				"%v = call <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4($pair %pair, <2 x float> zeroinitializer, i32 2, float 0.0)",
			"declare $pair @__spirv_SampledImage($image, $sampler); declare <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4($pair, <2 x float>, i32, float)",
			map[string]int{"call .*@_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f": 1, "__spirv_": 0},
		},
		"an image of LLVM 15, and a call that splits its block": {
			"call void " + oldWrite + "(ptr addrspace(1) %p, <2 x i32> zeroinitializer, <4 x i32> zeroinitializer); br label %next; next:; %v = phi i32 [1, %entry]",
			"declare void " + oldWrite + "(ptr addrspace(1), <2 x i32>, <4 x i32>)",
			map[string]int{"call .*write_imageu?i14ocl_image2d_wo": 2},
		},
		"a pointee that only a template's name has": {
			"call void @_Z20__spirv_ocl_prefetchIDv4_fEvPU3AS1KT_m(ptr addrspace(1) %p, i64 2)", "declare void @_Z20__spirv_ocl_prefetchIDv4_fEvPU3AS1KT_m(ptr addrspace(1), i64)",
			map[string]int{"call .*@_Z8prefetchPU3AS1KDv4_fm": 1},
		},
		"a library's own definition": {
			"%v = call float @_Z3sinf(float 1.0)",
			"declare float @__spirv_ocl_sin(float); define float @_Z3sinf(float %x) {; %y = call float @__spirv_ocl_sin(float %x); ret float %y; }",
			map[string]int{`declare .*@_Z3sinf\(`: 1, `call .*@_Z3sinf\(float %x\)`: 1},
		},
		"a name that SPIR-V lacks": {"call void @__spirv_helper()", "declare void @__spirv_helper()", map[string]int{"__spirv_helper": 2}},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := lowerFriendly(t, c.body, c.declarations, false)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, text, c.want)
		})
	}
}

func TestFriendlyRefusalsWaitForLiveCode(t *testing.T) {
	for want, c := range map[string][2]string{
		"function f uses OpSaveMemoryINTEL of SPV_INTEL_variable_length_array": {"%v = call ptr @__spirv_SaveMemoryINTEL()", "declare ptr @__spirv_SaveMemoryINTEL()"},
		"invalid call to __spirv_IAdd: it has too few arguments":               {"%v = call i32 @__spirv_IAdd(i32 1)", "declare i32 @__spirv_IAdd(i32)"},
		"invalid call to __spirv_Not: it has too many arguments":               {"%v = call i32 @__spirv_Not(i32 1, i32 2)", "declare i32 @__spirv_Not(i32, i32)"},
		"it gives i32, but is declared to give float":                          {"%v = call float @__spirv_Not(i32 1)", "declare float @__spirv_Not(i32)"},
		"its GroupOperation is not a constant":                                 {"%v = call i32 @__spirv_GroupIAdd(i32 2, i32 %n, i32 1)", "declare i32 @__spirv_GroupIAdd(i32, i32, i32)"},
		"a scope or a size is not a constant":                                  {"%v = call i32 @__spirv_GroupIAdd(i32 %n, i32 0, i32 1)", "declare i32 @__spirv_GroupIAdd(i32, i32, i32)"},
	} {
		_, err := lowerFriendly(t, c[0], c[1], false)
		spirvtest.WantError(t, err, want)
		if text, err := lowerFriendly(t, c[0], c[1], true); err != nil || !strings.Contains(text, c[0]) {
			t.Errorf("%s was not left as it is: %v\n%s", c[0], err, text)
		}
	}
}

// Whatever is called, with whatever arguments, the outcome is an error or valid IR.
func TestEveryInstructionSurvivesAnyCall(t *testing.T) {
	signatures := [][]string{{"void"}, {"i32"}, {"i32", "i32 2"}, {"i1", "i32 3", "i32 0"}, {"float", "ptr addrspace(1) %p", "i32 %n", "i32 1"},
		{"i32", "i32 3", "i32 0", "i32 %n", "i32 1"}, {"<2 x i32>", "$image %image", "<2 x i32> zeroinitializer"}, {"ptr", "ptr addrspace(1) %p"}, {"void", "i32 2", "i32 2", "i32 2"}}
	for op := range spec.Op(1 << 13) {
		if op.Info() == nil {
			continue
		}
		for _, s := range signatures {
			name, types := "@__spirv_"+strings.TrimPrefix(op.String(), "Op"), regexp.MustCompile(` \S+(,|$)`).ReplaceAllString(strings.Join(s[1:], ","), "$1")
			text, err := lowerFriendly(t, "call "+s[0]+" "+name+"("+strings.Join(s[1:], ", ")+")", "declare "+s[0]+" "+name+"("+types+")", false)
			if text != "" && err != nil {
				t.Errorf("%v\n%s", err, text)
			}
		}
	}
}
