// Package toolchains turns a target into the programs and libraries that build for it.
//
// A [Catalog] holds the profiles, which are data: the built-in ones and the user's own.
// [Catalog.Toolchains] pairs a profile with each compiler on the [Machine], and the resulting
// [Toolchain] finds the other tools, the headers and the device libraries.
package toolchains

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/triples"
	"github.com/tricc/tricc/triples/nearest"
)

// A Profile says how to build for some triples.
type Profile struct {
	Name    string `toml:"-" json:"name"`
	Summary string `toml:"summary" json:"summary"`
	// Inherits names the profile that supplies every key left out here, except Triple and Match.
	Inherits string `toml:"inherits" json:"inherits,omitempty"`
	// Triple is the profile's main triple.
	Triple triples.Triple `toml:"triple" json:"triple"`
	// Match holds patterns for [triples.Triple.Matches]. Left out, the profile matches its Triple.
	Match []string `toml:"match" json:"match,omitempty"`
	// Processor is used when the user names none.
	Processor string `toml:"processor" json:"processor,omitempty"`
	// NamesProcessor is set by [Load] if the user chose Processor, here or in an ancestor, and not tricc.
	NamesProcessor bool  `toml:"-" json:"names_processor,omitempty"`
	Route          Route `toml:"spirv-route" json:"spirv_route,omitempty"`
	// Tools gives the path of a program, instead of a search for it.
	Tools map[Program]string `toml:"tools" json:"tools,omitempty"`
	// Flags count as typed before the user's own.
	Flags       []string `toml:"flags" json:"flags,omitempty"`
	FlagsAppend []string `toml:"flags-append" json:"-"`
	// Extensions are the OpenCL extensions and features whose macros are defined.
	Extensions       []string `toml:"extensions" json:"extensions,omitempty"`
	ExtensionsAppend []string `toml:"extensions-append" json:"-"`
	// Libraries are alternatives: the first one that is installed and readable is used.
	Libraries []libs.Set `toml:"libraries" json:"libraries,omitempty"`
}

// A Route is a way from LLVM IR to SPIR-V.
type Route string

// The routes.
const (
	Native     Route = "native"     // tricc's own writer, and the default
	Backend    Route = "backend"    // LLVM's SPIR-V back end
	Translator Route = "translator" // Khronos' llvm-spirv
)

// Routes lists the routes.
func Routes() []Route { return []Route{Native, Backend, Translator} }

// UnmarshalText accepts the name of a route, or nothing.
func (r *Route) UnmarshalText(text []byte) error {
	var names []string
	for _, route := range Routes() {
		names = append(names, string(route))
	}
	if name := string(text); name != "" && !slices.Contains(names, name) {
		return fmt.Errorf("there is no SPIR-V route %q, only %s%s", name, strings.Join(names, ", "), nearest.Hint(name, names))
	}
	*r = Route(text)
	return nil
}

func (p Profile) matches(t triples.Triple) bool {
	if p.Match == nil {
		return p.Triple != (triples.Triple{}) && t.Matches(withoutVersions(p.Triple).String())
	}
	return slices.ContainsFunc(p.Match, t.Matches)
}

func withoutVersions(t triples.Triple) triples.Triple {
	t.SubArch, t.OSVersion = "", triples.Version{}
	return t
}

// over returns p with the keys that it leaves out taken from base. Appended lists stay apart,
// since base may itself have a parent still to come.
func (p Profile) over(base Profile) Profile {
	p.Summary = cmp.Or(p.Summary, base.Summary)
	if p.Processor == "" {
		p.Processor, p.NamesProcessor = base.Processor, base.NamesProcessor
	}
	p.Route = cmp.Or(p.Route, base.Route)
	if p.Libraries == nil {
		p.Libraries = base.Libraries
	}
	if p.Flags == nil {
		p.Flags, p.FlagsAppend = base.Flags, slices.Concat(base.FlagsAppend, p.FlagsAppend)
	}
	if p.Extensions == nil {
		p.Extensions, p.ExtensionsAppend = base.Extensions, slices.Concat(base.ExtensionsAppend, p.ExtensionsAppend)
	}
	if len(base.Tools) > 0 {
		tools := maps.Clone(base.Tools)
		maps.Copy(tools, p.Tools)
		p.Tools = tools
	}
	return p
}

// overriding is over for an earlier profile of the same name, whose identity is kept as well.
func (p Profile) overriding(earlier Profile) Profile {
	p.Inherits = cmp.Or(p.Inherits, earlier.Inherits)
	p.Triple = cmp.Or(p.Triple, earlier.Triple)
	if p.Match == nil {
		p.Match = earlier.Match
	}
	return p.over(earlier)
}

// check holds the built-in profiles and the user's to the same rules.
func (p Profile) check(libraries map[string]libs.Library) error {
	for _, pattern := range p.Match {
		if err := triples.CheckPattern(pattern); err != nil {
			return err
		}
	}
	for _, program := range slices.Sorted(maps.Keys(p.Tools)) {
		if names := programNames(); !slices.Contains(names, string(program)) {
			return fmt.Errorf("unknown tool %q%s", program, nearest.Hint(string(program), names))
		}
	}
	for _, set := range p.Libraries {
		if set.Name == "" {
			return errors.New("each entry of libraries needs a name")
		}
		for _, name := range set.Libraries {
			if _, ok := libraries[name]; !ok {
				return unknownName("library", name, libraries)
			}
		}
	}
	return nil
}

func unknownName[T any](kind, name string, known map[string]T) error {
	return fmt.Errorf("unknown %s %q%s", kind, name, nearest.Hint(name, slices.Collect(maps.Keys(known))))
}
