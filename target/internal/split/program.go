package split

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ptx"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A program is a module, with what is known of how its symbols depend on each other.
type program struct {
	*ir.Module
	graph     ir.SymbolGraph
	functions map[*ir.Symbol]*ir.Function
	variables map[*ir.Symbol]*ir.Global
	weights   map[*ir.Function]int
	recursive map[*ir.Function]bool
	// lists are llvm.used and llvm.compiler.used.
	lists []*ir.Global
	// roots are the kernels, and the variables that must stay though no kernel reaches them, in the order of their keys.
	roots []*ir.Symbol
	// places counts the kernels from 1, in the module's order.
	places map[*ir.Symbol]int
	ties   map[*ir.Symbol]tie
}

// A tie keeps together all kernels that reach any symbol which has it. It is a symbol, or one of the constants.
type tie struct {
	symbol *ir.Symbol
	reason string
}

const (
	// One kernel may store a function's address for another, whose registers, stack and local memory must allow for that function.
	functionPointers = "function pointers"
	// ROCm's library keeps its heap in a variable of its own, of which each part would link a copy.
	heap, heapPrefix = "the heap", "__ockl_dm_"
)

// localSpace is that of a work-group's memory, for AMD and NVIDIA. No two kernels share a variable there.
const localSpace = 3

func newProgram(m *ir.Module) *program {
	return &program{Module: m, weights: map[*ir.Function]int{}, recursive: map[*ir.Function]bool{}}
}

// reach returns some symbols and all that they lead to, in an order that depends on nothing else.
func (p *program) reach(roots ...*ir.Symbol) []*ir.Symbol {
	return xslices.Reach(func(s *ir.Symbol) []*ir.Symbol { return p.graph[s] }, roots...)
}

// analyse finds the roots and the ties, and reports whether the module can be divided.
func (p *program) analyse() bool {
	if len(p.Asm) > 0 || p.Metadata("llvm.dbg.cu") != nil {
		return false
	}
	p.graph, p.ties = p.SymbolGraph(), map[*ir.Symbol]tie{}
	p.functions, p.variables = map[*ir.Symbol]*ir.Function{}, map[*ir.Symbol]*ir.Global{}
	for _, f := range p.Functions {
		p.functions[&f.Symbol] = f
	}
	for _, g := range p.Globals {
		p.variables[&g.Symbol] = g
	}
	if !p.hasPlainMetadata() || !p.analyseVariables() || !p.analyseFunctions() {
		return false
	}
	for s, named := range p.graph { // each function is otherwise walked for every call, for each kernel that reaches it
		p.graph[s] = withoutRepeats(named)
	}
	p.findRoots()
	return !slices.ContainsFunc(p.roots, func(root *ir.Symbol) bool { return root.Name == "" })
}

func withoutRepeats(symbols []*ir.Symbol) []*ir.Symbol {
	met := map[*ir.Symbol]bool{}
	return slices.DeleteFunc(symbols, func(s *ir.Symbol) bool {
		isRepeat := met[s]
		met[s] = true
		return isRepeat
	})
}

// hasPlainMetadata reports that only annotations name symbols, so that a part can take those of its own.
func (p *program) hasPlainMetadata() bool {
	annotated := 0
	for _, node := range p.Metadata(ir.NVVMAnnotations) {
		if subjectOf(node) != nil {
			annotated++
		}
	}
	return annotated == len(p.graph[nil])
}

// subjectOf returns the symbol that an annotation is about, or nil.
func subjectOf(annotation *ir.Node) *ir.Symbol {
	if len(annotation.Elems) == 0 {
		return nil
	}
	return symbolOf(annotation.Elems[0])
}

// symbolOf returns the symbol that a value is, through any casts, or nil.
func symbolOf(v ir.Value) *ir.Symbol {
	switch v := v.(type) {
	case *ir.Global:
		return &v.Symbol
	case *ir.Function:
		return &v.Symbol
	case *ir.Const:
		if v.Expr != nil && v.Expr.Op.IsCast() {
			return symbolOf(v.Expr.Operands[0])
		}
	}
	return nil
}

func (p *program) analyseVariables() bool {
	for _, g := range p.Globals {
		switch {
		case g.Name == "llvm.used", g.Name == "llvm.compiler.used":
			list, _ := g.Init.(*ir.Const)
			isOdd := func(v ir.Value) bool {
				f := p.functions[symbolOf(v)]
				return symbolOf(v) == nil || f != nil && !f.IsKernel()
			}
			if list == nil || slices.ContainsFunc(list.Elems, isOdd) {
				return false
			}
			p.lists = append(p.lists, g)
		case g.IsIntrinsic(), g.Alias, strings.HasSuffix(g.Name, ptx.Definition): // whose users name another symbol
			return false
		case p.sharingOf(g) == tied:
			p.ties[&g.Symbol] = tie{symbol: &g.Symbol}
		}
	}
	return true
}

// A sharing is how a variable serves kernels of several parts.
type sharing int

const (
	// Each part has one of its own.
	copied sharing = iota
	// Each defines it, and so can fold its values, and the link keeps one.
	merged
	// It does not: its users are in one part.
	tied
)

