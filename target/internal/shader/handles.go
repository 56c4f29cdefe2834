package shader

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// Handle returns the resource of a kernel's parameter and its type, if it is an image or a sampler, and else nil.
// It gets a binding from [Program.Arguments], which by then knows the facts that are wanted of it.
func (p *Program) Handle(m *ir.Module, kernel *ir.Function, i int) (*Resource, mangle.Base) {
	param := kernel.Params[i]
	base := mangle.Base(param.Attrs.Value(builtins.HandleAttribute))
	if base != "" && p.handles[param] == nil {
		a := describeHandle(base, sourceOf(kernel, i))
		p.handles[param] = &Resource{Argument: a, ReadOnly: a.Access == "read_only", module: m}
	}
	return p.handles[param], base
}

func describeHandle(base mangle.Base, source reflection.Source) *reflection.Argument {
	a := &reflection.Argument{Kind: reflection.Sampler, Place: reflection.Place{In: reflection.SamplerDescriptor}, Source: source}
	name := "sampler_t"
	a.AddressSpace = "private"
	if image, isImage := base.Image(); isImage {
		name, a.Access = builtins.ImageTypeName(image)
		a.Kind, a.AddressSpace = reflection.Image, "global"
		a.Place.In = xslices.Pick(image.Buffer, reflection.StorageTexelBuffer, reflection.StorageImage)
		if image.Access == mangle.ReadOnly {
			a.Place.In = xslices.Pick(image.Buffer, reflection.UniformTexelBuffer, reflection.SampledImage)
		}
	}
	a.Type = cmp.Or(a.Type, name)
	return a
}

// A Fact is what only the host knows of an image or a sampler.
type Fact int

// The facts. The first can only be a push constant.
const (
	SamplerMask Fact = iota
	ChannelOrder
	ChannelType
	factCount
)

func (f Fact) placeIn(a *reflection.Argument) *reflection.Place {
	return [...]*reflection.Place{SamplerMask: &a.SamplerMask, ChannelOrder: &a.ChannelOrder, ChannelType: &a.ChannelType}[f]
}

// Fact returns a private i32 that the kernel will fill before all else.
func (p *Program) Fact(r *Resource, f Fact) *ir.Global {
	if r.facts[f] == nil {
		r.facts[f] = addPrivate(r.module, "__tricc_fact_"+strconv.Itoa(len(r.module.Globals)), ir.I32)
	}
	return r.facts[f]
}

// sourceOf returns what clang has noted of a parameter.
func sourceOf(fn *ir.Function, i int) reflection.Source {
	noted := func(key string) string {
		if list := fn.Meta.Get("kernel_arg_" + key); list != nil && len(list.Elems) == len(fn.Params) {
			return list.Text(i)
		}
		return ""
	}
	param, qualifiers := fn.Params[i], noted("type_qual")
	name, _, _ := strings.Cut(param.Name, ".") // clang adds a suffix to what it passes in another type
	s := reflection.Source{
		Name: cmp.Or(noted("name"), name), Type: noted("type"), AddressSpace: "private",
		Const: strings.Contains(qualifiers, "const"), Restrict: strings.Contains(qualifiers, "restrict"), Volatile: strings.Contains(qualifiers, "volatile"),
	}
	if param.Typ.Kind == ir.PointerKind && copiedType(param) == nil {
		s.AddressSpace = cmp.Or(map[int]string{constantSpace: "constant", Workgroup: "local"}[param.Typ.Space], "global")
	}
	return s
}

// variableName returns one that no source has.
func variableName(fn *ir.Function, i int) string {
	return fn.Name + "." + cmp.Or(sourceOf(fn, i).Name, "arg") + "." + strconv.Itoa(i)
}
