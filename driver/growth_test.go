//go:build unix

package driver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver"
)

// BenchmarkGrowthOfPlans plans commands with many words of one kind. In a word, # stands for its number.
func BenchmarkGrowthOfPlans(b *testing.B) {
	for _, c := range []struct{ name, options, word, file string }{
		{"sources", "-MD", "k#.cl", "k#.cl"},
		{"namesakes", "", "#/k.cl", "#/k.cl"},
		{"objects", "-c -MD -MJ db", "k#.cl", "k#.cl"},
		{"assembly", "-S -MD -mcpu=gfx90a", "k#.cl", "k#.cl"},
		{"targets", "--offload-arch=spirv64,gfx90a,sm_80", "k#.cl", "k#.cl"},
		{"libraries", "k.cl -Llib", "-l:#.ll", "lib/#.ll"},
		{"folders", "k.cl", "-I#", ""},
		{"macros", "k.cl", "-DM#", ""},
		{"shader-macros", "k.comp -std=450", "-DM#", ""},
		{"response-files", "k.cl", "@#", "#"},
	} {
		for _, n := range []int{400, 4000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				dir, words, files := b.TempDir(), strings.Fields(c.options), []string{"k.cl", "k.comp"}
				for i := range n {
					words = append(words, strings.ReplaceAll(c.word, "#", strconv.Itoa(i)))
					files = append(files, strings.ReplaceAll(c.file, "#", strconv.Itoa(i)))
				}
				for _, name := range slices.DeleteFunc(files, func(name string) bool { return name == "" }) {
					must(b, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
					must(b, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
				}
				d, err := driver.New(driver.Options{Dir: dir, Env: os.Environ(), Settings: driver.Settings{CacheDir: b.TempDir()}})
				must(b, err)
				planIt := func() {
					_, err := d.Plan(b.Context(), driver.Request{Args: words})
					must(b, err)
				}
				planIt() // which asks the tools for their versions
				b.ReportAllocs()
				for b.Loop() {
					planIt()
				}
			})
		}
	}
}
