package target

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tricc/tricc/triples"
)

func resolve(t *testing.T, triple, processor string) (Target, error) {
	t.Helper()
	r, err := triples.Resolve(triple)
	if err != nil {
		t.Fatal(err)
	}
	return Resolve(Query{r.Triple, processor})
}

func mustResolve(t *testing.T, triple, processor string) Target {
	t.Helper()
	target, err := resolve(t, triple, processor)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func wantError(t *testing.T, err error, fragment string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), fragment) {
		t.Errorf("got error %v, want one with %q", err, fragment)
	}
}

func TestResolve(t *testing.T) {
	for _, c := range []struct {
		triple, processor string
		family            Family
		want              string
	}{
		{"spirv64v1.2", "", SPIRV, "spirv64v1.2-unknown-unknown"},
		{"spirv-mesa3d-", "", SPIRV, "spirv32-unknown-unknown"},
		{"spir64", "", SPIR, "spir64-unknown-unknown"},
		{"clspv64--", "", Vulkan, "spirv64-unknown-vulkan"},
		{"spirv-vulkan1.3-compute", "", Vulkan, "spirv-unknown-vulkan1.3-compute"},
		{"amdgcn", "gfx90a", AMDGPU, "amdgcn-amd-amdhsa (gfx90a)"},
		{"amdgcn", "gfx90a:xnack-:sramecc+", AMDGPU, "amdgcn-amd-amdhsa (gfx90a:sramecc+:xnack-)"},
		{"amdgcn", "gfx9-generic:xnack-", AMDGPU, "amdgcn-amd-amdhsa (gfx9-generic:xnack-)"},
		{"amdgcn-mesa3d", "carrizo:xnack+", AMDGPU, "amdgcn-mesa-mesa3d (gfx801:xnack+)"},
		{"nvptx64", "sm_80", NVPTX, "nvptx64-nvidia-cuda (sm_80)"},
		{"nvptx64", "compute_90a", NVPTX, "nvptx64-nvidia-cuda (sm_90a)"},
	} {
		if got := mustResolve(t, c.triple, c.processor); got.String() != c.want || got.Family != c.family {
			t.Errorf("%s, %q: got %s in %s, want %s in %s", c.triple, c.processor, got, got.Family, c.want, c.family)
		}
	}
}

func TestResolveErrors(t *testing.T) {
	for _, c := range []struct{ triple, processor, want string }{
		{"r600", "", "r600-unknown-unknown is not supported"},
		{"amdgcn", "", "needs a processor, such as -mcpu=gfx90a"},
		{"nvptx64", "", "needs a processor, such as -mcpu=sm_80"},
		{"amdgcn", "gfx09a:xnack+", `unknown processor "gfx09a"; did you mean "gfx90a"?`},
		{"amdgcn", "GFX1100", `did you mean "gfx1100"?`},
		{"amdgcn", "figi", `did you mean "fiji"?`},
		{"amdgcn", "generic", `unknown processor "generic"; name one such as gfx90a`},
		{"amdgcn", ":xnack+", `unknown processor ""`},
		{"nvptx64", "sm80", `unknown processor "sm80"; did you mean "sm_80"?`},
		{"nvptx64", "compute_81", `did you mean "compute_80"?`},
		{"amdgcn", "native", "amdgpu-arch"},
		{"nvptx64", "native", "nvidia-smi"},
		{"amdgcn", "sm_80", `"sm_80" is an NVIDIA processor, but the target is amdgcn-amd-amdhsa; use --target=nvptx64-nvidia-cuda, or name an AMD processor`},
		{"nvptx64", "fiji", `"fiji" is an AMD processor, but the target is nvptx64-nvidia-cuda`},
		{"spirv64", "gfx90a", `"gfx90a" is an AMD processor, but the target is spirv64-unknown-unknown; use --target=amdgcn-amd-amdhsa, or leave the processor out`},
		{"spirv64", "pvc", `spirv64-unknown-unknown takes no processor, but "pvc" was given`},
		{"amdgcn", "gfx90a:xnak+", `target ID "gfx90a:xnak+": unknown feature "xnak"; did you mean "xnack"?`},
		{"amdgcn", "gfx90a:cumode+", "gfx90a takes sramecc and xnack"},
		{"amdgcn", "gfx90a:", `unknown feature ""`},
		{"amdgcn", "gfx90a:xnack", "write xnack+ or xnack-"},
		{"amdgcn", "gfx90a:xnack+:xnack+", "xnack is given twice"},
		{"amdgcn", "gfx90a:xnack+:sramecc+:xnack-", "xnack is given twice"},
		{"amdgcn", "gfx900:sramecc+", `gfx900 does not support sramecc; leave out ":sramecc+"`},
		{"nvptx64", "sm_80:xnack+", "sm_80 does not support xnack"},
		{"nvptx64", "sm_80:ptx70+", "sm_80 takes none"},
	} {
		_, err := resolve(t, c.triple, c.processor)
		wantError(t, err, c.want)
	}

	_, err := Resolve(Query{})
	wantError(t, err, "no target triple")
	_, err = Resolve(Query{triples.Triple{Arch: triples.AMDGPU, SubArch: "9.0a"}, "gfx1100"})
	wantError(t, err, "triples.Resolve")
}

