package args

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func ownOptions() Extension {
	return maps.All(map[string]Shape{"--no-verify": Flag, "--spirv-route=": Joined, "--output-dir=": Joined, "-Ofancy": Flag, "-pipe": Separate})
}

func TestParseOneArg(t *testing.T) {
	for _, tt := range []struct {
		line, name string
		values     []string
		group      Group
	}{
		{"k.cl", "", []string{"k.cl"}, Other},
		{"/opt/k.cl", "", []string{"/opt/k.cl"}, Other},
		{"-", "", []string{"-"}, Other},
		{"-o -", "-o", []string{"-"}, Other},
		{"-o --", "-o", []string{"--"}, Other},
		{"-oout.spv", "-o", []string{"out.spv"}, Other},
		{"--output=k.spv", "-o", []string{"k.spv"}, Other},
		{"-target amdgcn", "--target=", []string{"amdgcn"}, Other},
		{"--target=", "--target=", []string{""}, Other},
		{"-xcl", "-x", []string{"cl"}, Other},
		{"-###", "-###", nil, Other},
		{"-Xclang -o", "-Xclang", []string{"-o"}, Other},
		{"-Xarch_gfx90a -O2", "-Xarch_", []string{"gfx90a", "-O2"}, Other},
		{"-sectalign a b c", "-sectalign", []string{"a", "b", "c"}, Other},
		{"--save-temps", "-save-temps=", []string{"cwd"}, Other},
		{"--print-target-triple", "-print-target-triple", nil, Other},
		{"-nogpulib", "--no-offloadlib", nil, Other},
		{"--rocm-path=/r", "--rocm-path=", []string{"/r"}, Other},
		{"--offload-arch=a,b", "--offload-arch=", []string{"a", "b"}, Other},
		{"--compile", "-c", nil, Action},
		{"-fsyntax-only", "-fsyntax-only", nil, Action},
		{"-I=dir", "-I", []string{"=dir"}, Preprocessor},
		{"-D A=1,2", "-D", []string{"A=1,2"}, Preprocessor},
		{"-include h", "-include", []string{"h"}, Preprocessor},
		{"-include-pch h", "-include-pch", []string{"h"}, Preprocessor},
		{"-Wp,-MD,k.d", "-Wp,", []string{"-MD", "k.d"}, Preprocessor},
		{"-undef", "-undef", nil, Preprocessor},
		{"-MFk.d", "-MF", []string{"k.d"}, Dependency},
		{"-MMD", "-MMD", nil, Dependency},
		{"-w", "-w", nil, Warning},
		{"-Werror", "-W", []string{"error"}, Warning},
		{"-Rpass=inline", "-Rpass=", []string{"inline"}, Warning},
		{"--pedantic", "-pedantic", nil, Warning},
		{"-g", "-g", nil, Debug},
		{"-O", "-O", []string{"1"}, Other},
		{"-O2", "-O", []string{"2"}, Other},
		{"-O0", "-O0", nil, Other},
		{"--optimize", "-O", []string{""}, Other},
		{"-mcpu=gfx90a:xnack+", "-mcpu=", []string{"gfx90a:xnack+"}, Other},
		{"-flto", "-flto=", []string{"full"}, Other},
		{"-ffinite-math-only", "-ffinite-math-only", nil, Other},
		{"-cl-std=CL2.0", "-cl-std=", []string{"CL2.0"}, Other},
		{"-lm", "-l", []string{"m"}, Link},
		{"-Wl,,a,,b,", "-Wl,", []string{"a", "b"}, Link},
		{"-fuse-ld=lld", "-fuse-ld=", []string{"lld"}, Link},
		{"--no-undefined", "--no-undefined", nil, Link},
		{"--no-verify", "--no-verify", nil, Other},
		{"--spirv-route=native", "--spirv-route=", []string{"native"}, Other},
		{"-Ofancy", "-Ofancy", nil, Other},
		{"-Ofancy2", "-O", []string{"fancy2"}, Other},
		{"-pipe x", "-pipe", []string{"x"}, Other},
	} {
		words := strings.Fields(tt.line)
		got, err := Parse(words, ownOptions())
		if err != nil {
			t.Errorf("%s: %v", tt.line, err)
		} else if diff := cmp.Diff([]Arg{{tt.name, tt.values, words, tt.group}}, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.line, diff)
		}
	}
}

