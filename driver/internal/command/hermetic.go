package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

// CheckHermetic refuses a tool's command line unless it is known to start no other program, and to
// use no file but headers and those that it is said to read and write. A worker runs no other.
// The words come from another machine, so their roles are found anew here.
func CheckHermetic(program toolchains.Program, words, reads, writes []string) error {
	for _, word := range slices.Concat(words, reads, writes) {
		// Clang hands a file's name to its front end without the folder.
		if strings.HasPrefix(filepath.Base(word), "@") || strings.HasPrefix(word, "@") {
			return fmt.Errorf("%s could be a response file", word)
		}
	}
	if program == toolchains.Clang {
		return checkClang(words, reads, writes)
	}
	tool, ok := map[toolchains.Program]Tools{
		toolchains.Opt: llvmOpt, toolchains.LLVMLink: llvmLink, toolchains.LLVMSPIRV: llvmSPIRV, toolchains.Ptxas: Ptxas,
	}[program]
	if !ok {
		return fmt.Errorf("workers do not run %s", program)
	}
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-o" && i+1 < len(words) && slices.Contains(writes, words[i+1]):
			i++
		case tool == llvmOpt && slices.Contains([]string{PortablePasses, VulkanPasses, LeastPasses, LibraryPasses}, word): // other passes read and write files
		case word == "-", slices.Contains(reads, word):
		case toolFlags(tool, word)&remote == 0:
			return errNotHermetic(word)
		}
	}
	return nil
}

func errNotHermetic(words ...string) error {
	return fmt.Errorf("workers do not take %s", args.Quote(words))
}

// A clangChecker judges what the table cannot: the values of options, and the command as a whole.
type clangChecker struct {
	reads, writes []string
	// pending is an option of the front end whose value is in the next -Xclang.
	pending string
	// Without these, clang might go on to an assembler or a linker, or name an output itself.
	stops, emitsIR, forDevice, namesOutput, namesLanguage bool
}

func checkClang(words, reads, writes []string) error {
	list, err := args.Parse(words, args.None)
	if err != nil {
		return err
	}
	c := clangChecker{reads: reads, writes: writes}
	for _, arg := range list {
		if o := (Option{Arg: arg, spec: specOf(arg)}); o.isIndirect() || !c.allows(o) {
			return errNotHermetic(arg.Raw...)
		}
	}
	if c.pending != "" || !c.stops || !c.namesOutput || !c.emitsIR && !c.forDevice {
		return errNotHermetic(words...)
	}
	return nil
}

func (c *clangChecker) allows(o Option) bool {
	value := o.Value()
	switch {
	case o.spec.wraps == cc1:
		return c.allowsInFrontEnd(o)
	case !o.is(remote):
		return o.spec.wraps == llvm && slices.Contains(errata.List(errata.All()).BackEnd(), value)
	case o.spec.role == plan.InputFile:
		return c.namesLanguage && (value == "-" || slices.Contains(c.reads, value))
	case o.spec.role == plan.OutputFile:
		c.namesOutput = c.namesOutput || o.Name == "-o"
		return slices.Contains(c.writes, value)
	case o.spec.role == plan.InstallDir:
		return value == os.DevNull
	}
	switch o.Name {
	case "-x":
		c.namesLanguage = true
		named, _ := language.Named(value)
		return named.Format != "" && named.Produces == language.LLVM
	case "-c", "-S":
		c.stops = true
	case "-emit-llvm":
		c.emitsIR = true
	case "--target=":
		triple, _ := triples.Parse(value)
		_, c.forDevice = target.FamilyOf(triple)
	case "-mcpu=", "-march=", "--offload-arch=":
		return !strings.Contains(strings.Join(o.Values, ","), "native") // which another program would find out
	case "-gen-reproducer=": // -fno-crash-diagnostics
		return value == "off"
	}
	return true
}

func (c *clangChecker) allowsInFrontEnd(o Option) bool {
	option, value := c.pending, o.Value()
	c.pending = ""
	switch {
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
	return o.is(remote)
}
