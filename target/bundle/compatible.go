package bundle

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// An offer is a rule with its rank: by tier, and within a tier by merit, highest first.
type offer struct {
	Rule
	tier  tier
	merit int
}

type tier int

const (
	exact         tier = iota
	otherTriple        // refuses a triple that no image has
	machineCode        // for a compatible processor
	vendorIL           // PTX, AMD's own SPIR-V, or SPIR-V of a version that was asked for
	otherPortable      // refuses a kind of SPIR, or a release of Vulkan, that no image is for
	portable
	nothing
)

const amdPrefix, nvidiaPrefix, spirPrefix, vulkanPrefix = "gfx", "sm_", "spir", "vulkan"

func named(name string) Rule             { return Rule{Prefix: name, Whole: true} }
func startingWith(prefix string) Rule    { return numbered(prefix, 0, maxNumber) }
func numbered(p string, lo, hi int) Rule { return Rule{Prefix: p, Min: lo, Max: hi} }

// refusals keep code from a device that asked for another kind by name.
func refusals() []offer {
	triple := startingWith(spirPrefix)
	triple.Needs[0] = "-"
	return []offer{{triple, otherTriple, 0}, {startingWith(spirPrefix), otherPortable, 0}, {startingWith(vulkanPrefix), otherPortable, 0}, {startingWith(""), nothing, 0}}
}

// offers says which devices can load an image. None can load one that still has to be linked.
func offers(image Image) []offer {
	family := image.family()
	if !slices.Contains(family.Artifacts(), image.Format) {
		return nil
	}
	processor := image.Processor
	if t, err := target.Resolve(target.Query{Triple: image.Triple, Processor: processor}); err == nil {
		processor = t.TargetID() // in place of an alias
	}
	switch family {
	case target.AMDGPU:
		return amdOffers(parseTargetID(processor))
	case target.NVPTX:
		return nvidiaOffers(processor, image.Format == target.Cubin)
	}
	return spirOffers(image)
}

var features = [...]string{"sramecc", "xnack"}

type targetID struct {
	name string
	// needs has, for each of the features, a setting such as ":xnack+", or "" if any will do.
	needs [len(features)]string
	// stated counts the settings, and unknown those that are of no such form.
	stated, unknown int
}

func parseTargetID(text string) targetID {
	words := strings.Split(text, ":")
	id := targetID{name: words[0], stated: len(words) - 1}
	for _, word := range words[1:] {
		if i := slices.IndexFunc(features[:], func(f string) bool { return word == f+"+" || word == f+"-" }); i >= 0 {
			id.needs[i] = ":" + word
		} else {
			id.unknown++
		}
	}
	return id
}

// amdFamilies lists the processors that run the code of each generic one.
var amdFamilies = [...]struct{ generic, members string }{
	{"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
	{"gfx9-4-generic", "gfx942 gfx950"},
	{"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
	{"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
	{"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1154"},
	{"gfx11-7-generic", "gfx1170 gfx1171 gfx1172"},
	{"gfx12-generic", "gfx1200 gfx1201"},
	{"gfx12-5-generic", "gfx1250 gfx1251"},
	{"gfx13-generic", "gfx1310"},
}

func amdOffers(id targetID) []offer {
	if id.unknown > 0 || !strings.HasPrefix(id.name, amdPrefix) {
		return nil
	}
	to := func(name string, t tier) offer {
		return offer{Rule{Prefix: name, Whole: true, Needs: id.needs}, t, id.stated}
	}
	all := []offer{to(id.name, exact)}
	for _, family := range amdFamilies {
		if family.generic == id.name {
			for member := range strings.FieldsSeq(family.members) {
				all = append(all, to(member, machineCode))
			}
		}
	}
	return all
}

// tegras are NVIDIA's systems on a chip. Each shares machine code and a family with no other processor.
var tegras = [...]int{32, 53, 62, 72, 87, 88, 101, 110}

func nvidiaOffers(processor string, isCubin bool) []offer {
	rest, ok := strings.CutPrefix(processor, nvidiaPrefix)
	own, suffix := cutNumber(rest)
	// A suffix allows instructions that only the family (f) or the processor itself (a) has.
	suffixes := []string{"", "f", "a"}
	if !ok || own == 0 || !slices.Contains(suffixes, suffix) {
		return nil
	}
	t, merit := vendorIL, own*len(suffixes)+slices.Index(suffixes, suffix)
	all := []offer{{named(processor), exact, 0}}
	if isCubin {
		t, all[0].merit = machineCode, 1
	}
	serve := func(lo, hi int) {
		if lo <= hi {
			all = append(all, offer{numbered(nvidiaPrefix, lo, hi), t, merit})
		}
	}
	switch {
	case suffix == "" && !isCubin:
		serve(own, maxNumber)
	case suffix == "a" || slices.Contains(tegras[:], own):
		serve(own, own)
	default:
		next, lastMinor := own, own/10*10+9
		for _, tegra := range tegras {
			if own < tegra && tegra <= lastMinor {
				serve(next, tegra-1)
				next = tegra + 1
			}
		}
		serve(next, lastMinor)
	}
	return all
}

func spirOffers(image Image) []offer {
	t, minor := image.Triple, 0
	if image.Format == target.SPIRVFile {
		// The module may need less than its triple allows.
		header := cursor{data: image.Data, at: uint64(len(spirvMagic))}
		minor = int(header.u32() >> 8 & 0xff)
	}
	// A device that names no version gets the oldest, which is the likeliest to load.
	all := []offer{{named(t.String()), exact, -minor}}
	switch {
	case t.Arch == triples.SPIRV64 && t.OS == triples.AMDHSA:
		return append(all, offer{startingWith(amdPrefix), vendorIL, -minor})
	case image.family() == target.Vulkan:
		release, _ := t.VulkanVersions()
		// Of two for one release, addresses win once every device has them, which is from 1.3.
		tie := 0
		if (t.Arch == triples.SPIRV64) == (release.Minor >= 3) {
			tie = 1
		}
		return append(all, offer{named(vulkanPrefix), exact, tie - 2*release.Minor}, offer{numbered(vulkanPrefix+"1.", release.Minor, maxNumber), vendorIL, tie + 2*release.Minor})
	case !t.Matches("*" + noVendorOrOS):
		return all
	}
	all = append(all, offer{named(string(t.Arch)), exact, -minor})
	if image.Format == target.SPIRVFile {
		all = append(all, offer{numbered(string(t.Arch)+"v1.", minor, maxNumber), vendorIL, minor})
	}
	if t.Arch == triples.SPIRV64 {
		all = append(all, offer{startingWith(""), portable, -minor})
	}
	return all
}
