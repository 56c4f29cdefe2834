package spec

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/cmd/internal/launch/npy"
)

func inFolderWithFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	doubles := layout.Of(layout.Scalar{Class: layout.Float, Size: 8})
	for name, data := range map[string][]byte{
		"in.bin": {1, 0, 2, 0, 3, 0}, "a=b.bin": {7}, "empty.bin": {}, "fake.npy": {1, 2}, "in.npz": {1},
		"in.csv":   []byte("\uFEFF1, 2\r\n3,4\r\n"),
		"wide.txt": []byte("\xFF\xFE1\x00\r\x00\n\x002\x00"), "noted.tsv": []byte("# x\ty\r\"1\"\t2\r\r3\t4 # last"),
		"titled.csv": []byte("x,y\n1,2\n"), "pandas.csv": []byte(",0,1\n0,5,6\n"), "in.dat": []byte("1 2 3 4\n"),
		"grid.npy": npy.Write(layout.Data{Type: doubles, Shape: []int{2, 3}, Bytes: runner.Bytes([]float64{1, 2, 3, 4, 5, 300})}),
		"half.npy": npy.Write(layout.Data{Type: doubles, Shape: []int{1}, Bytes: runner.Bytes(0.5)}),
	} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestParse(t *testing.T) {
	inFolderWithFiles(t)
	value := func(data any) runner.Arg { return runner.Value(runner.Bytes(data)) }
	buffer := func(data any) runner.Arg { return runner.Buffer(runner.Bytes(data)) }
	for text, want := range map[string]runner.Arg{
		"u32=6":                          value(uint32(6)),
		"uint=010":                       value(uint32(10)),
		"i8=-128":                        value(int8(-128)),
		"i32=0xFFFFFFFF":                 value(int32(-1)),
		"u32=1e6":                        value(uint32(1000000)),
		"bool=true":                      value(uint8(1)),
		"u64=18446744073709551615":       value(uint64(math.MaxUint64)),
		"i64=-9223372036854775808":       value(int64(math.MinInt64)),
		"f32=0.1f":                       value(float32(0.1)),
		"f32=0x1p-2":                     value(float32(0.25)),
		"f32=0x7f800001":                 value(uint32(0x7f800001)),
		"f32=nan":                        value(uint32(0x7fc00000)),
		"f64=-inf":                       value(math.Inf(-1)),
		"f16=-0":                         value(uint16(0x8000)),
		"f16=65504":                      value(uint16(0x7bff)),
		"f32x3=1,2,3":                    value([]float32{1, 2, 3, 0}),
		"short2=5":                       value([]int16{5, 5}),
		"{u8,u16x3,u8[2]}=1,(2,3,4),5,6": value([]uint16{1, 0, 0, 0, 2, 3, 4, 0, 0x605, 0, 0, 0}),
		"{u8, {u8,u16}, pad[2]}=1,2,3":   value([]uint16{1, 2, 3, 0}),

		"u32[]=1,2,3":          buffer([]uint32{1, 2, 3}),
		" u32[] = [1, 2 3,] ":  buffer([]uint32{1, 2, 3}),
		"u16[2,2]":             buffer([]uint16{0, 0, 0, 0}),
		"f32[3]=1.5":           buffer([]float32{1.5, 1.5, 1.5}),
		"u8x3[3]=1,2,3":        buffer([]uint8{1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0}),
		"i8[]=2..-1":           buffer([]int8{2, 1, 0, -1}),
		"i8[]=-128..127:85":    buffer([]int8{-128, -43, 42, 127}),
		"u8[3]=253..":          buffer([]uint8{253, 254, 255}),
		"u8[3]=4..:-2":         buffer([]uint8{4, 2, 0}),
		"f32[]=0..0.3:0.1":     buffer([]float32{0, 0.1, 0.2, 0.3}),
		"u8x3[]=1..6":          buffer([]uint8{1, 2, 3, 0, 4, 5, 6, 0}),
		"i8[2]=random(-3..-3)": buffer([]int8{-3, -3}),

		"u8[]=@in.bin":      buffer([]uint8{1, 0, 2, 0, 3, 0}),
		"u16[3]=@in.bin":    buffer([]uint16{1, 2, 3}),
		"u8[]=@a=b.bin":     buffer([]uint8{7}),
		"{u16[3]}=@in.bin":  value([]uint16{1, 2, 3}),
		"f32[]=@in.csv":     buffer([]float32{1, 2, 3, 4}),
		"u8[]=@in.csv":      buffer([]uint8{1, 2, 3, 4}),
		"u16[]=@wide.txt":   buffer([]uint16{1, 2}),
		"i32[]=@noted.tsv":  buffer([]int32{1, 2, 3, 4}),
		"@grid.npy":         buffer([]float64{1, 2, 3, 4, 5, 300}),
		"u16x3[]=@grid.npy": buffer([]uint16{1, 2, 3, 0, 4, 5, 300, 0}),

		"null":                             runner.Buffer{},
		"local[256]":                       runner.Local(256),
		"sampler":                          runner.Sampler{Addressing: runner.ClampToEdge},
		"sampler=normalized,linear,repeat": runner.Sampler{Normalized: true, Linear: true, Addressing: runner.Repeat},
		"image2d[2,1]:rg:unorm8=1..4": runner.Image{
			Shape: runner.Image2D, Size: []int{2, 1}, Order: runner.RG, Channel: runner.Unorm8, Pixels: []byte{1, 2, 3, 4},
		},
	} {
		if got, err := Parse(text, 0); err != nil || !reflect.DeepEqual(got.Arg, want) {
			t.Errorf("%s: got %v, %v; want %v", text, got.Arg, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	inFolderWithFiles(t)
	for text, want := range map[string]string{
		"":                            "is not a type",
		"6":                           "needs its type",
		"flaot=1":                     `did you mean "float"`,
		"f32x5=1":                     "is not a type",
		"u32":                         "give it a value",
		"u32=":                        "nothing follows",
		"u32=1,2":                     "a buffer is written u32[]",
		"u8=256":                      "outside the range of u8, 0 to 255",
		"u32=-1":                      "outside the range",
		"i8=128":                      "-128 to 127",
		"u64=18446744073709551616":    "outside the range",
		"u8=0x100":                    "more than the 8 bits",
		"i32=1.5":                     "not a whole number",
		"i32=1e-999999999":            "not a whole number",
		"f32=1e39":                    "too large for f32",
		"f16=65520":                   "too large for f16",
		"f32=one":                     "not a number",
		"f32x3=1,2":                   "is 2, but should be 3",
		"{u8,f32}=1":                  "is 1, but should be 2",
		"{u8,f32=1":                   "lists the types",
		"{pad}=1":                     "lists the types",
		"{u8[99999999999]}=1":         "65536 bytes at most",
		"f32[]":                       "give it a length",
		"f32[0]":                      "from 1 up",
		"f32[-1]":                     "from 1 up",
		"f32[4":                       "in brackets",
		"f32[2][2]":                   "cannot follow",
		"f32[4]=1,2":                  "is 2, but should be 4",
		"f32[]=1,,2":                  "missing between",
		"f32x2[]=1,2,3":               "do not fill the last",
		"f32[1073741825]":             "4 GiB",
		"u8[4294967296,4294967296]":   "4 GiB",
		"u8[99999999999999999999]":    "4 GiB",
		"u64[]=0..0xffffffffffffffff": "4 GiB",
		"u8[257]=0..":                 "leave the range of u8",
		"u8[]=0..":                    "give the length",
		"i32[]=0..9:-1":               "a step that leads",
		"f32[]=0..inf":                "finite bounds",
		"f32[]=random":                "give the length",
		"f32[4]=random(2..1)":         "lesser comes first",
		"f32[4]=random(7)":            "write random",
		"u32[]=@in.bin":               "6 bytes are no whole number",
		"u8[5]=@in.bin":               "is 6, but should be 5",
		"u8[]=@empty.bin":             "no values",
		"u8[]=@none.bin":              "none.bin",
		"f32[]=@titled.csv":           `line 1: "x" is not a number; part numbers by commas or spaces, and put # before a heading`,
		"f32[]=@pandas.csv":           "line 2: the count of its numbers is 3, but that of the first row is 2",
		"f32[]=@in.dat":               "numbers as text",
		"@in.bin":                     "only a .npy",
		"@fake.npy":                   "does not start as NumPy's",
		"@in.npz":                     "several arrays",
		"u8[]=@grid.npy":              "at index 5: 300 is outside",
		"i32[]=@half.npy":             "not a whole number",
		"local[]":                     "as in local[256]",
		"sampler=repeat":              "only normalized",
		"sampler=cubic":               "is one of",
		"image2d[4]:r:f32":            "image2d[WIDTH,HEIGHT]",
		"image2d[4,4]:rgb:f32":        "is one of bgra",
	} {
		if _, err := Parse(text, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWhatIsSavedReadsBack(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, head := range []string{"f32[3,5]", "u8[4]", "f16x3[2]", "{i8,f64,u64}[2,2]"} {
		for _, name := range []string{"x.bin", "x.npy", "x.txt", "x.CSV", "x.tsv"} {
			want, _ := Parse(head+"=random", 0)
			if err := os.WriteFile(name, Encode(want.Data, name), 0o600); err != nil {
				t.Fatal(err)
			}
			if got, err := Parse(head+"=@"+name, 0); err != nil || !reflect.DeepEqual(got.Arg, want.Arg) {
				t.Errorf("%s in %s: got %v, %v; want %v", head, name, got.Arg, err, want.Arg)
			}
		}
	}
	if grid, _ := Parse("f32[2,2]=0.5..2:0.5", 0); string(Encode(grid.Data, "x.csv")) != "0.5,1\n1.5,2\n" {
		t.Errorf("got %q", Encode(grid.Data, "x.csv"))
	}
}

func TestRandom(t *testing.T) {
	parse := func(text string, index int) layout.Data {
		a, err := Parse(text, index)
		if err != nil {
			t.Fatal(err)
		}
		return a.Data
	}
	// Users keep results that were computed from these.
	if got := fmt.Sprintf("%d %s", parse("u8[3]=random:7", 0).Bytes, parse("f32[1]=random", 0).Format(0)); got != "[68 76 29] 0.22265622" {
		t.Errorf("the numbers have changed to %s", got)
	}
	if first := parse("u64[1]=random", 1); !reflect.DeepEqual(first, parse("u64[1]=random:1", 0)) || reflect.DeepEqual(first, parse("u64[1]=random", 0)) {
		t.Error("the default seed is not the index")
	}
	for _, name := range []string{"i8", "i64", "f16", "f64"} {
		d, least, most := parse(name+"[4000]=random(-2..5)", 0), 0.0, 0.0
		for i := range d.Numbers() {
			s, bits := d.Get(i)
			least, most = min(least, s.Float(bits)), max(most, s.Float(bits))
		}
		if least < -2 || least > -1.9 || most < 4.9 || most > 5 {
			t.Errorf("%s: the numbers run from %v to %v", name, least, most)
		}
	}
}
