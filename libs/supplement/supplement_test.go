package supplement

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	want := []string{"amdgcn-builtins", "amdgcn-rocm", "nvptx-builtins", "nvptx-cuda-math", "nvptx-libdevice", "spirv-special", "vulkan-builtins"}
	if got := Names(); !slices.Equal(got, want) {
		t.Errorf("Names() = %q, want %q", got, want)
	}
}

func TestUnknownUnitHasNoSource(t *testing.T) {
	for _, name := range []string{"", "nvptx", "common/prelude.cl"} {
		if source, ok := Source(name); ok || source != nil {
			t.Errorf("Source(%q) found a unit", name)
		}
	}
}

func TestEveryFileIsInSomeUnit(t *testing.T) {
	var all strings.Builder
	for _, name := range Names() {
		source, ok := Source(name)
		if !ok {
			t.Fatalf("unit %s names a file that is not embedded", name)
		}
		all.WriteString("\n" + string(source))
	}
	files, err := fs.Glob(sources, "cl/*/*.*")
	deeper, _ := fs.Glob(sources, "cl/*/*/*")
	if err != nil || len(files) == 0 {
		t.Fatalf("no embedded files: %v", err)
	}
	for _, file := range append(files, deeper...) {
		marker := "\n#line 1 \"supplement/" + strings.TrimPrefix(file, "cl/") + "\"\n"
		if !strings.Contains(all.String(), marker) {
			t.Errorf("no unit has %s, starting on a line of its own", file)
		}
	}
}