func TestTripleFor(t *testing.T) {
	for family, want := range map[Family]string{AMDGPU: "amdgcn-amd-amdhsa", NVPTX: "nvptx64-nvidia-cuda"} {
		seen := map[string]bool{}
		for _, name := range processorNames(family) {
			if got, err := TripleFor(name); err != nil || got.String() != want || seen[name] {
				t.Errorf("TripleFor(%q) = %s, %v; want %s, listed once", name, got, err, want)
			}
			seen[name] = true
		}
	}
	for processor, want := range map[string]string{
		"":               "name one such as gfx90a or sm_80",
		"sm-80":          `did you mean "sm_80"?`,
		"native":         "nvidia-smi",
		"gfx1100:xnack+": "does not support xnack",
	} {
		_, err := TripleFor(processor)
		wantError(t, err, want)
	}
}

func TestEveryAMDGPUFamilyImpliesAKnownProcessor(t *testing.T) {
	for subArch := range strings.FieldsSeq("6 7 8 9 9.4 9.5 10 10.1 10.3 11 11.7 12 12.5 13") {
		r, err := triples.Resolve("amdgpu" + subArch)
		if _, found := findProcessor(r.Processor); err != nil || !found {
			t.Errorf("amdgpu%s implies %q (%v)", subArch, r.Processor, err)
		}
	}
}

func TestJSON(t *testing.T) {
	for want, text := range map[Target]string{
		mustResolve(t, "spirv32", ""): `{"triple":"spirv32-unknown-unknown","family":"spirv","pointer_bits":32,` +
			`"address_spaces":{"private":0,"global":1,"constant":2,"local":3,"generic":4}}`,
		mustResolve(t, "nvptx64", "sm_80"): `"processor":{"name":"sm_80","family":"nvptx","wave_size":32,` +
			`"flushes_denormals":false,"generic":false,"min_ptx":"7.0","min_llvm":15}`,
		mustResolve(t, "amdgcn", "gfx940:xnack-"): `"has_sramecc":true,"has_xnack":true,"lacks_images":true,"min_llvm":15,"max_llvm":20},"xnack":"off"`,
	} {
		encoded, err := json.Marshal(want)
		if err != nil || !strings.Contains(string(encoded), text) {
			t.Errorf("encoded %s (%v), want it to hold %s", encoded, err, text)
		}
		var got Target
		if err := json.Unmarshal(encoded, &got); err != nil || got != want {
			t.Errorf("decoded %#v (%v), want %#v", got, err, want)
		}
	}
}

func FuzzTargetID(f *testing.F) {
	for _, id := range []string{"gfx90a:xnack+:sramecc-", "stoney:xnack-", "compute_80", "gfx9-generic::", "native"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		triple, err := TripleFor(id)
		if err != nil {
			return
		}
		first := mustResolve(t, triple.String(), id)
		if again := mustResolve(t, triple.String(), first.TargetID()); again != first {
			t.Errorf("%q gives %s, whose own ID gives %s", id, first, again)
		}
	})
}
