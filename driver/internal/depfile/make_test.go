//go:build unix

package depfile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// oddNames has each sign at the start, in the middle and at the end of a name, and seeded mixtures.
func oddNames() []string {
	const signs = " \t\n\r!\"#$%&'()*+,-:;<=>?@[\\]^`{|}~\xe9"
	names := []string{
		"a[1]", "a[!x]", "a[[:digit:]]", "a(b)", "a(b) c", "~root", "export", "define", "include", "ifdef x", ".IGNORE", ".PHONY", ".WAIT",
		"-lm", "+=a", "a =b", "a := b", "a::b", "$(a)", `a\=b`, `a\ b`, `a\\#b`, `a\;b`, `a\:b`, `a\%b`, `a\*b`, `a\|b`, "a%[1]",
	}
	for i := range len(signs) {
		names = append(names, signs[i:i+1]+"a", "a"+signs[i:i+1]+"b", "a"+signs[i:i+1])
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var name []byte
		for range 2 + random.IntN(5) {
			name = append(name, "ab \t#$%&()*:;=?[\\\\]|~"[random.IntN(21)])
		}
		names = append(names, string(name))
	}
	return names
}

// A folder holds a rule, its files, and others that a misreading would lead to.
type folder struct {
	*testing.T
	dir string
}

func (f folder) put(name string, age time.Duration, text string) {
	path, when := filepath.Join(f.dir, name), time.Now().Add(-age)
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o666), os.Chtimes(path, when, when)); err != nil {
		f.Fatal(err)
	}
}

func newFolder(t *testing.T, decoys bool, r Rule) (f folder, text string, err error) {
	f = folder{t, t.TempDir()}
	for _, name := range []string{"a1", "axb", "ab", "a", "b"} {
		if decoys {
			f.put(name, 3*time.Hour, "")
		}
	}
	for _, name := range append(r.Inputs, r.Others...) {
		f.put(string(name), 3*time.Hour, "")
	}
	f.put(string(r.Targets[0].Name), 2*time.Hour, "")
	r.Dir = Word(f.dir)
	text, err = r.Text()
	f.put("rule.d", 0, text)
	return f, text, err
}

func (f folder) run(words ...string) string {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = f.dir, []string{"PATH=/usr/bin:/bin", "LC_ALL=C"}
	out, err := cmd.CombinedOutput()
	switch {
	case err != nil:
		return "broken: " + string(out)
	case strings.Contains(string(out), "BUILT"):
		return "built"
	}
	return "fresh"
}

func eachMake(t *testing.T, test func(t *testing.T, program string)) {
	for _, program := range []string{"/usr/bin/make", filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "make/bin/make")} {
		t.Run(filepath.Base(filepath.Dir(filepath.Dir(program))), func(t *testing.T) {
			if _, err := os.Stat(program); err != nil {
				t.Skip("missing tool: " + program)
			}
			t.Parallel()
			test(t, program)
		})
	}
}

func TestMakeFollowsAnyPrerequisite(t *testing.T) {
	eachMake(t, func(t *testing.T, program string) {
		for _, name := range oddNames() {
			for _, r := range []Rule{
				{Inputs: []Word{Word(name), "z=z"}},
				{Inputs: []Word{"k.cl"}, Others: []Word{Word(name)}, Phony: true},
			} {
				r.Targets = []Target{{Name: "k.o"}}
				f, text, _ := newFolder(t, true, r)
				f.put("Makefile", 0, "k.o: ; @echo BUILT\ninclude rule.d\n")
				want := "fresh built"
				if !makeCanName(name) {
					want = "built built"
				}
				got := f.run(program, "-r")
				f.put(name, time.Hour, "")
				got += " " + f.run(program, "-r")
				if r.Phony {
					os.Remove(filepath.Join(f.dir, name))
					want, got = want+" built", got+" "+f.run(program, "-r")
				}
				if got != want {
					t.Errorf("%q: %s, want %s, with\n%s", name, got, want, text)
				}
			}
		}
	})
}

func TestMakeFindsAnyTarget(t *testing.T) {
	eachMake(t, func(t *testing.T, program string) {
		for _, name := range oddNames() {
			f, text, err := newFolder(t, true, Rule{Targets: []Target{{Name: Word(name)}}, Inputs: []Word{"k.cl"}})
			if !makeCanName(name) || err != nil && (strings.Contains(name, "%") || isSpecial(name)) {
				continue
			}
			// The makefile reaches the target by a wildcard, which can stand for any name.
			pattern := ""
			for _, c := range []byte(name) {
				switch {
				case c == '~' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z':
					pattern += "[" + string(c) + "]"
				default:
					pattern += "?"
				}
			}
			f.put("Makefile", 0, "goal: "+pattern+"\nMakefile rule.d k.cl a1 axb ab a b: ;\n%:: ; @echo BUILT\ninclude rule.d\n")
			got := f.run(program, "-r", "--eval=goal: ;")
			f.put("k.cl", time.Hour, "")
			if got += " " + f.run(program, "-r", "--eval=goal: ;"); got != "fresh built" {
				t.Errorf("%q: %s, with\n%s", name, got, text)
			}
		}
	})
}

func TestNinjaFollowsTheSameRule(t *testing.T) {
	if _, err := exec.LookPath("ninja"); err != nil {
		t.Skip("ninja is not installed")
	}
	for _, name := range []string{"a b", "a#b", "a$b", "a:b", "a%b", "a=b", "=a", "a[1]", "a(b)c", `a\b`, "~a", "a;b", "a|b", "a*b", "a(b)", "a\nb"} {
		for _, deps := range []string{"", "gcc"} {
			f, text, _ := newFolder(t, false, Rule{Targets: []Target{{Name: "k.o"}}, Inputs: []Word{Word(name)}})
			f.put("build.ninja", 0, "rule cc\n command = cp rule.d k.d && touch k.o && echo BUILT\n depfile = k.d\n deps = "+deps+"\nbuild k.o: cc\n")
			want := "built fresh built"
			if strings.ContainsAny(name, ";|*") || !makeCanName(name) { // Ninja has no spelling for these
				want = "built built built"
			}
			got := f.run("ninja") + " " + f.run("ninja")
			f.put(name, -time.Hour, "")
			if got += " " + f.run("ninja"); got != want {
				t.Errorf("%q: %s, want %s, with\n%s", name, got, want, text)
			}
		}
	}
}

func BenchmarkGrowthInHeaders(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			var paths []string
			for i := range n {
				paths = append(paths, fmt.Sprintf("include [%d]/header%d.h", i%100, i))
			}
			rule, dir := AsClang(paths), b.TempDir()
			for b.Loop() {
				if _, err := (Rule{Dir: Word(dir), Others: Words(ListedBy("clang", rule, dir))}).Text(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
