package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/triples"
)

type irReader struct {
	*ir.Module
	program *Program
	facts   target.Target
	nodes   map[ir.Value]*node
	// annotations are what NVIDIA's metadata says of functions, where newer releases have attributes.
	annotations map[*ir.Function]map[string]int64
}

func readIR(data []byte) (*Program, error) {
	text := strings.TrimPrefix(string(data), "\uFEFF")
	if !ir.Is(text) {
		return nil, ErrFormat
	}
	m, err := ir.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the LLVM IR: %w", err)
	}
	r := irReader{Module: m, annotations: m.Annotations()}
	if r.program, r.facts, err = newLLVMProgram(target.IR, m.Triple); err != nil {
		return nil, err
	}
	r.readTarget()
	r.buildGraph()
	r.readSymbols()
	return r.program, nil
}

func (r *irReader) readTarget() {
	for _, flag := range r.Metadata(ir.ModuleFlags) {
		if len(flag.Elems) != 3 || r.program.Triple.OS != triples.AMDHSA {
			continue
		}
		// Older releases start the name with "amdgpu", and newer ones with "amdhsa".
		if name, _ := flag.Elems[1].(ir.MetaString); strings.HasSuffix(string(name), "_code_object_version") {
			hundreds, _ := ir.IntValue(flag.Elems[2])
			r.program.CodeObjectVersion = int(hundreds / 100)
		}
	}
	var processors []string
	for _, f := range r.Functions {
		if id := targetID(f.Attrs.Value("target-cpu"), f.Attrs.Value("target-features")); id != "" && len(f.Blocks) > 0 {
			processors = append(processors, id)
		}
	}
	ties := xslices.Map(r.Metadata(tiesName), func(node *ir.Node) Tie { return tieOf(node.Strings()) })
	r.program.setScope(ties, processors)
}

func targetID(processor, features string) string {
	if processor == "" {
		return ""
	}
	setting := func(feature string) target.Setting {
		switch {
		case hasFeature(features, "+"+feature):
			return target.On
		case hasFeature(features, "-"+feature):
			return target.Off
		}
		return target.Any
	}
	return target.Target{Processor: target.Processor{Name: processor}, SRAMECC: setting("sramecc"), XNACK: setting("xnack")}.TargetID()
}

func hasFeature(features, signed string) bool {
	return strings.Contains(","+features+",", ","+signed+",")
}

func (r *irReader) readSymbols() {
	p := r.program
	add := func(s *ir.Symbol, hasBody bool, kind SymbolKind, typ string) {
		defined := hasBody && s.Linkage != ir.AvailableExternally
		p.addSymbol(bitcode.Symbol{Name: s.Name, Defined: defined, Local: s.Linkage.IsLocal(), Weak: s.Linkage.IsWeak()}, kind, typ)
	}
	for _, g := range r.Globals {
		sizedAtLaunch := r.isLocal(g) && g.Elem.Kind == ir.ArrayKind && g.Elem.Len == 0
		if f, isFunction := g.Init.(*ir.Function); isFunction && g.Alias {
			add(&g.Symbol, true, FunctionSymbol, r.signature(f))
		} else if g.Elem.Kind == ir.FuncKind {
			add(&g.Symbol, true, FunctionSymbol, "")
		} else if !sizedAtLaunch {
			add(&g.Symbol, g.Init != nil, VariableSymbol, variableType(spaceOf(g.Typ.Space, r.facts.Spaces), r.typeName(g.Elem)))
		}
	}
	for _, f := range r.Functions {
		add(&f.Symbol, len(f.Blocks) > 0, FunctionSymbol, r.signature(f))
		switch {
		case len(f.Blocks) == 0:
		case f.IsKernel():
			p.Kernels = append(p.Kernels, *r.kernel(f))
		default:
			p.Functions = append(p.Functions, Function{Name: f.Name, Arguments: r.arguments(f)})
		}
	}
	slices.SortStableFunc(p.SpecConstants, func(a, b SpecConstant) int { return cmp.Compare(a.ID, b.ID) })
}

func (r *irReader) isLocal(g *ir.Global) bool {
	return !g.Alias && spaceOf(g.Typ.Space, r.facts.Spaces) == Local
}

// shapeOf does not fall back on LLVM's default layout, which is that of no GPU.
func (r *irReader) shapeOf(t *ir.Type) shape {
	if r.Layout.String() == "" || t.Opaque || t.Kind == ir.TargetKind {
		return noShape()
	}
	return shape{sizeOf(uint64(r.Layout.Size(t))), size(r.Layout.Align(t))}
}

// buildGraph makes a node of each symbol. As it sees every call, it also finds the specialisation constants.
func (r *irReader) buildGraph() {
	r.nodes = map[ir.Value]*node{}
	for _, g := range r.Globals {
		r.nodes[g] = &node{}
		if r.isLocal(g) {
			r.nodes[g].local = r.shapeOf(g.Elem).size
		}
	}
	for _, f := range r.Functions {
		r.nodes[f] = &node{isFunction: true}
	}
	for _, g := range r.Globals {
		r.addUses(r.nodes[g], g.Init)
		if g.Alias {
			_, r.nodes[g].isFunction = g.Init.(*ir.Function)
		}
	}
	for _, f := range r.Functions {
		for i, block := range f.Blocks {
			for _, in := range block.Insts {
				r.readInst(r.nodes[f], in, i == 0)
			}
		}
	}
}

func (r *irReader) readInst(n *node, in *ir.Inst, inEntryBlock bool) {
	r.addUses(n, in.Operands...)
	switch in.Op {
	case ir.OpAlloca:
		count, isFixed := int64(1), true
		if len(in.Operands) > 0 {
			count, isFixed = ir.IntValue(in.Operands[0])
		}
		n.frame = n.frame.plus(r.shapeOf(in.Elem).size.times(sizeOf(uint64(count))))
		n.grows = n.grows || !isFixed || !inEntryBlock
	case ir.OpCall:
		switch callee := in.Operands[0].(type) {
		case *ir.Inst, *ir.Param:
			n.callsIndirectly = true
		case *ir.Function:
			if builtins.DeclaresSpecConstant(callee.Name) {
				r.readSpecConstant(in.Args())
			}
		}
	}
}

func (r *irReader) addUses(n *node, values ...ir.Value) {
	for _, value := range values {
		switch v := value.(type) {
		case *ir.Global, *ir.Function:
			n.use(r.nodes[v])
		case *ir.Const:
			r.addUses(n, v.Parts()...)
		}
	}
}

func (r *irReader) readSpecConstant(args []ir.Value) {
	if len(args) != 2 {
		return
	}
	id, hasID := ir.IntValue(args[0])
	initial, _ := args[1].(*ir.Const)
	if !hasID || initial == nil || initial.Kind != ir.ConstInt && initial.Kind != ir.ConstFloat {
		return
	}
	format := initial.Typ.Format(true)
	name := format.String()
	if initial.Typ == ir.I1 {
		format, name = numeric.Bool(), "bool"
	}
	if format.Valid() && initial.Typ != ir.BFloat {
		r.program.SpecConstants = append(r.program.SpecConstants, SpecConstant{ID: uint32(id), Type: name, Default: format.Text(initial.Bits)})
	}
}
