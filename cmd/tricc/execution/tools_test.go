package execution

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// toolsFolder skips the test when there is none.
func toolsFolder(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("TRICC_TEST_TOOLS")
	if folder == "" {
		t.Skip("PoCL is missing: TRICC_TEST_TOOLS is not set")
	}
	return folder
}

func need(t *testing.T, path string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is missing", path)
	}
	return path
}

var buildTricc = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "tricc")
	build := exec.Command("go", "build", "-C", "..", "-o", path, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building tricc: %w\n%s", err, output)
	}
	return path, nil
})

func findProgram(t *testing.T, name string) string {
	t.Helper()
	if name == "tricc" {
		path, err := buildTricc()
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is missing", name)
	}
	return path
}
