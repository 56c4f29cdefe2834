package project

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
)

// All kernels have one source, so that the cache serves each, and the time is the project's own.
func BenchmarkGrowthOfProjects(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			must := func(err error) {
				if b.Helper(); err != nil {
					b.Fatal(err)
				}
			}
			dir, env := b.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "TRICC_CACHE_DIR=" + b.TempDir()}
			var text strings.Builder
			text.WriteString("[build]\ntargets = ['spirv64']\ncontainer = 'bundle'\n")
			for i := range n {
				fmt.Fprintf(&text, "[kernel.k%d]\nsources = ['k.cl']\n", i)
			}
			must(os.WriteFile(filepath.Join(dir, "tricc.toml"), []byte(text.String()), 0o666))
			must(os.WriteFile(filepath.Join(dir, "k.cl"), []byte("kernel void k(void) {}"), 0o666))
			for b.Loop() {
				settings, manifest, err := config.LoadManifest(dir, env)
				must(err)
				build, err := Plan(b.Context(), manifest, driver.Options{Settings: settings.Settings, Env: env}, Choice{})
				must(err)
				must(build.Run(b.Context(), 0, &Progress{Stream: io.Discard, Bar: true}))
				build.Close()
				if last := build.Outputs()[2*n-1]; last.State != Built && last.State != Unchanged {
					b.Fatal(last.Details())
				}
			}
		})
	}
}
