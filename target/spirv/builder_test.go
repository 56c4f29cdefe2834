package spirv_test

import (
	"slices"
	"testing"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/spec"
)

func TestStrings(t *testing.T) {
	for text, want := range map[string][]uint32{
		"":      {0},
		"abc":   {0x00636261},
		"abcd":  {0x64636261, 0},
		"abcdé": {0x64636261, 0xa9c3},
	} {
		words := spirv.AppendString([]uint32{7}, text)
		got, rest := spirv.CutString(append(words[1:], 9))
		if !slices.Equal(words[1:], want) || got != text || !slices.Equal(rest, []uint32{9}) {
			t.Errorf("%q: packed as %#x, and read as %q before %v", text, words[1:], got, rest)
		}
	}
	if words := spirv.AppendString(nil, "a\x00bcdef"); !slices.Equal(words, []uint32{'a'}) {
		t.Errorf("what follows a NUL would be taken for operands: %#x", words)
	}
}

func TestNumbers(t *testing.T) {
	const minus47 = 1<<64 - 47
	for _, tt := range []struct {
		width  int
		signed bool
		words  []uint32
		back   uint64
	}{
		{8, false, []uint32{0xd1}, 0xd1},
		{8, true, []uint32{0xffffffd1}, 0xd1},
		{16, false, []uint32{0xffd1}, 0xffd1},
		{32, true, []uint32{0xffffffd1}, 0xffffffd1},
		{48, false, []uint32{0xffffffd1, 0xffff}, 1<<48 - 47},
		{64, false, []uint32{0xffffffd1, 0xffffffff}, minus47},
		{96, false, []uint32{0xffffffd1, 0xffffffff, 0}, minus47},
		{96, true, []uint32{0xffffffd1, 0xffffffff, 0xffffffff}, minus47},
	} {
		words := spirv.AppendNumber(nil, minus47, tt.width, tt.signed)
		if back := spirv.Number(words, tt.width); !slices.Equal(words, tt.words) || back != tt.back {
			t.Errorf("%+v: got %#x, read back as %#x", tt, words, back)
		}
	}
}

func TestStorageClasses(t *testing.T) {
	for space, tt := range []struct {
		class     spec.StorageClass
		semantics spec.MemorySemantics
	}{
		{spec.StorageClassFunction, 0}, {spec.StorageClassCrossWorkgroup, 0x200}, {spec.StorageClassUniformConstant, 0},
		{spec.StorageClassWorkgroup, 0x100}, {spec.StorageClassGeneric, 0x300},
	} {
		class, ok := spirv.StorageClassOf(space)
		back, backOK := spirv.AddressSpaceOf(tt.class)
		if semantics := spirv.MemorySemanticsOf(class); class != tt.class || back != space || !ok || !backOK || semantics != tt.semantics {
			t.Errorf("space %d: got %v, space %d and %v", space, class, back, semantics)
		}
	}
	if class, _ := spirv.StorageClassOf(5); class != spec.StorageClassCrossWorkgroup {
		t.Errorf("space 5 gives %v", class)
	}
	if _, ok := spirv.StorageClassOf(99); ok {
		t.Error("space 99 has a storage class")
	}
	if _, ok := spirv.AddressSpaceOf(spec.StorageClassImage); ok {
		t.Error("Image has an address space")
	}
}

func TestInterningSeesDecorations(t *testing.T) {
	m := spirv.NewKernelModule(spec.AddressingModelPhysical32)
	b := spirv.NewBuilder(m)
	in := spirv.Inst{Op: spec.OpTypeStruct, Operands: spirv.Words(b.Int(8), b.Int(32))}
	packed, volatile := spirv.Decoration{Kind: spec.DecorationCPacked}, spirv.Decoration{Kind: spec.DecorationVolatile, OfMember: true, Member: 1}
	intern := func(b *spirv.Builder) []spirv.ID {
		return []spirv.ID{b.Intern(in), b.Intern(in, packed), b.Intern(in, packed, volatile)}
	}
	first := intern(b)
	if len(slices.Compact(slices.Clone(first))) != 3 || b.Intern(in, volatile, packed) != first[2] {
		t.Errorf("got %v", first)
	}
	if again := intern(spirv.NewBuilder(m)); !slices.Equal(first, again) {
		t.Errorf("a second builder gives %v, not %v", again, first)
	}
}

