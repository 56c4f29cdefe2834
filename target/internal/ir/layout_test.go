package ir

import (
	"fmt"
	"strings"
	"testing"
)

// LLVM folds the offsets of getelementptr from null to numbers.
func TestLayoutMatchesLLVM(t *testing.T) {
	layouts := []string{"", "E-p:32:64:64:16-p3:16:16-i16:32-i24:64-f64:32-f16:64-v96:32-a:64"}
	for _, triple := range []string{"spir", "spirv64", "amdgcn-amd-amdhsa", "nvptx64"} {
		layouts = append(layouts, mustParse(t, release(22).compile(t, "classes.clcpp", "--target="+triple)).Layout.String())
	}
	types := strings.Split("i1;i8;i9;i17;i33;i64;i65;i128;i300;half;bfloat;double;fp128;ptr;ptr addrspace(3);ptr addrspace(7);ptr addrspace(99);"+
		"<3 x float>;<3 x i8>;<1 x i16>;<5 x i1>;<3 x i24>;<16 x double>;<3 x ptr addrspace(3)>;[0 x i64];[3 x <3 x half>];"+
		`{};{i8};{i64, i8};<{i8, i64}>;[2 x {i8, <{i16, i8}>, double}];target("spirv.Event")`, ";")
	const query = `define i64 @%d() {
		%%end = getelementptr %s, ptr null, %s
		%%offset = ptrtoint ptr %%end to i64
		ret i64 %%offset }`
	for _, layout := range layouts {
		text := fmt.Sprintf("target datalayout = %q", layout)
		for i, typ := range types {
			pair := "{i8, " + typ + "}"
			text += fmt.Sprintf(query, 3*i, typ, "i32 1") + fmt.Sprintf(query, 3*i+1, pair, "i32 0, i32 1") + fmt.Sprintf(query, 3*i+2, pair, "i32 1")
		}
		m, folded := mustParse(t, text), mustParse(t, release(22).run(t, "opt", text, "-S", "-passes=instsimplify"))
		for i, f := range m.Functions {
			address := f.Blocks[0].Insts[0]
			got := m.Layout.Size(address.Elem)
			if len(address.Operands) == 3 {
				got = m.Layout.Offset(address.Elem, 1)
			}
			if want, ok := IntValue(folded.Functions[i].Blocks[0].Terminator().Operands[0]); !ok || got != want {
				t.Fatalf("query %d, of %s in %q: got %d, want %d (folded: %v)", i, address.Elem, layout, got, want, ok)
			}
		}
	}
}

func TestLayoutProperties(t *testing.T) {
	l, err := ParseLayout("E-m:e-p:32:32-p7:160:256:256:48-n32:64-S32-A5-G1-P4-ni:7")
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(l.AllocaSpace, l.GlobalSpace, l.ProgramSpace, l.PointerBits(1), l.PointerBits(7), l.StoreSize(new(Types).Vector(3, Float)))
	if want := "5 1 4 32 160 12"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, text := range []string{"-", "e-", "ex", "i8", "i8:0", "i8:24", "p:0:8", "p:64", "v:x", "q1", "A-1", "a"} {
		if _, err := ParseLayout(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
