// Package signature holds the arguments of a launch against what a compiled file says of its kernel.
package signature

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/cmd/internal/launch/spec"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// A Signature is a kernel, with one parameter for each --arg.
type Signature struct {
	Kernel     inspect.Kernel
	Parameters []Parameter
	// IsShader is set where the parameters are made of bindings and push constants.
	IsShader bool
	// block is set for a shader with push constants, whose members are the last parameters.
	block *pushConstants
}

// A Parameter is what is known of one. What is not is zero.
type Parameter struct {
	inspect.Argument
	// Element is the type of a value, or what a pointer points to.
	Element layout.Type
	// isInteger is all that PTX tells of some.
	isInteger bool
	// leastBytes is the fixed part of a shader's buffer.
	leastBytes int
	shape      runner.Shape
}

// Of returns the signature of the kernel with a name, or with "" of the only one.
func Of(program *inspect.Program, artifact []byte, name string) (Signature, error) {
	kernel, err := find(program.Kernels, name)
	if err != nil {
		return Signature{}, err
	}
	if program.Triple.OS == triples.Vulkan && (program.Reflection == nil || program.Reflection.Kernel(kernel.Name) == nil) {
		return ofShader(kernel)
	}
	s := Signature{Kernel: kernel}
	if kernel.Arguments == nil {
		return s, fmt.Errorf("the file does not record the arguments of kernel %s, as code for Mesa does not; build it for another runtime", s.Name())
	}
	declared := parameterTypes(kernel.Name)
	for i, a := range kernel.Arguments {
		p := Parameter{Argument: a, shape: spec.ShapeOf(a.Type)}
		if i < len(declared) && (len(declared) == len(kernel.Arguments) || s.lacksLocal(len(declared))) {
			p.declareInCXX(declared[i])
		} else {
			p.Element, _ = layout.OpenCL(strings.TrimSuffix(a.Type, "*"))
		}
		if p.Kind == inspect.Value && p.Element.Size != p.size() { // the source has a type of its own under that name
			p.Element = layout.Type{}
		}
		s.Parameters = append(s.Parameters, p)
	}
	if program.Format == target.PTX {
		// No reader keeps this, as it does not tell an integer from a pointer, nor whether it is signed.
		for _, match := range regexp.MustCompile(`\.param\s+\.[us]\d+\s+`+regexp.QuoteMeta(kernel.Name)+`_param_(\d+)`).FindAllSubmatch(artifact, -1) {
			if i, _ := strconv.Atoi(string(match[1])); i < len(s.Parameters) {
				s.Parameters[i].isInteger = true
			}
		}
	}
	return s, nil
}

// Learn takes names and types from what the code was retargeted from, if its parameters are otherwise alike.
func (s *Signature) Learn(other Signature) {
	isAlike := func(a, b Parameter) bool {
		return cmp.Or(a.Kind, b.Kind) == b.Kind && (b.Kind != inspect.Value || a.size() == b.size())
	}
	if !slices.EqualFunc(s.Parameters, other.Parameters, isAlike) {
		return
	}
	for i, known := range other.Parameters {
		p := &s.Parameters[i]
		p.Name, p.Kind, p.Const = cmp.Or(p.Name, known.Name), known.Kind, p.Const || known.Const
		if p.Type == "" {
			p.Type, p.Element = known.Type, known.Element
		}
	}
}

func (p Parameter) size() int { return orZero(p.Size) }

func orZero(n *int64) int {
	if n == nil {
		return 0
	}
	return int(*n)
}

// Name is the kernel's, as the source has it.
func (s Signature) Name() string { return nameOf(s.Kernel) }

// String shows each parameter on a line, beside an argument that would suit it.
func (s Signature) String() string {
	if s.Parameters == nil {
		return "  " + s.Name() + "()"
	}
	text, width := "  "+s.Name()+"(", 0
	for _, p := range s.Parameters {
		width = max(width, len(p.String()))
	}
	for i, p := range s.Parameters {
		text += strings.TrimRight(fmt.Sprintf("\n  %3d  %-*s  %s", i, width, p, p.example()), " ")
	}
	return text + "\n  )"
}

// String is a declaration, as far as one is known.
func (p Parameter) String() string {
	words := []string{string(p.AddressSpace), p.Access, p.Type, p.Name}
	if p.AddressSpace == inspect.Generic {
		words[0] = ""
	}
	if p.Const && p.AddressSpace != inspect.Constant && !strings.Contains(p.Type, "const") {
		words[1] = "const"
	}
	switch {
	case p.Type != "":
	case p.Kind == "":
		words[2] = fmt.Sprintf("pointer or value of %d bytes", p.size())
	case p.Kind == inspect.Value && p.isInteger:
		words[2] = fmt.Sprintf("integer of %d bytes", p.size())
	case p.Kind == inspect.Value:
		words[2] = fmt.Sprintf("value of %d bytes", p.size())
	default:
		words[2] = string(p.Kind)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (p Parameter) example() string {
	element := cmp.Or(p.Element.Name, "TYPE")
	switch {
	case p.Kind == inspect.Image:
		return "--arg '" + spec.ImageForm(cmp.Or(p.shape, runner.Image2D)) + "'"
	case p.Kind == inspect.Sampler:
		return "--arg sampler=nearest"
	case p.AddressSpace == inspect.Local:
		return "--arg 'local[BYTES]'"
	case p.Kind == inspect.Pointer:
		return "--arg '" + element + "[N]'"
	case p.Kind != inspect.Value:
		return ""
	case p.Element.IsStruct():
		return "--arg '" + element + "=X,...'"
	case p.Element.Name == "" && p.isInteger:
		element = fmt.Sprint("i", 8*p.size())
	case p.Element.Name == "":
		return fmt.Sprintf("--arg TYPE=X, of %d bytes", p.size())
	}
	return "--arg " + element + "=X"
}
