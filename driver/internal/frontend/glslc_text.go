package frontend

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/place"
)

// Decode returns text as UTF-8 without a byte-order mark, for a tool that reads nothing else.
func Decode(data []byte) (text []byte, isMarked bool) {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these replace what is not valid
	return text, !bytes.Equal(text, data)
}

// withoutMark has a shader that starts with a byte-order mark go through a pipe.
func withoutMark(b *pipeline.Builder, f pipeline.File) pipeline.File {
	text, isMarked := Decode(f.Text)
	if !isMarked {
		return f
	}
	f.Text, f.Data = text, text
	if f.IsNamed {
		f.Data = withName(withHeadersOf(b, text, f.Path), f.Path)
	}
	return f
}

// withHeadersOf respells each #include "name", so that from a pipe it finds what it would from path.
// Glslc looks for a pipe's headers in the working folder.
func withHeadersOf(b *pipeline.Builder, text []byte, path string) []byte {
	beside, _ := filepath.Split(path)
	include := regexp.MustCompile(`(#\s*include\s*)"([^"\n]+)"`)
	return include.ReplaceAllFunc(text, func(line []byte) []byte {
		parts := include.FindSubmatch(line)
		directive, name := parts[1], string(parts[2])
		if filepath.IsAbs(name) {
			return line
		}
		if _, err := b.Survey.Stat(place.In(b.Plan.Dir, beside+name)); err != nil {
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
