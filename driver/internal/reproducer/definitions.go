package reproducer

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/toolchains"
)

// addDefinitions writes the user's profiles and libraries as the two files that the script has tricc
// read. The second is there even if it is empty, so that none is looked for further up.
func (a *Archive) addDefinitions() error {
	const user, project = "tricc/config.toml", "tricc.toml"
	a.tree[project] = entry{mode: 0o644}
	for i, layer := range a.build.Definitions {
		name, root := project, "./"+mirror
		if last := len(a.build.Definitions) - 1; i < last-1 {
			a.lacks("the definitions of " + layer.Origin)
			continue
		} else if i < last {
			name, root = user, "../"+mirror
		}
		text, err := toml.Marshal(a.relocated(layer, root))
		if err != nil {
			return err
		}
		a.tree[name] = entry{0o644, text}
	}
	return nil
}

// relocated keeps the profiles that the build uses, without the places of this machine's programs.
func (a *Archive) relocated(layer toolchains.Definitions, root string) toolchains.Definitions {
	kept := toolchains.Definitions{Profiles: map[string]toolchains.Profile{}, Libraries: map[string]libs.Library{}}
	for _, name := range slices.Sorted(maps.Keys(layer.Profiles)) {
		if !slices.ContainsFunc(a.build.Targets, func(t Target) bool { return slices.Contains(t.Profiles, name) }) {
			continue
		}
		profile := layer.Profiles[name]
		profile.Tools = nil
		for _, flags := range []*[]string{&profile.Flags, &profile.FlagsAppend} {
			// An heir may have replaced flags that do not parse.
			if options, err := command.Split(*flags); err == nil && len(options) > 0 {
				*flags = options.MapPaths(func(path string, role plan.Role) string {
					return strings.Replace(a.relocate(path, role), rootMark, root, 1)
				})
			}
		}
		kept.Profiles[name] = profile
	}
	for name, library := range layer.Libraries {
		library.Folders, library.Pinned = a.libraryFolders(library.Folders, root), a.libraryFolders(library.Pinned, root)
		kept.Libraries[name] = library
	}
	return kept
}

// libraryFolders packs the device libraries that came from a folder which the user defined.
func (a *Archive) libraryFolders(folders []string, root string) []string {
	folders = slices.Clone(folders)
	for i, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		fixed, _, _ := strings.Cut(folder, "{")
		for _, t := range a.build.Targets {
			if t.Tools == nil {
				continue
			}
			for _, file := range t.Tools.Libraries.Files {
				if file.Linked && strings.HasPrefix(file.Path, fixed) {
					a.add(file.Path)
					folders[i] = root + rooted(folder)
				}
			}
		}
	}
	return folders
}
