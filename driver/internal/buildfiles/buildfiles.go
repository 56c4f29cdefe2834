// Package buildfiles holds tricc's files for make, CMake and Meson, and finds them a place
// on disk. An installation copies the folder share to PREFIX/share/tricc.
package buildfiles

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
)

//go:embed share
var share embed.FS

// The names that [Find] takes.
const (
	makeRules      = "tricc.mk"
	cmakePackage   = "cmake"
	cmakeToolchain = "toolchain.cmake"
)

// Has reports whether [Find] knows a name.
func Has(name string) bool {
	return name == makeRules || name == cmakePackage || name == cmakeToolchain
}

// Find returns the path of the rules for make, or of CMake's package or toolchain file. It prefers those
// installed with program, and otherwise writes a copy under cacheDir that runs program.
// With no program, they run the tricc on PATH.
func Find(name, program, cacheDir string) (string, error) {
	files, err := headers.AppendTree(nil, share, "share")
	if err != nil {
		return "", err
	}
	folder := filepath.Join(filepath.Dir(program), "..", "share", "tricc")
	// Files from another release may use options that this one lacks.
	if program == "" || !holds(folder, files...) {
		if program != "" {
			tie(files, filepath.ToSlash(program))
		}
		if folder, err = unpack(files, cacheDir); err != nil {
			return "", cannotWrite(name, err)
		}
	}
	switch name {
	case makeRules:
		// The path is for an include line, which ends a name at a blank and expands wildcards.
		return depfile.ForInclude(filepath.ToSlash(filepath.Join(folder, name))), nil
	case cmakeToolchain:
		return filepath.Join(folder, "toolchain", name), nil
	}
	return filepath.Join(folder, name), nil
}

func cannotWrite(name string, cause error) error {
	return fmt.Errorf("cannot write %s to the cache: %w; set TRICC_CACHE_DIR to a folder that you can write to", name, cause)
}

// Headers returns a folder under cacheDir with a copy of the shipped headers, for an editor to read.
func Headers(cacheDir string) (string, error) {
	files, err := headers.Files()
	if err != nil {
		return "", err
	}
	return unpack(files, cacheDir)
}

// tie adds a line that names the program, to the files that look for it.
func tie(files []headers.File, program string) {
	lines := map[string]string{
		makeRules:                            "define tricc.program\n" + shellWordForMake(program) + "\nendef\n",
		cmakePackage + "/TriccProgram.cmake": "set(_tricc_program [==[" + program + "]==])\n",
	}
	for i, f := range files {
		files[i].Data = append([]byte(lines[f.Name]), f.Data...)
	}
}

func shellWordForMake(word string) string {
	if strings.ContainsAny(word, " \t\"#$&'()*;<>?[\\]`{|}") {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.ReplaceAll(word, "$", "$$")
}

// unpack names the folder after its content, so that no build sees its rules change under it.
func unpack(files []headers.File, cacheDir string) (string, error) {
	if cacheDir == "" {
		return "", errors.New("there is none")
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", files))
	folder, err := filepath.Abs(filepath.Join(cacheDir, "share", fmt.Sprintf("%x", digest[:8])))
	for _, f := range files {
		if err != nil || holds(folder, f) {
			continue
		}
		// Writers that race write the same bytes. Windows refuses to replace a file that is being read,
		// but then it is there already.
		if failure := (store.Store{Dir: cacheDir}).WriteFile(filepath.Join(folder, f.Name), f.Data); failure != nil && !holds(folder, f) {
			err = failure
		}
	}
	return folder, err
}

func holds(folder string, files ...headers.File) bool {
	return xslices.All(files, func(f headers.File) bool {
		data, err := os.ReadFile(filepath.Join(folder, f.Name))
		return err == nil && bytes.Equal(data, f.Data)
	})
}
