package depfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/toolchains"
)

// ListedBy returns the files in a rule that a compiler wrote, when it ran in dir.
func ListedBy(compiler toolchains.Program, rule, dir string) (paths []string) {
	look := (&prober{dir: dir, known: map[string]kind{}, asked: map[string]int{}, plain: map[string]bool{}}).look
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

// A Memo spares those who read one rule in turn the looks at the disk. It keeps only the last, and a nil one nothing.
type Memo struct{ last atomic.Pointer[listing] }

type listing struct {
	compiler  toolchains.Program
	rule, dir string
	paths     []string
}

// ListedBy is the function of that name.
func (m *Memo) ListedBy(compiler toolchains.Program, rule, dir string) []string {
	if m == nil {
		return ListedBy(compiler, rule, dir)
	}
	l := m.last.Load()
	if l == nil || l.compiler != compiler || l.rule != rule || l.dir != dir {
		l = &listing{compiler, rule, dir, ListedBy(compiler, rule, dir)}
		m.last.Store(l)
	}
	return slices.Clone(l.paths)
}

type kind struct{ isFile, isFolder bool }

// A prober tells what paths lead to.
type prober struct {
	dir   string
	known map[string]kind
	// asked counts the names with a backslash that were looked for in each folder, and plain has those that have none.
	asked map[string]int
	plain map[string]bool
}

func (p *prober) look(path string) (isFile, isFolder bool) {
	k, ok := p.known[path]
	if !ok && !p.isRuledOut(path) {
		info, err := os.Stat(place.In(p.dir, path))
		k = kind{err == nil && !info.IsDir(), err == nil && info.IsDir()}
		p.known[path] = k
	}
	return k.isFile, k.isFolder
}

// isRuledOut lists a folder that is often asked for names with a backslash, as /usr is by each of the system's headers.
func (p *prober) isRuledOut(path string) bool {
	const often, largest = 24, 32 << 10
	folder, name := filepath.Split(strings.TrimSuffix(path, "/"))
	if !strings.Contains(name, `\`) {
		return false
	}
	if p.asked[folder]++; p.asked[folder] == often {
		if file, err := os.Open(place.In(p.dir, folder+".")); err == nil {
			defer file.Close()
			if info, err := file.Stat(); err == nil && info.Size() <= largest {
				names, err := file.Readdirnames(0)
				p.plain[folder] = err == nil && !strings.Contains(strings.Join(names, ""), `\`)
			}
		}
	}
	return p.plain[folder]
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
