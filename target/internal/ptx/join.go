package ptx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ptxscan"
)

// These mark the names of a module's local variables in its parts. The result has the names back, as a host may ask for them.
const (
	// Merged starts that of a constant which has linkage only so that the parts can share it.
	Merged = "__tricc_merged_"
	// Own ends that of a variable which only one part has.
	Own = "$own"
)

// A symbol is what one part says of a name at a module's scope.
type symbol struct {
	name                    string
	isPublic                bool
	declaration, definition *item
	// joined is what it is in the result. isBusy is set while that is being found.
	joined *joined
	isBusy bool
}

// A joined is a function or a variable of the result, which the symbols of several parts may stand for.
type joined struct {
	name                    string
	declaration, definition *item
	alignment               int
}

type joiner struct {
	// public are by name. private are by name and contents, so that each part's copy of a function or table is kept once.
	public, private map[string]*joined
	// taken has the names of the result, and mentioned those of all parts.
	taken, mentioned map[string]bool
	text             strings.Builder
}

// Join makes one module of those that LLVM has generated from the parts of one. The kernels come in the given order.
//
// Of a name with linkage, the first definition is kept. Any other is its part's own, and is renamed if another part has
// something else by that name. Labels need no care, as each function is a scope.
func Join(texts, kernels []string) (string, error) {
	j := &joiner{public: map[string]*joined{}, private: map[string]*joined{}, taken: map[string]bool{}, mentioned: map[string]bool{}}
	var parts []*part
	size := 0
	for i, text := range texts {
		p, err := readPart(text)
		if err == nil && i > 0 && p.header != parts[0].header {
			err = errors.New("it is for another target than the first")
		}
		if err != nil {
			return "", fmt.Errorf("cannot join the PTX of part %d: %w", i+1, err)
		}
		parts, size = append(parts, p), size+len(text)
		for name, s := range p.symbols {
			j.mentioned[name], j.taken[name] = true, j.taken[name] || s.isPublic
		}
	}
	if parts == nil {
		return "", errors.New("there is no PTX to join")
	}
	files := numberFiles(parts)
	for _, p := range parts {
		for _, it := range slices.Concat(p.items[:directives]...) {
			j.resolve(it.symbol, p)
		}
	}

	j.text.Grow(size)
	newest := slices.MaxFunc(parts, func(a, b *part) int { return a.version.Compare(b.version) })
	j.text.WriteString(newest.banner + newest.version.String() + newest.header + "\n")
	seen := map[string]bool{}
	once := func(text string) {
		if trimmed := strings.TrimSpace(text); !seen[trimmed] {
			seen[trimmed] = true
			j.text.WriteString(text)
		}
	}
	for _, p := range parts {
		once(p.assembly)
	}
	for l := range directives {
		for _, name := range kernels {
			if k := j.public[name]; l == functions && k != nil && k.definition != nil {
				j.writeUpTo(k.definition)
			}
		}
		for _, p := range parts {
			if items := p.items[l]; items != nil {
				j.writeUpTo(items[len(items)-1])
			}
		}
	}
	for _, p := range parts {
		for _, it := range p.items[directives] {
			once(it.text)
		}
	}
	j.text.WriteString("\n" + files)
	return j.text.String(), nil
}

// numberFiles returns one table of the sources that .loc refers to.
func numberFiles(parts []*part) (table string) {
	numbers := map[string]string{}
	for _, p := range parts {
		p.fileNumbers = map[string]string{}
		for _, file := range p.files {
			own, name := file[0], file[1]
			if numbers[name] == "" {
				numbers[name] = strconv.Itoa(1 + len(numbers))
				table += "\t.file\t" + numbers[name] + " " + name + "\n"
			}
			p.fileNumbers[own], p.isRenamed = numbers[name], p.isRenamed || own != numbers[name]
		}
	}
	return table
}

