package transform

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSummaryIsOfWhatRemainsAndSurvivesJSON(t *testing.T) {
	_, summary, err := Prepare(`
@maybe = extern_weak global i32
define amdgpu_kernel void @first() { ret void }
define amdgpu_kernel void @"second\FF"() {
  call void @helper(ptr @maybe)
  ret void
}
define internal void @helper(ptr %p) {
  call void @"odd\22\5C\80"()
  ret void
}
define linkonce_odr void @shared() { ret void }
declare void @"odd\22\5C\80"()
declare void @unused()
`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(summary)
	if err != nil {
		t.Fatal(err)
	}
	var got Summary
	if err := json.Unmarshal(encoded, &got); err != nil {
		t.Fatal(err)
	}
	want := []Symbol{
		{Name: "maybe", Weak: true, NeededBy: "second\xff"},
		{Name: "first", Defined: true, Kernel: true},
		{Name: "second\xff", Defined: true, Kernel: true},
		{Name: "shared", Defined: true, Weak: true},
		{Name: "odd\"\\\x80", NeededBy: "second\xff"},
	}
	if diff := cmp.Diff(want, got.Symbols); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
