package backend

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/libs/supplement"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// deviceLibraries returns the files to link, and plans those that tricc compiles itself.
func (b *Backend) deviceLibraries() []string {
	if b.libraries != nil {
		return b.libraries
	}
	b.Check(b.Tools.LibrariesErr)
	for _, file := range b.Tools.Libraries.Files {
		if source, isSupplement := supplement.Source(file.Supplement); isSupplement {
			b.libraries = append(b.libraries, b.compileSupplement(file.Supplement, source))
		} else if file.Linked {
			b.libraries, b.Found = append(b.libraries, file.Path), append(b.Found, file.Path)
			b.Plan.Libraries = append(b.Plan.Libraries, file.Path)
		}
	}
	return b.libraries
}

func (b *Backend) compileSupplement(name string, source []byte) string {
	args := slices.Concat(b.TargetArgs(), b.Tools.Errata.FrontEnd(), b.Tools.Errata.Supplement(), b.Clang.Supplement)
	step := b.Tool("compile supplement", toolchains.Clang, target.Bitcode, append(args,
		"-nostdlibinc", "-cl-std=CL3.0", "-Xclang", "-cl-ext=+all", "-fvisibility=default",
		"-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-x", "cl")...)
	step.Stdin, step.Reusable = b.Constant(name, target.OpenCLC.Extension(), source), true
	library := b.Run(step, name)
	if b.Tools.Target.Family != target.Vulkan || !b.canRunOpt() {
		return library
	}
	step = b.Tool("shorten supplement", toolchains.Opt, target.Bitcode, command.LibraryPasses)
	step.Stdin, step.Reusable = library, true
	return b.Run(step, name)
}

// withLibraries gives a prepared module what it needs of the device libraries.
func (b *Backend) withLibraries(m Module) Module {
	if len(b.libraries) == 0 {
		return m
	}
	m.libraries = b.libraries
	// Bitcode that the user's own options link may need more.
	if !slices.ContainsFunc(b.Args(command.BackEnd).Strings(), linksBitcode) {
		m.libraries = b.slice(m)
	}
	if b.Tools.Errata.Has(errata.LinksOnlySources) {
		link := b.Tool("link libraries", toolchains.LLVMLink, target.Bitcode, "--only-needed", "--internalize", "--suppress-warnings")
		link.Trailing, link.Inputs = pipeline.InputWords(m.libraries), m.libraries
		m.Path, m.libraries = b.Run(link, m.Subject, m.Path), nil
	}
	return m
}

func linksBitcode(flag string) bool {
	return strings.Contains(flag, "link-builtin-bitcode") || strings.Contains(flag, "link-bitcode")
}

// controlPrefix starts the names of ROCm's libraries that hold one constant, and so have nothing to cut.
const controlPrefix = "oclc_"

// slice cuts the libraries down, since LLVM spends time on every symbol of one that it opens.
func (b *Backend) slice(m Module) (linked []string) {
	inputs, sliced := []string{m.summary}, []string{}
	for _, library := range m.libraries {
		name := strings.TrimSuffix(strings.TrimSuffix(pipeline.Stem(library), ".compile-supplement"), ".shorten-supplement")
		if !strings.HasPrefix(name, controlPrefix) {
			inputs, library = append(inputs, library), b.Temp(m.Subject, "from "+name, target.Bitcode.Extension())
			sliced = append(sliced, library)
		}
		linked = append(linked, library)
	}
	pass := &passes.Slice{InlineSmall: b.FavoursSpeed}
	if b.Tools.Errata.Has(errata.UnsetForLibrary) {
		pass.Without = []bitcode.Attribute{bitcode.NoUndef}
	}
	b.Add(passes.Job(pass, m.Subject, inputs, sliced...))
	return linked
}
