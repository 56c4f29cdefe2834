package inspect

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type sample struct {
	name string
	data []byte
}

func samples(t testing.TB) []sample {
	ptx := compile(t, "symbols.cl", nvFlags+" -S")
	return []sample{
		{"SPIR-V", compile(t, "symbols.cl", spirvFlags)},
		{"SPIR-V arguments", clang(t, "22", argumentSource(), spirvFlags)},
		{"shader", glslc(t, "resources.comp", "-O0")},
		{"code object", link(t, compile(t, "symbols.cl", amdFlags+" -c"))},
		{"Mesa object", compile(t, "symbols.cl", "--target=amdgcn-mesa-mesa3d -mcpu=gfx900 -c")},
		{"PTX", ptx},
		{"PTX parameters", load(t, "parameters.ptx")},
		{"cubin", ptxas(t, ptx, "-arch=sm_80")},
		{"new cubin", ptxas(t, ptx, "-arch=sm_120")},
		{"IR", compile(t, "symbols.cl", nvFlags+toIR)},
		{"bitcode", compile(t, "symbols.cl", spirFlags+" -c -emit-llvm")},
	}
}

// survives checks that Read neither panics, changes its input nor gives half an answer.
func survives(t *testing.T, data []byte) (accepted bool) {
	before := slices.Clone(data)
	if p, err := ReadTarget(data); (p == nil) == (err == nil) {
		t.Errorf("ReadTarget gave %v and the error %v", p, err)
	}
	p, err := Read(data)
	if !bytes.Equal(before, data) {
		t.Error("the input changed")
	}
	if (p == nil) == (err == nil) {
		t.Errorf("got %v and the error %v", p, err)
	}
	if _, err := json.Marshal(p); err != nil {
		t.Error(err)
	}
	return err == nil
}

func mutate(random *rand.Rand, data []byte) []byte {
	data = slices.Clone(data)
	for range 1 + random.IntN(3) {
		at, from := random.IntN(len(data)-8), random.IntN(len(data)-8)
		switch random.IntN(6) {
		case 0:
			data[at] ^= 1 << random.IntN(8)
		case 1:
			data[at] = byte(random.IntN(256))
		case 2:
			copy(data[at&^3:], [...]string{"\x00\x00\x00\x00", "\xff\xff\xff\xff", "\xff\xff\xff\x7f\xff\xff\xff\x7f"}[random.IntN(3)])
		case 3:
			data[at&^3] = byte(random.IntN(64)) // another id, or index
		case 4:
			copy(data[at&^3:][:4], data[from&^3:])
		case 5:
			data = slices.Delete(data, at, at+random.IntN(2)*4)
		}
	}
	return data
}

func TestDamage(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			const copies = 2000
			random, accepted := rand.New(rand.NewPCG(1, 2)), 0
			for range copies {
				if survives(t, mutate(random, s.data)) {
					accepted++
				}
			}
			if accepted == 0 || accepted == copies {
				t.Errorf("%d of %d damaged copies were accepted, so one path went untested", accepted, copies)
			}
		})
	}
}

func TestACutFileIsNeverUsable(t *testing.T) {
	for _, s := range samples(t) {
		whole := read(t, s.data)
		if whole.Format == "LLVM IR" || s.name == "PTX parameters" {
			continue // these can end after any definition
		}
		end := len(s.data)
		if whole.Format == "PTX" {
			end = bytes.LastIndexByte(s.data, '}')
		}
		for n := range end {
			if n > 128 && n < end-512 && n%12 != 0 {
				continue
			}
			p, err := Read(s.data[:n])
			if err == nil && len(p.Kernels) > 0 && len(p.Undefined) == 0 {
				t.Errorf("%s: the first %d of %d bytes pass", s.name, n, len(s.data))
			}
			if n >= len(elf.ELFMAG) && bytes.HasPrefix(s.data, []byte(elf.ELFMAG)) {
				wantError(t, s.data[:n], "truncated")
			}
		}
	}
}

func TestContentsOutsideTheFile(t *testing.T) {
	data := link(t, compile(t, "symbols.cl", amdFlags+" -c"))
	var header elf.Header64
	if err := binary.Read(bytes.NewReader(data), binary.LittleEndian, &header); err != nil {
		t.Fatal(err)
	}
	const sizeField, noteSizeField = 32, 8 // the first in both kinds of header; the second counts back from the owner
	for want, at := range map[string]uint64{
		`section ".note" runs past the end`:      header.Shoff + uint64(header.Shentsize) + sizeField,
		"segment 0 runs past the end":            header.Phoff + sizeField,
		`section ".note": it ends inside a note`: uint64(bytes.Index(data, []byte("AMDGPU\x00")) - noteSizeField),
	} {
		damaged := slices.Clone(data)
		binary.LittleEndian.PutUint32(damaged[at:], uint32(len(data)))
		wantError(t, damaged, want)
	}
}

func TestOtherFormats(t *testing.T) {
	host := build(t, []byte("int i;"), "clang-22", "-x", "c", "--target=x86_64-linux-gnu", "-c")
	for _, data := range [][]byte{nil, []byte("; comment"), []byte(".target sm_80"), []byte("!<arch>\n"), load(t, "symbols.cl"), host} {
		if _, err := Read(data); !errors.Is(err, ErrFormat) {
			t.Errorf("%.20q: got error %v", data, err)
		}
	}
	wantError(t, []byte(`target triple = "x86_64-linux-gnu"`), "not for a GPU")
	wantError(t, []byte("define void @f() {\n ret i32 0 }"), "line 2")
}

func FuzzRead(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { survives(t, data) })
}

// BenchmarkRead reads a program with many long kernels. Every build does so once, to check its output.
func BenchmarkRead(b *testing.B) {
	var source bytes.Buffer
	for i := range 200 {
		fmt.Fprintf(&source, "kernel void k%d(global volatile int *p) {%s}\n", i, strings.Repeat("p[p[0]] += p[1];", 50))
	}
	for _, format := range [][2]string{{"SPIR-V", spirvFlags}, {"code object", amdFlags + " -c"}, {"PTX", nvFlags + " -S"}} {
		b.Run(format[0], func(b *testing.B) {
			data := clang(b, "22", source.Bytes(), format[1]+" -O0")
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				read(b, data)
			}
		})
	}
}
