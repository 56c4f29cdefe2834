package ir

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// built returns a module made of plain constructs, with names that clash.
func built() *Module {
	m := NewModule()
	ts := m.Types
	pair := ts.NewStruct("pair", []*Type{I32, ts.Vector(2, Half)}, false)
	text := NewString(ts, "hi\x00")
	outer := ts.NewStruct("pair", []*Type{pair, text.Typ}, true)
	table := m.AddGlobal("a table", outer, 2)
	table.Linkage, table.Constant = Internal, true
	table.Init = NewAggregate(outer, NewAggregate(pair, NewInt(I32, -1), NewSplat(pair.Fields[1], NewFloat(Half, 0x3C00))), text)

	sin := m.AddFunction("sin", ts.Func(Float, []*Type{Float}, false))
	sin.Conv, sin.Attrs = SPIRFunc, Attrs{{Key: "nounwind"}}
	k := m.AddFunction("k", ts.Func(Void, []*Type{ts.Pointer(1), ts.Pointer(0)}, false))
	k.Conv, k.Meta = SPIRKernel, Attachments{{"reqd_work_group_size", NewTuple(NewInt(I32, 8), MetaString("x"))}}
	k.Params[0].Name, k.Params[1].Name = "x", "x.1"
	k.Params[1].Attrs = Attrs{{Key: "byval", Type: pair}, {Key: "align", Value: "4"}}

	address := NewExpr(&Inst{Op: OpGetElementPtr, Typ: table.Typ, Elem: I8, Operands: []Value{table, NewInt(I64, 4)}})
	load := &Inst{Op: OpLoad, Typ: Float, Name: "x", Operands: []Value{address}, Align: 4}
	sum := &Inst{Op: OpFAdd, Typ: Float, Flags: Contract, Operands: []Value{load, NewFloat(Float, uint64(math.Float32bits(0.1)))}}
	call := NewCall(sin, sum)
	exit := &Block{Name: "7", Insts: []*Inst{{Op: OpStore, Typ: Void, Operands: []Value{call, k.Params[0]}}, {Op: OpRet, Typ: Void}}}
	k.Blocks = []*Block{{Insts: []*Inst{load, sum, call, {Op: OpBr, Typ: Void, Operands: []Value{exit}}}}, exit}
	return m
}

func TestBuiltModule(t *testing.T) {
	const want = `%pair = type { i32, <2 x half> }
%pair.1 = type <{ %pair, [3 x i8] }>

@"a table" = internal addrspace(2) constant %pair.1 <{ %pair { i32 -1, <2 x half> <half 0xH3C00, half 0xH3C00> }, [3 x i8] c"hi\00" }>

declare spir_func float @sin(float) #0

define spir_kernel void @k(ptr addrspace(1) %x, ptr byval(%pair) align 4 %x.1) !reqd_work_group_size !0 {
  %x.2 = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @"a table", i64 4), align 4
  %1 = fadd contract float %x.2, 0x3FB99999A0000000
  %2 = call spir_func float @sin(float %1)
  br label %"7"

"7":
  store float %2, ptr addrspace(1) %x
  ret void
}

attributes #0 = { nounwind }

!0 = !{i32 8, !"x"}
`
	m := built()
	if err := Verify(m); err != nil {
		t.Fatal(err)
	}
	requireSameText(t, Print(m), want)
	for _, r := range releases {
		r.run(t, "llvm-as", want)
	}
}

