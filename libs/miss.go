package libs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
	"github.com/tricc/tricc/triples/nearest"
)

// miss explains a library that was not found, and names the targets for which it is there.
func (p Path) miss(name string, misfits []misfit) error {
	var others, lines []string
	var home string
	for _, m := range append(misfits, p.elsewhere(name)...) {
		lines = append(lines, m.Error())
		if m.builtFor != "" && !slices.Contains(others, m.builtFor) {
			others, home = append(others, m.builtFor), cmp.Or(home, p.folderOf(m.path))
		}
	}
	if len(p.Folders) > 0 {
		lines = append(lines, fmt.Sprintf("looked for %s in %s, and in their sub-folders for this target; `tricc libs` lists each place",
			strings.Join(fileNames(name), " or "), strings.Join(p.Folders, ", ")))
	}
	wanted := p.Target.String()
	if p.AnyProcessor {
		wanted = p.Target.Triple.String()
	}
	finding, cure := "", "name its folder with -L or LIBRARY_PATH, or its prefix with TRICC_ROOTS"
	if others == nil {
		finding = nearest.Hint("-l"+name, p.otherNames(name))
	} else {
		finding = "; it exists for " + strings.Join(others, ", ")
	}
	if others != nil && !strings.HasPrefix(name, ":") {
		cure = "to build it for this target: " + p.recipe(name, home, others)
	}
	return fmt.Errorf("cannot find -l%s for %s%s\n  %s", name, wanted, finding, strings.Join(append(lines, cure), "\n  "))
}

// recipe is the command that adds the target's library to a folder. If the library exists for
// another processor of the family, it may well depend on that.
func (p Path) recipe(name, folder string, others []string) string {
	options := "--target=" + TripleFolder(p.Target.Triple)
	if !p.AnyProcessor && slices.ContainsFunc(others, func(other string) bool { return familyOfProcessor(other) == p.Target.Family }) {
		options += " -mcpu=" + p.Target.TargetID()
	}
	return fmt.Sprintf("tricc %s -r SOURCES --output-dir=%s -o lib%s", options, folder, name)
}

// familyOfProcessor takes a target ID or the name of its folder, and returns "" for any other.
func familyOfProcessor(name string) target.Family {
	triple, _ := target.TripleFor(strings.NewReplacer("_sramecc", ":sramecc", "_xnack", ":xnack").Replace(name))
	family, _ := target.FamilyOf(triple)
	return family
}

// otherNames lists, as options, the libraries that the search would see and that cannot be the host's.
func (p Path) otherNames(except string) (options []string) {
	for _, folder := range p.Folders {
		for _, layout := range p.layouts() {
			entries, _ := os.ReadDir(filepath.Join(folder, layout))
			for _, entry := range entries {
				name, isLibrary := strings.CutPrefix(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())), "lib")
				format := target.FormatOf(entry.Name())
				if isLibrary && name != except && (layout != "." || format == target.Bitcode || format == target.SPIRVFile) {
					options = append(options, "-l"+name)
				}
			}
		}
	}
	return options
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
		if familyOfProcessor(entry.Name()) != "" {
			layouts = append(layouts, name)
		} else if _, err := triples.Parse(name); err == nil && layout == "." {
			layouts = append(append(layouts, name), targetFolders(folder, name)...)
		}
	}
	return layouts
}
