package planner

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/target"
)

// checkVersion refuses a source for which glslc's own messages would hide the cause.
func (in Input) checkVersion(flags []string) error {
	hasVersion := slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-std=") })
	if in.Format == target.GLSL && !hasVersion && !regexp.MustCompile(`#\s*version\b`).Match(in.shaderText) {
		return fmt.Errorf("%s has no #version; start it with #version 450, or pass -std=450", in.Name)
	}
	return nil
}

// withoutMark has a shader that starts with a byte-order mark, which glslc cannot read, go through a pipe.
func (in Input) withoutMark(dir string) Input {
	text, isMarked := decodeMarked(in.shaderText)
	if !isMarked {
		return in
	}
	if in.shaderText = text; in.isFile {
		text = withName(withHeadersOf(text, in.Path, dir), in.Path)
	}
	in.Data = text
	return in
}

// decodeMarked returns UTF-8 without a mark.
func decodeMarked(data []byte) (text []byte, isMarked bool) {
	const mark = '\uFEFF'
	for _, order := range [...]binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && order.Uint16(data) == mark {
			units := make([]uint16, len(data)/2)
			for i := range units {
				units[i] = order.Uint16(data[2*i:])
			}
			data = []byte(string(utf16.Decode(units)))
		}
	}
	return bytes.CutPrefix(data, []byte(string(mark)))
}

// withHeadersOf respells each #include "name", so that from a pipe it finds what it would from path.
// Glslc looks for a pipe's headers in the working folder.
func withHeadersOf(text []byte, path, dir string) []byte {
	beside, _ := filepath.Split(path)
	include := regexp.MustCompile(`(#\s*include\s*)"([^"\n]+)"`)
	return include.ReplaceAllFunc(text, func(line []byte) []byte {
		parts := include.FindSubmatch(line)
		directive, name := parts[1], string(parts[2])
		if filepath.IsAbs(name) {
			return line
		}
		if _, err := os.Stat(place.In(dir, beside+name)); err != nil {
			return fmt.Appendf(nil, "%s<%s>", directive, name)
		}
		return fmt.Appendf(nil, `%s"%s"`, directive, beside+name)
	})
}

// withName makes messages name path. Nothing may come before GLSL's #version.
func withName(text []byte, path string) []byte {
	head := regexp.MustCompile(`(?ms)\A.*?^[ \t]*#[ \t]*version\b[^\n]*\n`).Find(text)
	return fmt.Appendf(nil, "%s#line %d %q\n%s", head, bytes.Count(head, []byte("\n"))+1, path, text[len(head):])
}
