package npy

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

func file(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".npy")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func describe(d layout.Data) string {
	text := fmt.Sprint(d.Type.Name, d.Shape)
	for i := range d.Len() {
		text += " " + d.Format(i)
	}
	return text
}

func TestRead(t *testing.T) {
	for name, want := range map[string]string{
		"f32":        "f32[2 3] 0 1 2 3 4 5",
		"f16":        "f16[2] 0.1 -inf",
		"i64":        "i64[2] -9223372036854775808 9223372036854775807",
		"bool":       "u8[2] 1 0",
		"complex":    "f32x2[1] (1, 2)",
		"scalar":     "f64[] 2.5",
		"big_endian": "i16[2 3] 0 1 2 3 4 5",
		"fortran":    "u8[2 3 2] 0 1 2 3 4 5 6 7 8 9 10 11",
		"records":    "{u8,f32[2],i16}[2] (1, 3, 4, -7) (2, 5, 6, 8)",
		"version2":   "u32[2 3] 0 1 2 3 4 5",
		"version3":   "u32[2 3] 0 1 2 3 4 5",
	} {
		if d, err := Read(file(t, name)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := describe(d); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if _, err := Read(file(t, "text")); err == nil || !strings.Contains(err.Error(), "<U1") {
		t.Errorf("text: got %v", err)
	}
}

func TestWriteIsNumPys(t *testing.T) {
	for _, name := range []string{"f32", "f16", "i64", "scalar", "pairs"} {
		d, err := Read(file(t, name))
		if err != nil {
			t.Fatal(err)
		}
		// NumPy leaves room in the header for the array to grow, so the number of blanks may differ.
		unpadded := func(data []byte) []byte { return bytes.ReplaceAll(data[10:], []byte(" "), nil) }
		got, want := Write(d), file(t, name)
		if !bytes.Equal(unpadded(got), unpadded(want)) || (len(got)-len(d.Bytes))%64 != 0 || int(got[8])+10+len(d.Bytes) != len(got) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestWriteDropsThePaddingOfVectors(t *testing.T) {
	written := Write(layout.Data{Type: layout.Vector(layout.Byte, 3), Shape: []int{2}, Bytes: []byte{1, 2, 3, 99, 4, 5, 6, 99}})
	if d, err := Read(written); err != nil || describe(d) != "u8[2 3] 1 2 3 4 5 6" {
		t.Errorf("got %q, %v", written, err)
	}
}

func TestDamage(t *testing.T) {
	whole := file(t, "records")
	for n := range whole {
		if _, err := Read(slices.Clone(whole[:n])); err == nil {
			t.Errorf("the first %d bytes pass", n)
		}
		for _, b := range []byte("\x00'(9]\xff") {
			changed := slices.Clone(whole)
			changed[n] = b
			if d, err := Read(changed); err == nil {
				describe(d) // must stay within its bytes
			}
		}
	}
}
