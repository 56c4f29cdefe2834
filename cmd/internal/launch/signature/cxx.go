package signature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples/nearest"
)

func nameOf(k inspect.Kernel) string { return demangle.Filter(k.Name, demangle.NoParams) }

// answersTo lets a name leave out the parameters, the arguments of a template, and any outer namespaces.
func answersTo(k inspect.Kernel, name string) bool {
	unspaced := strings.NewReplacer("unsigned int", "unsigned", " ", "").Replace
	whole := strings.TrimPrefix(demangle.Filter(k.Name), "void ")
	return slices.ContainsFunc([]string{whole, nameOf(k), demangle.Filter(k.Name, demangle.NoParams, demangle.NoTemplateParams)}, func(form string) bool {
		return strings.HasSuffix("::"+unspaced(form), "::"+unspaced(name))
	})
}

// copiesVariable reports a kernel that tricc has added.
func copiesVariable(k inspect.Kernel) bool {
	return strings.HasPrefix(k.Name, target.SetterPrefix) || strings.HasPrefix(k.Name, target.GetterPrefix)
}

func find(kernels []inspect.Kernel, name string) (inspect.Kernel, error) {
	those := func(is func(inspect.Kernel) bool) []inspect.Kernel {
		return slices.DeleteFunc(slices.Clone(kernels), func(k inspect.Kernel) bool { return !is(k) })
	}
	matches := those(func(k inspect.Kernel) bool { return name == "" && !copiesVariable(k) || k.Name == name })
	if len(matches) == 0 {
		matches = those(func(k inspect.Kernel) bool { return nameOf(k) == name })
	}
	if len(matches) == 0 {
		matches = those(func(k inspect.Kernel) bool { return answersTo(k, name) })
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(kernels) == 0:
		return inspect.Kernel{}, errors.New("it has no kernel; name the file that has one beside it")
	case len(matches) == 0:
		names := distinctNames(kernels)
		return inspect.Kernel{}, fmt.Errorf("there is no kernel %q, only %s%s", name, strings.Join(names, ", "), nearest.Hint(name, names))
	}
	return inspect.Kernel{}, fmt.Errorf("choose one of these with --kernel: %s", strings.Join(distinctNames(matches), ", "))
}

// distinctNames adds the parameters to those that are overloaded.
func distinctNames(kernels []inspect.Kernel) (names []string) {
	uses := map[string]int{}
	for _, k := range kernels {
		uses[nameOf(k)]++
	}
	for _, k := range kernels {
		if uses[nameOf(k)] > 1 {
			names = append(names, strings.TrimPrefix(demangle.Filter(k.Name), "void "))
		} else {
			names = append(names, nameOf(k))
		}
	}
	return names
}

// parameterTypes returns those that a mangled name has.
func parameterTypes(symbol string) (types []string) {
	tree, _ := demangle.ToAST(symbol)
	if typed, ok := tree.(*demangle.Typed); ok {
		if function, ok := typed.Type.(*demangle.FunctionType); ok {
			for _, parameter := range function.Args {
				types = append(types, demangle.ASTToString(parameter))
			}
		}
	}
	return types
}

// toOpenCL respells C++'s scalars, and CUDA's and HIP's vectors.
var (
	toOpenCL  = strings.NewReplacer("unsigned ", "u", "signed ", "", "long long", "long", "longlong", "long", "bool", "uchar", "__half", "half", "_Float16", "half")
	hipVector = regexp.MustCompile(`^HIP_vector_type<(.*), (\d)u>$`)
	qualifier = regexp.MustCompile(` (const|volatile|restrict|AS\d)\b`)
)

func (p *Parameter) declareInCXX(declared string) {
	name, isPointer := strings.CutSuffix(qualifier.ReplaceAllString(declared, ""), "*")
	p.Type = declared
	p.Element, _ = layout.OpenCL(toOpenCL.Replace(hipVector.ReplaceAllString(name, "$1$2")))
	if lanes := p.Element.Fields; len(lanes) == 3 { // unlike OpenCL's, they have no padding
		p.Element = layout.Spelt(lanes, 3*lanes[0].Size)
	}
	switch {
	case p.Kind != "":
	case isPointer:
		p.Kind = inspect.Pointer
	case p.Element.Fields != nil:
		p.Kind = inspect.Value
	}
}
