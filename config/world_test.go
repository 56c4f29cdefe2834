package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// A world is a home folder and a checkout, side by side in a temporary folder.
type world struct {
	t             *testing.T
	home, project string
}

func newWorld(t *testing.T) world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := world{t, filepath.Join(root, "home"), filepath.Join(root, "my prøject")}
	w.mkdir(w.project)
	return w
}

func (w world) userFile() string    { return filepath.Join(w.home, "settings", "tricc", "config.toml") }
func (w world) projectFile() string { return filepath.Join(w.project, "tricc.toml") }

// trust is the variable that opts in to the checkout.
func (w world) trust() string { return "TRICC_TRUSTED=" + w.project }

func (w world) env(more ...string) []string {
	return append([]string{
		"HOME=" + w.home, "XDG_CONFIG_HOME=" + filepath.Join(w.home, "settings"), "XDG_CACHE_HOME=" + filepath.Join(w.home, "caches"),
	}, more...)
}

func (w world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w world) mkdir(path string) string {
	w.t.Helper()
	w.must(os.MkdirAll(path, 0o755))
	return path
}

func (w world) write(path, text string) {
	w.t.Helper()
	w.mkdir(filepath.Dir(path))
	w.must(os.WriteFile(path, []byte(text), 0o644))
}

func (w world) load(env ...string) Config {
	w.t.Helper()
	return w.loadIn(w.project, env...)
}

func (w world) loadIn(dir string, env ...string) Config {
	w.t.Helper()
	config, err := Load(dir, w.env(env...))
	w.must(err)
	return config
}

// wantError loads the checkout's configuration, and expects an error that has each of the parts.
func (w world) wantError(env []string, parts ...string) {
	w.t.Helper()
	_, err := Load(w.project, env)
	if err == nil {
		w.t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			w.t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
