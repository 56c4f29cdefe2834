package link

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func run(t *testing.T, input string, command ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skip(err)
	}
	var messages bytes.Buffer
	process := exec.CommandContext(t.Context(), command[0], command[1:]...)
	process.Stdin, process.Stderr = strings.NewReader(input), &messages
	output, err := process.Output()
	if err != nil || messages.Len() > 0 {
		t.Fatalf("%s: %v\n%s", process, err, &messages)
	}
	return output
}

const forAMD = " --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -c -o - "

func compile(t *testing.T, command string) (inputs []Input) {
	t.Helper()
	for _, name := range []string{"first", "second"} {
		inputs = append(inputs, Input{name, run(t, "", strings.Fields(command+forAMD+"testdata/"+name+".cpp")...)})
	}
	return inputs
}

func assemble(t *testing.T, sources ...string) (inputs []Input) {
	t.Helper()
	for i, source := range sources {
		data := run(t, strings.ReplaceAll(source, ";", "\n"), "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-filetype=obj")
		inputs = append(inputs, Input{fmt.Sprintf("%c.o", 'a'+i), data})
	}
	return inputs
}

func save(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe lists all that a loader or a tool reads, except where in the file it is.
func describe(t *testing.T, data []byte) (lines []string) {
	t.Helper()
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	data = slices.Clone(data)
	clear(data[40:48]) // the place of the table of sections
	for _, p := range f.Progs {
		lines = append(lines, fmt.Sprintf("%+v", p.ProgHeader))
		for at := p.Off; p.Type == elf.PT_LOAD && at < p.Off+p.Filesz; at += 16 {
			lines = append(lines, fmt.Sprintf("%x: %x", at, data[at:min(at+16, p.Off+p.Filesz)]))
		}
	}
	for _, s := range f.Sections {
		line := fmt.Sprint(s.Name, s.Type, s.Flags&^(elf.SHF_MERGE|elf.SHF_STRINGS|retained), s.Addr, s.Addralign, s.Link)
		if s.Flags&elf.SHF_ALLOC != 0 {
			line += fmt.Sprint(" ", s.Offset, s.Size, s.Info)
		} else if contents, _ := s.Data(); s.Name == ".stack_sizes" {
			line += fmt.Sprintf(" %x", contents)
		}
		lines = append(lines, line)
	}
	symbols, _ := f.Symbols()
	var named []string
	for _, s := range symbols {
		if s.Name != "_DYNAMIC" && !strings.HasPrefix(s.Name, ".L") {
			named = append(named, fmt.Sprintf("%+v", s))
		}
	}
	slices.Sort(named)
	return append(lines, named...)
}

// compareWithLLD returns the paths of the two results.
func compareWithLLD(t *testing.T, inputs []Input) (own, lld string) {
	t.Helper()
	got, err := Link(inputs, Options{})
	if err != nil {
		t.Fatal(err)
	}
	command := []string{"ld.lld-22", "-shared", "-Bsymbolic", "-O0", "-o", "-"}
	for _, input := range inputs {
		command = append(command, save(t, input.Data))
	}
	want := run(t, "", command...)
	if difference := cmp.Diff(describe(t, want), describe(t, got)); difference != "" {
		t.Errorf("- ld.lld, + tricc:\n%s", difference)
	}
	return save(t, got), save(t, want)
}

func TestCompiledCodeIsAsLLDHasIt(t *testing.T) {
	t.Parallel()
	newest := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "llvm-23/usr/bin/clang-23")
	for _, command := range []string{
		"clang-15 -O2 -std=c++17 -g", "clang-19 -O0 -funwind-tables -gdwarf-4 -fstack-size-section",
		"clang-22 -O2 -g -gz -ffunction-sections -fdata-sections", newest + " -O1 -g -mcode-object-version=4",
	} {
		t.Run(filepath.Base(command), func(t *testing.T) {
			t.Parallel()
			inputs := compile(t, command)
			compareWithLLD(t, inputs[:1])
			own, lld := compareWithLLD(t, inputs)
			run(t, "", "llvm-readelf-22", "--all", "--hash-symbols", own) // which warns of what is inconsistent
			dump := func(path string) string {
				text := run(t, "", "llvm-dwarfdump-22", "--debug-info", "--debug-line", "--debug-frame", "--debug-ranges", path)
				return strings.ReplaceAll(string(text), path, "")
			}
			if difference := cmp.Diff(dump(lld), dump(own)); difference != "" {
				t.Errorf("debug information:\n%s", difference)
			}
		})
	}
}

