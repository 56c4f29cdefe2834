package toolchains

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/triples"
	"github.com/tricc/tricc/triples/nearest"
)

// Settings are the user's choices that bear on tools and libraries.
type Settings struct {
	// Clang is the only compiler to try, by path or name.
	Clang string
	Route Route
	// LibrarySet is the only one of the profile's sets to try.
	LibrarySet string
	// NoLibraries links no device library (-nogpulib).
	NoLibraries                         bool
	ROCmLibraryPath, ROCmPath, CUDAPath string
	// AnyProcessor is set for a library that is to suit the whole triple, and so takes in none for one processor.
	AnyProcessor bool

	// CodeObjectVersion and WaveSize are AMD's; 0 leaves the choice open.
	CodeObjectVersion, WaveSize int
	// PTXVersion is the oldest that NVIDIA's output may have; the processor may need a later one.
	PTXVersion triples.Version

	DenormalsAreZero, UnsafeMath, FiniteOnly, ExactSqrt bool

	// NoWorkarounds are the errata that the user wants left as they are.
	NoWorkarounds []errata.ID
}

// A Toolchain is a profile applied to one compiler.
type Toolchain struct {
	Target  target.Target
	Profile Profile
	// Compiler may be missing for Vulkan, whose shaders glslc compiles.
	Compiler Compiler
	// Libraries are the device libraries that suit the compiler. If none does, LibrariesErr says why;
	// the toolchain is still good for all that needs none.
	Libraries    libs.Selection
	LibrariesErr error
	// Prefixes are the install prefixes that were searched for libraries.
	Prefixes []string
	// Errata are the faults of the compiler and the libraries that a build works around.
	Errata errata.List

	machine  Machine
	settings Settings
}

// Toolchains yields a toolchain for each compiler on the machine, the preferred one first, or the
// reason why that compiler cannot serve the target. It always yields at least once.
func (c *Catalog) Toolchains(ctx context.Context, m Machine, t target.Target, p Profile, s Settings) iter.Seq2[*Toolchain, error] {
	return func(yield func(*Toolchain, error) bool) {
		sets, err := p.sets(s)
		if err != nil {
			yield(nil, err)
			return
		}
		m := m.surveyed()
		if t.Family == target.Vulkan {
			Toolchain{Target: t, Profile: p, machine: m, settings: s}.forVulkan(ctx, cmp.Or(s.Clang, p.Tools[Clang]), sets, c.libraries)(yield)
			return
		}
		for compiler, err := range m.compilers(ctx, cmp.Or(s.Clang, p.Tools[Clang])) {
			tc := &Toolchain{Target: t, Profile: p, Compiler: compiler, machine: m, settings: s}
			if err == nil {
				err = tc.resolve(sets, c.libraries)
			}
			if !yield(tc, err) {
				return
			}
		}
	}
}

func (p Profile) sets(s Settings) ([]libs.Set, error) {
	if s.NoLibraries {
		return nil, nil
	}
	if s.LibrarySet == "" {
		return p.Libraries, nil
	}
	var names []string
	for _, set := range p.Libraries {
		if set.Name == s.LibrarySet {
			return []libs.Set{set}, nil
		}
		names = append(names, set.Name)
	}
	return nil, fmt.Errorf("profile %s has no device libraries named %q, only %q%s", p.Name, s.LibrarySet, names, nearest.Hint(s.LibrarySet, names))
}

func (t *Toolchain) resolve(sets []libs.Set, libraries map[string]libs.Library) error {
	processor, compiler := t.Target.Processor, t.Compiler
	if oldest := t.Target.MinLLVM(); compiler.Major < oldest {
		return fmt.Errorf("%s needs clang %d or later, and %s is %s\n  to get it: %s",
			t.Target.TargetID(), oldest, compiler.Path, compiler.Version, Clang.install(max(oldest, preferredLLVM)))
	}
	if processor.MaxLLVM != 0 && compiler.Major > processor.MaxLLVM {
		return fmt.Errorf("%s was withdrawn after clang %d, and %s is %s\n  to get an older one: %s",
			processor.Name, processor.MaxLLVM, compiler.Path, compiler.Version, Clang.install(processor.MaxLLVM))
	}
	t.Prefixes = t.machine.libraryPrefixes(compiler)
	query := libs.Query{Sets: sets, Libraries: libraries, Facts: t.facts(), Prefixes: t.Prefixes, LLVM: compiler.Major, Systems: t.machine.systems, Survey: t.machine.Survey}
	if t.Target.Family == target.AMDGPU {
		if err := t.checkCodeObjectVersion(); err != nil {
			return err
		}
		query.Facts[libs.CodeObjectVersion] = t.codeObjectVersions(0)
		query.Revise = func(llvm int) libs.Facts { return libs.Facts{libs.CodeObjectVersion: t.codeObjectVersions(llvm)} }
	}
	var err error
	t.Libraries, err = libs.Resolve(query)
	if err != nil {
		t.LibrariesErr = fmt.Errorf("%s with %s: %w", t.Target, compiler, err)
	}
	t.Errata = t.ErrataOf(t.releases())
	return nil
}

