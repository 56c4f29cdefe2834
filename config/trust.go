package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver"
)

// trusts reports whether any layer lists the folder, or one above it, as trusted.
func trusts(layers []layer, folder string) bool {
	for _, l := range layers {
		for _, path := range l.Trusted {
			trusted, err := os.Stat(path)
			if err != nil {
				continue
			}
			for above := range ancestors(folder) {
				if info, err := os.Stat(above); err == nil && os.SameFile(info, trusted) {
					return true
				}
			}
		}
	}
	return false
}

// breaches describes each setting of the layer that needs trust.
func (l layer) breaches() (found []string, err error) {
	key := func(key string, set bool) {
		if set {
			found = append(found, key)
		}
	}
	// File names are made of triples and of the names of definitions.
	name := func(key, value string) {
		if !isPlain(value) {
			found = append(found, fmt.Sprintf("%s to %q", key, value))
		}
	}
	flags := func(key string, words []string) {
		if option, fault := driver.NeedsTrust(words); fault != nil {
			err = cmp.Or(err, fmt.Errorf("%s: %w", key, fault))
		} else if option != nil {
			found = append(found, fmt.Sprintf("%q in %s", strings.Join(option, " "), key))
		}
	}

	key("clang", l.Clang != nil)
	key("roots", len(l.Roots) > 0)
	flags("flags", l.Flags)
	key("cache.dir", l.Cache.Dir != nil)
	key("cache.max-size", l.Cache.MaxSize != nil) // it evicts what other projects have kept
	for _, id := range slices.Sorted(maps.Keys(l.Profiles)) {
		profile, table := l.Profiles[id], "profile."+id
		name("the name of a profile", id)
		name(table+".triple", profile.Triple.String())
		key(table+".tools", len(profile.Tools) > 0)
		flags(table+".flags", profile.Flags)
		flags(table+".flags-append", profile.FlagsAppend)
	}
	for _, id := range slices.Sorted(maps.Keys(l.Libraries)) {
		name("the name of a library", id)
		// A pinned folder can be relative, and so can spell an option or a response file.
		key("library."+id+".pinned", len(l.Libraries[id].Pinned) > 0)
		key("library."+id+".prefix", l.Libraries[id].Prefix != "")
	}
	if l.Build != nil && l.Build.OutputDir != "" {
		dir := l.Build.OutputDir
		key("build.output-dir outside its own folder", !filepath.IsLocal(dir) || firstPart(dir) == "~")
	}
	for _, id := range slices.Sorted(maps.Keys(l.Kernels)) {
		flags("kernel."+id+".flags", l.Kernels[id].Flags)
	}
	for _, id := range slices.Sorted(maps.Keys(l.Libs)) {
		flags("lib."+id+".flags", l.Libs[id].Flags)
	}
	return found, err
}

// isPlain reports a name that cannot be taken for a path, a list or a response file.
func isPlain(name string) bool {
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-+=_.:#") == ""
}

// checkTrust fails if the file says more than it may.
func (f File) checkTrust(l layer, userFile string) error {
	if f.Kind == User {
		return nil
	}
	folder := filepath.Dir(f.Path)
	optIn := "set TRICC_TRUSTED=" + formatWords([]string{folder})
	if userFile != "" {
		optIn = fmt.Sprintf("put trusted = [%q] at the top of %s, or %s", folder, userFile, optIn)
	}
	if l.Trusted != nil {
		return fmt.Errorf("%s: a project's file cannot set trusted\n  remove the key; to trust this folder, %s", f.Path, optIn)
	}
	// Trust is given to a folder for good, and any commit to it could then send the sources elsewhere.
	if l.Workers != nil || l.RemoteCache != (remoteCacheTable{}) {
		return fmt.Errorf("%s: a project's file cannot set workers or remote-cache, even if it is trusted\n  move them to %s, or set TRICC_WORKERS and TRICC_REMOTE_CACHE",
			f.Path, cmp.Or(userFile, "your own file"))
	}
	if f.Trusted {
		return nil
	}
	breaches, err := l.breaches()
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	if breaches != nil {
		return fmt.Errorf("%s: only a trusted file may set %s\n  such a setting could run a program or overwrite a file\n  if you trust this folder, %s",
			f.Path, strings.Join(breaches, ", "), optIn)
	}
	return nil
}