// isLiteral reports a constant, such as a string, of which neither the name nor the address matters.
func isLiteral(g *ir.Global) bool {
	return g.Constant && g.Linkage.IsLocal() && g.UnnamedAddr == "unnamed_addr" && !g.ExternallyInitialized
}

func (p *program) sharingOf(g *ir.Global) sharing {
	// Copies cost room in the artifact, and definitions time.
	const mostCopied, mostMerged = 256, 16 << 10
	value, _ := g.Init.(*ir.Const)
	switch {
	case g.Init == nil, g.Typ.Space == localSpace, g.IsIntrinsic():
		return copied
	case value == nil, len(p.graph[&g.Symbol]) > 0, g.Section != "", g.ThreadLocal != "", g.Linkage == ir.Common, g.Linkage == ir.AvailableExternally:
		return tied
	case g.Linkage.IsLocal() && (!g.Constant || g.ExternallyInitialized):
		return tied
	case isLiteral(g) && p.Layout.Size(g.Elem) <= mostCopied:
		return copied
	case g.Name == "" && !isLiteral(g), p.Layout.Size(g.Elem) > mostMerged && value.Kind != ir.ConstZero && value.Kind != ir.ConstUndef:
		return tied
	}
	return merged
}

func (p *program) analyseFunctions() bool {
	// addresses counts the uses of each symbol other than as a callee.
	addresses := map[*ir.Symbol]int{}
	for user, named := range p.graph {
		if user != nil && !user.IsIntrinsic() {
			for _, s := range named {
				addresses[s]++
			}
		}
	}
	if slices.ContainsFunc(p.Kernels(), func(f *ir.Function) bool { return addresses[&f.Symbol] > 0 }) {
		return false
	}
	for _, f := range p.Functions {
		switch {
		case f.Blocks == nil && strings.HasPrefix(f.Name, heapPrefix):
			p.ties[&f.Symbol] = tie{reason: heap}
		case f.Blocks == nil, f.IsKernel():
		case !f.Linkage.IsLocal():
			return false
		case p.staysApart(f):
			p.ties[&f.Symbol] = tie{symbol: &f.Symbol}
		}
	}
	assembly := map[string]bool{}
	for f, in := range p.Instructions() {
		if in.Op == ir.OpOpaque {
			return false
		}
		if in.Call == nil {
			continue
		}
		switch callee := in.Operands[0].(type) {
		case *ir.Function:
			addresses[&callee.Symbol]--
		case *ir.Asm:
			assembly[callee.Text] = true
		default:
			p.ties[&f.Symbol] = tie{reason: functionPointers}
		}
	}
	for _, f := range p.Functions {
		if addresses[&f.Symbol] > 0 {
			p.ties[&f.Symbol] = tie{reason: functionPointers}
		}
	}
	return p.isSelfContained(assembly)
}

// staysApart reports a function that the optimiser may not inline, and of which each part would then have a copy.
func (p *program) staysApart(f *ir.Function) bool {
	const trifling, largestInlined = 40, 700
	weight := p.weigh(f)
	if f.Attrs.Has("noinline") || p.recursive[f] {
		return weight > trifling
	}
	return weight > largestInlined && !f.Attrs.Has("alwaysinline")
}

// isSelfContained reports inline assembly that names no symbol, and defines nothing for other functions.
func (p *program) isSelfContained(assembly map[string]bool) bool {
	words := map[string]bool{}
	for text := range assembly {
		for statement := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("\n;{}", c) }) {
			statement = strings.TrimSpace(statement)
			if strings.HasPrefix(statement, ".") && !strings.HasPrefix(statement, ".reg") && !strings.HasPrefix(statement, ".pragma") || strings.Contains(statement, "=") {
				return false
			}
			for word := range strings.FieldsFuncSeq(statement, func(c rune) bool { return strings.ContainsRune(" \t,()[]@+-:", c) }) {
				words[word] = true
			}
		}
	}
	return !slices.ContainsFunc(p.Symbols(), func(s *ir.Symbol) bool { return words[s.Name] })
}

func (p *program) findRoots() {
	p.places = map[*ir.Symbol]int{}
	for i, kernel := range p.Kernels() {
		p.roots, p.places[&kernel.Symbol] = append(p.roots, &kernel.Symbol), i+1
	}
	isReached := p.graph.Reach(p.roots)
	for _, g := range p.Globals {
		if isReached[&g.Symbol] == nil && !g.IsIntrinsic() && g.Init != nil && (!g.Linkage.IsLocal() || g.ExternallyInitialized || p.isListed(g)) {
			p.roots = append(p.roots, &g.Symbol)
		}
	}
	keys := map[*ir.Symbol]key{}
	for _, root := range p.roots {
		keys[root] = keyOf(root)
	}
	slices.SortFunc(p.roots, func(a, b *ir.Symbol) int { return keys[a].compare(keys[b]) })
}

func (p *program) isListed(g *ir.Global) bool {
	return slices.ContainsFunc(p.lists, func(list *ir.Global) bool { return slices.Contains(p.graph[&list.Symbol], &g.Symbol) })
}
