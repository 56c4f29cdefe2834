package opt

import (
	"bytes"
	"testing"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
)

const (
	head = `OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability Int8 OpCapability Int16 OpCapability Int64
		OpCapability Float16 OpCapability Float64 %cl = OpExtInstImport "OpenCL.std"
		OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k" `
	types = ` %void = OpTypeVoid %bool = OpTypeBool %i8 = OpTypeInt 8 0 %i16 = OpTypeInt 16 0 %i32 = OpTypeInt 32 0 %i64 = OpTypeInt 64 0
		%f16 = OpTypeFloat 16 %f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64 %v2 = OpTypeVector %i32 2 %b2 = OpTypeVector %bool 2
		%zero = OpConstant %i32 0 %one = OpConstant %i32 1 %two = OpConstant %i32 2
		%ptr = OpTypePointer CrossWorkgroup %i32 %fn = OpTypeFunction %void %ptr %i32 `
	begin = ` %k = OpFunction %void None %fn %out = OpFunctionParameter %ptr %x = OpFunctionParameter %i32 %entry = OpLabel `
	end   = ` OpReturn OpFunctionEnd `
)

type counts = spirvtest.Counts

func specialize(t *testing.T, m *spirv.Module, settings Settings) *spirv.Module {
	t.Helper()
	before := spirvtest.Encode(t, m)
	result, err := Specialize(m, settings)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(before, spirvtest.Encode(t, m)) {
		t.Error("the input was changed")
	}
	return result
}

func set(values ...string) Settings {
	s := Settings{Values: make(map[uint32]string)}
	for i, text := range values {
		s.Values[uint32(i)] = text
	}
	return s
}

func TestRemoveDead(t *testing.T) {
	m := spirvtest.Parse(t, "1.4", head+`%used %deadVar %dead = OpString "dead" %args = OpString "kernel_arg_type.k.int*,int,"
		OpName %gone "gone" OpName %sum "sum" OpDecorate %g Alignment 4 %g = OpDecorationGroup OpGroupDecorate %g %used %deadVar
		OpDecorate %spec SpecId 3 OpDecorate %lib LinkageAttributes "lib" Export OpDecorate %missing LinkageAttributes "missing" Import
		OpDecorateId %out AlignmentId %two`+types+`
		%size = OpConstant %i64 1 %spec = OpSpecConstant %i16 1 %used = OpVariable %ptr CrossWorkgroup %deadVar = OpVariable %ptr CrossWorkgroup %one
		OpTypeForwardPointer %next CrossWorkgroup %node = OpTypeStruct %next %next = OpTypePointer CrossWorkgroup %node
		%plain = OpTypeFunction %void %missing = OpFunction %void None %plain OpFunctionEnd
		%lib = OpFunction %void None %plain %l1 = OpLabel`+end+`
		%gone = OpFunction %void None %plain %l2 = OpLabel OpLine %dead 1 1 %c = OpFunctionCall %void %missing OpStore %deadVar %one`+end+
		begin+`%a = OpLoad %i32 %deadVar %sum = OpIAdd %i32 %a %x %wide = OpConvertSToF %f64 %sum %s = OpExtInst %f64 %cl sin %wide
		%b = OpLoad %i32 %used Volatile %n = OpAtomicIIncrement %i32 %out %one %zero %p = OpExtInst %void %cl prefetch %out %size`+end)
	spirvtest.Validate(t, m)
	result, err := RemoveDead(m)
	if err != nil {
		t.Fatal(err)
	}
	spirvtest.Expect(t, result, counts{
		"Version: 1.4": 1, "= OpFunction ": 2, `"lib" Export`: 1, "missing": 0, "OpName": 0, "OpVariable": 1, "Alignment 4": 1, "AlignmentId": 1,
		"OpLoad": 1, "OpAtomicIIncrement": 1, "prefetch": 1, "sin": 0, "Float": 0, "Int8": 0, "SpecId 3": 1, "OpTypeForwardPointer": 0,
		"kernel_arg_type": 1, `"dead"`: 0,
	})
}

func TestDebugInformationKeepsNoCode(t *testing.T) {
	m := spirvtest.Parse(t, "1.0", `OpCapability Addresses OpCapability Kernel OpExtension "SPV_KHR_non_semantic_info"
		%dbg = OpExtInstImport "OpenCL.DebugInfo.100" %mine = OpExtInstImport "NonSemantic.Mine"
		OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k" %file = OpString "k.cl"
		%void = OpTypeVoid %fn = OpTypeFunction %void %i32 = OpTypeInt 32 0 %ptr = OpTypePointer CrossWorkgroup %i32
		OpLine %file 1 1 %v = OpVariable %ptr CrossWorkgroup OpNoLine
		%src = OpExtInst %void %dbg DebugSource %file %unit = OpExtInst %void %dbg DebugCompilationUnit 1 4 %src OpenCL_C
		%type = OpExtInst %void %dbg DebugTypeFunction FlagIsPublic %void
		%d1 = OpExtInst %void %dbg DebugFunction %file %type %src 1 1 %unit %file FlagIsPublic 1 %gone
		%n1 = OpExtInst %void %mine 41 %v %n2 = OpExtInst %void %mine 42 %n1 %n3 = OpExtInst %void %mine 43 %file
		%k = OpFunction %void None %fn %l1 = OpLabel`+end+`%n4 = OpExtInst %void %mine 44 %k
		%gone = OpFunction %void None %fn %l2 = OpLabel`+end)
	spirvtest.Validate(t, m)
	result, err := RemoveDead(m)
	if err != nil {
		t.Fatal(err)
	}
	spirvtest.Expect(t, result, counts{"= OpFunction ": 1, "DebugInfoNone": 1, "DebugFunction": 1, "OpVariable": 0, " 41 ": 0, " 42 ": 0, " 43 ": 1, " 44 ": 1})
}

