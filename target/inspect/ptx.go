package inspect

import (
	"bytes"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ptxscan"
	"github.com/tricc/tricc/triples"
)

// A ptxReader follows https://docs.nvidia.com/cuda/parallel-thread-execution/.
type ptxReader struct {
	ptxscan.Scanner
	program  *Program
	symbols  map[string]*ptxSymbol
	declared []string
	entries  []*node // one for each kernel
	// constants is the size of their bank so far.
	constants size
	// addressed uses each function whose address is taken. For ptxas, whoever has one may call them all.
	addressed node
}

type ptxSymbol struct {
	node
	defined bool
}

// A ptxLinkage is the directive, if any, with which a declaration starts.
type ptxLinkage string

// IsPTX reports text that starts as PTX must.
func IsPTX(data []byte) bool {
	s := ptxscan.Scanner{Text: data}
	return string(s.Token()) == ".version"
}

// suppliedByCUDA reports whether the CUDA driver defines a function when it loads a program.
func suppliedByCUDA(name string) bool {
	return name == "vprintf" || name == "malloc" || name == "free" || name == "__assertfail"
}

func nvidiaTriple(pointerBits int) triples.Triple {
	t := triples.Triple{Arch: triples.NVPTX64, Vendor: triples.NVIDIA, OS: triples.CUDA}
	if pointerBits == 32 {
		t.Arch = triples.NVPTX
	}
	return t
}

func readPTX(data []byte) (*Program, error) {
	r, err := parsePTX(data)
	if err != nil {
		return nil, err
	}
	return r.program, nil
}

// parsePTX allows the NUL at the end that the CUDA driver wants.
func parsePTX(data []byte) (*ptxReader, error) {
	p := &Program{Format: target.PTX}
	r := &ptxReader{Scanner: ptxscan.Scanner{Text: bytes.TrimRight(data, "\x00")}, program: p, symbols: map[string]*ptxSymbol{}}
	for token := r.readHeader(); token != nil; token = r.Token() {
		r.readStatement(token)
	}
	if at := bytes.IndexByte(r.Text, 0); at >= 0 {
		r.Fail(at, "a NUL byte would end the program early")
	}
	if r.Err != nil {
		return nil, r.Err
	}
	for _, name := range r.declared {
		if s := r.symbols[name]; !s.defined && (!s.isFunction || !suppliedByCUDA(name)) {
			p.Undefined = append(p.Undefined, name)
		}
	}
	for i, entry := range r.entries {
		p.Kernels[i].setMemory(entry)
	}
	return r, nil
}

// readHeader returns the token that follows it.
func (r *ptxReader) readHeader() []byte {
	p := r.program
	if string(r.Token()) != ".version" || p.Version.UnmarshalText(r.Token()) != nil {
		r.Fail(r.Start, ".version has no number")
	}
	if string(r.Token()) != ".target" {
		r.Fail(r.Start, "no .target follows .version")
	}
	isOpenCL := false
	token := []byte(",")
	for ; string(token) == ","; token = r.Token() {
		switch name := r.Token(); {
		case bytes.HasPrefix(name, []byte("sm_")), bytes.HasPrefix(name, []byte("compute_")):
			p.Processor = string(name)
		case string(name) == "texmode_independent":
			isOpenCL = true
		}
	}
	if p.Processor == "" {
		r.Fail(r.Start, ".target names no processor")
	}
	p.PointerBits = 32
	if string(token) == ".address_size" {
		if p.PointerBits = int(ptxNumber(r.Token())); p.PointerBits != 32 && p.PointerBits != 64 {
			r.Fail(r.Start, ".address_size is neither 32 nor 64")
		}
		token = r.Token()
	}
	p.Triple = nvidiaTriple(p.PointerBits)
	if isOpenCL {
		p.Triple.OS = triples.NVCL
	}
	return token
}

