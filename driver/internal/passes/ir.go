package passes

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/triples"
)

// Normalize gives the IR of C, C++, CUDA or HIP the form that the later stages expect.
type Normalize struct {
	Target   target.Target `json:"target"`
	Language target.Format `json:"language"`
	// These are as in [transform.Options].
	Dump        bool   `json:"dump,omitempty"`
	HostProgram string `json:"host_program,omitempty"`
}

func (n *Normalize) run(job files) error {
	o := transform.Options{Target: n.Target, HostProgram: n.HostProgram, Dump: n.Dump, DumpPrefix: job.dumpPrefix()}
	return job.rewrite(func(text string) (string, error) { return transform.Normalize(text, n.Language, o) })
}

// Prepare runs [transform.Prepare] on its first input. Any others are the device libraries, or for an object what [FindMacro] wrote.
// A second output gets the module's summary. For NVIDIA, two more get the target features that the module
// calls for, and the errata for which the code generator must pause. If the module may be divided, a last one gets
// all of these for each of its parts. If it is to be linked, a last one gets the result.
type Prepare transform.Options

func (p *Prepare) run(job files) error {
	p.DumpPrefix = job.dumpPrefix()
	if p.Lower {
		p.Libraries, p.DefinedBy, p.Slices = job.inputs[1:], job.definedBy, job.slices
	} else if len(job.inputs) > 1 {
		macro, err := readText(job.inputs[1])
		if err != nil {
			return err
		}
		p.Binding.Macro = macro
	}
	var summary transform.Summary
	err := job.rewrite(func(text string) (prepared string, err error) {
		prepared, summary, err = transform.Prepare(text, transform.Options(*p))
		return prepared, err
	})
	for _, note := range summary.Notes {
		job.note(note)
	}
	if err != nil || len(job.outputs) == 1 {
		return err
	}
	reports := job.outputs[1:]
	if p.LinkLLVM != 0 {
		reports = reports[:len(reports)-1]
		err = os.WriteFile(job.outputs[len(job.outputs)-1], asBytes(summary.Linked), 0o666)
	}
	if p.Divide {
		reports = reports[:len(reports)-1]
		err = os.WriteFile(job.outputs[len(job.outputs)-1], p.archiveOfParts(summary.Parts, len(reports)), 0o666)
	}
	for i, report := range p.reports(summary)[:len(reports)] {
		err = errors.Join(err, os.WriteFile(reports[i], report, 0o666))
	}
	return err
}

// reports returns what may go into the outputs after the first.
func (p *Prepare) reports(summary transform.Summary) [][]byte {
	encoded, _ := json.Marshal(summary) // which is plain data
	var features string
	if summary.Needs.Version.Compare(p.Target.Processor.OldestPTX()) > 0 {
		features = PTXFeature(summary.Needs.Version)
	}
	var pause []byte
	for _, pass := range summary.Needs.Pause {
		pause = fmt.Appendln(pause, pass)
	}
	return [][]byte{encoded, []byte(features), pause}
}

// archiveOfParts has the text of each, and so many of its reports. It is empty for a module that stays whole.
func (p *Prepare) archiveOfParts(parts []transform.Part, reports int) []byte {
	if parts == nil {
		return nil
	}
	var members []archive.Member
	for _, part := range parts {
		members = append(members, archive.Member{Name: "module", Data: asBytes(part.Text)})
		for _, report := range p.reports(part.Summary)[:reports] {
			members = append(members, archive.Member{Name: "report", Data: report})
		}
	}
	return archive.Write(members)
}

// PTXFeature returns LLVM's name for a version of PTX, such as "ptx71".
func PTXFeature(v triples.Version) string { return fmt.Sprintf("ptx%d%d", v.Major, v.Minor) }

// Resume turns what a paused code generator wrote into IR that it can safely go on with.
type Resume transform.Options

func (r *Resume) run(job files) error {
	r.DumpPrefix = job.dumpPrefix()
	return job.rewrite(func(text string) (string, error) { return transform.Resume(text, transform.Options(*r)) })
}

// dumpPrefix puts the dumps of a job beside its output, and names them after that.
func (job files) dumpPrefix() string {
	return strings.TrimSuffix(job.outputs[0], filepath.Ext(job.outputs[0]))
}

// readSummary takes what [Prepare] wrote to its second output, or else a module of textual IR.
func readSummary(path string) (summary transform.Summary, err error) {
	text, err := readText(path)
	if err != nil {
		return summary, err
	}
	if strings.HasPrefix(text, "{") { // as no IR starts
		err = json.Unmarshal(asBytes(text), &summary)
		return summary, err
	}
	return transform.Summarize(text)
}
