package codeobject

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tricc/tricc/triples"
)

// NeedsOf returns what assembly says of itself. It passes over conditional parts and macros, which only the assembler can judge.
func NeedsOf(assembly string) (n Needs) {
	depth := 0
	for line := range strings.Lines(assembly) {
		line = strings.TrimSpace(line)
		if rest, isDirective := strings.CutPrefix(line, "#"); isDirective {
			line = "." + strings.TrimSpace(rest)
		}
		if !strings.HasPrefix(line, ".") {
			continue
		}
		words := append(strings.Fields(line), "")
		operand, _, _ := strings.Cut(words[1], ";")
		switch directive := words[0]; {
		case strings.HasPrefix(directive, ".if"), directive == ".macro":
			depth++
		case directive == ".endif", directive == ".endm", directive == ".endmacro":
			depth--
		case depth > 0:
		case directive == ".amdgcn_target" && n.Processor == "":
			// The environment, though empty, has its place: "amdgcn-amd-amdhsa--gfx9-generic:xnack+".
			if parts := strings.SplitN(strings.Trim(operand, `"`), "-", 5); len(parts) == 5 {
				n.Triple, _ = triples.Parse(strings.Join(parts[:3], "-"))
				n.Processor = parts[4]
			}
		case directive == ".amdhsa_code_object_version":
			n.Version, _ = strconv.Atoi(operand)
		case directive == ".amdhsa_wavefront_size32":
			n.WaveSize = max(n.WaveSize, map[string]int{"0": 64, "1": 32}[operand])
		}
	}
	// Before LLVM 18 only the metadata tells.
	if n.Version == 0 {
		if match := regexp.MustCompile(`amdhsa\.version:[\s\[-]*1[\s,-]+([12])\b`).FindStringSubmatch(assembly); match != nil {
			n.Version = map[string]int{"1": 4, "2": 5}[match[1]]
		}
	}
	return n
}
