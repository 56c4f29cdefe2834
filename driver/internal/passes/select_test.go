package passes

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/target"
)

// A member is some symbols, each after a letter for its kind, as nm would list them.
type member struct {
	need    Need
	symbols string
}

func (u member) ir() string {
	forms := map[string]string{
		"K": "define spir_kernel void @%s() { ret void }\n",
		"T": "define void @%s() { ret void }\n",
		"t": "define internal void @%s() { ret void }\n",
		"W": "define linkonce_odr void @%s() { ret void }\n",
		"I": "define available_externally void @%s() { ret void }\n",
		"D": "@%s = constant i32 0\n",
		"U": "declare void @%s()\n",
		"w": "declare extern_weak void @%s()\n",
	}
	var text strings.Builder
	for symbol := range strings.FieldsSeq(u.symbols) {
		kind, name, _ := strings.Cut(symbol, ":")
		fmt.Fprintf(&text, forms[kind], name)
	}
	return text.String()
}

func TestSelect(t *testing.T) {
	for name, c := range map[string]struct {
		units []member
		// want lists the units that are linked, by their letters, or is the error.
		want string
	}{
		"named files are all taken": {[]member{{Always, "K:k"}, {Always, "T:f"}}, "a b"},
		"needs are followed in any order": {
			[]member{{OnDemand, "D:g"}, {OnDemand, "T:unused U:absent"}, {OnDemand, "T:f U:g"}, {Always, "K:k U:f"}}, "a c d",
		},
		"a circle ends":             {[]member{{Always, "U:f"}, {OnDemand, "T:f U:g"}, {OnDemand, "T:g U:f"}}, "a b c"},
		"the first offer wins":      {[]member{{Always, "U:f"}, {OnDemand, "T:f"}, {OnDemand, "T:f"}}, "a b"},
		"a named file outranks one": {[]member{{OnDemand, "T:f"}, {Always, "U:f"}, {Always, "T:f"}}, "b c"},
		"kernels come unasked":      {[]member{{ForKernels, "K:k U:f"}, {ForKernels, "T:f"}, {ForKernels, "T:g"}, {OnDemand, "K:l"}}, "a b"},
		"static is not an offer":    {[]member{{Always, "U:f"}, {OnDemand, "t:f"}}, "a"},
		"a weak need takes nothing": {[]member{{Always, "w:f"}, {OnDemand, "T:f"}}, "a"},
		"these may repeat":          {[]member{{Always, "t:f W:g I:h"}, {Always, "t:f W:g I:h"}, {Always, "T:f T:g T:h"}}, "a b c"},
		"a member brings a duplicate": {
			[]member{{Always, "U:f T:_Z1gi"}, {OnDemand, "T:f T:_Z1gi"}}, "g(int) is defined in both a and b; keep one, or make each static",
		},
		"a kernel and its twin count once": {
			[]member{{Always, "K:k T:__clang_ocl_kern_imp_k"}, {Always, "K:k T:__clang_ocl_kern_imp_k"}}, "k is defined in both a and b; keep one, or rename one",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			selection := &Select{}
			var paths []string
			for i, u := range c.units {
				path := string(rune('a' + i))
				if err := os.WriteFile(path, []byte(u.ir()), 0o600); err != nil {
					t.Fatal(err)
				}
				paths, selection.Inputs = append(paths, path), append(selection.Inputs, LinkInput{Name: path, Format: target.IR, Need: u.need})
			}
			err := Run(Job(selection, "out", paths, "list"), paths, []string{"list"}, store.Store{}, nil)
			list, _ := os.ReadFile("list")
			got := strings.TrimSpace(strings.NewReplacer(`"`, "", "\n", " ").Replace(string(list)))
			if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// Each member needs the one before it, which is the worst order for a linker that goes through a library once.
func BenchmarkGrowthOfSelection(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			dir, selection := b.TempDir(), &Select{}
			var inputs []string
			for i := range n {
				u := member{OnDemand, fmt.Sprintf("T:f%d U:f%d", i+1, i)}
				if i == n-1 {
					u.need = Always
				}
				selection.Inputs, inputs = append(selection.Inputs, LinkInput{Format: target.IR, Need: u.need}), append(inputs, fmt.Sprintf("%s/%d", dir, i))
				if err := os.WriteFile(inputs[i], []byte(u.ir()), 0o666); err != nil {
					b.Fatal(err)
				}
			}
			for b.Loop() {
				if err := Run(Job(selection, "out", inputs), inputs, []string{dir + "/list"}, store.Store{}, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
