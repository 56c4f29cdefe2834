package depfile

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/toolchains"
)

// ListedBy returns the files in a rule that a compiler wrote, when it ran in dir.
func ListedBy(compiler toolchains.Program, rule, dir string) (paths []string) {
	type kind struct{ isFile, isFolder bool }
	known := map[string]kind{}
	look := func(path string) (isFile, isFolder bool) {
		k, ok := known[path]
		if !ok {
			info, err := os.Stat(place.In(dir, path))
			k = kind{err == nil && !info.IsDir(), err == nil && info.IsDir()}
			known[path] = k
		}
		return k.isFile, k.isFolder
	}
	if compiler == toolchains.GLSLC {
		return barePrerequisites(rule, look)
	}
	for _, path := range Prerequisites(rule) {
		found := candidates("", path, look)
		if found == nil {
			found = []string{path}
		}
		paths = append(paths, found...)
	}
	return paths
}

// candidates returns the files below a folder that clang would list as rest. It writes a slash for
// each backslash, and only the disk can tell which it was.
func candidates(folder, rest string, look func(path string) (isFile, isFolder bool)) (paths []string) {
	if filepath.Separator == '\\' {
		return nil
	}
	for end := 0; end <= min(len(rest), longestName); end++ {
		if end < len(rest) && rest[end] != '/' {
			continue
		}
		path := folder + strings.ReplaceAll(rest[:end], "/", `\`)
		if end == len(rest) {
			if isFile, _ := look(path); isFile {
				paths = append(paths, path)
			}
		} else if _, isFolder := look(path + "/"); isFolder {
			paths = append(paths, candidates(path+"/", rest[end+1:], look)...)
		}
	}
	return paths
}

// Prerequisites returns the words of a rule that clang wrote, whose target has no colon in it.
func Prerequisites(rule string) []string {
	_, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(rule, "\n"), "\r"), ":")
	var paths []string
	var path []byte
	finish := func() {
		if len(path) > 0 {
			paths, path = append(paths, string(path)), nil
		}
	}
	for rest != "" {
		after := strings.TrimLeft(rest, `\`)
		backslashes := len(rest) - len(after)
		switch {
		case strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, "\\\r\n"):
			_, rest, _ = strings.Cut(rest, "\n")
		case backslashes%2 == 1 && strings.HasPrefix(after, " "):
			path, rest = append(append(path, rest[:backslashes/2]...), ' '), after[1:]
		case strings.HasPrefix(rest, `\#`), strings.HasPrefix(rest, "$$"):
			path, rest = append(path, rest[1]), rest[2:]
		case rest[0] == ' ':
			finish()
			rest = rest[1:]
		default:
			path, rest = append(path, rest[0]), rest[1:]
		}
	}
	finish()
	return paths
}

// AsClang returns the rule in which clang would list some files.
func AsClang(paths []string) string {
	escape := strings.NewReplacer(`\`, "/", " ", `\ `, "#", `\#`, "$", "$$")
	var text strings.Builder
	for _, path := range paths {
		text.WriteString(" " + escape.Replace(path))
	}
	return "headers:" + text.String() + "\n"
}

// Nodes returns the labels in a graph from clang's -dependency-dot.
func Nodes(graph string) (names []string) {
	for line := range strings.Lines(graph) {
		if _, label, isNode := strings.Cut(strings.TrimSuffix(line, "\"];\n"), ` label="`); isNode {
			var name []byte
			for i := 0; i < len(label); i++ {
				if label[i] == '\\' && i+1 < len(label) {
					i++
				}
				name = append(name, label[i])
			}
			names = append(names, string(name))
		}
	}
	return names
}