func TestVerifyFindsTheMistakesOfPasses(t *testing.T) {
	for want, damage := range map[string]func(m *Module, entry []*Inst){
		"fadd gives float, not double":     func(_ *Module, entry []*Inst) { entry[1].Typ = Double },
		"fadd lacks operand 1":             func(_ *Module, entry []*Inst) { entry[1].Operands[1] = nil },
		"fadd needs":                       func(_ *Module, entry []*Inst) { entry[1].Operands = nil },
		"there is no opcode 0":             func(_ *Module, entry []*Inst) { entry[1].Op = 0 },
		"a constant does not fit":          func(_ *Module, entry []*Inst) { entry[1].Operands[1] = NewFloat(Float, 1<<32) },
		"a power of two":                   func(_ *Module, entry []*Inst) { entry[0].Align = 3 },
		"an instruction is listed twice":   func(_ *Module, entry []*Inst) { entry[1] = entry[0] },
		"not in this function":             func(m *Module, entry []*Inst) { m.Functions[1].Blocks[0].Insts = entry[1:] },
		"must end in its only terminator":  func(m *Module, entry []*Inst) { m.Functions[1].Blocks[0].Insts = entry[:2] },
		"a block is empty":                 func(m *Module, _ []*Inst) { m.Functions[1].Blocks[1].Insts = nil },
		"not that of a block":              func(_ *Module, entry []*Inst) { entry[3].Operands[0] = &Block{} },
		"a parameter of another function":  func(m *Module, entry []*Inst) { entry[1].Operands[1] = m.Functions[0].Params[0] },
		"@sin is not in the module":        func(m *Module, _ []*Inst) { m.Functions = m.Functions[1:] },
		"two symbols have this name":       func(m *Module, _ []*Inst) { m.Functions[0].Name = "k" },
		"do not match the function's type": func(m *Module, _ []*Inst) { m.Functions[1].Params[0].Typ = I32 },
		"initial value has another type":   func(m *Module, _ []*Inst) { m.Globals[0].Init = NewUndef(I8) },
	} {
		m := built()
		damage(m, m.Functions[1].Blocks[0].Insts)
		if err := Verify(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ...%s...", err, want)
		}
	}
}

func TestReplaceUses(t *testing.T) {
	const text = `@old = global i8 0 @new = global i8 0
		@user = global { ptr } { ptr getelementptr (i8, ptr @%[1]s, i8 1) }, !tag !{ptr @%[1]s}
		define i8 @f(i8 %%p) {
			%%a = add i8 %%p, 1 %%b = add i8 %%p, 2
			#dbg_value(!DIArgList(i8 %%%[2]s), !{ptr @%[1]s})
			call void @%[1]s(metadata i8 %%%[2]s) [ "tag"(i8 %%%[2]s) ], !tag !{!{ptr @%[1]s}}
			ret i8 %%%[2]s
		}
		!named = !{!0} !0 = !{!0, ptr @%[1]s}`
	m := mustParse(t, fmt.Sprintf(text, "old", "b"))
	f, insts := m.Functions[0], m.Functions[0].Blocks[0].Insts
	f.ReplaceUses(map[Value]Value{insts[1]: insts[0], insts[0]: f.Params[0]})
	requireSameText(t, Print(m), Print(mustParse(t, fmt.Sprintf(text, "old", "p"))))
	m.ReplaceUses(map[Value]Value{m.Globals[0]: m.Globals[1]})
	requireSameText(t, Print(m), Print(mustParse(t, fmt.Sprintf(text, "new", "p"))))
}

func TestReplacementMayContainTheOriginal(t *testing.T) {
	m := mustParse(t, "@a = global i8 0 @b = global ptr @a")
	a := m.Globals[0]
	m.ReplaceUses(map[Value]Value{a: NewExpr(&Inst{Op: OpGetElementPtr, Typ: a.Typ, Elem: I8, Operands: []Value{a, NewInt(I8, 1)}})})
	requireSameText(t, Print(m), "@a = global i8 0\n@b = global ptr getelementptr (i8, ptr @a, i8 1)\n\n")
}

func TestDebugRecordOutlivesItsValue(t *testing.T) {
	m := mustParse(t, inBody("%a = add i32 1, 1 #dbg_value(i32 %a)"))
	entry := m.Functions[0].Blocks[0]
	entry.Insts = entry.Insts[1:]
	if text := Print(m); Verify(m) != nil || !strings.Contains(text, "#dbg_value(i32 poison)") {
		t.Errorf("%v\n%s", Verify(m), text)
	}
}

