package toolchains

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/triples"
)

// A Source describes the compilation of one source file.
type Source struct {
	// Language is OpenCLC, OpenCLCPP, C, CPP, CUDA or HIP. CUDA and HIP get no header unless Flags name one.
	Language target.Format
	// Standard is the value of -cl-std=, or "".
	Standard string
	// Optimise is false for -O0.
	Optimise bool
	// Alone is set if no other file will be linked with this one.
	Alone bool
	// ForLaterLink is set for an object, whose link may find other device libraries, and for a source
	// that is linked with code from another build.
	ForLaterLink bool
	// Flags are the user's options.
	Flags []string
}

// Compile returns the stage that turns a source into IR. Nothing is optimised yet:
// that is cheaper once the unused functions are gone, and better once the files are linked.
func (t *Toolchain) Compile(s Source) (Stage, error) {
	action := []string{"-Xclang", "-disable-llvm-passes", "-emit-llvm", "-S"}
	if !s.Optimise && (s.Language == target.OpenCLC || s.Language == target.OpenCLCPP || s.Language == target.C) {
		// At -O0 clang drops the body of a plain "inline" function, as C99 allows and no OpenCL
		// runtime does. With the passes off, these options give the same code and keep the body.
		action = append(action, "-O1", "-fno-inline", "-U__OPTIMIZE__", "-fno-strict-aliasing", "-Xclang", "-disable-lifetime-markers")
	}
	// The libraries decide the version, and only they depend on it.
	if s.ForLaterLink && t.Target.Family == target.AMDGPU && t.settings.CodeObjectVersion == 0 {
		action = append(action, "-Xclang", "-mcode-object-version=none")
	}
	// The optimiser would turn a switch into a table in global memory, which OpenCL 1.2 lacks.
	if t.Target.Family == target.SPIRV {
		action = append(action, "-fno-jump-tables")
	}
	// The validator refuses all debug information that llvm-spirv writes.
	if t.Target.Family == target.SPIRV && t.Route() == Translator {
		action = append(action, "-g0")
	}
	return t.frontEnd("compile", s, target.IR, action)
}

// Preprocess returns the stage for -E, or for -M if the flags ask for that.
func (t *Toolchain) Preprocess(s Source) (Stage, error) {
	return t.frontEnd("preprocess", s, s.Language, []string{"-E"})
}

// CheckSyntax returns the stage for -fsyntax-only.
func (t *Toolchain) CheckSyntax(s Source) (Stage, error) {
	return t.frontEnd("check syntax", s, "", []string{"-fsyntax-only"})
}

// DefaultHeader declares OpenCL's types. The compiler reads it before each source, and searches for
// it as for any other.
const DefaultHeader = "opencl-c-base.h"

// HeaderFolders lists the folders that the compiler may search for headers without being told to.
func (t *Toolchain) HeaderFolders() []string {
	c := t.Compiler
	// Clang 19 looks in the second.
	return []string{filepath.Join(c.ResourceDir, "include"), filepath.Join(c.InstalledDir, "..", "include", t.Target.Triple.String())}
}

// Supplement returns the stage that compiles a unit of the supplement library for the target.
func (t *Toolchain) Supplement() Stage {
	args := slices.Concat(t.clangArgs(), t.Errata.FrontEnd(), t.Errata.Supplement())
	switch {
	case t.Target.Family == target.AMDGPU:
		args = append(args, "-DTRICC_CODE_OBJECT_VERSION="+strconv.Itoa(t.CodeObjectVersion()), "-DTRICC_WAVE_SIZE="+strconv.Itoa(t.WaveSize()))
	case t.Target.Triple.OS == triples.NVCL:
		args = append(args, "-DTRICC_NVCL")
	}
	args = append(args, "-nostdlibinc", "-cl-std=CL3.0", "-Xclang", "-cl-ext=+all", "-fvisibility=default",
		"-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-x", "cl")
	return Stage{Name: "compile supplement", Tool: t.Compiler.Tool, Args: args, Out: target.Bitcode}
}

func (t *Toolchain) frontEnd(name string, s Source, out target.Format, action []string) (Stage, error) {
	args, language, err := t.languageArgs(s)
	if err != nil {
		return Stage{}, err
	}
	return Stage{Name: name, Tool: t.Compiler.Tool, Args: slices.Concat(args, t.allBuiltins(), t.Errata.FrontEnd(), s.Flags, action, []string{"-x", language}), Out: out}, nil
}

func (t *Toolchain) openCLArgs(s Source) (args []string, language string, err error) {
	if t.Target.Family == target.Vulkan {
		return nil, "", fmt.Errorf("%s cannot be compiled for Vulkan (%s); for an OpenCL runtime, use --target=spirv64", s.Language, t.Target)
	}
	language, version := dialect(s)
	args = slices.Concat(t.clangArgs(), []string{"-nostdlibinc"}, t.macros(version, s.Flags))
	// C99 rules drop even more bodies (those marked noinline), but only they let several files
	// share a header of inline functions.
	if language == "cl" && s.Alone {
		args = append(args, "-fgnu89-inline")
	}
	return args, language, nil
}

// dialect returns clang's name for the language, and the OpenCL version of a device that takes it.
func dialect(s Source) (language string, version int) {
	language, standard := "cl", strings.ToUpper(s.Standard)
	if s.Language == target.OpenCLCPP || strings.HasPrefix(standard, "CLC++") {
		language, version = "clcpp", 200
	}
	switch standard {
	case "CL2.0":
		version = 200
	case "CL3.0", "CLC++2021":
		version = 300
	}
	return language, max(version, 120)
}

// macros makes the predefined macros those of a runtime for this target, which clang's are not.
func (t *Toolchain) macros(version int, flags []string) []string {
	extensions := t.Extensions()
	list := "-cl-ext=-all"
	for _, extension := range extensions {
		list += ",+" + extension
	}
	args := []string{"-Xclang", list}
	// Builds that were written for plain clang define these themselves, and must not be warned of it.
	define := func(name string, value int) {
		if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(strings.TrimPrefix(flag, "-D"), name+"=") }) {
			args = append(args, "-D"+name+"="+strconv.Itoa(value))
		}
	}
	define("__OPENCL_VERSION__", version)
	if slices.Contains(extensions, "__opencl_c_images") {
		define("__IMAGE_SUPPORT__", 1)
	}
	for _, extension := range extensions {
		inHeader := strings.HasPrefix(extension, "__opencl_c_") && version >= 300 || strings.HasPrefix(extension, "cl_khr_subgroup_") && version >= 200
		if inHeader && t.Errata.Has(errata.FeatureMacros) {
			define(extension, 1)
		}
	}
	return args
}
