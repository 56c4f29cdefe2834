//go:build unix

package driver_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/toolchains"
)

// Clang passes over a name in -cl-ext that it does not know, so only its macros show a mistyped one.
func TestSourcesSeeExactlyTheClaimedExtensions(t *testing.T) {
	const clang = "clang-22"
	if _, err := exec.LookPath(clang); err != nil {
		t.Skip("missing tool:", clang)
	}
	catalog, err := toolchains.Load()
	must(t, err)
	ofExtension := regexp.MustCompile(`^__opencl_c_(ext_fp|integer_dot_product|kernel_clock)`)
	for _, p := range catalog.Profiles() {
		if p.Extensions == nil {
			continue
		}
		for i := range max(len(p.Libraries), 1) {
			args, want := []string{"--profile=" + p.Name, "--target=" + p.Triple.String(), "-cl-std=CL3.0", "-dM", "-E", "-"}, p.Extensions
			if p.Libraries != nil {
				args, want = append(args, "--device-libs="+p.Libraries[i].Name), slices.Concat(want, p.Libraries[i].Extensions)
			}
			var macros strings.Builder
			d, err := driver.New(driver.Options{Settings: driver.Settings{Clang: clang}, Env: os.Environ(), Stdin: strings.NewReader(""), Stdout: &macros})
			must(t, err)
			must(t, d.Execute(t.Context(), driver.Request{Args: args}))
			var got []string
			for line := range strings.Lines(macros.String()) {
				name := strings.Fields(line)[1]
				// Clang derives these two itself.
				derived := name == "__opencl_c_int64" || name == "__opencl_c_named_address_space_builtins" || ofExtension.MatchString(name)
				if !derived && (strings.HasPrefix(name, "cl_") || strings.HasPrefix(name, "__opencl_c_")) {
					got = append(got, name)
				}
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", args, diff)
			}
		}
	}
}
