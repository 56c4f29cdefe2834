package toolchains

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/triples"
	"github.com/tricc/tricc/triples/nearest"
)

//go:generate go run ./internal/gen

// Definitions are the profiles and libraries of one TOML file.
type Definitions struct {
	// Origin names the file in messages.
	Origin    string                  `toml:"-"`
	Profiles  map[string]Profile      `toml:"profile"`
	Libraries map[string]libs.Library `toml:"library"`
}

// A Catalog is a checked collection of profiles, with inheritance applied.
type Catalog struct {
	profiles  []Profile // in the order of matching
	libraries map[string]libs.Library
}

// Load lays the given definitions over the built-in ones, each over those before it.
// A definition with a known name changes only the keys that it has.
func Load(layers ...Definitions) (*Catalog, error) {
	// A test checks the built-in ones, so that most runs need not.
	checking := len(layers) > 0
	builtIn := builtInDefinitions()
	layers = slices.Concat(builtIn, layers)
	all := Definitions{Profiles: map[string]Profile{}, Libraries: map[string]libs.Library{}}
	var order []string
	for i, layer := range layers {
		var added []string
		for _, name := range slices.Sorted(maps.Keys(layer.Profiles)) {
			if _, known := all.Profiles[name]; !known {
				added = append(added, name)
			}
			profile := layer.Profiles[name]
			profile.NamesProcessor = i >= len(builtIn) && profile.Processor != ""
			if checking {
				profile.Triple = resolved(profile.Triple)
			}
			all.Profiles[name] = profile.overriding(all.Profiles[name])
		}
		order = append(added, order...)
		for name, library := range layer.Libraries {
			all.Libraries[name] = overridingLibrary(library, all.Libraries[name])
		}
	}

	c := &Catalog{profiles: make([]Profile, len(order)), libraries: map[string]libs.Library{}}
	// Last first, so that a fault is blamed on the user's file and not on a built-in heir.
	for _, layer := range slices.Backward(layers) {
		for _, name := range slices.Sorted(maps.Keys(layer.Libraries)) {
			var err error
			if c.libraries[name], err = all.library(name); err == nil && checking {
				err = c.libraries[name].Check()
			}
			if err != nil {
				return nil, fmt.Errorf("%s: library.%s: %w", layer.Origin, name, err)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(layer.Profiles)) {
			var err error
			if checking {
				err = layer.Profiles[name].check(all.Libraries)
			}
			if err == nil {
				c.profiles[slices.Index(order, name)], err = all.profile(name)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: profile.%s: %w", layer.Origin, name, err)
			}
		}
	}
	return c, nil
}

// resolved spells a triple in full. Only those are matched, so a short or old name would never be.
func resolved(t triples.Triple) triples.Triple {
	if resolution, err := triples.Resolve(t.String()); err == nil {
		return resolution.Triple
	}
	return t
}

// library returns a library with all that it inherits.
func (d Definitions) library(name string) (libs.Library, error) {
	return inherit("library", name, d.Libraries, func(l libs.Library) string { return l.Inherits }, libraryOver)
}

// profile returns a profile with all that it inherits.
func (d Definitions) profile(name string) (Profile, error) {
	p, err := inherit("profile", name, d.Profiles, func(p Profile) string { return p.Inherits }, Profile.over)
	if err != nil {
		return Profile{}, err
	}
	if p.Inherits == "" && p.Triple == (triples.Triple{}) && p.Match == nil && !d.hasHeir(name) {
		others := slices.DeleteFunc(slices.Collect(maps.Keys(d.Profiles)), func(other string) bool { return other == name })
		return Profile{}, fmt.Errorf("a new profile needs inherits, triple or match%s", nearest.Hint(name, others))
	}
	p.Name = name
	p.Flags, p.FlagsAppend = slices.Concat(p.Flags, p.FlagsAppend), nil
	p.Extensions, p.ExtensionsAppend = slices.Concat(p.Extensions, p.ExtensionsAppend), nil
	return p, nil
}

func (d Definitions) hasHeir(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.Profiles)), func(p Profile) bool { return p.Inherits == name })
}

// inherit lays a definition over each of its ancestors in turn.
func inherit[T any](kind, name string, all map[string]T, parentOf func(T) string, over func(child, parent T) T) (T, error) {
	result, chain := all[name], []string{name}
	for parent := parentOf(result); parent != ""; parent = parentOf(all[parent]) {
		if _, known := all[parent]; !known {
			return result, fmt.Errorf("inherits: %w", unknownName(kind, parent, all))
		}
		if slices.Contains(chain, parent) {
			return result, fmt.Errorf("inherits from itself: %s -> %s", strings.Join(chain, " -> "), parent)
		}
		result, chain = over(result, all[parent]), append(chain, parent)
	}
	return result, nil
}

func libraryOver(l, base libs.Library) libs.Library {
	l.PkgConfig = cmp.Or(l.PkgConfig, base.PkgConfig)
	l.Prefix = cmp.Or(l.Prefix, base.Prefix)
	if l.Install == "" && l.InstallOn == nil {
		l.InstallOn = base.InstallOn
	}
	l.Install = cmp.Or(l.Install, base.Install)
	l.Unlinked = cmp.Or(l.Unlinked, base.Unlinked)
	if l.Pinned == nil {
		l.Pinned = base.Pinned
	}
	if l.Folders == nil {
		l.Folders = base.Folders
	}
	if l.Files == nil {
		l.Files = base.Files
		l.Supplement = cmp.Or(l.Supplement, base.Supplement)
	}
	return l
}

func overridingLibrary(l, earlier libs.Library) libs.Library {
	l.Inherits = cmp.Or(l.Inherits, earlier.Inherits)
	return libraryOver(l, earlier)
}

// Profiles lists the profiles that have a triple, by name.
func (c *Catalog) Profiles() []Profile {
	listed := slices.DeleteFunc(slices.Clone(c.profiles), func(p Profile) bool { return p.Triple == triples.Triple{} })
	slices.SortFunc(listed, func(a, b Profile) int { return strings.Compare(a.Name, b.Name) })
	return listed
}

// Named returns the profile of that name.
func (c *Catalog) Named(name string) (Profile, error) {
	byName := map[string]Profile{}
	for _, profile := range c.profiles {
		byName[profile.Name] = profile
	}
	profile, ok := byName[name]
	if !ok {
		return Profile{}, unknownName("profile", name, byName)
	}
	return profile, nil
}

// Match returns the profile for a resolved triple. The user's profiles come before the built-in ones.
func (c *Catalog) Match(t triples.Triple) (Profile, error) {
	for _, profile := range c.profiles {
		if profile.matches(t) {
			return profile, nil
		}
	}
	return Profile{}, fmt.Errorf("no toolchain profile matches %s; `tricc targets` lists those that exist, and tricc.toml can add one", t)
}

// Resolve is [triples.Resolve], except that it also knows the triples that profiles introduce.
func (c *Catalog) Resolve(typed string) (triples.Resolution, error) {
	resolution, err := triples.Resolve(typed)
	if err == nil {
		return resolution, nil
	}
	if parsed, parseErr := triples.Parse(typed); parseErr == nil {
		for _, profile := range c.profiles {
			if profile.Triple == parsed {
				return triples.Resolution{Triple: parsed}, nil
			}
		}
	}
	return resolution, err
}
