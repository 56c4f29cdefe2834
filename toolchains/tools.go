package toolchains

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Program is the usual name of a tool.
type Program string

// The programs that a build may run.
const (
	Clang     Program = "clang"
	LLVMLink  Program = "llvm-link"
	Opt       Program = "opt"
	LLD       Program = "ld.lld"
	LLVMSPIRV Program = "llvm-spirv"
	SPIRVVal  Program = "spirv-val"
	Ptxas     Program = "ptxas"
	GLSLC     Program = "glslc"
)

type programFacts struct {
	name Program
	// ofLLVM marks a tool that has to come from the compiler's own release.
	ofLLVM  bool
	install string // N stands for the LLVM release
}

var programs = [...]programFacts{
	{Clang, true, "sudo apt install clang-N llvm-N"},
	{LLVMLink, true, "sudo apt install llvm-N"},
	{Opt, true, "sudo apt install llvm-N"},
	{LLD, true, "sudo apt install lld-N"},
	{LLVMSPIRV, true, "sudo apt install llvm-spirv-N"},
	{SPIRVVal, false, "sudo apt install spirv-tools"},
	{Ptxas, false, "install the CUDA toolkit (conda: cuda-nvcc-tools) and pass --cuda-path=FOLDER; a .ptx output needs no ptxas"},
	{GLSLC, false, "sudo apt install glslc (conda: shaderc), or install the Vulkan SDK"},
}

func programNames() []string {
	names := make([]string, len(programs))
	for i, facts := range programs {
		names[i] = string(facts.name)
	}
	return names
}

// facts counts an unknown name as one of LLVM's, which is what -print-prog-name= is asked for.
func (p Program) facts() programFacts {
	for _, facts := range programs {
		if facts.name == p {
			return facts
		}
	}
	return programFacts{p, true, "sudo apt install llvm-N"}
}

func (p Program) versioned(major int) string {
	return string(p) + "-" + strconv.Itoa(major)
}

func (p Program) install(major int) string {
	return strings.ReplaceAll(p.facts().install, "-N", "-"+strconv.Itoa(major))
}

// A Tool is an installed program.
type Tool struct {
	Name    Program `json:"name"`
	Path    string  `json:"path"`
	Version string  `json:"version,omitempty"`
}

// String returns the name and version, as in "clang 22.1.8".
func (t Tool) String() string {
	return strings.TrimSpace(string(t.Name) + " " + t.Version)
}

// Major returns the first number of the version, or 0 if that is not known.
func (t Tool) Major() int { return majorOf(t.Version) }

// Tool finds a program. One of LLVM's comes from the compiler's release, since an unversioned
// llvm-link on PATH often belongs to another.
func (t *Toolchain) Tool(ctx context.Context, name Program) (Tool, error) {
	if name == Clang {
		return t.Compiler.Tool, nil
	}
	path, err := t.find(ctx, name)
	if err != nil {
		return Tool{}, err
	}
	// A tool that cannot tell its version may still do its job.
	version, _ := t.machine.version(ctx, path)
	return Tool{Name: name, Path: path, Version: version}, nil
}

func (t *Toolchain) find(ctx context.Context, name Program) (string, error) {
	folders := t.machine.ProgramFolders()
	if name == Ptxas && t.settings.CUDAPath != "" {
		folders = []string{filepath.Join(t.settings.CUDAPath, "bin")}
	}
	if chosen := t.Profile.Tools[name]; chosen != "" {
		return t.machine.locate(name, chosen, folders)
	}
	wanted, major := string(name), t.Compiler.Major
	if name.facts().ofLLVM {
		wanted = name.versioned(major)
		near := slices.Concat(t.machine.binFolders(t.machine.Roots), []string{filepath.Dir(t.Compiler.Path), t.Compiler.InstalledDir})
		folders = t.machine.existing(slices.Concat(near, folders))
		for _, folder := range folders {
			if path, ok := t.machine.program(filepath.Join(folder, wanted)); ok {
				return path, nil
			}
			if path, ok := t.machine.program(filepath.Join(folder, string(name))); ok {
				// Lying beside the compiler is evidence enough only for a tool that tells no version.
				version, _ := t.machine.version(ctx, path)
				if majorOf(version) == major || version == "" && folder == t.Compiler.InstalledDir {
					return path, nil
				}
			}
		}
	} else if path, ok := t.machine.firstProgram(folders, wanted); ok {
		return path, nil
	}
	return "", fmt.Errorf("found no %s\n  not in %s\n  to get it: %s", wanted, listOrNone(folders), name.install(major))
}

// locate finds a program that the user named, by its path or by a name to search for.
func (m Machine) locate(role Program, chosen string, folders []string) (string, error) {
	where := "no program has that path"
	if filepath.Base(chosen) == chosen {
		if path, ok := m.firstProgram(folders, chosen); ok {
			return path, nil
		}
		where = "not in " + listOrNone(folders)
	} else if path, ok := m.program(chosen); ok {
		return path, nil
	}
	return "", fmt.Errorf("found no %s, which is set as %s\n  %s\n  correct the setting (`tricc config` shows its origin), or remove it and %s", chosen, role, where, role.install(preferredLLVM))
}
