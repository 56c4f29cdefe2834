package ptx

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ptxscan"
	"github.com/tricc/tricc/triples"
)

// A part is one of the modules that [Join] takes.
type part struct {
	version triples.Version
	// banner is before the version's number, and header after it.
	banner, header string
	// assembly is the source's own at file scope, which is not looked into.
	assembly string
	items    [layers][]*item
	symbols  map[string]*symbol
	// files are the operands of .file, by their numbers. Those are replaced by numbers for the whole.
	files [][2]string

	fileNumbers map[string]string
	isRenamed   bool
	// written counts the items of each layer that the result has, or has no need of.
	written [layers]int
}

// A layer is a kind of item. Each may name those of the layers before it, and those before it in its own.
type layer int

const (
	prototypes layer = iota
	variables
	functions
	// directives are all else, and name nothing.
	directives
	layers
)

// An item is a declaration or a definition at a module's scope, with the comments before it.
type item struct {
	text   string
	part   *part
	layer  layer
	index  int
	symbol *symbol
	// linkage is its directive, or "". space is the state space of a variable.
	linkage, space string
	// alignment is the number after a variable's .align.
	alignment ptxscan.Span
	hasValue  bool
}

func readPart(text string) (*part, error) {
	const opening, closing = "// Start of file scope inline assembly\n", "// End of file scope inline assembly\n"
	p := &part{symbols: map[string]*symbol{}}
	if start, end := strings.Index(text, opening), strings.LastIndex(text, closing); 0 <= start && start < end {
		end += len(closing)
		p.assembly, text = "\n"+text[start:end], text[:start]+text[end:]
	}
	s := scannerOf(text)
	if string(s.Token()) != ".version" {
		return nil, errors.New("it does not start with .version")
	}
	major, minor, _ := strings.Cut(string(s.Token()), ".")
	p.version.Major, _ = strconv.Atoi(major)
	p.version.Minor, _ = strconv.Atoi(minor)
	p.banner = text[:s.Start]

	for done := s.Pos; s.Err == nil; done = s.Pos {
		switch first := string(s.Token()); first {
		case "":
			return p, s.Err
		case ".target", ".address_size":
			s.SkipLine()
			p.header += strings.TrimSuffix("\n"+text[s.Start:s.Pos], "\n")
		case ".file":
			number := string(s.Token())
			start := s.Pos
			s.SkipLine()
			p.files = append(p.files, [2]string{number, strings.TrimSpace(text[start:s.Pos])})
		case ".section":
			if s.Token() == nil || string(s.Token()) != "{" || string(s.Token()) != "}" {
				return nil, errors.New("it has debug information, whose sections refer to each other by offsets")
			}
			p.add(&item{text: text[done:s.Pos], layer: directives}, "")
		default:
			p.readItem(s, text, done, first)
		}
	}
	return nil, s.Err
}

// readItem takes the rest of one that starts at an offset, and whose first token has been read.
func (p *part) readItem(s *ptxscan.Scanner, text string, start int, token string) {
	it, name := &item{layer: variables}, ""
scan:
	for ; token != ";"; token = string(s.Token()) {
		switch token {
		case "":
			s.Fail(start, "the text ends inside this statement")
			return
		case ".visible", ".weak", ".common", ".extern":
			it.linkage = token
		case ".global", ".const", ".shared", ".local":
			it.space = token
		case ".func", ".entry":
			it.layer = prototypes
		case ".alias":
			it.layer = functions
		case ".pragma":
			it.layer = directives
		case ".align":
			s.Token()
			it.alignment = ptxscan.Span{Start: s.Start - start, End: s.Pos - start}
		case "(":
			s.SkipNested('(', ')')
		case "=":
			it.hasValue = true
			s.SkipStatement()
			break scan
		case "{":
			it.layer = functions
			s.SkipNested('{', '}')
			break scan
		default:
			if name == "" && ptxscan.IsName([]byte(token)) {
				name = token
			}
		}
	}
	it.text = text[start:s.Pos]
	if name == "" && it.layer != directives {
		s.Fail(start, "this statement declares nothing")
	}
	p.add(it, name)
}

func (p *part) add(it *item, name string) {
	it.part, it.index = p, len(p.items[it.layer])
	p.items[it.layer] = append(p.items[it.layer], it)
	if it.layer == directives {
		return
	}
	if p.symbols[name] == nil {
		p.symbols[name] = &symbol{name: name}
	}
	it.symbol = p.symbols[name]
	it.symbol.isPublic = it.symbol.isPublic || it.linkage != ""
	if it.layer == prototypes || it.linkage == ".extern" {
		it.symbol.declaration = it
	} else {
		it.symbol.definition = it
	}
}