func TestBuilderMakesValidModules(t *testing.T) {
	m := spirv.NewKernelModule(spec.AddressingModelPhysical64)
	b := spirv.NewBuilder(m)
	short, constant := b.Int(16), spec.StorageClassUniformConstant
	alignment := b.Uint32(8) // it must come before what it decorates
	table := b.Variable(constant, short, b.Constant(short, 1<<64-2))
	pointers := b.Array(b.Pointer(constant, short), 2)
	b.Variable(constant, pointers, b.Composite(pointers, table, b.Null(b.Def(table).Type)))
	b.SetName(table, "table")
	b.Decorate(table, spec.DecorationUserSemantic, spirv.AppendString(nil, "note")...)
	b.Decorate(table, spec.DecorationAlignmentId, uint32(alignment))

	helper := b.NewID()
	k := b.Func(b.NewID(), b.FuncType(b.Void()), spec.FunctionControlNone)
	k.Block(0)
	next := b.NewID()
	k.Do(spec.OpBranch, next)
	k.Block(next)
	if k.Label() != next {
		t.Errorf("the current block is %v, not %v", k.Label(), next)
	}
	vector := b.Vector(short, 3)
	k.Do(spec.OpStore, k.Local(vector), k.Value(spec.OpFunctionCall, vector, helper, b.Constant(vector, 7)))
	k.Do(spec.OpReturn)
	b.EntryPoint(spec.ExecutionModelKernel, k.ID, "k")
	b.ExecutionMode(k.ID, spec.ExecutionModeContractionOff)
	b.ExecutionMode(k.ID, spec.ExecutionModeLocalSizeHintId, spirv.Words(b.Uint32(1), b.Uint32(1), b.Uint32(1))...)
	b.Func(helper, b.FuncType(vector, vector), spec.FunctionControlPure)
	b.SetLinkage(helper, "helper", spec.LinkageTypeImport)
	if err := m.Declare(0); err != nil {
		t.Fatal(err)
	}
	spirvtest.Expect(t, m, spirvtest.Counts{
		"OpDecorateString": 1, "OpDecorateId": 1, "OpExecutionModeId": 1, "OpSpecConstantComposite": 1, "OpConstantComposite": 1, "65534": 1,
	})
	for _, x := range []*spirv.Index{b.Index, m.Index()} {
		value, ok := x.IntValue(x.Def(table).ID(1))
		if name, linkage, _ := x.Linkage(helper); value != 0xfffe || !ok || x.Name(table) != "table" || name != "helper" || linkage != spec.LinkageTypeImport {
			t.Errorf("got %#x, %t, %q, %q, %v", value, ok, x.Name(table), name, linkage)
		}
	}
}

func TestIntValue(t *testing.T) {
	x := kernel{globals: "%92 = OpConstantNull %90 %93 = OpSpecConstant %90 4 %f = OpTypeFloat 32 %94 = OpConstant %f 1"}.module(t).Index()
	for id, want := range map[spirv.ID]bool{91: true, 92: true, 93: false, 94: false, 90: false, 0: false, 1 << 31: false} {
		if _, ok := x.IntValue(id); ok != want {
			t.Errorf("%v has a value: %t", id, ok)
		}
	}
}

func TestGroupsAndCompaction(t *testing.T) {
	m := kernel{
		declared: "OpCapability Addresses OpCapability Kernel OpCapability Int64",
		notes:    `OpName %g "g" OpDecorate %g Volatile %g = OpDecorationGroup OpGroupDecorate %g %95 OpGroupMemberDecorate %g %t 0`,
		globals:  variable("OpTypeStruct %90") + "%95 = OpVariable %p CrossWorkgroup %long = OpTypeInt 64 0 %900 = OpConstant %long 1",
		body:     "OpSwitch %900 %next 91 %next %next = OpLabel",
	}.module(t)
	if _, ok := m.Index().Decoration(95, spec.DecorationVolatile); !ok {
		t.Error("a decoration from a group was not found")
	}
	m.Ungroup()
	m.Compact()
	spirvtest.Expect(t, m, spirvtest.Counts{"Group": 0, "OpDecorate ": 1, "0 Volatile": 1, " 91 %": 1, "Bound: 18": 1})
}
