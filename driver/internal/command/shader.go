package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
)

// A Shader is what a command's options for the front end come to in GLSL and HLSL.
type Shader struct {
	// Flags are glslc's.
	Flags []string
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

// folderOptions are in the order of clang's search. Glslc has only -I.
var folderOptions = [...]string{"-iquote", "-I", "-isystem", "-idirafter"}

// shader takes the options that only a shader has.
func (p *parser) shader(arg args.Arg, value string) (taken bool, err error) {
	switch arg.Name {
	case "-fentry-point=", "-hlsl-entry":
		if p.EntryPoint = value; !isIdentifier(value) {
			err = fmt.Errorf("%s takes the name of a function, not %q", arg.Name, value)
		}
	case "-Xglslc":
		p.Glslc = append(p.Glslc, value)
	default:
		return false, nil
	}
	return true, err
}

// Shader adds to those the options that would have gone to clang.
func (c *Command) Shader() (Shader, error) {
	list, err := args.Parse(c.FrontEnd, ownOptions)
	if err != nil {
		return Shader{}, err
	}
	s := Shader{Entry: cmp.Or(c.EntryPoint, "main")}
	var macros []args.Arg
	var strict bool
	for _, arg := range list {
		switch value := valueOf(arg); arg.Name {
		case "-D", "-U":
			macros = append(macros, arg)
		case "-O", "-O0", "-O4", "-Ofast":
			s.Flags = append(s.Flags, shaderLevel(c.Optimise, value))
		case "-std=":
			if isGLSLVersion := strings.IndexAny(value, "123456789") == 0; isGLSLVersion {
				s.Flags = append(s.Flags, "-std="+value)
			} else {
				s.unused(arg)
			}
		case "-w":
			s.Flags = append(s.Flags, "-w")
		case "-W":
			strict = value == "error" || strict && value != "no-error"
		case "-ffile-prefix-map=", "-fdebug-prefix-map=":
			s.PrefixMaps = append(s.PrefixMaps, value)
		case "-include", "-imacros":
			return s, fmt.Errorf("glslc has no %s; #include %q after the shader's #version", arg.Name, value)
		case "-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color=", "-Qunused-arguments":
		default:
			if arg.Group == args.Debug && strings.HasPrefix(arg.Name, "-g") {
				s.Debug = arg.Name != "-g0"
			} else if arg.Group != args.Warning && !slices.Contains(folderOptions[:], arg.Name) {
				s.unused(arg)
			}
		}
	}
	if strict {
		s.Flags = append(s.Flags, "-Werror")
	}
	s.Flags = append(s.Flags, definitions(macros)...)
	s.search(list)
	for _, word := range c.Glslc {
		s.pass(word)
	}
	return s, nil
}

func isIdentifier(name string) bool {
	const starts = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return strings.IndexAny(name, starts) == 0 && strings.Trim(name, starts+"0123456789") == ""
}

func (s *Shader) unused(arg args.Arg) {
	s.Warnings = append(s.Warnings, args.Quote(arg.Raw)+" is unused, as glslc has no such option")
}

func (s *Shader) search(list []args.Arg) {
	for _, option := range folderOptions {
		for _, arg := range list {
			if folder := valueOf(arg); arg.Name == option && folder != "" {
				s.Folders, s.Flags = append(s.Folders, folder), append(s.Flags, "-I"+folder)
			}
		}
	}
}

// pass takes a word after -Xglslc.
func (s *Shader) pass(word string) {
	isValue := strings.Trim(strings.TrimLeft(word, "btsu"), "0123456789") == "" // a number, or a register
	if s.Flags = append(s.Flags, word); s.Unknown == "" && !isValue && !isListed(plainShaderOptions, word) {
		s.Unknown = "-Xglslc " + word
	}
}

// These options of glslc touch no file.
const plainShaderOptions = `
	-fauto-bind-uniforms -fauto-combined-image-sampler -fhlsl-16bit-types -fhlsl-functionality1 -fhlsl-iomap -fhlsl-offsets
	-flimit -fnan-clamp -fpreserve-bindings -fresource-set-binding -fcbuffer-binding-base -fimage-binding-base
	-fsampler-binding-base -fssbo-binding-base -ftexture-binding-base -fuav-binding-base -fubo-binding-base`

// definitions applies -D and -U as clang would. Glslc has no -U, and would define a bare name as nothing.
func definitions(macros []args.Arg) (flags []string) {
	settled := map[string]bool{}
	for _, arg := range slices.Backward(macros) {
		value := valueOf(arg)
		name := value[:strings.IndexAny(value+"=", "=(")]
		if !strings.Contains(value, "=") {
			value += "=1"
		}
		if !settled[name] && arg.Name == "-D" {
			flags = append(flags, "-D"+value)
		}
		settled[name] = true
	}
	slices.Reverse(flags)
	return flags
}

// shaderLevel picks one of glslc's three.
func shaderLevel(optimise bool, level string) string {
	switch {
	case !optimise:
		return "-O0"
	case level == "s" || level == "z":
		return "-Os"
	}
	return "-O"
}
