package toolchains

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/libs/survey"
	"github.com/tricc/tricc/target"
)

// An sdk describes the headers that a vendor ships for its own language.
type sdk struct {
	language target.Format
	family   target.Family
	// option names the only prefix to search, and prefix returns its value.
	option string
	prefix func(Settings) string
	// layouts are patterns for the folder below a prefix, which must have all of files.
	layouts, files []string
	// library is the device library that the headers call.
	library string
}

func sdks() []sdk {
	return []sdk{
		{
			target.CUDA, target.NVPTX, "--cuda-path=", func(s Settings) string { return s.CUDAPath },
			[]string{"include", "targets/*/include"}, []string{"cuda_runtime.h", "crt/host_defines.h"}, "libdevice",
		},
		{
			target.HIP, target.AMDGPU, "--rocm-path=", func(s Settings) string { return s.ROCmPath },
			[]string{"include"}, []string{"hip/hip_runtime.h", "hip/hip_version.h"}, "rocm-device-libs",
		},
	}
}

// SDKHeaderFolders returns the folders with the vendor's own headers for CUDA or HIP, or why the
// build cannot have them.
func (t *Toolchain) SDKHeaderFolders(language target.Format) ([]string, error) {
	for _, kit := range sdks() {
		if kit.language == language && kit.family == t.Target.Family {
			return t.findSDK(kit)
		}
	}
	return nil, fmt.Errorf("no SDK has headers for %s on %s", language, t.Target)
}

func (t *Toolchain) findSDK(kit sdk) ([]string, error) {
	prefixes := t.Prefixes
	if pinned := kit.prefix(t.settings); pinned != "" {
		prefixes = []string{pinned}
	}
	folder := kit.folderIn(prefixes, t.machine.Survey)
	if folder == "" {
		return nil, fmt.Errorf("found no %s under %s; install the SDK, or name its prefix with %s",
			strings.Join(kit.files, " with "), strings.Join(prefixes, ", "), kit.option)
	}
	if !t.settings.NoLibraries && !slices.ContainsFunc(t.Libraries.Files, func(f libs.File) bool { return f.Library == kit.library }) {
		return nil, fmt.Errorf("the headers in %s need %s, which this build lacks; `tricc libs` shows why", folder, kit.library)
	}
	// From CUDA 13, the C++ libraries have a folder of their own.
	return t.machine.existing([]string{folder, filepath.Join(folder, "cccl")}), nil
}

func (kit sdk) folderIn(prefixes []string, s *survey.Survey) string {
	for _, prefix := range prefixes {
		for _, layout := range kit.layouts {
			for _, folder := range s.Glob(prefix, layout) {
				lacks := func(file string) bool { _, err := s.Stat(filepath.Join(folder, file)); return err != nil }
				if !slices.ContainsFunc(kit.files, lacks) {
					return folder
				}
			}
		}
	}
	return ""
}

// HeaderFolders lists the folders that the compiler may search for headers without being told to.
func (t *Toolchain) HeaderFolders() []string {
	c := t.Compiler
	// Clang 19 looks in the second.
	return []string{filepath.Join(c.ResourceDir, "include"), filepath.Join(c.InstalledDir, "..", "include", t.Target.Triple.String())}
}

// HostArgs have clang find the host's own headers.
func (t *Toolchain) HostArgs() []string {
	if t.machine.Sysroot == "" {
		return t.BaseArgs()
	}
	return append(t.BaseArgs(), "--sysroot="+t.machine.Sysroot)
}

// HostHeaderFolders lists the folders that the compiler searches for CUDA and HIP without being told to.
func (t *Toolchain) HostHeaderFolders(ctx context.Context) ([]string, error) {
	// Clang takes the C++ library of the newest GCC, and a remembered answer must not outlast that.
	var releases []string
	for _, prefix := range []string{filepath.Dir(t.Compiler.InstalledDir), t.machine.system("/usr")} {
		releases = append(releases, t.machine.Survey.Glob(prefix, "lib/gcc/*/*")...)
		releases = append(releases, t.machine.Survey.Glob(prefix, "include/c++/*")...)
	}
	answer, err := t.machine.Ask(ctx, t.Compiler.Path, append(t.HostArgs(), "-DGCC="+strings.Join(releases, ":"), "-x", "c++", "-fsyntax-only", "-v", os.DevNull)...)
	if err != nil {
		return nil, fmt.Errorf("%s cannot list the host's headers: %w", t.Compiler, err)
	}
	folders := []string{filepath.Join(t.Compiler.ResourceDir, "include", "cuda_wrappers")}
	before, list, _ := strings.Cut(answer, "#include <...> search starts here:\n")
	list, _, _ = strings.Cut(list, "End of search list.")
	for line := range strings.Lines(list) {
		folders = append(folders, strings.TrimSpace(line))
	}
	// These would be searched, once they exist.
	for line := range strings.Lines(before) {
		if folder, ok := strings.CutPrefix(line, "ignoring nonexistent directory "); ok {
			folders = append(folders, strings.Trim(folder, "\"\r\n"))
		}
	}
	return folders, nil
}
