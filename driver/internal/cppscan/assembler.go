package cppscan

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/place"
)

// AssemblerFolders returns those in which clang's assembler looks for a file, given clang's arguments.
func AssemblerFolders(args []string) (folders []string) {
	var own, passedOn []string
	for i, word := range args {
		if list, ok := strings.CutPrefix(word, "-Wa,"); ok {
			passedOn = append(passedOn, strings.Split(list, ",")...)
		} else if i > 0 && args[i-1] == "-Xassembler" {
			passedOn = append(passedOn, word)
		} else {
			own = append(own, word)
		}
	}
	words := slices.Concat(own, passedOn)
	for i, word := range words {
		if folder, ok := strings.CutPrefix(word, "-I"); ok && folder != "" {
			folders = append(folders, folder)
		} else if ok && i+1 < len(words) {
			folders = append(folders, words[i+1])
		}
	}
	return folders
}

// mayReadFile reports assembly with .include or .incbin, or with a directive that a macro puts together.
func mayReadFile(assembly []byte) bool {
	return ContainsAny(bytes.ToLower(assembly), ".inc", `.\`)
}

// ReadByAssembler returns the files that assembly reads with .include and .incbin, at any depth. Where a macro forms a name,
// the list is not exact: it then has each file that any word or string names.
func ReadByAssembler(assembly []byte, dir string, folders []string) (paths []string, isExact bool) {
	if !mayReadFile(assembly) {
		return nil, true
	}
	// A backslash starts a macro's parameter, or an escape. Under .altmacro a parameter needs none.
	directive := regexp.MustCompile(`(?im)\.(include|incbin)\b[^"\\\n]*(?:"([^"\\\n]*)"|"|\\)|^[ \t]*\.(?:\w*\\|altmacro)`)
	texts, seen, isExact := [][]byte{assembly}, map[string]bool{}, true
	add := func(name string, isText bool) {
		path := findAssembled(name, dir, folders)
		if path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
		if path != "" && isText && !seen[path] {
			text, _ := os.ReadFile(place.In(dir, path)) // the assembler reports a failure
			seen[path] = true
			if !bytes.Contains(text, []byte{0}) {
				texts = append(texts, text)
			}
		}
	}
	for i := 0; i < len(texts); i++ {
		for _, match := range directive.FindAllSubmatch(texts[i], -1) {
			isExact = isExact && match[2] != nil
			add(string(match[2]), !bytes.EqualFold(match[1], []byte("incbin")))
		}
	}
	if !isExact {
		word, tried := regexp.MustCompile(`"[^"\n]*"|[\w./+-]+`), map[string]bool{}
		for i := 0; i < len(texts); i++ {
			for _, match := range word.FindAll(texts[i], -1) {
				if name := strings.Trim(string(match), `"`); !tried[name] {
					tried[name] = true
					add(name, true)
				}
			}
		}
	}
	return paths, isExact
}

// findAssembled looks in the working folder first, and never beside the file that has the directive.
func findAssembled(name, dir string, folders []string) string {
	for _, folder := range slices.Concat([]string{""}, folders) {
		path := place.In(folder, name)
		if info, err := os.Stat(place.In(dir, path)); name != "" && err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}
