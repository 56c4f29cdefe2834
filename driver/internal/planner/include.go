package planner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// An include is how a source gets the headers of its language.
type include struct {
	// flags go before the user's own, and reads are the intermediate files that they name.
	flags, reads []string
	// folders and forced are as in [plan.Headers], less the shipped ones.
	folders, forced []string
	// hint is for a source that wants more than the shipped headers have.
	hint plan.Hint
}

const overlay = plan.Scratch + "built-in.json"

func (p *planner) includeFor(language target.Format) include {
	if !command.IsCFamily(language) {
		return include{folders: p.tc.HeaderFolders(), forced: []string{toolchains.DefaultHeader}}
	}
	inc := include{
		flags: []string{"-ivfsoverlay", overlay, "-isystem", headers.Common},
		reads: p.shipHeaders(), folders: p.tc.HeaderFolders(),
	}
	if language == target.C || language == target.CPP {
		inc.flags = append(inc.flags, "-idirafter", headers.Freestanding)
		inc.hint = plan.Hint{Symptoms: []string{"' file not found"}, Text: "C and C++ are freestanding, and do not have the host's headers"}
		return inc
	}
	host, err := p.tc.HostHeaderFolders(p.ctx)
	p.check(err)
	inc.folders = append(inc.folders, host...)
	inc.flags = append(inc.flags, "-D__TRICC_WAVE_SIZE__="+strconv.Itoa(p.tc.WaveSize()))
	if t := p.tc.Target; t.Family == target.NVPTX {
		// The letter of sm_90a or sm_100f.
		inc.flags = append(inc.flags, "-D__TRICC_SM_SUFFIX_"+strings.TrimLeft(t.Processor.Name, "sm_0123456789"))
	}

	switch sdk, err := p.tc.SDKHeaderFolders(language); {
	case p.DeviceHeaders == command.NoHeaders:
	case p.DeviceHeaders != command.PreludeHeaders && err == nil:
		inc.addSDK(language, sdk)
	case p.DeviceHeaders == command.SDKHeaders:
		p.check(fmt.Errorf("--device-headers=sdk: %w", err))
	default:
		inc.addPrelude(language)
	}
	return inc
}

func (inc *include) addPrelude(language target.Format) {
	standIns := headers.ForCUDA
	if language == target.HIP {
		standIns, inc.flags = headers.ForHIP, append(inc.flags, "-D__TRICC_HIP__")
	}
	inc.flags = append(inc.flags, "-isystem", standIns, "-include", headers.Prelude)
	inc.hint = plan.Hint{
		Symptoms: []string{"' file not found", "undeclared identifier", "unknown type name", "no member named"},
		Text:     "tricc's prelude stood in for the SDK's headers, and has only their common parts; --device-headers=sdk uses the SDK, or says why it cannot",
	}
}

func (inc *include) addSDK(language target.Format, folders []string) {
	if language == target.HIP {
		inc.flags = append(inc.flags, "-isystem", headers.OverHIP)
	}
	for _, folder := range folders {
		// To name /usr/include would put it before the C++ library, whose #include_next then fails.
		if !slices.ContainsFunc(inc.folders, func(searched string) bool { return filepath.Clean(searched) == folder }) {
			inc.flags, inc.folders = append(inc.flags, "-isystem", folder), append(inc.folders, folder)
		}
	}
	first := headers.HIPSDK
	if language == target.CUDA {
		first, inc.flags = headers.CUDASDK, append(inc.flags, "-idirafter", headers.Fallback)
	}
	inc.flags = append(inc.flags, "-include", first)
}

// shipHeaders puts the shipped headers into the plan, once, and returns their paths.
func (p *planner) shipHeaders() []string {
	files, err := headers.Files()
	p.check(err)
	data, err := headers.Overlay(files)
	p.check(err)
	all, paths := []plan.File{{Path: overlay, Data: data}}, []string{overlay}
	for _, f := range files {
		path := plan.Scratch + f.FlatName()
		all, paths = append(all, plan.File{Path: path, Data: f.Data}), append(paths, path)
	}
	if p.taken[overlay] == 0 {
		p.plan.Files = append(p.plan.Files, all...)
	}
	for _, path := range paths {
		p.taken[path] = 1
	}
	return paths
}

// withoutOverlay returns a command that can outlast the intermediate files.
func (p *planner) withoutOverlay(words []string) []string {
	at := slices.Index(words, overlay)
	if at < 0 {
		return words
	}
	words = slices.Delete(words, at-1, at+1)
	// An editor that misses the headers is no reason to fail a build.
	if folder, err := p.HeaderCopies(); err == nil {
		for i, word := range words {
			if rest, isShipped := strings.CutPrefix(word, headers.Root+"/"); isShipped {
				words[i] = filepath.Join(folder, rest)
			}
		}
	}
	return words
}
