package embed

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples"
)

var awkward = []string{"int", "3d", "ядро", `a"b\`, "??/", "*/ /*", "\x01" + "7", "line\nbreak", "\xff\ufeff`", "%s $name $images\n", ""}

// sets are the images of three files. Their data has every byte before a digit, a trigraph, and noise.
func sets(t *testing.T) [3][]Image {
	data := []byte("\x03\x02\x23\x07\x00\x02\x01\x00??/???=\\")
	for b := range 256 {
		data = append(data, byte(b), '7', byte(b), '8', byte(b), 'f')
	}
	data = append(data, noise(5000)...)
	var all [3][]Image
	for i, names := range [...]string{
		"gfx90a gfx90a:xnack+ gfx942:sramecc+:xnack- gfx9-generic:xnack- gfx11-generic gfx1100 sm_70 sm_80.cubin sm_86 sm_90a sm_100f sm_120.cubin spirv64",
		"gfx1030 sm_87.cubin spirv32 spirv64-unknown-vulkan",
		"sm_80",
	} {
		for n, name := range strings.Fields(names) {
			image := Image{Image: bundle.Image{Data: data[:len(data)-n]}, buildOptions: awkward[n%len(awkward)]}
			for k, name := range awkward[:n%(len(awkward)+1)] {
				image.kernels = append(image.kernels, someSignature(name, k))
			}
			var err error
			if processor, isCubin := strings.CutSuffix(name, ".cubin"); strings.HasPrefix(name, "spirv") {
				var resolution triples.Resolution
				resolution, err = triples.Resolve(name)
				image.Triple, image.Format = resolution.Triple, target.SPIRVFile
			} else {
				image.Triple, err = target.TripleFor(processor)
				family, _ := target.FamilyOf(image.Triple)
				if image.Processor, image.Format = processor, family.Artifacts()[0]; isCubin {
					image.Format = target.Cubin
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			all[i] = append(all[i], image)
		}
	}
	return all
}

// someSignature has another value in each field. The first has unknown arguments, and the second has none.
func someSignature(name string, n int) signature {
	s := signature{name, nil, [3]int{n, 2, 3}, [3]int64{none, 5, math.MaxUint32}, 7, 8}
	if n > 0 {
		s.arguments = []argument{}
	}
	for i := range n - 1 {
		text := slices.Concat(awkward[i:], awkward)
		s.arguments = append(s.arguments, argument{text[0], text[1], text[2], text[3], text[4], 10, 11, 12, int64(i) - 1, 14, math.MaxUint32, 16, none})
	}
	return s
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it does not fail
	return data
}

func devices() []string {
	all := []string{"", "pocl", "gfx", "gfx1400", "sm_", "sm_130", "sm_99999999999999999999", "sm_-1", "spir", "spirv32", "spirv64", "spirv64v1.1", "spirv64v1.3", "spirv64-unknown-vulkan", "vulkan1.0", "vulkan1.3"}
	for _, p := range target.Processors(target.NVPTX) {
		all = append(all, p.Name)
	}
	for _, p := range target.Processors(target.AMDGPU) {
		for _, sramecc := range []string{"", ":sramecc+", ":sramecc-"} {
			all = append(all, p.Name+sramecc, p.Name+sramecc+":xnack+", p.Name+sramecc+":xnack-")
		}
	}
	return all
}

// report is what the host programs must print, given the devices as arguments.
func report(sets [3][]Image) string {
	var text strings.Builder
	for _, images := range sets {
		var plain []bundle.Image
		for _, image := range images {
			plain = append(plain, image.Image)
			fmt.Fprintf(&text, "%s|%s|%s|%s|%x|misaligned 0|then 0\n", image.Name(), image.Triple, image.Processor, image.Format, image.Data)
			fmt.Fprintf(&text, "options %s\n", image.buildOptions)
			for _, k := range image.kernels {
				fmt.Fprintf(&text, "<%s> known %t %v %v %d %d\n", k.name, k.arguments != nil, k.groupSize, k.groupSpecIDs, k.maxGroupSize, k.pushConstantSize)
				for _, a := range k.arguments {
					fmt.Fprintln(&text, a)
				}
			}
		}
		for _, device := range devices() {
			fmt.Fprintf(&text, "%s %d", device, bundle.Select(plain, device))
			for _, runtime := range []target.Runtime{"opencl", "cuda", "hip", "vulkan", "metal"} {
				fmt.Fprintf(&text, " %d", bundle.SelectFor(plain, runtime, device))
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func folderWith(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func try(t *testing.T, dir, tool string, args ...string) (string, error) {
	if _, err := exec.LookPath(tool); err != nil && !filepath.IsAbs(tool) {
		t.Skipf("%s is not installed", tool)
	}
	cmd := exec.CommandContext(t.Context(), tool, args...)
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	return string(said), err
}

func run(t *testing.T, dir, tool string, args ...string) string {
	t.Helper()
	said, err := try(t, dir, tool, args...)
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", tool, err, said)
	}
	return said
}

func checkReport(t *testing.T, dir, want string) {
	t.Helper()
	if diff := cmp.Diff(want, run(t, dir, filepath.Join(dir, "host"), devices()...)); diff != "" {
		t.Errorf("the host program's report (-want +got):\n%.2000s", diff)
	}
}

const cHost = `#include "a.h"
#include "b.h"
#include "a.h"
#include "c.h"
#include <stdio.h>

typedef const struct tricc_image *image;
typedef const struct tricc_program *program;

static void describe(const char *name, const struct tricc_kernel *k) {
	printf("<%s> known %s [%zu %zu %zu] [%ld %ld %ld] %zu %u\n", name, k->arguments ? "true" : "false", k->work_group_size[0], k->work_group_size[1], k->work_group_size[2],
		k->work_group_spec_id[0], k->work_group_spec_id[1], k->work_group_spec_id[2], k->max_work_group_size, k->push_constant_size);
	for (size_t i = 0; i < k->argument_count; i++) {
		const struct tricc_argument *a = &k->arguments[i];
		printf("{%s %s %s %s %s %zu %zu %zu %td %u %u %u %d}\n", a->name, a->type, a->kind, a->address_space, a->access,
			a->size, a->align, a->pointee_align, a->offset, a->set, a->binding, a->count, a->descriptor_type);
	}
}

static void report(image all, program programs, int count, image (*pick)(const char *), program (*pick_for)(const char *, const char *), char **devices) {
	for (program p = programs; p < programs + count; p++) {
		image i = p->image;
		printf("%s|%s|%s|%s|", i->target, i->triple, i->processor, i->format);
		for (size_t b = 0; b < i->size; b++) printf("%02x", i->data[b]);
		printf("|misaligned %d|then %d\n", (uintptr_t)i->data % 8 != 0, i->data[i->size] + (i->kernels[i->kernel_count] != NULL));
		printf("options %s\n", p->build_options);
		for (size_t k = 0; k < i->kernel_count; k++) describe(i->kernels[k], tricc_find_kernel(p, i->kernels[k]));
	}
	while (*++devices) {
		const char *runtimes[] = {"opencl", "cuda", "hip", "vulkan", "metal"};
		printf("%s %d", *devices, pick(*devices) ? (int)(pick(*devices) - all) : -1);
		for (int r = 0; r < 5; r++) printf(" %d", pick_for(runtimes[r], *devices) ? (int)(pick_for(runtimes[r], *devices) - programs) : -1);
		printf("\n");
	}
}

#define REPORT(name) report(name##_images, name##_programs, name##_image_count, name##_select, name##_select_for, argv)

int main(int argc, char **argv) {
	REPORT(tricc);
	REPORT(tricc_image);
	REPORT(kernels_3_u00e9);
	return argc == 0 || tricc_select(NULL) != tricc_select("") || tricc_select_for(NULL, "sm_80") ||
		tricc_find_kernel(NULL, "int") || tricc_find_kernel(&tricc_programs[3], "in");
}
`

func TestC(t *testing.T) {
	all := sets(t)
	want := report(all)
	files := map[string][]byte{
		"a.h": C("tricc", all[0]), "b.h": C("tricc-image", all[1]), "c.h": C("3 */ é", all[2]),
		"host.c": []byte(cHost), "unused.c": []byte("#include \"a.h\"\n"),
	}
	for _, compiler := range []string{
		"gcc -x c -std=c99 -O2 -Wconversion -Wshadow -Wwrite-strings -Wunused-const-variable=2", "clang-22 -x c -std=c99",
		"g++ -x c++ -std=c++98 -Wno-format", "g++ -x c++ -std=c++20 -O2", "clang++-22 -x c++ -std=c++17",
	} {
		t.Run(compiler, func(t *testing.T) {
			dir := folderWith(t, files)
			words := strings.Fields(compiler + " -Wall -Wextra -Werror -pedantic-errors")
			run(t, dir, words[0], slices.Concat(words[1:], []string{"host.c", "unused.c", "-o", "host"})...)
			checkReport(t, dir, want)
			run(t, dir, words[0], slices.Concat(words[1:], []string{"-fsyntax-only", "a.h"})...)
		})
	}
}

func TestCHeadersOfOneNameDoNotHideEachOther(t *testing.T) {
	all := sets(t)
	dir := folderWith(t, map[string][]byte{"a.h": C("k", all[1]), "b.h": C("k", all[2])})
	if said, err := try(t, dir, "gcc", "-fsyntax-only", "-include", "a.h", "b.h"); err == nil || !strings.Contains(said, "k_select") {
		t.Errorf("gcc gave %v, and said:\n%.2000s", err, said)
	}
}

const goHost = `package main

import (
	"fmt"
	"os"
	"unsafe"
)

func main() {
	// REPORT
}
`

const goReport = `for _, i := range NImages {
		b := i.Bytes()
		fmt.Printf("%s|%s|%s|%s|%x|misaligned %d|then %d\n", i.Target, i.Triple, i.Processor, i.Format, b, uintptr(unsafe.Pointer(&b[0]))%8, b[:len(b)+1][len(b)])
		fmt.Printf("options %s\n", i.BuildOptions)
		for _, name := range i.Kernels {
			k := i.Kernel(name)
			fmt.Printf("<%s> known %t %v %v %d %d\n", name, k.Arguments != nil, k.WorkGroupSize, k.WorkGroupSpecID, k.MaxWorkGroupSize, k.PushConstantSize)
			for _, a := range k.Arguments {
				fmt.Printf("{%s %s %s %s %s %d %d %d %d %d %d %d %d}\n", a.Name, a.Type, a.Kind, a.AddressSpace, a.Access,
					a.Size, a.Align, a.PointeeAlign, a.Offset, a.Set, a.Binding, a.Count, a.DescriptorType)
			}
		}
		if i.Kernel("in") != nil || NSelectFor("metal", "").Kernel("int") != nil {
			os.Exit(1)
		}
	}
	for _, device := range os.Args[1:] {
		fmt.Print(device)
		for _, runtime := range []string{"", "opencl", "cuda", "hip", "vulkan", "metal"} {
			index, chosen := -1, NSelectFor(runtime, device)
			if runtime == "" {
				chosen = NSelect(device)
			}
			for i := range NImages {
				if chosen == &NImages[i] {
					index = i
				}
			}
			fmt.Print(" ", index)
		}
		fmt.Println()
	}
	`

func TestGo(t *testing.T) {
	files := map[string][]byte{"go.mod": []byte("module host\n\ngo 1.16\n")}
	var reports string
	for i, images := range sets(t) {
		name, prefix := [...]string{"func", "func-image", "3 é"}[i], [...]string{"Func", "FuncImage", "Kernels3U00e9"}[i]
		source := Go(name, "main", images)
		if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
			t.Errorf("gofmt would change the file for %s (error: %v)", name, err)
		}
		files[prefix+".go"] = source
		reports += strings.NewReplacer("NImages", prefix+"Images", "NSelect", prefix+"Select").Replace(goReport)
	}
	files["host.go"] = []byte(strings.Replace(goHost, "// REPORT", reports, 1))
	dir := folderWith(t, files)
	run(t, dir, "go", "vet")
	run(t, dir, "go", "build", "-buildvcs=false", "-o", "host")
	checkReport(t, dir, report(sets(t)))
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ text, c, goName, pkg string }{
		{"saxpy", "saxpy", "Saxpy", "saxpy"},
		{"my-kernels.v2", "my_kernels_v2", "MyKernelsV2", "my_kernels_v2"},
		{"__a__B_", "a_B", "AB", "__a__B_"},
		{"3d", "kernels_3d", "Kernels3d", "kernels_3d"},
		{"яд", "u044fu0434", "U044fu0434", "яд"},
		{"type", "type", "Type", "type_"},
		{"go!", "go", "Go", "go_"},
		{"_", "kernels", "Kernels", "kernels"},
		{"/", "kernels", "Kernels", "kernels"},
		{"", "kernels", "Kernels", "kernels"},
	} {
		if got, want := [...]string{cPrefix(c.text), goPrefix(c.text), goPackage(c.text)}, [...]string{c.c, c.goName, c.pkg}; got != want {
			t.Errorf("%q gives %q, want %q", c.text, got, want)
		}
	}
	names := slices.Clone(awkward)
	for word := token.BREAK; word.IsKeyword(); word++ {
		names = append(names, word.String())
	}
	for _, name := range names {
		if !token.IsIdentifier(goPackage(name)) || !token.IsIdentifier(goPrefix(name)) || !token.IsExported(goPrefix(name)) {
			t.Errorf("%q gives package %q and prefix %q", name, goPackage(name), goPrefix(name))
		}
	}
}

func TestDescribe(t *testing.T) {
	ptx := ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry b() { ret; }\n.visible .entry a() { ret; }\n"
	images, err := Describe([]bundle.Image{{Processor: "sm_80", Data: []byte(ptx)}})
	if err != nil || len(images[0].kernels) != 2 || images[0].kernels[0].name != "b" || images[0].kernels[1].name != "a" {
		t.Errorf("got %v, %v", images, err)
	}
	if _, err := Describe([]bundle.Image{{Processor: "sm_80", Data: []byte(ptx[:60])}}); err == nil || !strings.Contains(err.Error(), "kernels for sm_80") {
		t.Errorf("got error %v for PTX that is cut short", err)
	}
}

// BenchmarkCompileC has each compiler build a header with 8 MB that cannot be spelt shortly.
func BenchmarkCompileC(b *testing.B) {
	data := noise(8e6)
	source := append(C("k", []Image{{Image: bundle.Image{Data: data}}}), "const struct tricc_image *used = k_images;\n"...)
	for _, compiler := range []string{"gcc", "clang-22"} {
		b.Run(compiler, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				cmd := exec.CommandContext(b.Context(), compiler, "-x", "c", "-c", "-O2", "-", "-o", filepath.Join(b.TempDir(), "k.o"))
				cmd.Stdin = bytes.NewReader(source)
				if said, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%.2000s", err, said)
				}
			}
		})
	}
}