func (t *Toolchain) facts() libs.Facts {
	s, processor := t.settings, t.Target.Processor
	facts := libs.Facts{}
	for fact, value := range map[libs.Fact]string{
		libs.Triple:           libs.TripleFolder(t.Target.Triple),
		libs.Arch:             string(t.Target.Triple.Arch),
		libs.Processor:        processor.Name,
		libs.ISA:              strings.TrimPrefix(processor.Name, "gfx"),
		libs.LLVM:             strconv.Itoa(t.Compiler.Major),
		libs.Multiarch:        multiarch(),
		libs.Wave64:           onOff(t.WaveSize() == 64),
		libs.DenormalsAreZero: onOff(s.DenormalsAreZero || processor.FlushesDenormals),
		libs.UnsafeMath:       onOff(s.UnsafeMath),
		libs.FiniteOnly:       onOff(s.FiniteOnly),
		libs.ExactSqrt:        onOff(s.ExactSqrt),
		libs.ROCmLibraryPath:  s.ROCmLibraryPath,
		libs.ROCmPath:         s.ROCmPath,
		libs.CUDAPath:         s.CUDAPath,
	} {
		if value != "" {
			facts[fact] = []string{value}
		}
	}
	return facts
}

// LibraryPath returns where -l looks: in the -L folders, in those of LIBRARY_PATH, and in the lib of
// each prefix. Relative folders start from dir.
func (t *Toolchain) LibraryPath(dir string, folders []string) libs.Path {
	t.machine.Survey.Bypass()
	path := libs.Path{Target: t.Target, AnyProcessor: t.settings.AnyProcessor, LLVM: t.Compiler.Major}
	folders = slices.Concat(folders, filepath.SplitList(t.machine.Getenv("LIBRARY_PATH")))
	for _, prefix := range t.Prefixes {
		folders = append(folders, filepath.Join(prefix, "lib"))
	}
	for _, folder := range folders {
		// An empty entry of the variable is an accident, as of LIBRARY_PATH=$LIBRARY_PATH:/opt/lib.
		if folder == "" {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if folder = filepath.Clean(folder); !slices.Contains(path.Folders, folder) {
			path.Folders = append(path.Folders, folder)
		}
	}
	return path
}

// FindLibrary resolves the option -lname along [Toolchain.LibraryPath].
func (t *Toolchain) FindLibrary(name, dir string, folders []string) (libs.File, []libs.Attempt, error) {
	return t.LibraryPath(dir, folders).Find(name)
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// Extensions lists the OpenCL extensions and features that the target has with its libraries.
// With no libraries, the user is taken to supply the profile's preferred ones later.
func (t *Toolchain) Extensions() []string {
	set := t.Libraries.Set
	if set.Name == "" && len(t.Profile.Libraries) > 0 {
		set = t.Profile.Libraries[0]
	}
	vulkan, _ := t.Target.Triple.VulkanVersions()
	lacksSubGroups := t.Target.Family == target.Vulkan && vulkan == triples.Version{Major: 1}
	return slices.DeleteFunc(slices.Concat(t.Profile.Extensions, set.Extensions), func(name string) bool {
		// ROCm's libraries are the same for every processor, and LLVM encodes their images' instructions even where there are none.
		return t.Target.Processor.LacksImages && strings.Contains(name, "image") || lacksSubGroups && strings.Contains(name, "subgroup")
	})
}

// Route returns the way to SPIR-V: the user's choice, else the profile's, else tricc's own.
func (t *Toolchain) Route() Route { return cmp.Or(t.settings.Route, t.Profile.Route, Native) }

// BaseArgs keep clang from reading settings, and from leaving files when it crashes.
func (t *Toolchain) BaseArgs() []string {
	if t.Errata.Has(errata.NoConfigOption) {
		return []string{"-fno-crash-diagnostics"}
	}
	return []string{"-fno-crash-diagnostics", "--no-default-config"}
}