// A round trip would not show a field that is misread and miswritten alike.
func TestWhatUsersSee(t *testing.T) {
	m := mustParse(t, readFile(t, "testdata/common.ll"))
	flow, vectors, memory := m.Functions[0], m.Functions[1], m.Functions[2]
	insts := slices.Concat(flow.Blocks[0].Insts, flow.Blocks[1].Insts, flow.Blocks[2].Insts, vectors.Blocks[0].Insts, memory.Blocks[0].Insts)
	all := func(op Op) []*Inst {
		return slices.DeleteFunc(slices.Clone(insts), func(in *Inst) bool { return in.Op != op })
	}
	first := func(op Op) *Inst { return all(op)[0] }
	var edges []string
	for value, from := range first(OpPhi).Incoming() {
		edges = append(edges, fmt.Sprintf("%T:%s", value, from.Name))
	}
	exchange, calls := first(OpCmpXchg), all(OpCall)
	key, _ := vectors.Attrs.Get("k")

	debug := mustParse(t, readFile(t, "testdata/llvm22.ll")).Functions[0]
	location := debug.Blocks[0].Insts[4].Records[0].Elems[3].(*Node)
	image := debug.Params[2].Typ
	typed := mustParse(t, readFile(t, "testdata/llvm15.ll"))

	for _, c := range [][2]any{
		{flow.Conv, SPIRFunc}, {flow.Linkage, Internal}, {flow.Align, int64(8)}, {flow.ResultAttrs.Has("zeroext"), true},
		{vectors.Linkage, External}, {vectors.Attrs.Has("nounwind"), true}, {key, Attr{Key: "k", Value: "v", Quoted: true}},
		{vectors.Sig.Elem, m.Types.Vector(4, Float)}, {memory.Params[0].Attrs.Type("byref"), m.Globals[1].Elem},
		{memory.Params[0].Attrs.Int("align"), int64(4)}, {m.Globals[0].Init.(*Const).Bytes, "a\\\x00\xff\""},
		{m.Globals[2].Init, Value(m.Globals[2])}, {m.Globals[2].Comdat, m.Functions[6].Comdat}, {len(m.Metadata("names")), 2},
		{fmt.Sprint(edges), "[*ir.Const: *ir.Inst:$define *ir.Inst:$define *ir.Const:dead]"}, {len(first(OpSwitch).Successors()), 3},
		{first(OpICmp).Pred, SLT}, {first(OpFCmp).Pred, FULT}, {all(OpFCmp)[1].Pred, FTrue}, {first(OpFCmp).Flags, NoSignedZeros},
		{first(OpMul).Flags, NUW | NSW}, {first(OpFNeg).Flags, NoNaNs | NoInfs}, {first(OpFRem).Flags, Fast}, {first(OpUDiv).Flags, Exact},
		{first(OpSelect).Flags, Reciprocal | Contract | ApproxFunc | Reassoc}, {fmt.Sprint(first(OpShuffleVector).Mask()), "[7 -1 0 0]"},
		{first(OpAtomicRMW).RMW, RMWFMax}, {all(OpAtomicRMW)[1].RMW, RMWNand}, {first(OpAlloca).Typ.Space, 5},
		{exchange.Flags, Weak | Volatile}, {exchange.Ordering, Release}, {exchange.FailOrdering, Acquire}, {exchange.Scope, "wavefront"},
		{calls[0].Callee(), m.Functions[3]}, {calls[0].Flags, NoTail}, {calls[0].ArgAttrs(1).Has("signext"), true},
		{calls[len(calls)-1].Callee(), (*Function)(nil)},
		{location.IntField("line"), int64(12)}, {location.NodeField("scope"), debug.Meta.Get("dbg")},
		{location.NodeField("scope").NodeField("file").StringField("filename"), `dir\k.cl`}, {location.NodeField("absent").IntField("line"), int64(0)},
		{fmt.Sprint(image.Name, image.Fields, image.Ints), "spirv.Image[void] [1 0 0 0 0 0 0]"},
		{m.Types.Typed, false}, {typed.Types.Typed, true}, {typed.Globals[0].Elem.Fields[1], typed.Globals[0].Typ},
	} {
		if c[0] != c[1] {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestAttrsAreNotChangedInPlace(t *testing.T) {
	m := mustParse(t, "declare void @a() #0 declare void @b() #0 attributes #0 = { cold nounwind alignstack=4 }")
	a := m.Functions[0]
	a.Attrs = a.Attrs.Without("cold").With(Attr{Key: "alignstack", Value: "8"})
	want := "attributes #0 = { nounwind alignstack=8 }\nattributes #1 = { cold nounwind alignstack=4 }\n"
	if got := Print(m); !strings.Contains(got, want) {
		t.Error(got)
	}
}
