package ptx

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func header(version, target string) string {
	return ".version " + version + "\n.target " + target + "\n.address_size 64\n"
}

// Each module lies on one side of a limit, and ptxas must agree where it is the one that checks.
func TestLoadRefusesWhatTheDriverWould(t *testing.T) {
	ptxas := findPtxas(t)
	usual := header("7.0", "sm_80")
	shared := func(size string) string {
		return usual + ".shared .b8 a[1]; .shared .align 16 .b8 b[" + size + "]; .shared .b8 unused[999];\n" +
			".func f() { st.volatile.shared.u8 [b], 1; ret; } .entry k() { st.volatile.shared.u8 [a], 1; call f; }"
	}
	const takesShared = ".entry k(.param .u64 .ptr .shared .align 4 p) { ret; }"
	for _, c := range []struct {
		text, refusal string
		byDriver      bool
	}{
		{text: usual + takesShared, refusal: "points to shared memory", byDriver: true},
		{text: header("7.0", "sm_80, texmode_independent") + takesShared},
		{text: shared("49136")},
		{text: shared("49137"), refusal: "49153 bytes of shared memory"},
		{text: usual + ".const .b8 c[65536]; .entry k() { ret; }"},
		{text: usual + ".const .b8 c[65536]; .const .b8 d; .entry k() { ret; }", refusal: "65537 bytes of constants"},
		{text: usual + ".entry k(.param .b8 p[4352]) { ret; }"},
		{text: usual + ".entry k(.param .b8 p[4353]) { ret; }", refusal: "4353 bytes of parameters"},
		{text: header("8.1", "sm_60") + ".entry k(.param .b8 p[4353]) { ret; }", refusal: "4353 bytes of parameters"},
		{text: header("8.1", "sm_80") + ".entry k(.param .b8 p[32764]) { ret; }"},
		{text: header("8.1", "sm_80") + ".entry k(.param .b8 p[32765]) { ret; }", refusal: "32765 bytes of parameters"},
	} {
		_, err := Runner{}.Load(t.Context(), runner.Program{Artifact: []byte(c.text)})
		wantRefusal(t, c.text, err, c.refusal)
		_, rest, _ := strings.Cut(c.text, ".target ")
		said, err := exec.CommandContext(t.Context(), ptxas, "-arch="+rest[:5], "--input-as-string", c.text, "-o", filepath.Join(t.TempDir(), "k.cubin")).CombinedOutput()
		if (err != nil) != (c.refusal != "" && !c.byDriver) {
			t.Errorf("%s\nptxas: %v, %s", c.text, err, said)
		}
	}
}

func TestLaunchRefusesWhatTheDriverWould(t *testing.T) {
	for _, c := range []struct {
		directive string
		block     []int
		local     runner.Local
		refusal   string
	}{
		{".reqntid 8, 4", []int{8, 4}, 4, ""},
		{".reqntid 8, 4", []int{4, 8}, 4, "blocks of [4 8 1]"},
		{".maxntid 8, 4", []int{32}, 4, ""},
		{".maxntid 8, 4", []int{33}, 4, "blocks of [33 1 1]"},
		{"", []int{16, 1, 64}, 163 << 10, ""},
		{"", []int{1025}, 4, "blocks of [1025 1 1]"},
		{"", []int{1, 1, 65}, 4, "blocks of [1 1 65]"},
		{"", []int{1}, 163<<10 + 1, "166913 bytes of shared memory"},
	} {
		text := header("7.0", "sm_80") + ".entry k(.param .u64 offset) " + c.directive + " { ret; }"
		module, err := Runner{}.Load(t.Context(), runner.Program{Artifact: []byte(text)})
		if err != nil {
			t.Fatal(err)
		}
		_, err = module.Launch(t.Context(), runner.Launch{Kernel: "k", Range: runner.Range{Global: c.block, Local: c.block}, Args: []runner.Arg{c.local}})
		wantRefusal(t, text, err, c.refusal)
	}
}

func wantRefusal(t *testing.T, text string, err error, refusal string) {
	t.Helper()
	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
		t.Errorf("%s\ngot %v, want %q", text, err, refusal)
	}
}
