package supplement

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/triples"
)

func vulkan(arch string) gpu {
	return gpu{name: arch, profile: "vulkan", set: "libclc", flags: []string{"--target=" + arch}}
}

// TestSweepForVulkan calls every built-in function that clang declares, but for those of images. The passes must leave
// valid IR, which calls only the library and what is translated after the optimiser.
func TestSweepForVulkan(t *testing.T) {
	later := regexp.MustCompile(`^(llvm\.|__spirv_|__tricc_space_of|get_(global|local|group|num|work|enqueued|max_sub|sub)_|sub_group_|(work_group_)?barrier\(|(read_|write_)?mem_fence\(|atomic_work_item_fence\()`)
	wide := regexp.MustCompile(`[a-z](2|8|16)\b`)
	// Clang 15 has typed pointers.
	each(t, []setup{{22, vulkan("spirv64")}, {15, vulkan("spirv32")}}, func(t *testing.T, w *workspace) {
		triple, _ := triples.Parse(w.name + "-unknown-vulkan1.3")
		machine, err := target.Resolve(target.Query{Triple: triple})
		if err != nil {
			t.Fatal(err)
		}
		defined := strings.Split(w.llvm("llvm-nm", "--defined-only", "--demangle", "-j", w.unit("vulkan-builtins")), "\n")
		for i, language := range [][]string{w.widestLanguage(), w.languageWithoutGenericPointers()} {
			if !*full && (i == 0) != (w.release == 22) {
				continue
			}
			overloads := keep(w.overloads(language), func(o overload) bool {
				return (*full || !wide.MatchString(o.result+o.parameters)) && !strings.Contains(o.name, "image") && (i == 0 || takesPointer(o))
			})
			text := w.llvm("llvm-dis", w.frontEnd(w.write("calls.cl", callers(overloads)), language...), "-o", "-")
			if text, _, err = transform.Prepare(text, transform.Options{Target: machine, Lower: true, Extensions: w.claimed()}); err != nil {
				t.Fatal(err)
			}
			w.llvm("llvm-as", w.write("lowered.ll", text))
			for _, name := range w.undefined("lowered.bc") {
				if !later.MatchString(name) && !slices.Contains(defined, name) {
					t.Errorf("nothing has %s", name)
				}
			}
		}
	})
}
