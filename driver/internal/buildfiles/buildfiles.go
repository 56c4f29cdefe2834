// Package buildfiles holds tricc's rules for make and its package for CMake, and finds them a
// place on disk. An installation copies the folder share to PREFIX/share/tricc.
package buildfiles

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/store"
)

//go:embed share
var share embed.FS

// The names that [Find] takes.
const (
	makeRules    = "tricc.mk"
	cmakePackage = "cmake"
)

// A file has a name within the folder share.
type file struct{ name, text string }

// Has reports whether [Find] knows a name.
func Has(name string) bool { return name == makeRules || name == cmakePackage }

// Find returns the path of the rules for make, or of the folder for CMake. It prefers those
// installed with program, and otherwise writes a copy under cacheDir that runs program.
// With no program, they run the tricc on PATH.
func Find(name, program, cacheDir string) (string, error) {
	files, err := read()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(filepath.Dir(program), "..", "share", "tricc")
	// Files from another release may use options that this one lacks.
	if program == "" || !holds(folder, files) {
		if folder, err = unpack(tiedTo(program, files), cacheDir); err != nil {
			return "", fmt.Errorf("cannot write %s to the cache: %w; set TRICC_CACHE_DIR to a folder that you can write to", name, err)
		}
	}
	path := filepath.Join(folder, name)
	if name == makeRules {
		// The path is for an include line, which ends a name at a blank and expands wildcards.
		return depfile.ForInclude(filepath.ToSlash(path)), nil
	}
	return path, nil
}

// Headers returns a folder under cacheDir with a copy of the shipped headers, for an editor to read.
func Headers(cacheDir string) (string, error) {
	shipped, err := headers.Files()
	if err != nil {
		return "", err
	}
	var files []file
	for _, header := range shipped {
		files = append(files, file{header.Name, string(header.Data)})
	}
	return unpack(files, cacheDir)
}

func read() ([]file, error) {
	var files []file
	err := fs.WalkDir(share, "share", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := share.ReadFile(path)
		files = append(files, file{strings.TrimPrefix(path, "share/"), string(data)})
		return err
	})
	return files, err
}

// tiedTo adds a line that names the program, to the files that look for it.
func tiedTo(program string, files []file) []file {
	if program == "" {
		return files
	}
	program = filepath.ToSlash(program)
	tied := make([]file, len(files))
	for i, f := range files {
		switch f.name {
		case makeRules:
			f.text = "define tricc.program\n" + shellWordForMake(program) + "\nendef\n" + f.text
		case cmakePackage + "/TriccProgram.cmake":
			f.text = "set(_tricc_program [==[" + program + "]==])\n" + f.text
		}
		tied[i] = f
	}
	return tied
}

func shellWordForMake(word string) string {
	if strings.ContainsAny(word, " \t\"#$&'()*;<>?[\\]`{|}") {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.ReplaceAll(word, "$", "$$")
}

// unpack names the folder after its content, so that no build sees its rules change under it.
func unpack(files []file, cacheDir string) (string, error) {
	if cacheDir == "" {
		return "", errors.New("there is none")
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", files))
	folder, err := filepath.Abs(filepath.Join(cacheDir, "share", fmt.Sprintf("%x", digest[:8])))
	for _, f := range files {
		if err == nil && !f.isIn(folder) {
			err = f.writeIn(store.Store{Dir: cacheDir}, folder)
		}
	}
	return folder, err
}

func holds(folder string, files []file) bool {
	for _, f := range files {
		if !f.isIn(folder) {
			return false
		}
	}
	return true
}

func (f file) isIn(folder string) bool {
	data, err := os.ReadFile(filepath.Join(folder, f.name))
	return err == nil && string(data) == f.text
}

// writeIn shows readers all of the file or none. Writers that race write the same bytes.
func (f file) writeIn(cache store.Store, folder string) error {
	// Windows refuses to replace a file that is being read, but then it is there already.
	if err := cache.WriteFile(filepath.Join(folder, f.name), []byte(f.text)); err != nil && !f.isIn(folder) {
		return err
	}
	return nil
}
