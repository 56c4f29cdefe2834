package compare

import (
	"testing"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/cmd/internal/launch/spec"
)

func TestData(t *testing.T) {
	for _, c := range []struct {
		typeName, a, b, tolerance string
		different, first, inexact int
	}{
		{"i32", "1,2,3,4", "1,0,3,0", "abs=9", 2, 1, 0},
		{"u64", "18446744073709551615", "18446744073709551614", "", 1, 0, 0},
		{"f32", "nan,inf,0", "0xffc00001,inf,-0", "", 0, 0, 1},
		{"f32", "nan,inf,inf,1", "1,-inf,3e38,nan", "abs=inf,rel=9,ulps=1e30", 4, 0, 0},
		{"f32", "nan,0,1", "0xffc00001,-0,1.0000001", "exact", 2, 1, 0},
		{"f32", "1,1", "1.000009,1.00002", "", 1, 1, 1},
		{"f64", "1,1", "1.0000000000001,1.0000001", "", 1, 1, 1},
		{"f16", "1,1", "1.002,1.01", "", 1, 1, 1},
		// What is left of a cancellation is noise beside its neighbours, but not where all are small, or few are huge.
		{"f32", "1,2,1e-8", "1.0000001,2.0000002,-3e-8", "", 0, 0, 3},
		{"f32", "1e30,1e30,1e30,777", "1e30,1e30,1e30,5", "", 1, 3, 0},
		{"f32", "1e6,2e6,3", "1000000.06,2e6,5", "", 1, 2, 1},
		{"f32", "1e-8,2e-8,1e-8", "1e-8,2e-8,-3e-8", "", 1, 2, 0},
		{"f32", "1e30,1,1", "1e30,1,1.5", "", 1, 2, 0},
		{"{f32,f32}", "1e9,1,1e9,1", "1e9,1,1e9,2", "", 1, 1, 0},
		{"f32", "1,1,0x00000001", "0x3f800002,0x3f800003,0x80000001", "ulps=2", 1, 1, 2},
		{"f32", "100,1", "101,1.5", "rel=0.01", 1, 1, 1},
		{"f32", "100,1", "101,1.5", "abs=0.5", 1, 0, 1},
		{"f32", "100,0,1", "101,0.005,1.5", "0.01", 1, 2, 2},
	} {
		element, _, _ := layout.Parse(c.typeName)
		a, errA := spec.Fill(element, nil, c.a, 0)
		b, errB := spec.Fill(element, nil, c.b, 0)
		tolerance, err := ParseTolerance(c.tolerance)
		if errA != nil || errB != nil || err != nil {
			t.Fatal(errA, errB, err)
		}
		if o := Data(a, b.Bytes, tolerance); o.Different != c.different || o.First != c.first || o.Inexact != c.inexact {
			t.Errorf("%+v: got %+v", c, o)
		}
	}
}

func TestPaddingDoesNotCount(t *testing.T) {
	if o := Data(layout.Data{Type: layout.Vector(layout.Byte, 3), Bytes: []byte{1, 2, 3, 4}}, []byte{1, 2, 3, 5}, Tolerance{}); o != (Outcome{}) {
		t.Errorf("got %+v", o)
	}
}

func TestBadTolerances(t *testing.T) {
	for _, text := range []string{"abs", "abs=-1", "rel=nan", "ulp=2", "exact,abs=1", ","} {
		if _, err := ParseTolerance(text); err == nil {
			t.Errorf("%q passes", text)
		}
	}
}

func TestPrinted(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		alike bool
	}{
		{"0: a\n1: b\n", "1: b\n0: a\n", true},
		{"1,2,3,", "3,1,2,", true},
		{"0: 7\n1: 8\n", "0: 8\n1: 7\n", false},
		{"0: a\n1: b\n", "0: b\n1: a\n", false},
		{"0: 1.5\n1: 2.5\n", "0: 2.5\n1: 1.5\n", false},
		{"min 1 max 2\n", "min 2 max 1\n", false},
		{"0: 0.841471\n1: 0.5\n", "1: 0.5\n0: 0.841470\n", true},
		// Lines that are printed in pieces.
		{"0: 7\n1: 8\n", "0: 1: 7\n8\n", true},
		{"1 2 3 \n", "3 1 2 \n", true},
		{"0.841471 nan", "0.841470 -nan", true},
		{"1.000000e+10", "1.000002e+10", true},
		{"x = 0.50", "x = 0.52", false},
		{"x = 0.5", "x = 0.6", false},
		{"x = 1.0", "x = -1.0", false},
		{"7\n", "8\n", false},
		{"7\n7\n", "7\n", false},
		{"yes", "no", false},
	} {
		if got := Printed(c.a, c.b, Tolerance{}); got != c.alike {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
