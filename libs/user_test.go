package libs_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// spirvOf returns the start of a module, which is all that the search reads.
func spirvOf(addressing spec.AddressingModel) string {
	words := []uint32{spec.Magic, 0x10000, 0, 1, 0, 3<<16 | uint32(spec.OpMemoryModel), uint32(addressing), uint32(spec.MemoryModelOpenCL)}
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return string(data)
}

func archiveOf(members ...string) string {
	var text strings.Builder
	text.WriteString("!<arch>\n")
	for i, member := range members {
		fmt.Fprintf(&text, "%-48s%-10d`\n%s%s", fmt.Sprint(i, ".o/"), len(member), member, strings.Repeat("\n", len(member)%2))
	}
	return text.String()
}

const hostELF = "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00\x3e\x00"

func (tr tree) pathFor(triple, processor string, folders ...string) libs.Path {
	tr.t.Helper()
	resolution, err := triples.Resolve(triple)
	if err != nil {
		tr.t.Fatal(err)
	}
	path := libs.Path{LLVM: 22}
	if path.Target, err = target.Resolve(target.Query{Triple: resolution.Triple, Processor: processor}); err != nil {
		tr.t.Fatal(err)
	}
	for _, folder := range folders {
		path.Folders = append(path.Folders, tr.path(folder))
	}
	return path
}

func TestFindSearchOrder(t *testing.T) {
	const amd = "amdgcn-amd-amdhsa"
	for _, c := range []struct {
		triple, processor string
		order             []string
	}{
		{"amdgcn", "gfx90a:xnack+:sramecc-", []string{
			"a/" + amd + "/gfx90a_sramecc-_xnack+/libx.bc", "a/" + amd + "/gfx90a_sramecc-/libx.bc", "a/gfx90a_xnack+/libx.bc",
			"a/" + amd + "/gfx90a/x.bc", "a/gfx90a/libx.a", "a/" + amd + "/libx.bc", "a/amdgcn/libx.bc",
			"a/libx.bc", "a/libx.a", "a/x.bc", "a/libx.so", "a/libx.spv",
			"a/spirv64-unknown-unknown/libx.spv", "a/spirv64/libx.a", "a/spir64-unknown-unknown/libx.bc", "b/" + amd + "/gfx90a/libx.bc", "b/libx.bc",
		}},
		{"nvptx64", "sm_90a", []string{"a/sm_90a/libx.bc", "a/nvptx64-nvidia-cuda/sm_90/libx.bc", "a/nvptx64-nvidia-cuda/libx.so", "b/libx.spv"}},
		{"nvptx64", "sm_120", []string{"a/libx.spv", "a/nvptx64-nvidia-cuda/sm_100/libx.bc", "a/nvptx64-nvidia-cuda/sm_80/libx.bc", "a/nvptx64-nvidia-cuda/sm_75/libx.bc", "b/libx.bc"}},
		{"vulkan1.3", "", []string{"a/spirv64-unknown-vulkan/libx.bc", "a/libx.spv", "a/spirv64-unknown-unknown/libx.spv"}},
		{"spirv64-unknown-vulkan1.1-compute", "", []string{"a/spirv64-unknown-vulkan/libx.bc", "a/libx.spv"}},
		{"spirv64v1.2", "", []string{"a/spirv64-unknown-unknown/libx.spv", "a/spirv64/libx.spv", "a/libx.spv", "a/spir64/libx.bc"}},
	} {
		tr := newTree(t)
		for _, name := range append([]string{"a/gfx942/libx.bc", "a/gfx90a_xnack-/libx.bc", "a/sm_100/libx.bc", "a/nvptx64-nvidia-cuda/sm_100a/libx.bc", "a/nvptx64-nvidia-cuda/sm_121/libx.bc", "a/spirv32/libx.spv", "a/gfx90a/libx.bc/a-folder"}, c.order...) {
			tr.write(name, spirvOf(spec.AddressingModelPhysical64))
		}
		path := tr.pathFor(c.triple, c.processor, "a", "b")
		for _, want := range c.order {
			got, _, err := path.Find("x")
			if err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "file", tr.relative(got.Path), want)
			if err := os.Remove(got.Path); err != nil {
				t.Fatal(err)
			}
		}
		_, _, err := path.Find("x")
		tr.wantError(err, "cannot find -lx for "+path.Target.String()+"; it exists for ", "a/gfx942/libx.bc is for gfx942", " in a, b, ", "-r SOURCES --output-dir=a -o libx")
	}
}

