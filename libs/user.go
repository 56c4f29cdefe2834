package libs

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// A Path is where -l looks for the user's own libraries, and what for.
type Path struct {
	Folders []string
	Target  target.Target
	// AnyProcessor leaves out the sub-folders of processors, for a result that is to suit the whole triple.
	AnyProcessor bool
	// LLVM is the compiler's major version.
	LLVM int
}

// mathLibrary is named by portable build lines, though a device has its functions without it.
const mathLibrary = "m"

// Find resolves the option -lname. Within each folder the most specific sub-folder comes first, so one
// tree can serve several targets. As a linker does, it passes over files that are for another target.
// The file has no path if none is needed.
func (p Path) Find(name string) (File, []Attempt, error) {
	library, names, layouts := "-l"+name, fileNames(name), p.layouts()
	var tried []Attempt
	var misfits []misfit
	for _, folder := range p.Folders {
		for _, layout := range slices.Concat(layouts, p.earlierProcessors(folder)) {
			place, before := filepath.Join(folder, layout), len(tried)
			for _, path := range filesIn(place, names) {
				fit, err := p.judge(path)
				if unfit, ok := errors.AsType[misfit](err); ok {
					tried, misfits = append(tried, Attempt{library, path, Rejected, unfit.reason}), append(misfits, unfit)
					continue
				}
				if err != nil {
					return File{}, append(tried, Attempt{library, path, Rejected, "cannot be read"}), err
				}
				return File{Library: library, Path: path, Linked: true, Why: library + ", " + fit}, append(tried, Attempt{library, place, Found, ""}), nil
			}
			if len(tried) == before {
				tried = append(tried, Attempt{library, place, Absent, ""})
			}
		}
	}
	if name == mathLibrary {
		return File{Library: library, Why: "mathematics is built in"}, tried, nil
	}
	return File{}, tried, p.miss(name, misfits)
}

// fileNames returns those that a library may have, the preferred one first.
func fileNames(name string) []string {
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		return []string{exact}
	}
	return []string{"lib" + name + ".bc", "lib" + name + ".a", name + ".bc", "lib" + name + ".so", "lib" + name + ".spv"}
}

func filesIn(folder string, names []string) (paths []string) {
	if _, err := os.Stat(folder); err != nil {
		return nil
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// layouts returns the sub-folders that may hold a library for the target, the most specific first.
func (p Path) layouts() (layouts []string) {
	triple := TripleFolder(p.Target.Triple)
	if !p.AnyProcessor {
		for _, processor := range processorFolders(p.Target) {
			layouts = append(layouts, filepath.Join(triple, processor), processor)
		}
	}
	layouts = append(layouts, triple, string(p.Target.Triple.Arch), ".")
	for _, arch := range [...]triples.Arch{triples.SPIRV64, triples.SPIRV32, triples.SPIR64, triples.SPIR} {
		portable := triples.Triple{Arch: arch, Vendor: triples.UnknownVendor, OS: triples.UnknownOS}
		for _, layout := range [...]string{portable.String(), string(arch)} {
			if p.Target.AcceptsTriple(portable) && !slices.Contains(layouts, layout) {
				layouts = append(layouts, layout)
			}
		}
	}
	return layouts
}

// earlierProcessors returns the sub-folders that a folder has for NVIDIA's processors before the target's, the latest first.
func (p Path) earlierProcessors(folder string) (layouts []string) {
	if p.Target.Family != target.NVPTX || p.AnyProcessor {
		return nil
	}
	triple := TripleFolder(p.Target.Triple)
	entries, _ := os.ReadDir(filepath.Join(folder, triple)) // most folders have none
	for _, entry := range entries {
		if name := entry.Name(); p.Target.AcceptsProcessor(name) && !slices.Contains(processorFolders(p.Target), name) {
			layouts = append(layouts, filepath.Join(triple, name))
		}
	}
	slices.SortFunc(layouts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(b, a)) })
	return layouts
}

// TripleFolder names the sub-folder for a triple, whatever its versions.
func TripleFolder(t triples.Triple) string {
	t.SubArch, t.OSVersion = "", triples.Version{}
	if t.OS == triples.Vulkan { // vulkan1.3 has the kernels of spirv64-unknown-vulkan1.3
		if t.Env = ""; t.Arch == triples.SPIRV {
			t.Arch = triples.SPIRV64
		}
	}
	return t.String()
}

// processorFolders names the target's processor with all its features, and then with ever fewer.
// They have no colon, which make would misread.
func processorFolders(t target.Target) (folders []string) {
	add := func(id string) {
		if folder := strings.ReplaceAll(id, ":", "_"); id != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	for _, sramecc := range [...]target.Setting{t.SRAMECC, target.Any} {
		for _, xnack := range [...]target.Setting{t.XNACK, target.Any} {
			add(target.Target{Processor: t.Processor, SRAMECC: sramecc, XNACK: xnack}.TargetID())
		}
	}
	if t.Family == target.NVPTX {
		add(strings.TrimRight(t.Processor.Name, "af")) // sm_90a is sm_90 and more
	}
	return folders
}
