package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/plan"
)

// A Shader is what a command's options for the front end come to in GLSL and HLSL.
type Shader struct {
	// Flags are glslc's.
	Flags plan.Words
	// Folders are those that Flags search for headers.
	Folders []string
	// Entry is the entry point's name.
	Entry string
	Debug bool
	// PrefixMaps rename the starts of paths in debug information, as OLD=NEW.
	PrefixMaps []string
	// Unknown is the first option for glslc that may read or write a file of its own, or "".
	Unknown string
	// Warnings are about the options that mean nothing for a shader.
	Warnings []string
}

// A shaderParser has the rows' shader functions.
type shaderParser struct {
	Shader
	optimise, strict bool
	macros, folders  Options
	err              error
}

// Shader translates the options that would have gone to clang, and adds those after -Xglslc.
func (c *Command) Shader() (Shader, error) {
	s := shaderParser{Shader: Shader{Entry: cmp.Or(c.EntryPoint, "main")}, optimise: c.Optimise}
	for _, f := range c.forwarded {
		switch {
		case f.to&FrontEnd == 0:
		case f.spec.shader == nil:
			s.unused(f.Option)
		default:
			f.spec.shader(&s, f.Option)
		}
	}
	if s.strict {
		s.Flags = s.Flags.Add("-Werror")
	}
	s.Flags = s.Flags.Add(definitions(s.macros)...)
	// This is the order of clang's search. Glslc has only -I.
	for _, name := range [...]string{"-iquote", "-I", "-isystem", "-idirafter"} {
		for _, o := range s.folders {
			if o.Name == name && o.Value() != "" {
				s.Folders, s.Flags = append(s.Folders, o.Value()), append(s.Flags, plan.Word{Prefix: "-I", Value: o.Value(), Role: plan.SearchDir})
			}
		}
	}
	for _, word := range c.Args(Glslc) {
		s.Flags = s.Flags.Add(word.Value)
		if s.Unknown == "" && toolFlags(Glslc, word.Value)&pure == 0 {
			s.Unknown = "-Xglslc " + word.Value
		}
	}
	return s.Shader, s.err
}

func ignore(*shaderParser, Option) {}

func (s *shaderParser) same(o Option)      { s.Flags = s.Flags.Add(o.Name) }
func (s *shaderParser) macro(o Option)     { s.macros = append(s.macros, o) }
func (s *shaderParser) folder(o Option)    { s.folders = append(s.folders, o) }
func (s *shaderParser) debug(o Option)     { s.Debug = o.Name != "-g0" }
func (s *shaderParser) prefixMap(o Option) { s.PrefixMaps = append(s.PrefixMaps, o.Value()) }

func (s *shaderParser) warning(o Option) {
	s.strict = o.Value() == "error" || s.strict && o.Value() != "no-error"
}

func (s *shaderParser) unused(o Option) {
	s.Warnings = append(s.Warnings, o.String()+" is unused, as glslc has no such option")
}

func (s *shaderParser) refuseHeader(o Option) {
	s.err = cmp.Or(s.err, fmt.Errorf("glslc has no %s; #include %q after the shader's #version", o.Name, o.Value()))
}

func (s *shaderParser) version(o Option) {
	if isGLSL := o.Name == "-std=" && strings.IndexAny(o.Value(), "123456789") == 0; isGLSL {
		s.Flags = s.Flags.Add(joined(o)...)
	} else {
		s.unused(o)
	}
}

// level picks one of glslc's three.
func (s *shaderParser) level(o Option) {
	switch {
	case !s.optimise:
		s.Flags = s.Flags.Add("-O0")
	case o.Value() == "s" || o.Value() == "z":
		s.Flags = s.Flags.Add("-Os")
	default:
		s.Flags = s.Flags.Add("-O")
	}
}

// definitions applies -D and -U as clang would. Glslc has no -U, and would define a bare name as nothing.
func definitions(macros Options) (flags []string) {
	settled := map[string]bool{}
	for _, o := range slices.Backward(macros) {
		value := o.Value()
		name := value[:strings.IndexAny(value+"=", "=(")]
		if !strings.Contains(value, "=") {
			value += "=1"
		}
		if !settled[name] && o.Name == "-D" {
			flags = append(flags, "-D"+value)
		}
		settled[name] = true
	}
	slices.Reverse(flags)
	return flags
}
