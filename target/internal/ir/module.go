package ir

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/xslices"
)

// A Module is one translation unit.
type Module struct {
	SourceName string
	Triple     string
	Layout     *Layout
	Types      *Types
	Asm        []string  // lines of module-level assembly
	Globals    []*Global // variables and aliases
	Functions  []*Function
	Named      []NamedMetadata
}

// NewModule returns an empty module with opaque pointers and LLVM's default layout.
func NewModule() *Module { return &Module{Layout: defaultLayout(), Types: &Types{}} }

// A Symbol is what variables, aliases and functions have in common.
type Symbol struct {
	Name        string // empty for one that the text only numbers
	Typ         *Type  // of its address, which gives its address space
	Linkage     Linkage
	DSOLocal    bool
	Visibility  string // "hidden", "protected" or empty
	DLLStorage  string // "dllimport", "dllexport" or empty
	ThreadLocal string // the keyword with its model, or empty
	UnnamedAddr string // "unnamed_addr", "local_unnamed_addr" or empty
	Section     string
	Partition   string
	Comdat      *Comdat
	Align       int64 // 0 if not stated
	Attrs       Attrs
	Meta        Attachments
	place
}

// Type returns the type of the symbol's address.
func (s *Symbol) Type() *Type { return s.Typ }

// IsIntrinsic reports a name of LLVM's own, such as llvm.memcpy or the variable llvm.used.
func (s *Symbol) IsIntrinsic() bool { return strings.HasPrefix(s.Name, "llvm.") }

// A Comdat is a group of symbols that a linker keeps or drops together.
type Comdat struct {
	Name      string
	Selection string // "any", "nodeduplicate", ...
}

// A Global is a variable or an alias.
type Global struct {
	Symbol
	Elem                  *Type // of what it holds
	Init                  Value // nil in a declaration; for an alias, the address that it stands for
	Alias                 bool
	Constant              bool
	ExternallyInitialized bool
	Extra                 []string // other properties as text, such as no_sanitize_address
}

// Aliasee returns what an alias stands for, through any further aliases.
func (g *Global) Aliasee() Value {
	if next, ok := g.Init.(*Global); ok && next.Alias {
		return next.Aliasee()
	}
	return g.Init
}

// CallConv is the keyword of a calling convention. It is empty for the default, that of C.
type CallConv string

// The conventions of GPU targets.
const (
	SPIRKernel   CallConv = "spir_kernel"
	SPIRFunc     CallConv = "spir_func"
	AMDGPUKernel CallConv = "amdgpu_kernel"
	PTXKernel    CallConv = "ptx_kernel"
	PTXDevice    CallConv = "ptx_device"
)

// A Function is a definition or a declaration.
type Function struct {
	Symbol
	Sig         *Type
	Conv        CallConv
	ResultAttrs Attrs
	Params      []*Param // in a declaration too
	Blocks      []*Block // the entry first; none in a declaration
	annotated   bool     // as a kernel
}

// A Param is a parameter of a function.
type Param struct {
	Name  string
	Typ   *Type
	Attrs Attrs
	place
}

// Type returns the parameter's type.
func (p *Param) Type() *Type { return p.Typ }

// A Block is a basic block: phis, other instructions, and one terminator.
type Block struct {
	Name  string
	Insts []*Inst
	place
}

// Type returns [Label].
func (*Block) Type() *Type { return Label }

// AddGlobal declares an external variable.
func (m *Module) AddGlobal(name string, elem *Type, space int) *Global {
	g := &Global{Symbol: Symbol{Name: name, Typ: m.Types.PointerTo(elem, space), Linkage: External}, Elem: elem}
	m.Globals = append(m.Globals, g)
	return g
}

// AddFunction declares an external function.
func (m *Module) AddFunction(name string, sig *Type) *Function {
	f := &Function{Symbol: Symbol{Name: name, Typ: m.Types.PointerTo(sig, m.Layout.ProgramSpace), Linkage: External}, Sig: sig}
	f.Params = xslices.Map(sig.Fields, func(t *Type) *Param { return &Param{Typ: t} })
	m.Functions = append(m.Functions, f)
	return f
}

// Args returns the parameters as operands.
func (f *Function) Args() []Value { return xslices.Map(f.Params, func(p *Param) Value { return p }) }

// Forward gives a function a body that only calls another of the same type.
func (f *Function) Forward(to *Function) {
	call, ret := NewCall(to), &Inst{Op: OpRet, Typ: Void}
	for i, param := range f.Params {
		param.Name, param.Attrs = to.Params[i].Name, to.Params[i].Attrs
		call.Operands, call.Call.ArgAttrs = append(call.Operands, param), append(call.Call.ArgAttrs, param.Attrs)
	}
	if call.Typ != Void {
		ret.Operands = []Value{call}
	}
	f.ResultAttrs, f.Blocks = to.ResultAttrs, []*Block{{Insts: []*Inst{call, ret}}}
}

// Split moves the body of a kernel into a new function, which the kernel then calls.
func (m *Module) Split(kernel *Function, name string) *Function {
	twin := m.AddFunction(name, kernel.Sig)
	twin.Linkage, twin.Attrs = Internal, kernel.Attrs.Without("noinline", "optnone").With(Attr{Key: "alwaysinline"})
	twin.Params, kernel.Params, twin.Blocks = kernel.Params, twin.Params, kernel.Blocks
	kernel.Forward(twin)
	if subprogram := kernel.Meta.Get("dbg"); subprogram != nil {
		twin.Meta = Attachments{{Kind: "dbg", Node: subprogram}}
		kernel.Meta = slices.DeleteFunc(kernel.Meta, func(a Attachment) bool { return a.Kind == "dbg" })
	}
	return twin
}

// Symbols returns the variables, aliases and functions in the order in which they are printed.
func (m *Module) Symbols() []*Symbol {
	all := make([]*Symbol, 0, len(m.Globals)+len(m.Functions))
	for _, g := range m.Globals {
		all = append(all, &g.Symbol)
	}
	for _, f := range m.Functions {
		all = append(all, &f.Symbol)
	}
	return all
}