// readStatement reads the top-level statement that starts with token.
func (r *ptxReader) readStatement(token []byte) {
	start := r.Start
	var linkage ptxLinkage
	switch string(token) {
	case ".extern", ".visible", ".weak", ".common":
		linkage, token = ptxLinkage(token), r.Token()
	}
	switch string(token) {
	case "":
		r.Fail(start, "the text ends inside this declaration")
	case ".target", ".address_size", ".file", ".loc":
		// These have no closing mark; their operands fall to the default case.
	case "{", "}", "(", ")":
		r.Fail(r.Start, "unexpected %s", token)
	case ".pragma":
		r.SkipStatement()
	case ".section":
		r.Token()
		if string(r.Token()) != "{" {
			r.Fail(start, "this section has no contents")
		}
		r.SkipNested('{', '}')
	case ".alias":
		alias := r.symbol(string(r.Token()))
		r.Token()
		alias.use(&r.symbol(string(r.Token())).node)
		alias.defined = true
		r.SkipStatement()
	case ".entry", ".func":
		r.readFunction(linkage, string(token) == ".entry")
	default:
		if token[0] == '.' {
			r.readVariables(token, func(v ptxVariable) { r.addVariable(linkage, v) })
		}
	}
}

func (r *ptxReader) symbol(name string) *ptxSymbol {
	s := r.symbols[name]
	if s == nil {
		s = &ptxSymbol{}
		r.symbols[name], r.declared = s, append(r.declared, name)
	}
	return s
}

// takeAddress notes a function's, and reports false for any other symbol or none.
func (r *ptxReader) takeAddress(s *ptxSymbol) bool {
	if s == nil || !s.isFunction {
		return false
	}
	r.addressed.use(&s.node)
	return true
}

func (r *ptxReader) define(linkage ptxLinkage, name string) {
	r.symbol(name).defined = true
	if linkage != "" {
		r.program.Exports = append(r.program.Exports, Export{Name: name, Weak: linkage != ".visible"})
	}
}

func (r *ptxReader) addVariable(linkage ptxLinkage, v ptxVariable) {
	if linkage == ".extern" && v.space == ".shared" && v.unsized {
		return // it is sized at launch
	}
	if s := r.symbol(v.name); v.space == ".shared" {
		s.local, s.shared = v.size(), []ptxPlacement{{r.Pos, v.shape()}}
	}
	if v.hasFunction {
		r.symbol(v.name).use(&r.addressed)
	}
	if linkage == ".extern" {
		return
	}
	r.define(linkage, v.name)
	if v.space == ".const" {
		r.constants = r.constants.followedBy(v.shape())
	}
}

// readFunction reads what follows .entry or .func.
func (r *ptxReader) readFunction(linkage ptxLinkage, isKernel bool) {
	k, hasBody := r.readSignature()
	if r.Err != nil {
		return
	}
	s := r.symbol(k.Name)
	// Code names a kernel only to launch it, which takes none of its own memory.
	s.isFunction = !isKernel
	if !hasBody {
		return
	}
	r.define(linkage, k.Name)
	if !isKernel {
		r.readBody(&s.node)
		r.program.Functions = append(r.program.Functions, k.Function)
		return
	}
	entry := &node{isFunction: true}
	r.readBody(entry)
	k.ArgumentBlockSize = layOut(k.Arguments, target.NVPTX).optional()
	r.program.Kernels, r.entries = append(r.program.Kernels, k), append(r.entries, entry)
}

func (r *ptxReader) readSignature() (k Kernel, hasBody bool) {
	start, names := r.Start, 0
	k.Arguments = []Argument{}
	for token := r.Token(); token != nil; token = r.Token() {
		switch string(token) {
		case "(":
			if names == 0 { // the result, or an attribute
				r.SkipNested('(', ')')
			} else {
				k.Arguments = r.readParameters(k.Name)
			}
		case ".pragma": // its semicolon does not end the function
			r.SkipStatement()
		case ".reqntid":
			k.RequiredWorkGroupSize = r.readDimensions()
		case ".maxntid":
			k.MaxWorkGroupSize = workItems(r.readDimensions())
		case "}", ")":
			r.Fail(r.Start, "unexpected %s", token)
		case "{", ";":
			if names != 1 {
				r.Fail(r.Start, "a function must have one name")
			}
			return k, token[0] == '{'
		default:
			if ptxscan.IsName(token) {
				k.Name, names = string(token), names+1
			}
		}
	}
	r.Fail(start, "the text ends inside this declaration")
	return k, false
}

func (r *ptxReader) readDimensions() [3]int {
	var numbers []int64
	for {
		numbers = append(numbers, ptxNumber(r.Token()).orZero())
		if before := r.Pos; string(r.Token()) != "," {
			if r.Err == nil {
				r.Pos = before
			}
			return padded(numbers)
		}
	}
}
