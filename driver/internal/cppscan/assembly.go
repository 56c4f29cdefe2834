package cppscan

import (
	"bytes"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
)

// ErrAssemblesFile is for a job whose input [AssemblesFile].
var ErrAssemblesFile = errors.New("assembly reads a file with .incbin or .include, or has macros that could")

// AssemblesFile reports assembly, or IR or bitcode with inline assembly, that may read a file. There, unlike in a source,
// the preprocessor's macros have been expanded and strings joined.
func AssemblesFile(path string, data []byte) bool {
	var pieces [][]byte
	switch target.FormatOf(path) {
	case target.Assembly, target.AssemblyWithCPP:
		return mayReadFile(data)
	case target.IR:
		pieces = assemblyIn(data)
	case target.Bitcode:
		texts, err := bitcode.InlineAssembly(data)
		if err != nil {
			return len(data) > 0 // an empty file is what a pass leaves when it declines
		}
		for _, text := range texts {
			pieces = append(pieces, []byte(text))
		}
	}
	// A file's name is a string. The directive before it can be put together by the assembler's macros,
	// which last for the whole module, or from the variants and operands of one template.
	hasString, hasMacro := false, false
	for _, piece := range pieces {
		piece = bytes.ToLower(piece)
		quotes := ContainsAny(piece, `"`, `\22`)
		if ContainsAny(piece, ".incbin", ".include") || quotes && joinsWords(piece) {
			return true
		}
		hasString, hasMacro = hasString || quotes, hasMacro || ContainsAny(piece, ".macro", ".irp", ".rep")
	}
	return hasString && hasMacro
}

// assemblyIn returns the strings that follow the keyword asm, with their escapes.
func assemblyIn(ir []byte) (pieces [][]byte) {
	for line := range LinesWith(ir, "asm") {
		parts := bytes.Split(line, []byte{'"'})
		for i := 1; i < len(parts); i += 2 {
			if slices.Contains(wordsIn(parts[i-1]), "asm") {
				pieces = append(pieces, parts[i])
			}
		}
	}
	return pieces
}

// joinsWords reports a template in which a variant or an operand may become part of a directive's name.
func joinsWords(template []byte) bool {
	for before, after := range occurrences(template, "$") {
		if endsName(before) || bytes.HasSuffix(before, []byte(".")) || ContainsAny(after[:min(len(after), 1)], "(", "{") {
			return true
		}
	}
	return false
}

// AssembledFiles returns the paths that IR's inline assembly spells out after .incbin or .include.
func AssembledFiles(ir []byte) (paths []string) {
	directive := regexp.MustCompile(`(?i)\.(?:incbin|include)(?: |\\09)*\\22(.*?)\\22`)
	for _, piece := range assemblyIn(ir) {
		for _, match := range directive.FindAllSubmatch(piece, -1) {
			// IR escapes a byte as a URL does, but with a backslash.
			path, _ := url.PathUnescape(strings.NewReplacer("%", "%25", `\`, "%").Replace(string(match[1])))
			paths = append(paths, path)
		}
	}
	return paths
}
