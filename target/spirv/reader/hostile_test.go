package reader_test

import (
	"fmt"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/reader"
)

func TestShortModuleCannotStandForEndlessText(t *testing.T) {
	// Each level has two of the one before: as the types %a and %t, and as the constant %c.
	types, constants := "%a0 = OpTypeStruct %int; %t0 = OpTypeStruct %int; ", "%c0 = OpConstantComposite %a0 %i1"
	for i := 1; i <= 40; i++ {
		types += fmt.Sprintf("%%a%d = OpTypeStruct %%a%d %%a%[2]d; %%t%[1]d = OpTypeStruct %%t%[2]d %%t%[2]d; ", i, i-1)
		constants += fmt.Sprintf("; %%c%d = OpConstantComposite %%a%[1]d %%c%d %%c%[2]d", i, i-1)
	}
	for _, s := range []snippet{
		{globals: types + constants, body: "%copy = OpCopyObject %a40 %c40"},
		{globals: types + constants + "; %p = OpTypePointer CrossWorkgroup %a40; %table = OpVariable %p CrossWorkgroup %c40", body: "OpNop"},
		{globals: types + "%zero = OpConstantNull %a40", body: "%copy = OpCopyLogical %t40 %zero"},
	} {
		_, err := reader.Read(s.module(t, "%void"), reader.Options{})
		spirvtest.WantError(t, err, "too much to write out")
	}
}

// checkSurvives accepts any error, but no panic, and no text that is not IR.
func checkSurvives(t *testing.T, data []byte) (translated bool) {
	m, err := spirv.Decode(data)
	if err != nil {
		return false
	}
	text, err := reader.Read(m, reader.Options{})
	if err != nil {
		return false
	}
	if _, err := ir.Parse(text); err != nil {
		t.Errorf("%v\n%s", err, text)
	}
	return true
}

// rareInstructions has those that no source gives.
var rareInstructions = snippet{
	head: `OpEntryPoint Kernel %f "k"; OpExecutionModeId %f LocalSizeId %n %i1 %i1; OpDecorate %n SpecId 1; OpDecorate %id BuiltIn WorkgroupId`,
	globals: `%n = OpSpecConstant %int 3; %ints = OpTypeArray %int %n; %holder = OpTypePointer CrossWorkgroup %ints; %shared = OpTypePointer CrossWorkgroup %int
		%g = OpVariable %holder CrossWorkgroup; %second = OpSpecConstantOp %shared InBoundsAccessChain %g %i1; %twin = OpTypeStruct %int %int
		%in3 = OpTypePointer Input %int3; %id = OpVariable %in3 Input; %v = OpConstantComposite %int2 %i1 %i2`,
	body: `%a = OpVariable %private Function %i6; %x = OpLoad %int %second; %w = OpLoad %int3 %id; %alias = OpCopyObject %in3 %id
		%m = OpSMod %int %x %i3; %fm = OpFMod %float %f1 %f2; %field = OpBitFieldInsert %int %x %m %b1 %b2; %part = OpBitFieldSExtract %int %field %b1 %b2
		%carry = OpIAddCarry %pair %x %part; %copy = OpCopyLogical %twin %carry; %d = OpSDotAccSat %int %v %v %x; %bits = OpBitCount %byte %d
		%s = OpVectorShuffle %int3 %v %w 4 1 2; %c = OpCompositeConstruct %int3 %x %v; %e = OpVectorExtractDynamic %int %c %x
		%diff = OpPtrDiff %long %second %second; %size = OpSizeOf %int %g; OpCopyMemory %a %second Aligned 4 Volatile
		%halves = OpBitcast %int2 %second; OpStore %second %e`,
}

func TestDamagedModules(t *testing.T) {
	for name, m := range map[string]*spirv.Module{
		"built-ins": written(t, testdata(t, "builtins.cl"), "-cl-std=CL3.0"),
		"language":  written(t, testdata(t, "language.cl"), "-g"),
		"rare":      rareInstructions.module(t, "%void"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			translated := 0
			for data := range spirvtest.Damaged(spirvtest.Encode(t, m), 2000) {
				if checkSurvives(t, data) {
					translated++
				}
			}
			if translated < 30 {
				t.Errorf("only %d damaged modules were translated", translated)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(spirvtest.Encode(f, rareInstructions.module(f, "%void")))
	f.Add(spirvtest.Encode(f, written(f, testdata(f, "language.cl"), "-g")))
	f.Add(spirvtest.Encode(f, written(f, testdata(f, "builtins.cl"), "-cl-std=CL3.0")))
	f.Fuzz(func(t *testing.T, data []byte) { checkSurvives(t, data) })
}
