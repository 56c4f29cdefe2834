package reproducer

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/toolchains"
)

const (
	// rootMark stands for the unpacked [mirror] in a word. No real word has this byte.
	rootMark = "\x00"
	stdin    = "stdin"
	overlay  = "overlay.json"
)

// script returns the shell script that runs the command.
func (a *Archive) script(words []string) string {
	b := a.build
	var text strings.Builder
	fmt.Fprintf(&text, `#!/bin/sh
# Repeats a build by tricc %s; versions.txt lists its tools. Arguments are added to the command.
set -e
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P)
root=$here/%s
case ${TRICC:=tricc} in /*) ;; */*) TRICC=$PWD/$TRICC ;; esac

# The settings are the build's, and not this machine's.
export XDG_CONFIG_HOME="$here" TRICC_TRUSTED="$here" TRICC_TARGET=%s TRICC_PROCESSOR=%s
unset LIBRARY_PATH
`, b.Version, mirror, quote(b.DefaultTarget), quote(b.DefaultProcessor))
	// These two are all else in the environment that can change an output.
	for _, name := range [...]string{"SOURCE_DATE_EPOCH", "GOPACKAGE"} {
		if value := environ.Get(b.Env, name); value != "" {
			fmt.Fprintf(&text, "export %s=%s\n", name, quote(value))
		}
	}
	if b.Roots != nil {
		fmt.Fprintf(&text, "[ -n \"$TRICC_ROOTS\" ] || export TRICC_ROOTS=%s\n", quote(strings.Join(b.Roots, ":")))
	}
	if compiler, ok := a.onlyCompiler(); ok {
		fmt.Fprintf(&text, "for clang in %s clang-%d; do\n", quote(compiler.Path), compiler.Major)
		text.WriteString("\tif [ -z \"$TRICC_CLANG\" ] && command -v \"$clang\" >/dev/null; then export TRICC_CLANG=\"$clang\"; fi\ndone\n")
	}

	fmt.Fprintf(&text, "\ncd %s\nexec \"$TRICC\" -ffile-prefix-map=\"$root\"=", quote(rootMark+rooted(b.Dir)))
	for _, word := range words {
		text.WriteString(" " + quote(word))
	}
	text.WriteString(` "$@"`)
	if _, ok := a.tree[stdin]; ok {
		text.WriteString(` <"$here"/` + stdin)
	}
	return text.String() + "\n"
}

func quote(word string) string {
	parts := strings.Split(word, rootMark)
	for i, part := range parts {
		if part != "" || len(parts) == 1 {
			parts[i] = args.Quote([]string{part})
		}
	}
	return strings.Join(parts, `"$root"`)
}

// onlyCompiler returns the compiler, if all targets have the same.
func (a *Archive) onlyCompiler() (compiler toolchains.Compiler, ok bool) {
	for _, t := range a.build.Targets {
		if t.Tools == nil || t.IsShader || ok && t.Tools.Compiler.Path != compiler.Path {
			return compiler, false
		}
		compiler, ok = t.Tools.Compiler, true
	}
	return compiler, ok
}

// addOverlay also serves headers at their old absolute paths, since an #include may spell one.
func (a *Archive) addOverlay(paths []string) (options []string) {
	if paths == nil {
		return nil
	}
	vfs := headers.VFS{Relative: true, Fallthrough: true}
	for _, path := range paths {
		vfs.Roots = append(vfs.Roots, headers.VFSEntry{Type: "file", Name: path, Path: "." + rooted(path)})
	}
	text, _ := json.Marshal(vfs)
	a.tree[mirror+"/"+overlay] = entry{0o644, append(text, '\n')}
	return []string{"-ivfsoverlay", rootMark + "/" + overlay}
}

// versions lists what the archive does not hold: tricc, the tools and the device libraries.
func (a *Archive) versions() string {
	lines := []string{fmt.Sprintf("tricc %s (%s, %s/%s)", a.build.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)}
	if program, err := os.Executable(); err == nil {
		lines[0] += " " + program
	}
	add := func(line string) {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if a.build.Plan != nil {
		for _, job := range a.build.Plan.Jobs {
			if job.Tool.Path != "" {
				add(job.Tool.String() + " " + job.Tool.Path)
			}
		}
	}
	for _, t := range a.build.Targets {
		if t.Tools == nil {
			continue
		}
		if !t.IsShader {
			add(t.Tools.Compiler.String() + " " + t.Tools.Compiler.Path)
		}
		lines = append(lines, fmt.Sprintf("\n%s, profile %s", t.Tools.Target, t.Tools.Profile.Name))
		for _, file := range t.Tools.Libraries.Files {
			// A library has no version of its own to go by.
			if data, err := os.ReadFile(file.Path); err == nil && file.Linked {
				lines = append(lines, fmt.Sprintf("  %s %s sha256:%x", file.Library, filepath.Clean(file.Path), sha256.Sum256(data)))
			}
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
