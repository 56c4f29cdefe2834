package supplement

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// claimed returns the extensions and features that the built-in profile promises for the setup, less
// those that passes supply.
// The files are read here, since package toolchains imports this one.
func (w *workspace) claimed() []string {
	w.t.Helper()
	var catalog struct {
		Profile map[string]struct {
			Inherits   string
			Extensions []string
			Appended   []string `toml:"extensions-append"`
			Libraries  []struct {
				Name       string
				Extensions []string
			}
		}
	}
	for _, file := range []string{"common.toml", "amdgpu.toml", "nvptx.toml", "spirv.toml"} {
		if _, err := toml.DecodeFile(filepath.Join("../../toolchains/profiles", file), &catalog); err != nil {
			w.t.Fatal(err)
		}
	}
	profile := catalog.Profile[w.profile]
	for _, set := range profile.Libraries {
		if set.Name == w.set {
			claimed := set.Extensions
			for p := profile; p.Inherits != "" || p.Extensions != nil; p = catalog.Profile[p.Inherits] {
				claimed = slices.Concat(p.Extensions, p.Appended, claimed)
			}
			return slices.DeleteFunc(claimed, regexp.MustCompile(`subgroup_|bit_ops|dot_product|float_atomics|kernel_clock|amd_media`).MatchString)
		}
	}
	w.t.Fatalf("the profile %s has no libraries named %s", w.profile, w.set)
	return nil
}

// language returns clang's flags for a version of OpenCL C with all that is claimed, but for some features.
func (w *workspace) language(version string, without ...string) []string {
	claimed := slices.DeleteFunc(w.claimed(), func(name string) bool { return slices.Contains(without, name) })
	flags := []string{"-cl-std=CL" + version, "-Xclang", "-cl-ext=-all,+" + strings.Join(claimed, ",+")}
	for _, name := range claimed {
		// Older releases of clang know some of these only as macros.
		if version == "3.0" && strings.HasPrefix(name, "__opencl_c_") {
			flags = append(flags, "-D"+name)
		}
	}
	return flags
}

func (w *workspace) widestLanguage() []string { return w.language("3.0") }

func (w *workspace) languageWithoutGenericPointers() []string {
	return w.language("3.0", "__opencl_c_generic_address_space", "__opencl_c_pipes")
}
