package planner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// publish returns the plan's entry, which lasts until the next is added.
func (p *planner) publish(from, to string) *plan.Output {
	inOutputDir := p.Offload.OutputDir != "" && filepath.Dir(to) == filepath.Clean(p.Offload.OutputDir)
	p.Plan.Outputs = append(p.Plan.Outputs, plan.Output{From: from, To: to, MakeFolder: inOutputDir})
	return &p.Plan.Outputs[len(p.Plan.Outputs)-1]
}

// inOutputDir keeps a ".." in the folder's path, since it may follow a link.
func (p *planner) inOutputDir(name string) string {
	folder := p.Offload.OutputDir
	if strings.Contains(folder, "/..") {
		return strings.TrimSuffix(folder, "/") + "/" + name
	}
	return filepath.Join(folder, name)
}

// publishTrace names the trace after the last output, as clang does.
func (p *planner) publishTrace() {
	if !p.TimeTrace {
		return
	}
	path := p.TimeTraceFile
	if path == "" {
		path = "a"
		if n := len(p.Plan.Outputs); n > 0 && p.Plan.Outputs[n-1].To != plan.Stdout && p.Plan.Outputs[n-1].To != os.DevNull {
			path = p.Plan.Outputs[n-1].To
		}
		path = strings.TrimSuffix(path, filepath.Ext(path)) + ".json"
	}
	p.Plan.TimeTrace = p.Scratch("trace", ".json")
	p.publish(p.Plan.TimeTrace, path)
}

// outputHints tell a user who named an output for one format how to get that format.
var outputHints = [...]struct {
	format target.Format
	hint   string
	// misleads is set where a runtime or an editor would go by the name. Other names matter only
	// to a link: what tricc reads back, it knows by content.
	misleads bool
}{
	{target.SPIRVFile, "use --target=spirv64, without -S or -emit-llvm", true},
	{target.CodeObject, "use --target=amdgcn, without -c or -S", true},
	{target.PTX, "use --target=nvptx64, without -c", true},
	{target.Cubin, "use --target=nvptx64, without -c or -S", true},
	{target.OpenCLC, "use -E", true},
	{target.OpenCLCPP, "use -E", true},
	{target.C, "use -E, or --embed=c", true},
	{target.CPP, "use -E, or --embed=c", true},
	{target.CUDA, "use -E", true},
	{target.HIP, "use -E", true},
	{target.IR, "use -S -emit-llvm", false},
	{target.Bitcode, "use -c -emit-llvm", false},
	{target.Assembly, "use -S", false},
	{target.AssemblyWithCPP, "use -S", false},
	{target.Archive, "use -c, and then ar", false},
}

// checkName refuses an output whose name promises something else than it would hold.
func (p *planner) checkName(output string, format target.Format) {
	promised := target.FormatOf(output)
	for _, row := range outputHints {
		// Each refusal goes through all inputs, so only the first is worked out.
		if p.Err == nil && row.format == promised && promised != format && (row.misleads || p.Mode == command.Link) {
			if promised == target.SPIRVFile && p.Tools.Target.Family == target.Vulkan {
				row.hint = "leave out -c, -S, -r and -emit-llvm"
			}
			// To name an input is the likelier slip, and the graver.
			guard, err := place.NewGuard(p.Plan.Dir, []plan.Output{{To: output}})
			p.Check(cmp.Or(err, guard.Spare(p.namedFiles()...),
				fmt.Errorf("%s is a name for %s, but this command writes %s for %s; for %s, %s", output, promised, format, p.Tools.Target, promised, row.hint)))
		}
	}
}

// namedFiles are those that the command line gives, or may give.
func (p *planner) namedFiles() []string {
	paths := slices.Concat(p.ResponseFiles, p.Effects.Named, p.Effects.ForcedHeaders)
	for _, in := range p.request.Files {
		if in.file != "" {
			paths = append(paths, in.file)
		}
		for _, member := range in.Members {
			if member.Path != "" {
				paths = append(paths, member.Path)
			}
		}
	}
	return paths
}

// readsDump warns of an input that is named as the dump of a pass, which a new one might replace.
func (p *planner) readsDump() bool {
	for _, path := range p.namedFiles() {
		if isDump, _ := filepath.Match("*.[0-9][0-9][0-9]-*.ll", filepath.Base(path)); isDump {
			p.Warn("-save-temps keeps no IR of single passes, as one might replace " + path + "; rename that file to have them")
			return true
		}
	}
	return false
}