func TestParseKeepsOrder(t *testing.T) {
	got, err := Parse([]string{"-UA", "", "a.cl", "-I", "", "--", "-c", "--"}, None)
	if err != nil {
		t.Fatal(err)
	}
	want := []Arg{
		{"-U", []string{"A"}, []string{"-UA"}, Preprocessor},
		input("a.cl"),
		{"-I", []string{""}, []string{"-I", ""}, Preprocessor},
		input("-c"),
		input("--"),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestParseErrors(t *testing.T) {
	for line, want := range map[string]string{
		"k.cl -o":                  `option "-o" needs a value`,
		"-Xarch_sm_80":             `option "-Xarch_sm_80" needs a value`,
		"-sectalign a b":           `option "-sectalign" needs 3 values`,
		"--taget=x":                `unknown option "--taget=x"; did you mean "--target=x"?`,
		"-target=x":                `unknown option "-target=x"; did you mean "--target=x"?`,
		"--target x":               `option "--target" takes its value after "=", as in "--target=x"`,
		"-mcpu -c":                 `option "-mcpu" takes its value after "=", as in "-mcpu=VALUE"`,
		"--spirv-route native":     `option "--spirv-route" takes its value after "=", as in "--spirv-route=native"`,
		"--no-verfy":               `unknown option "--no-verfy"; did you mean "--no-verify"?`,
		"--no-verify=1":            `option "--no-verify" takes no value`,
		"-resource-dr=x":           `unknown option "-resource-dr=x"; did you mean "-resource-dir=x"?`,
		"-serialize-diagnostics=x": `option "-serialize-diagnostics" takes its value as the next word, as in "-serialize-diagnostics x"`,
		"-output-dir=out":          `"-output-dir=out" would write to the file "utput-dir=out"; did you mean "--output-dir=out"?`,
		"--qqqqqqqqqqqq":           `unknown option "--qqqqqqqqqqqq"`,
	} {
		if _, err := Parse(strings.Fields(line), ownOptions()); err == nil || err.Error() != want {
			t.Errorf("%s: got error %v, want %s", line, err, want)
		}
	}
}

func clang(t *testing.T, dir string, words ...string) string {
	t.Helper()
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("clang-22 is not installed")
	}
	cmd := exec.Command("clang-22", append([]string{"-###"}, words...)...)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput() // its complaints are what the tests read
	return string(out)
}

// Every option is followed by its values and one more word. Clang names the
// words that it took for inputs, because no such files exist.
func TestEveryOptionSplitsAsInClang(t *testing.T) {
	var words []string
	for i, opt := range clangOptions {
		arg, err := Parse([]string{opt.name, "a", "b", "c"}, None)
		if err != nil {
			t.Fatal(err)
		}
		if hidesInputs(arg[0].Name) {
			continue
		}
		var spellings []string
		if opt.shape != CommaJoined { // clang can crash on an empty list
			spellings = append(spellings, opt.name)
		}
		if opt.shape.fits(opt.name, opt.name+"7") {
			spellings = append(spellings, opt.name+"7")
		}
		for j, spelling := range spellings {
			words = append(words, spelling)
			for k := range 1 + opt.shape.separateValues(spelling[len(opt.name):]) {
				words = append(words, fmt.Sprintf("%d.%d.%d", i, j, k))
			}
		}
	}
	list, err := Parse(words, None)
	if err != nil {
		t.Fatal(err)
	}
	out := clang(t, t.TempDir(), words...)
	var want, got []string
	for line := range strings.Lines(out) {
		if _, rest, ok := strings.Cut(line, "error: no such file or directory: '"); ok {
			name, _, _ := strings.Cut(rest, "'")
			want = append(want, name)
		}
		if strings.Contains(line, "unknown argument") && !strings.Contains(line, "ignored") {
			t.Error(line)
		}
	}
	for _, arg := range list {
		if arg.Name == "" {
			got = append(got, arg.Values[0])
		}
	}
	if !slices.Equal(want, got) {
		t.Errorf("inputs (-clang +ours):\n%.2000s\nclang ended with:\n%s", cmp.Diff(want, got), out[max(0, len(out)-1000):])
	}
}

// hidesInputs reports whether an option stops clang before it looks at inputs,
// or changes how it reports them.
func hidesInputs(name string) bool {
	name = strings.TrimLeft(name, "-")
	return slices.ContainsFunc([]string{
		"print-", "dump", "help", "version", "autocomplete", "config", "driver-mode", "working-directory", "rsp-quoting", "vfsoverlay", "ivfsoverlay",
		"fmessage-length", "fcolor-diagnostics", "fdiagnostics-color", "fdiagnostics-format",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// A command rebuilt from canonical names must mean the same to clang.
func TestAliasesMeanTheSameToClang(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "k.cl"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	typed := strings.Fields("-target amdgcn-amd-amdhsa -nogpulib --compile -O --define-macro A=1 --undefine-macro=B " +
		"--include-directory dir --output k.o -flto --debug --all-warnings --language cl -Xclang=-fno-builtin k.cl")
	list, err := Parse(typed, None)
	if err != nil {
		t.Fatal(err)
	}
	var canonical []string
	for _, arg := range list {
		if arg.Name == "-Xclang" {
			canonical = append(canonical, arg.Name, arg.Values[0])
		} else {
			canonical = append(canonical, arg.Name+strings.Join(arg.Values, ""))
		}
	}
	want, got := clang(t, dir, typed...), clang(t, dir, canonical...)
	if got != want || !strings.Contains(want, `"-cc1"`) {
		t.Errorf("clang read %q as\n%s\nbut %q as\n%s", typed, want, canonical, got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-o x -Wl,a,b -O2 -Xarch_a b k.cl")
	f.Add("--taget=x")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Fields(line)
		list, err := Parse(words, ownOptions())
		if err != nil || slices.Contains(words, "--") {
			return
		}
		var raw []string
		for _, arg := range list {
			raw = append(raw, arg.Raw...)
		}
		if !slices.Equal(raw, words) {
			t.Errorf("Raw gives %q, want %q", raw, words)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	words := strings.Fields("--target=amdgcn -mcpu=gfx90a -O2 -cl-std=CL2.0 -I/usr/local/include/kernels -DTILE=16 -MD -MF k.d k.cl -o k.hsaco")
	own := ownOptions()
	for b.Loop() {
		if _, err := Parse(words, own); err != nil {
			b.Fatal(err)
		}
	}
}