const constants = head + `OpName %n "n" OpDecorate %n SpecId 0 OpDecorate %on SpecId 1 OpDecorate %h SpecId 2 OpDecorate %c SpecId 9
	OpDecorate %byte SaturatedConversion` + types + `
	%n = OpSpecConstant %i32 4 %on = OpSpecConstantFalse %bool %h = OpSpecConstant %f16 1.5 %c = OpSpecConstant %i8 200
	%twice = OpSpecConstantOp %i32 IMul %n %two %pair = OpSpecConstantComposite %v2 %n %twice
	%second = OpSpecConstantOp %i32 CompositeExtract %pair 1 %byte = OpSpecConstantOp %i8 UConvert %second
	%wide = OpSpecConstantOp %i32 UConvert %byte %whole = OpSpecConstantOp %i32 ConvertFToS %h
	%pick = OpSpecConstantOp %i32 Select %on %wide %whole %open = OpSpecConstantOp %i32 SConvert %c
	%array = OpTypeArray %i32 %second %local = OpTypePointer Workgroup %array %cell = OpTypePointer Workgroup %i32
	%buffer = OpVariable %local Workgroup` +
	begin + `%p = OpAccessChain %cell %buffer %x OpStore %p %pick OpStore %out %open` + end

func TestSpecializeGlobals(t *testing.T) {
	m := spirvtest.Parse(t, "1.2", constants)
	spirvtest.Expect(t, specialize(t, m, set("150", "true", "2.5")), counts{
		"= OpSpecConstant ": 1, "OpSpecConstantOp": 1, "SpecId": 1, " 300\n": 1, " 255\n": 1, "Saturated": 0, "Float16": 0, "Version: 1.2": 1,
	})
	all := set("1", "0", "-2.5")
	all.FreezeRest = true
	spirvtest.Expect(t, specialize(t, m, all), counts{"Spec": 0, " 4294967294\n": 1, " 4294967240\n": 1})
}

func TestBadSettings(t *testing.T) {
	m := spirvtest.Parse(t, "1.2", constants)
	for _, tt := range []struct {
		id         uint32
		text, want string
	}{
		{3, "1", "no specialisation constant 3: the module has 0, 1, 2, 9"},
		{9, "256", "constant 9: 256 is not between -128 and 255"},
		{9, "-129", "-129 is not between -128 and 255"},
		{1, "yes", "neither true nor false"},
		{2, "1e5", "not between -65504 and 65504"},
		{0, "", "not an integer"},
		{0, "0", "the length of an array"},
		{0, "-3", "is -6: it must be at least 1"},
	} {
		_, err := Specialize(m, Settings{Values: map[uint32]string{tt.id: tt.text}})
		spirvtest.WantError(t, err, tt.want)
	}
	_, err := Specialize(spirvtest.Parse(t, "1.0", head+types+begin+end), set("1"))
	spirvtest.WantError(t, err, "the module has none")
	_, err = Specialize(spirvtest.Parse(t, "1.0", shaderHead+shaderBegin+end), set("true", "2147483648", "-1"))
	spirvtest.WantError(t, err, "not between -2147483648 and 2147483647", "-1 is not between 0 and 4294967295")
	_, err = Specialize(spirvtest.Parse(t, "1.0", shaderHead+shaderBegin+end), set("true", "1", "0"))
	spirvtest.WantError(t, err, "the work-group size")
}

// checkSpecialize holds for any input.
func checkSpecialize(t *testing.T, data []byte) (done bool) {
	m, err := spirv.Decode(data)
	if err != nil {
		return false
	}
	settings := Settings{Values: make(map[uint32]string), FreezeRest: len(data)%8 == 0, ZeroUndefined: len(data)%16 == 0}
	for _, c := range SpecConstants(m) {
		settings.Values[c.SpecID] = "1"
	}
	if m, err = Specialize(m, settings); err == nil {
		spirvtest.Decode(t, spirvtest.Encode(t, m))
	}
	return err == nil
}

func seeds(t testing.TB) [][]byte {
	return [][]byte{
		spirvtest.Assemble(t, "1.2", constants),
		spirvtest.Assemble(t, "1.2", kernelFlow),
		spirvtest.Assemble(t, "1.0", shaderFlow),
		spirvtest.Assemble(t, "1.2", foldingModule()),
	}
}

func TestDamagedModules(t *testing.T) {
	for i, seed := range seeds(t) {
		done := 0
		for data := range spirvtest.Damaged(seed, 3000) {
			if checkSpecialize(t, data) {
				done++
			}
		}
		if done < 100 {
			t.Errorf("seed %d: only %d damaged copies got through", i, done)
		}
	}
}

func FuzzSpecialize(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkSpecialize(t, data) })
}
