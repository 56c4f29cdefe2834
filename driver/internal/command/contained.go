package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

// CheckContained refuses a tool's command line unless it is known to start no other program, and to
// use no file but headers and those that it is said to read and write. A worker runs no other.
func CheckContained(tool toolchains.Program, words, reads, writes []string) error {
	for _, word := range slices.Concat(words, reads, writes) {
		// Clang hands a file's name to its front end without the folder.
		if strings.HasPrefix(filepath.Base(word), "@") || strings.HasPrefix(word, "@") {
			return fmt.Errorf("%s could be a response file", word)
		}
	}
	var listed string
	switch tool {
	case toolchains.Clang:
		return checkClang(words, reads, writes)
	case toolchains.LLVMLink:
		listed = "S suppress-warnings only-needed internalize opaque-pointers"
	case toolchains.LLVMSPIRV:
		listed = "spirv-max-version"
	case toolchains.LLD:
		listed = "shared " + plainLinkerOptions
	case toolchains.Ptxas:
		listed = "arch " + plainPtxasOptions
	default:
		return fmt.Errorf("workers do not run %s", tool)
	}
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-o" && i+1 < len(words) && slices.Contains(writes, words[i+1]):
			i++
		case word == "-", word == "/proc/self/fd/0", slices.Contains(reads, word):
		case tool == toolchains.Ptxas && strings.Trim(word, "0123456789") == "":
		case !strings.HasPrefix(word, "-") || !isListed(listed, strings.TrimLeft(word, "-")):
			return errNotContained(word)
		}
	}
	return nil
}

func errNotContained(words ...string) error {
	return fmt.Errorf("workers do not take %s", args.Quote(words))
}

// A clangChecker knows the options that the stages add to those of the user.
type clangChecker struct {
	reads, writes []string
	user          reachReader
	// pending is an option of the front end whose value is in the next -Xclang.
	pending string
	// Without these, clang might go on to an assembler or a linker, or name an output itself.
	stops, emitsIR, forDevice, namesOutput, namesLanguage bool
}

func checkClang(words, reads, writes []string) error {
	list, err := args.Parse(words, nil)
	if err != nil {
		return err
	}
	c := clangChecker{reads: reads, writes: writes}
	for _, arg := range list {
		if value := valueOf(arg); strings.HasPrefix(value, "@") || !c.allows(arg, value) {
			return errNotContained(arg.Raw...)
		}
	}
	if c.pending != "" || !c.stops || !c.namesOutput || !c.emitsIR && !c.forDevice {
		return errNotContained(words...)
	}
	return nil
}

func (c *clangChecker) allows(arg args.Arg, value string) bool {
	switch arg.Name {
	case "":
		return c.namesLanguage && (value == "-" || slices.Contains(c.reads, value))
	case "-o", "-MF":
		c.namesOutput = c.namesOutput || arg.Name == "-o"
		return slices.Contains(c.writes, value)
	case "-x":
		c.namesLanguage = true
		return isListed("ir cl clcpp c c++ cuda hip", value)
	case "-c", "-S":
		c.stops = true
	case "-emit-llvm":
		c.emitsIR = true
	case "--target=":
		triple, _ := triples.Parse(value)
		_, c.forDevice = target.FamilyOf(triple)
	case "-mcpu=", "-march=", "--offload-arch=":
		return !strings.Contains(value, "native") // which another program would find out
	case "--cuda-path=":
		return value == os.DevNull
	case "-gen-reproducer=": // -fno-crash-diagnostics
		return value == "off"
	case "-fdiagnostics-absolute-paths": // they would be the worker's
		return false
	case "-Xclang":
		return c.allowsInFrontEnd(arg, value)
	case "-mllvm":
		return isListed(stageLLVMOptions, value) || slices.Contains(errata.List(errata.All()).BackEnd(), value) || c.user.knows(arg, value)
	default:
		return isListed(stageOptions, arg.Name) || c.user.knows(arg, value)
	}
	return true
}

func (c *clangChecker) allowsInFrontEnd(arg args.Arg, value string) bool {
	option := c.pending
	switch c.pending = ""; {
	case option == "-mlink-builtin-bitcode":
		return slices.Contains(c.reads, value)
	case option == "-dependency-dot", option == "-dependency-file":
		return slices.Contains(c.writes, value)
	case option == "-target-feature":
		return true
	case slices.Contains([]string{"-mlink-builtin-bitcode", "-dependency-dot", "-dependency-file", "-target-feature"}, value):
		c.pending = value
		return true
	}
	return isListed(stageFrontEndOptions, value) || c.user.knows(arg, value)
}

// These touch no file, and only the stages give them.
const (
	stageOptions = `
		-O -O0 -O4 -Ofast -MD -MMD -MT -fdebug-default-version -fno-dwarf-directory-asm -fno-threadsafe-statics -mcode-object-version --no-offloadlib
		--offload-device-only --no-offload-inc --no-gpu-bundle-output -fuse-cuid --hip-version`
	stageLLVMOptions     = `-amdgpu-spill-sgpr-to-vgpr -replexitval -start-after -stop-after -vectorize-loops`
	stageFrontEndOptions = `-fdenormal-fp-math-f32 -disable-lifetime-markers -mcode-object-version -fconvergent-functions -fcuda-is-device -no-enable-noundef-analysis`
)
