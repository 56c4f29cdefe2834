package toolchains

import (
	"slices"
	"testing"

	"github.com/tricc/tricc/libs/supplement"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// TestBuiltInProfiles holds them to stricter rules than Load holds a user's.
func TestBuiltInProfiles(t *testing.T) {
	c := mustLoad(t)
	used := map[string]bool{}
	for _, p := range c.Profiles() {
		t.Run(p.Name, func(t *testing.T) {
			if p.Summary == "" {
				t.Error("it has no summary")
			}
			wantEqual(t, "profile for its own triple", matched(t, c, p.Triple.String()), p.Name)
			_, err := target.Resolve(target.Query{Triple: p.Triple, Processor: p.Processor})
			must(t, err)
			var setNames []string
			for _, set := range p.Libraries {
				setNames = append(setNames, set.Name)
				wantDistinct(t, "extensions", slices.Concat(p.Extensions, set.Extensions))
				for _, name := range set.Libraries {
					library := c.libraries[name]
					used[name], used[library.Inherits], used[library.Supplement] = true, true, true
					if library.Supplement == "" && library.Install == "" {
						t.Errorf("%s does not say how to install it", name)
					}
					for _, file := range library.Files {
						if file.Why == "" {
							t.Errorf("%s does not say what %s is for", name, file.Names[0])
						}
					}
				}
			}
			wantDistinct(t, "sets", setNames)
		})
	}
	for name := range c.libraries {
		if !used[name] {
			t.Errorf("no profile uses the library %s", name)
		}
	}
	for _, unit := range supplement.Names() {
		if unit == supplement.SpecialForSPIRV { // which the language chooses
			continue
		}
		if !used[unit] {
			t.Errorf("no profile uses the supplement's unit %s", unit)
		}
	}
	for _, alias := range triples.Aliases() {
		if _, err := c.Match(alias.Resolved); err != nil {
			t.Errorf("%s: %v", alias.Typed, err)
		}
	}
}

func wantDistinct(t *testing.T, what string, names []string) {
	t.Helper()
	slices.Sort(names)
	wantEqual(t, what+" without repeats", names, slices.Compact(slices.Clone(names)))
}