func TestAssemblyIsAsLLDHasIt(t *testing.T) {
	t.Parallel()
	var many strings.Builder
	for i := range 300 {
		fmt.Fprintf(&many, ".globl a_long_name_é%d;a_long_name_é%[1]d: s_nop 0;", i*7919)
	}
	for name, sources := range map[string][]string{
		"hash tables": {strings.NewReplacer("a_long", `"a_long`, ";a_", `";"a_`, ":", `":`).Replace(many.String())},
		"relocations": {
			`s_branch near; s_mov_b32 s0, number@gotpcrel; .long number; s_mov_b32 s0, far@rel32@hi-9000; s_mov_b32 s1, far@rel32@lo-9000
			 s_mov_b32 s0, imported@gotpcrel32@lo+4; s_mov_b32 s0, none@gotpcrel32@hi; s_mov_b32 s0, maybe@gotpcrel32@lo; .weak none, maybe; .hidden none
			 .section .text.near,"ax"; s_nop 0; near: s_endpgm; .data; .long far-.; .quad far-., far+8, number, imported+3, none, maybe; .section .data.rel.ro,"aw"; .quad far`,
			`.globl far, number; .set number, 0x12345; far: s_endpgm`,
		},
		"strengths": {
			`s_endpgm; .comm x, 4, 4; .comm y, 64, 8; .comm z, 4, 4; .protected v; .data; .weak w, u; w: u: .quad x, y, z, v, w`,
			`.comm x, 16, 32; .comm u, 8, 8; .data; .weak y, w; .globl z, v; .hidden w; .long 0; y: .long 1; z: .long 2; v: w: .long 3; .bss; .zero 5`,
		},
		"constructors": {
			`f: s_mov_b32 s0, __init_array_start@rel32@lo; s_mov_b32 s0, __init_array_end@gotpcrel32@lo; s_mov_b32 s0, __fini_array_end@rel32@lo
			 .section .init_array,"aw",@init_array; .p2align 3; .quad f; .section .init_array.200,"aw",@init_array; .p2align 3; .quad f+4`,
			`g: s_endpgm; .section .fini_array,"aw",@fini_array; .p2align 3; .quad g; .section .init_array.31,"aw",@init_array; .p2align 3; .quad g`,
		},
		"notes":        {`s_endpgm; .section .note,"a",@note; .p2align 2; .long 0, 0, 1; .section .note.b,"a",@note; .p2align 2; .long 0, 0, 2; .section .note.c,"a",@note; .p2align 3; .long 4, 0, 3, 0`},
		"zeroes alone": {`s_endpgm; .bss; .p2align 6; .zero 1 << 30`},
		"no code":      {`.data; .globl x; x: .long 1`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compareWithLLD(t, assemble(t, sources...))
		})
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		sources       []string
		message       string
		isUnsupported bool
	}{
		{[]string{`.globl _Z1fi; _Z1fi: s_endpgm`, `.globl _Z1fi; _Z1fi: s_nop 0`}, "duplicate symbol f(int), defined by both a.o and b.o", false},
		{[]string{`.hidden x; .data; .quad x, x, y`}, "undefined symbol x, needed by a.o\nundefined symbol y, needed by a.o", false},
		{[]string{`s_branch far; .zero 1 << 17; .section .text.far,"ax"; .globl far; far: s_endpgm`}, "a.o has a branch to far, which is too far away; call it through a register", false},
		{[]string{`x: s_mov_b32 s0, x@abs32@lo`}, "a.o has a reference from .text to .text that does not suit code which may be loaded anywhere", true},
		{[]string{`.section .tbss,"awT",@nobits; .zero 4`}, `a.o has a section ".tbss" of type SHT_NOBITS with flags 0x403`, true},
		{[]string{`.amdgpu_lds shared, 16, 4; s_mov_b32 s0, shared@abs32@lo`}, "a.o has a symbol shared in the special section 0xff00", true},
		{[]string{`.data; .quad _end`}, "a.o has the symbol _end", true},
	} {
		_, err := Link(assemble(t, c.sources...), Options{NoUndefined: true})
		if _, isUnsupported := errors.AsType[*UnsupportedError](err); fmt.Sprint(err) != c.message || isUnsupported != c.isUnsupported {
			t.Errorf("%s: got %#v\n%[2]v", c.sources, err)
		}
	}
}

func TestDamageIsNoCrash(t *testing.T) {
	t.Parallel()
	whole, random, linked := compile(t, "clang-22 -O1 -g -fstack-size-section -funwind-tables"), rand.New(rand.NewPCG(1, 2)), 0
	rounds := 500
	if os.Getenv("TRICC_TEST_SWEEP") == "full" {
		rounds = 20000
	}
	for range rounds {
		inputs := slices.Clone(whole)
		damaged := &inputs[random.IntN(len(inputs))]
		damaged.Data = slices.Clone(damaged.Data)
		for range 2 { // the tables are at the end
			damaged.Data[len(damaged.Data)-1-random.IntN(6000)] = byte(random.Int() >> random.IntN(64))
		}
		if _, err := Link(inputs, Options{}); err == nil {
			linked++
		}
	}
	if linked == 0 || linked == rounds {
		t.Errorf("%d of %d damaged inputs were linked", linked, rounds)
	}
}