// resolve returns what a symbol is in the result, or nil if that depends on itself.
func (j *joiner) resolve(s *symbol, p *part) *joined {
	if s.joined != nil || s.isBusy {
		return s.joined
	}
	table, key := j.public, s.name
	if !s.isPublic {
		s.isBusy = true
		table, key = j.private, j.contentsOf(s, p)
	}
	if table[key] == nil || key == "" {
		name := s.name
		if plain := strings.TrimSuffix(strings.TrimPrefix(name, Merged), Own); !j.mentioned[plain] && !j.taken[plain] {
			name = plain
		}
		for n := 1; !s.isPublic && (j.taken[name] || n > 1 && j.mentioned[name]); n++ {
			name = s.name + "$" + strconv.Itoa(n)
		}
		table[key], j.taken[name] = &joined{name: name}, true
	}
	s.joined, p.isRenamed = table[key], p.isRenamed || table[key].name != s.name

	to := s.joined
	if to.definition == nil && s.definition != nil {
		to.definition, to.declaration = s.definition, cmp.Or(s.declaration, to.declaration)
	}
	to.declaration = cmp.Or(to.declaration, s.declaration)
	// The optimiser may have raised it for one part's sake.
	it := cmp.Or(s.definition, s.declaration)
	alignment, _ := strconv.Atoi(it.text[it.alignment.Start:it.alignment.End])
	to.alignment = max(to.alignment, alignment)
	return to
}

// contentsOf returns a text that is the same for two private symbols only if one will do for both, or "" if no other will.
func (j *joiner) contentsOf(s *symbol, p *part) string {
	it := s.definition
	// Tables and strings have values. Memory without one is written, and a name that LLVM made up does not tell whose it is.
	if it == nil || it.space == ".global" && (!it.hasValue || strings.HasPrefix(s.name, "__unnamed")) {
		return ""
	}
	var key []byte
	labels := map[string]int{}
	for scanner, previous := scannerOf(it.text), ""; scanner.Token() != nil; previous = it.text[scanner.Start:scanner.Pos] {
		token := it.text[scanner.Start:scanner.Pos]
		switch other := p.symbols[token]; {
		case it.layer == variables && scanner.Start == it.alignment.Start:
			continue
		case previous == ".loc":
			token = p.fileNumbers[token]
		case other != nil && other != s:
			to := j.resolve(other, p)
			if to == nil {
				return ""
			}
			token = to.name
		case other == nil && (strings.HasPrefix(token, "$L") || strings.HasPrefix(token, "__local_depot") || strings.HasPrefix(token, "prototype_")):
			// LLVM numbers these through the module.
			labels[token] = cmp.Or(labels[token], 1+len(labels))
			token = "#" + strconv.Itoa(labels[token])
		}
		key = append(append(key, token...), ' ')
	}
	return string(key)
}

// writeUpTo writes an item after those before it in its part's layer, which it may need.
func (j *joiner) writeUpTo(last *item) {
	for p, l := last.part, last.layer; p.written[l] <= last.index; {
		it := p.items[l][p.written[l]]
		p.written[l]++
		to := it.symbol.joined
		kept := cmp.Or(to.definition, to.declaration)
		if l == prototypes {
			kept = to.declaration
		}
		if kept != it {
			j.writeUpTo(kept)
			continue
		}
		text := it.text
		if at := it.alignment; at.End > 0 {
			text = text[:at.Start] + strconv.Itoa(to.alignment) + text[at.End:]
		}
		if p.isRenamed {
			text = p.rename(text, l)
		}
		if it.linkage == ".extern" && to.definition != nil {
			text = strings.Replace(text, ".extern", to.definition.linkage, 1)
		}
		if it.linkage != "" && strings.HasPrefix(it.symbol.name, Merged) {
			text = strings.Replace(text, it.linkage+" ", "", 1)
		}
		j.text.WriteString(text)
	}
}

// rename gives an item's text the result's names and numbers of files. A label or a register that hides a symbol changes with it.
func (p *part) rename(text string, l layer) string {
	// A symbol may have the name of an instruction.
	var opcodes []ptxscan.Span
	for s := scannerOf(text); l == functions && s.Token() != nil; {
		if text[s.Start] == '{' {
			for statement := range s.Body() {
				opcodes = append(opcodes, statement.Opcode)
			}
		}
	}
	e := editor{text: text}
	for s, previous := scannerOf(text), ""; s.Token() != nil; previous = text[s.Start:s.Pos] {
		for len(opcodes) > 0 && opcodes[0].End <= s.Start {
			opcodes = opcodes[1:]
		}
		switch token := text[s.Start:s.Pos]; {
		case previous == ".loc":
			e.replace(s.Start, s.Pos, cmp.Or(p.fileNumbers[token], token))
		case p.symbols[token] != nil && (len(opcodes) == 0 || s.Start < opcodes[0].Start):
			e.replace(s.Start, s.Pos, p.symbols[token].joined.name)
		}
	}
	return e.String()
}
