package command

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func effectsOf(t *testing.T, line string) Effects {
	t.Helper()
	c, err := parse(line)
	if err != nil {
		t.Fatal(err)
	}
	return c.Effects
}

func TestEffects(t *testing.T) {
	for line, want := range map[string]Effects{
		"-O3 -DA=1 -Wall -Wno-error=foo -cl-std=CL2.0 -cl-ext=+all -fno-builtin-sin -ffp-contract=off -mno-cumode -g0": {},
		"-Xclang -finclude-default-header -mllvm -inline-threshold=9 -Wl,-s,--gc-sections -Xcuda-ptxas -O1":            {},

		"-Ia -isystem b --include-directory=c -include d -imacros e": {HeaderFolders: []string{"a", "b", "c"}, ForcedHeaders: []string{"d", "e"}},

		"-g":                           {UsesDir: true},
		"-Rpass=inline":                {UsesDir: true},
		"-fdiagnostics-absolute-paths": {UsesDir: true},
		"-g -ffile-compilation-dir=.":  {},
	} {
		if diff := cmp.Diff(want, effectsOf(t, line)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestOptionsThatMayTouchFilesAreUnknown(t *testing.T) {
	for option := range strings.SplitSeq("-fplugin=x.so|-fpass-plugin=x.so|-include-pch x|-fmodules|-ivfsoverlay x|-fprofile-use=x|"+
		"-fsanitize=address|-fno-integrated-as|-grecord-command-line|-Xclang -load|-mllvm -stats|-Wp,-Ix|-Wa,-Ix|-Xpreprocessor -Ix|"+
		"-I=x|-I-|-iprefix x|-D@x|--config=x|-resource-dir x|-working-directory x|--warning-suppression-mappings=x|"+
		"-serialize-diagnostics x|-Wl,-Map=x|-Wl,x|-Wl,--version-script|-Xcuda-ptxas -g", "|") {
		if got := effectsOf(t, "-DA "+option+" -DB").Unknown; got != option {
			t.Errorf("%s: got %q", option, got)
		}
	}
}
