package passes

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/tricc/tricc/target/prepare"
	"github.com/tricc/tricc/target/ptx"
)

// Prepare runs package prepare on its first input. Any others are the device libraries.
// For NVIDIA, two more outputs get the module's needs, and the target features that those call for.
type Prepare prepare.Options

func (*Prepare) name() string { return "prepare" }

func (p *Prepare) run(job files) error {
	p.Libraries, p.Needs = job.inputs[1:], &ptx.Needs{}
	err := job.rewrite(func(text string) (string, error) { return prepare.Module(text, prepare.Options(*p)) })
	if err != nil || len(job.outputs) == 1 {
		return err
	}
	needs, err := json.Marshal(p.Needs)
	var features string
	if p.Needs.Version.Compare(p.Target.Processor.OldestPTX()) > 0 {
		features = ptx.Feature(p.Needs.Version)
	}
	return errors.Join(err, os.WriteFile(job.outputs[1], needs, 0o666), os.WriteFile(job.outputs[2], []byte(features), 0o666))
}
