package libs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// miss explains a library that was not found, and names the targets for which it is there.
func (p Path) miss(name string, misfits []misfit) error {
	misfits = append(misfits, p.elsewhere(name)...)
	wanted, option := p.Target.String(), "--target="+TripleFolder(p.Target.Triple)
	if p.AnyProcessor {
		wanted = p.Target.Triple.String()
	}
	var others []string
	var details strings.Builder
	home := ""
	for _, m := range misfits {
		fmt.Fprintf(&details, "\n  %s %s", m.path, m.reason)
		if m.builtFor != "" && !slices.Contains(others, m.builtFor) {
			others, home = append(others, m.builtFor), cmp.Or(home, p.folderOf(m.path))
		}
	}
	text := fmt.Sprintf("cannot find -l%s for %s", name, wanted)
	if others != nil {
		text += "; it exists for " + strings.Join(others, ", ")
	}
	text += details.String()
	if len(p.Folders) > 0 {
		text += fmt.Sprintf("\n  looked for %s in %s, and in their sub-folders for this target; `tricc libs` lists each place",
			strings.Join(fileNames(name), " or "), strings.Join(p.Folders, ", "))
	}
	if others == nil || strings.HasPrefix(name, ":") {
		return errors.New(text + "\n  name its folder with -L or LIBRARY_PATH, or its prefix with TRICC_ROOTS")
	}
	format := target.Bitcode
	if p.Target.Family == target.SPIRV {
		format = target.SPIRVFile
	}
	output := filepath.Join(home, TripleFolder(p.Target.Triple), "lib"+name+format.Extension())
	return fmt.Errorf("%s\n  to build it for this target: tricc %s -r SOURCES -o %s", text, option, output)
}

// folderOf returns the innermost of the folders that leads to a file.
func (p Path) folderOf(path string) string {
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		if slices.Contains(p.Folders, folder) || folder == filepath.Dir(folder) {
			return folder
		}
	}
}

// elsewhere looks for a library in the sub-folders of other targets.
func (p Path) elsewhere(name string) (found []misfit) {
	searched := p.layouts()
	for _, folder := range p.Folders {
		for _, layout := range targetFolders(folder, ".") {
			paths := filesIn(filepath.Join(folder, layout), fileNames(name))
			if paths != nil && !slices.Contains(searched, layout) {
				builtFor := filepath.Base(layout)
				found = append(found, misfit{paths[0], "is for " + builtFor, builtFor})
			}
		}
	}
	return found
}

// targetFolders lists the sub-folders of a layout that are named after a triple or a processor, and those of the triples.
func targetFolders(folder, layout string) (layouts []string) {
	entries, _ := os.ReadDir(filepath.Join(folder, layout))
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		name := filepath.Join(layout, entry.Name())
		if _, err := target.TripleFor(strings.NewReplacer("_sramecc", ":sramecc", "_xnack", ":xnack").Replace(entry.Name())); err == nil {
			layouts = append(layouts, name)
		} else if _, err := triples.Parse(name); err == nil && layout == "." {
			layouts = append(append(layouts, name), targetFolders(folder, name)...)
		}
	}
	return layouts
}