func TestFindForAnyProcessor(t *testing.T) {
	tr := newTree(t)
	tr.write("a/amdgcn-amd-amdhsa/gfx90a/libx.bc", spirvOf(spec.AddressingModelPhysical64))
	path := tr.pathFor("amdgcn", "gfx90a", "a")
	path.AnyProcessor = true
	_, _, err := path.Find("x")
	tr.wantError(err, "cannot find -lx for amdgcn-amd-amdhsa; it exists for gfx90a\n")
}

func TestAMissSuggestsADeviceLibrary(t *testing.T) {
	tr := newTree(t)
	tr.write("a/nvptx64/libfilters.a", archiveOf())
	tr.write("a/libfiltre.so", hostELF)
	_, _, err := tr.pathFor("nvptx64", "sm_80", "a").Find("filtres")
	tr.wantError(err, `did you mean "-lfilters"?`, "-L or LIBRARY_PATH")
}

func TestFindExactName(t *testing.T) {
	tr := newTree(t)
	tr.write("lib/odd.cl", "/* not a linker's script */")
	tr.write("lib/spirv64/libodd.cl.bc", "")
	got, tried, err := tr.pathFor("spirv64", "", "lib").Find(":odd.cl")
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "file", got.Path, tr.path("lib/odd.cl"))
	wantEqual(t, "trace", tr.trace(tried), []string{"-l:odd.cl lib/spirv64-unknown-unknown absent", "-l:odd.cl lib/spirv64 absent", "-l:odd.cl lib found"})
}

func TestFindGoesByContent(t *testing.T) {
	wide, narrow := spirvOf(spec.AddressingModelPhysical64), spirvOf(spec.AddressingModelPhysical32)
	for _, c := range []struct{ name, content, passed, failure string }{
		{name: "libx.so", content: wide},
		{name: "libx.a", content: archiveOf(narrow, wide)},
		{name: "libx.a", content: archiveOf()},
		{name: "libx.a", content: archiveOf(narrow+strings.Repeat("\x00", 1<<20), wide)},
		{name: "libx.so", content: hostELF, passed: "is for the host"},
		{name: "libx.so", content: "/* GNU ld script */ GROUP ( libx.so.6 )", passed: "is for the host"},
		{name: "libx.a", content: archiveOf("metadata", hostELF), passed: "is for the host"},
		{name: "libx.a", content: archiveOf(narrow), passed: "is for spirv32-unknown-unknown"},
		{name: "libx.spv", content: spirvOf(spec.AddressingModelLogical), passed: "is for spirv-unknown-vulkan"},
		{name: "libx.so", content: ".version 7.0\n.target sm_80\n.address_size 64\n", passed: "is ready to be loaded, and is no library; build one with -r"},
		{name: "libx.so", content: "", failure: "a/libx.so does not start like"},
		{name: "libx.so", content: hostELF[:10], failure: "a/libx.so: "},
		{name: "libx.bc", content: "/* a source */", failure: "a/libx.bc does not start like"},
		{name: "libx.bc", content: bitcodeOf(22), failure: "a/libx.bc: truncated bitcode"},
		{name: "libx.spv", content: wide[:22], failure: "a/libx.spv: damaged SPIR-V"},
		{name: "libx.a", content: archiveOf(wide)[:80], failure: "a/libx.a: cannot read the archive"},
		{name: "libx.a", content: archiveOf(narrow, "junk"), failure: "a/libx.a(1.o) does not start like"},
	} {
		tr := newTree(t)
		tr.write("a/"+c.name, c.content)
		tr.write("b/libx.spv", wide)
		got, tried, err := tr.pathFor("spirv64", "", "a", "b").Find("x")
		switch {
		case c.failure != "":
			tr.wantError(err, c.failure)
		case c.passed != "":
			wantEqual(t, "file", got.Path, tr.path("b/libx.spv"))
			wantEqual(t, "trace", tr.trace(tried)[2], "-lx a/"+c.name+" rejected "+c.passed)
		default:
			wantEqual(t, "file", got.Path, tr.path("a/"+c.name))
		}
	}
}

func TestMathematicsNeedsNoFile(t *testing.T) {
	tr := newTree(t)
	tr.write("a/libm.a", archiveOf(hostELF))
	path := tr.pathFor("nvptx64", "sm_80", "a", "b")
	got, _, err := path.Find("m")
	if err != nil || got.Linked || got.Path != "" {
		t.Errorf("got %+v and %v, want no file and no error", got, err)
	}
	tr.write("b/libm.spv", spirvOf(spec.AddressingModelPhysical64))
	got, _, _ = path.Find("m")
	wantEqual(t, "the user's own", got.Path, tr.path("b/libm.spv"))
}
